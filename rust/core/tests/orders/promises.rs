//! The promises of a mover's signals, over random levels, gates, orders and bodies.

use std::collections::HashSet;

use fastrand::Rng;
use glam::{Vec3Swizzles, ivec2};

use super::navmesh::Baked;
use super::*;

const GATE: IVec2 = ivec2(0, 0);
const RADIUS: f32 = 0.35;
/// No way in these levels takes half as long.
const TICKS_TO_END: u32 = 60 * 40;

/// Two rooms with a gate between them.
struct Level {
    walls: HashSet<IVec2>,
}

impl Level {
    fn with_shut_gate() -> Self {
        let walls = (-10..=10).map(|y| ivec2(0, y)).collect();
        Self { walls }
    }

    fn random(rng: &mut Rng) -> Self {
        let mut level = Self::with_shut_gate();
        let rubble = (0..rng.usize(0..90)).map(|_| ivec2(rng.i32(-10..=10), rng.i32(-10..=10)));
        level.walls.extend(rubble.filter(|it| it.x.abs() > 1));
        level
    }

    fn map(&self) -> Arc<NavMap> {
        floor(self.walls.iter().copied())
    }

    fn open_gate(&mut self, world: &mut World) {
        self.walls.remove(&GATE);
        if let Some(baked) = &mut world.baked {
            *baked = Baked::over(&self.map(), RADIUS);
            return baked.iteration += 1;
        }
        let edited = world.grids[0]
            .map
            .as_ref()
            .unwrap()
            .patched(self.map().cells());
        world.grids[0].map = edited.map(Arc::new);
    }

    fn free_place(&self, rng: &mut Rng) -> Vec3 {
        let cells = std::iter::repeat_with(|| ivec2(rng.i32(-10..=10), rng.i32(-10..=10)));
        let cell = { cells }.find(|it| !self.walls.contains(it)).unwrap();
        self.map().cell_to_world(cell)
    }

    /// The reference: a plain flood of the cells.
    fn joins(&self, from: Vec3, to: Vec3) -> bool {
        let map = self.map();
        let (mut open, mut seen) = (vec![map.world_to_cell(from)], HashSet::new());
        while let Some(cell) = open.pop() {
            if cell.abs().max_element() <= 10 && !self.walls.contains(&cell) && seen.insert(cell) {
                open.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| cell + step));
            }
        }
        seen.contains(&map.world_to_cell(to))
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Point,
    Follow,
    Flow,
}

const KINDS: [Kind; 3] = [Kind::Point, Kind::Follow, Kind::Flow];

fn world_with_goal(level: &Level, goal: Vec3) -> World {
    let mut world = World {
        grids: grids(level.map(), false),
        target: Some(goal),
        ..World::default()
    };
    world.flow.set_goals(vec![Place::Point3D(goal)]);
    world
}

/// The same level as a navigation mesh. A flow field needs a grid, so only two kinds of order fit.
fn world_on_mesh(level: &Level, goal: Vec3) -> World {
    World {
        baked: Some(Baked::over(&level.map(), RADIUS)),
        target: Some(goal),
        ..World::default()
    }
}

type Build = fn(&Level, Vec3) -> World;

/// Each kind of order on each ground that it can have.
fn grounds_and_kinds() -> impl Iterator<Item = (Build, Kind)> + Clone {
    let on_grid = KINDS.iter().map(|it| (world_with_goal as Build, *it));
    on_grid.chain(KINDS[..2].iter().map(|it| (world_on_mesh as Build, *it)))
}

fn send(world: &mut World, from: Vec3, kind: Kind, allow_partial_path: bool) -> &mut Mover<u8> {
    let goal = world.target.unwrap();
    let mover = world.add(from);
    mover.set_settings(Settings {
        radius: RADIUS,
        allow_partial_path,
        ..SETTINGS
    });
    match kind {
        Kind::Point => mover.move_to(goal),
        Kind::Follow => mover.follow(1, |_| Some(goal)),
        Kind::Flow => mover.follow_field(1),
    }
    mover
}

