//! Writes a part of an expression as text, for explanations.

use std::fmt::{Display, Formatter, Result};

use super::{Comparison, Fetch, Input, Math, Node, Operator, Value};

impl Display for Node {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Constant(value) => write_constant(f, value),
            Self::Input(input) | Self::OrZero(input) => input.fmt(f),
            Self::Not(inner) => write!(f, "not {}", Operand(inner)),
            Self::All(parts) => join(f, parts.iter().map(Operand), " and "),
            Self::Any(parts) => join(f, parts.iter().map(Operand), " or "),
            Self::Compare(how, sides) => join(f, sides.iter().map(Operand), sign_of(*how)),
            Self::Chain(first, rest) => {
                Operand(first).fmt(f)?;
                (rest.iter())
                    .try_for_each(|(how, it)| write!(f, " {} {}", symbol(*how), Operand(it)))
            }
            Self::Math(Math::Point, parts) => call(f, &format!("Vector{}", parts.len()), parts),
            Self::Math(math, parts) => call(f, &format!("{math:?}").to_lowercase(), parts),
            Self::Ramp(input, [from, to]) => write!(f, "ramp({input}, {from}, {to})"),
        }
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.fetch {
            Fetch::Key(key) => f.write_str(key.name()),
            Fetch::Agent => f.write_str("agent"),
            Fetch::Candidate => f.write_str("it"),
            Fetch::Properties(path) => {
                Operand(&path.of).fmt(f)?;
                (path.names.iter()).try_for_each(|name| write!(f, ".{}", name.name()))
            }
            Fetch::InState(path) => write!(f, "in_state({path:?})"),
            Fetch::World(function, parts) => {
                call(f, &format!("{function:?}").to_lowercase(), parts)
            }
        }
    }
}

/// A node in brackets, if it has operators of its own.
struct Operand<'a>(&'a Node);

impl Display for Operand<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.0 {
            Node::Not(_) | Node::All(_) | Node::Any(_) | Node::Compare(..) | Node::Chain(..) => {
                write!(f, "({})", self.0)
            }
            node => node.fmt(f),
        }
    }
}

fn join(f: &mut Formatter, parts: impl Iterator<Item = impl Display>, joint: &str) -> Result {
    let parts: Vec<_> = parts.map(|part| part.to_string()).collect();
    f.write_str(&parts.join(joint))
}

fn call(f: &mut Formatter, name: &str, arguments: &[Node]) -> Result {
    write!(f, "{name}(")?;
    join(f, arguments.iter(), ", ")?;
    f.write_str(")")
}

fn write_constant(f: &mut Formatter, value: &Value) -> Result {
    match value {
        Value::Bool(flag) => flag.fmt(f),
        Value::Int(number) => number.fmt(f),
        Value::Float(number) => f.write_str(&number.to_string().replace("inf", "INF")),
        Value::Text(text) => write!(f, "'{text}'"),
        Value::Point2(it) => write!(f, "Vector2({}, {})", it.x, it.y),
        Value::Point3(it) => write!(f, "Vector3({}, {}, {})", it.x, it.y, it.z),
        Value::Null | Value::Node(_) | Value::Other(_) => f.write_str("null"),
    }
}

fn sign_of(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => " == ",
        Comparison::NotEqual => " != ",
        Comparison::Less => " < ",
        Comparison::LessOrEqual => " <= ",
        Comparison::Greater => " > ",
        Comparison::GreaterOrEqual => " >= ",
    }
}

fn symbol(operator: Operator) -> char {
    match operator {
        Operator::Add => '+',
        Operator::Subtract => '-',
        Operator::Multiply => '*',
        Operator::Divide => '/',
        Operator::Remainder => '%',
    }
}
