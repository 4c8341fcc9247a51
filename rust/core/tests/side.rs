//! The edges of a side view, checked against the tiles themselves.

use std::rc::Rc;

use glam::{IVec2, Vec2};
use wits_core::nav::jumper::Jumper;
use wits_core::nav::side::{EdgeKind, Material, Outline, Piece, SideGraph, Terrain, Walker};

const TILE: f32 = 16.0;
const BODY: Vec2 = Vec2::new(12.0, 22.0);
const GRAVITY: f32 = 980.0;

fn corners(low: Vec2, size: Vec2) -> [Vec2; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| low + it * size)
}

/// Rows of solid and one-way tiles. The flag tells which.
fn scatter(seed: u64, size: IVec2) -> Vec<(IVec2, bool)> {
    let (mut random, mut tiles) = (fastrand::Rng::with_seed(seed), Vec::new());
    for _ in 0..size.element_product() / 45 {
        let start = IVec2::new(random.i32(0..size.x), random.i32(0..size.y));
        let (is_one_way, length) = (random.bool(), random.i32(1..7));
        tiles.extend((0..length).map(|step| (start + IVec2::X * step, is_one_way)));
    }
    tiles
}

fn terrain_of(tiles: &[(IVec2, bool)], width: i32) -> Rc<Terrain> {
    let (mut terrain, sides) = (Terrain::new(TILE * 16.0), (0.0, (width + 8) as f32 * TILE));
    for number in terrain.strips_between(sides.0, sides.1) {
        let mut strip = terrain.blank_strip(number, sides);
        for &(at, is_one_way) in tiles.iter().filter(|it| it.0.x / 16 == number) {
            let (material, height) = match is_one_way {
                true => (Material::OneWay { margin: 1.0 }, 4.0),
                false => (Material::Solid, TILE),
            };
            let corners = corners(at.as_vec2() * TILE, Vec2::new(TILE, height));
            strip.add(&Piece::new(corners, material, 1).unwrap());
        }
        terrain.set_strip(number, strip);
    }
    Rc::new(terrain)
}

fn walker(speed: f32, jump_height: f32, rate: f32) -> Walker {
    let (outline, _) = Outline::new(&corners(Vec2::ZERO, BODY), 1, 45_f32.to_radians()).unwrap();
    let jumper = Jumper {
        speed,
        jump_height,
        max_drop: 1e6,
        gravity: GRAVITY,
        delta: 1.0 / rate,
        ..Jumper::default()
    };
    Walker::new(outline, jumper, true)
}

