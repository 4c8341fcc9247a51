//! What a mover tells its author: mistakes in its setup, and why it has waited so long.

use godot::classes::{CollisionShape2D, CollisionShape3D};
use godot::prelude::*;
use wits_core::movement::GroundKind;

use super::Mover;
use super::orders::Pathfinder;
use crate::scene::{Dimension, cast};

impl<D: Dimension> Mover<D> {
    pub(super) fn find_mistakes(&self) -> Vec<String> {
        let parent = self.base.node().and_then(|node| node.get_parent());
        let parent_of = |class| parent.as_ref().filter(|parent| D::is_class(parent, class));
        let mut warnings = Vec::new();
        if parent_of("Node").is_none() {
            let class = D::NODE_CLASS;
            warnings.push(format!("A mover moves its parent. Put it under a {class}."));
        } else if parent_of("RigidBody").is_some() && self.move_parent.get() {
            let fix = "Turn move_parent off, and apply get_velocity() yourself.";
            warnings.push(format!("Physics moves a rigid body. {fix}"));
        }
        if self.speed() == 0.0 {
            warnings.push("Its speed is 0, so it will not move.".to_owned());
        }
        let shape = parent_of("CharacterBody").and_then(shape_radius);
        if let Some(radius) = shape.filter(|&radius| radius > self.radius() * 1.1) {
            warnings.push(format!(
                "The body is wider than its radius, so it will jam in doors. Set radius to {radius}."
            ));
        }
        warnings.extend(self.brain.warning());
        warnings
    }

    /// The usual cause is a pathfinder whose cells are still one unit wide, in a game of pixels.
    pub(super) fn warn_if_outside_pathfinder(&self) {
        let has_grid = matches!(*self.pathfinder.borrow(), Some(Pathfinder::Grid(_)));
        if has_grid && self.core.borrow().is_outside_grid() {
            self.base.warning(
                "it has no path, because it stands outside the region of its pathfinder. Check the \
                 pathfinder's region, cell_size and offset.",
            );
        }
    }

    pub(super) fn warn_of_long_wait(&self, ground: GroundKind) {
        self.base.warning(match ground {
            GroundKind::Navmesh => {
                "it still waits for a navmesh. Bake the navigation region, and check \
                 navigation_layers."
            }
            _ => {
                "it still waits for something to walk on. Add a nav grid and bake it, check \
                 navigation, or call update() on its pathfinder."
            }
        });
    }
}

/// The radius of the body's first round collision shape.
fn shape_radius(body: &Gd<Node>) -> Option<f32> {
    body.get_children().iter_shared().find_map(|child| {
        let radius = match cast::<CollisionShape2D>(&child) {
            Some(holder) => holder.get_shape()?.get("radius"),
            None => cast::<CollisionShape3D>(&child)?.get_shape()?.get("radius"),
        };
        radius.try_to().ok()
    })
}
