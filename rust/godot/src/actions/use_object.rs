//! `WitsUseObject`: walking to the best smart object, and using it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::movement::{FaceTarget, Progress};

use super::agent;
use super::animation::Playing;
use super::legs::{self, HasLegs, Legs};
use super::lookout::{self, HasLookout, Lookout};
use super::settings::{or_fail, saved_items};
use crate::brain::task::{Cx, Gate, Kind, Step, Task, TaskClass};
use crate::movement::Destination;
use crate::nav;
use crate::scene::{
    self, Class, Declaration, Dim2, Dim3, Dimension, Result, check, node_or_null, rule,
};
use crate::tactics::SmartObject;

#[derive(Default)]
pub struct UseObject {
    tag: RefCell<GString>,
    animation: RefCell<StringName>,
    lookout: Lookout,
    legs: Legs,
    playing: Playing,
    /// The object and the agent.
    claim: Cell<Option<[InstanceId; 2]>>,
    /// Once the use has begun, the object sets this when it takes effect.
    has_worked: RefCell<Option<Rc<Cell<bool>>>>,
    /// The slot's place, and the nearest to that where the agent can stand.
    goal: Cell<Option<[glam::Vec3; 2]>>,
    loaded: Cell<Option<Loaded>>,
    awaits_ground: Cell<bool>,
}

#[derive(Clone, Copy)]
enum Loaded {
    Walking(InstanceId),
    Using(InstanceId, f64),
    Done,
}

impl TaskClass for UseObject {
    const NAME: &str = "WitsUseObject";
    const HAS_GATE: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that walks to the best smart object and uses it.\n\
             The agent needs a mover. The task starts only when it can reach a free object with a \
             score above 0. It succeeds when the use takes effect. An abort frees the slot, and the \
             use then has no effect.",
        );
        class.help("Only objects with this tag count. When empty, any does.");
        class.setting("tag", |it| &it.kind::<Self>().tag, rule::any());

        class.help("An animation that plays during the object's `use_time`.");
        class.setting("animation", |it| &it.kind::<Self>().animation, rule::any());

        lookout::declare::<Self>(class);
        legs::declare::<Self>(class);
    }
}

impl UseObject {
    fn begin<D: Dimension>(&self, cx: &Cx) -> Result<Step> {
        (self.legs.source(cx, &self.animation)?).map_or(Ok(()), |it| it.check())?;
        let agent = agent::of(cx)?.instance_id();
        let claim = |object: &SmartObject<D>| -> Result<bool> {
            let has_slot =
                object.base().is_in_tree() && object.take_slot(&node_or_null(agent))?.is_some();
            self.claim
                .set(has_slot.then(|| [object.base().id(), agent]));
            Ok(has_slot)
        };
        let (loaded, seconds) = match self.loaded.take() {
            Some(Loaded::Done) => return Ok(Step::Succeeded),
            Some(Loaded::Walking(id)) => (scene::instance(id), None),
            Some(Loaded::Using(id, seconds)) => (scene::instance(id), Some(seconds)),
            None => (None, None),
        };
        if let Some(object) = loaded
            && claim(&object)?
        {
            return match seconds {
                Some(seconds) => self.begin_use(cx, &object, agent, seconds),
                None => self.step::<D>(cx),
            };
        }
        if lookout::awaits_ground(cx) {
            self.awaits_ground.set(true);
            return Ok(Step::Running);
        }
        match self.lookout.search(cx, || self.find::<D>(cx))? {
            Some(object) if !cx.task.is_ending() && claim(&object)? => self.step::<D>(cx),
            _ => Ok(Step::Failed),
        }
    }

    fn step<D: Dimension>(&self, cx: &Cx) -> Result<Step> {
        let has_worked = self.has_worked.borrow().as_ref().map(|it| it.get());
        let (object, agent) = match (has_worked, self.own_object::<D>()) {
            (Some(true), _) => return Ok(Step::Succeeded),
            (_, None) => return Ok(Step::Failed),
            (Some(false), _) => return Ok(Step::Running),
            (None, Some(own)) => own,
        };
        let slot = D::to_core(object.slot_position(node_or_null(agent))?);
        let known = self.goal.get().filter(|goal| goal[0] == slot);
        let find = || Some([slot, nav::ground_of(&cx.agent()?)?.nearest_standable(slot)?]);
        if !check::is_in_bounds(slot) {
            return Ok(Step::Failed);
        }
        self.goal.set(known.or_else(find));
        self.legs.steer(cx, false, None)?;
        match self.legs.go(
            cx,
            Destination::Point(self.goal.get().map_or(slot, |goal| goal[1])),
        )? {
            Progress::UnderWay => Ok(Step::Running),
            Progress::Arrived => self.begin_use(cx, &object, agent, 0.0),
            _ => Ok(Step::Failed),
        }
    }

