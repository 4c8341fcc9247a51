//! Navigation meshes of two rooms and a passage along X, whose paths lead everyone to the same corners.

use glam::vec3;
use wits_core::nav::mesh::Polygons;

use crate::navmesh::Baked;

/// For a passage of 2 m through a wall that is `length` thick, and a radius of 0.5 m.
pub fn exact(length: f32) -> Baked {
    rooms([-1.0, 1.0].map(|side| (side * (length / 2.0 + 0.5), [-0.5, 0.5])))
}

/// What the engine bakes in 3D when the wall is 1 m thick. It is too narrow in the middle, and
/// reaches too near to the posts.
pub fn inexact_door() -> Baked {
    rooms([
        (-1.0, [-0.5, 0.75]),
        (0.25, [-0.25, 0.5]),
        (1.25, [-0.75, 0.75]),
    ])
}

/// The same for a wall of 16 m.
pub fn inexact_corridor() -> Baked {
    rooms([
        (-8.5, [-0.5, 0.75]),
        (-6.5, [-0.25, 0.5]),
        (8.25, [-0.25, 0.74]),
        (8.75, [-0.75, 0.75]),
    ])
}

/// Each of `cuts` is an X, from west to east, and the two sides of the passage there.
fn rooms<const N: usize>(cuts: [(f32, [f32; 2]); N]) -> Baked {
    let outer = [-33.5, cuts[0].0, cuts[N - 1].0, 33.5].map(|x| (x, [-19.5, 19.5]));
    let corners =
        (outer.iter().chain(&cuts)).flat_map(|(x, sides)| sides.map(|z| vec3(*x, 0.0, z)));
    let (mut polygons, last) = (Polygons::new(corners.collect()), 6 + 2 * N as i32);
    polygons.add(&[0, 2, 8, 9, 3, 1]);
    polygons.add(&[6, 7, 5, last + 1, last, 4]);
    for low in (8..last).step_by(2) {
        polygons.add(&[low, low + 2, low + 3, low + 1]);
    }
    Baked::of(polygons)
}
