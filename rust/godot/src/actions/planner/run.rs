//! Choosing a goal, and carrying out its plan.

use std::collections::VecDeque;

use godot::prelude::*;
use wits_core::brain::chart::Key;

use super::goal::{Effort, Found, Goal, Goals};
use super::{Planner, explain};
use crate::brain::expression;
use crate::brain::task::{Cx, Gate, Step};

/// The seconds until failed steps that a goal needs are tried again. The wait doubles each time, so
/// that a step which never works leaves time for the lesser goals.
const FIRST_RETRY: f64 = 1.0;
const LONGEST_RETRY: f64 = 60.0;

/// What lasts from a planner's entry to its exit.
#[derive(Default)]
pub struct Run {
    /// The goal of the plan, by its position.
    pub goal: Option<usize>,
    /// The running step first.
    pub steps: VecDeque<Key>,
    /// The children that failed though their condition held.
    pub failed: Vec<Key>,
    /// When the wait for a retry began, and how many there have been since a goal was reached.
    waits_since: Option<f64>,
    retries: i32,
    /// When it last began a plan. One in a tick is enough, since a plan may end at once for ever.
    planned_at: Option<f64>,
}

enum Choice {
    Plan(usize, Vec<usize>),
    AllHold,
    NoPlan,
    NotYet,
}

impl Planner {
    pub(super) fn find_gate(&self, cx: &Cx) -> Gate {
        let Some(goals) = self.compiled(cx) else {
            return Gate::Shut;
        };
        // A selector comes back to a failed child only once it has seen its gate shut.
        if self.has_given_up.take() {
            return Gate::Shut;
        }
        let choice = self.choose(cx, &goals, goals.list.len(), false);
        self.note(cx, &goals, None);
        match choice {
            Choice::Plan(..) => Gate::Open,
            Choice::AllHold => Gate::Done,
            Choice::NoPlan => Gate::Shut,
            Choice::NotYet => Gate::Pending,
        }
    }

    #[inline]
    fn note(&self, cx: &Cx, goals: &Goals, pursued: Option<usize>) {
        if cx.runtime.machine.is_traced() {
            explain::note(cx, goals, pursued, &self.run.borrow().failed);
        }
    }

    /// The most important of the first `count` goals that is false and has a plan.
    fn choose(&self, cx: &Cx, goals: &Goals, count: usize, is_urgent: bool) -> Choice {
        let mut choice = Choice::AllHold;
        for (nth, goal) in goals.list.iter().enumerate().take(count) {
            if goal.holds(cx) {
                continue;
            }
            let failed = self.run.borrow().failed.clone();
            let found = self.budget.spend(cx.clock(), |budget| {
                let mut effort = Effort {
                    max_states: self.max_states.get() as usize,
                    interval: self.search_interval.get(),
                    is_urgent,
                    failed: &failed,
                    budget,
                };
                goal.seek(cx, &mut effort)
            });
            match found {
                Found::Plan(plan) if !plan.is_empty() => return Choice::Plan(nth, plan),
                Found::NotYet => return Choice::NotYet,
                _ => choice = Choice::NoPlan,
            }
            if !failed.is_empty() {
                self.allow_retry(cx, goals, goal);
            }
        }
        choice
    }

    /// Lets the next search use the failed steps of a goal that has no plan without them.
    fn allow_retry(&self, cx: &Cx, goals: &Goals, goal: &Goal) {
        let helps =
            |step: &Key| (goal.domain().relevant_actions()).any(|nth| goals.children[nth] == *step);
        let mut run = self.run.borrow_mut();
        let wait = (FIRST_RETRY * 2.0_f64.powi(run.retries)).min(LONGEST_RETRY);
        if cx.has_come(*run.waits_since.get_or_insert(cx.clock()) + wait)
            && run.failed.iter().any(helps)
        {
            run.failed.retain(|step| !helps(step));
            (run.waits_since, run.retries) = (None, run.retries.saturating_add(1));
        }
    }

    pub(super) fn plan_anew(&self, cx: &Cx) -> Step {
        let Some(goals) = self.compiled(cx) else {
            return Step::Failed;
        };
        let mut run = self.run.borrow_mut();
        run.steps.clear();
        let has_planned = run.planned_at == Some(cx.clock());
        drop(run);
        if has_planned && !goals.list.iter().all(|goal| goal.holds(cx)) {
            self.run.borrow_mut().planned_at = None;
            return Step::Running;
        }
        match self.choose(cx, &goals, goals.list.len(), true) {
            Choice::Plan(goal, plan) => self.follow(cx, &goals, goal, &plan),
            Choice::AllHold => Step::Succeeded,
            Choice::NoPlan => {
                self.note(cx, &goals, None);
                self.has_given_up.set(!self.run.borrow().failed.is_empty());
                Step::Failed
            }
            Choice::NotYet => Step::Running,
        }
    }

