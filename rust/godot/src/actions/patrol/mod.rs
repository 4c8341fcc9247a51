//! `WitsPatrol`: walking a route, or wandering.

mod class;
mod route;

use std::cell::Cell;

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::{Progress, Status};
use wits_core::tactics::patrol::{Heading, point_in_disc};

use super::agent::{self, Spot};
use super::legs::{HasLegs, Legs};
use super::settings::{or_fail, saved_items};
use crate::brain::expression::Expression;
use crate::brain::task::{Cx, Formula, Kind, Parsed, Step, Task};
use crate::movement::Destination;
use crate::nav;
use crate::scene::{self, Class, Dim3, Dimension, Result, check};

/// The radius of wandering when none is set, in pixels and in metres.
const USUAL_RADIUS: [f32; 2] = [160.0, 5.0];
/// A wanderer gives up after this many places in a row, one on each tick, that it cannot reach.
const MOST_TRIES: usize = 32;
/// A wanderer walks at most this many radii, beyond the way to the middle of its area.
const LONGEST_WALK: f32 = 3.0;
/// The server knows of a navmesh that came with the agent within this many ticks.
const TICKS_TO_A_NAVMESH: u64 = 3;

#[derive(Default)]
pub struct Patrol {
    route: route::Route,
    mode: Cell<i64>,
    wait_time: Cell<f64>,
    wait_time_max: Cell<f64>,
    wander_radius: Cell<f64>,
    around: Formula<Expression>,
    legs: Legs,
    heading: Cell<Heading>,
    /// Where the agent first began to wander.
    home: Cell<Option<Vec3>>,
    goal: Cell<Option<Vec3>>,
    /// It has picked its goal on open ground, where a navmesh may yet turn up until this tick.
    doubts_ground_until: Cell<Option<u64>>,
    waits_until: Cell<Option<f64>>,
    /// The wait is that at the end of the route.
    is_done: Cell<bool>,
    /// How many places in a row it could not reach.
    misses: Cell<usize>,
}

impl Patrol {
    fn step(&self, cx: &Cx) -> Result<Step> {
        if let Some(time) = self.waits_until.get().filter(|&time| !cx.has_come(time)) {
            return Ok(Step::Sleep(time));
        }
        self.waits_until.set(None);
        if self.is_done.get() {
            return Ok(Step::Succeeded);
        }
        let mover = self.legs.mover(cx)?;
        let doubts =
            (self.doubts_ground_until.get()).is_some_and(|tick| scene::physics_ticks() <= tick);
        if doubts && nav::ground_of(&agent::of(cx)?).is_some_and(|it| !it.is_open()) {
            self.legs.halt();
            self.goal.take();
        }
        let Some(goal) = self.goal.get() else {
            return self.set_out(cx, mover.is_3d());
        };
        self.legs.steer(cx, false, None)?;
        match self.legs.go(cx, Destination::Point(goal))? {
            Progress::UnderWay if mover.status() != Status::Stuck => Ok(Step::Running),
            Progress::Dropped => Ok(Step::Failed),
            Progress::Arrived => self.arrive(cx),
            _ => self.skip(cx),
        }
    }

    fn set_out(&self, cx: &Cx, is_3d: bool) -> Result<Step> {
        let agent = agent::of(cx)?;
        if self.route.is_set() {
            let (points, mut heading) = (self.route.points(&agent)?, self.heading.get());
            heading.point = heading.point.min(points.len() - 1);
            self.heading.set(heading);
            self.goal.set(Some(points[heading.point]));
            return self.step(cx);
        }
        let ground = nav::ground_of(&agent).filter(|ground| ground.is_ready());
        let Some((ground, here)) = ground.zip(scene::position_of(&agent)) else {
            return Ok(Step::Running);
        };
        let home = self.home.get().unwrap_or(here);
        let is_first = self.home.replace(Some(home)).is_none();
        let doubt =
            (is_first && ground.is_open()).then(|| scene::physics_ticks() + TICKS_TO_A_NAVMESH);
        self.doubts_ground_until.set(doubt);
        let around = Spot::read(cx, "around", &self.around, is_3d)?;
        let middle = around.and_then(Spot::position).unwrap_or(home);
        let radius = Some(self.wander_radius.get() as f32).filter(|&it| it > 0.0);
        let radius = radius.unwrap_or(USUAL_RADIUS[usize::from(is_3d)]);
        let offset = point_in_disc(radius, [cx.random(), cx.random()]);
        let wish = Some(middle + Vec3::new(offset.x, 0.0, offset.y));
        let place = wish.filter(|&it| check::is_in_bounds(it));
        let place = place.and_then(|it| ground.nearest_standable(it));
        // A place just behind a wall may be a long walk away, out of the area.
        let is_near = |place: &Vec3| {
            let start = ground
                .nearest_standable(middle)
                .filter(|_| here.distance(middle) > radius);
            let walk = ground.walking_distance(start.unwrap_or(here), *place);
            walk.is_some_and(|it| it <= LONGEST_WALK * radius)
        };
        self.goal.set(place.filter(is_near));
        match self.goal.get() {
            Some(_) => self.step(cx),
            None => self.skip(cx),
        }
    }

