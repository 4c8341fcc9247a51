//! A mover's orders and signals, driven as a host drives them.

mod ground;
mod links;
mod motion;
#[path = "../common/navmesh.rs"]
mod navmesh;
mod promises;
mod strides;

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, Vec2, Vec3, vec3};
use wits_core::movement::*;
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::graph::Graph;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, LevelGrid, NavMap, Style};

const DELTA: f32 = 1.0 / 60.0;
const FALL_SPEED: f32 = 9.0;
const SETTINGS: Settings = Settings {
    speed: 4.0,
    acceleration: 0.0,
    stop_distance: 0.25,
    radius: 0.5,
    keep_apart: true,
    allow_partial_path: true,
    stuck_time: 2.0,
};
const TURNING: Turning = Turning {
    speed: 720.0,
    facing_offset: 0.0,
    is_2d: false,
};

fn at(x: f32) -> Vec3 {
    Vec3::X * x
}

/// A floor of 21 by 21 cells around the origin, with walls in these cells.
fn floor(walls: impl IntoIterator<Item = IVec2>) -> Arc<NavMap> {
    let lattice = Lattice::new(Vec2::ZERO, Vec2::X, Vec2::Y, false).unwrap();
    let block = Block::around([IVec2::splat(-10), IVec2::splat(10)]);
    let mut cells = Cells::filled(lattice, block, Kind::Floor);
    walls
        .into_iter()
        .for_each(|cell| cells.set_kind(cell, Kind::Wall));
    Arc::new(NavMap::new(cells, Style::default()))
}

fn grids(map: Arc<NavMap>, is_open_ended: bool) -> Vec<LevelGrid> {
    vec![LevelGrid {
        map: Some(map),
        is_open_ended,
    }]
}

fn nothing_assigned() -> Assigned<GridState> {
    Assigned {
        has_graph: false,
        field_grid: None,
        pathfinder_grid: None,
        nav_grid: None,
        navmesh_layers: 1,
        finds_jumps: false,
    }
}

/// Two islands, which end at x = 2 and begin at x = 6, with a link between them.
#[derive(Default)]
struct Islands {
    iteration: Cell<u32>,
    queries: Cell<u32>,
}

impl Navmesh for Islands {
    fn iteration(&self) -> u32 {
        self.iteration.get()
    }

    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step> {
        let [from, to] = [from, to].map(|point| self.closest_point(point));
        let mut points = vec![(from, None), (to, None)];
        if (from.x < 4.0) != (to.x < 4.0) {
            let [near, far] = if from.x < 4.0 { [2.0, 6.0] } else { [6.0, 2.0] };
            points.splice(1..1, [(at(near), Some(7)), (at(far), None)]);
        }
        Step::along(points)
    }

    fn closest_point(&self, point: Vec3) -> Vec3 {
        self.queries.set(self.queries.get() + 1);
        let x = if point.x < 4.0 {
            point.x.min(2.0)
        } else {
            point.x.clamp(6.0, 20.0)
        };
        vec3(x, 0.0, point.z)
    }
}

#[derive(Default)]
struct World {
    movers: Vec<(Mover<u8>, Vec3)>,
    grids: Vec<LevelGrid>,
    navmesh: Option<Islands>,
    /// It takes the place of the islands.
    baked: Option<navmesh::Baked>,
    flow: FlowGoals,
    target: Option<Vec3>,
    target_is_freed: bool,
    is_awaited: bool,
    bodies_are_blocked: bool,
    crowd: Crowd,
    targets: Targets,
    budget: SearchBudget,
    searches: u32,
    /// Every mover steps once in this many ticks, if it may.
    stride: u32,
}

impl World {
    fn new() -> Self {
        let mut world = Self::default();
        world.add(Vec3::ZERO);
        world
    }

    fn on_a_link() -> Self {
        let mut world = Self::new();
        world.navmesh.insert(Islands::default()).iteration.set(1);
        world.mover().move_to(at(9.0));
        world.run(40);
        let link = Link {
            from: at(2.0),
            to: at(6.0),
            id: 7,
        };
        assert_eq!(world.mover().motor.route().link(), Some(link));
        world
    }

