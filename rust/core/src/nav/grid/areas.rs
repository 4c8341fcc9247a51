//! Which free cells are joined by some path, known without a search.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::IVec2;

use super::split::parts_cut_off;
use super::topology::directions_in;
use super::walls::Plan;
use super::{Diagonals, Metric, Topology};

/// Each row as runs of cells with one label, and a union-find over the labels.
///
/// A run lasts until the next one starts, so it may cover solid cells: their labels mean nothing.
#[derive(Clone, Debug)]
pub(super) struct Areas {
    top: i32,
    rows: Vec<Vec<Run>>,
    parents: Vec<u32>,
    budget: Budget,
}

/// The spans that repairs may still flood before the next query. Past that, as when a script draws
/// a whole maze, it is cheaper to label everything once at the end.
#[derive(Debug, Default)]
struct Budget {
    whole: usize,
    spent: AtomicUsize,
}

impl Clone for Budget {
    fn clone(&self) -> Self {
        let spent = self.spent.load(Ordering::Relaxed).into();
        Self { spent, ..*self }
    }
}

/// Flooding a span takes about as long as labelling this many afresh.
const FLOOD_COST: usize = 8;
const LEAST_BUDGET: usize = 256;

#[derive(Clone, Copy, Debug)]
struct Run {
    start: i32,
    label: u32,
}

/// A new wall is known to split nothing when its sides meet within this many cells of it.
const DETOUR: i32 = 24;

impl Areas {
    pub fn new(plan: &Plan) -> Self {
        let top = plan.region.origin.y;
        let rows = Vec::with_capacity(plan.region.size.y as usize);
        let mut areas = Self {
            top,
            rows,
            parents: Vec::new(),
            budget: Budget::default(),
        };
        match plan.topology {
            Topology::Square(mode) => areas.label_squares(plan, mode == Diagonals::Always),
            Topology::Hex(_) => areas.label_hexagons(plan),
        }
        let spans = match plan.topology {
            Topology::Square(_) => areas.rows.iter().map(Vec::len).sum(),
            Topology::Hex(_) => plan.region.len(),
        };
        areas.budget.whole = LEAST_BUDGET.max(spans / FLOOD_COST);
        areas.compact();
        areas
    }

    /// Notes a query, which shows that repairs are worth their cost.
    #[inline]
    pub fn renew_budget(&self) {
        // Threads that only read must not fight over the cache line.
        if self.budget.spent.load(Ordering::Relaxed) != 0 {
            self.budget.spent.store(0, Ordering::Relaxed);
        }
    }

    /// The area of a free cell.
    #[inline]
    pub fn of(&self, cell: IVec2) -> u32 {
        let row = &self.rows[(cell.y - self.top) as usize];
        let run = row.partition_point(|run| run.start <= cell.x) - 1;
        let mut label = row[run].label;
        while self.parents[label as usize] != label {
            label = self.parents[label as usize];
        }
        label
    }

    /// Follows the change of one cell. Returns false when everything must be labelled again.
    pub fn repair(&mut self, plan: &Plan, cell: IVec2) -> bool {
        if plan.is_solid(cell) {
            return splits_nothing(plan, cell) || self.split(plan, cell);
        }
        let mut label = None;
        for direction in directions_in(plan.exits(cell)) {
            let other = self.of(plan.topology.neighbour(cell, direction));
            label = Some(self.join(label.unwrap_or(other), other));
        }
        let label = label.unwrap_or_else(|| self.new_label());
        self.relabel(cell.y, cell.x..cell.x + 1, label);
        self.parents.len() <= plan.region.len()
    }

    /// Gives a new label to each part that `wall` has cut off.
    fn split(&mut self, plan: &Plan, wall: IVec2) -> bool {
        let mut left = self.budget.whole - *self.budget.spent.get_mut();
        let Some(parts) = parts_cut_off(plan, wall, &mut left) else {
            return false;
        };
        *self.budget.spent.get_mut() = self.budget.whole - left;
        for part in parts {
            let label = self.new_label();
            (part.into_iter()).for_each(|span| self.relabel(span.y, span.columns, label));
        }
        self.parents.len() <= plan.region.len()
    }

