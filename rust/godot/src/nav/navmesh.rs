//! The one place that asks the engine's navigation servers.
//!
//! The two servers have the same methods but share no trait, so they are called by name.

use std::marker::PhantomData;

use glam::Vec3;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::classes::{ClassDb, NavigationServer2D, NavigationServer3D, World2D, World3D};
use godot::prelude::*;
use wits_core::movement::{self, Step};
use wits_core::nav::mesh::{MeshQueries, Waypoint};

use crate::engine;
use crate::scene::{Dimension, World, live};

/// A world's navigation map, as it is in this tick.
#[derive(Clone, Copy)]
pub struct Navmesh<D> {
    map: Rid,
    iteration: u32,
    layers: u32,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Navmesh<D> {
    /// `None` when the world has no navigation region. It uses the first navigation layer.
    pub fn of(world: World) -> Option<Self> {
        let map = match D::IS_3D {
            true => live::<World3D>(world.0)?.get_navigation_map(),
            false => live::<World2D>(world.0)?.get_navigation_map(),
        };
        let ask = |method: &str| server::<D>().call(method, vslice![map]);
        ask("map_get_regions").booleanize().then(|| Self {
            map,
            iteration: ask("map_get_iteration_id").to(),
            layers: 1,
            dimension: PhantomData,
        })
    }

    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }
}

impl<D: Dimension> movement::Navmesh for Navmesh<D> {
    fn iteration(&self) -> u32 {
        self.iteration
    }

    /// A link's id is that of its node, or 0 if it was made on the server.
    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step> {
        let query = engine::global::<Query<D>>();
        let (mut parameters, result) = (query.parameters.clone(), &query.result);
        parameters.set("map", &self.map.to_variant());
        parameters.set("navigation_layers", &self.layers.to_variant());
        parameters.set("start_position", &D::from_core(from).to_variant());
        parameters.set("target_position", &D::from_core(to).to_variant());
        server::<D>().call("query_path", vslice![parameters, query.result]);
        let points = result.get("path").to::<PackedArray<D::Vector>>();
        let kinds = result.get("path_types").to::<PackedInt32Array>();
        let owners = result.get("path_owner_ids").to::<PackedInt64Array>();
        let mut crossing = None;
        let mark = |(index, &point): (usize, &D::Vector)| {
            let is_on_link = kinds.get(index) == Some(PathSegmentType::LINK.ord());
            // The engine may mark a link's exit as well as its entrance.
            crossing = (owners.get(index)).filter(|&link| is_on_link && crossing != Some(link));
            (D::to_core(point), crossing)
        };
        Step::along(points.as_slice().iter().enumerate().map(mark))
    }

    fn closest_point(&self, point: Vec3) -> Vec3 {
        let arguments = [self.map.to_variant(), D::from_core(point).to_variant()];
        D::to_core(server::<D>().call("map_get_closest_point", &arguments).to())
    }
}

impl<D: Dimension> MeshQueries for Navmesh<D> {
    fn waypoints(&self, from: Vec3, to: Vec3) -> Vec<Waypoint> {
        let steps = movement::Navmesh::path(self, from, to);
        steps.iter().map(|step| (step.end(), None)).collect()
    }

    fn nearest_point(&self, point: Vec3) -> Option<Vec3> {
        Some(self.waypoints(point, point).first()?.0)
    }
}

/// The engine's objects for a path query, which are kept since making them is slow.
struct Query<D> {
    parameters: Gd<Object>,
    result: Gd<Object>,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Default for Query<D> {
    fn default() -> Self {
        let [mut parameters, result] = ["Parameters", "Result"].map(|part| {
            let class = format!("NavigationPathQuery{part}{}", D::SUFFIX);
            ClassDb::singleton().instantiate(&class).to::<Gd<Object>>()
        });
        // From Godot 4.5 on, a search would otherwise give up after 4,096 polygons.
        parameters.set("path_search_max_polygons", &0.to_variant());
        Self {
            parameters,
            result,
            dimension: PhantomData,
        }
    }
}

fn server<D: Dimension>() -> Gd<Object> {
    match D::IS_3D {
        true => NavigationServer3D::singleton().upcast(),
        false => NavigationServer2D::singleton().upcast(),
    }
}
