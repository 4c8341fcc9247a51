//! What one tile of a TileSet means for a walker.

use glam::Vec2;
use godot::classes::{TileData, TileSet, TileSetAtlasSource, TileSetSource};
use godot::prelude::*;
use wits_core::nav::level::{Lattice, Polygon, share_covered};

use super::class::Options;
use super::tile_layer::{TileId, TileLayer};
use crate::scene::Result;

const FLIPS: i32 = TileSetAtlasSource::TRANSFORM_FLIP_H
    | TileSetAtlasSource::TRANSFORM_FLIP_V
    | TileSetAtlasSource::TRANSFORM_TRANSPOSE;

/// Its polygons are around its centre, flipped as it was painted.
#[derive(Default)]
pub struct Tile {
    /// The options name it as a wall, whatever its collision.
    pub is_named_wall: bool,
    pub cost: Option<f32>,
    pub collision: Vec<Polygon>,
    /// Whether some of its collision is in its own cell, and the share that it covers there.
    pub covered: Option<f32>,
    /// Its collision reaches well out of its cell, as a house's or a tree's does.
    pub overhangs: bool,
    /// It is read only with `require_navigation`.
    pub navigation: Vec<Polygon>,
}

impl Tile {
    /// `None` for a tile that was deleted from the TileSet, which the engine leaves out too.
    pub fn read(
        layer: &TileLayer,
        id: TileId,
        cell: &Lattice,
        options: &Options,
    ) -> Result<Option<Self>> {
        let set = &layer.set;
        if source_of(set, id).is_none() {
            return Ok(None);
        }
        let mut tile = Self {
            is_named_wall: is_named_wall(layer, id, options),
            ..Self::default()
        };
        let Some(data) = data_of(set, id) else {
            return Ok(Some(tile));
        };
        let custom = |name: &GString| {
            let index = set.get_custom_data_layer_by_name(name);
            (index >= 0 && !name.is_empty()).then(|| data.get_custom_data_by_layer_id(index))
        };
        tile.is_named_wall |= custom(&options.wall_data).is_some_and(|value| value.booleanize());
        tile.cost = cost_in(custom(&options.cost_data), &options.cost_data)?;
        let flipped = |polygon: Polygon| polygon.mapped(|at| flip(at, id.alternative));
        if layer.has_collision() {
            (tile.collision).extend(collision_of(set, &data, options).into_iter().map(flipped));
        }
        if options.require_navigation {
            (tile.navigation).extend(navigation_of(set, &data).into_iter().map(flipped));
        }
        let is_in_cell = tile.collision.iter().any(|it| it.overlaps(cell.outline()));
        tile.covered = is_in_cell.then(|| share_covered(&tile.collision, cell));
        let own = set.get_tile_size().to_vector2() * 0.7;
        let mut corners = tile.collision.iter().flat_map(Polygon::corners);
        tile.overhangs = corners.any(|at| at.x.abs() > own.x || at.y.abs() > own.y);
        Ok(Some(tile))
    }
}

fn source_of(set: &Gd<TileSet>, id: TileId) -> Option<Gd<TileSetSource>> {
    let source = set
        .has_source(id.source)
        .then(|| set.get_source(id.source))?;
    source.filter(|source| {
        source.has_tile(id.coords)
            && source.has_alternative_tile(id.coords, id.alternative & !FLIPS)
    })
}

/// A tile that is a scene has no data. Its bodies are found through physics.
pub fn data_of(set: &Gd<TileSet>, id: TileId) -> Option<Gd<TileData>> {
    let atlas = source_of(set, id)?.try_cast::<TileSetAtlasSource>().ok()?;
    atlas.get_tile_data(id.coords, id.alternative & !FLIPS)
}

/// Whether the options name its source or its layer as walls.
pub fn is_named_wall(layer: &TileLayer, id: TileId, options: &Options) -> bool {
    options.wall_sources.contains(id.source)
        || (options.wall_layers.as_slice().iter()).any(|name| layer.has_name(name))
}

