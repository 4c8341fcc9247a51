//! The settings, signals and constants of the nav grids. Their questions are in `queries`.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::sync::Arc;

use godot::classes::notify::{CanvasItemNotification, Node3DNotification, NodeNotification};
use godot::meta::GodotType;
use godot::prelude::*;
use wits_core::nav::level::{BakeSchedule, Kind, LevelGrid, NavMap};

use super::grid_map;
use super::system::{Baking, Region};
use crate::engine::Value;
use crate::nav::MAX_LENGTH;
use crate::scene::rule::{self, Rule};
use crate::scene::{self, Base, Class, Declaration, Dim2, Dim3, Dimension, Result, check};

const MOST_CELLS_PER_TILE: i64 = 64;

/// The settings that decide what a bake finds.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Options {
    pub sources: Array<NodePath>,
    pub bounds: Rect2,
    pub cell_size: f64,
    pub collision_mask: u32,
    pub require_floor: bool,
    pub cells_per_tile: i64,
    pub one_way_walls: bool,
    pub wall_layers: PackedStringArray,
    pub wall_sources: PackedInt32Array,
    pub require_navigation: bool,
    pub wall_data: GString,
    pub cost_data: GString,
    pub side_view: bool,
    pub ladder_data: GString,
    pub step_height: f64,
    pub agent_height: f64,
    pub wall_items: PackedStringArray,
    pub item_costs: VarDictionary,
}

impl Options {
    pub fn names_walls(&self) -> bool {
        self.require_navigation
            || !(self.wall_data.is_empty() && self.wall_items.is_empty())
            || !(self.wall_layers.is_empty() && self.wall_sources.is_empty())
    }
}

#[derive(Default)]
pub struct NavGrid<D> {
    pub(super) base: Base,
    pub(super) options: RefCell<Options>,
    pub(super) schedule: RefCell<BakeSchedule<Region>>,
    pub(super) map: RefCell<Option<Arc<NavMap>>>,
    pub(super) cells_per_tick: Cell<i64>,
    pub(super) baking: RefCell<Baking>,
    pub(super) turns: super::turns::Turns,
    pub(super) side: super::side::Side,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Class for NavGrid<D> {
    const NAME: &str = if D::IS_3D {
        "WitsNavGrid3D"
    } else {
        "WitsNavGrid2D"
    };
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(D::pick(
            "A grid baked from a 2D level, for paths, movers, flow fields and sight.\n\
             Put it under the level's root. It reads the TileMapLayers (square, isometric or \
             hexagonal), TileMaps and static bodies there, and every [WitsMover2D] of the world \
             then walks on it.",
            "A grid baked from one floor of a 3D level, for paths, movers, flow fields and \
             sight.\n\
             Put it under the level's root, at the height of the floor. It reads the static \
             bodies, CSG shapes and GridMaps there, and every [WitsMover3D] of the world then \
             walks on it.",
        ));
        Self::declare_settings(class);
        match D::IS_3D {
            true => Self::declare_3d_settings(class),
            false => Self::declare_2d_settings(class),
        }
        Self::declare_baking(class);
        Self::declare_queries(class);
        Self::declare_turns(class);

        class.help("A cell that can be walked on.");
        class.constant("CELL_FLOOR", Kind::Floor as i64);
        class.help("A cell without a floor, or outside the grid. It does not block sight.");
        class.constant("CELL_PIT", Kind::Pit as i64);
        class.help("A cell that blocks both walking and sight.");
        class.constant("CELL_WALL", Kind::Wall as i64);
    }

    fn on_created(&self) {
        let mut options = self.options.borrow_mut();
        options.cell_size = D::pick(16.0, 0.5);
        options.collision_mask = u32::MAX;
        options.require_floor = D::IS_3D;
        options.cells_per_tile = 1;
        options.one_way_walls = true;
        options.step_height = 0.25;
        options.agent_height = 1.8;
    }

