//! Edited maps, areas and flow fields against ones that are built afresh.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wits_core::movement::{
    Chase, Crowd, Goal, Ground, Motor, SEARCHES_PER_TICK, SearchBudget, Settings, Status, Tick,
};
use wits_core::nav::flow::{FlowField, Repair};
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::grid::{Diagonals, Grid, Hex, HexLayout, Region, Topology};
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Override, Style};
use wits_core::senses::{MapWalls, Occluder};

const KINDS: [Kind; 5] = [Kind::Floor, Kind::Floor, Kind::Floor, Kind::Pit, Kind::Wall];
const WEIGHTS: [f32; 6] = [1.0, 1.0, 0.0, 0.1, 3.0, 1e30];

fn lattice(hex: bool) -> Lattice {
    let y = if hex { Vec2::new(0.5, 0.866) } else { Vec2::Y };
    Lattice::new(Vec2::ZERO, Vec2::X, y, hex).unwrap()
}

fn cell_in(random: &mut Rng, block: Block) -> IVec2 {
    block.cell(random.usize(..block.area() as usize))
}

fn open(side: i32) -> NavMap {
    let block = Block::around([IVec2::ZERO, IVec2::splat(side - 1)]);
    let cells = Cells::filled(lattice(false), block, Kind::Floor);
    NavMap::new(cells, Style::default())
}

fn with(map: &NavMap, cell: IVec2, kind: Kind) -> NavMap {
    let wanted = Override { kind, cost: None };
    map.with_override(cell, Some(wanted)).unwrap()
}

/// An open map with a wall along x = 8, which has a gate at each of `gates`.
fn walled(side: i32, gates: &[i32]) -> NavMap {
    let mut cells = open(side).cells().clone();
    for y in (0..side).filter(|y| !gates.contains(y)) {
        cells.set_kind(IVec2::new(8, y), Kind::Wall);
    }
    NavMap::new(cells, Style::default())
}

/// A map under random edits, beside a plain record of what it should hold.
struct Level {
    map: NavMap,
    baked: HashMap<IVec2, (Kind, f32)>,
    overrides: HashMap<IVec2, Override>,
    weights: usize,
    radius: f32,
}

impl Level {
    fn random(random: &mut Rng) -> Self {
        // One side crosses from one chunk into the next.
        let mut size = IVec2::new(random.i32(60..80), random.i32(1..20));
        if random.bool() {
            size = IVec2::new(size.y, size.x);
        }
        let block = Block::around([IVec2::splat(-7), size - 8]);
        let style = Style {
            diagonals: Diagonals::ALL[random.usize(..4)],
            ..Style::default()
        };
        let cells = Cells::filled(lattice(random.u8(..4) == 0), block, Kind::Floor);
        Self {
            map: NavMap::new(cells, style),
            baked: HashMap::new(),
            overrides: HashMap::new(),
            weights: [1, 1, 3, WEIGHTS.len()][random.usize(..4)],
            radius: [0.0, 0.0, 0.4, 0.8, 1.3][random.usize(..5)],
        }
    }

    fn edit(&mut self, random: &mut Rng) {
        let cell = cell_in(random, self.map.cells().block());
        let mut pick = || {
            let weight = WEIGHTS[random.usize(..self.weights)];
            (KINDS[random.usize(..KINDS.len())], weight)
        };
        let (kind, cost) = pick();
        let block = Block::around([cell, cell + IVec2::new(1, 3)]);
        let values = Vec::from_iter(block.cells().map(|cell| (cell, pick())));
        let edited = match random.u8(..4) {
            0 => {
                let mut patch = Cells::filled(*self.map.cells().lattice(), block, Kind::Floor);
                for &(cell, (kind, weight)) in &values {
                    patch.set_kind(cell, kind);
                    patch.set_weight(cell, weight);
                }
                self.baked.extend(values);
                self.map.patched(&patch)
            }
            1 => {
                let nearness = |at: &IVec2| (at.distance_squared(cell), at.to_array());
                let cell = self
                    .overrides
                    .keys()
                    .copied()
                    .min_by_key(nearness)
                    .unwrap_or(cell);
                self.overrides.remove(&cell);
                self.map.with_override(cell, None)
            }
            _ => {
                let cost = random.bool().then_some(cost);
                self.overrides.insert(cell, Override { kind, cost });
                self.map.with_override(cell, Some(Override { kind, cost }))
            }
        };
        if let Some(map) = edited {
            self.map = map;
        }
    }

