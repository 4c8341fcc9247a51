//! Breakable walls on seeded random levels: what ways through them cost, and movers that take them.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use wits_core::movement::{
    Chase, Crowd, Event, Goal, Ground, Motor, Searches, Settings, Status, Tick,
};
use wits_core::nav::flow::FlowField;
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Override, Style};

const DELTA: f32 = 1.0 / 60.0;
const SIZE: IVec2 = ivec2(30, 18);

fn open_ground(is_hex: bool) -> NavMap {
    let down = if is_hex {
        Vec2::new(0.5, 0.866)
    } else {
        Vec2::Y
    };
    let lattice = Lattice::new(Vec2::ZERO, Vec2::X, down, is_hex).unwrap();
    let block = Block::around([IVec2::ZERO, SIZE - 1]);
    NavMap::new(Cells::filled(lattice, block, Kind::Floor), Style::default())
}

/// A cost makes the wall breakable.
fn build(map: &mut NavMap, cell: IVec2, cost: Option<f32>) {
    let kind = Kind::Wall;
    edit(map, cell, Some(Override { kind, cost }));
}

fn edit(map: &mut NavMap, cell: IVec2, wanted: Option<Override>) {
    if let Some(edited) = map.with_override(cell, wanted) {
        *map = edited;
    }
}

fn any_cell(rng: &mut Rng) -> IVec2 {
    ivec2(rng.i32(0..SIZE.x), rng.i32(0..SIZE.y))
}

/// Bellman and Ford's search for a body that fits one cell. No diagonal passes a wall's corner.
fn true_costs(map: &NavMap, goal: IVec2) -> HashMap<IVec2, f32> {
    let is_floor = |cell| map.kind(cell) == Kind::Floor;
    let (mut costs, mut changed) = (HashMap::from([(goal, 0.0)]), vec![goal]);
    while !changed.is_empty() {
        for to in std::mem::take(&mut changed) {
            for from in Block::around([to]).grown(1).cells() {
                let length = from.as_vec2().distance(to.as_vec2());
                let is_legal = (is_floor(from) || map.is_breakable(from))
                    && (length < 1.1 || is_floor(from.with_x(to.x)) && is_floor(to.with_x(from.x)));
                let cost = costs[&to] + length * map.weight(to);
                if is_legal && costs.get(&from).is_none_or(|known| cost < known - 1e-4) {
                    costs.insert(from, cost);
                    changed.push(from);
                }
            }
        }
    }
    costs
}

#[test]
fn fields_and_routes_pay_for_the_walls_that_they_cross_and_other_paths_go_around() {
    for seed in 0..12 {
        let (rng, mut map) = (&mut Rng::with_seed(seed), open_ground(false));
        let (goal, mut flow) = (any_cell(rng), FlowGoals::default());
        flow.set_goals(vec![Place::Cell(goal)]);
        for _ in 0..5 {
            for _ in 0..90 {
                match (any_cell(rng), rng.u8(..5)) {
                    (cell, _) if cell == goal => {}
                    (cell, 0) => edit(&mut map, cell, None),
                    (cell, 1) => build(&mut map, cell, None),
                    (cell, _) => build(&mut map, cell, Some(rng.u8(1..12).into())),
                }
            }
            let truth = true_costs(&map, goal);
            for cell in map.cells().block().cells() {
                let cost = flow.cost(&map, 0.0, Place::Cell(cell)).min(1e6);
                let expected = truth.get(&cell).copied().unwrap_or(1e6);
                assert!((cost - expected).abs() < 0.01, "seed {seed}, {cell}");
            }
            let starts = (0..12).map(|_| any_cell(rng));
            for from in starts.filter(|cell| map.kind(*cell) == Kind::Floor) {
                let route =
                    (map.walkable_area(0.0)).route(from.as_vec2(), goal.as_vec2(), 0.05, false);
                assert_eq!(route.is_some(), truth.contains_key(&from));
                let legs = route.iter().flat_map(|route| route.points.windows(2));
                let mut cost = 0.0;
                for leg in legs {
                    let ends = [leg[0], leg[1]].map(|at| at.round().as_ivec2());
                    let length = leg[0].distance(leg[1]);
                    match ends.iter().any(|cell| map.is_breakable(*cell)) {
                        true => assert!(length < 1.5),
                        false => assert!(map.cells().sees(leg[0], leg[1]), "seed {seed}"),
                    }
                    cost += length * map.weight(ends[1]);
                }
                assert!(
                    cost <= truth.get(&from).unwrap_or(&0.0) + 0.01,
                    "seed {seed}"
                );
                let [from, to] = [from, goal].map(|cell| map.cell_to_world(cell));
                for route in map.route(from, to, 0.0, false).iter() {
                    assert!((route.points.windows(2)).all(|leg| map.cells().sees(leg[0], leg[1])));
                }
            }
        }
    }
}

