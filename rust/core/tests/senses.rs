//! The batch against brute force, and the promises of memory and scheduling.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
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
                    Change::Forgotten(_) => panic!("it has no memory"),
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
    fn a_ray_budget_starves_no_sensor(
        costs in prop::collection::vec(1_usize..20, 1..60),
        budget in 1_usize..40,
    ) {
        let mut timers: Vec<_> = (0..costs.len() as u32).map(Timer::new).collect();
        for _ in 0..200 {
            timers.iter_mut().for_each(|timer| assert!(timer.advance(1.0 / 60.0)));
            let mut queue: Vec<_> = timers.iter().map(Timer::waited).zip(0..).collect();
            let spent = share_rays(&mut queue, budget, |sensor: usize| {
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
    let mut timers: Vec<_> = (0..600).map(Timer::new).collect();
    timers.iter_mut().for_each(|timer| timer.set_interval(0.1));
    for tick in 0..60 {
        let due = (timers.iter_mut()).filter_map(|t| t.advance(1.0 / 60.0).then(|| t.served()));
        let expected = if tick == 0 { 600..=600 } else { 95..=105 };
        assert!(expected.contains(&due.count()), "tick {tick}");
    }
}
