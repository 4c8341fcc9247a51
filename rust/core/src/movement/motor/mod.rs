//! Carrying out a route: choosing a velocity, keeping apart, and noticing when that fails.

mod avoid;
mod clearing;
mod headway;
mod rest;
mod walk;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::breach::{Approach, WallWatch};
use super::cell_walk::CellWalk;
use super::crowd::{Body, Line, LineEnd, Stance};
use super::pilot::{Course, Pilot};
use super::{Event, Goal, Ground, Route, Settings, Shape, Status, Tick};
use crate::nav::level::Placement;
use avoid::{Avoidance, SeenLeader};
use clearing::Clearing;
use headway::Headway;
use rest::Aside;

/// Seconds without headway, behind others who wait at the same goal, before it waits too.
const PATIENCE_IN_LINE: f32 = 0.3;

/// The height in metres that it takes for a body that has no shape.
const USUAL_HEIGHT: f32 = 2.0;

/// Turns the steps of a route into a velocity for each tick. It never moves a body itself.
///
/// On a grid that has moved, its route and its ticks are in the map's coordinates. Its velocity,
/// its facing and the body that it shows the crowd are in the world's.
pub struct Motor {
    pub settings: Settings,
    /// Without an order, it steps aside for those who pass, and then goes back.
    pub makes_way: bool,
    /// The physics layers that its body collides with.
    pub mask: u32,
    /// How far its feet are above its position, and its height, if it has a shape.
    extent: Option<(f32, f32)>,
    placement: Placement,
    id: u32,
    status: Status,
    pilot: Pilot,
    /// Takes the place of the pilot on a grid, for one who walks cell by cell.
    pub(super) cell_walk: Option<Box<CellWalk>>,
    /// Its goal is a waypoint, so it neither brakes for it nor stops there.
    pub(super) passes_goal: bool,
    velocity: Vec3,
    pace: f32,
    facing: Vec2,
    goal: Vec2,
    target_velocity: Vec2,
    line: Option<Line>,
    stance: Stance,
    /// Where it last stood of its own will.
    rested_at: Vec3,
    aside: Option<Aside>,
    leader: Option<Box<SeenLeader>>,
    headway: Headway,
    avoidance: Avoidance,
    clearing: Clearing,
    wall: WallWatch,
    ticks_to_skip: u8,
    in_line_for: f32,
    last_event: Option<Event>,
    /// The distance at which it has bumped into what it follows.
    reach: f32,
}

impl Motor {
    /// `id` must differ between the motors of a crowd.
    pub fn new(id: u32, settings: Settings) -> Self {
        Self {
            settings,
            makes_way: false,
            mask: 0,
            extent: None,
            placement: Placement::default(),
            id,
            status: Status::Idle,
            pilot: Pilot::new(id),
            cell_walk: None,
            passes_goal: false,
            velocity: Vec3::ZERO,
            pace: 0.0,
            facing: Vec2::ZERO,
            goal: Vec2::INFINITY,
            target_velocity: Vec2::ZERO,
            line: None,
            stance: Stance::Stands,
            rested_at: Vec3::ZERO,
            aside: None,
            leader: None,
            headway: Headway::default(),
            avoidance: Avoidance::default(),
            clearing: Clearing::default(),
            wall: WallWatch::default(),
            ticks_to_skip: 0,
            in_line_for: 0.0,
            last_event: None,
            reach: 0.0,
        }
    }

