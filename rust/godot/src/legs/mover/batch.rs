//! The tick of all movers, one world at a time: read, work out, write, then signal.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::Ordering;

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::Crowd;

use super::planners::Navmesh;
use super::seat::{COMINGS_AND_GOINGS, Seat};
use super::targets::Targets;
use super::ways::{Grounds, Way};
use super::{Order, SharedMover};
use crate::legs::level;
use crate::{driver, prefetch};

/// The searches of one world in one tick. Those who miss out keep their route, or wait a tick.
const SEARCHES_PER_TICK: u32 = 32;
/// A viewport can change its world without telling the nodes in it.
const TICKS_BETWEEN_WORLD_CHECKS: usize = 128;
/// How many seats ahead a pass asks for memory.
const AHEAD: usize = 4;

thread_local! {
    static WORLDS: RefCell<Vec<World>> = const { RefCell::new(Vec::new()) };
    /// Movers that have entered the tree since the last tick, each with that visit's number.
    static NEWCOMERS: RefCell<Vec<(SharedMover, u32)>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn enter_tree(mover: &SharedMover, can_process: bool) {
    COMINGS_AND_GOINGS.fetch_add(1, Ordering::Relaxed);
    let mut state = mover.borrow_mut();
    (state.visit, state.can_process) = (state.visit.wrapping_add(1), can_process);
    state.agent.replan();
    if !godot::init::is_editor_hint() {
        NEWCOMERS.with_borrow_mut(|movers| movers.push((Rc::clone(mover), state.visit)));
        driver::wake();
    }
}

pub(super) fn exit_tree(mover: &SharedMover) {
    COMINGS_AND_GOINGS.fetch_add(1, Ordering::Relaxed);
    let mut state = mover.borrow_mut();
    state.visit = state.visit.wrapping_add(1);
}

pub fn physics_tick(delta: f64) {
    let mut worlds = WORLDS.take();
    for (mover, visit) in NEWCOMERS.take() {
        let Some((id, seat)) = Seat::new(mover, visit) else {
            continue;
        };
        match worlds.iter_mut().find(|world| world.id == id) {
            Some(world) => world.seats.push(seat),
            None => worlds.push(World::new(id, seat)),
        }
    }
    for world in &mut worlds {
        world.seats.retain(Seat::is_taken);
        if delta > 0.0 {
            world.tick(delta as f32);
        }
    }
    worlds.retain(|world| !world.seats.is_empty());
    WORLDS.set(worlds);
}

pub fn shut_down() {
    WORLDS.take();
    NEWCOMERS.take();
}

struct World {
    id: InstanceId,
    seats: Vec<Seat>,
    crowd: Crowd,
    targets: Targets,
    ticks: usize,
    /// The seat that is first in line for a search.
    first: usize,
}

impl World {
    fn new(id: InstanceId, seat: Seat) -> Self {
        Self {
            id,
            seats: vec![seat],
            crowd: Crowd::default(),
            targets: Targets::default(),
            ticks: 0,
            first: 0,
        }
    }

    fn tick(&mut self, delta: f32) {
        self.ticks = (self.ticks + 1) % TICKS_BETWEEN_WORLD_CHECKS;
        for seat in self
            .seats
            .iter()
            .skip(self.ticks)
            .step_by(TICKS_BETWEEN_WORLD_CHECKS)
        {
            seat.check_world(self.id);
        }
        let id = self.id;
        let grounds = Grounds {
            levels: level::levels_in(id),
            navmesh: LazyCell::new(move || Navmesh::of(id)),
        };
        let has_order = |seat: &Seat| !matches!(seat.mover.borrow().order, Order::None);
        let anyone_walks = self.seats.iter().any(has_order);
        for index in 0..self.seats.len() {
            if let Some(soon) = self.seats.get(index + AHEAD) {
                prefetch::value(Rc::as_ptr(&soon.mover));
                soon.addresses.prepare_read();
            }
            self.seats[index].read(
                delta,
                anyone_walks,
                &grounds,
                &mut self.crowd,
                &mut self.targets,
            );
        }
        self.crowd.index();
        self.targets.spread();
        let (count, first) = (self.seats.len(), self.first.min(self.seats.len()));
        let mut searches = SEARCHES_PER_TICK;
        for index in (first..count).chain(0..first) {
            if searches > 0 {
                self.first = index + 1;
            }
            if let Some(soon) = self.seats.get(index + AHEAD) {
                prefetch::value(Rc::as_ptr(&soon.mover));
            }
            if let Some(sooner) = self.seats.get(index + AHEAD / 2) {
                prefetch::value(sooner.mover.borrow().agent.route().as_ptr());
            }
            let seat = &mut self.seats[index];
            if let Some(way) = seat.way.take() {
                let navmesh = (way == Way::Navmesh).then(|| *grounds.navmesh).flatten();
                seat.think(
                    way,
                    navmesh,
                    delta,
                    &self.crowd,
                    &self.targets,
                    &mut searches,
                );
            }
        }
        self.targets.forget_unfollowed();
        for index in 0..count {
            if let Some(soon) = self.seats.get(index + AHEAD)
                && soon.motion.is_some_and(|it| it.velocity != Vec3::ZERO)
            {
                soon.addresses.prepare_write();
            }
            self.seats[index].write(delta);
        }
        self.seats.iter_mut().for_each(Seat::emit);
    }
}