#[test]
fn no_edge_passes_through_a_wall_or_outdoes_its_jumper() {
    for seed in 0..12 {
        let (speed, height) = (60.0 + seed as f32 * 25.0, 20.0 + (seed % 4) as f32 * 25.0);
        let (tiles, rate) = (
            scatter(seed, IVec2::new(40, 24)),
            [30.0, 60.0, 120.0][seed as usize % 3],
        );
        let graph = SideGraph::new(&terrain_of(&tiles, 40), walker(speed, height, rate), None);
        assert!(graph.edges().len() > 10);
        for edge in graph.edges().iter().filter(|it| it.kind != EdgeKind::Walk) {
            for (feet, next) in edge.points().zip(edge.points().skip(1)) {
                assert!((next.x - feet.x).abs() * rate <= speed * 1.001, "{edge:?}");
                assert!(edge.from.at.y - next.y <= height * 1.06 + 0.1, "{edge:?}");
                for share in [0.25, 0.5, 0.75, 1.0] {
                    let middle = feet.lerp(next, share) - Vec2::Y * BODY.y / 2.0;
                    let overlaps = |tile: IVec2| {
                        let apart = (middle - (tile.as_vec2() + 0.5) * TILE).abs();
                        ((BODY + TILE) / 2.0 - apart).min_element() > 0.8
                    };
                    // The last tick is cut short by the floor, so its line is not the body's.
                    let is_last = next == edge.to.at && share < 1.0;
                    assert!(
                        is_last || !tiles.iter().any(|it| !it.1 && overlaps(it.0)),
                        "{edge:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_gap_is_jumped_as_far_as_the_formula_says() {
    for (speed, height) in [(100.0, 32.0), (200.0, 64.0), (350.0, 100.0)] {
        let reach = speed * 2.0 * (2.0 * height / GRAVITY).sqrt() + BODY.x;
        for gap in 1..25 {
            let tiles =
                Vec::from_iter([0, 1, 2, gap + 3, gap + 4].map(|x| (IVec2::new(x, 0), false)));
            let graph = SideGraph::new(&terrain_of(&tiles, 40), walker(speed, height, 60.0), None);
            let way = graph.distance(Vec2::new(8.0, 0.0), Vec2::new((gap + 4) as f32 * TILE, 0.0));
            let share = gap as f32 * TILE / reach;
            assert!(share > 0.92 || way.is_some(), "{speed} over {gap}");
            assert!(share < 1.06 || way.is_none(), "{speed} over {gap}");
        }
    }
}

#[test]
fn a_ledge_is_reached_up_to_the_jump_height() {
    for (rows, is_one_way) in (1..6).flat_map(|rows| [(rows, false), (rows, true)]) {
        let mut tiles = Vec::from_iter((0..9).map(|x| (IVec2::new(x, 0), false)));
        tiles.extend((4..7).map(|x| (IVec2::new(x, -rows), is_one_way)));
        let graph = SideGraph::new(&terrain_of(&tiles, 9), walker(120.0, 48.0, 60.0), None);
        let way = graph.distance(Vec2::X * 8.0, Vec2::new(5.5, -rows as f32) * TILE);
        assert_eq!(way.is_some(), rows <= 3, "{rows} rows");
    }
}

#[test]
fn a_repaired_graph_equals_a_new_one() {
    let (mut tiles, walker) = (scatter(1, IVec2::new(120, 30)), walker(120.0, 50.0, 60.0));
    let mut graph = SideGraph::new(&terrain_of(&tiles, 120), walker.clone(), None);
    let mut random = fastrand::Rng::with_seed(2);
    for edit in 0..12 {
        match edit % 2 {
            0 => tiles.push((
                IVec2::new(random.i32(0..120), random.i32(0..30)),
                random.bool(),
            )),
            _ => _ = tiles.remove(random.usize(..tiles.len())),
        }
        let terrain = terrain_of(&tiles, 120);
        graph = SideGraph::new(&terrain, walker.clone(), Some(&graph));
        let ends =
            |graph: &SideGraph| Vec::from_iter(graph.edges().iter().map(|it| (it.from, it.to)));
        assert_eq!(
            ends(&graph),
            ends(&SideGraph::new(&terrain, walker.clone(), None))
        );
    }
}

/// A way leads from a high platform to a single tile, whatever lies under that.
fn reaches_tile_far_below(tile: IVec2, is_one_way: bool, walker: Walker) -> bool {
    let mut tiles = Vec::from_iter((20..34).map(|x| (IVec2::new(x, 0), is_one_way)));
    tiles.extend((0..70).map(|x| (IVec2::new(x, tile.y + 12), false)));
    tiles.push((tile, false));
    let graph = SideGraph::new(&terrain_of(&tiles, 70), walker, None);
    let to = (tile.as_vec2() + Vec2::X * 0.5) * TILE;
    graph.distance(Vec2::X * 25.0 * TILE, to).is_some()
}

#[test]
fn a_long_fall_finds_every_narrow_floor_that_the_formula_allows() {
    let seconds = |height: f32| (2.0 * height / GRAVITY).sqrt();
    for (speed, depth) in [(120.0, 20), (200.0, 40), (300.0, 30)] {
        let fall = depth as f32 * TILE;
        let reach = speed * (seconds(48.0) + seconds(48.0 + fall)) + BODY.x;
        for gap in 0..34 {
            let tile = IVec2::new(34 + gap, depth);
            let is_found = reaches_tile_far_below(tile, false, walker(speed, 48.0, 60.0));
            let share = gap as f32 * TILE / reach;
            assert!(share > 0.92 || is_found, "{speed} over {gap}");
            assert!(share < 1.06 || !is_found, "{speed} over {gap}");
        }
    }
}

#[test]
fn a_long_fall_finds_a_narrow_floor_under_its_own_platform() {
    for (x, is_one_way) in (20..34).flat_map(|x| [(x, false), (x, true)]) {
        // Only a fast body gets far back under a solid platform.
        let walker = walker(if is_one_way { 40.0 } else { 250.0 }, 48.0, 60.0);
        let tile = IVec2::new(x, 30);
        assert!(reaches_tile_far_below(tile, is_one_way, walker), "{x}");
    }
}

#[test]
fn a_route_does_not_depend_on_earlier_questions() {
    let terrain = terrain_of(&scatter(3, IVec2::new(60, 20)), 60);
    let [forward, backward] =
        [0, 1].map(|_| SideGraph::new(&terrain, walker(300.0, 120.0, 60.0), None));
    let start = forward.edges()[0].from.at;
    let around = |at: Vec2| (-6..6).map(move |step| at + Vec2::X * step as f32 * 2.0);
    let goals = Vec::from_iter(forward.edges().iter().flat_map(|it| around(it.to.at)));
    let ways = Vec::from_iter(goals.iter().map(|it| forward.distance(start, *it)));
    assert!(ways.iter().flatten().count() > 50);
    for (goal, way) in goals.iter().zip(ways).rev() {
        assert_eq!(backward.distance(start, *goal), way, "{goal}");
    }
}
