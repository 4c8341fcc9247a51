//! What a hit box has touched since the last tick.
//!
//! An area's own overlaps are a step old, so they only wake a box that is at rest. The physics
//! world names what is near, and each of those is then tested where its node is now.

use glam::{Affine3A, Vec3};
use godot::classes::{Area2D, Area3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::senses::{Trail, swept_box};

use super::HitBox;
use super::rest;
use super::space::{Collider, Space, kept_round, lag_of};
use crate::engine;
use crate::scene::agent::Agent;
use crate::scene::{self, Activity, Class, Dimension, Nearby, World, cast};
use crate::senses::hit_receiver;
use crate::senses::hit_sensor::HitSensor;
use crate::senses::shapes::{Shape, shapes_of};

pub struct Touch {
    pub collider: InstanceId,
    /// How much of the tick's way lay behind the hit box, from 0 to 1.
    pub share: f32,
    /// Where the hit box was then.
    pub position: Vec3,
}

/// What the hit boxes of one world share in a tick. No script may run while it is used.
pub struct Surroundings<D: Dimension> {
    sensors: Option<Nearby<HitSensor<D>>>,
    space: Space<D>,
    lags: FxHashMap<InstanceId, Affine3A>,
    takes_hits: FxHashMap<InstanceId, bool>,
    /// For each hit sensor that was near a box, its colliders that the physics world has elsewhere.
    strays: FxHashMap<InstanceId, Vec<Collider>>,
}

impl<D: Dimension> HitBox<D> {
    /// The first touch of each collider, earliest first.
    pub(super) fn touches(&self, around: &mut Surroundings<D>) -> Vec<Touch> {
        let mut touches = Vec::new();
        let Some((mask, pose, shapes)) = self.read_shapes() else {
            self.trails.take();
            self.rest.borrow_mut().wake();
            return touches;
        };
        let neighbours = |centre, reach| around.neighbours(centre, reach);
        let is_resting = (self.rest.borrow_mut()).is_resting((mask, pose, &shapes), neighbours);
        let mut may_overlap = |area| rest::may_overlap(area, |it| self.wants(it, around));
        if is_resting
            && !rest::is_time_to_look(scene::number_of(self))
            && !self.base.node().is_some_and(&mut may_overlap)
        {
            return touches;
        }
        let old_trails = self.trails.take();
        for shape in shapes {
            let old = old_trails.iter().find(|(key, _)| *key == shape.key);
            let (mut trail, now) = (
                old.map_or_else(Trail::default, |it| it.1),
                pose * shape.pose,
            );
            if !now.is_finite() || !now.inverse().is_finite() {
                continue;
            }
            let longest = self.max_sweep_distance.get() as f32;
            let poses =
                (shape.bounds).map_or_else(|| vec![now], |it| trail.advance(now, it, longest));
            self.trails.borrow_mut().push((shape.key, trail));
            let mut near = around.near(&shape, &poses, mask);
            near.retain(|it| self.wants(it.node, around));
            // Nothing tells when a victim stops hiding.
            if near.extract_if(.., |it| !can_be_hit(it.node)).count() > 0 {
                self.rest.borrow_mut().wake();
            }
            let origin = shape.pose.inverse().translation.into();
            for (collider, step) in around.first_touches(&shape, &poses, mask, near) {
                let is_now = step + 1 == poses.len();
                touches.push(Touch {
                    collider,
                    share: (step + 1) as f32 / poses.len() as f32,
                    position: match is_now {
                        true => pose.translation.into(),
                        false => poses[step].transform_point3(origin),
                    },
                });
            }
        }
        touches.sort_by(|a, b| a.share.total_cmp(&b.share));
        touches
    }

    /// Whether touching `collider` could lead to a hit, unless it is hiding.
    fn wants(&self, collider: InstanceId, around: &mut Surroundings<D>) -> bool {
        !self.receivers.borrow().contains_key(&collider)
            && scene::instance::<Self>(collider).is_none()
            // The body that carries it is always near, and is never hit.
            && !engine::is_ancestor_of(collider, self.base.id())
            && around.takes_hits(collider)
    }

    /// Its collision mask, global transform and shapes. `None` when it detects nothing.
    pub(super) fn read_shapes(&self) -> Option<(u32, Affine3A, Vec<Shape>)> {
        let node = self.base.node().filter(|_| self.base.is_in_tree())?;
        let mask = match_class! { node.clone(),
            area @ Area2D => area.is_monitoring().then(|| area.get_collision_mask())?,
            area @ Area3D => area.is_monitoring().then(|| area.get_collision_mask())?,
            _ => return None,
        };
        Some((mask, D::transform(&cast(&node)?)?, shapes_of(&node)))
    }
}

impl<D: Dimension> Surroundings<D> {
    /// How far a collider may be from where the physics world has it, and still be found there.
    const LAG: f32 = if D::IS_3D { 0.4 } else { 16.0 };
    /// How far a hit sensor may be from the edge of a collider that has moved further than that.
    const BODY_SIZE: f32 = if D::IS_3D { 3.0 } else { 128.0 };

    pub fn of(world: World) -> Option<Self> {
        Some(Self {
            sensors: Nearby::of::<D>(world),
            space: Space::of(world)?,
            lags: FxHashMap::default(),
            takes_hits: FxHashMap::default(),
            strays: FxHashMap::default(),
        })
    }

    fn neighbours(&self, centre: Vec3, reach: f32) -> u64 {
        let mut sum = 0_u64;
        if let Some(sensors) = &self.sensors {
            sensors.within(centre, reach + Self::BODY_SIZE, |at, position| {
                sum = sum.wrapping_add(rest::mark(sensors.nodes()[at].base().id(), position));
            });
        }
        sum
    }

    fn near(&mut self, shape: &Shape, poses: &[Affine3A], mask: u32) -> Vec<Collider> {
        let Some((pose, size)) = shape.bounds.and_then(|bounds| swept_box(poses, bounds)) else {
            return self.space.in_shape(shape.rid, poses[0], mask);
        };
        let mut near = self.space.in_box(size + 2.0 * Self::LAG, pose, mask);
        if let Some(sensors) = &self.sensors {
            let reach = size.length() / 2.0 + Self::BODY_SIZE;
            sensors.within(pose.translation.into(), reach, |at, _| {
                let sensor = sensors.nodes()[at].base().id();
                let strays = self.strays.entry(sensor);
                for stray in strays.or_insert_with(|| Self::strays_of(sensor)) {
                    if !near.contains(stray) {
                        near.push(*stray);
                    }
                }
            });
        }
        near
    }

    fn strays_of(sensor: InstanceId) -> Vec<Collider> {
        let owner = engine::node(sensor).and_then(|it| Agent::of::<D>(&it, None).node());
        // A parent with very many children is a level, and no character.
        let owner = owner.filter(|it| D::rid(it).is_some() || it.get_child_count() <= 64);
        let children = owner
            .as_ref()
            .map(|it| it.get_children())
            .unwrap_or_default();
        let stray = |node: Gd<Node>| {
            let (rid, position) = (D::rid(&node)?, scene::position_of(&node)?);
            let lag = lag_of::<D>(&node)
                .transform_point3(position)
                .distance(position);
            let node = node.instance_id();
            (lag > Self::LAG).then_some(Collider { rid, node })
        };
        let parts = owner.into_iter().chain(children.iter_shared());
        parts.filter_map(stray).collect()
    }

    /// Each of `near` that the shape touches, with the first pose at which it does.
    fn first_touches(
        &mut self,
        shape: &Shape,
        poses: &[Affine3A],
        mask: u32,
        near: Vec<Collider>,
    ) -> Vec<(InstanceId, usize)> {
        if near.is_empty() {
            return Vec::new();
        }
        // Those who stand still share their queries.
        let mut groups = vec![(Affine3A::IDENTITY, Vec::new())];
        for collider in near {
            let find =
                || engine::node(collider.node).map_or(Affine3A::IDENTITY, |it| lag_of::<D>(&it));
            match *self.lags.entry(collider.node).or_insert_with(find) {
                lag if lag == Affine3A::IDENTITY => groups[0].1.push(collider),
                lag => groups.push((lag, vec![collider])),
            }
        }
        let mut touches = Vec::new();
        for (lag, mut untouched) in groups {
            for (step, &pose) in poses.iter().enumerate() {
                if untouched.is_empty() {
                    break;
                }
                let pose = kept_round(lag * pose, shape.round_axes);
                let met = self.space.in_shape(shape.rid, pose, mask);
                let touched = untouched.extract_if(.., |it| met.contains(it));
                touches.extend(touched.map(|it| (it.node, step)));
            }
        }
        // The order of the engine's answers differs from run to run.
        touches.sort_unstable_by_key(|&(node, step)| (step, node));
        touches
    }

    /// Whether `node` has a receiver. The walls of a level all lead up to the same nodes.
    fn takes_hits(&mut self, id: InstanceId) -> bool {
        if let Some(&known) = self.takes_hits.get(&id) {
            return known;
        }
        let (mut asked, mut answer) = (Vec::new(), false);
        for node in engine::node(id).iter().flat_map(scene::ancestry) {
            let known = self.takes_hits.get(&node.instance_id()).copied();
            asked.push(node.instance_id());
            answer = known.unwrap_or_else(|| hit_receiver::of::<D>(&node).is_some());
            if answer || known.is_some() {
                break;
            }
        }
        (self.takes_hits).extend(asked.into_iter().map(|id| (id, answer)));
        answer
    }
}

/// Switching `monitorable` off is the engine's way to hide a victim's area.
fn can_be_hit(id: InstanceId) -> bool {
    let node = engine::node(id).filter(|node| !Activity::is_disabled(node));
    node.is_some_and(|node| {
        match_class! { node,
            area @ Area2D => area.is_monitorable(),
            area @ Area3D => area.is_monitorable(),
            _ => true,
        }
    })
}
