//! The solid cells, and what is derived from them alone.

use std::ops::Range;
use std::sync::OnceLock;

use glam::IVec2;

use super::areas::Areas;
use super::bits::Bits;
use super::clearance::Clearances;
use super::lanes::Lanes;
use super::{Region, Topology};

/// A fill of more cells than this drops the derived data, which is then cheaper to build again.
const MAX_REPAIRED_FILL: usize = 1024;

/// A bit for each cell, inside a solid border. A cell's place in it is its *slot*.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub region: Region,
    pub topology: Topology,
    pub stride: usize,
    pub solid: Bits,
    /// The slots that can be entered but whose corners cannot be cut, and their number.
    pub fenced: Option<(Bits, usize)>,
}

impl Plan {
    pub fn new(region: Region, topology: Topology) -> Self {
        let stride = region.size.x as usize + 2;
        let solid = Bits::ones(stride * (region.size.y as usize + 2));
        let mut plan = Self {
            region,
            topology,
            stride,
            solid,
            fenced: None,
        };
        plan.fill(region, false);
        plan
    }

    pub fn slot_count(&self) -> usize {
        self.stride * (self.region.size.y as usize + 2)
    }

    /// `cell` must be in the region or its border.
    #[inline(always)]
    pub fn slot(&self, cell: IVec2) -> usize {
        let local = cell - self.region.origin + 1;
        local.y as usize * self.stride + local.x as usize
    }

    #[inline(always)]
    pub fn cell(&self, slot: usize) -> IVec2 {
        let (slot, stride) = (slot as u32, self.stride as u32);
        IVec2::new((slot % stride) as i32, (slot / stride) as i32) + self.region.origin - 1
    }

    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        !self.region.contains(cell) || self.solid.get(self.slot(cell))
    }

    /// The walls in the 3 x 3 cells around a slot, row by row from the lowest bit.
    #[inline(always)]
    pub fn pattern(&self, slot: usize) -> usize {
        let row = |middle: usize| self.solid.ahead(middle - 1) as usize & 7;
        row(slot - self.stride) | row(slot) << 3 | row(slot + self.stride) << 6
    }

    /// The directions in which a step from `cell`, which must be in the region, is legal.
    #[inline]
    pub fn exits(&self, cell: IVec2) -> u8 {
        match self.topology {
            Topology::Square(mode) => self.square_exits(mode.steps_by_pattern(), self.slot(cell)),
            Topology::Hex(_) => (self.topology.neighbours(cell).enumerate())
                .fold(0, |mask, (i, next)| {
                    mask | u8::from(!self.is_solid(next)) << i
                }),
        }
    }

    /// [`exits`](Self::exits) on squares, by a table of steps for each pattern of walls.
    #[inline(always)]
    pub fn square_exits(&self, steps: &[u8; 512], slot: usize) -> u8 {
        let walls = self.pattern(slot);
        let Some((fenced, _)) = &self.fenced else {
            return steps[walls];
        };
        let sides = [
            (1, slot - self.stride),
            (3, slot - 1),
            (5, slot + 1),
            (7, slot + self.stride),
        ];
        let sides = sides.map(|(bit, slot)| usize::from(fenced.get(slot)) << bit);
        steps[walls] & (steps[walls | sides.iter().sum::<usize>()] | 0b1111)
    }

    pub fn is_fenced(&self, slot: usize) -> bool {
        (self.fenced.as_ref()).is_some_and(|(fenced, _)| fenced.get(slot))
    }

    pub fn toggle_fence(&mut self, slot: usize) {
        let (was_fenced, slots) = (self.is_fenced(slot), self.slot_count());
        let (fenced, count) = (self.fenced).get_or_insert_with(|| (Bits::zeros(slots), 0));
        fenced.set(slot, !was_fenced);
        *count = if was_fenced { *count - 1 } else { *count + 1 };
        self.fenced.take_if(|(_, count)| *count == 0);
    }

    /// The stretches of free cells in a row, as ranges of x.
    pub fn gaps(&self, y: i32) -> impl Iterator<Item = Range<i32>> {
        let left = self.region.origin.x;
        let first = self.slot(IVec2::new(left, y));
        let x = move |slot: usize| left + (slot - first) as i32;
        let gaps = self.solid.gaps(first..first + self.region.size.x as usize);
        gaps.map(move |gap| x(gap.start)..x(gap.end))
    }

    pub fn fill(&mut self, area: Region, solid: bool) {
        let area = area.intersection(self.region);
        if area.is_empty() {
            return;
        }
        for y in area.origin.y..area.end().y {
            let first = self.slot(area.origin.with_y(y));
            self.solid.fill(first..first + area.size.x as usize, solid);
        }
    }
}

/// A plan with its derived data. Each part is built on first use, and repaired by later edits.
#[derive(Clone, Debug)]
pub(super) struct Walls {
    pub plan: Plan,
    areas: OnceLock<Areas>,
    lanes: OnceLock<Lanes>,
    pub clearances: Clearances,
}

impl Walls {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            areas: OnceLock::new(),
            lanes: OnceLock::new(),
            clearances: Clearances::default(),
        }
    }

    pub fn areas(&self) -> &Areas {
        let areas = self.areas.get_or_init(|| Areas::new(&self.plan));
        areas.renew_budget();
        areas
    }

    /// For square cells only.
    pub fn lanes(&self) -> &Lanes {
        self.lanes.get_or_init(|| Lanes::new(&self.plan))
    }

    /// `cell` must be in the region.
    pub fn set(&mut self, cell: IVec2, solid: bool) {
        let slot = self.plan.slot(cell);
        if self.plan.solid.get(slot) == solid {
            return;
        }
        self.plan.solid.set(slot, solid);
        if self
            .areas
            .get_mut()
            .is_some_and(|areas| !areas.repair(&self.plan, cell))
        {
            self.areas.take();
        }
        if let Some(lanes) = self.lanes.get_mut() {
            lanes.repair(&self.plan, cell);
        }
        self.clearances.repair(&self.plan, cell);
    }

    /// `area` must be in the region.
    pub fn fill(&mut self, area: Region, solid: bool) {
        if area.len() <= MAX_REPAIRED_FILL {
            area.cells().for_each(|cell| self.set(cell, solid));
        } else {
            self.plan.fill(area, solid);
            self.areas.take();
            self.lanes.take();
            self.clearances = Clearances::default();
        }
    }

    pub fn bytes(&self) -> usize {
        self.plan.solid.bytes()
            + self.areas.get().map_or(0, Areas::bytes)
            + self.lanes.get().map_or(0, Lanes::bytes)
            + self.clearances.bytes()
    }
}
