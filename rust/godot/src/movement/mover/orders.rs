//! What scripts hand to a mover: its orders and its pathfinder.

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::Order;

use super::{Mover, body};
use crate::engine;
use crate::nav::{FlowField, GraphPathfinder, GridPathfinder};
use crate::scene::{self, Activity, Class, Declaration, Dimension, Result, Shared, check};

const MOST_WAYPOINTS: usize = 100_000;

pub(super) enum Pathfinder {
    Grid(Shared<GridPathfinder>),
    Graph(Shared<GraphPathfinder>),
}

impl Pathfinder {
    fn to_variant(&self) -> Variant {
        match self {
            Self::Grid(grid) => grid.to_variant(),
            Self::Graph(graph) => graph.to_variant(),
        }
    }
}

pub(super) fn declare<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help(
        "Adds a global position to the walk that is under way, or else begins one. It does not \
         stop at the points between, and signals [signal waypoint_reached] at each. The whole \
         walk is one order.",
    );
    class.method("queue_move_to(point)", Mover::<D>::queue_move_to);

    class.help(
        "Stands where it is until another order or [method stop]. Unlike after [method stop], its \
         body still falls, and its squad does not move it.",
    );
    class.method("hold()", Mover::<D>::hold);

    class.help("Whether its last order has had its [signal finished], or it never had one.");
    class.method("is_finished()", |it: &Mover<D>| {
        it.core.borrow().is_finished()
    });

    class.help(
        "The length of the rest of its way, queued points included. It is 0 without an order or at \
         the goal, and [constant @GDScript.INF] when no way leads there. Until the order's first \
         tick, it is the straight distance.",
    );
    class.method("get_remaining_distance()", Mover::<D>::remaining_distance);
}

impl<D: Dimension> Mover<D> {
    pub(super) fn move_to(&self, position: D::Vector) -> Result {
        let point = check::point::<D>("position", position)?;
        self.core.borrow_mut().move_to(point);
        self.end_replaced_order(None);
        Ok(())
    }

    fn queue_move_to(&self, point: D::Vector) -> Result {
        let point = check::point::<D>("point", point)?;
        if self.core.borrow().waypoints().len() >= MOST_WAYPOINTS {
            return Err(format!(
                "it already has {MOST_WAYPOINTS} points to walk to. Queue each point once, and not on every tick."
            ));
        }
        self.core.borrow_mut().queue_move_to(point);
        self.end_replaced_order(None);
        Ok(())
    }

    pub(super) fn remaining_distance(&self) -> f64 {
        let field = self.field.borrow();
        let mut goals = field.as_ref().map(|field| field.flow_for_movers());
        f64::from(self.core.borrow().remaining_distance(goals.as_deref_mut()))
    }

    fn hold(&self) {
        self.core.borrow_mut().hold();
        self.end_replaced_order(None);
    }

    pub(super) fn follow(&self, target: Variant) -> Result {
        let target = scene::id_of(&check::object::<D::Node>("target", &target)?);
        // A mover outside the tree takes orders on any thread, but its target may be inside.
        let locate = |target| engine::is_main_thread().then(|| locate::<D>(target))?;
        self.core.borrow_mut().follow(target, locate);
        self.end_replaced_order(None);
        Ok(())
    }

    pub(super) fn follow_flow_field(&self, field: Variant) -> Result {
        let refusal = || check::wrong_type("field", &field, "a WitsFlowField");
        let field = Shared::<FlowField>::read(&field).ok_or_else(refusal)?;
        self.core.borrow_mut().follow_field(field.base().id());
        self.end_replaced_order(Some(field));
        Ok(())
    }

    pub(super) fn stop(&self) {
        self.core.borrow_mut().stop();
        if self.core.borrow().order().is_none() {
            self.release_body();
        }
        self.end_replaced_order(None);
    }

    /// `field` is that of the new order. Runs scripts.
    pub(super) fn end_replaced_order(&self, field: Option<Shared<FlowField>>) {
        let old = self.field.replace(field).map(|old| old.to_variant());
        self.tell_brain_values();
        self.tell_result();
        if let Some(old) = old {
            engine::drop_values(vec![old]);
        }
    }

    pub(super) fn target(&self) -> Option<Gd<D::Node>> {
        match self.core.borrow().order()? {
            Order::Follow(target) => scene::live(InstanceId::try_from_i64(*target)?),
            _ => None,
        }
    }

    pub(super) fn pathfinder(&self) -> Variant {
        let pathfinder = self.pathfinder.borrow();
        pathfinder
            .as_ref()
            .map(Pathfinder::to_variant)
            .unwrap_or_default()
    }

    pub(super) fn set_pathfinder(&self, value: Variant) -> Result {
        let graph = Shared::read(&value).map(Pathfinder::Graph);
        let pathfinder = graph.or_else(|| Shared::read(&value).map(Pathfinder::Grid));
        if pathfinder.is_none() && !value.is_nil() {
            let wanted = "a WitsGraphPathfinder or a WitsGridPathfinder";
            return Err(check::wrong_type("pathfinder", &value, wanted));
        }
        self.core.borrow_mut().motor.replan();
        self.hold_pathfinder(pathfinder);
        Ok(())
    }

    /// Takes back the velocity that it gave a character body. It does so at once, so that the game
    /// can set its own right after.
    pub(super) fn release_body(&self) {
        let Some(driven) = self.driven.take() else {
            return;
        };
        // On another thread the mover is outside the tree, but a former parent may be inside.
        let parent = || Some(self.base.node()?.get_parent()?.instance_id());
        if engine::is_main_thread() || parent() == Some(driven) {
            body::release(driven);
        }
    }

    /// Letting go of the one before may run its script.
    pub(super) fn hold_field(&self, field: Option<Shared<FlowField>>) {
        if let Some(old) = self.field.replace(field).map(|old| old.to_variant()) {
            engine::drop_values(vec![old]);
        }
    }

    /// Like [`Self::hold_field`].
    pub(super) fn hold_pathfinder(&self, pathfinder: Option<Pathfinder>) {
        if let Some(old) = self
            .pathfinder
            .replace(pathfinder)
            .map(|old| old.to_variant())
        {
            engine::drop_values(vec![old]);
        }
    }
}

/// Where a target is, unless it is freed, disabled or outside the tree.
pub(super) fn locate<D: Dimension>(target: i64) -> Option<Vec3> {
    let target = scene::live::<D::Node>(InstanceId::try_from_i64(target)?)?;
    let position = Activity::of(&target)
        .is_present()
        .then(|| D::position(&target));
    position.filter(|position| check::is_in_bounds(*position))
}
