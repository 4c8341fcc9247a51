//! Planning a route, choosing its next step, and deciding when to plan again.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::planner::FLOOR_HEIGHT;
use super::{Chase, Event, Goal, Ground, Link, Plan, Route, Settings, Step, Tick};
use crate::nav::flow::FlowField;
use crate::nav::level::{NavMap, WalkableArea};

/// Seconds between two looks at whether the route still suits.
const REVIEW_INTERVAL: f32 = 0.25;
/// A route is kept until its goal has moved by this share of the distance to it.
const TOLERATED_DRIFT: f32 = 0.15;
/// Farther than this many cells, a straight line is too seldom clear to be worth the test.
const FARTHEST_STRAIGHT_RUN: f32 = 48.0;

pub(super) enum Course {
    /// `last` when that is the goal itself.
    Toward {
        point: Vec3,
        last: bool,
    },
    Across(Link),
    Arrived,
    NoPath,
    Wait,
}

/// Where a route came from.
#[derive(Clone, Copy, Default, PartialEq)]
enum Source {
    #[default]
    Nothing,
    /// One point, the goal, which it follows between reviews.
    Straight,
    /// One point, some way down a flow field.
    Flow,
    Complete,
    Partial,
}

#[derive(Default)]
pub(super) struct Pilot {
    route: Route,
    source: Source,
    /// The goal and the ground that the route was made for.
    goal: Vec3,
    version: u64,
    start: Vec3,
    review_in: f32,
    /// Spreads the reviews of a crowd over the ticks.
    interval: f32,
    is_outdated: bool,
}

impl Pilot {
    pub fn new(id: u32) -> Self {
        let mut pilot = Self::default();
        pilot.stagger(id);
        pilot
    }

