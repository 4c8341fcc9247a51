//! Which grid to take, the fields of a set of goals, and graphs on threads.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, vec3};
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::graph::Graph;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, LevelGrid, NavMap, Style, choose};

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
