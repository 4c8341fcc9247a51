//! `WitsTask`: the members that every task has.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Weak;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::brain::tree::{Flow, Outcome};

use super::coroutine::Coroutine;
use super::formula::Formula;
use super::work::Names;
use super::{Kind, Rules, TaskClass};
use crate::brain::expression::{self, Effect, Expression, Usage};
use crate::brain::key;
use crate::brain::names::Syntax;
use crate::brain::runtime::Runtime;
use crate::engine::{self, Inspected};
use crate::scene::{Base, Class, Declaration, rule};

/// In the order of their constants.
const RESULTS: [Outcome; 4] = [
    Outcome::AsIs,
    Outcome::Inverted,
    Outcome::Success,
    Outcome::Failure,
];

/// The settings that [`Rules`] holds.
const RULES: [&str; 6] = [
    "keep_checking",
    "interruptible",
    "cooldown",
    "time_limit",
    "repeat",
    "result",
];

#[derive(Default)]
pub struct Task {
    pub(super) base: Base,
    kind: OnceCell<Box<dyn Kind>>,
    pub(super) takes_children: Cell<bool>,
    has_gate: Cell<bool>,
    /// It is set from the entry, and in each round, until the work stops.
    pub(super) is_running: Cell<bool>,
    /// It is set while its kind is being called, which then needs no waking.
    pub(super) is_in_call: Cell<bool>,
    /// The result that [`Task::end`] was given.
    pub(super) verdict: Cell<Option<bool>>,
    pub(super) open_questions: Cell<u8>,
    pub(super) is_freed: Cell<bool>,
    /// It is set while it is about to enter the tree with its machine, which has introduced it.
    pub(super) is_expected: Cell<bool>,
    pub(super) is_watched: Cell<bool>,
    pub(super) hears_children: Cell<bool>,
    /// It is set once a machine has been somewhere below it.
    pub(super) may_hold_machines: Cell<bool>,
    /// That of the machine which last read it.
    pub(super) reader: RefCell<Weak<Runtime>>,
    pub(super) coroutine: Coroutine,
    pub(super) reported: RefCell<Vec<String>>,
    pub(super) condition: Formula<Expression>,
    pub(super) score: Formula<Expression>,
    pub(super) cost: Formula<Expression>,
    pub(super) effect: Formula<Effect>,
    keep_checking: Cell<bool>,
    interruptible: Cell<bool>,
    cooldown: Cell<f64>,
    time_limit: Cell<f64>,
    repeat: Cell<i64>,
    result: Cell<i64>,
}

impl Class for Task {
    const NAME: &str = "WitsTask";
    const PARENT: &str = "Node";
    const IS_LISTED: bool = false;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "The base of every node of a behavior tree, such as [WitsSelector] and [WitsAction].\n\
             A task runs until it succeeds or fails, or until another takes over. Put the root of \
             a tree under a [CustomStateMachine]: it is then one of its states, and has its \
             values, clock and saves. A root that ends starts again on the next tick, unless a \
             [WitsTransition] under it takes the event `succeeded` or `failed`.\n\
             A task is entered only while its gate is open: its `condition` is true, its \
             `cooldown` is over, and its script's `can_run()` does not return false. The script \
             also gets `fsm`, `agent` and the hooks of a state, and may define `compute_score()`, \
             which multiplies `score`.",
        );
        declare_gate(class);
        declare_running(class);
        declare_choosing(class);

        class.help("Ends its cooldown at once.");
        class.method("reset_cooldown()", Self::reset_cooldown);

        class.help("Emitted when it has been entered, after its `enter_state()`.");
        class.signal::<()>("entered()");
        class.help("Emitted when it has been left, after its `exit_state()`.");
        class.signal::<()>("exited()");
        class.help(
            "Emitted once for each entry, after `exited`. `success` is false when it failed, and \
             when something else took over.",
        );
        class.signal::<(bool,)>("finished(success)");

        class.method("_introduce(child)", Self::introduce);
        class.method("_mark_stale()", Self::mark_stale);
        class.question("_resume()", Self::hear_awaited_signal);
    }

    fn on_changed(&self, name: &str) {
        match RULES.contains(&name) {
            true => self.mark_stale(),
            false => self.any_kind().on_changed(self, name),
        }
    }

    fn on_enter_tree(&self) {
        self.enter_tree();
    }

    fn on_notification(&self, what: NodeNotification) {
        self.follow_scene(what);
    }

    fn on_free(&self) {
        self.is_freed.set(true);
        self.coroutine.abandon(self);
    }

    fn on_inspect(&self, property: &mut Inspected) {
        self.any_kind().on_inspect(self, property);
    }

    fn warnings(&self) -> Vec<String> {
        self.find_warnings()
    }
}

impl Task {
    /// Its own half, which must be a `K`.
    #[inline]
    pub fn kind<K: Kind>(&self) -> &K {
        self.try_kind().expect("a member belongs to one class")
    }

    #[inline]
    pub fn try_kind<K: Kind>(&self) -> Option<&K> {
        (self.any_kind() as &dyn Any).downcast_ref()
    }

    pub fn key(&self) -> Key {
        key::from_id(self.base.id())
    }

    #[inline]
    pub(super) fn any_kind(&self) -> &dyn Kind {
        &**self.kind.get().expect("WitsTask itself is abstract")
    }

