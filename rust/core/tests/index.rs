//! The spatial index against brute force.

use std::ops::ControlFlow;

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use wits_core::base::Index;

#[test]
fn a_flat_query_finds_each_near_point_once_and_can_stop_early() {
    let (mut random, mut index) = (Rng::with_seed(1), Index::default());
    for _ in 0..400 {
        let (count, size) = (random.usize(..200), 1.0 + random.f32() * 80.0);
        let (reach, radius) = (random.f32() * 4.0, random.f32() * 12.0);
        let mut point = || (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * size;
        let (centre, points) = (point().xz(), Vec::from_iter((0..count).map(|_| point())));
        match random.bool() {
            true => index.rebuild(points.iter().copied(), reach),
            false => index.rebuild_in_cells(points.iter().copied(), reach),
        }
        let find = |most: usize| {
            let mut found = Vec::new();
            index.around(centre, radius, |number| {
                found.push(number);
                if found.len() == most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            found
        };
        let mut all = find(usize::MAX);
        assert_eq!(find(3), all[..all.len().min(3)]);
        all.sort_unstable();
        let is_near =
            |number: &usize| points[*number].xz().distance_squared(centre) <= radius * radius;
        assert_eq!(all, Vec::from_iter((0..count).filter(is_near)));
    }
}