    fn arrive(&self, cx: &Cx) -> Result<Step> {
        let point = self.route.is_set().then(|| self.heading.get().point);
        let wait = point
            .and_then(|point| self.route.wait_at(point))
            .unwrap_or_else(|| {
                let (least, most) = (self.wait_time.get(), self.wait_time_max.get());
                least
                    + if most > least {
                        cx.random() * (most - least)
                    } else {
                        0.0
                    }
            });
        self.misses.set(0);
        self.turn_to_next(cx)?;
        self.waits_until.set(Some(cx.clock() + wait));
        // Without a wait it walks on in this tick, so its order and its animation are not stopped.
        match wait > 0.0 || self.is_done.get() {
            true => self.legs.halt(),
            false => self.legs.forget_order(),
        }
        let index = point.map_or(-1, |point| point as i64);
        cx.task.base().emit("point_reached", vslice![index]);
        match cx.task.is_ending() {
            true => Ok(Step::Running),
            false => self.step(cx),
        }
    }

    fn skip(&self, cx: &Cx) -> Result<Step> {
        self.legs.halt();
        self.misses.update(|count| count + 1);
        let most_misses = self.turn_to_next(cx)?;
        Ok(
            match self.is_done.get() || self.misses.get() >= most_misses {
                true => Step::Failed,
                false => Step::Running,
            },
        )
    }

    /// Returns how many misses in a row show that no point can be reached.
    fn turn_to_next(&self, cx: &Cx) -> Result<usize> {
        self.goal.set(None);
        if !self.route.is_set() {
            return Ok(MOST_TRIES);
        }
        let count = self.route.points(&agent::of(cx)?)?.len();
        let order = class::MODES[self.mode.get() as usize].0;
        let next = self.heading.get().next(order, count, || cx.random());
        self.is_done.set(next.is_none());
        self.heading.set(next.unwrap_or_default());
        // On the way back, the same points come again.
        Ok(2 * count)
    }
}

impl HasLegs for Patrol {
    fn legs(&self) -> &Legs {
        &self.legs
    }
}

impl Kind for Patrol {
    fn start(&self, cx: &Cx) -> Step {
        self.forget_leg();
        self.update(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        or_fail(cx, self.step(cx))
    }

    fn resume(&self, cx: &Cx) -> Step {
        self.update(cx)
    }

    fn stop(&self, task: &Task) {
        self.forget_leg();
        self.legs.release(task);
    }

    fn reset(&self) {
        self.forget_leg();
        self.heading.take();
        self.home.take();
        self.route.pinned.take();
    }

    fn save(&self, _: &Cx) -> Variant {
        let point = |at: Option<Vec3>| {
            at.map(|it| Dim3::from_core(it).to_variant())
                .unwrap_or_default()
        };
        let (heading, waits_until) = (self.heading.get(), self.waits_until.get());
        varray![
            heading.point as i64,
            heading.is_returning,
            &point(self.home.get()),
            &point(self.goal.get()),
            &waits_until.map(|it| it.to_variant()).unwrap_or_default(),
            self.is_done.get(),
            &Dim3::points(self.route.pinned.borrow().iter().copied()),
        ]
        .to_variant()
    }

    fn load(&self, _: &Cx, saved: Variant) {
        let [
            point,
            is_returning,
            home,
            goal,
            waits_until,
            is_done,
            pinned,
        ] = saved_items(&saved);
        self.heading.set(Heading {
            point: point.try_to::<u32>().unwrap_or(0) as usize,
            is_returning: is_returning.booleanize(),
        });
        self.home.set(check::any_point("", &home).ok());
        self.goal.set(check::any_point("", &goal).ok());
        (self.waits_until).set(waits_until.try_to::<f64>().ok().filter(|it| it.is_finite()));
        self.is_done.set(is_done.booleanize());
        let pinned = pinned.try_to::<PackedVector3Array>().unwrap_or_default();
        let pinned = pinned.as_slice().iter().map(|&at| Dim3::to_core(at));
        (self.route.pinned).replace(pinned.filter(|&at| check::is_in_bounds(at)).collect());
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        vec![("around".into(), self.around.get())]
    }

    fn on_changed(&self, _: &Task, name: &str) {
        if name == "route" {
            self.route.pinned.take();
            self.heading.take();
            self.goal.take();
            self.is_done.take();
            self.legs.forget_order();
        }
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let mut warnings = self.legs.warnings(task, true, None);
        let agent =
            agent::to_check(task).filter(|it| self.route.is_set() && agent::is_3d(it).is_ok());
        warnings.extend(agent.and_then(|agent| self.route.read(&agent).err()));
        warnings
    }
}

impl Patrol {
    fn forget_leg(&self) {
        self.goal.take();
        self.waits_until.take();
        self.is_done.take();
        self.misses.take();
    }
}
