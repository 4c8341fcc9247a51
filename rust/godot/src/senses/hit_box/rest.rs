//! Spares a hit box its physics queries while nobody is near it, or nothing near it moves.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use glam::{Affine3A, Vec3, Vec3A};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use wits_core::senses::{Bounds, bounds_around, corners};

use crate::scene::physics_ticks;
use crate::senses::shapes::Shape;

/// After this many ticks without a change, the physics world has caught up.
const TICKS_TO_REST: u8 = 3;
/// A box surveys its surroundings once in this many ticks.
const TICKS_BETWEEN_SURVEYS: u64 = 8;
/// The widest and the longest course that is surveyed, in leeways.
const MOST_RANGE: f32 = 4.0;
const LONGEST_WAY: f32 = 24.0;

/// What a hit box hits with.
#[derive(PartialEq)]
pub struct Blade {
    pub mask: u32,
    pub shapes: Vec<Shape>,
    /// From its origin to its furthest corner, before its own scale. It is infinite for an endless
    /// shape.
    reach: f32,
}

impl Blade {
    pub fn new(mask: u32, shapes: Vec<Shape>) -> Self {
        let reaches = shapes.iter().map(|shape| {
            let distance = |at| shape.pose.transform_point3(at).length();
            (shape.bounds).map_or(f32::INFINITY, |it| {
                corners(it).map(distance).fold(0.0, f32::max)
            })
        });
        let reach = reaches.fold(0.0, f32::max);
        Self {
            mask,
            shapes,
            reach,
        }
    }

    pub fn reach_at(&self, pose: Affine3A) -> f32 {
        let scales = [pose.x_axis, pose.y_axis, pose.z_axis].map(|axis| axis.length_squared());
        self.reach * Vec3::from(scales).max_element().sqrt()
    }

    /// No point of it moves farther than this between the poses.
    pub fn travel(&self, from: Affine3A, to: Affine3A) -> f32 {
        let turn = to.matrix3 - from.matrix3;
        let turn = [turn.x_axis, turn.y_axis, turn.z_axis].map(|axis| axis.length_squared());
        from.translation.distance(to.translation) + self.reach * turn.iter().sum::<f32>().sqrt()
    }

    pub fn bounds_at(&self, pose: Affine3A) -> Option<Bounds> {
        let boxes = (self.shapes.iter()).filter_map(|it| Some((pose * it.pose, it.bounds?)));
        bounds_around(
            boxes.flat_map(|(pose, it)| corners(it).map(move |at| pose.transform_point3(at))),
        )
    }
}

/// Where a box is expected until its next survey: near a straight line.
pub struct Course {
    pub start: Affine3A,
    pub way: Vec3,
    /// How far any point of the box may stray from that line.
    pub range: f32,
}

impl Course {
    /// For a box that has just moved between these poses, and may waver by up to `leeway`. `None`
    /// when it is so fast that it is cheaper to ask physics on each tick.
    pub fn of(blade: &Blade, [before, now]: [Affine3A; 2], leeway: f32) -> Option<Self> {
        let ticks = (TICKS_BETWEEN_SURVEYS + 2) as f32;
        let way = Vec3::from(now.translation - before.translation) * ticks;
        let start = Affine3A {
            translation: before.translation,
            ..now
        };
        let range = (blade.travel(before, start) * ticks).max(way.length().min(leeway));
        let is_slow = range <= leeway * MOST_RANGE && way.length() <= leeway * LONGEST_WAY;
        (is_slow && now.is_finite()).then_some(Self { start, way, range })
    }

    pub fn holds(&self, blade: &Blade, pose: Affine3A) -> bool {
        let moved = Vec3::from(pose.translation - self.start.translation);
        let share = moved.dot(self.way) / self.way.length_squared().max(f32::MIN_POSITIVE);
        let mut nearest = self.start;
        nearest.translation += Vec3A::from(self.way * share.clamp(0.0, 1.0));
        blade.travel(nearest, pose) <= self.range
    }
}

/// Whom a box could hit in a wide space around its course. That finds those who have no hit sensor.
pub struct Survey {
    pub course: Course,
    pub victims: Vec<InstanceId>,
}

/// What a hit box was like on the last tick.
#[derive(Default)]
pub struct Rest {
    pub fingerprint: Option<u64>,
    pub blade: Option<Rc<Blade>>,
    pub pose: Affine3A,
    pub survey: Option<Survey>,
    /// Whether the area's own signals wake it.
    pub is_listening: bool,
    /// The sum of the [`mark`] of all that is near it.
    marks: u64,
    ticks: u8,
}

impl Rest {
    /// Call it once in each tick, with the sum of the marks of all that is near, and of the box.
    pub fn is_still(&mut self, marks: u64) -> bool {
        self.ticks = match std::mem::replace(&mut self.marks, marks) == marks {
            true => self.ticks.saturating_add(1),
            false => 0,
        };
        self.ticks >= TICKS_TO_REST
    }

    /// It asks the physics world on each tick, until its next survey.
    pub fn wake(&mut self) {
        (self.ticks, self.survey) = (0, None);
    }
}

/// Boxes take different ticks, by their `number`.
pub fn is_time_to_survey(number: u32) -> bool {
    (physics_ticks() + u64::from(number)).is_multiple_of(TICKS_BETWEEN_SURVEYS)
}

/// A number that changes when the node moves.
pub fn mark<const N: usize>(node: impl Hash, place: [f32; N]) -> u64 {
    let place = FxBuildHasher.hash_one((node, place.map(f32::to_bits)));
    // The hash is nearly linear, so two opposite moves could cancel out in a sum.
    place.wrapping_mul(place >> 32 | 1)
}
