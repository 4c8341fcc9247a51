//! The methods that make a machine act. Each can run scripts.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::brain::machine::{Machine, Phase};

use super::StateMachine;
use crate::brain::payload::{self, Payload};
use crate::brain::runtime::Runtime;
use crate::brain::wait::Wait;
use crate::brain::{key, save};
use crate::engine::{self, Varargs};
use crate::scene::{Result, check, report};

impl StateMachine {
    pub fn set_value(&self, key: &Variant, value: &Variant) {
        let Some(runtime) = self.usable() else { return };
        if runtime.machine.has_early_calls() {
            let old = runtime.value(key).map(Payload::new);
            let (key, new) = (Payload::new(key.clone()), Payload::new(value.clone()));
            runtime.machine.replay_assignment(key, old, new);
        }
        runtime.assign(key, value);
    }

    /// Offers the event `name` to the active states' transitions.
    pub fn send(&self, name: &Variant, payload: Variant) -> Result {
        const NO_NAME: &str = "an event needs a name, as a text. When you connect a signal, add \
                               the name as an extra call argument, or with bind().";
        let Some(runtime) = self.awake() else {
            return Ok(());
        };
        let name = text_of(name).filter(|name| !name.trim().is_empty());
        let (name, payload) = (name.ok_or(NO_NAME)?, Payload::new(payload));
        runtime.machine.send_event(&runtime, name.trim(), payload);
        Ok(())
    }

    /// A signal that is connected with a bound name puts that name after its own arguments.
    pub(super) fn send_event(&self, given: Varargs) -> Result {
        match &given.0[..] {
            [name, payload] if is_text(name) => self.send(name, payload.clone()),
            _ => self.relay_event(given),
        }
    }

    pub(super) fn relay_event(&self, Varargs(mut given): Varargs) -> Result {
        let name = given.pop().unwrap_or_default();
        let payload = match given.len() {
            0 | 1 => given.pop().unwrap_or_default(),
            _ => VarArray::from_iter(given).to_variant(),
        };
        self.send(&name, payload)
    }

    pub(super) fn change_state(&self, state: Variant, payload: Variant) -> Result<bool> {
        let Some(runtime) = self.awake() else {
            return Ok(false);
        };
        let (target, payload) = (self.find_state(&runtime, &state)?, Payload::new(payload));
        Ok(runtime.machine.change_state(&runtime, target, payload))
    }

    pub(super) fn push_state(&self, state: Variant, payload: Variant) -> Result<bool> {
        let Some(runtime) = self.awake() else {
            return Ok(false);
        };
        let target = (!state.is_nil()).then(|| self.find_state(&runtime, &state));
        let (target, payload) = (target.transpose()?, Payload::new(payload));
        Ok((runtime.machine).push_state(&runtime, self.key(), target, payload))
    }

    pub(super) fn pop_state(&self, payload: Variant) -> bool {
        let payload = Payload::new(payload);
        (self.awake()).is_some_and(|it| it.machine.pop_state(&it, self.key(), payload))
    }

    pub(super) fn act(&self, action: fn(&Machine<Runtime>, &Runtime)) {
        if let Some(runtime) = self.usable() {
            action(&runtime.machine, &runtime);
        }
    }

    pub(super) fn tick(&self, delta: f64) -> Result {
        check::number("delta", delta, 0.0..=check::LARGEST)?;
        if let Some(runtime) = self.awake() {
            runtime.machine.manual_tick(&runtime, delta);
        }
        Ok(())
    }

    pub(super) fn wait(&self, state: Variant, seconds: f64) -> Result<Wait> {
        check::number("seconds", seconds, 0.0..=check::LARGEST)?;
        let Some(runtime) = self.usable() else {
            return Ok(Wait::default());
        };
        if runtime.machine.phase() == Phase::Waiting {
            return Err("wait() came before its start. Call it in enter_state.".into());
        }
        let owner = match key::in_value(&state) {
            Some(root) if root == key::from_id(runtime.root_id) => root,
            _ => self.find_state(&runtime, &state)?,
        };
        Ok(Wait::start(&runtime, owner, seconds))
    }

