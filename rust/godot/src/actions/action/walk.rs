//! The stage of an action that walks, and the overrides that last through all its stages.

use std::cell::Cell;

use wits_core::movement::Progress;

use super::{Action, Stage};
use crate::actions::agent::{self, Spot};
use crate::actions::legs::Legs;
use crate::actions::settings::or_fail;
use crate::brain::expression::Expression;
use crate::brain::task::{Cx, Formula, Step, Task};
use crate::movement::Destination;
use crate::scene::Result;

/// An arrival stands if the point has since moved no further than this, in pixels and in metres.
/// Otherwise nobody would ever arrive at a point that drifts.
const DRIFT: [f32; 2] = [16.0, 0.5];

#[derive(Default)]
pub struct Walk {
    pub go_to: Formula<Expression>,
    pub face_toward: Formula<Expression>,
    pub stand_still: Cell<bool>,
    pub legs: Legs,
}

impl Walk {
    /// Returns whether the overrides must be read again on the next tick.
    #[inline]
    pub fn steer(&self, cx: &Cx, is_walking: bool) -> Result<bool> {
        let (faces, mut face) = (self.face_toward.is_set(), None);
        if faces {
            let is_3d = self.legs.mover(cx)?.is_3d();
            face = Spot::read(cx, "face_toward", &self.face_toward, is_3d)?;
        }
        let stands = self.stand_still.get() && !is_walking;
        self.legs
            .steer(cx, stands, face.map(Into::into))
            .map(|()| faces)
    }

    fn go(&self, cx: &Cx) -> Result<Step> {
        let is_3d = self.legs.mover(cx)?.is_3d();
        let Some(to) = Spot::read(cx, "go_to", &self.go_to, is_3d)? else {
            return Ok(Step::Failed);
        };
        if let (Some(Destination::Point(old)), Spot::Point(new)) = (self.legs.reached(), to)
            && old.distance(new) <= DRIFT[usize::from(is_3d)]
        {
            return Ok(Step::Succeeded);
        }
        if matches!(to, Spot::Node(id) if id == agent::of(cx)?.instance_id()) {
            return Ok(Step::Succeeded);
        }
        Ok(match self.legs.go(cx, to.into())? {
            Progress::UnderWay => Step::Running,
            progress => (progress == Progress::Arrived).into(),
        })
    }
}

impl Stage for Walk {
    fn name(&self) -> &'static str {
        "go_to"
    }

    fn start(&self, cx: &Cx) -> Step {
        self.update(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        match self.go_to.is_set() {
            true => or_fail(cx, self.go(cx)),
            false => Step::Succeeded,
        }
    }

    fn stop(&self, _: &Task) {
        self.legs.halt();
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let needs_mover = self.go_to.is_set()
            || self.face_toward.is_set()
            || self.stand_still.get()
            || self.legs.has_overrides();
        let animation = &task.kind::<Action>().animation.name;
        let mut warnings = self.legs.warnings(task, needs_mover, Some(animation));
        if self.legs.has_walk_animation() && !self.go_to.is_set() {
            warnings.push(
                "Walk Animation never plays, since Go To is empty. Set Go To, or use Animation."
                    .into(),
            );
        }
        warnings
    }
}
