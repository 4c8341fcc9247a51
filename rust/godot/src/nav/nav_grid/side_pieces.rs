//! Tiles and collision shapes as the convex pieces of a side view's terrain.

use glam::{Affine2, Vec2};
use godot::classes::{
    CapsuleShape2D, CircleShape2D, CollisionObject2D, ConcavePolygonShape2D, ConvexPolygonShape2D,
    Geometry2D, RectangleShape2D, SegmentShape2D, Shape2D, WorldBoundaryShape2D,
};
use godot::prelude::*;
use wits_core::nav::side::{Material, Piece, round_corners};

use super::class::Options;
use super::rect_corners;
use super::tile::{data_of, flip, is_named_wall};
use super::tile_layer::{TileId, TileLayer};

/// An endless plane is taken to reach this far.
const FAR: f32 = 1e6;

/// What one tile of a TileSet means in a side view. Its pieces are around its centre.
#[derive(Default)]
pub struct SideTile {
    pub pieces: Vec<Piece>,
    pub is_ladder: bool,
}

impl SideTile {
    /// `pose` turns and scales the layer's axes into the map's.
    pub fn read(layer: &TileLayer, id: TileId, pose: Affine2, options: &Options) -> Self {
        let (set, mut tile) = (&layer.set, Self::default());
        let Some(data) = data_of(set, id) else {
            return tile;
        };
        let is_marked = |name: &GString| {
            let index = set.get_custom_data_layer_by_name(name);
            index >= 0 && !name.is_empty() && data.get_custom_data_by_layer_id(index).booleanize()
        };
        tile.is_ladder = is_marked(&options.ladder_data);
        let place = |at: Vec2| pose.transform_vector2(flip(at, id.alternative));
        for physics in (0..set.get_physics_layers_count()).filter(|_| layer.has_collision()) {
            let layers = set.get_physics_layer_collision_layer(physics) & options.collision_mask;
            for index in (0..data.get_collision_polygons_count(physics)).filter(|_| layers != 0) {
                let material = match data.is_collision_polygon_one_way(physics, index) {
                    true => Material::OneWay {
                        margin: data.get_collision_polygon_one_way_margin(physics, index),
                    },
                    false => Material::Solid,
                };
                let corners = data.get_collision_polygon_points(physics, index);
                let parts = (corners.len() > 2)
                    .then(|| Geometry2D::singleton().decompose_polygon_in_convex(&corners));
                for part in parts.unwrap_or_default().iter_shared() {
                    (tile.pieces).extend(Piece::new(points(&part).map(place), material, layers));
                }
            }
        }
        if tile.pieces.is_empty()
            && (is_marked(&options.wall_data) || is_named_wall(layer, id, options))
        {
            let size = set.get_tile_size().to_vector2();
            let corners = rect_corners(Rect2::new(-size / 2.0, size)).map(to_point);
            (tile.pieces).extend(Piece::new(
                corners.map(place),
                Material::Forbidden,
                u32::MAX,
            ));
        }
        tile
    }
}

/// One convex part of a body's collision.
pub struct Hull {
    pub corners: Vec<Vec2>,
    pub material: Material,
}

/// The enabled collision of `body`. `pose` leads from its own coordinates to those of the hulls.
pub fn hulls_of(body: &Gd<CollisionObject2D>, pose: Affine2) -> Vec<Hull> {
    let mut hulls = Vec::new();
    let owners = body.get_shape_owners().to_vec().into_iter();
    for owner in (owners.map(i32::cast_unsigned)).filter(|it| !body.is_shape_owner_disabled(*it)) {
        let Transform2D { a, b, origin } = body.shape_owner_get_transform(owner);
        let pose = pose * Affine2::from_cols(to_point(a), to_point(b), to_point(origin));
        // One-way collision that is turned to the side or upside down holds nobody up.
        let points_down = pose.y_axis.y > pose.y_axis.x.abs() * 0.5;
        let material = match body.is_shape_owner_one_way_collision_enabled(owner) && points_down {
            true => Material::OneWay {
                margin: body.get_shape_owner_one_way_collision_margin(owner),
            },
            false => Material::Solid,
        };
        let indices = 0..body.shape_owner_get_shape_count(owner);
        let shapes = indices.filter_map(|index| body.shape_owner_get_shape(owner, index));
        for mut corners in shapes.flat_map(convex_parts) {
            (corners.iter_mut()).for_each(|at| *at = pose.transform_point2(*at));
            hulls.push(Hull { corners, material });
        }
    }
    hulls
}

fn convex_parts(shape: Gd<Shape2D>) -> Vec<Vec<Vec2>> {
    let rect = rect_corners(shape.get_rect()).map(to_point);
    match_class! { shape,
        it @ RectangleShape2D => {
            let size = it.get_size();
            vec![rect_corners(Rect2::new(-size / 2.0, size)).map(to_point).into()]
        },
        it @ CircleShape2D => vec![round_corners(Vec2::ZERO, it.get_radius()).collect()],
        it @ CapsuleShape2D => {
            let middle = Vec2::Y * (it.get_height() / 2.0 - it.get_radius());
            let ends = [middle, -middle].map(|center| round_corners(center, it.get_radius()));
            vec![ends.into_iter().flatten().collect()]
        },
        it @ ConvexPolygonShape2D => vec![points(&it.get_points()).collect()],
        it @ SegmentShape2D => vec![vec![to_point(it.get_a()), to_point(it.get_b())]],
        it @ ConcavePolygonShape2D => {
            let ends = Vec::from_iter(points(&it.get_segments()));
            ends.chunks_exact(2).map(Vec::from).collect()
        },
        it @ WorldBoundaryShape2D => {
            let normal = to_point(it.get_normal()).normalize_or_zero();
            let (middle, along) = (normal * it.get_distance(), normal.perp() * FAR);
            let ends = [middle - along, middle + along];
            vec![ends.into_iter().flat_map(|end| [end, end - normal * FAR]).collect()]
        },
        _ => vec![rect.into()],
    }
}

fn points(points: &PackedVector2Array) -> impl Iterator<Item = Vec2> {
    points.as_slice().iter().copied().map(to_point)
}

fn to_point(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
