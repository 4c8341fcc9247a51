//! Getting past those who stand, and past obstacles.

use glam::{Vec2, Vec3, vec2};
use wits_core::movement::{Event, Layers, Obstacle, Status};

use crate::scene::{Order, Scene};

fn has_door(at: Vec2) -> bool {
    at.x.abs() < 0.5 && !(0.0..1.5).contains(&at.y)
}

#[test]
fn a_walker_goes_round_a_parked_squad_by_the_short_way() {
    for (seed, is_solid) in [(0, true), (1, false)] {
        let mut scene = Scene::new(seed, is_solid, |_| false);
        for index in 0..49u8 {
            let place = vec2(f32::from(index % 7), f32::from(index / 7)) - 3.0;
            scene.add(place * 1.2, Order::None);
        }
        scene.add(vec2(-12.0, 0.3), Order::Point(vec2(12.0, 0.0)));
        let way_round = 2.0 * vec2(8.4, 4.6).length() + 7.2;
        let seconds = scene.finish(20.0);
        assert!(seconds < way_round / 4.0 * 1.1, "{seconds} s");
        assert!(scene.closest > 0.95, "{}", scene.closest);
    }
}

#[test]
fn one_who_makes_way_leaves_a_door_and_goes_back() {
    for (seed, is_solid) in [(0, true), (1, true), (2, false)] {
        let mut scene = Scene::new(seed, is_solid, has_door);
        let guard = scene.add(vec2(0.0, 0.75), Order::None);
        guard.motor.makes_way = true;
        let post = guard.at;
        scene.add(vec2(-6.0, 0.75), Order::Point(vec2(6.0, 0.75)));
        assert!(scene.finish(20.0) < 4.5, "seed {seed}: {} s", scene.seconds);
        scene.run(4.0);
        let guard = &scene.walkers[0];
        assert!(guard.at.distance(post) < 0.1, "seed {seed}: {}", guard.at);
        assert!(guard.events.is_empty() && guard.motor.status() == Status::Idle);
        assert!(scene.closest > 0.95 && !guard.motor.is_aside());
    }
}

#[test]
fn a_body_is_stuck_before_a_guard_in_a_door_and_a_plain_node_slips_by() {
    for (is_solid, event) in [(true, Event::Stuck), (false, Event::Arrived)] {
        let mut scene = Scene::new(0, is_solid, has_door);
        scene.add(vec2(0.0, 0.75), Order::None);
        scene.add(vec2(-6.0, 0.75), Order::Point(vec2(6.0, 0.75)));
        scene.run(8.0);
        assert_eq!(scene.walkers[1].events, [event]);
    }
}

#[test]
fn a_walker_arrives_beside_one_who_stands_on_its_goal() {
    for is_solid in [true, false] {
        let mut scene = Scene::new(0, is_solid, |_| false);
        scene.add(Vec2::ZERO, Order::None);
        scene.add(vec2(-6.0, 0.0), Order::Point(Vec2::ZERO));
        assert!(scene.finish(10.0) < 3.5, "{} s", scene.seconds);
        assert_eq!(scene.walkers[1].events, [Event::Arrived]);
        assert!(scene.walkers[1].at.length() < 1.3 && scene.closest > 0.95);
    }
}

#[test]
fn shaking_on_the_spot_is_being_stuck() {
    let mut scene = Scene::new(0, true, |_| false);
    scene.add(Vec2::ZERO, Order::Point(vec2(9.0, 0.0)));
    for tick in 0..180 {
        scene.tick();
        scene.walkers[0].at = vec2(0.0, if tick % 2 == 0 { 0.4 } else { -0.4 });
    }
    assert_eq!(scene.walkers[0].events, [Event::Stuck]);
}

#[test]
fn being_thrown_back_again_and_again_is_being_stuck() {
    let mut scene = Scene::new(0, true, |_| false);
    scene.add(Vec2::ZERO, Order::Point(vec2(9.0, 0.0)));
    for _ in 0..60 {
        scene.run(0.5);
        scene.walkers[0].at = Vec2::ZERO;
    }
    assert_eq!(scene.walkers[0].events, [Event::Stuck]);
}

