//! Making a route, and reviewing it as the goal and the body move.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Pilot, Source, is_off_line};
use crate::movement::route::Beyond;
use crate::movement::{Chase, Goal, Ground, Settings, Step, Tick};
use crate::nav::flow::{FlowField, is_off_the_map};
use crate::nav::level::{NavMap, WalkableArea};

/// A route is kept until its goal has moved by this share of the distance to it.
pub(super) const TOLERATED_DRIFT: f32 = 0.15;
/// Farther than this many cells, or radii on a navmesh, a straight line is too seldom clear to be worth the test.
const FARTHEST_STRAIGHT_RUN: f32 = 48.0;

impl Pilot {
    pub(super) fn review(&mut self, goal: Goal, me: &Settings, tick: &mut Tick) {
        self.review_in = self.interval;
        if self.plugged.is_some() && self.review_way_round(goal, me, tick) {
            return;
        }
        let (place, chase) = match (goal, &tick.ground) {
            (Goal::Field(field), Ground::Grid(map, _)) => {
                match self.follow_field(field, map, me, tick.position) {
                    Some(out_of_reach) => (out_of_reach, None),
                    None => return,
                }
            }
            (Goal::Field(_), _) => return self.set(Source::Partial, []),
            (Goal::Point(place), _) => (place, None),
            (Goal::Target(place, chase), _) => (place, chase),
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
            }
            Ground::Planned(_) => {}
            _ => return self.head_for(Source::Straight, place, place),
        }
        if self.suits(place, me, tick) && self.cut_corners(me, tick) {
            return;
        }
        if self.search(place, me, tick) {
            return;
        }
        let (distance, drift) = (tick.way_to(place).length(), place.distance(self.goal));
        // A straight way takes no search.
        if let Ground::Planned(planner) = &mut tick.ground
            && distance < me.radius * FARTHEST_STRAIGHT_RUN
            && planner.is_best_straight(tick.position, place)
        {
            self.plan(place, me, tick);
            return;
        }
        self.outdate();
        if drift > distance * 0.5 || self.source == Source::Flow {
            self.forget();
        }
    }

    /// Whether its route still leads to `place`.
    pub(super) fn suits(&self, place: Vec3, me: &Settings, tick: &Tick) -> bool {
        let (drift, near) = (place.distance(self.goal), me.radius * 0.5);
        !self.is_outdated
            && match self.source {
                Source::Complete => {
                    drift <= near.max(tick.way_to(place).length() * TOLERATED_DRIFT)
                }
                Source::Partial if self.route.steps().is_empty() => {
                    drift <= near && tick.way_to(self.start).length() <= near
                }
                Source::Partial => drift <= near,
                _ => false,
            }
    }

    /// Skips the points that it need not pass, and tells whether it can get to the next one.
    pub(super) fn cut_corners(&mut self, me: &Settings, tick: &mut Tick) -> bool {
        match tick.grid() {
            Some((map, walkable_area)) => self.tighten(map, walkable_area, me, tick.position),
            None => self.keeps_to_plan(me, tick),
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
                self.expects_floor = field.walkable_area().breach_at(aim).is_none();
                let nodes = field.walkable_area().nodes();
                self.route.set_beyond(match nodes.is_weighted() {
                    true => Beyond::Unmeasured,
                    false => Beyond::Length(field.length_from(nodes.lattice().cell_at(aim))),
                });
            }
            None if chase.is_starting() && self.source == Source::Nothing => self.forget(),
            _ => return false,
        }
        true
    }

    /// Where the field shows no way, it returns the goal that a search should get near to.
    fn follow_field(
        &mut self,
        field: &FlowField,
        map: &NavMap,
        me: &Settings,
        position: Vec3,
    ) -> Option<Vec3> {
        let (walkable_area, from) = (field.walkable_area(), position.xz());
        if !field.is_whole() {
            self.wait_for_field();
            return None;
        }
        let node = (walkable_area.nearest_node(from))
            .filter(|node| field.cost(*node).is_finite() && !leads_off_the_map(field, me));
        if let Some(node) = node {
            self.walk_down(field, node, map, me, from);
            return None;
        }
        // A field that is being repaired, or made for other goals, may yet show a way.
        let is_stale = !std::ptr::eq(walkable_area.cells(), map.cells());
        let has_way = |goal: &Vec2| walkable_area.joins(from, *goal);
        if (is_stale && self.source != Source::Partial) || field.moved_goals().iter().any(has_way) {
            self.wait_for_field();
            return None;
        }
        let goals = field.goals().map(|(goal, _)| goal);
        let nearest = goals.min_by(|a, b| from.distance(*a).total_cmp(&from.distance(*b)));
        let nearest = nearest.filter(|_| me.allow_partial_path && !field.is_fleeing());
        // The nearest goal changes on the way, and must not send it back and forth.
        let is_kept = |(goal, _): (Vec2, Vec2)| goal == self.goal.xz();
        match nearest {
            None => self.set(Source::Partial, []),
            Some(_) if self.source != Source::Partial => self.outdate(),
            Some(_) if field.goals().any(is_kept) => return Some(self.goal),
            Some(_) => {}
        }
        nearest.map(|goal| map.lift(goal))
    }

    fn wait_for_field(&mut self) {
        self.forget();
        self.review_in = self.short_wait();
    }

    fn walk_down(
        &mut self,
        field: &FlowField,
        node: IVec2,
        map: &NavMap,
        me: &Settings,
        from: Vec2,
    ) {
        let (walkable_area, radius) = (field.walkable_area(), map.fit(me.radius));
        let nodes_to_stop = ((me.stop_distance / map.cell_width()) as usize).min(64);
        let ahead = field.way_from(node).take(nodes_to_stop + 4).last();
        let end = ahead.filter(|end| field.next(*end).is_none());
        if end.is_some() && !field.is_fleeing() && !field.moved_goals().is_empty() {
            return self.walk_on(field, map, me, from);
        }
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
        self.expects_floor = walkable_area.breach_at(aim.xz()).is_none();
    }

    /// From the end of a field whose goals have moved on, to the nearest that it can see.
    fn walk_on(&mut self, field: &FlowField, map: &NavMap, me: &Settings, from: Vec2) {
        let (goals, radius) = (field.moved_goals().iter(), map.fit(me.radius));
        let nearest = goals.min_by(|a, b| from.distance(**a).total_cmp(&from.distance(**b)));
        let way = nearest.and_then(|&goal| {
            let place = field.walkable_area().standing_place(goal, radius)?;
            let is_near = from.distance(place) < FARTHEST_STRAIGHT_RUN * map.cell_width();
            (is_near && map.cells().fits_along(from, place, radius * 0.95)).then_some((place, goal))
        });
        match way {
            Some((place, goal)) => self.head_for(Source::Complete, map.lift(place), map.lift(goal)),
            None => self.wait_for_field(),
        }
    }

    /// [`Self::cut_corners`] on a grid.
    fn tighten(
        &mut self,
        map: &NavMap,
        walkable_area: &WalkableArea,
        me: &Settings,
        position: Vec3,
    ) -> bool {
        let (cells, radius, from) = (map.cells(), map.fit(me.radius), position.xz());
        while let [Step::Walk(point), Step::Walk(after), ..] = *self.route.steps()
            && !self.is_plugged(position, after.with_y(position.y))
        {
            let (point, after) = (point.xz(), after.xz());
            let cost = || cells.cost_along(from, point) + cells.cost_along(point, after);
            if !walkable_area.is_shortcut(from, after, radius, cost) {
                break;
            }
            self.route.advance();
        }
        let breach = (self.route.points().next()).and_then(|at| walkable_area.breach_at(at.xz()));
        if let Some(breach) = breach {
            return walkable_area.is_beside(breach, from);
        }
        if self.replan_in.is_some() {
            return self.way(map, me, from).begins_clear();
        }
        let reachable = |point: Vec3| cells.fits_along(from, point.xz(), radius * 0.5);
        self.route.points().next().is_none_or(reachable)
    }

    /// Like [`Self::tighten`], on a navigation mesh or a graph. A crowd would otherwise queue for
    /// the very point of each corner.
    fn keeps_to_plan(&mut self, me: &Settings, tick: &mut Tick) -> bool {
        let has_strayed = std::mem::take(&mut self.has_met_wall) || self.has_strayed(me, tick);
        let from = tick.position;
        let Ground::Planned(planner) = &mut tick.ground else {
            return true;
        };
        // A body without gravity needs each point at which the slope changes.
        let is_level = |point: Vec3| tick.grounded || (point.y - from.y).abs() < me.radius * 0.25;
        let mut has_skipped = false;
        while let [Step::Walk(point), Step::Walk(after), ..] = *self.route.steps()
            && is_level(point)
            && is_level(after)
            && planner.is_best_straight(from, after)
            && !self.is_plugged(from, after)
        {
            self.route.advance();
            has_skipped = true;
        }
        let is_in_sight = |point| planner.is_best_straight(from, point);
        has_skipped || !has_strayed || self.route.points().next().is_some_and(is_in_sight)
    }

    /// Whether it was pushed or put far from the leg that it should be walking.
    fn has_strayed(&self, me: &Settings, tick: &Tick) -> bool {
        let leg = self.route.last_passed().zip(self.route.points().next());
        leg.is_some_and(|(from, to)| is_off_line(from, to, me, tick))
    }
}

/// A field has goals off the map only if it has no others.
fn leads_off_the_map(field: &FlowField, me: &Settings) -> bool {
    let is_out_of_reach = |(goal, nearest): (Vec2, Vec2)| {
        is_off_the_map(field.walkable_area().cells(), goal)
            && goal.distance(nearest) > me.stop_distance
    };
    !field.is_fleeing() && field.goals().all(is_out_of_reach)
}