    fn fresh(&self) -> NavMap {
        let (lattice, block) = (*self.map.cells().lattice(), self.map.cells().block());
        let mut cells = Cells::filled(lattice, block, Kind::Floor);
        for (&cell, &(kind, weight)) in &self.baked {
            cells.set_kind(cell, kind);
            cells.set_weight(cell, weight);
        }
        for (&cell, wanted) in &self.overrides {
            cells.set_kind(cell, wanted.kind);
            cells.set_weight(cell, wanted.cost.unwrap_or(cells.weight(cell)));
        }
        // Only an override makes a wall breakable. The new map has no areas yet that it could repair.
        let walls = self.overrides.iter().filter(|it| it.1.kind == Kind::Wall);
        walls.fold(
            NavMap::new(cells, self.map.style()),
            |map, (&cell, &wanted)| map.with_override(cell, Some(wanted)).unwrap(),
        )
    }

    fn point(&self, random: &mut Rng) -> Vec3 {
        (self.map).cell_to_world(cell_in(random, self.map.cells().block()))
    }
}

fn contents(cells: &Cells) -> Vec<(Kind, f32)> {
    let read = |cell| (cells.kind(cell), cells.weight(cell));
    cells.block().cells().map(read).collect()
}

#[test]
fn an_edited_map_answers_as_a_fresh_one_and_leaves_the_old_one_alone() {
    let mut random = Rng::with_seed(1);
    for _ in 0..40 {
        let mut level = Level::random(&mut random);
        let radius = level.radius;
        for _ in 0..30 {
            let old = level.map.walkable_area(radius);
            let before = contents(old.nodes());
            (0..random.u8(1..6)).for_each(|_| level.edit(&mut random));
            assert_eq!(contents(old.nodes()), before);
            let (map, fresh) = (&level.map, level.fresh());
            assert_eq!(contents(map.cells()), contents(fresh.cells()));
            assert_eq!(map.cells().is_weighted(), fresh.cells().is_weighted());
            let [area, fresh_area] = [map, &fresh].map(|map| map.walkable_area(radius));
            assert_eq!(area.family(), old.family());
            let places = |nodes: &Cells| {
                let floor = nodes.block().cells().filter(|&node| nodes.is_floor(node));
                Vec::from_iter(
                    floor.map(|node| (node, nodes.weight(node), nodes.is_breakable(node))),
                )
            };
            assert_eq!(places(area.nodes()), places(fresh_area.nodes()));
            let [from, to] = [(); 2].map(|()| level.point(&mut random));
            assert_eq!(
                map.route(from, to, radius, true),
                fresh.route(from, to, radius, true)
            );
        }
    }
}

