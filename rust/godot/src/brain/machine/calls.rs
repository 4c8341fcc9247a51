//! The methods that make a machine act. Each can run scripts, so none keeps the node bound.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::brain::machine::Phase;

use super::{CustomStateMachine, MAX_SECONDS};
use crate::brain::payload::{Optional, Payload};
use crate::brain::runtime::Runtime;
use crate::brain::{raw, save, wait};
use crate::report;

#[godot_api(secondary)]
impl CustomStateMachine {
    /// Changes to `state`: a name, a path such as `Fight/Strike`, or the state's node. The new state
    /// can read `payload` as `fsm.payload`.
    ///
    /// The name is looked up among this machine's states, then in the machines around it. The change
    /// is done when the call returns, unless another is running or the machine has yet to start:
    /// then it waits its turn. Changing to an active state leaves it and enters it again.
    ///
    /// Returns false, with an error, when there is no such state or the machine is stopped.
    #[func(gd_self)]
    fn change_state(
        this: Gd<Self>,
        state: Variant,
        #[opt(default = Optional::default())] payload: Optional,
    ) -> bool {
        let Some(runtime) = Self::awake(&this) else {
            return false;
        };
        let payload = Payload::new(payload.0);
        let change = |target| runtime.machine.change_state(&runtime, target, payload);
        find_state(&runtime, &this, &state).is_some_and(change)
    }

    /// Starts the machine in its entry state. Does nothing while it runs.
    ///
    /// Like `stop()`, `restart()` and `tick()`, on a nested machine it acts on the outermost one.
    #[func(gd_self)]
    fn start(this: Gd<Self>) {
        if let Some(runtime) = Self::usable(&this) {
            if runtime.machine.phase() != Phase::Running {
                runtime.count_reset(|resets| &mut resets.starts);
            }
            runtime.machine.start(&runtime);
        }
    }

    /// Leaves every active state. The values stay.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        if let Some(runtime) = Self::usable(&this) {
            runtime.machine.stop(&runtime);
        }
    }

    /// Stops, then starts afresh: last states, delays and payloads are forgotten. The values stay.
    #[func(gd_self)]
    fn restart(this: Gd<Self>) {
        if let Some(runtime) = Self::usable(&this) {
            runtime.count_reset(|resets| &mut resets.starts);
            runtime.machine.restart(&runtime);
        }
    }

    /// Lets `delta` seconds (or turns) pass: checks the transitions, then calls `physics_process` and
    /// `process` on the active states. For `TICK_MANUAL`. It also works while the game is paused.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, #[opt(default = 1.0)] delta: f64) {
        if report::in_range(&this, "delta", delta, 0.0, MAX_SECONDS)
            && let Some(runtime) = Self::awake(&this)
        {
            runtime.manual_tick(delta);
        }
    }

    /// For a state to pause in: `await fsm.wait(self, 0.5)`. If `state` is not active, or is left
    /// first, the code after the `await` never runs. It is a node, a name or a path.
    ///
    /// It counts the machine's own time, so it follows pause and manual ticks.
    #[func(gd_self)]
    fn wait(this: Gd<Self>, state: Variant, seconds: f64) -> Signal {
        let is_valid = report::in_range(&this, "seconds", seconds, 0.0, MAX_SECONDS);
        let Some(runtime) = Self::usable(&this).filter(|_| is_valid) else {
            return wait::never();
        };
        let machine = &runtime.machine;
        if machine.phase() == Phase::Waiting {
            report::error(
                &this,
                "wait() came before its start. Call it in enter_state.",
            );
            return wait::never();
        }
        let root = raw::object(&state).map(|node| raw::key_of(&node));
        let root = root.filter(|&key| key == runtime.root);
        match root.or_else(|| find_state(&runtime, &this, &state)) {
            Some(owner) if machine.is_active(owner) => {
                runtime.waits.add(owner, machine.clock() + seconds)
            }
            _ => wait::never(),
        }
    }

    /// Returns the active states, last states, running delays, random source and values as plain
    /// data, for `load_state()`. It survives JSON, `var_to_bytes` and [ConfigFile].
    ///
    /// Nodes are saved by path. Other objects cannot be saved, and are named in a warning.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        let saved = Self::awake(&this).map(|runtime| save::save(&runtime));
        saved.unwrap_or_default()
    }

    /// Goes back to what `save_state()` returned: leaves the active states, replaces the values,
    /// and enters the saved states. What no longer exists is named in a warning.
    ///
    /// Returns false, and changes nothing, when the save is damaged or from a newer version.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, saved: Variant) -> bool {
        let Some(runtime) = Self::usable(&this) else {
            return false;
        };
        let is_loaded = save::load(&runtime, &saved);
        if is_loaded && runtime.is_due.get() {
            runtime.wake_up();
        }
        is_loaded
    }
}

