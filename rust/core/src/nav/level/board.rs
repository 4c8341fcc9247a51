//! A baked level as a turn-based game sees it: whole cells, by the numbers that users know.

use glam::IVec2;

use super::{Cells, Kind, NavMap};
use crate::nav::grid::{
    self, Board, Diagonals, Hex, HexLayout, Marks, Metric, Moves, Options, Region, Topology,
};

/// Its methods take and give the cell numbers of [`NavMap::world_to_cell`].
pub struct LevelBoard<'a> {
    pub map: &'a NavMap,
    pub marks: &'a Marks,
    /// Square cells are also joined at their corners, where no wall touches those.
    pub has_diagonals: bool,
    /// Moves lead through breakable walls, at their cost.
    pub breaks_walls: bool,
}

impl LevelBoard<'_> {
    pub fn contains(&self, cell: IVec2) -> bool {
        self.cells().block().contains(self.to_lattice(cell))
    }

    pub fn is_opaque(&self, cell: IVec2) -> bool {
        (self.marks.opacity(cell)).unwrap_or_else(|| self.map.kind(cell) >= Kind::Wall)
    }

    /// See [`grid::visible_cells`]. `from` must be one of the level's cells.
    pub fn visible_cells(&self, from: IVec2, radius: f64) -> Option<Vec<IVec2>> {
        let (shape, from) = ((self.region(), self.topology()), self.to_lattice(from));
        let is_opaque = |cell| self.is_opaque(self.number_of(cell));
        let cells = grid::visible_cells(shape, from, radius, is_opaque)?;
        Some(cells.into_iter().map(|cell| self.number_of(cell)).collect())
    }

    /// The cells to which [`Self::path`] finds a way of at most `limit`, with its cost, cheapest
    /// first. It stops after `most` cells.
    pub fn cells_within(&self, from: IVec2, limit: f64, most: usize) -> Vec<(IVec2, f64)> {
        let within = |moves: Moves<Self>| moves.within(&[self.to_lattice(from)], 0.0, limit, most);
        let cells = self.moves(from).map(within).into_iter().flatten();
        Vec::from_iter(cells.map(|(cell, cost)| (self.number_of(cell), cost)))
    }

    /// Every cell of a cheapest way, or none. It may start in a wall that has floor beside it.
    pub fn path(&self, from: IVec2, to: IVec2, partial: bool) -> Vec<IVec2> {
        let options = Options {
            partial,
            ..Options::default()
        };
        let [starts, goals] = [from, to].map(|cell| [self.to_lattice(cell)]);
        let path = (self.moves(from)).map(|moves| moves.path(&starts, &goals, &options));
        let cells = path.into_iter().flat_map(|path| path.cells);
        cells.map(|cell| self.number_of(cell)).collect()
    }

    fn moves(&self, from: IVec2) -> Option<Moves<'_, Self>> {
        let occupants = self.marks.occupants_around(from);
        let occupants = occupants.map(|(cell, who)| (self.to_lattice(cell), who));
        (self.contains(from)).then(|| Moves::new(self, occupants, None))
    }

    fn cells(&self) -> &Cells {
        self.map.cells()
    }

    fn to_lattice(&self, cell: IVec2) -> IVec2 {
        self.map.style().numbering.to_lattice(cell)
    }

    fn number_of(&self, cell: IVec2) -> IVec2 {
        self.map.style().numbering.from_lattice(cell)
    }
}

/// In lattice coordinates.
impl Board for LevelBoard<'_> {
    fn region(&self) -> Region {
        let block = self.cells().block();
        Region::new(block.start, block.size())
    }

    fn topology(&self) -> Topology {
        match (self.cells().lattice().is_hex(), self.has_diagonals) {
            (true, _) => Topology::Hex(Hex {
                layout: HexLayout::StairsRight,
                vertical: false,
            }),
            (false, true) => Topology::Square(Diagonals::OnlyIfNoObstacles),
            (false, false) => Topology::Square(Diagonals::Never),
        }
    }

    fn metric(&self) -> Metric {
        Metric::Euclidean
    }

    fn is_solid(&self, cell: IVec2) -> bool {
        !(self.cells().is_floor(cell) || self.is_fenced(cell))
    }

    fn is_fenced(&self, cell: IVec2) -> bool {
        self.breaks_walls && self.cells().is_breakable(cell)
    }

    fn weight(&self, cell: IVec2) -> f32 {
        self.cells().weight(cell) + self.cells().extra_to_break(cell)
    }

    fn lightest_weight(&self) -> f32 {
        f32::from(!self.cells().is_weighted())
    }
}