    pub fn stagger(&mut self, id: u32) {
        self.interval = REVIEW_INTERVAL * (0.75 + (id % 16) as f32 / 32.0);
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    /// What getting to the end of the route means.
    pub fn outcome(&self) -> Event {
        match self.source {
            Source::Partial => Event::NoPath,
            _ => Event::Arrived,
        }
    }

    /// Drops the route, except for a link that it is on: no plan can start from there.
    pub fn forget(&mut self) {
        self.set(Source::Nothing, self.route.link().map(Step::Link));
        self.review_in = 0.0;
    }

    /// Lets it plan again, whether or not it has got to the end of its link.
    pub fn leave_link(&mut self) {
        self.route.leave_link();
        if self.source == Source::Nothing {
            self.forget();
        }
    }

    /// Keeps the route only until another can be planned.
    pub fn outdate(&mut self) {
        (self.is_outdated, self.review_in) = (true, 0.0);
    }

    /// `settled` widens every distance a little, so that one who has stopped does not fidget.
    pub fn steer(&mut self, goal: Goal, me: &Settings, settled: bool, tick: &mut Tick) -> Course {
        if let Some(link) = self.route.link() {
            if is_off_line(link.from, link.to, me, tick) {
                self.leave_link();
                self.outdate();
            } else if self.gap(tick) <= me.radius * 0.05 {
                self.leave_link();
            } else {
                return Course::Across(link);
            }
        }
        let version = match (&tick.ground, goal) {
            (Ground::Pending, _) => return Course::Wait,
            (_, Goal::Field(field)) => field.version(),
            (Ground::Open, _) => 0,
            (Ground::Grid(map, _), _) => map.version(),
            (Ground::Planned(planner), _) => planner.version(),
        };
        if std::mem::replace(&mut self.version, version) != version {
            self.outdate();
        }
        let slack = if settled { me.radius * 0.5 } else { 0.0 };
        let place = match goal {
            Goal::Point(place) | Goal::Target(place, _) => Some(place),
            Goal::Field(_) => (self.source == Source::Complete).then_some(self.goal),
        };
        if place.is_some_and(|place| is_at(place, me.stop_distance + slack, tick))
            && (settled || self.has_no_detour(me.stop_distance, tick))
        {
            if !matches!(goal, Goal::Field(_)) {
                self.forget();
                return Course::Arrived;
            } else if !self.is_outdated {
                return Course::Arrived;
            }
        }
        self.review_in -= tick.delta;
        let drift = place.map_or(0.0, |place| place.distance(self.goal));
        let jumped = drift > me.radius * 8.0 && drift > tick.way_to(self.goal).length() * 0.5;
        if self.review_in <= 0.0 || jumped {
            self.review(goal, me, tick);
        } else if let (Source::Straight, Some(place)) = (self.source, place)
            && drift > 0.0
        {
            self.route.replace([Step::Walk(place)]);
            self.goal = place;
        }
        self.advance(goal, me, slack, tick)
    }

    fn advance(&mut self, goal: Goal, me: &Settings, slack: f32, tick: &mut Tick) -> Course {
        let on_grid = matches!(tick.ground, Ground::Grid(..));
        // On a grid, a review takes the corner as soon as it is safe.
        let near = me.radius * if on_grid { 0.25 } else { 0.5 };
        while self.route.steps().len() > 1 && self.gap(tick) <= near {
            self.route.advance();
            if let Some(link) = self.route.link() {
                return Course::Across(link);
            }
        }
        let at_end = self.route.steps().len() <= 1;
        if self.source == Source::Flow && self.gap(tick) <= me.radius {
            self.review(goal, me, tick);
        } else if on_grid && !at_end && self.gap(tick) < me.radius * 3.0 {
            self.review_in = self.review_in.min(REVIEW_INTERVAL / 5.0);
        }
        let end_reached = at_end && self.gap(tick) <= me.radius * 0.05 + slack;
        let moved = |place: Vec3| place.distance(self.goal) > me.radius * 0.5;
        let outdated = !matches!(goal, Goal::Field(_)) && goal.place().is_some_and(moved);
        match self.source {
            Source::Nothing => Course::Wait,
            Source::Partial if end_reached => Course::NoPath,
            Source::Complete | Source::Straight if end_reached && !outdated => Course::Arrived,
            source => {
                if end_reached && source != Source::Flow {
                    self.outdate();
                }
                let Some(point) = self.route.points().next() else {
                    return Course::Wait;
                };
                let on_goal = point.xz().distance(self.goal.xz()) < me.radius * 0.05;
                let last = at_end && source != Source::Flow && on_goal;
                Course::Toward { point, last }
            }
        }
    }

    /// A navigation mesh has no walls to look for, so a long way round has to stand for one.
    fn has_no_detour(&self, distance: f32, tick: &Tick) -> bool {
        if !matches!(&tick.ground, Ground::Planned(planner) if !planner.leaves_the_ground()) {
            return true;
        }
        let legs = self
            .route
            .steps()
            .windows(2)
            .map(|leg| leg[0].end().distance(leg[1].end()));
        self.route.steps().len() == 1
            || (self.source == Source::Complete && self.gap(tick) + legs.sum::<f32>() <= distance)
    }

    /// The distance to the point that it is walking to.
    fn gap(&self, tick: &Tick) -> f32 {
        let point = self.route.points().next();
        point.map_or(0.0, |point| tick.way_to(point).length())
    }

    fn review(&mut self, goal: Goal, me: &Settings, tick: &mut Tick) {
        self.review_in = self.interval;
        let (place, chase) = match (goal, &tick.ground) {
            (Goal::Field(field), Ground::Grid(map, _)) => {
                return self.follow_field(field, map, me, tick.position.xz());
            }
            (Goal::Field(_), _) => return self.set(Source::Partial, []),
            (Goal::Point(place), _) => (place, None),
            (Goal::Target(place, chase), _) => (place, chase),
        };
        let distance = tick.way_to(place).length();
        let drift = place.distance(self.goal);
        let near = me.radius * 0.5;
        let mut suits = !self.is_outdated
            && match self.source {
                Source::Complete => drift <= near.max(distance * TOLERATED_DRIFT),
                Source::Partial if self.route.steps().is_empty() => {
                    drift <= near && tick.way_to(self.start).length() <= near
                }
                Source::Partial => drift <= near,
                _ => false,
            };
        match &tick.ground {
            Ground::Grid(map, walkable_area) => {
                let from = tick.position.xz();
                if self.go_straight(map, walkable_area, me, from, place)
                    || chase
                        .is_some_and(|chase| self.join(chase, map, walkable_area, me, from, place))
                {
                    return;
                }
                suits = suits && self.tighten(map, walkable_area, me, from);
            }
            Ground::Planned(_) => suits = suits && !self.has_strayed(me, tick),
            _ => return self.head_for(Source::Straight, place, place),
        }
        if suits {
            return;
        }
        if *tick.searches > 0 {
            *tick.searches -= 1;
            return self.plan(place, me, tick);
        }
        self.outdate();
        if drift > distance * 0.5 || self.source == Source::Flow {
            self.forget();
        }
    }

    fn plan(&mut self, place: Vec3, me: &Settings, tick: &mut Tick) {
        let heading = self
            .route
            .points()
            .next()
            .filter(|_| self.route.steps().len() > 1);
        let plan = match &mut tick.ground {
            Ground::Planned(planner) => planner.plan(tick.position, heading, place),
            Ground::Grid(map, _) => plan_on_grid(map, me, tick.position, place),
            _ => Plan::NotReady,
        };
        (self.start, self.goal) = (tick.position, place);
        match plan {
            Plan::Complete(steps) => self.set(Source::Complete, steps),
            Plan::Partial(steps) if me.allow_partial_path => self.set(Source::Partial, steps),
            Plan::Partial(_) => self.set(Source::Partial, []),
            Plan::NotReady => self.set(Source::Nothing, []),
        }
    }

    fn go_straight(
        &mut self,
        map: &NavMap,
        walkable_area: &WalkableArea,
        me: &Settings,
        from: Vec2,
        place: Vec3,
    ) -> bool {
        let radius = map.fit(me.radius);
        let near = from.distance(place.xz()) < FARTHEST_STRAIGHT_RUN * map.cell_width();
        if !near || map.cells().is_weighted() {
            return false;
        }
        let end = walkable_area.standing_place(map.onto_floor(place.xz()), radius);
        let end = end.filter(|end| map.cells().fits_along(from, *end, radius * 0.95));
        let point = end.map(|end| Vec3::new(end.x, place.y, end.y));
        point.inspect(|point| self.head_for(Source::Straight, *point, place));
        point.is_some()
    }

    /// Takes the way from a shared field. The last stretch is left to a search, since the target
    /// may have moved on.
    fn join(
        &mut self,
        chase: &Chase,
        map: &NavMap,
        walkable_area: &WalkableArea,
        me: &Settings,
        from: Vec2,
        place: Vec3,
    ) -> bool {
        let Some(node) = walkable_area.nearest_node(from) else {
            return false;
        };
        match chase.field_at(node) {
            Some(field) if field.way_from(node).nth(3).is_some() => {
                let aim = field.aim(from, node, map.fit(me.radius));
                self.head_for(Source::Flow, map.lift(aim), place);
            }
            None if chase.is_starting() && self.source == Source::Nothing => self.forget(),
            _ => return false,
        }
        true
    }

    fn follow_field(&mut self, field: &FlowField, map: &NavMap, me: &Settings, from: Vec2) {
        let (walkable_area, radius) = (field.walkable_area(), map.fit(me.radius));
        let node = walkable_area.nearest_node(from);
        let Some(node) = node.filter(|node| field.cost(*node).is_finite()) else {
            return self.set(Source::Partial, []);
        };
        let nodes_to_stop = ((me.stop_distance / map.cell_width()) as usize).min(64);
        let ahead = field.way_from(node).take(nodes_to_stop + 4).last();
        let end = ahead.filter(|end| field.next(*end).is_none());
        if let Some(end) = end {
            let goal = field.end_at(end);
            let place = walkable_area
                .standing_place(goal, radius)
                .unwrap_or(walkable_area.position(end));
            if end == node || map.cells().fits_along(from, place, radius * 0.95) {
                return self.head_for(Source::Complete, map.lift(place), map.lift(goal));
            }
        }
        let aim = map.lift(field.aim(from, node, radius));
        self.head_for(Source::Flow, aim, aim);
    }

    /// Skips the points that it need not pass, and tells whether it can get to the next one.
    fn tighten(
        &mut self,
        map: &NavMap,
        walkable_area: &WalkableArea,
        me: &Settings,
        from: Vec2,
    ) -> bool {
        let (cells, radius) = (map.cells(), map.fit(me.radius));
        while let [Step::Walk(point), Step::Walk(after), ..] = *self.route.steps() {
            let (point, after) = (point.xz(), after.xz());
            let cost = || cells.cost_along(from, point) + cells.cost_along(point, after);
            if !walkable_area.is_shortcut(from, after, radius, cost) {
                break;
            }
            self.route.advance();
        }
        let reachable = |point: Vec3| cells.fits_along(from, point.xz(), radius * 0.5);
        self.route.points().next().is_none_or(reachable)
    }

    /// Whether it was pushed or put far from the leg that it should be walking.
    fn has_strayed(&self, me: &Settings, tick: &Tick) -> bool {
        let leg = self.route.last_passed().zip(self.route.points().next());
        leg.is_some_and(|(from, to)| is_off_line(from, to, me, tick))
    }

    fn head_for(&mut self, source: Source, point: Vec3, goal: Vec3) {
        self.set(source, [Step::Walk(point)]);
        self.goal = goal;
    }

    fn set(&mut self, source: Source, steps: impl IntoIterator<Item = Step>) {
        self.route.replace(steps);
        (self.source, self.is_outdated) = (source, false);
    }
}

fn is_off_line(from: Vec3, to: Vec3, me: &Settings, tick: &Tick) -> bool {
    let [a, b] = [from, to].map(|point| tick.way_to(point));
    let along = -a.dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a.lerp(b, along.clamp(0.0, 1.0)).length() > me.radius * 2.0
}

fn plan_on_grid(map: &NavMap, me: &Settings, from: Vec3, to: Vec3) -> Plan {
    let Some(route) = map.route(from, to, me.radius, me.allow_partial_path) else {
        return Plan::Partial(Vec::new());
    };
    let points = route.points[1..].iter();
    let steps = points
        .map(|at| Step::Walk(Vec3::new(at.x, to.y, at.y)))
        .collect();
    match route.complete {
        true => Plan::Complete(steps),
        false => Plan::Partial(steps),
    }
}

/// Whether `place` is within `distance`, and on this side of every wall.
fn is_at(place: Vec3, distance: f32, tick: &Tick) -> bool {
    let way = place - tick.position;
    way.xz().length() <= distance
        && match &tick.ground {
            Ground::Grid(map, _) => map.has_line_of_sight(tick.position, place),
            Ground::Planned(planner) if !tick.grounded && planner.leaves_the_ground() => {
                way.length() <= distance
            }
            Ground::Planned(_) => way.y.abs() < FLOOR_HEIGHT,
            _ => true,
        }
}
