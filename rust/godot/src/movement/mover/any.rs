//! A mover as tasks and squads use it, in 2D and 3D alike. Points are global and in the core's form.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::{Leader, Order, Overrides, Progress, Status, Ticket};
use wits_core::tactics::squad::{Lead, Unit};

use super::Mover;
use super::body::Body;
use super::orders::locate;
use crate::engine;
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

    /// What a squad needs to know of it, if its parent is at `position`.
    fn as_unit(&self, position: Vec3) -> Unit;

    /// Sets what it does whenever it has no order of its own. That never signals `finished`.
    fn lead(&self, lead: Option<Lead>);

    /// Has it step out of the way of `leader`. Call it on every tick.
    fn set_leader(&self, leader: Option<Leader>);

    /// Puts its feet on `floor`. `height` is that of its origin, if it is known. Runs scripts.
    fn teleport(&self, floor: Vec3, height: Option<f32>);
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

impl<D: Dimension> Mover<D> {
    /// Half the width of a node: by its mover, or else by its collision shapes.
    pub fn radius_of(node: &Gd<Node>) -> Option<f32> {
        let mover = agent::part_of::<Self>(node).map(|mover| mover.radius());
        mover.or_else(|| {
            engine::status(node)?;
            Some(Body::<D>::new(node)?.read_shape().radius())
        })
    }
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

    fn as_unit(&self, position: Vec3) -> Unit {
        Unit::of(&self.core.borrow(), position, self.speed())
    }

    fn lead(&self, lead: Option<Lead>) {
        let mut core = self.core.borrow_mut();
        core.set_passing(lead.is_some_and(|it| it.is_passing));
        core.set_background(lead.map(|it| (Order::Point(it.point), it.overrides)));
        if core.face_override().is_some() {
            self.has_body_work.set(true);
        }
    }

    fn set_leader(&self, leader: Option<Leader>) {
        self.core.borrow_mut().motor.set_leader(leader);
    }

    fn teleport(&self, floor: Vec3, height: Option<f32>) {
        let Some(parent) = self.base.node().and_then(|node| node.get_parent()) else {
            return;
        };
        let height = height.unwrap_or_else(|| -self.core.borrow().shape.feet());
        self.core.borrow_mut().motor.replan();
        self.core.borrow_mut().replan_in_side_view();
        let (body, position) = (parent.instance_id(), D::from_core(floor + Vec3::Y * height));
        if D::is_class(&parent, "CharacterBody") {
            engine::set(body, "velocity", &D::from_core(Vec3::ZERO).to_variant());
        }
        engine::set(body, "global_position", &position.to_variant());
        engine::call(body, "reset_physics_interpolation", &[]);
    }
}
