//! Routes on the engine's navigation mesh and on a graph.

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{NavigationServer2D, NavigationServer3D, World2D, World3D};
use godot::prelude::*;
use wits_core::movement::{Plan, Planner, STOREY};
use wits_core::nav::graph::Graph;

use crate::legs::dimension::Dimension;
use crate::space::{Space, Space2D, Space3D};

/// A world's navigation map, as it is in this tick.
#[derive(Clone, Copy)]
pub struct Navmesh {
    dimension: Dimension,
    map: Rid,
    iteration: u32,
}

impl Navmesh {
    /// `None` when the world has no navigation region.
    pub fn of(world: InstanceId) -> Option<Self> {
        let (dimension, map, iteration, regions);
        if let Ok(world) = Gd::<World3D>::try_from_instance_id(world) {
            let server = NavigationServer3D::singleton();
            (dimension, map) = (Dimension::Three, world.get_navigation_map());
            (iteration, regions) = (
                server.map_get_iteration_id(map),
                server.map_get_regions(map),
            );
        } else {
            let world = Gd::<World2D>::try_from_instance_id(world).ok()?;
            let server = NavigationServer2D::singleton();
            (dimension, map) = (Dimension::Two, world.get_navigation_map());
            (iteration, regions) = (
                server.map_get_iteration_id(map),
                server.map_get_regions(map),
            );
        }
        (!regions.is_empty()).then_some(Self {
            dimension,
            map,
            iteration,
        })
    }

    fn path(&self, from: Vec3, to: Vec3, layers: u32) -> Vec<Vec3> {
        match self.dimension {
            Dimension::Two => {
                let [from, to] = [from, to].map(Space2D::from_core);
                let server = NavigationServer2D::singleton();
                let path = server.map_get_path_ex(self.map, from, to, true);
                let path = path.navigation_layers(layers).done().to_vec();
                path.into_iter().map(Space2D::to_core).collect()
            }
            Dimension::Three => {
                let [from, to] = [from, to].map(Space3D::from_core);
                let server = NavigationServer3D::singleton();
                let path = server.map_get_path_ex(self.map, from, to, true);
                let path = path.navigation_layers(layers).done().to_vec();
                path.into_iter().map(Space3D::to_core).collect()
            }
        }
    }
}

pub struct OnNavmesh<'a> {
    pub mesh: Navmesh,
    pub layers: u32,
    /// A goal this near to the mesh counts as on it, since a mesh keeps away from walls.
    pub tolerance: f32,
    /// How far the body's origin is above the mesh.
    pub lift: &'a mut Option<f32>,
}

impl Planner for OnNavmesh<'_> {
    fn version(&self) -> u64 {
        // Apart from the versions of grids.
        u64::MAX - u64::from(self.mesh.iteration)
    }

    fn plan(&mut self, from: Vec3, _: Option<Vec3>, to: Vec3) -> Plan {
        // The server prints an error for a map that it has not built yet.
        if self.mesh.iteration == 0 {
            return Plan::NotReady;
        }
        let mut points = self.mesh.path(from, to, self.layers);
        let (Some(&start), Some(&end)) = (points.first(), points.last()) else {
            return Plan::NotReady;
        };
        // Measured afresh on each slope, it would sink the body bit by bit.
        let measured = from.y - start.y;
        let lift = self.lift.filter(|lift| (lift - measured).abs() < 0.5);
        let lift = *self.lift.insert(lift.unwrap_or(measured));
        points.iter_mut().for_each(|point| point.y += lift);
        match end.xz().distance(to.xz()) <= self.tolerance && (end.y - to.y).abs() < STOREY {
            true => Plan::Complete(points),
            false => Plan::Partial(points),
        }
    }

    fn keep_on(&mut self, point: Vec3) -> Vec3 {
        let (map, below) = (self.mesh.map, point - Vec3::Y * self.lift.unwrap_or(0.0));
        match self.mesh.dimension {
            _ if self.lift.is_none() => point,
            Dimension::Two => Space2D::to_core(
                NavigationServer2D::singleton()
                    .map_get_closest_point(map, Space2D::from_core(below)),
            ),
            Dimension::Three => Space3D::to_core(
                NavigationServer3D::singleton()
                    .map_get_closest_point(map, Space3D::from_core(below)),
            ),
        }
    }
}

pub struct OnGraph<'a>(pub &'a Graph);

impl Planner for OnGraph<'_> {
    fn version(&self) -> u64 {
        u64::MAX / 2 + self.0.version()
    }

    fn plan(&mut self, from: Vec3, heading: Option<Vec3>, to: Vec3) -> Plan {
        // From the nearest point, one who is part way along an edge would turn back.
        let Some((mut points, is_complete)) = self.0.route(heading.unwrap_or(from), to) else {
            return Plan::Partial(Vec::new());
        };
        let skips_first = match points[..] {
            [first, second, ..] => is_along(from, first, second),
            [_] => is_complete,
            [] => false,
        };
        if skips_first && heading.is_none() {
            points.remove(0);
        }
        if !is_complete {
            return Plan::Partial(points);
        }
        points.push(to);
        Plan::Complete(points)
    }

    fn leaves_the_ground(&self) -> bool {
        true
    }
}

/// Whether `point` is part way along the edge, or a little beside it.
fn is_along(point: Vec3, start: Vec3, end: Vec3) -> bool {
    const COSINE: f32 = 0.97;
    let (walked, edge) = (point - start, end - start);
    walked.normalize_or_zero().dot(edge.normalize_or_zero()) > COSINE
}
