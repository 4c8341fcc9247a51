//! What a mover tells its author: mistakes in its setup, and why it has waited so long.

use std::rc::Rc;

use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, CollisionShape2D, CollisionShape3D};
use godot::prelude::*;
use wits_core::movement::GroundKind;
use wits_core::nav::side::SideLevel;

use super::body::has_something_to_flip;
use super::orders::Pathfinder;
use super::{Mover, side};
use crate::nav;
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
        warnings.extend(parent.iter().flat_map(|it| self.find_body_mistakes(it)));
        warnings.extend(self.brain.warning());
        warnings
    }

    /// Settings that this parent makes useless, and parents that it cannot move rightly.
    fn find_body_mistakes(&self, parent: &Gd<Node>) -> Vec<String> {
        let (settings, mut warnings) = (&self.body_settings, Vec::new());
        let in_3d = cast::<CharacterBody3D>(parent);
        let walker = in_3d.filter(|body| body.get_motion_mode() == MotionMode::GROUNDED);
        let falls = D::pick(
            cast(parent).is_some_and(|body| side::is_grounded(&body)) && !self.is_seen_from_above(),
            walker.is_some() && self.move_parent.get() && self.use_gravity.get(),
        );
        let needs_gravity = [
            ("jump_height", settings.jump_height.get() > 0.0),
            ("max_drop", settings.max_drop.get() > 0.0),
            ("idle_gravity", settings.idle_gravity.get()),
        ];
        for (name, _) in needs_gravity.iter().filter(|(_, is_set)| *is_set && !falls) {
            let needs = D::pick(
                "a CharacterBody2D in Grounded mode, and its nav grid's side_view",
                "a CharacterBody3D in Grounded mode, and move_parent and use_gravity",
            );
            warnings.push(format!(
                "Its {name} has no effect. The parent must be {needs} must be on."
            ));
        }
        if falls && walker.is_some_and(|body| body.get_up_direction().y < 0.999) {
            warnings.push(
                "A mover walks on floors whose up is +Y. Reset the parent's up_direction, or turn \
                 move_parent off and move it yourself."
                    .to_owned(),
            );
        }
        if settings.flips() && !has_something_to_flip(parent) {
            warnings.push(
                "Its facing_mode is Flip, but there is nothing to flip. Add a sprite to the parent."
                    .to_owned(),
            );
        }
        if settings.widest_walk_angle().is_some() && self.core.borrow().turning.speed == 0.0 {
            warnings.push(
                "Its max_walk_angle has no effect, since the parent never rotates. Set facing_mode to \
                 Rotate, and turn_speed above 0."
                    .to_owned(),
            );
        }
        warnings
    }

    /// Whether its world has nav grids, and none is a side view.
    fn is_seen_from_above(&self) -> bool {
        self.base.world::<D>().is_some_and(|world| {
            let grids = nav::grids_in::<D>(world);
            !grids.is_empty() && !grids.iter().any(|grid| grid.is_side_view())
        })
    }

    pub(super) fn warn_of_what_platformers_ignore(&self, level: &Rc<SideLevel>) {
        let unused = [
            ("cell_by_cell", self.walks_cell_by_cell()),
            ("link_mode", self.body_settings.hands_over_links()),
        ];
        if unused.iter().any(|it| it.1) && !self.side.has_warned.replace(true) {
            for (name, _) in unused.iter().filter(|it| it.1) {
                (self.base).warning(format!(
                    "its {name} has no effect on a platformer. Reset it."
                ));
            }
        }
        let Some(world) = self.base.world::<D>() else {
            return;
        };
        for grid in nav::grids_in::<D>(world).iter() {
            if grid.is_side_view() && Rc::ptr_eq(&grid.side_level(), level) {
                grid.warn_of_what_platformers_ignore();
            }
        }
    }

    /// The usual cause is a pathfinder whose cells are still one unit wide, in a game of pixels.
    pub(super) fn warn_if_outside_pathfinder(&self) {
        let has_grid = matches!(*self.pathfinder.borrow(), Some(Pathfinder::Grid(_)));
        let is_outside = has_grid && self.core.borrow().is_outside_grid();
        if is_outside && !self.signals.has_warned_of_region.replace(true) {
            self.base.warning(
                "it stands outside the region of its pathfinder. Check the \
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

/// Half the width of the body's first round or square collision shape.
fn shape_radius(body: &Gd<Node>) -> Option<f32> {
    body.get_children().iter_shared().find_map(|child| {
        let shape: Gd<Resource> = match cast::<CollisionShape2D>(&child) {
            Some(holder) => holder.get_shape()?.upcast(),
            None => cast::<CollisionShape3D>(&child)?.get_shape()?.upcast(),
        };
        let size = shape.get("size");
        // The height of a rectangle is no width in a side view.
        let in_2d = size.try_to::<Vector2>().map(|size| size.x.min(size.y));
        let width = in_2d.or_else(|_| size.try_to::<Vector3>().map(|size| size.x.min(size.z)));
        (shape.get("radius").try_to().ok()).or(width.ok().map(|width| width / 2.0))
    })
}
