//! The range of a score, found without casting a ray or measuring a walk.

use super::costliest;
use crate::brain::expression::{Fetch, Input, Math, Node, Operator, Scope, WorldFunction, ramp};

type Range = [f64; 2];

const ANY: Range = [f64::NEG_INFINITY, f64::INFINITY];

pub enum Bound {
    Exact(Node),
    AtLeast(Node),
    Within(Range),
    Chain(Box<Bound>, Vec<(Operator, Bound)>),
    /// A function that never falls as an argument grows.
    Extreme(Math, Vec<Bound>),
    Ramp(Box<Bound>, [f64; 2]),
}

impl Bound {
    pub fn of(node: &Node) -> Self {
        match node {
            _ if costliest(node).is_none() => Self::Exact(node.clone()),
            Node::Input(input) => Self::of_input(input),
            Node::Ramp(input, ends) => Self::Ramp(Box::new(Self::of_input(input)), *ends),
            Node::Chain(first, rest) => {
                let rest = rest.iter().map(|(how, it)| (*how, Self::of(it)));
                Self::Chain(Box::new(Self::of(first)), rest.collect())
            }
            Node::Math(math @ (Math::Min | Math::Max), parts) => {
                Self::Extreme(*math, parts.iter().map(Self::of).collect())
            }
            Node::Math(Math::Abs, _) => Self::Within([0.0, f64::INFINITY]),
            Node::Not(_) | Node::All(_) | Node::Any(_) | Node::Compare(..) => {
                Self::Within([0.0, 1.0])
            }
            _ => Self::Within(ANY),
        }
    }

    fn of_input(input: &Input) -> Self {
        let mut least = input.clone();
        match &mut least.fetch {
            Fetch::World(function @ WorldFunction::Walk, _) => *function = WorldFunction::LeastWalk,
            Fetch::World(WorldFunction::Sees, _) => return Self::Within([0.0, 1.0]),
            _ => return Self::Within(ANY),
        }
        Self::AtLeast(Node::Input(least))
    }

    /// A score that the candidate cannot beat.
    pub fn most(&self, scope: &mut impl Scope) -> f64 {
        match (self, self.range(scope)[1]) {
            // Such a candidate is dropped anyway.
            (Self::Exact(_), most) if !most.is_finite() => f64::NEG_INFINITY,
            (_, most) if most.is_nan() => f64::INFINITY,
            (_, most) => most + 0.0,
        }
    }

    /// An end that is NaN is not known.
    fn range(&self, scope: &mut impl Scope) -> Range {
        match self {
            Self::Exact(node) => [node.number(scope); 2],
            Self::AtLeast(node) => [node.number(scope), f64::INFINITY],
            Self::Within(range) => *range,
            Self::Chain(first, rest) => {
                let first = first.range(scope);
                (rest.iter()).fold(first, |left, (how, it)| {
                    combine(*how, left, it.range(scope))
                })
            }
            Self::Extreme(math, parts) => {
                let pick = if *math == Math::Min {
                    f64::min
                } else {
                    f64::max
                };
                let ranges = parts.iter().map(|part| around(&part.range(scope)));
                let both = |a: Range, b: Range| [pick(a[0], b[0]), pick(a[1], b[1])];
                ranges.reduce(both).unwrap_or(ANY)
            }
            Self::Ramp(inner, [from, to]) => {
                around(&inner.range(scope).map(|x| ramp(x, *from, *to)))
            }
        }
    }
}

fn combine(operator: Operator, [a, b]: Range, [c, d]: Range) -> Range {
    match operator {
        Operator::Add => [a + c, b + d],
        Operator::Subtract => [a - d, b - c],
        Operator::Multiply => around(&[a * c, a * d, b * c, b * d]),
        Operator::Divide if c > 0.0 || d < 0.0 => around(&[a / c, a / d, b / c, b / d]),
        Operator::Divide | Operator::Remainder => ANY,
    }
}

fn around(values: &[f64]) -> Range {
    if values.iter().any(|it| it.is_nan()) {
        return ANY;
    }
    let widen = |[least, most]: Range, it: &f64| [least.min(*it), most.max(*it)];
    values
        .iter()
        .fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}
