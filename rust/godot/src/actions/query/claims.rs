//! The spot or the node that each agent has picked, which no other agent then picks.

use std::cell::{OnceCell, RefCell};

use glam::Vec3Swizzles;
use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::brain::expression::Place;
use crate::engine;
use crate::scene::{self, World};

/// For this long an agent may be away from its pick, on the way there.
const SECONDS_TO_ARRIVE: u64 = 10;
/// Two spots are one when the bodies on them would be nearer than this many times their radii.
const ROOM: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Claim {
    pub agent: InstanceId,
    pub world: World,
    pub place: Place,
    pub radius: f32,
}

/// Another agent's claim. Whether that agent still keeps it is asked only once it is in the way.
#[derive(Clone)]
pub struct Rival {
    claim: Claim,
    made_at: u64,
    is_kept: OnceCell<bool>,
}

/// By the agent, and by whether it is a node, each with the physics tick of the pick.
#[derive(Default)]
struct Claims(RefCell<FxHashMap<(InstanceId, bool), (Claim, u64)>>);

impl Claim {
    /// Takes the place of the agent's earlier claim of that kind.
    pub fn make(self) {
        let claims = engine::global::<Claims>();
        let mut claims = claims.0.borrow_mut();
        if claims.len() == claims.capacity() {
            claims.retain(|(agent, _), _| agent.lookup_validity());
        }
        let key = (self.agent, self.place.node.is_some());
        claims.insert(key, (self, scene::physics_ticks()));
    }

    /// The other agents' claims that could clash with one within `reach` of this one.
    pub fn rivals(&self, reach: f32) -> Vec<Rival> {
        let claims = engine::global::<Claims>();
        let claims = claims.0.borrow();
        let near = claims.values().filter(|(other, _)| {
            let distance = other.place.position.distance(self.place.position);
            other.agent != self.agent
                && other.world == self.world
                && (other.place.node.is_some() || distance <= reach + 4.0 * self.room(other))
        });
        let rival = |&(claim, made_at): &(Self, u64)| Rival {
            claim,
            made_at,
            is_kept: OnceCell::new(),
        };
        near.map(rival).collect()
    }

    pub fn is_taken(&self, rivals: &[Rival]) -> bool {
        rivals.iter().any(|it| {
            self.clashes_with(&it.claim) && *it.is_kept.get_or_init(|| it.claim.is_kept(it.made_at))
        })
    }

    fn clashes_with(&self, other: &Self) -> bool {
        match (self.place.node, other.place.node) {
            (None, None) => {
                self.place.position.distance_squared(other.place.position)
                    < self.room(other).powi(2)
            }
            (own, others) => own == others,
        }
    }

    fn room(&self, other: &Self) -> f32 {
        (ROOM * (self.radius + other.radius)).max(f32::EPSILON)
    }

    fn is_kept(&self, made_at: u64) -> bool {
        let agent = engine::node(self.agent).filter(|it| scene::Activity::of(it).is_present());
        let Some(position) = agent.as_ref().and_then(scene::position_of) else {
            return false;
        };
        let rate = Engine::singleton().get_physics_ticks_per_second() as u64;
        let now = self.place.node.and_then(|it| Place::of_node(it).ok()?);
        let place = now.unwrap_or(self.place).position;
        scene::physics_ticks() < made_at + SECONDS_TO_ARRIVE * rate
            || position.xz().distance(place.xz()) < 2.0 * self.room(self)
    }
}
