//! Ways from one point of a mesh to another that a line of sight does not find.

use glam::{Vec3, Vec3Swizzles};

use super::surface::{Lists, Place, Portal, Surface};
use crate::nav::jumper::LinkCheck;

/// The id of a link that no game has placed: a jump or a drop that was found.
pub const FOUND_LINK: i64 = -1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum HopKind {
    /// A step into the next polygon, which may be taken anywhere between these points.
    Gate([Vec3; 2]),
    /// A gate that a search for one goal takes wherever that suits the goal.
    SlidingGate([Vec3; 2]),
    Link(i64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub from: Place,
    pub to: Place,
    pub cost: f32,
    pub kind: HopKind,
}

impl Hop {
    /// See [`LinkCheck::allows`].
    pub fn is_allowed(&self, check: &dyn LinkCheck) -> Option<bool> {
        let HopKind::Link(id) = self.kind else {
            return Some(true);
        };
        let (from, to, is_placed) = (self.from.point, self.to.point, id != FOUND_LINK);
        // Bodies with like powers share their candidates.
        let is_in_reach = || {
            let farthest = check.jumper().farthest_candidate(to.y - from.y);
            farthest.is_some_and(|farthest| from.xz().distance(to.xz()) <= farthest)
        };
        match is_placed || is_in_reach() {
            true => check.allows(from, to, is_placed),
            false => Some(false),
        }
    }

    /// The opening that a gate lies in.
    pub fn portal(&self) -> Option<Portal> {
        let (HopKind::SlidingGate([right, left]), to) = (self.kind, self.to.polygon) else {
            return None;
        };
        Some(Portal { right, left, to })
    }
}

#[derive(Default)]
pub(super) struct Hops {
    pub by_polygon: Lists<Hop>,
    /// The pairs of islands that they lead from and to, in order.
    bridges: Vec<(u32, u32)>,
    pub total_cost: f32,
}

impl Hops {
    /// It adds the cost of entering a zone to each.
    pub fn new(surface: &Surface, mut hops: Vec<Hop>) -> Self {
        let mut bridges = Vec::new();
        for hop in &mut hops {
            let [from, to] = [hop.from, hop.to].map(|end| surface.polygon(end.polygon));
            if from.zone != to.zone {
                hop.cost += to.costs.enter;
            }
            if from.island != to.island {
                bridges.push((from.island, to.island));
            }
        }
        bridges.sort_unstable();
        bridges.dedup();
        let total_cost = hops.iter().map(|hop| hop.cost).sum();
        let hops = hops.into_iter().map(|hop| (hop.from.polygon, hop));
        Self {
            by_polygon: Lists::new(surface.polygons.len(), hops.collect()),
            bridges,
            total_cost,
        }
    }

    pub fn islands_after(&self, island: u32) -> impl Iterator<Item = u32> {
        let first = self.bridges.partition_point(|bridge| bridge.0 < island);
        let own = self.bridges[first..].iter();
        own.map_while(move |bridge| (bridge.0 == island).then_some(bridge.1))
    }
}
