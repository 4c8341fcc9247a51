//! A level's floor as a grid that answers in world coordinates.

mod bake;
mod board;
mod breach;
mod cells;
mod choice;
mod chunks;
mod distances;
mod edits;
mod footprint;
mod lattice;
mod overrides;
mod placement;
mod polygon;
mod search;
mod walkable_area;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::grid::{Diagonals, Grid, Region};
pub use bake::{BakeSchedule, Due, SpreadBake};
pub use board::LevelBoard;
pub use cells::{Cells, Kind};
pub use choice::{LevelGrid, choose};
pub(crate) use chunks::Chunks;
pub use distances::KeptFlood;
pub use edits::Change;
use footprint::Footprint;
pub use lattice::{Block, Lattice, Numbering};
pub use overrides::Override;
use overrides::Overrides;
pub use placement::Placement;
use placement::SharedPlacement;
pub use polygon::{CELL_CORE, Polygon, share_covered};
pub use walkable_area::{FloorPath, WalkableArea};
pub(crate) use walkable_area::{STEPS, place_of_step};

/// A wider body counts as one of this many cells in radius.
pub const MOST_CELLS_IN_RADIUS: f32 = 16.0;
/// The sizes of body whose [`WalkableArea`] is kept.
const MOST_WALKABLE_AREAS: usize = 16;

/// How a [`NavMap`]'s cells are to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub numbering: Numbering,
    /// The height of the floor.
    pub height: f32,
    /// A wall may fill only a part of its cell, so a body can stand in the rest.
    pub rough: bool,
    pub diagonals: Diagonals,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            numbering: Numbering::Plain,
            height: 0.0,
            rough: false,
            diagonals: Diagonals::OnlyIfNoObstacles,
        }
    }
}

/// One state of a level. Its cells never change, so threads can share it. Heights are ignored.
pub struct NavMap {
    /// The baked cells, with the overrides on top.
    cells: Arc<Cells>,
    baked: Arc<Cells>,
    overrides: Arc<Overrides>,
    style: Style,
    version: u64,
    placement: SharedPlacement,
    family: Arc<u64>,
    changes: Vec<Change>,
    walkable_areas: Mutex<Vec<Arc<WalkableArea>>>,
}

impl NavMap {
    pub fn new(cells: Cells, style: Style) -> Self {
        let cells = Arc::new(cells);
        Self {
            baked: Arc::clone(&cells),
            overrides: Arc::new(Overrides::none(cells.block())),
            cells,
            family: Arc::new(next_version()),
            changes: Vec::new(),
            style,
            version: next_version(),
            placement: SharedPlacement::default(),
            walkable_areas: Mutex::default(),
        }
    }

    /// A grid's cells, placed by `lattice`. `None` when they would take too much room there.
    pub fn of_grid(grid: &Grid, lattice: Lattice, style: Style) -> Option<Self> {
        let (first, last) = (grid.region().origin, grid.region().end() - 1);
        let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
        let block = Block::around(corners.map(|cell| style.numbering.to_lattice(cell)));
        Region::new(IVec2::ZERO, block.size()).check().ok()?;
        let mut cells = Cells::filled(lattice, block, Kind::Pit);
        for cell in grid.region().cells() {
            cells.write(
                style.numbering.to_lattice(cell),
                edits::read_grid(grid, cell),
            );
        }
        Some(Self::new(cells, style))
    }

    /// Differs between any two maps.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// In lattice coordinates, unlike the cells of the other methods.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// Where the map lies in the world. Every other method deals in the map's own coordinates.
    #[inline]
    pub fn placement(&self) -> Placement {
        self.placement.get()
    }

    /// Moves the map with its level. No route or field on it has to change.
    pub fn place(&self, placement: Placement) {
        self.placement.set(placement);
    }

    /// The narrowest way across a cell.
    pub fn cell_width(&self) -> f32 {
        self.cells.lattice().cell_width()
    }

    pub fn world_to_cell(&self, point: Vec3) -> IVec2 {
        let cell = self.cells.lattice().cell_at(point.xz());
        self.style.numbering.from_lattice(cell)
    }

