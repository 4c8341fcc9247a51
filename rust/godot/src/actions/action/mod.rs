//! `WitsAction`: a leaf that goes through its stages in order.

mod animation;
mod class;
mod duration;
mod script;
mod walk;

use std::cell::Cell;

use godot::prelude::*;

use super::legs::{HasLegs, Legs};
use crate::brain::task::{Cx, Kind, Parsed, Step, Task};

/// One part of an action. [`Step::Succeeded`] leads to the next, and a stage with nothing to do
/// returns that from `start`.
trait Stage {
    /// A save knows a stage by this name.
    fn name(&self) -> &'static str;

    fn start(&self, cx: &Cx) -> Step;

    fn update(&self, cx: &Cx) -> Step;

    /// Comes once for each start, when the stage ends or the action is aborted.
    fn stop(&self, _task: &Task) {}

    /// Returns what [`Self::resume`] needs.
    fn save(&self) -> Variant {
        Variant::nil()
    }

    /// Takes the place of `start` after a load.
    fn resume(&self, cx: &Cx, _saved: &Variant) -> Step {
        self.start(cx)
    }

    fn warnings(&self, _task: &Task) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Default)]
pub struct Action {
    /// The position in [`Action::stages`] of the stage that runs.
    running: Cell<Option<u8>>,
    /// The stage that was running in a save, with its own data.
    loaded: Cell<Option<Box<(usize, Variant)>>>,
    walk: walk::Walk,
    animation: animation::Animation,
    script: script::Script,
    duration: duration::Duration,
}

impl Action {
    /// In the order in which they run.
    fn stages(&self) -> [&dyn Stage; 4] {
        [&self.walk, &self.animation, &self.script, &self.duration]
    }

    fn running_stage(&self) -> Option<&dyn Stage> {
        Some(self.stages()[usize::from(self.running.get()?)])
    }

    /// Runs the stages from `first` on, until one lasts or fails. `begin` takes the first one.
    fn run_from(&self, cx: &Cx, first: usize, begin: impl Fn(&dyn Stage) -> Step) -> Step {
        let mut keeps_steering = false;
        for (nth, stage) in self.stages().into_iter().enumerate().skip(first) {
            // The overrides change only when the walk ends.
            if nth == first || nth == 1 {
                match self.walk.steer(cx, nth == 0) {
                    Ok(is_changing) => keeps_steering = is_changing,
                    Err(mistake) => return cx.fail(mistake),
                }
            }
            self.running.set(Some(nth as u8));
            let step = if nth == first {
                begin(stage)
            } else {
                stage.start(cx)
            };
            if keeps_steering && matches!(step, Step::Sleep(_)) {
                return Step::Running;
            }
            if step != Step::Succeeded || cx.task.is_ending() {
                return step;
            }
            self.running.set(None);
            stage.stop(cx.task);
        }
        Step::Succeeded
    }
}

impl HasLegs for Action {
    fn legs(&self) -> &Legs {
        &self.walk.legs
    }
}

impl Kind for Action {
    fn start(&self, cx: &Cx) -> Step {
        self.run_from(cx, 0, |stage| stage.start(cx))
    }

    fn update(&self, cx: &Cx) -> Step {
        let running = self.running.get().map_or(usize::MAX, usize::from);
        self.run_from(cx, running, |stage| stage.update(cx))
    }

    fn stop(&self, task: &Task) {
        let stage = self.running_stage();
        self.running.set(None);
        stage.inspect(|stage| stage.stop(task));
        self.animation.playing.stop();
        self.walk.legs.release(task);
    }

    fn reset(&self) {
        self.loaded.take();
    }

    fn save(&self, _: &Cx) -> Variant {
        let saved = self
            .running_stage()
            .map(|it| varray![it.name(), &it.save()]);
        saved.map(|saved| saved.to_variant()).unwrap_or_default()
    }

    fn load(&self, _: &Cx, saved: Variant) {
        let saved = saved.try_to::<VarArray>().unwrap_or_default();
        let [name, data] = [0, 1].map(|at| saved.get(at).unwrap_or_default());
        let stage = (self.stages().iter()).position(|it| it.name() == name.to_string());
        self.loaded.set(stage.map(|stage| Box::new((stage, data))));
    }

    fn resume(&self, cx: &Cx) -> Step {
        match self.loaded.take() {
            Some(saved) => {
                if saved.0 > 1 {
                    self.animation.resume_loop(cx);
                }
                self.run_from(cx, saved.0, |stage| stage.resume(cx, &saved.1))
            }
            None => self.start(cx),
        }
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        let all = [
            ("go_to", &self.walk.go_to),
            ("face_toward", &self.walk.face_toward),
        ];
        let set = all.into_iter().filter(|(_, formula)| formula.is_set());
        set.map(|(name, it)| (name.into(), it.get())).collect()
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let stages = self.stages().into_iter();
        stages.flat_map(|stage| stage.warnings(task)).collect()
    }
}
