//! `WitsPlanner`.

mod explain;
mod goal;
mod run;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::brain::planner::Outcome;

use super::budget::Budget;
use crate::brain::expression::{self, Usage};
use crate::brain::names::Syntax;
use crate::brain::task::{self, Cx, Gate, Kind, Parsed, Step, Task, TaskClass};
use crate::scene::{self, Class, Declaration, Result, rule};
use goal::Goals;
use run::Run;

const MAX_GOALS: usize = 64;
const MAX_STATES: i64 = 1_000_000;

#[derive(Default)]
pub struct Planner {
    goals: RefCell<PackedStringArray>,
    apply_effects: Cell<bool>,
    max_states: Cell<i64>,
    search_interval: Cell<f64>,
    /// One for each text in `goals`.
    parsed: RefCell<Vec<Parsed>>,
    compiled: RefCell<Option<Rc<Goals>>>,
    has_new_goals: Cell<bool>,
    /// Whether it has failed for the lack of a failed step, and its gate has not been asked since.
    has_given_up: Cell<bool>,
    run: RefCell<Run>,
    budget: Budget,
}

impl TaskClass for Planner {
    const NAME: &str = "WitsPlanner";
    const TAKES_CHILDREN: bool = true;
    const HAS_GATE: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.keywords("GOAP, goal");
        class.describe(
            "A task that works out which of its children to run, and in what order, to reach a \
             goal. This is goal-oriented action planning (GOAP).\n\
             Each child says what it needs in its `condition`, what it brings about in its \
             `effect`, and what it takes in its `cost`. The planner finds the cheapest plan, and \
             plans again when a step fails or the world spoils the rest. It succeeds when all its \
             goals hold, and fails when no false goal has a plan.",
        );

        class.help(
            "Conditions such as `wood >= 3`, the most important first. It works on the first that \
             is false and has a plan.",
        );
        let few = rule::checked(
            |_, goals: &PackedStringArray| match goals.len() > MAX_GOALS {
                true => Err(format!(
                    "a planner has at most {MAX_GOALS} goals. Join some with \"and\"."
                )),
                false => Ok(()),
            },
        );
        class.setting(
            "goals",
            |it| &it.kind::<Self>().goals,
            Syntax::TASK.each(few),
        );

        class.help(
            "Whether a child's `effect` is written to the machine's values when it succeeds. Turn \
             it off when your scripts set those values, and the effects only say what to expect.",
        );
        let applies = rule::flag(true);
        class.setting(
            "apply_effects",
            |it| &it.kind::<Self>().apply_effects,
            applies,
        );

        class.help("How many imagined states of the world a search tries before it gives up.");
        let most = rule::count(10_000, 1..=MAX_STATES).slider("1,100000,1,or_greater");
        class.setting("max_states", |it| &it.kind::<Self>().max_states, most);

        class.help(
            "The least seconds between two searches for a goal that it is waiting for. It searches \
             only when a value that the last search read has changed.",
        );
        let interval = rule::seconds(0.5, 5.0);
        class.setting(
            "search_interval",
            |it| &it.kind::<Self>().search_interval,
            interval,
        );

        class.help(
            "The cheapest plan for the most important false goal that has one, as a list of its \
             children. It is empty when there is none. It runs nothing, searches to the end within \
             the call, and also works while the planner is not active.",
        );
        class.method("find_plan()", find_plan);

        class.help("The steps that are left, with the running one first.");
        class.method("get_plan()", |it: &Task| {
            nodes(it.kind::<Self>().run.borrow().steps.iter().copied())
        });

        class.help(
            "A line for each goal: its plan, or why it has none, such as a need that no action \
             provides.",
        );
        class.method("explain()", explain);
    }
}

impl Kind for Planner {
    fn gate(&self, cx: &Cx) -> Gate {
        self.find_gate(cx)
    }

