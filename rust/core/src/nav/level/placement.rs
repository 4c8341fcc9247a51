//! Where a map lies while its level moves.
//!
//! A [`super::NavMap`] keeps the coordinates that it was baked in, and so do the routes and the flow
//! fields on it. Positions are converted on their way in and out, so a move costs no work on cells.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};

/// How far two unit vectors may differ through rounding alone.
const TOLERANCE: f32 = 1e-3;

/// A move and a turn, from a map's own coordinates to the world's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Tells one level's coordinates from another's.
    level: i64,
    /// `None` for a level that has not moved, whose positions thus stay exact.
    motion: Option<(Quat, Vec3)>,
}

impl Placement {
    /// The placement in which a floor through `pivot`, with the normal `up`, is level in the map.
    /// `level` is the host's name for the level.
    pub fn tilted(level: i64, up: Vec3, pivot: Vec3) -> Self {
        let motion = (!up.abs_diff_eq(Vec3::Y, TOLERANCE)).then(|| {
            let turn = Quat::from_rotation_arc(Vec3::Y, up);
            (turn, pivot - turn * pivot)
        });
        Self { level, motion }
    }

    /// This placement after a part of the level has gone from one global transform to another.
    /// `None` when the part was also scaled, sheared or mirrored.
    pub fn carried(self, from: &Affine3A, to: &Affine3A) -> Option<Self> {
        if from == to {
            return Some(self);
        }
        let turn = to.matrix3 * from.matrix3.inverse();
        let is_rigid = (turn * turn.transpose()).abs_diff_eq(glam::Mat3A::IDENTITY, TOLERANCE);
        if !(is_rigid && turn.determinant() > 0.0) {
            return None;
        }
        let turn = match from.matrix3 == to.matrix3 {
            true => Quat::IDENTITY,
            false => Quat::from_mat3a(&turn).normalize(),
        };
        let (old_turn, old_shift) = self.motion.unwrap_or_default();
        let shift = Vec3::from(to.translation) + turn * (old_shift - Vec3::from(from.translation));
        Some(Self {
            motion: Some(((turn * old_turn).normalize(), shift)),
            ..self
        })
    }

    #[inline]
    pub fn has_moved(&self) -> bool {
        self.motion.is_some()
    }

    /// Whether a point of one's map means the same place in the other's.
    #[inline]
    pub fn shares_coordinates_with(&self, other: &Self) -> bool {
        self.level == other.level || !(self.has_moved() || other.has_moved())
    }

    /// Whether the floor's normal is `up` in the world.
    pub fn faces(&self, up: Vec3) -> bool {
        self.turn_to_world(Vec3::Y).abs_diff_eq(up, TOLERANCE)
    }

    #[inline]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        (self.motion).map_or(point, |(turn, shift)| turn * point + shift)
    }

    #[inline]
    pub fn to_map(&self, point: Vec3) -> Vec3 {
        (self.motion).map_or(point, |(turn, shift)| turn.conjugate() * (point - shift))
    }

    /// For a direction or a velocity.
    #[inline]
    pub fn turn_to_world(&self, way: Vec3) -> Vec3 {
        self.motion.map_or(way, |(turn, _)| turn * way)
    }

    #[inline]
    pub fn turn_to_map(&self, way: Vec3) -> Vec3 {
        self.motion.map_or(way, |(turn, _)| turn.conjugate() * way)
    }

    /// Like [`Self::turn_to_world`], as seen from above.
    #[inline]
    pub fn flat_to_world(&self, way: Vec2) -> Vec2 {
        self.turn_to_world(Vec3::new(way.x, 0.0, way.y)).xz()
    }

    #[inline]
    pub fn flat_to_map(&self, way: Vec2) -> Vec2 {
        self.turn_to_map(Vec3::new(way.x, 0.0, way.y)).xz()
    }

    /// A global transform, in the map's coordinates.
    pub fn transform_to_map(&self, transform: &Affine3A) -> Affine3A {
        let turn = |axis: Vec3A| self.turn_to_map(axis.into()).into();
        let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis].map(turn);
        Affine3A::from_cols(x, y, z, self.to_map(transform.translation.into()).into())
    }
}

/// A placement that threads share. Every mover reads it, so one that has not moved takes no lock.
#[derive(Default)]
pub(super) struct SharedPlacement {
    level: AtomicI64,
    has_moved: AtomicBool,
    whole: Mutex<Placement>,
}

impl SharedPlacement {
    pub fn new(placement: Placement) -> Self {
        let shared = Self::default();
        shared.set(placement);
        shared
    }

    #[inline]
    pub fn get(&self) -> Placement {
        if self.has_moved.load(Ordering::Relaxed) {
            return *self.lock();
        }
        let (level, motion) = (self.level.load(Ordering::Relaxed), None);
        Placement { level, motion }
    }

    pub fn set(&self, placement: Placement) {
        *self.lock() = placement;
        self.level.store(placement.level, Ordering::Relaxed);
        self.has_moved
            .store(placement.has_moved(), Ordering::Relaxed);
    }

    fn lock(&self) -> MutexGuard<'_, Placement> {
        self.whole.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
