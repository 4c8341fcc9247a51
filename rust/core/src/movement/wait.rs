//! Noticing that a mover has waited too long for something to walk on.

use std::time::{Duration, Instant};

/// This is real time, since the engine builds its navigation map on a thread.
const LONG_WAIT: Duration = Duration::from_secs(3);
/// Ticks count too, since a game that was paused meanwhile has not waited.
const LONG_WAIT_TICKS: u32 = 60;

#[derive(Default)]
pub struct WaitTimer {
    /// When the wait began, and the ticks since then.
    wait: Option<(Instant, u32)>,
    has_warned: bool,
}

impl WaitTimer {
    /// Counts one tick, and tells whether to warn now. It warns only once.
    #[inline]
    pub fn tick(&mut self, is_waiting: bool, now: impl Fn() -> Instant) -> bool {
        if self.has_warned || !is_waiting {
            self.wait = None;
            return false;
        }
        let (since, ticks) = self.wait.get_or_insert_with(|| (now(), 0));
        *ticks = ticks.saturating_add(1);
        self.has_warned = *ticks > LONG_WAIT_TICKS && now() - *since > LONG_WAIT;
        self.has_warned
    }
}