    fn add(&mut self, position: Vec3) -> &mut Mover<u8> {
        let (mut mover, index) = (Mover::new(SETTINGS, TURNING), self.movers.len());
        mover.motor.set_id(index as u32);
        self.movers.push((mover, position));
        &mut self.movers[index].0
    }

    fn mover(&mut self) -> &mut Mover<u8> {
        &mut self.movers[0].0
    }

    fn position(&self) -> Vec3 {
        self.movers[0].1
    }

    /// One tick, up to the signals.
    fn tick(&mut self) {
        let islands = self.navmesh.as_ref().map(|mesh| mesh as &dyn Navmesh);
        let navmesh = self.baked.as_ref().map(|mesh| mesh as _).or(islands);
        let grounds = Grounds {
            grids: &self.grids,
            has_navmesh: &|| navmesh.is_some(),
            navmesh_on: &|_| None,
        };
        let mut steps = vec![None; self.movers.len()];
        for ((mover, position), step) in self.movers.iter_mut().zip(&mut steps) {
            mover.begin_tick(DELTA, |_| self.is_awaited);
            if mover.sits_out(DELTA, &mut self.crowd, &mut self.targets, |_| self.target) {
                continue;
            }
            mover.stand_at(*position, &mut self.crowd);
            *step = Some(mover.begin_stride(self.stride, DELTA));
            mover.choose_ground(grounds, nothing_assigned(), |state| state);
            mover.join_followers(
                &mut self.targets,
                |_| self.target,
                |_| self.bodies_are_blocked,
            );
        }
        self.crowd.index();
        self.targets.spread();
        self.budget.share(self.movers.len(), |index, searches| {
            let ((mover, position), before) = (&mut self.movers[index], searches.left);
            let Some(delta) = steps[index] else { return };
            let around = Surroundings {
                delta,
                grounded: true,
                solid: false,
                in_air: mover.is_under_gravity && position.y != 0.0,
                crowd: &self.crowd,
                targets: &self.targets,
                searches,
                navmesh,
                graph: None,
                flow: Some(&mut self.flow),
            };
            let action = mover.step(around, |_| !self.target_is_freed);
            let delta = mover.end_stride(delta, DELTA);
            if let Action::Move(motion) = action
                && !self.bodies_are_blocked
            {
                *position += motion.velocity * delta;
            }
            // There is a floor at the height 0, and nothing below it.
            if mover.is_under_gravity && position.y != 0.0 {
                let floor = if position.y > 0.0 { 0.0 } else { f32::MIN };
                position.y = (position.y - FALL_SPEED * DELTA).max(floor);
            }
            self.searches += before - searches.left;
        });
        self.targets.forget_unfollowed();
    }

    /// Returns the first mover's signals.
    fn run(&mut self, ticks: u32) -> Vec<Event> {
        let tick = |_| {
            self.tick();
            let signal = self.mover().begin_signal()?;
            let event = signal.event;
            self.mover().end_signal(signal);
            Some(event)
        };
        (0..ticks).filter_map(tick).collect()
    }

    fn repeat(&mut self, point: Vec3, ticks: u32) -> Vec<Event> {
        (0..ticks)
            .flat_map(|_| {
                self.mover().move_to(point);
                self.run(1)
            })
            .collect()
    }
}

#[test]
fn an_order_to_a_point_ends_on_arrival() {
    let mut world = World::new();
    world.mover().move_to(at(3.0));
    world.run(5);
    assert_eq!(world.mover().path().last(), Some(&at(3.0)));
    assert_eq!(world.run(100), [Event::Arrived]);
    assert!(world.position().distance(at(3.0)) <= 0.25);
    assert!(world.mover().order().is_none() && world.mover().path().is_empty());
}

#[test]
fn a_repeated_order_is_answered_again_only_for_a_script_that_awaits_it() {
    for (is_awaited, owed) in [(false, vec![]), (true, vec![Event::Arrived])] {
        let mut world = World {
            is_awaited,
            ..World::new()
        };
        assert_eq!(world.repeat(at(3.0), 100), [Event::Arrived]);
        assert_eq!(world.run(20), owed);
        assert_eq!(world.repeat(at(3.0), 1), [Event::Arrived]);
    }
}

