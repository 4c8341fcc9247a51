//! A mover's orders, and the signals that answer them.

mod cells;
mod distance;
mod ground;
mod news;
mod orders;
mod outcome;
mod overrides;
mod side;
mod stride;

use std::collections::VecDeque;
use std::time::Instant;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground::GroundChoice;
use super::{
    Crowd, Event, Goal, Ground, GroundKind, MeshMemory, Motion, Motor, Navigation, Navmesh,
    OnGraph, OnNavmesh, Searches, Settings, Shape, Status, Targets, Tick, Turning, WaitTimer,
};
use crate::nav::flow_goals::FlowGoals;
use crate::nav::graph::Graph;

pub use orders::{Order, Progress, Ticket};
pub use overrides::{FaceTarget, Overrides};

/// What one step of a mover may use.
pub struct Surroundings<'a> {
    pub delta: f32,
    /// The body's height is not the mover's to change, as in 2D or under gravity.
    pub grounded: bool,
    /// The body may be unable to pass through others.
    pub solid: bool,
    /// The body is under gravity, and has no floor under it.
    pub in_air: bool,
    pub crowd: &'a Crowd,
    pub targets: &'a Targets,
    pub searches: &'a mut Searches,
    /// It is needed on [`GroundKind::Navmesh`].
    pub navmesh: Option<&'a dyn Navmesh>,
    /// It is needed on [`GroundKind::Graph`].
    pub graph: Option<&'a Graph>,
    /// It is needed for an [`Order::Flow`].
    pub flow: Option<&'a mut FlowGoals>,
}

/// What the host is to do with the body after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Nothing,
    Move(Motion),
    /// The mover has stopped driving, so the velocity that it gave the body must be taken back.
    Release,
}

/// An event that the game is being told. Give it to [`Mover::end_signal`] after the handlers.
#[must_use]
pub struct Signal {
    pub event: Event,
    /// It was told before the order was repeated, so it is only for a script that awaits it.
    pub is_owed: bool,
    /// The same for the order's result.
    pub owed_result: Option<bool>,
    order_age: f32,
}

/// One mover, without its body.
///
/// Each tick has these passes over the movers of a world:
/// 1. [`Self::begin_tick`], [`Self::stand_at`], [`Self::choose_ground`] and [`Self::join_followers`].
/// 2. [`Crowd::index`] and [`Targets::spread`], once for the world.
/// 3. [`Self::step`] in the order of the search budget, and then [`Targets::forget_unfollowed`].
/// 4. [`Self::take_long_wait`], [`Self::begin_signal`], [`Self::take_result`] and
///    [`Self::end_signal`].
pub struct Mover<F> {
    pub motor: Motor,
    pub navigation: Navigation,
    pub turning: Turning,
    pub shape: Shape,
    /// It steers its shape, and aims this far beside its goal so that its origin ends there.
    pub goal_shift: Vec2,
    /// The body falls, so it is only ever on the floor that it stands on.
    pub is_under_gravity: bool,
    /// The host wants to look at it after every tick.
    pub is_watched: bool,
    order: Option<Order<F>>,
    outcome: outcome::Outcome,
    /// Its last route was on a navmesh or a graph.
    has_route_heights: bool,
    /// The order came from a script or a task, and was not stopped.
    is_own: bool,
    results: orders::Results,
    /// The points after the order's. Only a queued walk has the list.
    #[expect(
        clippy::box_collection,
        reason = "it keeps the movers of a horde small"
    )]
    waypoints: Option<Box<VecDeque<Vec3>>>,
    has_passed_waypoint: bool,
    overlay: Option<Box<overrides::Overlay<F>>>,
    /// Only a platformer has it.
    side: Option<Box<side::Side>>,
    /// The last order, kept after it has ended, and the seconds since it was given.
    last_order: Option<Order<F>>,
    order_age: f32,
    /// The last order only repeated the one before, and no signal has come since.
    is_unanswered: bool,
    /// Where the body and the goal were in the last tick.
    position: Vec3,
    goal: Vec3,
    /// The point of an [`Order::Point`] in the coordinates of its grid, with which it moves.
    goal_on_map: Option<Vec3>,
    choice: GroundChoice,
    /// What it walks on in this tick, until it has stepped.
    ground: Option<GroundKind>,
    mesh_memory: MeshMemory,
    /// The ticks that have begun since it entered its world.
    ticks_in_world: u32,
    stride: stride::Stride,
    /// Where its target is in [`Targets`].
    target_place: usize,
    event: Option<Event>,
    is_event_owed: bool,
    wait: WaitTimer,
    long_wait: Option<GroundKind>,
}

