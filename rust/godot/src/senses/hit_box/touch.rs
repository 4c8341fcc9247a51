//! What a hit box has touched since the last tick.
//!
//! An area's own overlaps are a step old, so they only wake a box that is at rest. The physics
//! world names what is near, and each of those is then tested where its node is now.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::{Area2D, Area3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::senses::{Trail, swept_box};

use super::HitBox;
use super::rest::{self, Blade, Course, Survey};
use super::space::{Collider, Probe, Space, kept_round, lag_of};
use crate::engine;
use crate::scene::agent::Agent;
use crate::scene::{self, Activity, Class, Dimension, Nearby, World};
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
        let Some((pose, blade)) = self.read_blade() else {
            self.trails.take();
            self.rest.borrow_mut().wake();
            return touches;
        };
        if self.can_rest(pose, &blade, around) {
            return touches;
        }
        let old_trails = self.trails.take();
        for shape in &blade.shapes {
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
            let mut near = around.near(shape, &poses, blade.mask);
            near.retain(|it| self.wants(it.node, around));
            // Nothing tells when a victim is enabled again.
            if near.extract_if(.., |it| !can_be_hit::<D>(it.node)).count() > 0 {
                self.rest.borrow_mut().wake();
            }
            let origin = shape.pose.inverse().translation.into();
            for (collider, step) in around.first_touches(shape, &poses, blade.mask, near) {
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
        // A hit that does not count is tried again.
        if !touches.is_empty() {
            self.rest.borrow_mut().wake();
        }
        touches.sort_by(|a, b| a.share.total_cmp(&b.share));
        touches
    }

    /// Whether nobody can have come into its reach since the last tick.
    fn can_rest(&self, pose: Affine3A, blade: &Blade, around: &mut Surroundings<D>) -> bool {
        let mut rest = self.rest.borrow_mut();
        let before = std::mem::replace(&mut rest.pose, pose);
        let step = blade.travel(before, pose);
        let is_due = rest::is_time_to_survey(scene::number_of(self));
        if is_due {
            let mut known = rest.survey.take().map(|it| it.victims).unwrap_or_default();
            known.retain(|it| !self.receivers.borrow().contains_key(it));
            rest.survey = self.survey([before, pose], blade, &known, around);
            if rest.survey.is_some() && !std::mem::replace(&mut rest.is_listening, true) {
                self.listen();
            }
        }
        let is_good = |it: &&Survey| it.course.holds(blade, pose);
        let Some(survey) = rest.survey.as_ref().filter(is_good) else {
            rest.wake();
            return false;
        };
        let mut marks = around.marks(pose.translation.into(), blade.reach_at(pose) + step);
        for victim in &survey.victims {
            let node = D::node(*victim).filter(|it| engine::status(it).is_some());
            let pose = node.and_then(|it| D::transform(&it)).unwrap_or_default();
            marks = marks.wrapping_add(rest::mark(victim, pose.to_cols_array()));
        }
        let is_alone = marks == 0;
        if is_alone && step > 0.0 {
            self.start_trails_at(pose, blade);
        }
        let marks = marks.wrapping_add(rest::mark((), pose.to_cols_array()));
        let is_still = rest.is_still(marks);
        let victims = rest.survey.as_ref().map_or(&[][..], |it| &it.victims);
        is_alone
            || (is_still && !(is_due && Self::meets_any(victims, pose, blade, &mut around.space)))
    }

    /// `None` for a box that is endless or too fast. The `known` victims need no second look.
    fn survey(
        &self,
        poses: [Affine3A; 2],
        blade: &Blade,
        known: &[InstanceId],
        around: &mut Surroundings<D>,
    ) -> Option<Survey> {
        let approach = Surroundings::<D>::APPROACH;
        let course = Course::of(blade, poses, approach / 2.0)?;
        let ends = [Vec3::ZERO, course.way].map(Affine3A::from_translation);
        let (middle, size) = swept_box(&ends, blade.bounds_at(course.start)?)?;
        let size = size + 2.0 * (course.range + approach);
        let near = (around.space).in_box(Probe::Wide, size, middle, blade.mask);
        let is_victim = |it: &Collider| {
            let is_known = known.contains(&it.node);
            is_known || (around.is_receptive(*it) && self.wants(it.node, around))
        };
        let victims = near
            .into_iter()
            .filter(is_victim)
            .map(|it| it.node)
            .collect();
        Some(Survey { course, victims })
    }

    /// Whether one of the victims overlaps a box at rest. It may have changed its shape.
    fn meets_any(
        victims: &[InstanceId],
        pose: Affine3A,
        blade: &Blade,
        space: &mut Space<D>,
    ) -> bool {
        let is_met = |shape: &Shape| {
            let pose = kept_round(pose * shape.pose, shape.round_axes);
            let is_valid = pose.is_finite() && pose.inverse().is_finite();
            let met = is_valid.then(|| space.in_shape(shape.rid, pose, blade.mask));
            met.iter().flatten().any(|it| victims.contains(&it.node))
        };
        !victims.is_empty() && blade.shapes.iter().any(is_met)
    }

    /// The area's own signals tell of a victim who appears between two surveys.
    fn listen(&self) {
        if let Some(area) = self.base.node() {
            self.base.connect(&area, "body_entered", "_notice");
            self.base.connect(&area, "area_entered", "_notice");
        }
    }

    pub(super) fn notice(&self, _collider: Variant) {
        self.rest.borrow_mut().wake();
    }

    fn start_trails_at(&self, pose: Affine3A, blade: &Blade) {
        let mut trails = self.trails.borrow_mut();
        trails.clear();
        for shape in &blade.shapes {
            let mut trail = Trail::default();
            trail.settle(pose * shape.pose);
            trails.push((shape.key, trail));
        }
    }

    /// Whether touching `collider` could lead to a hit, unless it is disabled.
    fn wants(&self, collider: InstanceId, around: &mut Surroundings<D>) -> bool {
        !self.receivers.borrow().contains_key(&collider)
            // The body that carries it is always near, and is never hit.
            && !engine::is_ancestor_of(collider, self.base.id())
            && around.takes_hits(collider)
    }

    /// Its global transform and what it hits with. `None` when it detects nothing.
    pub(super) fn read_blade(&self) -> Option<(Affine3A, Rc<Blade>)> {
        let id = Some(self.base.id()).filter(|_| self.base.is_in_tree())?;
        let (fingerprint, mut rest) = (engine::area_fingerprint(id), self.rest.borrow_mut());
        if fingerprint.is_none() || fingerprint != rest.fingerprint {
            let node = self.base.node()?;
            let mask = match_class! { node.clone(),
                area @ Area2D => area.is_monitoring().then(|| area.get_collision_mask()),
                area @ Area3D => area.is_monitoring().then(|| area.get_collision_mask()),
                _ => None,
            };
            let blade = mask.map(|mask| Rc::new(Blade::new(mask, shapes_of(&node))));
            if blade != rest.blade {
                rest.wake();
            }
            (rest.fingerprint, rest.blade) = (fingerprint, blade);
        }
        D::transform(&D::node(id)?).zip(rest.blade.clone())
    }
}