#[test]
fn an_order_from_a_handler_is_new_even_to_the_same_place() {
    let mut world = World::new();
    world.mover().move_to(Vec3::ZERO);
    world.tick();
    world.tick();
    let signal = world.mover().begin_signal().unwrap();
    world.mover().move_to(Vec3::ZERO);
    world.mover().end_signal(signal);
    assert_eq!(world.run(5), [Event::Arrived]);
}

#[test]
fn a_signal_is_dropped_when_an_earlier_handler_replaces_or_stops_its_order() {
    for handler in [|mover: &mut Mover<u8>| mover.move_to(at(5.0)), Mover::stop] {
        let mut world = World::new();
        world.mover().move_to(Vec3::ZERO);
        world.tick();
        world.tick();
        assert_eq!(world.mover().motor.status(), Status::Arrived);
        handler(world.mover());
        assert!(world.mover().begin_signal().is_none());
    }
}

#[test]
fn a_lost_target_is_followed_again_unless_it_is_freed() {
    let mut world = World::new();
    world.mover().follow(1, |_| None);
    assert_eq!(world.run(10), [Event::TargetLost]);
    world.target = Some(at(2.0));
    assert_eq!(world.run(60), [Event::Arrived]);
    assert_eq!(world.mover().order(), Some(&Order::Follow(1)));
    (world.target, world.target_is_freed) = (None, true);
    assert_eq!(world.run(10), [Event::TargetLost]);
    assert_eq!(world.mover().order(), None);
}

#[test]
fn a_follower_that_bumps_into_its_target_has_arrived() {
    let mut world = World {
        target: Some(at(1.0)),
        bodies_are_blocked: true,
        ..World::new()
    };
    world.mover().follow(1, |_| Some(at(1.0)));
    assert_eq!(world.run(200), [Event::Arrived]);
}

#[test]
fn many_followers_share_a_field_and_a_few_search() {
    let searches = |count: u8| {
        let grids = grids(floor((-10..8).map(|y| IVec2::new(3, y))), false);
        let mut world = World {
            grids,
            target: Some(at(8.0)),
            ..World::default()
        };
        for index in 0..count {
            let place = vec3(-f32::from(index % 6), 0.0, -f32::from(index / 6)) * 1.5;
            world.add(place).follow(1, |_| Some(at(8.0)));
        }
        world.run(10);
        assert!(
            world
                .movers
                .iter()
                .all(|(mover, _)| mover.motor.status() == Status::Moving)
        );
        world.searches
    };
    assert_eq!((searches(5), searches(30)), (5, 0));
}

#[test]
fn a_flow_order_waits_for_goals_and_outlasts_its_arrival() {
    let mut world = World {
        grids: grids(floor([]), false),
        ..World::new()
    };
    world.mover().follow_field(1);
    assert_eq!(world.run(10), []);
    assert_eq!(world.mover().motor.status(), Status::Waiting);
    for x in [4.0, -4.0] {
        world.flow.set_goals(vec![Place::Point3D(at(x))]);
        assert_eq!(world.run(200), [Event::Arrived]);
        assert!(world.position().distance(at(x)) < 0.5);
    }
}

#[test]
fn a_long_wait_needs_both_time_and_ticks_and_is_told_once() {
    let start = Instant::now();
    let warnings = |millis: u64, is_waiting: fn(u64) -> bool| {
        let mut timer = WaitTimer::default();
        let warns = |tick: &u64| {
            timer.tick(is_waiting(*tick), || {
                start + Duration::from_millis(tick * millis)
            })
        };
        (0..500).filter(warns).collect::<Vec<_>>()
    };
    assert_eq!(warnings(10, |_| true), [301]);
    assert_eq!(warnings(1000, |_| true), [60]);
    assert_eq!(warnings(10, |tick| tick != 250), []);
}

#[test]
fn searches_go_round_in_turn_and_start_over_when_some_are_left() {
    let mut budget = SearchBudget::default();
    let mut served = |wanted: u32| {
        let mut served = Vec::new();
        budget.share(50, |index, searches| {
            if searches.left > 0 {
                searches.spend(wanted);
                served.push(index);
            }
        });
        served
    };
    assert_eq!(served(1), Vec::from_iter(0..32));
    assert_eq!(served(1), Vec::from_iter((32..50).chain(0..14)));
    assert_eq!(served(0)[0], 14);
    assert_eq!(served(1), Vec::from_iter(0..32));
}
