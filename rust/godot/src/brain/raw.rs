//! The engine calls on a machine's hot path, made without gdext's copies, allocations and panics.

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use godot::prelude::*;
use godot::sys::{self, interface_fn};
use wits_core::brain::chart::{Hook, Key};

/// Making a `StringName` takes a lock and a hash, so these are made once.
pub struct Names {
    pub enter_state: StringName,
    pub exit_state: StringName,
    /// By [`Hook`].
    pub hooks: [StringName; 4],
    pub entered: StringName,
    pub exited: StringName,
    pub state_entered: StringName,
    pub state_exited: StringName,
    pub state_changed: StringName,
    /// The signals of a node that make a chart stale, and the machine's method that hears them.
    pub edits: [StringName; 3],
    pub mark_stale: StringName,
    pub fsm: StringName,
    pub agent: StringName,
}

thread_local! {
    static NAMES: RefCell<Option<Arc<Names>>> = const { RefCell::new(None) };
}

pub fn names() -> Arc<Names> {
    let make = || {
        Arc::new(Names {
            enter_state: "enter_state".into(),
            exit_state: "exit_state".into(),
            hooks: Hook::ALL.map(|hook| match hook {
                Hook::Process => "process".into(),
                Hook::PhysicsProcess => "physics_process".into(),
                Hook::Input => "input".into(),
                Hook::UnhandledInput => "unhandled_input".into(),
            }),
            entered: "entered".into(),
            exited: "exited".into(),
            state_entered: "state_entered".into(),
            state_exited: "state_exited".into(),
            state_changed: "state_changed".into(),
            edits: ["renamed", "script_changed", "child_order_changed"].map(Into::into),
            mark_stale: "_mark_stale".into(),
            fsm: "fsm".into(),
            agent: "agent".into(),
        })
    };
    // Another thread's copy could outlive the engine.
    if !godot::init::is_main_thread() {
        return make();
    }
    NAMES.with_borrow_mut(|names| names.get_or_insert_with(make).clone())
}

pub fn shut_down() {
    NAMES.take();
}

pub fn key_of<T: GodotClass>(node: &Gd<T>) -> Key {
    node.instance_id_unchecked().to_i64().cast_unsigned()
}

/// The node `key`, if it lives. A checked cast would build the class's name as a text each time.
pub fn node(key: Key) -> Option<Gd<Node>> {
    // SAFETY: every key that the brain keeps is a node's, and the engine gives no id out twice.
    unsafe { node_as(key) }
}

/// # Safety
/// `key` is, or was, a `T`'s.
pub unsafe fn node_as<T: Inherits<Node>>(key: Key) -> Option<Gd<T>> {
    // SAFETY: the object is null or a live `T`, and a node has no reference count to raise.
    unsafe {
        let object = interface_fn!(object_get_instance_from_id)(key);
        Gd::from_sys_init_opt(|slot| slot.cast::<sys::GDExtensionObjectPtr>().write(object))
    }
}

/// The object in `value`, unless it was freed.
pub fn object(value: &Variant) -> Option<Gd<Object>> {
    value.try_to().ok()
}

/// Calls `method` of the object `key`, if both exist, and notes the object's `address`. Returns
/// false when the argument does not fit.
#[inline]
pub fn call(
    key: Key,
    method: &StringName,
    argument: Option<&Variant>,
    address: &Cell<usize>,
) -> bool {
    let arguments = [argument.map_or(ptr::null(), ptr::from_ref)];
    let mut error = sys::default_call_error();
    let mut result = MaybeUninit::<Variant>::uninit();
    // SAFETY: the object is looked up just before its use, `Variant` and `StringName` have the
    // engine's layout, and the call constructs `result` even when it fails.
    unsafe {
        let object = interface_fn!(object_get_instance_from_id)(key);
        if object.is_null() {
            return true;
        }
        address.set(object.addr());
        interface_fn!(object_call_script_method)(
            object,
            ptr::from_ref(method).cast(),
            arguments.as_ptr().cast(),
            argument.is_some().into(),
            result.as_mut_ptr().cast(),
            &raw mut error,
        );
        result.assume_init_drop();
    }
    matches!(
        error.error,
        sys::GDEXTENSION_CALL_OK | sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD
    )
}

/// `dictionary[key]`, or null.
#[inline]
pub fn get(dictionary: &Variant, key: &Variant) -> Variant {
    find(dictionary, key).unwrap_or_default()
}

/// `dictionary[key]`, if there is one. It also reads an object's property.
#[inline]
pub fn find(dictionary: &Variant, key: &Variant) -> Option<Variant> {
    let mut result = MaybeUninit::<Variant>::uninit();
    let mut is_valid = 0;
    // SAFETY: `Variant` has the engine's layout, and the call constructs `result` even when it fails.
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
pub fn set(dictionary: &mut Variant, key: &Variant, value: &Variant) -> bool {
    let mut is_valid = 0;
    // SAFETY: `Variant` has the engine's layout.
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
    // SAFETY: the three types have the engine's layout, and the array is empty, untyped and
    // unshared, as the call requires. Its Rust type is then wrong, but it only becomes a Variant.
    unsafe {
        interface_fn!(array_set_typed)(
            sys::GodotFfi::sys_mut(&mut array),
            item.ord() as sys::GDExtensionVariantType,
            ptr::from_ref(class).cast(),
            ptr::from_ref(script).cast(),
        );
    }
    array.to_variant()
}
