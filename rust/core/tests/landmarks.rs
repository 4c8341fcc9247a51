//! A grid that has earned its landmarks, against a copy of its cells that has none.
#![cfg(feature = "threads")]

use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{IVec2, ivec2};
use wits_core::nav::grid::{Diagonals, Grid, Metric, Options, Region, Topology};

const SIDE: i32 = 72;

fn any_cell(rng: &mut Rng) -> IVec2 {
    ivec2(rng.i32(0..SIDE), rng.i32(0..SIDE))
}

/// Thin walls, and for most seeds weights: few different ones, so that many paths tie.
fn any_grid(rng: &mut Rng, seed: usize) -> Grid {
    let region = Region::new(IVec2::ZERO, IVec2::splat(SIDE));
    let mut grid = Grid::new(region, Topology::Square(Diagonals::ALL[seed % 4])).unwrap();
    grid.set_metric(Metric::ALL[rng.usize(..4)]);
    for nth in 0..40 {
        let size = [ivec2(1, rng.i32(1..30)), ivec2(rng.i32(1..30), 1)][nth % 2];
        grid.fill_solid(Region::new(any_cell(rng), size), true);
    }
    for _ in 0..[0, 30, 2000][seed % 3] {
        let size = IVec2::splat([0, 9, 1][seed % 3]);
        grid.fill_weight(
            Region::new(any_cell(rng), size),
            [0.5, 2.0, 3.0, 40.0][rng.usize(..4)],
        );
    }
    grid
}

fn fresh_copy(grid: &Grid) -> Grid {
    let mut copy = Grid::new(grid.region(), grid.topology()).unwrap();
    copy.set_metric(grid.metric());
    for cell in grid.region().cells() {
        copy.set_solid(cell, grid.is_solid(cell));
        copy.set_weight(cell, grid.weight(cell));
    }
    copy
}

fn earn(grid: &Grid, rng: &mut Rng) {
    let start = Instant::now();
    while !grid.has_landmarks() {
        grid.find_path(any_cell(rng), any_cell(rng), &Options::default());
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "no landmarks came"
        );
    }
}

/// Returns the cells that each has expanded.
fn compare(grid: &Grid, rng: &mut Rng) -> [usize; 2] {
    let (plain, mut expanded) = (fresh_copy(grid), [0; 2]);
    for nth in 0..40 {
        let (from, to) = (any_cell(rng), any_cell(rng));
        let options = Options {
            radius: [0.0, 0.0, 0.4, 1.2][nth % 4],
            partial: nth % 3 == 0,
            ..Options::default()
        };
        // An edit of a clone parts it from the grid, so that it never earns anything.
        let mut plain = plain.clone();
        for flips in [true, false] {
            plain.set_solid(IVec2::ZERO, grid.is_solid(IVec2::ZERO) ^ flips);
        }
        let [ours, theirs] = [grid, &plain].map(|it| it.find_path(from, to, &options));
        assert_eq!(
            (ours.cells, ours.cost),
            (theirs.cells, theirs.cost),
            "{from} to {to}"
        );
        expanded = [expanded[0] + ours.expanded, expanded[1] + theirs.expanded];
    }
    expanded
}

#[test]
fn landmarks_spare_work_and_change_no_path() {
    let mut expanded = [0; 2];
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed as u64);
        let mut grid = any_grid(rng, seed);
        earn(&grid, rng);
        let [ours, theirs] = compare(&grid, rng);
        expanded = [expanded[0] + ours, expanded[1] + theirs];
        for _ in 0..30 {
            grid.set_solid(any_cell(rng), true);
            let cell = any_cell(rng);
            grid.set_weight(cell, grid.weight(cell).max(3.0));
        }
        assert!(
            grid.has_landmarks(),
            "seed {seed}: dearer cells leave them true"
        );
        compare(&grid, rng);
    }
    assert!(expanded[0] * 3 < expanded[1] * 2, "{expanded:?}");
}

#[test]
fn an_edit_that_may_shorten_a_way_drops_them() {
    let edits: [fn(&mut Grid); 4] = [
        |grid| grid.fill_solid(Region::new(IVec2::splat(20), IVec2::splat(30)), false),
        |grid| grid.fill_weight(Region::new(ivec2(0, 30), ivec2(SIDE, 2)), 0.25),
        |grid| grid.set_topology(Topology::Square(Diagonals::Always)),
        |grid| grid.set_metric(Metric::ALL[(grid.metric() as usize + 1) % 4]),
    ];
    let rng = &mut Rng::with_seed(1);
    let earned = any_grid(rng, 7);
    earn(&earned, rng);
    for edit in edits {
        let mut grid = earned.clone();
        edit(&mut grid);
        assert!(!grid.has_landmarks() && earned.has_landmarks());
    }
}

#[test]
fn a_snapshot_gets_none_from_the_walls_that_came_after_it() {
    let rng = &mut Rng::with_seed(2);
    let before = any_grid(rng, 4);
    let mut after = before.clone();
    after.fill_solid(Region::new(ivec2(30, 0), ivec2(1, SIDE - 3)), true);
    earn(&after, rng);
    assert!(!before.has_landmarks());
}
