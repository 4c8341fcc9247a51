//! A mover as tasks and squads use it, in 2D and 3D alike. Points are global and in the core's form.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::{Order, Overrides, Progress, Status, Ticket};

use super::Mover;
use super::orders::locate;
use crate::scene::{self, Dim2, Dim3, Dimension, agent};

/// An order for [`AnyMover`]. A point must be in bounds, and a target is a [`scene::id_of`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Point(Vec3),
    Follow(i64),
    Hold,
}

impl From<Destination> for Order<InstanceId> {
    fn from(destination: Destination) -> Self {
        match destination {
            Destination::Point(point) => Self::Point(point),
            Destination::Follow(target) => Self::Follow(target),
            Destination::Hold => Self::Hold,
        }
    }
}

/// Keep its [`Self::id`] between ticks, and look it up again with [`mover_with`].
pub trait AnyMover {
    fn id(&self) -> InstanceId;

    fn is_3d(&self) -> bool;

    fn status(&self) -> Status;

    /// Replaces its order. Runs scripts.
    fn give(&self, destination: Destination) -> Ticket;

    /// Moves the point of the ticket's order, if that is still the current one.
    fn move_point(&self, ticket: Ticket, point: Vec3);

    fn progress(&self, ticket: Ticket) -> Progress;

    /// Stops the ticket's order, if that is still the current one. Runs scripts.
    fn cancel(&self, ticket: Ticket);

    /// Sets the overrides of one `owner`, or with `None` takes them back. No property changes.
    fn set_overrides(&self, owner: InstanceId, overrides: Option<Overrides>);

    /// Sets what it does whenever it has no order of its own. That never signals `finished`.
    fn set_background(&self, background: Option<(Destination, Overrides)>);

    /// Whether its status is about the background order.
    fn is_in_background(&self) -> bool;
}

/// The agent's first child that is a mover.
pub fn mover_of(agent: &Gd<Node>) -> Option<Rc<dyn AnyMover>> {
    let in_2d = agent::part_of::<Mover<Dim2>>(agent).map(|it| it as _);
    in_2d.or_else(|| agent::part_of::<Mover<Dim3>>(agent).map(|it| it as _))
}

/// The mover with this id, unless it is freed.
pub fn mover_with(id: InstanceId) -> Option<Rc<dyn AnyMover>> {
    let in_2d = scene::instance::<Mover<Dim2>>(id).map(|it| it as _);
    in_2d.or_else(|| scene::instance::<Mover<Dim3>>(id).map(|it| it as _))
}

impl<D: Dimension> AnyMover for Mover<D> {
    fn id(&self) -> InstanceId {
        self.base.id()
    }

    fn is_3d(&self) -> bool {
        D::IS_3D
    }

    fn status(&self) -> Status {
        self.core.borrow().status()
    }

    fn give(&self, destination: Destination) -> Ticket {
        let ticket = self.core.borrow_mut().start(destination.into());
        if let Destination::Follow(target) = destination {
            self.core.borrow_mut().expect_goal_at(locate::<D>(target));
        }
        self.end_replaced_order(None);
        ticket
    }

    fn move_point(&self, ticket: Ticket, point: Vec3) {
        self.core.borrow_mut().move_point(ticket, point);
    }

    fn progress(&self, ticket: Ticket) -> Progress {
        self.core.borrow().progress(ticket)
    }

    fn cancel(&self, ticket: Ticket) {
        // After an arrival there is nothing to stop, and the status still tells of it.
        if self.core.borrow().is_current(ticket) && self.core.borrow().order().is_some() {
            self.stop();
        }
    }

    fn set_overrides(&self, owner: InstanceId, overrides: Option<Overrides>) {
        (self.core.borrow_mut()).set_overrides(owner.to_i64(), overrides);
        self.has_body_work.set(true);
    }

    fn set_background(&self, background: Option<(Destination, Overrides)>) {
        let background = background.map(|(destination, overrides)| (destination.into(), overrides));
        self.core.borrow_mut().set_background(background);
    }

    fn is_in_background(&self) -> bool {
        self.core.borrow().is_in_background()
    }
}
