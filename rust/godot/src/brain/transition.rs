//! `WitsTransition`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::{FAILED, Key, SUCCEEDED, Switches, TransitionSpec};

use super::expression::{self, Expression, Mistake, Usage};
use super::names::{Sources, Syntax};
use super::runtime::Runtime;
use super::task::Task;
use super::{StateMachine, key, machine, scan};
use crate::engine::{self, Inspected};
use crate::scene::{Base, Class, Declaration, rule};

#[derive(Default)]
pub struct Transition {
    base: Base,
    to: RefCell<GString>,
    event: RefCell<GString>,
    condition: RefCell<GString>,
    delay: Cell<f64>,
    delay_max: Cell<f64>,
    once: Cell<bool>,
    reenter: Cell<bool>,
    keep_checking: Cell<bool>,
}

impl Class for Transition {
    const NAME: &str = "WitsTransition";
    const PARENT: &str = "Node";
    const IS_LISTED: bool = false;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "A change of state that is set in the inspector.\n\
             As a child of a state, it applies while that state is active. Directly under a \
             [CustomStateMachine], it applies from any of its states. It fires on an `event`, a \
             `condition`, a `delay`, or a mix of them, and on the next tick if it has none. When \
             several could fire, the one highest in the scene tree wins.",
        );

        class.help(
            "The state to change to: a name such as `Chase`, or a path such as `Fight/Strike`.",
        );
        class.setting("to", |it| &it.to, rule::any());

        class.help(
            "Fires when the machine is sent this event. Leave it empty to need no event.\n\
             Under a [WitsTask], `succeeded` and `failed` come when that task ends.",
        );
        class.setting("event", |it| &it.event, rule::any());

        class.help(
            "Fires only while this is true, for example `health < 30 and not fleeing`.\n\
             Its names are the machine's values. It may hold arithmetic, comparisons, `and`, `or`, \
             `not`, properties such as `agent.health`, and functions such as `distance(target)`. \
             Without an `event`, it is checked on every physics tick.",
        );
        let condition = Syntax::Expression(Usage::Transition).rule();
        class.setting("condition", |it| &it.condition, condition);

        let seconds = || rule::seconds(0.0, 60.0);
        class.help(
            "Seconds to wait before firing.\n\
             They count from the `event` if there is one. Otherwise they count while the \
             `condition` stays true, or from the entry into the state. Leaving the state cancels \
             the wait.",
        );
        class.setting("delay", |it| &it.delay, seconds());

        class.help("When above `delay`, each wait is a random time between the two.");
        class.setting("delay_max", |it| &it.delay_max, seconds());

        class.help("Fires only once, until the machine starts again. A save remembers that.");
        class.setting("once", |it| &it.once, rule::flag(false));

        class.help(
            "When its target is already active, it leaves that state and enters it again. Turn it \
             off for an event such as `die` that may come twice.",
        );
        class.setting("reenter", |it| &it.reenter, rule::flag(true));

        class.help(
            "With an `event` and a `delay`, the `condition` must stay true through the delay, or \
             the wait is cancelled. When off, it is checked only when the event comes.",
        );
        class.setting("keep_checking", |it| &it.keep_checking, rule::flag(false));

        class.help("Emitted when it has fired, after the new state was entered.");
        class.signal::<()>("taken()");

        class.help("Seconds until it fires, or -1 when no delay is running.");
        class.method("get_time_left()", |it: &Self| {
            let left = |runtime: Rc<Runtime>| runtime.machine.time_left(it.key());
            it.runtime().and_then(left).unwrap_or(-1.0)
        });

        class.help(
            "What is wrong with the `condition`, as `{line, column, cause}`. Empty when nothing is.",
        );
        class.method("get_condition_mistake()", Self::condition_mistake);
        class.method("_find_unsent(event)", |it: &Self, event: GString| {
            GString::from(&it.find_unsent(&event).unwrap_or_default())
        });
    }

    fn on_changed(&self, _name: &str) {
        if let Some(runtime) = self.runtime() {
            runtime.machine.mark_stale();
        }
    }

    fn on_inspect(&self, property: &mut Inspected) {
        // Loader threads list properties too, and need no dropdown.
        if property.name == "to"
            && engine::is_main_thread()
            && let Some(chart) = self.runtime().map(|runtime| runtime.chart())
        {
            let own = chart.transitions.iter().find(|t| t.spec.key == self.key());
            let scope = own.map_or(0, |own| chart.scope(own.source));
            machine::suggest(property, &chart.names_from(scope));
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (runtime, is_editor) = (self.runtime(), godot::init::is_editor_hint());
        let is_state_scene = || {
            let parent = self.base.node().and_then(|node| node.get_parent());
            parent.is_some_and(|parent| parent.get_owner().is_none() && scan::is_state(&parent))
        };
        let mut warnings = match &runtime {
            Some(runtime) => machine::problems_of(runtime, self.key()),
            None => self.spec().guard.err().into_iter().collect(),
        };
        if runtime.is_none() && !(is_editor && is_state_scene()) {
            warnings.push("make it a child of a state, or of a CustomStateMachine.".into());
        }
        if self.delay_max.get() > 0.0 && self.delay_max < self.delay {
            warnings.push("Delay Max is below Delay, so it is ignored. Raise it, or set 0.".into());
        }
        let is_edited = is_editor && self.base.node().is_some_and(|it| it.get_owner().is_some());
        if let Some(runtime) = runtime.filter(|_| is_edited) {
            warnings.extend(self.find_unsent(&self.event.borrow().clone()));
            warnings.extend(self.find_slips(&runtime).into_iter().flatten());
        }
        warnings
    }
}

