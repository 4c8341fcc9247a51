//! How the core's tree calls a task, and how a task calls back.

use std::fmt::Display;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::machine::{Host, Machine, Phase};
use wits_core::brain::tree::{Place, TaskHost, Tree, Work};

use super::{Cx, Gate, Step, Task};
use crate::brain::expression::Game;
use crate::brain::payload::{self, Payload};
use crate::brain::runtime::Runtime;
use crate::engine;
use crate::scene::check;

/// Making a name from a text takes a lock, so those that each entry needs are made once.
pub(super) struct Names {
    pub can_run: StringName,
    pub compute_score: StringName,
    entered: StringName,
    exited: StringName,
    finished: StringName,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            can_run: "can_run".into(),
            compute_score: "compute_score".into(),
            entered: "entered".into(),
            exited: "exited".into(),
            finished: "finished".into(),
        }
    }
}

impl TaskHost for Runtime {
    type Task = Rc<Task>;
    type Source<'a> = Game<'a>;

    #[inline]
    fn machine(&self) -> &Machine<Self> {
        &self.machine
    }

    #[inline]
    fn source(&self) -> Game<'_> {
        Game::new(self)
    }
}

impl Work<Runtime> for Rc<Task> {
    fn can_run(&self, _: Place<Runtime>) -> bool {
        let answer = self.ask_script(&engine::global::<Names>().can_run);
        answer.is_some_and(|answer| {
            let is_true = answer.booleanize();
            payload::drop_now(Some(answer));
            is_true
        })
    }

    fn compute_score(&self, _: Place<Runtime>) -> f64 {
        let Some(answer) = self.ask_script(&engine::global::<Names>().compute_score) else {
            return 0.0;
        };
        let flag = || answer.try_to::<bool>().ok().map(f64::from);
        let number = check::number_in(&answer).or_else(flag);
        if number.is_none() && !answer.is_nil() {
            self.report_once("compute_score() returned no number. Return a float.");
        }
        payload::drop_now(Some(answer));
        number.unwrap_or(0.0)
    }

    fn gate(&self, place: Place<Runtime>) -> Gate {
        match self.is_alive() {
            true => self.any_kind().gate(&Cx::new(self, place)),
            false => Gate::Shut,
        }
    }

    fn entering(&self) {
        self.is_running.set(true);
        self.verdict.set(None);
    }

    fn entered(&self) {
        let name = &engine::global::<Names>().entered;
        self.as_caller(|| engine::emit_named(self.base.id(), name, &[]));
    }

    fn exited(&self, success: bool) {
        let (id, names) = (self.base.id(), engine::global::<Names>());
        self.is_running.set(false);
        let runtime = self.reader.borrow().upgrade();
        runtime.inspect(|it| it.stays.end(self.key()));
        engine::emit_named(id, &names.exited, &[]);
        engine::emit_named(id, &names.finished, &[success.to_variant()]);
    }

    fn start(&self, place: Place<Runtime>) -> Step {
        self.is_running.set(true);
        self.step(place, |cx| self.any_kind().start(cx))
    }

    fn resume(&self, place: Place<Runtime>) -> Step {
        self.step(place, |cx| self.any_kind().resume(cx))
    }

    #[inline]
    fn update(&self, place: Place<Runtime>) -> Step {
        self.step(place, |cx| self.any_kind().update(cx))
    }

    fn child_ended(&self, place: Place<Runtime>, success: bool) -> Step {
        self.step(place, |cx| self.any_kind().child_ended(cx, success))
    }

    fn stop(&self) {
        self.is_running.set(false);
        self.verdict.set(None);
        self.coroutine.cancel(self);
        self.any_kind().stop(self);
    }

    fn reset(&self) {
        self.any_kind().reset();
    }

    fn save(&self, place: Place<Runtime>) -> Payload {
        Payload::new(self.any_kind().save(&Cx::new(self, place)))
    }

