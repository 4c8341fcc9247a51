//! Scans every range, cone, ray and sight sensor of one dimension together.

use std::time::Instant;

use godot::prelude::*;
use slotmap::{DenseSlotMap, SlotMap, new_key_type};
use wits_core::senses::{Change, Job, Pace, Sighting, Timer, gather_all, share_rays};

use super::agent::{id_of, node_of};
use super::dimension::Dimension;
use super::informer::Informer;
use super::rays::{Line, Physics, Rays, Way};
use super::roster::{Roster, Wants};
use super::sensor::Sensor;
use super::settings::Settings;
use super::shared::{self, with_registry};
use crate::prefetch;

/// How many sensors ahead memory is asked for, so that it has come by their turn.
const AHEAD: usize = 4;

new_key_type! {
    pub struct SensorKey;
    pub struct RosterKey;
}

pub struct Batch<S: Dimension> {
    pub sensors: DenseSlotMap<SensorKey, Sensor<S>>,
    rosters: SlotMap<RosterKey, Roster<S>>,
    timers_made: u32,
    pace: Pace,
    /// The sensors that need rays, with how long each has waited, and its district.
    ray_queue: Vec<(u32, (u32, SensorKey))>,
    /// The sensors that have a machine.
    wired: Vec<SensorKey>,
    sightings: Vec<Sighting>,
    news: News,
}

/// What scripts must be told once the scan is over.
#[derive(Default)]
struct News {
    changes: Vec<(SensorKey, i64, Change)>,
    informer: Informer,
}

pub fn tick<S: Dimension>(delta: f64) {
    run_then_tell::<S>(|batch| {
        let due = batch.advance(delta);
        batch.rosters.values_mut().for_each(Roster::refresh);
        batch.gather(due);
        batch.finish();
    });
}

/// Takes the targets that are queued for deletion out of sight, between scans.
pub fn release_the_doomed<S: Dimension>() {
    run_then_tell::<S>(|batch| {
        let rosters = batch.rosters.values_mut();
        if rosters.fold(false, |any, roster| roster.drop_the_doomed() | any) {
            batch.sensors.values_mut().for_each(|s| s.is_due = false);
            batch.finish();
        }
    });
}

fn run_then_tell<S: Dimension>(work: impl FnOnce(&mut Batch<S>)) {
    let news = with_registry::<S, _>(|registry| {
        work(&mut registry.batch);
        std::mem::take(&mut registry.batch.news)
    });
    if let Some(mut news) = news {
        news.deliver::<S>();
        with_registry::<S, _>(|registry| registry.batch.news = news);
    }
}

impl<S: Dimension> Batch<S> {
    pub fn new() -> Self {
        Self {
            sensors: DenseSlotMap::default(),
            rosters: SlotMap::default(),
            timers_made: 0,
            pace: Pace::default(),
            ray_queue: Vec::new(),
            wired: Vec::new(),
            sightings: Vec::new(),
            news: News::default(),
        }
    }

    pub fn next_timer(&mut self) -> Timer {
        self.timers_made = self.timers_made.wrapping_add(1);
        Timer::new(self.timers_made)
    }

    /// The sensor's node must be inside the tree.
    pub fn insert(&mut self, sensor: Sensor<S>) -> SensorKey {
        let key = self.sensors.insert(sensor);
        self.join_roster(key);
        key
    }

    pub fn remove(&mut self, key: SensorKey) -> Option<Sensor<S>> {
        let sensor = self.sensors.remove(key)?;
        self.leave_roster(sensor.roster);
        Some(sensor)
    }

    pub fn configure(&mut self, key: SensorKey, settings: Settings) {
        let Some(sensor) = self.sensors.get_mut(key) else {
            return;
        };
        let (old, roster) = (&sensor.settings, sensor.roster);
        let moves = old.group != settings.group
            || old.ignored_groups != settings.ignored_groups
            || old.grid != settings.grid;
        sensor.configure(settings);
        if moves {
            sensor.watcher.timer.restart();
            self.leave_roster(roster);
            self.join_roster(key);
        }
    }

