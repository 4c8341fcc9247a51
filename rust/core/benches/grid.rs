//! The core's search beside the `grid_pathfinding` crate's, on generated maps.
//!
//! That crate always cuts corners, so both do. `cargo bench -p wits-core --bench grid` runs this.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use glam::{IVec2, ivec2};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use wits_core::nav::grid::{Diagonals, Grid, Options, Region, Topology};

const SIDE: i32 = 512;
const QUERIES: usize = 40;

/// A map of `count` random walls, each up to `largest` cells in size.
fn generate(rng: &mut Rng, count: usize, largest: IVec2) -> Grid {
    let region = Region::new(IVec2::ZERO, IVec2::splat(SIDE));
    let mut grid = Grid::new(region, Topology::Square(Diagonals::Always)).unwrap();
    for _ in 0..count {
        let size = ivec2(rng.i32(1..=largest.x), rng.i32(1..=largest.y));
        let size = if rng.bool() {
            size
        } else {
            ivec2(size.y, size.x)
        };
        grid.fill_solid(Region::new(any_cell(rng), size), true);
    }
    grid
}

fn any_cell(rng: &mut Rng) -> IVec2 {
    ivec2(rng.i32(0..SIDE), rng.i32(0..SIDE))
}

fn compare(criterion: &mut Criterion) {
    let maps = [
        ("boulders", 300, ivec2(30, 30)),
        ("fences", 1200, ivec2(50, 1)),
        ("scatter", 27_000, IVec2::ONE),
    ];
    for (name, count, largest) in maps {
        let rng = &mut Rng::with_seed(1);
        let ours = generate(rng, count, largest);
        let mut theirs = PathingGrid::new(SIDE as usize, SIDE as usize, false);
        for cell in ours.region().cells().filter(|&cell| ours.is_solid(cell)) {
            theirs.set(cell.x, cell.y, true);
        }
        theirs.initialize();
        theirs.generate_components();
        let pairs = std::iter::repeat_with(|| (any_cell(rng), any_cell(rng)));
        let pairs: Vec<_> = pairs
            .filter(|&(from, to)| ours.is_reachable(from, to))
            .take(QUERIES)
            .collect();
        let point = |cell: IVec2| Point::new(cell.x, cell.y);

        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(QUERIES as u64));
        group.bench_function("wits", |bencher| {
            bencher.iter(|| {
                for &(from, to) in &pairs {
                    assert!(black_box(ours.find_path(from, to, &Options::default())).exists());
                }
            });
        });
        group.bench_function("grid_pathfinding", |bencher| {
            bencher.iter(|| {
                for &(from, to) in &pairs {
                    assert!(
                        black_box(theirs.get_path_single_goal(point(from), point(to), false))
                            .is_some()
                    );
                }
            });
        });
        group.finish();
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(3));
    targets = compare
}
criterion_main!(benches);
