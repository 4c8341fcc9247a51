//! Ranges, paths among units and fields of view, against brute force on seeded random grids.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use glam::{DVec2, IVec2, Vec2, ivec2};
use wits_core::nav::grid::{
    Algorithm, Costs, Diagonals, Grid, Hex, HexLayout, Marks, Metric, Options, Path, Region,
    Status, Topology, visible_cells,
};
use wits_core::nav::level::{Lattice, LevelBoard, NavMap, Numbering, Style};

fn any_grid(rng: &mut Rng) -> Grid {
    let topology = match rng.u8(..3) {
        0 => Topology::Hex(Hex {
            layout: HexLayout::ALL[rng.usize(..6)],
            vertical: rng.bool(),
        }),
        _ => Topology::Square(Diagonals::ALL[rng.usize(..4)]),
    };
    let size = ivec2(rng.i32(1..19), rng.i32(1..10));
    let region = Region::new(ivec2(rng.i32(-9..9), rng.i32(-9..9)), size);
    let mut grid = Grid::new(region, topology).unwrap();
    let density = [0.03, 0.15, 0.35][rng.usize(..3)];
    let weights = [&[1.0][..], &[0.25, 1.0, 3.0], &[0.0, 2.0]][rng.usize(..3)];
    for cell in region.cells() {
        grid.set_solid(cell, rng.f32() < density);
        grid.set_weight(cell, weights[rng.usize(..weights.len())]);
    }
    grid
}

fn any_cell(rng: &mut Rng, grid: &Grid) -> IVec2 {
    grid.region().cell(rng.usize(..grid.region().len()))
}

/// The blocking cells, the passable ones, and both as marks.
fn any_units(rng: &mut Rng, grid: &Grid) -> (Vec<IVec2>, Vec<IVec2>, Marks) {
    let mut some = || Vec::from_iter((0..rng.usize(..9)).map(|_| any_cell(rng, grid)));
    let (blocking, passable, mut marks) = (some(), some(), Marks::default());
    marks.set_occupied(&blocking, &passable);
    (blocking, passable, marks)
}

/// Lengths that differ with the direction, some of them below the distance.
struct Hills;

impl Costs for Hills {
    fn length(&mut self, from: IVec2, to: IVec2) -> Option<f64> {
        Some(0.5 + f64::from((from.x * 3 + to.y * 5).rem_euclid(4)))
    }

    fn estimate(&mut self, _: IVec2, _: IVec2) -> Option<f64> {
        Some(0.0)
    }
}

fn step_cost(grid: &Grid, from: IVec2, to: IVec2, has_hills: bool) -> Option<f64> {
    let step = grid.steps(from).find(|step| step.to == to)?;
    Some(match has_hills {
        true => Hills.length(from, to)? * f64::from(grid.weight(to)),
        false => step.cost,
    })
}

/// Bellman and Ford's search.
fn true_costs(grid: &Grid, from: IVec2, has_hills: bool) -> HashMap<IVec2, f64> {
    let (mut costs, mut changed) = (HashMap::from([(from, 0.0)]), vec![from]);
    while !changed.is_empty() {
        for cell in std::mem::take(&mut changed) {
            for step in grid.steps(cell) {
                let cost = costs[&cell] + step_cost(grid, cell, step.to, has_hills).unwrap();
                if costs.get(&step.to).is_none_or(|known| cost < known - 1e-9) {
                    costs.insert(step.to, cost);
                    changed.push(step.to);
                }
            }
        }
    }
    costs
}

#[track_caller]
fn assert_same_cost(a: Option<f64>, b: Option<f64>, seed: u64) {
    let gap = a.unwrap_or(-1.0) - b.unwrap_or(-1.0);
    assert!(gap.abs() < 1e-6, "seed {seed}: {a:?} and {b:?}");
}

fn cost_if_found(path: &Path) -> Option<f64> {
    (path.status == Status::Found).then_some(path.cost)
}

