//! The tick of all squads: read the members, work out their leads, write them, and then signal.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::CollisionObject2D;
use wits_core::movement::Leader;
use wits_core::nav::ground::AgentGround;
use wits_core::tactics::squad::Outcome;

use super::Squad;
use super::roster::Entry;
use crate::brain::wiring::{self, Written};
use crate::movement::AnyMover;
use crate::scene::{self, Activity, check};
use crate::{engine, nav};

/// An origin that is farther than this from its floor, in metres, is not standing on it.
const TALLEST_STANCE: f32 = 2.5;

pub fn tick(delta: f64) {
    let squads = scene::nodes::<Squad>();
    let anyone_shares = squads.iter().any(|it| !it.shared_keys.borrow().is_empty());
    let written = wiring::take_written(anyone_shares);
    for squad in squads
        .iter()
        .filter(|it| delta > 0.0 && it.base.is_running())
    {
        squad.tick(delta, &written);
    }
}

/// Where a node is and whether it runs, unless it is freed, disabled or outside the tree.
fn locate(id: godot::obj::InstanceId) -> Option<(Vec3, Activity)> {
    let node = engine::node(id)?;
    let activity = Some(Activity::of(&node)).filter(|it| it.is_present())?;
    let position = scene::position_of(&node).filter(|it| check::is_in_bounds(*it))?;
    Some((position, activity))
}

struct Walker<'a> {
    entry: &'a Entry,
    mover: Rc<dyn AnyMover>,
}

impl Squad {
    fn tick(&self, delta: f64, written: &Written) {
        self.clock.set(self.clock.get() + delta);
        self.forget_freed();
        self.follow_group();
        if (self.leader.get()).is_some_and(|it| !it.lookup_validity()) {
            self.stop();
        }
        let (entries, has_work) = (self.entries(), self.core.borrow().has_work());
        let shares = !self.shared_keys.borrow().is_empty();
        let (mut present, mut walkers) = (Vec::new(), Vec::new());
        for entry in &entries {
            let located = (has_work || shares).then(|| locate(entry.agent)).flatten();
            present.extend(located.map(|(position, _)| (Rc::clone(entry), position)));
            let walks = has_work && self.leader.get() != Some(entry.agent);
            let walker = located
                .filter(|_| walks)
                .and_then(|it| Some((it, entry.mover()?)));
            if entry.is_present.replace(walker.is_some()) != walker.is_some() {
                self.core.borrow_mut().regroup();
                walker.is_none().then(|| entry.release());
            }
            if let Some(((position, activity), mover)) = walker {
                let mut unit = mover.as_unit(position);
                unit.is_busy |= activity == Activity::Paused;
                entry.member.borrow_mut().unit = unit;
                walkers.push(Walker { entry, mover });
            }
        }
        let radius = |it: &&Walker| it.entry.member.borrow().unit.radius.to_bits();
        let widest = walkers.iter().rev().max_by_key(radius);
        let ground = widest.and_then(|it| nav::ground_of(&engine::node(it.entry.agent)?));
        let outcome = ground
            .as_ref()
            .and_then(|it| self.lead(&walkers, it, delta as f32));
        if shares {
            self.share_knowledge(&present, written);
        }
        self.tell_brains();
        if let Some(ground) = &ground {
            walkers.iter().for_each(|it| self.teleport(it, ground));
        }
        // A script that has run meanwhile may have given the next order.
        match outcome.filter(|_| self.core.borrow().order().is_none()) {
            Some(Outcome::Arrived) => self.base.emit("arrived", &[]),
            Some(Outcome::Failed) => self.base.emit("path_failed", &[]),
            None => {}
        }
    }

    fn lead(&self, walkers: &[Walker], ground: &AgentGround, delta: f32) -> Option<Outcome> {
        let radius = Some(self.leader_radius.get()).filter(|it| *it > 0.0);
        let leader = self
            .leader
            .get()
            .and_then(locate)
            .map(|(position, _)| Leader {
                position,
                radius: radius.unwrap_or(ground.radius()),
            });
        if let Some(mask) = ground.side_view().and_then(|_| self.leader_mask()) {
            for Walker { entry, .. } in walkers {
                let body = scene::live::<CollisionObject2D>(entry.agent);
                let blocks = body.is_some_and(|it| it.get_collision_layer() & mask != 0);
                entry.member.borrow_mut().unit.blocks_leader = blocks;
            }
        }
        let mut guards = Vec::from_iter(walkers.iter().map(|it| it.entry.member.borrow_mut()));
        let mut members = Vec::from_iter(guards.iter_mut().map(|it| &mut **it));
        let outcome =
            (self.core.borrow_mut()).tick(&mut members, self.rules(), ground, leader, delta);
        for (walker, member) in walkers.iter().zip(members) {
            walker.mover.lead(member.lead);
            walker.mover.set_leader(leader);
        }
        outcome
    }

    fn leader_mask(&self) -> Option<u32> {
        Some(scene::live::<CollisionObject2D>(self.leader.get()?)?.get_collision_mask())
    }

    /// Runs scripts.
    fn teleport(&self, walker: &Walker, ground: &AgentGround) {
        let landing = walker.entry.member.borrow_mut().teleport_to.take();
        let Some((floor, (from, _))) =
            landing.and_then(|it| Some((it, locate(walker.entry.agent)?)))
        else {
            return;
        };
        // In a side view a place is that of a body's origin, which depends on the body.
        let own =
            (ground.side_view()).and_then(|_| nav::ground_of(&engine::node(walker.entry.agent)?));
        let floor = (own.and_then(|it| it.side_view()?.floor_below(floor))).unwrap_or(floor);
        // A body keeps its height above the floor, unless it has fallen off it.
        let height = ground.nearest_standable(from).map(|floor| from.y - floor.y);
        walker
            .mover
            .teleport(floor, height.filter(|it| it.abs() < TALLEST_STANCE));
        self.base
            .emit("teleported", &[scene::node_or_null(walker.entry.agent)]);
    }
}
