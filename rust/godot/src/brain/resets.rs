//! Lets a sensor notice that its machine was loaded or started by a script.

use std::sync::atomic::{AtomicU32, Ordering};

use godot::prelude::*;

use super::CustomStateMachine;
use super::runtime::Runtime;

/// Those of all machines. While it stays the same, no sensor needs to ask its own.
static TOTAL: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy, Default)]
pub struct Resets {
    pub loads: u32,
    pub starts: u32,
    total: u32,
}

impl Resets {
    pub fn of(machine: &Gd<CustomStateMachine>) -> Self {
        Self {
            total: TOTAL.load(Ordering::Relaxed),
            ..machine.bind().runtime.resets.get()
        }
    }

    #[inline]
    pub fn may_be_outdated(&self) -> bool {
        self.total != TOTAL.load(Ordering::Relaxed)
    }
}

impl Runtime {
    pub fn count_reset(&self, kind: fn(&mut Resets) -> &mut u32) {
        let mut resets = self.resets.get();
        let count = kind(&mut resets);
        *count = count.wrapping_add(1);
        self.resets.set(resets);
        TOTAL.fetch_add(1, Ordering::Relaxed);
    }
}