#[test]
fn edited_areas_of_wide_bodies_equal_those_made_afresh() {
    for seed in 0..20 {
        let (rng, mut map) = (&mut Rng::with_seed(seed), open_ground(seed % 3 == 0));
        let radius = 0.3 + rng.f32() * 1.6;
        map.walkable_area(radius);
        for _ in 0..150 {
            let cost = (rng.u8(..6) > 0).then(|| f32::from(rng.u8(1..9)));
            build(&mut map, any_cell(rng), cost);
            edit(&mut map, any_cell(rng), None);
        }
        let fresh = open_ground(seed % 3 == 0).with_overrides_of(Some(&map));
        let [edited, fresh] = [&map, &fresh].map(|map| map.walkable_area(radius));
        let read = |nodes: &Cells, at| {
            (nodes.is_floor(at)).then(|| (nodes.weight(at), nodes.is_breakable(at)))
        };
        for node in map.cells().block().cells() {
            assert_eq!(read(edited.nodes(), node), read(fresh.nodes(), node));
        }
    }
}

#[test]
fn a_wide_body_pays_once_for_each_wall_that_it_must_break() {
    for (radius, walls) in [(0.4, 1.0), (0.9, 2.0), (1.2, 3.0)] {
        let (mut map, from, to) = (open_ground(false), ivec2(5, 9), Vec2::new(25.0, 9.0));
        let cost = |map: &NavMap| FlowField::toward(map.walkable_area(radius), &[to]).cost(from);
        let before = cost(&map);
        (0..SIZE.y).for_each(|y| build(&mut map, ivec2(15, y), Some(11.0)));
        let share = (cost(&map) - before) / (10.0 * walls);
        assert!((0.75..1.01).contains(&share), "{radius}: {share}");
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Order {
    Point,
    Field,
    Chase,
}

/// Two ragged lines of breakable walls seal the goal off. Each wall falls a second after its signal.
fn besiege(seed: u64, order: Order, count: u32) {
    let (rng, is_hex) = (&mut Rng::with_seed(seed), seed % 5 == 4);
    let mut map = open_ground(is_hex);
    // Where the two lines meet, one wall may be all that is in the way.
    let mut least_walls = 2;
    for mut x in [11, 19] {
        for y in 0..SIZE.y {
            for thickness in 0..=i32::from(is_hex || rng.u8(..4) == 0) {
                if map.is_breakable(ivec2(x + thickness, y)) {
                    least_walls = 1;
                }
                build(
                    &mut map,
                    ivec2(x + thickness, y),
                    Some(rng.u8(2..40).into()),
                );
            }
            x = (x + rng.i32(-1..=1)).clamp(9, 22);
        }
    }
    let settings = Settings {
        speed: 4.0 + rng.f32() * 8.0,
        stop_distance: 0.3,
        radius: if count > 1 {
            0.35
        } else {
            0.1 + rng.f32().powi(2) * 1.7
        },
        keep_apart: true,
        allow_partial_path: true,
        stuck_time: 2.0,
        ..Settings::default()
    };
    let goal = map.cell_to_world(ivec2(27, rng.i32(3..15)));
    let start = |id: u32| {
        let cell = ivec2(3 + id as i32 % 4, 3 + (id as i32 / 4 + seed as i32) % 12);
        (Motor::new(id, settings), map.cell_to_world(cell), false)
    };
    let mut walkers = Vec::from_iter((0..count).map(start));
    let (mut flow, mut chase, mut crowd) =
        (FlowGoals::default(), Chase::default(), Crowd::default());
    flow.set_goals(vec![Place::Point3D(goal)]);
    let (mut told, mut falls) = (Vec::new(), Vec::new());
    let mut searches_made = 0;
    let case = format!("seed {seed}, {order:?}, radius {}", settings.radius);
    for time in 0..6000 {
        let area = map.walkable_area(settings.radius);
        let places = Vec::from_iter(walkers.iter().map(|it| it.1.xz()));
        let wanted = match order {
            Order::Point => Goal::Point(goal),
            Order::Field => Goal::Field(flow.field_on(&map, &area)),
            Order::Chase => {
                chase.update(&area, goal.xz(), &places);
                Goal::Target(goal, Some(&chase))
            }
        };
        (walkers.iter().filter(|it| !it.2)).for_each(|it| crowd.add(it.0.body(it.1)));
        crowd.index();
        let mut searches = Searches::new(32);
        for (id, (motor, position, is_done)) in walkers.iter_mut().enumerate().filter(|it| !it.1.2)
        {
            let (was_blocked, mut tick) = (
                motor.blocking_cell(),
                Tick {
                    delta: DELTA,
                    position: *position,
                    grounded: true,
                    solid: false,
                    in_air: false,
                    ground: Ground::Grid(&map, &area),
                    crowd: &crowd,
                    searches: &mut searches,
                },
            );
            match motor.step(wanted, &mut tick) {
                Some(Event::Blocked) => {
                    let cell = motor.blocking_cell().unwrap();
                    assert!(map.is_breakable(cell), "{case}");
                    assert!(area.gap_to(cell, position.xz()) <= settings.radius + 1.01);
                    assert!(
                        count > 1 || !told.contains(&(id, cell)),
                        "{case}: told twice"
                    );
                    told.push((id, cell));
                    falls.push((time + 60, cell));
                }
                Some(Event::Arrived) => {
                    assert!(position.distance(goal) < 3.0, "{case}: arrived early");
                    *is_done = true;
                }
                Some(Event::Stuck) if count > 1 => {}
                event => assert_eq!(event, None, "{case} at {position}"),
            }
            if count == 1 && was_blocked.is_some_and(|cell| map.is_breakable(cell)) {
                assert_eq!(motor.status(), Status::Blocked, "{case}");
                assert_eq!(motor.velocity(), Vec3::ZERO);
            }
            *position += motor.velocity() * DELTA;
            assert!(map.is_walkable(*position), "{case}: in a wall");
        }
        searches_made += 32 - searches.left as usize;
        for (_, cell) in falls.extract_if(.., |fall| fall.0 == time) {
            edit(&mut map, cell, None);
        }
        if walkers.iter().all(|it| it.2) {
            assert!(
                count > 1 || searches_made <= 2 + 2 * told.len(),
                "{case}: it searches while it waits"
            );
            return assert!(told.len() >= least_walls, "{case}: {told:?}");
        }
    }
    let left = walkers.iter().filter(|it| !it.2);
    let left =
        Vec::from_iter(left.map(|it| (it.0.status(), it.1.xz(), it.0.route().points().next())));
    panic!("{case}: these never arrive: {left:?}");
}

#[test]
fn a_mover_of_any_size_stops_at_each_wall_tells_of_it_once_and_goes_on() {
    for seed in 0..60 {
        for order in [Order::Point, Order::Field, Order::Chase] {
            besiege(seed, order, 1);
        }
    }
}

#[test]
fn a_crowd_waits_behind_a_wall_without_arriving_there() {
    for seed in 0..10 {
        for order in [Order::Point, Order::Field, Order::Chase] {
            besiege(seed, order, 24);
        }
    }
}
