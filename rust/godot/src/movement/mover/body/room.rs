//! Asking physics whether a character body has room to move without `move_and_slide`.

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{
    BoxShape3D, CharacterBody2D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D,
    RectangleShape2D,
};
use godot::prelude::*;
use wits_core::movement::{Glide, Shape};

use super::walker::Walker;
use super::{Body, Character};
use crate::scene::{Dim2, Dim3, Dimension, Physics, Ray, World};

/// Nothing lower than this over a floor is in the way, and a floor within it is level. In metres.
const FLOOR: f32 = 0.02;
/// The list of the bodies that steer round each other is made again after this many ticks.
const TICKS_PER_LIST: u32 = 30;

/// The queries that the bodies of one world share.
#[derive(Default)]
pub struct Room {
    in_2d: Option<(Gd<PhysicsShapeQueryParameters2D>, Gd<RectangleShape2D>)>,
    in_3d: Option<(Gd<PhysicsShapeQueryParameters3D>, Gd<BoxShape3D>)>,
    floor_ray: Option<(u32, Ray<Dim3>)>,
    list_lasts: u32,
}

impl Room {
    pub fn begin_tick(&mut self) {
        self.list_lasts = self.list_lasts.saturating_sub(1);
    }

    /// Whether nothing is near the body but those of `crowd`, and its floor is level and still.
    pub fn is_around<D: Dimension>(
        &mut self,
        body: &Body<D>,
        (world, shape): (World, &Shape),
        crowd: impl FnOnce() -> Array<Rid>,
    ) -> bool {
        let passed = (self.list_lasts == 0).then(crowd);
        if passed.is_some() {
            self.list_lasts = TICKS_PER_LIST;
        }
        let middle = body.position() + body.offset();
        let is_clear = match body.character.as_deref() {
            Some(Character::In2D(body)) => {
                self.is_clear_in_2d(body, (world, middle, shape), passed)
            }
            Some(Character::In3D(walker)) => {
                self.is_clear_in_3d(walker, (world, middle, shape), passed)
            }
            None => None,
        };
        is_clear == Some(true)
    }

    fn is_clear_in_2d(
        &mut self,
        body: &Gd<CharacterBody2D>,
        (world, middle, shape): (World, Vec3, &Shape),
        passed: Option<Array<Rid>>,
    ) -> Option<bool> {
        let (query, square) = self.in_2d.get_or_insert_with(|| {
            let (mut query, square) = (
                PhysicsShapeQueryParameters2D::new_gd(),
                RectangleShape2D::new_gd(),
            );
            query.set_shape(&square);
            (query, square)
        });
        passed.inspect(|passed| query.set_exclude(passed));
        let size = Vector2::splat(Glide::room_for(shape) * 2.0);
        if square.get_size() != size {
            square.set_size(size);
        }
        query.set_collision_mask(body.get_collision_mask());
        query.set_transform(Transform2D::IDENTITY.translated(Dim2::from_core(middle)));
        let physics = Physics::<Dim2>::of(Some(world)).ok()?;
        physics.apply_changes();
        let mut space = physics.state().clone();
        Some(
            space
                .intersect_shape_ex(&*query)
                .max_results(1)
                .done()
                .is_empty(),
        )
    }

    fn is_clear_in_3d(
        &mut self,
        walker: &Walker,
        (world, middle, shape): (World, Vec3, &Shape),
        passed: Option<Array<Rid>>,
    ) -> Option<bool> {
        let (query, block) = self.in_3d.get_or_insert_with(|| {
            let (mut query, block) = (
                PhysicsShapeQueryParameters3D::new_gd(),
                BoxShape3D::new_gd(),
            );
            query.set_shape(&block);
            (query, block)
        });
        passed.inspect(|passed| query.set_exclude(passed));
        let (body, mut physics) = (&walker.body, Physics::<Dim3>::of(Some(world)).ok()?);
        let mask = body.get_collision_mask();
        if walker.is_grounded() {
            if !walker.stands_on_still_floor() || body.get_floor_normal().y < 0.9999 {
                return None;
            }
            self.floor_ray.take_if(|(known, _)| *known != mask);
            let (_, ray) = (self.floor_ray).get_or_insert_with(|| (mask, Ray::new(mask, None)));
            let way = Dim3::to_core(body.get_velocity()).xz().normalize_or_zero()
                * Glide::reach_of(shape);
            let ahead = middle + Vec3::new(way.x, shape.feet(), way.y);
            ray.cast(
                &mut physics,
                [ahead + Vec3::Y * FLOOR, ahead - Vec3::Y * FLOOR],
            )?;
        }
        let width = Glide::room_for(shape) * 2.0;
        let size = Vector3::new(width, shape.size.y.max(FLOOR), width);
        if block.get_size() != size {
            block.set_size(size);
        }
        query.set_collision_mask(mask);
        let center = middle + Vec3::Y * (shape.center.y + FLOOR);
        query.set_transform(Transform3D::IDENTITY.translated(Dim3::from_core(center)));
        physics.apply_changes();
        let mut space = physics.state().clone();
        Some(
            space
                .intersect_shape_ex(&*query)
                .max_results(1)
                .done()
                .is_empty(),
        )
    }
}
