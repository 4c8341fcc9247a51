//! Giving and ending orders, and the one result that each of them has.

use std::collections::VecDeque;

use glam::Vec3;

use super::Mover;
use crate::movement::{Event, Status};

/// An order that comes within this many seconds of the last one of its kind only updates it.
pub(super) const REPEAT_TIME: f32 = 0.1;

/// `F` is the host's handle to a flow field. Two handles are equal if they name the same field.
#[derive(Clone, Debug, PartialEq)]
pub enum Order<F> {
    Point(Vec3),
    /// Follows the target with this id of the host's.
    Follow(i64),
    Flow(F),
    /// Stands where it is.
    Hold,
}

/// Names one of a mover's own orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ticket(u64);

/// How an order stands. It changes once, though a follower walks on after it has arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    UnderWay,
    Arrived,
    NoPath,
    TargetLost,
    /// It was stopped, or another order took its place.
    #[default]
    Dropped,
}

/// The results of a mover's own orders.
#[derive(Default)]
pub(super) struct Results {
    pub ticket: Ticket,
    progress: Progress,
    /// A handler of `arrived` may give the next order before a task has seen this result.
    previous: Progress,
    /// The latest order has had its result, which a moved point does not take back.
    is_finished: bool,
    untold: Option<bool>,
    /// The order was repeated after its result was told.
    pub is_owed: bool,
}

impl Results {
    fn end(&mut self, progress: Progress) {
        if self.progress == Progress::UnderWay {
            self.progress = progress;
            self.tell(progress);
        }
    }

    /// Gives scripts the result. A task still sees the order under way.
    pub fn tell(&mut self, progress: Progress) {
        if !std::mem::replace(&mut self.is_finished, true) {
            self.untold = Some(progress == Progress::Arrived);
        }
    }

    fn begin(&mut self) {
        self.end(Progress::Dropped);
        self.previous = std::mem::replace(&mut self.progress, Progress::UnderWay);
        self.ticket.0 += 1;
        (self.is_finished, self.is_owed) = (false, false);
    }

    pub fn has_untold(&self) -> bool {
        self.untold.is_some()
    }
}

/// After each call that gives or stops an order, the host tells [`Mover::take_result`].
impl<F: Clone + PartialEq> Mover<F> {
    /// The order that it carries out, its own or a background one.
    pub fn order(&self) -> Option<&Order<F>> {
        self.order.as_ref()
    }

    pub fn move_to(&mut self, point: Vec3) {
        self.give(Order::Point(point));
        self.aim_at(point);
    }

    /// Adds a point to the walk that is under way, or else begins one.
    pub fn queue_move_to(&mut self, point: Vec3) {
        let is_walking = matches!(self.own_order(), Some(Order::Point(_))) && !self.is_finished();
        if is_walking {
            self.waypoints.get_or_insert_default().push_back(point);
        } else {
            self.start(Order::Point(point));
            self.waypoints = Some(Box::default());
        }
        // A later `move_to` replaces the whole walk, however near its point is.
        self.last_order = None;
    }

    /// The points that come after the one that it is walking to.
    pub fn waypoints(&self) -> &VecDeque<Vec3> {
        const NONE: &VecDeque<Vec3> = &VecDeque::new();
        self.waypoints.as_deref().unwrap_or(NONE)
    }

    /// `locate` tells where the target is. It is not called for a repeated order.
    pub fn follow(&mut self, target: i64, locate: impl FnOnce(i64) -> Option<Vec3>) {
        if self.give(Order::Follow(target)) {
            self.goal = locate(target).unwrap_or(self.goal);
        }
    }

    pub fn follow_field(&mut self, field: F) {
        self.give(Order::Flow(field));
    }

    pub fn hold(&mut self) {
        if self.own_order() != Some(&Order::Hold) {
            self.start(Order::Hold);
        }
    }

