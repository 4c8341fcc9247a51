//! Choosing what a mover walks on.

use std::cell::LazyCell;
use std::sync::Arc;

use wits_core::nav::level::{Footing, NavMap};

use super::planners::Navmesh;
use super::{Mover, Navigation, Order, Pathfinder};
use crate::legs::level::{self, GridSource, Level, SharedLevel};

/// A search starts from a cell within 64 of the body.
const NEAR_A_GRID: i32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Pending,
    Open,
    Grid,
    Navmesh,
    Graph,
}

/// What a world offers to walk on in this tick.
pub struct Grounds<F> {
    pub levels: Vec<SharedLevel>,
    pub navmesh: LazyCell<Option<Navmesh>, F>,
}

/// A grid as it is for a body of one size.
pub struct Foothold {
    pub map: Arc<NavMap>,
    pub footing: Arc<Footing>,
    radius: f32,
}

/// For [`Way::Grid`], it brings `grid` up to date.
pub(super) fn choose_way(
    mover: &Mover,
    grounds: &Grounds<impl FnOnce() -> Option<Navmesh>>,
    grid: &mut Option<Foothold>,
) -> Way {
    let flow = match &mover.order {
        Order::Flow(flow) => Some(flow.borrow()),
        _ => None,
    };
    let own = match &mover.pathfinder {
        Some(Pathfinder::Graph(..)) if flow.is_none() => return Way::Graph,
        Some(Pathfinder::Grid(grid)) => Some(grid),
        _ => None,
    };
    let navigation = if flow.is_some() {
        Navigation::Grid
    } else {
        mover.navigation
    };
    let wants_grid = matches!(navigation, Navigation::Auto | Navigation::Grid);
    let given = (flow.as_ref().and_then(|flow| flow.grid.as_ref()))
        .or(own)
        .or(mover.nav_grid.as_ref().filter(|_| wants_grid));
    let radius = mover.agent.settings.radius;
    let mut stand_on = |map: Option<&Arc<NavMap>>| {
        let Some(map) = map else { return Way::Pending };
        if !(grid.as_ref()).is_some_and(|old| Arc::ptr_eq(&old.map, map) && old.radius == radius) {
            *grid = Some(Foothold {
                map: Arc::clone(map),
                footing: map.footing(radius),
                radius,
            });
        }
        Way::Grid
    };
    if let Some(given) = given.filter(|given| given.is_alive()) {
        return stand_on(GridSource::map(given, true).as_ref());
    }
    if wants_grid && let Some(level) = level::choose(&grounds.levels, mover.position) {
        let level = level.borrow();
        let beyond = (navigation == Navigation::Auto).then(|| way_beyond(&level, mover, grounds));
        return (beyond.flatten()).unwrap_or_else(|| stand_on(level.map.as_ref()));
    }
    *grid = None;
    match navigation {
        Navigation::Auto | Navigation::Navmesh if grounds.navmesh.is_some() => Way::Navmesh,
        Navigation::Auto | Navigation::Straight => Way::Open,
        Navigation::Grid | Navigation::Navmesh => Way::Pending,
    }
}

/// The way of one who is, or goes, outside the grid, where that is not the end of the world.
fn way_beyond(
    level: &Level,
    mover: &Mover,
    grounds: &Grounds<impl FnOnce() -> Option<Navmesh>>,
) -> Option<Way> {
    let map = level.map.as_ref()?;
    let [from, to] = [mover.position, mover.goal];
    let suits_navmesh = match (map.contains(from), map.contains(to)) {
        (true, true) => return None,
        (starts_inside, ends_inside) => !ends_inside && (!starts_inside || mover.keeps_to_navmesh),
    };
    if suits_navmesh && grounds.navmesh.is_some() {
        return Some(Way::Navmesh);
    }
    // Whoever is on a tile map stays on it.
    let may_leave = map.style().rough || !map.contains(from);
    let is_clear = || {
        map.is_far_from(from, NEAR_A_GRID)
            || map.has_room_along(from, to, mover.agent.settings.radius)
    };
    (level.is_open_ended() && may_leave && is_clear()).then_some(Way::Open)
}
