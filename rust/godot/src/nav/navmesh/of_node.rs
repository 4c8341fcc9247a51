//! The part of a navigation map that one node makes.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::nav::mesh::{Costs, Mesh, Region};

use super::map_of;
use super::owners::{Owner, Resources};
use super::server::Server;
use crate::scene::{Dimension, World};

/// The mesh of a navigation region, a tile map or a GridMap. `None` when it has no polygons.
pub fn mesh_of_node<D: Dimension>(node: &Gd<Node>) -> Option<Rc<Mesh>> {
    let (map, mut resources) = (map_of::<D>(World::of::<D>(node)?)?, Resources::default());
    let (server, id) = (Server::of::<D>(), node.instance_id());
    let mut owner = Owner::find(id, &mut resources)?;
    let mut parts = Vec::from_iter(owner.own_region(&mut resources));
    if parts.is_empty() {
        parts.extend(server.regions(map).into_iter().filter_map(|region| {
            let settings = server.region(region).filter(|it| it.owner == Some(id))?;
            let polygons = owner.polygons((region, &settings), &server, &mut resources)?;
            Some((polygons, settings.transform))
        }));
    }
    let regions = parts.into_iter().map(|(polygons, transform)| Region {
        polygons,
        transform,
        layers: 1,
        costs: Costs::default(),
        joins_near_edges: false,
    });
    Some(Mesh::of(regions.collect(), server.joining(map))).filter(|it| it.polygon_count() > 0)
}
