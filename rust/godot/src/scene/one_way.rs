//! Telling whether a ray has met a one-way platform, which physics does not say.

use godot::classes::{CollisionObject2D, TileData, TileMap, TileMapLayer, TileSet};
use godot::prelude::*;

use super::cast;

/// The collision of a large tile is looked for this many tiles from its own.
const FARTHEST_TILE: i32 = 3;

/// Whether the shape with this index is one-way. `point` is global, and just inside the shape.
pub fn is_one_way(collider: &Gd<Node>, shape: i32, point: Vector2) -> bool {
    let holds = || {
        if let Some(body) = cast::<CollisionObject2D>(collider) {
            let owner = body.shape_find_owner(shape);
            return Some(body.is_shape_owner_one_way_collision_enabled(owner));
        }
        if let Some(layer) = cast::<TileMapLayer>(collider) {
            let (set, tile) = (
                layer.get_tile_set()?,
                layer.local_to_map(layer.to_local(point)),
            );
            return around(tile).find_map(|at| is_platform(&set, &layer.get_cell_tile_data(at)?));
        }
        let map = cast::<TileMap>(collider)?;
        let (set, tile) = (map.get_tileset()?, map.local_to_map(map.to_local(point)));
        around(tile).find_map(|at| {
            let layers = (0..map.get_layers_count()).filter(|it| map.is_layer_enabled(*it));
            let tiles = layers.filter_map(|layer| map.get_cell_tile_data(layer, at));
            tiles.filter_map(|data| is_platform(&set, &data)).min()
        })
    };
    holds().unwrap_or(false)
}

/// A tile, and then those around it, ring by ring.
fn around(tile: Vector2i) -> impl Iterator<Item = Vector2i> {
    (0..=FARTHEST_TILE).flat_map(move |ring| {
        let square = (-ring..=ring).flat_map(move |y| (-ring..=ring).map(move |x| (x, y)));
        let rim = square.filter(move |(x, y)| x.abs().max(y.abs()) == ring);
        rim.map(move |(x, y)| Vector2i::new(tile.x.saturating_add(x), tile.y.saturating_add(y)))
    })
}

/// Whether all of a tile's collision is one-way. It is `None` for a tile that has none.
fn is_platform(set: &Gd<TileSet>, data: &Gd<TileData>) -> Option<bool> {
    let of_layer = |layer| {
        let polygons = 0..data.get_collision_polygons_count(layer);
        polygons.map(move |index| data.is_collision_polygon_one_way(layer, index))
    };
    (0..set.get_physics_layers_count()).flat_map(of_layer).min()
}
