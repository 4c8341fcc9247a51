//! The stage of an action that plays an animation.

use std::cell::RefCell;

use godot::prelude::*;

use super::{Action, Stage};
use crate::actions::animation::Playing;
use crate::actions::settings::or_fail;
use crate::brain::task::{Cx, Step};
use crate::scene::Result;

#[derive(Default)]
pub struct Animation {
    pub name: RefCell<StringName>,
    /// A loop outlasts this stage, and plays until the action ends.
    pub playing: Playing,
}

impl Animation {
    /// For an action that was saved in a later stage.
    pub fn resume_loop(&self, cx: &Cx) {
        let source = cx.task.kind::<Action>().walk.legs.source(cx, &self.name);
        if let Ok(Some(source)) = source
            && source.loops()
        {
            drop(self.playing.start(&source, 0.0));
        }
    }

    fn play(&self, cx: &Cx, from: f64) -> Result<Step> {
        let action = cx.task.kind::<Action>();
        let Some(source) = action.walk.legs.source(cx, &self.name)? else {
            return Ok(Step::Succeeded);
        };
        self.playing.start(&source, from)?;
        let has_duration = action.duration.least.get().max(action.duration.most.get()) > 0.0;
        Ok(match has_duration && self.playing.loops() {
            true => Step::Succeeded,
            false => Step::Running,
        })
    }
}

impl Stage for Animation {
    fn name(&self) -> &'static str {
        "animation"
    }

    fn start(&self, cx: &Cx) -> Step {
        if self.name.borrow().is_empty() {
            return Step::Succeeded;
        }
        or_fail(cx, self.play(cx, 0.0))
    }

    fn update(&self, _: &Cx) -> Step {
        match self.playing.is_through() {
            true => Step::Succeeded,
            false => Step::Running,
        }
    }

    fn save(&self) -> Variant {
        // One that has just ended has no position, and must not play again.
        self.playing.position().unwrap_or(-1.0).to_variant()
    }

    fn resume(&self, cx: &Cx, saved: &Variant) -> Step {
        match saved.try_to::<f64>().unwrap_or(0.0) {
            ..0.0 => Step::Succeeded,
            from @ ..1e6 => or_fail(cx, self.play(cx, from)),
            _ => self.start(cx),
        }
    }
}
