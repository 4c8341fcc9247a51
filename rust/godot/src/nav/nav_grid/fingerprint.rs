//! Telling where a level has changed, for much less than it costs to read it again.
//!
//! `bake()` reads at once, but what a script has just done may reach physics only in the next frame.

use std::hash::{Hash, Hasher};

use godot::classes::{CollisionObject2D, CollisionObject3D, PhysicsServer2D, PhysicsServer3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use wits_core::nav::level::Block;

use crate::scene::{self, Dimension};

/// The side, in cells, of the squares that are compared.
pub const SIDE: i32 = 64;

pub struct Fingerprint {
    /// Of what is painted in the tile maps or GridMaps.
    pub maps: u64,
    /// Of the bodies in each square.
    pub squares: Vec<(Block, u64)>,
}

impl Fingerprint {
    /// The squares to read again, or `None` for the whole level.
    pub fn changes_since(&self, old: &Self) -> Option<Vec<Block>> {
        let blocks = |it: &Self| Vec::from_iter(it.squares.iter().map(|(block, _)| *block));
        let pairs = self.squares.iter().zip(&old.squares);
        let changed = pairs.filter(|(new, old)| new != old).map(|(new, _)| new.0);
        (self.maps == old.maps && blocks(self) == blocks(old)).then(|| changed.collect())
    }
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Hashes bodies as the physics server has them, each body and each shape once.
#[derive(Default)]
pub struct BodyHashes {
    bodies: FxHashMap<Rid, u64>,
    shapes: FxHashMap<Rid, u32>,
}

impl BodyHashes {
    /// The order of `bodies` does not matter.
    pub fn of_all<D: Dimension>(&mut self, bodies: Vec<(i64, Rid)>) -> u64 {
        let hashes = bodies.into_iter().map(|(collider, body)| {
            let hash = || {
                let shapes = D::pick(shapes_2d as Shapes, shapes_3d)(body, &mut self.shapes);
                hash_of((shapes, disabled_shapes(collider)))
            };
            *self.bodies.entry(body).or_insert_with(hash)
        });
        hashes.fold(0, u64::wrapping_add)
    }
}

/// The hashes of the global transform and the data of each shape of a body.
type Shapes = fn(Rid, &mut FxHashMap<Rid, u32>) -> Vec<[u32; 3]>;

fn shapes_2d(body: Rid, known: &mut FxHashMap<Rid, u32>) -> Vec<[u32; 3]> {
    use godot::classes::physics_server_2d::BodyState;
    let server = PhysicsServer2D::singleton();
    let pose = server.body_get_state(body, BodyState::TRANSFORM).hash_u32();
    let hash = |index| {
        let shape = server.body_get_shape(body, index);
        let data = (known.entry(shape)).or_insert_with(|| server.shape_get_data(shape).hash_u32());
        let own = server.body_get_shape_transform(body, index).to_variant();
        [pose, own.hash_u32(), *data]
    };
    (0..server.body_get_shape_count(body)).map(hash).collect()
}

fn shapes_3d(body: Rid, known: &mut FxHashMap<Rid, u32>) -> Vec<[u32; 3]> {
    use godot::classes::physics_server_3d::BodyState;
    let server = PhysicsServer3D::singleton();
    let pose = server.body_get_state(body, BodyState::TRANSFORM).hash_u32();
    let hash = |index| {
        let shape = server.body_get_shape(body, index);
        let data = (known.entry(shape)).or_insert_with(|| server.shape_get_data(shape).hash_u32());
        let own = server.body_get_shape_transform(body, index).to_variant();
        [pose, own.hash_u32(), *data]
    };
    (0..server.body_get_shape_count(body)).map(hash).collect()
}

/// The servers do not tell which shapes are disabled or one-way, so the node has to.
fn disabled_shapes(collider: i64) -> Vec<[bool; 2]> {
    let node = scene::node_with(collider);
    let ids = |owners: PackedInt32Array| owners.to_vec().into_iter().map(i32::cast_unsigned);
    if let Some(body) = node.as_ref().and_then(scene::cast::<CollisionObject3D>) {
        let flags = |id| [body.is_shape_owner_disabled(id), false];
        ids(body.get_shape_owners()).map(flags).collect()
    } else if let Some(body) = node.as_ref().and_then(scene::cast::<CollisionObject2D>) {
        let is_one_way = |id| body.is_shape_owner_one_way_collision_enabled(id);
        let flags = |id| [body.is_shape_owner_disabled(id), is_one_way(id)];
        ids(body.get_shape_owners()).map(flags).collect()
    } else {
        Vec::new()
    }
}
