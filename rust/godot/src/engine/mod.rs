//! All the unsafe code, behind safe functions.
//!
//! Wits registers its classes through the engine's own C interface. A class that gdext derives
//! cannot be generic, makes a system call in each method, and panics when two threads call it.

#![allow(unsafe_code)]

mod class;
mod direct;
mod lock;
mod method;
mod script;
mod startup;
mod value;
mod variant;

pub use class::{Class, Inspected, Instance, load_help, unregister_classes};
pub use direct::*;
pub use lock::{drop_globals, global, is_main_thread, locked, unlocked};
pub use method::{MethodKind, Signature};
pub use script::{
    call, call_script, drop_values, emit, emit_named, find_member, find_property, get,
    has_script_method, set, set_named,
};
pub use startup::has_class;
pub use value::{Arguments, Value, Varargs, WrongType};
pub use variant::{find_keyed, set_keyed, typed_array};

use godot::prelude::*;

/// Asks the processor to load a value of ours, shortly before a loop over a crowd gets to it.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_start(value, size_of_val(value));
}

/// Like [`prefetch`], for a value of which the loop reads only the first `bytes`.
#[inline]
pub fn prefetch_start<T: ?Sized>(value: &T, bytes: usize) {
    for offset in (0..bytes.min(size_of_val(value))).step_by(64) {
        hint(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset));
    }
}

/// Like [`prefetch`], for the address that the engine gives for an object. It assumes nothing about
/// what lies there: in a crowd, most of the wait is for the page.
#[inline]
pub fn prefetch_object(object: InstanceId) {
    direct::find(object).inspect(|address| hint(address.cast()));
}

#[inline]
fn hint(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
