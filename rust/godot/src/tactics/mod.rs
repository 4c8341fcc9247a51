//! Attack turns, cover and smart objects.

mod attack_queue;
mod cover;
mod cover_point;
mod ground;
mod roster;
mod smart;
mod smart_object;

use godot::prelude::*;

use crate::report;
pub(crate) use attack_queue::notice_hit;

/// The longest time that a setting may hold: a day.
const MAX_SECONDS: f64 = 86_400.0;

/// The longest distance that a setting may hold, in metres or pixels.
const MAX_DISTANCE: f64 = 1_000_000.0;

pub fn physics_tick(delta: f64) {
    attack_queue::tick_all(delta);
    cover::tick_all::<cover_point::WitsCoverPoint2D>(delta);
    cover::tick_all::<cover_point::WitsCoverPoint3D>(delta);
    smart::tick_all::<smart_object::WitsSmartObject2D>(delta);
    smart::tick_all::<smart_object::WitsSmartObject3D>(delta);
}

/// The value, or `None` after reporting the mistake as one of `source`.
fn reported<T: Inherits<Object>, V>(source: &Gd<T>, result: Result<V, String>) -> Option<V> {
    result
        .map_err(|mistake| report::error(source, mistake))
        .ok()
}

/// Like [`reported`], in a static method of `T`.
fn reported_by_class<T: GodotClass, V>(result: Result<V, String>) -> Option<V> {
    result
        .map_err(|mistake| report::class_error(&T::class_id().to_string(), mistake))
        .ok()
}

fn checked_max_distance(value: f64) -> Result<f32, String> {
    if value >= 0.0 {
        return Ok(value as f32);
    }
    Err(format!(
        "max_distance cannot be {value:?}. Use 0 or more, or INF for any distance."
    ))
}

/// Emits a signal of the object `id`, unless an earlier handler freed it.
fn emit(id: InstanceId, signal: &str, arguments: &[Variant]) {
    if let Some(mut object) = crate::arguments::live::<Object>(id) {
        object.emit_signal(signal, arguments);
    }
}

/// The node with this id for a signal's argument: null once it is freed.
fn node_or_null(id: InstanceId) -> Variant {
    crate::arguments::live::<Node>(id).to_variant()
}

/// Whether the node `id` can still hold a turn or a claim.
fn is_present(id: InstanceId) -> bool {
    crate::arguments::live::<Node>(id)
        .is_some_and(|node| node.is_inside_tree() && !node.is_queued_for_deletion())
}

fn nodes(ids: impl IntoIterator<Item = InstanceId>) -> Array<Gd<Node>> {
    ids.into_iter().filter_map(crate::arguments::live).collect()
}
