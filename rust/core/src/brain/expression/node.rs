//! The tree of an expression, and its evaluation.
//!
//! A score goes through [`Node::number`], which makes no values and lets NaN stand for null.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::inputs::{Input, Scope};
use super::value::{Comparison, Operator, Value, finite_point};

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Node {
    Constant(Value),
    Input(Input),
    /// In the arithmetic of an effect, an unset key counts as 0.
    OrZero(Input),
    Not(Box<Node>),
    All(Box<[Node]>),
    Any(Box<[Node]>),
    Compare(Comparison, Box<[Node; 2]>),
    /// Operators of one rank, from left to right. A flat list keeps a long sum off the stack.
    Chain(Box<Node>, Box<[(Operator, Node)]>),
    Math(Math, Box<[Node]>),
    /// The usual factor of a score: a `ramp` of an input between two fixed numbers.
    Ramp(Input, [f64; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Math {
    Min,
    Max,
    Abs,
    Clamp,
    Ramp,
    Point,
}

impl Node {
    #[inline]
    pub fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Calls `visit` for each input, but not for those inside an input's arguments.
    pub fn for_each_input<'a>(&'a self, visit: &mut impl FnMut(&'a Input)) {
        let mut all = |parts: &'a [Self]| parts.iter().for_each(|it| it.for_each_input(visit));
        match self {
            Self::Constant(_) => {}
            Self::Input(input) | Self::OrZero(input) | Self::Ramp(input, _) => visit(input),
            Self::Not(inner) => inner.for_each_input(visit),
            Self::All(parts) | Self::Any(parts) | Self::Math(_, parts) => all(parts),
            Self::Compare(_, sides) => all(&**sides),
            Self::Chain(first, rest) => {
                first.for_each_input(visit);
                rest.iter().for_each(|(_, it)| it.for_each_input(visit));
            }
        }
    }

    /// The parts that `and` joins, or else itself.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    pub fn holds(&self, scope: &mut impl Scope) -> bool {
        match self {
            Self::Input(input) => scope.read(input).is_truthy(),
            Self::Not(inner) => !inner.holds(scope),
            Self::All(parts) => parts.iter().all(|part| part.holds(scope)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(scope)),
            Self::Compare(how, sides) => match &**sides {
                [Self::Input(left), Self::Constant(right)] => how.holds(scope.read(left), right),
                [left, right] => how.holds(&left.value(scope), &right.value(scope)),
            },
            _ => self.value(scope).is_truthy(),
        }
    }

    pub fn value(&self, scope: &mut impl Scope) -> Value {
        match self {
            Self::Constant(value) => value.clone(),
            Self::Input(input) => scope.read(input).clone(),
            Self::OrZero(input) => match scope.read(input) {
                Value::Null => Value::Int(0),
                value => value.clone(),
            },
            Self::Not(_) | Self::All(_) | Self::Any(_) | Self::Compare(..) => {
                Value::Bool(self.holds(scope))
            }
            Self::Chain(first, rest) => {
                let mut total = first.value(scope);
                for (operator, operand) in rest {
                    total = operator.on_values(&total, &operand.value(scope));
                }
                total
            }
            Self::Math(math, arguments) => {
                let values = arguments.iter().map(|argument| argument.value(scope));
                math.on_values(&values.collect::<SmallVec<[_; 3]>>())
            }
            Self::Ramp(..) => Value::calculated(self.number(scope)),
        }
    }

    /// NaN when the value is no number. The leaves are inlined, so a product makes one call.
    #[inline(always)]
    pub fn number(&self, scope: &mut impl Scope) -> f64 {
        match self {
            Self::Ramp(input, [from, to]) => ramp(scope.read(input).number(), *from, *to),
            Self::Input(input) => scope.read(input).number(),
            Self::Constant(value) => value.number(),
            _ => self.calculate(scope),
        }
    }

    fn calculate(&self, scope: &mut impl Scope) -> f64 {
        match self {
            Self::Chain(first, rest) => {
                let mut total = first.number(scope);
                for (operator, operand) in rest {
                    total = operator.on_numbers(total, operand.number(scope));
                }
                total
            }
            Self::Math(math, arguments) => {
                let numbers = arguments.iter().map(|argument| argument.number(scope));
                math.on_numbers(numbers)
            }
            _ => self.value(scope).number(),
        }
    }
}

impl Math {
    #[inline]
    fn on_numbers(self, mut numbers: impl Iterator<Item = f64>) -> f64 {
        let first = numbers.next().unwrap_or(f64::NAN);
        // Unlike `f64::min`, this keeps a NaN.
        let keep = |best: f64, next: f64, wins| if wins || next.is_nan() { next } else { best };
        let mut next = || numbers.next().unwrap_or(f64::NAN);
        match self {
            Self::Abs => first.abs(),
            Self::Ramp => ramp(first, next(), next()),
            Self::Clamp => {
                let (low, high) = (next(), next());
                let raised = keep(first, low, low > first);
                keep(raised, high, high < raised)
            }
            Self::Min => numbers.fold(first, |best, next| keep(best, next, next < best)),
            Self::Max => numbers.fold(first, |best, next| keep(best, next, next > best)),
            Self::Point => f64::NAN,
        }
    }

    fn on_values(self, values: &[Value]) -> Value {
        let wholes: Option<SmallVec<[i64; 3]>> = values.iter().map(Value::integer).collect();
        let whole = wholes.and_then(|wholes| match (self, &*wholes) {
            (Self::Min, all) => all.iter().min().copied(),
            (Self::Max, all) => all.iter().max().copied(),
            (Self::Abs, [only]) => only.checked_abs(),
            (Self::Clamp, [value, low, high]) => Some(*value.max(low).min(high)),
            _ => None,
        });
        let part = |value: &Value| value.number() as f32;
        let special = match (self, values) {
            (Self::Point, [x, y]) => finite_point(Value::Point2(Vec2::new(part(x), part(y)))),
            (Self::Point, [x, y, z]) => {
                finite_point(Value::Point3(Vec3::new(part(x), part(y), part(z))))
            }
            _ => whole.map(Value::Int),
        };
        let numbers = values.iter().map(Value::number);
        special.unwrap_or_else(|| Value::calculated(self.on_numbers(numbers)))
    }
}

/// When both ends are the same, it steps from 0 to 1 there.
#[inline]
pub fn ramp(x: f64, from: f64, to: f64) -> f64 {
    if x == to && from == to {
        return 1.0;
    }
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}
