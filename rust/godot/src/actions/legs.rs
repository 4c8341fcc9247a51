//! What the tasks that walk have in common: one order of the agent's mover, and its overrides.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::movement::{FaceTarget, Overrides, Progress, Status, Ticket};

use super::agent;
use super::animation::{Playing, Source};
use crate::brain::task::{Cx, Kind, Task};
use crate::engine;
use crate::movement::{AnyMover, Destination, mover_of, mover_with};
use crate::scene::{Class, Declaration, Link, Result, check, report, rule};

pub trait HasLegs: Kind {
    fn legs(&self) -> &Legs;
}

#[derive(Default)]
pub struct Legs {
    stop_distance: Cell<f64>,
    speed_scale: Cell<f64>,
    walk_animation: RefCell<StringName>,
    animator: Cell<Link<Node>>,
    /// The mover that the task has used since it started.
    mover: Cell<Option<InstanceId>>,
    order: Cell<Option<(Ticket, Destination)>>,
    has_ended: Cell<bool>,
    overrides: Cell<Overrides>,
    walking: Playing,
}

pub fn declare<K: HasLegs>(class: &mut Declaration<Task>) {
    class.help("How near counts as arrived, in metres or pixels. At 0 the mover's own applies.");
    let distance = rule::number(0.0, 0.0..=check::LARGEST).slider("0,100,0.01,or_greater");
    class.setting(
        "stop_distance",
        |it| &it.kind::<K>().legs().stop_distance,
        distance,
    );

    class.help("Multiplies the mover's speed for this task. The mover's own setting stays.");
    let scale = rule::number(1.0, 0.0..=1000.0).slider("0,4,0.01,or_greater");
    class.setting(
        "speed_scale",
        |it| &it.kind::<K>().legs().speed_scale,
        scale,
    );

    class.help("An animation that plays while the agent walks for this task. It should loop.");
    class.setting(
        "walk_animation",
        |it| &it.kind::<K>().legs().walk_animation,
        rule::any(),
    );

    class.help(
        "The AnimationPlayer, AnimationTree or animated sprite that plays this task's animations. \
         When empty, it is the one under the agent that has the animation, and a tree comes first.",
    );
    class.setting(
        "animator",
        |it| &it.kind::<K>().legs().animator,
        rule::link(),
    );
}

impl Legs {
    pub fn mover(&self, cx: &Cx) -> Result<Rc<dyn AnyMover>> {
        if let Some(mover) = self.mover.get().and_then(mover_with) {
            return Ok(mover);
        }
        let mover = find_mover(&agent::of(cx)?)?;
        self.mover.set(Some(mover.id()));
        self.order.set(None);
        self.overrides.take();
        Ok(mover)
    }

    /// Gives the order or keeps it up, and returns how it stands. Runs scripts.
    pub fn go(&self, cx: &Cx, to: Destination) -> Result<Progress> {
        let mover = self.mover(cx)?;
        let ticket = match (self.order.get(), to) {
            (Some((ticket, old)), _) if old == to => ticket,
            (Some((ticket, Destination::Point(_))), Destination::Point(point)) => {
                mover.move_point(ticket, point);
                ticket
            }
            _ => {
                (self.source(cx, &self.walk_animation)?).map_or(Ok(()), |it| it.check())?;
                // Only the mover's next tick shows whether there is any way to walk.
                self.order.set(Some((mover.give(to), to)));
                self.has_ended.set(false);
                return Ok(Progress::UnderWay);
            }
        };
        self.order.set(Some((ticket, to)));
        let progress = mover.progress(ticket);
        // The task may walk on at once, and its animation should then not begin anew.
        let has_just_ended =
            !self.has_ended.replace(progress != Progress::UnderWay) && self.has_ended.get();
        match mover.status() {
            Status::Moving if !self.walking.is_started() => {
                let source = self.source(cx, &self.walk_animation)?;
                source.map_or(Ok(()), |it| self.walking.start(&it, 0.0))?;
            }
            Status::Moving => {}
            _ if has_just_ended => {}
            _ => self.walking.stop(),
        }
        Ok(progress)
    }

