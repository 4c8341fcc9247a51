//! One mover's share of a tick.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec2;
use godot::prelude::*;
use wits_core::movement::{Crowd, Event, Goal, Ground, Status, Tick};

use super::batch::enter_tree;
use super::body::{Addresses, Body, Motion};
use super::planners::{Navmesh, OnGraph, OnNavmesh};
use super::targets::Targets;
use super::ways::{Foothold, Grounds, Way, choose_way};
use super::{Mover, Navigation, Order, Pathfinder, SharedMover, notices};
use crate::arguments::live;
use crate::legs::dimension::{Dimension, complain, is_sane};

/// Counts the times that any mover has entered or left a tree.
pub static COMINGS_AND_GOINGS: AtomicU64 = AtomicU64::new(0);

/// A mover's place in a world, for one visit to the tree.
pub(super) struct Seat {
    pub mover: SharedMover,
    visit: u32,
    /// [`COMINGS_AND_GOINGS`] when the visit was last known to go on.
    confirmed: u64,
    pub addresses: Addresses,
    body: Body,
    grid: Option<Foothold>,
    lift: Option<f32>,
    is_new: bool,
    /// In this tick: what it walks on, if it has an order.
    pub way: Option<Way>,
    /// Where its target is in [`Targets`], while that holds.
    target: usize,
    pub motion: Option<Motion>,
    signal: Option<&'static str>,
    warning: Option<&'static str>,
}

impl Seat {
    pub fn new(mover: SharedMover, visit: u32) -> Option<(InstanceId, Self)> {
        let state = mover.borrow();
        let (id, dimension) = (state.node, state.dimension);
        let node = live::<Node>(id).filter(|_| state.visit == visit)?;
        drop(state);
        let confirmed = COMINGS_AND_GOINGS.load(Ordering::Relaxed);
        let Some(body) = Body::new(dimension, node.get_parent()?) else {
            let class = format!("Node{}", dimension.suffix());
            complain(
                id,
                format!("it moves its parent, which is no {class}. Put it under one."),
            );
            return None;
        };
        let seat = Self {
            mover,
            visit,
            confirmed,
            addresses: Addresses::of(&body),
            body,
            grid: None,
            lift: None,
            is_new: true,
            way: None,
            target: 0,
            motion: None,
            signal: None,
            warning: None,
        };
        Some((dimension.world_of(&node)?, seat))
    }

    /// While this holds, the mover and its parent are alive and inside the tree.
    pub fn is_taken(&self) -> bool {
        still_goes_on(&self.mover, self.visit, self.confirmed)
    }

    pub fn check_world(&self, world: InstanceId) {
        let mover = self.mover.borrow();
        let (node, can_process) = (live(mover.node), mover.can_process);
        let moved = node.is_some_and(|node| mover.dimension.world_of(&node) != Some(world));
        drop(mover);
        if moved {
            enter_tree(&self.mover, can_process);
        }
    }

    pub fn read(
        &mut self,
        delta: f32,
        anyone_walks: bool,
        grounds: &Grounds<impl FnOnce() -> Option<Navmesh>>,
        crowd: &mut Crowd,
        targets: &mut Targets,
    ) {
        let mover = &mut *self.mover.borrow_mut();
        if mover.visit != self.visit {
            return;
        }
        self.confirmed = COMINGS_AND_GOINGS.load(Ordering::Relaxed);
        if !mover.can_process {
            return;
        }
        mover.order_age += delta;
        self.signal = mover.owed_signal(delta);
        let is_new = std::mem::take(&mut self.is_new);
        let Some(position) = anyone_walks
            .then(|| self.body.read())
            .flatten()
            .filter(|at| is_sane(*at))
        else {
            return;
        };
        mover.position = position;
        if mover.agent.settings.keep_apart {
            crowd.add(mover.agent.body(position));
        }
        if matches!(mover.order, Order::None) {
            return;
        }
        let way = match choose_way(mover, grounds, &mut self.grid) {
            // A navigation region that came with this mover joins its map after this tick.
            Way::Open if is_new && mover.navigation == Navigation::Auto => Way::Pending,
            way => way,
        };
        self.way = Some(way);
        mover.keeps_to_navmesh = way == Way::Navmesh;
        if let Order::Follow(target) = mover.order {
            if mover.agent.is_held() && self.body.has_bumped_into(target) {
                (mover.agent).touch_goal((mover.goal - position).with_y(0.0).length());
            }
            let grid = self.grid.as_ref().filter(|_| way == Way::Grid);
            self.target = targets.follow(target, self.target, position, mover.dimension, grid);
        }
    }

