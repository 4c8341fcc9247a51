//! The two mover classes. They declare, check and forward.

use std::cell::RefMut;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::movement::Status;

use super::{Mover, Navigation, Order, SharedMover, batch};
use crate::legs::dimension::{
    Dimension, checked, complain, layer_bits, number, refresh_warnings, wrong_type,
};
use crate::legs::level::{GridSource, WitsNavGrid2D, WitsNavGrid3D};
use crate::link::links;
use crate::space::{Space, Space2D, Space3D};

const LARGEST: f64 = 1e6;
const NAVIGATIONS: [Navigation; 4] = [
    Navigation::Auto,
    Navigation::Grid,
    Navigation::Navmesh,
    Navigation::Straight,
];

macro_rules! mover {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Dimension:ident, $Space:ident, $Node:ident, $NavGrid:ident,
        $Vector:ident, $Points:ident, $layers:ident, $unit:tt, $most:tt;
        fields { $($(#[$($attribute:tt)*])* $field:ident: PhantomVar<$Type:ident>,)* }
        methods { $($methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, base = Node)]
        pub struct $Class {
            /// The distance that it covers in a second.
            #[export(range = (0.0, $most, 0.01, or_greater))]
            #[var(get, set)]
            speed: PhantomVar<f64>,
            /// The speed that it gains in a second, and loses before its goal. 0 starts and stops
            /// at once.
            #[export(range = (0.0, $most, 0.01, or_greater))]
            #[var(get, set)]
            acceleration: PhantomVar<f64>,
            /// It has arrived when it is this near to its goal, with no wall between.
            #[export(range = (0.0, $most, 0.01, or_greater, suffix = $unit))]
            #[var(get, set)]
            stop_distance: PhantomVar<f64>,
            /// The distance that it keeps from a grid's walls, and its share of the distance to
            /// other movers. Match it to the parent's collision shape.
            #[export(range = (0.01, $most, 0.01, or_greater, suffix = $unit))]
            #[var(get, set)]
            radius: PhantomVar<f64>,
            /// Steers around other movers. When off, they ignore this one too.
            #[export]
            #[var(get, set)]
            keep_apart: PhantomVar<bool>,
            /// Moves and turns the parent while it has an order. When off, read
            /// [method get_velocity] and move the parent yourself.
            #[export]
            #[var(get, set)]
            move_parent: PhantomVar<bool>,
            $($(#[$($attribute)*])* $field: PhantomVar<$Type>,)*
            /// Degrees a second that the parent turns toward where it goes. 0 never turns it.
            #[export_group(name = "Turning")]
            #[export(range = (0.0, 1440.0, 1.0, or_greater, suffix = "°/s"))]
            #[var(get, set)]
            turn_speed: PhantomVar<f64>,
            /// Degrees from the usual front (+X in 2D, -Z in 3D) to the parent's: 180 for a model
            /// that faces +Z, and -90 for a sprite that faces up.
            #[export(range = (-180.0, 180.0, 1.0, degrees))]
            #[var(get, set)]
            facing_offset: PhantomVar<f64>,
            /// What it walks on, unless it has a [member pathfinder]: a `NAVIGATION_` constant.
            #[export_group(name = "Paths")]
            #[export(enum = (Auto = 0, Grid = 1, Navmesh = 2, Straight = 3))]
            #[var(get, set)]
            navigation: PhantomVar<i64>,
            /// The grid to walk on. Left empty, it is the one of its world that it stands on.
            #[export]
            #[var(get, set = link_nav_grid)]
            nav_grid: PhantomVar<Option<Gd<$NavGrid>>>,
            /// A [WitsGraphPathfinder] or a [WitsGridPathfinder] to walk on instead, or null.
            #[var(get, set)]
            pathfinder: PhantomVar<Variant>,
            /// The layers of the navigation mesh that it may use.
            #[export($layers)]
            #[var(get, set)]
            navigation_layers: PhantomVar<i64>,
            /// Walks as near as it can to a goal that it cannot reach, before
            /// [signal path_failed]. When off, it stays where it is.
            #[export]
            #[var(get, set)]
            allow_partial_path: PhantomVar<bool>,
            /// The seconds without headway before [signal stuck]. 0 never signals it.
            #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
            #[var(get, set)]
            stuck_time: PhantomVar<f64>,
            mover: SharedMover,
            base: Base<Node>,
        }

        #[godot_api]
        impl INode for $Class {
            fn init(base: Base<Node>) -> Self {
                Self {
                    speed: PhantomVar::default(),
                    acceleration: PhantomVar::default(),
                    stop_distance: PhantomVar::default(),
                    radius: PhantomVar::default(),
                    keep_apart: PhantomVar::default(),
                    move_parent: PhantomVar::default(),
                    turn_speed: PhantomVar::default(),
                    facing_offset: PhantomVar::default(),
                    navigation: PhantomVar::default(),
                    nav_grid: PhantomVar::default(),
                    pathfinder: PhantomVar::default(),
                    navigation_layers: PhantomVar::default(),
                    allow_partial_path: PhantomVar::default(),
                    stuck_time: PhantomVar::default(),
                    $($field: PhantomVar::default(),)*
                    mover: Mover::new(Dimension::$Dimension, base.to_init_gd().instance_id()),
                    base,
                }
            }

            fn on_notification(&mut self, what: NodeNotification) {
                match what {
                    NodeNotification::ENTER_TREE => batch::enter_tree(&self.mover, self.base().can_process()),
                    NodeNotification::EXIT_TREE => batch::exit_tree(&self.mover),
                    NodeNotification::PAUSED => self.edit().can_process = false,
                    NodeNotification::UNPAUSED => self.edit().can_process = true,
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        #[godot_api]
        impl $Class {
            /// It has no order.
            #[constant]
            const STATUS_IDLE: i64 = Status::Idle as i64;
            /// It is on its way.
            #[constant]
            const STATUS_MOVING: i64 = Status::Moving as i64;
            /// It is at its goal.
            #[constant]
            const STATUS_ARRIVED: i64 = Status::Arrived as i64;
            /// It waits for a bake, for a flow field's goals, or for its turn to search.
            #[constant]
            const STATUS_WAITING: i64 = Status::Waiting as i64;
            /// No way leads to its goal. It goes on when one opens.
            #[constant]
            const STATUS_NO_PATH: i64 = Status::NoPath as i64;
            /// Something that is not on its map holds it back. It keeps trying.
            #[constant]
            const STATUS_STUCK: i64 = Status::Stuck as i64;
            /// It waits behind others who have got to the same goal.
            #[constant]
            const STATUS_CROWDED: i64 = Status::Crowded as i64;
            /// The node that it followed is freed or out of the tree.
            #[constant]
            const STATUS_TARGET_LOST: i64 = Status::TargetLost as i64;
            /// The world's nav grid, else its navigation mesh, else straight lines.
            #[constant]
            const NAVIGATION_AUTO: i64 = Navigation::Auto as i64;
            /// Only a nav grid.
            #[constant]
            const NAVIGATION_GRID: i64 = Navigation::Grid as i64;
            /// Only the engine's navigation mesh.
            #[constant]
            const NAVIGATION_NAVMESH: i64 = Navigation::Navmesh as i64;
            /// Straight lines, whatever is in the way.
            #[constant]
            const NAVIGATION_STRAIGHT: i64 = Navigation::Straight as i64;

            /// It has got to its goal, or after [method move_to] as near as a crowd there allows.
            #[signal]
            fn arrived();
            /// It has stopped, because no way leads to its goal.
            #[signal]
            fn path_failed();
            /// It has made no headway for [member stuck_time].
            #[signal]
            fn stuck();
            /// The node that it follows was freed, or has left the tree.
            #[signal]
            fn target_lost();

            /// Walks to a global position. The order ends on arrival. Calling it on every tick with
            /// a point that moves is cheap, and counts as one order.
            #[func]
            fn move_to(&self, position: $Vector) {
                if let Some(point) = checked::<$Space>(self.id(), "position", position) {
                    self.edit().give(Order::Point(point));
                }
            }

            /// Walks to a node, and after it whenever it moves off, until another order. Many who
            /// follow one node on a grid share one flow field.
            #[func]
            fn follow(&self, target: Variant) {
                self.edit().follow(&target);
            }

            /// Walks down a [WitsFlowField], also after its goals change, until another order.
            #[func]
            fn follow_flow_field(&self, field: Variant) {
                self.edit().follow_flow_field(&field);
            }

            /// Drops its order and leaves the parent to you.
            #[func]
            fn stop(&self) {
                self.edit().stop(Status::Idle);
            }

            /// Why it moves or stands: one of the `STATUS_` constants.
            #[func]
            fn get_status(&self) -> i64 {
                self.mover.borrow().agent.status() as i64
            }

            /// Whether the status is [constant STATUS_MOVING].
            #[func]
            fn is_moving(&self) -> bool {
                self.get_status() == Self::STATUS_MOVING
            }

            /// Whether the status is [constant STATUS_ARRIVED].
            #[func]
            fn has_arrived(&self) -> bool {
                self.get_status() == Self::STATUS_ARRIVED
            }

            /// The velocity that it chose in the last physics tick, without gravity.
            #[func]
            fn get_velocity(&self) -> $Vector {
                $Space::from_core(self.mover.borrow().agent.velocity())
            }

            /// The node that it follows, or null.
            #[func]
            fn get_target(&self) -> Option<Gd<$Node>> {
                self.mover.borrow().target()?.try_cast().ok()
            }

            /// Where its goal is, or last was.
            #[func]
            fn get_target_position(&self) -> $Vector {
                $Space::from_core(self.mover.borrow().goal)
            }

            /// The rest of its way, from the parent on. On a flow field, only the next stretch.
            #[func]
            fn get_current_path(&self) -> $Points {
                self.mover.borrow().path().into_iter().map($Space::from_core).collect()
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                self.mover.borrow().warnings(self.base().get_parent())
            }

            #[func]
            fn get_speed(&self) -> f64 {
                widen(self.mover.borrow().agent.settings.speed)
            }

            #[func]
            fn set_speed(&mut self, value: f64) {
                self.set_number("speed", value, 0.0, LARGEST, |m| &mut m.agent.settings.speed);
            }

            #[func]
            fn get_acceleration(&self) -> f64 {
                widen(self.mover.borrow().agent.settings.acceleration)
            }

            #[func]
            fn set_acceleration(&mut self, value: f64) {
                self.set_number("acceleration", value, 0.0, LARGEST, |m| &mut m.agent.settings.acceleration);
            }

            #[func]
            fn get_stop_distance(&self) -> f64 {
                widen(self.mover.borrow().agent.settings.stop_distance)
            }

            #[func]
            fn set_stop_distance(&mut self, value: f64) {
                self.set_number("stop_distance", value, 0.0, LARGEST, |m| &mut m.agent.settings.stop_distance);
            }

            #[func]
            fn get_radius(&self) -> f64 {
                widen(self.mover.borrow().agent.settings.radius)
            }

            #[func]
            fn set_radius(&mut self, value: f64) {
                self.set_number("radius", value, 0.001, LARGEST, |m| &mut m.agent.settings.radius);
            }

            #[func]
            fn get_stuck_time(&self) -> f64 {
                widen(self.mover.borrow().agent.settings.stuck_time)
            }

            #[func]
            fn set_stuck_time(&mut self, value: f64) {
                self.set_number("stuck_time", value, 0.0, LARGEST, |m| &mut m.agent.settings.stuck_time);
            }

            #[func]
            fn get_turn_speed(&self) -> f64 {
                widen(self.mover.borrow().turn_speed)
            }

            #[func]
            fn set_turn_speed(&mut self, value: f64) {
                self.set_number("turn_speed", value, 0.0, LARGEST, |m| &mut m.turn_speed);
            }

            #[func]
            fn get_facing_offset(&self) -> f64 {
                widen(self.mover.borrow().facing_offset)
            }

            #[func]
            fn set_facing_offset(&mut self, value: f64) {
                self.set_number("facing_offset", value, -360.0, 360.0, |m| &mut m.facing_offset);
            }

            #[func]
            fn get_keep_apart(&self) -> bool {
                self.mover.borrow().agent.settings.keep_apart
            }

            #[func]
            fn set_keep_apart(&mut self, value: bool) {
                self.edit().agent.settings.keep_apart = value;
            }

            #[func]
            fn get_allow_partial_path(&self) -> bool {
                self.mover.borrow().agent.settings.allow_partial_path
            }

            #[func]
            fn set_allow_partial_path(&mut self, value: bool) {
                let mut mover = self.edit();
                if std::mem::replace(&mut mover.agent.settings.allow_partial_path, value) != value {
                    mover.agent.replan();
                }
            }

            #[func]
            fn get_move_parent(&self) -> bool {
                self.mover.borrow().move_parent
            }

            #[func]
            fn set_move_parent(&mut self, value: bool) {
                let mut mover = self.edit();
                if std::mem::replace(&mut mover.move_parent, value) != value {
                    mover.let_go();
                    refresh_warnings(mover.node);
                }
            }

            #[func]
            fn get_navigation(&self) -> i64 {
                self.mover.borrow().navigation as i64
            }

            #[func]
            fn set_navigation(&mut self, value: i64) {
                if let Some(index) = number(self.id(), "navigation", value as f64, 0.0, 3.0) {
                    self.edit().navigation = NAVIGATIONS[index as usize];
                }
            }

            #[func]
            fn get_nav_grid(&self) -> Option<Gd<$NavGrid>> {
                let grid = self.mover.borrow().nav_grid.as_ref().map(GridSource::to_variant);
                grid?.try_to().ok()
            }

            /// Sets [member nav_grid].
            #[func]
            fn set_nav_grid(&mut self, value: Variant) {
                if value.try_to::<Option<Gd<$NavGrid>>>().is_err() {
                    let wanted = concat!("a ", stringify!($NavGrid), ", or null");
                    return complain(self.id(), wrong_type("nav_grid", &value, wanted));
                }
                self.edit().nav_grid = GridSource::read(&value);
            }

            #[func]
            fn get_pathfinder(&self) -> Variant {
                self.mover.borrow().pathfinder()
            }

            #[func]
            fn set_pathfinder(&mut self, value: Variant) {
                let old = self.edit().set_pathfinder(&value);
                drop(old);
            }

            #[func]
            fn get_navigation_layers(&self) -> i64 {
                self.mover.borrow().navigation_layers.into()
            }

            #[func]
            fn set_navigation_layers(&mut self, value: i64) {
                if let Some(bits) = layer_bits(self.id(), "navigation_layers", value) {
                    let mut mover = self.edit();
                    mover.navigation_layers = bits;
                    mover.agent.replan();
                }
            }

            $($methods)*
        }

        links!($Class: nav_grid: $NavGrid);

        impl $Class {
            fn id(&self) -> InstanceId {
                self.mover.borrow().node
            }

            fn edit(&self) -> RefMut<'_, Mover> {
                self.mover.borrow_mut()
            }

            fn set_number(&self, name: &str, value: f64, min: f64, max: f64, field: fn(&mut Mover) -> &mut f32) {
                if let Some(value) = number(self.id(), name, value, min, max) {
                    *field(&mut self.edit()) = value;
                    refresh_warnings(self.id());
                }
            }
        }
    };
}

mover! {
    /// Walks its parent, a CharacterBody2D or any Node2D, to a position or after a node.
    ///
    /// Add it and call [method move_to] or [method follow]. It finds the [WitsNavGrid2D] or the
    /// navigation mesh of its world, goes around walls and other movers, and says when it arrives.
    WitsMover2D: Two, Space2D, Node2D, WitsNavGrid2D,
    Vector2, PackedVector2Array, flags_2d_navigation, "px", 500.0;
    fields {}
    methods {}
}

mover! {
    /// Walks its parent, a CharacterBody3D or any Node3D, to a position or after a node.
    ///
    /// Add it and call [method move_to] or [method follow]. It finds the [WitsNavGrid3D] or the
    /// navigation mesh of its world, goes around walls and other movers, and says when it arrives.
    WitsMover3D: Three, Space3D, Node3D, WitsNavGrid3D,
    Vector3, PackedVector3Array, flags_3d_navigation, "m", 20.0;
    fields {
        /// Lets a CharacterBody3D fall while this mover moves it.
        #[export]
        #[var(get, set)]
        use_gravity: PhantomVar<bool>,
    }
    methods {
        #[func]
        fn get_use_gravity(&self) -> bool {
            self.mover.borrow().use_gravity
        }

        #[func]
        fn set_use_gravity(&mut self, value: bool) {
            self.edit().use_gravity = value;
        }
    }
}

/// Gives a script back the 0.4 that it set, and not 0.4000000059604645.
fn widen(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
