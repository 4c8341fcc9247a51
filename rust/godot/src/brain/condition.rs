//! A condition, ready to read a machine's values.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use wits_core::brain::condition::{Condition, Mistake, Value};

use super::{key, save};
use crate::engine;

/// A crowd shares one parsed condition, which then stays in the processor's cache.
#[derive(Default)]
struct Parsed(RefCell<HashMap<String, Weak<Guard>>>);

pub struct Guard {
    condition: Condition,
    keys: Vec<Variant>,
}

impl Guard {
    pub fn parse(text: &str) -> Result<Option<Rc<Self>>, Mistake> {
        let parsed = engine::global::<Parsed>();
        let mut parsed = parsed.0.borrow_mut();
        if let Some(known) = parsed.get(text).and_then(Weak::upgrade) {
            return Ok(Some(known));
        }
        let Some(condition) = Condition::parse(text)? else {
            return Ok(None);
        };
        let names = condition.names().iter();
        // A StringName knows its hash, and a dictionary takes it for the equal String.
        let keys = names.map(|name| StringName::from(name).to_variant());
        let keys = keys.collect();
        let guard = Rc::new(Self { condition, keys });
        if parsed.len() == parsed.capacity() {
            parsed.retain(|_, guard| guard.strong_count() > 0);
        }
        parsed.insert(text.into(), Rc::downgrade(&guard));
        Ok(Some(guard))
    }

    #[inline]
    pub fn holds(&self, db: &Variant) -> bool {
        self.condition
            .holds(&|name| convert(engine::find_keyed(db, &self.keys[name]).unwrap_or_default()))
    }
}

/// A value that is no number, text or bool. One that contains itself equals nothing.
struct Opaque(Variant);

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        save::is_finite(&self.0) && self.0 == other.0
    }
}

fn convert(value: Variant) -> Value<'static, Opaque> {
    match value.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => Value::Bool(value.booleanize()),
        VariantType::INT => Value::Int(value.to()),
        VariantType::FLOAT => Value::Float(value.to()),
        VariantType::STRING | VariantType::STRING_NAME => Value::Text(value.to_string().into()),
        VariantType::OBJECT if key::in_value(&value).is_none() => Value::Null,
        _ => Value::Other {
            truthy: value.booleanize(),
            value: Opaque(value),
        },
    }
}
