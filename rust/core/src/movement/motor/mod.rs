//! Carrying out a route: choosing a velocity, keeping apart, and noticing when that fails.

mod walk;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::breach::{Approach, BEHIND_A_WALL, WallWatch};
use super::cell_walk::CellWalk;
use super::crowd::{Body, RightOfWay, Steering};
use super::detour::Detour;
use super::pilot::{Course, Pilot};
use super::{Event, Goal, Ground, Route, Settings, Status, Tick};
use crate::nav::level::Placement;

/// Seconds without headway, behind others who wait at the same goal, before it waits too.
const PATIENCE_IN_LINE: f32 = 0.3;

/// Turns the steps of a route into a velocity for each tick. It never moves a body itself.
///
/// On a grid that has moved, its route and its ticks are in the map's coordinates. Its velocity,
/// its facing and the body that it shows the crowd are in the world's.
pub struct Motor {
    pub settings: Settings,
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
    place_in_line: Option<u16>,
    /// Where it last made headway, and the seconds since.
    last_progress: Vec3,
    held_for: f32,
    squeeze_for: f32,
    /// How long it has been squeezing, and the right of way, its own or another's, that it shows.
    right_of_way_age: f32,
    right_of_way: RightOfWay,
    detour: Detour,
    wall: WallWatch,
    ticks_to_skip: u8,
    in_line_for: f32,
    /// Seconds spent lately pressing on those who wait at its goal.
    circling_for: f32,
    last_event: Option<Event>,
    /// The distance at which it has bumped into what it follows.
    reach: f32,
}

impl Motor {
    /// `id` must differ between the motors of a crowd.
    pub fn new(id: u32, settings: Settings) -> Self {
        Self {
            settings,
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
            place_in_line: None,
            last_progress: Vec3::INFINITY,
            held_for: 0.0,
            squeeze_for: 0.0,
            right_of_way_age: 0.0,
            right_of_way: RightOfWay::default(),
            detour: Detour::default(),
            wall: WallWatch::default(),
            ticks_to_skip: 0,
            in_line_for: 0.0,
            circling_for: 0.0,
            last_event: None,
            reach: 0.0,
        }
    }

    /// Sets the number that breaks ties with the other motors of its crowd.
    pub fn set_id(&mut self, id: u32) {
        self.id = id;
        self.pilot.stagger(id);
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
            self.last_progress = Vec3::INFINITY;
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

    /// `position` is global.
    #[inline]
    pub fn body(&self, position: Vec3) -> Body {
        let body = Body {
            position,
            velocity: self.velocity.xz(),
            radius: self.settings.radius,
            goal: self.goal,
            place_in_line: self.place_in_line,
            right_of_way: self.right_of_way,
            id: self.id,
        };
        match self.placement.has_moved() {
            true => body.placed(&self.placement),
            false => body,
        }
    }

    #[inline]
    fn steer_in_crowd(&self, wanted: Vec2, tick: &Tick) -> Steering {
        let body = self.body(self.placement.to_world(tick.position));
        let steering = (tick.crowd).steer(&body, self.placement.flat_to_world(wanted), tick.delta);
        steering.turned_to_map(&self.placement)
    }

    /// Whether it has walked for a moment without headway.
    pub fn is_held(&self) -> bool {
        self.held_for > PATIENCE_IN_LINE / 2.0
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
        (self.place_in_line, self.in_line_for, self.circling_for) = (None, 0.0, 0.0);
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

    /// Stands still without an order.
    pub fn stop(&mut self, status: Status) {
        self.pilot.leave_link();
        self.replan();
        (self.place_in_line, self.last_event) = (None, None);
        self.rest(status);
        self.finish();
    }

    /// Stands still after an order that has ended.
    pub fn finish(&mut self) {
        (self.velocity, self.facing) = (Vec3::ZERO, Vec2::ZERO);
    }

    /// Works out [`Self::velocity`] for this tick.
    pub fn step(&mut self, goal: Goal, tick: &mut Tick) -> Option<Event> {
        if self.status == Status::Crowded && self.ticks_to_skip > 0 {
            self.ticks_to_skip -= 1;
            return None;
        }
        self.right_of_way = RightOfWay::default();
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
                let course = self.pilot.steer(goal, &settings, settled, tick);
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
        self.rest(status);
        self.place_in_line = event.map(|_| 0);
        self.facing = match goal {
            Goal::Target(place, _) if status == Status::Arrived => (place - tick.position).xz(),
            _ => Vec2::ZERO,
        };
        self.velocity = Vec3::ZERO;
        if self.settings.keep_apart
            && !by_cells
            && event.is_some()
            && !matches!(goal, Goal::Point(_))
        {
            self.drift(&self.steer_in_crowd(Vec2::ZERO, tick), tick);
        }
        self.report(event?)
    }

    fn mind_walls(&mut self, course: Course, tick: &Tick) -> Course {
        let Course::Toward { point, .. } = course else {
            return course;
        };
        let approach = Approach {
            aim: point.xz(),
            radius: self.settings.radius,
            is_planned: self.pilot.means_to_break(),
            is_held: self.is_held(),
        };
        (self.wall.look(&approach, tick)).map_or(course, Course::Blocked)
    }

    fn wait_before(&mut self, wall: IVec2, tick: &Tick) -> Option<Event> {
        self.rest(Status::Blocked);
        (self.place_in_line, self.last_event) = (Some(BEHIND_A_WALL), None);
        self.velocity = Vec3::ZERO;
        if let Ground::Grid(map, _) = tick.ground {
            self.facing = tick.way_to(map.cell_to_world(wall)).xz();
        }
        self.wall.stop_before(wall).then_some(Event::Blocked)
    }

    fn rest(&mut self, status: Status) {
        (self.status, self.last_progress) = (status, Vec3::INFINITY);
        (self.pace, self.held_for, self.squeeze_for) = (0.0, 0.0, 0.0);
        (self.right_of_way_age, self.right_of_way) = (0.0, RightOfWay::default());
        self.detour = Detour::default();
    }

    fn report(&mut self, event: Event) -> Option<Event> {
        (self.last_event.replace(event) != Some(event)).then_some(event)
    }
}
