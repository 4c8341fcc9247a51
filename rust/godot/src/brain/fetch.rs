//! Hints that have the processor load a machine's memory while it ticks the ones before it.
//!
//! In a crowd, a tick mostly waits for memory. A hint at a wrong or freed address does nothing.

use std::ptr;

use godot::prelude::*;

const LINE: usize = 64;

#[inline]
pub fn lines(address: usize, count: usize) {
    for line in 0..count {
        hint(ptr::without_provenance(address.wrapping_add(line * LINE)));
    }
}

/// The start of an engine object, where its script and its id are.
#[inline]
pub fn object(address: usize) {
    lines(address, 3);
}

/// The record that a dictionary points to.
#[inline]
pub fn dictionary(value: &Variant) {
    if value.get_type() == VariantType::DICTIONARY {
        // SAFETY: a variant's data starts at its eighth byte, and a dictionary is one pointer.
        let record = unsafe { ptr::from_ref(value).byte_add(8).cast::<usize>().read() };
        lines(record, 2);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn hint(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: a prefetch reads nothing, and cannot fault.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn hint(_: *const i8) {}
