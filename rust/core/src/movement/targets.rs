//! The targets that movers follow, and the flow fields that their followers share.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Goal;
use super::chase::{Chase, FEWEST_SHARERS, MOST_SHARED_CELLS};
use super::ground::SizedGrid;

/// Each target is read once a tick, however many follow it.
#[derive(Default)]
pub struct Targets {
    list: Vec<Target>,
    places: HashMap<i64, usize>,
}

struct Target {
    id: i64,
    position: Option<Vec3>,
    is_followed: bool,
    groups: Vec<FollowerGroup>,
}

/// The followers of one size on one grid.
struct FollowerGroup {
    grid: SizedGrid,
    followers: Vec<Vec2>,
    chase: Option<Chase>,
}

impl Targets {
    /// Counts one follower, and returns the target's place. `hint` is its last answer.
    pub(super) fn follow(
        &mut self,
        id: i64,
        hint: usize,
        from: Vec3,
        locate: impl FnOnce(i64) -> Option<Vec3>,
        grid: Option<&SizedGrid>,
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
                groups: Vec::new(),
            });
        }
        let target = &mut self.list[place];
        if !std::mem::replace(&mut target.is_followed, true) {
            target.position = locate(id);
        }
        if let Some(grid) = grid {
            let from = grid.map.placement().to_map(from);
            let mut groups = target.groups.iter_mut();
            match groups.find(|group| group.grid.is_like(grid)) {
                Some(group) => {
                    if group.followers.is_empty() {
                        group.grid = grid.clone();
                    }
                    group.followers.push(from.xz());
                }
                None => target.groups.push(FollowerGroup {
                    grid: grid.clone(),
                    followers: vec![from.xz()],
                    chase: None,
                }),
            }
        }
        place
    }

    /// Spreads the shared fields. Call it after every mover has joined, and before any steps.
    pub fn spread(&mut self) {
        for target in &mut self.list {
            target.groups.retain(|group| !group.followers.is_empty());
            for group in &mut target.groups {
                // A group near the limit must not lose its field again and again.
                let fewest = FEWEST_SHARERS / if group.chase.is_some() { 2 } else { 1 };
                let shares = group.followers.len() >= fewest
                    && group.grid.map.cells().block().area() <= MOST_SHARED_CELLS;
                match target.position.filter(|_| shares) {
                    Some(at) => (group.chase.get_or_insert_default()).update(
                        &group.grid.walkable_area,
                        group
                            .grid
                            .map
                            .onto_floor(group.grid.map.placement().to_map(at).xz()),
                        &group.followers,
                    ),
                    None => group.chase = None,
                }
                group.followers.clear();
            }
        }
    }

    /// Ends a tick. Call it after every mover has stepped.
    pub fn forget_unfollowed(&mut self) {
        (self.list).retain_mut(|target| std::mem::take(&mut target.is_followed));
        if self.list.len() != self.places.len() {
            self.places = self.list.iter().map(|target| target.id).zip(0..).collect();
        }
    }

    /// `None` when the target at `place` is freed or out of the tree.
    pub(super) fn goal(&self, place: usize, grid: Option<&SizedGrid>) -> Option<Goal<'_>> {
        let is_own = |group: &&FollowerGroup| grid.is_some_and(|grid| group.grid.is_like(grid));
        let target = self.list.get(place)?;
        let chase = target
            .groups
            .iter()
            .find(is_own)
            .and_then(|group| group.chase.as_ref());
        Some(Goal::Target(target.position?, chase))
    }
}