#[test]
fn blocking_units_are_walls_and_no_move_ends_on_a_unit() {
    for seed in 0..250 {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = any_grid(rng);
        grid.set_metric(Metric::ALL[rng.usize(..4)]);
        let (from, has_hills) = (any_cell(rng, &grid), rng.bool());
        grid.set_solid(from, false);
        let (blocking, passable, marks) = any_units(rng, &grid);
        let mut walled = grid.clone();
        (blocking.iter()).for_each(|&cell| walled.set_solid(cell, cell != from));
        let mut truth = true_costs(&walled, from, has_hills);
        truth.retain(|cell, _| *cell == from || !passable.contains(cell));

        let options = Options {
            partial: rng.bool(),
            ..Options::default()
        };
        let hills = &mut Hills;
        let costs = has_hills.then_some(&mut *hills as _);
        let range = grid.cells_within(from, (6.1, usize::MAX), &options, &marks, costs);
        assert!(range.is_sorted_by(|a, b| a.1 <= b.1));
        let range = HashMap::<_, _>::from_iter(range);
        for to in grid.region().cells() {
            let cost = truth.get(&to).copied();
            assert_same_cost(range.get(&to).copied(), cost.filter(|it| *it <= 6.1), seed);
            if rng.u8(..6) > 0 && marks.occupant(to).is_none() {
                continue;
            }
            let costs = has_hills.then_some(&mut *hills as _);
            let path = grid.find_among(from, &[to], &options, &marks, costs);
            assert_same_cost(cost_if_found(&path), cost, seed);
            assert_eq!(path.exists(), options.partial || cost.is_some());
            let Some(end) = path.cells.last() else {
                continue;
            };
            let steps = path.cells.windows(2);
            let walked = steps.map(|it| step_cost(&walled, it[0], it[1], has_hills));
            assert_same_cost(walked.sum(), Some(path.cost), seed);
            let rank = |cell: &IVec2| {
                let gap = grid.topology().distance(*cell, to, Metric::Euclidean);
                (
                    (gap * 1e6).round() as i64,
                    (truth[cell] * 1e6).round() as i64,
                )
            };
            assert_eq!(path.cells[0], from);
            assert_eq!(Some(rank(end)), truth.keys().map(rank).min(), "seed {seed}");
        }
    }
}

#[test]
fn a_range_lists_what_paths_cost_from_inside_walls_and_for_wide_units() {
    for seed in 0..250 {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = any_grid(rng);
        let (from, has_hills) = (any_cell(rng, &grid), rng.bool());
        grid.set_solid(from, rng.u8(..4) > 0);
        let options = Options {
            escape: rng.u8(..5) > 0,
            radius: [0.0, 0.0, 0.4, 0.9][rng.usize(..4)],
            ..Options::default()
        };
        let marks = [Marks::default(), any_units(rng, &grid).2][rng.usize(..2)].clone();
        let hills = &mut Hills;
        let costs = has_hills.then_some(&mut *hills as _);
        let range = grid.cells_within(from, (7.1, usize::MAX), &options, &marks, costs);
        let range = HashMap::<_, _>::from_iter(range);
        for to in grid.region().cells().filter(|_| rng.u8(..3) == 0) {
            let path = match (marks.has_occupants(), has_hills) {
                (false, false) => grid.find_path(from, to, &options),
                (false, true) => grid.find_with(from, &[to], &options, hills),
                _ => {
                    let costs = has_hills.then_some(&mut *hills as _);
                    grid.find_among(from, &[to], &options, &marks, costs)
                }
            };
            let cost = cost_if_found(&path).filter(|cost| *cost <= 7.1);
            assert_same_cost(range.get(&to).copied(), cost, seed);
            assert!(path.cells.first().is_none_or(|first| *first == from));
        }
    }
}

#[test]
fn wide_smooth_and_fewest_step_paths_treat_blocking_units_as_walls() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let grid = any_grid(rng);
        let (from, to) = (any_cell(rng, &grid), any_cell(rng, &grid));
        let (blocking, _, mut marks) = any_units(rng, &grid);
        marks.set_occupied(&blocking, &[]);
        let mut walled = grid.clone();
        (blocking.iter()).for_each(|&cell| walled.set_solid(cell, true));
        let options = Options {
            radius: [0.0, 0.4, 0.9][rng.usize(..3)],
            algorithm: [Algorithm::Auto, Algorithm::Bfs][rng.usize(..2)],
            ..Options::default()
        };
        let truth = walled.find_path(from, to, &options);
        if truth.status == Status::StartSolid {
            continue;
        }
        let path = grid.find_among(from, &[to], &options, &marks, None);
        assert_eq!(path.status, truth.status, "seed {seed}");
        match options.algorithm {
            Algorithm::Bfs => assert_eq!(path.cells.len(), truth.cells.len()),
            _ => assert_same_cost(Some(path.cost), Some(truth.cost), seed),
        }
        let smooth = Options {
            smooth: true,
            ..options
        };
        assert_eq!(
            grid.find_among(from, &[to], &smooth, &marks, None).cells,
            walled.smooth(&path.cells, options.radius)
        );
    }
}

