//! A task's configuration warnings, and what the debugger shows of it.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::{Chart, Key};
use wits_core::brain::expression::{Expression, Mentions};
use wits_core::brain::tree::{Flow, Outcome, Pick, Rules, Tree};

use super::{Task, astray};
use crate::brain::names::Sources;
use crate::brain::runtime::Runtime;
use crate::brain::{expression, key, machine, scan};
use crate::scene;

impl Task {
    /// The texts that do not parse.
    pub(in crate::brain) fn mistakes(&self) -> impl Iterator<Item = String> {
        let mistakes = [
            ("condition", self.condition.mistake()),
            ("score", self.score.mistake()),
            ("cost", self.cost.mistake()),
            ("effect", self.effect.mistake()),
        ];
        let own = self.any_kind().expressions().into_iter();
        let own = own.filter_map(|(name, it)| Some(format!("{name}, {}", it.err()?)));
        let shared =
            (mistakes.into_iter()).filter_map(|(name, it)| Some(format!("{name}, {}", it?)));
        shared.chain(own)
    }

    /// The settings of its kind that are sound expressions, by name.
    pub(in crate::brain) fn own_expressions(
        &self,
    ) -> impl Iterator<Item = (String, Rc<Expression>)> {
        let own = self.any_kind().expressions().into_iter();
        own.filter_map(|(name, it)| Some((name, it.ok()??)))
    }

    /// The names that each of its texts reads.
    pub(in crate::brain) fn mentions(
        rules: &Rules,
    ) -> impl Iterator<Item = (&'static str, &Mentions)> {
        let mentions = [
            (
                "condition",
                rules.condition.as_ref().map(|it| it.mentions()),
            ),
            ("score", rules.score.as_ref().map(|it| it.mentions())),
            ("cost", rules.cost.as_ref().map(|it| it.mentions())),
            ("effect", rules.effect.as_ref().map(|it| it.mentions())),
        ];
        mentions
            .into_iter()
            .filter_map(|(name, it)| Some((name, it?)))
    }

    /// The keys that its effect writes.
    pub(in crate::brain) fn written_keys(&self) -> Vec<String> {
        let effect = self.effect.parsed();
        let written = effect.iter().flat_map(|effect| effect.written());
        written.map(|key| key.name().to_owned()).collect()
    }

    pub(super) fn find_warnings(&self) -> Vec<String> {
        let (Some(node), runtime) = (self.base.node(), self.runtime()) else {
            return Vec::new();
        };
        let mut warnings = match &runtime {
            Some(runtime) => machine::problems_of(runtime, self.key()),
            None => self.mistakes().collect(),
        };
        // The root of a scene may be put under a machine elsewhere. The top task speaks for all.
        let is_top = (node.get_parent()).is_none_or(|parent| Self::as_parent(&parent).is_none());
        let is_own_scene = godot::init::is_editor_hint() && node.get_owner().is_none();
        if runtime.is_none() && is_top && !is_own_scene {
            warnings.push(astray::MISTAKE.into());
        }
        if let Some(runtime) = runtime.filter(|_| godot::init::is_editor_hint()) {
            warnings.extend(self.find_slips(&runtime, &node));
        }
        warnings.extend(self.warn_of_dead_siblings(&node));
        warnings.extend(self.any_kind().warnings(self));
        warnings
    }

    /// A selector stops at a child that succeeds even while its gate is shut.
    fn warn_of_dead_siblings(&self, node: &Gd<Node>) -> Option<String> {
        let parent = node.get_parent()?;
        (self.rules(false).result == Outcome::Success).then_some(())?;
        let above = Self::as_parent(&parent)?.rules(false);
        (above.flow == Flow::Selector(Pick::First) && !above.avoid_repeats).then_some(())?;
        let siblings = parent.get_children();
        let below = siblings.iter_shared().skip_while(|it| it != node).skip(1);
        let next = { below }.find(scan::is_state)?.get_name();
        Some(format!(
            "Its result is Success, also while its condition is false, so the selector never gets \
             to {next} below it. Put it under a WitsSequence, and move its condition and effect there."
        ))
    }

    /// Finds the names that nothing in the edited scene provides.
    fn find_slips(&self, runtime: &Runtime, node: &Gd<Node>) -> Vec<String> {
        if node.get_owner().is_none() {
            return Vec::new();
        }
        let (rules, mut slips, mut keys) = (self.rules(false), Vec::new(), Vec::new());
        let own: Vec<_> = self.own_expressions().collect();
        let mut all: Vec<(&str, _)> = Self::mentions(&rules).collect();
        all.extend(own.iter().map(|(name, it)| (&**name, it.mentions())));
        for (name, mentions) in all {
            let missing = expression::missing_properties(runtime, mentions);
            slips.extend(missing.iter().map(|mistake| format!("{name}, {mistake}")));
            for key in &mentions.keys {
                if !keys.contains(key) {
                    keys.push(key.clone());
                }
            }
        }
        if !keys.is_empty()
            && let Some(sources) = Sources::of(runtime)
        {
            slips.extend(keys.iter().filter_map(|key| sources.unset(key.name())));
        }
        slips
    }
}

pub fn warn_if_childless(task: &Task) -> Vec<String> {
    let children = task.base.node().map(|node| node.get_children());
    let has_child = (children.unwrap_or_default().iter_shared()).any(|it| scan::is_state(&it));
    let warning = "It has no children. Add a task, such as a WitsAction, under it.";
    Vec::from_iter((!has_child).then(|| warning.into()))
}

/// Returns what `get_graph` tells of the task `key`. It runs no script.
pub fn describe(runtime: &Runtime, chart: &Chart<Runtime>, key: Key) -> Option<VarDictionary> {
    let task = scene::instance::<Task>(key::id(key)?)?;
    let (running, clock) = (
        runtime.machine.running_chart(),
        runtime.machine.context().clock(),
    );
    let (tree, node) = Tree::holding(&running, key).or_else(|| Tree::holding(chart, key))?;
    Some(vdict! {
        "class" => &task.base.node()?.get_class(),
        "status" => tree.status(node).name(),
        "condition" => &task.condition.text_or(""),
        "score" => &task.score.text_or("1"),
        "effect" => &task.effect.text_or(""),
        "cooldown_left" => tree.cooldown_left(node, clock),
    })
}
