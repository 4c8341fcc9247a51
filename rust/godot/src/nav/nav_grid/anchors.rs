//! Following a level that moves, such as a ship's deck.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wits_core::nav::level::Placement;

use crate::engine;
use crate::scene::{self, Dimension, check};

/// The nodes that place a level's cells, with the global transforms that they had at its bake.
#[derive(Clone)]
pub struct Anchors {
    /// The map follows the first, unless that is the grid, which comes last.
    nodes: Vec<(InstanceId, Affine3A)>,
    /// The placement at the bake.
    start: Placement,
}

impl Anchors {
    /// The map keeps the coordinates that it has under `old` if it can, since routes are in those.
    pub fn new<D: Dimension>(
        grid: InstanceId,
        nodes: impl Iterator<Item = InstanceId>,
        old: Option<Placement>,
    ) -> Self {
        let nodes = nodes.chain([grid]);
        let nodes = Vec::from_iter(nodes.filter_map(|id| Some((id, transform_of::<D>(id)?))));
        let up_of = |(_, it): &(_, Affine3A)| Vec3::from(it.y_axis).try_normalize();
        let (level_up, own_up) = (nodes.first().and_then(up_of), nodes.last().and_then(up_of));
        // The floor is tilted only where the level and the grid agree on it.
        let up = own_up.filter(|up| level_up.is_some_and(|level| level.abs_diff_eq(*up, 1e-3)));
        let up = up.unwrap_or(Vec3::Y);
        let pivot = (nodes.last()).map_or(Vec3::ZERO, |(_, it)| it.translation.into());
        let start = old.filter(|old| old.faces(up));
        let start = start.unwrap_or_else(|| Placement::tilted(grid.to_i64(), up, pivot));
        Self { nodes, start }
    }

    /// `None` once the level is scaled or gone.
    pub fn placement<D: Dimension>(&self) -> Option<Placement> {
        let [(id, then), _, ..] = &self.nodes[..] else {
            return Some(self.start);
        };
        self.start.carried(then, &transform_of::<D>(*id)?)
    }

    /// Whether all the nodes have moved as one, to within `tolerance`, so that the bake still holds.
    pub fn are_in_place<D: Dimension>(&self, tolerance: f32) -> bool {
        let Some(placement) = self.placement::<D>() else {
            return false;
        };
        self.nodes.iter().all(|(id, then)| {
            transform_of::<D>(*id).is_none_or(|now| {
                let (then, now) = (
                    self.start.transform_to_map(then),
                    placement.transform_to_map(&now),
                );
                let scale = then.x_axis.length().max(then.z_axis.length());
                then.translation.abs_diff_eq(now.translation, tolerance)
                    && then.matrix3.abs_diff_eq(now.matrix3, scale * 1e-3)
            })
        })
    }

    /// Where the nodes are now.
    pub fn transforms<D: Dimension>(&self) -> Vec<Option<Affine3A>> {
        Vec::from_iter(self.nodes.iter().map(|(id, _)| transform_of::<D>(*id)))
    }
}

/// The global transform of a node, while it lives, is inside the tree and is not absurdly far away.
pub fn transform_of<D: Dimension>(id: InstanceId) -> Option<Affine3A> {
    let node = scene::live::<D::Node>(id).filter(|node| engine::status(node).is_some())?;
    D::transform(&node).filter(|it| {
        let parts = [it.translation, it.x_axis, it.z_axis];
        parts
            .into_iter()
            .all(|part| check::is_in_bounds(part.into()))
    })
}

/// Where a grid was when the engine last handed transforms to physics, which it does only between
/// the steps of a frame.
#[derive(Clone, Copy)]
pub struct Synced {
    own: Affine3A,
    parent: Affine3A,
}

impl Synced {
    pub fn now<D: Dimension>(grid: &Gd<Node>) -> Option<Self> {
        Some(Self {
            own: transform_of::<D>(grid.instance_id())?,
            parent: transform_of::<D>(grid.get_parent()?.instance_id())?,
        })
    }

    /// Where physics has a level that the scene has at `placement`.
    pub fn in_physics<D: Dimension>(&self, grid: &Gd<Node>, placement: Placement) -> Placement {
        // A grid that has moved by itself tells nothing about the level.
        let now = Self::now::<D>(grid).filter(|now| now.parent != self.parent);
        let behind = now.and_then(|now| placement.carried(&now.own, &self.own));
        behind.unwrap_or(placement)
    }
}