impl<F: Clone + PartialEq> Default for Mover<F> {
    fn default() -> Self {
        Self::new(Settings::default(), Turning::default())
    }
}

impl<F: Clone + PartialEq> Mover<F> {
    /// Give it a number with [`Motor::set_id`] before it joins a crowd.
    pub fn new(settings: Settings, turning: Turning) -> Self {
        Self {
            motor: Motor::new(0, settings),
            navigation: Navigation::Auto,
            turning,
            shape: Shape::default(),
            goal_shift: Vec2::ZERO,
            is_under_gravity: false,
            is_watched: false,
            order: None,
            outcome: outcome::Outcome::default(),
            has_route_heights: false,
            is_own: false,
            results: orders::Results::default(),
            waypoints: None,
            has_passed_waypoint: false,
            overlay: None,
            side: None,
            last_order: None,
            order_age: f32::INFINITY,
            is_unanswered: false,
            position: Vec3::ZERO,
            goal: Vec3::ZERO,
            goal_on_map: None,
            choice: GroundChoice::default(),
            ground: None,
            mesh_memory: MeshMemory::default(),
            ticks_in_world: 0,
            stride: stride::Stride::default(),
            target_place: 0,
            event: None,
            is_event_owed: false,
            wait: WaitTimer::default(),
            long_wait: None,
        }
    }

    /// Whether it is its turn for work that is done once in `interval` ticks. It goes by the mover's
    /// own age, so that a restarted scene plays the same.
    #[inline]
    pub fn has_turn(&self, interval: u32) -> bool {
        (self.ticks_in_world.wrapping_add(self.motor.id())).is_multiple_of(interval)
    }

    /// Where its goal is, or last was.
    pub fn goal(&self) -> Vec3 {
        self.goal
    }

    /// The rest of its way, from the body on.
    pub fn path(&self) -> Vec<Vec3> {
        if let Some(side) = self.side.as_ref().filter(|_| self.order.is_some()) {
            return side.path(self.position);
        }
        let route = self.motor.route();
        if route.steps().is_empty() || self.order.is_none() {
            return Vec::new();
        }
        std::iter::once(self.position)
            .chain(route.points().map(|at| self.motor.placement().to_world(at)))
            .collect()
    }

    /// Tells where a new target is, which a tick would only find after choosing the ground.
    pub fn expect_goal_at(&mut self, place: Option<Vec3>) {
        self.goal = place.unwrap_or(self.goal);
    }

    /// Forgets what it knew of the place where it was. Its order goes on.
    pub fn enter_world(&mut self) {
        self.motor.replan();
        self.break_stride();
        (self.ticks_in_world, self.mesh_memory) = (0, MeshMemory::default());
        (self.ground, self.event, self.long_wait) = (None, None, None);
    }

    /// `is_awaited` tells whether a script waits for one such event. It is seldom called.
    pub fn begin_tick(&mut self, delta: f32, is_awaited: impl FnOnce(Event) -> bool) {
        self.order_age += delta;
        self.ticks_in_world = self.ticks_in_world.saturating_add(1);
        self.ground = None;
        self.event = self.owed_event(delta).filter(|event| is_awaited(*event));
        self.is_event_owed = self.event.is_some();
        if self.overlay.is_some() {
            self.choose_order();
        }
    }

    /// Notes where the body is, and shows it to the crowd.
    pub fn stand_at(&mut self, position: Vec3, crowd: &mut Crowd) {
        self.position = position;
        self.move_with_grid();
        if self.motor.settings.keep_apart {
            self.motor.set_shape(&self.shape);
            crowd.add(self.motor.body(position));
        }
    }

