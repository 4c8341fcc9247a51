//! Sightlines across a nav grid.

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::{MapWalls, Occluder};

use super::agent::live;
use crate::legs::level::nav_map_of;

/// A nav grid's latest bake. Before its first, everything is hidden.
pub struct GridWalls(Option<MapWalls>);

impl GridWalls {
    /// `None` when there is no such grid, or it was freed. What was `known` of the same bake is kept.
    pub fn of(grid: Option<InstanceId>, known: Option<Self>, scans: usize) -> Option<Self> {
        let walls = nav_map_of(&live(grid)?).map(|map| {
            let known = known.and_then(|known| known.0).filter(|w| w.is_of(&map));
            let mut walls = known.unwrap_or_else(|| MapWalls::new(map));
            walls.expect(scans);
            walls
        });
        Some(Self(walls))
    }
}

impl Occluder for GridWalls {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.0
            .as_ref()
            .is_some_and(|walls| walls.is_clear(from, to))
    }
}
