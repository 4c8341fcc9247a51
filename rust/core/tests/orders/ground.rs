//! Which ground a mover takes, and how it plans there.

use super::*;

/// The ground of a mover that has been in its world for a while, and goes between these places.
fn ground(
    mover: &mut Mover<u8>,
    [from, to]: [f32; 2],
    grids: &[LevelGrid],
    has_navmesh: bool,
    assigned: Assigned<GridState>,
) -> GroundKind {
    (0..2).for_each(|_| mover.begin_tick(DELTA, |_| false));
    if mover.order() != Some(&Order::Flow(1)) {
        mover.move_to(at(to));
    }
    mover.stand_at(at(from), &mut Crowd::default());
    let grounds = Grounds {
        grids,
        has_navmesh: &|| has_navmesh,
        navmesh_on: &|_| None,
    };
    mover
        .choose_ground(grounds, assigned, |state| state)
        .unwrap()
}

#[test]
fn each_navigation_setting_takes_its_own_ground() {
    use GroundKind::*;
    let (baked, unbaked) = (grids(floor([]), false), [LevelGrid::default()]);
    for (navigation, expected) in [
        (Navigation::Auto, [Grid, Pending, Navmesh, Open]),
        (Navigation::Grid, [Grid, Pending, Pending, Pending]),
        (Navigation::Navmesh, [Navmesh, Navmesh, Navmesh, Pending]),
        (Navigation::Straight, [Open; 4]),
    ] {
        let mut mover = Mover::new(SETTINGS, TURNING);
        mover.navigation = navigation;
        let worlds = [
            (&baked[..], true),
            (&unbaked, true),
            (&[], true),
            (&[], false),
        ];
        let chosen = worlds
            .map(|(grids, mesh)| ground(&mut mover, [0.0, 1.0], grids, mesh, nothing_assigned()));
        assert_eq!(chosen, expected, "{navigation:?}");
    }
}

#[test]
fn an_assigned_ground_comes_before_the_worlds() {
    let mut mover = Mover::new(SETTINGS, TURNING);
    let choose = |mover: &mut _, has_graph, state| {
        let assigned = Assigned {
            has_graph,
            nav_grid: Some(state),
            ..nothing_assigned()
        };
        ground(mover, [0.0, 1.0], &[], true, assigned)
    };
    assert_eq!(
        choose(&mut mover, false, GridState::Baked(floor([]))),
        GroundKind::Grid
    );
    assert_eq!(
        choose(&mut mover, false, GridState::Unbaked),
        GroundKind::Pending
    );
    assert_eq!(
        choose(&mut mover, false, GridState::Freed),
        GroundKind::Navmesh
    );
    assert_eq!(
        choose(&mut mover, true, GridState::Baked(floor([]))),
        GroundKind::Graph
    );
    mover.follow_field(1);
    assert_eq!(
        choose(&mut mover, true, GridState::Baked(floor([]))),
        GroundKind::Grid
    );
}

#[test]
fn outside_a_grid_a_mover_takes_the_navmesh_or_open_ground() {
    let mut mover = Mover::new(SETTINGS, TURNING);
    let mut choose = |trip, is_open_ended, mesh| {
        let grids = grids(floor([IVec2::ZERO]), is_open_ended);
        ground(&mut mover, trip, &grids, mesh, nothing_assigned())
    };
    assert_eq!(choose([5.0, 20.0], false, true), GroundKind::Grid);
    assert_eq!(choose([-20.0, 20.0], false, true), GroundKind::Navmesh);
    assert_eq!(choose([5.0, 20.0], false, true), GroundKind::Navmesh);
    assert_eq!(choose([20.0, 5.0], true, false), GroundKind::Open);
    assert_eq!(choose([20.0, -5.0], true, false), GroundKind::Grid);
    assert_eq!(choose([20.0, 5.0], false, false), GroundKind::Grid);
}

#[test]
fn a_new_mover_waits_one_tick_for_a_navmesh() {
    let mut world = World::new();
    world.mover().move_to(at(9.0));
    for _ in 0..2 {
        for status in [Status::Waiting, Status::Moving] {
            world.run(1);
            assert_eq!(world.mover().motor.status(), status);
        }
        world.mover().enter_world();
    }
}

#[test]
fn a_navmesh_plan_keeps_the_bodys_height_and_tolerates_a_goal_beside_the_mesh() {
    let (mesh, mut memory) = (
        Islands::default(),
        wits_core::movement::MeshMemory::default(),
    );
    let mut planner = OnNavmesh::new(&mesh, &SETTINGS, &mut memory);
    let mut plan = |y, to| planner.plan(Vec3::Y * y, None, to);
    assert_eq!(
        (plan(1.0, at(1.0)), mesh.queries.get()),
        (Plan::NotReady, 0)
    );
    mesh.iteration.set(1);
    let steps = |y| vec![Step::Walk(Vec3::Y * y), Step::Walk(vec3(2.0, y, 0.0))];
    assert_eq!(plan(1.0, at(2.9)), Plan::Complete(steps(1.0)));
    assert_eq!(plan(0.8, at(3.1)), Plan::Partial(steps(1.0)));
    assert_eq!(plan(2.0, vec3(2.0, 3.0, 0.0)), Plan::Partial(steps(2.0)));
}

#[test]
fn a_graph_route_does_not_turn_back_along_an_edge() {
    let mut graph = Graph::default();
    (0..3).for_each(|id| graph.add_point(id, at(id as f32 * 10.0)));
    graph.connect(0, 1, None).unwrap();
    let steps = |xs: &[f32]| xs.iter().map(|x| Step::Walk(at(*x))).collect();
    let plan = |from, to| OnGraph(&graph).plan(at(from), None, at(to));
    assert_eq!(plan(3.0, 12.0), Plan::Complete(steps(&[10.0, 12.0])));
    assert_eq!(plan(-3.0, 20.0), Plan::Partial(steps(&[0.0, 10.0])));
}
