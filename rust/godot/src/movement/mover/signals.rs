//! Telling scripts, and the brain, what has become of an order.

use std::cell::Cell;

use godot::classes::object::ConnectFlags;
use godot::obj::EngineBitfield;
use godot::prelude::*;
use wits_core::movement::Event;

use super::Mover;
use crate::scene::{Declaration, Dimension};

/// Handlers of `finished` that each replace an order may nest this deep.
const MOST_NESTED_RESULTS: u8 = 8;

#[derive(Default)]
pub(super) struct Signals {
    nested_results: Cell<u8>,
    pub has_warned_of_region: Cell<bool>,
}

pub(super) fn declare<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help(
        "An order has had its result. It comes once for each order: with `true` at the first \
         arrival, and with `false` at [signal path_failed], [signal target_lost], [method stop], \
         or inside the call that replaces the order.",
    );
    class.signal::<(bool,)>("finished(success)");
    class.help(
        "It has passed a point of a walk that [method queue_move_to] made, or got to the last.",
    );
    class.signal::<()>("waypoint_reached()");
}

impl<D: Dimension> Mover<D> {
    /// Runs scripts.
    pub(super) fn tell_event(&self) {
        if self.core.borrow().sets_out_beside_grid() {
            self.warn_if_outside_pathfinder();
        }
        let has_passed = self.core.borrow_mut().take_passed_waypoint();
        if has_passed {
            self.base.emit("waypoint_reached", &[]);
        }
        let signal = (self.world.get()).and_then(|_| self.core.borrow_mut().begin_signal());
        let Some(signal) = signal else {
            return self.tell_result();
        };
        let name = signal_name(signal.event);
        let owed_result = (signal.owed_result).filter(|_| self.is_awaited("finished"));
        let for_brain =
            (self.core.borrow().is_watched && !signal.is_owed).then(|| match signal.event {
                Event::Blocked => self.blocking_cell().to_variant(),
                _ => D::from_core(self.core.borrow().goal()).to_variant(),
            });
        if signal.event == Event::NoPath {
            self.warn_if_outside_pathfinder();
        }
        if !signal.is_owed || self.is_awaited(name) {
            let cell = (signal.event == Event::Blocked).then(|| self.blocking_cell().to_variant());
            self.base.emit(name, cell.as_slice());
        }
        if let Some(success) = owed_result.filter(|_| self.core.borrow().is_finished()) {
            self.base.emit("finished", &[success.to_variant()]);
        }
        self.tell_result();
        // A state that this event starts may await a signal, and must not get the old order's.
        if let Some(payload) = for_brain {
            self.tell_brain_event(signal.event, payload);
        }
        self.core.borrow_mut().end_signal(signal);
    }

    /// Runs scripts.
    pub(super) fn tell_result(&self) {
        let Some(success) = self.core.borrow_mut().take_result() else {
            return;
        };
        let nested = &self.signals.nested_results;
        if nested.get() == MOST_NESTED_RESULTS {
            return self.base.warning(
                "a handler of finished answers each replaced order with another order. Give the \
                 next one only if is_finished() is true.",
            );
        }
        nested.set(nested.get() + 1);
        self.base.emit("finished", &[success.to_variant()]);
        nested.set(nested.get() - 1);
    }

    /// An `await` is a connection for one shot.
    #[cold]
    fn is_awaited(&self, signal: &str) -> bool {
        let is_one_shot = |connection: VarDictionary| {
            let flags = connection.get_or_nil("flags").try_to::<ConnectFlags>();
            flags.is_ok_and(|flags| flags.is_set(ConnectFlags::ONE_SHOT))
        };
        self.base.node().is_some_and(|node| {
            let connections = node.get_signal_connection_list(signal);
            connections.iter_shared().any(is_one_shot)
        })
    }

    pub(super) fn is_event_awaited(&self, event: Event) -> bool {
        self.is_awaited(signal_name(event)) || self.is_awaited("finished")
    }
}

fn signal_name(event: Event) -> &'static str {
    match event {
        Event::Arrived => "arrived",
        Event::NoPath => "path_failed",
        Event::Blocked => "path_blocked",
        Event::Stuck => "stuck",
        Event::TargetLost => "target_lost",
    }
}
