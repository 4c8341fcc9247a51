//! One look at a level: where its cells lie, and what is in them.

use std::marker::PhantomData;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use godot::classes::GridMap;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, Numbering, Placement, Style};

use super::anchors::{Synced, transform_of};
use super::class::Options;
use super::fingerprint::{self, BodyHashes, Fingerprint, hash_of};
use super::level::Level;
use super::obstacles::{Filter, Obstacles};
use super::sources::Solids;
use super::tile_layer::{self, TileLayer};
use super::{grid_map, physics_2d, physics_3d, shapes, side, tiles};
use crate::engine;
use crate::scene::{self, Dimension, Result, World};

const MAX_TILES: u64 = 1 << 25;
/// Each costs a physics query.
const MAX_PROBED_CELLS: u64 = 1 << 22;
const LONGEST_SIDE: i32 = 1 << 20;
/// Without a floor to end it, the grid leaves this many cells around the walls.
const MARGIN: i32 = 8;

/// It holds nodes, so it must not outlive a call that runs scripts.
pub struct Survey<'a, D> {
    grid: Gd<Node>,
    level: &'a Level,
    pub placement: Placement,
    in_physics: Placement,
    pub tiles: Vec<TileLayer>,
    grid_maps: Vec<Gd<GridMap>>,
    dimension: PhantomData<D>,
}

impl<'a, D: Dimension> Survey<'a, D> {
    /// Its cost does not depend on the size of the scene.
    pub fn new(grid: Gd<Node>, level: &'a Level, synced: Option<Synced>) -> Self {
        let placement = level.placement::<D>();
        let maps = Vec::from_iter(level.sources.borrow().maps::<D>());
        Self {
            level,
            placement,
            in_physics: synced.map_or(placement, |it| it.in_physics::<D>(&grid, placement)),
            grid,
            grid_maps: maps.iter().filter_map(scene::cast).collect(),
            tiles: maps.into_iter().flat_map(TileLayer::all_of).collect(),
            dimension: PhantomData,
        }
    }

    /// The layout of `old` is kept when only rounding tells the new one from it.
    pub fn layout(&self, old: Option<(Lattice, Style)>) -> Result<(Lattice, Style)> {
        let (lattice, style) = self.exact_layout().ok_or_else(no_area)?;
        let is_same = |(old, old_style): &(Lattice, Style)| {
            let height = old_style.height;
            old.is_close_to(&lattice)
                && (height - style.height).abs() < old.cell_width() * 0.01
                && *old_style == Style { height, ..style }
        };
        Ok(old.filter(is_same).unwrap_or((lattice, style)))
    }

    fn exact_layout(&self) -> Option<(Lattice, Style)> {
        let (options, mut style) = (self.options(), Style::default());
        if let Some(layer) = self.tiles.first() {
            let layout = layer.layout(&self.placement)?;
            style.rough = options.cells_per_tile > 1;
            if style.rough {
                return Some((
                    layout.lattice.subdivided(options.cells_per_tile as u32),
                    style,
                ));
            }
            style.numbering = layout.numbering;
            return Some((layout.lattice, style));
        }
        let aligned = self.grid_maps.first().map(Gd::instance_id);
        let frame = self.frame(aligned.unwrap_or(self.grid.instance_id()))?;
        let size = options.cell_size as f32;
        let [x, z] = [frame.x_axis, frame.z_axis].map(|axis| axis.xz() * size);
        let lattice = Lattice::new(place(frame, Vector2::splat(size / 2.0)), x, z, false)?;
        style.height = self.frame(self.grid.instance_id())?.translation.y;
        style.rough = true;
        Some((lattice, style))
    }

    /// The cells that the level covers.
    pub fn extent(&self, lattice: &Lattice, solids: &Solids) -> Result<Block> {
        let options = self.options();
        let block = if options.bounds.has_area() {
            let frame = self.frame(self.grid.instance_id()).ok_or_else(no_area)?;
            lattice.block_under(shapes::rect_corners(options.bounds).map(|at| place(frame, at)))
        } else if options.side_view {
            let corners =
                (solids.0.iter()).flat_map(|it| shapes::corners_of(it, options.collision_mask));
            let tiles = tiles::extent(&self.tiles, &self.placement, lattice);
            side::with_headroom(
                tiles.union(self.block_under(lattice, corners)),
                options.cells_per_tile,
            )
        } else if self.tiles.is_empty() {
            let corners = (solids.0.iter())
                .flat_map(|node| shapes::corners_of(node, options.collision_mask))
                .chain(self.grid_maps.iter().flat_map(grid_map::corners));
            let block = self.block_under(lattice, corners);
            let has_margin = !options.require_floor && block.area() > 0;
            block.grown(if has_margin { MARGIN } else { 0 })
        } else {
            tiles::extent(&self.tiles, &self.placement, lattice)
        };
        let (most, fix) = match (self.tiles.is_empty(), options.cells_per_tile) {
            (true, _) => (MAX_PROBED_CELLS, "a larger cell_size"),
            (false, 1) => (MAX_TILES, "erase stray tiles"),
            (false, _) => (MAX_TILES, "fewer cells_per_tile"),
        };
        let (width, height) = block.size().into();
        if block.area() > most || width.max(height) > LONGEST_SIDE {
            let cause = format!("the level is {width} x {height} cells, and the most is {most}");
            return Err(format!("{cause}. Set smaller bounds, or {fix}."));
        }
        if block.area() == 0 {
            let wanted = D::pick(
                "tile or static body",
                "GridMap, static body or CSG shape with collision",
            );
            let fix = "Put it under the level's root, or set sources or bounds.";
            return Err(format!("it finds no {wanted} to bake. {fix}"));
        }
        Ok(block)
    }

