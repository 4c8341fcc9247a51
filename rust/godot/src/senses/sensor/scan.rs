//! What one sensor keeps from tick to tick, and how its settings get there.

use std::rc::{Rc, Weak};

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wits_core::senses::{Eye, IdSet, Reporter, View, Watcher};

use super::Sensor;
use super::target_list::{ListKey, Wanted, with_lists};
use crate::brain::StateMachine;
use crate::scene::agent::Agent;
use crate::scene::{self, Dimension, id_of};
use crate::senses::line_of_sight::LineOfSight;
use crate::senses::settings::group_names;

#[derive(Default)]
pub struct Scan<D: Dimension> {
    /// Set while it is inside the tree of a running game.
    pub node: Option<Gd<<D as Dimension>::Node>>,
    pub watcher: Watcher,
    pub list: ListKey,
    pub enabled: bool,
    pub is_due: bool,
    /// Whether its timer has yet to be given its place among the ticks.
    pub is_new: bool,
    /// Whether it sits out one tick, in which its machine hears that it has no target.
    pub has_forgotten: bool,
    /// The tick before it entered the tree.
    pub entered_at: u64,
    forward: Vec3,
    /// 0 when it casts no physics rays.
    pub ray_mask: u32,
    passes_platforms: bool,
    pub machine: Option<Weak<StateMachine>>,
    /// Whether it has an `awareness_key` or a `glimpse_key`.
    pub tells_awareness: bool,
    /// Whether it keeps a target more easily than it gains one, by margins or by awareness.
    pub favours_known_targets: bool,
    pub reporter: Reporter,
    /// Made for its first ray.
    pub line_of_sight: Option<Box<LineOfSight<D>>>,
    pub agent: Agent,
}

impl<D: Dimension> Scan<D> {
    #[inline]
    pub fn look(&mut self) {
        let transform = self.node.as_ref().and_then(D::transform);
        self.watcher.eye = eye(transform.unwrap_or(Affine3A::NAN), self.forward);
    }

    /// Whether physics has stepped since it entered the tree. Until then, walls that came with it
    /// may have no colliders.
    #[inline]
    pub fn knows_walls(&self, tick: u64) -> bool {
        self.ray_mask == 0 || tick > self.entered_at + 1
    }

    pub fn watcher_and_rays(&mut self) -> (&mut Watcher, &mut LineOfSight<D>) {
        let make = || {
            Box::new(
                LineOfSight::new(self.ray_mask, self.agent)
                    .through_platforms(self.passes_platforms),
            )
        };
        (
            &mut self.watcher,
            self.line_of_sight.get_or_insert_with(make),
        )
    }
}

#[inline]
pub fn eye(transform: Affine3A, forward: Vec3) -> Eye {
    let forward = transform.transform_vector3(forward);
    Eye::new(
        transform.translation.into(),
        forward,
        transform.y_axis.into(),
    )
}

impl<D: Dimension> Sensor<D> {
    pub(super) fn start_scanning(&self) {
        let scan = &mut *self.scan.borrow_mut();
        (scan.node, scan.entered_at) = (scene::live(self.base.id()), scene::physics_ticks());
        scan.is_new = true;
        self.copy_settings(scan);
        self.find_agent(scan);
        self.choose_list(scan);
    }

    pub(super) fn stop_scanning(&self) {
        let scan = &mut *self.scan.borrow_mut();
        scan.node = None;
        with_lists::<D, _>(|lists| lists.leave(std::mem::take(&mut scan.list)));
    }

    pub(super) fn forget_all_targets(&self) {
        let scan = &mut *self.scan.borrow_mut();
        scan.watcher.memory.clear();
        scan.has_forgotten = true;
    }

    pub(super) fn apply_setting(&self, name: &str) {
        let scan = &mut *self.scan.borrow_mut();
        if name == "state_machine" {
            scan.reporter = Reporter::default();
        }
        if scan.node.is_none() {
            return;
        }
        self.copy_settings(scan);
        match name {
            "enabled" if scan.enabled => scan.watcher.timer.restart(),
            "occlusion_mask" | "see_through_platforms" => scan.line_of_sight = None,
            "agent" => self.find_agent(scan),
            "target_group" | "ignored_groups" | "occlusion_grid" => self.choose_list(scan),
            _ => {}
        }
    }

    fn copy_settings(&self, scan: &mut Scan<D>) {
        let (settings, kind) = (&self.settings, self.kind.get());
        scan.enabled = settings.enabled.get();
        scan.forward = settings.forward();
        scan.ray_mask = settings.occlusion_mask.get();
        scan.passes_platforms = settings.see_through_platforms.get();
        scan.machine = settings.wiring.0.get().get().as_ref().map(Rc::downgrade);
        let keys = [&settings.awareness_key, &settings.glimpse_key];
        scan.tells_awareness = keys.iter().any(|key| !key.borrow().is_empty());
        let watcher = &mut scan.watcher;
        watcher.aims_at_outline = settings.aim_at_outline.get();
        watcher.view = View::new(&settings.view(kind));
        watcher.aim_points = settings.aim_points();
        watcher.minds_visibility = kind.has_memory();
        watcher.memory.set_rules(settings.memory(kind));
        watcher.timer.set_interval(settings.update_interval.get());
        let is_slow = (settings.memory(kind)).is_some_and(|it| it.awareness_time > 0.0);
        scan.favours_known_targets = is_slow || watcher.view.has_margins();
        scan.reporter.switch_margin = settings.switch_margin.get() as f32;
    }

    /// The sensor, the nodes above it and the agent's parts are never sensed.
    fn find_agent(&self, scan: &mut Scan<D>) {
        let Some(node) = self.base.node() else { return };
        scan.agent = Agent::of::<D>(&node, self.settings.agent.get().id());
        let mut own: Vec<_> = scene::ancestry(&node).map(|node| id_of(&node)).collect();
        let mut parts = Vec::from_iter(scan.agent.certain_node());
        scan.watcher.agent = parts.first().map(id_of);
        while let Some(part) = parts.pop() {
            own.push(id_of(&part));
            parts.extend(part.get_children().iter_shared());
        }
        scan.watcher.own = IdSet::new(own);
        scan.line_of_sight = None;
    }

    fn choose_list(&self, scan: &mut Scan<D>) {
        let wanted = Wanted {
            viewport: self.base.viewport(),
            group: self.settings.target_group.borrow().clone(),
            ignored_groups: group_names(&self.settings.ignored_groups.borrow()),
            grid: self.settings.occlusion_grid.get().id(),
        };
        scan.watcher.timer.restart();
        with_lists::<D, _>(|lists| {
            lists.leave(scan.list);
            scan.list = lists.join(wanted);
        });
    }
}
