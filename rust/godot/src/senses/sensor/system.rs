//! The scan of all sensors of one dimension. Scripts run only after it, to hear the news.

use std::cell::{RefCell, RefMut};
use std::rc::{Rc, Weak};
use std::time::Instant;

use godot::prelude::*;
use wits_core::senses::{Change, Event, Id, Job, OtherTarget, Pace, gather_all, share_rays};

use super::Sensor;
use super::awareness::{self, Awareness};
use super::scan::Scan;
use super::target_list::{TargetList, TargetLists, with_lists};
use crate::brain::StateMachine;
use crate::engine;
use crate::scene::{self, Dimension, Lods, Physics, id_of, node_with};
use crate::senses::line_of_sight::{Direction, Line};
use crate::senses::ray_budget::RayBudget;

/// How many sensors ahead memory is asked for, so that it has come by their turn.
const AHEAD: usize = 4;

/// The running sensors, each with its place in the registry's list.
type Scans<'a, D> = Vec<(usize, RefMut<'a, Scan<D>>)>;

/// What scripts must be told once the scan is over. Sensors are named by their places in the list.
#[derive(Default)]
struct News {
    changes: Vec<(usize, Change)>,
    /// The sensors whose machine has an outdated target.
    outdated: Vec<usize>,
    /// The sensors that have a machine and a target, with the machine's address.
    seeing: Vec<(usize, usize)>,
    awareness: Vec<Awareness>,
}

pub fn tick<D: Dimension>(delta: f64) {
    let (sensors, mut news) = (scene::nodes::<Sensor<D>>(), News::default());
    with_lists::<D, _>(|lists| {
        let mut scans = advance(&sensors, lists, delta, &mut news);
        lists.0.values_mut().for_each(TargetList::refresh);
        gather(&mut scans, lists);
        finish(&sensors, &mut scans, lists, &mut news);
    });
    news.deliver(&sensors);
}

/// Takes the targets that are queued for deletion out of sight, between scans.
pub fn lose_queued<D: Dimension>() {
    let (sensors, mut news) = (scene::nodes::<Sensor<D>>(), News::default());
    with_lists::<D, _>(|lists| {
        if lists
            .0
            .values_mut()
            .fold(false, |any, list| list.drop_queued() | any)
        {
            let running = (0..)
                .zip(sensors.iter())
                .filter(|(_, it)| it.base.is_running());
            let mut scans: Scans<D> = running.map(|(at, it)| (at, it.scan.borrow_mut())).collect();
            scans.iter_mut().for_each(|(_, scan)| scan.is_due = false);
            finish(&sensors, &mut scans, lists, &mut news);
        }
    });
    news.deliver(&sensors);
}

/// Lets time pass, and reads the eyes of the sensors that are due.
fn advance<'a, D: Dimension>(
    sensors: &'a [Rc<Sensor<D>>],
    lists: &mut TargetLists<D>,
    delta: f64,
    news: &mut News,
) -> Scans<'a, D> {
    let (mut scans, tick) = (Vec::with_capacity(sensors.len()), scene::physics_ticks());
    let lods = Lods::of::<D>();
    for (place, sensor) in sensors.iter().enumerate() {
        if let Some(later) = sensors.get(place + AHEAD * 2) {
            engine::prefetch(&**later);
            engine::prefetch_object(sensors[place + AHEAD].base.id());
        }
        if !sensor.base.is_running() {
            continue;
        }
        let mut scan = sensor.scan.borrow_mut();
        if std::mem::take(&mut scan.is_new) {
            scan.watcher.timer.set_number(scene::number_of(&**sensor));
        }
        scan.is_due = false;
        scan.watcher.memory.advance(delta, news.recorder(place));
        if !std::mem::take(&mut scan.has_forgotten) && scan.enabled && scan.knows_walls(tick) {
            let demand = &mut lists.0[scan.list].demand;
            demand.is_wanted = true;
            if scan.watcher.timer.advance(delta) {
                scan.is_due = true;
                scan.look();
                let lod = sensor
                    .base
                    .viewport()
                    .and_then(|it| lods.in_viewport::<D>(it));
                let stride = lod.map_or(1, |lod| lod.stride_at(scan.watcher.eye.position));
                (scan.watcher.timer).slow_to(if stride > 1 {
                    f64::from(stride) * delta
                } else {
                    0.0
                });
                if scan.favours_known_targets {
                    expect_loaded_target(sensor, &mut scan);
                }
                demand.add(&scan.watcher);
            }
        }
        scans.push((place, scan));
    }
    scans
}

