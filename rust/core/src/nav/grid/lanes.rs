//! The walls of a square grid turned four ways, so that a straight jump is one scan of bits.

use glam::IVec2;

use super::bits::{Bits, WINDOW};
use super::topology::{DIRECTIONS, is_free};
use super::walls::Plan;
use super::{Diagonals, Topology};

/// For each straight direction, the grid as lines of bits that run in that direction.
///
/// Cells here are local: (1, 1) is the region's first, and the border is around it.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    pub solid: Bits,
    /// Walls, and the cells at which a wall beside the line ends and opens a new way.
    pub stops: Bits,
    pub lanes: [Lane; 4],
    cuts_corners: bool,
}

/// Where the cells are among the bits of one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    base: i32,
    along: IVec2,
    /// The distance between two lines.
    pitch: usize,
}

impl Lane {
    #[inline(always)]
    pub fn index(&self, local: IVec2) -> usize {
        (self.base + self.along.dot(local)) as usize
    }

    /// What a step adds to an index, wrapping.
    #[inline(always)]
    pub fn shift(&self, step: IVec2) -> usize {
        self.along.dot(step) as usize
    }
}

impl Lanes {
    pub fn new(plan: &Plan) -> Self {
        let (size, count) = (plan.region.size + 2, plan.slot_count() as i32);
        let lane = |base, x, y, pitch: i32| Lane {
            base,
            along: IVec2::new(x, y),
            pitch: pitch as usize,
        };
        let lanes = [
            lane(size.y - 1, size.y, -1, size.y),
            lane(count, 1, size.x, size.x),
            lane(2 * count, size.y, 1, size.y),
            lane(3 * count + size.x - 1, -1, size.x, size.x),
        ];
        let ones = Bits::ones(4 * plan.slot_count());
        let cuts_corners = matches!(plan.topology, Topology::Square(mode) if mode.cuts_corners());
        let mut this = Self {
            solid: ones.clone(),
            stops: ones,
            lanes,
            cuts_corners,
        };
        this.copy_rows(plan);
        this.copy_columns(plan);
        for (turn, lane) in lanes.iter().enumerate() {
            let first = turn * plan.slot_count() + lane.pitch + 1;
            let end = (turn + 1) * plan.slot_count() - lane.pitch;
            for index in (first..end).step_by(WINDOW) {
                this.mark_stops(index, WINDOW.min(end - index), lane.pitch);
            }
        }
        this
    }

    /// Follows the change of one cell.
    pub fn repair(&mut self, plan: &Plan, cell: IVec2) {
        let local = cell - plan.region.origin + 1;
        for (turn, lane) in self.lanes.into_iter().enumerate() {
            self.solid.set(lane.index(local), plan.is_solid(cell));
            let side = DIRECTIONS[(turn + 1) % 4];
            for side in [-side, IVec2::ZERO, side] {
                if plan.region.contains(cell + side) {
                    self.mark_stops(lane.index(local + side) - 1, 3, lane.pitch);
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.solid.bytes() + self.stops.bytes()
    }

    /// Frees `length` cells from `first` on in a direction, and in its opposite.
    fn free(&mut self, first: IVec2, length: i32, direction: usize) {
        let last = first + DIRECTIONS[direction] * (length - 1);
        for (start, turn) in [(first, direction), (last, direction ^ 2)] {
            let index = self.lanes[turn].index(start);
            self.solid.fill(index..index + length as usize, false);
        }
    }

    fn copy_rows(&mut self, plan: &Plan) {
        let origin = plan.region.origin;
        for y in origin.y..plan.region.end().y {
            for gap in plan.gaps(y) {
                self.free(
                    IVec2::new(gap.start, y) - origin + 1,
                    gap.end - gap.start,
                    1,
                );
            }
        }
    }

    /// A column's gap starts or ends wherever a row differs from the one above.
    fn copy_columns(&mut self, plan: &Plan) {
        let mut tops = vec![0; plan.stride];
        for y in 1..=plan.region.size.y + 1 {
            for left in (0..plan.stride).step_by(WINDOW) {
                let slot = y as usize * plan.stride + left;
                let walls = plan.solid.ahead(slot);
                let inside = (1 << WINDOW.min(plan.stride - left)) - 1;
                let mut changes = (walls ^ plan.solid.ahead(slot - plan.stride)) & inside;
                while changes != 0 {
                    let bit = changes.trailing_zeros() as usize;
                    changes &= changes - 1;
                    let top = std::mem::replace(&mut tops[left + bit], y);
                    if walls >> bit & 1 == 1 {
                        self.free(IVec2::new((left + bit) as i32, top), y - top, 2);
                    }
                }
            }
        }
    }

    fn mark_stops(&mut self, index: usize, count: usize, pitch: usize) {
        // Cutting a corner leaves the line a cell before the wall beside it ends.
        let openings = |side: usize| {
            // Only the first corner of the border has no bit before it.
            let before = (side + usize::from(self.cuts_corners)).checked_sub(1);
            let walls = before.map_or(u64::MAX, |before| self.solid.ahead(before));
            walls & !(walls >> 1)
        };
        let stops = self.solid.ahead(index) | openings(index - pitch) | openings(index + pitch);
        self.stops.write(index, count, stops);
    }
}

impl Diagonals {
    pub(super) const fn cuts_corners(self) -> bool {
        matches!(self, Self::Always | Self::AtLeastOneWalkable)
    }

    /// For a direction of arrival and a 3 x 3 pattern of walls, the directions worth going on in.
    ///
    /// Of all cheapest paths, only those are followed that take their diagonal steps as early as
    /// they can. Without diagonals, vertical steps play that part.
    pub(super) fn turns(self) -> &'static [[u8; 512]; 8] {
        static TABLES: [[[u8; 512]; 8]; 4] = [
            Diagonals::Always.turn_table(),
            Diagonals::Never.turn_table(),
            Diagonals::AtLeastOneWalkable.turn_table(),
            Diagonals::OnlyIfNoObstacles.turn_table(),
        ];
        &TABLES[self as usize]
    }

    const fn turn_table(self) -> [[u8; 512]; 8] {
        let (legal, mut table) = (self.table(), [[0; 512]; 8]);
        let mut entry = 0;
        while entry < 8 * 512 {
            let (arrival, walls) = (entry / 512, entry % 512);
            table[arrival][walls] = self.wanted_turns(arrival, walls) & legal[walls];
            entry += 1;
        }
        table
    }

    const fn wanted_turns(self, arrival: usize, walls: usize) -> u8 {
        const fn unless_free(walls: usize, direction: usize, turns: u8) -> u8 {
            if is_free(walls, direction) { 0 } else { turns }
        }
        // Straight direction `i` has the diagonals `4 + i` on its right and `4 + i - 1` on its left.
        let (ahead, right, back, left) = (
            arrival % 4,
            (arrival + 1) % 4,
            (arrival + 2) % 4,
            (arrival + 3) % 4,
        );
        if arrival >= 4 {
            let natural = 1 << arrival | 1 << ahead | 1 << right;
            natural | unless_free(walls, left, 16 << left) | unless_free(walls, back, 16 << right)
        } else if self.cuts_corners() {
            1 << ahead
                | unless_free(walls, right, 16 << ahead)
                | unless_free(walls, left, 16 << left)
        } else if matches!(self, Self::Never) && ahead % 2 == 0 {
            1 << ahead | 1 << right | 1 << left
        } else {
            1 << ahead
                | unless_free(walls, 4 + right, 1 << right | 16 << ahead)
                | unless_free(walls, 4 + back, 1 << left | 16 << left)
        }
    }
}
