//! When each sensor scans.

use std::cmp::Reverse;

/// Absorbs the rounding in a sum of ticks.
const SLACK: f64 = 1e-6;

/// Its multiples, modulo 1, spread evenly however many there are.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// Says when a sensor is due: at once, then at its own offset within each interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timer {
    interval: f64,
    /// The interval that its distance from the players calls for.
    least: f64,
    phase: f64,
    remaining: f64,
    /// Ticks since it fell due, that one included. It stays due until it is served.
    waited: u32,
    restart: bool,
}

impl Timer {
    /// Timers with consecutive numbers fall due on different ticks.
    pub fn set_number(&mut self, number: u32) {
        self.phase = (f64::from(number) * GOLDEN_RATIO).fract();
    }

    pub fn set_interval(&mut self, seconds: f64) {
        if seconds != self.interval {
            self.interval = seconds;
            self.restart();
        }
    }

    /// Has it wait at least `seconds` between scans. Call it after a scan.
    #[inline]
    pub fn slow_to(&mut self, seconds: f64) {
        if std::mem::replace(&mut self.least, seconds).max(self.interval) != self.period() {
            self.remaining = self.period() * (1.0 - self.phase);
        }
    }

    #[inline]
    fn period(&self) -> f64 {
        self.interval.max(self.least)
    }

    /// Makes it due on the next tick.
    pub fn restart(&mut self) {
        self.restart = true;
    }

    /// Lets a tick pass, and returns whether a scan is due.
    #[inline]
    pub fn advance(&mut self, delta: f64) -> bool {
        self.remaining -= delta;
        let rang = self.restart || self.remaining <= SLACK;
        if std::mem::take(&mut self.restart) {
            self.remaining = self.period() * (1.0 - self.phase);
        } else if rang {
            self.remaining = (self.remaining + self.period()).max(0.0);
        }
        if rang || self.waited > 0 {
            self.waited = self.waited.saturating_add(1);
        }
        self.waited > 0
    }

    #[inline]
    pub fn waited(&self) -> u32 {
        self.waited
    }

    #[inline]
    pub fn served(&mut self) {
        self.waited = 0;
    }
}

/// Serves `(ticks waited, sensor)` pairs, longest wait first, until `budget` rays are spent.
///
/// `serve` gets a sensor and those behind it. It returns the rays it cast, and so does this function.
/// A sensor is served whole, so the last one may overspend. A budget of 0 is no limit.
///
/// Sensors that have waited equally long may be served in their own order.
pub fn share_rays<T: Copy + Ord>(
    queue: &mut [(u32, T)],
    budget: usize,
    mut serve: impl FnMut(T, &[(u32, T)]) -> usize,
) -> usize {
    if budget > 0 || queue.len() >= CROWD {
        queue.sort_unstable_by_key(|&(waited, sensor)| (Reverse(waited), sensor));
    }
    let mut spent = 0;
    for (place, &(_, sensor)) in queue.iter().enumerate() {
        if budget > 0 && spent >= budget {
            break;
        }
        spent += serve(sensor, &queue[place + 1..]);
    }
    spent
}

/// Below this many sensors, waking the workers costs more than they save.
const CROWD: usize = 2000;
/// Nor are they woken for a scan that takes fewer seconds than this.
const LONG_SCAN: f64 = 1e-3;
/// The ticks after which the way that lost is timed again.
const REMATCH: u32 = 120;

/// Gives a scan to the workers only while that proves quicker. They lose when the processor is
/// busy, or when they are at work on long paths.
#[derive(Debug, Default)]
pub struct Pace {
    /// Seconds for one sensor, without the workers.
    alone: f64,
    /// The ticks left without the workers.
    rest: u32,
    wins: u32,
}

impl Pace {
    /// Calls `scan`, which is told whether to use threads and returns the seconds that it took.
    pub fn run(&mut self, sensors: usize, scan: impl FnOnce(bool) -> f64) {
        let expected = self.alone * sensors as f64;
        let threads = sensors >= CROWD && self.rest == 0 && expected >= LONG_SCAN;
        let took = scan(threads);
        if !threads {
            self.alone = took / sensors.max(1) as f64;
            self.rest = self.rest.saturating_sub(1);
        } else if took >= expected {
            self.rest = REMATCH;
        } else {
            self.wins = (self.wins + 1) % REMATCH;
            self.rest = u32::from(self.wins == 0);
        }
    }
}
