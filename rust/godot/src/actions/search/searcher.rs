//! One agent's part in a search: looking, choosing the next spot, and walking there.

use std::cell::Cell;
use std::rc::Rc;

use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::movement::{Overrides, Progress, Ticket};
use wits_core::senses::ViewSettings;

use super::party::{Party, SAME_PLACE};
use super::saved::Saved;
use crate::brain::expression::{Place, Surroundings, front_of, sight_sensor_of};
use crate::brain::task::{Cx, Step, Task};
use crate::movement::{AnyMover, Destination, mover_with};
use crate::scene::{self, Dim2, Dim3, Dimension, Result};
use crate::senses::Sensor;

const SECONDS_BETWEEN_LOOKS: f64 = 0.2;
/// It gives up a spot after getting nowhere for this many seconds, as when another stands on it.
const PATIENCE: f64 = 3.0;
/// In spacings: how far it sees all round, and how far it sees when it has no sight sensor.
const CLOSE: f32 = 0.75;
const WITHOUT_SENSOR: f32 = 2.5;

#[derive(Clone, Copy)]
pub struct Pace {
    pub wait_time: f64,
    pub speed_scale: f32,
}

pub struct Searcher {
    task: InstanceId,
    key: Key,
    mover: InstanceId,
    party: Rc<Party>,
    /// The place that it was asked to search, which may lie beside its party's.
    around: Vec3,
    ticket: Cell<Option<Ticket>>,
    /// Where and when it was last seen to get anywhere.
    headway: Cell<(Vec3, f64)>,
    next_look: Cell<f64>,
    waits_until: Cell<f64>,
}

impl Searcher {
    pub fn new(task: &Task, mover: InstanceId, party: Rc<Party>, around: Vec3) -> Self {
        Self {
            task: scene::Class::base(task).id(),
            key: task.key(),
            mover,
            party,
            around,
            ticket: Cell::new(None),
            headway: Cell::new((around, 0.0)),
            next_look: Cell::new(0.0),
            waits_until: Cell::new(0.0),
        }
    }

    pub fn save(&self) -> Saved {
        Saved {
            around: self.around,
            centre: self.party.area.centre,
            coverage: self.party.sweep.borrow().coverage.clone(),
            waits_until: self.waits_until.get(),
        }
    }

    /// Takes its whole party back to the time of the save.
    pub fn restore(&mut self, saved: Saved) {
        self.around = saved.around;
        self.waits_until.set(saved.waits_until);
        self.party.sweep.borrow_mut().coverage = saved.coverage;
    }

    pub fn is_about(&self, place: Vec3) -> bool {
        self.around.distance(place) < SAME_PLACE * self.party.area.radius
    }

    /// Runs scripts.
    pub fn leave(&self) {
        self.party.sweep.borrow_mut().leave(self.key);
        if let Some(mover) = mover_with(self.mover) {
            mover.set_overrides(self.task, None);
            self.ticket.take().inspect(|ticket| mover.cancel(*ticket));
        }
    }

    /// Runs scripts.
    pub fn update(&self, cx: &Cx, agent: Place, pace: Pace) -> Result<Step> {
        let Some(mover) = mover_with(self.mover) else {
            return Ok(Step::Failed);
        };
        let (now, has_looked) = (cx.clock(), cx.has_come(self.next_look.get()));
        if has_looked {
            self.next_look.set(now + SECONDS_BETWEEN_LOOKS);
            self.look(agent)?;
        }
        if let Some(ticket) = self.ticket.get() {
            if self.headway.get().0.distance(agent.position) > 0.1 * self.party.area.spacing {
                self.headway.set((agent.position, now));
            }
            let mut sweep = self.party.sweep.borrow_mut();
            let is_seen = || {
                !sweep
                    .goal_of(self.key)
                    .is_some_and(|it| sweep.is_worth_reaching(it))
            };
            let is_over = match mover.progress(ticket) {
                Progress::Dropped => return Ok(Step::Failed),
                Progress::UnderWay => {
                    now > self.headway.get().1 + PATIENCE || (has_looked && is_seen())
                }
                _ => true,
            };
            if !is_over {
                return Ok(Step::Running);
            }
            sweep.finish_goal(self.key);
            drop(sweep);
            self.ticket.set(None);
            self.waits_until.set(now + pace.wait_time);
            mover.cancel(ticket);
        }
        match cx.has_come(self.waits_until.get()) && !cx.task.is_ending() {
            true => Ok(self.walk_on(cx, &*mover, agent, pace)),
            false => Ok(Step::Running),
        }
    }

    fn walk_on(&self, cx: &Cx, mover: &dyn AnyMover, agent: Place, pace: Pace) -> Step {
        let mut surroundings = Surroundings::of(agent.node);
        let Some(ground) = surroundings.ground(agent).filter(|it| it.is_ready()) else {
            return Step::Running;
        };
        let walks = |spots: &[Vec3]| ground.walking_distances(agent.position, spots, f32::INFINITY);
        let goal = (self.party.sweep.borrow_mut()).choose(self.key, agent.position, walks);
        let Some(goal) = goal else {
            return Step::Succeeded;
        };
        let overrides = Overrides {
            speed_scale: pace.speed_scale,
            ..Overrides::default()
        };
        mover.set_overrides(self.task, Some(overrides));
        self.headway.set((agent.position, cx.clock()));
        self.ticket.set(Some(mover.give(Destination::Point(goal))));
        Step::Running
    }

    /// Crosses off the spots that are in its view.
    fn look(&self, agent: Place) -> Result {
        let spacing = self.party.area.spacing;
        let (view, front) = match agent.is_3d {
            true => view_of::<Dim3>(agent),
            false => view_of::<Dim2>(agent),
        };
        let view = view.unwrap_or(ViewSettings {
            radius: WITHOUT_SENSOR * spacing,
            ..ViewSettings::default()
        });
        let close = view.close_radius.max(CLOSE * spacing);
        let least_cosine = (0.5 * view.fov).to_radians().cos();
        let (mut surroundings, mut mistake) = (Surroundings::of(agent.node), Ok(()));
        self.party.sweep.borrow_mut().look(|position| {
            let way = position - agent.position;
            let is_ahead = |front| way.xz().normalize_or_zero().dot(front) >= least_cosine - 1e-6;
            let is_in_view = way.xz().length() <= close
                || (way.length() <= view.radius && front.is_none_or(is_ahead));
            let spot = Place {
                position,
                node: None,
                ..agent
            };
            let seen = is_in_view.then(|| surroundings.sees(agent, spot));
            let seen = seen.and_then(|it| it.map_err(|it| mistake = Err(it)).ok());
            seen == Some(Some(true))
        });
        mistake
    }
}

fn sensor_of<D: Dimension>(agent: Place) -> Option<Rc<Sensor<D>>> {
    scene::instance(sight_sensor_of::<D>(agent.node?)?)
}

fn view_of<D: Dimension>(agent: Place) -> (Option<ViewSettings>, Option<glam::Vec2>) {
    let view = sensor_of::<D>(agent).map(|it| it.view_settings());
    (view, view.and(agent.node).and_then(front_of::<D>))
}

/// The way that the agent saw a target go, if it lost one near `place`.
pub fn seen_heading(agent: Place, place: Vec3, radius: f32) -> Option<Vec3> {
    match agent.is_3d {
        true => sensor_of::<Dim3>(agent)?.heading_near(place, SAME_PLACE * radius),
        false => sensor_of::<Dim2>(agent)?.heading_near(place, SAME_PLACE * radius),
    }
}
