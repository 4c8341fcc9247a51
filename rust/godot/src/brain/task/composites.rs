//! `WitsSequence` and `WitsParallel`.

use std::cell::Cell;

use wits_core::brain::tree::{Flow, Until};

use super::{Kind, Rules, Task, TaskClass, editor};
use crate::scene::{Declaration, rule};

/// In the order of their constants.
const UNTILS: [Until; 3] = [Until::All, Until::Any, Until::First];

#[derive(Default)]
pub struct Sequence;

impl TaskClass for Sequence {
    const NAME: &str = "WitsSequence";
    const TAKES_CHILDREN: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that runs its children one after another.\n\
             It fails as soon as one fails, and succeeds when the last has succeeded. It \
             remembers its place, so a step that is done does not run again. Its gate is open only \
             while that of its first child is.",
        );
    }
}

impl Kind for Sequence {
    fn adapt_rules(&self, rules: &mut Rules) {
        rules.flow = Flow::Sequence;
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        editor::warn_if_childless(task)
    }
}

#[derive(Default)]
pub struct Parallel {
    until: Cell<i64>,
}

impl TaskClass for Parallel {
    const NAME: &str = "WitsParallel";
    const TAKES_CHILDREN: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that runs all its children at the same time.\n\
             Use it to shoot while walking, for example. When it ends, the children that still run \
             are aborted first.",
        );
        class.help("When it ends.");
        let until = rule::choice(0, "UNTIL_", &[("All", 0), ("Any", 1), ("First", 2)]);
        class.setting("until", |it| &it.kind::<Self>().until, until);
        class.help("It succeeds when all children have succeeded, and fails as soon as one fails.");
        class.enum_constant("Until", "UNTIL_ALL", 0);
        class.help("It ends with the first child to end, and has that child's result.");
        class.enum_constant("Until", "UNTIL_ANY", 1);
        class.help("It ends with its top child, and has that child's result.");
        class.enum_constant("Until", "UNTIL_FIRST", 2);
    }
}

impl Kind for Parallel {
    fn adapt_rules(&self, rules: &mut Rules) {
        rules.flow = Flow::Parallel(UNTILS[self.until.get() as usize]);
    }

    fn on_changed(&self, task: &Task, _: &str) {
        task.mark_stale();
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        editor::warn_if_childless(task)
    }
}
