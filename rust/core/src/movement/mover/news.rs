//! What scripts are told, and when a repeated order is answered again.

use glam::{Vec3, Vec3Swizzles};

use super::orders::REPEAT_TIME;
use super::{Mover, Order, Signal};
use crate::movement::ground::SizedGrid;
use crate::movement::{Event, GroundKind, Settings, Status};

impl<F: Clone + PartialEq> Mover<F> {
    /// Whether this tick has left an event, a cell or a long wait to tell of.
    pub fn has_news(&self) -> bool {
        let has_reached = (self.motor.cell_walk.as_ref()).is_some_and(|it| it.reached.is_some());
        self.event.is_some()
            || self.is_watched
            || self.sets_out_beside_grid()
            || self.long_wait.is_some()
            || has_reached
            || self.has_passed_waypoint
            || self.results.has_untold()
    }

    /// Whether it has just been given an order, and neither it nor its goal is on its grid.
    #[inline]
    pub fn sets_out_beside_grid(&self) -> bool {
        let is_beside = |grid: &SizedGrid| !grid.map.contains(self.goal_in_map_space());
        self.order_age <= REPEAT_TIME
            && matches!(self.order, Some(Order::Point(_) | Order::Follow(_)))
            && self.is_outside_grid()
            && self.choice.grid().is_some_and(is_beside)
    }

    /// Whether it has got to one of its waypoints in this tick. It is told once.
    pub fn take_passed_waypoint(&mut self) -> bool {
        std::mem::take(&mut self.has_passed_waypoint)
    }

    /// The ground that it has waited too long for: a navmesh, or a pending one. It is told once.
    pub fn take_long_wait(&mut self) -> Option<GroundKind> {
        self.long_wait.take()
    }

    /// This tick's event, unless an earlier handler has stopped the mover or given it a new order.
    pub fn begin_signal(&mut self) -> Option<Signal> {
        // An event that was owed from before this tick's step may be about a wall that is gone.
        let holds =
            |event: &Event| *event != Event::Blocked || self.motor.status() == Status::Blocked;
        let event = self.event.take().filter(holds)?;
        if self.order_age == 0.0 || self.motor.status() == Status::Idle {
            return None;
        }
        if self.is_passing() && matches!(event, Event::Arrived | Event::NoPath) {
            return None;
        }
        self.is_unanswered = false;
        // An order from a handler is a new one, even if it leads to the same place.
        let order_age = std::mem::replace(&mut self.order_age, f32::INFINITY);
        let ends_order = matches!(event, Event::Arrived | Event::NoPath | Event::TargetLost);
        let owes_result = ends_order && std::mem::take(&mut self.results.is_owed);
        Some(Signal {
            event,
            is_owed: self.is_event_owed,
            owed_result: owes_result.then_some(event == Event::Arrived),
            order_age,
        })
    }

    pub fn end_signal(&mut self, signal: Signal) {
        self.order_age = self.order_age.min(signal.order_age);
    }

    pub(super) fn repeats_last_order(&self, order: &Order<F>) -> bool {
        let (Some(Order::Point(old)), Order::Point(new)) = (&self.last_order, order) else {
            return self.last_order.as_ref() == Some(order);
        };
        let Settings {
            radius,
            stop_distance,
            ..
        } = self.motor.settings;
        let is_near = |point: Vec3, distance: f32| point.xz().distance(new.xz()) <= distance;
        match self.status() {
            Status::Arrived => old == new || is_near(self.position, stop_distance + radius * 0.5),
            Status::NoPath => is_near(*old, radius * 0.5),
            _ => is_near(*old, radius * 4.0),
        }
    }

    /// A repeated order gets no second signal. But once the repeats have ended, a script that
    /// awaits that signal must not wait for ever.
    pub(super) fn owed_event(&mut self, delta: f32) -> Option<Event> {
        if self.order_age < delta * 1.5 || !std::mem::take(&mut self.is_unanswered) {
            return None;
        }
        match (self.status(), &self.order) {
            (Status::Arrived, _) | (Status::Crowded, None) => Some(Event::Arrived),
            (Status::NoPath, _) => Some(Event::NoPath),
            (Status::Blocked, _) => Some(Event::Blocked),
            _ => None,
        }
    }
}
