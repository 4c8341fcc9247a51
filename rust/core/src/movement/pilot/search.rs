//! Searching for a route: in this tick if that is small enough, and otherwise on a worker.

use glam::{Vec3, Vec3Swizzles};

use super::plan::TOLERATED_DRIFT;
use super::{Pilot, Source};
use crate::base::Request;
use crate::movement::{Ground, Plan, Searches, Settings, Step, Tick};
use crate::nav::level::FloorPath;

/// A search that a worker has, and what it was begun for.
pub(super) struct Booked {
    request: Request<Option<FloorPath>>,
    ticks_left: u32,
    size: u32,
    ends: [Vec3; 2],
    /// The family of the walkable area, and whether the route may be partial.
    terms: (u64, bool),
    revision: u64,
}

impl Pilot {
    /// Returns whether it has got a route to `place`, or learnt that there is none.
    pub(super) fn search(&mut self, place: Vec3, me: &Settings, tick: &mut Tick) -> bool {
        let (from, distance) = (tick.position, tick.way_to(place).length());
        let mut size = 1;
        if let Ground::Grid(map, area) = tick.ground {
            let terms = (area.family(), me.allow_partial_path);
            self.booked.take_if(|it| {
                it.terms != terms
                    || it.ends[0].distance(from) > me.radius * 2.0 + me.speed
                    || it.ends[1].distance(place)
                        > (me.radius * 0.5).max(distance * TOLERATED_DRIFT)
            });
            if self.booked.is_some() {
                return self.collect(me, tick);
            }
            let steps =
                (distance / map.cell_width()).min(area.nodes().block().size().max_element() as f32);
            size = Searches::size_of(area.search_size(steps as usize, 0));
            if size > 1
                && !tick.searches.has_room_for(size)
                && let Some(ticks_left) = tick.searches.book(size, &mut self.refusals)
            {
                let ends = [from.xz(), map.onto_floor(place.xz())];
                self.booked = Some(Box::new(Booked {
                    request: area.request_route(ends, map.fit(me.radius), me.allow_partial_path),
                    ticks_left,
                    size,
                    ends: [from, place],
                    terms,
                    revision: self.revision,
                }));
            }
        }
        let fits = tick.searches.has_room_for(size);
        if fits {
            let size = self.plan(place, me, tick);
            tick.searches.spend(size);
        }
        fits
    }

    /// Takes the worker's route, if that is due.
    fn collect(&mut self, me: &Settings, tick: &mut Tick) -> bool {
        let is_due = |it: &mut Box<Booked>| {
            it.ticks_left -= 1;
            it.ticks_left == 0
        };
        let Some((booked, (map, area))) = self.booked.take_if(is_due).zip(tick.grid()) else {
            return false;
        };
        let [from, to] = booked.ends;
        let (plan, size) = plan_of(booked.request.finish().as_ref(), to);
        tick.searches.add_backlog(size.saturating_sub(booked.size));
        let has_opened = || area.joins(from.xz(), map.onto_floor(to.xz()));
        if booked.revision != self.revision && matches!(plan, Plan::Partial(_)) && has_opened() {
            return false;
        }
        self.adopt(plan, booked.ends, me);
        // The body has walked on, and the next tick must also see the edits since the start.
        (self.review_in, self.revision) = (0.0, booked.revision);
        true
    }

    /// Plans at once, and returns the size of that search.
    pub(super) fn plan(&mut self, place: Vec3, me: &Settings, tick: &mut Tick) -> u32 {
        let heading = self
            .route
            .points()
            .next()
            .filter(|_| self.route.steps().len() > 1);
        let (plan, size) = match &mut tick.ground {
            Ground::Planned(planner) => {
                let plan = planner.plan(tick.position, heading, place);
                let size = size_by_corners(&plan);
                (plan, size)
            }
            Ground::Grid(map, area) => {
                let (goal, radius) = (map.onto_floor(place.xz()), map.fit(me.radius));
                let route = area.route(tick.position.xz(), goal, radius, me.allow_partial_path);
                plan_of(route.as_ref(), place)
            }
            _ => (Plan::NotReady, 1),
        };
        self.adopt(plan, [tick.position, place], me);
        if matches!(&tick.ground, Ground::Planned(planner) if planner.is_tentative()) {
            self.is_outdated = true;
            if self.source == Source::Nothing {
                self.review_in = 0.0;
            }
        }
        size
    }

    fn adopt(&mut self, plan: Plan, [start, goal]: [Vec3; 2], me: &Settings) {
        (self.start, self.goal, self.refusals) = (start, goal, 0);
        match plan {
            Plan::Complete(steps) => self.set(Source::Complete, steps),
            Plan::Partial(steps) if me.allow_partial_path => self.set(Source::Partial, steps),
            Plan::Partial(_) => self.set(Source::Partial, []),
            Plan::NotReady => self.set(Source::Nothing, []),
        }
    }
}

/// On a navmesh or a graph, a search grows with the square of the corners on its way.
fn size_by_corners(plan: &Plan) -> u32 {
    match plan {
        Plan::Complete(steps) | Plan::Partial(steps) => 1 + steps.len().min(64).pow(2) as u32 / 128,
        Plan::NotReady => 1,
    }
}

/// The plan for a route to `goal` on a grid, and the size of its search.
fn plan_of(route: Option<&FloorPath>, goal: Vec3) -> (Plan, u32) {
    let Some(route) = route else {
        return (Plan::Partial(Vec::new()), 1);
    };
    let points = route.points[1..].iter();
    let steps = points
        .map(|at| Step::Walk(Vec3::new(at.x, goal.y, at.y)))
        .collect();
    let plan = match route.complete {
        true => Plan::Complete(steps),
        false => Plan::Partial(steps),
    };
    (plan, Searches::size_of(route.size))
}
