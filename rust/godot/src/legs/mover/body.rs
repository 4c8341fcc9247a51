//! The node that a mover moves: one read and one write a tick.

use std::num::NonZeroUsize;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;

use crate::arguments::live;
use crate::legs::dimension::Dimension;
use crate::prefetch;
use crate::senses::direct::{self, Live};
use crate::space::{Space, Space2D, Space3D};

/// A parent, with its global transform as last read.
pub enum Body {
    Flat(Gd<Node2D>, Transform2D, Option<Gd<CharacterBody2D>>),
    Solid(Gd<Node3D>, Transform3D, Option<Gd<CharacterBody3D>>),
}

/// What to do to a body in this tick.
#[derive(Clone, Copy)]
pub struct Motion {
    pub velocity: Vec3,
    /// The way for its front to turn to, or zero.
    pub facing: Vec2,
    /// In radians.
    pub most_turn: f32,
    pub use_gravity: bool,
}

pub fn is_grounded(body: &Gd<CharacterBody3D>) -> bool {
    body.get_motion_mode() == MotionMode::GROUNDED
}

impl Body {
    pub fn new(dimension: Dimension, node: Gd<Node>) -> Option<Self> {
        let other = node.clone();
        Some(match dimension {
            Dimension::Two => Self::Flat(
                node.try_cast().ok()?,
                Transform2D::IDENTITY,
                other.try_cast().ok(),
            ),
            Dimension::Three => Self::Solid(
                node.try_cast().ok()?,
                Transform3D::IDENTITY,
                other.try_cast().ok(),
            ),
        })
    }

    /// Its id, if it is a character body.
    pub fn character(&self) -> Option<InstanceId> {
        match self {
            Self::Flat(_, _, body) => body.as_ref().map(Gd::instance_id_unchecked),
            Self::Solid(_, _, body) => body.as_ref().map(Gd::instance_id_unchecked),
        }
    }

    /// Whether its height is not the mover's to change.
    pub fn is_grounded(&self) -> bool {
        match self {
            Self::Flat(..) => true,
            Self::Solid(_, _, body) => body.as_ref().is_some_and(is_grounded),
        }
    }

    /// Whether it is a character body whose last slide met `target`, or the body that holds it.
    pub fn has_bumped_into(&self, target: InstanceId) -> bool {
        let colliders: Vec<_> = match self {
            Self::Flat(_, _, Some(body)) if body.is_instance_valid() => {
                let slides = 0..body.get_slide_collision_count();
                slides
                    .filter_map(|at| body.clone().get_slide_collision(at)?.get_collider())
                    .collect()
            }
            Self::Solid(_, _, Some(body)) if body.is_instance_valid() => {
                let slides = 0..body.get_slide_collision_count();
                let slides = slides.filter_map(|at| body.clone().get_slide_collision(at));
                let each = |slide: Gd<KinematicCollision3D>| {
                    (0..slide.get_collision_count())
                        .filter_map(move |at| slide.get_collider_ex().collision_index(at).done())
                };
                slides.flat_map(each).collect()
            }
            _ => return false,
        };
        let holder = live::<Node>(target).and_then(|target| target.get_parent());
        // A static one that holds the target may be the floor.
        let holder =
            holder.filter(|it| it.is_class("CharacterBody2D") || it.is_class("CharacterBody3D"));
        let mut met = colliders.iter().map(Gd::instance_id_unchecked);
        met.any(|id| id == target || Some(id) == holder.as_ref().map(Gd::instance_id))
    }

    pub fn read(&mut self) -> Option<Vec3> {
        match self {
            Self::Flat(node, pose, _) => {
                *pose = Live::with(node, |it| it.global_transform())?;
                Some(Space2D::to_core(pose.origin))
            }
            Self::Solid(node, pose, _) => {
                *pose = Live::with(node, |it| it.global_transform())?;
                Some(Space3D::to_core(pose.origin))
            }
        }
    }

