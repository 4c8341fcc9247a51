//! One range, cone, ray or sight sensor: its state, and the questions that scripts ask of it.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use wits_core::senses::{Id, LastKnown, Memory, Occluder, Target, Timer, View, Watcher};

use super::agent::{Agent, Body, VISIBILITY, id_of, is_in_any, node_of};
use super::arguments::{self, MAIN_THREAD_ONLY, Subject};
use super::batch::{RosterKey, SensorKey};
use super::dimension::{AXIS_DIRECTIONS, Dimension, eye, frame_of};
use super::direct::Live;
use super::grid_walls::GridWalls;
use super::rays::{Line, Physics, Rays, Way};
use super::roster::is_in_world_of;
use super::settings::Settings;
use super::shared::{self, with_registry};
use crate::brain::Resets;
use crate::report;

pub struct Sensor<S: Dimension> {
    pub node: Gd<S::Node>,
    pub watcher: Watcher,
    pub roster: RosterKey,
    pub can_process: bool,
    pub is_due: bool,
    /// The tick before it entered the tree.
    pub entered_at: u64,
    /// The target that its machine was last told of.
    pub told: Option<Id>,
    pub resets: Resets,
    pub agent: Agent,
    /// Made for its first ray.
    pub rays: Option<Box<Rays<S>>>,
    pub scan: Scan,
    /// Kept apart, so that more sensors fit in the processor's cache.
    pub settings: Box<Settings>,
}

/// The settings that every tick reads.
#[derive(Default)]
pub struct Scan {
    pub enabled: bool,
    pub machine: Option<InstanceId>,
    forward: Vec3,
    ray_mask: u32,
}

impl<S: Dimension> Sensor<S> {
    fn new(node: Gd<S::Node>, timer: Timer) -> Self {
        let mut watcher = Watcher::default();
        watcher.timer = timer;
        Self {
            node,
            watcher,
            roster: RosterKey::default(),
            can_process: false,
            is_due: false,
            entered_at: 0,
            told: None,
            resets: Resets::default(),
            agent: Agent::default(),
            rays: None,
            scan: Scan::default(),
            settings: Box::default(),
        }
    }

    pub fn plain(&self) -> Gd<Node> {
        self.node.clone().upcast()
    }