    /// Gives an order that never counts as a repeat of the last.
    pub fn start(&mut self, order: Order<F>) -> Ticket {
        self.results.begin();
        (self.is_own, self.is_unanswered, self.order_age) = (true, false, 0.0);
        self.last_order = Some(order.clone());
        self.carry_out(order);
        self.results.ticket
    }

    /// Drops its own order. If that leaves it none, the host releases the body.
    pub fn stop(&mut self) {
        if self.is_own || !self.is_led() {
            self.results.end(Progress::Dropped);
            self.drop_order();
        }
    }

    /// Whether no other order has come since the ticket's, and it was not stopped.
    pub fn is_current(&self, ticket: Ticket) -> bool {
        self.is_own && ticket == self.results.ticket
    }

    pub fn progress(&self, ticket: Ticket) -> Progress {
        match self.results.ticket.0.wrapping_sub(ticket.0) {
            0 => self.results.progress,
            1 => self.results.previous,
            _ => Progress::Dropped,
        }
    }

    /// Moves the point of a current order. One that had ended goes on, if the point is another.
    pub fn move_point(&mut self, ticket: Ticket, point: Vec3) {
        let is_another = matches!(self.last_order, Some(Order::Point(old)) if old != point);
        if self.is_current(ticket) && is_another {
            self.last_order = Some(Order::Point(point));
            if self.redirect(point) {
                self.results.progress = Progress::UnderWay;
            }
        }
    }

    /// Whether its last own order has had its result. It has with no order too.
    pub fn is_finished(&self) -> bool {
        let is_to_point = matches!(self.order, Some(Order::Point(_)));
        self.results.progress != Progress::UnderWay || (self.results.is_finished && !is_to_point)
    }

    /// Whether the order that has just ended was a success. It is told once.
    pub fn take_result(&mut self) -> Option<bool> {
        self.results.untold.take()
    }

    pub(super) fn own_order(&self) -> Option<&Order<F>> {
        self.order.as_ref().filter(|_| self.is_own)
    }

    /// Ends its own order, if `event` is one that does.
    pub(super) fn note_result(&mut self, event: Event) {
        match event {
            _ if !self.is_own => {}
            Event::Arrived => self.results.end(Progress::Arrived),
            Event::NoPath => self.results.end(Progress::NoPath),
            Event::TargetLost => self.results.end(Progress::TargetLost),
            Event::Stuck | Event::Blocked => {}
        }
    }

    pub(super) fn carry_out(&mut self, order: Order<F>) {
        match order {
            Order::Hold => self.motor.stop(Status::Holding),
            _ => self.motor.start(),
        }
        if let Order::Point(point) = order {
            self.aim_at(point);
        }
        (self.order, self.waypoints) = (Some(order), None);
        self.has_passed_waypoint = false;
        self.outcome.restart();
        self.apply_overrides();
    }

    /// Walks to another point as part of the same order. Returns whether it had to set out anew.
    pub(super) fn redirect(&mut self, point: Vec3) -> bool {
        let has_ended = self.order.is_none() || self.status() == Status::NoPath;
        if has_ended {
            self.outcome.restart();
            self.motor.start();
        }
        self.order = Some(Order::Point(point));
        self.aim_at(point);
        has_ended
    }

    pub(super) fn drop_order(&mut self) {
        (self.order, self.last_order, self.waypoints) = (None, None, None);
        (self.is_own, self.has_passed_waypoint) = (false, false);
        self.motor.stop(Status::Idle);
        self.outcome.restart();
        self.restart_background();
    }

    fn aim_at(&mut self, point: Vec3) {
        (self.goal, self.goal_on_map) = (point, None);
    }

    /// Returns whether the order is a new one.
    fn give(&mut self, order: Order<F>) -> bool {
        if self.order_age > REPEAT_TIME || !self.repeats_last_order(&order) {
            self.start(order);
            return true;
        }
        self.results.is_owed = self.is_finished();
        (self.is_unanswered, self.order_age) = (true, 0.0);
        (self.last_order, self.order) = (Some(order.clone()), Some(order));
        false
    }
}
