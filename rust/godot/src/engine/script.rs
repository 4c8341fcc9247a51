//! The engine calls that run the game's scripts.
//!
//! Each lets go of the lock, since a script may wait for a thread that calls Wits. A script may also
//! call back or free anything, so hold no `RefCell` borrow. A freed object does nothing here.

use std::mem::MaybeUninit;
use std::ptr;

use godot::prelude::*;
use godot::sys::{self, interface_fn};

use super::lock::with_lock;

pub fn emit(source: InstanceId, signal: &str, arguments: &[Variant]) {
    with_object(source, |mut source| source.emit_signal(signal, arguments));
}

/// Like [`emit`] and quicker, since it need not look the name up.
pub fn emit_named(source: InstanceId, signal: &StringName, arguments: &[Variant]) {
    with_object(source, |mut source| source.emit_signal(signal, arguments));
}

/// `None` when the object has no such method, or the arguments do not fit it.
pub fn call(object: InstanceId, method: &str, arguments: &[Variant]) -> Option<Variant> {
    with_object(object, |mut object| object.try_call(method, arguments).ok())?
}

/// Null when there is no such property.
pub fn get(object: InstanceId, property: &str) -> Variant {
    with_object(object, |object| object.get(property)).unwrap_or_default()
}

pub fn set(object: InstanceId, property: &str, value: &Variant) {
    with_object(object, |mut object| object.set(property, value));
}

/// Like [`set`] and quicker, since it need not look the name up.
pub fn set_named(object: InstanceId, property: &StringName, value: &Variant) {
    with_object(object, |mut object| object.set(property, value));
}

/// Dropping the last reference to an object runs its script.
pub fn drop_values(values: Vec<Variant>) {
    with_lock(false, || drop(values));
}

fn with_object<R>(id: InstanceId, work: impl FnOnce(Gd<Object>) -> R) -> Option<R> {
    let object = super::object(id)?;
    Some(with_lock(false, || work(object)))
}

/// Whether the object's script defines `method`. This runs no script.
#[inline]
pub fn has_script_method(object: InstanceId, method: &StringName) -> bool {
    // SAFETY: the object is looked up just before its use.
    super::direct::find(object).is_some_and(|object| unsafe {
        interface_fn!(object_has_script_method)(object, method.string_sys()) != 0
    })
}

/// Like [`call`] and much quicker, for a method of the object's script. A method that is missing
/// gives null, and `None` means that the arguments do not fit.
#[inline]
pub fn call_script(
    object: InstanceId,
    method: &StringName,
    arguments: &[&Variant],
) -> Option<Variant> {
    let Some(object) = super::direct::find(object) else {
        return Some(Variant::nil());
    };
    let mut error = sys::default_call_error();
    let mut result = MaybeUninit::<Variant>::uninit();
    // SAFETY: the object lives, and the call constructs `result` even when it fails.
    let result = with_lock(false, || unsafe {
        interface_fn!(object_call_script_method)(
            object,
            ptr::from_ref(method).cast(),
            arguments.as_ptr().cast(),
            arguments.len() as i64,
            result.as_mut_ptr().cast(),
            &raw mut error,
        );
        result.assume_init()
    });
    let fits = matches!(
        error.error,
        sys::GDEXTENSION_CALL_OK | sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD
    );
    fits.then_some(result)
}

/// A property of an object, or `None` when it has no such property or was freed.
#[inline]
pub fn find_property(object: InstanceId, name: &StringName) -> Option<Variant> {
    find_member(&super::object(object)?.to_variant(), name)
}

/// `value.name`: an object's property, a dictionary's entry or a part of a built-in type.
#[inline]
pub fn find_member(value: &Variant, name: &StringName) -> Option<Variant> {
    let mut result = MaybeUninit::<Variant>::uninit();
    let mut is_valid = 0;
    // SAFETY: the types are those of the call, which constructs `result` even when it fails.
    let found = with_lock(false, || unsafe {
        interface_fn!(variant_get_named)(
            ptr::from_ref(value).cast(),
            name.string_sys(),
            result.as_mut_ptr().cast(),
            &raw mut is_valid,
        );
        result.assume_init()
    });
    (is_valid != 0).then_some(found)
}
