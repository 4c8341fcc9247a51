//! The spot or the node that each agent has picked, which no other agent then picks.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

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

/// Whether it is on a node, then that node's id or the spot's X, and then the agent.
type Key = (bool, i64, InstanceId);

#[derive(Default)]
struct Claims {
    /// Each with the physics tick of the pick. Those that can clash lie side by side.
    sorted: BTreeMap<Key, (Claim, u64)>,
    /// By the agent, and by whether it is on a node.
    keys: FxHashMap<(InstanceId, bool), Key>,
    largest_radius: f32,
}

impl Claim {
    /// Takes the place of the agent's earlier claim of that kind.
    pub fn make(self) {
        let claims = engine::global::<RefCell<Claims>>();
        let Claims {
            sorted,
            keys,
            largest_radius,
        } = &mut *claims.borrow_mut();
        if keys.len() == keys.capacity() {
            keys.retain(|(agent, _), _| agent.lookup_validity());
            sorted.retain(|(.., agent), _| agent.lookup_validity());
        }
        let place = (self.place.node).map_or(self.place.position.x as i64, InstanceId::to_i64);
        let key = (self.place.node.is_some(), place, self.agent);
        (keys.insert((self.agent, key.0), key)).inspect(|old| _ = sorted.remove(old));
        sorted.insert(key, (self, scene::physics_ticks()));
        *largest_radius = largest_radius.max(self.radius);
    }

    /// The other agents' claims that could clash with this one, or with a spot within `reach` of it.
    pub fn rivals(&self, reach: f32) -> Vec<Rival> {
        if let Some(node) = self.place.node {
            return self.rivals_among(true, node.to_i64()..=node.to_i64(), |_| true);
        }
        let largest = engine::global::<RefCell<Claims>>().borrow().largest_radius;
        let (at, farthest) = (
            self.place.position,
            reach + 4.0 * ROOM * (self.radius + largest),
        );
        self.rivals_among(
            false,
            (at.x - farthest) as i64..=(at.x + farthest) as i64,
            |other| other.place.position.distance(at) <= reach + 4.0 * self.room(other),
        )
    }

    /// The other agents' claims on any node.
    pub fn rivals_for_nodes(&self) -> Vec<Rival> {
        self.rivals_among(true, i64::MIN..=i64::MAX, |_| true)
    }

    fn rivals_among(
        &self,
        on_nodes: bool,
        places: RangeInclusive<i64>,
        is_near: impl Fn(&Self) -> bool,
    ) -> Vec<Rival> {
        let claims = engine::global::<RefCell<Claims>>();
        let claims = claims.borrow();
        let first = (on_nodes, *places.start(), InstanceId::from_i64(1));
        let within = (claims.sorted.range(first..))
            .take_while(|(key, _)| key.0 == on_nodes && places.contains(&key.1));
        let near = within.filter(|(_, (other, _))| {
            other.agent != self.agent && other.world == self.world && is_near(other)
        });
        let rival = |(_, &(claim, made_at)): (_, &(Self, u64))| Rival {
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
