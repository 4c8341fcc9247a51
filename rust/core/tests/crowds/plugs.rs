//! Doors that are plugged by what was not baked.

use glam::{Vec2, vec2};
use wits_core::movement::{Event, Obstacle};

use crate::navmesh::Baked;
use crate::scene::{Order, Scene};

/// The middles of three doors of 1.5 m, from the nearest.
const DOORS: [f32; 3] = [0.75, 9.75, -17.25];
const GOAL: Vec2 = vec2(8.0, 0.75);

/// Each way to be kept out, with the first `plugged` doors shut so, and a name for the case.
fn cases(plugged: usize) -> impl Iterator<Item = (Scene, String)> {
    (0..8).map(move |seed| {
        let [is_solid, has_mesh, has_guards] = [1, 2, 4].map(|bit| seed & bit != 0);
        let is_wall = |at: Vec2| at.x.abs() < 0.5 && DOORS.iter().all(|y| (at.y - y).abs() > 0.75);
        let mut scene = Scene::new(seed, is_solid, is_wall);
        (scene.mesh, scene.target) = (has_mesh.then(|| Baked::over(&scene.map, 0.5)), GOAL);
        for y in &DOORS[..plugged] {
            if has_guards {
                scene.add(vec2(0.0, *y), Order::None);
                continue;
            }
            let corners = [(-0.4, -0.6), (0.4, -0.6), (0.4, 0.6), (-0.4, 0.6)];
            scene.crowd.obstacles.push(Obstacle {
                outline: corners.iter().map(|it| vec2(it.0, it.1 + y)).collect(),
                height: 1.0,
                ..Obstacle::default()
            });
        }
        let case = format!("solid: {is_solid}, mesh: {has_mesh}, guards: {has_guards}");
        (scene, case)
    })
}

#[test]
fn a_walker_takes_the_next_door_that_is_not_plugged() {
    // The walk from door to door takes 2 s to the first, and then 4.5 s, or 14 s.
    for (plugged, limit) in [(1, 10.0), (2, 20.0)] {
        for order in [Order::Point(GOAL), Order::Follow] {
            for (mut scene, case) in cases(plugged) {
                scene.add(vec2(-8.0, 0.0), order);
                scene.run(limit);
                let walker = scene.walkers.last().unwrap();
                assert_eq!(walker.events, [Event::Arrived], "{plugged}, {case}");
                assert!(scene.closest > 0.9, "{plugged}, {case}");
            }
        }
    }
}

#[test]
fn orders_that_are_repeated_do_not_send_it_back_to_the_plug() {
    for (mut scene, case) in cases(1) {
        scene.add(vec2(-8.0, 0.0), Order::Follow);
        for _ in 0..55 {
            scene.run(0.2);
            scene.walkers.last_mut().unwrap().motor.start();
        }
        let at = scene.walkers.last().unwrap().at;
        assert!(at.distance(GOAL) < 0.5, "{case}: {at}");
    }
}

#[test]
fn a_crowd_leaves_a_plugged_door_for_another() {
    for (mut scene, case) in cases(1) {
        for index in 0..12u8 {
            let place = vec2(f32::from(index / 4), f32::from(index % 4) - 1.0);
            scene.add(
                place * 1.5 - Vec2::X * 9.0,
                Order::Point(place * -2.5 + GOAL * 2.0),
            );
        }
        assert!(scene.finish(30.0) < 30.0, "{case}");
    }
}

#[test]
fn it_is_stuck_when_every_door_is_plugged_and_finds_the_one_that_opens() {
    for (mut scene, case) in cases(3).take(4) {
        scene.add(vec2(-8.0, 0.0), Order::Point(GOAL));
        scene.run(25.0);
        assert_eq!(scene.walkers[0].events, [Event::Stuck], "{case}");
        scene.crowd.obstacles.remove(0);
        assert!(scene.finish(60.0) < 60.0, "{case}");
    }
}