    fn load(&self, place: Place<Runtime>, saved: &Payload) {
        self.any_kind().load(&Cx::new(self, place), saved.value());
    }
}

impl Task {
    /// Whether it has been entered, and its work has not stopped.
    pub fn is_running(&self) -> bool {
        self.is_running.get()
    }

    /// Has its kind updated. That happens at once, unless the machine is paused or ticks by hand.
    pub fn wake(&self) {
        let is_needed = self.is_running() && !self.is_in_call.get();
        let runtime = self.reader.borrow().upgrade();
        if let Some(runtime) = runtime.filter(|_| is_needed) {
            let at_once =
                runtime.machine.is_ticking() || (!runtime.is_manual.get() && runtime.may_process());
            self.with_place(&runtime, |place| {
                place.tree.wake(&runtime, place.node, at_once)
            });
        }
    }

    /// Ends the round that runs, whatever its kind is doing. Only the first call counts.
    pub fn end(&self, success: bool) {
        if self.is_running() && self.verdict.get().is_none() {
            self.verdict.set(Some(success));
            self.coroutine.cancel(self);
            self.wake();
        }
    }

    /// Whether a script has ended the round or freed the task, so that its kind should go no further.
    pub fn is_ending(&self) -> bool {
        self.verdict.get().is_some() || !self.is_alive()
    }

    /// Prints an error, unless this task has printed the same before.
    pub fn report_once(&self, mistake: impl Display) {
        /// Messages that are made up at run time must not fill the memory.
        const REMEMBERED: usize = 32;
        let (mistake, mut reported) = (mistake.to_string(), self.reported.borrow_mut());
        if reported.len() < REMEMBERED && !reported.contains(&mistake) && self.is_alive() {
            reported.push(mistake.clone());
            drop(reported);
            self.base.error(mistake);
        }
    }

    pub(super) fn reset_cooldown(&self) {
        let runtime = self.reader.borrow().upgrade();
        if let Some(runtime) = runtime {
            self.with_place(&runtime, |place| place.tree.reset_cooldown(place.node));
        }
    }

    /// Finds it in the tree that runs, or else in the one that will.
    pub(super) fn with_place<R>(
        &self,
        host: &Runtime,
        work: impl FnOnce(Place<Runtime>) -> R,
    ) -> Option<R> {
        let mut chart = host.machine.running_chart();
        if host.machine.phase() == Phase::Waiting || chart.index_of(self.key()).is_none() {
            chart = host.chart();
        }
        let (tree, node) = Tree::holding(&chart, self.key())?;
        Some(work(Place { host, tree, node }))
    }

    #[inline]
    fn step(&self, place: Place<Runtime>, ask: impl FnOnce(&Cx) -> Step) -> Step {
        let mut step = Step::Failed;
        if !self.is_ending() {
            self.is_in_call.set(true);
            step = (place.host.stays).on_behalf_of(Some(self.key()), || ask(&Cx::new(self, place)));
            self.is_in_call.set(false);
        }
        self.verdict.get().map_or(step, Step::from)
    }

    /// Has what the scripts ask for during `work` count as asked by this task.
    pub(super) fn as_caller<R>(&self, work: impl FnOnce() -> R) -> R {
        let runtime = self.reader.borrow().upgrade();
        match runtime {
            Some(runtime) => runtime.stays.on_behalf_of(Some(self.key()), work),
            None => work(),
        }
    }

    #[inline]
    fn is_alive(&self) -> bool {
        !self.is_freed.get()
    }

    /// `None` after an error.
    fn ask_script(&self, method: &StringName) -> Option<Variant> {
        let Some(answer) = self.as_caller(|| engine::call_script(self.base.id(), method, &[]))
        else {
            self.report_once(format!(
                "{method} has the wrong parameters. Declare it as func {method}()."
            ));
            return None;
        };
        if self.coroutine.refuse(self, &answer) {
            self.report_once(format!(
                "{method}() must answer at once. Take its await out."
            ));
            return None;
        }
        Some(answer)
    }
}
