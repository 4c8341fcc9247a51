//! One look at a level: what it is made of, where its cells lie, and what is in them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{CsgShape3D, Engine, GridMap, ProjectSettings};
use godot::prelude::*;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, Style};

use super::tiles::{self, TileLayer};
use super::{grid_map, physics_2d, physics_3d};
use crate::legs::dimension::{Dimension, Frame, wrong_type};

const MOST_TILES: u64 = 1 << 25;
/// Each costs a physics query.
const MOST_PROBED_CELLS: u64 = 1 << 22;
const LONGEST_SIDE: i32 = 1 << 20;
/// Without a floor to end it, the grid leaves this many cells around the walls.
const MARGIN: i32 = 8;

pub struct Options {
    pub sources: Array<NodePath>,
    pub bounds: Rect2,
    pub cell_size: f64,
    pub collision_mask: u32,
    pub require_floor: bool,
    pub wall_data: GString,
    pub cost_data: GString,
    pub step_height: f64,
    pub agent_height: f64,
    pub wall_items: PackedStringArray,
    pub item_costs: VarDictionary,
}

impl Options {
    pub fn new(dimension: Dimension) -> Self {
        let solid = dimension == Dimension::Three;
        Self {
            sources: Array::new(),
            bounds: Rect2::default(),
            cell_size: if solid { 0.5 } else { 16.0 },
            collision_mask: u32::MAX,
            require_floor: solid,
            wall_data: GString::new(),
            cost_data: GString::new(),
            step_height: 0.25,
            agent_height: 1.8,
            wall_items: PackedStringArray::new(),
            item_costs: VarDictionary::new(),
        }
    }
}

pub struct Survey<'a> {
    dimension: Dimension,
    grid: Gd<Node>,
    options: &'a Options,
    /// The sources and all their descendants.
    nodes: Vec<Gd<Node>>,
    tiles: Vec<TileLayer>,
    grid_maps: Vec<Gd<GridMap>>,
}

impl<'a> Survey<'a> {
    pub fn new(
        dimension: Dimension,
        grid: InstanceId,
        options: &'a Options,
    ) -> Result<Self, String> {
        let grid = Gd::<Node>::from_instance_id(grid);
        let find = |path: NodePath| {
            let mend = "Mend the path, or empty the list to read the parent.";
            (grid.get_node_or_null(&path)).ok_or(format!("no node \"{path}\" in sources. {mend}"))
        };
        let paths = options
            .sources
            .iter_shared()
            .filter(|path| !path.is_empty());
        let mut waiting = paths.map(find).collect::<Result<Vec<_>, _>>()?;
        if waiting.is_empty() {
            waiting.extend(grid.get_parent());
        }
        waiting.reverse();
        let mut nodes = Vec::new();
        while let Some(node) = waiting.pop() {
            if node.get_viewport() == grid.get_viewport()
                || dimension.world_of(&node) == dimension.world_of(&grid)
            {
                waiting.extend(
                    (0..node.get_child_count())
                        .rev()
                        .filter_map(|i| node.get_child(i))
                        .filter(|child| !is_backdrop(child)),
                );
                nodes.push(node);
            }
        }
        let (mut tiles, mut grid_maps) = (Vec::new(), Vec::new());
        match dimension {
            Dimension::Two => tiles.extend(nodes.iter().flat_map(TileLayer::all_of)),
            Dimension::Three => {
                grid_maps.extend(nodes.iter().filter_map(|node| node.clone().try_cast().ok()));
            }
        }
        Ok(Self {
            dimension,
            grid,
            options,
            nodes,
            tiles,
            grid_maps,
        })
    }

    /// The node that the cells are aligned with.
    pub fn anchor(&self) -> InstanceId {
        let tiles = self.tiles.first().map(TileLayer::node);
        let grid_map = self.grid_maps.first().map(Gd::instance_id);
        tiles.or(grid_map).unwrap_or(self.grid.instance_id())
    }

    pub fn layout(&self) -> Result<(Lattice, Style), String> {
        if let Some(layer) = self.tiles.first() {
            let (lattice, numbering) = layer.layout().ok_or_else(no_area)?;
            let style = Style {
                numbering,
                ..Style::default()
            };
            return Ok((lattice, style));
        }
        let (frame, size) = (self.frame(self.anchor())?, self.options.cell_size as f32);
        let origin = frame.place(size / 2.0, size / 2.0).xz();
        let lattice = Lattice::new(origin, frame.x.xz() * size, frame.z.xz() * size, false);
        let style = Style {
            height: self.frame(self.grid.instance_id())?.origin.y,
            rough: true,
            ..Style::default()
        };
        Ok((lattice.ok_or_else(no_area)?, style))
    }