    fn join_roster(&mut self, key: SensorKey) {
        let sensor = &mut self.sensors[key];
        let wants = Wants {
            viewport: sensor.plain().get_viewport().map(|v| v.instance_id()),
            group: sensor.settings.group.clone(),
            ignored_groups: sensor.settings.ignored_groups.clone(),
            grid: sensor.settings.grid,
        };
        let found = self.rosters.iter().find(|(_, other)| other.wants == wants);
        sensor.roster = match found {
            Some((roster, _)) => roster,
            None => self.rosters.insert(Roster::new(wants)),
        };
        self.rosters[sensor.roster].users += 1;
    }

    fn leave_roster(&mut self, key: RosterKey) {
        self.rosters[key].users -= 1;
        if self.rosters[key].users == 0 {
            self.rosters.remove(key);
        }
    }

    /// Lets time pass, and reads the eyes of the sensors that are due. Returns how many are.
    fn advance(&mut self, delta: f64) -> usize {
        let (mut due, tick) = (0, shared::tick());
        let (keys, sensors) = self.sensors.as_mut_slices();
        for (place, &key) in keys.iter().enumerate() {
            if let Some(next) = sensors.get(place + AHEAD).filter(|next| next.is_due) {
                prefetch::transform(next.node.obj_sys().addr());
            }
            if let Some(later) = sensors.get(place + 2 * AHEAD) {
                prefetch::value(later);
            }
            let sensor = &mut sensors[place];
            sensor.is_due = false;
            if !sensor.can_process {
                continue;
            }
            let record = self.news.recorder(key, id_of(&sensor.node));
            sensor.watcher.memory.advance(delta, record);
            if !sensor.scan.enabled || !sensor.knows_walls(tick) {
                continue;
            }
            let demand = &mut self.rosters[sensor.roster].demand;
            demand.is_wanted = true;
            if sensor.watcher.timer.advance(delta) {
                due += 1;
                sensor.is_due = true;
                sensor.look();
                demand.add(&sensor.watcher);
            }
        }
        due
    }

    fn gather(&mut self, due: usize) {
        let sensors = self.sensors.values_mut().filter(|sensor| sensor.is_due);
        let jobs = sensors.map(|sensor| {
            let roster = &self.rosters[sensor.roster];
            Job {
                watcher: &mut sensor.watcher,
                targets: &roster.targets,
                occluder: roster.grid.as_ref().map(|grid| grid as _),
            }
        });
        self.pace.run(due, |threads| {
            let start = Instant::now();
            gather_all(jobs, threads);
            start.elapsed().as_secs_f64()
        });
    }

    /// Casts the rays, and ends each scan.
    fn finish(&mut self) {
        self.ray_queue.clear();
        let (keys, sensors) = self.sensors.as_mut_slices();
        for (place, &key) in keys.iter().enumerate() {
            if let Some(next) = sensors
                .get(place + AHEAD)
                .filter(|next| next.watcher.has_candidates())
            {
                prepare_commit(next);
            }
            let sensor = &mut sensors[place];
            if !sensor.can_process {
                continue;
            }
            let roster = &self.rosters[sensor.roster];
            let mut record = self.news.recorder(key, id_of(&sensor.node));
            let needs_rays = sensor.watcher.has_candidates()
                && roster.grid.is_none()
                && sensor.ray_mask().is_some();
            let watcher = &mut sensor.watcher;
            if !sensor.scan.enabled {
                watcher.memory.look_away(&mut record);
            } else if !roster.departed.is_empty() {
                let has_left = |id| roster.departed.binary_search(&id).is_ok();
                watcher.memory.lose(has_left, &mut record);
            }
            if sensor.is_due && needs_rays {
                self.ray_queue
                    .push((watcher.timer.waited(), (watcher.district(), key)));
            } else if sensor.is_due {
                watcher.commit(&roster.targets, &mut self.sightings, &mut record);
            }
            drop(record);
            if sensor.scan.machine.is_some() {
                self.wired.push(key);
            }
        }
        let spent = share_rays(
            &mut self.ray_queue,
            shared::ray_budget(),
            |(_, key), behind| {
                prepare_rays(|ahead| self.sensors.get(behind.get(ahead)?.1.1));
                let sensor = &mut self.sensors[key];
                let roster = &mut self.rosters[sensor.roster];
                let rays = cast_rays(sensor, roster);
                let record = self.news.recorder(key, id_of(&sensor.node));
                (sensor.watcher).commit(&roster.targets, &mut self.sightings, record);
                rays
            },
        );
        shared::count_rays(spent);
        for roster in self.rosters.values_mut() {
            roster.physics = None;
        }
        for key in self.wired.drain(..) {
            self.news.informer.review(key, &mut self.sensors[key]);
        }
    }
}