    fn relabel(&mut self, y: i32, columns: Range<i32>, label: u32) {
        let row = &mut self.rows[(y - self.top) as usize];
        let first = row.partition_point(|run| run.start < columns.start);
        let end = row.partition_point(|run| run.start <= columns.end);
        let label_before = |index: usize| index.checked_sub(1).map(|run| row[run].label);
        // The cells on either side keep their labels.
        let runs = [
            (label_before(first) != Some(label)).then_some((columns.start, label)),
            (label_before(end).filter(|old| *old != label)).map(|old| (columns.end, old)),
        ];
        let runs = runs.into_iter().flatten();
        row.splice(first..end, runs.map(|(start, label)| Run { start, label }));
    }

    /// The cells of `area` that are nearest to `goal`, which may be any cell of the region.
    pub fn nearest(&self, plan: &Plan, area: u32, goal: IVec2, metric: Metric) -> Vec<IVec2> {
        const TIE: f64 = 1e-9;
        let is_hex = matches!(plan.topology, Topology::Hex(_));
        let (mut best, mut found) = (f64::INFINITY, Vec::new());
        for rise in 0..plan.region.size.y {
            // A step between hexagons can cross two rows.
            if f64::from(if is_hex { rise / 2 } else { rise }) > best + TIE {
                break;
            }
            let rows = [goal.y - rise, goal.y + rise]
                .into_iter()
                .take(if rise == 0 { 1 } else { 2 });
            for y in rows.filter(|&y| plan.region.contains(goal.with_y(y))) {
                for gap in plan.gaps(y) {
                    let x = goal.x.clamp(gap.start, gap.end - 1);
                    let candidates = match metric {
                        _ if is_hex => gap,
                        Metric::Chebyshev => {
                            gap.start.max(x.min(goal.x - rise))
                                ..gap.end.min(x.max(goal.x + rise) + 1)
                        }
                        _ => x..x + 1,
                    };
                    for cell in candidates.map(|x| IVec2::new(x, y)) {
                        let distance = plan.topology.distance(cell, goal, metric);
                        if distance <= best + TIE && self.of(cell) == area {
                            if distance < best - TIE {
                                best = distance;
                                found.clear();
                            }
                            found.push(cell);
                        }
                    }
                }
            }
        }
        found
    }

    pub fn bytes(&self) -> usize {
        let row_bytes = |row: &Vec<Run>| size_of_val(row) + row.capacity() * size_of::<Run>();
        self.rows.iter().map(row_bytes).sum::<usize>() + self.parents.capacity() * 4
    }

    /// Unless corners join cells, a legal diagonal can be walked as two straight steps.
    fn label_squares(&mut self, plan: &Plan, corners_join: bool) {
        let slack = i32::from(corners_join);
        let (mut above, mut row): (Vec<(Run, i32)>, Vec<_>) = Default::default();
        for y in self.top..plan.region.end().y {
            let mut first = 0;
            for gap in plan.gaps(y) {
                while above
                    .get(first)
                    .is_some_and(|&(_, end)| end + slack <= gap.start)
                {
                    first += 1;
                }
                let mut label = None;
                for (run, _) in above[first..]
                    .iter()
                    .take_while(|(run, _)| run.start < gap.end + slack)
                {
                    label = Some(label.map_or(run.label, |label| self.join(label, run.label)));
                }
                let label = label.unwrap_or_else(|| self.new_label());
                row.push((
                    Run {
                        start: gap.start,
                        label,
                    },
                    gap.end,
                ));
            }
            self.rows.push(row.iter().map(|&(run, _)| run).collect());
            std::mem::swap(&mut above, &mut row);
            row.clear();
        }
    }