impl CustomStateMachine {
    /// A signal that is connected with a bound name puts that name after its own arguments.
    pub(super) fn send_event(this: &Gd<Self>, given: &[&Variant]) {
        match given {
            [name, payload] if is_text(name) => Self::deliver(this, name, (*payload).clone()),
            _ => Self::relay_event(this, given),
        }
    }

    pub(super) fn relay_event(this: &Gd<Self>, given: &[&Variant]) {
        let null = &Variant::nil();
        let (name, rest) = given.split_last().unwrap_or((&null, &[]));
        let payload = match rest {
            [] => Variant::nil(),
            [only] => (*only).clone(),
            several => VarArray::from_iter(several.iter().copied().cloned()).to_variant(),
        };
        Self::deliver(this, name, payload);
    }

    pub(super) fn set_value(this: &Gd<Self>, key: &Variant, value: &Variant) {
        let Some(runtime) = Self::usable(this) else {
            return;
        };
        if runtime.machine.has_early_calls() {
            let old = raw::find(&runtime.values(), key).map(Payload::new);
            let (key, new) = (Payload::new(key.clone()), Payload::new(value.clone()));
            runtime.machine.replay_assignment(key, old, new);
        }
        runtime.assign(key, value);
    }

    /// The runtime, if this is a place where the machine may act.
    fn usable(this: &Gd<Self>) -> Option<Rc<Runtime>> {
        if !super::is_own_thread(this.upcast_ref()) {
            return None;
        }
        let runtime = this.bind().runtime.clone();
        let is_over = runtime.machine.phase() == Phase::Released;
        (!is_over && !godot::init::is_editor_hint()).then_some(runtime)
    }

    /// Like [`Self::usable`], and starts a machine that was only waiting for its states.
    pub(super) fn awake(this: &Gd<Self>) -> Option<Rc<Runtime>> {
        let runtime = Self::usable(this)?;
        if runtime.is_due.get() && runtime.chart().states.len() > 1 {
            runtime.wake_up();
        }
        this.is_instance_valid().then_some(runtime)
    }

    fn deliver(this: &Gd<Self>, name: &Variant, payload: Variant) {
        let Some(runtime) = Self::awake(this) else {
            return;
        };
        match text_of(name).as_deref().map(str::trim) {
            Some("") | None => report::error(
                this,
                "an event needs a name, as a text. When you connect a signal, add the name as an \
                 extra call argument, or with bind().",
            ),
            Some(event) => runtime
                .machine
                .send_event(&runtime, event, Payload::new(payload)),
        }
    }
}

/// The state that a script means by `state`, or an error.
pub fn find_state(
    runtime: &Runtime,
    from: &Gd<CustomStateMachine>,
    state: &Variant,
) -> Option<Key> {
    let find = || {
        let chart = runtime.chart();
        let index = if let Some(path) = text_of(state) {
            chart.resolve(chart.index_of(raw::key_of(from)).unwrap_or(0), &path)?
        } else if let Some(node) = raw::object(state) {
            let index = chart.index_of(raw::key_of(&node)).filter(|&at| at != 0);
            index.ok_or_else(|| format!("{} is not one of its states.", report::describe(&node)))?
        } else {
            return Err("that is no state. Pass a state's name, its path or its node.".to_owned());
        };
        Ok(chart.key_of(index))
    };
    let found = find().or_else(|_| {
        // A state that is renamed outside the tree sends no signal.
        runtime.machine.mark_stale();
        find()
    });
    found.map_err(|message| report::error(from, message)).ok()
}

pub fn text_of(value: &Variant) -> Option<String> {
    is_text(value).then(|| value.to_string())
}

fn is_text(value: &Variant) -> bool {
    use VariantType as Type;
    matches!(
        value.get_type(),
        Type::STRING | Type::STRING_NAME | Type::NODE_PATH
    )
}
