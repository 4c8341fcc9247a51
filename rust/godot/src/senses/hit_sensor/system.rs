//! What a hit sensor does with a hit.

use std::cell::Cell;

use godot::prelude::*;
use wits_core::senses::hit_direction;

use super::HitSensor;
use crate::engine;
use crate::scene::{self, Dimension, Result, check};
use crate::senses::hit_receiver::Hit;
use crate::senses::news::{self, Happening};
use crate::senses::settings::{group_names, is_in_any};

/// How deep hits may nest, where each one's handler deals another.
const MAX_DEPTH: u32 = 32;

#[derive(Default)]
struct Hits {
    listener: Cell<Option<fn(InstanceId)>>,
    /// How many hits are being handled, one inside the other.
    depth: Cell<u32>,
}

/// `listener` is told of each node that was hit: the sensor, and those above it.
pub fn set_hit_listener(listener: fn(InstanceId)) {
    engine::global::<Hits>().listener.set(Some(listener));
}

pub fn tick<D: Dimension>(delta: f64) {
    for sensor in scene::nodes::<HitSensor<D>>().iter() {
        let mut invulnerability = sensor.invulnerability.get();
        if invulnerability.is_active() && sensor.base.is_running() {
            invulnerability.advance(delta);
            sensor.invulnerability.set(invulnerability);
        }
    }
}

impl<D: Dimension> HitSensor<D> {
    pub(super) fn register_hit(
        &self,
        attacker: Variant,
        damage: f64,
        at: D::Vector,
    ) -> Result<bool> {
        let (hit, hits) = (
            Hit::new::<D>(&attacker, damage, at)?,
            engine::global::<Hits>(),
        );
        check::in_tree("the sensor", self.base.is_in_tree())?;
        if hits.depth.get() >= MAX_DEPTH {
            let fix = "Set invulnerability_time, or deal the answering hit with call_deferred.";
            return Err(format!("hits set each other off {MAX_DEPTH} deep. {fix}"));
        }
        let counts = self.admit(&hit);
        if counts {
            if news::is_watched()
                && let Some(world) = self.base.node().as_ref().and_then(scene::World::of::<D>)
            {
                let sensor = self.base.id();
                news::tell(world, hit.position, Happening::Hit { damage, sensor });
            }
            hits.depth.update(|depth| depth + 1);
            self.announce(&hit, hits.listener.get());
            hits.depth.update(|depth| depth - 1);
        }
        Ok(counts)
    }

    fn admit(&self, hit: &Hit) -> bool {
        let ignored = group_names(&self.ignored_groups.borrow());
        let is_friend = (hit.attacker.as_ref()).is_some_and(|node| is_in_any(node, &ignored));
        let mut invulnerability = self.invulnerability.get();
        let counts = self.enabled.get()
            && self.base.activity().is_present()
            && !is_friend
            && invulnerability.admit(self.invulnerability_time.get());
        self.invulnerability.set(invulnerability);
        counts
    }

    /// Runs scripts.
    fn announce(&self, hit: &Hit, listener: Option<fn(InstanceId)>) {
        let from = hit
            .attacker
            .as_ref()
            .filter(|node| node.is_class(D::NODE_CLASS));
        let from = from.and_then(scene::position_of);
        let direction = D::from_core(hit_direction(self.base.position::<D>(), from, hit.position));
        let id = hit.attacker.as_ref().map(Gd::instance_id);
        self.last_attacker.set(id);
        self.last_direction.set(direction);
        let line = self
            .base
            .node()
            .into_iter()
            .flat_map(|node| scene::ancestry(&node));
        let victims: Vec<_> = line.map(|node| node.instance_id()).collect();
        listener.inspect(|&listener| victims.into_iter().for_each(listener));
        let attacker = || id.and_then(engine::node);
        if let Some(attacker) = attacker() {
            self.wiring
                .set_value(&self.attacker_key, attacker.to_variant());
        }
        self.wiring
            .send_event(&self.hit_event, hit.damage.to_variant());
        let position = D::from_core(hit.position);
        (self.base).emit(
            "hit_received",
            vslice![attacker(), hit.damage, position, direction],
        );
    }
}
