//! Questions about the ground of one platformer, in global coordinates.

use std::rc::Rc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{SideGraph, Spot};
use crate::nav::level::Placement;

/// A point that is asked about stands for the floor below it. One in an answer is where the body's
/// origin would be.
#[derive(Clone)]
pub struct SideGround {
    pub graph: Rc<SideGraph>,
    pub placement: Placement,
    /// From the body's origin to its feet.
    pub to_feet: Vec2,
}

impl SideGround {
    pub fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        self.graph.distance(self.on_map(from), self.on_map(to))
    }

    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let (start, route) = (self.graph).route_between(self.on_map(from), self.on_map(to))?;
        let points = std::iter::once(start.at).chain(self.graph.points_of(start, &route));
        Some(points.map(|feet| self.origin_at(feet)).collect())
    }

    pub fn nearest_standable(&self, point: Vec3) -> Option<Vec3> {
        let spot = self.graph.nearest_spot(self.on_map(point) + self.to_feet)?;
        Some(self.origin_at(spot.at))
    }

    /// Whether both points are within the height of a body on one and the same floor.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let size = self.graph.walker().outline.size();
        let floor = |point: Vec3| {
            let point = self.on_map(point);
            let covers = |it: &Spot| {
                (it.at.x - point.x).abs() <= size.x / 2.0 && it.at.y - point.y <= size.y
            };
            Some(self.graph.spot_below(point).filter(covers)?.floor)
        };
        floor(from).is_some_and(|first| Some(first) == floor(to))
    }

    /// Where the origin is in the world while the feet are at a place of the map.
    pub fn origin_at(&self, feet: Vec2) -> Vec3 {
        let origin = feet - self.to_feet;
        self.placement.to_world(Vec3::new(origin.x, 0.0, origin.y))
    }

    pub(super) fn on_map(&self, point: Vec3) -> Vec2 {
        self.placement.to_map(point).xz()
    }
}