impl<D: Dimension> Surroundings<D> {
    /// How far a collider may be from where the physics world has it, and still be found there.
    const LAG: f32 = if D::IS_3D { 0.4 } else { 16.0 };
    /// How far a hit sensor may be from the edge of a collider that has moved further than that.
    const BODY_SIZE: f32 = if D::IS_3D { 3.0 } else { 128.0 };
    /// How far a victim without a hit sensor may come between two surveys, and be hit in time.
    const APPROACH: f32 = if D::IS_3D { 1.5 } else { 48.0 };

    pub fn of(world: World) -> Option<Self> {
        Some(Self {
            sensors: Nearby::of::<D>(world),
            space: Space::of(world)?,
            lags: FxHashMap::default(),
            takes_hits: FxHashMap::default(),
            strays: FxHashMap::default(),
        })
    }

    /// The sum of the marks of the hit sensors whose colliders may be within `reach`.
    fn marks(&self, centre: Vec3, reach: f32) -> u64 {
        let mut sum = 0_u64;
        if let Some(sensors) = &self.sensors {
            sensors.within(centre, reach + Self::BODY_SIZE, |at, position| {
                sum = sum.wrapping_add(rest::mark(at + 1, position.to_array()));
            });
        }
        sum
    }

    /// Whether it takes hits.
    fn is_receptive(&mut self, collider: Collider) -> bool {
        let is_known = self.takes_hits.contains_key(&collider.node);
        let takes_hits = self.takes_hits(collider.node);
        // What two boxes meet is likely to be the floor, which all the rest would meet too.
        if is_known && !takes_hits {
            self.space.ignore(collider.rid);
        }
        takes_hits
    }

    fn near(&mut self, shape: &Shape, poses: &[Affine3A], mask: u32) -> Vec<Collider> {
        let Some((pose, size)) = shape.bounds.and_then(|bounds| swept_box(poses, bounds)) else {
            return self.space.in_shape(shape.rid, poses[0], mask);
        };
        let mut near = (self.space).in_box(Probe::Near, size + 2.0 * Self::LAG, pose, mask);
        near.retain(|it| self.is_receptive(*it));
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
        if scene::instance::<HitBox<D>>(id).is_some() {
            return false;
        }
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

/// An area that is not monitorable and has no receiver of its own is a detector, such as an enemy's
/// range of sight. It must not pass a hit on to the character above it.
fn can_be_hit<D: Dimension>(id: InstanceId) -> bool {
    let node = engine::node(id).filter(|node| !Activity::is_disabled(node));
    node.is_some_and(|node| {
        let is_monitorable = match_class! { node.clone(),
            area @ Area2D => area.is_monitorable(),
            area @ Area3D => area.is_monitorable(),
            _ => true,
        };
        is_monitorable || hit_receiver::of::<D>(&node).is_some()
    })
}
