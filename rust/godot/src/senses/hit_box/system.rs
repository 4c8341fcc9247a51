//! Whom a swinging hit box hits.

use std::cell::RefCell;
use std::marker::PhantomData;

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::Trail;

use super::HitBox;
use super::touch::{Surroundings, Touch};
use crate::engine;
use crate::scene::agent::Agent;
use crate::scene::{self, Dimension, Physics, holds, id_of};
use crate::senses::hit_receiver::{self, Hit};
use crate::senses::line_of_sight::{Direction, Line, LineOfSight};
use crate::senses::target::TargetNode;

/// The hit boxes whose swing began in this frame.
#[derive(Default)]
struct Started<D>(RefCell<Vec<InstanceId>>, PhantomData<D>);

pub fn tick<D: Dimension>(delta: f64) {
    let (worlds, mut swings) = (scene::nodes_by_world::<HitBox<D>, D>(), Vec::new());
    for (world, boxes) in &worlds {
        let mut around = None;
        for hit_box in boxes.iter().filter(|it| it.active.get()) {
            let around = (hit_box.is_swinging()).then(|| {
                around
                    .get_or_insert_with(|| Surroundings::of(*world))
                    .as_mut()
            });
            let Some(around) = around.flatten() else {
                // It may wait in a pool, from where it is moved before it runs again.
                hit_box.trails.take();
                hit_box.rest.borrow_mut().wake();
                continue;
            };
            hit_box.pass_time(delta);
            let touches = hit_box.touches(around);
            if !touches.is_empty() {
                swings.push((hit_box, hit_box.swing_number.get(), touches));
            }
        }
    }
    for (hit_box, number, touches) in swings {
        hit_box.strike_all(number, &touches);
    }
}

/// Notes where the scripts of this frame have left the boxes that they switched on.
pub fn settle<D: Dimension>() {
    let started = engine::global::<Started<D>>().0.take().into_iter();
    for hit_box in started.filter_map(scene::instance::<HitBox<D>>) {
        let Some((pose, blade)) = hit_box.read_blade() else {
            continue;
        };
        for (key, trail) in hit_box.trails.borrow_mut().iter_mut() {
            if let Some(shape) = blade.shapes.iter().find(|shape| shape.key == *key) {
                trail.settle(pose * shape.pose);
            }
        }
    }
}

impl<D: Dimension> HitBox<D> {
    pub(super) fn start_trails(&self) {
        self.trails.take();
        self.rest.borrow_mut().wake();
        let is_live = self.active.get() && !godot::init::is_editor_hint();
        if let Some((pose, blade)) = is_live.then(|| self.read_blade()).flatten() {
            let trails = blade
                .shapes
                .iter()
                .map(|it| (it.key, Trail::starting_at(pose * it.pose)));
            self.trails.replace(trails.collect());
            (engine::global::<Started<D>>().0.borrow_mut()).push(self.base.id());
        }
    }

    /// Forgets the colliders whose receivers may be struck again, and has the box look for them.
    fn pass_time(&self, delta: f64) {
        let (mut swing, mut receivers) = (self.swing.borrow_mut(), self.receivers.borrow_mut());
        swing.advance(delta, self.repeat_interval.get());
        let known = receivers.len();
        receivers.retain(|_, receiver| swing.has_struck(*receiver));
        if receivers.len() < known {
            self.rest.borrow_mut().wake();
        }
    }

    fn is_swinging(&self) -> bool {
        self.active.get() && self.base.is_running()
    }

    /// Each hit runs scripts, which may end the swing or free the hit box.
    fn strike_all(&self, number: u64, touches: &[Touch]) {
        let mut offered = Vec::new();
        for at_once in touches.chunk_by(|a, b| a.share == b.share) {
            // An arrow that its first hit has queued for deletion flies no further.
            let mut line = self
                .base
                .node()
                .into_iter()
                .flat_map(|it| scene::ancestry(&it));
            if !offered.is_empty() && line.any(|node| node.is_queued_for_deletion()) {
                return;
            }
            for touch in at_once {
                if self.is_swinging() && self.swing_number.get() == number {
                    self.strike(touch, &mut offered);
                }
            }
        }
    }

    /// `offered` has the receivers that were already offered a hit in this tick.
    fn strike(&self, touch: &Touch, offered: &mut Vec<i64>) {
        let Some((receiver, hit)) = self.aim(touch.collider, touch.position) else {
            return;
        };
        let id = id_of(&receiver);
        self.receivers.borrow_mut().insert(touch.collider, id);
        if offered.contains(&id) || !self.swing.borrow_mut().strike(id) {
            return;
        }
        offered.push(id);
        match self.base.or_report(hit.deliver::<D>(&receiver)) {
            Some(true) => {
                let receiver = scene::node_or_null(receiver.instance_id_unchecked());
                self.base.emit("hit_landed", &[receiver]);
            }
            Some(false) => self.swing.borrow_mut().spare(id),
            None => {}
        }
    }

    /// The receiver behind `collider` and the hit for it, unless that is the attacker's own or is
    /// behind a wall.
    fn aim(&self, collider: InstanceId, position: Vec3) -> Option<(Gd<Node>, Hit)> {
        let collider = engine::node(collider).filter(|node| node.is_inside_tree())?;
        let (blade, receiver) = (self.base.node()?, hit_receiver::find::<D>(&collider)?);
        let victim = scene::ancestry(&collider).find(|node| holds(node, &receiver))?;
        let attacker = match self.attacker.get().id() {
            Some(chosen) => engine::node(chosen),
            None => {
                // A trap or an arrow lies in the level, which holds the victim and attacks nobody.
                let above = Agent::of::<D>(&blade, None);
                let node = above.enclosing.or(above.id).and_then(engine::node);
                node.filter(|node| above.is_certain || !holds(node, &victim))
            }
        };
        if holds(&victim, &blade) || attacker.as_ref().is_some_and(|own| holds(&victim, own)) {
            return None;
        }
        let walls = self.occlusion_mask.get();
        if walls != 0 {
            let target = TargetNode::<D>::of(scene::cast(&collider)?);
            let line = Line {
                eye: position,
                aim: target.read(None)?.centre,
                target: Some([id_of(&victim), target.id()]),
            };
            let own = Agent::of::<D>(&blade, attacker.as_ref().map(Gd::instance_id));
            let mut physics = Physics::<D>::of(self.base.world::<D>()).ok()?;
            if !LineOfSight::new(walls, own).is_clear(&mut physics, line, Direction::Outward) {
                return None;
            }
        }
        let damage = self.damage.get();
        Some((
            receiver,
            Hit {
                attacker,
                damage,
                position,
            },
        ))
    }
}
