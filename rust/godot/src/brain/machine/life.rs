//! Following the scene tree: when a machine starts, pauses, and joins or leaves a nest.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wits_core::brain::machine::Phase;

use super::CustomStateMachine;
use crate::brain::payload::{self, Payload};
use crate::brain::raw;
use crate::brain::runtime::{Place, Runtime};

#[godot_api(secondary)]
impl CustomStateMachine {
    /// Starts, unless a node that the states may rely on has yet to be ready.
    #[func(gd_self)]
    fn _start_when_ready(this: Gd<Self>) {
        let runtime = this.bind().runtime.clone();
        if runtime.place.get() == Place::OutsideTree || !this.bind().is_root() {
            return;
        }
        let needed = [this.get_parent(), this.bind().get_agent(), this.get_owner()];
        let mut needed = needed.into_iter().flatten();
        if let Some(late) = needed.find(|node| node.is_inside_tree() && !node.is_node_ready()) {
            await_ready(late, &this);
        } else if runtime.chart().states.len() > 1 {
            runtime.wake_up();
        } else {
            runtime.is_due.set(true);
        }
    }

    /// Comes before the child's `_ready`, which may use `fsm`.
    #[func(gd_self)]
    fn _introduce(this: Gd<Self>, child: Variant) {
        let runtime = this.bind().runtime.clone();
        let child = child.try_to::<Gd<Node>>().ok();
        if let Some(child) = child.filter(|child| child.get_parent() == Some(this.clone().upcast()))
        {
            runtime.introduce(raw::key_of(&child), raw::key_of(&this));
        }
    }
}

impl CustomStateMachine {
    /// The node is bound meanwhile, so nothing here may run a script.
    pub(super) fn follow(&mut self, what: NodeNotification) {
        use NodeNotification as Notice;
        if what == Notice::EXIT_TREE {
            self.is_in_tree = false;
            self.forget_address();
        }
        let place = &self.runtime.place;
        match what {
            Notice::PARENTED => self.join_parent(),
            Notice::UNPARENTED if !self.is_root() => self.leave_nest(),
            Notice::ENTER_TREE if !godot::init::is_editor_hint() => self.enter_tree(),
            _ if !self.is_root() => {}
            Notice::EXIT_TREE => place.set(Place::OutsideTree),
            Notice::PAUSED | Notice::UNPAUSED | Notice::DISABLED | Notice::ENABLED
                if place.get() != Place::OutsideTree =>
            {
                place.set(Place::Unknown);
            }
            Notice::PREDELETE => self.runtime.release(),
            _ => {}
        }
    }

    /// Hands the runtime's dictionary to every machine of the nest.
    pub(super) fn share_values(&mut self) {
        let values = self.runtime.values();
        for state in &self.nest() {
            if raw::key_of(state) != self.key {
                state.clone().bind_mut().values = values.clone();
            }
        }
        if !values.is_nil() {
            self.values = values;
        }
    }

    fn nest(&self) -> Vec<Gd<Self>> {
        self.runtime.root().map(machines_from).unwrap_or_default()
    }

    fn enter_tree(&mut self) {
        let mut this = self.to_gd();
        let introduce = this.callable("_introduce");
        if !this.is_connected("child_entered_tree", &introduce) {
            this.connect("child_entered_tree", &introduce);
        }
        self.is_in_tree = this.is_inside_tree();
        if self.is_root() && self.is_in_tree {
            self.runtime.enter_tree();
            if this.is_node_ready() {
                self.runtime.is_due.set(true);
            } else {
                await_ready(this.clone().upcast(), &this);
            }
        }
    }

    fn join_parent(&mut self) {
        let Some(Ok(parent)) = self.base().get_parent().map(Gd::try_cast::<Self>) else {
            return;
        };
        let (runtime, values) = (parent.bind().runtime.clone(), parent.bind().get_db());
        if !self.is_root() {
            return;
        }
        for (key, value) in self.get_db().iter_shared() {
            if !values.contains_key(&key) {
                raw::set(&mut values.to_variant(), &key, &value);
            }
        }
        self.runtime.release();
        self.move_to(&runtime, &values.to_variant());
    }

    fn leave_nest(&mut self) {
        if self.runtime.machine.phase() != Phase::Released {
            let values = self.get_db().duplicate_shallow().to_variant();
            self.move_to(
                &Runtime::new(&self.to_gd().upcast(), values.clone()),
                &values,
            );
            self.share_pace();
        }
    }

    /// Moves this machine, and those inside it, to another runtime.
    fn move_to(&mut self, runtime: &Rc<Runtime>, values: &Variant) {
        let link = |machine: &mut Self| {
            machine.forget_address();
            machine.runtime = runtime.clone();
            Payload::new(std::mem::replace(&mut machine.values, values.clone()));
        };
        for mut inner in machines_from(self.to_gd()).into_iter().skip(1) {
            link(&mut inner.bind_mut());
        }
        link(self);
    }
}

impl Drop for CustomStateMachine {
    fn drop(&mut self) {
        self.forget_address();
        // No further tick may come, and what is left must go before the scripts do.
        if self.is_root() {
            payload::drop_spent();
        }
    }
}

/// `top` first, then every machine nested in it.
pub fn machines_from(top: Gd<CustomStateMachine>) -> Vec<Gd<CustomStateMachine>> {
    let mut found = vec![top];
    let mut next = 0;
    while let Some(children) = found.get(next).map(|machine| machine.get_children()) {
        found.extend(children.iter_shared().flat_map(Gd::try_cast));
        next += 1;
    }
    found
}

fn await_ready(mut node: Gd<Node>, machine: &Gd<CustomStateMachine>) {
    let start = machine.callable("_start_when_ready");
    if !node.is_connected("ready", &start) {
        node.connect_flags("ready", &start, ConnectFlags::ONE_SHOT);
    }
}
