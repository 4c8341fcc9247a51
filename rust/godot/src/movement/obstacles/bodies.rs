//! The physics bodies near character bodies that walk: crates, the player and the like.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{
    CharacterBody2D, CharacterBody3D, CircleShape2D, CollisionObject2D, CollisionObject3D,
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D, SphereShape3D,
};
use godot::prelude::*;
use wits_core::movement::{Layers, Obstacle};

use super::outline::{Outline, outline_of};
use crate::movement::mover_of;
use crate::scene::{self, Dim2, Dim3, Dimension, World, check};

/// How far a scout looks, in its radii. Those within a third of that share its look.
const RANGE: f32 = 12.0;
/// The seconds for which a look is shared, and for which a body that it found is remembered.
const LOOK_LASTS: f32 = 0.2;
const MEMORY: f32 = 3.0;
const LOOKS_PER_TICK: usize = 8;
const MOST_FOUND: i32 = 128;
/// A static body that reaches farther than this from its middle, in radii, is a wall to be baked.
const LARGEST_STATIC: f32 = 5.0;
/// One who stands on a body, or steps onto it, is not in its way. It is in metres.
const STEP: f32 = 0.1;

/// A character body that looks around.
#[derive(Clone, Copy)]
pub struct Scout {
    /// The middle of its feet.
    pub position: Vec3,
    pub radius: f32,
    pub mask: u32,
    /// It gets nowhere, so a static body that it touches may not have been baked.
    pub is_held: bool,
}

#[derive(Default)]
pub struct PhysicsBodies {
    scouts: Vec<Scout>,
    /// Counts the ticks with scouts. The engine's count would differ after a restart.
    turn: usize,
    /// The latest looks, with the seconds that they still last.
    looks: Vec<(Scout, f32)>,
    /// By the body's id and the shape's number.
    known: BTreeMap<(i64, i32), Known>,
}

struct Known {
    outline: Outline,
    layers: u32,
    position: Vec3,
    velocity: Vec2,
    time_left: f32,
}

impl PhysicsBodies {
    pub fn add_scout(&mut self, scout: Scout) {
        self.scouts.push(scout);
    }

    pub fn update<D: Dimension>(&mut self, world: World, delta: f32, list: &mut Vec<Obstacle>) {
        self.looks.retain_mut(|(_, time_left)| {
            *time_left -= delta;
            *time_left > 0.0
        });
        let (mut scouts, most) = (
            std::mem::take(&mut self.scouts),
            self.looks.len() + LOOKS_PER_TICK,
        );
        if !scouts.is_empty() {
            // When there are too many, each gets its turn.
            self.turn = self.turn.wrapping_add(1);
            let first = self.turn % scouts.len();
            scouts.rotate_left(first);
        }
        for scout in scouts {
            if self.looks.len() < most && !self.looks.iter().any(|(it, _)| it.looks_for(&scout)) {
                self.looks.push((scout, LOOK_LASTS));
                self.look::<D>(world, &scout);
            }
        }
        self.known.retain(|(id, _), known| {
            known.time_left -= delta;
            let body = scene::node_with(*id)
                .filter(|it| known.time_left > 0.0 && World::of::<D>(it) == Some(world));
            let transform = body.and_then(|it| D::transform(&scene::cast(&it)?));
            let transform =
                transform.filter(|it| it.is_finite() && check::is_in_bounds(it.translation.into()));
            list.extend(transform.map(|it| known.follow::<D>(&it, delta)));
            transform.is_some()
        });
    }

    fn look<D: Dimension>(&mut self, world: World, scout: &Scout) {
        for (body, shape) in shapes_near::<D>(world, scout, scout.radius * RANGE) {
            if (D::is_class(&body, "RigidBody") || D::is_class(&body, "CharacterBody"))
                && mover_of(&body).is_none()
            {
                self.remember(&body, shape, |_| true);
            }
        }
        if !scout.is_held {
            return;
        }
        for (body, shape) in shapes_near::<D>(world, scout, scout.radius * 1.5) {
            let transform = scene::cast(&body).filter(|_| D::is_class(&body, "StaticBody"));
            let Some(transform) = transform.and_then(|it| D::transform(&it)) else {
                continue;
            };
            self.remember(&body, shape, |outline| {
                let it = outline.placed(&transform);
                let is_tall =
                    !D::IS_3D || it.bottom + it.height > scout.position.y + scout.radius * 1.5;
                outline.is_steep && is_tall && it.bounds().1 <= scout.radius * LARGEST_STATIC
            });
        }
    }

    fn remember(&mut self, body: &Gd<Node>, shape: i32, counts: impl FnOnce(&Outline) -> bool) {
        let Some(outline) = outline_of(body, shape)
            .filter(|it| !it.points.is_empty())
            .filter(counts)
        else {
            return;
        };
        let key = (scene::id_of(body), shape);
        let motion = self.known.get(&key).map(|it| (it.position, it.velocity));
        let (position, velocity) = motion.unwrap_or((Vec3::NAN, Vec2::ZERO));
        let known = Known {
            outline,
            layers: layers_of(body),
            position,
            velocity,
            time_left: MEMORY,
        };
        self.known.insert(key, known);
    }
}

