//! The tasks that make a character act. They use its mover, its senses and its tactics.

mod action;

use crate::brain::task;

pub fn register() {
    task::register::<action::Action>();
}
