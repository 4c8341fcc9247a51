//! One flow field for everybody who follows the same target.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::nav::flow::FlowField;
use crate::nav::level::WalkableArea;

/// With fewer followers, a search each is cheaper than a flood.
pub(super) const FEWEST_SHARERS: usize = 24;
/// On a larger grid, a flood would be out of date before it ended.
pub(super) const MOST_SHARED_CELLS: u64 = 1 << 20;
const NODES_PER_TICK: usize = 2048;
/// The first flood hurries, up to this many nodes in a tick. Half as many on weighted ground.
const MOST_NODES_IN_A_HURRY: usize = 12_288;
/// A flood looks whether it has gone far enough after this many nodes.
const NODES_PER_LOOK: usize = 256;
/// A flood takes at most this many ticks.
const LONGEST_FLOOD: usize = 60;

/// The way to a moving target. After it or the ground has changed, a new flood spreads a little
/// each tick, and those whom it has not reached yet go by the one before. It goes no farther than
/// the followers are.
#[derive(Default)]
pub struct Chase {
    newer: Option<FlowField>,
    older: Option<FlowField>,
    /// The newer flood has reached every follower that it can.
    is_enough: bool,
}

impl Chase {
    /// Call once a tick.
    pub fn update(&mut self, walkable_area: &Arc<WalkableArea>, target: Vec2, followers: &[Vec2]) {
        if (self.newer.as_ref())
            .is_some_and(|field| field.walkable_area().family() != walkable_area.family())
        {
            *self = Self::default();
        }
        let node = |point| walkable_area.nodes().lattice().cell_at(point);
        let outdated = |field: &FlowField| {
            let is_edited = !Arc::ptr_eq(field.walkable_area(), walkable_area);
            self.is_enough && (is_edited || field.first_goal().map(node) != Some(node(target)))
        };
        if self.newer.as_ref().is_none_or(outdated) {
            let field = FlowField::new(Arc::clone(walkable_area), &[target]);
            self.older = self.newer.replace(field);
        }
        let share = walkable_area.nodes().block().area() as usize / LONGEST_FLOOD;
        let usual = match self.older {
            None => MOST_NODES_IN_A_HURRY >> u8::from(walkable_area.nodes().is_weighted()),
            Some(_) => NODES_PER_TICK,
        };
        if let Some(field) = &mut self.newer {
            let mut looks = share.max(usual) / NODES_PER_LOOK;
            let mut nodes = followers.iter().filter_map(|at| walkable_area.node_at(*at));
            self.is_enough = nodes.all(|node| {
                while field.cost(node).is_infinite() && looks > 0 {
                    field.spread(NODES_PER_LOOK);
                    looks -= 1;
                }
                field.cost(node).is_finite() || field.is_whole()
            });
        }
    }

    /// The freshest field that knows a way from `node`.
    pub fn field_at(&self, node: IVec2) -> Option<&FlowField> {
        // Where a whole flood has found no way, the older one leads through a door that has shut.
        let is_whole = self.newer.as_ref().is_some_and(FlowField::is_whole);
        let fields = (self.newer.iter()).chain(self.older.iter().filter(|_| !is_whole));
        { fields }.find(|field| field.cost(node).is_finite())
    }

    /// The first flood is still under way.
    pub(super) fn is_starting(&self) -> bool {
        self.older.is_none() && !self.is_enough
    }
}
