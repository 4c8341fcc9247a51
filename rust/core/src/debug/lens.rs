//! From the world to the screen.

use glam::{Affine2, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

/// Pixels beyond the screen at which shapes are cut, so that no cut edge shows.
const MARGIN: f32 = 16.0;

/// A camera of either dimension. Shapes are cut to its view, so their pixels stay small numbers.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Gives `(x * w, y * w, depth past the near plane, w)`.
    matrix: Mat4,
    size: Vec2,
}

impl Lens {
    /// For 2D, where the point `(x, y)` is `(x, 0, y)`.
    pub fn flat(to_screen: Affine2, size: Vec2) -> Self {
        let matrix = Mat4::from_cols(
            to_screen.matrix2.x_axis.extend(0.0).extend(0.0),
            Vec4::ZERO,
            to_screen.matrix2.y_axis.extend(0.0).extend(0.0),
            to_screen.translation.extend(1.0).extend(1.0),
        );
        Self { matrix, size }
    }

    /// For 3D. `to_clip` maps the view to -1..1 on each axis, with Y up.
    pub fn deep(to_clip: Mat4, size: Vec2) -> Self {
        let half = size / 2.0;
        let to_pixels = Mat4::from_cols(
            Vec4::X * half.x,
            Vec4::Y * -half.y,
            Vec4::Z,
            Vec4::new(half.x, half.y, 1.0, 1.0),
        );
        let matrix = to_pixels * to_clip;
        Self { matrix, size }
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The pixel of a point that is in view.
    pub fn point(&self, point: Vec3) -> Option<Vec2> {
        let lifted = self.lift(point);
        let inside = self.planes().iter().all(|plane| plane.dot(lifted) >= 0.0);
        Some(pixel(lifted)).filter(|pixel| inside && pixel.is_finite())
    }

    /// Pixels from the middle of the screen. Infinite behind the camera.
    pub fn off_centre(&self, point: Vec3) -> f32 {
        let lifted = self.lift(point);
        let distance = pixel(lifted).distance(self.size / 2.0);
        if lifted.z >= 0.0 && distance.is_finite() {
            distance
        } else {
            f32::INFINITY
        }
    }

    /// Whether any of a ball may be in view.
    pub fn may_show(&self, centre: Vec3, radius: f32) -> bool {
        self.planes().iter().all(|&plane| {
            let plane = self.matrix.transpose() * plane;
            plane.dot(centre.extend(1.0)) >= -radius * plane.xyz().length()
        })
    }

    /// The part of a line that is in view.
    pub fn segment(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let (mut from, mut to) = (self.lift(from), self.lift(to));
        for plane in self.planes() {
            let (a, b) = (plane.dot(from), plane.dot(to));
            match (a >= 0.0, b >= 0.0) {
                (true, true) => {}
                (true, false) => to = from.lerp(to, a / (a - b)),
                (false, true) => from = to.lerp(from, b / (b - a)),
                (false, false) => return None,
            }
        }
        Some([pixel(from), pixel(to)]).filter(|ends| ends.iter().all(|end| end.is_finite()))
    }

    /// The part of a convex polygon that is in view.
    pub fn polygon(&self, corners: &[Vec3]) -> Vec<Vec2> {
        let mut corners: Vec<_> = corners.iter().map(|&corner| self.lift(corner)).collect();
        for plane in self.planes() {
            if corners.iter().any(|&corner| plane.dot(corner) < 0.0) {
                corners = cut(&corners, plane);
            }
        }
        let pixels = corners.into_iter().map(pixel);
        pixels.filter(|pixel| pixel.is_finite()).collect()
    }

    fn lift(&self, point: Vec3) -> Vec4 {
        self.matrix * point.extend(1.0)
    }

    fn planes(&self) -> [Vec4; 5] {
        [
            Vec4::Z,
            Vec4::new(1.0, 0.0, 0.0, MARGIN),
            Vec4::new(0.0, 1.0, 0.0, MARGIN),
            Vec4::new(-1.0, 0.0, 0.0, self.size.x + MARGIN),
            Vec4::new(0.0, -1.0, 0.0, self.size.y + MARGIN),
        ]
    }
}

fn pixel(lifted: Vec4) -> Vec2 {
    lifted.xy() / lifted.w
}

fn cut(corners: &[Vec4], plane: Vec4) -> Vec<Vec4> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (a, b) = (plane.dot(from), plane.dot(to));
        if a >= 0.0 {
            kept.push(from);
        }
        if (a >= 0.0) != (b >= 0.0) {
            kept.push(from.lerp(to, a / (a - b)));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At the origin, looking along -Z, with 100 pixels to each side.
    fn camera() -> Lens {
        let to_clip = Mat4::perspective_rh_gl(90_f32.to_radians(), 1.0, 0.1, 100.0);
        Lens::deep(to_clip, Vec2::splat(200.0))
    }

    #[test]
    fn up_and_right_in_the_world_are_up_and_right_on_the_screen() {
        let pixel = camera().point(Vec3::new(1.0, 1.0, -2.0)).unwrap();
        assert!(pixel.abs_diff_eq(Vec2::new(150.0, 50.0), 0.01));
    }

    #[test]
    fn nothing_behind_the_camera_or_not_a_number_shows() {
        for point in [Vec3::Z, Vec3::NAN] {
            assert_eq!(camera().point(point), None);
            assert_eq!(camera().segment(point, Vec3::Z * 2.0), None);
            assert_eq!(camera().off_centre(point), f32::INFINITY);
            assert!(!camera().may_show(point, 0.5));
        }
        assert!(camera().may_show(Vec3::Z, 2.0));
    }

    #[test]
    fn a_line_that_passes_under_the_camera_leaves_by_the_bottom_edge() {
        let line = camera().segment(Vec3::new(0.0, -1.0, -2.0), Vec3::new(0.0, -1.0, 5.0));
        let [from, to] = line.unwrap();
        assert!(from.abs_diff_eq(Vec2::new(100.0, 150.0), 0.01));
        assert!(to.abs_diff_eq(Vec2::new(100.0, 200.0 + MARGIN), 0.01));
    }

    #[test]
    fn a_triangle_larger_than_the_screen_is_cut_to_it() {
        let lens = Lens::flat(Affine2::IDENTITY, Vec2::splat(100.0));
        let corners = [(-900.0, -500.0), (900.0, -500.0), (0.0, 900.0)];
        let cut = lens.polygon(&corners.map(|(x, z)| Vec3::new(x, 0.0, z)));
        assert_eq!(cut.len(), 4);
        let edge = Vec2::splat(50.0 + MARGIN);
        assert!(
            cut.iter()
                .all(|&p| (p - 50.0).abs().abs_diff_eq(edge, 0.01))
        );
    }
}
