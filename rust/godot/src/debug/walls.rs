//! Cutting sight cones at walls.
//!
//! Physics may be asked only in a physics tick, so a frame draws the latest cut and asks for the
//! next one.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use wits_core::debug::{Spoke, fan};

use super::probe::{Answer, Probe};
use super::senses::Cone;
use crate::legs::level::nav_map_of;
use crate::space::{Space, Space2D, Space3D};

/// Once a tick has cast this many rays, the other cones wait for their turn.
const RAY_BUDGET: usize = 400;

/// The most agents and targets that one ray passes through.
const MOST_PASSES: usize = 4;

#[derive(Default)]
pub struct Walls {
    cuts: HashMap<Probe, Cut>,
    tick: u64,
}

#[derive(Default)]
struct Cut {
    spokes: Option<Vec<Spoke>>,
    tick: u64,
    is_shown: bool,
}

impl Walls {
    /// Forgets the cones that the last frame did not draw.
    pub fn begin_frame(&mut self) {
        self.cuts.retain(|_, cut| std::mem::take(&mut cut.is_shown));
    }

    pub fn outline(&mut self, sensor: Probe) -> Option<Vec<Spoke>> {
        let cut = self.cuts.entry(sensor).or_default();
        cut.is_shown = true;
        cut.spokes.clone()
    }

    pub fn physics_tick(&mut self) {
        self.tick += 1;
        let mut oldest_first: Vec<_> = self.cuts.iter_mut().collect();
        oldest_first.sort_unstable_by_key(|(sensor, cut)| (cut.tick, **sensor));
        let mut rays = 0;
        for (&sensor, cut) in oldest_first {
            if rays >= RAY_BUDGET {
                break;
            }
            cut.tick = self.tick;
            cut.spokes = look_around(sensor, &mut rays);
        }
    }
}

fn look_around(sensor: Probe, rays: &mut usize) -> Option<Vec<Spoke>> {
    let cone = Cone::of(sensor)?;
    if let Some(grid) = Probe::read(&sensor.get("occlusion_grid")) {
        let map = nav_map_of(&grid.node()?)?;
        return Some(fan(cone.angle, |angle| {
            *rays += 1;
            let end = cone.point(Vec2::from_angle(angle));
            clear_share(|share| map.has_line_of_sight(cone.eye, cone.eye.lerp(end, share)))
        }));
    }
    let mask = sensor.get("occlusion_mask").try_to::<u32>().ok()?;
    let group = sensor.get("target_group").try_to::<StringName>().ok()?;
    let agent = Probe::read(&sensor.get("agent")).and_then(Probe::node::<Node>);
    let node = sensor.node::<Node>()?;
    let lets_through = |collider: Gd<Node>| {
        collider.is_in_group(&group)
            || collider.get_parent().is_some_and(|p| p.is_in_group(&group))
            || collider.is_ancestor_of(&node) && !collider.get_class().begins_with("StaticBody")
            || (agent.as_ref()).is_some_and(|a| *a == collider || a.is_ancestor_of(&collider))
    };
    let mut cast = caster(sensor, cone.eye, mask)?;
    let mut passed = Array::new();
    Some(fan(cone.angle, |angle| {
        let end = cone.point(Vec2::from_angle(angle));
        for _ in 0..=MOST_PASSES {
            *rays += 1;
            let hit = cast(end, &passed);
            let field = |name: &str| hit.get(name).unwrap_or_default();
            let Some(place) = field("position").point() else {
                break;
            };
            if !field("collider").try_to().is_ok_and(&lets_through) {
                return (cone.eye.distance(place) / cone.eye.distance(end)).min(1.0);
            }
            passed.push(field("rid").try_to().unwrap_or(Rid::Invalid));
        }
        1.0
    }))
}

/// The largest share of a line for which `is_clear` holds, to a thousandth.
fn clear_share(is_clear: impl Fn(f32) -> bool) -> f32 {
    if is_clear(1.0) {
        return 1.0;
    }
    let steps = (1..=10).map(|halvings| 0.5_f32.powi(halvings));
    steps.fold(0.0, |share, step| {
        if is_clear(share + step) {
            share + step
        } else {
            share
        }
    })
}

/// Casts a ray to a point, past some bodies.
type Caster = Box<dyn FnMut(Vec3, &Array<Rid>) -> VarDictionary>;

fn caster(sensor: Probe, eye: Vec3, mask: u32) -> Option<Caster> {
    if let Some(node) = sensor.node::<Node3D>() {
        // An eye at the agent's feet must not see the floor as a wall.
        let lifted = |point| Space3D::from_core(point + Vec3::Y * 0.02);
        let mut physics = node.get_world_3d()?.get_direct_space_state()?;
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(mask);
        query.set_from(lifted(eye));
        return Some(Box::new(move |to, passed| {
            query.set_to(lifted(to));
            query.set_exclude(passed);
            physics.intersect_ray(&query)
        }));
    }
    let world = sensor.node::<Node2D>()?.get_world_2d()?;
    let mut physics = world.get_direct_space_state()?;
    let mut query = PhysicsRayQueryParameters2D::new_gd();
    query.set_collision_mask(mask);
    query.set_from(Space2D::from_core(eye));
    Some(Box::new(move |to, passed| {
        query.set_to(Space2D::from_core(to));
        query.set_exclude(passed);
        physics.intersect_ray(&query)
    }))
}