/// What one mover was told.
#[derive(Clone, Debug, Default)]
struct Told {
    events: Vec<Event>,
    results: Vec<bool>,
}

impl Told {
    fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|it| **it == event).count()
    }
}

/// Ticks until `is_done`, and checks each arrival. Returns the ticks that it took.
fn watch(
    world: &mut World,
    told: &mut [Told],
    is_done: impl Fn(&[Told]) -> bool,
    what: &str,
) -> u32 {
    let goal = world.target.unwrap();
    // This many bodies fit into a line of that length.
    let crowd = SETTINGS.stop_distance + (told.len() - 1) as f32 * RADIUS * 3.0 + 0.01;
    for tick in 0..TICKS_TO_END {
        if is_done(told) {
            return tick;
        }
        let before = Vec::from_iter(world.movers.iter().map(|it| it.1));
        world.tick();
        for (((mover, _), told), position) in world.movers.iter_mut().zip(&mut *told).zip(before) {
            if let Some(signal) = mover.begin_signal() {
                if signal.event == Event::Arrived {
                    let gap = position.xz().distance(goal.xz());
                    assert!(gap <= crowd + RADIUS * 0.5, "{what}: arrived {gap} away");
                    assert_eq!(position.y, 0.0, "{what}: arrived in the air");
                }
                told.events.push(signal.event);
                mover.end_signal(signal);
            }
            told.results.extend(mover.take_result());
        }
    }
    let states = Vec::from_iter(world.movers.iter().map(|it| (it.0.status(), it.1)));
    panic!("{what}: no end. {told:?} {states:?}, goal {goal}");
}

#[test]
fn every_order_gets_one_true_result_and_goes_on_when_the_gate_opens() {
    assert_true_results(world_with_goal, &KINDS);
}

#[test]
fn so_it_does_on_a_navigation_mesh() {
    assert_true_results(world_on_mesh, &KINDS[..2]);
}

fn assert_true_results(build: Build, kinds: &[Kind]) {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut level = Level::random(rng);
        let goal = level.free_place(rng);
        let mut world = build(&level, goal);
        let (kind, allows_partial) = (kinds[rng.usize(..kinds.len())], rng.bool());
        let count = [1, 1, 4, 30][rng.usize(..4)];
        let starts = Vec::from_iter((0..count).map(|_| level.free_place(rng)));
        for start in &starts {
            let height = if rng.bool() { rng.f32() * 20.0 } else { 0.0 };
            send(&mut world, start.with_y(height), kind, allows_partial).is_under_gravity = true;
        }
        let what = &format!("seed {seed}, {count} under {kind:?}, partial {allows_partial}");
        let mut told = vec![Told::default(); count];
        let has_result = |told: &[Told]| told.iter().all(|it| !it.results.is_empty());
        watch(&mut world, &mut told, has_result, what);
        for (told, start) in told.iter().zip(&starts) {
            let has_way = level.joins(*start, goal);
            assert_eq!(told.results, [has_way], "{what}");
            assert_eq!(told.count(Event::NoPath), usize::from(!has_way), "{what}");
        }

        level.open_gate(&mut world);
        let mut is_due = Vec::from_iter(starts.iter().map(|start| level.joins(*start, goal)));
        let mut ticks = 0..TICKS_TO_END;
        while is_due.contains(&true) {
            let once = Cell::new(false);
            watch(&mut world, &mut told, |_| once.replace(true), what);
            for (is_due, (mover, position)) in is_due.iter_mut().zip(&world.movers) {
                *is_due &= !mover.is_at_goal();
                let is_late = *is_due && ticks.is_empty();
                assert!(
                    !is_late,
                    "{what}: {:?} at {position}, goal {goal}",
                    mover.status()
                );
            }
            ticks.next();
        }
        for told in &told {
            assert_eq!(told.results.len(), 1, "{what}");
            assert!(told.count(Event::NoPath) <= 1, "{what}: {told:?}");
        }
    }
}

