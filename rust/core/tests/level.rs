//! A baked level's answers against brute force, on sheared squares and hexagons.

use fastrand::Rng;
use glam::{IVec2, Mat2, Vec2, Vec3Swizzles};
use wits_core::movement::{Crowd, Goal, Ground, Motor, Searches, Settings, Status, Tick};
use wits_core::nav::flow::FlowField;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Style};

fn random_map(random: &mut Rng, blocked: u32) -> NavMap {
    let hex = random.bool();
    let shear = if hex {
        0.5
    } else {
        [0.0, 0.3][random.usize(..2)]
    };
    let turn = Mat2::from_angle(random.f32() * 6.3);
    let (x, y) = (
        turn * Vec2::X,
        turn * Vec2::new(shear, 0.8 + random.f32() * 0.4),
    );
    let lattice = Lattice::new(Vec2::new(-7.0, 31.0), x, y, hex).unwrap();
    let block = Block::around([IVec2::splat(-9), IVec2::splat(12)]);
    let mut cells = Cells::filled(lattice, block, Kind::Floor);
    for cell in block.cells() {
        if random.u32(..100) < blocked {
            cells.set_kind(cell, [Kind::Wall, Kind::Pit][random.usize(..2)]);
        }
    }
    NavMap::new(cells, Style::default())
}

fn random_point(random: &mut Rng, map: &NavMap) -> Vec2 {
    let local = Vec2::new(random.f32(), random.f32()) * 25.0 - 11.0;
    map.cells().lattice().to_world(local)
}

/// Whether any of many points on and around the line lies in such a cell.
fn touches(map: &NavMap, from: Vec2, to: Vec2, radius: f32, is: impl Fn(Kind) -> bool) -> bool {
    let count = (from.distance(to) * 50.0) as u32 + 1;
    (0..=count).any(|step| {
        let at = from.lerp(to, step as f32 / count as f32);
        let mut around = (0..32).map(|i| at + Vec2::from_angle(i as f32 * 0.19635) * radius);
        let hits = |point| is(map.kind(map.world_to_cell(map.lift(point))));
        hits(at) || (radius > 0.0 && around.any(hits))
    })
}

#[test]
fn sight_is_blocked_by_walls_and_nothing_else() {
    let mut random = Rng::with_seed(1);
    let mut seen = 0;
    for _ in 0..40 {
        let map = random_map(&mut random, 12);
        for _ in 0..50 {
            let [from, to] = [(); 2].map(|()| random_point(&mut random, &map));
            let sees = map.has_line_of_sight(map.lift(from), map.lift(to));
            let margin = if sees { 0.0 } else { 0.03 };
            assert_ne!(
                sees,
                touches(&map, from, to, margin, |kind| kind == Kind::Wall)
            );
            seen += u32::from(sees);
        }
    }
    assert!((400..1600).contains(&seen));
}

#[test]
fn a_route_keeps_a_body_off_the_walls() {
    let mut random = Rng::with_seed(2);
    let mut found = 0;
    for _ in 0..150 {
        let map = random_map(&mut random, 5);
        let radius = 0.1 + random.f32() * 0.9;
        let mut place = || map.nearest_walkable(map.lift(random_point(&mut random, &map)), radius);
        let (from, to) = (place().unwrap(), place().unwrap());
        let Some(route) = map.route(from, to, radius, false) else {
            continue;
        };
        assert!(route.points[route.points.len() - 1].distance(to.xz()) < radius * 0.1);
        for leg in route.points.windows(2) {
            // A step between two neighbours may round a corner closer.
            let step = leg[0].distance(leg[1]) < 1.9;
            let share = match (step, map.cells().lattice().is_hex()) {
                (true, true) => 0.45,
                (true, false) => 0.7,
                _ => 0.94,
            };
            let blocked = |kind| kind != Kind::Floor;
            assert!(!touches(&map, leg[0], leg[1], radius * share, blocked));
        }
        found += 1;
    }
    assert!(found > 100);
}

#[test]
fn a_sliding_body_never_enters_a_wall_at_any_speed() {
    let mut random = Rng::with_seed(3);
    for _ in 0..60 {
        let map = random_map(&mut random, 25);
        let radius = 0.1 + random.f32() * 0.3;
        let start = map.lift(random_point(&mut random, &map));
        let mut at = map.nearest_walkable(start, radius).unwrap().xz();
        let home = map.lift(at);
        for _ in 0..200 {
            let motion = Vec2::from_angle(random.f32() * 6.3) * random.f32().powi(3) * 9.0;
            at = map.cells().slide(at, motion, radius);
            assert!(!touches(&map, at, at, radius * 0.88, |kind| kind != Kind::Floor));
        }
        assert!(map.walking_distance(home, map.lift(at), 0.0).is_some());
    }
}

#[test]
fn a_field_spread_bit_by_bit_is_the_whole_one_and_reaches_what_a_search_does() {
    let mut random = Rng::with_seed(4);
    for _ in 0..20 {
        let map = random_map(&mut random, 35);
        let walkable_area = map.walkable_area(0.0);
        let goal = map
            .nearest_walkable(map.lift(random_point(&mut random, &map)), 0.0)
            .unwrap();
        let whole = FlowField::toward(walkable_area.clone(), &[goal.xz()]);
        let mut gradual = FlowField::new(walkable_area, &[goal.xz()]);
        while !gradual.is_whole() {
            gradual.spread(7);
        }
        for cell in map.cells_of(Kind::Floor) {
            assert_eq!(whole.cost(cell), gradual.cost(cell));
            let way = map.walking_distance(map.cell_to_world(cell), goal, 0.0);
            assert_eq!(whole.cost(cell).is_finite(), way.is_some());
        }
    }
}

#[test]
fn a_mover_of_any_size_gets_wherever_a_route_leads() {
    let mut random = Rng::with_seed(5);
    for trial in 0..600 {
        let radius = 0.1 + random.f32() * 1.1;
        let map = random_map(&mut random, (6.0 / radius) as u32 / 2 + 3);
        let mut place = || map.nearest_walkable(map.lift(random_point(&mut random, &map)), radius);
        let (Some(mut position), Some(goal)) = (place(), place()) else {
            continue;
        };
        if map.walking_distance(position, goal, radius).is_none() {
            continue;
        }
        let settings = Settings {
            speed: 3.0 + random.f32().powi(4) * 100.0,
            acceleration: 0.0,
            stop_distance: 0.0,
            radius,
            keep_apart: false,
            allow_partial_path: false,
            stuck_time: 1.0,
        };
        let (mut motor, walkable_area) = (Motor::new(trial, settings), map.walkable_area(radius));
        for _ in 0..3000 {
            let mut tick = Tick {
                delta: 0.02,
                position,
                grounded: true,
                solid: false,
                in_air: false,
                ground: Ground::Grid(&map, &walkable_area),
                crowd: &Crowd::default(),
                searches: &mut Searches::new(1),
            };
            if motor.step(Goal::Point(goal), &mut tick).is_some() {
                break;
            }
            position += motor.velocity() * 0.02;
        }
        assert_eq!(motor.status(), Status::Arrived, "trial {trial}");
        assert!(position.distance(goal) < radius * 0.2, "trial {trial}");
    }
}
