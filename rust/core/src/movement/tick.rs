//! What a motor is given in each tick: its goal, its ground and its neighbours.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Chase, Crowd, Planner, Searches};
use crate::nav::flow::FlowField;
use crate::nav::level::{NavMap, Placement, WalkableArea};

/// Where to go.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Point(Vec3),
    /// Something that moves, with the field that its followers share.
    Target(Vec3, Option<&'a Chase>),
    Field(&'a FlowField),
}

impl Goal<'_> {
    /// Converts a global goal. A field is in its map's coordinates from the start.
    #[inline]
    pub(super) fn on_map(self, placement: &Placement) -> Self {
        match self {
            Self::Point(place) => Self::Point(placement.to_map(place)),
            Self::Target(place, chase) => Self::Target(placement.to_map(place), chase),
            Self::Field(_) => self,
        }
    }

    /// The place of a goal that [`Self::on_map`] has not converted.
    #[inline]
    pub(super) fn global_place(&self, placement: &Placement) -> Option<Vec3> {
        match self {
            Self::Field(_) => self.place().map(|place| placement.to_world(place)),
            _ => self.place(),
        }
    }

    pub fn place(&self) -> Option<Vec3> {
        match self {
            Self::Point(place) | Self::Target(place, _) => Some(*place),
            Self::Field(field) => field.first_goal().map(|at| Vec3::new(at.x, 0.0, at.y)),
        }
    }
}

/// What to walk on.
pub enum Ground<'a> {
    /// It is not baked yet.
    Pending,
    /// Nothing is in the way.
    Open,
    Grid(&'a NavMap, &'a Arc<WalkableArea>),
    Planned(&'a mut dyn Planner),
}

impl Ground<'_> {
    pub(super) fn has_floor_at(&self, position: Vec3) -> bool {
        !matches!(self, Self::Grid(map, _) if !map.is_walkable(position))
    }
}

/// What one tick of one mover may use.
pub struct Tick<'a> {
    pub delta: f32,
    pub position: Vec3,
    /// Its height is not the mover's to change, as on a grid or under gravity.
    pub grounded: bool,
    /// Its body may be unable to pass through others.
    pub solid: bool,
    /// Its body is under gravity, and has no floor under it.
    pub in_air: bool,
    pub ground: Ground<'a>,
    pub crowd: &'a Crowd,
    pub searches: &'a mut Searches,
}

impl<'a> Tick<'a> {
    pub(super) fn grid(&self) -> Option<(&'a NavMap, &'a WalkableArea)> {
        match self.ground {
            Ground::Grid(map, area) => Some((map, &**area)),
            _ => None,
        }
    }

    /// Whether the walls let the body walk straight between two places, which are relative to it.
    pub(super) fn has_room_along(&mut self, [from, to]: [Vec2; 2], radius: f32) -> bool {
        let at = self.position.xz();
        match &mut self.ground {
            Ground::Grid(map, _) => {
                let (cells, room) = (map.cells(), map.least_room(radius));
                cells.fits_along(at + from, at + to, room * 0.8)
            }
            Ground::Planned(planner) => [0.5, 1.0].into_iter().all(|share| {
                let way = from.lerp(to, share);
                let point = self.position + Vec3::new(way.x, 0.0, way.y);
                planner.keep_on(point).xz().distance(point.xz()) < radius * 0.25
            }),
            _ => true,
        }
    }

    pub(super) fn way_to(&self, point: Vec3) -> Vec3 {
        let way = point - self.position;
        if self.grounded { way.with_y(0.0) } else { way }
    }

    pub(super) fn has_room_for(&mut self, way: Vec2, radius: f32) -> bool {
        self.has_room_along([Vec2::ZERO, way], radius)
    }

    /// A level `velocity`, with the climb that keeps a body without gravity on its navigation mesh.
    pub(super) fn along_slope(&mut self, velocity: Vec3) -> Vec3 {
        match &mut self.ground {
            Ground::Planned(planner) if !self.grounded && velocity != Vec3::ZERO => {
                let next = planner.keep_on(self.position + velocity * self.delta);
                velocity.with_y((next.y - planner.keep_on(self.position).y) / self.delta)
            }
            _ => velocity,
        }
    }

    /// Shortens or bends `velocity`, so that the body stays out of walls.
    pub(super) fn within_bounds(&mut self, velocity: Vec3, radius: f32, pushed: bool) -> Vec3 {
        let (from, motion) = (self.position.xz(), velocity.xz() * self.delta);
        let to = match &mut self.ground {
            Ground::Grid(map, _) if map.is_walkable(self.position) => {
                let (cells, room) = (map.cells(), map.least_room(radius));
                let to = cells.slide(from, motion, room);
                // A body that was thrown into a nook leaves by a gap that is too narrow for it.
                let is_held = !pushed && to.distance(from) < motion.length() * 0.1;
                match is_held && !cells.fits_along(from, from, room * 0.9) {
                    true => cells.slide(from, motion, room * 0.25),
                    false => to,
                }
            }
            Ground::Planned(planner) if pushed => {
                planner.keep_on(self.position + velocity * self.delta).xz()
            }
            _ => return velocity,
        };
        let allowed = (to - from).clamp_length_max(motion.length()) / self.delta;
        Vec3::new(allowed.x, velocity.y, allowed.y)
    }
}