    /// All that a paused mover does in a tick: the crowd sees a body that stands still.
    pub fn stand_paused(&self, position: Vec3, crowd: &mut Crowd) {
        if self.motor.settings.keep_apart {
            crowd.add(self.motor.body(position).frozen());
        }
    }

    /// Counts it among the followers of its target, if it has one. `locate` tells where a target
    /// is, and `has_bumped_into` whether the body touched it in its last move.
    pub fn join_followers(
        &mut self,
        targets: &mut Targets,
        locate: impl FnOnce(i64) -> Option<Vec3>,
        has_bumped_into: impl FnOnce(i64) -> bool,
    ) {
        let Some(Order::Follow(target)) = self.order else {
            return;
        };
        if self.motor.is_held() && has_bumped_into(target) {
            self.motor
                .touch_goal((self.goal - self.position).xz().length());
        }
        let grid = (self.choice.grid()).filter(|_| self.motor.cell_walk.is_none());
        self.target_place = targets.follow(target, self.target_place, self.position, locate, grid);
    }

    /// Works out this tick's motion. `exists` tells whether a target that is missing may return.
    pub fn step(&mut self, mut around: Surroundings, exists: impl FnOnce(i64) -> bool) -> Action {
        let Some(kind) = self.ground.take() else {
            return Action::Nothing;
        };
        let Some(order) = &self.order else {
            return self.make_way(kind, &mut around);
        };
        if *order == Order::Hold || self.stands_still() {
            return self.stand(around.delta);
        }
        let is_to_point = matches!(order, Order::Point(_));
        let lacks_goals = matches!(order, Order::Flow(_))
            && (around.flow.as_ref()).is_none_or(|flow| flow.goals().is_empty());
        self.motor.passes_goal = self.waypoints.as_ref().is_some_and(|it| !it.is_empty());
        let Some(event) = self.run_motor(kind, &mut around) else {
            let may_return = matches!(self.order, Some(Order::Follow(target)) if exists(target));
            return self.lose_target(may_return);
        };
        let mut event = self.judge(event, kind, around.in_air, around.delta);
        if event == Some(Event::Arrived) && self.waypoints.is_some() {
            event = self.pass_waypoint(kind, &mut around);
        }
        if let Some(event) = event {
            self.announce(event);
        }
        let status = self.status();
        let lacks_ground = status == Status::Waiting
            && matches!(kind, GroundKind::Pending | GroundKind::Navmesh)
            && !lacks_goals;
        self.long_wait = self.wait.tick(lacks_ground, Instant::now).then_some(kind);
        let has_arrived = event == Some(Event::Arrived) || status == Status::Arrived;
        // A piece on a board must not go on by itself, in another's turn.
        let gives_up = status == Status::NoPath && self.motor.cell_walk.is_some();
        if (has_arrived || gives_up) && is_to_point {
            (self.order, self.waypoints) = (None, None);
            self.motor.finish();
            return Action::Release;
        }
        Action::Move(
            self.turning
                .motion(self.motor.velocity(), self.motor.facing(), around.delta),
        )
    }

    /// Its step without an order.
    fn make_way(&mut self, kind: GroundKind, around: &mut Surroundings) -> Action {
        let was_aside = self.motor.is_aside();
        self.run_motor(kind, around);
        let (velocity, facing) = (self.motor.velocity(), self.motor.facing());
        match (was_aside, self.motor.is_aside()) {
            (_, true) => Action::Move(self.turning.motion(velocity, facing, around.delta)),
            (true, false) => Action::Release,
            (false, false) => Action::Nothing,
        }
    }

