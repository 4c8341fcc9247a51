//! The two nav grid classes. They declare, check and forward.

use std::rc::Rc;

use glam::{IVec2, Vec3};
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::nav::level::{Kind, NavMap};

use super::survey::{Options, read_sources};
use super::{Level, SharedLevel, grid_map};
use crate::legs::dimension::{
    Dimension, checked, complain, is_sane, layer_bits, number, refresh_warnings,
};
use crate::legs::grid::convert::{cell_array, from_cell, to_cell};
use crate::legs::lenient::Lenient;
use crate::space::{Space, Space2D, Space3D};

const KINDS: [Kind; 3] = [Kind::Floor, Kind::Pit, Kind::Wall];
const LARGEST: f64 = 1e6;

macro_rules! nav_grid {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident,
        $Dimension:ident, $Space:ident, $Vector:ident, $Points:ident, $Region:ident, $layers:ident;
        fields { $($(#[$($attribute:tt)*])* $field:ident: PhantomVar<$Type:ident>,)* }
        methods { $($methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, base = $Base)]
        pub struct $Class {
            /// Bakes once the level has entered the tree, and again after it has moved or a
            /// property here has changed. When off, call [method bake].
            #[export]
            #[var(get, set)]
            auto_bake: PhantomVar<bool>,
            /// The nodes that make the level, each with its descendants. Empty means the parent.
            /// A script may give paths, or nodes that share a tree with this one.
            #[export]
            #[var(get, set)]
            #[expect(dead_code, reason = "it only declares the property")]
            sources: Lenient<Array<NodePath>>,
            /// The ground to cover, relative to this node (X and Z in 3D). With no area, the grid
            /// fits the level.
            #[export]
            #[var(get, set)]
            bounds: PhantomVar<Rect2>,
            /// The width of a cell. A tile map's own cells take its place.
            #[export(range = (0.05, 64.0, 0.05, or_greater))]
            #[var(get, set)]
            cell_size: PhantomVar<f64>,
            /// The physics layers of walls and floors. Character and rigid bodies never count.
            #[export($layers)]
            #[var(get, set)]
            collision_mask: PhantomVar<i64>,
            /// Makes a pit of each cell that has no tile (2D) or no floor under it (3D).
            #[export]
            #[var(get, set)]
            require_floor: PhantomVar<bool>,
            $($(#[$($attribute)*])* $field: PhantomVar<$Type>,)*
            level: SharedLevel,
            base: Base<$Base>,
        }

        #[godot_api]
        impl $Interface for $Class {
            fn init(base: Base<$Base>) -> Self {
                Self {
                    auto_bake: PhantomVar::default(),
                    sources: Lenient::default(),
                    bounds: PhantomVar::default(),
                    cell_size: PhantomVar::default(),
                    collision_mask: PhantomVar::default(),
                    require_floor: PhantomVar::default(),
                    $($field: PhantomVar::default(),)*
                    level: Level::new(Dimension::$Dimension, base.to_init_gd().instance_id()),
                    base,
                }
            }

            fn on_notification(&mut self, what: $Notification) {
                if what == $Notification::ENTER_TREE {
                    Level::enter_tree(&self.level, &self.to_gd().upcast());
                } else if what == $Notification::EXIT_TREE {
                    Level::exit_tree(&self.level);
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        #[godot_api]
        impl $Class {
            /// A cell that can be walked on.
            #[constant]
            const CELL_FLOOR: i64 = 0;
            /// A cell without a floor, or outside the grid. It does not block sight.
            #[constant]
            const CELL_PIT: i64 = 1;
            /// A cell that blocks both walking and sight.
            #[constant]
            const CELL_WALL: i64 = 2;

            /// A bake has ended, and it holds what physics had by then. It comes two physics ticks
            /// after [method bake] or [method rebake_region], so you can `await` it after those.
            #[signal]
            fn baked();

            /// Reads the whole level now, and again two physics ticks later, by when bodies that
            /// were just added, moved or freed have reached physics.
            #[func]
            fn bake(&self) {
                self.edit().bake(None);
            }

            /// Like [method bake], for the cells under `region`, in global coordinates. Call it
            /// when a door opens or shuts. Movers plan again by themselves.
            #[func]
            fn rebake_region(&self, region: $Region) {
                if let Some(start) = self.point("region", region.position)
                    && let Some(end) = self.point("region", region.end())
                {
                    self.edit().bake_box(start, end);
                }
            }

            /// Whether there is a bake to answer from.
            #[func]
            fn is_baked(&self) -> bool {
                self.level.borrow().map.is_some()
            }

            /// A smooth path, in global coordinates, for a body of `radius`. It is empty when there
            /// is none, unless `allow_partial_path` asks for the way to the nearest place.
            #[func]
            fn get_point_path(
                &self,
                from: $Vector,
                to: $Vector,
                #[opt(default = 0.0)] radius: f64,
                #[opt(default = false)] allow_partial_path: bool,
            ) -> $Points {
                let path = self.between(from, to, radius, |map, from, to, radius| {
                    let points = map.route(from, to, radius, allow_partial_path)?.points;
                    Some(points.iter().map(|at| $Space::from_core(map.lift(*at))).collect())
                });
                path.unwrap_or_default()
            }

            /// The length of [method get_point_path], or `INF` when there is no path.
            #[func]
            fn get_walking_distance(&self, from: $Vector, to: $Vector, #[opt(default = 0.0)] radius: f64) -> f64 {
                let distance = self.between(from, to, radius, NavMap::walking_distance);
                distance.map_or(f64::INFINITY, f64::from)
            }

            /// Whether a body of `radius` can walk from one point to the other.
            #[func]
            fn is_reachable(&self, from: $Vector, to: $Vector, #[opt(default = 0.0)] radius: f64) -> bool {
                self.get_walking_distance(from, to, radius).is_finite()
            }

            /// Whether no wall cell lies between the points. Heights are ignored.
            #[func]
            fn has_line_of_sight(&self, from: $Vector, to: $Vector) -> bool {
                let look = |map: &NavMap, from, to, _| Some(map.has_line_of_sight(from, to));
                self.between(from, to, 0.0, look).unwrap_or(false)
            }

            /// Whether the cell at `position` is floor.
            #[func]
            fn is_walkable(&self, position: $Vector) -> bool {
                self.at(position, 0.0, |map, at, _| Some(map.is_walkable(at))).unwrap_or(false)
            }

            /// The nearest place where a body of `radius` can stand. It is `position` itself when
            /// there is none within 64 cells.
            #[func]
            fn get_closest_point(&self, position: $Vector, #[opt(default = 0.0)] radius: f64) -> $Vector {
                self.at(position, radius, NavMap::nearest_walkable).map_or(position, $Space::from_core)
            }

            /// The floor that a body of `radius` cannot walk to from `position`: one
            /// `Array[Vector2i]` of cells for each area, the largest first.
            #[func]
            fn get_unreachable_areas(&self, position: $Vector, #[opt(default = 0.0)] radius: f64) -> VarArray {
                let areas = self.at(position, radius, |map, at, r| Some(map.areas_cut_off_from(at, r)));
                areas.into_iter().flatten().map(|area| cell_array(&area).to_variant()).collect()
            }

            /// The cell at a global position. On a tile map, it is the first layer's own cell.
            #[func]
            fn world_to_cell(&self, position: $Vector) -> Vector2i {
                let cell = self.at(position, 0.0, |map, at, _| Some(map.world_to_cell(at)));
                cell.map_or(Vector2i::ZERO, from_cell)
            }

            /// The global position of a cell's centre, on the floor.
            #[func]
            fn cell_to_world(&self, cell: Vector2i) -> $Vector {
                $Space::from_core(self.in_cell(cell, NavMap::cell_to_world).unwrap_or(Vec3::ZERO))
            }

            /// [constant CELL_FLOOR], [constant CELL_PIT] or [constant CELL_WALL].
            #[func]
            fn get_cell_type(&self, cell: Vector2i) -> i64 {
                self.in_cell(cell, NavMap::kind).unwrap_or(Kind::Pit) as i64
            }

            /// What crossing a cell costs, where plain floor costs 1.
            #[func]
            fn get_cell_cost(&self, cell: Vector2i) -> f64 {
                self.in_cell(cell, NavMap::weight).map_or(1.0, f64::from)
            }

            /// The global corners of a cell, for drawing it.
            #[func]
            fn get_cell_outline(&self, cell: Vector2i) -> $Points {
                let corners = |map: &NavMap, at| map.cell_outline(at).map($Space::from_core).collect();
                self.in_cell(cell, corners).unwrap_or_default()
            }

            /// Every cell of one type, such as [constant CELL_WALL]. Empty before the first bake.
            #[func]
            fn get_cells(&self, cell_type: i64) -> Array<Vector2i> {
                let index = number(self.id(), "cell_type", cell_type as f64, 0.0, 2.0);
                let found = index.zip(self.level.borrow().map.clone());
                let cells = found.iter().flat_map(|(index, map)| map.cells_of(KINDS[*index as usize]));
                cells.map(from_cell).collect()
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                self.edit().warnings()
            }

            #[func]
            fn get_auto_bake(&self) -> bool {
                self.level.borrow().auto_bake
            }

            #[func]
            fn set_auto_bake(&mut self, value: bool) {
                let mut level = self.edit();
                if std::mem::replace(&mut level.auto_bake, value) != value {
                    level.due.clear();
                    level.outdate();
                }
            }

            #[func]
            fn get_sources(&self) -> Variant {
                self.level.borrow().options.sources.to_variant()
            }

            #[func]
            fn set_sources(&mut self, value: Variant) {
                let paths = read_sources(&self.to_gd().upcast(), &value);
                let paths = paths.map_err(|cause| complain(self.id(), cause));
                self.change(paths.ok(), |options| &mut options.sources);
            }

            #[func]
            fn get_bounds(&self) -> Rect2 {
                self.level.borrow().options.bounds
            }

            #[func]
            fn set_bounds(&mut self, value: Rect2) {
                let sane = [value.position, value.size].map(Space2D::to_core).map(is_sane);
                if sane.contains(&false) || value.size.x < 0.0 || value.size.y < 0.0 {
                    let mend = "Use a finite rectangle whose size is not negative.";
                    return complain(self.id(), format!("bounds cannot be {value}. {mend}"));
                }
                self.change(Some(value), |options| &mut options.bounds);
            }

            #[func]
            fn get_cell_size(&self) -> f64 {
                self.level.borrow().options.cell_size
            }

            #[func]
            fn set_cell_size(&mut self, value: f64) {
                self.change(self.length("cell_size", value), |options| &mut options.cell_size);
            }

            #[func]
            fn get_collision_mask(&self) -> i64 {
                self.level.borrow().options.collision_mask.into()
            }

            #[func]
            fn set_collision_mask(&mut self, value: i64) {
                let value = layer_bits(self.id(), "collision_mask", value);
                self.change(value, |options| &mut options.collision_mask);
            }

            #[func]
            fn get_require_floor(&self) -> bool {
                self.level.borrow().options.require_floor
            }

            #[func]
            fn set_require_floor(&mut self, value: bool) {
                self.change(Some(value), |options| &mut options.require_floor);
            }

            $($methods)*
        }

        impl Drop for $Class {
            fn drop(&mut self) {
                let mut level = self.edit();
                (level.is_freed, level.map) = (true, None);
            }
        }

        impl $Class {
            pub(in crate::legs) fn level(&self) -> SharedLevel {
                Rc::clone(&self.level)
            }

            fn id(&self) -> InstanceId {
                self.base().instance_id()
            }

            fn edit(&self) -> std::cell::RefMut<'_, Level> {
                self.level.borrow_mut()
            }

            fn change<T: PartialEq>(&self, value: Option<T>, field: fn(&mut Options) -> &mut T) {
                let mut level = self.edit();
                if let Some(value) = value {
                    let same = *field(&mut level.options) == value;
                    *field(&mut level.options) = value;
                    if !same {
                        level.outdate();
                        refresh_warnings(level.node);
                    }
                }
            }

            fn length(&self, name: &str, value: f64) -> Option<f64> {
                number(self.id(), name, value, 0.001, LARGEST).map(|_| value)
            }

            fn point(&self, name: &str, point: $Vector) -> Option<Vec3> {
                checked::<$Space>(self.id(), name, point)
            }

            fn in_cell<T>(&self, cell: Vector2i, ask: impl Fn(&NavMap, IVec2) -> T) -> Option<T> {
                let map = self.level.borrow().baked()?;
                Some(ask(&map, to_cell(cell)))
            }

            fn at<T>(&self, position: $Vector, radius: f64, ask: impl Fn(&NavMap, Vec3, f32) -> Option<T>) -> Option<T> {
                let position = self.point("position", position)?;
                let radius = number(self.id(), "radius", radius, 0.0, LARGEST)?;
                let map = self.level.borrow().baked()?;
                ask(&map, position, radius)
            }

            fn between<T>(
                &self,
                from: $Vector,
                to: $Vector,
                radius: f64,
                ask: impl Fn(&NavMap, Vec3, Vec3, f32) -> Option<T>,
            ) -> Option<T> {
                self.point("from", from)?;
                let to = self.point("to", to)?;
                self.at(from, radius, |map, from, radius| ask(map, from, to, radius))
            }
        }
    };
}

nav_grid! {
    /// A grid baked from a 2D level, for paths, movers, flow fields and sight.
    ///
    /// Put it under the level's root. It reads the TileMapLayers (square, isometric or hexagonal),
    /// TileMaps and static bodies there, and every [WitsMover2D] of the world then walks on it.
    WitsNavGrid2D: Node2D, INode2D, CanvasItemNotification,
    Two, Space2D, Vector2, PackedVector2Array, Rect2, flags_2d_physics;
    fields {
        /// The name of a custom data layer of the TileSet. Tiles where it is true are walls, like
        /// those with collision.
        #[export_group(name = "Tiles")]
        #[export]
        #[var(get, set)]
        wall_data: PhantomVar<GString>,
        /// The name of a custom data layer that holds what a tile costs to cross. Plain floor
        /// costs 1, and so does a tile left at 0.
        #[export]
        #[var(get, set)]
        cost_data: PhantomVar<GString>,
    }
    methods {
        #[func]
        fn get_wall_data(&self) -> GString {
            self.level.borrow().options.wall_data.clone()
        }

        #[func]
        fn set_wall_data(&mut self, value: GString) {
            self.change(Some(value), |options| &mut options.wall_data);
        }

        #[func]
        fn get_cost_data(&self) -> GString {
            self.level.borrow().options.cost_data.clone()
        }

        #[func]
        fn set_cost_data(&mut self, value: GString) {
            self.change(Some(value), |options| &mut options.cost_data);
        }
    }
}

nav_grid! {
    /// A grid baked from one floor of a 3D level, for paths, movers, flow fields and sight.
    ///
    /// Put it under the level's root, at the height of the floor. It reads the static bodies, CSG
    /// shapes and GridMaps there, and every [WitsMover3D] of the world then walks on it.
    WitsNavGrid3D: Node3D, INode3D, Node3DNotification,
    Three, Space3D, Vector3, PackedVector3Array, Aabb, flags_3d_physics;
    fields {
        /// Anything within this height of the node, above or below, is floor.
        #[export(range = (0.01, 2.0, 0.01, or_greater, suffix = "m"))]
        #[var(get, set)]
        step_height: PhantomVar<f64>,
        /// Anything between [member step_height] and this height is a wall.
        #[export(range = (0.01, 5.0, 0.01, or_greater, suffix = "m"))]
        #[var(get, set)]
        agent_height: PhantomVar<f64>,
        /// The names of GridMap items that are walls whatever their shape, such as lava.
        #[export_group(name = "GridMap")]
        #[export]
        #[var(get, set)]
        wall_items: PhantomVar<PackedStringArray>,
        /// What GridMap items cost to cross, by name. Plain floor costs 1.
        #[export]
        #[var(get, set)]
        item_costs: PhantomVar<VarDictionary>,
    }
    methods {
        #[func]
        fn get_step_height(&self) -> f64 {
            self.level.borrow().options.step_height
        }

        #[func]
        fn set_step_height(&mut self, value: f64) {
            self.change(self.length("step_height", value), |options| &mut options.step_height);
        }

        #[func]
        fn get_agent_height(&self) -> f64 {
            self.level.borrow().options.agent_height
        }

        #[func]
        fn set_agent_height(&mut self, value: f64) {
            self.change(self.length("agent_height", value), |options| &mut options.agent_height);
        }

        #[func]
        fn get_wall_items(&self) -> PackedStringArray {
            self.level.borrow().options.wall_items.clone()
        }

        #[func]
        fn set_wall_items(&mut self, value: PackedStringArray) {
            self.change(Some(value), |options| &mut options.wall_items);
        }

        #[func]
        fn get_item_costs(&self) -> VarDictionary {
            self.level.borrow().options.item_costs.clone()
        }

        #[func]
        fn set_item_costs(&mut self, value: VarDictionary) {
            let mut costs = value.iter_shared().map(|(name, cost)| grid_map::cost_in(&name, &cost));
            match costs.find_map(Result::err) {
                Some(cause) => complain(self.id(), cause),
                None => self.change(Some(value.clone()), |options| &mut options.item_costs),
            }
        }
    }
}
