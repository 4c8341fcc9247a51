//! Whom a swinging hit box hits.

use godot::prelude::*;

use super::HitBox;
use crate::engine;
use crate::scene::agent::Agent;
use crate::scene::{self, Class, Dimension, Physics, holds, id_of};
use crate::senses::hit_receiver::{self, Hit};
use crate::senses::line_of_sight::{Direction, Line, LineOfSight};
use crate::senses::target::TargetNode;

pub fn tick<D: Dimension>() {
    for hit_box in scene::nodes::<HitBox<D>>()
        .iter()
        .filter(|it| it.is_swinging())
    {
        // Each hit runs scripts, which may end the swing or free the hit box.
        let touched = hit_box.touched().into_iter();
        for collider in touched.take_while(|_| hit_box.is_swinging()) {
            hit_box.strike(collider);
        }
    }
}

impl<D: Dimension> HitBox<D> {
    fn is_swinging(&self) -> bool {
        self.active.get() && self.base.is_running()
    }

    fn touched(&self) -> Vec<InstanceId> {
        let id = self.base.id();
        if !engine::get(id, "monitoring").booleanize() {
            return Vec::new();
        }
        let lists = ["get_overlapping_bodies", "get_overlapping_areas"].into_iter();
        let lists = lists.filter_map(|method| engine::call(id, method, &[])?.try_to().ok());
        let items = lists.flat_map(|list: AnyArray| list.iter_shared().collect::<Vec<_>>());
        let nodes = items.filter_map(|item| item.try_to::<Gd<Node>>().ok());
        let nodes = nodes.filter(|node| !node.is_class(Self::NAME));
        nodes.map(|node| node.instance_id()).collect()
    }

    fn strike(&self, collider: InstanceId) {
        let aimed = self.aim(collider);
        let fresh = aimed.filter(|(receiver, _)| self.swing.borrow_mut().strike(id_of(receiver)));
        if let Some((receiver, hit)) = fresh
            && self.base.or_report(hit.deliver::<D>(&receiver)) == Some(true)
        {
            let receiver = scene::node_or_null(receiver.instance_id_unchecked());
            self.base.emit("hit_landed", &[receiver]);
        }
    }

    /// The receiver behind `collider` and the hit for it, unless that is the attacker's own or is
    /// behind a wall.
    fn aim(&self, collider: InstanceId) -> Option<(Gd<Node>, Hit)> {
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
        let (position, walls) = (self.base.position::<D>(), self.occlusion_mask.get());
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