    pub fn configure(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut *self.settings, settings);
        let (settings, watcher) = (&self.settings, &mut self.watcher);
        self.scan = Scan {
            enabled: settings.enabled,
            machine: settings.wiring.machine,
            forward: settings.forward,
            ray_mask: settings.occlusion_mask.unwrap_or(0),
        };
        watcher.view = View::new(&settings.view);
        watcher.aim_points.clone_from(&settings.aim_points);
        watcher.minds_visibility = settings.memory.is_some();
        watcher.memory.set_rules(settings.memory);
        watcher.timer.set_interval(settings.interval);
        if settings.enabled && !old.enabled {
            watcher.timer.restart();
        }
        if settings.wiring.machine != old.wiring.machine {
            (self.told, self.resets) = Default::default();
        }
        if settings.occlusion_mask != old.occlusion_mask {
            self.rays = None;
        }
        if settings.agent != old.agent {
            self.find_agent();
        }
    }

    fn find_agent(&mut self) {
        let node = self.plain();
        self.agent = Agent::of::<S>(&node, self.settings.agent);
        let certain = self.agent.id.filter(|_| self.agent.is_certain);
        self.watcher.agent = certain.map(InstanceId::to_i64);
        self.watcher.own = self.agent.own_ids(&node);
        self.rays = None;
    }

    /// Only for a sensor that is in the batch.
    #[inline]
    pub fn look(&mut self) {
        let frame = if HAS_STRAYS.load(Ordering::Relaxed) {
            frame_of::<S>(&self.node)
        } else {
            // SAFETY: a node takes its sensor out of the batch before it is freed, or else drops its seat.
            S::frame(&unsafe { Live::trusted(&self.node) })
        };
        self.watcher.eye = eye(frame, self.scan.forward);
    }

    /// The mask, if it casts physics rays.
    pub fn ray_mask(&self) -> Option<u32> {
        Some(self.scan.ray_mask).filter(|&mask| mask != 0)
    }

    /// Whether physics has stepped since it entered the tree. Until then, walls that came with it
    /// may have no colliders.
    pub fn knows_walls(&self, tick: u64) -> bool {
        self.ray_mask().is_none() || tick > self.entered_at + 1
    }

    pub fn nearest(&self) -> Option<Gd<S::Node>> {
        let noticed = self.watcher.memory.noticed();
        let alive = noticed.filter_map(|(id, distance)| Some((node_of(id)?, distance)));
        Some(alive.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// `None` for a node that is not in this sensor's world.
    fn locate(&self, subject: Subject<S>) -> Option<Target> {
        match subject {
            Subject::Node(node) => {
                let viewport = self.plain().get_viewport()?;
                let is_here = is_in_world_of::<S>(node.upcast_ref(), &viewport);
                let body = is_here.then(|| Body::<S>::of(node))?;
                let target =
                    Live::with(&body.node, |live| body.read(live, Some(&VISIBILITY.into())));
                target.filter(|target| target.position.is_finite() && target.centre.is_finite())
            }
            Subject::Point(position) => Some(Target {
                id: 0,
                body: 0,
                position,
                centre: position,
                visibility: 1.0,
            }),
        }
    }

    fn answer(&mut self, question: Question, target: &Target) -> bool {
        let kept = self.watcher.keeps(target.id);
        let Watcher { view, eye, .. } = &self.watcher;
        match question {
            Question::InRange => view.in_range(eye, target.position, kept),
            Question::InCone => self.watcher.in_cone(target, kept),
            Question::InTheClear => self.has_line_to(target),
            Question::Seen => {
                let node = node_of::<Node>(target.id);
                !node.is_some_and(|node| is_in_any(&node, &self.settings.ignored_groups))
                    && self.watcher.could_see(target)
                    && self.has_line_to(target)
            }
        }
    }

    fn has_line_to(&mut self, target: &Target) -> bool {
        if let Some(grid) = GridWalls::of(self.settings.grid, None, 0) {
            let eye = self.watcher.eye.position;
            return self.watcher.aims(target).any(|aim| grid.is_clear(eye, aim));
        }
        let Some(mask) = self.ray_mask() else {
            return true;
        };
        let has_stepped =
            shared::tick() > self.entered_at && !Engine::singleton().is_in_physics_frame();
        if !self.knows_walls(shared::tick()) && !has_stepped {
            return false;
        }
        let viewport = self.plain().get_viewport();
        let Some(mut physics) = viewport.and_then(|viewport| Physics::of(&viewport)) else {
            return false;
        };
        let rays = (self.rays).get_or_insert_with(|| Box::new(Rays::new(mask, self.agent)));
        self.watcher.aims(target).any(|aim| {
            let line = Line {
                eye: self.watcher.eye.position,
                aim,
                target: (target.id != 0).then_some([target.id, target.body]),
            };
            let line = if target.id == 0 {
                line.short_of_surface::<S>()
            } else {
                line
            };
            rays.is_clear(&mut physics, line, Way::Both)
        })
    }
}

#[derive(Clone, Copy)]
pub enum Question {
    InRange,
    InCone,
    InTheClear,
    Seen,
}

/// A node's hold on its sensor, which lives in the batch while the node is inside the tree.
pub enum Handle<S: Dimension> {
    Unused,
    Active(SensorKey, Seat),
    /// Keeps its memory through a reparenting or a stay in a pool.
    Parked(Box<Sensor<S>>),
}

/// Whether the batch may hold a sensor whose node is freed. It takes a node that left the tree
/// while the batch was out of reach, as from another thread.
static HAS_STRAYS: AtomicBool = AtomicBool::new(false);

/// A place in the batch. It is forgotten when it is given up, so a dropped one is a stray.
pub struct Seat;

impl Drop for Seat {
    fn drop(&mut self) {
        HAS_STRAYS.store(true, Ordering::Relaxed);
    }
}

impl<S: Dimension> Handle<S> {
    pub fn enter(&mut self, node: Gd<S::Node>, settings: Settings) {
        if godot::init::is_editor_hint() || matches!(self, Self::Active(..)) {
            return;
        }
        with_registry::<S, _>(|registry| {
            let mut sensor = match std::mem::replace(self, Self::Unused) {
                Self::Parked(sensor) => *sensor,
                _ => Sensor::new(node, registry.batch.next_timer()),
            };
            sensor.configure(settings);
            sensor.find_agent();
            sensor.can_process = sensor.plain().can_process();
            sensor.entered_at = shared::tick();
            sensor.watcher.timer.restart();
            *self = Self::Active(registry.batch.insert(sensor), Seat);
        });
        crate::driver::wake();
    }

    pub fn exit(&mut self) {
        if let Self::Active(key, _) = *self
            && let Some(Some(sensor)) = with_registry::<S, _>(|all| all.batch.remove(key))
        {
            std::mem::forget(std::mem::replace(self, Self::Parked(Box::new(sensor))));
        }
    }

    pub fn configure(&self, settings: impl FnOnce() -> Settings) {
        if let Self::Active(key, _) = *self {
            with_registry::<S, _>(|registry| registry.batch.configure(key, settings()));
        }
    }

    pub fn follow_pause(&self) {
        self.if_active(|sensor| sensor.can_process = sensor.plain().can_process());
    }

    pub fn ask(&self, node: &Gd<Node>, question: Question, subject: &Variant) -> bool {
        let Some(subject) = arguments::subject::<S>(node, subject) else {
            return false;
        };
        let answer = self.if_active(|sensor| {
            sensor.look();
            let target = sensor.locate(subject);
            let target = target.filter(|_| sensor.watcher.eye.position.is_finite());
            // Aim points belong to bodies, not to a bare point.
            let is_point = target.is_some_and(|target| target.id == 0);
            if is_point {
                sensor.watcher.aim_points.clear();
            }
            let answer = target.is_some_and(|target| sensor.answer(question, &target));
            (sensor.watcher.aim_points).clone_from(&sensor.settings.aim_points);
            answer
        });
        answer.unwrap_or_else(|| {
            let mend = "Ask in a running game, after add_child, from the main thread.";
            report::error(node, format!("the sensor has no world to look at. {mend}"));
            false
        })
    }

    /// Nearest first.
    pub fn targets(&self) -> Vec<Gd<S::Node>> {
        let mut noticed: Vec<_> = self.recall(|memory| memory.noticed().collect());
        noticed.sort_by(|a, b| a.1.total_cmp(&b.1));
        noticed.iter().filter_map(|&(id, _)| node_of(id)).collect()
    }

    pub fn nearest(&self) -> Option<Gd<S::Node>> {
        self.read(Sensor::nearest)
    }

    /// Most recently seen first.
    pub fn remembered(&self) -> Vec<Gd<S::Node>> {
        let mut known: Vec<_> = self.recall(|memory| memory.remembered().collect());
        known.sort_by(|a, b| a.1.seconds_ago.total_cmp(&b.1.seconds_ago));
        known.iter().filter_map(|&(id, _)| node_of(id)).collect()
    }

    pub fn glimpsed(&self) -> Vec<Gd<S::Node>> {
        self.recall(|memory| memory.glimpsed().filter_map(node_of).collect())
    }

    /// Looks something up about a target that a script named.
    pub fn about<R: Default>(
        &self,
        node: &Gd<Node>,
        target: &Variant,
        look_up: fn(&Memory, Id) -> R,
    ) -> R {
        let target = arguments::target::<S>(node, target);
        target.map_or_else(R::default, |t| self.recall(|m| look_up(m, id_of(&t))))
    }

    pub fn last_position(&self, node: &Gd<Node>, target: &Variant) -> S::Vector {
        let known: Option<LastKnown> = self.about(node, target, Memory::last_known);
        S::from_core(known.map_or(Vec3::INFINITY, |known| known.position))
    }

    /// Returns whether the target was remembered.
    pub fn forget(&mut self, target: Id) -> bool {
        let forget = |sensor: &mut Sensor<S>| sensor.watcher.memory.forget(target);
        match self {
            Self::Parked(sensor) => forget(sensor),
            _ => self.if_active(forget).unwrap_or_default(),
        }
    }

    fn recall<R: Default>(&self, look_up: impl FnOnce(&Memory) -> R) -> R {
        self.read(|sensor| look_up(&sensor.watcher.memory))
    }

    fn read<R: Default>(&self, look_up: impl FnOnce(&Sensor<S>) -> R) -> R {
        match self {
            Self::Parked(sensor) => look_up(sensor),
            Self::Active(..) if !godot::init::is_main_thread() => {
                report::class_error("A Wits sensor", MAIN_THREAD_ONLY);
                R::default()
            }
            _ => (self.if_active(|sensor| look_up(sensor))).unwrap_or_default(),
        }
    }

    fn if_active<R>(&self, work: impl FnOnce(&mut Sensor<S>) -> R) -> Option<R> {
        let Self::Active(key, _) = *self else {
            return None;
        };
        with_registry::<S, _>(|registry| registry.batch.sensors.get_mut(key).map(work))?
    }
}

pub fn forward_of<S: Dimension>(node: &Gd<S::Node>, axis: i64) -> S::Vector {
    let is_placed = node.upcast_ref::<Node>().is_inside_tree();
    let eye = is_placed.then(|| eye(frame_of::<S>(node), AXIS_DIRECTIONS[axis as usize]));
    S::from_core(eye.unwrap_or_default().forward)
}
