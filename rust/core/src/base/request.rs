//! One piece of work for a worker, which any thread may take over.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::pool;

type Work<T> = Box<dyn FnOnce() -> T + Send>;

/// Work in the background. Dropping this cancels it, unless it has begun.
pub struct Request<T>(Arc<Shared<T>>);

struct Shared<T> {
    /// It is here until it begins.
    work: Mutex<Option<Work<T>>>,
    answer: OnceLock<T>,
}

impl<T> Shared<T> {
    fn take_work(&self) -> Option<Work<T>> {
        (self.work.lock().unwrap_or_else(PoisonError::into_inner)).take()
    }

    fn run(&self) -> &T
    where
        T: Default,
    {
        (self.answer).get_or_init(|| self.take_work().map(|work| work()).unwrap_or_default())
    }
}

impl<T: Default + Send + Sync + 'static> Request<T> {
    /// Runs `work` on a worker. Where there is none, it waits for [`Self::finish`]. It drops what
    /// it holds before the answer is there, so an edit that follows does not have to copy a snapshot.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let shared = Arc::new(Shared {
            work: Mutex::new(Some(Box::new(work))),
            answer: OnceLock::new(),
        });
        if pool::has_workers() {
            let shared = Arc::clone(&shared);
            pool::in_background(move || _ = shared.run());
        }
        Self(shared)
    }

    /// Does the work on this thread, or waits for the thread that has begun it.
    pub fn finish(&self) -> &T {
        self.0.run()
    }

    pub fn answer(&self) -> Option<&T> {
        self.0.answer.get()
    }
}

impl<T> From<T> for Request<T> {
    fn from(answer: T) -> Self {
        Self(Arc::new(Shared {
            work: Mutex::default(),
            answer: answer.into(),
        }))
    }
}

impl<T> Drop for Request<T> {
    fn drop(&mut self) {
        self.0.take_work();
    }
}
