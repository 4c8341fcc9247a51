//! The core knows each state and transition by its node's id.

use godot::prelude::*;
use wits_core::brain::chart::Key;

use crate::engine;

#[inline]
pub fn from_id(id: InstanceId) -> Key {
    id.to_i64().cast_unsigned()
}

pub fn of<T: GodotClass>(object: &Gd<T>) -> Key {
    from_id(object.instance_id_unchecked())
}

/// The key of the object in `value`, unless it was freed.
pub fn in_value(value: &Variant) -> Option<Key> {
    value.try_to::<Gd<Object>>().ok().as_ref().map(of)
}

#[inline]
pub fn id(key: Key) -> Option<InstanceId> {
    InstanceId::try_from_i64(key.cast_signed())
}

pub fn node(key: Key) -> Option<Gd<Node>> {
    engine::node(id(key)?)
}
