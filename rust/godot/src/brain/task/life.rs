//! How a task follows the scene tree, and tells its machine of edits.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{Task, astray};
use crate::brain::StateMachine;
use crate::brain::runtime::Runtime;
use crate::{engine, scene};

/// Each holds a signal of a task, and the task's own method that hears it.
struct Connections {
    script_changed: [StringName; 2],
    child_entered: [StringName; 2],
}

impl Default for Connections {
    fn default() -> Self {
        Self {
            script_changed: ["script_changed".into(), "_mark_stale".into()],
            child_entered: ["child_entered_tree".into(), "_introduce".into()],
        }
    }
}

impl Task {
    /// That of the machine which it belongs to.
    pub fn runtime(&self) -> Option<Rc<Runtime>> {
        Some(StateMachine::above(&self.base.node()?)?.runtime())
    }

    /// Has the machine read its nodes again.
    pub fn mark_stale(&self) {
        let runtime = self.reader.borrow().upgrade();
        if let Some(root) = runtime.and_then(|runtime| runtime.root()) {
            root.mark_stale();
        }
    }

    /// `node` as a task, if the tasks and states under it are its children.
    pub(in crate::brain) fn as_parent(node: &Gd<Node>) -> Option<Rc<Self>> {
        scene::instance::<Self>(node.instance_id_unchecked()).filter(|it| it.takes_children())
    }

    pub(in crate::brain) fn takes_children(&self) -> bool {
        self.takes_children.get()
    }

    /// From now on, it tells `runtime` of its edits.
    pub(in crate::brain) fn report_to(&self, runtime: &Rc<Runtime>, node: &Gd<Node>) {
        self.reader.replace(Rc::downgrade(runtime));
        self.is_expected.set(runtime.is_entering.get());
        if !self.is_watched.replace(true) {
            connect_to_own(node, &engine::global::<Connections>().script_changed);
        }
    }

    /// Tells the tasks above `node` that it is or holds a machine.
    pub(in crate::brain) fn note_machine(node: &Gd<Node>) {
        let above = scene::ancestry(node).skip(1);
        for task in above.map_while(|node| Self::as_parent(&node)) {
            task.may_hold_machines.set(true);
        }
    }

    pub(super) fn enter_tree(&self) {
        let Some(node) = self.base.node().filter(|_| !self.is_expected.take()) else {
            return;
        };
        self.hear_children();
        let is_top = (node.get_parent()).is_none_or(|parent| Self::as_parent(&parent).is_none());
        if is_top && StateMachine::above(&node).is_none() {
            astray::suspect(self);
        }
    }

    fn hear_children(&self) {
        if self.takes_children()
            && !self.hears_children.replace(true)
            && let Some(node) = self.base.node()
        {
            connect_to_own(&node, &engine::global::<Connections>().child_entered);
        }
    }

    /// Comes before the child's `_ready`, which may use `fsm`.
    pub(super) fn introduce(&self, child: Variant) {
        if let Ok(child) = child.try_to::<Gd<Node>>()
            && let Some(machine) = StateMachine::above(&child)
        {
            (machine.runtime()).introduce(child.instance_id(), machine.key());
        }
    }

    pub(super) fn follow_scene(&self, what: NodeNotification) {
        use NodeNotification as Notice;
        match what {
            Notice::CHILD_ORDER_CHANGED | Notice::PATH_RENAMED => self.mark_stale(),
            Notice::POST_ENTER_TREE if !godot::init::is_editor_hint() => self.hear_children(),
            Notice::PARENTED if self.may_hold_machines.get() => {
                self.base.node().inspect(Self::note_machine);
                self.machines().iter().for_each(|it| it.join_parent());
            }
            Notice::UNPARENTED if self.may_hold_machines.get() => {
                let machines = self.machines().into_iter().filter(|it| !it.is_root());
                machines.for_each(|machine| machine.leave_nest());
            }
            _ => {}
        }
    }

    /// The machines that are its children, or those of the tasks below it.
    pub(in crate::brain) fn machines(&self) -> Vec<Rc<StateMachine>> {
        let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(self.base.node()));
        while let Some(node) = waiting.pop() {
            if Self::as_parent(&node).is_some_and(|task| task.may_hold_machines.get()) {
                waiting.extend(node.get_children().iter_shared());
            }
            found.extend(scene::instance(node.instance_id_unchecked()));
        }
        found.reverse();
        found
    }
}

fn connect_to_own(node: &Gd<Node>, [signal, method]: &[StringName; 2]) {
    engine::connect(node, signal, &node.callable(method));
}
