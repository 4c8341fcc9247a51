//! Letting the brains of agents that are far from the players think less often.

use std::cell::Cell;

use super::{StateMachine, key};
use crate::engine;
use crate::scene::{self, Dim2, Dim3, Dimension, Lods};

/// Each machine looks where its agent is once in this many ticks.
const TICKS_PER_LOOK: usize = 16;

/// Whether any machine may have been slowed.
#[derive(Default)]
struct HasSlowed(Cell<bool>);

pub fn set_strides() {
    let (flat, deep) = (Lods::of::<Dim2>(), Lods::of::<Dim3>());
    let age = flat.age().max(deep.age());
    let has_slowed = engine::global::<HasSlowed>().0.replace(age.is_some());
    let (first, step) = match age {
        Some(age) => (age as usize % TICKS_PER_LOOK, TICKS_PER_LOOK),
        None if has_slowed => (0, 1),
        None => return,
    };
    for machine in scene::nodes::<StateMachine>()
        .iter()
        .skip(first)
        .step_by(step)
    {
        let runtime = machine.runtime();
        // One that rests costs least without an interval.
        let agent = (runtime.machine.context().agent()).filter(|_| !runtime.machine.is_idle());
        let stride = agent.and_then(key::id).and_then(|agent| {
            stride_of::<Dim3>(machine, agent, &deep)
                .or_else(|| stride_of::<Dim2>(machine, agent, &flat))
        });
        runtime.set_stride(stride.unwrap_or(1));
    }
}

fn stride_of<D: Dimension>(
    machine: &StateMachine,
    agent: godot::obj::InstanceId,
    lods: &Lods,
) -> Option<u32> {
    let lod = lods.in_viewport::<D>(machine.base.viewport()?)?;
    let agent = D::node(agent).filter(|agent| engine::status(agent).is_some())?;
    Some(lod.stride_at(D::position(&agent)))
}
