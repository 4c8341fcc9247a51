//! The stage of an action that waits.

use std::cell::Cell;

use godot::prelude::*;

use super::Stage;
use crate::brain::task::{Cx, Step, Task};

#[derive(Default)]
pub struct Duration {
    pub least: Cell<f64>,
    pub most: Cell<f64>,
    ends_at: Cell<f64>,
}

impl Stage for Duration {
    fn name(&self) -> &'static str {
        "duration"
    }

    fn start(&self, cx: &Cx) -> Step {
        let mut seconds = self.least.get();
        if self.most.get() > seconds {
            seconds += cx.random() * (self.most.get() - seconds);
        }
        self.ends_at.set(cx.clock() + seconds);
        self.update(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        match cx.has_come(self.ends_at.get()) {
            true => Step::Succeeded,
            false => Step::Sleep(self.ends_at.get()),
        }
    }

    fn save(&self) -> Variant {
        self.ends_at.get().to_variant()
    }

    fn resume(&self, cx: &Cx, saved: &Variant) -> Step {
        let Some(ends_at) = saved.try_to::<f64>().ok().filter(|it| it.is_finite()) else {
            return self.start(cx);
        };
        self.ends_at.set(ends_at);
        self.update(cx)
    }

    fn warnings(&self, _: &Task) -> Vec<String> {
        let is_ignored = self.most.get() > 0.0 && self.most < self.least;
        let warning = "Duration Max is below Duration, so it is ignored. Raise it, or set 0.";
        Vec::from_iter(is_ignored.then(|| warning.into()))
    }
}
