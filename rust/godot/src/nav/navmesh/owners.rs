//! Finding the polygons of a region in the node that made it, since the server does not tell them.

use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::{
    GridMap, NavigationMesh, NavigationPolygon, NavigationRegion2D, NavigationRegion3D,
    TileMapLayer, TileSetAtlasSource,
};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wits_core::nav::mesh::Polygons;

use super::server::{RegionSettings, Server, from_3d};
use crate::engine;
use crate::scene::{Dim2, Dim3, Dimension, cast};

/// Reads each resource once, however many regions use it.
#[derive(Default)]
pub(super) struct Resources(FxHashMap<InstanceId, Rc<Polygons>>);

impl Resources {
    fn of_2d(&mut self, resource: Gd<NavigationPolygon>) -> Rc<Polygons> {
        self.read::<Dim2>(
            resource.instance_id(),
            || (resource.get_vertices(), resource.get_polygon_count()),
            |index| resource.get_polygon(index),
        )
    }

    fn of_3d(&mut self, resource: Gd<NavigationMesh>) -> Rc<Polygons> {
        self.read::<Dim3>(
            resource.instance_id(),
            || (resource.get_vertices(), resource.get_polygon_count()),
            |index| resource.get_polygon(index),
        )
    }

    fn read<D: Dimension>(
        &mut self,
        id: InstanceId,
        vertices_and_count: impl FnOnce() -> (PackedArray<D::Vector>, i32),
        polygon: impl Fn(i32) -> PackedInt32Array,
    ) -> Rc<Polygons> {
        let known = self.0.entry(id).or_insert_with(|| {
            let (vertices, count) = vertices_and_count();
            let vertices = vertices.as_slice().iter().map(|it| D::to_core(*it));
            let mut polygons = Polygons::new(vertices.collect());
            (0..count).for_each(|index| polygons.add(polygon(index).as_slice()));
            Rc::new(polygons)
        });
        Rc::clone(known)
    }
}

pub(super) enum Owner {
    Region2D(Gd<NavigationRegion2D>),
    Region3D(Gd<NavigationRegion3D>),
    /// A TileMapLayer, or the layers of an old TileMap.
    Tiles(Vec<TileLayer>),
    GridMap(Items),
    Unknown,
}

impl Owner {
    /// `None` when it is freed or outside the tree.
    pub fn find(id: InstanceId, resources: &mut Resources) -> Option<Self> {
        let Some(node) = engine::node(id) else {
            return id.lookup_validity().then_some(Self::Unknown);
        };
        engine::status(&node)?;
        let old_tiles = || {
            let children = node.get_children_ex().include_internal(true).done();
            let layers = children.iter_shared().filter_map(|child| cast(&child));
            let layers = layers.map(|layer| TileLayer::new(layer, &node));
            Self::Tiles(layers.collect())
        };
        let known = (cast(&node).map(Self::Region2D))
            .or_else(|| cast(&node).map(Self::Region3D))
            .or_else(|| cast(&node).map(|layer| Self::Tiles(vec![TileLayer::new(layer, &node)])))
            .or_else(|| cast(&node).map(|map| Self::GridMap(Items::new(map, resources))))
            .or_else(|| node.is_class("TileMap").then(old_tiles));
        Some(known.unwrap_or(Self::Unknown))
    }

    /// The region of a region node, which the server may not have heard of yet.
    pub fn own_region(&self, resources: &mut Resources) -> Option<(Rc<Polygons>, Affine3A)> {
        match self {
            Self::Region2D(node) => Some((
                resources.of_2d(node.get_navigation_polygon()?),
                Dim2::transform(&node.clone().upcast())?,
            )),
            Self::Region3D(node) => Some((
                resources.of_3d(node.get_navigation_mesh()?),
                Dim3::transform(&node.clone().upcast())?,
            )),
            _ => None,
        }
    }

    /// `None` when this node does not know them.
    pub fn polygons(
        &mut self,
        (region, settings): (Rid, &RegionSettings),
        server: &Server,
        resources: &mut Resources,
    ) -> Option<Rc<Polygons>> {
        let own = match self {
            Self::Region2D(node) if node.get_rid() == region => {
                node.get_navigation_polygon().map(|it| resources.of_2d(it))
            }
            Self::Region3D(node) if node.get_rid() == region => {
                node.get_navigation_mesh().map(|it| resources.of_3d(it))
            }
            Self::Tiles(layers) => {
                let mut layers = layers.iter_mut();
                return layers.find_map(|it| it.polygons((region, settings), server, resources));
            }
            Self::GridMap(items) => return items.polygons(settings),
            _ => return None,
        };
        // A script may have given the server a mesh for a node that has none.
        let own = own.unwrap_or_default();
        (own.count() > 0 || server.built_size(region).is_none()).then_some(own)
    }
}

