//! When to bake and how much, which cells a polygon takes, and where a moved map lies.

use fastrand::Rng;
use glam::{Affine3A, IVec2, Quat, Vec2, Vec3};
use wits_core::nav::level::{
    BakeSchedule, Block, Cells, Kind, Lattice, NavMap, Placement, Polygon, SpreadBake, Style,
    share_covered,
};

fn square(first: i32, last: i32) -> Block {
    Block::around([first, last].map(IVec2::splat))
}

fn lattice() -> Lattice {
    Lattice::new(Vec2::ZERO, Vec2::X, Vec2::Y, false).unwrap()
}

fn random_lattice(random: &mut Rng) -> Lattice {
    let x = Vec2::from_angle(random.f32() * 6.0) * (0.5 + random.f32());
    let y = Vec2::from_angle(1.0 + random.f32() * 0.6).rotate(x);
    let mirror = if random.bool() { 1.0 } else { -1.0 };
    Lattice::new(Vec2::splat(random.f32()), x, y * mirror, random.bool()).unwrap()
}

fn random_block(random: &mut Rng) -> Block {
    Block::around([(); 2].map(|()| IVec2::new(random.i32(-12..12), random.i32(-12..12))))
}

fn whole_bakes<const N: usize>(schedule: &mut BakeSchedule<u8>) -> [bool; N] {
    [(); N].map(|()| schedule.tick().whole)
}

#[test]
fn a_level_is_baked_once_after_it_has_stopped_changing() {
    let mut schedule = BakeSchedule::default();
    for _ in 0..5 {
        schedule.outdate();
        assert_eq!(whole_bakes(&mut schedule), [false]);
    }
    assert_eq!(whole_bakes(&mut schedule), [true, false, false]);
    schedule.auto_bake = false;
    schedule.outdate();
    assert_eq!(whole_bakes(&mut schedule), [false; 3]);
}

#[test]
fn requests_come_due_after_two_ticks_unless_they_are_cancelled() {
    let mut schedule = BakeSchedule::default();
    [1, 1, 2].into_iter().for_each(|it| schedule.request(it));
    assert_eq!(
        [(); 3].map(|()| schedule.tick().regions),
        [vec![], vec![1, 2], vec![]]
    );
    schedule.request_whole();
    schedule.tick();
    schedule.add_whole();
    assert_eq!(whole_bakes(&mut schedule), [true]);
    schedule.request_whole();
    assert_eq!(whole_bakes(&mut schedule), [false]);
    schedule.cancel();
    assert_eq!(whole_bakes(&mut schedule), [false; 2]);
}

#[test]
fn the_parts_of_a_block_outside_another_hold_each_such_cell_once() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let (block, other) = (random_block(random), random_block(random));
        let mut cells = Vec::from_iter(block.without(other).into_iter().flat_map(Block::cells));
        cells.sort_by_key(|cell| (cell.y, cell.x));
        assert_eq!(
            cells,
            Vec::from_iter(block.cells().filter(|it| !other.contains(*it)))
        );
    }
}

#[test]
fn a_bake_makes_a_new_map_only_when_something_has_changed() {
    let cells = |kind| Cells::filled(lattice(), square(0, 9), kind);
    let old = NavMap::new(cells(Kind::Floor), Style::default());
    let is_edit = |kind, height| {
        let style = Style {
            height,
            ..Style::default()
        };
        NavMap::of_bake(cells(kind), style, Some(&old)).map(|map| map.family() == old.family())
    };
    assert_eq!(is_edit(Kind::Floor, 0.0), None);
    assert_eq!(is_edit(Kind::Wall, 0.0), Some(true));
    assert_eq!(is_edit(Kind::Floor, 3.0), Some(false));
}

#[test]
fn a_spread_bake_reads_every_cell_once_and_keeps_to_its_budget() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..100 {
        let (block, budget) = (random_block(random), random.u64(1..80));
        let mut bake = SpreadBake::new(lattice(), block, budget as u32);
        let (mut ticks, mut read) = (0, 0);
        while bake.progress() < 1.0 {
            let blocks = bake.tick();
            let count: u64 = blocks.iter().map(|it| it.area()).sum();
            assert!(count < 2 * budget);
            (ticks, read) = (ticks + 1, read + count);
            for block in blocks {
                bake.store(&Cells::filled(lattice(), block, Kind::Wall));
            }
        }
        assert!(read == block.area() && ticks <= read.div_ceil(budget));
        assert_eq!(
            bake.into_cells(),
            Cells::filled(lattice(), block, Kind::Wall)
        );
    }
}