#[test]
fn a_repaired_field_has_the_costs_of_a_fresh_one_and_steps_that_earn_them() {
    let mut random = Rng::with_seed(2);
    for _ in 0..60 {
        let mut level = Level::random(&mut random);
        let goals = Vec::from_iter((0..random.u8(1..4)).map(|_| level.point(&mut random).xz()));
        let flees = random.u8(..5) == 0;
        let build = [FlowField::toward, FlowField::away_from][usize::from(flees)];
        let mut field = build(level.map.walkable_area(level.radius), &goals);
        for _ in 0..30 {
            (0..random.u8(1..6)).for_each(|_| level.edit(&mut random));
            let area = level.map.walkable_area(level.radius);
            let mut repair = Repair::new(&field, Arc::clone(&area), &goals);
            repair.work(random.usize(..200));
            field = repair.finish();
            let fresh = build(level.fresh().walkable_area(level.radius), &goals);
            let block = area.nodes().block();
            for node in block.cells() {
                assert_eq!(field.cost(node), fresh.cost(node));
                assert_eq!(field.next(node).is_some(), fresh.next(node).is_some());
                if flees {
                    assert_eq!(field.next(node), fresh.next(node));
                } else if let Some(next) = field.next(node) {
                    let mut length = f32::NAN;
                    area.each_step(node, |to, step| {
                        length = if to == next { step } else { length }
                    });
                    let cost = field.cost(next) + length * area.nodes().weight(next);
                    approx::assert_relative_eq!(field.cost(node), cost, max_relative = 1e-5);
                    assert!(field.way_from(node).nth(block.area() as usize).is_none());
                }
            }
        }
    }
}

#[test]
fn a_wall_in_the_open_is_repaired_in_a_few_visits_on_any_size_of_map() {
    for side in [64, 400] {
        let map = open(side);
        let field = FlowField::toward(map.walkable_area(0.3), &[Vec2::ZERO]);
        let edited = with(&map, IVec2::new(40, 17), Kind::Wall);
        assert!(Repair::new(&field, edited.walkable_area(0.3), &[Vec2::ZERO]).work(100));
    }
}

#[test]
fn a_long_repair_ends_on_one_tick_however_fast_the_worker_is() {
    let (gate, far) = (IVec2::new(8, 0), IVec2::new(300, 0));
    let ticks_until_repaired = |pause: u64| {
        let (map, mut flow) = (walled(400, &[0, 399]), FlowGoals::default());
        flow.set_goals(vec![Place::Cell(IVec2::ZERO)]);
        assert_eq!(flow.cost(&map, 0.3, Place::Cell(far)), 300.0);
        let map = with(&map, gate, Kind::Wall);
        let area = map.walkable_area(0.3);
        let is_repaired = |tick: &u64| {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            let costs = [(); 3].map(|()| {
                flow.set_tick(|| *tick);
                flow.field_to_walk(&map, &area).cost(far)
            });
            assert_eq!(costs[0], costs[2]);
            costs[0] > 900.0
        };
        (100..200).find(is_repaired).unwrap() - 100
    };
    assert_eq!([0, 40].map(ticks_until_repaired), [3, 3]);
}

#[test]
fn a_question_does_not_wait_for_the_tick_of_a_long_repair() {
    let (map, mut flow) = (walled(200, &[0]), FlowGoals::default());
    let far = Place::Cell(IVec2::new(150, 0));
    flow.set_goals(vec![Place::Cell(IVec2::ZERO)]);
    assert_eq!(flow.cost(&map, 0.3, far), 150.0);
    let shut = with(&map, IVec2::new(8, 0), Kind::Wall);
    flow.field_to_walk(&shut, &shut.walkable_area(0.3));
    assert_eq!(flow.cost(&shut, 0.3, far), f32::INFINITY);
    let reopened = with(&shut, IVec2::new(8, 0), Kind::Floor);
    flow.field_to_walk(&reopened, &reopened.walkable_area(0.3));
    let shut_again = with(&reopened, IVec2::new(7, 0), Kind::Wall);
    assert_eq!(flow.cost(&shut_again, 0.3, far), f32::INFINITY);
}