    /// The cell's centre, on the floor.
    pub fn cell_to_world(&self, cell: IVec2) -> Vec3 {
        let cell = self.style.numbering.to_lattice(cell);
        self.lift(self.cells.lattice().center(cell))
    }

    /// The corners of a cell, on the floor.
    pub fn cell_outline(&self, cell: IVec2) -> impl Iterator<Item = Vec3> {
        let center = self.cell_to_world(cell).xz();
        let corners = self.cells.lattice().outline().iter();
        corners.map(move |corner| self.lift(center + *corner))
    }

    pub fn kind(&self, cell: IVec2) -> Kind {
        self.cells.kind(self.style.numbering.to_lattice(cell))
    }

    pub fn weight(&self, cell: IVec2) -> f32 {
        let cell = self.style.numbering.to_lattice(cell);
        (self.cells.break_cost(cell)).unwrap_or_else(|| self.cells.weight(cell))
    }

    pub fn is_breakable(&self, cell: IVec2) -> bool {
        self.cells
            .is_breakable(self.style.numbering.to_lattice(cell))
    }

    /// Every cell of this kind.
    pub fn cells_of(&self, kind: Kind) -> impl Iterator<Item = IVec2> {
        let cells = self.cells.block().cells();
        let cells = cells.filter(move |cell| self.cells.kind(*cell) == kind);
        cells.map(|cell| self.style.numbering.from_lattice(cell))
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let cell = self.cells.lattice().cell_at(point.xz());
        self.cells.block().contains(cell)
    }

    /// Whether `point` is more than `cells` outside the grid.
    pub fn is_far_from(&self, point: Vec3, cells: i32) -> bool {
        let cell = self.cells.lattice().cell_at(point.xz());
        !self.cells.block().grown(cells).contains(cell)
    }

    /// Whether a body of `radius` passes every wall on a straight line. Pits do not count.
    pub fn has_room_along(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        let side = (to - from).cross(Vec3::Y).normalize_or_zero() * radius;
        let mut lines = [Vec3::ZERO, side, -side].into_iter();
        lines.all(|shift| self.cells.sees((from + shift).xz(), (to + shift).xz()))
    }

    pub fn is_walkable(&self, point: Vec3) -> bool {
        self.cells.is_floor_at(point.xz())
    }

    /// Whether no wall lies between the points. Pits and missing floor block nothing.
    pub fn has_line_of_sight(&self, from: Vec3, to: Vec3) -> bool {
        let outside_walls = |point: Vec3| self.out_of(point.xz(), 0.45, |kind| kind != Kind::Wall);
        self.cells.sees(outside_walls(from), outside_walls(to))
    }

    /// Like [`Self::has_line_of_sight`], between global positions.
    pub fn has_line_of_sight_in_world(&self, from: Vec3, to: Vec3) -> bool {
        let placement = self.placement();
        self.has_line_of_sight(placement.to_map(from), placement.to_map(to))
    }

    /// The length of the way that a body of `radius` would walk, or `None` when there is none.
    pub fn walking_distance(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let route = self.route(from, to, radius, false)?;
        let legs = route.points.windows(2);
        Some(legs.map(|leg| leg[0].distance(leg[1])).sum())
    }

    /// A smooth way for a body of `radius`, from `from` itself on. With `partial`, a goal that
    /// cannot be reached gives the way to the nearest place that can.
    pub fn route(&self, from: Vec3, to: Vec3, radius: f32, partial: bool) -> Option<FloorPath> {
        let walkable_area = self.unbroken_area(radius);
        walkable_area.route(
            from.xz(),
            self.onto_floor(to.xz()),
            self.fit(radius),
            partial,
        )
    }

    /// The nearest place within 64 cells where a body of `radius` can stand.
    pub fn nearest_walkable(&self, point: Vec3, radius: f32) -> Option<Vec3> {
        let radius = self.fit(radius);
        if self.cells.fits_at(point.xz(), radius * 0.95) {
            return Some(self.lift(point.xz()));
        }
        let walkable_area = self.unbroken_area(radius);
        Some(self.lift(walkable_area.position(walkable_area.nearest_node(point.xz())?)))
    }

