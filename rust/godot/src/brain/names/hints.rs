//! How the editor tells that a property holds an expression, or names a value or an event.

use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::super::expression::Usage;
use crate::scene::rule::{self, Rule};

/// What a property's text is written in. `editor/expressions/language.gd` reads it from the hint.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Expression(Usage),
    Effect,
}

const HINTS: [(Syntax, &str); 4] = [
    (Syntax::Expression(Usage::Transition), "wits_transition"),
    (Syntax::TASK, "wits_task"),
    (Syntax::QUERY, "wits_query"),
    (Syntax::Effect, "wits_effect"),
];

impl Syntax {
    pub const TASK: Self = Self::Expression(Usage::Task);
    pub const QUERY: Self = Self::Expression(Usage::Query);

    pub fn from_hint(hint: &GString) -> Self {
        let found = HINTS.iter().find(|it| *hint == it.1);
        found.map_or(Self::TASK, |it| it.0)
    }

    fn hint(self) -> &'static str {
        HINTS.iter().find(|it| it.0 == self).map_or("", |it| it.1)
    }

    pub fn usage(self) -> Usage {
        match self {
            Self::Expression(usage) => usage,
            Self::Effect => Usage::Task,
        }
    }

    /// The rule of a property that holds one such text.
    pub fn rule(self) -> Rule<GString, GString> {
        rule::any().hint(PropertyHint::EXPRESSION, self.hint())
    }

    /// Marks a property that holds a list of such texts.
    pub fn each<T: 'static>(self, rule: Rule<T, T>) -> Rule<T, T> {
        let (element, hint) = (VariantType::STRING.ord(), PropertyHint::EXPRESSION.ord());
        let text = format!("{element}/{hint}:{}", self.hint());
        rule.hint(PropertyHint::TYPE_STRING, text)
    }
}

/// What a property of a Wits class names.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    Event,
}

impl Role {
    /// Such a property is called `key` or `event`, or its name ends in that word.
    pub fn of(property: &VarDictionary) -> Option<Self> {
        let kind = property.get_or_nil("type").try_to::<VariantType>().ok()?;
        let is_text = [VariantType::STRING, VariantType::STRING_NAME].contains(&kind);
        match property.get_or_nil("name").to_string().rsplit('_').next() {
            Some("key") if is_text => Some(Self::Value),
            Some("event") if is_text => Some(Self::Event),
            _ => None,
        }
    }
}