fn expect_loaded_target<D: Dimension>(sensor: &Sensor<D>, scan: &mut Scan<D>) {
    let machine = scan.machine.as_ref().and_then(Weak::upgrade);
    if let Some(machine) = machine.filter(|it| scan.reporter.has_missed_a_load(it.resets())) {
        scan.watcher.memory.expect(held_target(sensor, &machine));
    }
}

/// The node in the machine's value that the sensor writes.
fn held_target<D: Dimension>(sensor: &Sensor<D>, machine: &StateMachine) -> Option<Id> {
    let held = machine.value(&sensor.settings.target_key.borrow().to_variant())?;
    Some(id_of(&held.try_to::<Gd<Node>>().ok()?))
}

/// Finds each due sensor's candidates: the targets that pass every test but the physics rays.
fn gather<D: Dimension>(scans: &mut Scans<D>, lists: &TargetLists<D>) {
    #[derive(Default)]
    struct Paces(RefCell<[Pace; 2]>);

    let due: usize = lists.0.values().map(|list| list.scans).sum();
    let jobs = scans
        .iter_mut()
        .filter(|(_, scan)| scan.is_due)
        .map(|(_, scan)| {
            let list = &lists.0[scan.list];
            Job {
                watcher: &mut scan.watcher,
                targets: &list.targets,
                occluder: list.grid.as_ref().map(|grid| grid as _),
            }
        });
    engine::global::<Paces>().0.borrow_mut()[usize::from(D::IS_3D)].run(due, |threads| {
        let start = Instant::now();
        gather_all(jobs, threads);
        start.elapsed().as_secs_f64()
    });
}

/// Casts the rays, and ends each scan.
fn finish<D: Dimension>(
    sensors: &[Rc<Sensor<D>>],
    scans: &mut Scans<D>,
    lists: &mut TargetLists<D>,
    news: &mut News,
) {
    let (mut ray_queue, mut wired, mut sightings) = (Vec::new(), Vec::new(), Vec::new());
    for at in 0..scans.len() {
        scans
            .get(at + AHEAD)
            .inspect(|(_, later)| prefetch_scan(later));
        let (place, scan) = (scans[at].0, &mut *scans[at].1);
        let (list, watcher, mut record) =
            (&lists.0[scan.list], &mut scan.watcher, news.recorder(place));
        if !scan.enabled {
            watcher.memory.look_away(&mut record);
        } else if !list.departed.is_empty() {
            let has_left = |id| list.departed.binary_search(&id).is_ok();
            watcher.memory.lose(has_left, &mut record);
        }
        if scan.is_due && watcher.has_candidates() && list.grid.is_none() && scan.ray_mask != 0 {
            ray_queue.push((watcher.timer.waited(), (watcher.district(), at)));
        } else if scan.is_due {
            watcher.commit(&list.targets, &mut sightings, record);
        }
        wired.extend(scan.machine.is_some().then_some(at));
    }
    let budget = engine::global::<RayBudget>();
    let spent = share_rays(&mut ray_queue, budget.limit.get(), |(_, at), behind| {
        let in_line = |ahead: usize| behind.get(ahead).map(|&(_, (_, at))| &*scans[at].1);
        in_line(2).inspect(|&later| engine::prefetch(later));
        in_line(0).inspect(|next| prefetch_scan(next));
        let (place, scan) = (scans[at].0, &mut *scans[at].1);
        let list = &mut lists.0[scan.list];
        let rays = cast_rays(scan, list);
        (scan.watcher).commit(&list.targets, &mut sightings, news.recorder(place));
        rays
    });
    budget.spent.update(|before| before + spent);
    lists.0.values_mut().for_each(|list| list.physics = None);
    for at in wired {
        let (place, scan) = &mut scans[at];
        news.review(&sensors[*place], *place, scan);
    }
}

#[inline]
fn prefetch_scan<D: Dimension>(scan: &Scan<D>) {
    if scan.watcher.has_candidates() {
        engine::prefetch(scan.watcher.candidates());
        engine::prefetch(scan.watcher.memory.contacts());
        scan.line_of_sight
            .as_deref()
            .inspect(|&it| engine::prefetch(it));
    }
}

/// Drops the candidates that are behind walls, and returns the number of rays that took.
fn cast_rays<D: Dimension>(scan: &mut Scan<D>, list: &mut TargetList<D>) -> usize {
    if list.physics.is_none() {
        list.physics = Physics::of(list.world()).ok();
    }
    let (watcher, rays) = scan.watcher_and_rays();
    let Some(physics) = &mut list.physics else {
        watcher.occlude(&list.targets, |_| false);
        return 0;
    };
    // Gaining a target takes a clear ray each way. Keeping it takes one, in turns.
    let keeping = rays.next_direction();
    watcher.occlude(&list.targets, |sightline| {
        let line = Line {
            eye: sightline.from,
            aim: sightline.to,
            target: Some([sightline.target.id, sightline.target.body]),
        };
        rays.is_clear(
            physics,
            line,
            if sightline.kept {
                keeping
            } else {
                Direction::Both
            },
        )
    });
    std::mem::take(&mut physics.rays_cast)
}

