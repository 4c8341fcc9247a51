//! Brings input to the active states.

use godot::classes::InputEvent;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wits_core::brain::chart::{Chart, Hook};

use super::machine::CustomStateMachine;
use super::raw;
use super::runtime::Runtime;

/// A hidden child of a machine whose states take input. The machine's own `_input` belongs to
/// whatever script is attached to it.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct WitsInputRelay {}

#[godot_api]
impl INode for WitsInputRelay {
    #[func(gd_self)]
    fn input(this: Gd<Self>, event: Gd<InputEvent>) {
        relay(&this.upcast(), Hook::Input, &event);
    }

    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        relay(&this.upcast(), Hook::UnhandledInput, &event);
    }
}

pub fn is_wanted<G>(chart: &Chart<G>) -> bool {
    let mut hooks = chart.states.iter().map(|state| state.spec.hooks);
    hooks.any(|has| has[Hook::Input as usize] || has[Hook::UnhandledInput as usize])
}

/// Adds the relay if it is needed. Call it from a tick, when every node takes children.
pub fn attach(runtime: &Runtime) {
    let has_relay = runtime.input_relay.get().and_then(raw::node);
    if has_relay.is_some() || !is_wanted(&runtime.chart()) {
        return;
    }
    if let Some(root) = runtime.root() {
        let relay = WitsInputRelay::new_alloc().upcast::<Node>();
        runtime.input_relay.set(Some(raw::key_of(&relay)));
        let mut root = root.upcast::<Node>();
        root.add_child_ex(&relay)
            .internal(InternalMode::BACK)
            .done();
    }
}

fn relay(this: &Gd<Node>, hook: Hook, event: &Gd<InputEvent>) {
    let machine = this.get_parent().map(Gd::try_cast::<CustomStateMachine>);
    let (Some(Ok(machine)), Some(viewport)) = (machine, this.get_viewport()) else {
        return;
    };
    let runtime = machine.bind().runtime.clone();
    if runtime.input_relay.get() != Some(raw::key_of(this)) {
        return;
    }
    let (name, event) = (&runtime.names.hooks[hook as usize], event.to_variant());
    runtime.machine.for_listeners(&runtime, hook, |state| {
        runtime.call(state, name, Some(&event));
        viewport.is_instance_valid() && !viewport.is_input_handled()
    });
}
