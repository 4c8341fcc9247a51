//! The grid against brute force, on seeded random grids that are edited between queries.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{IVec2, Vec2, ivec2};
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use wits_core::nav::grid::{
    Algorithm, Diagonals, Grid, Hex, HexLayout, Metric, Options, Path, Region, Status, Stepper,
    Topology,
};

const STRICT: Topology = Topology::Square(Diagonals::OnlyIfNoObstacles);

fn any_topology(rng: &mut Rng) -> Topology {
    if rng.u8(..5) == 0 {
        Topology::Hex(Hex {
            layout: HexLayout::ALL[rng.usize(..6)],
            vertical: rng.bool(),
        })
    } else {
        Topology::Square(Diagonals::ALL[rng.usize(..4)])
    }
}

fn any_cell(rng: &mut Rng, grid: &Grid) -> IVec2 {
    grid.region().cell(rng.usize(..grid.region().len()))
}

fn any_grid(rng: &mut Rng, max_side: i32) -> Grid {
    let size = ivec2(rng.i32(1..=max_side), rng.i32(1..=max_side));
    let region = Region::new(ivec2(rng.i32(-9..9), rng.i32(-9..9)), size);
    let mut grid = Grid::new(region, any_topology(rng)).unwrap();
    grid.set_metric(Metric::ALL[rng.usize(..4)]);
    let density = [0.0, 0.01, 0.1, 0.25, 0.4][rng.usize(..5)];
    region
        .cells()
        .for_each(|cell| grid.set_solid(cell, rng.f32() < density));
    for _ in 0..rng.usize(..12) {
        let size = [
            ivec2(1, rng.i32(0..max_side)),
            ivec2(rng.i32(0..max_side), 1),
        ][rng.usize(..2)];
        grid.fill_solid(
            Region::new(any_cell(rng, &grid), size.max(IVec2::ONE)),
            true,
        );
    }
    grid
}

fn weigh(rng: &mut Rng, grid: &mut Grid) {
    let weights = [
        &[1.0, 3.0][..],
        &[0.3, 1.0, 1.7],
        &[0.0, 1.0],
        &[1.0, 900.0],
        &[2.0],
    ][rng.usize(..5)];
    for cell in grid.region().cells() {
        grid.set_weight(cell, weights[rng.usize(..weights.len())]);
    }
}

/// The rules of a step, written out again from the cells alone.
fn step_cost(grid: &Grid, from: IVec2, to: IVec2) -> Option<f64> {
    let gap = (to - from).abs();
    let length = match grid.topology() {
        Topology::Hex(_) => {
            let apart = grid
                .topology()
                .center(from)
                .distance(grid.topology().center(to));
            ((apart - 1.0).abs() < 0.01).then_some(1.0)?
        }
        Topology::Square(_) if gap.element_sum() == 1 => 1.0,
        Topology::Square(mode) => {
            let walls =
                [from.with_x(to.x), from.with_y(to.y)].map(|cell| u8::from(grid.is_solid(cell)));
            let allowed = [3, 0, 2, 1][mode as usize];
            (gap == IVec2::ONE && walls[0] + walls[1] < allowed)
                .then(|| grid.metric().diagonal())?
        }
    };
    (!grid.is_solid(from) && !grid.is_solid(to)).then(|| length * f64::from(grid.weight(to)))
}

fn true_costs(grid: &Grid, from: IVec2) -> HashMap<IVec2, f64> {
    let region = grid.region();
    let node = |cell| NodeIndex::new(region.index(cell).unwrap());
    let mut graph = DiGraph::<(), f64>::new();
    region.cells().for_each(|_| _ = graph.add_node(()));
    let reach = if matches!(grid.topology(), Topology::Hex(_)) {
        2
    } else {
        1
    };
    for cell in region.cells() {
        for to in Region::new(cell - reach, IVec2::splat(2 * reach + 1)).cells() {
            if let Some(cost) = step_cost(grid, cell, to) {
                graph.add_edge(node(cell), node(to), cost);
            }
        }
    }
    let costs = dijkstra(&graph, node(from), None, |edge| *edge.weight());
    costs
        .into_iter()
        .map(|(node, cost)| (region.cell(node.index()), cost))
        .collect()
}

#[track_caller]
fn assert_walks(grid: &Grid, path: &Path, from: IVec2, cost: f64) {
    assert_eq!(path.cells[0], from);
    let steps = path
        .cells
        .windows(2)
        .map(|pair| step_cost(grid, pair[0], pair[1]).expect("a legal step"));
    approx::assert_relative_eq!(steps.sum::<f64>(), cost, epsilon = 1e-6);
    approx::assert_relative_eq!(path.cost, cost, epsilon = 1e-6);
}

