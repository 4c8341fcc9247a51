//! The waiting places of a queue, kept out of walls.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::nav::ground::AgentGround;
use wits_core::tactics::ring::places_in_lines;

use super::AttackQueue;
use crate::scene::{self, Dimension, Physics, Ray, World, holds};
use crate::{engine, nav};

/// The widest of this many members decides how much room a place needs.
const MEASURED_MEMBERS: usize = 16;
/// Rays run this far above a 3D target's origin, which may be on the floor.
const KNEE_HEIGHT: f32 = 0.5;
/// In a side view, members wait this many of their radii apart.
const LINE_GAP: f32 = 3.0;

/// Everyone's place. It is worked out for the first who asks in a tick.
pub struct Places {
    made_for: (u64, Vec3, Vec2),
    by_member: BTreeMap<InstanceId, Vec3>,
}

impl AttackQueue {
    /// The global place of a member, around the `target` that is at `centre`.
    pub(super) fn place_around<D: Dimension>(
        &self,
        target: &Gd<Node>,
        centre: Vec3,
        member: InstanceId,
    ) -> Option<Vec3> {
        let spoke = self.rotation() * self.ring_radius() as f32;
        let made_for = (scene::physics_ticks(), centre, spoke);
        let known = self.places.take().filter(|it| it.made_for == made_for);
        let places = known.unwrap_or_else(|| Places {
            made_for,
            by_member: self.lay_out::<D>(target, centre, spoke),
        });
        let place = places.by_member.get(&member).copied();
        self.places.set(Some(places));
        place
    }

    fn lay_out<D: Dimension>(
        &self,
        target: &Gd<Node>,
        centre: Vec3,
        spoke: Vec2,
    ) -> BTreeMap<InstanceId, Vec3> {
        let ring = self.ring.borrow();
        let members = ring
            .members()
            .take(MEASURED_MEMBERS)
            .filter_map(engine::node);
        let grounds = members.filter_map(|member| nav::ground_of(&member));
        let ground = grounds.max_by(|a, b| a.radius().total_cmp(&b.radius()));
        let radius = ground.as_ref().map_or(0.0, |ground| ground.radius());
        // The target may stand nearer to a wall than its attackers can, or be off their ground.
        let ground = ground.filter(|it| !it.is_open() && centre.is_finite());
        let ground = ground.and_then(|it| Some((it.nearest_standable(centre)?, it)));
        if let Some((start, ground)) = ground.as_ref().filter(|it| it.1.is_side_view()) {
            return line_up(ring.members(), ground, *start, spoke.length());
        }
        let ground = ground.filter(|(start, _)| start.xz().distance(centre.xz()) < spoke.length());
        let mask = self.ring_wall_mask.get();
        let physics = (ground.is_none() && mask != 0 && centre.is_finite())
            .then(|| Physics::<D>::of(World::of::<D>(target)).ok());
        let mut rays = physics.flatten().map(|it| (it, Ray::new(mask, None)));
        let is_no_wall = |met: Gd<Node>| {
            D::is_class(&met, "CharacterBody")
                || D::is_class(&met, "RigidBody")
                || holds(target, &met)
                || scene::ancestry(&met).any(|node| ring.contains(node.instance_id()))
        };
        let place_at = |offset: Vec2| {
            let offset = spoke.rotate(offset);
            centre + Vec3::new(offset.x, 0.0, offset.y)
        };
        let offsets = ring.offsets_among_walls(|offset| {
            let place = place_at(offset);
            if let Some((start, ground)) = &ground {
                return ground.is_clear(*start, place.with_y(start.y));
            }
            rays.as_mut().is_none_or(|(physics, ray)| {
                let far_side = place + (place - centre).normalize_or_zero() * radius;
                let ends = [centre, far_side].map(|end| end + Vec3::Y * D::pick(0.0, KNEE_HEIGHT));
                let passes =
                    |_: &mut _, _: &mut _, id| scene::node_with(id).is_some_and(is_no_wall);
                ends[0] == ends[1] || ray.trace(physics, ends, passes).is_none()
            })
        });
        let places = offsets.into_iter();
        places.map(|(id, offset)| (id, place_at(offset))).collect()
    }
}

/// In a side view most of a ring is in the air or under the floor.
fn line_up(
    members: impl Iterator<Item = InstanceId>,
    ground: &AgentGround,
    start: Vec3,
    radius: f32,
) -> BTreeMap<InstanceId, Vec3> {
    let position = |id| engine::node(id).and_then(|node| scene::position_of(&node));
    let members = members.map(|id| (id, position(id).unwrap_or(start).x));
    let step = |from: Vec3, stride: f32| {
        let to = ground.nearest_standable(from + Vec3::X * stride)?;
        // On a steep slope, the nearest floor is only half as far along.
        let is_onward = (to.x - from.x) / stride > 0.4;
        (is_onward && ground.is_clear(from, to)).then_some(to)
    };
    let gap = (ground.radius() * LINE_GAP).max(1.0);
    places_in_lines(members.collect(), start, (radius, gap), step)
}