    /// A subclass does not get the defaults of its parent's settings, so they are set here.
    pub(super) fn become_a<K: TaskClass>(&self) {
        self.kind.get_or_init(|| Box::new(K::default()));
        self.takes_children.set(K::TAKES_CHILDREN);
        self.has_gate.set(K::HAS_GATE);
        self.keep_checking.set(true);
        self.interruptible.set(true);
        self.repeat.set(1);
    }

    pub(in crate::brain) fn rules(&self, has_script: bool) -> Rules {
        let defines = |name: fn(&Names) -> &StringName| {
            has_script && engine::has_script_method(self.base.id(), name(&engine::global()))
        };
        let mut rules = Rules {
            flow: Flow::Work,
            condition: self.condition.parsed(),
            score: self.score.parsed(),
            cost: self.cost.parsed(),
            effect: self.effect.parsed(),
            cooldown: self.cooldown.get(),
            time_limit: self.time_limit.get(),
            repeat: self.repeat.get() as u32,
            result: RESULTS[self.result.get() as usize],
            keep_checking: self.keep_checking.get(),
            interruptible: self.interruptible.get(),
            writes_child_effects: self.any_kind().writes_child_effects(),
            has_can_run: defines(|names| &names.can_run),
            has_compute_score: defines(|names| &names.compute_score),
            has_gate: self.has_gate.get(),
            ..Rules::default()
        };
        self.any_kind().adapt_rules(&mut rules);
        rules
    }

    fn after_edit(&self, is_new: bool) {
        if is_new {
            self.mark_stale();
            self.base.refresh_editor();
        }
    }
}

fn declare_expression(
    class: &mut Declaration<Task>,
    (name, default): (&'static str, &'static str),
    field: fn(&Task) -> &Formula<Expression>,
) {
    let get = move |it: &Task| field(it).text_or(default);
    class.property(
        name,
        Syntax::TASK.rule(),
        get,
        move |it: &Task, text: GString| {
            it.after_edit(field(it).set(text, |text| expression::parse(text, Usage::Task)));
        },
    );
}

fn declare_gate(class: &mut Declaration<Task>) {
    class.help(
        "It is entered only while this expression is true, for example `agent.health < 30`. Leave \
         it empty to need nothing.",
    );
    declare_expression(class, ("condition", ""), |it| &it.condition);

    class.help(
        "While it runs, `condition` and `can_run()` are checked on each tick. When one turns \
         false, the task is aborted and fails. When off, they are checked only before the entry.",
    );
    class.setting("keep_checking", |it| &it.keep_checking, rule::flag(true));

    class.help(
        "When off, no condition and no other task interrupts it, or the tasks above it. \
         `time_limit` and a change of state still do.",
    );
    class.setting("interruptible", |it| &it.interruptible, rule::flag(true));

    class.help("Seconds after each exit in which it cannot be entered again.");
    class.setting("cooldown", |it| &it.cooldown, rule::seconds(0.0, 60.0));
}

fn declare_running(class: &mut Declaration<Task>) {
    class.group("Ending", "");
    class.help("Seconds after the entry at which it fails. 0 is no limit.");
    class.setting("time_limit", |it| &it.time_limit, rule::seconds(0.0, 60.0));

    class.help(
        "How often it does its work in one entry. 0 is for ever. Each round waits for the next \
         tick, and a failure ends them.",
    );
    let rounds = rule::count(1, 0..=i64::from(i32::MAX)).slider("0,20,1,or_greater");
    class.setting("repeat", |it| &it.repeat, rounds);

    class.help(
        "What its parent is told when it ends. It also applies when its gate is shut, so \
         `RESULT_SUCCESS` makes a step of a sequence optional.",
    );
    let labels = [
        ("As Is", 0),
        ("Inverted", 1),
        ("Success", 2),
        ("Failure", 3),
    ];
    class.setting(
        "result",
        |it| &it.result,
        rule::choice(0, "RESULT_", &labels),
    );
    let constants = [
        ("RESULT_AS_IS", "It reports its own success or failure."),
        ("RESULT_INVERTED", "It reports the opposite."),
        ("RESULT_SUCCESS", "It always reports success."),
        ("RESULT_FAILURE", "It always reports failure."),
    ];
    for ((name, help), value) in constants.into_iter().zip(0..) {
        class.help(help);
        class.enum_constant("Result", name, value);
    }

    class.help(
        "The machine's values to set when it succeeds, for example `wood += 1; armed = true`. A \
         value that is not set yet counts as 0.",
    );
    let get = |it: &Task| it.effect.text_or("");
    class.property(
        "effect",
        Syntax::Effect.rule(),
        get,
        |it: &Task, text: GString| {
            it.after_edit(it.effect.set(text, expression::parse_effect));
        },
    );
}

fn declare_choosing(class: &mut Declaration<Task>) {
    class.group("Choosing", "");
    class.help(
        "An expression that says how much a [WitsSelector] wants it, for example \
         `ramp(hunger, 20, 100)`. With 0 or less it is never picked.",
    );
    declare_expression(class, ("score", "1"), |it| &it.score);

    class.help("An expression that says how much it costs as a step of a planner's plan.");
    declare_expression(class, ("cost", "1"), |it| &it.cost);
}
