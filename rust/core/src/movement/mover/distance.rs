//! How far a mover still has to go.

use glam::{Vec3, Vec3Swizzles};

use super::{Mover, Order};
use crate::movement::Status;
use crate::movement::route::Beyond;
use crate::nav::flow_goals::FlowGoals;

impl<F: Clone + PartialEq> Mover<F> {
    /// The length of the rest of its way, which is infinite when there is none. `flow` is needed for
    /// an [`Order::Flow`].
    pub fn remaining_distance(&self, flow: Option<&mut FlowGoals>) -> f32 {
        let route = self.motor.route();
        match (self.status(), &self.order) {
            (Status::NoPath | Status::TargetLost, _) => return f32::INFINITY,
            (Status::Arrived, _) | (_, None | Some(Order::Hold)) => return 0.0,
            _ if route.is_partial() => return f32::INFINITY,
            _ => {}
        }
        let later = self.waypoints().iter().copied();
        if let Some(length) =
            (self.side.as_ref()).and_then(|it| it.remaining_distance(self.goal, later))
        {
            return length;
        }
        let (placement, grid) = (self.motor.placement(), self.choice.grid());
        // A grid and straight lines leave the height to the body.
        let is_flat = !self.has_route_heights;
        let between = |a: Vec3, b: Vec3| {
            if is_flat {
                a.xz().distance(b.xz())
            } else {
                a.distance(b)
            }
        };
        let along = |start: Vec3, points: &mut dyn Iterator<Item = Vec3>| {
            points.fold((0.0, start), |(sum, at), next| {
                (sum + between(at, next), next)
            })
        };
        let (planned, end) = along(placement.to_map(self.position), &mut route.points());
        let (goal, radius) = (self.goal_in_map_space(), self.motor.settings.radius);
        let rest = match (&self.order, grid, route.beyond()) {
            (Some(Order::Flow(_)), Some(grid), _) => {
                flow.filter(|it| !it.goals().is_empty()).and_then(|flow| {
                    let field = flow.field_to_walk(&grid.map, &grid.walkable_area);
                    let node = field.walkable_area().nearest_node(end.xz())?;
                    field.is_whole().then(|| field.length_from(node))
                })
            }
            (_, Some(grid), Beyond::Unmeasured) => grid.map.walking_distance(end, goal, radius),
            (.., Beyond::Length(length)) => Some(length),
            _ => None,
        };
        let (queued, _) = along(self.goal, &mut self.waypoints().iter().copied());
        planned + rest.unwrap_or_else(|| between(end, goal)) + queued
    }
}
