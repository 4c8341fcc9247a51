//! What a mover tells its author: configuration warnings, and why it has waited so long.

use std::time::{Duration, Instant};

use godot::classes::{CollisionShape2D, CollisionShape3D};
use godot::prelude::*;
use wits_core::movement::Status;

use super::ways::Way;
use super::{Mover, Order};
use crate::{arguments, report};

/// In real time, since the engine builds its navigation map on a thread.
const LONG_WAIT: Duration = Duration::from_secs(3);
/// A game that was paused meanwhile has not waited.
const LONG_WAIT_TICKS: u32 = 60;

#[derive(Default)]
pub enum Patience {
    #[default]
    Whole,
    Waiting(Instant, u32),
    /// It warns only once.
    Spent,
}

impl Mover {
    pub(super) fn warnings(&self, parent: Option<Gd<Node>>) -> PackedStringArray {
        let suffix = self.dimension.suffix();
        let is = |class: &str| (parent.iter()).any(|it| it.is_class(&format!("{class}{suffix}")));
        let mut warnings = Vec::new();
        if !is("Node") {
            warnings.push(format!(
                "A mover moves its parent. Put it under a Node{suffix}."
            ));
        } else if is("RigidBody") && self.move_parent {
            let mend = "Turn move_parent off, and apply get_velocity() yourself.";
            warnings.push(format!("Physics moves a rigid body. {mend}"));
        }
        if self.agent.settings.speed == 0.0 {
            warnings.push("Its speed is 0, so it will not move.".to_owned());
        }
        let shape = parent
            .as_ref()
            .filter(|_| is("CharacterBody"))
            .and_then(shape_radius);
        if let Some(radius) = shape.filter(|&radius| radius > self.agent.settings.radius * 1.1) {
            warnings.push(format!(
                "The body is wider than its radius, so it will jam in doors. Set radius to {radius}."
            ));
        }
        warnings.iter().map(GString::from).collect()
    }

    /// Call it after each tick with an order. Returns the warning when it is due.
    #[inline]
    pub(super) fn watch_waiting(&mut self, way: Way) -> Option<&'static str> {
        let lacks_ground = self.agent.status() == Status::Waiting
            && matches!(way, Way::Pending | Way::Navmesh)
            && !matches!(&self.order, Order::Flow(flow) if !flow.borrow().has_goals());
        self.patience = match self.patience {
            Patience::Spent => Patience::Spent,
            _ if !lacks_ground => Patience::Whole,
            Patience::Whole => Patience::Waiting(Instant::now(), 0),
            Patience::Waiting(since, LONG_WAIT_TICKS..) if since.elapsed() > LONG_WAIT => {
                self.patience = Patience::Spent;
                return Some(match way {
                    Way::Navmesh => {
                        "it still waits for a navmesh. Bake the navigation region, and check navigation_layers."
                    }
                    _ => {
                        "it still waits for something to walk on. Add a nav grid and bake it, check navigation, or call update() on its pathfinder."
                    }
                });
            }
            Patience::Waiting(since, ticks) => Patience::Waiting(since, ticks.saturating_add(1)),
        };
        None
    }
}

pub fn warn(mover: InstanceId, message: &str) {
    if let Some(mover) = arguments::live::<Node>(mover) {
        report::warning(&mover, message);
    }
}

/// That of the body's first round collision shape.
fn shape_radius(body: &Gd<Node>) -> Option<f32> {
    body.get_children().iter_shared().find_map(|child| {
        let radius = match child.try_cast::<CollisionShape2D>() {
            Ok(holder) => holder.get_shape()?.get("radius"),
            Err(child) => child
                .try_cast::<CollisionShape3D>()
                .ok()?
                .get_shape()?
                .get("radius"),
        };
        radius.try_to().ok()
    })
}
