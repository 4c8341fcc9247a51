//! Cutting sight cones at walls.
//!
//! Physics may be asked only in a physics tick, so a frame draws the latest cut and asks for the
//! next one.

use std::collections::HashMap;

use glam::Vec2;
use godot::prelude::*;
use wits_core::debug::{Spoke, fan};

use super::probe::Probe;
use super::senses::Cone;
use crate::nav;
use crate::scene::{self, Dim2, Dim3, Dimension, Physics, Ray, World};
use crate::senses::ray_lift;

/// Once a tick has cast this many rays, the other cones wait for their turn.
const RAY_BUDGET: usize = 400;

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
        let map = nav::map_of(grid.0)?;
        return Some(fan(cone.angle, |angle| {
            *rays += 1;
            let end = cone.point(Vec2::from_angle(angle));
            clear_share(|share| map.has_line_of_sight_in_world(cone.eye, cone.eye.lerp(end, share)))
        }));
    }
    match sensor.node::<Node3D>() {
        Some(_) => cut_by_physics::<Dim3>(sensor, &cone, rays),
        None => cut_by_physics::<Dim2>(sensor, &cone, rays),
    }
}

fn cut_by_physics<D: Dimension>(
    sensor: Probe,
    cone: &Cone,
    rays: &mut usize,
) -> Option<Vec<Spoke>> {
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
    let mut physics = Physics::<D>::of(World::of::<D>(&node)).ok()?;
    let (mut ray, eye) = (Ray::new(mask, None), cone.eye + ray_lift::<D>());
    ray.passes_platforms = sensor.get("see_through_platforms").booleanize();
    let spokes = fan(cone.angle, |angle| {
        let end = cone.point(Vec2::from_angle(angle)) + ray_lift::<D>();
        let passes = |_: &mut _, _: &mut _, met| scene::node_with(met).is_some_and(&lets_through);
        let met = ray.trace(&mut physics, [eye, end], passes);
        let wall = met.and_then(|_| physics.hit_position());
        wall.map_or(1.0, |wall| {
            (eye.distance(wall) / eye.distance(end)).min(1.0)
        })
    });
    *rays += physics.rays_cast;
    Some(spokes)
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
