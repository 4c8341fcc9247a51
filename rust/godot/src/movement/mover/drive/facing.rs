//! Which way the body looks, and how that holds back its walk.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use godot::prelude::*;
use wits_core::movement::{FaceTarget, Motion};

use crate::movement::mover::Mover;
use crate::movement::mover::body::Body;
use crate::movement::mover::orders::locate;
use crate::scene::check::{self, NodeOrPoint};
use crate::scene::{self, Dimension, Result};

impl<D: Dimension> Mover<D> {
    pub(in crate::movement::mover) fn face(&self, target: Variant) -> Result {
        let target = (!target.is_nil()).then(|| check::node_or_point::<D>("target", &target));
        let target = target.transpose()?.map(|target| match target {
            NodeOrPoint::Node(node) => FaceTarget::Node(scene::id_of(&node)),
            NodeOrPoint::Point(point) => FaceTarget::Point(point),
        });
        self.drive.face_target.set(target);
        self.has_body_work.set(true);
        Ok(())
    }

    pub(in crate::movement::mover) fn local_velocity(&self) -> D::Vector {
        let velocity = Vec3A::from(self.velocity());
        let node = self.base.node().filter(|_| self.base.is_in_tree());
        let parent = node.and_then(|node| scene::cast::<D::Node>(&node.get_parent()?));
        let Some(transform) = parent.and_then(|parent| D::transform(&parent)) else {
            return D::from_core(velocity.into());
        };
        let axes = [transform.x_axis, transform.y_axis, transform.z_axis];
        let mut local = Vec3::from(axes.map(|axis| velocity.dot(axis.normalize_or_zero())));
        if !D::IS_3D && self.drive.is_mirrored.get() == Some(true) {
            local.x = -local.x;
        }
        D::from_core(local)
    }

    /// A task's target comes before the script's.
    pub(super) fn face_target(&self) -> Option<FaceTarget> {
        (self.core.borrow().face_override()).or(self.drive.face_target.get())
    }

    /// Points `motion` at what it faces. If it faces where it goes, the walk `may_wait` for the turn.
    pub(in crate::movement::mover) fn aim_front(
        &self,
        body: &Body<D>,
        motion: &mut Motion,
        may_wait: bool,
        delta: f32,
    ) {
        let target = self.face_target().and_then(|target| match target {
            FaceTarget::Node(node) => locate::<D>(node),
            FaceTarget::Point(point) => Some(point),
        });
        let mut core = self.core.borrow_mut();
        if let Some(target) = target {
            let facing = (target - body.position() - body.offset()).xz();
            *motion = core.turning.motion(motion.velocity, facing, delta);
            return;
        }
        if let Some(widest) = self.body_settings.widest_walk_angle().filter(|_| may_wait) {
            let share = motion.walk_share(body.front(), widest);
            motion.velocity *= share;
            if share < 0.5 {
                core.motor.excuse_delay();
            }
        }
        if !self.move_parent.get() && !self.body_settings.always_turn.get() {
            motion.facing = Vec2::ZERO;
        }
    }

    /// Mirrors the sprites as `facing_mode` asks. A script may run.
    pub(in crate::movement::mover) fn flip(&self, body: &Body<D>, motion: &Motion) {
        let shown = self.drive.is_mirrored.get();
        let wanted = match self.body_settings.flips() {
            true if motion.facing == Vec2::ZERO => shown,
            true => motion.is_mirrored(body.screen_right()).or(shown),
            false => None,
        };
        if wanted != shown {
            self.drive.is_mirrored.set(wanted);
            body.mirror(wanted == Some(true));
        }
    }
}
