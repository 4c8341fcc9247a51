//! The cost of the ways between every cell and a few far-off ones, which tells a search of the
//! detours ahead (the ALT method).
//!
//! A worker builds the tables once a grid's searches have earned them. A search gives the same path
//! with and without them, so it never matters when they are ready.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use glam::IVec2;

use super::queue::Buckets;
use super::scratch::Visits;
use super::topology::{DIRECTIONS, directions_in};
use super::{Grid, Topology};
use crate::base::pool;

/// They take two bytes a cell each.
const COUNT: usize = 16;
/// The tables are earned by expanding this many times the grid's cells. They cost 17 times.
const PRICE: usize = 4;
/// The searches of a smaller grid are quick anyway, and a larger one would need too much memory.
const CELLS: std::ops::RangeInclusive<usize> = 64 * 64..=2048 * 2048;
/// Past this ratio of weights, the open list is no longer last in, first out, which ties rely on.
const MAX_WEIGHT_RATIO: f32 = 256.0;
/// After this many cells, other jobs get the worker.
const CELLS_PER_TURN: usize = 1 << 15;

/// They hold for the grid that they were made for, and after edits that make no way cheaper.
#[derive(Debug, Default)]
pub(super) struct Landmarks {
    expanded: AtomicUsize,
    tables: OnceLock<Arc<OnceLock<Tables>>>,
}

impl Clone for Landmarks {
    fn clone(&self) -> Self {
        Self {
            expanded: self.expanded.load(Ordering::Relaxed).into(),
            tables: self.tables.clone(),
        }
    }
}

/// For each landmark, the cost of the way to it. The ways from it would guide a search far less.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Row([i16; COUNT]);

#[derive(Debug, Default)]
struct Tables {
    rows: Vec<Row>,
    unit: f64,
    /// Each way costs as much as the way back.
    is_symmetric: bool,
}

/// What the tables know of the ways to one goal.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    tables: &'a Tables,
    goal: Row,
}

impl Guide<'_> {
    /// A cost that no path from this slot is below.
    #[inline(always)]
    pub fn least_cost(&self, slot: usize) -> f64 {
        let (row, back) = (
            &self.tables.rows[slot],
            -i16::from(self.tables.is_symmetric),
        );
        let mut most = 1;
        for nth in 0..COUNT {
            let gap = row.0[nth].wrapping_sub(self.goal.0[nth]);
            most = most.max(gap.max(gap.wrapping_neg() & back));
        }
        // Both ends were rounded down.
        let units = most - 1;
        f64::from(units) * self.tables.unit
    }
}

impl Landmarks {
    fn tables(&self) -> Option<&Tables> {
        self.tables.get()?.get()
    }

    pub fn bytes(&self) -> usize {
        self.tables().map_or(0, |it| size_of_val(&it.rows[..]))
    }
}

impl Grid {
    /// Whether its searches have become quicker by the tables that a busy grid earns.
    pub fn has_landmarks(&self) -> bool {
        self.landmarks.tables().is_some()
    }

    /// The guide to `to`, if it knows the way from `from` to be over `detour` times the straight one.
    pub(super) fn guide(&self, from: IVec2, to: IVec2, detour: f64) -> Option<Guide<'_>> {
        let tables = self.landmarks.tables().filter(|_| self.suits_landmarks())?;
        let goal = tables.rows[self.plan().slot(to)];
        let guide = Guide { tables, goal };
        (guide.least_cost(self.plan().slot(from)) > self.estimate(from, to) * detour)
            .then_some(guide)
    }

    /// Counts a search from the free cell `from` toward the price of the tables.
    #[inline]
    pub(super) fn earn_landmarks(&self, from: IVec2, expanded: usize) {
        let (landmarks, cells) = (&self.landmarks, self.region().len());
        if landmarks.tables.get().is_some() || self.is_grown || !CELLS.contains(&cells) {
            return;
        }
        let before = landmarks.expanded.fetch_add(expanded, Ordering::Relaxed);
        if before + expanded >= cells * PRICE && self.suits_landmarks() && pool::has_workers() {
            landmarks.tables.get_or_init(|| {
                let tables = Arc::default();
                Builder::new(self, from, Arc::downgrade(&tables)).give_to_worker();
                tables
            });
        }
    }

    fn suits_landmarks(&self) -> bool {
        let (lightest, heaviest) = self.weight_range();
        matches!(self.topology(), Topology::Square(_)) && heaviest < lightest * MAX_WEIGHT_RATIO
    }
}

