//! A long repair that runs on a worker, and still ends on the same tick in every run.
//!
//! The repair counts as advancing by a fixed number of rounds in each tick. A worker is normally
//! far ahead of that. Where there is none, or it has fallen behind, the tick does the rounds itself.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, TryLockError, Weak};

use super::{FlowField, Repair};
use crate::base::pool;

const NODES_PER_ROUND: usize = 1024;
/// About a third of a tick of work, so that a slower worker still keeps ahead at 60 ticks a second.
const ROUNDS_PER_TICK: usize = 64;
/// After this many rounds, other jobs and path requests get the worker.
const ROUNDS_PER_TURN: usize = 16;

/// Dropping it stops the worker.
pub struct Job {
    shared: Arc<Shared>,
    rounds_due: usize,
}

struct Shared {
    /// The repair, and then its result.
    work: Mutex<(Option<Repair>, Option<FlowField>)>,
    /// The rounds that have left the repair unfinished.
    rounds: AtomicUsize,
    is_done: AtomicBool,
}

impl Job {
    pub fn start(repair: Repair) -> Self {
        let shared = Arc::new(Shared {
            work: Mutex::new((Some(repair), None)),
            rounds: AtomicUsize::new(0),
            is_done: AtomicBool::new(false),
        });
        give_to_worker(Arc::downgrade(&shared));
        Self {
            shared,
            rounds_due: 0,
        }
    }

    /// Call once a tick. Returns the field on the tick on which it is due.
    pub fn tick(&mut self) -> Option<FlowField> {
        self.rounds_due += ROUNDS_PER_TICK;
        self.take_within(self.rounds_due)
    }

    /// Returns the field now, whatever that takes.
    pub fn finish(self) -> Option<FlowField> {
        self.take_within(usize::MAX)
    }

    fn take_within(&self, rounds: usize) -> Option<FlowField> {
        let shared = &self.shared;
        loop {
            // Read in this order, a count that comes with `is_done` is the final one.
            let is_done = shared.is_done.load(Ordering::Acquire);
            if shared.rounds.load(Ordering::Acquire) >= rounds {
                return None;
            }
            if is_done {
                let mut work = shared.work.lock().unwrap_or_else(PoisonError::into_inner);
                return work.1.take();
            }
            shared.try_round();
        }
    }
}

impl Shared {
    /// Does a round, unless another thread is doing one.
    fn try_round(&self) {
        let mut work = match self.work.try_lock() {
            Ok(work) => work,
            Err(TryLockError::Poisoned(work)) => work.into_inner(),
            Err(TryLockError::WouldBlock) => return std::thread::yield_now(),
        };
        if (work.0.as_mut()).is_some_and(|repair| !repair.work(NODES_PER_ROUND)) {
            self.rounds.fetch_add(1, Ordering::Release);
        } else if let Some(repair) = work.0.take() {
            work.1 = Some(repair.finish());
            self.is_done.store(true, Ordering::Release);
        }
    }
}

fn give_to_worker(job: Weak<Shared>) {
    if pool::has_workers() {
        pool::in_background(move || {
            let Some(shared) = job.upgrade() else { return };
            (0..ROUNDS_PER_TURN).for_each(|_| shared.try_round());
            if !shared.is_done.load(Ordering::Acquire) {
                give_to_worker(job);
            }
        });
    }
}
