//! `WitsTakeTurn`: waiting for a turn to attack, and holding it.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::movement::Progress;

use super::agent::{self, Spot};
use super::legs::{self, HasLegs, Legs};
use super::settings::{declare_expression, or_fail, warn_if_blank};
use crate::brain::expression::Expression;
use crate::brain::task::{self, Cx, Formula, Kind, Parsed, Step, Task, TaskClass};
use crate::engine;
use crate::movement::Destination;
use crate::scene::{self, Class, Declaration, Result, report};
use crate::tactics::AttackQueue;

#[derive(Default)]
pub struct TakeTurn {
    target: Formula<Expression>,
    legs: Legs,
    membership: Cell<Option<Membership>>,
    /// Whether its children run, or did in the save that is being loaded.
    is_attacking: Cell<bool>,
    /// The number of the turn in which they began.
    turn: Cell<u64>,
}

#[derive(Clone, Copy)]
struct Membership {
    target: InstanceId,
    queue: InstanceId,
    agent: InstanceId,
}

impl TaskClass for TakeTurn {
    const NAME: &str = "WitsTakeTurn";
    const TAKES_CHILDREN: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that waits for its turn to attack, and then runs its children in order.\n\
             The target needs a [WitsAttackQueue], and the agent a mover. The agent waits at its \
             place on the queue's ring, facing the target. The turn goes back when the children \
             end or the task is aborted. It fails when the target is gone or the queue takes the \
             turn away.",
        );
        class.help("An expression: the node to attack, which has the queue as a child.");
        declare_expression(class, "target", "target", |it| &it.kind::<Self>().target);
        legs::declare::<Self>(class);
    }
}

impl TakeTurn {
    fn wait(&self, cx: &Cx, takes_free_turn: bool) -> Result<Step> {
        let is_3d = self.legs.mover(cx)?.is_3d();
        let target = match Spot::read(cx, "target", &self.target, is_3d)? {
            Some(Spot::Node(target)) => target,
            Some(Spot::Point(_)) => return Err("target gives a point. Make it give a node.".into()),
            None => return Ok(Step::Failed),
        };
        let Some((queue, agent)) = self.join(cx, target)? else {
            return Ok(Step::Failed);
        };
        if takes_free_turn {
            queue.take_free_turn(agent);
        }
        if let Some(turn) = queue.turn_number(agent) {
            self.turn.set(turn);
            self.is_attacking.set(true);
            self.legs.release(cx.task);
            return Ok(Step::Children);
        }
        self.legs
            .steer(cx, false, Some(Spot::Node(target).into()))?;
        // One who cannot get to its place waits where it is.
        if let Some(place) = queue.place_of(agent)
            && self.legs.go(cx, Destination::Point(place))? == Progress::Dropped
        {
            return Ok(Step::Failed);
        }
        Ok(Step::Running)
    }

    /// Returns the target's queue and the agent, if that is queued. Runs scripts.
    fn join(&self, cx: &Cx, target: InstanceId) -> Result<Option<(Rc<AttackQueue>, InstanceId)>> {
        let known = self.membership.get().filter(|it| it.target == target);
        if let Some((queue, agent)) = known.and_then(Membership::queue) {
            return Ok(queue.is_queued(agent).then_some((queue, agent)));
        }
        self.leave();
        let Some((agent, node)) = cx.agent().zip(engine::node(target)) else {
            return Ok(None);
        };
        let queue = queue_of(&node)?;
        self.membership.set(Some(Membership {
            target,
            queue: queue.base().id(),
            agent: agent.instance_id(),
        }));
        Ok((queue.join(agent.to_variant())?).then(|| (queue, agent.instance_id())))
    }

    /// The target is known only in the game, but the group in which a sensor looks for it is known.
    fn warn_of_missing_queue(&self, task: &Task) -> Option<String> {
        let agent = agent::to_check(task).filter(|it| it.is_inside_tree())?;
        let key = self.target.text_or("").to_string();
        let parts = agent.find_children_ex("*").owned(false).done();
        let setting = |part: &Gd<Node>, name| engine::get(part.instance_id(), name).to_string();
        let sensors = parts.iter_shared().filter(|part| {
            part.get_class().begins_with("Wits") && setting(part, "target_key") == key.trim()
        });
        let mut targets = sensors.flat_map(|sensor| {
            let group = agent
                .get_tree()
                .get_nodes_in_group(&setting(&sensor, "target_group"));
            let ignored = engine::get(sensor.instance_id(), "ignored_groups");
            let ignored = ignored.try_to::<PackedStringArray>().unwrap_or_default();
            let is_sensed = |node: &Gd<Node>| {
                let is_in = |group| node.is_in_group(&StringName::from(group));
                *node != agent && !ignored.as_slice().iter().any(is_in)
            };
            Vec::from_iter(group.iter_shared().filter(is_sensed))
        });
        targets.find_map(|target| queue_of(&target).err())
    }

    fn leave(&self) {
        if let Some((queue, agent)) = self.membership.take().and_then(Membership::queue) {
            queue.remove(agent);
        }
    }
}

fn queue_of(target: &Gd<Node>) -> Result<Rc<AttackQueue>> {
    scene::agent::part_of(target).ok_or_else(|| {
        let target = report::path_of(target);
        format!("its target {target} has no queue. Add a WitsAttackQueue as a child of it.")
    })
}

impl Membership {
    fn queue(self) -> Option<(Rc<AttackQueue>, InstanceId)> {
        Some((scene::instance(self.queue)?, self.agent))
    }
}

impl HasLegs for TakeTurn {
    fn legs(&self) -> &Legs {
        &self.legs
    }
}

impl Kind for TakeTurn {
    fn start(&self, cx: &Cx) -> Step {
        self.is_attacking.set(false);
        or_fail(cx, self.wait(cx, false))
    }

    fn update(&self, cx: &Cx) -> Step {
        if !self.is_attacking.get() {
            return or_fail(cx, self.wait(cx, false));
        }
        let queue = self.membership.get().and_then(Membership::queue);
        let turn = queue.and_then(|(queue, agent)| queue.turn_number(agent));
        match turn == Some(self.turn.get()) || cx.is_held() {
            true => Step::Children,
            false => Step::Failed,
        }
    }

    fn child_ended(&self, _: &Cx, success: bool) -> Step {
        if let Some((queue, agent)) = self.membership.get().and_then(Membership::queue) {
            queue.end_turn(agent);
        }
        success.into()
    }

    fn stop(&self, task: &Task) {
        self.is_attacking.set(false);
        self.leave();
        self.legs.release(task);
    }

    fn save(&self, _: &Cx) -> Variant {
        match self.is_attacking.get() {
            true => true.to_variant(),
            false => Variant::nil(),
        }
    }

    fn load(&self, _: &Cx, saved: Variant) {
        self.is_attacking.set(saved.booleanize());
    }

    /// A queue is not saved, so the turn is asked for again.
    fn resume(&self, cx: &Cx) -> Step {
        or_fail(cx, self.wait(cx, self.is_attacking.take()))
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        vec![("target".into(), self.target.get())]
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let mut warnings = self.legs.warnings(task, true, None);
        warnings.extend(warn_if_blank("Target", &self.target));
        warnings.extend(self.warn_of_missing_queue(task));
        warnings.extend(task::warn_if_childless(task));
        warnings
    }
}
