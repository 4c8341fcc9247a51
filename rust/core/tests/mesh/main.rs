//! Paths on navigation meshes.

mod jumps;
mod nearest;
mod reference;
mod regions;

use std::rc::Rc;

use glam::{Affine3A, Vec3, vec3};
use wits_core::nav::mesh::*;

fn region(polygons: &[Vec<Vec3>]) -> Region {
    let (mut all, mut next) = (Polygons::new(polygons.concat()), 0);
    for polygon in polygons {
        let first = next;
        next += polygon.len() as i32;
        all.add(&Vec::from_iter(first..next));
    }
    Region {
        polygons: Rc::new(all),
        transform: Affine3A::IDENTITY,
        layers: 1,
        costs: Costs::default(),
        joins_near_edges: true,
    }
}

fn rect([left, right]: [f32; 2], [near, far]: [f32; 2], y: f32) -> Vec<Vec3> {
    let corners = [(left, near), (right, near), (right, far), (left, far)];
    corners.map(|(x, z)| vec3(x, y, z)).into()
}

fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

fn map_of(regions: Vec<Region>, links: Vec<MeshLink>) -> MeshMap {
    let mut map = MeshMap::default();
    map.update(Source {
        regions,
        links,
        joining: Joining::default(),
    });
    map
}

fn mesh_of(regions: Vec<Region>) -> Rc<Mesh> {
    map_of(regions, Vec::new()).on_layers(1)
}

fn walk(mesh: &Mesh, from: Vec3, to: Vec3) -> Option<f32> {
    mesh.whole_way(from, to).map(|way| length_of(&way))
}

fn links_in(way: &[Waypoint]) -> Vec<i64> {
    way.iter().filter_map(|point| point.1).collect()
}

#[track_caller]
fn assert_near(found: Option<f32>, expected: f32) {
    let is_near = found.is_some_and(|found| (found - expected).abs() < 0.01);
    assert!(is_near, "{found:?} is not {expected}");
}