    fn on_enter_tree(&self) {
        if let Some(mut node) = self.base.node() {
            node.call("set_notify_transform", vslice![true]);
        }
        self.note_synced_transform();
        self.listen_for_maps(true);
        self.outdate();
    }

    fn on_exit_tree(&self) {
        self.listen_for_maps(false);
    }

    fn on_notification(&self, what: NodeNotification) {
        let moved: i32 = D::pick(
            CanvasItemNotification::TRANSFORM_CHANGED.into(),
            Node3DNotification::TRANSFORM_CHANGED.into(),
        );
        if i32::from(what) == moved && !godot::init::is_editor_hint() {
            self.note_synced_transform();
        }
    }

    fn on_free(&self) {
        self.map.take();
    }

    fn warnings(&self) -> Vec<String> {
        let in_level = self.base.is_in_tree().then(|| self.check_level().err());
        let mistakes = [in_level.flatten(), self.find_side_view_mistake()];
        mistakes.into_iter().flatten().collect()
    }
}

impl<D: Dimension> NavGrid<D> {
    /// The last bake. It is cheap, and other threads may use it.
    pub fn map(&self) -> Option<Arc<NavMap>> {
        self.map.borrow().clone()
    }

    /// Like [`Self::map`], but also right when a script has moved the level since the last tick.
    pub fn placed_map(&self) -> Option<Arc<NavMap>> {
        self.follow_level();
        self.map()
    }

    /// Whether the ground goes on outside the cells, which only fit the walls.
    pub fn is_open_ended(&self) -> bool {
        let options = self.options.borrow();
        !options.require_floor && !options.bounds.has_area()
    }

    /// Whether a setting names walls, so that it may have walls that physics lacks.
    pub fn has_named_walls(&self) -> bool {
        self.options.borrow().names_walls()
    }

    /// The grid as the core's rules see it.
    pub fn level_grid(&self) -> LevelGrid {
        LevelGrid {
            map: self.map(),
            is_open_ended: self.is_open_ended(),
        }
    }

    fn declare_settings(class: &mut Declaration<Self>) {
        class.help(
            "Bakes once the level has entered the tree, and again after it was scaled or a \
             property here has changed. When off, call [method bake].",
        );
        class.property(
            "auto_bake",
            rule::any(),
            |it| it.schedule.borrow().auto_bake,
            |it, auto_bake| {
                let old = std::mem::replace(&mut it.schedule.borrow_mut().auto_bake, auto_bake);
                if old != auto_bake {
                    it.give_up();
                    it.outdate();
                }
            },
        );

        class.help(
            "The nodes that make the level, each with its descendants. Empty means the parent. A \
             script may give paths, or nodes that share a tree with this one.",
        );
        class.property(
            "sources",
            rule::any().shown_as::<Array<NodePath>>(),
            |it| it.options.borrow().sources.to_variant(),
            |it, sources| {
                let paths = it.read_sources(&sources);
                paths.map(|paths| it.set_option(paths, |it| &mut it.sources))
            },
        );

        class.help(
            "The ground to cover, relative to this node (X and Z in 3D). With no area, the grid \
             fits the level.",
        );
        Self::option(
            class,
            "bounds",
            |it| &mut it.bounds,
            rule::checked(check_bounds),
        );

        class.help("The width of a cell. A tile map's own cells take its place.");
        Self::option(
            class,
            "cell_size",
            |it| &mut it.cell_size,
            length("0.05,64,0.05,or_greater"),
        );

        class.help(
            "The physics layers of walls and floors. Character and rigid bodies never count.",
        );
        Self::option(
            class,
            "collision_mask",
            |it| &mut it.collision_mask,
            rule::physics_layers::<D>(u32::MAX),
        );

        class.help("Makes a pit of each cell that has no tile (2D) or no floor under it (3D).");
        Self::option(
            class,
            "require_floor",
            |it| &mut it.require_floor,
            rule::any(),
        );

        class.help(
            "Above 0, a whole bake reads about this many cells in each physics tick, and the last \
             bake answers until it ends. At 0, it reads them all at once.",
        );
        let count = rule::count(0, 0..=i32::MAX.into()).slider("0,20000,1,or_greater");
        class.setting("bake_cells_per_tick", |it| &it.cells_per_tick, count);
    }

