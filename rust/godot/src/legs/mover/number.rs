//! The numbers that break ties between movers.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The next number, and how many are in use.
static COUNTS: Mutex<(u32, usize)> = Mutex::new((0, 0));

/// Counting starts again once all movers are gone, so a level plays the same whatever came before.
pub struct Number(u32);

impl Number {
    pub fn next() -> Self {
        let mut counts = counts();
        let number = if counts.1 == 0 { 0 } else { counts.0 };
        *counts = (number.wrapping_add(1), counts.1 + 1);
        Self(number)
    }

    pub fn get(&self) -> u32 {
        self.0
    }
}

impl Drop for Number {
    fn drop(&mut self) {
        counts().1 -= 1;
    }
}

fn counts() -> MutexGuard<'static, (u32, usize)> {
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}