#[test]
fn walking_up_to_a_unit_searches_only_near_it() {
    let grid = Grid::new(
        Region::new(IVec2::ZERO, IVec2::splat(4000)),
        Topology::default(),
    );
    let (mut marks, enemy) = (Marks::default(), ivec2(2005, 2000));
    marks.set_occupied(&[enemy], &[]);
    let options = Options {
        partial: true,
        ..Options::default()
    };
    let path = (grid.unwrap()).find_among(IVec2::splat(2000), &[enemy], &options, &marks, None);
    assert_eq!(path.cells.last(), Some(&ivec2(2004, 2000)));
    assert!(path.expanded < 20);
}

fn view(grid: &Grid, from: IVec2, radius: f64) -> Vec<IVec2> {
    let shape = (grid.region(), grid.topology());
    visible_cells(shape, from, radius, |cell| grid.is_solid(cell)).unwrap()
}

/// Whether a straight line from `from` gets to `to`, or to some of it if it is opaque. Lines are
/// sampled once for each step of distance, and each sample is in the cell whose centre is nearest.
fn has_ray(grid: &Grid, from: IVec2, to: IVec2) -> bool {
    let topology = grid.topology();
    // Exact centres, from the single-precision ones.
    let unit = match topology {
        Topology::Hex(_) => DVec2::new(0.5, 0.75_f64.sqrt()),
        Topology::Square(_) => DVec2::ONE,
    };
    let center = |cell| (topology.center(cell).as_dvec2() / unit).round() * unit;
    let steps = |cell| topology.distance(from, cell, Metric::Chebyshev);
    let around = |cell| Region::new(cell - 2, IVec2::splat(5)).cells();
    let is_clear = |end: DVec2| {
        let mut cell = from;
        (1..steps(to) as i32).all(|step| {
            let point = center(from).lerp(end, f64::from(step) / steps(to));
            let gap = |cell: &IVec2| center(*cell).distance_squared(point).to_bits();
            cell = around(cell).min_by_key(gap).unwrap();
            !(grid.region().contains(cell) && grid.is_solid(cell))
        })
    };
    // Shadows end at fractions whose parts are small, so these shares fall between any two.
    let count = if grid.is_solid(to) { 250 } else { 1 };
    let is_beside = |cell: &IVec2| {
        steps(*cell) == steps(to) && (center(*cell).distance(center(to)) - 1.0).abs() < 0.01
    };
    around(to).filter(is_beside).any(|beside| {
        let shares = (0..count).map(|index| 1e-5 + f64::from(index) / 500.0);
        { shares }.any(|share| is_clear(center(to).lerp(center(beside), share)))
    })
}

#[test]
fn a_view_holds_the_cells_that_a_straight_line_joins_to_the_eye() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut grid = any_grid(rng);
        let (from, radius) = (any_cell(rng, &grid), rng.f64() * 9.0);
        grid.set_solid(from, seed % 8 == 0);
        let distance = |cell: &IVec2| grid.topology().distance(from, *cell, Metric::Euclidean);
        let is_seen = |cell: &IVec2| {
            *cell == from
                || has_ray(&grid, from, *cell)
                || grid.is_solid(from) && has_ray(&grid, *cell, from)
        };
        let near = (grid.region().cells()).filter(|cell| distance(cell) <= radius);
        let mut truth = Vec::from_iter(near.filter(is_seen));
        truth.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        assert_eq!(view(&grid, from, radius), truth, "seed {seed}");
    }
}

