//! The language of conditions, scores and effects: parsed once, then evaluated against a [`Scope`].

mod effect;
mod inputs;
mod lexer;
mod names;
mod node;
mod parser;
mod print;
mod reader;
mod value;
mod words;

use std::fmt;

pub use effect::Effect;
pub use inputs::{Input, Scope, Source, Symbol, WorldFunction};
pub use names::function_forms;
pub use reader::Reader;
pub use value::{Foreign, Opaque, Value};
pub use words::{Word, WordKind, split};

pub(super) use inputs::Fetch;
pub(super) use node::{Math, Node, ramp};
pub(super) use value::{Comparison, Operator};

/// How deep brackets, calls, `not` and `-` may nest.
pub const MAX_NESTING: usize = 32;
/// In characters.
pub const MAX_LENGTH: usize = 4096;

/// Where an expression is written, which decides what a few names mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// A bare `agent` outside a call is a key, as it was before expressions knew the agent.
    Transition,
    Task,
    /// `it` is the candidate.
    Query,
}

#[derive(Debug)]
pub struct Expression {
    pub(super) root: Node,
    text: Box<str>,
    mentions: Mentions,
}

/// The names in an expression or an effect.
#[derive(Debug, Default)]
pub struct Mentions {
    /// The keys that it reads, each once.
    pub keys: Vec<Symbol>,
    /// The paths given to `in_state`.
    pub states: Vec<(Symbol, Position)>,
    /// The properties that it reads directly from `agent`.
    pub agent_properties: Vec<(Symbol, Position)>,
    reads_more_than_keys: bool,
    reads_properties: bool,
}

/// A place in a text. Lines and columns count characters, from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Why a text is no expression. Lines and columns count characters, from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl Expression {
    /// A blank text is no expression at all.
    pub fn parse(text: &str, usage: Usage) -> Result<Option<Self>, Mistake> {
        let parsed = parser::expression(text, usage)?;
        Ok(parsed.map(|(root, mentions)| Self {
            root,
            text: text.trim().into(),
            mentions,
        }))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn mentions(&self) -> &Mentions {
        &self.mentions
    }

    /// The keys that it reads, each once.
    pub fn keys(&self) -> &[Symbol] {
        &self.mentions.keys
    }

    /// Whether its value stays the same for as long as its keys do.
    pub fn reads_only_keys(&self) -> bool {
        !self.mentions.reads_more_than_keys
    }

    /// Whether it reads a property, which may have a getter.
    pub fn may_run_scripts(&self) -> bool {
        self.mentions.reads_properties
    }

    /// Its value, if it reads nothing.
    #[inline]
    pub fn constant(&self) -> Option<&Value> {
        self.root.constant()
    }

    #[inline]
    pub fn holds(&self, scope: &mut impl Scope) -> bool {
        self.root.holds(scope)
    }

    /// Its value as a number. Anything that is no number gives 0.
    #[inline]
    pub fn score(&self, scope: &mut impl Scope) -> f64 {
        self.number(scope).unwrap_or(0.0)
    }

    /// Its value as a number, which is never NaN. True and false count as 1 and 0.
    #[inline]
    pub fn number(&self, scope: &mut impl Scope) -> Option<f64> {
        Some(self.root.number(scope)).filter(|number| !number.is_nan())
    }

    pub fn value(&self, scope: &mut impl Scope) -> Value {
        self.root.value(scope)
    }
}

impl Position {
    pub fn mistake(self, cause: String) -> Mistake {
        Mistake {
            line: self.line,
            column: self.column,
            cause,
        }
    }
}

impl Mistake {
    /// How many characters of `text` come before it.
    pub fn offset_in(&self, text: &str) -> usize {
        let trimmed = text.trim_start_matches('\u{feff}');
        let earlier = trimmed.split_inclusive('\n').take(self.line - 1);
        let before = text.len() - trimmed.len() + earlier.map(str::len).sum::<usize>();
        text[..before].chars().count() + self.column - 1
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.line > 1 {
            write!(f, "line {}, ", self.line)?;
        }
        write!(f, "column {}: {}", self.column, self.cause)
    }
}
