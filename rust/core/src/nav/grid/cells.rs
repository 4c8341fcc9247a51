//! The grid itself: reading and editing its cells.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

use super::landmarks::Landmarks;
use super::scratch::ScratchPool;
use super::topology::directions_in;
use super::walls::{Plan, Walls};
use super::weights::{Weights, is_valid_weight};
use super::{Metric, Region, RegionError, Topology};

/// Solid cells and weights over a region.
///
/// A clone costs four reference counts and is a snapshot that any thread can search. An edit
/// copies the cells if a clone is alive, so keep the [`revision`](Self::revision), not a clone.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) walls: Arc<Walls>,
    pub(super) weights: Arc<Weights>,
    pub(super) scratch: Arc<ScratchPool>,
    pub(super) landmarks: Arc<Landmarks>,
    /// It has more walls than the grid whose landmarks it shares.
    pub(super) is_grown: bool,
    metric: Metric,
    revision: u64,
}

/// A legal step. The step back is legal too, and costs `length` times the first cell's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub to: IVec2,
    pub length: f64,
    /// `length` times the weight of `to`.
    pub cost: f64,
}

impl Default for Grid {
    fn default() -> Self {
        Self::of(Plan::new(Region::default(), Topology::default()))
    }
}

impl Grid {
    /// A grid with every cell free and of weight 1.
    pub fn new(region: Region, topology: Topology) -> Result<Self, RegionError> {
        region.check()?;
        Ok(Self::of(Plan::new(region, topology)))
    }

    fn of(plan: Plan) -> Self {
        Self {
            walls: Arc::new(Walls::new(plan)),
            weights: Arc::default(),
            scratch: Arc::default(),
            landmarks: Arc::default(),
            is_grown: false,
            metric: Metric::default(),
            revision: next_revision(),
        }
    }

    #[inline]
    pub fn region(&self) -> Region {
        self.plan().region
    }

    #[inline]
    pub fn topology(&self) -> Topology {
        self.plan().topology
    }

    pub fn set_topology(&mut self, topology: Topology) {
        if topology != self.topology() {
            self.walls = Arc::new(Walls::new(Plan {
                topology,
                ..self.plan().clone()
            }));
            self.note_edit(true);
        }
    }

    /// What gives a diagonal step its length.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn set_metric(&mut self, metric: Metric) {
        if metric != self.metric {
            self.metric = metric;
            self.note_edit(true);
        }
    }

    /// Grows with every real change. Unrelated grids never have the same one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Cells outside the region are solid.
    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.plan().is_solid(cell)
    }

    /// Does nothing outside the region.
    pub fn set_solid(&mut self, cell: IVec2, solid: bool) {
        if self.region().contains(cell) && self.is_solid(cell) != solid {
            Arc::make_mut(&mut self.walls).set(cell, solid);
            self.note_edit(!solid);
        }
    }

    /// Makes a cell of the region count as a wall for the diagonal steps past its corners, although
    /// it can be entered. With diagonals that pass no wall, that leaves the areas as they are.
    pub(crate) fn set_fenced(&mut self, cell: IVec2, is_fenced: bool) {
        let slot = self.plan().slot(cell);
        if self.plan().is_fenced(slot) != is_fenced {
            Arc::make_mut(&mut self.walls).plan.toggle_fence(slot);
            self.note_edit(!is_fenced);
        }
    }

    /// Fills the part of `area` that is in the region.
    pub fn fill_solid(&mut self, area: Region, solid: bool) {
        let area = area.intersection(self.region());
        if area.cells().any(|cell| self.is_solid(cell) != solid) {
            Arc::make_mut(&mut self.walls).fill(area, solid);
            self.note_edit(!solid);
        }
    }

    /// Cells outside the region weigh 1.
    #[inline]
    pub fn weight(&self, cell: IVec2) -> f32 {
        if self.region().contains(cell) {
            self.weights.get(self.plan().slot(cell))
        } else {
            1.0
        }
    }

    /// Does nothing outside the region, or unless [`is_valid_weight`].
    pub fn set_weight(&mut self, cell: IVec2, weight: f32) {
        self.fill_weight(Region::new(cell, IVec2::ONE), weight);
    }

    /// Like [`set_weight`](Self::set_weight) for every cell of `area`.
    pub fn fill_weight(&mut self, area: Region, weight: f32) {
        let area = area.intersection(self.region());
        if is_valid_weight(weight) && area.cells().any(|cell| self.weight(cell) != weight) {
            let lightens =
                (area.cells()).any(|cell| self.weight(cell) > weight && !self.is_solid(cell));
            let (weights, plan) = (Arc::make_mut(&mut self.weights), &self.walls.plan);
            // Negative zero would sort wrongly by its bits.
            area.cells()
                .for_each(|cell| weights.set(plan, plan.slot(cell), weight.abs()));
            self.note_edit(lightens);
        }
    }

    /// The lowest and the highest weight, those of solid cells included.
    pub fn weight_range(&self) -> (f32, f32) {
        self.weights.range(self.plan())
    }

    /// The legal steps from a cell, solid or not: up, right, down, left, then the diagonals.
    #[inline]
    pub fn steps(&self, cell: IVec2) -> impl Iterator<Item = Step> {
        let plan = self.plan();
        let exits = if plan.region.contains(cell) {
            plan.exits(cell)
        } else {
            0
        };
        directions_in(exits).map(move |direction| {
            let to = plan.topology.neighbour(cell, direction);
            let length = self.step_length(direction);
            Step {
                to,
                length,
                cost: length * f64::from(self.weights.get(plan.slot(to))),
            }
        })
    }

    /// A number that two free cells share exactly when a path joins them, until the next edit.
    pub fn area(&self, cell: IVec2) -> Option<u32> {
        (!self.is_solid(cell)).then(|| self.walls.areas().of(cell))
    }

    /// Whether a path joins two cells. It needs no search.
    pub fn is_reachable(&self, from: IVec2, to: IVec2) -> bool {
        self.area(from)
            .is_some_and(|area| self.area(to) == Some(area))
    }

    /// The heap memory of the cells, the derived data and the idle search scratch.
    pub fn bytes(&self) -> usize {
        self.walls.bytes()
            + size_of_val(&self.weights.values[..])
            + self.scratch.bytes()
            + self.landmarks.bytes()
    }

    fn note_edit(&mut self, may_cheapen_a_way: bool) {
        self.revision = next_revision();
        // A snapshot from before the edit must not get tables that are built after it.
        let landmarks = Arc::make_mut(&mut self.landmarks);
        if may_cheapen_a_way {
            *landmarks = Landmarks::default();
        }
    }

    #[inline(always)]
    pub(super) fn plan(&self) -> &Plan {
        &self.walls.plan
    }

    #[inline]
    pub(super) fn step_length(&self, direction: usize) -> f64 {
        match self.topology() {
            Topology::Square(_) if direction >= 4 => self.metric.diagonal(),
            _ => 1.0,
        }
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