#[test]
fn sight_is_mutual_between_any_two_cells() {
    for seed in 0..60 {
        let grid = any_grid(&mut Rng::with_seed(seed));
        let pairs = |from| (view(&grid, from, f64::INFINITY).into_iter()).map(move |to| (from, to));
        let seen = HashSet::<_>::from_iter(grid.region().cells().flat_map(pairs));
        for &(from, to) in &seen {
            assert!(seen.contains(&(to, from)), "seed {seed}: {from} and {to}");
        }
    }
}

#[test]
fn sight_from_an_opaque_cell_is_mutual_across_a_wide_field_of_pillars() {
    for topology in [Topology::default(), Topology::Hex(Hex::default())] {
        let (rng, region) = (
            &mut Rng::with_seed(1),
            Region::new(IVec2::ZERO, IVec2::splat(70)),
        );
        let (mut grid, eye) = (Grid::new(region, topology).unwrap(), ivec2(9, 14));
        (region.cells()).for_each(|cell| grid.set_solid(cell, cell == eye || rng.u8(..40) == 0));
        let seen = HashSet::<_>::from_iter(view(&grid, eye, 200.0));
        for cell in (0..120).map(|_| any_cell(rng, &grid)) {
            assert_eq!(
                view(&grid, cell, 200.0).contains(&eye),
                seen.contains(&cell),
                "{cell}"
            );
        }
    }
}

#[test]
fn a_room_is_seen_with_all_its_walls_and_nothing_behind_them() {
    let hex = Topology::Hex(Hex::default());
    for topology in [Topology::default(), hex] {
        let region = Region::new(IVec2::splat(-9), IVec2::splat(19));
        let mut grid = Grid::new(region, topology).unwrap();
        let ring = |cell| topology.distance(IVec2::ZERO, cell, Metric::Chebyshev);
        (region.cells()).for_each(|cell| grid.set_solid(cell, ring(cell) == 6.0));
        let room = HashSet::<_>::from_iter(region.cells().filter(|&cell| ring(cell) <= 6.0));
        for &from in room.iter().filter(|&&cell| ring(cell) < 6.0) {
            assert_eq!(HashSet::from_iter(view(&grid, from, 99.0)), room, "{from}");
        }
    }
}

#[test]
fn a_baked_level_answers_as_a_grid_with_the_same_cells() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (mut grid, mut style, has_diagonals) = (any_grid(rng), Style::default(), rng.bool());
        match grid.topology() {
            Topology::Hex(Hex { layout, vertical }) => {
                style.numbering = Numbering::Staggered {
                    layout,
                    vertical,
                    isometric: false,
                };
            }
            _ if has_diagonals => grid.set_topology(Topology::Square(Diagonals::OnlyIfNoObstacles)),
            _ => grid.set_topology(Topology::Square(Diagonals::Never)),
        }
        let (from, to) = (any_cell(rng, &grid), any_cell(rng, &grid));
        grid.set_solid(from, false);
        let is_hex = style.numbering != Numbering::Plain;
        let lattice = Lattice::new(Vec2::ZERO, Vec2::X, Vec2::Y, is_hex).unwrap();
        let (map, marks) = (
            NavMap::of_grid(&grid, lattice, style),
            any_units(rng, &grid).2,
        );
        let board = LevelBoard {
            map: &map.unwrap(),
            marks: &marks,
            has_diagonals,
            breaks_walls: false,
        };

        let mut seen = board.visible_cells(from, 7.0).unwrap();
        seen.retain(|&cell| grid.region().contains(cell));
        let truth = HashSet::<_>::from_iter(view(&grid, from, 7.0));
        assert_eq!(HashSet::from_iter(seen), truth, "seed {seed}");

        let all = (f64::INFINITY, usize::MAX);
        let truth = grid.cells_within(from, all, &Options::default(), &marks, None);
        let range = HashMap::<_, _>::from_iter(board.cells_within(from, all.0, all.1));
        assert_eq!(range.len(), truth.len());
        for (cell, cost) in truth {
            assert_same_cost(range.get(&cell).copied(), Some(cost), seed);
        }
        let path = board.path(from, to, false);
        let steps = (path.windows(2)).map(|it| step_cost(&grid, it[0], it[1], false));
        let walked = path.last().and(steps.sum());
        assert_same_cost(walked, range.get(&to).copied(), seed);
    }
}
