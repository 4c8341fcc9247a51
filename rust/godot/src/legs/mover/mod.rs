//! `WitsMover2D` and `WitsMover3D`.

mod batch;
mod body;
mod classes;
mod notices;
mod number;
mod planners;
mod seat;
mod targets;
mod ways;

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec3, Vec3Swizzles};
use godot::classes::object::ConnectFlags;
use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use wits_core::movement::{Agent, Settings, Status};
use wits_core::nav::graph::Graph;

pub(super) use batch::{physics_tick, shut_down};

use self::notices::Patience;
use self::number::Number;
use super::dimension::{Dimension, complain, wrong_type};
use super::flow_field::{SharedFlow, WitsFlowField};
use super::graph::WitsGraphPathfinder;
use super::level::GridSource;
use crate::arguments::live;

/// An order that comes within this many seconds of the last one of its kind only updates it.
const REPEAT_TIME: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
enum Navigation {
    Auto,
    Grid,
    Navmesh,
    Straight,
}

#[derive(Clone)]
enum Order {
    None,
    Point(Vec3),
    Follow(InstanceId),
    Flow(SharedFlow),
}

enum Pathfinder {
    Grid(GridSource),
    Graph(Gd<WitsGraphPathfinder>, Rc<RefCell<Graph>>),
}

type SharedMover = Rc<RefCell<Mover>>;

/// A mover of either dimension. No script runs while it is borrowed.
struct Mover {
    dimension: Dimension,
    node: InstanceId,
    agent: Agent,
    _number: Number,
    order: Order,
    /// The last order, kept after it has ended, and the seconds since it was given.
    last_order: Order,
    order_age: f32,
    /// The last order only repeated the one before, and no signal has come since.
    is_unanswered: bool,
    /// It took the navmesh outside a nav grid, and keeps to it while it crosses that grid.
    keeps_to_navmesh: bool,
    patience: Patience,
    navigation: Navigation,
    nav_grid: Option<GridSource>,
    pathfinder: Option<Pathfinder>,
    navigation_layers: u32,
    move_parent: bool,
    use_gravity: bool,
    /// Degrees a second.
    turn_speed: f32,
    facing_offset: f32,
    /// Counts entries into the tree and exits, so that the batch can tell when its seat is void.
    visit: u32,
    can_process: bool,
    /// The parent, while this mover is the one who last set its velocity.
    driving: Option<InstanceId>,
    /// Where the parent and the goal were in the last tick.
    position: Vec3,
    goal: Vec3,
}

impl Mover {
    fn new(dimension: Dimension, node: InstanceId) -> SharedMover {
        let number = Number::next();
        let (speed, stop_distance, radius) = match dimension {
            Dimension::Two => (100.0, 4.0, 8.0),
            Dimension::Three => (4.0, 0.25, 0.5),
        };
        let settings = Settings {
            speed,
            acceleration: 0.0,
            stop_distance,
            radius,
            keep_apart: true,
            allow_partial_path: true,
            stuck_time: 2.0,
        };
        Rc::new(RefCell::new(Self {
            dimension,
            node,
            agent: Agent::new(number.get(), settings),
            _number: number,
            order: Order::None,
            last_order: Order::None,
            order_age: f32::INFINITY,
            is_unanswered: false,
            keeps_to_navmesh: false,
            patience: Patience::default(),
            navigation: Navigation::Auto,
            nav_grid: None,
            pathfinder: None,
            navigation_layers: 1,
            move_parent: true,
            use_gravity: true,
            turn_speed: 720.0,
            facing_offset: 0.0,
            visit: 0,
            can_process: true,
            driving: None,
            position: Vec3::ZERO,
            goal: Vec3::ZERO,
        }))
    }

    fn give(&mut self, order: Order) {
        let settings = &self.agent.settings;
        let near = |a: Vec3, b: Vec3, distance: f32| a.xz().distance(b.xz()) <= distance;
        let resting = self.agent.status() == Status::Arrived;
        let repeated = self.order_age <= REPEAT_TIME
            && match (&self.last_order, &order) {
                (Order::Point(old), Order::Point(new)) if resting => {
                    let within = settings.stop_distance + settings.radius * 0.5;
                    *old == *new || near(self.position, *new, within)
                }
                (Order::Point(old), Order::Point(new)) if self.agent.status() == Status::NoPath => {
                    near(*old, *new, settings.radius * 0.5)
                }
                (Order::Point(old), Order::Point(new)) => near(*old, *new, settings.radius * 4.0),
                (Order::Follow(old), Order::Follow(new)) => old == new,
                (Order::Flow(old), Order::Flow(new)) => Rc::ptr_eq(old, new),
                _ => false,
            };
        if !repeated {
            self.agent.start();
        }
        self.is_unanswered = repeated;
        self.goal = match order {
            Order::Point(point) => point,
            Order::Follow(target) if !repeated => {
                (self.dimension.frame_of(target)).map_or(self.goal, |frame| frame.origin)
            }
            _ => self.goal,
        };
        (self.last_order, self.order, self.order_age) = (order.clone(), order, 0.0);
    }

