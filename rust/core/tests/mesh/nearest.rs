//! The nearest point of a mesh, against a look at each polygon by itself.

use glam::{Vec3, vec3};
use wits_core::nav::mesh::*;

use crate::{mesh_of, region};

#[test]
fn the_nearest_point_is_that_of_the_nearest_polygon() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let height = [0.0, 0.5, 8.0][seed as usize % 3];
        let mut point = |size: Vec3| vec3(random.f32(), random.f32(), random.f32()) * size;
        // Each triangle keeps to its own square, so that none is joined to another.
        let triangles = Vec::from_iter((0..100).filter(|it| it % 7 != 0).map(|nth| {
            let corner = vec3((nth % 10) as f32, 0.0, (nth / 10) as f32) * 6.0;
            let corner = corner + point(Vec3::Y * height);
            let ends = [Vec3::ZERO, Vec3::X * 3.0, Vec3::Z * 3.0];
            Vec::from(ends.map(|end| corner + end + point(vec3(1.0, height * 0.1, 1.0))))
        }));
        let mesh = mesh_of(vec![region(&triangles)]);
        let alone = Vec::from_iter(triangles.chunks(1).map(|it| mesh_of(vec![region(it)])));
        for _ in 0..200 {
            let from = point(vec3(80.0, 3.0 + height, 80.0)) - vec3(10.0, 1.0, 10.0);
            // Height counts half.
            let gap = |mesh: &Mesh| {
                ((mesh.nearest_point(from).unwrap() - from) * vec3(1.0, 0.5, 1.0)).length()
            };
            let least = alone.iter().map(|it| gap(it)).fold(f32::MAX, f32::min);
            assert!(
                (gap(&mesh) - least).abs() < 0.02,
                "seed {seed}, from {from}"
            );
        }
    }
}
