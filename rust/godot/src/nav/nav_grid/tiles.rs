//! Reading TileMapLayers, and the layers of the older TileMap.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{IVec2, Vec2};
use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{Geometry2D, TileData, TileMap, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use wits_core::nav::grid::HexLayout;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, Numbering};

use super::class::Options;
use crate::nav::cell::from_cell;
use crate::scene::Result;

enum Owner {
    Layer(Gd<TileMapLayer>),
    Map(Gd<TileMap>, i32),
}

pub struct TileLayer {
    owner: Owner,
    set: Gd<TileSet>,
}

/// How many cells from its own a large tile's collision is looked for.
const FARTHEST_OVERHANG: i32 = 16;

#[derive(Default)]
struct Tile {
    /// The collision polygons that reach well out of its cell, as a house's or a tree's do.
    overhangs: Vec<PackedVector2Array>,
    is_wall: bool,
    cost: Option<f32>,
}

impl TileLayer {
    /// The enabled layers that `node` is or has.
    pub fn all_of(node: &Gd<Node>) -> Vec<Self> {
        let with = |owner, set: Option<_>| Some(Self { owner, set: set? });
        if let Ok(layer) = node.clone().try_cast::<TileMapLayer>() {
            let set = layer.get_tile_set().filter(|_| layer.is_enabled());
            return Vec::from_iter(with(Owner::Layer(layer), set));
        }
        let Ok(map) = node.clone().try_cast::<TileMap>() else {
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

    pub fn layout(&self) -> Option<(Lattice, Numbering)> {
        let shape = self.set.get_tile_shape();
        let numbering = match shape {
            TileShape::SQUARE => Numbering::Plain,
            _ => Numbering::Staggered {
                layout: *HexLayout::ALL.get(self.set.get_tile_layout().ord() as usize)?,
                vertical: self.set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL,
                isometric: shape == TileShape::ISOMETRIC,
            },
        };
        let tiles =
            [IVec2::ZERO, IVec2::X, IVec2::Y].map(|at| from_cell(numbering.from_lattice(at)));
        let (pose, [origin, x, y]) = match &self.owner {
            Owner::Layer(l) => (l.get_global_transform(), tiles.map(|at| l.map_to_local(at))),
            Owner::Map(m, _) => (m.get_global_transform(), tiles.map(|at| m.map_to_local(at))),
        };
        let [x, y] = [x, y].map(|next| pose.basis_xform(next - origin));
        let [origin, x, y] = [pose * origin, x, y].map(|at| Vec2::new(at.x, at.y));
        let hex = shape == TileShape::HEXAGON || shape == TileShape::HALF_OFFSET_SQUARE;
        Some((Lattice::new(origin, x, y, hex)?, numbering))
    }

    /// The cells of its own lattice that may have tiles.
    fn used(&self, numbering: Numbering) -> Block {
        let rect = match &self.owner {
            Owner::Layer(layer) => layer.get_used_rect(),
            Owner::Map(map, _) => map.get_used_rect(),
        };
        if !rect.has_area() {
            return Block::default();
        }
        let first = IVec2::new(rect.position.x, rect.position.y);
        let last = first.saturating_add(IVec2::new(rect.size.x, rect.size.y) - 1);
        let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
        Block::around(corners.map(|tile| numbering.to_lattice(tile)))
    }

    /// `Some(None)` for a tile without data, such as a scene.
    fn tile_at(&self, tile: IVec2) -> Option<Option<Gd<TileData>>> {
        let at = from_cell(tile);
        let source = match &self.owner {
            Owner::Layer(layer) => layer.get_cell_source_id(at),
            Owner::Map(map, index) => map.get_cell_source_id(*index, at),
        };
        (source >= 0 && self.set.has_source(source)).then(|| match &self.owner {
            Owner::Layer(layer) => layer.get_cell_tile_data(at),
            Owner::Map(map, index) => map.get_cell_tile_data(*index, at),
        })
    }

    fn meaning(&self, data: &Gd<TileData>, options: &Options) -> Result<Tile> {
        let custom = |name: &GString| {
            let index = self.set.get_custom_data_layer_by_name(name);
            (index >= 0 && !name.is_empty()).then(|| data.get_custom_data_by_layer_id(index))
        };
        let collides = |index: i32| {
            self.set.get_physics_layer_collision_layer(index) & options.collision_mask != 0
                && data.get_collision_polygons_count(index) > 0
        };
        let solid = !matches!(&self.owner, Owner::Layer(layer) if !layer.is_collision_enabled());
        let layers = (0..self.set.get_physics_layers_count()).filter(|&at| solid && collides(at));
        let mut overhangs: Vec<_> = layers
            .flat_map(|layer| {
                (0..data.get_collision_polygons_count(layer))
                    .map(move |at| data.get_collision_polygon_points(layer, at))
            })
            .collect();
        let is_wall = !overhangs.is_empty()
            || custom(&options.wall_data).is_some_and(|value| value.booleanize());
        let value = custom(&options.cost_data).filter(|value| !value.is_nil());
        let value = value.unwrap_or_else(|| 0.0.to_variant());
        let cost = value.try_to_relaxed::<f64>().unwrap_or(f64::NAN);
        if !(0.0..=1e6).contains(&cost) {
            let (name, wanted) = (&options.cost_data, "Use a number from 0 to 1000000.");
            return Err(format!("a tile's \"{name}\" is {value}. {wanted}"));
        }
        // A tile that was given no cost reads as 0.
        let cost = (cost > 0.0).then_some(cost as f32);
        let own = self.set.get_tile_size().to_vector2() * 0.7;
        let is_outside = |at: &Vector2| at.x.abs() > own.x || at.y.abs() > own.y;
        overhangs.retain(|polygon| polygon.as_slice().iter().any(is_outside));
        Ok(Tile {
            overhangs,
            is_wall,
            cost,
        })
    }

    /// From a tile's own axes to the world's, with the flips that it was painted with.
    fn pose_of(&self, tile: IVec2) -> Transform2D {
        let at = from_cell(tile);
        let (pose, center, flags) = match &self.owner {
            Owner::Layer(l) => (
                l.get_global_transform(),
                l.map_to_local(at),
                l.get_cell_alternative_tile(at),
            ),
            Owner::Map(m, index) => (
                m.get_global_transform(),
                m.map_to_local(at),
                m.get_cell_alternative_tile(*index, at),
            ),
        };
        let sign = |flag| if flags & flag == 0 { 1.0 } else { -1.0 };
        let mut axes = [
            Vector2::RIGHT * sign(TileSetAtlasSource::TRANSFORM_FLIP_H),
            Vector2::DOWN * sign(TileSetAtlasSource::TRANSFORM_FLIP_V),
        ];
        if flags & TileSetAtlasSource::TRANSFORM_TRANSPOSE != 0 {
            axes.reverse();
        }
        pose * Transform2D::from_cols(axes[0], axes[1], center)
    }
}

pub fn extent(layers: &[TileLayer], lattice: &Lattice) -> Block {
    let blocks = layers.iter().filter_map(|layer| {
        let (own, numbering) = layer.layout()?;
        Some(convert(layer.used(numbering), &own, lattice))
    });
    blocks.fold(Block::default(), Block::union)
}

pub fn check_names(layers: &[TileLayer], options: &Options) -> Result {
    for (property, name) in [
        ("wall_data", &options.wall_data),
        ("cost_data", &options.cost_data),
    ] {
        let lacks = |layer: &TileLayer| layer.set.get_custom_data_layer_by_name(name) < 0;
        if !name.is_empty() && layers.iter().all(lacks) {
            let cause = format!("no TileSet has a custom data layer \"{name}\"");
            return Err(format!("{cause}. Add one, or fix {property}."));
        }
    }
    Ok(())
}

/// A wall on any layer is a wall, and the last layer with a cost sets it.
pub fn read(layers: &[TileLayer], options: &Options, cells: &mut Cells) -> Result {
    let lattice = *cells.lattice();
    for layer in layers {
        let Some((own, numbering)) = layer.layout() else {
            continue;
        };
        let mut known = HashMap::new();
        let wanted = convert(cells.block(), &lattice, &own);
        let around = wanted.grown(FARTHEST_OVERHANG);
        for cell in around.intersection(layer.used(numbering)).cells() {
            let at = numbering.from_lattice(cell);
            let tile = match layer.tile_at(at) {
                None => continue,
                Some(None) => &Tile::default(),
                Some(Some(data)) => match known.entry(data.instance_id()) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(layer.meaning(&data, options)?),
                },
            };
            for polygon in &tile.overhangs {
                let pose = layer.pose_of(at);
                let reach = convert(
                    Block::around([cell]).grown(FARTHEST_OVERHANG),
                    &own,
                    &lattice,
                );
                wall_in(
                    cells,
                    reach,
                    &polygon.as_slice().iter().map(|at| pose * *at).collect(),
                );
            }
            if !wanted.contains(cell) {
                continue;
            }
            if own == lattice {
                paint(cells, cell, tile);
                continue;
            }
            let under = convert(Block::around([cell]), &own, &lattice);
            let middle = lattice.cell_at(own.center(cell));
            for other in under.intersection(cells.block()).cells() {
                if other == middle || own.cell_at(lattice.center(other)) == cell {
                    paint(cells, other, tile);
                }
            }
        }
    }
    Ok(())
}

fn paint(cells: &mut Cells, cell: IVec2, tile: &Tile) {
    if tile.is_wall {
        cells.set_kind(cell, Kind::Wall);
    } else if cells.kind(cell) == Kind::Pit {
        cells.set_kind(cell, Kind::Floor);
    }
    tile.cost.inspect(|cost| cells.set_weight(cell, *cost));
}

/// Makes a wall of each cell of `reach` that the global `polygon` covers a good part of.
fn wall_in(cells: &mut Cells, reach: Block, polygon: &PackedVector2Array) {
    let (lattice, geometry) = (*cells.lattice(), Geometry2D::singleton());
    let corners = polygon.as_slice().iter().map(|at| Vec2::new(at.x, at.y));
    let under = lattice.block_under(corners).intersection(reach);
    for cell in under.intersection(cells.block()).cells() {
        let probes = lattice.outline().iter().map(|corner| *corner * 0.6);
        let mut probes = probes
            .chain([Vec2::ZERO])
            .map(|at| lattice.center(cell) + at);
        if probes.any(|at| geometry.is_point_in_polygon(Vector2::new(at.x, at.y), polygon)) {
            cells.set_kind(cell, Kind::Wall);
        }
    }
}

/// The cells of the lattice `to` that lie under `block` of the lattice `from`.
fn convert(block: Block, from: &Lattice, to: &Lattice) -> Block {
    match from == to || block.area() == 0 {
        true => block,
        false => to.block_under(from.hull(block)),
    }
}
