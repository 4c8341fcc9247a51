//! What an attack queue does.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::tactics::turns::{Change, Rules};

use super::class::{AttackQueue, End, MAX_MEMBERS, NO_TARGET};
use crate::scene::{self, Activity, Dim2, Dim3, Dimension, Result, check, node_or_null, report};
use crate::tactics::may_hold;

pub fn tick(delta: f64) {
    for queue in scene::nodes::<AttackQueue>().iter() {
        if queue.base.is_running() {
            queue.tick(delta);
        }
    }
}

/// Takes back any turn of `agent`, which was just hit. Runs scripts.
pub fn notice_hit(agent: InstanceId) {
    for queue in scene::nodes::<AttackQueue>().iter() {
        if queue.end_turn_on_hit.get() {
            queue.send_back(agent, End::Hit);
        }
    }
}

impl AttackQueue {
    pub fn join(&self, attacker: Variant) -> Result<bool> {
        let attacker = check::node_in_tree::<Node>("attacker", &attacker)?;
        let (id, mut ring) = (attacker.instance_id(), self.ring.borrow_mut());
        let activity = Activity::of(&attacker);
        if !activity.is_present() || activity < self.base.activity() {
            return Ok(false);
        }
        if !ring.contains(id) && ring.len() >= MAX_MEMBERS {
            return Err(format!(
                "it is full at {MAX_MEMBERS}. Call leave for those who give up."
            ));
        }
        if !ring.contains(id) {
            let centre = self.target().and_then(|target| scene::position_of(&target));
            let side = scene::position_of(&attacker).zip(centre);
            let side = side.map_or(Vec2::X, |(attacker, centre)| (attacker - centre).xz());
            ring.add(id, self.rotation().with_y(-self.rotation().y).rotate(side));
            self.turns.borrow_mut().join(id);
            self.places.take();
        }
        Ok(true)
    }

    pub fn remove(&self, attacker: InstanceId) {
        if self.forget(attacker) {
            self.announce_end(attacker, End::Left);
        }
    }

    pub fn is_queued(&self, attacker: InstanceId) -> bool {
        self.ring.borrow().contains(attacker)
    }

    pub fn turn_number(&self, attacker: InstanceId) -> Option<u64> {
        self.turns.borrow().turn_number(attacker)
    }

    pub fn end_turn(&self, attacker: InstanceId) {
        self.send_back(attacker, End::Finished);
    }

    /// For one who held a turn when the game was saved. Runs scripts.
    pub fn take_free_turn(&self, attacker: InstanceId) {
        let most = self.max_attackers.get() as usize;
        if self.turns.borrow_mut().take_free_turn(attacker, most) {
            self.base.emit("turn_started", &[node_or_null(attacker)]);
        }
    }

    /// The global place at which a member waits.
    pub fn place_of(&self, member: InstanceId) -> Option<Vec3> {
        let target = self.target()?;
        let centre = scene::position_of(&target)?;
        let place = match scene::cast::<Node3D>(&target) {
            Some(_) => self.place_around::<Dim3>(&target, centre, member),
            None => self.place_around::<Dim2>(&target, centre, member),
        };
        place.filter(|&it| check::is_in_bounds(it))
    }

    pub(super) fn send_back(&self, attacker: InstanceId, reason: End) {
        if self.turns.borrow_mut().end_turn(attacker) {
            self.announce_end(attacker, reason);
        }
    }

    pub(super) fn ring_position<D: Dimension>(&self, attacker: Variant) -> Result<D::Vector> {
        let attacker = check::object::<Node>("attacker", &attacker)?;
        let target = self.target().ok_or(NO_TARGET)?;
        let centre = scene::position_of(&target).filter(|_| target.is_class(D::NODE_CLASS));
        let centre = centre.ok_or_else(|| {
            let wanted = D::NODE_CLASS;
            format!("the target is no {wanted} inside the tree. Use the call of its dimension.")
        })?;
        let place = self.place_around::<D>(&target, centre, attacker.instance_id());
        let place = place.ok_or_else(|| {
            format!(
                "{} is not queued. Call join first.",
                report::path_of(&attacker)
            )
        })?;
        Ok(D::from_core(place))
    }

    fn tick(&self, delta: f64) {
        self.turns.borrow_mut().pass_time(delta);
        (self.ring_degrees).update(|degrees| (degrees + self.ring_speed.get() * delta) % 360.0);
        let members: Vec<_> = self.ring.borrow().members().collect();
        for &id in &members {
            if self.base.is_running() && !may_hold(id, &self.base) {
                self.remove(id);
            }
        }
        // Bounded, because with no pause a handler that ends its turn at once would spin for ever.
        for _ in members.iter().take_while(|_| self.base.is_running()) {
            match self.next_change() {
                Some(Change::Started(id)) if may_hold(id, &self.base) => {
                    self.base.emit("turn_started", &[node_or_null(id)]);
                }
                Some(Change::Started(id)) => drop(self.forget(id)),
                Some(Change::TimedOut(id)) => self.announce_end(id, End::TimedOut),
                None => return,
            }
        }
    }

    fn next_change(&self) -> Option<Change<InstanceId>> {
        self.turns.borrow_mut().next_change(Rules {
            max_attackers: self.max_attackers.get() as usize,
            pause: self.pause_time.get(),
            timeout: self.turn_timeout.get(),
        })
    }

    /// Returns whether it held a turn.
    fn forget(&self, attacker: InstanceId) -> bool {
        self.ring.borrow_mut().remove(attacker);
        self.places.take();
        self.turns.borrow_mut().leave(attacker)
    }

    fn announce_end(&self, attacker: InstanceId, reason: End) {
        let arguments = [node_or_null(attacker), (reason as i64).to_variant()];
        self.base.emit("turn_ended", &arguments);
    }

    pub(super) fn rotation(&self) -> Vec2 {
        Vec2::from_angle(self.ring_degrees.get().to_radians() as f32)
    }
}
