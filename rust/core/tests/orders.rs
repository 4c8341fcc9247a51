//! A mover's orders, signals, ground and links, driven as a host drives them.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, Vec2, Vec3, vec3};
use wits_core::movement::*;
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::graph::Graph;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, LevelGrid, NavMap, Style};

const DELTA: f32 = 1.0 / 60.0;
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
    flow: FlowGoals,
    target: Option<Vec3>,
    target_is_freed: bool,
    is_awaited: bool,
    bodies_are_blocked: bool,
    crowd: Crowd,
    targets: Targets,
    budget: SearchBudget,
    searches: u32,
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
        let has_navmesh = self.navmesh.is_some();
        let grounds = Grounds {
            grids: &self.grids,
            has_navmesh: &|| has_navmesh,
        };
        for (mover, position) in &mut self.movers {
            mover.begin_tick(DELTA, |_| self.is_awaited);
            mover.stand_at(*position, &mut self.crowd);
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
            let ((mover, position), before) = (&mut self.movers[index], *searches);
            let around = Surroundings {
                delta: DELTA,
                grounded: true,
                solid: false,
                crowd: &self.crowd,
                targets: &self.targets,
                searches,
                navmesh: self.navmesh.as_ref().map(|mesh| mesh as _),
                graph: None,
                flow: Some(&mut self.flow),
            };
            if let Action::Move(motion) = mover.step(around, |_| !self.target_is_freed)
                && !self.bodies_are_blocked
            {
                *position += motion.velocity * DELTA;
            }
            self.searches += before - *searches;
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
            if *searches > 0 {
                *searches -= wanted;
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

#[test]
fn a_body_turns_the_short_way_at_its_speed_and_keeps_its_scale() {
    let motion = TURNING.motion(Vec3::ZERO, Vec2::NEG_Y, DELTA);
    let (mut front, mut angles) = (Vec2::X * 2.0, Vec::new());
    while let Some(turn) = motion.turn(front) {
        front = turn.apply(front.x, front.y).into();
        angles.push(-front.to_angle().to_degrees().round() as i32);
    }
    assert_eq!(angles, [12, 24, 36, 48, 60, 72, 84, 90]);
    assert!((front.length() - 2.0).abs() < 1e-5);
    assert!(
        Motion {
            max_turn: 0.0,
            ..motion
        }
        .turn(Vec2::X)
        .is_none()
    );
}

#[test]
fn a_facing_offset_turns_opposite_ways_in_2d_and_3d() {
    for (is_2d, facing) in [(true, Vec2::NEG_Y), (false, Vec2::Y)] {
        let turning = Turning {
            facing_offset: 90.0,
            is_2d,
            ..TURNING
        };
        assert!(
            turning
                .motion(Vec3::ZERO, Vec2::X, DELTA)
                .facing
                .abs_diff_eq(facing, 1e-6)
        );
    }
}

#[test]
fn a_grounded_body_keeps_its_own_fall() {
    let motion = TURNING.motion(vec3(1.0, 9.0, 2.0), Vec2::ZERO, DELTA);
    assert_eq!(
        motion.grounded_velocity(-1.0, -10.0, 0.5),
        vec3(1.0, -6.0, 2.0)
    );
}

/// The ground of a mover that has been in its world for a while, and goes between these places.
fn ground(
    mover: &mut Mover<u8>,
    [from, to]: [f32; 2],
    grids: &[LevelGrid],
    has_navmesh: bool,
    assigned: Assigned<GridState>,
) -> GroundKind {
    (0..2).for_each(|_| mover.begin_tick(DELTA, |_| false));
    if mover.order() != Some(&Order::Flow(1)) {
        mover.move_to(at(to));
    }
    mover.stand_at(at(from), &mut Crowd::default());
    let grounds = Grounds {
        grids,
        has_navmesh: &|| has_navmesh,
    };
    mover
        .choose_ground(grounds, assigned, |state| state)
        .unwrap()
}

#[test]
fn each_navigation_setting_takes_its_own_ground() {
    use GroundKind::*;
    let (baked, unbaked) = (grids(floor([]), false), [LevelGrid::default()]);
    for (navigation, expected) in [
        (Navigation::Auto, [Grid, Pending, Navmesh, Open]),
        (Navigation::Grid, [Grid, Pending, Pending, Pending]),
        (Navigation::Navmesh, [Navmesh, Navmesh, Navmesh, Pending]),
        (Navigation::Straight, [Open; 4]),
    ] {
        let mut mover = Mover::new(SETTINGS, TURNING);
        mover.navigation = navigation;
        let worlds = [
            (&baked[..], true),
            (&unbaked, true),
            (&[], true),
            (&[], false),
        ];
        let chosen = worlds
            .map(|(grids, mesh)| ground(&mut mover, [0.0, 1.0], grids, mesh, nothing_assigned()));
        assert_eq!(chosen, expected, "{navigation:?}");
    }
}

#[test]
fn an_assigned_ground_comes_before_the_worlds() {
    let mut mover = Mover::new(SETTINGS, TURNING);
    let choose = |mover: &mut _, has_graph, state| {
        let assigned = Assigned {
            has_graph,
            nav_grid: Some(state),
            ..nothing_assigned()
        };
        ground(mover, [0.0, 1.0], &[], true, assigned)
    };
    assert_eq!(
        choose(&mut mover, false, GridState::Baked(floor([]))),
        GroundKind::Grid
    );
    assert_eq!(
        choose(&mut mover, false, GridState::Unbaked),
        GroundKind::Pending
    );
    assert_eq!(
        choose(&mut mover, false, GridState::Freed),
        GroundKind::Navmesh
    );
    assert_eq!(
        choose(&mut mover, true, GridState::Baked(floor([]))),
        GroundKind::Graph
    );
    mover.follow_field(1);
    assert_eq!(
        choose(&mut mover, true, GridState::Baked(floor([]))),
        GroundKind::Grid
    );
}

#[test]
fn outside_a_grid_a_mover_takes_the_navmesh_or_open_ground() {
    let mut mover = Mover::new(SETTINGS, TURNING);
    let mut choose = |trip, is_open_ended, mesh| {
        let grids = grids(floor([IVec2::ZERO]), is_open_ended);
        ground(&mut mover, trip, &grids, mesh, nothing_assigned())
    };
    assert_eq!(choose([5.0, 20.0], false, true), GroundKind::Grid);
    assert_eq!(choose([-20.0, 20.0], false, true), GroundKind::Navmesh);
    assert_eq!(choose([5.0, 20.0], false, true), GroundKind::Navmesh);
    assert_eq!(choose([20.0, 5.0], true, false), GroundKind::Open);
    assert_eq!(choose([20.0, -5.0], true, false), GroundKind::Grid);
    assert_eq!(choose([20.0, 5.0], false, false), GroundKind::Grid);
}

#[test]
fn a_new_mover_waits_one_tick_for_a_navmesh() {
    let mut world = World::new();
    world.mover().move_to(at(9.0));
    for _ in 0..2 {
        for status in [Status::Waiting, Status::Moving] {
            world.run(1);
            assert_eq!(world.mover().motor.status(), status);
        }
        world.mover().enter_world();
    }
}

#[test]
fn a_navmesh_plan_keeps_the_bodys_height_and_tolerates_a_goal_beside_the_mesh() {
    let (mesh, mut height) = (Islands::default(), None);
    let mut planner = OnNavmesh::new(&mesh, &SETTINGS, &mut height);
    let mut plan = |y, to| planner.plan(Vec3::Y * y, None, to);
    assert_eq!(
        (plan(1.0, at(1.0)), mesh.queries.get()),
        (Plan::NotReady, 0)
    );
    mesh.iteration.set(1);
    let steps = |y| vec![Step::Walk(Vec3::Y * y), Step::Walk(vec3(2.0, y, 0.0))];
    assert_eq!(plan(1.0, at(2.9)), Plan::Complete(steps(1.0)));
    assert_eq!(plan(0.8, at(3.1)), Plan::Partial(steps(1.0)));
    assert_eq!(plan(2.0, vec3(2.0, 3.0, 0.0)), Plan::Partial(steps(2.0)));
}

#[test]
fn a_graph_route_does_not_turn_back_along_an_edge() {
    let mut graph = Graph::default();
    (0..3).for_each(|id| graph.add_point(id, at(id as f32 * 10.0)));
    graph.connect(0, 1, None).unwrap();
    let steps = |xs: &[f32]| xs.iter().map(|x| Step::Walk(at(*x))).collect();
    let plan = |from, to| OnGraph(&graph).plan(at(from), None, at(to));
    assert_eq!(plan(3.0, 12.0), Plan::Complete(steps(&[10.0, 12.0])));
    assert_eq!(plan(-3.0, 20.0), Plan::Partial(steps(&[0.0, 10.0])));
}

#[test]
fn a_link_is_crossed_straight_without_plans_or_pushes() {
    let mut world = World::on_a_link();
    world.add(vec3(4.0, 0.0, 0.3));
    world.navmesh.as_ref().unwrap().queries.set(0);
    while world.position().x < 5.9 {
        assert_eq!((world.run(1), world.position().z), (vec![], 0.0));
        let mesh = world.navmesh.as_ref().unwrap();
        mesh.iteration.set(mesh.iteration.get() + 1);
        assert_eq!(mesh.queries.get(), 0);
    }
    assert_eq!(world.run(100), [Event::Arrived]);
    assert!(world.position().distance(at(9.0)) <= 0.25);
}

#[test]
fn a_new_order_waits_for_the_end_of_a_link() {
    let mut world = World::on_a_link();
    world.mover().move_to(Vec3::ZERO);
    world.run(45);
    assert!(world.position().x > 5.5);
    assert_eq!(world.run(200), [Event::Arrived]);
    assert!(world.position().length() <= 0.25);
}

#[test]
fn a_link_is_given_up_by_a_mover_that_is_stopped_teleported_or_stuck() {
    let causes: [fn(&mut World); 3] = [
        |world| world.mover().stop(),
        |world| world.movers[0].1 = at(15.0),
        |world| {
            world.bodies_are_blocked = true;
            assert_eq!(world.run(140), [Event::Stuck]);
        },
    ];
    for cause in causes {
        let mut world = World::on_a_link();
        cause(&mut world);
        world.run(1);
        assert_eq!(world.mover().motor.route().link(), None);
    }
}