#[test]
fn would_block_tells_what_the_walls_would_do_and_changes_nothing() {
    let (mut random, mut answers) = (Rng::with_seed(3), [0, 0]);
    for _ in 0..60 {
        let mut level = Level::random(&mut random);
        for _ in 0..20 {
            level.edit(&mut random);
            let (map, radius) = (&level.map, level.radius);
            let start = cell_in(&mut random, map.cells().block());
            let line = Block::around([start, start + [IVec2::X, IVec2::Y][random.usize(..2)] * 9]);
            let cells = Vec::from_iter(line.cells());
            let [from, to] = [(); 2].map(|()| level.point(&mut random));
            let (kind, cost) = (Kind::Wall, None);
            let build = |map: NavMap, cell: &IVec2| {
                let walled = map.with_override(*cell, Some(Override { kind, cost }));
                walled.unwrap_or(map)
            };
            let inside = cells.iter().filter(|cell| map.has_cell(**cell));
            let area = inside.fold(level.fresh(), build).walkable_area(radius);
            let field = FlowField::toward(Arc::clone(&area), &[to.xz()]);
            let start = area.node_at(to.xz()).and(area.node_at(from.xz()));
            let blocks = start.is_none_or(|node| field.cost(node).is_infinite());
            assert_eq!(map.would_block(&cells, from.xz(), to.xz(), radius), blocks);
            answers[usize::from(blocks)] += 1;
            assert_eq!(
                map.route(from, to, radius, false),
                level.fresh().route(from, to, radius, false)
            );
        }
    }
    assert!(answers.iter().all(|count| *count > 100), "{answers:?}");
}

#[test]
fn overrides_outlive_bakes_of_any_size() {
    let cell = IVec2::splat(70);
    let small = open(10).with_overrides_of(Some(&with(&open(80), cell, Kind::Wall)));
    assert_eq!(
        open(90).with_overrides_of(Some(&small)).kind(cell),
        Kind::Wall
    );
    let cleared = small.with_override(cell, None).unwrap();
    assert_eq!(
        open(90).with_overrides_of(Some(&cleared)).kind(cell),
        Kind::Floor
    );
}

#[test]
fn a_grids_areas_and_weights_follow_walls_that_split_it() {
    let mut random = Rng::with_seed(4);
    let hex = Topology::Hex(Hex {
        layout: HexLayout::StairsRight,
        vertical: false,
    });
    for trial in 0..40 {
        let topology = (Diagonals::ALL.get(trial % 5)).map_or(hex, |mode| Topology::Square(*mode));
        let region = Region::new(IVec2::splat(-3), IVec2::new(130, random.i32(2..24)));
        let mut grid = Grid::new(region, topology).unwrap();
        for _ in 0..12 {
            for _ in 0..region.len() / 8 {
                let cell = region.cell(random.usize(..region.len()));
                grid.set_solid(cell, random.u8(..10) < 6);
                grid.area(cell + 1);
            }
            let weight = WEIGHTS[random.usize(..WEIGHTS.len())];
            grid.set_weight(
                region.cell(random.usize(..3) * (region.len() - 1) / 2),
                weight,
            );
            let mut fresh = Grid::new(region, topology).unwrap();
            (region.cells()).for_each(|cell| fresh.set_solid(cell, grid.is_solid(cell)));
            let (mut forth, mut back) = (HashMap::new(), HashMap::new());
            for (ours, theirs) in region.cells().map(|at| (grid.area(at), fresh.area(at))) {
                assert_eq!(*forth.entry(ours).or_insert(theirs), theirs);
                assert_eq!(*back.entry(theirs).or_insert(ours), ours);
            }
            let weights = || region.cells().map(|cell| grid.weight(cell));
            let range = (weights().fold(1.0, f32::min), weights().fold(1.0, f32::max));
            assert_eq!(grid.weight_range(), range);
        }
    }
}

#[test]
fn packed_walls_follow_edits() {
    let (mut random, mut map) = (Rng::with_seed(5), Arc::new(open(70)));
    let mut walls = MapWalls::new(Arc::clone(&map));
    walls.expect(1000);
    for _ in 0..500 {
        let wanted = random.bool().then_some(Override {
            kind: Kind::Wall,
            cost: None,
        });
        let cell = cell_in(&mut random, Block::around([30, 36].map(IVec2::splat)));
        map = map.with_override(cell, wanted).map_or(map, Arc::new);
        walls = walls.updated(Arc::clone(&map));
        let [from, to] =
            [(); 2].map(|()| map.lift(Vec2::new(random.f32(), random.f32()) * 9.0 + 29.0));
        assert_eq!(walls.is_clear(from, to), map.has_line_of_sight(from, to));
    }
}