/// How far from its centre the collision of any tile of `set` reaches.
pub fn farthest_collision(set: &Gd<TileSet>, options: &Options) -> f32 {
    let sources =
        (0..set.get_source_count()).filter_map(|at| set.get_source(set.get_source_id(at)));
    let mut farthest = 0.0_f32;
    for atlas in sources.flat_map(|source| source.try_cast::<TileSetAtlasSource>()) {
        for coords in (0..atlas.get_tiles_count()).map(|index| atlas.get_tile_id(index)) {
            let ids = (0..atlas.get_alternative_tiles_count(coords))
                .map(|index| atlas.get_alternative_tile_id(coords, index));
            let tiles = ids.filter_map(|id| atlas.get_tile_data(coords, id));
            for polygon in tiles.flat_map(|data| collision_of(set, &data, options)) {
                farthest = (polygon.corners().iter()).fold(farthest, |it, at| it.max(at.length()));
            }
        }
    }
    farthest
}

fn cost_in(value: Option<Variant>, name: &GString) -> Result<Option<f32>> {
    let Some(value) = value.filter(|value| !value.is_nil()) else {
        return Ok(None);
    };
    let cost = value.try_to_relaxed::<f64>().unwrap_or(f64::NAN);
    if !(0.0..=1e6).contains(&cost) {
        let wanted = "Use a number from 0 to 1000000, or fix cost_data.";
        let value = godot::global::var_to_str(&value);
        return Err(format!("a tile's \"{name}\" is {value}. {wanted}"));
    }
    // A tile that was given no cost reads as 0.
    Ok((cost > 0.0).then_some(cost as f32))
}

fn collision_of(set: &Gd<TileSet>, data: &Gd<TileData>, options: &Options) -> Vec<Polygon> {
    let layers = (0..set.get_physics_layers_count()).filter(|layer| {
        set.get_physics_layer_collision_layer(*layer) & options.collision_mask != 0
    });
    let polygons = |layer| {
        (0..data.get_collision_polygons_count(layer))
            .filter(move |at| {
                options.one_way_walls || !data.is_collision_polygon_one_way(layer, *at)
            })
            .filter_map(move |at| polygon(data.get_collision_polygon_points(layer, at).to_vec()))
    };
    layers.flat_map(polygons).collect()
}

fn navigation_of(set: &Gd<TileSet>, data: &Gd<TileData>) -> Vec<Polygon> {
    let mut found = Vec::new();
    for mesh in
        (0..set.get_navigation_layers_count()).flat_map(|at| data.get_navigation_polygon(at))
    {
        let corners = mesh.get_vertices();
        for index in 0..mesh.get_polygon_count() {
            let indices = mesh.get_polygon(index).to_vec().into_iter();
            found.extend(polygon(indices.filter_map(|at| corners.get(at as usize))));
        }
        if mesh.get_polygon_count() == 0 {
            let outlines = (0..mesh.get_outline_count()).map(|index| mesh.get_outline(index));
            found.extend(outlines.filter_map(|outline| polygon(outline.to_vec())));
        }
    }
    found
}

fn polygon(corners: impl IntoIterator<Item = Vector2>) -> Option<Polygon> {
    Polygon::new(corners.into_iter().map(|at| Vec2::new(at.x, at.y)))
}

pub fn flip(point: Vec2, flags: i32) -> Vec2 {
    let sign = |flag| if flags & flag == 0 { 1.0 } else { -1.0 };
    let (x, y) = match flags & TileSetAtlasSource::TRANSFORM_TRANSPOSE {
        0 => (point.x, point.y),
        _ => (point.y, point.x),
    };
    Vec2::new(
        x * sign(TileSetAtlasSource::TRANSFORM_FLIP_H),
        y * sign(TileSetAtlasSource::TRANSFORM_FLIP_V),
    )
}
