//! Sightlines through the physics world.

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::senses::Id;

use super::agent::{Agent, holds, node_of};
use super::dimension::{Dimension, RayQuery};

/// How many of the two ends' own colliders one line may pass through.
const MAX_SKIPS: usize = 16;

/// One physics world, for the length of a tick or a call.
pub struct Physics<S: Dimension> {
    state: S::Physics,
    collider_key: Variant,
    pub rays_cast: usize,
}

impl<S: Dimension> Physics<S> {
    pub fn of(viewport: &Gd<Viewport>) -> Option<Self> {
        Some(Self {
            state: S::physics(viewport)?,
            collider_key: "collider_id".to_variant(),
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
    start: Vec3,
    hits_from_inside: bool,
    is_inward: bool,
}

struct Hit {
    collider: Id,
    details: VarDictionary,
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
            start: Vec3::ZERO,
            hits_from_inside: false,
            is_inward: false,
        }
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
            let Some(hit) = self.cast(physics, ends, outward) else {
                return true;
            };
            let on_target = is_on_target(hit.collider, line);
            if on_target && outward {
                return true;
            }
            let passed = if on_target {
                Some(hit)
            } else {
                self.own_collider(physics, hit, line)
            };
            let Some(rid) = passed.and_then(|hit| hit.details.get("rid")?.try_to().ok()) else {
                return false;
            };
            self.excluded.push(rid);
            self.query.exclude(&self.excluded);
        }
        false
    }

    fn cast(&mut self, physics: &mut Physics<S>, ends: [Vec3; 2], inside: bool) -> Option<Hit> {
        if self.hits_from_inside != inside {
            self.hits_from_inside = inside;
            self.query.hit_from_inside(inside);
        }
        if self.start != ends[0] {
            self.start = ends[0];
            self.query.start(ends[0]);
        }
        physics.rays_cast += 1;
        let details = self.query.cast(&mut physics.state, ends[1]);
        if details.is_empty() {
            return None;
        }
        let collider = details.get_or_nil(&physics.collider_key);
        let collider = collider.try_to().unwrap_or_default();
        Some(Hit { collider, details })
    }

    /// The agent's collider that is in the way, if `hit` is not a wall.
    fn own_collider(&mut self, physics: &mut Physics<S>, hit: Hit, line: &Line) -> Option<Hit> {
        let agent = self.agent.node()?;
        let collider = node_of::<Node>(hit.collider)?;
        if self.agent.is_certain {
            return holds(&agent, &collider).then_some(hit);
        }
        // Of a plain parent's colliders, only one around the eye is taken for the agent's.
        if !agent.is_ancestor_of(&collider) || is_level(&agent, line) {
            return None;
        }
        let around = self.cast(physics, [line.eye, line.eye + S::LIFT], true)?;
        (agent.is_ancestor_of(&node_of::<Node>(around.collider)?)).then_some(around)
    }
}

fn is_on_target(collider: Id, line: &Line) -> bool {
    line.target.is_some_and(|[target, body]| {
        let nodes = || node_of::<Node>(target).zip(node_of::<Node>(collider));
        collider == target || collider == body || nodes().is_some_and(|(t, c)| t.is_ancestor_of(&c))
    })
}

fn is_level(parent: &Gd<Node>, line: &Line) -> bool {
    let target = line.target.and_then(|[target, _]| node_of::<Node>(target));
    let is_top = parent.get_parent().is_none_or(|up| up.is_class("Viewport"));
    is_top || target.is_some_and(|target| parent.is_ancestor_of(&target))
}
