//! Keeping a state machine informed of a mover, as the sensors do.

use std::cell::Cell;

use godot::prelude::*;
use wits_core::brain::context::Resets;
use wits_core::movement::{Event, Status};

use super::Mover;
use crate::brain::wiring::{self, Name, Wiring};
use crate::scene::{Declaration, Dimension, rule};

#[derive(Default)]
pub(super) struct Brain {
    wiring: Wiring,
    moving_key: Name,
    arrived_key: Name,
    distance_key: Name,
    arrived_event: Name,
    failed_event: Name,
    stuck_event: Name,
    lost_event: Name,
    blocked_event: Name,
    /// What the machine was told last.
    told: Cell<Option<Values>>,
}

#[derive(Clone, Copy)]
struct Values {
    machine_resets: Option<Resets>,
    is_moving: bool,
    has_arrived: bool,
    distance: f64,
}

pub(super) fn declare<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    wiring::declare(class, |it| &it.brain.wiring.0);

    class.help("The machine's value that is `true` while it is on its way.");
    let moving = rule::name("moving");
    class.setting("moving_key", |it| &it.brain.moving_key, moving);

    class.help(
        "The machine's value that is `true` while it stands at its goal, or behind a crowd there. \
         A new order clears it at once.",
    );
    let arrived = rule::name("arrived");
    class.setting("arrived_key", |it| &it.brain.arrived_key, arrived);

    class.help("The machine's value that holds [method get_remaining_distance].");
    class.setting("distance_key", |it| &it.brain.distance_key, rule::any());

    class.help("The event sent with [signal arrived]. Its payload is the goal's position.");
    class.setting("arrived_event", |it| &it.brain.arrived_event, rule::any());

    class.help("The event sent with [signal path_failed]. Its payload is the goal's position.");
    class.setting("failed_event", |it| &it.brain.failed_event, rule::any());

    class.help("The event sent with [signal stuck]. Its payload is the goal's position.");
    class.setting("stuck_event", |it| &it.brain.stuck_event, rule::any());

    class.help("The event sent with [signal target_lost]. Its payload is where the target was.");
    class.setting("lost_event", |it| &it.brain.lost_event, rule::any());

    class.help("The event sent with [signal path_blocked]. Its payload is the cell.");
    class.setting("blocked_event", |it| &it.brain.blocked_event, rule::any());
}

impl Brain {
    pub fn warning(&self) -> Option<String> {
        self.wiring.warning(&[
            &self.arrived_event,
            &self.failed_event,
            &self.stuck_event,
            &self.lost_event,
            &self.blocked_event,
        ])
    }
}

impl<D: Dimension> Mover<D> {
    /// The machine or a key may have changed, so the next tick tells every value anew.
    pub(super) fn rewire(&self) {
        self.brain.told.set(None);
        self.core.borrow_mut().is_watched = self.brain.wiring.0.get().id().is_some();
    }

    /// Sets the values that have changed. Runs scripts.
    pub(super) fn tell_brain_values(&self) {
        if !self.core.borrow().is_watched || !self.base.is_in_tree() {
            return;
        }
        let (brain, wiring) = (&self.brain, &self.brain.wiring);
        let wants_distance = !brain.distance_key.borrow().is_empty();
        let distance = wants_distance.then(|| self.remaining_distance());
        let new = Values {
            machine_resets: wiring.0.get().get().map(|it| it.resets()),
            is_moving: self.core.borrow().status() == Status::Moving,
            has_arrived: self.core.borrow().is_at_goal(),
            distance: distance.unwrap_or_default(),
        };
        let old = brain.told.replace(Some(new));
        // A machine that was loaded or restarted holds the values of another time.
        let old = old.filter(|old| old.machine_resets == new.machine_resets);
        if old.is_none_or(|old| old.is_moving != new.is_moving) {
            wiring.set_value(&brain.moving_key, new.is_moving.to_variant());
        }
        // A handler of the value before may have given an order, and so told newer values.
        let new = brain.told.get().unwrap_or(new);
        if old.is_none_or(|old| old.has_arrived != new.has_arrived) {
            wiring.set_value(&brain.arrived_key, new.has_arrived.to_variant());
        }
        let new = brain.told.get().unwrap_or(new);
        if old.is_none_or(|old| old.distance != new.distance) {
            wiring.set_value(&brain.distance_key, new.distance.to_variant());
        }
    }

    /// Runs scripts.
    pub(super) fn tell_brain_event(&self, event: Event, payload: Variant) {
        let brain = &self.brain;
        let name = match event {
            Event::Arrived => &brain.arrived_event,
            Event::NoPath => &brain.failed_event,
            Event::Stuck => &brain.stuck_event,
            Event::TargetLost => &brain.lost_event,
            Event::Blocked => &brain.blocked_event,
        };
        brain.wiring.send_event(name, payload);
    }
}
