//! How often the gate of a task searches.

use std::cell::Cell;

use crate::brain::task::{Cx, Gate, Task};
use crate::nav;
use crate::scene::{Declaration, Result, check, rule};

/// What a task's latest search found.
#[derive(Default)]
pub struct Lookout {
    interval: Cell<f64>,
    max_distance: Cell<f64>,
    /// The time of the search, and whether it found something.
    latest: Cell<Option<(f64, bool)>>,
}

pub trait HasLookout: crate::brain::task::Kind {
    fn lookout(&self) -> &Lookout;
}

pub fn declare<K: HasLookout>(class: &mut Declaration<Task>) {
    class.help("How far it searches, in metres or pixels. 0 is any distance.");
    let distance = rule::number(0.0, 0.0..=check::LARGEST).slider("0,1000,0.01,or_greater");
    class.setting(
        "max_distance",
        |it| &it.kind::<K>().lookout().max_distance,
        distance,
    );

    class.help("Seconds between two searches, while it waits for something to find.");
    let interval = rule::seconds(0.5, 5.0);
    class.setting(
        "search_interval",
        |it| &it.kind::<K>().lookout().interval,
        interval,
    );
}

/// Before the bake a search finds nothing, and a planner would settle for a worse plan.
pub fn awaits_ground(cx: &Cx) -> bool {
    let ground = cx.agent().and_then(|agent| nav::ground_of(&agent));
    ground.is_some_and(|it| !it.is_ready())
}

impl Lookout {
    pub fn reach(&self) -> f64 {
        (Some(self.max_distance.get()).filter(|&it| it > 0.0)).unwrap_or(f64::INFINITY)
    }

    pub fn is_due(&self, cx: &Cx) -> bool {
        (self.latest.get()).is_none_or(|(time, _)| cx.has_come(time + self.interval.get()))
    }

    /// Runs a search now.
    pub fn search<T>(
        &self,
        cx: &Cx,
        find: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        // A script that the search runs may ask the gate again.
        self.note(cx, false);
        find().inspect(|found| self.note(cx, found.is_some()))
    }

    pub fn note(&self, cx: &Cx, has_found: bool) {
        self.latest.set(Some((cx.clock(), has_found)));
    }

    pub fn gate<T>(&self, cx: &Cx, find: impl FnOnce() -> Result<Option<T>>) -> Gate {
        if self.is_due(cx) {
            if awaits_ground(cx) {
                return Gate::Pending;
            }
            if let Err(mistake) = self.search(cx, find) {
                cx.task.report_once(mistake);
            }
        }
        match self.latest.get() {
            Some((_, true)) => Gate::Open,
            _ => Gate::Shut,
        }
    }

    /// The next look at the gate searches anew.
    pub fn forget(&self) {
        self.latest.take();
    }
}
