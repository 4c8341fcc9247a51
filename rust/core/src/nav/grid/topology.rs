//! Which cells are neighbours, and how far apart cells are.

use std::f64::consts::SQRT_2;

use glam::{DVec2, IVec2, Vec2, ivec2};

use super::hex::{self, Hex};

/// When a diagonal step is allowed, in the order of `AStarGrid2D.DiagonalMode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Diagonals {
    #[default]
    Always,
    Never,
    AtLeastOneWalkable,
    OnlyIfNoObstacles,
}

/// A distance between square cells, in the order of `AStarGrid2D.Heuristic`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    #[default]
    Euclidean,
    Manhattan,
    Octile,
    Chebyshev,
}

/// The shape of the cells and the steps between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Square(Diagonals),
    Hex(Hex),
}

/// Up, right, down, left, then the diagonals. Diagonal `4 + i` lies between `i` and `i + 1`.
pub(super) const DIRECTIONS: [IVec2; 8] = [
    ivec2(0, -1),
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(1, -1),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
];

/// The size of one unit of doubled hex coordinates.
pub(super) const HEX_UNIT: DVec2 = DVec2::new(0.5, 0.866_025_403_784_438_6);

impl Diagonals {
    pub const ALL: [Self; 4] = [
        Self::Always,
        Self::Never,
        Self::AtLeastOneWalkable,
        Self::OnlyIfNoObstacles,
    ];

    /// The legal directions, a bit each, for every pattern of walls in 3 x 3 cells.
    pub(super) fn steps_by_pattern(self) -> &'static [u8; 512] {
        static TABLES: [[u8; 512]; 4] = [
            Diagonals::Always.table(),
            Diagonals::Never.table(),
            Diagonals::AtLeastOneWalkable.table(),
            Diagonals::OnlyIfNoObstacles.table(),
        ];
        &TABLES[self as usize]
    }

    pub(super) const fn table(self) -> [u8; 512] {
        let mut table = [0; 512];
        let mut entry = 0;
        while entry < 512 * 8 {
            let (walls, direction) = (entry / 8, entry % 8);
            let (left, right) = (
                is_free(walls, direction % 4),
                is_free(walls, (direction + 1) % 4),
            );
            let passes = match self {
                Self::Always => true,
                Self::Never => false,
                Self::AtLeastOneWalkable => left || right,
                Self::OnlyIfNoObstacles => left && right,
            };
            if is_free(walls, direction) && (direction < 4 || passes) {
                table[walls] |= 1 << direction;
            }
            entry += 1;
        }
        table
    }
}

/// Whether a 3 x 3 pattern of walls is free next to its centre.
pub(super) const fn is_free(walls: usize, direction: usize) -> bool {
    let offset = DIRECTIONS[direction];
    walls >> (4 + 3 * offset.y + offset.x) & 1 == 0
}

/// The directions in a mask, lowest first.
#[inline]
pub(super) fn directions_in(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = (mask != 0).then(|| mask.trailing_zeros() as usize & 7);
        mask &= mask.wrapping_sub(1);
        direction
    })
}

impl Metric {
    pub const ALL: [Self; 4] = [
        Self::Euclidean,
        Self::Manhattan,
        Self::Octile,
        Self::Chebyshev,
    ];

    /// The length of a diagonal step.
    pub fn diagonal(self) -> f64 {
        match self {
            Self::Euclidean | Self::Octile => SQRT_2,
            Self::Manhattan => 2.0,
            Self::Chebyshev => 1.0,
        }
    }

    pub fn length(self, offset: IVec2) -> f64 {
        let gap = offset.as_dvec2().abs();
        match self {
            Self::Euclidean => gap.length(),
            _ => gap.max_element() + (self.diagonal() - 1.0) * gap.min_element(),
        }
    }
}

impl Default for Topology {
    fn default() -> Self {
        Self::Square(Diagonals::default())
    }
}

impl Topology {
    /// The centre of a cell on a plane where cells are regular and 1 apart.
    ///
    /// A square cell's centre is the cell itself. Hexagons lie in lines along x, whatever their axis.
    pub fn center(self, cell: IVec2) -> Vec2 {
        self.exact_center(cell).as_vec2()
    }

    /// The distance between two cells with nothing in the way. On hexagons it counts steps.
    pub fn distance(self, from: IVec2, to: IVec2, metric: Metric) -> f64 {
        match self {
            Self::Square(_) => metric.length(to - from),
            Self::Hex(hex) => hex.distance(from, to).into(),
        }
    }

    /// The cells that one step could reach if there were no walls.
    pub fn neighbours(self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        (0..self.direction_count()).map(move |direction| self.neighbour(cell, direction))
    }

    /// The length of a path with nothing in the way, if `metric` gives a diagonal step its length.
    pub(super) fn walking_metric(self, metric: Metric) -> Metric {
        match (self, metric) {
            (Self::Square(Diagonals::Never), _) => Metric::Manhattan,
            (_, Metric::Euclidean) => Metric::Octile,
            (_, metric) => metric,
        }
    }

    pub(super) fn exact_center(self, cell: IVec2) -> DVec2 {
        match self {
            Self::Square(_) => cell.as_dvec2(),
            Self::Hex(hex) => hex.doubled(cell).as_dvec2() * HEX_UNIT,
        }
    }

    pub(super) fn direction_count(self) -> usize {
        match self {
            Self::Square(Diagonals::Never) => 4,
            Self::Square(_) => 8,
            Self::Hex(_) => 6,
        }
    }

    #[inline]
    pub(super) fn neighbour(self, cell: IVec2, direction: usize) -> IVec2 {
        match self {
            Self::Square(_) => cell + DIRECTIONS[direction],
            Self::Hex(hex) => hex.shifted(cell, hex::AROUND[direction]),
        }
    }

    pub(super) fn opposite(self, direction: usize) -> usize {
        match self {
            Self::Square(_) => direction ^ 2,
            Self::Hex(_) => (direction + 3) % 6,
        }
    }
}
