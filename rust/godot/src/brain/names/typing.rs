//! The hidden methods behind `editor/expressions/language.gd`.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::expression::{self as language, Mentions, Mistake, Word, WordKind};

use super::{Role, Sources, Syntax};
use crate::brain::{StateMachine, expression, wiring};
use crate::scene::Declaration;

pub fn declare(class: &mut Declaration<StateMachine>) {
    class.static_method("_get_role(property)", |property: VarDictionary| {
        GString::from(match Role::of(&property) {
            Some(Role::Value) => "value",
            Some(Role::Event) => "event",
            None => "",
        })
    });
    class.static_method("_get_functions()", || {
        let forms = language::function_forms().map(GString::from);
        forms.collect::<PackedStringArray>()
    });
    class.static_method("_split(text, usage)", split);
    class.static_method("_find_mistake(text, usage, machine)", find_mistake);
    class.method("_get_names()", names);
}

fn split(text: GString, usage: GString) -> Array<VarDictionary> {
    let words = language::split(&text.to_string(), Syntax::from_hint(&usage).usage());
    let describe = |word: Word| {
        vdict! {
            "from" => word.range.start as i64,
            "to" => word.range.end as i64,
            "kind" => word.kind.name(),
            "name" => &text.substr(word.range),
        }
    };
    words.into_iter().map(describe).collect()
}

/// What the scene offers to a text under `machine`.
fn names(machine: &StateMachine) -> VarDictionary {
    let runtime = machine.runtime();
    let sources = Sources::of(&runtime).unwrap_or_default();
    let chart = runtime.chart();
    let values = sources.values.iter().map(String::as_str);
    vdict! {
        "values" => &texts(values),
        "squad_values" => &texts(wiring::SQUAD_KEYS),
        "events" => &texts(sources.events.iter().map(String::as_str)),
        "states" => &texts(chart.states.iter().skip(1).map(|it| &*it.path)),
        "scripts" => &sources.scripts().map(|it| it.to_variant()).collect::<VarArray>(),
        "agent" => &runtime.agent().to_variant(),
    }
}

fn texts<'a>(names: impl IntoIterator<Item = &'a str>) -> PackedStringArray {
    names.into_iter().map(GString::from).collect()
}

/// The first thing that is wrong with `text`, and the word that shows it. `machine` may be null.
fn find_mistake(text: GString, usage: GString, machine: Variant) -> VarDictionary {
    let machine: Option<Rc<StateMachine>> = crate::scene::check::instance_in(&machine);
    let (source, syntax) = (text.to_string(), Syntax::from_hint(&usage));
    let words = language::split(&source, syntax.usage());
    let describe = |at: usize, cause: &str, is_error: bool| {
        let word = words.iter().find(|it| it.range.end > at).or(words.last());
        let range = word.map_or(0..0, |it| it.range.clone());
        vdict! {
            "from" => range.start as i64,
            "to" => range.end as i64,
            "cause" => &crate::scene::report::sentence(cause),
            "is_error" => is_error,
        }
    };
    let place = |it: &Mistake, is_error| describe(it.offset_in(&source), &it.cause, is_error);
    let in_scene = |mentions: &Mentions| {
        let runtime = machine.as_ref()?.runtime();
        if let Some(mistake) = expression::unknown_state(&runtime.chart(), mentions) {
            return Some(place(&mistake, true));
        }
        if let Some(mistake) = expression::missing_properties(&runtime, mentions).first() {
            return Some(place(mistake, false));
        }
        let sources = Sources::of(&runtime)?;
        let mut values = words.iter().filter(|it| it.kind == WordKind::Value);
        values.find_map(|word| {
            let name = text.substr(word.range.clone()).to_string();
            let key = mentions.keys.iter().find(|key| key.name() == name)?;
            Some(describe(
                word.range.start,
                &sources.unset(key.name())?,
                false,
            ))
        })
    };
    let found = match syntax {
        Syntax::Expression(usage) => {
            expression::parse(&source, usage).map(|it| in_scene(it?.mentions()))
        }
        Syntax::Effect => expression::parse_effect(&source).map(|it| in_scene(it?.mentions())),
    };
    found.map_or_else(|it| place(&it, true), Option::unwrap_or_default)
}
