//! What a side view adds to a bake: the terrain on which platformers find their jumps.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use glam::{Affine2, IVec2, Vec2, Vec3Swizzles};
use godot::classes::CollisionObject2D;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::nav::level::{Block, Kind, NavMap};
use wits_core::nav::side::{Ladder, Material, Piece, SideLevel, Strip, Terrain};

use super::NavGrid;
use super::level::Level;
use super::side_pieces::{SideTile, hulls_of};
use super::side_warnings::Warned;
use super::survey::Survey;
use super::tile_layer::TileLayer;
use super::tiles::FARTHEST_OVERHANG;
use crate::scene::{self, Dimension, Result};

const CELLS_PER_STRIP: f32 = 16.0;
/// The grid reaches this many cells beyond the level to both sides, and twice as many above it.
const ROOM: i32 = 8;

#[derive(Default)]
pub(super) struct Side {
    level: Rc<SideLevel>,
    /// The terrain without the overrides of cells.
    baked: RefCell<Terrain>,
    /// The level has yet to get the terrain, or the latest overrides.
    is_outdated: Cell<bool>,
    pub warned: Warned,
}

/// The cells of a side view whose level covers `block`: with room for jumps and for flyers.
pub(super) fn with_headroom(block: Block, cells_per_tile: i64) -> Block {
    if block.area() == 0 {
        return block;
    }
    let room = ROOM * cells_per_tile as i32;
    Block {
        start: block.start.saturating_sub(IVec2::new(room, room * 2)),
        end: block.end.saturating_add(IVec2::new(room, 0)),
    }
}

impl<D: Dimension> NavGrid<D> {
    pub fn is_side_view(&self) -> bool {
        self.options.borrow().side_view
    }

    /// What platformers walk on. It is empty until the first bake.
    pub fn side_level(&self) -> Rc<SideLevel> {
        if self.side.is_outdated.take() {
            let mut terrain = self.side.baked.borrow().clone();
            if let Some(map) = self.map() {
                (closed_cells(&map)).for_each(|piece| terrain.add(&piece));
            }
            self.side.level.set_terrain(terrain);
        }
        Rc::clone(&self.side.level)
    }

    pub(super) fn outdate_side_level(&self) {
        self.side.is_outdated.set(true);
        self.side.warned.is_current.set(false);
    }

    /// Reads the terrain above and below `block`, or else all of it, for the map that serves.
    pub(super) fn read_terrain(&self, level: &Level, block: Option<Block>) -> Result {
        let Some(map) = self.map().filter(|_| level.options.side_view) else {
            return Ok(());
        };
        let (lattice, whole) = (map.cells().lattice(), map.cells().block());
        let mut terrain = match block {
            Some(_) => self.side.baked.borrow().clone(),
            None => Terrain::new(lattice.cell_width() * CELLS_PER_STRIP),
        };
        let corners = |block: Block| box_around(lattice.hull(block));
        let ([low, high], [first, last]) = (corners(whole), corners(block.unwrap_or(whole)));
        let numbers = terrain.strips_between(first.x.max(low.x), last.x.min(high.x));
        let blank = |number| (number, terrain.blank_strip(number, (low.x, high.x)));
        let mut strips = Strips {
            all: numbers.clone().map(blank).collect(),
            terrain: &terrain,
        };
        let (left, right) = terrain.sides_of(&numbers);
        let ends = [low.with_x(left.max(low.x)), high.with_x(right.min(high.x))];
        let area = [
            ends[0],
            ends[0].with_x(ends[1].x),
            ends[1],
            ends[1].with_x(ends[0].x),
        ];
        let survey = self.survey(level)?;
        for layer in &survey.tiles {
            strips.add_tiles(layer, &survey, level, area, block.is_none());
        }
        strips.add_bodies(
            &survey,
            level,
            &map,
            lattice.block_under(area).intersection(whole),
        )?;
        for (number, strip) in strips.all {
            terrain.set_strip(number, strip);
        }
        self.side.baked.replace(terrain);
        self.outdate_side_level();
        Ok(())
    }
}

/// The strips that are being read.
struct Strips<'a> {
    all: BTreeMap<i32, Strip>,
    terrain: &'a Terrain,
}

