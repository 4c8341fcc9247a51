//! Choosing the edges to take, and telling what is left of them.

use glam::Vec2;

use super::{SideMotor, SideTick};
use crate::movement::Settings;
use crate::nav::side::{SideRoute, Spot};

/// A goal that has moved this many widths of the body may have a better way.
const WIDTHS_TO_REPLAN: f32 = 2.0;

pub(super) struct Plan {
    pub route: SideRoute,
    /// The floor on which the rest of the route begins.
    pub floor: u32,
    /// No way leads to the goal, and the route ends as near as it can.
    pub is_partial: bool,
    /// The goal that it was made for.
    point: Vec2,
    goal_floor: Option<u32>,
}

impl SideMotor {
    /// Leaves it without a plan while it must wait for its turn, or for the goal to come down.
    pub(super) fn update_plan(&mut self, from: Spot, me: &Settings, tick: &mut SideTick) {
        let (graph, point, goal) = (tick.graph, self.aim.point(), self.aim.spot);
        let goal_floor = goal.map(|it| it.floor);
        self.plan.take_if(|plan| plan.floor != from.floor);
        if let Some(plan) = self.plan.as_mut().filter(|it| it.goal_floor == goal_floor) {
            let widths = if plan.is_partial {
                0.5
            } else {
                WIDTHS_TO_REPLAN
            };
            let is_near = (plan.point.x - point.x).abs() < tick.size().x * widths;
            if let Some(goal) = goal.filter(|_| !plan.is_partial) {
                plan.route.end = goal;
            }
            if is_near || (plan.route.edges.is_empty() && !plan.is_partial) {
                return;
            }
        }
        let mut search = |to: Spot| {
            if graph.needs_search(from, to) {
                *tick.searches = tick.searches.checked_sub(1)?;
            }
            Some(graph.route(from, to))
        };
        let Some(whole) = goal.map_or(Some(None), &mut search) else {
            return;
        };
        let is_partial = whole.is_none();
        let route = match whole {
            Some(route) => Some(route),
            None if self.aim.is_passing() => return,
            None if me.allow_partial_path => {
                search(graph.nearest_in_reach(from.floor, goal.map_or(point, |it| it.at))).flatten()
            }
            None => graph.route(from, from),
        };
        let Some(route) = route else { return };
        let takeoffs = || (route.edges.iter()).map(|it| graph.edges()[*it as usize].from.at);
        (self.headway).keep_miss_if(|takeoff| takeoffs().any(|it| it == takeoff));
        self.plan = Some(Plan {
            route,
            floor: from.floor,
            is_partial,
            point,
            goal_floor,
        });
    }

    /// Whether it has a route that leads all the way.
    pub(in crate::movement) fn has_way(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| !plan.is_partial)
    }

    /// The points that its feet will pass.
    pub(in crate::movement) fn path(&self) -> Vec<Vec2> {
        let mut points = Vec::from_iter(self.flight.iter().flat_map(|it| it.points_left()));
        if let (Some(graph), Some(plan)) = (&self.graph, &self.plan) {
            let x = points.last().unwrap_or(&self.feet).x;
            points.extend(graph.points_of(graph.spot(plan.floor, x), &plan.route));
        }
        points
    }

    /// The length of the way to its goal, and from there through `later` ones. It is infinite when
    /// there is none.
    pub(in crate::movement) fn remaining_distance(
        &self,
        goal: Vec2,
        later: impl Iterator<Item = Vec2>,
    ) -> Option<f32> {
        let (graph, mut length, mut at) = (self.graph.as_ref()?, 0.0, self.feet);
        for point in self.flight.iter().flat_map(|it| it.points_left()) {
            length += std::mem::replace(&mut at, point).distance(point);
        }
        let between = |from: Vec2, to: Vec2| graph.distance(from, to).unwrap_or(f32::INFINITY);
        length += match self
            .plan
            .as_ref()
            .filter(|_| self.aim.point().distance(goal) < 1.0)
        {
            Some(plan) if plan.is_partial => f32::INFINITY,
            Some(plan) => graph.length_of(graph.spot(plan.floor, at.x), &plan.route),
            None => graph.distance(at, goal)?,
        };
        at = goal;
        Some(later.fold(length, |sum, next| {
            sum + between(std::mem::replace(&mut at, next), next)
        }))
    }
}
