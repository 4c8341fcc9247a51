//! The places that walls take from a round body.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::cells::{Cells, Kind, nearest_on_outline};
use super::lattice::{Block, Lattice};

/// Changed cells in one square of this side are eroded together.
const GROUP: i32 = 16;

/// The nodes that a wall in cell (0, 0) takes from a body. Bodies of about one size have the same.
#[derive(Clone)]
pub(super) struct Footprint {
    /// The radius that it was first made for.
    radius: f32,
    /// From a cell's centre to its node, in cells.
    shift: Vec2,
    nodes: Vec<IVec2>,
    /// Breakable walls make breaches of their nodes, and do not take them.
    breaks_walls: bool,
}

impl Footprint {
    pub fn of(lattice: &Lattice, whole_radius: f32, breaks_walls: bool) -> Self {
        // A body that is exactly as wide as a gap fits through it.
        let radius = whole_radius * 0.99;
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
        Self {
            radius: whole_radius,
            shift,
            nodes,
            breaks_walls,
        }
    }

    pub fn is_of(&self, radius: f32, breaks_walls: bool) -> bool {
        (self.radius, self.breaks_walls) == (radius, breaks_walls)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.shift, &self.nodes, self.breaks_walls)
            == (other.shift, &other.nodes, other.breaks_walls)
    }

    /// Whether the nodes are just `cells`.
    pub fn changes_nothing(&self, cells: &Cells) -> bool {
        self.nodes.is_empty() && !(self.breaks_walls && cells.has_breakables())
    }

    /// The cells whose wall would take `node`.
    pub fn cells_under(&self, node: IVec2) -> impl Iterator<Item = IVec2> {
        std::iter::once(node).chain(self.nodes.iter().map(move |offset| node - offset))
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
        let has_breaches = self.breaks_walls && cells.has_breakables();
        let is_breakable = |cell| has_breaches && cells.is_breakable(cell);
        let mut extras = vec![None; if has_breaches { is_taken.len() } else { 0 }];
        for wall in near.cells().filter(|cell| !cells.is_floor(*cell)) {
            let taken = self.nodes.iter().filter_map(|at| block.index(wall + at));
            if is_breakable(wall) {
                for index in taken.chain(block.index(wall)) {
                    *extras[index].get_or_insert(0.0) += cells.extra_to_break(wall);
                }
            } else if cells.kinds_around(wall).contains(&Kind::Floor)
                || has_breaches && Block::around([wall]).grown(1).cells().any(is_breakable)
            {
                taken.for_each(|index| is_taken[index] = true);
            }
        }
        // A body that walks past overlaps a wall for this many steps, and should pay for it once.
        let steps = 1 + self.nodes.iter().filter(|node| node.y == 0).count();
        for (index, (cell, is_taken)) in block.cells().zip(is_taken).enumerate() {
            let (kind, weight) = cells.read(cell);
            let is_open = !is_taken && (kind == Kind::Floor || is_breakable(cell));
            let extra: Option<f32> = extras.get(index).copied().flatten().filter(|_| is_open);
            let weight = weight + extra.map_or(0.0, |extra| extra / steps as f32);
            nodes.write(
                cell,
                if is_open {
                    (Kind::Floor, weight)
                } else {
                    (Kind::Wall, 1.0)
                },
            );
            nodes.set_break_cost(cell, extra.map(|_| 1.0));
        }
    }
}