    fn declare_2d_settings(class: &mut Declaration<Self>) {
        class.help(
            "The level is seen from the side, as in a platformer. A [WitsMover2D] of a grounded \
             CharacterBody2D then falls, walks on the level's collision and jumps up to its \
             [member WitsMover2D.jump_height]. Any other mover flies. None of them rotates.",
        );
        Self::option(class, "side_view", |it| &mut it.side_view, rule::any());

        class.group("Tiles", "");
        class.help(
            "The name of a custom data layer of the TileSet. With [member side_view], tiles where \
             it is true are ladders.",
        );
        Self::option(class, "ladder_data", |it| &mut it.ladder_data, rule::any());

        class.help(
            "The name of a custom data layer of the TileSet. Tiles where it is true are walls, \
             like those with collision.",
        );
        Self::option(class, "wall_data", |it| &mut it.wall_data, rule::any());

        class.help(
            "The name of a custom data layer that holds what a tile costs to cross. Plain floor \
             costs 1, and so does a tile left at 0.",
        );
        Self::option(class, "cost_data", |it| &mut it.cost_data, rule::any());

        class.help(
            "How many cells span a tile. At 1, a tile with any collision is all wall. Above 1, only \
             the cells that its collision overlaps are, which suits thin walls and small props.",
        );
        let count = rule::count(1, 1..=MOST_CELLS_PER_TILE).slider("1,16,1,or_greater");
        Self::option(class, "cells_per_tile", |it| &mut it.cells_per_tile, count);

        class.help(
            "The names of tile map layers whose tiles are all walls, with or without collision.",
        );
        Self::option(class, "wall_layers", |it| &mut it.wall_layers, rule::any());

        class.help(
            "The IDs of TileSet sources whose tiles are all walls, with or without collision.",
        );
        let ids = rule::checked(|name, ids: &PackedInt32Array| {
            let bad = ids.as_slice().iter().find(|id| **id < 0);
            bad.map_or(Ok(()), |id| {
                Err(check::refusal(name, id, "source IDs, which are 0 or more"))
            })
        });
        Self::option(class, "wall_sources", |it| &mut it.wall_sources, ids);

        class.help(
            "Only the tiles' navigation polygons are floor. A tile that has none on any layer is a \
             wall, and a cell without a tile is a pit.",
        );
        Self::option(
            class,
            "require_navigation",
            |it| &mut it.require_navigation,
            rule::any(),
        );

        class.group("", "");
        class.help(
            "One-way collision, of tiles and of bodies, is a wall, since a path may cross a cell \
             in any direction. When off, it is left out.",
        );
        Self::option(
            class,
            "one_way_walls",
            |it| &mut it.one_way_walls,
            rule::any(),
        );
    }

    fn declare_3d_settings(class: &mut Declaration<Self>) {
        class.help("Anything within this height of the node, above or below, is floor.");
        let step = length("0.01,2,0.01,or_greater,suffix:m");
        Self::option(class, "step_height", |it| &mut it.step_height, step);

        class.help("Anything between [member step_height] and this height is a wall.");
        let height = length("0.01,5,0.01,or_greater,suffix:m");
        Self::option(class, "agent_height", |it| &mut it.agent_height, height);

        class.group("GridMap", "");
        class.help("The names of GridMap items that are walls whatever their shape, such as lava.");
        Self::option(class, "wall_items", |it| &mut it.wall_items, rule::any());

        class.help("What GridMap items cost to cross, by name. Plain floor costs 1.");
        let costs = rule::checked(|_, costs: &VarDictionary| {
            (costs.iter_shared())
                .try_for_each(|(name, cost)| grid_map::cost_in(&name, &cost).map(drop))
        });
        Self::option(class, "item_costs", |it| &mut it.item_costs, costs);
    }

