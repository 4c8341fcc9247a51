//! The behavior of a state that is written as a script.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::brain::behavior::{Argument, Behavior, Hook, Hooks};
use wits_core::brain::chart::Key;
use wits_core::brain::context::Context;

use super::runtime::Runtime;
use super::{key, payload};
use crate::engine;

/// A function that a state's script may define.
struct Callback {
    name: StringName,
    parameters: &'static str,
}

struct Callbacks {
    enter: Callback,
    exit: Callback,
    /// By [`Hook`].
    hooks: [Callback; 4],
}

impl Default for Callbacks {
    fn default() -> Self {
        let callback = |name: &str, parameters| Callback {
            name: name.into(),
            parameters,
        };
        Self {
            enter: callback("enter_state", ""),
            exit: callback("exit_state", ""),
            hooks: Hook::ALL.map(|hook| match hook {
                Hook::Process => callback("process", "delta: float"),
                Hook::PhysicsProcess => callback("physics_process", "delta: float"),
                Hook::Input => callback("input", "event: InputEvent"),
                Hook::UnhandledInput => callback("unhandled_input", "event: InputEvent"),
            }),
        }
    }
}

pub struct ScriptState {
    hooks: Hooks,
    callbacks: Rc<Callbacks>,
}

/// All states with the same hooks share one behavior, which then stays in the processor's cache.
#[derive(Default)]
struct ByHooks(RefCell<FxHashMap<Hooks, Rc<ScriptState>>>);

impl ScriptState {
    pub fn of(state: InstanceId) -> Rc<Self> {
        let (callbacks, known) = (engine::global::<Callbacks>(), engine::global::<ByHooks>());
        let is_defined = |hook: &Hook| callbacks.hooks[*hook as usize].is_defined_by(state);
        let hooks = Hook::ALL.into_iter().filter(is_defined).collect();
        let mut known = known.0.borrow_mut();
        let create = || Rc::new(Self { hooks, callbacks });
        known.entry(hooks).or_insert_with(create).clone()
    }

    /// Whether the script of `node` defines any function of a state.
    pub fn is_defined_by(node: InstanceId) -> bool {
        let all = engine::global::<Callbacks>();
        let mut callbacks = [&all.enter, &all.exit].into_iter().chain(&all.hooks);
        callbacks.any(|callback| callback.is_defined_by(node))
    }
}

impl Behavior<Runtime> for ScriptState {
    fn hooks(&self) -> Hooks {
        self.hooks
    }

    fn enter(&self, runtime: &Runtime, _: &Context<Runtime>, state: Key) {
        let enter = || self.callbacks.enter.call(runtime, state, &[]);
        runtime.stays.on_behalf_of(Some(state), enter);
    }

    fn exit(&self, runtime: &Runtime, _: &Context<Runtime>, state: Key) {
        let exit = || self.callbacks.exit.call(runtime, state, &[]);
        runtime.stays.on_behalf_of(None, exit);
    }

    fn update(
        &self,
        runtime: &Runtime,
        _: &Context<Runtime>,
        state: Key,
        hook: Hook,
        argument: Argument<Runtime>,
    ) {
        let callback = &self.callbacks.hooks[hook as usize];
        runtime.stays.on_behalf_of(Some(state), || match argument {
            Argument::Delta(delta) => callback.call(runtime, state, &[&delta.to_variant()]),
            Argument::Input(event) => callback.call(runtime, state, &[event]),
        });
    }
}

impl Callback {
    fn is_defined_by(&self, node: InstanceId) -> bool {
        engine::has_script_method(node, &self.name)
    }

    #[inline]
    fn call(&self, runtime: &Runtime, state: Key, arguments: &[&Variant]) {
        let Some(id) = key::id(state) else { return };
        match engine::call_script(id, &self.name, arguments) {
            None => self.report_parameters(runtime, state),
            result => payload::drop_now(result),
        }
    }

    #[cold]
    fn report_parameters(&self, runtime: &Runtime, state: Key) {
        let Self { name, parameters } = self;
        let message =
            format!("{name} has the wrong parameters. Declare it as func {name}({parameters}).");
        runtime.report_once(state, name, message);
    }
}
