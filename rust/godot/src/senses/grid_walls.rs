//! Sightlines across a nav grid.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::legs::level::NavMap;
use wits_core::senses::Occluder;

use super::agent::live;
use crate::legs::level::nav_map_of;

/// A nav grid's latest bake. Before its first, everything is hidden.
pub struct GridWalls(Option<Arc<NavMap>>);

impl GridWalls {
    /// `None` when there is no such grid, or it was freed.
    pub fn of(grid: Option<InstanceId>) -> Option<Self> {
        live(grid).map(|grid| Self(nav_map_of(&grid)))
    }
}

impl Occluder for GridWalls {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let map = self.0.as_ref();
        map.is_some_and(|map| map.has_line_of_sight(from, to))
    }
}