    pub fn think(
        &mut self,
        way: Way,
        navmesh: Option<Navmesh>,
        delta: f32,
        crowd: &Crowd,
        targets: &Targets,
        searches: &mut u32,
    ) {
        let mover = &mut *self.mover.borrow_mut();
        let grid = self.grid.as_ref().filter(|_| way == Way::Grid);
        let order = mover.order.clone();
        let (mut flow, mut pending) = (None, way == Way::Pending);
        let goal = match (&order, grid) {
            (Order::None, _) => return,
            (Order::Point(point), _) => Goal::Point(*point),
            (Order::Follow(id), _) => match targets.goal(self.target, grid) {
                Some(goal) => goal,
                None => return self.signal = lose(mover, *id),
            },
            (Order::Flow(shared), Some(Foothold { map, footing, .. }))
                if shared.borrow().has_goals() =>
            {
                Goal::Field(flow.insert(shared.borrow_mut()).field_on(map, footing))
            }
            (Order::Flow(_), _) => {
                pending = true;
                Goal::Point(mover.position)
            }
        };
        if mover.agent.status() == Status::TargetLost {
            mover.agent.start();
        }
        let settings = mover.agent.settings;
        let graph = match &mover.pathfinder {
            Some(Pathfinder::Graph(_, graph)) => Some(graph.borrow()),
            _ => None,
        };
        let mut on_graph = graph.as_deref().map(OnGraph);
        let mut on_navmesh = navmesh.map(|mesh| OnNavmesh {
            mesh,
            layers: mover.navigation_layers,
            tolerance: settings.radius * 1.5 + settings.stop_distance,
            lift: &mut self.lift,
        });
        let ground = match (grid, &mut on_navmesh, &mut on_graph) {
            _ if pending => Ground::Pending,
            (Some(Foothold { map, footing, .. }), ..) => Ground::Grid(map, footing),
            (_, Some(planner), _) => Ground::Planned(planner),
            (_, _, Some(planner)) => Ground::Planned(planner),
            _ => Ground::Open,
        };
        let mut tick = Tick {
            delta,
            position: mover.position,
            grounded: !matches!(ground, Ground::Planned(_)) || self.body.is_grounded(),
            solid: self.body.character().is_some(),
            ground,
            crowd,
            searches,
        };
        let event = mover.agent.step(goal, &mut tick);
        drop(graph);
        mover.goal = goal.place().unwrap_or(mover.goal);
        self.signal = match event {
            Some(Event::Arrived) => Some("arrived"),
            Some(Event::NoPath) => Some("path_failed"),
            Some(Event::Stuck) => Some("stuck"),
            None => self.signal,
        };
        self.warning = mover.watch_waiting(way);
        let arrived = event == Some(Event::Arrived) || mover.agent.status() == Status::Arrived;
        if matches!(order, Order::Point(_)) && arrived {
            mover.order = Order::None;
            mover.agent.finish();
            return mover.let_go();
        }
        if mover.move_parent {
            mover.driving = self.body.character();
            let facing = mover.agent.facing();
            // Seen from above, a positive angle turns the other way in 3D than on the screen.
            let hand = if mover.dimension == Dimension::Two {
                -1.0
            } else {
                1.0
            };
            self.motion = Some(Motion {
                velocity: mover.agent.velocity(),
                facing: match mover.facing_offset {
                    0.0 => facing,
                    offset => Vec2::from_angle(offset.to_radians() * hand).rotate(facing),
                },
                most_turn: mover.turn_speed.to_radians() * delta,
                use_gravity: mover.use_gravity,
            });
        }
    }

    pub fn write(&mut self, delta: f32) {
        let still_here = || still_goes_on(&self.mover, self.visit, self.confirmed);
        if let Some(motion) = self.motion.take().filter(|_| still_here()) {
            self.body.write(motion, delta, still_here);
        }
    }

    pub fn emit(&mut self) {
        if let Some(warning) = self.warning.take() {
            let node = self.mover.borrow().node;
            notices::warn(node, warning);
        }
        let Some(signal) = self.signal.take().filter(|_| self.is_taken()) else {
            return;
        };
        let mut mover = self.mover.borrow_mut();
        // An earlier handler has given it a new order, which this news is not about.
        if mover.order_age == 0.0 || mover.agent.status() == Status::Idle {
            return;
        }
        mover.is_unanswered = false;
        // An order from a handler is a new one, even to the same place.
        let (node, age) = (
            mover.node,
            std::mem::replace(&mut mover.order_age, f32::INFINITY),
        );
        drop(mover);
        if let Some(mut node) = live::<Node>(node) {
            node.emit_signal(signal, &[]);
        }
        let mut mover = self.mover.borrow_mut();
        mover.order_age = mover.order_age.min(age);
    }
}

/// Stops for a target that is out of the tree, and gives up one that is freed.
fn lose(mover: &mut Mover, target: InstanceId) -> Option<&'static str> {
    let known = mover.agent.status() == Status::TargetLost;
    mover.stop(Status::TargetLost);
    if target.lookup_validity() {
        (mover.order, mover.last_order) = (Order::Follow(target), Order::Follow(target));
    }
    (!known).then_some("target_lost")
}

/// Looking at a mover is a cache miss, which is spared while none has come or gone.
fn still_goes_on(mover: &SharedMover, visit: u32, confirmed: u64) -> bool {
    confirmed == COMINGS_AND_GOINGS.load(Ordering::Relaxed) || mover.borrow().visit == visit
}