    pub(super) fn save_state(&self) -> VarDictionary {
        let saved = self.awake().map(|runtime| save::save(&runtime));
        saved.unwrap_or_default()
    }

    pub(super) fn load_state(&self, saved: Variant) -> Result<bool> {
        let Some(runtime) = self.usable() else {
            return Ok(false);
        };
        let is_loaded = save::load(&runtime, &saved)?;
        if is_loaded && runtime.is_due.get() {
            runtime.wake_up();
        }
        Ok(is_loaded)
    }

    pub(super) fn set_initial_values(&self, values: VarDictionary) -> Result {
        if !save::is_finite(&values.to_variant()) {
            let mistake = "initial_values contains itself, so it cannot be copied. Use set_value.";
            return Err(mistake.into());
        }
        let copy = (!godot::init::is_editor_hint()).then(|| values.duplicate_deep());
        payload::drop_later(self.initial_values.replace(values).to_variant());
        let (mut db, copy) = (self.runtime().db(), copy.unwrap_or_default());
        // A new machine has no old values to drop late, so one call copies them all.
        if db.is_empty() && !db.is_read_only() {
            db.extend_dictionary(&copy, true);
            return Ok(());
        }
        let mut db = db.to_variant();
        for (key, value) in copy.iter_shared() {
            payload::drop_later(self.value(&key).unwrap_or_default());
            engine::set_keyed(&mut db, &key, &value);
        }
        Ok(())
    }

    pub(super) fn set_db(&self, db: VarDictionary) {
        self.runtime().is_db_shared.set(true);
        // A constant or typed dictionary would refuse later values.
        match db.is_read_only() || save::is_typed(&db) {
            true => self.runtime().replace_db(&db.iter_shared().collect()),
            false => self.runtime().replace_db(&db),
        }
    }

    /// The same seed again starts the delays over.
    pub(super) fn set_random_seed(&self, seed: i64) {
        self.random_seed.set(seed);
        if self.is_root() {
            self.runtime().machine.reseed();
        }
    }

    /// Like [`Self::usable`], and starts a machine that was only waiting for its states.
    pub(super) fn awake(&self) -> Option<Rc<Runtime>> {
        let runtime = self.usable()?;
        if runtime.is_due.get() && runtime.chart().states.len() > 1 {
            runtime.wake_up();
            // The entry state may have freed this machine.
            self.base.node()?;
        }
        Some(runtime)
    }

    /// The state that a script means by `state`.
    pub(super) fn find_state(&self, runtime: &Runtime, state: &Variant) -> Result<Key> {
        let find = || {
            let chart = runtime.chart();
            let index = if let Some(path) = text_of(state) {
                chart.resolve(chart.index_of(self.key()).unwrap_or(0), &path)?
            } else if let Some(id) = key::in_value(state).and_then(key::id) {
                let index = chart.index_of(key::from_id(id)).filter(|&at| at != 0);
                index
                    .ok_or_else(|| format!("{} is not one of its states.", report::describe(id)))?
            } else {
                return Err("that is no state. Pass a state's name, its path or its node.".into());
            };
            Ok(chart.key_of(index))
        };
        find().or_else(|_: String| {
            // A state that is renamed outside the tree sends no signal.
            runtime.machine.mark_stale();
            find()
        })
    }

    /// The runtime, if this is a place where the machine may act.
    fn usable(&self) -> Option<Rc<Runtime>> {
        // A machine that lives on another thread may never see a frame end.
        if !engine::is_main_thread() {
            payload::drop_spent();
        }
        let runtime = self.runtime();
        let is_over = runtime.machine.phase() == Phase::Released;
        (!is_over && !godot::init::is_editor_hint()).then_some(runtime)
    }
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
