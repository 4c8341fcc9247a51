//! The way that a shape took between two ticks.

use glam::{Affine3A, BVec3, Mat3A, Quat, Vec3};

/// The most poses that one sweep is tested at.
const MAX_STEPS: usize = 256;
/// A shape moves at most this share of its size from one pose to the next.
const STEP: f32 = 0.25;
/// A turn above this, in radians, is a character that faces about, and no swing.
const MAX_TURN: f32 = 2.4;

/// The lowest and the highest corner of a box.
pub type Bounds = [Vec3; 2];

pub fn corners([low, high]: Bounds) -> impl Iterator<Item = Vec3> + Clone {
    let is_high = |bits: u8| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
    (0..8).map(move |bits| Vec3::select(is_high(bits), high, low))
}

pub fn bounds_around(points: impl IntoIterator<Item = Vec3>) -> Option<Bounds> {
    let boxes = points.into_iter().map(|point| [point, point]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Follows one shape through a swing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trail {
    last: Option<Affine3A>,
    /// Where it was when the swing began. A script may have placed it elsewhere right after.
    start: Option<Affine3A>,
}

impl Trail {
    pub fn starting_at(pose: Affine3A) -> Self {
        Self {
            last: None,
            start: Some(pose),
        }
    }

    /// The script that began the swing has ended, so a shape that has not been swept starts here.
    pub fn settle(&mut self, pose: Affine3A) {
        if self.last.is_none() {
            (self.last, self.start) = (Some(pose), None);
        }
    }

    /// The poses to test since the last call, in order. The last is `pose`. A move longer than
    /// `longest` is a teleport.
    pub fn advance(&mut self, pose: Affine3A, bounds: Bounds, longest: f32) -> Vec<Affine3A> {
        let Some(last) = self.last.replace(pose) else {
            return vec![pose];
        };
        // A first move that is like the second was flight too, and not the script that placed it.
        let step = pose.translation - last.translation;
        let flew = |start: &Affine3A| {
            (last.translation - start.translation).distance(step) < 0.25 * step.length()
        };
        let first = self.start.take().filter(flew);
        let mut poses = first.map_or_else(Vec::new, |start| sweep(start, last, bounds, longest));
        poses.extend(sweep(last, pose, bounds, longest));
        poses
    }
}

/// The shape turns and moves at a steady rate, so a blade on a pivot follows its arc.
fn sweep(from: Affine3A, to: Affine3A, bounds: Bounds, longest: f32) -> Vec<Affine3A> {
    let (change, shift) = (to * from.inverse(), to.translation - from.translation);
    let is_move = from != to && longest > 0.0 && shift.length() <= longest;
    if !is_move || !change.is_finite() || change.matrix3.determinant() <= 0.0 {
        return vec![to];
    }
    let turn = change.to_scale_rotation_translation().1.normalize();
    let (axis, angle) = (if turn.w < 0.0 { -turn } else { turn }).to_axis_angle();
    if angle > MAX_TURN {
        return vec![to];
    }
    let (size, back) = (bounds[1] - bounds[0], from.inverse() * to);
    let size = size.max(Vec3::splat(size.max_element() * 0.01 + 1e-6));
    let moves = corners(bounds).map(|at| ((back.transform_point3(at) - at) / size).length());
    let steps = ((moves.fold(0.0, f32::max) / STEP).ceil() as usize).clamp(1, MAX_STEPS);
    let along = axis * axis.dot(shift.into());
    let across = Vec3::from(shift) - along;
    let unturned = Mat3A::from_axis_angle(axis, -angle) * to.matrix3;
    let pose_at = |share: f32| {
        let chord = match angle > 1e-3 {
            true => (share * angle / 2.0).sin() / (angle / 2.0).sin(),
            false => share,
        };
        let bend = Quat::from_axis_angle(axis, (share - 1.0) * angle / 2.0);
        let place = Vec3::from(from.translation) + along * share + bend * across * chord;
        let shape = from.matrix3 * (1.0 - share) + unturned * share;
        Affine3A {
            matrix3: Mat3A::from_axis_angle(axis, share * angle) * shape,
            translation: place.into(),
        }
    };
    let between = (1..steps).map(|step| pose_at(step as f32 / steps as f32));
    between.chain([to]).collect()
}

/// The pose and the size of a box that holds a shape at all of `poses`. It lies along the way.
pub fn swept_box(poses: &[Affine3A], bounds: Bounds) -> Option<(Affine3A, Vec3)> {
    let way = poses.last()?.translation - poses.first()?.translation;
    let turn = Quat::from_rotation_y((-way.z).atan2(way.x))
        * Quat::from_rotation_z(way.y.atan2(way.x.hypot(way.z)));
    let unturn = Affine3A::from_quat(turn.inverse());
    let poses = poses.iter().map(|&pose| unturn * pose);
    let points = poses.flat_map(|pose| corners(bounds).map(move |at| pose.transform_point3(at)));
    let [low, high] = bounds_around(points)?;
    let pose = Affine3A::from_rotation_translation(turn, turn * low.midpoint(high));
    Some((pose, high - low))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CUBE: Bounds = [Vec3::splat(-0.5), Vec3::splat(0.5)];

    fn at(x: f32) -> Affine3A {
        Affine3A::from_translation(Vec3::X * x)
    }

    #[test]
    fn a_blade_on_a_pivot_follows_its_arc_and_stays_inside_the_swept_box() {
        let mut random = fastrand::Rng::with_seed(15);
        for _ in 0..200 {
            let mut vector = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
            let (axis, pivot, angle) = (vector().normalize(), vector() * 9.0, vector().x * 2.3);
            let arm = Affine3A::from_translation(vector() * 3.0);
            let pose = |share: f32| {
                let turn = Quat::from_axis_angle(axis, angle * share);
                Affine3A::from_rotation_translation(turn, pivot) * arm
            };
            let poses = sweep(pose(0.0), pose(1.0), CUBE, 99.0);
            let (frame, size) = swept_box(&poses, CUBE).unwrap();
            for (step, found) in poses.iter().enumerate() {
                assert!(found.abs_diff_eq(pose((step + 1) as f32 / poses.len() as f32), 0.01));
                let corner = (frame.inverse() * *found).transform_point3(CUBE[1]);
                assert!(corner.abs().cmple(size / 2.0 + 1e-3).all());
            }
        }
    }

    #[test]
    fn a_teleport_a_flip_and_an_about_face_are_not_swept() {
        let flip = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        let about = Affine3A::from_rotation_y(3.0);
        for to in [at(20.0), flip * at(2.0), about * at(2.0)] {
            assert_eq!(sweep(at(2.0), to, CUBE, 10.0), [to]);
        }
    }

    #[test]
    fn the_first_move_of_a_swing_is_swept_only_if_it_was_flight() {
        for (start, first_tested) in [(0.0, 0.25), (-4.0, 3.25), (6.0, 3.25)] {
            let mut trail = Trail::starting_at(at(start));
            assert_eq!(trail.advance(at(3.0), CUBE, 10.0), [at(3.0)]);
            let poses = trail.advance(at(6.0), CUBE, 10.0);
            assert!(poses[0].abs_diff_eq(at(first_tested), 0.03));
        }
    }
}