    /// Whether something that gives the level its size lies in `block`, which is outside the grid.
    pub fn finds_level_in(&self, (lattice, style): (Lattice, Style), block: Block) -> Result<bool> {
        if self.options().side_view {
            // Tiles and bodies both give it its size, so only measuring the level can tell.
            return Ok(true);
        } else if !self.tiles.is_empty() {
            return Ok(tiles::has_tile_in(
                &self.tiles,
                &self.placement,
                &lattice,
                block,
            ));
        }
        let sources = self.level.sources.borrow();
        let mask = self.options().collision_mask;
        // An endless plane lies everywhere, and has no corners.
        let reaches = |node: &Gd<Node>| {
            let corners = shapes::corners_of(node, mask);
            self.block_under(&lattice, corners)
                .intersection(block)
                .area()
                > 0
        };
        let counts = |node: &Gd<Node>| {
            sources.holds::<D>(node) && (node.is_class("GridMap") || reaches(node))
        };
        let filter: Filter = &|node| node.is_some_and(counts);
        let mut cells = Cells::filled(lattice, block, Kind::Pit);
        self.read_maps(style, &mut cells)?;
        let is_solid = self.bodies_in((lattice, style), &[block], filter)? != [[]];
        Ok(is_solid || block.cells().any(|cell| cells.kind(cell) != Kind::Pit))
    }

    /// Whether the level has the layers, the custom data and the items that the options name.
    pub fn check_names(&self) -> Result {
        // A layer that is not enabled now may be so later.
        let maps = Vec::from_iter(self.level.sources.borrow().maps::<D>());
        let mut names = self.options().wall_layers.as_slice().iter();
        if let Some(name) = names.find(|name| !maps.iter().any(|it| tile_layer::has_name(it, name)))
        {
            let fix = "Fix wall_layers.";
            return Err(format!("no tile map layer is named \"{name}\". {fix}"));
        }
        tiles::check_names(&self.tiles, self.options())?;
        grid_map::check_names(&self.grid_maps, self.options())
    }

    /// Also returns the open ground, in cells, that whole tiles have closed.
    pub fn read(&self, (lattice, style): (Lattice, Style), block: Block) -> Result<(Cells, f32)> {
        let options = self.options();
        let needs_floor =
            options.require_floor && !options.side_view && (D::IS_3D || !self.tiles.is_empty());
        let blank = if needs_floor { Kind::Pit } else { Kind::Floor };
        let mut cells = Cells::filled(lattice, block, blank);
        if block.area() == 0 {
            return Ok((cells, 0.0));
        }
        if !needs_floor && !options.bounds.has_area() {
            self.cut_to_board(&mut cells);
        }
        let notes = self.read_maps(style, &mut cells)?;
        let (world, mask) = (World::of::<D>(&self.grid), options.collision_mask);
        if mask != 0 && D::IS_3D {
            let probe = physics_3d::Probe::new(world, mask, self.in_physics)?;
            probe.read(self.obstacles(&|_| true), options, style.height, &mut cells);
        } else if mask != 0 {
            let probe = || physics_2d::Probe::new(world, mask, self.in_physics);
            let (layers, scripted) = (
                self.layer_ids(|_| true),
                self.layer_ids(tile_layer::is_scripted),
            );
            let is_body: Filter = &|node| !is_among(&layers, node);
            probe()?.read(self.obstacles(is_body), &FxHashSet::default(), &mut cells);
            if !scripted.is_empty() {
                let is_scripted: Filter = &|node| is_among(&scripted, node);
                probe()?.read(self.obstacles(is_scripted), &notes.grazed, &mut cells);
            }
        }
        Ok((cells, notes.ground_closed))
    }