/// Calls `check` with a free start and its true costs, after each round of edits to each grid.
fn for_grids(
    seeds: u64,
    max_side: i32,
    mut check: impl FnMut(&mut Rng, &Grid, IVec2, &HashMap<IVec2, f64>),
) {
    for seed in 0..seeds {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut grid = any_grid(rng, max_side);
        if seed % 4 == 0 {
            weigh(rng, &mut grid);
        }
        for _ in 0..4 {
            let from = any_cell(rng, &grid);
            grid.set_solid(from, false);
            check(rng, &grid, from, &true_costs(&grid, from));
            for _ in 0..rng.usize(..8) {
                let cell = any_cell(rng, &grid);
                grid.set_solid(cell, !grid.is_solid(cell));
            }
        }
    }
}

fn check_cheapest(rng: &mut Rng, grid: &Grid, from: IVec2, costs: &HashMap<IVec2, f64>) {
    for round in 0..24 {
        let to = any_cell(rng, grid);
        let algorithm = if round < 20 {
            Algorithm::Auto
        } else {
            Algorithm::AStar
        };
        let path = grid.find_path(
            from,
            to,
            &Options {
                algorithm,
                ..Options::default()
            },
        );
        if let Some(&cost) = costs.get(&to) {
            assert_eq!((path.status, path.cells.last()), (Status::Found, Some(&to)));
            assert_walks(grid, &path, from, cost);
        } else {
            let status = if grid.is_solid(to) {
                Status::GoalSolid
            } else {
                Status::Unreachable
            };
            assert_eq!(
                path,
                Path {
                    status,
                    ..Path::default()
                }
            );
        }
    }
}

#[test]
fn small_grids_give_the_cheapest_path_or_refuse_without_searching() {
    for_grids(1000, 16, check_cheapest);
}

#[test]
fn grids_wider_than_a_word_give_the_cheapest_path() {
    for_grids(100, 130, check_cheapest);
}

#[test]
fn a_partial_path_ends_nearest_to_the_goal_and_ties_go_to_the_shorter_walk() {
    for_grids(300, 16, |rng, grid, from, costs| {
        let (to, nearness) = (any_cell(rng, grid), Metric::ALL[rng.usize(..4)]);
        let path = grid.find_path(
            from,
            to,
            &Options {
                partial: true,
                nearness,
                ..Options::default()
            },
        );
        let gap = |cell| (grid.topology().distance(cell, to, nearness) * 1e6).round();
        let ranks = costs.iter().map(|(&cell, &cost)| (gap(cell), cost));
        let best = ranks.min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
        assert_eq!(path.status == Status::Partial, !costs.contains_key(&to));
        assert_eq!(gap(*path.cells.last().unwrap()), best.0);
        assert_walks(grid, &path, from, best.1);
    });
}

#[test]
fn the_nearest_goal_and_the_cells_within_a_cost_agree_with_the_true_costs() {
    for_grids(200, 16, |rng, grid, from, costs| {
        let goals: Vec<_> = (0..rng.usize(..30)).map(|_| any_cell(rng, grid)).collect();
        let path = grid.find_nearest(from, &goals, &Options::default());
        match goals
            .iter()
            .filter_map(|goal| costs.get(goal).copied())
            .reduce(f64::min)
        {
            Some(cost) => assert_walks(grid, &path, from, cost),
            None => assert!(!path.exists()),
        }
        let within = grid.cells_within(
            from,
            (4.05, usize::MAX),
            &Options::default(),
            &Default::default(),
            None,
        );
        assert_eq!(
            within.len(),
            costs.values().filter(|&&cost| cost <= 4.05).count()
        );
        assert!(
            within
                .iter()
                .all(|(cell, cost)| (costs[cell] - cost).abs() < 1e-9)
        );
    });
}

#[test]
fn stepped_searches_end_as_the_plain_ones_do() {
    for_grids(200, 12, |rng, grid, from, costs| {
        let to = any_cell(rng, grid);
        let stepped = |algorithm| {
            let mut stepper = Stepper::new(
                grid,
                from,
                to,
                &Options {
                    algorithm,
                    ..Options::default()
                },
            );
            while stepper.step(1) {
                assert!(!stepper.frontier().is_empty());
            }
            stepper.path()
        };
        let bfs = grid.find_path(
            from,
            to,
            &Options {
                algorithm: Algorithm::Bfs,
                ..Options::default()
            },
        );
        assert_eq!(stepped(Algorithm::Bfs).cells, bfs.cells);
        assert_eq!(
            grid.step_counts(from)[grid.region().index(to).unwrap()] + 1,
            bfs.cells.len() as i32
        );
        match costs.get(&to) {
            Some(&cost) => assert_walks(grid, &stepped(Algorithm::AStar), from, cost),
            None => assert_eq!(stepped(Algorithm::AStar).status, bfs.status),
        }
    });
}