    /// The destination of its order, if the agent has got there.
    pub fn reached(&self) -> Option<Destination> {
        let (ticket, to) = self.order.get()?;
        (mover_with(self.mover.get()?)?.progress(ticket) == Progress::Arrived).then_some(to)
    }

    /// Has the next [`Self::go`] give a new order, while the agent and its animation go on.
    pub fn forget_order(&self) {
        (self.order).update(|order| order.map(|(ticket, _)| (ticket, Destination::Hold)));
    }

    /// Stops its own order, and no other. Runs scripts.
    #[inline]
    pub fn halt(&self) {
        if let Some((ticket, _)) = self.order.take() {
            (self.mover.get().and_then(mover_with)).inspect(|mover| mover.cancel(ticket));
            self.walking.stop();
        }
    }

    pub fn has_walk_animation(&self) -> bool {
        !self.walk_animation.borrow().is_empty()
    }

    /// Lays its settings over the mover's. If they change nothing, no mover is needed.
    #[inline]
    pub fn steer(&self, cx: &Cx, stand_still: bool, face: Option<FaceTarget>) -> Result {
        let overrides = Overrides {
            stop_distance: Some(self.stop_distance.get() as f32).filter(|&it| it > 0.0),
            speed_scale: self.speed_scale.get() as f32,
            stand_still,
            face,
        };
        if overrides != self.overrides.get() {
            (self.mover(cx)?).set_overrides(cx.task.base().id(), Some(overrides));
            self.overrides.set(overrides);
        }
        Ok(())
    }

    /// Stops its order and takes its overrides back. Runs scripts.
    #[inline]
    pub fn release(&self, task: &Task) {
        let Some(mover) = self.mover.get() else {
            return;
        };
        if self.overrides.take() != Overrides::default() {
            mover_with(mover).inspect(|mover| mover.set_overrides(task.base().id(), None));
        }
        self.halt();
        self.mover.set(None);
    }

    pub fn has_overrides(&self) -> bool {
        self.stop_distance.get() > 0.0 || self.speed_scale.get() != 1.0
    }

    /// Where to look for the animation `name`, unless that is empty.
    pub fn source(&self, cx: &Cx, name: &RefCell<StringName>) -> Result<Option<Source>> {
        let is_named = !name.borrow().is_empty();
        is_named
            .then(|| self.source_under(agent::of(cx)?, name))
            .transpose()
    }

    fn source_under(&self, agent: Gd<Node>, name: &RefCell<StringName>) -> Result<Source> {
        let under = self.animator.get().id().map_or(Some(agent), engine::node);
        Ok(Source {
            name: name.borrow().clone(),
            under: under.ok_or("its animator was freed. Set another, or clear it.")?,
        })
    }

    /// For a missing mover, and for `walk_animation` or the task's own `animation` being missing.
    pub fn warnings(
        &self,
        task: &Task,
        needs_mover: bool,
        animation: Option<&RefCell<StringName>>,
    ) -> Vec<String> {
        let Some(agent) = agent::to_check(task) else {
            return Vec::new();
        };
        let names = [&self.walk_animation].into_iter().chain(animation);
        let names = names.filter(|name| !name.borrow().is_empty());
        let missing = names.filter_map(|name| {
            (self
                .source_under(agent.clone(), name)
                .and_then(|it| it.check()))
            .err()
        });
        let mover = needs_mover.then(|| find_mover(&agent).err()).flatten();
        mover.into_iter().chain(missing).collect()
    }
}

fn find_mover(agent: &Gd<Node>) -> Result<Rc<dyn AnyMover>> {
    let (is_3d, suffix) = (agent::is_3d(agent)?, ["2D", "3D"]);
    mover_of(agent)
        .filter(|it| it.is_3d() == is_3d)
        .ok_or_else(|| {
            let (agent, suffix) = (report::path_of(agent), suffix[usize::from(is_3d)]);
            format!(
                "its agent {agent} has no mover. Add a WitsMover{suffix} as a child of the agent."
            )
        })
}
