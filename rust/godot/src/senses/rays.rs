//! Sightlines through the physics world.

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::senses::Id;

use super::agent::{Agent, is_static, node_of};
use super::dimension::{Dimension, RayQuery};
use super::direct::Kinship;

/// How many of the two ends' own colliders one line may pass through.
const MAX_SKIPS: usize = 16;

/// One physics world, for the length of a tick or a call.
pub struct Physics<S: Dimension> {
    state: S::Physics,
    collider_key: Variant,
    /// What the latest ray met.
    hit: VarDictionary,
    kinship: Kinship,
    pub rays_cast: usize,
}

impl<S: Dimension> Physics<S> {
    pub fn of(viewport: &Gd<Viewport>) -> Option<Self> {
        Some(Self {
            state: S::physics(viewport)?,
            collider_key: "collider_id".to_variant(),
            hit: VarDictionary::new(),
            kinship: Kinship::new(),
            rays_cast: 0,
        })
    }
}

/// A line from a sensor's eye.
#[derive(Clone, Copy)]
pub struct Line {
    pub eye: Vec3,
    pub aim: Vec3,
    /// The node at the far end and the body that it is part of. Neither blocks the line.
    pub target: Option<[Id; 2]>,
}

impl Line {
    /// For a far end that may lie on a wall's face, as the point that a ray cast found does.
    pub fn short_of_surface<S: Dimension>(mut self) -> Self {
        self.aim = self.aim.move_towards(self.eye, 2.0 * S::LIFT.length());
        self
    }
}

/// Which way to cast.
///
/// A ray passes through the back of a triangle, so from inside a CSG or mesh wall it finds the way
/// clear. Only a ray toward the eye finds that wall.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Outward,
    Inward,
    Both,
}

/// One sensor's rays. Its query keeps its mask and exclusions from tick to tick.
pub struct Rays<S: Dimension> {
    query: S::Query,
    agent: Agent,
    /// The agent's own collider, followed during one line by the others that it skips.
    excluded: Vec<Rid>,
    is_inward: bool,
}

impl<S: Dimension> Rays<S> {
    pub fn new(mask: u32, agent: Agent) -> Self {
        let body = agent.node().filter(|_| agent.is_certain);
        let excluded = Vec::from_iter(body.and_then(|body| S::rid(&body)));
        let mut query = S::Query::create();
        query.mask(mask);
        query.exclude(&excluded);
        Self {
            query,
            agent,
            excluded,
            is_inward: false,
        }
    }

    pub fn query_address(&self) -> usize {
        self.query.address()
    }

    /// Inward and outward in turns.
    pub fn next_way(&mut self) -> Way {
        self.is_inward = !self.is_inward;
        if self.is_inward {
            Way::Inward
        } else {
            Way::Outward
        }
    }

    pub fn is_clear(&mut self, physics: &mut Physics<S>, mut line: Line, way: Way) -> bool {
        line.eye += S::LIFT;
        line.aim += S::LIFT;
        if line.eye.abs_diff_eq(line.aim, 1e-4) {
            return true;
        }
        let way = if S::HAS_BACK_FACES { way } else { Way::Outward };
        let lasting = self.excluded.len();
        let clear = (way == Way::Inward || self.trace(physics, &line, true))
            && (way == Way::Outward || self.trace(physics, &line, false));
        if self.excluded.len() > lasting {
            self.excluded.truncate(lasting);
            self.query.exclude(&self.excluded);
        }
        clear
    }

    fn trace(&mut self, physics: &mut Physics<S>, line: &Line, outward: bool) -> bool {
        let mut ends = [line.eye, line.aim];
        if !outward {
            ends.reverse();
        }
        for _ in 0..MAX_SKIPS {
            let Some(collider) = self.cast(physics, ends, outward) else {
                return true;
            };
            let on_target = self.is_on_target(physics, collider, line);
            if on_target && outward {
                return true;
            }
            if !on_target && self.meet_own_collider(physics, collider, line) != Some(true) {
                return false;
            }
            let Some(rid) = physics.hit.get("rid").and_then(|rid| rid.try_to().ok()) else {
                return false;
            };
            self.excluded.push(rid);
            self.query.exclude(&self.excluded);
        }
        false
    }

    /// Returns the collider that the ray met.
    fn cast(&self, physics: &mut Physics<S>, ends: [Vec3; 2], inside: bool) -> Option<Id> {
        physics.rays_cast += 1;
        self.query
            .cast(&physics.state, ends, inside, &mut physics.hit);
        if physics.hit.is_empty() {
            return None;
        }
        let collider = physics.hit.get_or_nil(&physics.collider_key);
        Some(collider.try_to().unwrap_or_default())
    }

    /// Whether the agent is in the way, and not a wall. If so, the latest hit is on its collider.
    fn meet_own_collider(&self, physics: &mut Physics<S>, met: Id, line: &Line) -> Option<bool> {
        let id = self.agent.id?.to_i64();
        let is_part = met == id || physics.kinship.is_under(met, id);
        if self.agent.shell.map(InstanceId::to_i64) == Some(met) {
            let is_own = !holds_target(&node_of(met)?, line);
            return Some(is_own && self.collider_around(physics, line.eye)? == met);
        }
        if self.agent.is_certain || !is_part {
            return Some(is_part);
        }
        // Of a plain parent's colliders, only one around the eye is taken for the agent's.
        if met == id || is_level(&self.agent.node()?, line) {
            return None;
        }
        let around = self.collider_around(physics, line.eye)?;
        Some(physics.kinship.is_under(around, id))
    }

    /// If so, the latest hit is on `collider`.
    fn is_on_target(&self, physics: &mut Physics<S>, collider: Id, line: &Line) -> bool {
        let Some([target, body]) = line.target else {
            return false;
        };
        if collider == body && body != target {
            // What merely lies under a level's static body in the tree is no part of it.
            return !node_of(body).is_some_and(|body| is_static(&body))
                || self.collider_around(physics, line.aim) == Some(body);
        }
        collider == target || physics.kinship.is_under(collider, target)
    }

    fn collider_around(&self, physics: &mut Physics<S>, point: Vec3) -> Option<Id> {
        self.cast(physics, [point, point + S::LIFT], true)
    }
}

fn is_level(parent: &Gd<Node>, line: &Line) -> bool {
    parent.get_parent().is_none_or(|up| up.is_class("Viewport")) || holds_target(parent, line)
}

fn holds_target(node: &Gd<Node>, line: &Line) -> bool {
    let target = line.target.and_then(|[target, _]| node_of::<Node>(target));
    target.is_some_and(|target| node.is_ancestor_of(&target))
}
