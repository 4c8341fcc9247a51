//! Choosing what a mover walks on.

use std::sync::Arc;

use glam::Vec3;

use crate::nav::level::{self, LevelGrid, NavMap, WalkableArea};

/// A body within this many cells of a grid can search it, since a search starts within 64.
const NEAR_A_GRID: i32 = 32;

/// The ground that the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Navigation {
    #[default]
    Auto,
    Grid,
    Navmesh,
    Straight,
}

/// The ground that a mover gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroundKind {
    /// The ground that it needs is not there yet.
    Pending,
    Open,
    Grid,
    Navmesh,
    Graph,
}

/// What a world offers to walk on in this tick.
#[derive(Clone, Copy)]
pub struct Grounds<'a> {
    pub grids: &'a [LevelGrid],
    /// It is called only when the answer matters, since asking the engine is slow.
    pub has_navmesh: &'a dyn Fn() -> bool,
}

/// What the user has given one mover to walk on. `G` is the host's handle to a grid.
pub struct Assigned<G> {
    pub has_graph: bool,
    /// The grid of the flow field that it follows.
    pub field_grid: Option<G>,
    pub pathfinder_grid: Option<G>,
    pub nav_grid: Option<G>,
}

/// What has become of an assigned grid.
pub enum GridState {
    Freed,
    Unbaked,
    Baked(Arc<NavMap>),
}

/// A grid as it is for a body of one size.
#[derive(Clone)]
pub(super) struct SizedGrid {
    pub map: Arc<NavMap>,
    pub walkable_area: Arc<WalkableArea>,
    radius: f32,
}

impl SizedGrid {
    /// Whether it is the same grid for the same size, edited or not.
    pub fn is_like(&self, other: &Self) -> bool {
        self.walkable_area.family() == other.walkable_area.family()
    }
}

/// What the choice depends on in the mover itself.
pub(super) struct Trip {
    pub navigation: Navigation,
    pub follows_field: bool,
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
}

/// One mover's choice, which it makes anew in each tick with an order.
#[derive(Default)]
pub(super) struct GroundChoice {
    last: Option<GroundKind>,
    grid: Option<SizedGrid>,
}

impl GroundChoice {
    pub fn grid(&self) -> Option<&SizedGrid> {
        self.grid
            .as_ref()
            .filter(|_| self.last == Some(GroundKind::Grid))
    }

    pub fn update<G>(
        &mut self,
        trip: &Trip,
        grounds: Grounds,
        assigned: Assigned<G>,
        read: impl FnOnce(G) -> GridState,
    ) -> GroundKind {
        let kind = self.choose(trip, grounds, assigned, read);
        *self.last.insert(kind)
    }

    fn choose<G>(
        &mut self,
        trip: &Trip,
        grounds: Grounds,
        assigned: Assigned<G>,
        read: impl FnOnce(G) -> GridState,
    ) -> GroundKind {
        let navigation = match trip.follows_field {
            true => Navigation::Grid,
            false if assigned.has_graph => return GroundKind::Graph,
            false => trip.navigation,
        };
        let wants_grid = matches!(navigation, Navigation::Auto | Navigation::Grid);
        let given = (assigned.field_grid.filter(|_| trip.follows_field))
            .or(assigned.pathfinder_grid)
            .or(assigned.nav_grid.filter(|_| wants_grid));
        match given.map(read) {
            Some(GridState::Baked(map)) => return self.stand_on(&map, trip.radius),
            Some(GridState::Unbaked) => return GroundKind::Pending,
            Some(GridState::Freed) | None => {}
        }
        if wants_grid && let Some(index) = level::choose(grounds.grids, trip.from) {
            let grid = &grounds.grids[index];
            let Some(map) = &grid.map else {
                return GroundKind::Pending;
            };
            let outside = (navigation == Navigation::Auto)
                .then(|| self.outside(map, grid.is_open_ended, trip, grounds));
            return outside
                .flatten()
                .unwrap_or_else(|| self.stand_on(map, trip.radius));
        }
        self.grid = None;
        match navigation {
            Navigation::Auto | Navigation::Navmesh if (grounds.has_navmesh)() => {
                GroundKind::Navmesh
            }
            Navigation::Auto | Navigation::Straight => GroundKind::Open,
            Navigation::Grid | Navigation::Navmesh => GroundKind::Pending,
        }
    }

    fn stand_on(&mut self, map: &Arc<NavMap>, radius: f32) -> GroundKind {
        let is_current = |old: &SizedGrid| Arc::ptr_eq(&old.map, map) && old.radius == radius;
        if !self.grid.as_ref().is_some_and(is_current) {
            let old = self.grid.as_ref().filter(|old| old.radius == radius);
            let edited = old.and_then(|old| map.successor_of(&old.walkable_area));
            self.grid = Some(SizedGrid {
                map: Arc::clone(map),
                walkable_area: edited.unwrap_or_else(|| map.walkable_area(radius)),
                radius,
            });
        }
        GroundKind::Grid
    }

    /// The ground of a mover that is, or goes, outside the grid, if the world goes on there.
    fn outside(
        &self,
        map: &NavMap,
        is_open_ended: bool,
        trip: &Trip,
        grounds: Grounds,
    ) -> Option<GroundKind> {
        let placement = map.placement();
        let (from, to) = (placement.to_map(trip.from), placement.to_map(trip.to));
        let (starts_inside, ends_inside) = (map.contains(from), map.contains(to));
        if starts_inside && ends_inside {
            return None;
        }
        // A mover that took the navmesh outside the grid keeps to it while it crosses the grid.
        let suits_navmesh =
            !ends_inside && (!starts_inside || self.last == Some(GroundKind::Navmesh));
        if suits_navmesh && (grounds.has_navmesh)() {
            return Some(GroundKind::Navmesh);
        }
        // A mover that is on a tile map stays on it.
        let may_leave = map.style().rough || !starts_inside;
        let is_clear =
            || map.is_far_from(from, NEAR_A_GRID) || map.has_room_along(from, to, trip.radius);
        (is_open_ended && may_leave && is_clear()).then_some(GroundKind::Open)
    }
}
