//! The core's navigation mesh, as a host gives it to movers.

use std::rc::Rc;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use wits_core::movement::{Navmesh, Step};
use wits_core::nav::level::NavMap;
use wits_core::nav::mesh::{Costs, Joining, Mesh, Polygons, Region};
use wits_core::nav::plug::Plug;

pub struct Baked {
    mesh: Rc<Mesh>,
    pub iteration: u32,
}

impl Baked {
    pub fn of(polygons: Polygons) -> Self {
        let region = Region {
            polygons: Rc::new(polygons),
            transform: Affine3A::IDENTITY,
            layers: 1,
            costs: Costs::new(1.0, 0.0),
            joins_near_edges: false,
        };
        Self {
            mesh: Mesh::of(vec![region], Joining::default()),
            iteration: 1,
        }
    }

    /// The floor of `map`, less `radius` along its walls. That is at most a cell.
    pub fn over(map: &NavMap, radius: f32) -> Self {
        let (block, lattice) = (map.cells().block(), map.cells().lattice());
        let [xs, zs] = [0, 1].map(|axis| {
            let edges = (block.start[axis]..=block.end[axis])
                .map(|at| lattice.to_world(Vec2::splat(at as f32 - 0.5))[axis]);
            let mut lines = Vec::from_iter(edges.flat_map(|at| [at - radius, at + radius]));
            lines.sort_by(f32::total_cmp);
            lines.dedup();
            lines
        });
        let corners = zs.iter().flat_map(|z| xs.iter().map(|x| vec3(*x, 0.0, *z)));
        let (mut polygons, width) = (Polygons::new(corners.collect()), xs.len() as i32);
        for (z, row) in zs.windows(2).zip(0..) {
            for (x, first) in xs.windows(2).zip(row * width..) {
                let middle = vec2(x[0].midpoint(x[1]), z[0].midpoint(z[1]));
                let mut around = (0..9u8).map(|it| vec2((it % 3).into(), (it / 3).into()) - 1.0);
                if around.all(|way| map.cells().is_floor_at(middle + way * radius)) {
                    polygons.add(&[first, first + 1, first + width + 1, first + width]);
                }
            }
        }
        Self::of(polygons)
    }
}

impl Navmesh for Baked {
    fn iteration(&self) -> u32 {
        self.iteration
    }

    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step> {
        Step::along(self.mesh.way(from, to, None).points)
    }

    fn path_round(&self, ends: [Vec3; 2], plugs: &[Plug], longest: f32) -> Option<Vec<Step>> {
        (self.mesh.way_past(ends, None, plugs, longest)).map(Step::along)
    }

    fn closest_point(&self, point: Vec3) -> Vec3 {
        self.mesh.nearest_from(point, &mut { u32::MAX }).unwrap()
    }

    fn is_best_straight(&self, from: Vec3, to: Vec3, hint: &mut u32) -> bool {
        self.mesh.is_best_straight(from, to, hint)
    }
}
