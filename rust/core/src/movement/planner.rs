//! Routes on a navigation mesh and on a graph.

use glam::{Vec3, Vec3Swizzles};

use super::Step;
use crate::nav::graph::Graph;

/// Two points this far apart in height are on different floors.
pub const FLOOR_HEIGHT: f32 = 2.5;

/// A body whose measured height changes by this much has really been raised or lowered.
const HEIGHT_TOLERANCE: f32 = 0.5;

/// A navigation mesh or a graph.
pub trait Planner {
    /// Changes when routes may have.
    fn version(&self) -> u64;

    /// `heading` is the point of the last plan that the mover is walking to.
    fn plan(&mut self, from: Vec3, heading: Option<Vec3>, to: Vec3) -> Plan;

    /// Its points are places to be, in three dimensions, and not a surface to walk on.
    fn leaves_the_ground(&self) -> bool {
        false
    }

    /// The allowed place nearest to `point`.
    fn keep_on(&mut self, point: Vec3) -> Vec3 {
        point
    }
}

#[derive(Debug, PartialEq)]
pub enum Plan {
    Complete(Vec<Step>),
    /// It ends short of the goal, and may be empty.
    Partial(Vec<Step>),
    NotReady,
}

/// The host's navigation mesh, on the layers that one mover may use.
pub trait Navmesh {
    /// Counts the builds of the mesh. It is 0 before the first, and no query is made then.
    fn iteration(&self) -> u32;

    /// The way between the points of the mesh that are nearest to `from` and `to`, beginning with
    /// a walk to the first of them. See [`Step::along`].
    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step>;

    fn closest_point(&self, point: Vec3) -> Vec3;
}

/// Plans on a navigation mesh, at the height of the body's origin.
pub struct OnNavmesh<'a> {
    mesh: &'a dyn Navmesh,
    /// A goal this near to the mesh counts as on it, since a mesh keeps away from walls.
    tolerance: f32,
    height: &'a mut Option<f32>,
}

impl<'a> OnNavmesh<'a> {
    /// `height` remembers between plans how far the body's origin is above the mesh.
    pub fn new(
        mesh: &'a dyn Navmesh,
        settings: &super::Settings,
        height: &'a mut Option<f32>,
    ) -> Self {
        let tolerance = settings.radius * 1.5 + settings.stop_distance;
        Self {
            mesh,
            tolerance,
            height,
        }
    }
}

impl Planner for OnNavmesh<'_> {
    fn version(&self) -> u64 {
        // Counting down keeps these apart from the versions of grids.
        u64::MAX - u64::from(self.mesh.iteration())
    }

    fn plan(&mut self, from: Vec3, _: Option<Vec3>, to: Vec3) -> Plan {
        if self.mesh.iteration() == 0 {
            return Plan::NotReady;
        }
        let mut steps = self.mesh.path(from, to);
        let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
            return Plan::NotReady;
        };
        let (measured, end) = (from.y - first.end().y, last.end());
        // A height that was measured afresh on each slope would sink the body bit by bit.
        let known = self
            .height
            .filter(|height| (height - measured).abs() < HEIGHT_TOLERANCE);
        let height = *self.height.insert(known.unwrap_or(measured));
        steps.iter_mut().for_each(|step| step.raise(height));
        match end.xz().distance(to.xz()) <= self.tolerance && (end.y - to.y).abs() < FLOOR_HEIGHT {
            true => Plan::Complete(steps),
            false => Plan::Partial(steps),
        }
    }

    fn keep_on(&mut self, point: Vec3) -> Vec3 {
        (self.height).map_or(point, |height| {
            self.mesh.closest_point(point - Vec3::Y * height)
        })
    }
}

/// Plans along the edges of a graph, and then straight to the goal.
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
            return Plan::Partial(points.into_iter().map(Step::Walk).collect());
        }
        points.push(to);
        Plan::Complete(points.into_iter().map(Step::Walk).collect())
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
