//! Those who follow one target, or go to one point.

use glam::{Vec2, vec2};
use wits_core::movement::{Event, Leader, Status};

use crate::scene::{DELTA, Order, Scene, lift};

#[test]
fn followers_from_one_side_close_round_their_target() {
    for (seed, is_solid) in [(0, true), (1, true), (2, false), (3, false)] {
        let mut scene = Scene::new(seed, is_solid, |_| false);
        scene.target = scene.add(Vec2::ZERO, Order::None).at;
        for index in 0..8u8 {
            let at = vec2(f32::from(index % 3) - 10.0, f32::from(index / 3) - 1.0) * 1.3;
            scene.add(at, Order::Follow).motor.settings.stop_distance = 1.5;
        }
        scene.run(10.0);
        let in_reach = scene
            .walkers
            .iter()
            .filter(|it| it.motor.status() == Status::Arrived);
        let in_reach = in_reach.count();
        assert!(in_reach >= 7, "seed {seed}: {in_reach} are in reach");
        assert!(
            scene.walkers.iter().all(|it| it.step == Vec2::ZERO),
            "seed {seed}"
        );
    }
}

#[test]
fn a_follower_keeps_the_pace_of_a_slower_target() {
    for (acceleration, keep_apart) in [(0.0, true), (20.0, true), (0.0, false)] {
        let mut scene = Scene::new(0, false, |_| false);
        let settings = &mut scene.add(vec2(-24.0, 0.0), Order::Follow).motor.settings;
        (settings.stop_distance, settings.acceleration) = (2.0, acceleration);
        settings.keep_apart = keep_apart;
        scene.target = vec2(-20.0, 0.0);
        for tick in 0..600 {
            scene.target.x += 2.3 * DELTA;
            scene.tick();
            let speed = scene.walkers[0].step.length() / DELTA;
            assert!(
                tick < 180 || (speed - 2.3).abs() < 0.2,
                "{speed} m/s in tick {tick}"
            );
        }
        assert_eq!(scene.walkers[0].events, [Event::Arrived]);
    }
}

#[test]
fn nobody_arrives_behind_a_line_whose_front_is_taken_away() {
    let mut scene = Scene::new(0, false, |at| !(0.0..1.5).contains(&at.y));
    let goal = vec2(20.0, 0.75);
    for index in 0..40u8 {
        scene.add(
            vec2(15.0 - f32::from(index) * 1.1, 0.75),
            Order::Point(goal),
        );
    }
    let mut arrivals = Vec::new();
    while !scene.walkers.is_empty() {
        scene.tick();
        assert!(scene.seconds < 120.0, "{} are left", scene.walkers.len());
        let arrived = scene.walkers.iter().filter(|it| it.order == Order::None);
        for (index, walker) in arrived.enumerate().skip(arrivals.len()) {
            let room = 2.5 + index as f32 * 1.5;
            assert!(
                walker.at.distance(goal) < room,
                "{} behind {index}",
                walker.at
            );
            arrivals.push(scene.seconds);
        }
        // Each is removed a second after it has arrived.
        if arrivals
            .first()
            .is_some_and(|time| scene.seconds > time + 1.0)
        {
            arrivals.remove(0);
            scene.walkers.remove(0);
        }
    }
}

#[test]
fn a_companion_backs_out_of_a_corridor_before_its_leader() {
    for order in [Order::None, Order::Follow] {
        let mut scene = Scene::new(0, true, |at| {
            at.x.abs() < 4.0 && !(0.0..1.5).contains(&at.y)
        });
        scene
            .add(vec2(0.0, 0.75), order)
            .motor
            .settings
            .stop_distance = 2.0;
        scene.target = vec2(2.0, 0.75);
        while scene.target.x > -9.0 {
            scene.target.x -= 3.0 * DELTA;
            let position = lift(scene.target);
            scene.walkers[0].motor.set_leader(Some(Leader {
                position,
                radius: 0.5,
            }));
            scene.tick();
            let distance = scene.walkers[0].at.distance(scene.target);
            assert!(
                distance > 0.95,
                "{distance} m from a leader at {}",
                scene.target
            );
        }
        assert!(
            scene.walkers[0].at.x > scene.target.x,
            "it has not let the leader by"
        );
    }
}
