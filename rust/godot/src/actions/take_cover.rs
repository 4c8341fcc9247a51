//! `WitsTakeCover`: going to a cover point, and keeping hidden.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::movement::Progress;

use super::agent::{self, Spot};
use super::legs::{self, HasLegs, Legs};
use super::lookout::{self, HasLookout, Lookout};
use super::settings::{declare_expression, or_fail, saved_items, warn_if_blank};
use crate::brain::expression::Expression;
use crate::brain::task::{Cx, Formula, Gate, Kind, Parsed, Step, Task, TaskClass};
use crate::movement::Destination;
use crate::scene::{self, Class, Declaration, Dim2, Dim3, Dimension, Result, node_or_null, rule};
use crate::tactics::CoverPoint;

#[derive(Default)]
pub struct TakeCover {
    threat: Formula<Expression>,
    eye_height: Cell<f64>,
    lookout: Lookout,
    legs: Legs,
    /// The point and the agent.
    claim: Cell<Option<[InstanceId; 2]>>,
    /// One who hides loses sight of its threat, so the expression may well turn null.
    last_threat: Cell<Option<Spot>>,
    has_arrived: Cell<bool>,
    /// The point of a save.
    loaded: Cell<Option<InstanceId>>,
}

impl TaskClass for TakeCover {
    const NAME: &str = "WitsTakeCover";
    const TAKES_CHILDREN: bool = true;
    const HAS_GATE: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that walks to the nearest cover, and there runs its children in order.\n\
             The level needs cover points, and the agent a mover. The task starts only when a free \
             point hides from the threat, and it holds that point until it ends. Without children \
             it succeeds on arrival. When the point is exposed it moves to another, or fails if \
             there is none.",
        );
        class.help(
            "An expression: the node or point to hide from. If it turns null while the task runs, \
             the last one still counts.",
        );
        declare_expression(class, "threat", "target", |it| &it.kind::<Self>().threat);

        class.help(
            "In 3D, how far above its origin the threat looks from. At 0 that is its sight sensor, \
             or else the cover point's `height`.",
        );
        class.setting(
            "eye_height",
            |it| &it.kind::<Self>().eye_height,
            rule::number(0.0, 0.0..=1e6).slider("0,3,0.01,or_greater,suffix:m"),
        );

        lookout::declare::<Self>(class);
        legs::declare::<Self>(class);
    }
}

impl TakeCover {
    fn step<D: Dimension>(&self, cx: &Cx) -> Result<Step> {
        let threat = Spot::read(cx, "threat", &self.threat, D::IS_3D)?;
        let threat = threat.filter(|&it| Some(it) != self.last_threat.replace(Some(it)));
        let mut point = self.own_point::<D>();
        if point.is_none() && self.loaded.get().is_none() && lookout::awaits_ground(cx) {
            return Ok(Step::Running);
        }
        if let Some((own, threat)) = point.as_ref().zip(threat) {
            self.take(cx, own, threat)?;
        }
        if point
            .as_ref()
            .is_none_or(|it| it.is_exposed() && self.lookout.is_due(cx))
        {
            if self.has_arrived.get() && cx.running_child().is_some() && cx.is_held() {
                return Ok(Step::Children);
            }
            point = self.move_on::<D>(cx, point)?;
        }
        let Some(point) = point else {
            return Ok(Step::Failed);
        };
        if !self.has_arrived.get() {
            self.legs.steer(cx, false, None)?;
            let place = point.base().position::<D>();
            match scene::check::is_in_bounds(place)
                .then(|| self.legs.go(cx, Destination::Point(place)))
                .transpose()?
            {
                Some(Progress::UnderWay) => return Ok(Step::Running),
                Some(Progress::Arrived) => self.has_arrived.set(true),
                _ => return Ok(Step::Failed),
            }
            self.legs.release(cx.task);
        }
        Ok(Step::Children)
    }

    /// Claims the point of a save, or else the nearest one.
    fn move_on<D: Dimension>(
        &self,
        cx: &Cx,
        old: Option<Rc<CoverPoint<D>>>,
    ) -> Result<Option<Rc<CoverPoint<D>>>> {
        let Some(threat) = self.last_threat.get().filter(|it| it.position().is_some()) else {
            return Ok(None);
        };
        let loaded = self
            .loaded
            .take()
            .and_then(scene::instance::<CoverPoint<D>>);
        if let Some(point) = loaded.filter(|it| it.base().is_in_tree())
            && self.take(cx, &point, threat)?
        {
            return Ok(Some(point));
        }
        let Some(point) = self.lookout.search(cx, || self.find::<D>(cx, threat))? else {
            return Ok(None);
        };
        if old.is_none_or(|old| !Rc::ptr_eq(&old, &point)) {
            self.has_arrived.set(false);
            self.legs.forget_order();
        }
        Ok(self.take(cx, &point, threat)?.then_some(point))
    }