#[inline]
fn prepare_commit<S: Dimension>(sensor: &Sensor<S>) {
    let [candidates, contacts] = sensor.watcher.addresses();
    prefetch::lines(candidates, 1);
    prefetch::lines(contacts, 3);
}

/// Each step asks for what the step before has made known.
#[inline]
fn prepare_rays<'a, S: Dimension>(in_line: impl Fn(usize) -> Option<&'a Sensor<S>>) {
    if let Some(sensor) = in_line(2) {
        prefetch::value(sensor);
    }
    if let Some(sensor) = in_line(1) {
        prepare_commit(sensor);
        sensor
            .rays
            .as_deref()
            .inspect(|rays| prefetch::value(*rays));
    }
    if let Some(rays) = in_line(0).and_then(|sensor| sensor.rays.as_ref()) {
        prefetch::lines(rays.query_address(), 7);
    }
}

/// Drops the candidates that are behind walls, and returns the number of rays that took.
fn cast_rays<S: Dimension>(sensor: &mut Sensor<S>, roster: &mut Roster<S>) -> usize {
    if roster.physics.is_none() {
        roster.physics = roster.viewport().and_then(|v| Physics::of(&v));
    }
    let (Some(physics), Some(mask)) = (&mut roster.physics, sensor.ray_mask()) else {
        sensor.watcher.occlude(&roster.targets, |_| false);
        return 0;
    };
    let rays = (sensor.rays).get_or_insert_with(|| Box::new(Rays::new(mask, sensor.agent)));
    // Gaining a target takes a clear ray each way. Keeping it takes one, in turns.
    let keeping = rays.next_way();
    sensor.watcher.occlude(&roster.targets, |sightline| {
        let line = Line {
            eye: sightline.from,
            aim: sightline.to,
            target: Some([sightline.target.id, sightline.target.body]),
        };
        let way = if sightline.kept { keeping } else { Way::Both };
        rays.is_clear(physics, line, way)
    });
    std::mem::take(&mut physics.rays_cast)
}

impl News {
    fn recorder(&mut self, key: SensorKey, node: i64) -> impl FnMut(Change) {
        move |change| self.changes.push((key, node, change))
    }

    /// Machines go first, so that a signal's handler finds their values up to date.
    fn deliver<S: Dimension>(&mut self) {
        self.informer.deliver::<S>();
        if self.changes.is_empty() {
            return;
        }
        let [entered, exited, forgotten] =
            ["target_entered", "target_exited", "target_forgotten"].map(StringName::from);
        for (key, sensor, change) in self.changes.drain(..) {
            let (signal, id) = match change {
                Change::Entered(id) => (&entered, id),
                Change::Exited(id) => (&exited, id),
                Change::Forgotten(id) => (&forgotten, id),
            };
            let target = node_of::<Object>(id);
            if target.is_none() && !matches!(change, Change::Exited(_)) {
                // It was never announced, so no exit may follow.
                with_sensor::<S, _>(key, |sensor| sensor.watcher.memory.erase(id));
            } else if let Some(mut sensor) = node_of::<Object>(sensor) {
                sensor.emit_signal(signal, &[target.to_variant()]);
            }
        }
    }
}

pub fn with_sensor<S: Dimension, R>(
    key: SensorKey,
    work: impl FnOnce(&mut Sensor<S>) -> R,
) -> Option<R> {
    with_registry::<S, _>(|registry| registry.batch.sensors.get_mut(key).map(work))?
}
