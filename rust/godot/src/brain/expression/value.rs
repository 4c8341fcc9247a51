//! Between the engine's values and those of expressions.

use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::prelude::*;
use wits_core::brain::expression::{Foreign, Opaque, Symbol, Value};

use crate::brain::{key, payload, save};
use crate::engine;

/// A symbol in the engine's forms.
pub struct Name {
    /// A StringName knows its hash, and a dictionary takes it for the equal String.
    pub key: Variant,
    pub member: StringName,
    /// The state that it named last, by its position in the chart.
    pub state: Cell<usize>,
}

#[inline]
pub fn name_of(symbol: &Symbol) -> &Name {
    symbol.handle(|name| {
        let member = StringName::from(name);
        Name {
            key: member.to_variant(),
            member,
            state: Cell::new(0),
        }
    })
}

struct Held(Variant);

impl Foreign for Held {
    /// A value that contains itself equals nothing.
    fn equals(&self, other: &dyn Any) -> bool {
        let other = other.downcast_ref::<Self>();
        other.is_some_and(|other| save::is_finite(&self.0) && self.0 == other.0)
    }
}

impl Drop for Held {
    /// A getter may have made the object, and the last reference runs its script.
    fn drop(&mut self) {
        if self.0.get_type() == VariantType::OBJECT {
            payload::drop_later(std::mem::take(&mut self.0));
        }
    }
}

#[inline]
pub fn from_variant(value: Variant) -> Value {
    match value.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => Value::Bool(value.booleanize()),
        VariantType::INT => Value::Int(value.to()),
        VariantType::FLOAT => Value::Float(value.to()),
        _ => from_larger(value),
    }
}

fn from_larger(value: Variant) -> Value {
    match value.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => return Value::text(value.to_string()),
        VariantType::VECTOR2 => {
            let Vector2 { x, y } = value.to();
            return Value::Point2(Vec2::new(x, y));
        }
        VariantType::VECTOR3 => {
            let Vector3 { x, y, z } = value.to();
            return Value::Point3(Vec3::new(x, y, z));
        }
        VariantType::OBJECT => match key::in_value(&value).and_then(key::id) {
            None => return Value::Null,
            Some(id) if !id.is_ref_counted() => return Value::Node(key::from_id(id)),
            Some(_) => {}
        },
        _ => {}
    }
    Value::Other(Rc::new(Opaque {
        is_truthy: value.booleanize(),
        value: Box::new(Held(value)),
    }))
}

pub fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Int(number) => number.to_variant(),
        Value::Float(number) => number.to_variant(),
        Value::Text(text) => text.as_str().to_variant(),
        Value::Point2(point) => Vector2::new(point.x, point.y).to_variant(),
        Value::Point3(point) => Vector3::new(point.x, point.y, point.z).to_variant(),
        Value::Node(key) => key::id(*key).and_then(engine::object).to_variant(),
        Value::Other(other) => {
            let held = (&*other.value as &dyn Any).downcast_ref::<Held>();
            held.map(|held| held.0.clone()).unwrap_or_default()
        }
    }
}