#[test]
fn a_chase_keeps_its_old_flood_until_the_new_one_knows_better() {
    let (map, mut chase, follower) = (walled(200, &[0]), Chase::default(), IVec2::splat(150));
    let mut knows = |map: &NavMap| {
        chase.update(&map.walkable_area(0.3), Vec2::ZERO, &[follower.as_vec2()]);
        chase.field_at(follower).is_some()
    };
    assert!((0..30).any(|_| knows(&map)));
    let edited = with(&map, IVec2::splat(90), Kind::Wall);
    assert!((0..30).all(|_| knows(&edited)));
    let shut = with(&edited, IVec2::new(8, 0), Kind::Wall);
    assert!((0..30).any(|_| !knows(&shut)));
}

/// Movers on their way from the right of [`walled`] to its top left corner.
struct Walkers(Vec<(Motor, Vec3)>, SearchBudget);

impl Walkers {
    fn new(count: u32) -> Self {
        let settings = Settings {
            speed: 10.0,
            radius: 0.3,
            keep_apart: false,
            ..Settings::default()
        };
        let place = |id| Vec3::new(40.0 + (id % 10) as f32, 0.0, 20.0 + (id / 10) as f32);
        let walkers = (0..count).map(|id| (Motor::new(id, settings), place(id)));
        Self(walkers.collect(), SearchBudget::default())
    }

    /// Returns the searches that the tick took.
    fn tick(&mut self, map: &NavMap) -> u32 {
        let (area, crowd, mut left) = (map.walkable_area(0.3), Crowd::default(), 0);
        self.1.share(self.0.len(), |index, searches| {
            let (motor, position) = &mut self.0[index];
            let mut tick = Tick {
                delta: 1.0 / 60.0,
                position: *position,
                grounded: true,
                solid: false,
                in_air: false,
                ground: Ground::Grid(map, &area),
                crowd: &crowd,
                searches,
            };
            motor.step(Goal::Point(Vec3::ZERO), &mut tick);
            *position += motor.velocity() / 60.0;
            left = searches.left;
        });
        SEARCHES_PER_TICK - left
    }

    fn searches(&mut self, map: &NavMap, ticks: usize) -> Vec<u32> {
        (0..ticks).map(|_| self.tick(map)).collect()
    }
}

#[test]
fn only_the_routes_that_an_edit_touches_are_planned_again_and_a_few_in_each_tick() {
    let (map, mut walkers) = (walled(100, &[10, 60]), Walkers::new(100));
    walkers.searches(&map, 10);
    let map = with(&map, IVec2::splat(90), Kind::Wall);
    let map = with(&map, IVec2::splat(90), Kind::Floor);
    assert_eq!(walkers.searches(&map, 20), [0; 20]);
    let shut = with(&map, IVec2::new(8, 10), Kind::Wall);
    assert_eq!(walkers.searches(&shut, 50), [2; 50]);
    let goes_round = |(motor, _): &(Motor, Vec3)| motor.route().points().any(|at| at.z > 59.0);
    assert!(walkers.0.iter().all(goes_round));
    let reopened = with(&shut, IVec2::new(8, 10), Kind::Floor);
    assert_eq!(walkers.searches(&reopened, 50), [2; 50]);
    assert!(!walkers.0.iter().any(goes_round));
}

#[test]
fn movers_that_reach_a_new_wall_before_their_turn_plan_at_once() {
    let (map, mut walkers) = (walled(100, &[10, 60]), Walkers::new(300));
    walkers.searches(&map, 170);
    let shut = with(&map, IVec2::new(8, 10), Kind::Wall);
    for _ in 0..1000 {
        walkers.tick(&shut);
        assert!((walkers.0.iter()).all(|(motor, _)| motor.status() != Status::Stuck));
    }
    assert!((walkers.0.iter()).all(|(motor, _)| motor.status() == Status::Arrived));
}
