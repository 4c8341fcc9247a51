//! Reading the points of a patrol's route.

use std::cell::{Cell, RefCell};

use glam::Vec3;
use godot::classes::{Line2D, Path2D, Path3D};
use godot::prelude::*;

use crate::actions::agent;
use crate::engine;
use crate::scene::{self, Dim2, Dim3, Dimension, Link, Result, check, report};

const WAIT_TIME: &str = "wait_time";

#[derive(Default)]
pub struct Route {
    pub node: Cell<Link<Node>>,
    /// The first places of a route under the agent, which would otherwise walk along with it.
    pub pinned: RefCell<Vec<Vec3>>,
}

impl Route {
    pub fn is_set(&self) -> bool {
        self.node.get().id().is_some()
    }

    /// There is at least one.
    pub fn points(&self, agent: &Gd<Node>) -> Result<Vec<Vec3>> {
        if !self.pinned.borrow().is_empty() {
            return Ok(self.pinned.borrow().clone());
        }
        let points = self.read(agent)?;
        if self.get().is_some_and(|route| scene::holds(agent, &route)) {
            self.pinned.replace(points.clone());
        }
        Ok(points)
    }

    pub fn read(&self, agent: &Gd<Node>) -> Result<Vec<Vec3>> {
        let route = self.get().filter(|it| it.is_inside_tree());
        let route = route.ok_or("its route is not in the scene tree. Set another, or clear it.")?;
        let is_3d = agent::is_3d(agent)?;
        let fits = |node: &Gd<Node>| agent::is_3d(node) == Ok(is_3d);
        let mut points: Vec<_> = curve_points(&route)
            .filter(|_| fits(&route))
            .unwrap_or_else(|| {
                let markers = markers(&route).into_iter().filter(fits);
                markers.filter_map(|it| scene::position_of(&it)).collect()
            });
        points.retain(|&point| check::is_in_bounds(point));
        // A closed curve ends where it begins.
        if points.len() > 2 && points.first() == points.last() && curve_points(&route).is_some() {
            points.pop();
        }
        let (name, suffix) = (report::path_of(&route), if is_3d { "3D" } else { "2D" });
        Some(points).filter(|it| !it.is_empty()).ok_or_else(|| {
            format!(
                "its route {name} has no points. Add Marker{suffix} children, or use a \
                 Path{suffix} with a curve."
            )
        })
    }

    /// The wait that the marker of a point asks for.
    pub fn wait_at(&self, point: usize) -> Option<f64> {
        let route = self.get().filter(|route| curve_points(route).is_none())?;
        let marker = markers(&route).into_iter().nth(point)?;
        let seconds = marker
            .has_meta(WAIT_TIME)
            .then(|| marker.get_meta(WAIT_TIME))?;
        check::number_in(&seconds).filter(|it| (0.0..=check::LARGEST).contains(it))
    }

    fn get(&self) -> Option<Gd<Node>> {
        engine::node(self.node.get().id()?)
    }
}

fn markers(route: &Gd<Node>) -> Vec<Gd<Node>> {
    let children = route.get_children();
    (children.iter_shared().filter(|it| agent::is_3d(it).is_ok())).collect()
}

fn curve_points(route: &Gd<Node>) -> Option<Vec<Vec3>> {
    Some(match_class! { route.clone(),
        path @ Path3D => (path.get_curve().iter())
            .flat_map(|it| (0..it.get_point_count()).map(|at| it.get_point_position(at)))
            .map(|at| Dim3::to_core(path.to_global(at)))
            .collect(),
        path @ Path2D => (path.get_curve().iter())
            .flat_map(|it| (0..it.get_point_count()).map(|at| it.get_point_position(at)))
            .map(|at| Dim2::to_core(path.to_global(at)))
            .collect(),
        line @ Line2D => (line.get_points().as_slice().iter())
            .map(|&at| Dim2::to_core(line.to_global(at)))
            .collect(),
        _ => return None,
    })
}
