//! One face for a TileMapLayer and for a layer of the older TileMap.

use glam::{Affine2, IVec2, Vec2, Vec3Swizzles};
use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{TileMap, TileMapLayer, TileSet};
use godot::prelude::*;
use wits_core::nav::grid::HexLayout;
use wits_core::nav::level::{Block, Lattice, Numbering, Placement};

use super::anchors::transform_of;
use crate::engine;
use crate::nav::cell::from_cell;
use crate::scene::{self, Dim2};

enum Owner {
    Layer(Gd<TileMapLayer>),
    Map(Gd<TileMap>, i32),
}

pub struct TileLayer {
    owner: Owner,
    pub set: Gd<TileSet>,
}

/// A tile of a TileSet. Its alternative holds the flips that it was painted with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId {
    pub source: i32,
    pub coords: Vector2i,
    pub alternative: i32,
}

/// Where a layer's tiles lie.
pub struct Layout {
    /// From the layer's axes to the map's.
    pub pose: Affine2,
    /// In the map's coordinates.
    pub lattice: Lattice,
    /// In a tile's own coordinates.
    pub local: Lattice,
    pub numbering: Numbering,
}

impl Layout {
    pub fn tile_under(&self, point: Vec2) -> IVec2 {
        self.numbering.from_lattice(self.lattice.cell_at(point))
    }
}

pub fn has_layers(node: &Gd<Node>) -> bool {
    scene::cast::<TileMapLayer>(node).is_some() || scene::cast::<TileMap>(node).is_some()
}

/// Whether `node` or one of its layers, enabled or not, has this name.
pub fn has_name(node: &Gd<Node>, name: &GString) -> bool {
    let has_layer =
        |map: Gd<TileMap>| (0..map.get_layers_count()).any(|at| map.get_layer_name(at) == *name);
    node.get_name() == StringName::from(name) || scene::cast(node).is_some_and(has_layer)
}

/// Whether the script of a tile map changes its tiles. Only physics knows their collision then.
pub fn is_scripted(node: InstanceId) -> bool {
    engine::has_script_method(node, &"_tile_data_runtime_update".into())
}

impl TileLayer {
    /// The enabled layers that `node` is or has.
    pub fn all_of(node: Gd<Node>) -> Vec<Self> {
        let with = |owner, set: Option<_>| Some(Self { owner, set: set? });
        if let Some(layer) = scene::cast::<TileMapLayer>(&node) {
            let set = layer.get_tile_set().filter(|_| layer.is_enabled());
            return Vec::from_iter(with(Owner::Layer(layer), set));
        }
        let Some(map) = scene::cast::<TileMap>(&node) else {
            return Vec::new();
        };
        let enabled = (0..map.get_layers_count()).filter(|index| map.is_layer_enabled(*index));
        let layers = enabled.map(|index| with(Owner::Map(map.clone(), index), map.get_tileset()));
        layers.flatten().collect()
    }

    pub fn node(&self) -> InstanceId {
        match &self.owner {
            Owner::Layer(layer) => layer.instance_id(),
            Owner::Map(map, _) => map.instance_id(),
        }
    }

    /// A TileMap's own name stands for all its layers.
    pub fn has_name(&self, name: &GString) -> bool {
        match &self.owner {
            Owner::Layer(layer) => layer.get_name() == StringName::from(name),
            Owner::Map(map, index) => {
                map.get_layer_name(*index) == *name || map.get_name() == StringName::from(name)
            }
        }
    }

    pub fn has_collision(&self) -> bool {
        !matches!(&self.owner, Owner::Layer(layer) if !layer.is_collision_enabled())
    }

    pub fn layout(&self, placement: &Placement) -> Option<Layout> {
        let shape = self.set.get_tile_shape();
        let numbering = match shape {
            TileShape::SQUARE => Numbering::Plain,
            _ => Numbering::Staggered {
                layout: *HexLayout::ALL.get(self.set.get_tile_layout().ord() as usize)?,
                vertical: self.set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL,
                isometric: shape == TileShape::ISOMETRIC,
            },
        };
        let [origin, x, y] = [IVec2::ZERO, IVec2::X, IVec2::Y].map(|cell| {
            let tile = from_cell(numbering.from_lattice(cell));
            let at = match &self.owner {
                Owner::Layer(layer) => layer.map_to_local(tile),
                Owner::Map(map, _) => map.map_to_local(tile),
            };
            Vec2::new(at.x, at.y)
        });
        let pose = placement.transform_to_map(&transform_of::<Dim2>(self.node())?);
        let pose = Affine2::from_cols(pose.x_axis.xz(), pose.z_axis.xz(), pose.translation.xz());
        let hex = shape == TileShape::HEXAGON || shape == TileShape::HALF_OFFSET_SQUARE;
        let [across, down] = [x, y].map(|next| pose.transform_vector2(next - origin));
        Some(Layout {
            pose,
            lattice: Lattice::new(pose.transform_point2(origin), across, down, hex)?,
            local: Lattice::new(Vec2::ZERO, x - origin, y - origin, hex)?,
            numbering,
        })
    }

    /// After any edit of the layer, the engine goes through all its tiles to answer this.
    pub fn used_rect(&self) -> Rect2i {
        match &self.owner {
            Owner::Layer(layer) => layer.get_used_rect(),
            Owner::Map(map, _) => map.get_used_rect(),
        }
    }

    /// The cells of its own lattice that may have tiles.
    pub fn used(&self, numbering: Numbering) -> Block {
        let rect = self.used_rect();
        if !rect.has_area() {
            return Block::default();
        }
        let first = IVec2::new(rect.position.x, rect.position.y);
        let last = first.saturating_add(IVec2::new(rect.size.x, rect.size.y) - 1);
        let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
        Block::around(corners.map(|tile| numbering.to_lattice(tile)))
    }

    pub fn tile_at(&self, tile: IVec2) -> Option<TileId> {
        let at = from_cell(tile);
        let source = match &self.owner {
            Owner::Layer(layer) => layer.get_cell_source_id(at),
            Owner::Map(map, index) => map.get_cell_source_id(*index, at),
        };
        let (coords, alternative) = match &self.owner {
            _ if source < 0 => return None,
            Owner::Layer(layer) => (
                layer.get_cell_atlas_coords(at),
                layer.get_cell_alternative_tile(at),
            ),
            Owner::Map(map, index) => (
                map.get_cell_atlas_coords(*index, at),
                map.get_cell_alternative_tile(*index, at),
            ),
        };
        Some(TileId {
            source,
            coords,
            alternative,
        })
    }

    /// The property in which the engine saves the painted tiles.
    pub fn data_property(&self) -> String {
        match &self.owner {
            Owner::Layer(_) => "tile_map_data".into(),
            Owner::Map(_, index) => format!("layer_{index}/tile_data"),
        }
    }
}
