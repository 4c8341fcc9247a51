//! When to bake, which grid to take, the fields of a set of goals, and graphs on threads.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, vec3};
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::graph::Graph;
use wits_core::nav::level::{
    BakeSchedule, Block, Cells, Kind, Lattice, LevelGrid, NavMap, Part, Style, choose,
};

fn square(first: i32, last: i32) -> Block {
    Block::around([first, last].map(IVec2::splat))
}

fn lattice() -> Lattice {
    Lattice::new(Vec2::ZERO, Vec2::X, Vec2::Y, false).unwrap()
}

fn floor(block: Block, height: f32) -> NavMap {
    NavMap::new(
        Cells::filled(lattice(), block, Kind::Floor),
        Style {
            height,
            ..Style::default()
        },
    )
}

#[test]
fn a_level_is_baked_once_after_it_has_stopped_changing() {
    let mut schedule = BakeSchedule::default();
    for _ in 0..5 {
        schedule.outdate();
        assert_eq!(schedule.tick(), []);
    }
    assert_eq!(
        [(); 3].map(|()| schedule.tick()),
        [vec![Part::Whole], vec![], vec![]]
    );
    schedule.auto_bake = false;
    schedule.outdate();
    assert_eq!([(); 2].map(|()| schedule.tick()), [[], []]);
}

#[test]
fn requested_bakes_are_merged_and_can_be_cancelled() {
    let [a, b] = [square(0, 1), square(4, 5)].map(Part::Cells);
    let mut schedule = BakeSchedule::default();
    for (requests, read) in [
        ([a, b, a], vec![a, b]),
        ([a, Part::Whole, b], vec![Part::Whole]),
    ] {
        requests.into_iter().for_each(|part| schedule.request(part));
        assert_eq!([(); 2].map(|()| schedule.tick()), [vec![], read]);
    }
    schedule.request(Part::Whole);
    schedule.tick();
    schedule.request(Part::Whole);
    assert_eq!(schedule.tick(), []);
    schedule.cancel();
    assert_eq!(schedule.tick(), []);
}

#[test]
fn a_box_bakes_its_own_cells_unless_the_level_has_grown() {
    let map = floor(square(0, 9), 0.0);
    let part = |map, last: f32, extent| {
        Part::under_box(map, Vec3::splat(last), Vec3::splat(4.0), |_| Some(extent))
    };
    assert_eq!(
        part(Some(&map), 5.0, square(0, 20)),
        Part::Cells(square(3, 6))
    );
    assert_eq!(
        part(Some(&map), 15.0, square(0, 9)),
        Part::Cells(square(3, 9))
    );
    assert_eq!(part(Some(&map), 15.0, square(0, 20)), Part::Whole);
    assert_eq!(part(None, 5.0, square(0, 9)), Part::Whole);
}

#[test]
fn a_bake_makes_a_new_map_only_when_something_has_changed() {
    let old = floor(square(0, 9), 0.0);
    let walls = |part: Part, height, kind| {
        let style = Style {
            height,
            ..Style::default()
        };
        let read = |block| Ok::<_, ()>(Cells::filled(lattice(), block, kind));
        let map = part.bake(Some(&old), lattice(), style, || Ok(square(0, 9)), read);
        map.unwrap().map(|map| map.cells_of(Kind::Wall).count())
    };
    assert_eq!(walls(Part::Whole, 0.0, Kind::Floor), None);
    assert_eq!(walls(Part::Cells(square(1, 2)), 0.0, Kind::Wall), Some(4));
    assert_eq!(walls(Part::Cells(square(1, 2)), 3.0, Kind::Wall), Some(100));
}

#[test]
fn the_grid_under_a_body_is_chosen() {
    let grid = |block, height| LevelGrid {
        map: Some(Arc::new(floor(block, height))),
        is_open_ended: false,
    };
    let grids = [
        grid(square(0, 9), 0.0),
        grid(square(0, 9), 4.0),
        grid(square(20, 29), 0.0),
        LevelGrid::default(),
    ];
    let places = [
        vec3(5.0, 3.0, 5.0),
        Vec3::splat(5.0),
        Vec3::splat(25.0),
        Vec3::splat(50.0),
    ];
    assert_eq!(
        places.map(|place| choose(&grids, place)),
        [0, 1, 2, 3].map(Some)
    );
    assert_eq!(choose(&[], Vec3::ZERO), None);
}

#[test]
fn a_field_is_kept_until_a_goal_changes_cell_or_it_flees() {
    let (map, mut flow) = (floor(square(0, 9), 0.0), FlowGoals::default());
    let mut version = |x| {
        flow.set_goals(vec![Place::Point3D(Vec3::X * x)]);
        flow.field_on(&map, &map.walkable_area(0.3)).version()
    };
    assert_eq!(version(3.0), version(3.2));
    assert_ne!(version(3.2), version(0.0));
    assert_eq!(flow.cost(&map, 0.3, Place::Cell(IVec2::X * 5)), 5.0);
    assert_eq!(
        flow.cost(&map, 0.3, Place::Point3D(Vec3::X * 50.0)),
        f32::INFINITY
    );
    assert_eq!(flow.direction(&map, 0.3, Vec3::X * 5.0), Some(Vec2::NEG_X));
    assert_eq!(
        flow.next_cell(&map, 0.3, IVec2::splat(5)),
        Some(IVec2::splat(4))
    );
    flow.set_flees(true);
    assert_eq!(
        flow.next_cell(&map, 0.3, IVec2::splat(5)),
        Some(IVec2::splat(6))
    );
}

#[test]
fn a_snapshot_of_a_graph_is_searched_on_other_threads() {
    let mut graph = Arc::new(Graph::default());
    (0..3).for_each(|id| Arc::make_mut(&mut graph).add_point(id, Vec3::X * id as f32));
    (0..2).for_each(|id| Arc::make_mut(&mut graph).connect(id, id + 1, None).unwrap());
    let searches = [(); 4].map(|()| {
        let snapshot = Arc::clone(&graph);
        std::thread::spawn(move || snapshot.path(0, 2))
    });
    Arc::make_mut(&mut graph).connect(0, 2, Some(0.5)).unwrap();
    for search in searches {
        assert_eq!(search.join().unwrap(), Ok(Some((2.0, vec![0, 1, 2]))));
    }
    assert_eq!(graph.path(0, 2), Ok(Some((0.5, vec![0, 2]))));
}
