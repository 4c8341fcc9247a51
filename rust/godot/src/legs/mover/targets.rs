//! The nodes that movers follow, and the flow fields that their followers share.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::movement::{Chase, FEWEST_SHARERS, Goal, MOST_SHARED_CELLS};
use wits_core::nav::level::{Footing, NavMap};

use super::ways::Foothold;
use crate::legs::dimension::Dimension;

/// Each target is read once a tick, however many follow it.
#[derive(Default)]
pub struct Targets {
    list: Vec<Target>,
    places: HashMap<InstanceId, usize>,
}

struct Target {
    id: InstanceId,
    position: Option<Vec3>,
    is_followed: bool,
    packs: Vec<Pack>,
}

/// The followers of one size on one grid.
struct Pack {
    map: Arc<NavMap>,
    footing: Arc<Footing>,
    followers: Vec<Vec2>,
    chase: Option<Chase>,
}

impl Targets {
    /// Counts one follower, and returns the target's place. `hint` is its last answer.
    pub fn follow(
        &mut self,
        id: InstanceId,
        hint: usize,
        from: Vec3,
        dimension: Dimension,
        grid: Option<&Foothold>,
    ) -> usize {
        let place = match self.list.get(hint) {
            Some(target) if target.id == id => hint,
            _ => *self.places.entry(id).or_insert(self.list.len()),
        };
        if place == self.list.len() {
            self.list.push(Target {
                id,
                position: None,
                is_followed: false,
                packs: Vec::new(),
            });
        }
        let target = &mut self.list[place];
        if !std::mem::replace(&mut target.is_followed, true) {
            target.position = dimension.frame_of(id).map(|frame| frame.origin);
        }
        if let Some(Foothold { map, footing, .. }) = grid {
            let mut packs = target.packs.iter_mut();
            match packs.find(|pack| Arc::ptr_eq(&pack.footing, footing)) {
                Some(pack) => pack.followers.push(from.xz()),
                None => target.packs.push(Pack {
                    map: Arc::clone(map),
                    footing: Arc::clone(footing),
                    followers: vec![from.xz()],
                    chase: None,
                }),
            }
        }
        place
    }

    /// Call between the followers' counting and their asking.
    pub fn spread(&mut self) {
        for target in &mut self.list {
            target.packs.retain(|pack| !pack.followers.is_empty());
            for pack in &mut target.packs {
                // A pack near the limit must not lose its field again and again.
                let fewest = FEWEST_SHARERS / if pack.chase.is_some() { 2 } else { 1 };
                let shares = pack.followers.len() >= fewest
                    && pack.map.cells().block().area() <= MOST_SHARED_CELLS;
                match target.position.filter(|_| shares) {
                    Some(at) => (pack.chase.get_or_insert_default()).update(
                        &pack.footing,
                        pack.map.onto_floor(at.xz()),
                        &pack.followers,
                    ),
                    None => pack.chase = None,
                }
                pack.followers.clear();
            }
        }
    }

    pub fn forget_unfollowed(&mut self) {
        (self.list).retain_mut(|target| std::mem::take(&mut target.is_followed));
        if self.list.len() != self.places.len() {
            self.places = self.list.iter().map(|target| target.id).zip(0..).collect();
        }
    }

    /// `None` when the target at `place` is freed or out of the tree.
    pub fn goal(&self, place: usize, grid: Option<&Foothold>) -> Option<Goal<'_>> {
        let is_own =
            |pack: &&Pack| grid.is_some_and(|grid| Arc::ptr_eq(&pack.footing, &grid.footing));
        let target = &self.list[place];
        let chase = target
            .packs
            .iter()
            .find(is_own)
            .and_then(|p| p.chase.as_ref());
        Some(Goal::Target(target.position?, chase))
    }
}
