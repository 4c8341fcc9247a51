//! What the ready-made tasks share in reading their settings and their saves.

use godot::prelude::*;

use crate::brain::expression::{self, Expression, Usage};
use crate::brain::names::Syntax;
use crate::brain::task::{Cx, Formula, Step, Task};
use crate::scene::{Class, Declaration, Result};

pub fn declare_expression(
    class: &mut Declaration<Task>,
    name: &'static str,
    default: &'static str,
    field: fn(&Task) -> &Formula<Expression>,
) {
    let parse = |text: &str| expression::parse(text, Usage::Task);
    if !default.is_empty() {
        class.initialize(move |it| _ = field(it).set(default.into(), parse));
    }
    let get = move |it: &Task| field(it).text_or("");
    class.property(
        name,
        Syntax::TASK.rule(),
        get,
        move |it: &Task, text: GString| {
            if field(it).set(text, parse) {
                it.mark_stale();
                it.base().refresh_editor();
            }
        },
    );
}

pub fn warn_if_blank(label: &str, formula: &Formula<Expression>) -> Option<String> {
    let warning = || format!("{label} is empty, so it never runs. Write a key, such as target.");
    (!formula.is_set()).then(warning)
}

/// A mistake in the set-up is reported once, and fails the task.
#[inline]
pub fn or_fail(cx: &Cx, step: Result<Step>) -> Step {
    step.unwrap_or_else(|mistake| cx.fail(mistake))
}

/// The items of a saved array. Those that a damaged save lacks are null.
pub fn saved_items<const N: usize>(saved: &Variant) -> [Variant; N] {
    let saved = saved.try_to::<VarArray>().unwrap_or_default();
    std::array::from_fn(|at| saved.get(at).unwrap_or_default())
}
