//! Telling the level from the bodies that move about in it, which physics queries cannot do.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::scene;

/// The overlaps that one query asks for.
pub const BATCH: i32 = 8;

pub struct Obstacles {
    moving_classes: &'static [&'static str],
    is_obstacle: FxHashMap<i64, bool>,
    /// The keys of a hit's collider and of its physics id.
    keys: [Variant; 2],
}

impl Obstacles {
    pub fn new(moving_classes: &'static [&'static str], ignored: &[InstanceId]) -> Self {
        Self {
            moving_classes,
            is_obstacle: ignored.iter().map(|id| (id.to_i64(), false)).collect(),
            keys: ["collider_id", "rid"].map(|key| key.to_variant()),
        }
    }

    /// Whether a collider is a part of the level, as any body that was made on the server is.
    pub fn contains(&mut self, collider: i64) -> bool {
        let moves = |node: Gd<Node>| {
            self.moving_classes
                .iter()
                .any(|&class| node.is_class(class))
        };
        let ask = || !scene::node_with(collider).is_some_and(moves);
        *self.is_obstacle.entry(collider).or_insert_with(ask)
    }

    /// Whether the shape of `query` overlaps the level. It returns up to [`BATCH`] hits, and is
    /// asked again, with the bodies to leave out, while moving ones fill its answer.
    pub fn overlap(
        &mut self,
        mut query: impl FnMut(Option<&Array<Rid>>) -> Array<VarDictionary>,
    ) -> bool {
        let (mut hits, mut excluded) = (query(None), Vec::new());
        loop {
            let known = excluded.len();
            for hit in hits.iter_shared() {
                if self.contains(hit.get_or_nil(&self.keys[0]).try_to().unwrap_or(0)) {
                    return true;
                }
                let rid = hit.get_or_nil(&self.keys[1]).try_to::<Rid>().ok();
                excluded.extend(rid.filter(|rid| !excluded.contains(rid)));
            }
            if hits.len() < BATCH as usize || excluded.len() == known {
                return false;
            }
            hits = query(Some(&Array::from(&excluded[..])));
        }
    }
}
