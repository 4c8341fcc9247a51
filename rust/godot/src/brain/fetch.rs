//! Hints that have the processor load a machine's memory while it ticks the ones before it.
//!
//! In a crowd, a tick mostly waits for memory. A hint at a wrong or freed address does nothing.

use std::ptr;

use godot::prelude::*;

pub use crate::prefetch::lines;

/// The start of an engine object, where its script and its id are.
#[inline]
pub fn object(address: usize) {
    lines(address, 3);
}

/// The record that a dictionary points to.
#[inline]
pub fn dictionary(value: &Variant) {
    if let Some(record) = record(value) {
        lines(record.addr(), 2);
    }
}

/// A dictionary's two tables and first entry. Should the engine move them, only speed is lost.
#[inline]
pub fn entries(value: &Variant) {
    if let Some(record) = record(value) {
        for (word, count) in [(2, 3), (3, 2), (4, 2)] {
            // SAFETY: a record holds a hash map, so it is longer than five words. They are only read.
            lines(unsafe { record.add(word).read_volatile() }, count);
        }
    }
}

#[inline]
fn record(value: &Variant) -> Option<*const usize> {
    // SAFETY: a variant's data starts at its eighth byte, and a dictionary is one pointer.
    let read = || unsafe {
        ptr::from_ref(value)
            .byte_add(8)
            .cast::<*const usize>()
            .read()
    };
    (value.get_type() == VariantType::DICTIONARY).then(read)
}
