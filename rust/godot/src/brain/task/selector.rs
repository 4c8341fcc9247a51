//! `WitsSelector`.

use std::cell::Cell;

use godot::prelude::*;
use wits_core::brain::tree::{Flow, Pick};

use super::{Kind, Rules, Task, TaskClass, editor};
use crate::brain::key;
use crate::scene::{Declaration, Result, check, rule};

/// In the order of their constants.
const PICKS: [Pick; 3] = [Pick::First, Pick::Best, Pick::Random];

#[derive(Default)]
pub struct Selector {
    pick: Cell<i64>,
    stickiness: Cell<f64>,
    avoid_repeats: Cell<bool>,
}

impl TaskClass for Selector {
    const NAME: &str = "WitsSelector";
    const TAKES_CHILDREN: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.keywords("behavior tree, decision tree, fallback, utility");
        class.describe(
            "A task that picks one of its children: the first that can run, the one with the best \
             score, or one at random.\n\
             It succeeds when that child does. After a failure it tries the next choice, and it \
             fails when none is left. The child that failed is not picked again until its gate has \
             closed and opened, or the selector starts anew.",
        );

        class.help("How it picks, and whether another child takes over from the one that runs.");
        let pick = rule::choice(0, "PICK_", &[("First", 0), ("Best", 1), ("Random", 2)]);
        class.setting("pick", |it| &it.kind::<Self>().pick, pick);
        class
            .help("The highest child whose gate is open. A higher one takes over when it can run.");
        class.enum_constant("Pick", "PICK_FIRST", 0);
        class.help("The child with the best `score`. One that beats `stickiness` takes over.");
        class.enum_constant("Pick", "PICK_BEST", 1);
        class.help("A random child, where twice the `score` is twice as likely. None takes over.");
        class.enum_constant("Pick", "PICK_RANDOM", 2);

        class.help(
            "With `PICK_BEST`, the share by which a child must beat the score of the one that runs. \
             With 0.25 it needs a quarter more, so two scores that are close do not dither.",
        );
        let share = rule::number(0.25, 0.0..=check::LARGEST).slider("0,2,0.01,or_greater");
        class.setting("stickiness", |it| &it.kind::<Self>().stickiness, share);

        class.help("The child that it picked last is picked again only when no other can run.");
        let avoids = rule::flag(false);
        class.setting(
            "avoid_repeats",
            |it| &it.kind::<Self>().avoid_repeats,
            avoids,
        );

        class.help(
            "Each child's score as it is now, by the child's name. It is 0 for a child whose gate \
             is shut. It also works while the selector is not active.",
        );
        class.method("get_scores()", scores);

        class.help(
            "The leaf that it would run if it started now, or null. It enters nothing, and also \
             works while the selector is not active, so nested selectors are a decision tree.",
        );
        class.method("decide()", decide);
    }
}

impl Kind for Selector {
    fn adapt_rules(&self, rules: &mut Rules) {
        rules.flow = Flow::Selector(PICKS[self.pick.get() as usize]);
        rules.stickiness = self.stickiness.get();
        rules.avoid_repeats = self.avoid_repeats.get();
    }

    fn on_changed(&self, task: &Task, _: &str) {
        task.mark_stale();
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        editor::warn_if_childless(task)
    }
}

fn scores(task: &Task) -> Result<VarDictionary> {
    task.with_cx(|cx| {
        let scores = cx.place.scores().into_iter().enumerate();
        scores
            .map(|(nth, score)| (cx.child_name(nth).to_variant(), score.to_variant()))
            .collect()
    })
}

fn decide(task: &Task) -> Result<Option<Gd<Node>>> {
    task.with_cx(|cx| key::node(cx.place.tree.key(cx.place.decide()?)))
}