    /// Sets the number that breaks ties with the other motors of its crowd.
    pub fn set_id(&mut self, id: u32) {
        self.id = id;
        self.pilot.stagger(id);
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// The breakable wall that it stands before.
    pub fn blocking_cell(&self) -> Option<IVec2> {
        self.wall.cell().filter(|_| self.status == Status::Blocked)
    }

    pub fn velocity(&self) -> Vec3 {
        self.placement.turn_to_world(self.velocity)
    }

    /// The way to turn, or zero for none. Unlike the velocity, it does not shake in a crowd.
    pub fn facing(&self) -> Vec2 {
        self.placement.flat_to_world(self.facing)
    }

    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// Tells it where its ground lies in this tick. Returns whether its coordinates still hold.
    #[inline]
    pub fn set_placement(&mut self, placement: Placement) -> bool {
        let holds = placement.shares_coordinates_with(&self.placement);
        self.placement = placement;
        if !holds {
            self.replan();
            self.headway.forget_position();
            self.aside = None;
        }
        holds
    }

    /// On a flow field, the route holds only the next step.
    pub fn route(&self) -> &Route {
        let by_cells = self.cell_walk.as_ref().map(|walk| walk.route());
        (by_cells.filter(|route| !route.steps().is_empty())).unwrap_or(self.pilot.route())
    }

    /// Makes it walk from centre to centre on a grid. See [`super::Mover::cell_trip`].
    pub fn set_cell_by_cell(&mut self, is_on: bool) {
        if is_on != self.cell_walk.is_some() {
            self.cell_walk = is_on.then(Box::default);
            self.replan();
        }
    }

    /// Tells it how tall its body is, so that it ignores those on other floors.
    #[inline]
    pub fn set_shape(&mut self, shape: &Shape) {
        self.extent = (shape.size.y > 0.0).then(|| (shape.feet(), shape.size.y));
    }

    /// `position` is global.
    #[inline]
    pub fn body(&self, position: Vec3) -> Body {
        let radius = self.settings.radius;
        // The origin of a node without a shape may be at its feet or in its middle.
        let guess = || (radius * -0.5, (radius * 3.0).min(USUAL_HEIGHT).max(radius));
        let (feet, height) = self.extent.unwrap_or_else(guess);
        let is_in_place = |_: &Line| !self.has_left_its_place(self.placement.to_map(position));
        let mut body = Body {
            position: position + Vec3::Y * feet,
            height,
            radius,
            id: self.id,
            mask: self.mask,
            goal: self.goal,
            held_for: self.headway.blocked_for,
            line: self.line.filter(is_in_place),
            stance: self.shown_stance(),
            ..Body::default()
        };
        self.avoidance.show(&mut body);
        match self.placement.has_moved() {
            true => body.placed(&self.placement),
            false => body,
        }
    }

    /// Whether it has walked for a moment without headway.
    pub fn is_held(&self) -> bool {
        self.headway.held_for > PATIENCE_IN_LINE / 2.0
    }

    /// Whether it stands behind others who have come to its goal.
    pub fn waits_at_goal(&self) -> bool {
        self.status == Status::Crowded && self.line.is_some_and(|it| it.end == LineEnd::Goal)
    }

    /// Shows what a side view has decided in its place.
    #[inline]
    pub(super) fn show(&mut self, status: Status, velocity: Vec3, facing: Vec2) {
        (self.status, self.velocity, self.facing) = (status, velocity, facing);
    }

    /// The body has turned on the spot or was pushed in this tick, which is not being held.
    pub fn excuse_delay(&mut self) {
        self.headway = Headway::default();
    }

    /// Its goal is a body that it touches at `distance`, so that counts as arrived until it moves off.
    pub fn touch_goal(&mut self, distance: f32) {
        self.reach = distance + self.settings.radius * 0.05;
    }

    /// Begins a new order. Time already spent stuck still counts.
    pub fn start(&mut self) {
        self.replan();
        if self.is_held() {
            self.cell_walk.iter_mut().for_each(|walk| walk.turn_back());
        }
        (self.reach, self.wall) = (0.0, WallWatch::default());
        (self.line, self.in_line_for, self.aside) = (None, 0.0, None);
        // Otherwise each of a group that sets out together would look for a way round the others.
        self.stance = Stance::Walks;
        self.headway.forgive_setback();
        self.avoidance.look_now();
        self.last_event = self.last_event.filter(|event| *event == Event::Stuck);
        if self.status != Status::Stuck {
            self.status = Status::Moving;
        }
    }

    /// Plans again on the next tick, after a change of settings or ground.
    pub fn replan(&mut self) {
        self.pilot.forget();
        if let Some(walk) = &mut self.cell_walk {
            walk.forget();
        }
    }

    /// Takes the body back from whatever was to move it across its link.
    pub fn end_link(&mut self, has_crossed: bool) {
        self.pilot.end_link(has_crossed);
        if has_crossed {
            self.excuse_delay();
        }
    }

    /// Stands still without an order.
    pub fn stop(&mut self, status: Status) {
        self.pilot.leave_link();
        self.pilot.forget_plugs();
        self.replan();
        (self.line, self.last_event, self.aside) = (None, None, None);
        self.rest(status);
        self.finish();
    }

    /// Stands still after an order that has ended.
    pub fn finish(&mut self) {
        (self.velocity, self.facing) = (Vec3::ZERO, Vec2::ZERO);
        self.stance = Stance::Stands;
        self.avoidance.stand();
    }

    /// Works out [`Self::velocity`] for this tick.
    pub fn step(&mut self, goal: Goal, tick: &mut Tick) -> Option<Event> {
        if self.status == Status::Crowded && self.ticks_to_skip > 0 {
            self.ticks_to_skip -= 1;
            return None;
        }
        self.watch_target(goal, tick.delta);
        let arrived = self.status == Status::Arrived;
        let settled = arrived || self.status == Status::NoPath;
        let has_moved_off =
            |place| tick.way_to(place).length() > self.reach + 2.0 * self.settings.radius;
        if self.reach > 0.0 && goal.place().is_some_and(has_moved_off) {
            self.reach = 0.0;
        }
        let settings = Settings {
            stop_distance: self.settings.stop_distance.max(self.reach),
            ..self.settings
        };
        let (course, by_cells) = match (&mut self.cell_walk, &tick.ground) {
            (Some(walk), Ground::Grid(map, _)) => {
                self.pilot.forget();
                (walk.steer(goal, &settings, map, tick.position), true)
            }
            (walk, _) => {
                walk.iter_mut().for_each(|walk| walk.forget());
                let mut course = self.pilot.steer(goal, &settings, settled, tick);
                if self.headway.held_for > PATIENCE_IN_LINE {
                    course = self.pilot.jump_early(&settings, tick).unwrap_or(course);
                }
                (self.mind_walls(course, tick), false)
            }
        };
        self.goal = goal.place().map_or(Vec2::INFINITY, |place| place.xz());
        let (status, event) = match course {
            Course::Toward { point, last } if by_cells => {
                self.wall = WallWatch::default();
                return self.cross(goal, point, last && !self.passes_goal, tick);
            }
            Course::Toward { point, last } => {
                return self.walk(goal, point, last && !self.passes_goal, tick);
            }
            Course::Across(link) => return self.cross(goal, link.to, false, tick),
            Course::Blocked(cell) => return self.wait_before(cell, tick),
            Course::Wait => (Status::Waiting, None),
            Course::Arrived if self.passes_goal => return Some(Event::Arrived),
            Course::Arrived => (Status::Arrived, Some(Event::Arrived)),
            Course::NoPath => (Status::NoPath, Some(Event::NoPath)),
        };
        self.stand_at_end(status, goal, by_cells, tick);
        self.report(event?)
    }

    fn mind_walls(&mut self, course: Course, tick: &Tick) -> Course {
        let Course::Toward { point, .. } = course else {
            return course;
        };
        // Only one of a crowd gets to the point before a wall, but those beside it reach the wall too.
        let is_breach = |at: &Vec3| {
            tick.grid()
                .is_some_and(|(_, area)| area.breach_at(at.xz()).is_some())
        };
        let is_near = self.is_held() || self.wall.cell().is_some();
        let breach = is_near.then(|| self.pilot.route().points().take(2).find(is_breach));
        let approach = Approach {
            aim: breach.flatten().unwrap_or(point).xz(),
            radius: self.settings.radius,
            is_planned: self.pilot.means_to_break(),
            is_held: self.is_held(),
        };
        (self.wall.look(&approach, tick)).map_or(course, Course::Blocked)
    }

    fn wait_before(&mut self, wall: IVec2, tick: &Tick) -> Option<Event> {
        self.rest(Status::Blocked);
        self.finish();
        (self.line, self.last_event) = (Some(Line::first(LineEnd::BreakableWall)), None);
        self.rested_at = tick.position;
        if let Ground::Grid(map, _) = tick.ground {
            self.facing = tick.way_to(map.cell_to_world(wall)).xz();
        }
        self.wall.stop_before(wall).then_some(Event::Blocked)
    }

    fn rest(&mut self, status: Status) {
        (self.status, self.pace, self.headway) = (status, 0.0, Headway::default());
        self.avoidance.rest();
    }

    fn report(&mut self, event: Event) -> Option<Event> {
        (self.last_event.replace(event) != Some(event)).then_some(event)
    }
}