impl Transition {
    pub fn spec(&self) -> TransitionSpec<Rc<Expression>> {
        let condition = self.condition_text();
        TransitionSpec {
            key: self.key(),
            to: self.to.borrow().to_string().into(),
            event: self.event.borrow().to_string().trim().into(),
            guard: expression::parse(&condition, Usage::Transition)
                .map_err(|mistake| format!("condition, {mistake}")),
            condition: condition.into(),
            delay: self.delay.get(),
            delay_max: self.delay_max.get(),
            switches: Switches {
                once: self.once.get(),
                reenters: self.reenter.get(),
                keeps_checking: self.keep_checking.get(),
            },
        }
    }

    fn find_unsent(&self, event: &GString) -> Option<String> {
        let event = event.strip_edges().to_string();
        let is_end = [SUCCEEDED, FAILED].contains(&&*event)
            && self.base.node()?.get_parent()?.is_class(Task::NAME);
        let runtime = self.runtime().filter(|_| !event.is_empty() && !is_end)?;
        Sources::of(&runtime)?.unsent(&event)
    }

    /// Finds the names in the condition that nothing in the edited scene provides.
    fn find_slips(&self, runtime: &Runtime) -> Option<Vec<String>> {
        let (condition, sources) = (self.parsed().ok()??, Sources::of(runtime)?);
        let unset = condition
            .keys()
            .iter()
            .filter_map(|it| sources.unset(it.name()));
        let missing = expression::missing_properties(runtime, condition.mentions());
        let missing = missing.iter().map(|it| format!("condition, {it}"));
        Some(unset.chain(missing).collect())
    }

    fn condition_text(&self) -> String {
        self.condition.borrow().to_string()
    }

    fn parsed(&self) -> Result<Option<Rc<Expression>>, Mistake> {
        expression::parse(&self.condition_text(), Usage::Transition)
    }

    fn condition_mistake(&self) -> VarDictionary {
        let checked = self.parsed().and_then(|parsed| {
            let both = parsed.zip(self.runtime());
            let unknown = both.and_then(|(parsed, runtime)| {
                expression::unknown_state(&runtime.chart(), parsed.mentions())
            });
            unknown.map_or(Ok(()), Err)
        });
        match checked {
            Ok(()) => VarDictionary::new(),
            Err(mistake) => vdict! {
                "line" => mistake.line as i64,
                "column" => mistake.column as i64,
                "cause" => mistake.cause,
            },
        }
    }

    fn key(&self) -> Key {
        key::from_id(self.base.id())
    }

    fn runtime(&self) -> Option<Rc<Runtime>> {
        let node = self.base.node()?;
        let through_state = || StateMachine::above(&node.get_parent()?);
        Some(StateMachine::above(&node).or_else(through_state)?.runtime())
    }
}
