//! Knowing that no wall of a grid is near, which spares most steps the sliding along walls.

use glam::{Vec2, Vec3Swizzles};

use crate::movement::{Settings, Tick};

/// One look at the grid serves for a radius, or for this many steps if those are longer.
const STEPS: f32 = 4.0;

/// A disc of the map, and whether it is all floor.
#[derive(Default)]
pub(super) struct Clearing {
    center: Vec2,
    radius: f32,
    version: u64,
    is_floor: bool,
}

impl Clearing {
    /// Whether no step of this tick can meet a wall, nor can feeling for one.
    #[inline]
    pub fn holds(&mut self, me: &Settings, tick: &Tick) -> bool {
        let Some((map, _)) = tick.grid() else {
            return false;
        };
        let (at, step) = (tick.position.xz(), me.speed * tick.delta);
        let needed = me.radius + step.max(me.radius * 0.4);
        let spare = self.radius - needed;
        if self.version != map.version()
            || spare < 0.0
            || at.distance_squared(self.center) > spare * spare
        {
            (self.center, self.version) = (at, map.version());
            self.radius = needed + me.radius.max(step * STEPS);
            // A disc that is wider than any body would take too many cells to look at.
            let room = self.radius - me.radius + map.fit(me.radius);
            self.is_floor = room <= map.fit(room) && map.cells().fits_along(at, at, room);
        }
        self.is_floor
    }
}
