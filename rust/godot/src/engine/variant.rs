//! Dictionaries and arrays, where gdext copies too much or has no call.

use std::mem::MaybeUninit;
use std::ptr;

use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};

/// `dictionary[key]`, if there is one. It also reads an object's property.
#[inline]
pub fn find_keyed(dictionary: &Variant, key: &Variant) -> Option<Variant> {
    let mut result = MaybeUninit::<Variant>::uninit();
    let mut is_valid = 0;
    // SAFETY: all three are variants, and the call constructs `result` even when it fails.
    let value = unsafe {
        interface_fn!(variant_get_keyed)(
            ptr::from_ref(dictionary).cast(),
            ptr::from_ref(key).cast(),
            result.as_mut_ptr().cast(),
            &raw mut is_valid,
        );
        result.assume_init()
    };
    (is_valid != 0).then_some(value)
}

/// `dictionary[key] = value`. Returns false when the dictionary refuses it.
pub fn set_keyed(dictionary: &mut Variant, key: &Variant, value: &Variant) -> bool {
    let mut is_valid = 0;
    // SAFETY: all three are variants.
    unsafe {
        interface_fn!(variant_set_keyed)(
            ptr::from_mut(dictionary).cast(),
            ptr::from_ref(key).cast(),
            ptr::from_ref(value).cast(),
            &raw mut is_valid,
        );
    }
    is_valid != 0
}

/// An empty `Array[item]`. gdext can only name item types at compile time.
pub fn typed_array(item: VariantType, class: &StringName, script: &Variant) -> Variant {
    let mut array = VarArray::new();
    // SAFETY: the array is empty, untyped and unshared, as the call requires. Its Rust type is
    // then wrong, but it only becomes a Variant.
    unsafe {
        interface_fn!(array_set_typed)(
            array.sys_mut(),
            item.ord() as sys::GDExtensionVariantType,
            class.string_sys(),
            ptr::from_ref(script).cast(),
        );
    }
    array.to_variant()
}
