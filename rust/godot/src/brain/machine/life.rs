//! Following the scene tree: when a machine starts, and joins or leaves a nest.

use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wits_core::brain::machine::Phase;

use super::StateMachine;
use super::class::TICK_MANUAL;
use crate::brain::runtime::Runtime;
use crate::brain::task::Task;
use crate::{engine, scene};

/// Making a name from a text takes a lock, so those that each spawn needs are made once.
struct Names {
    child_entered: StringName,
    introduce: StringName,
    ready: StringName,
    start_when_ready: StringName,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            child_entered: "child_entered_tree".into(),
            introduce: "_introduce".into(),
            ready: "ready".into(),
            start_when_ready: "_start_when_ready".into(),
        }
    }
}

impl StateMachine {
    /// This machine first, then every machine nested in it.
    pub(in crate::brain) fn nest(&self) -> Vec<Rc<Self>> {
        let mut found = Vec::from_iter(scene::instance::<Self>(self.base.id()));
        let mut next = 0;
        while let Some(node) = found.get(next).and_then(|machine| machine.base.node()) {
            for child in node.get_children().iter_shared() {
                found.extend(scene::instance(child.instance_id_unchecked()));
                found.extend(Task::as_parent(&child).iter().flat_map(|it| it.machines()));
            }
            next += 1;
        }
        found
    }

    pub(super) fn enter_tree(&self) {
        let Some(node) = self.base.node() else { return };
        let names = engine::global::<Names>();
        let introduce = node.callable(&names.introduce);
        if !node.is_connected(&names.child_entered, &introduce) {
            engine::connect(&node, &names.child_entered, &introduce);
        }
        if self.is_root() {
            let runtime = self.runtime();
            runtime.has_chores.set(true);
            // A node that is renamed outside the tree sends no signal.
            runtime.machine.mark_stale();
            match node.is_node_ready() {
                true => runtime.is_due.set(true),
                false => await_ready(node.clone(), &node),
            }
            if scene::agent::part_of::<Task>(&node).is_some() {
                runtime.introduce_tasks();
            }
        }
    }

    /// Starts, unless a node that the states may rely on has yet to be ready.
    pub(super) fn start_when_ready(&self) {
        let may_start = self.base.is_in_tree() && self.is_root();
        let Some(node) = self.base.node().filter(|_| may_start) else {
            return;
        };
        let runtime = self.runtime();
        let needed = [node.get_parent(), runtime.agent(), node.get_owner()];
        let mut needed = needed.into_iter().flatten();
        if let Some(late) = needed.find(|node| node.is_inside_tree() && !node.is_node_ready()) {
            await_ready(late, &node);
        } else if runtime.chart().states.len() > 1 {
            runtime.wake_up();
        } else {
            runtime.is_due.set(true);
        }
    }

    /// Comes before the child's `_ready`, which may use `fsm`.
    pub(super) fn introduce(&self, child: Variant) {
        if let Ok(child) = child.try_to::<Gd<Node>>()
            && Self::above(&child).is_some_and(|parent| parent.key() == self.key())
        {
            self.runtime().introduce(child.instance_id(), self.key());
        }
    }

    pub(in crate::brain) fn join_parent(&self) {
        let parent = self.base.node().and_then(|node| Self::above(&node));
        let Some(parent) = parent.filter(|_| self.is_root()) else {
            return;
        };
        let (own, shared) = (self.runtime(), parent.runtime());
        let mut db = shared.db().to_variant();
        for (key, value) in own.db().iter_shared() {
            if shared.value(&key).is_none() {
                engine::set_keyed(&mut db, &key, &value);
            }
        }
        own.release();
        own.replace_db(&VarDictionary::new());
        self.move_to(&shared);
    }

    pub(in crate::brain) fn leave_nest(&self) {
        let shared = self.runtime();
        if shared.machine.phase() != Phase::Released {
            let db = shared.db().duplicate_shallow();
            self.move_to(&Runtime::new(self.base.id(), &db));
            self.share_pace();
        }
    }

    pub(in crate::brain) fn share_pace(&self) {
        if self.is_root() {
            let runtime = self.runtime();
            runtime.is_manual.set(self.tick_mode.get() == TICK_MANUAL);
            runtime.set_interval(self.update_interval.get());
        }
    }

    fn move_to(&self, runtime: &Rc<Runtime>) {
        for machine in self.nest() {
            machine.runtime.replace(Some(runtime.clone()));
        }
    }
}

fn await_ready(mut node: Gd<Node>, machine: &Gd<Node>) {
    let names = engine::global::<Names>();
    let start = machine.callable(&names.start_when_ready);
    if !node.is_connected(&names.ready, &start) {
        node.connect_flags(&names.ready, &start, ConnectFlags::ONE_SHOT);
    }
}
