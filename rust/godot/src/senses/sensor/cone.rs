//! The shape of a sensor's view, cut at walls, for drawing it.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use wits_core::debug::{Spoke, fan};

use super::Sensor;
use crate::nav;
use crate::scene::{self, Dimension, Physics, Ray, Result};
use crate::senses::line_of_sight::lift;

/// The slice through the middle of a sensor's view.
pub struct Cone {
    pub eye: Vec3,
    pub angle: f32,
    /// Both as long as the radius.
    ahead: Vec3,
    aside: Vec3,
}

impl Cone {
    pub fn point(&self, tip: Vec2) -> Vec3 {
        self.eye + self.ahead * tip.x + self.aside * tip.y
    }

    pub fn is_all_round(&self) -> bool {
        self.angle.to_degrees() >= 359.9
    }
}

impl<D: Dimension> Sensor<D> {
    /// `None` outside the tree, and for a sensor that faces nowhere.
    pub fn cone(&self) -> Option<Cone> {
        let node = scene::live::<D::Node>(self.base.id()).filter(|_| self.base.is_in_tree())?;
        let (transform, view) = (D::transform(&node)?, self.view_settings());
        let forward = (transform.transform_vector3(self.settings.forward())).try_normalize()?;
        Some(Cone {
            eye: Some(transform.translation.into()).filter(|it: &Vec3| it.is_finite())?,
            angle: view.fov.to_radians(),
            ahead: forward * view.radius,
            aside: forward.cross(transform.y_axis.into()).try_normalize()? * view.radius,
        })
    }

    /// How far `cone` is clear in each direction. It adds the rays that it casts to `rays`.
    pub fn cut(&self, cone: &Cone, rays: &mut usize) -> Result<Vec<Spoke>> {
        if !self.kind.get().has_ray() {
            return Ok(fan(cone.angle, |_| 1.0));
        }
        let grid = self.settings.occlusion_grid.get().id();
        let Some(grid) = grid.filter(|id| id.lookup_validity()) else {
            return self.cut_by_physics(cone, rays);
        };
        let map = nav::map_of(grid);
        Ok(fan(cone.angle, |angle| {
            *rays += 1;
            let end = cone.point(Vec2::from_angle(angle));
            clear_share(|share| {
                let to = cone.eye.lerp(end, share);
                (map.as_ref()).is_some_and(|map| map.has_line_of_sight_in_world(cone.eye, to))
            })
        }))
    }

    pub(super) fn cone_outline(&self) -> Result<PackedArray<D::Vector>> {
        if !self.base.is_in_tree() {
            return Err("the sensor has no world to look at. Ask after add_child.".into());
        }
        let Some(cone) = self.cone() else {
            return Ok(PackedArray::new());
        };
        let spokes = self.cut(&cone, &mut 0)?;
        let mut points = vec![cone.eye];
        points.extend(spokes.iter().map(|spoke| cone.point(spoke.tip())));
        // A full circle has no corner at the eye, and its last spoke is its first.
        Ok(D::points(
            points.split_off(2 * usize::from(cone.is_all_round())),
        ))
    }

    fn cut_by_physics(&self, cone: &Cone, rays: &mut usize) -> Result<Vec<Spoke>> {
        let settings = &self.settings;
        let (node, group) = (self.base.node(), settings.target_group.borrow().clone());
        let agent = settings.agent.get().id().and_then(scene::live::<Node>);
        let lets_through = |collider: Gd<Node>| {
            let is_above = node.as_ref().is_some_and(|it| collider.is_ancestor_of(it));
            collider.is_in_group(&group)
                || collider.get_parent().is_some_and(|p| p.is_in_group(&group))
                || is_above && !collider.get_class().begins_with("StaticBody")
                || (agent.as_ref()).is_some_and(|a| *a == collider || a.is_ancestor_of(&collider))
        };
        let mut physics = Physics::<D>::of(self.base.world::<D>())?;
        let mut ray = Ray::new(settings.occlusion_mask.get(), None);
        ray.passes_platforms = settings.see_through_platforms.get();
        let eye = cone.eye + lift::<D>();
        let spokes = fan(cone.angle, |angle| {
            let end = cone.point(Vec2::from_angle(angle)) + lift::<D>();
            let passes =
                |_: &mut _, _: &mut _, met| scene::node_with(met).is_some_and(&lets_through);
            let met = ray.trace(&mut physics, [eye, end], passes);
            let wall = met.and_then(|_| physics.hit_position());
            wall.map_or(1.0, |wall| {
                (eye.distance(wall) / eye.distance(end)).min(1.0)
            })
        });
        *rays += physics.rays_cast;
        Ok(spokes)
    }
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