impl Scout {
    /// The normal of a static wall that a character body met in its last move.
    pub fn wall_at(body: &Gd<Node>) -> Option<Vec3> {
        let is_wall = |collider: u64| {
            scene::node_with(collider.cast_signed())
                .is_some_and(|it| !scene::agent::is_body(&it) || scene::agent::is_static(&it))
        };
        if let Some(body) = scene::cast::<CharacterBody2D>(body) {
            let slides = 0..body.get_slide_collision_count();
            let mut slides = slides.filter_map(|at| body.get_slide_collision(at));
            let slide = slides.find(|it| is_wall(it.get_collider_id()))?;
            return Some(Dim2::to_core(slide.get_normal()));
        }
        let body = scene::cast::<CharacterBody3D>(body)?;
        (0..body.get_slide_collision_count()).find_map(|at| {
            let slide = body.get_slide_collision(at)?;
            (0..slide.get_collision_count()).find_map(|index| {
                let normal = Dim3::to_core(slide.get_normal_ex().collision_index(index).done());
                let collider = slide.get_collider_id_ex().collision_index(index).done();
                (normal.y.abs() < 0.5 && is_wall(collider)).then_some(normal)
            })
        })
    }

    pub fn mask_of(body: &Gd<Node>) -> u32 {
        let in_3d = scene::cast::<CollisionObject3D>(body).map(|it| it.get_collision_mask());
        let in_2d = || scene::cast::<CollisionObject2D>(body).map(|it| it.get_collision_mask());
        in_3d.or_else(in_2d).unwrap_or(0)
    }

    fn looks_for(&self, other: &Self) -> bool {
        let range = if other.is_held { 2.0 } else { RANGE / 3.0 };
        other.mask & !self.mask == 0
            && (self.is_held || !other.is_held)
            && self.position.distance(other.position) <= self.radius * range
    }
}

impl Outline {
    fn placed(&self, transform: &Affine3A) -> Obstacle {
        let points = self.points.iter().map(|it| transform.transform_point3(*it));
        Obstacle::around(points, self.radius * transform.x_axis.length())
    }
}

impl Known {
    fn follow<D: Dimension>(&mut self, transform: &Affine3A, delta: f32) -> Obstacle {
        let position = transform.translation.into();
        let moved = (position - std::mem::replace(&mut self.position, position)).xz();
        if moved.is_finite() {
            self.velocity = self.velocity.lerp(moved / delta, (delta * 15.0).min(1.0));
        }
        let mut obstacle = self.outline.placed(transform);
        if D::IS_3D {
            obstacle.height -= STEP.min(obstacle.height);
        }
        (obstacle.velocity, obstacle.layers) = (self.velocity, Layers::Physics(self.layers));
        obstacle
    }
}

fn layers_of(body: &Gd<Node>) -> u32 {
    let in_3d = scene::cast::<CollisionObject3D>(body).map(|it| it.get_collision_layer());
    let in_2d = || scene::cast::<CollisionObject2D>(body).map(|it| it.get_collision_layer());
    in_3d.or_else(in_2d).unwrap_or(0)
}

/// The bodies with a shape within `range` of the scout, each with the shape's number.
fn shapes_near<D: Dimension>(world: World, scout: &Scout, range: f32) -> Vec<(Gd<Node>, i32)> {
    let found = if D::IS_3D {
        let (mut ball, mut query) = (
            SphereShape3D::new_gd(),
            PhysicsShapeQueryParameters3D::new_gd(),
        );
        ball.set_radius(range);
        query.set_shape(&ball);
        query.set_collision_mask(scout.mask);
        let center = Dim3::from_core(scout.position + Vec3::Y * scout.radius);
        query.set_transform(Transform3D::IDENTITY.translated(center));
        scene::apply_physics_changes::<D>(world);
        let ask = |mut space: Gd<PhysicsDirectSpaceState3D>| {
            space
                .intersect_shape_ex(&query)
                .max_results(MOST_FOUND)
                .done()
        };
        Dim3::space_state(world).map(ask)
    } else {
        let (mut circle, mut query) = (
            CircleShape2D::new_gd(),
            PhysicsShapeQueryParameters2D::new_gd(),
        );
        circle.set_radius(range);
        query.set_shape(&circle);
        query.set_collision_mask(scout.mask);
        query.set_transform(Transform2D::IDENTITY.translated(Dim2::from_core(scout.position)));
        scene::apply_physics_changes::<D>(world);
        let ask = |mut space: Gd<PhysicsDirectSpaceState2D>| {
            space
                .intersect_shape_ex(&query)
                .max_results(MOST_FOUND)
                .done()
        };
        Dim2::space_state(world).map(ask)
    };
    let read = |hit: VarDictionary| {
        let body = scene::node_with(hit.get("collider_id")?.try_to().ok()?)?;
        Some((body, hit.get("shape")?.try_to().ok()?))
    };
    found.map_or_else(Vec::new, |found| {
        found.iter_shared().filter_map(read).collect()
    })
}
