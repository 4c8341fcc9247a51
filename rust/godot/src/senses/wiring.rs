//! Telling a state machine what a sensor found.

use godot::prelude::*;

use super::agent::live;

pub const MACHINE: &str = "CustomStateMachine";

/// What a sensor of targets tells its machine. An empty name is left out.
#[derive(Clone, Default, PartialEq)]
pub struct TargetWiring {
    pub machine: Option<InstanceId>,
    pub target_key: StringName,
    pub position_key: StringName,
    pub found_event: StringName,
    pub lost_event: StringName,
}

/// Sets the values, then sends the event. Runs scripts.
pub fn tell(
    machine: Option<InstanceId>,
    values: &[(&StringName, Variant)],
    event: &StringName,
    payload: &Variant,
) {
    let call = |method: &str, name: &StringName, value: &Variant| {
        if !name.is_empty()
            && let Some(mut machine) = live(machine)
        {
            // It fails only where a user's script has replaced the method, and the engine says so.
            let _ = machine.try_call(method, &[name.to_variant(), value.clone()]);
        }
    };
    for (key, value) in values {
        call("set_value", key, value);
    }
    call("send_event", event, payload);
}

pub fn warning(machine: Option<InstanceId>, events: &[&StringName]) -> Option<GString> {
    let is_lost = live(machine).is_none() && events.iter().any(|event| !event.is_empty());
    is_lost.then(|| "An event is named, but State Machine is empty. Assign the machine.".into())
}