    fn start(&self, cx: &Cx) -> Step {
        self.run.take();
        self.plan_anew(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        self.go_on(cx)
    }

    fn child_ended(&self, cx: &Cx, success: bool) -> Step {
        self.after_step(cx, success)
    }

    fn stop(&self, _: &Task) {
        self.run.take();
    }

    fn reset(&self) {
        self.run.take();
        self.compiled.take();
        self.has_given_up.set(false);
    }

    fn save(&self, cx: &Cx) -> Variant {
        let saved = cx.task.is_running().then(|| self.to_save(cx)).flatten();
        saved.map(|it| it.to_variant()).unwrap_or_default()
    }

    fn load(&self, cx: &Cx, saved: Variant) {
        let run = saved
            .try_to()
            .ok()
            .and_then(|saved| self.restore(cx, &saved));
        self.run.replace(run.unwrap_or_default());
    }

    fn resume(&self, cx: &Cx) -> Step {
        self.go_on(cx)
    }

    fn writes_child_effects(&self) -> bool {
        self.apply_effects.get()
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        let parsed = self.parsed.borrow();
        let named = |(nth, it): (usize, &Parsed)| (format!("goals[{nth}]"), it.clone());
        parsed.iter().enumerate().map(named).collect()
    }

    fn on_changed(&self, task: &Task, name: &str) {
        if name == "goals" {
            let parse = |text: &GString| expression::parse(&text.to_string(), Usage::Task);
            (self.parsed).replace(self.goals.borrow().as_slice().iter().map(parse).collect());
        }
        self.has_new_goals.set(true);
        if matches!(name, "goals" | "apply_effects") {
            task.mark_stale();
        }
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let mut warnings = task::warn_if_childless(task);
        if self.parsed.borrow().iter().all(|it| matches!(it, Ok(None))) {
            warnings.push("It has no goals. Add a condition such as wood >= 3 to Goals.".into());
        }
        let children = task.base().node().map(|it| it.get_children());
        for child in children.unwrap_or_default().iter_shared() {
            let is_task = scene::instance::<Task>(child.instance_id()).is_some();
            if is_task && child.get("effect").to_string().trim().is_empty() {
                let name = child.get_name();
                warnings.push(format!(
                    "{name} has no Effect, so no plan uses it. Give it one."
                ));
            }
        }
        warnings
    }
}

impl Planner {
    /// `None` while a goal has a mistake, which was reported at the start.
    fn compiled(&self, cx: &Cx) -> Option<Rc<Goals>> {
        let old = self.compiled.borrow().clone();
        if !self.has_new_goals.get() && old.as_ref().is_some_and(|it| it.edition == cx.edition()) {
            return old;
        }
        let parsed = self.parsed.borrow().clone().into_iter();
        let conditions: Vec<_> = parsed
            .filter_map(std::result::Result::transpose)
            .collect::<std::result::Result<_, _>>()
            .ok()?;
        let goals = Rc::new(Goals::compile(cx, &conditions));
        let mut run = self.run.borrow_mut();
        let pursued = run
            .goal
            .and_then(|nth| Some(old?.list.get(nth)?.condition.clone()));
        run.goal = pursued.and_then(|it| conditions.iter().position(|new| Rc::ptr_eq(new, &it)));
        self.has_new_goals.set(false);
        self.compiled.replace(Some(goals.clone()));
        Some(goals)
    }

    fn checked(&self, cx: &Cx) -> Result<Rc<Goals>> {
        self.compiled(cx).ok_or_else(|| {
            let mut all = self.expressions().into_iter();
            (all.find_map(|(name, it)| Some(format!("{name}, {}", it.err()?)))).unwrap_or_default()
        })
    }
}

fn find_plan(task: &Task) -> Result<Array<Gd<Node>>> {
    let planner = task.kind::<Planner>();
    task.with_cx(|cx| {
        let goals = planner.checked(cx)?;
        for goal in goals.list.iter().filter(|goal| !goal.holds(cx)) {
            let outcome = goal.solve(goal.situation(cx, &[]), planner.max_states.get() as usize);
            if let Outcome::Plan(plan) = outcome {
                return Ok(nodes(plan.into_iter().map(|nth| goals.children[nth])));
            }
        }
        Ok(Array::new())
    })?
}

fn explain(task: &Task) -> Result<GString> {
    let planner = task.kind::<Planner>();
    task.with_cx(|cx| {
        let text = planner.checked(cx).map(|goals| {
            let (failed, most) = (
                planner.run.borrow().failed.clone(),
                planner.max_states.get(),
            );
            let lines = (goals.list.iter()).map(|it| explain::goal(cx, it, &failed, most as usize));
            match goals.list.is_empty() {
                true => "It has no goals.".into(),
                false => lines.collect::<Vec<_>>().join("\n"),
            }
        });
        GString::from(&text.unwrap_or_else(|mistake| mistake))
    })
}

fn nodes(keys: impl Iterator<Item = Key>) -> Array<Gd<Node>> {
    keys.filter_map(|key| scene::node_with(key.cast_signed()))
        .collect()
}
