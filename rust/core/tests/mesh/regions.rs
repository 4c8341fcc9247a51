//! Floors, layers, costs and links.

use super::*;

fn link(from: Vec3, to: Vec3, id: i64) -> MeshLink {
    MeshLink {
        from,
        to,
        is_two_way: false,
        layers: 1,
        costs: Costs::default(),
        id,
    }
}

/// Three bands side by side, of which the middle one is given.
fn bands(middle: impl FnOnce(Region) -> Region) -> Vec<Region> {
    let band = |x: [f32; 2], z: [f32; 2]| region(&[rect(x, z, 0.0)]);
    vec![
        band([0.0, 10.0], [0.0, 20.0]),
        middle(band([10.0, 12.0], [0.0, 16.0])),
        band([10.0, 12.0], [16.0, 20.0]),
        band([12.0, 22.0], [0.0, 20.0]),
    ]
}

#[test]
fn a_way_to_the_floor_above_takes_the_ramp_and_follows_its_slope() {
    let ramp = vec![
        at(10.0, 4.0),
        at(10.0, 8.0),
        vec3(6.0, 3.0, 8.0),
        vec3(6.0, 3.0, 4.0),
    ];
    let mesh = mesh_of(vec![region(&[
        rect([0.0, 10.0], [0.0, 4.0], 0.0),
        rect([10.0, 14.0], [0.0, 4.0], 0.0),
        rect([10.0, 14.0], [4.0, 8.0], 0.0),
        ramp,
        rect([0.0, 6.0], [4.0, 8.0], 3.0),
        rect([0.0, 6.0], [0.0, 4.0], 3.0),
    ])]);
    let (below, above) = (at(2.0, 4.0), vec3(6.0, 3.0, 1.0));
    assert_near(walk(&mesh, below, above), 8.0 + 5.0 + 3.0);
    assert_near(mesh.distances(below, &[above], 17.0)[0], 16.0);
    assert!(!mesh.is_clear(at(2.0, 2.0), vec3(3.0, 3.0, 2.0)));
    assert_near(
        walk(&mesh, at(13.0, 6.0), vec3(1.0, 3.0, 6.0)),
        3.0 + 5.0 + 5.0,
    );
    assert_eq!(mesh.nearest_point(vec3(2.0, 1.0, 2.0)), Some(at(2.0, 2.0)));
}

#[test]
fn an_upright_polygon_joins_two_steps() {
    let riser = vec![
        at(2.0, 0.0),
        vec3(2.0, 0.2, 0.0),
        vec3(2.0, 0.2, 2.0),
        at(2.0, 2.0),
    ];
    let steps = [
        rect([0.0, 2.0], [0.0, 2.0], 0.0),
        riser,
        rect([2.0, 4.0], [0.0, 2.0], 0.2),
    ];
    let length = walk(
        &mesh_of(vec![region(&steps)]),
        at(1.0, 0.5),
        vec3(3.0, 0.2, 0.5),
    );
    assert!(length.is_some_and(|length| length < 2.21), "{length:?}");
}

#[test]
fn a_concave_polygon_is_not_cut_across() {
    let corners = [(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)];
    let mesh = mesh_of(vec![region(&[corners
        .map(|(x, z)| at(x as f32, z as f32))
        .into()])]);
    assert_near(walk(&mesh, at(4.0, 1.0), at(1.0, 4.0)), 6.0);
}

#[test]
fn a_forbidden_layer_is_neither_walked_on_nor_the_nearest_point() {
    let map = map_of(bands(|it| Region { layers: 2, ..it }), Vec::new());
    let (from, to) = (at(10.0, 6.0), at(12.0, 6.0));
    assert_near(walk(&map.on_layers(1), from, to), 22.0);
    assert_near(walk(&map.on_layers(3), from, to), 2.0);
    assert_eq!(map.on_layers(1).nearest_point(at(10.5, 6.0)), Some(from));
    assert!(map.on_layers(4).way(from, to, None).points.is_empty());
}

#[test]
fn a_dear_region_is_crossed_only_when_the_way_round_costs_more() {
    for (travel, enter, length) in [
        (10.0, 0.0, 2.0),
        (12.0, 0.0, 22.0),
        (1.0, 19.0, 2.0),
        (1.0, 21.0, 22.0),
    ] {
        let costs = Costs::new(travel, enter);
        let mesh = mesh_of(bands(|it| Region { costs, ..it }));
        assert_near(
            walk(&mesh, at(10.0 - 1e-3, 6.0), at(12.0 + 1e-3, 6.0)),
            length,
        );
        assert!(mesh.is_clear(at(9.0, 6.0), at(13.0, 7.0)));
    }
}

