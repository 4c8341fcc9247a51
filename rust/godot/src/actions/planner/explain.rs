//! `explain()`: each goal in a few sentences.

use wits_core::brain::chart::{Key, list};
use wits_core::brain::planner::{Obstacle, Outcome};

use super::goal::{Goal, Goals};
use crate::brain::task::Cx;

const MOST_OBSTACLES: usize = 12;

pub fn goal(cx: &Cx, goal: &Goal, failed: &[Key], max_states: usize) -> String {
    let text = goal.condition.text();
    if goal.holds(cx) {
        return format!("\"{text}\" already holds.");
    }
    let situation = goal.situation(cx, failed);
    let obstacles = goal.domain().obstacles(&situation);
    outcome(
        cx,
        text,
        &goal.solve(situation, max_states),
        &obstacles,
        failed,
    )
}

/// Leaves a remark for the debugger: the goal that is pursued, or else what the latest searches
/// lacked. It searches for nothing and asks no gate.
#[cold]
pub fn note(cx: &Cx, goals: &Goals, pursued: Option<usize>, failed: &[Key]) {
    let latest = |goal: &Goal| {
        goal.with_latest(|situation, found| {
            let obstacles = goal.domain().obstacles(situation);
            outcome(cx, goal.condition.text(), found, &obstacles, failed)
        })
    };
    let remark = match pursued.and_then(|nth| goals.list.get(nth)) {
        Some(goal) => format!("goal: {}", goal.condition.text()),
        None => Vec::from_iter(goals.list.iter().filter_map(latest)).join(" "),
    };
    let key = cx.task.key();
    (cx.runtime.machine).with_trace(|trace| trace.tasks.entry(key).or_default().remark = remark);
}

fn outcome(cx: &Cx, text: &str, found: &Outcome, obstacles: &[Obstacle], failed: &[Key]) -> String {
    let mut sentences = match found {
        Outcome::Plan(plan) => {
            let names = list(plan.iter().map(|&nth| cx.child_name(nth)));
            return format!("\"{text}\" has a plan: {names}.");
        }
        Outcome::TooManyStates(count) => vec![format!(
            "The search stopped at its limit of {count} states (max_states). If a number can grow \
             for ever, give the action that raises it a condition such as wood < 10."
        )],
        Outcome::NoPlan if obstacles.is_empty() => vec![
            "Each need has an action that provides it, but no order of them meets every \
             condition. An action may need another's result first, or undo it."
                .into(),
        ],
        Outcome::NoPlan => Vec::new(),
    };
    let told = obstacles.iter().take(MOST_OBSTACLES);
    sentences.extend(told.map(|it| sentence(cx, it, failed)));
    format!("\"{text}\" has no plan. {}", sentences.join(" "))
}

fn sentence(cx: &Cx, obstacle: &Obstacle, failed: &[Key]) -> String {
    match obstacle {
        Obstacle::Unprovided { need, action } => match action.map(|nth| cx.child_name(nth)) {
            Some(action) => format!("No action provides \"{need}\", which {action} needs."),
            None => format!("No action provides \"{need}\"."),
        },
        Obstacle::NotReady(nth) if failed.contains(&cx.child_key(*nth)) => {
            format!("{} has failed.", cx.child_name(*nth))
        }
        Obstacle::NotReady(nth) => format!(
            "{} cannot run now: it is cooling down, can_run() is false, or it finds nothing.",
            cx.child_name(*nth)
        ),
        Obstacle::NoCost(nth) => format!("The cost of {} is null or INF.", cx.child_name(*nth)),
    }
}
