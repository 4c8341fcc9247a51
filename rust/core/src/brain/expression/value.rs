//! The values of expressions, and the operators between them.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use glam::{Vec2, Vec3};

use crate::brain::chart::Key;

/// Two values are `==` when they are of one kind and equal. The language's own `==` is looser.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A thin pointer keeps a value at 16 bytes.
    Text(Rc<String>),
    Point2(Vec2),
    Point3(Vec3),
    /// A live object that has no reference count.
    Node(Key),
    Other(Rc<Opaque>),
}

/// A value of the host's, which can only be equal to another or not.
pub struct Opaque {
    pub is_truthy: bool,
    pub value: Box<dyn Foreign>,
}

pub trait Foreign: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        self.value.equals(&*other.value)
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Opaque")
    }
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Rc::new(text.into()))
    }

    /// The result of a calculation, where NaN means that it has none.
    #[inline]
    pub fn calculated(number: f64) -> Self {
        match number.is_nan() {
            true => Self::Null,
            false => Self::Float(number),
        }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline]
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(flag) => *flag,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::Point2(point) => *point != Vec2::ZERO,
            Self::Point3(point) => *point != Vec3::ZERO,
            Self::Node(_) => true,
            Self::Other(other) => other.is_truthy,
        }
    }

    /// True and false count as 1 and 0, and anything else that is no number as NaN.
    #[inline]
    pub fn number(&self) -> f64 {
        if let Self::Float(value) = self {
            return *value;
        }
        self.integer().map_or(f64::NAN, |value| value as f64)
    }

    #[inline]
    pub(super) fn integer(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Bool(flag) => Some(i64::from(*flag)),
            _ => None,
        }
    }

    #[inline]
    fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            // So that `alert == false` and `not alert` agree before `alert` is first set.
            (Self::Null, Self::Bool(flag)) | (Self::Bool(flag), Self::Null) => !flag,
            (Self::Int(a), Self::Float(b)) | (Self::Float(b), Self::Int(a)) => *a as f64 == *b,
            _ => self == other,
        }
    }

    #[inline]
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: &Value, right: &Value) -> bool {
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// NaN stands for null.
    #[inline]
    pub fn on_numbers(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Multiply => left * right,
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Divide if right == 0.0 => f64::NAN,
            Self::Divide => left / right,
            Self::Remainder => left % right,
        }
    }

    /// Whole numbers stay whole, unless they are divided or grow too large.
    pub fn on_values(self, left: &Value, right: &Value) -> Value {
        let whole = left.integer().zip(right.integer());
        let whole = whole.and_then(|(left, right)| match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => None,
            Self::Remainder => left.checked_rem(right),
        });
        (whole.map(Value::Int))
            .or_else(|| self.on_points(left, right))
            .unwrap_or_else(|| Value::calculated(self.on_numbers(left.number(), right.number())))
    }

    fn on_points(self, left: &Value, right: &Value) -> Option<Value> {
        use Value::{Point2, Point3};
        let factor = |value: &Value| value.number() as f32;
        let point = match (self, left, right) {
            (Self::Add, Point2(a), Point2(b)) => Point2(a + b),
            (Self::Add, Point3(a), Point3(b)) => Point3(a + b),
            (Self::Subtract, Point2(a), Point2(b)) => Point2(a - b),
            (Self::Subtract, Point3(a), Point3(b)) => Point3(a - b),
            (Self::Multiply, Point2(a), by) | (Self::Multiply, by, Point2(a)) => {
                Point2(a * factor(by))
            }
            (Self::Multiply, Point3(a), by) | (Self::Multiply, by, Point3(a)) => {
                Point3(a * factor(by))
            }
            (Self::Divide, Point2(a), by) => Point2(a / factor(by)),
            (Self::Divide, Point3(a), by) => Point3(a / factor(by)),
            _ => return None,
        };
        finite_point(point)
    }
}

pub fn finite_point(point: Value) -> Option<Value> {
    match point {
        Value::Point2(it) if it.is_finite() => Some(point),
        Value::Point3(it) if it.is_finite() => Some(point),
        _ => None,
    }
}
