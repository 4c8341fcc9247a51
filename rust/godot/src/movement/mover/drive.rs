//! What a mover does to its body beyond following its route.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::movement::Motion;

use super::Mover;
use super::orders::locate;
use crate::scene::check::{self, NodeOrPoint};
use crate::scene::{self, Dimension, Result};

/// What a mover keeps its front toward.
#[derive(Clone, Copy, PartialEq)]
pub enum FaceTarget {
    Node(i64),
    Point(Vec3),
}

#[derive(Default)]
pub struct Drive {
    pub face_target: Cell<Option<FaceTarget>>,
    /// The game has the body, from `link_reached` until `finish_link`.
    pub is_handed_over: Cell<bool>,
}

impl<D: Dimension> Mover<D> {
    pub(super) fn face(&self, target: Variant) -> Result {
        let target = (!target.is_nil()).then(|| check::node_or_point::<D>("target", &target));
        self.set_face_target(target.transpose()?.map(|target| match target {
            NodeOrPoint::Node(node) => FaceTarget::Node(scene::id_of(&node)),
            NodeOrPoint::Point(point) => FaceTarget::Point(point),
        }));
        Ok(())
    }

    /// Returns the one before, for a task to put back.
    pub fn set_face_target(&self, target: Option<FaceTarget>) -> Option<FaceTarget> {
        self.has_body_work.set(true);
        self.drive.face_target.replace(target)
    }

    pub(super) fn finish_link(&self) {
        self.drive.is_handed_over.set(false);
    }

    /// Whether its route must wait, because something else moves the body.
    #[inline]
    pub(super) fn is_taken_over(&self) -> bool {
        self.has_body_work.get() && self.drive.is_handed_over.get()
    }

    /// `motion` is what its order asks for. Returns whether there is news of the body.
    #[inline]
    pub(super) fn write(&self, motion: Option<&Motion>, delta: f32) -> bool {
        let mut body = self.body.borrow_mut();
        let Some(body) = body.as_mut().filter(|_| self.has_stayed()) else {
            return false;
        };
        let motion = motion.filter(|_| self.move_parent.get());
        let target = self
            .has_body_work
            .get()
            .then(|| self.drive.face_target.get());
        let target = target.flatten().and_then(|target| match target {
            FaceTarget::Node(node) => locate::<D>(node),
            FaceTarget::Point(point) => Some(point),
        });
        if let Some(target) = target {
            let velocity = motion.map_or(Vec3::ZERO, |motion| motion.velocity);
            let facing: Vec2 = (target - body.position()).xz();
            let turned = self.core.borrow().turning.motion(velocity, facing, delta);
            body.place(&turned, delta);
        } else if let Some(motion) = motion {
            body.place(motion, delta);
        }
        if let Some(motion) = motion.filter(|_| self.has_stayed()) {
            body.slide(motion, self.use_gravity.get(), delta);
        }
        false
    }

    /// Runs scripts.
    pub(super) fn tell_body_news(&self) {}
}
