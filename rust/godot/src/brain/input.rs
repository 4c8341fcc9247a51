//! Brings input to the active states.

use godot::classes::InputEvent;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wits_core::brain::behavior::Hook;
use wits_core::brain::chart::Chart;

use super::StateMachine;
use super::runtime::Runtime;
use crate::{engine, scene};

/// A hidden child of a machine whose states take input. The machine's own `_input` belongs to
/// whatever script is attached to it.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct WitsInputRelay {}

#[godot_api]
impl INode for WitsInputRelay {
    #[func(gd_self)]
    fn input(this: Gd<Self>, event: Gd<InputEvent>) {
        let (this, event) = (this.instance_id(), event.instance_id());
        engine::locked(|| relay(this, Hook::Input, event));
    }

    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        let (this, event) = (this.instance_id(), event.instance_id());
        engine::locked(|| relay(this, Hook::UnhandledInput, event));
    }
}

pub fn is_wanted(chart: &Chart<Runtime>) -> bool {
    chart.wants(Hook::Input) || chart.wants(Hook::UnhandledInput)
}

/// Adds the relay if it is needed. Call it from a tick, when every node takes children.
pub fn attach(runtime: &Runtime) {
    let has_relay = runtime.input_relay.get().and_then(engine::node).is_some();
    if !has_relay && is_wanted(&runtime.chart()) && runtime.root_node().is_some() {
        let relay = WitsInputRelay::new_alloc();
        runtime.input_relay.set(Some(relay.instance_id()));
        let arguments = vslice![relay, false, InternalMode::BACK];
        engine::call(runtime.root_id, "add_child", arguments);
    }
}

fn relay(this: InstanceId, hook: Hook, event: InstanceId) -> Option<()> {
    let node = engine::node(this)?;
    let (machine, viewport) = (StateMachine::above(&node)?, node.get_viewport()?);
    let (runtime, event) = (machine.runtime(), scene::node_or_null(event));
    let is_handled = || !viewport.is_instance_valid() || viewport.is_input_handled();
    (runtime.input_relay.get() == Some(this))
        .then(|| (runtime.machine).send_input(&runtime, hook, &event, is_handled))
}