    fn label_hexagons(&mut self, plan: &Plan) {
        for y in self.top..plan.region.end().y {
            let mut row: Vec<Run> = Vec::new();
            self.rows.push(Vec::new());
            for cell in plan.gaps(y).flatten().map(|x| IVec2::new(x, y)) {
                let mut label = None;
                let earlier =
                    |next: &IVec2| (next.y, next.x) < (y, cell.x) && !plan.is_solid(*next);
                for next in plan.topology.neighbours(cell).filter(earlier) {
                    // Within a row, only the cell just before can be a neighbour.
                    let other = match row.last() {
                        Some(run) if next.y == y => run.label,
                        _ => self.of(next),
                    };
                    label = Some(self.join(label.unwrap_or(other), other));
                }
                let label = label.unwrap_or_else(|| self.new_label());
                if row.last().is_none_or(|run| run.label != label) {
                    row.push(Run {
                        start: cell.x,
                        label,
                    });
                }
            }
            self.rows[(y - self.top) as usize] = row;
        }
    }

    /// Numbers the areas from 0, and merges the runs that turned out to be of one area.
    fn compact(&mut self) {
        let mut count = 0;
        for label in 0..self.parents.len() {
            let parent = self.parents[label] as usize;
            // A parent is never above its child, so it has its number by now.
            self.parents[label] = if parent == label {
                count
            } else {
                self.parents[parent]
            };
            count += u32::from(parent == label);
        }
        for row in &mut self.rows {
            row.iter_mut()
                .for_each(|run| run.label = self.parents[run.label as usize]);
            row.dedup_by_key(|run| run.label);
            row.shrink_to_fit();
        }
        self.parents = (0..count).collect();
    }

    fn new_label(&mut self) -> u32 {
        let label = self.parents.len() as u32;
        self.parents.push(label);
        label
    }

    fn join(&mut self, first: u32, second: u32) -> u32 {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[first.max(second) as usize] = first.min(second);
        first.min(second)
    }

    fn root(&mut self, mut label: u32) -> u32 {
        while self.parents[label as usize] != label {
            let above = self.parents[self.parents[label as usize] as usize];
            self.parents[label as usize] = above;
            label = above;
        }
        label
    }
}

/// Whether the free neighbours of a new wall still reach each other close by.
fn splits_nothing(plan: &Plan, wall: IVec2) -> bool {
    let Topology::Square(mode) = plan.topology else {
        let free = plan.exits(wall);
        let turned = (free << 1 | free >> 5) & 0b11_1111;
        return (free & !turned).count_ones() <= 1;
    };
    let corners_join = mode == Diagonals::Always;
    [1, 4, DETOUR]
        .into_iter()
        .any(|reach| sides_meet(plan, wall, reach, corners_join))
}

/// Floods a window around `wall`, a row at a time, from one of its neighbours.
fn sides_meet(plan: &Plan, wall: IVec2, reach: i32, corners_join: bool) -> bool {
    const ROWS: usize = 2 * DETOUR as usize + 3;
    let low = (wall - reach).max(plan.region.origin - 1);
    let high = (wall + reach).min(plan.region.end());
    let (height, mask) = ((high.y - low.y + 1) as usize, (2 << (high.x - low.x)) - 1);
    let (mut free, mut wet) = ([0_u64; ROWS], [0_u64; ROWS]);
    for (row, y) in free[1..].iter_mut().zip(low.y..=high.y) {
        *row = !plan.solid.ahead(plan.slot(low.with_y(y))) & mask;
    }
    let (middle, shift) = ((wall.y - low.y + 1) as usize, wall.x - low.x - 1);
    let beside: u64 = if corners_join { 0b111 } else { 0b010 };
    let sides = [(middle - 1, beside), (middle, 0b101), (middle + 1, beside)]
        .map(|(row, bits)| (row, bits << shift & free[row]));
    let Some(&(row, bits)) = sides.iter().find(|(_, bits)| *bits != 0) else {
        return true;
    };
    wet[row] = bits & bits.wrapping_neg();
    loop {
        let mut grew = false;
        for row in (1..=height).chain((1..height).rev()) {
            let near = wet[row - 1] | wet[row + 1];
            let sideways = wet[row] | if corners_join { near } else { 0 };
            let now = (near | sideways | sideways << 1 | sideways >> 1) & free[row];
            grew |= now != wet[row];
            wet[row] = now;
        }
        if sides.iter().all(|&(row, bits)| wet[row] & bits == bits) {
            return true;
        }
        if !grew {
            return false;
        }
    }
}
