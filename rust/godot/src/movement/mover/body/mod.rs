//! The node that a mover moves: one read and one write in each tick.

mod shape;

use glam::{Affine3A, Vec3, Vec3A, Vec3Swizzles};
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;
use wits_core::movement::{Motion, Shape};

use crate::scene::{self, Dim2, Dim3, Dimension, check};

pub struct Body<D: Dimension> {
    node: Gd<D::Node>,
    /// The global transform, as it was read in this tick.
    transform: Affine3A,
    /// It is boxed to keep the plain nodes of a horde small.
    character: Option<Box<Character>>,
}

enum Character {
    In2D(Gd<CharacterBody2D>),
    In3D(Gd<CharacterBody3D>),
}

impl<D: Dimension> Body<D> {
    /// `None` for a node that has no transform of this dimension.
    pub fn new(node: &Gd<Node>) -> Option<Self> {
        let in_2d = scene::cast(node).map(Character::In2D);
        Some(Self {
            node: scene::cast(node)?,
            transform: Affine3A::IDENTITY,
            character: in_2d
                .or_else(|| scene::cast(node).map(Character::In3D))
                .map(Box::new),
        })
    }

    #[inline]
    pub fn prefetch(&self) {
        crate::engine::prefetch_object(self.node.instance_id_unchecked());
    }

    /// Its id, if it is a character body.
    pub fn character(&self) -> Option<InstanceId> {
        self.character
            .as_ref()
            .map(|_| self.node.instance_id_unchecked())
    }

    /// Reads its collision shapes, which is slow.
    pub fn shape(&self) -> Shape {
        shape::shape_of(&self.node.clone().upcast())
    }

    /// Where its origin was when it was last read.
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// Whether it is a grounded CharacterBody3D that gravity pulls on and no floor holds.
    #[inline]
    pub fn is_in_air(&self) -> bool {
        matches!(self.character.as_deref(), Some(Character::In3D(body))
            if body.is_instance_valid() && !body.is_on_floor() && is_grounded(body)
                && body.get_gravity().y < 0.0)
    }

    /// Whether its height is not the mover's to change.
    pub fn is_grounded(&self) -> bool {
        match self.character.as_deref() {
            Some(Character::In3D(body)) => body.is_instance_valid() && is_grounded(body),
            _ => !D::IS_3D,
        }
    }

    /// Whether it is a character body whose last slide met `target`, or the body that holds it.
    pub fn has_bumped_into(&self, target: i64) -> bool {
        let Some(character) = &self.character else {
            return false;
        };
        // A static body that holds the target may be the floor.
        let holder = scene::node_with(target).and_then(|target| target.get_parent());
        let holder = holder.filter(|holder| D::is_class(holder, "CharacterBody"));
        let holder = holder.as_ref().map(scene::id_of);
        let mut met = character.last_colliders().into_iter().map(u64::cast_signed);
        met.any(|id| id == target || Some(id) == holder)
    }

    /// Reads the transform, and returns the position unless that is out of bounds.
    #[inline]
    pub fn read(&mut self) -> Option<Vec3> {
        self.transform = D::transform(&self.node)?;
        Some(self.transform.translation.into()).filter(|&position| check::is_in_bounds(position))
    }

    /// Turns it, and moves it unless it is a character body. A script may run, on a notification.
    #[inline]
    pub fn place(&self, motion: &Motion, delta: f32) {
        let mut transform = self.transform;
        let axes = &mut transform.matrix3;
        let turn = motion.turn(D::pick(axes.x_axis, -axes.z_axis).xz());
        if let Some(turn) = turn {
            for axis in [&mut axes.x_axis, &mut axes.y_axis, &mut axes.z_axis] {
                let (x, z) = turn.apply(axis.x, axis.z);
                *axis = Vec3A::new(x, axis.y, z);
            }
        }
        let moves = self.character.is_none() && motion.velocity != Vec3::ZERO;
        if moves {
            transform.translation += Vec3A::from(motion.velocity * delta);
        }
        if moves || turn.is_some() {
            D::set_transform(&self.node, &transform, turn.is_some());
        }
    }

    /// Moves a character body, which must be inside the tree. A script may run.
    pub fn slide(&mut self, motion: &Motion, use_gravity: bool, delta: f32) {
        match self.character.as_deref_mut() {
            Some(Character::In2D(body)) => {
                body.set_velocity(Dim2::from_core(motion.velocity));
                if motion.velocity != Vec3::ZERO {
                    body.move_and_slide();
                }
            }
            Some(Character::In3D(body)) => {
                let mut velocity = motion.velocity;
                if is_grounded(body) {
                    let falls = use_gravity && !body.is_on_floor();
                    let gravity = if falls { body.get_gravity().y } else { 0.0 };
                    velocity = motion.grounded_velocity(body.get_velocity().y, gravity, delta);
                }
                body.set_velocity(Dim3::from_core(velocity));
                // Only a move finds that the floor has gone, or carries the body on a lift.
                if velocity != Vec3::ZERO || is_grounded(body) {
                    body.move_and_slide();
                }
            }
            None => {}
        }
    }
}

impl Character {
    fn last_colliders(&self) -> Vec<u64> {
        match self {
            Self::In2D(body) => (0..body.get_slide_collision_count())
                .filter_map(|slide| body.clone().get_slide_collision(slide))
                .map(|slide| slide.get_collider_id())
                .collect(),
            Self::In3D(body) => {
                let colliders = |slide: Gd<KinematicCollision3D>| {
                    (0..slide.get_collision_count())
                        .map(move |index| slide.get_collider_id_ex().collision_index(index).done())
                };
                (0..body.get_slide_collision_count())
                    .filter_map(|slide| body.clone().get_slide_collision(slide))
                    .flat_map(colliders)
                    .collect()
            }
        }
    }
}

/// Stops a character body's walk. A grounded one goes on falling.
pub fn release(character: InstanceId) {
    if let Some(mut body) = scene::live::<CharacterBody3D>(character) {
        let fall = body.get_velocity().y * f32::from(is_grounded(&body));
        body.set_velocity(Vector3::UP * fall);
    } else if let Some(mut body) = scene::live::<CharacterBody2D>(character) {
        body.set_velocity(Vector2::ZERO);
    }
}

fn is_grounded(body: &Gd<CharacterBody3D>) -> bool {
    body.get_motion_mode() == MotionMode::GROUNDED
}
