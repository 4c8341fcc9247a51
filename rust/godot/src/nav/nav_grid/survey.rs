//! One look at a level: what it is made of, where its cells lie, and what is in them.

use std::marker::PhantomData;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{CsgShape3D, GridMap};
use godot::prelude::*;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, Style};

use super::class::Options;
use super::tiles::{self, TileLayer};
use super::{grid_map, physics_2d, physics_3d};
use crate::engine;
use crate::scene::{self, Dimension, Physics, Result, World, check};

const MAX_TILES: u64 = 1 << 25;
/// Each costs a physics query.
const MAX_PROBED_CELLS: u64 = 1 << 22;
const LONGEST_SIDE: i32 = 1 << 20;
/// Without a floor to end it, the grid leaves this many cells around the walls.
const MARGIN: i32 = 8;

pub struct Survey<D> {
    grid: Gd<Node>,
    world: Option<World>,
    options: Options,
    /// The sources and all their descendants.
    nodes: Vec<Gd<Node>>,
    tiles: Vec<TileLayer>,
    grid_maps: Vec<Gd<GridMap>>,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Survey<D> {
    pub fn new(grid: Gd<Node>, options: Options) -> Result<Self> {
        let world = World::of::<D>(&grid);
        let find = |path: NodePath| {
            let fix = "Fix the path, or empty the list to read the parent.";
            (grid.get_node_or_null(&path)).ok_or(format!("no node \"{path}\" in sources. {fix}"))
        };
        let paths = options
            .sources
            .iter_shared()
            .filter(|path| !path.is_empty());
        let mut waiting = paths.map(find).collect::<Result<Vec<_>>>()?;
        if waiting.is_empty() {
            waiting.extend(grid.get_parent());
        }
        waiting.reverse();
        let mut nodes = Vec::new();
        while let Some(node) = waiting.pop() {
            if node.get_viewport() == grid.get_viewport() || World::of::<D>(&node) == world {
                let children = (0..node.get_child_count()).filter_map(|at| node.get_child(at));
                waiting.extend(children.rev().filter(|child| !is_backdrop(child)));
                nodes.push(node);
            }
        }
        let (mut tiles, mut grid_maps) = (Vec::new(), Vec::new());
        match D::IS_3D {
            true => grid_maps.extend(nodes.iter().filter_map(scene::cast)),
            false => tiles.extend(nodes.iter().flat_map(TileLayer::all_of)),
        }
        Ok(Self {
            grid,
            world,
            options,
            nodes,
            tiles,
            grid_maps,
            dimension: PhantomData,
        })
    }

    /// The node that the cells are aligned with.
    pub fn anchor(&self) -> InstanceId {
        let tiles = self.tiles.first().map(TileLayer::node);
        let grid_map = self.grid_maps.first().map(Gd::instance_id);
        tiles.or(grid_map).unwrap_or(self.grid.instance_id())
    }

    pub fn layout(&self) -> Result<(Lattice, Style)> {
        if let Some(layer) = self.tiles.first() {
            let (lattice, numbering) = layer.layout().ok_or_else(no_area)?;
            let style = Style {
                numbering,
                ..Style::default()
            };
            return Ok((lattice, style));
        }
        let (frame, size) = (self.frame(self.anchor())?, self.options.cell_size as f32);
        let origin = place(frame, Vector2::splat(size / 2.0));
        let lattice = Lattice::new(
            origin,
            frame.x_axis.xz() * size,
            frame.z_axis.xz() * size,
            false,
        );
        let style = Style {
            height: self.frame(self.grid.instance_id())?.translation.y,
            rough: true,
            ..Style::default()
        };
        Ok((lattice.ok_or_else(no_area)?, style))
    }

    /// The cells that the level covers.
    pub fn extent(&self, lattice: &Lattice) -> Result<Block> {
        let bounds = self.options.bounds;
        let block = if bounds.has_area() {
            let frame = self.frame(self.grid.instance_id())?;
            let corners = corners(bounds).map(|corner| place(frame, corner));
            lattice.block_under(corners)
        } else if self.tiles.is_empty() {
            let margin = if self.options.require_floor {
                0
            } else {
                MARGIN
            };
            let block = lattice.block_under(self.solid_corners());
            if block.area() > 0 {
                block.grown(margin)
            } else {
                block
            }
        } else {
            tiles::extent(&self.tiles, lattice)
        };
        let (most, fix) = match self.tiles.is_empty() {
            true => (
                MAX_PROBED_CELLS,
                "Set smaller bounds, or a larger cell_size.",
            ),
            false => (MAX_TILES, "Set smaller bounds, or erase stray tiles."),
        };
        let (width, height) = block.size().into();
        if block.area() > most || width.max(height) > LONGEST_SIDE {
            let size = format!("{width} x {height} cells");
            return Err(format!(
                "the level is {size}, and the most is {most}. {fix}"
            ));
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

    /// A CSG shape has no size until the frame after it enters the tree.
    pub fn has_unbuilt_csg(&self) -> bool {
        let mut shapes = self
            .nodes
            .iter()
            .flat_map(|node| node.clone().try_cast::<CsgShape3D>());
        shapes.any(|csg| {
            csg.is_using_collision()
                && (csg.is_class("CSGPrimitive3D") || csg.get_child_count() > 0)
                && csg.get_aabb().size == Vector3::ZERO
        })
    }

    /// Whether the level has the custom data or the items that the options name.
    pub fn check_names(&self) -> Result {
        tiles::check_names(&self.tiles, &self.options)?;
        grid_map::check_names(&self.grid_maps, &self.options)
    }

    pub fn read(&self, lattice: Lattice, block: Block, style: Style) -> Result<Cells> {
        self.check_names()?;
        let options = &self.options;
        let blank = if options.require_floor {
            Kind::Pit
        } else {
            Kind::Floor
        };
        let probe_floor = D::IS_3D || !self.tiles.is_empty();
        let mut cells = Cells::filled(
            lattice,
            block,
            if probe_floor { blank } else { Kind::Floor },
        );
        for map in &self.grid_maps {
            grid_map::read(map, options, style.height, &mut cells)?;
        }
        tiles::read(&self.tiles, options, &mut cells)?;
        if options.collision_mask == 0 {
            return Ok(cells);
        }
        if D::IS_3D {
            physics_3d::read(
                &mut Physics::of(self.world)?,
                options,
                style.height,
                &mut cells,
            );
        } else {
            let tile_maps: Vec<_> = self.tiles.iter().map(TileLayer::node).collect();
            physics_2d::read(&Physics::of(self.world)?, options, &tile_maps, &mut cells);
        }
        Ok(cells)
    }

    fn solid_corners(&self) -> Vec<Vec2> {
        let mask = self.options.collision_mask;
        let mut corners: Vec<Vec3> = Vec::new();
        for node in &self.nodes {
            match D::IS_3D {
                false => physics_2d::add_corners(node, mask, &mut corners),
                true => physics_3d::add_corners(node, mask, &mut corners),
            }
        }
        corners.extend(self.grid_maps.iter().flat_map(grid_map::corners));
        let corners = corners.iter().filter(|corner| corner.is_finite());
        corners.map(|corner| corner.xz()).collect()
    }

    fn frame(&self, node: InstanceId) -> Result<Affine3A> {
        transform_of::<D>(node).ok_or_else(no_area)
    }
}

/// The global transform of a node, while it lives, is inside the tree and is not absurdly far away.
pub fn transform_of<D: Dimension>(id: InstanceId) -> Option<Affine3A> {
    let node = scene::live::<D::Node>(id).filter(|node| engine::status(node).is_some())?;
    D::transform(&node).filter(|it| {
        let parts = [it.translation, it.x_axis, it.z_axis];
        parts
            .into_iter()
            .all(|part| check::is_in_bounds(part.into()))
    })
}

/// Where a point of a node's own ground plane lies on the world's.
fn place(frame: Affine3A, point: Vector2) -> Vec2 {
    frame
        .transform_point3(Vec3::new(point.x, 0.0, point.y))
        .xz()
}

pub fn corners(rect: Rect2) -> [Vector2; 4] {
    let (a, b) = (rect.position, rect.end());
    [a, Vector2::new(b.x, a.y), b, Vector2::new(a.x, b.y)]
}

fn is_backdrop(node: &Gd<Node>) -> bool {
    node.is_class("Parallax2D") || node.is_class("ParallaxBackground")
}

fn no_area() -> String {
    "the level is scaled or tilted so that its cells have no area. Fix its transform.".into()
}