pub(super) struct TileLayer {
    node: Gd<TileMapLayer>,
    to_local: Transform2D,
    /// The navigation layers of each of the tile set's.
    layers: Vec<u32>,
    /// A script changes its tiles, in copies that only the layer sees.
    has_runtime_data: bool,
    /// Each cell makes one region for each of the tile set's layers.
    taken: FxHashSet<(Vector2i, usize)>,
}

impl TileLayer {
    fn new(node: Gd<TileMapLayer>, owner: &Gd<Node>) -> Self {
        let set =
            (node.get_tile_set()).filter(|_| node.is_enabled() && node.is_navigation_enabled());
        let layers = set.iter().flat_map(|set| {
            (0..set.get_navigation_layers_count()).map(|it| set.get_navigation_layer_layers(it))
        });
        let transform = node.get_global_transform();
        Self {
            to_local: match transform.determinant() != 0.0 {
                true => transform.affine_inverse(),
                false => Transform2D::IDENTITY,
            },
            layers: layers.collect(),
            has_runtime_data: owner.has_method("_tile_data_runtime_update"),
            taken: FxHashSet::default(),
            node,
        }
    }

    fn polygons(
        &mut self,
        (region, settings): (Rid, &RegionSettings),
        server: &Server,
        resources: &mut Resources,
    ) -> Option<Rc<Polygons>> {
        self.layers.first()?;
        let origin = Dim2::from_core(settings.transform.translation.into());
        let cell = self.node.local_to_map(self.to_local * origin);
        let (data, flags) = (
            self.node.get_cell_tile_data(cell)?,
            self.node.get_cell_alternative_tile(cell),
        );
        let mut fitting = (0..self.layers.len()).filter(|it| self.layers[*it] == settings.layers);
        fitting.find_map(|layer| {
            let resource = data
                .get_navigation_polygon_ex(layer as i32)
                .flip_h(flags & TileSetAtlasSource::TRANSFORM_FLIP_H != 0)
                .flip_v(flags & TileSetAtlasSource::TRANSFORM_FLIP_V != 0)
                .transpose(flags & TileSetAtlasSource::TRANSFORM_TRANSPOSE != 0)
                .done()?;
            let has_region = resource.get_polygon_count() > 0 || resource.get_outline_count() > 0;
            let polygons = has_region.then(|| resources.of_2d(resource))?;
            let is_changed = self.has_runtime_data
                && (server.built_size(region)).is_some_and(|size| {
                    !size.abs_diff_eq(size_of(&polygons, &settings.transform), 0.5)
                });
            (!is_changed && self.taken.insert((cell, layer))).then_some(polygons)
        })
    }
}

fn size_of(polygons: &Polygons, transform: &Affine3A) -> Vec3 {
    let points = || (polygons.vertices().iter()).map(|it| transform.transform_point3(*it));
    points().fold(Vec3::MIN, Vec3::max) - points().fold(Vec3::MAX, Vec3::min)
}

/// The items of a GridMap that have a navigation mesh.
pub(super) struct Items {
    node: Gd<GridMap>,
    to_local: Affine3A,
    /// Each one's id, its polygons, and the inverse of their transform in it.
    meshes: Vec<(i32, Rc<Polygons>, Affine3A)>,
}

impl Items {
    fn new(node: Gd<GridMap>, resources: &mut Resources) -> Self {
        let mut meshes = Vec::new();
        if let Some(library) = node.get_mesh_library() {
            for id in library.get_item_list().to_vec() {
                let to_item = from_3d(library.get_item_navigation_mesh_transform(id)).inverse();
                let mesh = library.get_item_navigation_mesh(id);
                meshes.extend(mesh.map(|mesh| (id, resources.of_3d(mesh), to_item)));
            }
        }
        Self {
            to_local: from_3d(node.get_global_transform()).inverse(),
            node,
            meshes,
        }
    }

    /// The region is that of the item which, without its own transform, lies on a cell that has it.
    fn polygons(&mut self, settings: &RegionSettings) -> Option<Rc<Polygons>> {
        let (in_map, size) = (
            self.to_local * settings.transform,
            self.node.get_cell_size(),
        );
        let centred = [
            self.node.get_center_x(),
            self.node.get_center_y(),
            self.node.get_center_z(),
        ];
        let offset = Vec3::select(centred.into(), Vec3::splat(0.5), Vec3::ZERO);
        let found = self.meshes.iter().position(|(id, _, to_item)| {
            let place = Vec3::from((in_map * *to_item).translation) / Dim3::to_core(size) - offset;
            let cell = place.round().as_ivec3();
            place.abs_diff_eq(place.round(), 0.25)
                && place.abs().max_element() < f32::from(i16::MAX)
                && self
                    .node
                    .get_cell_item(Vector3i::new(cell.x, cell.y, cell.z))
                    == *id
        })?;
        // The next region most often has the same item.
        self.meshes.swap(0, found);
        Some(Rc::clone(&self.meshes[0].1))
    }
}