    /// May run scripts, after which `still_here` says whether the body can be touched.
    pub fn write(&mut self, motion: Motion, delta: f32, still_here: impl Fn() -> bool) {
        let moving = motion.velocity != Vec3::ZERO;
        match self {
            Self::Flat(node, pose, character) => {
                let turn = turn(Vec2::new(pose.a.x, pose.a.y), &motion);
                for axis in [&mut pose.a, &mut pose.b] {
                    turn.inspect(|turn| (axis.x, axis.y) = rotated(*turn, axis.x, axis.y));
                }
                let velocity = Space2D::from_core(motion.velocity);
                if character.is_none() {
                    pose.origin += velocity * delta;
                }
                if turn.is_some() {
                    direct::place_2d(node, pose);
                } else if moving && character.is_none() {
                    // A whole transform would turn a sprite's `scale.x = -1` into a rotation.
                    direct::shift_2d(node, pose.origin);
                }
                if let Some(body) = character.as_mut().filter(|_| still_here()) {
                    body.set_velocity(velocity);
                    if moving {
                        body.move_and_slide();
                    }
                }
            }
            Self::Solid(node, pose, character) => {
                let turn = turn(-Space3D::to_core(pose.basis.col_c()).xz(), &motion);
                if let Some(turn) = turn {
                    let [x, _, z] = &mut pose.basis.rows;
                    for (x, z) in [
                        (&mut x.x, &mut z.x),
                        (&mut x.y, &mut z.y),
                        (&mut x.z, &mut z.z),
                    ] {
                        (*x, *z) = rotated(turn, *x, *z);
                    }
                }
                if character.is_none() {
                    pose.origin += Space3D::from_core(motion.velocity) * delta;
                }
                if turn.is_some() || (moving && character.is_none()) {
                    direct::place_3d(node, pose);
                }
                if let Some(body) = character.as_mut().filter(|_| still_here()) {
                    slide(body, &motion, delta);
                }
            }
        }
    }
}

fn slide(body: &mut Gd<CharacterBody3D>, motion: &Motion, delta: f32) {
    let mut velocity = Space3D::from_core(motion.velocity);
    if is_grounded(body) {
        velocity.y = body.get_velocity().y;
        if motion.use_gravity && !body.is_on_floor() {
            velocity.y += body.get_gravity().y * delta;
        }
    }
    body.set_velocity(velocity);
    if velocity != Vector3::ZERO {
        body.move_and_slide();
    }
}

/// The cosine and sine of this tick's turn. In `f32`, an hour of turning would scale the body.
fn turn(front: Vec2, motion: &Motion) -> Option<DVec2> {
    let wanted = Vec2::new(front.dot(motion.facing), front.perp_dot(motion.facing));
    let wanted = wanted.as_dvec2().try_normalize()?;
    let most = f64::from(motion.most_turn);
    if most == 0.0 || (wanted.x > 0.0 && wanted.y.abs() < 1e-3) {
        return None;
    }
    // The sine of a quarter turn or less is above 0.6 of its angle.
    if wanted.x > 0.0 && wanted.y.abs() < most * 0.6 {
        return Some(wanted);
    }
    let limit = DVec2::from_angle(most.min(std::f64::consts::PI).copysign(wanted.y));
    Some(if wanted.x >= limit.x { wanted } else { limit })
}

fn rotated(turn: DVec2, x: f32, y: f32) -> (f32, f32) {
    turn.rotate(Vec2::new(x, y).as_dvec2()).as_vec2().into()
}

/// Where a 3D body and its first children are in memory, for hints only: they may be long gone.
#[derive(Default)]
pub struct Addresses {
    node: Option<NonZeroUsize>,
    children: [Option<NonZeroUsize>; 3],
}

impl Addresses {
    pub fn of(body: &Body) -> Self {
        let Body::Solid(node, ..) = body else {
            return Self::default();
        };
        let address = |node: &Gd<Node3D>| NonZeroUsize::new(node.obj_sys().addr());
        let mut children = (0..node.get_child_count().min(16))
            .filter_map(|index| node.get_child(index)?.try_cast().ok());
        Self {
            node: address(node),
            children: std::array::from_fn(|_| address(&children.next()?)),
        }
    }

    pub fn prepare_read(&self) {
        if let Some(node) = self.node {
            prefetch::node(node.get());
        }
    }

    pub fn prepare_write(&self) {
        self.prepare_read();
        for child in self.children.iter().flatten() {
            prefetch::child_node(child.get());
        }
    }
}
