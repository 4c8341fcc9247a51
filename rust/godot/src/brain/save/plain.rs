//! Between serde's tree of plain data and Godot's.

use godot::prelude::*;
use serde_json::Value as Plain;

use super::types::{self, MAX_DEPTH, MAX_ITEMS};

pub fn to_variant(plain: &Plain) -> Variant {
    match plain {
        Plain::Null => Variant::nil(),
        Plain::Bool(value) => value.to_variant(),
        Plain::Number(number) => number.as_i64().unwrap_or_default().to_variant(),
        Plain::String(text) => text.to_variant(),
        Plain::Array(items) => items
            .iter()
            .map(to_variant)
            .collect::<VarArray>()
            .to_variant(),
        Plain::Object(fields) => {
            let fields = fields.iter().map(|(k, v)| (k.to_variant(), to_variant(v)));
            fields.collect::<VarDictionary>().to_variant()
        }
    }
}

pub fn from_variant(value: &Variant) -> Result<Plain, String> {
    // A saved item takes up to three levels, and three items.
    read(value, 3 * MAX_DEPTH + 10, &mut (5 * MAX_ITEMS))
}

fn read(value: &Variant, depth: usize, budget: &mut usize) -> Result<Plain, String> {
    if depth == 0 || *budget == 0 {
        return Err("it is too large, or contains itself".into());
    }
    *budget -= 1;
    Ok(match value.get_type() {
        VariantType::NIL => Plain::Null,
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.to::<i64>().into(),
        // JSON gives every integer back as a float.
        VariantType::FLOAT => match value.to::<f64>() {
            whole if whole.fract() == 0.0 => (whole as i64).into(),
            other => other.into(),
        },
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::ARRAY => {
            let items = types::items(value).into_iter();
            let items = items.map(|item| read(&item, depth - 1, budget));
            Plain::Array(items.collect::<Result<_, _>>()?)
        }
        VariantType::DICTIONARY => {
            let entries = types::entries(value).into_iter();
            let fields = entries.map(|(key, value)| match read(&key, 1, budget)? {
                Plain::String(name) => Ok((name, read(&value, depth - 1, budget)?)),
                _ => Err("a field's name is no text".to_owned()),
            });
            Plain::Object(fields.collect::<Result<_, _>>()?)
        }
        other => return Err(format!("it holds a {}", types::name(other))),
    })
}
