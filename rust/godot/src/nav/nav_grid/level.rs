//! What a whole bake learns about a level, which saves later reads a walk through the scene.

use std::cell::{Cell, OnceCell, RefCell};

use godot::prelude::*;
use wits_core::nav::level::{Block, Placement};

use super::anchors::Anchors;
use super::class::Options;
use super::sources::{Solids, Sources};
use super::tiles::Reaches;
use crate::engine;
use crate::scene::{Activity, Dimension, Result, activity_of};

pub struct Level {
    pub options: Options,
    pub sources: RefCell<Sources>,
    pub anchors: Anchors,
    pub reaches: RefCell<Reaches>,
    /// The rows and columns of tiles that it spanned at its first read.
    pub board: OnceCell<Block>,
    /// The disabled nodes whose bodies the bake could not see.
    disabled: RefCell<Vec<InstanceId>>,
    /// The last placement that the anchors gave.
    placement: Cell<Placement>,
}

impl Level {
    /// `old` is where the last bake lies now.
    pub fn find<D: Dimension>(
        grid: &Gd<Node>,
        options: Options,
        old: Option<Placement>,
    ) -> Result<(Self, Solids)> {
        let (sources, solids) = Sources::find::<D>(grid, &options)?;
        let first_map = sources.maps::<D>().next().map(|map| map.instance_id());
        let nodes = first_map.into_iter().chain(sources.roots().iter().copied());
        let anchors = Anchors::new::<D>(grid.instance_id(), nodes, old);
        let level = Self {
            options,
            sources: RefCell::new(sources),
            placement: Cell::new(anchors.placement::<D>().unwrap_or_default()),
            anchors,
            reaches: RefCell::default(),
            board: OnceCell::new(),
            disabled: RefCell::new(solids.disabled_branches()),
        };
        Ok((level, solids))
    }

    /// Where the map lies now. Only the main thread may ask.
    pub fn placement<D: Dimension>(&self) -> Placement {
        (self.anchors.placement::<D>()).inspect(|placement| self.placement.set(*placement));
        self.placement.get()
    }

    pub fn has_disabled_bodies(&self) -> bool {
        !self.disabled.borrow().is_empty()
    }

    /// Whether bodies that the bake could not see have come into physics since the last call.
    pub fn take_enabled(&self) -> bool {
        let mut disabled = self.disabled.borrow_mut();
        disabled.retain(|id| engine::node(*id).is_some());
        let count = disabled.len();
        disabled.retain(|id| activity_of(*id) == Activity::Absent);
        disabled.len() < count
    }
}
