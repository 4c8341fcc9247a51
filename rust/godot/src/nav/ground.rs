//! Finding the grids of a world.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::nav::level::{self, NavMap};

use super::{GridPathfinder, NavGrid};
use crate::scene::{self, Class, Dim2, Dim3, Dimension, Shared, World, check};

/// The nav grids of a world, baked or not, without the disabled ones.
pub fn grids_in<D: Dimension>(world: World) -> Vec<Rc<NavGrid<D>>> {
    let grids = scene::nodes_in::<NavGrid<D>, D>(world);
    let present = grids
        .iter()
        .filter(|grid| grid.base().activity().is_present());
    present.cloned().collect()
}

/// The world's nav grid, baked or not. Of several, it is the one whose floor is under `position`.
pub fn grid_under<D: Dimension>(world: World, position: Vec3) -> Option<Rc<NavGrid<D>>> {
    let mut grids = grids_in::<D>(world);
    grids.iter().for_each(|grid| grid.follow_level());
    let bakes: Vec<_> = grids.iter().map(|grid| grid.level_grid()).collect();
    Some(grids.swap_remove(level::choose(&bakes, position)?))
}

/// The last bake of the nav grid with this id, of either dimension.
pub fn map_of(id: InstanceId) -> Option<Arc<NavMap>> {
    match scene::instance::<NavGrid<Dim3>>(id) {
        Some(grid) => grid.placed_map(),
        None => scene::instance::<NavGrid<Dim2>>(id)?.placed_map(),
    }
}

/// A grid that a script has named.
#[derive(Clone)]
pub enum GridSource {
    NavGrid2D(Rc<NavGrid<Dim2>>),
    NavGrid3D(Rc<NavGrid<Dim3>>),
    Pathfinder(Shared<GridPathfinder>),
}

impl GridSource {
    pub fn read(value: &Variant) -> Option<Self> {
        (Shared::read(value).map(Self::Pathfinder))
            .or_else(|| check::instance_in(value).map(Self::NavGrid2D))
            .or_else(|| check::instance_in(value).map(Self::NavGrid3D))
    }

    /// Null once a nav grid is freed.
    pub fn to_variant(&self) -> Variant {
        scene::node_or_null(self.id())
    }

    pub fn is_alive(&self) -> bool {
        self.id().lookup_validity()
    }

    /// For `for_bodies`, see [`GridPathfinder::map`].
    pub fn map(&self, for_bodies: bool) -> Option<Arc<NavMap>> {
        match self {
            Self::NavGrid2D(grid) => grid.map(),
            Self::NavGrid3D(grid) => grid.map(),
            Self::Pathfinder(pathfinder) => pathfinder.map(for_bodies),
        }
    }

    /// The bake of a nav grid, where its level is at this moment. A pathfinder has none.
    pub fn placed_map(&self) -> Option<Arc<NavMap>> {
        match self {
            Self::NavGrid2D(grid) => grid.placed_map(),
            Self::NavGrid3D(grid) => grid.placed_map(),
            Self::Pathfinder(_) => None,
        }
    }

    fn id(&self) -> InstanceId {
        match self {
            Self::NavGrid2D(grid) => grid.base().id(),
            Self::NavGrid3D(grid) => grid.base().id(),
            Self::Pathfinder(pathfinder) => pathfinder.base().id(),
        }
    }
}
