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
    /// For one candidate.
    pub fn of(node: &Node) -> Self {
        Self::build(node, |it| costliest(it).is_none(), Self::of_input)
    }

    /// For all candidates from some number on, in the scope of [`super::Candidates::scope_from`].
    pub fn of_the_rest(node: &Node) -> Self {
        Self::build(node, |it| !reads_candidate(it), Self::of_unknown_place)
    }

    fn build(node: &Node, is_exact: fn(&Node) -> bool, of_input: fn(&Input) -> Self) -> Self {
        let of = |part: &Node| Self::build(part, is_exact, of_input);
        match node {
            _ if is_exact(node) => Self::Exact(node.clone()),
            Node::Input(input) => of_input(input),
            Node::Ramp(input, ends) => Self::Ramp(Box::new(of_input(input)), *ends),
            Node::Chain(first, rest) => {
                let rest = rest.iter().map(|(how, it)| (*how, of(it)));
                Self::Chain(Box::new(of(first)), rest.collect())
            }
            Node::Math(math @ (Math::Min | Math::Max), parts) => {
                Self::Extreme(*math, parts.iter().map(of).collect())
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

    fn of_unknown_place(input: &Input) -> Self {
        let is_it =
            |node: &Node| matches!(node, Node::Input(it) if matches!(it.fetch, Fetch::Candidate));
        let ends = match &input.fetch {
            Fetch::World(WorldFunction::Walk | WorldFunction::Distance, ends) => match &**ends {
                [it] if is_it(it) => vec![it.clone()],
                [it, other] | [other, it] if is_it(it) && !reads_candidate(other) => {
                    vec![other.clone(), it.clone()]
                }
                _ => return Self::Within(ANY),
            },
            Fetch::World(WorldFunction::Sees | WorldFunction::Behind, _) => {
                return Self::Within([0.0, 1.0]);
            }
            _ => return Self::Within(ANY),
        };
        let mut least = input.clone();
        least.fetch = Fetch::World(WorldFunction::LeastWalk, ends.into());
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

fn reads_candidate(node: &Node) -> bool {
    let mut reads = false;
    node.for_each_input(&mut |input| reads |= input.reads_candidate);
    reads
}

#[inline]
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