impl News {
    fn recorder(&mut self, place: usize) -> impl FnMut(Change) {
        move |change| self.changes.push((place, change))
    }

    /// Call it for each sensor that has a machine, after its scan.
    #[inline]
    fn review<D: Dimension>(&mut self, sensor: &Sensor<D>, place: usize, scan: &mut Scan<D>) {
        let (memory, Some(machine)) = (&scan.watcher.memory, &scan.machine) else {
            return;
        };
        if let Some(machine) = scan.is_due.then(|| machine.upgrade()).flatten() {
            (scan.reporter).catch_up(machine.resets(), memory, || held_target(sensor, &machine));
        }
        if scan.tells_awareness {
            self.awareness.push(Awareness {
                machine: machine.as_ptr().addr(),
                place,
                highest: memory.highest_awareness(),
                glimpse: memory.glimpse(),
            });
        }
        let nearest = scan.reporter.choose(memory.nearest(), memory);
        self.seeing
            .extend(nearest.map(|_| (machine.as_ptr().addr(), place)));
        self.outdated
            .extend(scan.reporter.has_news(nearest).then_some(place));
    }

    /// Machines go first, so that a signal's handler finds their values up to date.
    fn deliver<D: Dimension>(mut self, sensors: &[Rc<Sensor<D>>]) {
        awareness::tell_machines(sensors, std::mem::take(&mut self.awareness));
        if !self.outdated.is_empty() {
            self.seeing.sort_unstable();
        }
        for &place in self
            .outdated
            .iter()
            .filter(|&&it| sensors[it].base.is_in_tree())
        {
            self.tell_machine(sensors, &sensors[place]);
        }
        for (place, change) in self.changes {
            let (signal, id) = match change {
                Change::Glimpsed(id) => ("target_glimpsed", id),
                Change::Entered(id) => ("target_entered", id),
                Change::Exited(id) => ("target_exited", id),
                Change::Forgotten(id) => ("target_forgotten", id),
            };
            let (sensor, target) = (&sensors[place], node_with(id));
            if target.is_none() && !matches!(change, Change::Exited(_)) {
                // It was never announced, so no exit may follow.
                sensor.scan.borrow_mut().watcher.memory.erase(id);
            } else {
                sensor.base.emit(signal, &[target.to_variant()]);
            }
        }
    }

    fn tell_machine<D: Dimension>(&self, sensors: &[Rc<Sensor<D>>], sensor: &Sensor<D>) {
        let (settings, mut guard) = (&sensor.settings, sensor.scan.borrow_mut());
        let Scan {
            watcher,
            reporter,
            machine,
            ..
        } = &mut *guard;
        let machine = machine
            .as_ref()
            .map_or(0, |machine| machine.as_ptr().addr());
        let other_target = || {
            let first = self.seeing.partition_point(|&(other, _)| other < machine);
            let same_machine = self.seeing[first..].iter().take_while(|it| it.0 == machine);
            let others = same_machine.map(|&(_, place)| &sensors[place]);
            others
                .filter(|other| other.base.is_in_tree())
                .find_map(|other| {
                    let has_same_key = other.settings.target_key == settings.target_key;
                    let target = has_same_key.then(|| other.recall(Sensor::<D>::nearest_in))??;
                    Some(OtherTarget {
                        target: id_of(&target),
                        has_same_lost_event: other.settings.lost_event == settings.lost_event,
                    })
                })
        };
        let nearest = Sensor::<D>::nearest_in(&watcher.memory).as_ref().map(id_of);
        let chosen = reporter.choose(nearest, &watcher.memory);
        let chosen = chosen.filter(|id| node_with(*id).is_some()).or(nearest);
        let Some(report) = reporter.report(chosen, &watcher.memory, other_target) else {
            return;
        };
        drop(guard);
        let (wiring, node) = (&settings.wiring, |id| node_with(id).to_variant());
        wiring.set_value(
            &settings.target_key,
            report.target.map(node).unwrap_or_default(),
        );
        if let Some(position) = report.last_known {
            wiring.set_value(&settings.position_key, D::from_core(position).to_variant());
        }
        match report.event {
            Some(Event::Found(id)) => wiring.send_event(&settings.found_event, node(id)),
            Some(Event::Lost(id)) => wiring.send_event(&settings.lost_event, node(id)),
            None => {}
        }
    }
}