#[test]
fn a_way_bends_at_a_change_of_cost_as_light_does() {
    let costs = Costs::new(4.0 / 3.0, 0.0);
    let [cheap, dear] = [[-10.0, 0.0], [0.0, 10.0]].map(|x| region(&[rect(x, [-20.0, 20.0], 0.0)]));
    let mesh = mesh_of(vec![cheap, Region { costs, ..dear }]);
    let way = mesh.way(at(-3.0, -3.0), at(4.0, 4.0), None).points;
    assert!(
        way.len() == 3 && way[1].0.distance(at(0.0, 1.0)) < 0.01,
        "{way:?}"
    );
}

#[test]
fn regions_join_across_a_gap_within_the_margin_if_they_may() {
    for (gap, joins_near_edges, is_joined) in [
        (0.2, true, true),
        (0.3, true, false),
        (0.2, false, false),
        (-3.0, true, true),
    ] {
        let regions = [[0.0, 5.0], [5.0 + gap, 10.0]].map(|x| Region {
            joins_near_edges,
            ..region(&[rect(x, [0.0, 2.0], 0.0)])
        });
        let length = walk(&mesh_of(regions.into()), at(1.0, 1.0), at(9.0, 1.0));
        assert_eq!(
            length.is_some_and(|it| it < 8.5),
            is_joined,
            "{gap}: {length:?}"
        );
    }
}

#[test]
fn links_lead_their_own_way_on_their_own_layers() {
    let islands = [[0.0, 4.0], [8.0, 12.0]].map(|x| region(&[rect(x, [0.0, 4.0], 0.0)]));
    let back = MeshLink {
        layers: 2,
        is_two_way: true,
        ..link(at(4.0, 4.0), at(8.0, 4.0), 8)
    };
    let too_far = link(at(8.0, 2.0), at(5.5, 2.0), 9);
    let map = map_of(
        islands.into(),
        vec![link(at(4.5, 1.0), at(8.0, 1.0), 7), back, too_far],
    );
    let (west, east) = (at(1.0, 1.0), at(11.0, 1.0));
    let there = [
        (west, None),
        (at(4.0, 1.0), Some(7)),
        (at(8.0, 1.0), None),
        (east, None),
    ];
    assert_eq!(map.on_layers(1).way(west, east, None).points, there);
    let partial = map.on_layers(1).way(east, west, None);
    assert_eq!(
        (partial.is_whole, partial.points[1].0),
        (false, at(8.0, 1.0))
    );
    assert_eq!(
        links_in(&map.on_layers(3).way(east, west, None).points),
        [8]
    );
}

#[test]
fn a_cheap_link_is_taken_though_it_begins_behind_the_walker() {
    let teleporter = MeshLink {
        costs: Costs::new(0.0, 1.0),
        ..link(at(0.0, 1.0), at(100.0, 1.0), 7)
    };
    let mesh = map_of(
        vec![region(&[rect([0.0, 100.0], [0.0, 2.0], 0.0)])],
        vec![teleporter],
    )
    .on_layers(1);
    let links = |to| links_in(&mesh.way(at(10.0, 1.0), at(to, 1.0), None).points);
    assert_eq!((links(70.0), links(50.0)), (vec![7], vec![]));
}

#[test]
fn a_map_is_built_again_only_when_it_has_changed() {
    let source = |x| Source {
        regions: vec![region(&[rect([0.0, x], [0.0, 1.0], 0.0)])],
        ..Source::default()
    };
    let mut map = MeshMap::default();
    assert_eq!(
        [5.0, 5.0, 6.0].map(|x| map.update(source(x))),
        [true, false, true]
    );
    assert_eq!(
        map.on_layers(1).nearest_point(at(9.0, 0.0)),
        Some(at(6.0, 0.0))
    );
}

#[test]
fn a_hall_of_tiles_becomes_a_few_polygons() {
    let corner = |index: i32| [index % 100, index / 100].map(|it| it as f32);
    let tiles = (0..10_000)
        .map(corner)
        .map(|[x, z]| rect([x, x + 1.0], [z, z + 1.0], 0.0));
    let mesh = mesh_of(vec![region(&Vec::from_iter(tiles))]);
    assert!(mesh.polygon_count() < 200, "{}", mesh.polygon_count());
    assert_near(walk(&mesh, at(0.0, 0.0), at(60.0, 80.0)), 100.0);
}
