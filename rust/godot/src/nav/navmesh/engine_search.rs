//! Letting the engine search, on a map whose polygons cannot all be read.

use std::marker::PhantomData;

use glam::Vec3;
use godot::classes::ClassDb;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::prelude::*;
use wits_core::nav::mesh::{MeshQueries, Waypoint};

use super::server::Server;
use crate::engine;
use crate::scene::Dimension;

pub(super) struct EngineSearch<D> {
    map: Rid,
    layers: u32,
    /// Every region of the map is on one of the layers.
    allows_all: bool,
    dimension: PhantomData<D>,
}

impl<D> EngineSearch<D> {
    pub fn new(map: Rid, layers: u32, allows_all: bool) -> Self {
        Self {
            map,
            layers,
            allows_all,
            dimension: PhantomData,
        }
    }
}

impl<D: Dimension> MeshQueries for EngineSearch<D> {
    fn waypoints(&self, from: Vec3, to: Vec3) -> Vec<Waypoint> {
        let query = engine::global::<Query<D>>();
        let (mut parameters, result) = (query.parameters.clone(), &query.result);
        parameters.set("map", &self.map.to_variant());
        parameters.set("navigation_layers", &self.layers.to_variant());
        parameters.set("start_position", &D::from_core(from).to_variant());
        parameters.set("target_position", &D::from_core(to).to_variant());
        Server::of::<D>()
            .object()
            .call("query_path", vslice![parameters, query.result]);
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
        points.as_slice().iter().enumerate().map(mark).collect()
    }

    fn nearest_point(&self, point: Vec3) -> Option<Vec3> {
        // The engine's own search for the nearest point knows nothing of layers.
        if !self.allows_all {
            return Some(self.waypoints(point, point).first()?.0);
        }
        let arguments = [self.map.to_variant(), D::from_core(point).to_variant()];
        let nearest = (Server::of::<D>().object()).call("map_get_closest_point", &arguments);
        Some(D::to_core(nearest.to()))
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
