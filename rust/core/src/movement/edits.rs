//! What edits to a grid mean for a route that is under way.

use glam::{Vec2, Vec3Swizzles};

use super::Route;
use crate::nav::level::{Block, Change, NavMap};

/// How many cells ahead a blocked way calls for a new route at once.
const CELLS_OF_WARNING: f32 = 6.0;

/// The rest of one mover's way.
pub(super) struct Way<'a> {
    pub map: &'a NavMap,
    pub from: Vec2,
    pub route: &'a Route,
    pub radius: f32,
}

impl Way<'_> {
    /// Whether the change may have blocked the way, or made it dearer.
    pub fn is_touched_by(&self, change: &Change) -> bool {
        let (center, size) = self.circle_around(change.block);
        self.legs().any(|(from, to)| {
            let along = (center - from).dot(to - from) / from.distance_squared(to).max(1e-12);
            from.lerp(to, along.clamp(0.0, 1.0)).distance(center) <= size
        })
    }

    /// Whether a way through the changed cells could be better.
    pub fn may_be_beaten_by(&self, change: &Change) -> bool {
        let (center, size) = self.circle_around(change.block);
        let end = self.legs().last().map_or(self.from, |leg| leg.1);
        let length: f32 = self.legs().map(|(from, to)| from.distance(to)).sum();
        let detour = self.from.distance(center) + center.distance(end) - 2.0 * size;
        let cells = self.map.cells();
        change.opens && (cells.is_weighted() || cells.has_breakables() || detour < length)
    }

    /// Whether the next few cells of it can still be walked.
    pub fn begins_clear(&self) -> bool {
        let mut left = CELLS_OF_WARNING * self.map.cell_width();
        self.legs().all(|(from, to)| {
            let reach = left.max(0.0);
            left -= from.distance(to);
            let to = from.move_towards(to, reach);
            reach == 0.0 || self.map.cells().fits_along(from, to, self.radius * 0.5)
        })
    }

    fn legs(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let points = self.route.points().map(|point| point.xz());
        points.scan(self.from, |from, to| {
            Some((std::mem::replace(from, to), to))
        })
    }

    /// A circle that holds every place where the body would touch a cell of `block`.
    fn circle_around(&self, block: Block) -> (Vec2, f32) {
        let lattice = self.map.cells().lattice();
        let (low, high) = (block.start.as_vec2() - 0.7, block.end.as_vec2() - 0.3);
        let center = lattice.to_world(low.midpoint(high));
        let [a, b] = [low, low.with_x(high.x)].map(|at| lattice.to_world(at).distance(center));
        (center, a.max(b) + self.radius)
    }
}
