//! Telling the level from the bodies that move about in it, which physics queries cannot do.

use godot::classes::CollisionObject2D;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::sources::is_agent;
use crate::scene;

/// The overlaps that a query asks for at first.
const BATCH: usize = 8;

const MOVING_CLASSES: [&str; 6] = [
    "CharacterBody2D",
    "RigidBody2D",
    "CharacterBody3D",
    "RigidBody3D",
    "PhysicalBone3D",
    "SoftBody3D",
];

/// Returns up to so many hits of one shape. It is given the bodies to leave out when those change.
pub trait Query: FnMut(Option<&Array<Rid>>, i32) -> Array<VarDictionary> {}

impl<F: FnMut(Option<&Array<Rid>>, i32) -> Array<VarDictionary>> Query for F {}

/// Says whether a collider counts. It gets `None` for a body that was made on the server.
pub type Filter<'a> = &'a dyn Fn(Option<&Gd<Node>>) -> bool;

pub struct Obstacles<'a> {
    grid: &'a Gd<Node>,
    filter: Filter<'a>,
    one_way_walls: bool,
    is_obstacle: FxHashMap<i64, bool>,
    has_excluded: bool,
    /// The keys of a hit's collider, its physics id and its shape.
    keys: [Variant; 3],
}

impl<'a> Obstacles<'a> {
    pub fn new(grid: &'a Gd<Node>, one_way_walls: bool, filter: Filter<'a>) -> Self {
        Self {
            grid,
            filter,
            one_way_walls,
            is_obstacle: FxHashMap::default(),
            has_excluded: false,
            keys: ["collider_id", "rid", "shape"].map(|key| key.to_variant()),
        }
    }

    /// Whether a collider is a part of the level, as any body that was made on the server is.
    pub fn contains(&mut self, collider: i64) -> bool {
        let moves = |node: &Gd<Node>| {
            MOVING_CLASSES.iter().any(|&class| node.is_class(class))
                || scene::ancestry(node).any(|node| is_agent(&node, self.grid))
        };
        *self.is_obstacle.entry(collider).or_insert_with(|| {
            let node = scene::node_with(collider);
            !node.as_ref().is_some_and(moves) && (self.filter)(node.as_ref())
        })
    }

    /// Whether the shape of `query` overlaps the level.
    pub fn overlap(&mut self, mut query: impl Query) -> bool {
        // A body that was left out of an earlier query is no obstacle to this one either.
        let mut most = BATCH;
        let (mut hits, mut excluded) = (query(None, most as i32), Vec::new());
        loop {
            for hit in hits.iter_shared() {
                let (collider, body) = self.collider_of(&hit);
                if !self.contains(collider) {
                    excluded.push(body);
                } else if self.one_way_walls || !self.is_one_way(collider, &hit) {
                    return true;
                }
            }
            if hits.len() < most {
                return false;
            }
            excluded.dedup();
            most *= 2;
            hits = query(Some(&Array::from(&excluded[..])), most as i32);
        }
    }

    /// The colliders and the physics ids of the level's bodies that the shape of `query` overlaps.
    pub fn list(&mut self, mut query: impl Query) -> Vec<(i64, Rid)> {
        let (mut found, mut met) = (Vec::new(), Vec::new());
        let mut hits = query(self.has_excluded.then(Array::new).as_ref(), BATCH as i32);
        let mut most = BATCH;
        loop {
            let mut new = Vec::from_iter(hits.iter_shared().map(|hit| self.collider_of(&hit)));
            new.sort_unstable();
            new.dedup();
            met.extend(new.iter().map(|(_, body)| *body));
            found.extend(new.iter().filter(|(collider, _)| self.contains(*collider)));
            self.has_excluded = most > BATCH;
            if hits.len() < most {
                return found;
            }
            most *= 2;
            hits = query(Some(&Array::from(&met[..])), most as i32);
        }
    }

    fn collider_of(&self, hit: &VarDictionary) -> (i64, Rid) {
        let [collider, body] = [0, 1].map(|key| hit.get_or_nil(&self.keys[key]));
        (
            collider.try_to().unwrap_or(0),
            body.try_to().unwrap_or(Rid::Invalid),
        )
    }

    fn is_one_way(&self, collider: i64, hit: &VarDictionary) -> bool {
        let body = scene::node_with(collider).and_then(|it| scene::cast::<CollisionObject2D>(&it));
        let shape = hit.get_or_nil(&self.keys[2]).try_to().ok();
        body.zip(shape).is_some_and(|(body, shape)| {
            body.is_shape_owner_one_way_collision_enabled(body.shape_find_owner(shape))
        })
    }
}
