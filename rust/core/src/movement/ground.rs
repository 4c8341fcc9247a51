//! Choosing what a mover walks on.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;

use crate::nav::ground::needs_mesh;
use crate::nav::level::{self, LevelGrid, NavMap, WalkableArea};
use crate::nav::mesh::MeshQueries;

/// A body within this many cells of a grid can search it, since a search starts within 64.
const NEAR_A_GRID: i32 = 32;
/// The ticks between two looks at whether a trip on a grid needs the navmesh.
const TICKS_BETWEEN_LOOKS: u8 = 30;
/// A goal that moves this many radii, or one up or down, gets a look at once.
const RADII_TO_A_NEW_GOAL: f32 = 2.0;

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
    /// The navmesh on these layers, if it is ready.
    pub navmesh_on: &'a dyn Fn(u32) -> Option<Rc<dyn MeshQueries>>,
}

/// What the user has given one mover to walk on. `G` is the host's handle to a grid.
pub struct Assigned<G> {
    pub has_graph: bool,
    /// The grid of the flow field that it follows.
    pub field_grid: Option<G>,
    pub pathfinder_grid: Option<G>,
    pub nav_grid: Option<G>,
    pub navmesh_layers: u32,
    pub finds_jumps: bool,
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
    /// The goal at the last look, and whether the trip there needed the navmesh.
    looked_at: (Vec3, bool),
    ticks_to_look: u8,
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
        let (layers, finds_jumps) = (assigned.navmesh_layers, assigned.finds_jumps);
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
            let mesh = || (grounds.navmesh_on)(layers);
            if navigation == Navigation::Auto && self.leaves_grid(map, trip, &mesh, finds_jumps) {
                return GroundKind::Navmesh;
            }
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

    /// Whether the trip leaves the floor of the grid, for a place that the navmesh knows.
    #[inline]
    fn leaves_grid(
        &mut self,
        map: &NavMap,
        trip: &Trip,
        mesh: &dyn Fn() -> Option<Rc<dyn MeshQueries>>,
        finds_jumps: bool,
    ) -> bool {
        let (goal, needed) = self.looked_at;
        let drift = (trip.to - goal) * Vec3::new(1.0, RADII_TO_A_NEW_GOAL, 1.0);
        let is_new = drift.abs().max_element() > trip.radius * RADII_TO_A_NEW_GOAL;
        self.ticks_to_look = self.ticks_to_look.saturating_sub(1);
        // One who walks cell by cell has no size, and keeps to the cells.
        if trip.radius == 0.0 || (!is_new && self.ticks_to_look > 0) {
            return needed && trip.radius > 0.0;
        }
        // The grid does not know the foot of a ramp, or the middle of a link.
        let must_stay = || !is_new || !map.is_walkable(map.placement().to_map(trip.from));
        let needs = (needed && must_stay() && mesh().is_some())
            || needs_mesh(map, mesh, [trip.from, trip.to], trip.radius, finds_jumps).is_some();
        // A navmesh that came with the mover is ready a tick or two later.
        let is_first = self.last.is_none_or(|last| last == GroundKind::Pending);
        self.ticks_to_look = if is_first { 1 } else { TICKS_BETWEEN_LOOKS };
        self.looked_at = (trip.to, needs);
        needs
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