    /// Returns the motor's event, or `None` when its target is missing.
    #[inline]
    fn run_motor(&mut self, kind: GroundKind, around: &mut Surroundings) -> Option<Option<Event>> {
        let grid = self.choice.grid();
        let goal = match self.order {
            None => Some(Goal::Point(self.position)),
            Some(Order::Point(point)) => Some(Goal::Point(point)),
            Some(Order::Hold) => None,
            Some(Order::Follow(_)) => Some(around.targets.goal(self.target_place, grid)?),
            Some(Order::Flow(_)) => {
                let flow = around
                    .flow
                    .as_deref_mut()
                    .filter(|flow| !flow.goals().is_empty());
                flow.zip(grid).map(|(flow, grid)| {
                    Goal::Field(flow.field_to_walk(&grid.map, &grid.walkable_area))
                })
            }
        };
        if matches!(self.motor.status(), Status::TargetLost | Status::Holding) {
            self.motor.start();
        }
        let (mut on_navmesh, mut on_graph);
        let ground = match (kind, grid, around.navmesh, around.graph) {
            _ if goal.is_none() => Ground::Pending,
            (GroundKind::Grid, Some(grid), ..) => Ground::Grid(&grid.map, &grid.walkable_area),
            (GroundKind::Navmesh, _, Some(mesh), _) => {
                on_navmesh = OnNavmesh::new(mesh, &self.motor.settings, &mut self.mesh_memory);
                Ground::Planned(&mut on_navmesh)
            }
            (GroundKind::Graph, .., Some(graph)) => {
                on_graph = OnGraph(graph);
                Ground::Planned(&mut on_graph)
            }
            (GroundKind::Open, ..) => Ground::Open,
            _ => Ground::Pending,
        };
        let placement = *self.motor.placement();
        let mut tick = Tick {
            delta: around.delta,
            position: placement.to_map(self.position),
            grounded: around.grounded || !matches!(ground, Ground::Planned(_)),
            solid: around.solid,
            in_air: around.in_air,
            ground,
            crowd: around.crowd,
            searches: around.searches,
        };
        if self.order.is_none() {
            self.motor.make_way(&mut tick);
            return Some(None);
        }
        let goal = goal.unwrap_or(Goal::Point(self.position));
        let mut aim = goal.on_map(&placement);
        if self.goal_shift != Vec2::ZERO {
            let shift = Vec3::new(self.goal_shift.x, 0.0, self.goal_shift.y);
            let shift = placement.to_map(self.position + shift) - tick.position;
            aim = super::shape::shifted(aim, shift, self.motor.settings.radius, &mut tick.ground);
        }
        let event = self.motor.step(aim, &mut tick);
        self.goal = goal.global_place(&placement).unwrap_or(self.goal);
        self.has_route_heights = matches!(kind, GroundKind::Navmesh | GroundKind::Graph);
        Some(event)
    }

    /// Walks on to the next waypoint in this tick, if there is one. Returns the event to tell.
    #[cold]
    fn pass_waypoint(&mut self, kind: GroundKind, around: &mut Surroundings) -> Option<Event> {
        self.has_passed_waypoint = true;
        let Some(next) = self.waypoints.as_mut().and_then(|it| it.pop_front()) else {
            return Some(Event::Arrived);
        };
        (self.order, self.goal, self.goal_on_map) = (Some(Order::Point(next)), next, None);
        self.outcome.restart();
        self.motor.start();
        self.motor.passes_goal = true;
        // What comes of the next point is found, and told, in the next tick.
        if self.run_motor(kind, around).flatten().is_some() {
            self.motor.start();
        }
        None
    }

    fn stand(&mut self, delta: f32) -> Action {
        let is_over = !self.is_own && !self.is_led();
        if is_over {
            self.drop_order();
            return Action::Release;
        }
        if self.motor.status() != Status::Holding {
            self.outcome.restart();
            self.motor.stop(Status::Holding);
        }
        Action::Move(self.turning.motion(Vec3::ZERO, Vec2::ZERO, delta))
    }

    fn announce(&mut self, event: Event) {
        (self.event, self.is_event_owed) = (Some(event), false);
        self.note_result(event);
    }

    fn lose_target(&mut self, may_return: bool) -> Action {
        self.event = None;
        if self.motor.status() != Status::TargetLost {
            self.announce(Event::TargetLost);
        }
        self.motor.stop(Status::TargetLost);
        self.outcome.restart();
        if !may_return {
            (self.order, self.last_order) = (None, None);
        }
        Action::Release
    }
}
