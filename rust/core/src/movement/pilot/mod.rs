//! Planning a route, choosing its next step, and deciding when to plan again.

mod plan;
mod search;
mod way_round;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::edits::Way;
use super::planner::FLOOR_HEIGHT;
use super::route::Beyond;
use super::{Event, Goal, Ground, Link, Route, Settings, Step, Tick};
use crate::nav::level::NavMap;
use search::Booked;
use way_round::Plugged;

/// Seconds between two looks at whether the route still suits.
const REVIEW_INTERVAL: f32 = 0.25;
/// A route that an edit has touched waits for a spare search for at most this many reviews.
const MOST_REVIEWS_TO_WAIT: f32 = 32.0;
/// The farthest from its start that a jump is begun, which is behind two others.
const RADII_TO_A_TAKEOFF: f32 = 4.5;

pub(super) enum Course {
    /// `last` when that is the goal itself.
    Toward {
        point: Vec3,
        last: bool,
    },
    Across(Link),
    /// It stands before this breakable wall.
    Blocked(IVec2),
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
    /// How far that ground had been edited.
    revision: u64,
    /// An edit calls for a new route, and this many seconds are left to wait for a spare search.
    replan_in: Option<f32>,
    start: Vec3,
    review_in: f32,
    /// Spreads the reviews of a crowd over the ticks.
    interval: f32,
    is_outdated: bool,
    /// A wall has been in its way since the last review.
    has_met_wall: bool,
    /// The flow field that gave the route knew of no wall there. It may be behind an edit.
    expects_floor: bool,
    plugged: Option<Box<Plugged>>,
    booked: Option<Box<Booked>>,
    /// How often the worker has had no room for its search.
    refusals: u32,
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

    /// Up to a third of a review's interval, which differs among a crowd.
    fn short_wait(&self) -> f32 {
        (self.interval - REVIEW_INTERVAL * 0.75) * 0.7
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    /// Whether a breakable wall on the route was there when the route was chosen.
    pub fn means_to_break(&self) -> bool {
        !self.is_outdated && !self.expects_floor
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

    /// Goes on with the step after its link, or plans anew if it has not got across.
    pub fn end_link(&mut self, has_crossed: bool) {
        if has_crossed && self.route.link().is_some() && self.route.steps().len() > 1 {
            self.route.advance();
        } else {
            self.route.leave_link();
            self.forget();
        }
    }

    /// Begins a jump that it has found from a little way off, since another stands where that
    /// starts. One who jumps passes through other movers.
    pub fn jump_early(&mut self, me: &Settings, tick: &Tick) -> Option<Course> {
        let [Step::Walk(_), Step::Link(link), ..] = *self.route.steps() else {
            return None;
        };
        (link.id == Link::FOUND && self.gap(tick) <= me.radius * RADII_TO_A_TAKEOFF).then(|| {
            self.route.advance();
            Course::Across(link)
        })
    }

    /// Keeps the route only until another can be planned.
    pub fn outdate(&mut self) {
        (self.is_outdated, self.review_in) = (true, 0.0);
    }

    /// A crowd may have pressed it back behind a corner that it had passed.
    pub fn meet_wall(&mut self) {
        self.has_met_wall = true;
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
        let (version, revision) = match (&tick.ground, goal) {
            (Ground::Pending, _) => return Course::Wait,
            (_, Goal::Field(field)) => (field.version(), field.revision()),
            (Ground::Open, _) => (0, 0),
            (Ground::Grid(map, _), _) => (map.family(), map.version()),
            (Ground::Planned(planner), _) => (planner.version(), 0),
        };
        let seen = std::mem::replace(&mut self.revision, revision);
        if std::mem::replace(&mut self.version, version) != version {
            // A crowd would otherwise read its new field all in one tick.
            match (goal, self.source) {
                (Goal::Field(_), Source::Flow | Source::Nothing) => {
                    self.review_in = self.review_in.min(self.short_wait())
                }
                _ => self.outdate(),
            }
        } else if seen != revision {
            self.notice_edits(seen, goal, me, tick);
        }
        if let Some(time_left) = &mut self.replan_in {
            *time_left -= tick.delta;
            if *time_left <= 0.0 || tick.searches.has_spare() {
                self.outdate();
            }
        }
        let slack = if settled { me.radius * 0.5 } else { 0.0 };
        let place = match goal {
            Goal::Point(place) | Goal::Target(place, _) => Some(place),
            Goal::Field(_) => (self.source == Source::Complete).then_some(self.goal),
        };
        if place.is_some_and(|place| is_at(place, me.stop_distance + slack, tick))
            && (settled || self.has_no_detour(me.stop_distance, tick))
        {
            self.plugged = None;
            if !matches!(goal, Goal::Field(_)) {
                self.forget();
                return Course::Arrived;
            } else if !self.is_outdated {
                return Course::Arrived;
            }
        }
        self.review_in -= tick.delta;
        if let Some(plugged) = &mut self.plugged {
            plugged.pause -= tick.delta;
        }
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

    /// Decides whether the edits since the ground's revision `seen` call for a new route, and when.
    #[cold]
    fn notice_edits(&mut self, seen: u64, goal: Goal, me: &Settings, tick: &Tick) {
        let Ground::Grid(map, area) = tick.ground else {
            return;
        };
        if matches!(goal, Goal::Field(_)) {
            // The others read the field again at their next review, but one who has arrived has none.
            if self.source == Source::Complete {
                self.outdate();
            }
            return;
        }
        let way = self.way(map, me, tick.position.xz());
        let is_touched = map.changes_since(seen).any(|it| way.is_touched_by(it));
        let may_gain = map.changes_since(seen).any(|it| match self.source {
            Source::Complete => way.may_be_beaten_by(it),
            Source::Partial => it.opens,
            _ => false,
        });
        let is_standing = self.route.steps().is_empty();
        // Those who wait at a gate must not queue for spare searches once it is open.
        let is_let_through = may_gain
            && self.source == Source::Partial
            && area.joins(tick.position.xz(), map.onto_floor(self.goal.xz()));
        if (is_touched && !way.begins_clear()) || (may_gain && is_standing) || is_let_through {
            self.outdate();
        } else if may_gain || is_touched {
            (self.replan_in).get_or_insert(self.interval * MOST_REVIEWS_TO_WAIT);
        }
    }

    fn way<'a>(&'a self, map: &'a NavMap, me: &Settings, from: Vec2) -> Way<'a> {
        Way {
            map,
            from,
            route: &self.route,
            radius: map.fit(me.radius),
        }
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
            Source::Partial | Source::Complete if end_reached && self.replan_in.is_some() => {
                self.outdate();
                Course::Wait
            }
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

    fn head_for(&mut self, source: Source, point: Vec3, goal: Vec3) {
        self.set(source, [Step::Walk(point)]);
        (self.goal, self.booked) = (goal, None);
    }

    fn set(&mut self, source: Source, steps: impl IntoIterator<Item = Step>) {
        self.route.replace(steps);
        if source == Source::Partial {
            self.route.set_beyond(Beyond::NoWay);
        }
        (self.source, self.is_outdated, self.replan_in) = (source, false, None);
        self.expects_floor = false;
    }
}

fn is_off_line(from: Vec3, to: Vec3, me: &Settings, tick: &Tick) -> bool {
    let [a, b] = [from, to].map(|point| tick.way_to(point));
    let along = -a.dot(b - a) / (b - a).length_squared().max(f32::MIN_POSITIVE);
    a.lerp(b, along.clamp(0.0, 1.0)).length() > me.radius * 2.0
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
