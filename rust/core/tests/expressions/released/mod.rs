//! The first release's conditions, kept as the reference for what each of them means.

mod lexer;
mod parser;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

/// How deep brackets and `not` may nest.
pub const MAX_NESTING: usize = 32;
/// In characters.
pub const MAX_LENGTH: usize = 4096;

#[derive(Debug)]
pub struct Condition {
    root: Expression,
    names: Vec<String>,
}

/// What a name stands for. `O` is any other kind of value, which can only be equal or not.
#[derive(Clone, Debug)]
pub enum Value<'a, O> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'a, str>),
    Other { truthy: bool, value: O },
}

/// Why a text is no condition. Lines and columns count characters, from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl Condition {
    /// A blank text is no condition at all.
    pub fn parse(text: &str) -> Result<Option<Self>, Mistake> {
        parser::parse(text)
    }

    /// The names that it reads, each once.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// `read` is given a position in [`Self::names`].
    pub fn holds<O: PartialEq>(&self, read: &impl Fn(usize) -> Value<'static, O>) -> bool {
        self.root.holds(read)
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

#[derive(Clone, Debug, PartialEq)]
enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Debug)]
enum Expression {
    Literal(Literal),
    Name(usize),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Compare(Comparison, Box<[Expression; 2]>),
}

impl Expression {
    fn holds<O: PartialEq>(&self, read: &impl Fn(usize) -> Value<'static, O>) -> bool {
        match self {
            Self::Literal(_) | Self::Name(_) => self.value(read).is_truthy(),
            Self::Not(inner) => !inner.holds(read),
            Self::All(parts) => parts.iter().all(|part| part.holds(read)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(read)),
            Self::Compare(how, sides) => how.holds(&sides[0].value(read), &sides[1].value(read)),
        }
    }

    fn value<O: PartialEq>(&self, read: &impl Fn(usize) -> Value<'static, O>) -> Value<'_, O> {
        match self {
            Self::Name(name) => read(*name),
            Self::Literal(Literal::Null) => Value::Null,
            Self::Literal(Literal::Bool(value)) => Value::Bool(*value),
            Self::Literal(Literal::Int(value)) => Value::Int(*value),
            Self::Literal(Literal::Float(value)) => Value::Float(*value),
            Self::Literal(Literal::Text(text)) => Value::Text(Cow::Borrowed(text)),
            _ => Value::Bool(self.holds(read)),
        }
    }
}

impl Comparison {
    fn holds<O: PartialEq>(self, left: &Value<O>, right: &Value<O>) -> bool {
        match self {
            Self::Equal => left.equals(right),
            Self::NotEqual => !left.equals(right),
            Self::Less => left.order(right).is_some_and(Ordering::is_lt),
            Self::LessOrEqual => left.order(right).is_some_and(Ordering::is_le),
            Self::Greater => left.order(right).is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => left.order(right).is_some_and(Ordering::is_ge),
        }
    }
}

impl<O: PartialEq> Value<'_, O> {
    fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(truthy) | Self::Other { truthy, .. } => *truthy,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::Text(text) => !text.is_empty(),
        }
    }

    fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            // So that `alert == false` and `not alert` agree before `alert` is first set.
            (Self::Null, Self::Bool(flag)) | (Self::Bool(flag), Self::Null) => !flag,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Other { value: a, .. }, Self::Other { value: b, .. }) => a == b,
            _ => self.order(other) == Some(Ordering::Equal),
        }
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::Int(a), Self::Float(b)) => (*a as f64).partial_cmp(b),
            (Self::Float(a), Self::Int(b)) => a.partial_cmp(&(*b as f64)),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(b),
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            _ => None,
        }
    }
}
