//! The places that walls take from a round body.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::cells::{Cells, Kind, nearest_on_outline};
use super::lattice::{Block, Lattice};

/// Changed cells in one square of this side are eroded together.
const GROUP: i32 = 16;

/// The nodes that a wall in cell (0, 0) takes from a body. Bodies of about one size have the same.
#[derive(Clone, PartialEq)]
pub(super) struct Footprint {
    /// From a cell's centre to its node, in cells.
    shift: Vec2,
    nodes: Vec<IVec2>,
}

impl Footprint {
    pub fn of(lattice: &Lattice, radius: f32) -> Self {
        // A body that is exactly as wide as a gap fits through it.
        let radius = radius * 0.99;
        let even = |width: f32| if width.ceil() % 2.0 == 0.0 { 0.5 } else { 0.0 };
        let shift = match lattice.is_hex() {
            true => Vec2::ZERO,
            false => lattice.span(radius * 2.0).map(even),
        };
        let lattice = lattice.at_origin();
        let shifted = lattice.shifted(shift);
        let too_near = |node: &IVec2| {
            let at = shifted.center(*node);
            *node != IVec2::ZERO && nearest_on_outline(lattice.outline(), at).distance(at) < radius
        };
        let near = shifted.block_near(Vec2::ZERO, radius).cells();
        let nodes = near.filter(too_near).collect();
        Self { shift, nodes }
    }

    /// Whether a wall takes its own cell only.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// How many cells away a wall can take a node.
    pub fn reach(&self) -> i32 {
        let distances = self.nodes.iter().map(|node| node.abs().max_element());
        distances.max().unwrap_or(0)
    }

    pub fn erode(&self, cells: &Cells) -> Cells {
        let lattice = cells.lattice().shifted(self.shift);
        let mut nodes = Cells::filled(lattice, cells.block(), Kind::Floor);
        self.erode_block(cells, cells.block(), &mut nodes);
        nodes
    }

    /// Brings `nodes` up to date with the `changed` ones of `cells`.
    pub fn erode_near(&self, cells: &Cells, changed: &[IVec2], nodes: &mut Cells) {
        let mut groups = BTreeMap::<_, Block>::new();
        for &cell in changed {
            let group = cell.div_euclid(IVec2::splat(GROUP)).to_array();
            let block = groups.entry(group).or_default();
            *block = block.union(Block::around([cell]));
        }
        for block in groups.into_values() {
            // A cell also decides whether the walls beside it border on floor.
            let block = block.grown(self.reach() + 1).intersection(cells.block());
            self.erode_block(cells, block, nodes);
        }
    }

    fn erode_block(&self, cells: &Cells, block: Block, nodes: &mut Cells) {
        let mut is_taken = vec![false; block.area() as usize];
        let near = (block.grown(self.reach())).intersection(cells.block().grown(1));
        for wall in near.cells().filter(|cell| !cells.is_floor(*cell)) {
            if cells.kinds_around(wall).contains(&Kind::Floor) {
                let taken = self.nodes.iter().filter_map(|at| block.index(wall + at));
                taken.for_each(|index| is_taken[index] = true);
            }
        }
        for (cell, is_taken) in block.cells().zip(is_taken) {
            match cells.read(cell) {
                (Kind::Floor, weight) if !is_taken => nodes.write(cell, (Kind::Floor, weight)),
                _ => nodes.write(cell, (Kind::Wall, 1.0)),
            }
        }
    }
}