    fn follow(&self, cx: &Cx, goals: &Goals, goal: usize, plan: &[usize]) -> Step {
        self.note(cx, goals, Some(goal));
        let mut run = self.run.borrow_mut();
        run.steps = plan.iter().map(|&nth| goals.children[nth]).collect();
        (run.goal, run.planned_at) = (Some(goal), Some(cx.clock()));
        Step::Child(plan[0])
    }

    /// Lets the step go on, unless a more important goal now has a plan.
    pub(super) fn go_on(&self, cx: &Cx) -> Step {
        let Some(goals) = self.compiled(cx) else {
            return Step::Failed;
        };
        let (goal, step) = {
            let run = self.run.borrow();
            (
                run.goal,
                run.steps.front().and_then(|it| goals.position_of(*it)),
            )
        };
        let Some(step) = step else {
            return self.plan_anew(cx);
        };
        self.note(cx, &goals, goal);
        match goal {
            _ if cx.is_held() => Step::Child(step),
            // The list of goals was changed, and this one is gone.
            None => self.plan_anew(cx),
            Some(goal) => self
                .change_goal(cx, &goals, goal)
                .unwrap_or(Step::Child(step)),
        }
    }

    fn change_goal(&self, cx: &Cx, goals: &Goals, goal: usize) -> Option<Step> {
        // The first look may give the plan of a moment ago.
        let look = |is_urgent| match self.choose(cx, goals, goal, is_urgent) {
            Choice::Plan(goal, plan) => Some((goal, plan)),
            _ => None,
        };
        let (goal, plan) = look(false).and_then(|_| look(true))?;
        Some(self.follow(cx, goals, goal, &plan))
    }

    pub(super) fn after_step(&self, cx: &Cx, success: bool) -> Step {
        let Some(goals) = self.compiled(cx) else {
            return Step::Failed;
        };
        let ended = self.run.borrow_mut().steps.pop_front();
        if !success {
            // A step whose condition has turned false may still have a later place in a plan.
            let rules = ended
                .and_then(|it| goals.position_of(it))
                .map(|nth| cx.child_rules(nth));
            let condition = rules.and_then(|rules| rules.condition.clone());
            if condition.is_none_or(|it| expression::holds(cx.runtime, &it)) {
                let mut run = self.run.borrow_mut();
                run.failed.extend(ended);
                run.waits_since = Some(cx.clock());
            }
            return self.plan_anew(cx);
        }
        let (goal, rest, failed) = {
            let run = self.run.borrow();
            let rest = run.steps.iter().map(|it| goals.position_of(*it));
            (
                run.goal,
                rest.collect::<Option<Vec<_>>>(),
                run.failed.clone(),
            )
        };
        let Some((nth, goal)) = goal.and_then(|nth| Some((nth, goals.list.get(nth)?))) else {
            return self.plan_anew(cx);
        };
        if goal.holds(cx) {
            let mut run = self.run.borrow_mut();
            (run.failed, run.retries) = (Vec::new(), 0);
            drop(run);
            return self.plan_anew(cx);
        }
        let is_sound = |rest: &Vec<_>| goal.situation(cx, &failed).allows(goal.domain(), rest);
        match rest.filter(is_sound).and_then(|rest| rest.first().copied()) {
            Some(next) => self
                .change_goal(cx, &goals, nth)
                .unwrap_or(Step::Child(next)),
            None => self.plan_anew(cx),
        }
    }

    /// Goals and steps are saved by their texts and names, which outlast a change of order.
    pub(super) fn to_save(&self, cx: &Cx) -> Option<VarDictionary> {
        let (goals, run) = (self.compiled(cx)?, self.run.borrow());
        let name = |it: &Key| Some(GString::from(&cx.child_name(goals.position_of(*it)?)));
        Some(vdict! {
            "goal" => goals.list.get(run.goal?)?.condition.text(),
            "steps" => &run.steps.iter().filter_map(name).collect::<PackedStringArray>(),
            "failed" => &run.failed.iter().filter_map(name).collect::<PackedStringArray>(),
        })
    }

    pub(super) fn restore(&self, cx: &Cx, saved: &VarDictionary) -> Option<Run> {
        let goals = self.compiled(cx)?;
        let children = |field: &str| -> Option<Vec<Key>> {
            let names: PackedStringArray = saved.get(field)?.try_to().ok()?;
            let find = |name: String| (0..cx.child_count()).find(|&nth| cx.child_name(nth) == name);
            let found = names.as_slice().iter().map(|name| find(name.to_string()));
            found.map(|nth| Some(cx.child_key(nth?))).collect()
        };
        let goal = saved.get("goal")?.to_string();
        Some(Run {
            goal: goals.list.iter().position(|it| it.condition.text() == goal),
            steps: children("steps")?.into(),
            failed: children("failed").unwrap_or_default(),
            ..Run::default()
        })
    }
}