    /// A repeated order gets no second signal. But once the repeats have ended, one who awaits
    /// that signal must not wait for ever.
    fn owed_signal(&mut self, delta: f32) -> Option<&'static str> {
        if self.order_age < delta * 1.5 || !std::mem::take(&mut self.is_unanswered) {
            return None;
        }
        let signal = match (self.agent.status(), &self.order) {
            (Status::Arrived, _) | (Status::Crowded, Order::None) => "arrived",
            (Status::NoPath, _) => "path_failed",
            _ => return None,
        };
        let node = live::<Node>(self.node)?;
        let is_await = |connection: VarDictionary| {
            let flags = connection.get_or_nil("flags").try_to::<ConnectFlags>();
            flags.is_ok_and(|flags| flags.is_set(ConnectFlags::ONE_SHOT))
        };
        let connections = node.get_signal_connection_list(signal);
        connections.iter_shared().any(is_await).then_some(signal)
    }

    fn follow(&mut self, target: &Variant) {
        let id = match self.dimension {
            Dimension::Two => target.try_to().map(|it: Gd<Node2D>| it.instance_id()),
            Dimension::Three => target.try_to().map(|it: Gd<Node3D>| it.instance_id()),
        };
        let Ok(id) = id else {
            let wanted = format!("a Node{}", self.dimension.suffix());
            return complain(self.node, wrong_type("target", target, &wanted));
        };
        self.give(Order::Follow(id));
    }

    fn follow_flow_field(&mut self, field: &Variant) {
        match field.try_to::<Gd<WitsFlowField>>() {
            Ok(field) => self.give(Order::Flow(field.bind().flow())),
            Err(_) => complain(self.node, wrong_type("field", field, "a WitsFlowField")),
        }
    }

    fn stop(&mut self, status: Status) {
        (self.order, self.last_order) = (Order::None, Order::None);
        self.agent.stop(status);
        self.let_go();
    }

    /// Takes back the velocity that it gave a character body. It does so at once, so that the
    /// game can set its own right after.
    fn let_go(&mut self) {
        let Some(parent) = self.driving.take() else {
            return;
        };
        if let Ok(mut body) = Gd::<CharacterBody3D>::try_from_instance_id(parent) {
            let fall = body.get_velocity().y * f32::from(body::is_grounded(&body));
            body.set_velocity(Vector3::UP * fall);
        } else if let Ok(mut body) = Gd::<CharacterBody2D>::try_from_instance_id(parent) {
            body.set_velocity(Vector2::ZERO);
        }
    }

    /// Returns the one that it replaces, which may run a script when it is dropped.
    fn set_pathfinder(&mut self, value: &Variant) -> Option<Pathfinder> {
        let graph = value.try_to::<Gd<WitsGraphPathfinder>>().ok();
        let graph = graph.map(|graph| Pathfinder::Graph(graph.clone(), graph.bind().graph()));
        let grid = GridSource::read(value).filter(|grid| matches!(grid, GridSource::Painted(_)));
        let pathfinder = graph.or(grid.map(Pathfinder::Grid));
        if pathfinder.is_none() && !value.is_nil() {
            let wanted = "a WitsGraphPathfinder or a WitsGridPathfinder";
            complain(self.node, wrong_type("pathfinder", value, wanted));
            return None;
        }
        self.agent.replan();
        std::mem::replace(&mut self.pathfinder, pathfinder)
    }

    fn pathfinder(&self) -> Variant {
        match &self.pathfinder {
            Some(Pathfinder::Grid(grid)) => grid.to_variant(),
            Some(Pathfinder::Graph(graph, _)) => graph.to_variant(),
            None => Variant::nil(),
        }
    }

    fn target(&self) -> Option<Gd<Node>> {
        match self.order {
            Order::Follow(target) => live(target),
            _ => None,
        }
    }

    /// From the parent on, at its height where the mover does not change that.
    fn path(&self) -> Vec<Vec3> {
        let route = self.agent.route();
        if route.is_empty() || matches!(self.order, Order::None) {
            return Vec::new();
        }
        [&[self.position], route].concat()
    }
}
