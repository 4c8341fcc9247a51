//! The engine's value types, as far as a save knows them.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::global::{bytes_to_var, type_string, var_to_bytes};
use godot::prelude::*;

/// How deep arrays and dictionaries may nest in one value.
pub const MAX_DEPTH: usize = 24;
/// How many items a save may hold. A packed array is one item.
pub const MAX_ITEMS: usize = 200_000;

/// A type that is a row of numbers, which `var_to_bytes` writes one after the other.
#[derive(Clone, Copy)]
pub struct Numbers {
    kind: VariantType,
    scalar: Scalar,
    /// In the value, or in each item of a packed array.
    count: usize,
    is_packed: bool,
}

#[derive(Clone, Copy)]
enum Scalar {
    U8,
    I32,
    I64,
    F32,
    F64,
}

impl Numbers {
    pub fn of(kind: VariantType) -> Option<Self> {
        use {Scalar::*, VariantType as T};
        let (scalar, count) = match kind {
            T::VECTOR2 | T::PACKED_VECTOR2_ARRAY => (F32, 2),
            T::VECTOR3 | T::PACKED_VECTOR3_ARRAY => (F32, 3),
            T::VECTOR4 | T::RECT2 | T::PLANE | T::QUATERNION | T::COLOR => (F32, 4),
            T::PACKED_VECTOR4_ARRAY | T::PACKED_COLOR_ARRAY => (F32, 4),
            T::VECTOR2I => (I32, 2),
            T::VECTOR3I => (I32, 3),
            T::VECTOR4I | T::RECT2I => (I32, 4),
            T::TRANSFORM2D | T::AABB => (F32, 6),
            T::BASIS => (F32, 9),
            T::TRANSFORM3D => (F32, 12),
            T::PROJECTION => (F32, 16),
            T::PACKED_BYTE_ARRAY => (U8, 1),
            T::PACKED_INT32_ARRAY => (I32, 1),
            T::PACKED_INT64_ARRAY => (I64, 1),
            T::PACKED_FLOAT32_ARRAY => (F32, 1),
            T::PACKED_FLOAT64_ARRAY => (F64, 1),
            _ => return None,
        };
        Some(Self {
            kind,
            scalar,
            count,
            is_packed: kind.ord() >= T::PACKED_BYTE_ARRAY.ord(),
        })
    }

    /// The numbers of `value`, with spaces between them.
    pub fn write(self, value: &Variant) -> String {
        let bytes = var_to_bytes(value);
        let (header, rest) = bytes
            .as_slice()
            .split_at(if self.is_packed { 8 } else { 4 });
        let length = header[4..].try_into().map_or(1, u32::from_le_bytes) as usize;
        let numbers: Vec<String> = match self.scalar {
            Scalar::U8 => print(rest, u8::from_le_bytes),
            Scalar::I32 => print(rest, i32::from_le_bytes),
            Scalar::I64 => print(rest, i64::from_le_bytes),
            Scalar::F32 => print(rest, f32::from_le_bytes),
            Scalar::F64 => print(rest, f64::from_le_bytes),
        };
        numbers[..numbers.len().min(length * self.count)].join(" ")
    }

    pub fn read(self, text: &str) -> Option<Variant> {
        let numbers = text.split_whitespace();
        let count = numbers.clone().count();
        let mut bytes = Vec::from(self.kind.ord().to_le_bytes());
        if self.is_packed && count.is_multiple_of(self.count) {
            bytes.extend(u32::try_from(count / self.count).ok()?.to_le_bytes());
        } else if count != self.count {
            return None;
        }
        for number in numbers {
            match self.scalar {
                Scalar::U8 => bytes.push(number.parse().ok()?),
                Scalar::I32 => bytes.extend(number.parse::<i32>().ok()?.to_le_bytes()),
                Scalar::I64 => bytes.extend(number.parse::<i64>().ok()?.to_le_bytes()),
                Scalar::F32 => bytes.extend(number.parse::<f32>().ok()?.to_le_bytes()),
                Scalar::F64 => bytes.extend(number.parse::<f64>().ok()?.to_le_bytes()),
            }
        }
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        Some(bytes_to_var(&PackedByteArray::from(bytes)))
    }
}

