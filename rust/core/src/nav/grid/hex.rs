//! The coordinates of hexagonal tiles, as Godot's `TileSet` lays them out.

use glam::{IVec2, Vec2, ivec2};

/// In the order of `TileSet.TileLayout`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HexLayout {
    #[default]
    Stacked,
    StackedOffset,
    StairsRight,
    StairsDown,
    DiamondRight,
    DiamondDown,
}

impl HexLayout {
    pub const ALL: [Self; 6] = [
        Self::Stacked,
        Self::StackedOffset,
        Self::StairsRight,
        Self::StairsDown,
        Self::DiamondRight,
        Self::DiamondDown,
    ];
}

/// How hexagons are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hex {
    pub layout: HexLayout,
    /// `TileSet.TILE_OFFSET_AXIS_VERTICAL`: the hexagons stand in columns, with flat tops.
    pub vertical: bool,
}

/// The six neighbours, in doubled coordinates.
pub(super) const AROUND: [IVec2; 6] = [
    ivec2(1, -1),
    ivec2(2, 0),
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-2, 0),
    ivec2(-1, -1),
];

impl Hex {
    /// What `TileMapLayer.map_to_local` gives for tiles of size 1.
    pub fn tile_center(self, cell: IVec2) -> Vec2 {
        let center = self.doubled(cell).as_vec2() * Vec2::new(0.5, 0.75);
        (if self.vertical {
            Vec2::new(center.y, center.x)
        } else {
            center
        }) + 0.5
    }

    /// One system for all layouts: x counts half cells along a line of hexagons, y counts lines.
    pub(in crate::nav) fn doubled(self, cell: IVec2) -> IVec2 {
        let IVec2 { x, y } = cell;
        let (along, line) = if self.vertical { (y, x) } else { (x, y) };
        match (self.layout, self.vertical) {
            (HexLayout::Stacked, _) => ivec2(2 * along + (line & 1), line),
            (HexLayout::StackedOffset, _) => ivec2(2 * along + 1 - (line & 1), line),
            (HexLayout::StairsRight, false) | (HexLayout::StairsDown, true) => {
                ivec2(2 * along + line, line)
            }
            (HexLayout::StairsRight, true) | (HexLayout::StairsDown, false) => {
                ivec2(along, 2 * line + along)
            }
            (HexLayout::DiamondRight, false) | (HexLayout::DiamondDown, true) => {
                ivec2(along + line, line - along)
            }
            (HexLayout::DiamondRight, true) | (HexLayout::DiamondDown, false) => {
                ivec2(along - line, along + line)
            }
        }
    }

    /// The inverse of [`doubled`](Self::doubled).
    pub(in crate::nav) fn cell(self, doubled: IVec2) -> IVec2 {
        let IVec2 { x: u, y: v } = doubled;
        let (along, line) = match (self.layout, self.vertical) {
            (HexLayout::Stacked | HexLayout::StackedOffset, _) => (u >> 1, v),
            (HexLayout::StairsRight, false) | (HexLayout::StairsDown, true) => ((u - v) >> 1, v),
            (HexLayout::StairsRight, true) | (HexLayout::StairsDown, false) => (u, (v - u) >> 1),
            (HexLayout::DiamondRight, false) | (HexLayout::DiamondDown, true) => {
                ((u - v) >> 1, (u + v) >> 1)
            }
            (HexLayout::DiamondRight, true) | (HexLayout::DiamondDown, false) => {
                ((u + v) >> 1, (v - u) >> 1)
            }
        };
        if self.vertical {
            ivec2(line, along)
        } else {
            ivec2(along, line)
        }
    }

    /// Whether some cell has these doubled coordinates. Every other pair lies between two cells.
    pub(super) fn is_center(self, doubled: IVec2) -> bool {
        (doubled.x + doubled.y) & 1 == i32::from(self.layout == HexLayout::StackedOffset)
    }

    pub(super) fn shifted(self, cell: IVec2, doubled_offset: IVec2) -> IVec2 {
        self.cell(self.doubled(cell) + doubled_offset)
    }

    /// The number of steps between two cells.
    pub(super) fn distance(self, from: IVec2, to: IVec2) -> i32 {
        let gap = (self.doubled(from) - self.doubled(to)).abs();
        gap.y + (gap.x - gap.y).max(0) / 2
    }
}