    /// The areas that a body of `radius` could stand in but not walk to, largest first.
    pub fn areas_cut_off_from(&self, point: Vec3, radius: f32) -> Vec<Vec<IVec2>> {
        let walkable_area = self.unbroken_area(radius);
        let mut areas =
            walkable_area.areas_without(walkable_area.node_at(self.onto_floor(point.xz())));
        areas.sort_by_key(|area| std::cmp::Reverse(area.len()));
        for cell in areas.iter_mut().flatten() {
            *cell = self.style.numbering.from_lattice(*cell);
        }
        areas
    }

    /// Where a body of `radius` can stand, or could once it has broken walls. Made on first use.
    pub fn walkable_area(&self, radius: f32) -> Arc<WalkableArea> {
        self.area(radius, true)
    }

    /// Where a body of `radius` can stand now.
    fn unbroken_area(&self, radius: f32) -> Arc<WalkableArea> {
        // Without breakable walls the two are the same, so one serves for both.
        self.area(radius, !self.cells.has_breakables())
    }

    fn area(&self, radius: f32, breaks_walls: bool) -> Arc<WalkableArea> {
        let (radius, mut walkable_areas) = (self.fit(radius), self.lock_walkable_areas());
        let was_made_for_it = |it: &&Arc<WalkableArea>| it.footprint().is_of(radius, breaks_walls);
        if let Some(walkable_area) = walkable_areas.iter().find(was_made_for_it) {
            return Arc::clone(walkable_area);
        }
        let footprint = Footprint::of(self.cells.lattice(), radius, breaks_walls);
        if let Some(walkable_area) = walkable_areas
            .iter()
            .find(|walkable_area| walkable_area.footprint().is_like(&footprint))
        {
            return Arc::clone(walkable_area);
        }
        if walkable_areas.len() == MOST_WALKABLE_AREAS {
            walkable_areas.remove(0);
        }
        let walkable_area = Arc::new(WalkableArea::new(self, footprint));
        walkable_areas.push(Arc::clone(&walkable_area));
        walkable_area
    }

    /// What edits have made of `area`, if it is from a map of this family. This is quicker than
    /// [`Self::walkable_area`].
    pub fn successor_of(&self, area: &WalkableArea) -> Option<Arc<WalkableArea>> {
        let areas = self.lock_walkable_areas();
        areas
            .iter()
            .find(|it| it.family() == area.family())
            .cloned()
    }

    fn lock_walkable_areas(&self) -> MutexGuard<'_, Vec<Arc<WalkableArea>>> {
        (self.walkable_areas.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// The radius that stands for `radius` among cells of this size.
    pub fn fit(&self, radius: f32) -> f32 {
        let width = self.cell_width();
        radius.clamp(width * 0.05, width * MOST_CELLS_IN_RADIUS)
    }

    /// How near to a wall a moving body of `radius` may be pressed.
    pub fn least_room(&self, radius: f32) -> f32 {
        // The side that two hexagons share is much narrower than they are.
        self.fit(radius)
            * if self.cells.lattice().is_hex() {
                0.5
            } else {
                0.97
            }
    }

    /// Moves a point that stands in the free part of a blocked cell onto the floor beside it.
    pub fn onto_floor(&self, point: Vec2) -> Vec2 {
        self.out_of(point, 0.95, |kind| kind == Kind::Floor)
    }

    pub fn lift(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.style.height, point.y)
    }

    fn out_of(&self, point: Vec2, most_cells: f32, free: impl Fn(Kind) -> bool) -> Vec2 {
        let lattice = self.cells.lattice();
        if !self.style.rough || free(self.cells.kind(lattice.cell_at(point))) {
            return point;
        }
        let edge = (self.cells).nearest_edge(point, most_cells * self.cell_width(), free);
        edge.map_or(point, |(edge, cell)| edge.lerp(lattice.center(cell), 0.1))
    }
}

/// A number that no map or field has had.
pub(crate) fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
