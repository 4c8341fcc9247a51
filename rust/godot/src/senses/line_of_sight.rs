//! Lines of sight through the physics world. Neither the agent nor the target blocks one.

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::Id;

use crate::engine;
use crate::scene::agent::{Agent, is_static};
use crate::scene::{Dimension, Physics, Ray, node_with};

/// A line from a sensor's eye.
#[derive(Clone, Copy)]
pub struct Line {
    pub eye: Vec3,
    pub aim: Vec3,
    /// The node at the far end and the body that it is part of.
    pub target: Option<[Id; 2]>,
}

impl Line {
    /// For a far end that may lie on a wall's face, as the point that a ray cast found does.
    pub fn short_of_surface<D: Dimension>(mut self) -> Self {
        self.aim = self.aim.move_towards(self.eye, 2.0 * lift::<D>().length());
        self
    }
}

/// Which way to cast.
///
/// A 3D ray passes through the back of a triangle, so from inside a CSG or mesh wall it finds the
/// way clear. Only a ray toward the eye finds that wall.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Outward,
    Inward,
    Both,
}

/// One sensor's rays.
pub struct LineOfSight<D: Dimension> {
    ray: Ray<D>,
    agent: Agent,
    is_inward: bool,
}

impl<D: Dimension> LineOfSight<D> {
    pub fn new(mask: u32, agent: Agent) -> Self {
        let own_body = agent.certain_node().and_then(|body| D::rid(&body));
        Self {
            ray: Ray::new(mask, own_body),
            agent,
            is_inward: false,
        }
    }

    pub fn through_platforms(mut self, passes: bool) -> Self {
        self.ray.passes_platforms = passes;
        self
    }

    /// Inward and outward in turns.
    pub fn next_direction(&mut self) -> Direction {
        self.is_inward = !self.is_inward;
        match self.is_inward {
            true => Direction::Inward,
            false => Direction::Outward,
        }
    }

    pub fn is_clear(&mut self, physics: &mut Physics<D>, mut line: Line, way: Direction) -> bool {
        line.eye += lift::<D>();
        line.aim += lift::<D>();
        let way = D::pick(Direction::Outward, way);
        line.eye.abs_diff_eq(line.aim, 1e-4)
            || (way == Direction::Inward || self.trace(physics, &line, true))
                && (way == Direction::Outward || self.trace(physics, &line, false))
    }

    fn trace(&mut self, physics: &mut Physics<D>, line: &Line, is_outward: bool) -> bool {
        let ends = if is_outward {
            [line.eye, line.aim]
        } else {
            [line.aim, line.eye]
        };
        let (agent, mut has_arrived) = (self.agent, false);
        self.ray.hits_from_inside = is_outward;
        let met = self.ray.trace(physics, ends, |ray, physics, met| {
            let mut collider_around = |point| {
                ray.hits_from_inside = true;
                ray.cast(physics, [point, point + lift::<D>()])
            };
            let on_target = is_on_target(met, line, &mut collider_around);
            has_arrived = on_target && is_outward;
            !has_arrived && (on_target || is_own(met, agent, line, collider_around) == Some(true))
        });
        has_arrived || met.is_none()
    }
}

/// Raises both ends of a ray, so that one that runs along the floor is not blocked by it.
#[inline]
pub fn lift<D: Dimension>() -> Vec3 {
    D::pick(Vec3::Z * -0.1, Vec3::Y * 0.02)
}

fn is_on_target(met: Id, line: &Line, collider_around: impl FnOnce(Vec3) -> Option<Id>) -> bool {
    let Some([target, body]) = line.target else {
        return false;
    };
    if met == body && body != target {
        // What merely lies under a level's static body in the tree is no part of it.
        return !node_with(body).is_some_and(|body| is_static(&body))
            || collider_around(line.aim) == Some(body);
    }
    met == target || is_under(met, target)
}

/// Whether the agent is in the way, and not a wall. If so, the latest ray met its collider.
fn is_own(
    met: Id,
    agent: Agent,
    line: &Line,
    collider_around: impl FnOnce(Vec3) -> Option<Id>,
) -> Option<bool> {
    let id = agent.id?.to_i64();
    let holds_target = |outer| {
        line.target
            .is_some_and(|[target, _]| is_under(target, outer))
    };
    if agent.enclosing.map(InstanceId::to_i64) == Some(met) {
        return Some(!holds_target(met) && collider_around(line.eye)? == met);
    }
    let is_part = met == id || is_under(met, id);
    if agent.is_certain || !is_part {
        return Some(is_part);
    }
    // Of a plain parent's colliders, only one around the eye is taken for the agent's.
    let is_scene_root = agent
        .node()?
        .get_parent()
        .is_none_or(|up| up.is_class("Viewport"));
    Some(
        met != id
            && !is_scene_root
            && !holds_target(id)
            && is_under(collider_around(line.eye)?, id),
    )
}

fn is_under(inner: Id, outer: Id) -> bool {
    let ids = InstanceId::try_from_i64(outer).zip(InstanceId::try_from_i64(inner));
    ids.is_some_and(|(outer, inner)| engine::is_ancestor_of(outer, inner))
}