    fn find<D: Dimension>(&self, cx: &Cx, threat: Spot) -> Result<Option<Rc<CoverPoint<D>>>> {
        let (agent, threat) = (agent::of(cx)?.to_variant(), threat.to_variant(D::IS_3D));
        Ok(CoverPoint::<D>::find(agent, threat, self.lookout.reach(), self.eyes::<D>())?.get())
    }

    /// Runs scripts.
    fn take<D: Dimension>(&self, cx: &Cx, point: &CoverPoint<D>, threat: Spot) -> Result<bool> {
        let agent = agent::of(cx)?.instance_id();
        let is_taken = point.claim(
            node_or_null(agent),
            threat.to_variant(D::IS_3D),
            self.eyes::<D>(),
        )?;
        if is_taken {
            self.claim.set(Some([point.base().id(), agent]));
        }
        Ok(is_taken)
    }

    fn eyes<D: Dimension>(&self) -> f64 {
        let height = Some(self.eye_height.get()).filter(|&it| it > 0.0);
        D::pick(0.0, height.unwrap_or(CoverPoint::<D>::OWN_EYES))
    }

    fn own_point<D: Dimension>(&self) -> Option<Rc<CoverPoint<D>>> {
        let [point, agent] = self.claim.get()?;
        scene::instance::<CoverPoint<D>>(point).filter(|it| it.holder() == Some(agent))
    }

    fn has_cover(&self, cx: &Cx, threat: Spot, is_3d: bool) -> Result<Option<()>> {
        Ok(match is_3d {
            true => self.find::<Dim3>(cx, threat)?.map(drop),
            false => self.find::<Dim2>(cx, threat)?.map(drop),
        })
    }
}

impl HasLegs for TakeCover {
    fn legs(&self) -> &Legs {
        &self.legs
    }
}

impl HasLookout for TakeCover {
    fn lookout(&self) -> &Lookout {
        &self.lookout
    }
}

impl Kind for TakeCover {
    fn gate(&self, cx: &Cx) -> Gate {
        let read = |is_3d| Ok(Spot::read(cx, "threat", &self.threat, is_3d)?.zip(Some(is_3d)));
        match self.legs.mover(cx).and_then(|mover| read(mover.is_3d())) {
            Ok(Some((threat, is_3d))) => {
                self.lookout.gate(cx, || self.has_cover(cx, threat, is_3d))
            }
            Ok(None) => Gate::Shut,
            Err(mistake) => {
                cx.task.report_once(mistake);
                Gate::Shut
            }
        }
    }

    fn start(&self, cx: &Cx) -> Step {
        self.loaded.take();
        self.last_threat.take();
        self.has_arrived.take();
        self.update(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        let step = self.legs.mover(cx).and_then(|mover| match mover.is_3d() {
            true => self.step::<Dim3>(cx),
            false => self.step::<Dim2>(cx),
        });
        let step = or_fail(cx, step);
        if step == Step::Failed {
            self.lookout.note(cx, false);
        }
        step
    }

    fn resume(&self, cx: &Cx) -> Step {
        self.update(cx)
    }

    fn stop(&self, task: &Task) {
        self.own_point::<Dim2>().inspect(|point| point.release());
        self.own_point::<Dim3>().inspect(|point| point.release());
        self.claim.take();
        self.legs.release(task);
    }

    fn reset(&self) {
        self.lookout.forget();
        self.last_threat.take();
        self.has_arrived.take();
    }

    fn save(&self, cx: &Cx) -> Variant {
        let Some([point, _]) = self.claim.get() else {
            return Variant::nil();
        };
        let is_3d = cx.agent().is_some_and(|it| agent::is_3d(&it) == Ok(true));
        let threat = self.last_threat.get().filter(|it| it.position().is_some());
        let threat = threat.map(|it| it.to_variant(is_3d)).unwrap_or_default();
        let point = Some(Spot::Node(point)).filter(|it| it.position().is_some());
        let point = point.map(|it| it.to_variant(is_3d)).unwrap_or_default();
        varray![&point, &threat, self.has_arrived.get()].to_variant()
    }

    fn load(&self, _: &Cx, saved: Variant) {
        let [point, threat, has_arrived] = saved_items(&saved);
        (self.loaded).set(point.try_to::<Gd<Node>>().ok().map(|it| it.instance_id()));
        self.last_threat.set(Spot::from_saved(&threat));
        self.has_arrived.set(has_arrived.booleanize());
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        vec![("threat".into(), self.threat.get())]
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let mut warnings = self.legs.warnings(task, true, None);
        warnings.extend(warn_if_blank("Threat", &self.threat));
        warnings
    }
}
