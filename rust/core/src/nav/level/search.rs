//! The bridge to the grid search.

use glam::IVec2;

use super::cells::Cells;
use crate::nav::grid::{Diagonals, Grid, Hex, HexLayout, Options, Region, Topology};

/// The layout whose cell numbers are axial coordinates.
const AXIAL: Hex = Hex {
    layout: HexLayout::StairsRight,
    vertical: false,
};

/// A clone is a snapshot.
#[derive(Clone)]
pub(super) struct Search {
    /// Its first cell is (0, 0), wherever the level lies.
    grid: Grid,
    start: IVec2,
}

impl Search {
    pub fn new(cells: &Cells, diagonals: Diagonals) -> Self {
        let topology = match cells.lattice().is_hex() {
            true => Topology::Hex(AXIAL),
            false => Topology::Square(diagonals),
        };
        let (block, start) = (cells.block(), cells.block().start);
        let region = Region::new(IVec2::ZERO, block.size());
        let mut grid = Grid::new(region, topology).unwrap_or_default();
        for cell in block.cells() {
            if !cells.is_floor(cell) {
                grid.set_solid(cell - start, true);
            } else if cells.weight(cell) != 1.0 {
                grid.set_weight(cell - start, cells.weight(cell));
            }
            if is_breach(cells, cell) {
                grid.set_fenced(cell - start, true);
            }
        }
        Self { grid, start }
    }

    /// Takes over the `changed` ones of `cells`.
    pub fn update(&mut self, cells: &Cells, changed: &[IVec2]) {
        for &cell in changed {
            let is_floor = cells.is_floor(cell);
            let weight = if is_floor { cells.weight(cell) } else { 1.0 };
            self.grid.set_solid(cell - self.start, !is_floor);
            self.grid.set_weight(cell - self.start, weight);
            self.grid
                .set_fenced(cell - self.start, is_breach(cells, cell));
        }
    }

    pub fn is_reachable(&self, from: IVec2, to: IVec2) -> bool {
        self.grid.is_reachable(from - self.start, to - self.start)
    }

    pub fn path(&self, from: IVec2, to: IVec2, partial: bool) -> Option<Vec<IVec2>> {
        let options = Options {
            partial,
            ..Options::default()
        };
        let mut path = (self.grid).find_path(from - self.start, to - self.start, &options);
        path.cells.iter_mut().for_each(|cell| *cell += self.start);
        path.exists().then_some(path.cells)
    }
}

fn is_breach(nodes: &Cells, node: IVec2) -> bool {
    nodes.is_breakable(node) && nodes.is_floor(node)
}
