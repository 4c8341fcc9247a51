//! Dijkstra's algorithm over a walkable area, one node at a time.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::IVec2;

use crate::nav::level::{Chunks, STEPS, WalkableArea, place_of_step};

/// A node's cost as an `f64`, with the step to take there in its lowest bits.
///
/// Steps are rounded to `f32`, so their sums are exact, and two ways of one length have the very
/// same cost. That lets a repair stop wherever an equally good way is left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mark(u64);

const NO_STEP: u64 = 15;

impl Mark {
    pub const UNREACHED: Self = Self::end(f64::INFINITY);

    /// The end of a way. `cost` is not negative.
    pub const fn end(cost: f64) -> Self {
        Self(cost.to_bits() | NO_STEP)
    }

    /// The mark of a node that takes `step` to a node with this mark and `weight`.
    #[inline(always)]
    pub fn before(self, step: usize, length: f32, weight: f32) -> Self {
        let cost = self.cost() + f64::from((length * weight).min(f32::MAX));
        Self(cost.to_bits() & !NO_STEP | step as u64)
    }

    pub fn with_step_of(self, other: Self) -> Self {
        Self(self.rank() | other.0 & NO_STEP)
    }

    #[inline(always)]
    pub fn cost(self) -> f64 {
        f64::from_bits(self.rank())
    }

    /// It sorts as the cost does.
    #[inline(always)]
    pub fn rank(self) -> u64 {
        self.0 & !NO_STEP
    }

    /// An index of [`STEPS`].
    #[inline(always)]
    pub fn step(self) -> Option<usize> {
        Some((self.0 & NO_STEP) as usize).filter(|step| *step < STEPS.len())
    }
}

/// The step that undoes `step`.
pub(super) const fn back(step: usize) -> usize {
    step ^ 2
}

type Entry = (u64, [i32; 2]);

/// The open nodes, cheapest first.
///
/// On even ground, straight steps, diagonal steps and seeds each arrive in the order of their
/// costs, so a plain queue for each keeps them sorted. Only the rest needs the heap.
#[derive(Default)]
struct Open {
    lanes: [VecDeque<Entry>; 3],
    heap: BinaryHeap<Reverse<Entry>>,
}

const SEED_LANE: usize = 2;

impl Open {
    #[inline(always)]
    fn push(&mut self, lane: Option<usize>, entry: Entry) {
        match lane.map(|lane| &mut self.lanes[lane]) {
            Some(lane) if lane.back().is_none_or(|last| last.0 <= entry.0) => lane.push_back(entry),
            _ => self.heap.push(Reverse(entry)),
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry> {
        let (mut best, mut least) = (None, self.heap.peek().map_or(u64::MAX, |top| top.0.0));
        for (index, lane) in self.lanes.iter().enumerate() {
            if let Some(first) = lane.front().filter(|first| first.0 < least) {
                (best, least) = (Some(index), first.0);
            }
        }
        match best {
            Some(lane) => self.lanes[lane].pop_front(),
            None => self.heap.pop().map(|top| top.0),
        }
    }
}

pub(super) struct Flood {
    pub marks: Chunks<Mark>,
    open: Open,
}

impl Flood {
    pub fn new(area: &WalkableArea) -> Self {
        Self::of(Chunks::filled(area.nodes().block(), Mark::UNREACHED))
    }

    pub fn of(marks: Chunks<Mark>) -> Self {
        let open = Open::default();
        Self { marks, open }
    }

    #[inline]
    pub fn mark(&self, node: IVec2) -> Mark {
        self.marks.get(node).unwrap_or(Mark::UNREACHED)
    }

    /// Spreads from `node`, unless it has as cheap a way already.
    pub fn seed(&mut self, node: IVec2, mark: Mark) {
        if mark.rank() < self.mark(node).rank() {
            self.marks.set(node, mark);
            (self.open).push(Some(SEED_LANE), (mark.rank(), node.to_array()));
        }
    }

    pub fn is_whole(&self) -> bool {
        self.open.heap.is_empty() && self.open.lanes.iter().all(VecDeque::is_empty)
    }

    /// Whether uneven ground has filled the heap, which makes each node take about twice as long.
    pub fn is_slow(&self) -> bool {
        self.open.heap.len() > 64
    }

    /// Spreads from the cheapest open node, and returns it.
    #[inline]
    pub fn settle_next(&mut self, area: &WalkableArea) -> Option<IVec2> {
        loop {
            let Some((rank, node)) = self.open.pop() else {
                // This frees the queues.
                self.open = Open::default();
                return None;
            };
            let node = IVec2::from(node);
            let around = self.marks.around(node, Mark::UNREACHED);
            if around[4].rank() != rank {
                continue;
            }
            // A walker pays for the cell that it steps into.
            let weight = area.nodes().weight(node);
            let marks = [0, 4].map(|step| around[4].before(0, area.step_length(step), weight));
            let is_cheaper =
                |step: usize| marks[step / 4].rank() < around[place_of_step(step)].rank();
            let cheaper =
                (0..STEPS.len()).fold(0, |all, step| all | u8::from(is_cheaper(step)) << step);
            let mut steps = cheaper & area.exits(node);
            while steps != 0 {
                let step = steps.trailing_zeros() as usize;
                let (from, rank) = (node + STEPS[step], marks[step / 4].rank());
                self.marks.set(from, Mark(rank | back(step) as u64));
                (self.open).push((weight == 1.0).then_some(step / 4), (rank, from.to_array()));
                steps &= steps - 1;
            }
            return Some(node);
        }
    }
}
