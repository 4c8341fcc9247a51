//! Routes on a navigation mesh and on a graph.

use glam::Vec3;

use super::Step;
use crate::nav::graph::Graph;
pub use crate::nav::mesh::FLOOR_HEIGHT;
use crate::nav::mesh::is_beside;
use crate::nav::plug::Plug;

/// An end that is this much higher or lower than the goal's floor is not beside the goal.
const LEDGE_HEIGHT: f32 = 1.0;

/// A body whose measured height changes by this much has really been raised or lowered.
const HEIGHT_TOLERANCE: f32 = 0.5;

/// A navigation mesh or a graph.
pub trait Planner {
    /// Changes when routes may have.
    fn version(&self) -> u64;

    /// `heading` is the point of the last plan that the mover is walking to.
    fn plan(&mut self, from: Vec3, heading: Option<Vec3>, to: Vec3) -> Plan;

    /// A whole way that keeps clear of `plugs`, if it knows one of at most about this length.
    fn plan_round(
        &mut self,
        _ends: [Vec3; 2],
        _plugs: &[Plug],
        _longest: f32,
    ) -> Option<Vec<Step>> {
        None
    }

    /// Its points are places to be, in three dimensions, and not a surface to walk on.
    fn leaves_the_ground(&self) -> bool {
        false
    }

    /// The last plan did without a link that could not be checked yet, so it is to be made again.
    fn is_tentative(&self) -> bool {
        false
    }

    /// Whether it knows that no way is better than the straight line.
    fn is_best_straight(&mut self, _from: Vec3, _to: Vec3) -> bool {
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
    /// It changes when paths may have. It is 0 while the mesh is not ready, and no query is made then.
    fn iteration(&self) -> u32;

    /// The way between the points of the mesh that are nearest to `from` and `to`, beginning with
    /// a walk to the first of them. See [`Step::along`].
    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step>;

    /// See [`Planner::plan_round`].
    fn path_round(&self, _ends: [Vec3; 2], _plugs: &[Plug], _longest: f32) -> Option<Vec<Step>> {
        None
    }

    /// See [`Planner::is_tentative`].
    fn is_tentative(&self) -> bool {
        false
    }

    fn closest_point(&self, point: Vec3) -> Vec3;

    /// `hint` makes it quicker, if it is kept from the last call for the same body.
    fn closest_point_from(&self, point: Vec3, _hint: &mut u32) -> Vec3 {
        self.closest_point(point)
    }

    /// See [`Planner::is_best_straight`].
    fn is_best_straight(&self, _from: Vec3, _to: Vec3, _hint: &mut u32) -> bool {
        false
    }
}

/// What one mover remembers of its navigation mesh.
#[derive(Default)]
pub struct MeshMemory {
    /// How far the body's origin is above the mesh.
    height: Option<f32>,
    hint: u32,
}

/// Plans on a navigation mesh, at the height of the body's origin.
pub struct OnNavmesh<'a> {
    mesh: &'a dyn Navmesh,
    /// A goal this near to the mesh counts as on it, since a mesh keeps away from walls.
    tolerance: f32,
    memory: &'a mut MeshMemory,
}

impl<'a> OnNavmesh<'a> {
    pub fn new(
        mesh: &'a dyn Navmesh,
        settings: &super::Settings,
        memory: &'a mut MeshMemory,
    ) -> Self {
        let tolerance = settings.radius * 1.5 + settings.stop_distance;
        Self {
            mesh,
            tolerance,
            memory,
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
            .memory
            .height
            .filter(|height| (height - measured).abs() < HEIGHT_TOLERANCE);
        let height = *self.memory.height.insert(known.unwrap_or(measured));
        steps.iter_mut().for_each(|step| step.raise(height));
        let is_on_goals_floor = || {
            (end.y - to.y).abs() < LEDGE_HEIGHT
                || (end.y - self.mesh.closest_point(to).y).abs() < LEDGE_HEIGHT
        };
        match is_beside(end, to, self.tolerance) && is_on_goals_floor() {
            true => Plan::Complete(steps),
            false if self.mesh.is_tentative() => Plan::NotReady,
            false => Plan::Partial(steps),
        }
    }

    fn plan_round(&mut self, ends: [Vec3; 2], plugs: &[Plug], longest: f32) -> Option<Vec<Step>> {
        let lift = self.memory.height?;
        let lowered = plugs.iter().map(|it| Plug {
            height: it.height - lift,
            ..*it
        });
        let mut steps = (self.mesh).path_round(ends, &Vec::from_iter(lowered), longest)?;
        steps.iter_mut().for_each(|step| step.raise(lift));
        Some(steps)
    }

    fn is_tentative(&self) -> bool {
        self.mesh.is_tentative()
    }

    fn is_best_straight(&mut self, from: Vec3, to: Vec3) -> bool {
        let lift = Vec3::Y * self.memory.height.unwrap_or(0.0);
        (self.mesh).is_best_straight(from - lift, to - lift, &mut self.memory.hint)
    }

    fn keep_on(&mut self, point: Vec3) -> Vec3 {
        (self.memory.height).map_or(point, |height| {
            (self.mesh).closest_point_from(point - Vec3::Y * height, &mut self.memory.hint)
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