    /// Runs the `_get` of a map's script, and so ends the survey.
    pub fn into_fingerprint(self, layout: (Lattice, Style), block: Block) -> Result<Fingerprint> {
        let painted = self.layer_ids(|id| !tile_layer::is_scripted(id));
        let squares = Vec::from_iter(block.squares(fingerprint::SIDE));
        let bodies = self.bodies_in(layout, &squares, &|node| !is_among(&painted, node))?;
        let mut known = BodyHashes::default();
        let hashes = bodies.into_iter().map(|bodies| known.of_all::<D>(bodies));
        let squares = squares.into_iter().zip(hashes).collect();
        let tiles = (self.tiles.iter()).map(|it| {
            (
                it.node(),
                it.data_property(),
                Some((it.set.instance_id(), it.has_collision())),
            )
        });
        let grid_maps = (self.grid_maps.iter()).map(|it| (it.instance_id(), "data".into(), None));
        let maps = Vec::from_iter(tiles.chain(grid_maps));
        drop(self);
        let hash = |(id, property, settings): (_, String, _)| {
            let pose = transform_of::<D>(id).map(|it| it.to_cols_array().map(f32::to_bits));
            hash_of((id, settings, pose, engine::get(id, &property).hash_u32()))
        };
        let maps = hash_of(Vec::from_iter(maps.into_iter().map(hash)));
        Ok(Fingerprint { maps, squares })
    }

    /// Staggered rows lie aslant in the lattice, so the block around them has corners off the map.
    fn cut_to_board(&self, cells: &mut Cells) {
        let first = self.tiles.first().and_then(|it| it.layout(&self.placement));
        let Some(first) = first.filter(|it| it.numbering != Numbering::Plain) else {
            return;
        };
        let measure = || tiles::board(&self.tiles, &self.placement, &first);
        let (board, lattice) = (self.level.board.get_or_init(measure), *cells.lattice());
        for cell in cells.block().cells() {
            if !board.contains(first.tile_under(lattice.sample(cell))) {
                cells.set_kind(cell, Kind::Pit);
            }
        }
    }

    fn read_maps(&self, style: Style, cells: &mut Cells) -> Result<tiles::Notes> {
        let view = (self.options(), &self.placement);
        for map in &self.grid_maps {
            grid_map::read(map, view, style.height, cells)?;
        }
        tiles::read(
            &self.tiles,
            view,
            &mut self.level.reaches.borrow_mut(),
            cells,
        )
    }

    /// For each of `blocks`, the bodies that may make a wall or a floor in it.
    pub fn bodies_in(
        &self,
        (lattice, style): (Lattice, Style),
        blocks: &[Block],
        filter: Filter,
    ) -> Result<Vec<Vec<(i64, Rid)>>> {
        let (world, mask) = (World::of::<D>(&self.grid), self.options().collision_mask);
        let (hulls, mut obstacles) = (
            blocks.iter().map(|it| lattice.hull(*it)),
            self.obstacles(filter),
        );
        if !D::IS_3D {
            let mut probe = physics_2d::Probe::new(world, mask, self.in_physics)?;
            return Ok(hulls
                .map(|hull| obstacles.list(probe.query(&hull)))
                .collect());
        }
        let (low, high) = physics_3d::walking_band(self.options(), style.height);
        let heights = (2.0 * style.height - low, high);
        let mut probe = physics_3d::Probe::new(world, mask, self.in_physics)?;
        Ok(hulls
            .map(|hull| obstacles.list(probe.query(&hull, heights)))
            .collect())
    }

    fn obstacles<'b>(&'b self, filter: Filter<'b>) -> Obstacles<'b> {
        Obstacles::new(&self.grid, self.options().one_way_walls, filter)
    }

    fn layer_ids(&self, is_wanted: impl Fn(InstanceId) -> bool) -> Vec<InstanceId> {
        let ids = self.tiles.iter().map(TileLayer::node);
        ids.filter(|id| is_wanted(*id)).collect()
    }

    fn block_under(&self, lattice: &Lattice, corners: impl IntoIterator<Item = Vec3>) -> Block {
        let corners = corners.into_iter().filter(|corner| corner.is_finite());
        lattice.block_under(corners.map(|corner| self.placement.to_map(corner).xz()))
    }

    /// A node's transform in the map's coordinates.
    pub fn frame(&self, node: InstanceId) -> Option<Affine3A> {
        Some(self.placement.transform_to_map(&transform_of::<D>(node)?))
    }

    fn options(&self) -> &Options {
        &self.level.options
    }
}

fn is_among(ids: &[InstanceId], node: Option<&Gd<Node>>) -> bool {
    node.is_some_and(|node| ids.contains(&node.instance_id()))
}

/// Where a point of a node's own ground plane lies on the map's.
fn place(frame: Affine3A, point: Vector2) -> Vec2 {
    frame
        .transform_point3(Vec3::new(point.x, 0.0, point.y))
        .xz()
}

fn no_area() -> String {
    "the level is scaled or tilted so that its cells have no area. Fix its transform.".into()
}