    /// The cells that the level covers.
    pub fn extent(&self, lattice: &Lattice) -> Result<Block, String> {
        let bounds = self.options.bounds;
        let block = if bounds.has_area() {
            let frame = self.frame(self.grid.instance_id())?;
            let corners = corners(bounds).map(|corner| frame.place(corner.x, corner.y).xz());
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
        let (most, mend) = match self.tiles.is_empty() {
            true => (
                MOST_PROBED_CELLS,
                "Set smaller bounds, or a larger cell_size.",
            ),
            false => (MOST_TILES, "Set smaller bounds, or erase stray tiles."),
        };
        let (width, height) = block.size().into();
        if block.area() > most || width.max(height) > LONGEST_SIDE {
            let size = format!("{width} x {height} cells");
            return Err(format!(
                "the level is {size}, and the most is {most}. {mend}"
            ));
        }
        if block.area() == 0 {
            let wanted = match self.dimension {
                Dimension::Two => "tile or static body",
                Dimension::Three => "GridMap, static body or CSG shape with collision",
            };
            let mend = "Put it under the level's root, or set sources or bounds.";
            return Err(format!("it finds no {wanted} to bake. {mend}"));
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
    pub fn check_names(&self) -> Result<(), String> {
        tiles::check_names(&self.tiles, self.options)?;
        grid_map::check_names(&self.grid_maps, self.options)
    }

    pub fn read(&self, lattice: Lattice, block: Block, style: Style) -> Result<Cells, String> {
        self.check_names()?;
        let options = self.options;
        let blank = if options.require_floor {
            Kind::Pit
        } else {
            Kind::Floor
        };
        let probe_floor = self.dimension == Dimension::Three || !self.tiles.is_empty();
        let mut cells = Cells::filled(
            lattice,
            block,
            if probe_floor { blank } else { Kind::Floor },
        );
        if let Ok(grid) = self.grid.clone().try_cast::<Node3D>() {
            for map in &self.grid_maps {
                grid_map::read(map, options, style.height, &mut cells)?;
            }
            physics_3d::read(&grid, options, style.height, &mut cells);
        } else if let Ok(grid) = self.grid.clone().try_cast::<Node2D>() {
            tiles::read(&self.tiles, options, &mut cells)?;
            let tile_maps: Vec<_> = self.tiles.iter().map(TileLayer::node).collect();
            physics_2d::read(&grid, options, &tile_maps, &mut cells);
        }
        Ok(cells)
    }

    fn solid_corners(&self) -> Vec<Vec2> {
        let mask = self.options.collision_mask;
        let mut corners: Vec<Vec3> = Vec::new();
        for node in &self.nodes {
            match self.dimension {
                Dimension::Two => physics_2d::add_corners(node, mask, &mut corners),
                Dimension::Three => physics_3d::add_corners(node, mask, &mut corners),
            }
        }
        corners.extend(self.grid_maps.iter().flat_map(grid_map::corners));
        let corners = corners.iter().filter(|corner| corner.is_finite());
        corners.map(|corner| corner.xz()).collect()
    }

    fn frame(&self, node: InstanceId) -> Result<Frame, String> {
        self.dimension.frame_of(node).ok_or_else(no_area)
    }
}

/// The paths from `grid` to the paths or nodes in `value`.
pub fn read_sources(grid: &Gd<Node>, value: &Variant) -> Result<Array<NodePath>, String> {
    let root = |node: &Gd<Node>| {
        std::iter::successors(Some(node.clone()), |node| node.get_parent()).last()
    };
    let read = |(index, item): (usize, Variant)| match item.try_to::<Gd<Node>>() {
        Ok(node) if root(&node) == root(grid) => Ok(grid.get_path_to(&node)),
        Ok(_) => Err(format!(
            "sources[{index}] is in another tree. Call add_child first."
        )),
        Err(_) => (item.try_to_relaxed())
            .map_err(|_| wrong_type(&format!("sources[{index}]"), &item, "a node or its path")),
    };
    let list = value.try_to::<AnyArray>();
    let list = list.map_err(|_| wrong_type("sources", value, "an array"))?;
    list.iter_shared().enumerate().map(read).collect()
}

pub fn corners(rect: Rect2) -> [Vector2; 4] {
    let (a, b) = (rect.position, rect.end());
    [a, Vector2::new(b.x, a.y), b, Vector2::new(a.x, b.y)]
}

/// A physics server on its own thread answers only during a physics tick.
pub fn may_query_physics(dimension: Dimension) -> bool {
    let server = dimension.suffix().to_lowercase();
    let setting = format!("physics/{server}/run_on_separate_thread");
    Engine::singleton().is_in_physics_frame()
        || !ProjectSettings::singleton()
            .get_setting(&setting)
            .booleanize()
}

pub fn no_floor(dimension: Dimension, options: &Options) -> String {
    if !options.require_floor {
        return "the bake found only walls. Set wider bounds, or check collision_mask.".into();
    }
    let mend = match dimension {
        Dimension::Two => "Paint floor tiles",
        Dimension::Three => "Put this node at the height of a floor that has collision",
    };
    format!("the bake found nowhere to walk. {mend}, or turn require_floor off.")
}

fn is_backdrop(node: &Gd<Node>) -> bool {
    node.is_class("Parallax2D") || node.is_class("ParallaxBackground")
}

fn no_area() -> String {
    "the level is scaled or tilted so that its cells have no area. Mend its transform.".into()
}