/// The polygons are stars, so a point is inside when it is in one of the triangles about the middle.
#[test]
fn a_polygon_fills_the_cells_in_which_it_has_points() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..60 {
        let (lattice, count) = (random_lattice(random), random.usize(3..9));
        let step = std::f32::consts::TAU / count as f32 * if random.bool() { 1.0 } else { -1.0 };
        let corner = |index| Vec2::from_angle(index as f32 * step) * (0.1 + random.f32() * 3.0);
        let corners = Vec::from_iter((0..count).map(corner));
        let mut cells = Cells::filled(lattice, square(-12, 12), Kind::Floor);
        cells.fill(&Polygon::new(corners.clone()).unwrap());
        let (mut touched, mut entered) = (Vec::new(), Vec::new());
        for (index, at) in (0..count).flat_map(|it| square(0, 60).cells().map(move |at| (it, at))) {
            let rim = corners[index].lerp(corners[(index + 1) % count], at.x as f32 / 60.0);
            let point = rim * at.y as f32 / 60.0;
            let cell = lattice.cell_at(point);
            touched.push(cell);
            if lattice.cell_at(lattice.center(cell).lerp(point, 1.06)) == cell {
                entered.push(cell);
            }
        }
        assert!(entered.iter().all(|cell| cells.kind(*cell) == Kind::Wall));
        let mut walls = cells.block().cells().filter(|cell| !cells.is_floor(*cell));
        assert!(walls.all(|cell| touched.contains(&cell)));
    }
}

#[test]
fn corners_on_one_line_make_no_polygon() {
    for count in 0..5 {
        assert_eq!(
            Polygon::new((0..count).map(|at| Vec2::splat(at as f32))),
            None
        );
    }
}

#[test]
fn half_a_plane_covers_half_of_any_cell() {
    let half = [(0.0, -9.0), (9.0, -9.0), (9.0, 9.0), (0.0, 9.0)].map(Vec2::from);
    let random = &mut Rng::with_seed(4);
    for _ in 0..20 {
        let share = share_covered(
            &[Polygon::new(half).unwrap()],
            &random_lattice(random).at_origin(),
        );
        assert!((share - 0.5).abs() < 0.06, "{share}");
    }
}

#[test]
fn smaller_squares_fill_their_tile_exactly() {
    let tiles = Lattice::new(Vec2::ONE, Vec2::new(2.0, 1.0), Vec2::new(-2.0, 1.0), false).unwrap();
    for count in 1..9 {
        let fine = tiles.subdivided(count);
        for cell in square(-20, 20).cells() {
            let tile = cell.div_euclid(IVec2::splat(count as i32));
            assert_eq!(tiles.cell_at(fine.center(cell)), tile);
        }
    }
}

#[test]
fn a_placement_carries_points_as_their_level_does() {
    let random = &mut Rng::with_seed(5);
    let mut vector = || Vec3::from([(); 3].map(|()| random.f32() * 20.0 - 10.0));
    for _ in 0..100 {
        let [start, next, last] = [(); 3].map(|()| {
            let (scale, turn) = (Vec3::new(2.0, 1.0, 3.0), Quat::from_scaled_axis(vector()));
            Affine3A::from_scale_rotation_translation(scale, turn, vector())
        });
        let placement = Placement::default().carried(&start, &next).unwrap();
        let (placement, local) = (placement.carried(&next, &last).unwrap(), vector());
        let [on_map, in_world] = [start, last].map(|it| it.transform_point3(local));
        assert!(placement.to_world(on_map).abs_diff_eq(in_world, 1e-3));
        assert!(placement.to_map(in_world).abs_diff_eq(on_map, 1e-3));
        for scale in [Vec3::splat(1.01), Vec3::new(-1.0, 1.0, 1.0)] {
            assert_eq!(
                placement.carried(&last, &(last * Affine3A::from_scale(scale))),
                None
            );
        }
    }
}
