//! Crowds that must get past each other, as bodies that collide and as plain nodes.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::mesh::Rooms;
use crate::scene::{Order, Scene};

/// Sends `count` from the side at `side` (1 or -1) to places of their own on the other side.
fn send_across(scene: &mut Scene, side: f32, count: u8) {
    for index in 0..count {
        let (row, across) = (f32::from(index / 4), f32::from(index % 4) - 1.5);
        let goal = vec2(-side * (30.0 - 2.5 * row), across * 3.0);
        scene.add(
            vec2(side * (12.0 + 1.5 * row), across * 1.5),
            Order::Point(goal),
        );
    }
}

fn passage(seed: u64, is_solid: bool, size: Vec2, counts: [u8; 2]) -> Scene {
    let mut scene = Scene::new(seed, is_solid, |at| {
        at.x.abs() < size.x / 2.0 && (at.y < -1.0 || at.y > size.y - 1.0)
    });
    send_across(&mut scene, -1.0, counts[0]);
    send_across(&mut scene, 1.0, counts[1]);
    scene
}

/// All arrive within `limit` seconds, without shaking and without sinking into each other.
fn assert_flows(limit: f32, build: impl Fn(u64, bool) -> Scene) {
    for (seed, is_solid) in (0..3).flat_map(|seed| [(seed, true), (seed, false)]) {
        let mut scene = build(seed, is_solid);
        let (seconds, case) = (
            scene.finish(limit),
            format!("seed {seed}, solid: {is_solid}"),
        );
        assert!(seconds < limit, "{case}: some are late");
        assert!(scene.reversed() < 0.03, "{case}: {}", scene.reversed());
        assert!(scene.closest > 0.75, "{case}: {}", scene.closest);
    }
}

#[test]
fn two_crowds_pass_in_a_corridor_that_is_two_wide() {
    assert_flows(30.0, |seed, is_solid| {
        passage(seed, is_solid, vec2(16.0, 2.0), [12, 12])
    });
}

#[test]
fn two_crowds_take_turns_in_a_corridor_that_is_too_narrow_to_pass() {
    assert_flows(25.0, |seed, is_solid| {
        passage(seed, is_solid, vec2(8.0, 1.5), [6, 6])
    });
}

#[test]
fn a_crowd_flows_through_a_door() {
    assert_flows(20.0, |seed, is_solid| {
        passage(seed, is_solid, vec2(1.0, 2.0), [24, 0])
    });
}

#[test]
fn two_crowds_share_a_door() {
    assert_flows(25.0, |seed, is_solid| {
        passage(seed, is_solid, vec2(1.0, 2.0), [12, 12])
    });
}

#[test]
fn two_crowds_of_bodies_share_a_door_that_is_one_wide() {
    assert_flows(30.0, |seed, is_first| {
        passage(
            seed * 2 + u64::from(is_first),
            true,
            vec2(1.0, 1.5),
            [12, 12],
        )
    });
}

#[test]
fn a_circle_swaps_sides() {
    assert_flows(16.0, |seed, is_solid| {
        let mut scene = Scene::new(seed, is_solid, |_| false);
        for index in 0..40u8 {
            let at = Vec2::from_angle(f32::from(index) * TAU / 40.0) * 14.0;
            scene.add(at, Order::Point(-at));
        }
        scene
    });
}

#[test]
fn two_hundred_gather_round_one_point() {
    let goal = vec2(10.0, 0.0);
    for is_solid in [true, false] {
        let mut scene = Scene::new(0, is_solid, |_| false);
        for index in 0..200u8 {
            let at = vec2(f32::from(index / 20) - 20.0, f32::from(index % 20) - 9.5) * 1.5;
            scene.add(at, Order::Point(goal));
        }
        assert!(scene.finish(14.0) < 14.0);
        assert!(scene.reversed() < 0.03 && scene.closest > 0.8);
        // Two hundred who stand as close as can be reach 7.5 m from their middle.
        assert!(scene.walkers.iter().all(|it| it.at.distance(goal) < 11.0));
    }
}

#[test]
fn those_who_make_way_let_the_rest_of_a_formation_in() {
    assert_flows(32.0, |seed, is_solid| {
        let mut scene = Scene::new(seed, is_solid, |at| {
            at.x.abs() < 1.5 && !(0.0..1.5).contains(&at.y)
        });
        for index in 0..30u8 {
            let place = vec2(f32::from(index % 6), f32::from(index / 6));
            let order = Order::Point(vec2(12.0, -8.0) + place * 1.3);
            scene
                .add(vec2(-20.0, -3.0) + place * 1.4, order)
                .motor
                .makes_way = true;
        }
        scene
    });
}

#[test]
fn two_crowds_pass_in_a_corridor_on_a_navigation_mesh() {
    assert_flows(40.0, |seed, is_solid| {
        let mut scene = passage(seed, is_solid, vec2(16.0, 2.0), [12, 12]);
        scene.mesh = Some(Rooms::new(16.0, [-0.5, 0.5]));
        scene
    });
}

#[test]
fn plain_nodes_stream_round_the_corners_of_a_door_on_a_navigation_mesh() {
    for seed in 0..3 {
        let mut scene = passage(seed, false, vec2(1.0, 2.0), [24, 0]);
        scene.mesh = Some(Rooms::new(1.0, [-0.5, 0.5]));
        assert!(scene.finish(16.0) < 16.0, "seed {seed}");
        assert!(scene.closest > 0.8, "seed {seed}: {}", scene.closest);
    }
}
