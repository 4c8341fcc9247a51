//! Spares a hit box its physics queries while neither it nor anybody near it moves.

use std::hash::BuildHasher;

use glam::{Affine3A, Vec3};
use godot::classes::{Area2D, Area3D};
use godot::prelude::*;
use rustc_hash::FxBuildHasher;
use wits_core::senses::corners;

use crate::scene::physics_ticks;
use crate::senses::shapes::Shape;

/// After this many ticks without a change, an area's own overlaps have caught up.
const TICKS_TO_REST: u8 = 3;
/// A resting box still looks once in this many ticks, since the engine's overlaps can miss a static
/// body.
const TICKS_BETWEEN_LOOKS: u64 = 8;

/// What a hit box was like on the last tick.
#[derive(Default)]
pub struct Rest {
    pose: Affine3A,
    mask: u32,
    shapes: Vec<Shape>,
    /// From its origin to its furthest corner, once that was needed.
    reach: Option<f32>,
    /// The sum of the [`mark`] of each hit sensor near it.
    neighbours: u64,
    ticks: u8,
}

impl Rest {
    /// Call it once in each tick. `neighbours` sums the marks within a reach of a point.
    pub fn is_resting(
        &mut self,
        (mask, pose, shapes): (u32, Affine3A, &[Shape]),
        neighbours: impl FnOnce(Vec3, f32) -> u64,
    ) -> bool {
        if (self.mask, self.pose, &self.shapes[..]) != (mask, pose, shapes) {
            (self.mask, self.pose, self.reach, self.ticks) = (mask, pose, None, 0);
            shapes.clone_into(&mut self.shapes);
            return false;
        }
        let reach = *self.reach.get_or_insert_with(|| reach_of(pose, shapes));
        if !reach.is_finite() || !pose.translation.is_finite() {
            return false;
        }
        let now = neighbours(pose.translation.into(), reach);
        self.ticks = match std::mem::replace(&mut self.neighbours, now) == now {
            true => self.ticks.saturating_add(1),
            false => 0,
        };
        self.ticks >= TICKS_TO_REST
    }

    pub fn wake(&mut self) {
        self.ticks = 0;
    }
}

/// Boxes take different ticks, by their `number`.
pub fn is_time_to_look(number: u32) -> bool {
    (physics_ticks() + u64::from(number)).is_multiple_of(TICKS_BETWEEN_LOOKS)
}

fn reach_of(pose: Affine3A, shapes: &[Shape]) -> f32 {
    let reaches = shapes.iter().map(|shape| {
        let distance = |at| {
            pose.transform_vector3(shape.pose.transform_point3(at))
                .length()
        };
        (shape.bounds).map_or(f32::INFINITY, |it| {
            corners(it).map(distance).fold(0.0, f32::max)
        })
    });
    reaches.fold(0.0, f32::max)
}

/// A number that changes when the sensor moves.
pub fn mark(sensor: InstanceId, position: Vec3) -> u64 {
    let place = FxBuildHasher.hash_one((sensor, position.to_array().map(f32::to_bits)));
    // The hash is nearly linear, so two opposite moves could cancel out in a sum.
    place.wrapping_mul(place >> 32 | 1)
}

/// Whether the area's own overlaps may hold a collider that `is_wanted`. They tell of those who have
/// no hit sensor near, and of changes other than a move.
pub fn may_overlap(area: Gd<Node>, mut is_wanted: impl FnMut(InstanceId) -> bool) -> bool {
    macro_rules! ask {
        ($area:ident) => {
            $area.has_overlapping_bodies()
                && ($area.get_overlapping_bodies().iter_shared())
                    .any(|it| is_wanted(it.instance_id_unchecked()))
                || $area.has_overlapping_areas()
                    && ($area.get_overlapping_areas().iter_shared())
                        .any(|it| is_wanted(it.instance_id_unchecked()))
        };
    }
    match_class! { area,
        area @ Area2D => ask!(area),
        area @ Area3D => ask!(area),
        _ => true,
    }
}