fn print<const N: usize, T: std::fmt::Debug>(bytes: &[u8], read: fn([u8; N]) -> T) -> Vec<String> {
    let numbers = bytes.as_chunks().0.iter().copied().map(read);
    numbers.map(|number| format!("{number:?}")).collect()
}

/// As GDScript spells it.
pub fn name(kind: VariantType) -> String {
    type_string(kind.ord().into()).to_string()
}

pub fn named(wanted: &str) -> Option<VariantType> {
    let all = (1..VariantType::MAX.ord()).map(VariantType::from_ord);
    all.into_iter().find(|&kind| name(kind) == wanted)
}

/// Names a key in a message, without running any object's `_to_string`.
pub fn label(key: &Variant) -> String {
    use VariantType as T;
    match key.get_type() {
        T::STRING | T::STRING_NAME | T::INT => format!("\"{:.80}\"", key.to_string()),
        other => format!("a key of type {}", name(other)),
    }
}

pub fn items(array: &Variant) -> Vec<Variant> {
    let array = array.try_to::<AnyArray>();
    array.map_or(Vec::new(), |array| array.iter_shared().collect())
}

pub fn entries(dictionary: &Variant) -> Vec<(Variant, Variant)> {
    let Ok(all) = dictionary.try_to::<AnyDictionary>() else {
        return Vec::new();
    };
    // Stepping through a dictionary looks each key up, which fails for one that was changed.
    let (keys, values) = (all.keys_array(), all.values_array());
    keys.iter_shared().zip(values.iter_shared()).collect()
}

pub fn is_typed(dictionary: &VarDictionary) -> bool {
    dictionary_types(&dictionary.to_variant()) != [VariantType::NIL; 2]
}

/// The types of the keys and the values. Nil is untyped.
pub fn dictionary_types(dictionary: &Variant) -> [VariantType; 2] {
    ["get_typed_key_builtin", "get_typed_value_builtin"].map(|getter| {
        let kind = has_typed_dictionaries().then(|| dictionary.call(getter, &[]));
        let kind = kind.and_then(|kind| VariantType::try_from_ord(kind.try_to().ok()?));
        kind.unwrap_or(VariantType::NIL)
    })
}

/// An empty dictionary. The API level in use cannot type one, but the engine's decoder can.
pub fn typed_dictionary(kinds: [VariantType; 2]) -> Variant {
    let mut words = vec![VariantType::DICTIONARY.ord()];
    for (kind, flag) in kinds.into_iter().zip([1 << 16, 1 << 18]) {
        if kind != VariantType::NIL && has_typed_dictionaries() {
            words[0] |= flag;
            words.push(kind.ord());
        }
    }
    words.push(0);
    bytes_to_var(&words.into_iter().flat_map(i32::to_le_bytes).collect())
}

fn has_typed_dictionaries() -> bool {
    godot::init::GdextBuild::since_api("4.4")
}

/// Whether the engine can copy or compare `value`, which it would try for ever if it held itself twice.
pub fn is_finite(value: &Variant) -> bool {
    // The engine's own limit.
    const DEPTH: usize = 100;
    fn ends(value: &Variant, depth: usize) -> bool {
        let inner = |item: &Variant| ends(item, depth - 1);
        match value.get_type() {
            VariantType::ARRAY => depth > 0 && items(value).iter().all(inner),
            VariantType::DICTIONARY => {
                depth > 0 && entries(value).iter().all(|(k, v)| inner(k) && inner(v))
            }
            _ => true,
        }
    }
    ends(value, DEPTH)
}
