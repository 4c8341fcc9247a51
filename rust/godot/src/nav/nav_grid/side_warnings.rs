//! Telling an author of the parts of a level that platformers do not use.

use std::cell::Cell;

use wits_core::nav::level::Kind;

use super::NavGrid;
use crate::scene::Dimension;

/// Each warning comes once for a grid.
#[derive(Default)]
pub(super) struct Warned {
    /// Nothing has changed since the last look.
    pub is_current: Cell<bool>,
    of_costs: Cell<bool>,
    of_breakable_walls: Cell<bool>,
    of_links: Cell<bool>,
}

impl<D: Dimension> NavGrid<D> {
    pub(super) fn find_side_view_mistake(&self) -> Option<String> {
        let options = self.options.borrow();
        (!options.side_view && !options.ladder_data.is_empty())
            .then(|| "Its ladder_data has no effect. Turn side_view on.".to_owned())
    }

    /// Flyers do use these parts, so this is for a grid that has a platformer on it.
    pub fn warn_of_what_platformers_ignore(&self) {
        let warned = &self.side.warned;
        let Some(map) = self.map().filter(|_| !warned.is_current.replace(true)) else {
            return;
        };
        let has_cost_on =
            |kind| (map.overridden_cells()).any(|(_, it)| it.kind == kind && it.cost.is_some());
        let has_costs = !self.options.borrow().cost_data.is_empty() || has_cost_on(Kind::Floor);
        if has_costs && !warned.of_costs.replace(true) {
            self.base.warning(
                "platformers take the quickest way, and ignore cost_data and the cost of an \
                 override. To keep them off a tile, make it a wall with wall_data.",
            );
        }
        if has_cost_on(Kind::Wall) && !warned.of_breakable_walls.replace(true) {
            self.base.warning(
                "platformers take a breakable wall as a plain wall, and never signal path_blocked. \
                 Leave out the cost of the override, and clear the override to open the way.",
            );
        }
        // Searching the level is slow, so only the first look does it.
        if !warned.of_links.replace(true) && self.level_has_links() {
            self.base.warning(
                "platformers do not use a NavigationLink2D. They find their own jumps from \
                 jump_height, and climb the tiles of ladder_data.",
            );
        }
    }

    fn level_has_links(&self) -> bool {
        let level = self.base.node().and_then(|node| node.get_parent());
        level.is_some_and(|level| {
            let search = level.find_children_ex("*").type_("NavigationLink2D");
            !search.owned(false).done().is_empty()
        })
    }
}