/// Floods from each landmark in turn. Each is the cell that is farthest from those before it, and
/// a flood from any cell finds the first.
struct Builder {
    grid: Grid,
    result: Weak<OnceLock<Tables>>,
    tables: Tables,
    /// The landmark that it floods from, or `None` in the flood that finds the first.
    nth: Option<usize>,
    source: Option<usize>,
    /// The slot that the flood has got to last.
    farthest: usize,
    visits: Visits,
    open: Buckets,
}

impl Builder {
    fn new(grid: &Grid, from: IVec2, result: Weak<OnceLock<Tables>>) -> Box<Self> {
        let mut grid = grid.clone();
        // Its own reference would keep the result wanted for ever.
        grid.landmarks = Arc::default();
        Box::new(Self {
            source: Some(grid.plan().slot(from)),
            grid,
            result,
            tables: Tables::default(),
            nth: None,
            farthest: 0,
            visits: Visits::default(),
            open: Buckets::default(),
        })
    }

    fn give_to_worker(mut self: Box<Self>) {
        if pool::has_workers() {
            pool::in_background(move || {
                if self.flood() {
                    self.record();
                }
                if self.nth == Some(COUNT) {
                    (self.result.upgrade()).map(|result| result.set(self.tables));
                } else if self.result.strong_count() > 0 {
                    self.give_to_worker();
                }
            });
        }
    }

    /// Spreads for one turn, and returns whether the flood is whole.
    fn flood(&mut self) -> bool {
        let (grid, plan) = (&self.grid, self.grid.plan());
        let Topology::Square(mode) = grid.topology() else {
            return true;
        };
        if let Some(source) = self.source.take() {
            self.visits.begin(plan);
            self.visits.reach(source, 0.0, 0);
            self.open.begin(0);
            self.open.push(0, source as u32);
        }
        // No step stays within its bucket, so no cell is expanded twice.
        let per_cost = 1.001 / f64::from(grid.weight_range().0);
        let shifts = DIRECTIONS.map(|step| (step.y * plan.stride as i32 + step.x) as usize);
        let lengths = [1.0, grid.metric().diagonal()];
        for _ in 0..CELLS_PER_TURN {
            let Some(slot) = self.open.pop(u64::MAX).map(|slot| slot as usize) else {
                return true;
            };
            if !self.visits.close(slot) {
                continue;
            }
            self.farthest = slot;
            let (so_far, weight) = (self.visits.cost(slot), f64::from(grid.weights.get(slot)));
            for direction in directions_in(plan.square_exits(mode.steps_by_pattern(), slot)) {
                let next = slot.wrapping_add(shifts[direction]);
                let cost = so_far + lengths[direction / 4] * weight;
                if self.visits.improves(next, cost) {
                    self.visits.reach(next, cost, direction);
                    self.open.push((cost * per_cost) as u64, next as u32);
                }
            }
        }
        false
    }

    /// Writes down a whole flood, and chooses the next landmark.
    fn record(&mut self) {
        let Some(nth) = self.nth else {
            (self.nth, self.source) = (Some(0), Some(self.farthest));
            return;
        };
        let (tables, (lightest, heaviest)) = (&mut self.tables, self.grid.weight_range());
        if nth == 0 {
            tables.rows = vec![Row::default(); self.grid.plan().slot_count()];
            tables.is_symmetric = lightest == heaviest;
            // A cost that is cut off at the top of the range still gives true bounds.
            let longest = self.visits.cost(self.farthest).max(lightest.into());
            tables.unit = longest * 1.2 / f64::from(i16::MAX);
        }
        let (per_unit, mut next) = (tables.unit.recip(), (0, self.farthest));
        for (slot, row) in tables.rows.iter_mut().enumerate() {
            if self.visits.is_reached(slot) {
                row.0[nth] = (self.visits.cost(slot) * per_unit) as i16;
                // A landmark helps the searches that head for it, so the rim is better than the middle.
                let costs = row.0[..=nth].iter().map(|cost| f32::from(*cost));
                let (nearest, sum) = costs.fold((f32::MAX, 0.0), |(least, sum), it| {
                    (least.min(it), sum + it)
                });
                next = next.max(((nearest * sum.powi(3)).to_bits(), slot));
            }
        }
        (self.nth, self.source) = (Some(nth + 1), Some(next.1));
    }
}
