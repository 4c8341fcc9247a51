//! The questions that scripts ask of a sensor: what it remembers, and what it would see right now.

use godot::classes::Engine;
use godot::prelude::*;
use wits_core::senses::{Id, LastKnown, Memory, Occluder, Target};

use super::Sensor;
use super::scan::{Scan, eye};
use super::target_list::GridWalls;
use crate::scene::check::{self, NodeOrPoint};
use crate::scene::{self, Activity, Dimension, Physics, Result, World, id_of};
use crate::senses::line_of_sight::{Direction, Line};
use crate::senses::settings::{group_names, is_in_any};
use crate::senses::target::{TargetNode, VISIBILITY};

/// The id of a target that is a bare point.
const POINT: Id = 0;

#[derive(Clone, Copy)]
pub enum Question {
    InRange,
    InCone,
    LineOfSight,
    Seen,
}

impl<D: Dimension> Sensor<D> {
    /// A logger that the engine calls in the middle of a scan finds nothing.
    pub(super) fn recall<R: Default>(&self, look_up: impl FnOnce(&Memory) -> R) -> R {
        let scan = self.scan.try_borrow();
        scan.map(|scan| look_up(&scan.watcher.memory))
            .unwrap_or_default()
    }

    /// A method that looks something up about one target.
    pub(super) fn about<R: Default>(
        look_up: fn(&Memory, Id) -> R,
    ) -> impl Fn(&Self, Variant) -> Result<R> {
        move |sensor, target| {
            let target = id_of(&check::object::<D::Node>("the target", &target)?);
            Ok(sensor.recall(|memory| look_up(memory, target)))
        }
    }

    pub(super) fn nearest_in(memory: &Memory) -> Option<Gd<D::Node>> {
        let alive = memory.noticed().filter(|&(id, _)| is_alive(id));
        node::<D>(alive.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    pub(super) fn targets(&self) -> Array<Gd<D::Node>> {
        let mut noticed: Vec<_> = self.recall(|memory| memory.noticed().collect());
        noticed.sort_by(|a, b| a.1.total_cmp(&b.1));
        noticed
            .iter()
            .filter_map(|&(id, _)| node::<D>(id))
            .collect()
    }

    pub(super) fn remembered(&self) -> Array<Gd<D::Node>> {
        let mut known: Vec<_> = self.recall(|memory| memory.remembered().collect());
        known.sort_by(|a, b| a.1.seconds_ago.total_cmp(&b.1.seconds_ago));
        known.iter().filter_map(|&(id, _)| node::<D>(id)).collect()
    }

    pub(super) fn glimpsed(&self) -> Array<Gd<D::Node>> {
        self.recall(|memory| memory.glimpsed().filter_map(node::<D>).collect())
    }

    pub(super) fn last_known(&self, target: Variant) -> Option<LastKnown> {
        self.base
            .or_report(Self::about(Memory::last_known)(self, target))?
    }

    pub(super) fn forget(&self, target: Variant) -> Result<bool> {
        let target = id_of(&check::object::<D::Node>("the target", &target)?);
        Ok(self.scan.borrow_mut().watcher.memory.forget(target))
    }

    pub(super) fn forward(&self) -> D::Vector {
        let node = self
            .base
            .is_in_tree()
            .then(|| scene::live(self.base.id()))
            .flatten();
        let eye = node.and_then(|node| Some(eye(D::transform(&node)?, self.settings.forward())));
        D::from_core(eye.unwrap_or_default().forward)
    }

    pub(super) fn ask(&self, question: Question, subject: &Variant) -> Result<bool> {
        let subject = check::node_or_point::<D>("the target", subject)?;
        let scan = self
            .scan
            .try_borrow_mut()
            .ok()
            .filter(|it| it.node.is_some());
        let mut scan = scan
            .ok_or("the sensor has no world to look at. Ask in a running game, after add_child.")?;
        scan.look();
        let Some(target) = self
            .locate(subject)
            .filter(|_| scan.watcher.eye.position.is_finite())
        else {
            return Ok(false);
        };
        // Aim points belong to bodies, not to a bare point.
        let set_aside = (target.id == POINT).then(|| std::mem::take(&mut scan.watcher.aim_points));
        let answer = self.answer(&mut scan, question, &target);
        scan.watcher
            .aim_points
            .extend(set_aside.into_iter().flatten());
        answer
    }

    /// `None` for a node that is not in this sensor's world.
    fn locate(&self, subject: NodeOrPoint<D>) -> Option<Target> {
        match subject {
            NodeOrPoint::Node(node) => {
                let is_here = World::of::<D>(&node)? == self.base.world::<D>()?;
                let node = is_here.then(|| TargetNode::<D>::of(node))?;
                let mut target = node.read(Some(&VISIBILITY.into()))?;
                if self.settings.aim_at_outline.get() {
                    target = node.outlined(target);
                }
                (target.position.is_finite() && target.centre.is_finite()).then_some(target)
            }
            NodeOrPoint::Point(position) => Some(Target {
                id: POINT,
                body: POINT,
                position,
                centre: position,
                visibility: 1.0,
                outline: None,
            }),
        }
    }

    fn answer(&self, scan: &mut Scan<D>, question: Question, target: &Target) -> Result<bool> {
        let (watcher, kept) = (&scan.watcher, scan.watcher.keeps(target.id));
        let is_left_out = |node: Gd<Node>| {
            let ignored = group_names(&self.settings.ignored_groups.borrow());
            !Activity::of(&node).is_present() || is_in_any(&node, &ignored)
        };
        Ok(match question {
            Question::InRange => watcher.view.in_range(&watcher.eye, target.position, kept),
            Question::InCone => watcher.in_cone(target, kept),
            Question::LineOfSight => self.has_line_to(scan, target)?,
            Question::Seen => {
                !scene::node_with(target.id).is_some_and(is_left_out)
                    && watcher.could_see(target)
                    && self.has_line_to(scan, target)?
            }
        })
    }

    fn has_line_to(&self, scan: &mut Scan<D>, target: &Target) -> Result<bool> {
        let eye = scan.watcher.eye.position;
        if let Some(grid) = GridWalls::of(self.settings.occlusion_grid.get().id(), None, 0) {
            return Ok(scan.watcher.any_aim(target, |aim| grid.is_clear(eye, aim)));
        }
        if scan.ray_mask == 0 {
            return Ok(true);
        }
        let tick = scene::physics_ticks();
        let has_stepped = || tick > scan.entered_at && !Engine::singleton().is_in_physics_frame();
        if !scan.knows_walls(tick) && !has_stepped() {
            return Ok(false);
        }
        let mut physics = Physics::of(self.base.world::<D>())?;
        let (watcher, rays) = scan.watcher_and_rays();
        Ok(watcher.any_aim(target, |aim| {
            let mut line = Line {
                eye,
                aim,
                target: None,
            };
            match target.id {
                POINT => line = line.short_of_surface::<D>(),
                id => line.target = Some([id, target.body]),
            }
            rays.is_clear(&mut physics, line, Direction::Both)
        }))
    }
}

fn is_alive(id: Id) -> bool {
    InstanceId::try_from_i64(id).is_some_and(InstanceId::lookup_validity)
}

fn node<D: Dimension>(id: Id) -> Option<Gd<D::Node>> {
    scene::live(InstanceId::try_from_i64(id)?)
}
