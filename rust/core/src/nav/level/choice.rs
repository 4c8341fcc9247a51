//! Choosing among the grids of one world.

use std::sync::Arc;

use glam::Vec3;

use super::NavMap;

/// One of a world's nav grids, as it is in this tick.
#[derive(Clone, Default)]
pub struct LevelGrid {
    /// The last bake, if there has been one.
    pub map: Option<Arc<NavMap>>,
    /// The ground goes on outside the cells, which only fit the walls.
    pub is_open_ended: bool,
}

/// The index of the grid whose floor is under `position`. An unbaked grid may turn out to be that
/// one, so it comes before those that are elsewhere.
pub fn choose(grids: &[LevelGrid], position: Vec3) -> Option<usize> {
    let misfit = |index: &usize| match &grids[*index].map {
        Some(map) => {
            let position = map.placement().to_map(position);
            let above = position.y - map.style().height;
            // A body's origin is at its feet or above them.
            let gap = if above < -0.5 { -above * 1000.0 } else { above };
            (if map.contains(position) { 0 } else { 2 }, gap)
        }
        None => (1, 0.0),
    };
    (0..grids.len()).min_by(|a, b| {
        let (a, b) = (misfit(a), misfit(b));
        a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
    })
}
