//! Painting the tiles of a level's layers into its cells.

use std::collections::hash_map::Entry;

use glam::IVec2;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wits_core::nav::level::{Block, Cells, Kind, Lattice, Placement, Polygon};

use super::class::Options;
use super::tile::{self, Tile};
use super::tile_layer::{self, Layout, TileLayer};
use crate::nav::cell::to_cell;
use crate::scene::Result;

/// How many tiles from its own a large tile's collision is looked for.
pub const FARTHEST_OVERHANG: f32 = 32.0;
/// A tile whose collision covers no more of it than this is mostly open ground.
const MOSTLY_OPEN: f32 = 1.0 / 3.0;
/// Asking which tiles a layer has goes through all of them, so it pays only for a large block.
const FEWEST_CELLS_TO_CROP: u64 = 1 << 18;

/// How far the collision of each TileSet's tiles reaches. It is kept from one whole bake to the
/// next, since measuring goes through every tile of the set.
pub type Reaches = FxHashMap<InstanceId, f32>;

/// What a read has learned besides the cells.
#[derive(Default)]
pub struct Notes {
    /// The open ground, in cells, in the walls that whole tiles have become.
    pub ground_closed: f32,
    /// The cells whose rim a tile of a scripted layer reaches into, which makes no wall of them.
    pub grazed: FxHashSet<IVec2>,
}

pub fn extent(layers: &[TileLayer], placement: &Placement, lattice: &Lattice) -> Block {
    let blocks = layers.iter().filter_map(|layer| {
        let layout = layer.layout(placement)?;
        let used = layer.used(layout.numbering);
        Some(block_over(lattice, &layout.lattice, used))
    });
    blocks.fold(Block::default(), Block::union)
}

/// The rows and columns of the first layer, whose layout is `first`, that the layers' tiles span.
pub fn board(layers: &[TileLayer], placement: &Placement, first: &Layout) -> Block {
    let blocks = layers.iter().filter_map(|layer| {
        let (own, rect) = (layer.layout(placement)?, layer.used_rect());
        let [start, last] = [rect.position, rect.end() - Vector2i::ONE].map(to_cell);
        let corners = [start, last, start.with_x(last.x), last.with_x(start.x)];
        let centers = corners.map(|tile| own.lattice.center(own.numbering.to_lattice(tile)));
        (rect.has_area()).then(|| Block::around(centers.map(|at| first.tile_under(at))))
    });
    blocks.fold(Block::default(), Block::union)
}

/// Whether the centre of some tile lies in `block`.
pub fn has_tile_in(
    layers: &[TileLayer],
    placement: &Placement,
    lattice: &Lattice,
    block: Block,
) -> bool {
    layers.iter().any(|layer| {
        layer.layout(placement).is_some_and(
            |Layout {
                 lattice: own,
                 numbering,
                 ..
             }| {
                let mut near = own.block_over(lattice, block).cells();
                near.any(|at| {
                    block.contains(lattice.cell_at(own.center(at)))
                        && layer.tile_at(numbering.from_lattice(at)).is_some()
                })
            },
        )
    })
}

pub fn check_names(layers: &[TileLayer], options: &Options) -> Result {
    let any = |holds: &dyn Fn(&TileLayer) -> bool| layers.iter().any(holds);
    for (property, name) in [
        ("wall_data", &options.wall_data),
        ("cost_data", &options.cost_data),
        ("ladder_data", &options.ladder_data),
    ] {
        if !name.is_empty() && !any(&|it| it.set.get_custom_data_layer_by_name(name) >= 0) {
            let cause = format!("no TileSet has a custom data layer \"{name}\"");
            return Err(format!("{cause}. Add one, or fix {property}."));
        }
    }
    let mut sources = options.wall_sources.as_slice().iter();
    if let Some(id) = sources.find(|id| !any(&|it| it.set.has_source(**id))) {
        return Err(format!("no TileSet has a source {id}. Fix wall_sources."));
    }
    if options.require_navigation && !any(&|it| it.set.get_navigation_layers_count() > 0) {
        let fix = "Add one, or turn require_navigation off.";
        return Err(format!("no TileSet has a navigation layer. {fix}"));
    }
    Ok(())
}

