//! The worker threads.
//!
//! Rayon's global pool would outlive the library when the engine unloads it. This one starts on
//! first use and is joined by [`shut_down`]. Without it, work runs on the calling thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More threads than this would only take cores from the rest of the game.
const MAX_THREADS: usize = 8;

enum Workers {
    NotStarted,
    Running(Arc<ThreadPool>, Vec<JoinHandle<()>>),
    Unavailable,
}

static WORKERS: Mutex<Workers> = Mutex::new(Workers::NotStarted);

/// The pool, or `None` when the caller must do the work itself.
///
/// Use parallel iterators only inside its `install`: anywhere else they start the global pool.
pub fn get() -> Option<Arc<ThreadPool>> {
    let mut workers = lock();
    if matches!(*workers, Workers::NotStarted) {
        *workers = start();
    }
    match &*workers {
        Workers::Running(pool, _) => Some(Arc::clone(pool)),
        _ => None,
    }
}

/// Waits for the work in flight, then ends the threads.
pub fn shut_down() {
    let workers = std::mem::replace(&mut *lock(), Workers::Unavailable);
    if let Workers::Running(pool, threads) = workers {
        drop(pool);
        for thread in threads {
            // A worker that panicked has already said so.
            let _ = thread.join();
        }
    }
}

fn lock() -> MutexGuard<'static, Workers> {
    WORKERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start() -> Workers {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut threads = Vec::new();
    let pool = ThreadPoolBuilder::new()
        .num_threads(cores.min(MAX_THREADS))
        // Without a handler, a panic in a spawned job aborts the game.
        .panic_handler(drop)
        .spawn_handler(|worker| {
            let name = format!("wits-{}", worker.index());
            threads.push(Builder::new().name(name).spawn(|| worker.run())?);
            Ok(())
        })
        .build();
    match pool {
        Ok(pool) => Workers::Running(Arc::new(pool), threads),
        Err(_) => Workers::Unavailable,
    }
}
