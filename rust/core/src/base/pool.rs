//! The worker threads. Without the `threads` feature, all work runs on the calling thread and
//! gives the same results.

#[cfg(not(feature = "threads"))]
pub use inline::*;
#[cfg(feature = "threads")]
pub use threaded::*;

#[cfg(not(feature = "threads"))]
mod inline {
    pub fn for_each_chunk<T: Send>(items: &mut [T], size: usize, work: impl Fn(&mut [T]) + Sync) {
        items.chunks_mut(size).for_each(work);
    }

    pub fn with_helpers(_most: usize, _help: impl Fn() + Sync, lead: impl FnOnce()) {
        lead();
    }

    pub fn in_background(work: impl FnOnce() + Send + 'static) {
        work();
    }

    pub fn has_workers() -> bool {
        false
    }

    /// There are no threads to end.
    pub fn shut_down() {}
}

/// Rayon's global pool would outlive the library when the engine unloads it. This one starts on
/// first use and is joined by `shut_down`. Without it, work runs on the calling thread.
#[cfg(feature = "threads")]
mod threaded {
    use std::collections::VecDeque;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
    use std::thread::{Builder, JoinHandle};

    use rayon::prelude::*;
    use rayon::{ThreadPool, ThreadPoolBuilder};

    /// More threads than this would only take cores from the rest of the game.
    const MAX_THREADS: usize = 8;

    enum Workers {
        NotStarted,
        Running(Arc<ThreadPool>, Vec<JoinHandle<()>>),
        Unavailable,
    }

    static WORKERS: Mutex<Workers> = Mutex::new(Workers::NotStarted);

    /// Calls `work` for each chunk of `size` items, and returns when all are done.
    pub fn for_each_chunk<T: Send>(items: &mut [T], size: usize, work: impl Fn(&mut [T]) + Sync) {
        match get() {
            Some(pool) => pool.install(|| items.par_chunks_mut(size).for_each(&work)),
            None => items.chunks_mut(size).for_each(work),
        }
    }

    /// Runs `lead` here and `help` on at most `most` workers, and returns when all are done. There
    /// may be no helper, so `lead` must be able to do the whole job.
    pub fn with_helpers(most: usize, help: impl Fn() + Sync, lead: impl FnOnce()) {
        let Some(pool) = (most > 0).then(get).flatten() else {
            return lead();
        };
        pool.in_place_scope(|scope| {
            for _ in 0..most.min(pool.current_num_threads() - 1) {
                scope.spawn(|_| help());
            }
            lead();
        });
    }

    /// Runs `work` on a worker, or at once if there is none.
    pub fn in_background(work: impl FnOnce() + Send + 'static) {
        match get() {
            Some(pool) => enqueue(&pool, Box::new(work)),
            None => work(),
        }
    }

    /// Whether [`in_background`] would return before the work is done.
    pub fn has_workers() -> bool {
        get().is_some()
    }

    type Job = Box<dyn FnOnce() + Send>;

    /// The requests that wait, and how many workers are going through them.
    static BACKLOG: Mutex<(VecDeque<Job>, usize)> = Mutex::new((VecDeque::new(), 0));

    /// Leaves one worker free, since a tick that uses the pool would wait behind every request.
    fn enqueue(pool: &ThreadPool, job: Job) {
        let lock = || BACKLOG.lock().unwrap_or_else(PoisonError::into_inner);
        let next = move || {
            let (jobs, workers) = &mut *lock();
            *workers -= usize::from(jobs.is_empty());
            jobs.pop_front()
        };
        let (jobs, workers) = &mut *lock();
        jobs.push_back(job);
        if *workers < (pool.current_num_threads() - 1).max(1) {
            *workers += 1;
            // A panic has already been printed, and must not strand the later requests.
            pool.spawn(move || {
                std::iter::from_fn(next).for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)))
            });
        }
    }

    /// The pool, or `None` when the caller must do the work itself.
    ///
    /// Use parallel iterators only inside its `install`: anywhere else they start the global pool.
    fn get() -> Option<Arc<ThreadPool>> {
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
}