#[test]
fn movers_on_different_floors_ignore_each_other() {
    let mut scene = Scene::new(0, true, |_| false);
    scene.add(Vec2::ZERO, Order::None).height = 2.5;
    scene
        .add(vec2(6.0, 0.0), Order::Point(vec2(-6.0, 0.0)))
        .height = -2.5;
    scene.add(vec2(-6.0, 0.0), Order::Point(vec2(6.0, 0.0)));
    for _ in 0..180 {
        scene.tick();
        assert!(scene.walkers.iter().all(|it| it.at.y.abs() < 0.06));
    }
    assert_eq!(scene.count(Event::Arrived), 2);
}

#[test]
fn a_walker_goes_round_an_obstacle_of_any_outline() {
    let cup = [
        (-2, -3),
        (2, -3),
        (2, 3),
        (-2, 3),
        (-2, 2),
        (1, 2),
        (1, -2),
        (-2, -2),
    ];
    let outlines: [(&[(i8, i8)], f32); 4] = [
        (&[(0, 0)], 2.0),
        (&[(0, -3), (0, 3)], 0.2),
        (&[(-1, -2), (1, -2), (1, 2), (-1, 2)], 0.0),
        (&cup, 0.0),
    ];
    for (points, radius) in outlines {
        let mut scene = Scene::new(0, false, |_| false);
        scene.crowd.obstacles.push(Obstacle {
            outline: points
                .iter()
                .map(|it| vec2(it.0.into(), it.1.into()))
                .collect(),
            radius,
            height: 1.0,
            ..Obstacle::default()
        });
        scene.add(vec2(-9.0, 0.0), Order::Point(vec2(9.0, 0.0)));
        let mut widest = 0.0_f32;
        while scene.count(Event::Arrived) == 0 {
            scene.tick();
            widest = widest.max(scene.walkers[0].at.y.abs());
            assert!(scene.seconds < 6.5, "{points:?}");
        }
        let edge = points.iter().map(|it| f32::from(it.1)).fold(0.0, f32::max) + radius;
        assert!(widest > edge + 0.45, "{points:?}: {widest}");
    }
}

#[test]
fn the_outline_of_a_box_is_its_four_corners() {
    let corners = (0..8u8).map(|it| Vec3::from([1, 2, 4].map(|bit| f32::from(it & bit))));
    let obstacle = Obstacle::around(corners.chain([Vec3::splat(0.5)]), 0.0);
    let expected = [
        vec2(0.0, 0.0),
        vec2(1.0, 0.0),
        vec2(1.0, 4.0),
        vec2(0.0, 4.0),
    ];
    assert_eq!(obstacle.outline[..], expected);
    assert_eq!((obstacle.bottom, obstacle.height), (0.0, 2.0));
    let ball = Obstacle::around([Vec3::ZERO, Vec3::Y].into_iter(), 0.5);
    assert_eq!((&ball.outline[..], ball.height), (&[Vec2::ZERO][..], 2.0));
}

#[test]
fn a_walker_minds_only_the_obstacles_in_its_avoidance_mask() {
    for (mask, goes_round) in [(0b001, false), (0b011, true), (0, false)] {
        let mut scene = Scene::new(0, false, |_| false);
        scene.crowd.obstacles.push(Obstacle {
            outline: [Vec2::ZERO].into_iter().collect(),
            radius: 2.0,
            height: 1.0,
            layers: Layers::Avoidance(0b110),
            ..Obstacle::default()
        });
        let walker = scene.add(vec2(-6.0, 0.0), Order::Point(vec2(6.0, 0.0)));
        walker.motor.set_avoidance_mask(mask);
        scene.run(1.5);
        assert_eq!(scene.walkers[0].at.length() > 2.4, goes_round, "{mask}");
    }
}
