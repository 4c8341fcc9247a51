//! Asking the processor for memory shortly before a loop needs it.
//!
//! Thousands of nodes do not fit in its cache, and a pass over them mostly waits for each in turn.
//! These are hints: they read nothing, so any address is safe, and a wrong one only wastes time.

const LINE: usize = 64;

#[inline]
pub fn value<T>(value: *const T) {
    lines(value.addr(), size_of::<T>().div_ceil(LINE));
}

/// What the engine looks at when the transform of the node at `address` is read or written.
#[inline]
pub fn node(address: usize) {
    lines(address, 1);
    lines(address + 14 * LINE, 2);
    child_node(address);
}

/// What the engine looks at when the parent of the node at `address` moves.
///
/// The offsets are those of `Node3D`'s tree pointer, flags and list of children in Godot 4.6's
/// editor binary. Asking for the whole node costs as much as it saves.
#[inline]
pub fn child_node(address: usize) {
    lines(address + 7 * LINE, 2);
    lines(address + 16 * LINE, 3);
}

/// What the engine looks at when the global transform of a node whose parent has moved is read.
#[inline]
pub fn transform(address: usize) {
    for offset in [0x1f0, 0x320, 0x360, 0x3a0, 0x3e0, 0x420, 0x458] {
        hint(address + offset);
    }
}

#[inline]
pub fn lines(address: usize, count: usize) {
    (0..count).for_each(|line| hint(address.wrapping_add(line * LINE)));
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn hint(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(target_arch = "x86_64"))]
fn hint(_: usize) {}
