//! A navigation mesh of two rooms and a passage, whose paths lead everyone to the same corners.

use std::rc::Rc;

use glam::{Affine3A, Vec3, vec3};
use wits_core::movement::{Navmesh, Step};
use wits_core::nav::mesh::{Costs, Joining, Mesh, Polygons, Region};

pub struct Rooms(Rc<Mesh>);

impl Rooms {
    /// The passage runs along X, `length` between the walls' ends, and from `low` to `high` in Z.
    pub fn new(length: f32, [low, high]: [f32; 2]) -> Self {
        let end = length / 2.0 + 0.5;
        let room = [
            (34.0, -20.0),
            (34.0, 20.0),
            (end, 20.0),
            (end, high),
            (end, low),
            (end, -20.0),
        ];
        let corners = [1.0, -1.0].map(|side| room.map(|(x, z)| vec3(x * side, 0.0, z)));
        let mut polygons = Polygons::new(corners.concat());
        polygons.add(&[0, 1, 2, 3, 4, 5]);
        polygons.add(&[11, 10, 9, 8, 7, 6]);
        polygons.add(&[4, 3, 9, 10]);
        let region = Region {
            polygons: Rc::new(polygons),
            transform: Affine3A::IDENTITY,
            layers: 1,
            costs: Costs::new(1.0, 0.0),
            joins_near_edges: false,
        };
        Self(Mesh::of(vec![region], Joining::default()))
    }
}

impl Navmesh for Rooms {
    fn iteration(&self) -> u32 {
        1
    }

    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step> {
        Step::along(self.0.way(from, to, None).points)
    }

    fn closest_point(&self, point: Vec3) -> Vec3 {
        self.0.nearest_from(point, &mut { u32::MAX }).unwrap()
    }

    fn is_best_straight(&self, from: Vec3, to: Vec3, hint: &mut u32) -> bool {
        self.0.is_best_straight(from, to, hint)
    }
}