#[test]
fn allow_partial_path_decides_whether_it_walks_to_a_shut_gate() {
    for ((build, kind), allows_partial) in
        grounds_and_kinds().flat_map(|it| [(it, true), (it, false)])
    {
        let mut world = build(&Level::with_shut_gate(), at(8.0));
        send(&mut world, at(-8.0), kind, allows_partial);
        assert_eq!(world.run(300), [Event::NoPath], "{kind:?}");
        let end = if allows_partial { -0.7 } else { -8.0 };
        assert!((world.position().x - end).abs() < 0.6, "{kind:?}");
        assert_eq!(world.mover().remaining_distance(None), f32::INFINITY);
    }
}

#[test]
fn those_who_waited_at_a_gate_are_no_slower_than_those_who_did_not() {
    for (build, kind) in grounds_and_kinds() {
        let ticks_after_opening = |ticks_shut: u32| {
            let mut level = Level::with_shut_gate();
            let mut world = build(&level, at(8.0));
            for index in 0..40u8 {
                let start = vec3(-3.0 - f32::from(index / 8), 0.0, f32::from(index % 8) - 4.0);
                send(&mut world, start, kind, true);
            }
            (0..ticks_shut).for_each(|_| world.tick());
            level.open_gate(&mut world);
            let are_through = |_: &u32| {
                world.tick();
                world.movers.iter().all(|it| it.1.x > 1.0)
            };
            let ticks = (0..TICKS_TO_END).find(are_through);
            let left = world.movers.iter().filter(|it| it.1.x <= 1.0);
            let left = Vec::from_iter(left.map(|it| (it.0.status(), it.1)));
            ticks.unwrap_or_else(|| panic!("{kind:?} after {ticks_shut} ticks: {left:?}"))
        };
        let (waited, walked) = (ticks_after_opening(600), ticks_after_opening(0));
        assert!(
            waited <= walked + walked / 10,
            "{kind:?}: {waited} ticks against {walked}"
        );
    }
}

#[test]
fn a_body_that_falls_off_the_level_is_told_once_and_goes_on_when_it_is_put_back() {
    for (build, kind) in grounds_and_kinds() {
        let mut world = build(&Level::with_shut_gate(), at(-2.0));
        send(&mut world, at(-8.0).with_y(-1.0), kind, true).is_under_gravity = true;
        assert_eq!(world.run(600), [Event::NoPath], "{kind:?}");
        assert_eq!(world.mover().status(), Status::NoPath);
        assert_eq!(world.mover().take_result(), Some(false));
        world.movers[0].1 = at(-8.0);
        assert_eq!(world.run(200), [Event::Arrived], "{kind:?}");
    }
}

#[test]
fn the_remaining_distance_is_what_it_then_walks() {
    for (seed, (build, kind)) in (0..100).zip(grounds_and_kinds().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let mut level = Level::random(rng);
        level.walls.remove(&GATE);
        let (from, goal) = (level.free_place(rng), level.free_place(rng));
        if !level.joins(from, goal) {
            continue;
        }
        let mut world = build(&level, goal);
        send(&mut world, from, kind, true);
        // A navigation mesh is not ready in the first tick.
        world.run(2);
        let from = world.position();
        let told = world.movers[0].0.remaining_distance(Some(&mut world.flow));
        let mut walked = from.distance(world.position());
        while !world.mover().is_at_goal() && walked < 200.0 {
            let before = world.position();
            world.tick();
            walked += before.distance(world.position()).max(0.001);
        }
        // A field measures from cell to cell, and a mover cuts the corners.
        assert!(
            (told - walked).abs() < 0.6 + walked * 0.15,
            "seed {seed}: {told}, {walked}"
        );
        assert_eq!(world.mover().remaining_distance(None), 0.0);
    }
}