/// A wall on any layer is a wall, and the last layer with a cost sets it.
pub fn read(
    layers: &[TileLayer],
    (options, placement): (&Options, &Placement),
    reaches: &mut Reaches,
    cells: &mut Cells,
) -> Result<Notes> {
    let (lattice, block) = (*cells.lattice(), cells.block());
    let mut painter = Painter {
        cells,
        is_fine: options.cells_per_tile > 1,
        navigation: (options.require_navigation).then(|| Cells::filled(lattice, block, Kind::Pit)),
        notes: Notes::default(),
    };
    for layer in layers {
        let Some(mut layout) = layer.layout(placement) else {
            continue;
        };
        if layout.lattice.is_close_to(&lattice) {
            layout.lattice = lattice;
        }
        let measure = || tile::farthest_collision(&layer.set, options);
        let reach = *reaches
            .entry(layer.set.instance_id())
            .or_insert_with(measure);
        let reach = (reach / layout.local.cell_width()).min(FARTHEST_OVERHANG);
        let mut around = layout
            .lattice
            .block_over(&lattice, block)
            .grown(reach as i32 + 1);
        if around.area() >= FEWEST_CELLS_TO_CROP {
            around = around.intersection(layer.used(layout.numbering));
        }
        let (mut known, is_scripted) =
            (FxHashMap::default(), tile_layer::is_scripted(layer.node()));
        for at in around.cells() {
            let Some(id) = layer.tile_at(layout.numbering.from_lattice(at)) else {
                continue;
            };
            let tile = match known.entry(id) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(Tile::read(layer, id, &layout.local, options)?)
                }
            };
            if let Some(tile) = tile {
                painter.paint(tile, at, &layout, is_scripted);
            }
        }
    }
    Ok(painter.finish())
}

struct Painter<'a> {
    cells: &'a mut Cells,
    /// A tile has several cells.
    is_fine: bool,
    /// Floor under a navigation polygon, wall on the rest of a tile, and pit off the tiles.
    navigation: Option<Cells>,
    notes: Notes,
}

impl Painter<'_> {
    /// The collision of a scripted layer is left to physics.
    fn paint(&mut self, tile: &Tile, at: IVec2, layout: &Layout, is_scripted: bool) {
        let (own, lattice, block) = (&layout.lattice, *self.cells.lattice(), self.cells.block());
        let center = own.center(at);
        let place = |it: &Polygon| it.mapped(|at| center + layout.pose.transform_vector2(at));
        let is_solid = tile.covered.is_some() && !self.is_fine && !is_scripted;
        let navigation = match self.is_fine {
            true => tile.navigation.iter().map(place).collect(),
            false => Vec::new(),
        };
        let mut paint_cell = |cell| {
            let is_navigable = match self.is_fine {
                true => navigation
                    .iter()
                    .any(|it| it.contains(lattice.sample(cell))),
                false => !tile.navigation.is_empty(),
            };
            self.paint_cell(cell, tile, is_solid, is_navigable);
        };
        if *own == lattice {
            block.contains(at).then(|| paint_cell(at));
        } else {
            let middle = lattice.cell_at(center);
            let under = lattice.block_over(own, Block::around([at])).grown(1);
            let is_in_tile = |it: &IVec2| *it == middle || own.cell_at(lattice.sample(*it)) == at;
            let cells = under.intersection(block).cells();
            cells.filter(is_in_tile).for_each(paint_cell);
        }
        if is_solid && !tile.overhangs {
            return;
        }
        for polygon in tile.collision.iter().map(place) {
            if self.is_fine || tile.covered.is_none() {
                (!is_scripted).then(|| self.cells.fill(&polygon));
                continue;
            }
            for cell in polygon.cells(lattice, block) {
                if is_scripted && own.cell_at(lattice.sample(cell)) != at {
                    self.notes.grazed.insert(cell);
                } else if !is_scripted && polygon.covers_much_of(&lattice, cell) {
                    self.cells.set_kind(cell, Kind::Wall);
                }
            }
        }
    }

    fn paint_cell(&mut self, cell: IVec2, tile: &Tile, is_solid: bool, is_navigable: bool) {
        let old = self.cells.kind(cell);
        if let Some(covered @ ..=MOSTLY_OPEN) = tile.covered
            && !(self.is_fine || tile.is_named_wall || old == Kind::Wall)
        {
            self.notes.ground_closed += 1.0 - covered;
        }
        if is_solid || tile.is_named_wall {
            self.cells.set_kind(cell, Kind::Wall);
        } else if old == Kind::Pit {
            self.cells.set_kind(cell, Kind::Floor);
        }
        tile.cost.inspect(|cost| self.cells.set_weight(cell, *cost));
        if let Some(navigation) = self.navigation.as_mut().filter(|it| !it.is_floor(cell)) {
            navigation.set_kind(
                cell,
                if is_navigable {
                    Kind::Floor
                } else {
                    Kind::Wall
                },
            );
        }
    }

    fn finish(self) -> Notes {
        if let Some(navigation) = &self.navigation {
            for cell in navigation.block().cells() {
                let kind = self.cells.kind(cell).max(navigation.kind(cell));
                self.cells.set_kind(cell, kind);
            }
        }
        self.notes
    }
}

/// The cells of `lattice` that a block of whole tiles takes up.
fn block_over(lattice: &Lattice, tiles: &Lattice, block: Block) -> Block {
    if lattice.is_close_to(tiles) || block.area() == 0 {
        return block;
    }
    let (first, last) = (block.start, block.end - 1);
    let ends = [first, first.with_x(last.x), first.with_y(last.y), last];
    let corners = |end| (tiles.outline().iter()).map(move |it| tiles.center(end) + *it * 0.999);
    lattice.block_under(ends.into_iter().flat_map(corners))
}