/// The distance from a point to the nearest wall, with each cell as the points nearest its centre.
fn clearance(grid: &Grid, point: Vec2) -> f32 {
    let (region, topology) = (grid.region(), grid.topology());
    let (sides, corner) = if matches!(topology, Topology::Hex(_)) {
        (6, 3_f32.sqrt().recip())
    } else {
        (4, 0.5_f32.sqrt())
    };
    let turn = std::f32::consts::TAU / sides as f32;
    let distance = |wall| {
        let offset = point - topology.center(wall);
        // Fold the point into the slice of the side that faces +x.
        let angle = (offset.to_angle() + turn / 2.0).rem_euclid(turn) - turn / 2.0;
        let folded = Vec2::from_angle(angle.abs()) * offset.length();
        (folded - Vec2::new(0.5, corner * (turn / 2.0).sin()))
            .max(Vec2::ZERO)
            .length()
    };
    let walls = Region::new(region.origin - 2, region.size + 4)
        .cells()
        .filter(|&cell| grid.is_solid(cell));
    walls
        .filter(|&wall| topology.center(wall).distance(point) < 4.0)
        .map(distance)
        .fold(9.0, f32::min)
}

#[test]
fn grown_walls_follow_edits_and_match_the_true_clearance() {
    for_grids(60, 14, |_, grid, _, _| {
        for radius in [0.3, 0.6, 1.2, 2.1] {
            let grown = grid.with_radius(radius);
            for cell in grid.region().cells() {
                assert_eq!(
                    grown.is_solid(cell),
                    clearance(grid, grid.topology().center(cell)) < radius
                );
            }
        }
    });
}

#[test]
fn lines_of_sight_and_shortcuts_keep_clear_of_walls() {
    let mut shortcuts = 0;
    for_grids(120, 14, |rng, grid, from, _| {
        let (to, radius) = (any_cell(rng, grid), [0.0, 0.3, 0.5, 0.8][rng.usize(..4)]);
        let narrowest = |from, to| {
            let (from, to) = (grid.topology().center(from), grid.topology().center(to));
            (0..=100)
                .map(|i| clearance(grid, from.lerp(to, i as f32 / 100.0)))
                .fold(9.0, f32::min)
        };
        if grid.has_line_of_sight(from, to, radius) {
            assert!(narrowest(from, to) > (radius - 1e-3).max(0.0));
        } else {
            assert!(narrowest(from, to) < radius + 0.15);
        }
        let options = Options {
            radius,
            ..Options::default()
        };
        let whole = grid.find_path(from, to, &options).cells;
        let smooth = grid
            .find_path(
                from,
                to,
                &Options {
                    smooth: true,
                    ..options
                },
            )
            .cells;
        assert_eq!(
            (smooth.first(), smooth.last()),
            (whole.first(), whole.last())
        );
        for pair in smooth
            .windows(2)
            .filter(|&pair| !whole.windows(2).any(|step| step == pair))
        {
            assert!(narrowest(pair[0], pair[1]) > (radius - 1e-3).max(0.0));
            shortcuts += 1;
        }
    });
    assert!(shortcuts > 50);
}

#[test]
fn a_batch_equals_the_plain_calls_whatever_was_searched_before() {
    for_grids(30, 90, |rng, grid, _, _| {
        let pairs: Vec<_> = (0..20)
            .map(|_| (any_cell(rng, grid), any_cell(rng, grid)))
            .collect();
        let options = Options {
            partial: true,
            ..Options::default()
        };
        let plain: Vec<_> = pairs
            .iter()
            .map(|&(from, to)| grid.find_path(from, to, &options))
            .collect();
        assert_eq!(grid.find_paths(&pairs, &options), plain);
    });
}

#[test]
fn a_clone_does_not_see_later_edits() {
    let mut grid = Grid::new(Region::new(IVec2::ZERO, ivec2(5, 1)), STRICT).unwrap();
    let ask = |grid: &Grid| {
        grid.find_path(IVec2::ZERO, ivec2(4, 0), &Options::default())
            .status
    };
    assert_eq!(ask(&grid), Status::Found);
    let before = grid.clone();
    grid.set_solid(ivec2(2, 0), true);
    assert_eq!(
        (ask(&before), ask(&grid)),
        (Status::Found, Status::Unreachable)
    );
    assert!(grid.revision() > before.revision());
}

#[test]
fn searches_stay_right_after_their_stamps_run_out() {
    let mut grid = Grid::new(Region::new(IVec2::ZERO, ivec2(3, 3)), STRICT).unwrap();
    grid.set_solid(IVec2::ONE, true);
    for _ in 0..70_000 {
        assert_eq!(
            grid.find_path(IVec2::ZERO, ivec2(2, 2), &Options::default())
                .cost,
            4.0
        );
    }
}