    fn declare_baking(class: &mut Declaration<Self>) {
        class.help(
            "A bake has ended, and it holds what physics had by then. It comes two physics ticks \
             after [method bake] or [method rebake_region], so you can `await` it after those. \
             With [member bake_cells_per_tick], it waits for a whole bake that is under way. It \
             also comes when a level that has moved is at rest.",
        );
        class.signal::<()>("baked()");

        class.help(
            "Comes in each tick of a bake that [member bake_cells_per_tick] spreads. `progress` \
             rises to 1.",
        );
        class.signal::<(f64,)>("bake_progressed(progress)");

        class.help("Whether a whole bake is waiting for physics, or is under way.");
        class.question("is_baking()", Self::is_baking);

        class.help(
            "Reads the whole level now. Two physics ticks later, by when bodies that were just \
             added, moved or freed have reached physics, it reads again where they have changed \
             it. With [member bake_cells_per_tick], it only starts then.",
        );
        class.method("bake()", Self::bake_whole);

        class.help(
            "Reads the cells under `region`, in global coordinates, now and two ticks later. Call it \
             when a door opens or shuts. Movers plan again by themselves.",
        );
        if D::IS_3D {
            class.method("rebake_region(region)", |it: &Self, region: Aabb| {
                it.bake_box::<Dim3>(region.position, region.end())
            });
        } else {
            class.method("rebake_region(region)", |it: &Self, region: Rect2| {
                it.bake_box::<Dim2>(region.position, region.end())
            });
        }
    }

    /// Declares a setting whose change calls for a new bake.
    fn option<G: GodotType + FromGodot, V: Value + Clone + PartialEq>(
        class: &mut Declaration<Self>,
        name: &'static str,
        field: fn(&mut Options) -> &mut V,
        rule: Rule<G, V>,
    ) {
        let get = move |it: &Self| field(&mut it.options.borrow_mut()).clone();
        let set = move |it: &Self, value| it.set_option(value, field);
        class.property(name, rule, get, set);
    }

    fn set_option<V: Clone + PartialEq>(&self, value: V, field: fn(&mut Options) -> &mut V) {
        let old = std::mem::replace(field(&mut self.options.borrow_mut()), value.clone());
        if old != value {
            self.outdate();
            self.base.refresh_editor();
        }
    }

    /// The paths to the nodes or paths in `value`.
    fn read_sources(&self, value: &Variant) -> Result<Array<NodePath>> {
        let root = |node: &Gd<Node>| scene::ancestry(node).last();
        let read = |(index, item): (usize, Variant)| {
            let name = format!("sources[{index}]");
            let Ok(node) = item.try_to::<Gd<Node>>() else {
                let refuse = |_| check::wrong_type(&name, &item, "a node or its path");
                return item.try_to_relaxed().map_err(refuse);
            };
            let grid = self.base.node().filter(|grid| root(grid) == root(&node));
            let grid = grid.ok_or(format!("{name} is in another tree. Call add_child first."))?;
            Ok(grid.get_path_to(&node))
        };
        check::array("sources", value)?
            .iter_shared()
            .enumerate()
            .map(read)
            .collect()
    }
}

fn length(slider: &str) -> Rule<f64, f64> {
    Rule::new(|name, value| check::number(name, value, 0.001..=MAX_LENGTH)).slider(slider)
}

fn check_bounds(name: &str, bounds: &Rect2) -> Result {
    let is_finite = |vector| check::is_in_bounds(Dim2::to_core(vector));
    let Rect2 { position, size } = *bounds;
    match is_finite(position) && is_finite(size) && size.x.min(size.y) >= 0.0 {
        true => Ok(()),
        false => Err(check::refusal(
            name,
            bounds,
            "a finite rectangle whose size is not negative",
        )),
    }
}
