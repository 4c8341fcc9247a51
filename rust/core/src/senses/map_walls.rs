//! Sightlines across a level's grid.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2Swizzles, Vec3, Vec3Swizzles};

use super::Occluder;
use crate::nav::level::{Cells, Kind, NavMap};

/// Packing a larger map would be a hitch after each bake.
const MAX_CELLS: u64 = 1 << 20;
/// The cells that can be packed in the time which packing saves one scan.
const CELLS_PER_SCAN: u64 = 64;
/// A line that comes this near a wall, in cells, touches it. So corners leave no gap.
const GRAZE: f64 = 1e-6;
/// The cells that one unaligned word is sure to hold.
const WORD: usize = 56;

/// The walls of a map. Once they are asked about often, they are packed into bits.
pub struct MapWalls {
    map: Arc<NavMap>,
    scans: u64,
    /// By rows, and by columns.
    packed: Option<[Bits; 2]>,
}

impl MapWalls {
    pub fn new(map: Arc<NavMap>) -> Self {
        Self {
            map,
            scans: 0,
            packed: None,
        }
    }

    /// The walls of `map`. What is packed is kept if edits have made `map` of the old one.
    pub fn updated(mut self, map: Arc<NavMap>) -> Self {
        if map.family() != self.map.family() {
            return Self::new(map);
        }
        if let Some(packed) = (self.packed.as_mut()).filter(|_| !Arc::ptr_eq(&self.map, &map)) {
            let changed = map.cells().differences(self.map.cells());
            (changed.into_iter()).for_each(|cell| pack_cell(packed, map.cells(), cell));
        }
        Self { map, ..self }
    }

    /// Announces scans. It affects speed only.
    pub fn expect(&mut self, scans: usize) {
        self.scans += scans as u64;
        let cells = self.map.cells();
        let is_worth_it = cells.block().area() <= MAX_CELLS.min(self.scans * CELLS_PER_SCAN);
        if self.packed.is_none() && is_worth_it && !cells.lattice().is_hex() {
            self.packed = Some(pack(cells));
        }
    }

    /// `None` where only the map knows.
    #[inline]
    fn ask_bits(&self, from: Vec3, to: Vec3) -> Option<bool> {
        let packed = self.packed.as_ref()?;
        let cells = self.map.cells();
        let (start, size) = (cells.block().start, cells.block().size().as_dvec2());
        let [a, b] = [from, to].map(|end| cells.lattice().to_local(end.xz()).as_dvec2());
        let shift = 1.5 - start.as_dvec2();
        let (a, b) = (a + shift, b + shift);
        let is_inside = |end: DVec2| end.cmpge(DVec2::ONE).all() && end.cmple(size + 1.0).all();
        if !is_inside(a) || !is_inside(b) {
            return None;
        }
        // Whichever way crosses fewer rows.
        let turned = usize::from((a.y - b.y).abs() > (a.x - b.x).abs());
        let [first, second] = [[a, b], [a.yx(), b.yx()]][turned];
        if packed[turned].is_clear(first, second) {
            return Some(true);
        }
        let in_wall = |end: DVec2| packed[0].any(end.y as i32, end.x, end.x);
        (!self.map.style().rough || !(in_wall(a) || in_wall(b))).then_some(false)
    }
}

impl Occluder for MapWalls {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let placement = self.map.placement();
        let (from, to) = (placement.to_map(from), placement.to_map(to));
        (self.ask_bits(from, to)).unwrap_or_else(|| self.map.has_line_of_sight(from, to))
    }
}

fn pack(cells: &Cells) -> [Bits; 2] {
    let block = cells.block();
    let size = block.size().as_usizevec2();
    let mut packed = [Bits::new(size.x, size.y), Bits::new(size.y, size.x)];
    let walls = block.cells().filter(|cell| cells.kind(*cell) == Kind::Wall);
    walls.for_each(|cell| pack_cell(&mut packed, cells, cell));
    packed
}

fn pack_cell([rows, columns]: &mut [Bits; 2], cells: &Cells, cell: IVec2) {
    let at = (cell - cells.block().start + 1).as_usizevec2();
    let is_wall = cells.kind(cell) == Kind::Wall;
    rows.set(at.x, at.y, is_wall);
    columns.set(at.y, at.x, is_wall);
}

/// One bit for each cell, inside a border of clear ones. Cell `x` spans `x..x + 1`.
struct Bits {
    stride: usize,
    bytes: Vec<u8>,
}

impl Bits {
    fn new(width: usize, height: usize) -> Self {
        let stride = (width + 2).div_ceil(8);
        let bytes = vec![0; stride * (height + 2) + size_of::<u64>()];
        Self { stride, bytes }
    }

    fn set(&mut self, x: usize, y: usize, value: bool) {
        let byte = &mut self.bytes[y * self.stride + x / 8];
        *byte = *byte & !(1 << (x % 8)) | u8::from(value) << (x % 8);
    }

    #[inline]
    fn is_clear(&self, a: DVec2, b: DVec2) -> bool {
        let (low, high) = (a.min(b), a.max(b));
        let slope = (b.x - a.x) / (b.y - a.y);
        let (start, run, margin) = if high.y - low.y > GRAZE {
            (
                a.x + (0.5 - a.y) * slope,
                slope,
                slope.abs() * (0.5 + GRAZE),
            )
        } else {
            (a.x, 0.0, f64::INFINITY)
        };
        // An early exit would cost more in wrong guesses than it saves.
        let mut is_blocked = false;
        for row in (low.y - GRAZE) as i32..(high.y + GRAZE) as i32 + 1 {
            let middle = start + f64::from(row) * run;
            let (left, right) = (middle - margin, middle + margin);
            let left = if left > low.x { left } else { low.x };
            let right = if right < high.x { right } else { high.x };
            is_blocked |= self.any(row, left, right);
        }
        !is_blocked
    }

    /// Whether a wall of `row` touches `left..=right`.
    #[inline]
    fn any(&self, row: i32, left: f64, right: f64) -> bool {
        let mut first = (left - GRAZE) as i32 as usize;
        let end = (right + GRAZE) as i32 as usize + 1;
        loop {
            let bytes = &self.bytes[row as usize * self.stride + first / 8..];
            let word = bytes.first_chunk().map_or(0, |&b| u64::from_le_bytes(b));
            let count = end.saturating_sub(first);
            let has_wall = (word >> (first % 8)) & ((1 << count.min(WORD)) - 1) != 0;
            if count <= WORD || has_wall {
                return has_wall;
            }
            first += WORD;
        }
    }
}
