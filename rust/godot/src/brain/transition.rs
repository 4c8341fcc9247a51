use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use wits_core::brain::chart::TransitionSpec;
use wits_core::brain::condition::Condition;

use super::guard::Guard;
use super::machine::{self, CustomStateMachine, MAX_SECONDS};
use super::runtime::Runtime;
use super::{raw, scan, unset};
use crate::report;

/// A change of state that is set in the inspector.
///
/// As a child of a state, it applies while that state is active. Directly under a
/// [CustomStateMachine], it applies from any of its states. It fires on an `event`, a `condition`, a
/// `delay`, or a mix of them, and on the next tick if it has none. When several could fire, the one
/// highest in the scene tree wins.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WitsTransition {
    /// The state to change to: a name such as `Chase`, or a path such as `Fight/Strike`.
    #[export]
    #[var(set)]
    to: GString,

    /// Fires when the machine is sent this event. Leave it empty to need no event.
    #[export]
    #[var(set)]
    event: GString,

    /// Fires only while this is true, for example `health < 30 and not fleeing`.
    ///
    /// Its names are the machine's values. It may hold comparisons, `and`, `or`, `not` and brackets.
    /// Without an `event`, it is checked on every physics tick.
    #[export]
    #[var(set)]
    condition: GString,

    /// Seconds to wait before firing.
    ///
    /// They count from the `event` if there is one. Otherwise they count while the `condition` stays
    /// true, or from the entry into the state. Leaving the state cancels the wait.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    delay: f64,

    /// When above `delay`, each wait is a random time between the two.
    #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    delay_max: f64,

    base: Base<Node>,
}

#[godot_api]
impl WitsTransition {
    /// Seconds until it fires, or -1 when no delay is running.
    #[func]
    fn get_time_left(&self) -> f64 {
        let left = |runtime: Rc<Runtime>| runtime.machine.time_left(self.key());
        self.runtime().and_then(left).unwrap_or(-1.0)
    }

    /// What is wrong with the `condition`, as `{line, column, cause}`. Empty when nothing is.
    #[func]
    fn get_condition_mistake(&self) -> VarDictionary {
        match Condition::parse(&self.condition.to_string()) {
            Ok(_) => VarDictionary::new(),
            Err(mistake) => vdict! {
                "line" => mistake.line as i64,
                "column" => mistake.column as i64,
                "cause" => mistake.cause,
            },
        }
    }

    #[func]
    fn set_to(&mut self, to: GString) {
        self.edit(|own| own.to = to);
    }

    #[func]
    fn set_event(&mut self, event: GString) {
        self.edit(|own| own.event = event);
    }

    #[func]
    fn set_condition(&mut self, condition: GString) {
        self.edit(|own| own.condition = condition);
    }

    #[func]
    fn set_delay(&mut self, seconds: f64) {
        if report::in_range(&self.base(), "delay", seconds, 0.0, MAX_SECONDS) {
            self.edit(|own| own.delay = seconds);
        }
    }

    #[func]
    fn set_delay_max(&mut self, seconds: f64) {
        if report::in_range(&self.base(), "delay_max", seconds, 0.0, MAX_SECONDS) {
            self.edit(|own| own.delay_max = seconds);
        }
    }

    #[func]
    fn _get_warnings(&self) -> PackedStringArray {
        let is_state_scene = || {
            let parent = self.base().get_parent();
            parent.is_some_and(|parent| parent.get_owner().is_none() && scan::is_state(&parent))
        };
        let mut warnings = match self.runtime() {
            Some(runtime) => machine::problems_of(&runtime, self.key()),
            None => self.spec().guard.err().into_iter().collect(),
        };
        if self.runtime().is_none() && !(godot::init::is_editor_hint() && is_state_scene()) {
            warnings.push("make it a child of a state, or of a CustomStateMachine.".into());
        }
        if self.delay_max > 0.0 && self.delay_max < self.delay {
            warnings.push("Delay Max is below Delay, so it is ignored. Raise it, or set 0.".into());
        }
        if godot::init::is_editor_hint()
            && let Some(scene) = self.base().get_owner()
            && let Some(root) = self.runtime().and_then(|runtime| runtime.root())
            && let Ok(Some(condition)) = Condition::parse(&self.condition.to_string())
        {
            warnings.extend(unset::warnings(scene, root, condition.names()));
        }
        machine::sentences(warnings)
    }
}

#[godot_api]
impl INode for WitsTransition {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name != "to" || !machine::may_inspect() {
            return;
        }
        if let Some(chart) = self.runtime().map(|runtime| runtime.chart()) {
            let own = chart.transitions.iter().find(|t| t.spec.key == self.key());
            let scope = own.map_or(0, |own| chart.scope(own.source));
            machine::suggest(property, &chart.names_from(scope));
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self._get_warnings()
    }
}

impl WitsTransition {
    pub fn spec(&self) -> TransitionSpec<Arc<Guard>> {
        let condition = self.condition.to_string();
        TransitionSpec {
            key: self.key(),
            to: self.to.to_string().into(),
            event: self.event.to_string().trim().into(),
            guard: Guard::parse(&condition).map_err(|mistake| format!("condition, {mistake}")),
            condition: condition.into(),
            delay: self.delay,
            delay_max: self.delay_max,
        }
    }

    fn key(&self) -> u64 {
        raw::key_of(&self.base())
    }

    fn runtime(&self) -> Option<Rc<Runtime>> {
        if !machine::is_own_thread(&self.base()) {
            return None;
        }
        let machine = self.base().get_parent()?.try_cast::<CustomStateMachine>();
        let machine = machine.or_else(|state| state.get_parent().ok_or(state)?.try_cast());
        Some(machine.ok()?.bind().runtime.clone())
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        if !machine::is_own_thread(&self.base()) {
            return;
        }
        change(self);
        if let Some(runtime) = self.runtime() {
            runtime.machine.mark_stale();
        }
        machine::refresh_warnings(&self.base());
    }
}
