//! Crowds that must get past each other, as bodies that collide and as plain nodes.

use std::collections::HashSet;
use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{IVec2, Vec2, ivec2, vec2};

use crate::mesh;
use crate::scene::{Order, Scene, lift};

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
        scene.mesh = Some(mesh::exact(16.0));
        scene
    });
}

#[test]
fn plain_nodes_stream_round_the_corners_of_a_door_on_a_navigation_mesh() {
    for seed in 0..6 {
        let mut scene = passage(seed, false, vec2(1.0, 2.0), [24, 0]);
        scene.mesh = Some(if seed % 2 == 0 {
            mesh::exact(1.0)
        } else {
            mesh::inexact_door()
        });
        assert!(scene.finish(15.8) < 15.8, "seed {seed}");
        assert!(scene.closest > 0.8, "seed {seed}: {}", scene.closest);
    }
}

#[test]
fn bodies_do_not_jam_in_a_door_whose_mesh_reaches_too_near_to_the_posts() {
    for (seed, counts) in (0..12).zip([[24, 0], [12, 12]].into_iter().cycle()) {
        let mut scene = passage(seed, true, vec2(1.0, 2.0), counts);
        scene.mesh = Some(mesh::inexact_door());
        assert!(scene.finish(24.0) < 24.0, "seed {seed}");
    }
}

#[test]
fn two_crowds_pass_in_a_corridor_whose_mesh_is_too_narrow() {
    assert_flows(40.0, |seed, is_solid| {
        let mut scene = passage(seed, is_solid, vec2(16.0, 2.0), [12, 12]);
        scene.mesh = Some(mesh::inexact_corridor());
        scene
    });
}

#[test]
fn plain_nodes_that_wait_long_for_their_turn_do_not_pass_through_the_others() {
    let mut scene = passage(0, false, vec2(1.0, 2.0), [32, 32]);
    assert!(
        scene.finish(50.0) < 50.0 && scene.closest > 0.8,
        "{}",
        scene.closest
    );
}

/// Walkers among blocks of 1.5 m, between which two cannot pass. Each is removed at its goal.
#[test]
fn walkers_get_past_each_other_in_narrow_bends() {
    let center = |cell: IVec2| (cell.as_vec2() + 0.5) * 1.5;
    for (seed, is_solid) in (0..30).flat_map(|seed| [(seed, true), (seed, false)]) {
        let mut rng = Rng::with_seed(seed);
        let mut cell = || ivec2(rng.i32(-6..=6), rng.i32(-6..=6));
        let blocks: HashSet<_> = (0..54).map(|_| cell()).collect();
        let mut scene = Scene::new(seed, is_solid, |at| {
            let cell = (at / 1.5).floor().as_ivec2();
            cell.abs().max_element() > 6 || blocks.contains(&cell)
        });
        let mut taken = blocks.clone();
        for _ in 0..40 {
            let (from, to) = (cell(), cell());
            let ends = [from, to].map(center);
            let has_way = scene
                .map
                .route(lift(ends[0]), lift(ends[1]), 0.5, false)
                .is_some();
            if has_way && !taken.contains(&from) && !taken.contains(&to) {
                taken.extend([from, to]);
                scene.add(ends[0], Order::Point(ends[1]));
            }
        }
        while !scene.walkers.is_empty() && scene.seconds < 45.0 {
            scene.tick();
            scene.walkers.retain(|it| it.order != Order::None);
        }
        assert!(scene.walkers.is_empty(), "seed {seed}, solid: {is_solid}");
        assert!(scene.closest > 0.8, "seed {seed}: {}", scene.closest);
    }
}

#[test]
fn a_crowd_that_gathers_behind_a_gate_leaves_no_tail_in_it() {
    for (seed, depth) in (0..4).zip([4.0, 5.0, 7.0, 9.0]) {
        let mut scene = passage(seed, seed % 2 == 0, vec2(1.0, 1.5), [0, 0]);
        let goal = vec2(depth, 0.0);
        for index in 0..50u8 {
            let place = vec2(-6.0 - f32::from(index / 8), f32::from(index % 8) - 3.5);
            scene.add(place * 1.4, Order::Point(goal));
        }
        assert!(scene.finish(32.0) < 32.0, "{depth} m");
        for walker in &scene.walkers {
            assert!(
                walker.at.x > 1.0 && walker.at.distance(goal) < 11.0,
                "{depth} m: {}",
                walker.at
            );
        }
    }
}
