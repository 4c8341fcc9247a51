//! The batch against brute force, and the promises of memory and scheduling.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Style};
use wits_core::senses::*;

/// A round pillar at the origin.
struct Pillar;

impl Occluder for Pillar {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (from, way) = (from.xz(), (to - from).xz());
        let along = (-from.dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0);
        (from + way * along).length() > 5.0
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn place() -> impl Strategy<Value = Vec3> {
    let spread = prop_oneof![20 => Just(1.0_f32), 1 => Just(1e3), 1 => Just(1e12)];
    (-40.0_f32..40.0, -4.0_f32..4.0, -40.0_f32..40.0, spread)
        .prop_map(|(x, y, z, spread)| Vec3::new(x, y, z) * spread)
}

fn view() -> impl Strategy<Value = ViewSettings> {
    let or = |plain: f32, most: f32| prop_oneof![1 => Just(plain), 3 => 0.0..most];
    let radii = (or(f32::INFINITY, 30.0), or(0.0, 5.0), or(0.0, 9.0));
    let angles = (or(360.0, 360.0), or(0.0, 180.0), or(0.0, 90.0));
    (radii, angles).prop_map(|(radii, angles)| ViewSettings {
        radius: radii.0,
        close_radius: radii.1,
        radius_margin: radii.2,
        fov: angles.0,
        vertical_fov: angles.1,
        fov_margin: angles.2,
    })
}

/// By angles, in double precision. `slack` widens every limit, or narrows it when negative.
fn sees(view: &ViewSettings, eye: Vec3, yaw: f32, point: Vec3, kept: bool, slack: f64) -> bool {
    let margin = |margin: f32| if kept { f64::from(margin) } else { 0.0 };
    let radius = |radius: f32| f64::from(radius) + margin(view.radius_margin) + slack;
    let half = |angle: f32| (f64::from(angle) + margin(view.fov_margin)) / 2.0 + slack * 100.0;
    let offset = glam::DQuat::from_rotation_y(-f64::from(yaw)) * (point - eye).as_dvec3();
    let in_cone = if view.vertical_fov > 0.0 {
        let pitch = offset.y.atan2(offset.xz().length()).to_degrees();
        let turn = offset.z.atan2(offset.x).to_degrees();
        pitch.abs() <= half(view.vertical_fov) && turn.abs() <= half(view.fov)
    } else {
        offset.yz().length().atan2(offset.x).to_degrees() <= half(view.fov)
    };
    let is_close = view.close_radius > 0.0 && offset.length() <= radius(view.close_radius);
    offset.length() <= radius(view.radius) && (in_cone || is_close) && Pillar.is_clear(eye, point)
}

fn target(id: Id, position: Vec3) -> Target {
    Target {
        outline: None,
        id,
        body: id,
        position,
        centre: position,
        visibility: 1.0,
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_batch_equals_brute_force(
        sensors in prop::collection::vec((view(), place(), -3.2_f32..3.2), 1..200),
        ticks in prop::collection::vec(prop::collection::vec(place(), 0..80), 1..4),
        reach in 0.0_f32..50.0,
        threads: bool,
    ) {
        let mut watchers: Vec<_> = sensors.iter().map(|(view, eye, yaw)| {
            let mut watcher = Watcher::default();
            watcher.view = View::new(view);
            watcher.eye = Eye::new(*eye, Vec3::X.rotate_y(*yaw) * 3.0, Vec3::Y);
            (watcher, BTreeSet::new())
        }).collect();
        let mut targets = Targets::default();
        for points in ticks {
            targets.rebuild((0..).zip(&points).map(|(id, &point)| target(id, point)), reach);
            let jobs = (watchers.iter_mut())
                .map(|(watcher, _)| Job { watcher, targets: &targets, occluder: Some(&Pillar) });
            gather_all(jobs, threads);
            for ((watcher, announced), (view, eye, yaw)) in watchers.iter_mut().zip(&sensors) {
                let before = announced.clone();
                watcher.commit(&targets, &mut Vec::new(), |change| match change {
                    Change::Entered(id) => assert!(announced.insert(id)),
                    Change::Exited(id) => assert!(announced.remove(&id)),
                    Change::Forgotten(_) | Change::Glimpsed(_) => panic!("it has no memory"),
                });
                let polled: BTreeSet<_> = watcher.memory.noticed().map(|(id, _)| id).collect();
                prop_assert_eq!(&polled, &*announced);
                prop_assert!(polled.iter().all(|&id| id < points.len() as Id));
                for (id, &point) in (0..).zip(&points) {
                    let expected = |slack| sees(view, *eye, *yaw, point, before.contains(&id), slack);
                    prop_assert!([expected(-1e-3), expected(1e-3)].contains(&polled.contains(&id)));
                }
            }
        }
    }

    #[test]
    fn the_index_drops_no_target_whose_aim_point_is_in_view(
        (view, eye, yaw) in (view(), place(), -3.2_f32..3.2),
        bodies in prop::collection::vec((place(), -3.0_f32..3.0), 0..300),
        aims in prop::collection::vec(prop::array::uniform3(-4.0_f32..4.0), 0..3),
    ) {
        let all: Vec<_> = (0..).zip(bodies).map(|(id, (point, shift))| Target {
            centre: point + Vec3::new(shift, 1.0, 0.0),
            ..target(id, point)
        }).collect();
        let mut targets = Targets::default();
        targets.rebuild(all.clone(), 10.0);
        let mut watcher = Watcher::default();
        watcher.view = View::new(&view);
        watcher.eye = Eye::new(eye, Vec3::X.rotate_y(yaw), Vec3::Y);
        watcher.aim_points = aims.into_iter().map(Vec3::from).collect();
        let in_view = all.iter().filter(|target| watcher.could_see(target));
        let expected: Vec<_> = in_view.map(|target| target.id).collect();
        let job = Job { watcher: &mut watcher, targets: &targets, occluder: None };
        gather_all([job].into_iter(), false);
        watcher.commit(&targets, &mut Vec::new(), drop);
        let seen: Vec<_> = watcher.memory.noticed().map(|(id, _)| id).collect();
        prop_assert_eq!(seen, expected);
    }

    #[test]
    fn a_ray_budget_starves_no_sensor(
        costs in prop::collection::vec(1_usize..20, 1..60),
        budget in 1_usize..40,
    ) {
        let mut timers: Vec<_> = vec![Timer::default(); costs.len()];
        for _ in 0..200 {
            timers.iter_mut().for_each(|timer| assert!(timer.advance(1.0 / 60.0)));
            let mut queue: Vec<_> = timers.iter().map(Timer::waited).zip(0..).collect();
            let spent = share_rays(&mut queue, budget, |sensor: usize, _| {
                timers[sensor].served();
                costs[sensor]
            });
            prop_assert!(spent < budget + 20);
            prop_assert!(timers.iter().all(|timer| (timer.waited() as usize) < costs.len()));
        }
    }
}

#[test]
fn equal_intervals_spread_over_the_ticks() {
    let mut timers = vec![Timer::default(); 600];
    (0..)
        .zip(&mut timers)
        .for_each(|(number, timer)| timer.set_number(number));
    timers.iter_mut().for_each(|timer| timer.set_interval(0.1));
    for tick in 0..60 {
        let due = (timers.iter_mut()).filter_map(|t| t.advance(1.0 / 60.0).then(|| t.served()));
        let expected = if tick == 0 { 600..=600 } else { 95..=105 };
        assert!(expected.contains(&due.count()), "tick {tick}");
    }
}

#[test]
fn packed_walls_hide_what_the_map_hides() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut clear = 0;
    for round in 0..40 {
        let shear = Vec2::new((round % 2) as f32, 2.0);
        let lattice = Lattice::new(Vec2::new(3.0, -1.0), Vec2::X * 2.0, shear, false).unwrap();
        let size = IVec2::new(random.i32(1..200), random.i32(1..200));
        let block = Block::around([IVec2::splat(-7), size - 8]);
        let mut cells = Cells::filled(lattice, block, Kind::Floor);
        for cell in block.cells() {
            if random.usize(..10 + round * 5) == 0 {
                cells.set_kind(cell, [Kind::Wall, Kind::Pit][random.usize(..2)]);
            }
        }
        let style = Style {
            rough: round % 3 == 0,
            ..Style::default()
        };
        let map = Arc::new(NavMap::new(cells, style));
        let mut walls = MapWalls::new(Arc::clone(&map));
        walls.expect(1_000_000);
        for line in 0..1000 {
            let mut point = || Vec2::new(random.f32(), random.f32()) * (size + 4).as_vec2() - 9.5;
            let (from, to) = (point(), point());
            let ends = match line % 5 {
                0 => [from, Vec2::new(to.x, from.y)],
                1 => [from, Vec2::new(from.x, to.y)],
                2 => [from.round(), from.round() + (to.x / 8.0).round()],
                _ => [from, to],
            };
            let [from, to] = ends
                .map(|end| lattice.to_world(end))
                .map(|p| Vec3::new(p.x, 0.0, p.y));
            let expected = map.has_line_of_sight(from, to);
            assert_eq!(
                walls.is_clear(from, to),
                expected,
                "round {round}: {ends:?}"
            );
            clear += usize::from(expected);
        }
    }
    assert!((10_000..35_000).contains(&clear), "{clear}");
}

#[test]
fn threads_are_used_only_while_they_are_quicker() {
    let mut pace = Pace::default();
    let mut threaded_ticks = |sensors, alone, together| {
        let mut count = 0;
        for _ in 0..600 {
            pace.run(sensors, |threads| {
                count += u32::from(threads);
                if threads { together } else { alone }
            });
        }
        count
    };
    assert_eq!(threaded_ticks(1000, 0.004, 0.002), 0);
    assert!(threaded_ticks(5000, 0.004, 0.002) > 590);
    assert!(threaded_ticks(5000, 0.004, 0.009) <= 5);
    assert!(threaded_ticks(5000, 0.004, 0.002) > 470);
    assert_eq!(threaded_ticks(5000, 0.0005, 0.005), 1);
}