impl Strips<'_> {
    fn between(&mut self, numbers: RangeInclusive<i32>) -> impl Iterator<Item = &mut Strip> {
        self.all.range_mut(numbers).map(|(_, strip)| strip)
    }

    fn add(&mut self, piece: &Piece) {
        let (left, right) = piece.sides();
        let numbers = self.terrain.strips_between(left, right);
        self.between(numbers).for_each(|strip| strip.add(piece));
    }

    fn add_tiles<D: Dimension>(
        &mut self,
        layer: &TileLayer,
        survey: &Survey<D>,
        level: &Level,
        area: [Vec2; 4],
        is_whole: bool,
    ) {
        let Some(layout) = layer.layout(&survey.placement) else {
            return;
        };
        let reach = level
            .reaches
            .borrow()
            .get(&layer.set.instance_id())
            .copied();
        let reach = (reach.unwrap_or_default() / layout.local.cell_width()).min(FARTHEST_OVERHANG);
        let mut block = layout.lattice.block_under(area).grown(reach as i32 + 1);
        if is_whole {
            block = block.intersection(layer.used(layout.numbering));
        }
        let [low, high] = box_around(layout.lattice.outline().iter().copied());
        let mut known = FxHashMap::default();
        // Going down each column lets a strip merge the tiles of a wall.
        let columns = block.start.x..block.end.x;
        for at in columns.flat_map(|x| (block.start.y..block.end.y).map(move |y| IVec2::new(x, y)))
        {
            let Some(id) = layer.tile_at(layout.numbering.from_lattice(at)) else {
                continue;
            };
            let read = || SideTile::read(layer, id, layout.pose, &level.options);
            let (tile, center) = (
                known.entry(id).or_insert_with(read),
                layout.lattice.center(at),
            );
            (tile.pieces.iter()).for_each(|piece| self.add(&piece.shifted(center)));
            if tile.is_ladder {
                let ladder = Ladder {
                    x: center.x,
                    top: center.y + low.y,
                    bottom: center.y + high.y,
                    tile: high - low,
                };
                let numbers = self.terrain.strips_between(center.x, center.x);
                self.between(numbers).for_each(|it| it.add_ladder(ladder));
            }
        }
    }

    fn add_bodies<D: Dimension>(
        &mut self,
        survey: &Survey<D>,
        level: &Level,
        map: &NavMap,
        block: Block,
    ) -> Result {
        let mask = level.options.collision_mask;
        if mask == 0 || block.area() == 0 {
            return Ok(());
        }
        let body = |node: &Gd<Node>| scene::cast::<CollisionObject2D>(node);
        let layout = (*map.cells().lattice(), map.style());
        let found = survey.bodies_in(layout, &[block], &|node| node.and_then(body).is_some())?;
        let mut ids = Vec::from_iter(found.concat().into_iter().map(|(id, _)| id));
        // Physics lists them in any order, and an equal terrain saves a new graph.
        ids.sort_unstable();
        ids.dedup();
        for body in ids
            .into_iter()
            .filter_map(|id| body(&scene::node_with(id)?))
        {
            let Some(pose) = survey.frame(body.instance_id()) else {
                continue;
            };
            let pose =
                Affine2::from_cols(pose.x_axis.xz(), pose.z_axis.xz(), pose.translation.xz());
            let layers = body.get_collision_layer() & mask;
            for hull in hulls_of(&body, pose) {
                Piece::new(hull.corners, hull.material, layers).inspect(|piece| self.add(piece));
            }
        }
        Ok(())
    }
}

/// The cells that a script has made walls or pits.
fn closed_cells(map: &NavMap) -> impl Iterator<Item = Piece> {
    let lattice = map.cells().lattice();
    let closed = map
        .overridden_cells()
        .filter(|(_, it)| it.kind != Kind::Floor);
    closed.filter_map(|(cell, _)| {
        let corners = lattice
            .outline()
            .iter()
            .map(|at| lattice.center(cell) + *at);
        Piece::new(corners, Material::Forbidden, u32::MAX)
    })
}

fn box_around(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    let grow = |[low, high]: [Vec2; 2], at| [low.min(at), high.max(at)];
    points.into_iter().fold([Vec2::MAX, Vec2::MIN], grow)
}