    fn begin_use<D: Dimension>(
        &self,
        cx: &Cx,
        object: &SmartObject<D>,
        agent: InstanceId,
        seconds: f64,
    ) -> Result<Step> {
        self.legs.halt();
        if self.own_object::<D>().is_none() {
            return Ok(Step::Failed);
        }
        // One who stands on the object itself has no direction to turn to.
        let (place, slot) = (
            object.base().position::<D>(),
            self.goal.get().map(|goal| goal[1]),
        );
        self.legs.steer(
            cx,
            false,
            (slot != Some(place)).then_some(FaceTarget::Point(place)),
        )?;
        self.has_worked.replace(Some(object.watch_use(agent)));
        if !object.begin_use(node_or_null(agent))? {
            return Ok(Step::Failed);
        }
        object.skip_use_time(agent, seconds);
        let source = self.legs.source(cx, &self.animation)?;
        source.map_or(Ok(()), |it| self.playing.start(&it, 0.0))?;
        Ok(Step::Running)
    }

    /// The best object that the agent can walk to. Runs scripts.
    fn find<D: Dimension>(&self, cx: &Cx) -> Result<Option<Rc<SmartObject<D>>>> {
        let agent = agent::of(cx)?;
        let Some((ground, here)) = nav::ground_of(&agent).zip(scene::position_of(&agent)) else {
            return Ok(None);
        };
        let can_reach = |object: &SmartObject<D>| {
            let mut places = object
                .places()
                .into_iter()
                .filter(|&it| check::is_in_bounds(it));
            places.any(|it| {
                ground
                    .nearest_standable(it)
                    .and_then(|to| ground.walking_distance(here, to))
                    .is_some()
            })
        };
        let tag = self.tag.borrow().clone();
        Ok(
            SmartObject::find_best_where(agent.to_variant(), tag, self.lookout.reach(), can_reach)?
                .get(),
        )
    }

    fn own_object<D: Dimension>(&self) -> Option<(Rc<SmartObject<D>>, InstanceId)> {
        let [object, agent] = self.claim.get()?;
        let object = scene::instance::<SmartObject<D>>(object)?;
        (object.is_claimed_by(agent) && object.base().is_in_tree()).then_some((object, agent))
    }

    fn run(&self, cx: &Cx, [in_2d, in_3d]: [fn(&Self, &Cx) -> Result<Step>; 2]) -> Step {
        let mover = self.legs.mover(cx);
        let step = or_fail(
            cx,
            mover.and_then(|it| {
                if it.is_3d() {
                    in_3d(self, cx)
                } else {
                    in_2d(self, cx)
                }
            }),
        );
        match step {
            Step::Failed => self.lookout.note(cx, false),
            // The use has changed what there is to find.
            Step::Succeeded => self.lookout.forget(),
            _ => {}
        }
        step
    }
}

impl HasLegs for UseObject {
    fn legs(&self) -> &Legs {
        &self.legs
    }
}

impl HasLookout for UseObject {
    fn lookout(&self) -> &Lookout {
        &self.lookout
    }
}

impl Kind for UseObject {
    fn gate(&self, cx: &Cx) -> Gate {
        self.lookout
            .gate(cx, || match self.legs.mover(cx)?.is_3d() {
                true => Ok(self.find::<Dim3>(cx)?.map(drop)),
                false => Ok(self.find::<Dim2>(cx)?.map(drop)),
            })
    }

    fn start(&self, cx: &Cx) -> Step {
        self.loaded.take();
        self.resume(cx)
    }

    fn resume(&self, cx: &Cx) -> Step {
        self.run(cx, [Self::begin::<Dim2>, Self::begin::<Dim3>])
    }

    fn update(&self, cx: &Cx) -> Step {
        if self.awaits_ground.take() {
            return self.resume(cx);
        }
        self.run(cx, [Self::step::<Dim2>, Self::step::<Dim3>])
    }

    fn stop(&self, task: &Task) {
        self.own_object::<Dim2>()
            .inspect(|(object, agent)| object.release(*agent));
        self.own_object::<Dim3>()
            .inspect(|(object, agent)| object.release(*agent));
        self.claim.take();
        self.awaits_ground.take();
        self.has_worked.take();
        self.goal.take();
        self.playing.stop();
        self.legs.release(task);
    }

    fn reset(&self) {
        self.lookout.forget();
        self.loaded.take();
    }

    fn save(&self, _: &Cx) -> Variant {
        fn in_use<D: Dimension>(task: &UseObject) -> Option<Variant> {
            let (object, agent) = task.own_object::<D>()?;
            let seconds = object.seconds_in_use(agent).map(|it| it.to_variant());
            Some(
                varray![
                    &node_or_null(object.base().id()),
                    &seconds.unwrap_or_default()
                ]
                .to_variant(),
            )
        }
        let has_worked = self.has_worked.borrow().as_ref().is_some_and(|it| it.get());
        let done = has_worked.then(|| true.to_variant());
        (done
            .or_else(|| in_use::<Dim2>(self))
            .or_else(|| in_use::<Dim3>(self)))
        .unwrap_or_default()
    }

    fn load(&self, _: &Cx, saved: Variant) {
        let [object, seconds] = saved_items(&saved);
        let object = object.try_to::<Gd<Node>>().ok().map(|it| it.instance_id());
        self.loaded.set(match seconds.try_to::<f64>() {
            _ if saved == true.to_variant() => Some(Loaded::Done),
            Ok(seconds @ 0.0..=check::LARGEST) => object.map(|it| Loaded::Using(it, seconds)),
            _ => object.map(Loaded::Walking),
        });
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        self.legs.warnings(task, true, Some(&self.animation))
    }
}
