//! Many searches at once, and searches in the background.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::IVec2;
use rayon::ThreadPool;

use super::{Grid, Options, Path};
use crate::base::pool;

impl Grid {
    /// What [`find_path`](Self::find_path) gives for each pair of start and goal, on every core.
    pub fn find_paths(&self, pairs: &[(IVec2, IVec2)], options: &Options) -> Vec<Path> {
        let mut paths = Vec::with_capacity(pairs.len());
        self.find_each(pairs, options, |path| paths.push(path));
        paths
    }

    /// Like [`find_paths`](Self::find_paths), but hands over each path, in order and on the calling
    /// thread, while later ones are still being searched for.
    pub fn find_each(
        &self,
        pairs: &[(IVec2, IVec2)],
        options: &Options,
        mut take: impl FnMut(Path),
    ) {
        let answers: Vec<Mutex<Option<Path>>> = pairs.iter().map(|_| Mutex::default()).collect();
        let answer = |index: usize| {
            answers[index]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        // Searches differ a thousandfold in length, so each thread takes one at a time.
        let next = AtomicUsize::new(0);
        let search_next = |buffer: &mut Path| {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(&(from, to)) = pairs.get(index) else {
                return false;
            };
            self.find_into(from, &[to], options, buffer);
            *answer(index) = Some(buffer.clone());
            true
        };
        let mut taken = 0;
        let mut take_ready = || {
            while let Some(path) = (taken < pairs.len())
                .then(|| answer(taken).take())
                .flatten()
            {
                take(path);
                taken += 1;
            }
        };
        let mut lead = || {
            let buffer = &mut Path::default();
            while search_next(buffer) {
                take_ready();
            }
        };
        match (pairs.len() > 1).then(pool::get).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                for _ in 1..pool.current_num_threads().min(pairs.len()) {
                    scope.spawn(|_| {
                        let buffer = &mut Path::default();
                        while search_next(buffer) {}
                    });
                }
                lead();
            }),
            None => lead(),
        }
        take_ready();
    }

    /// Starts [`find_path`](Self::find_path) on a worker, for the grid as it is now.
    pub fn request_path(&self, from: IVec2, to: IVec2, options: Options) -> Request {
        let shared = Arc::new(Shared::default());
        let (grid, answer) = (self.clone(), Arc::clone(&shared));
        let work = move || {
            if !answer.is_abandoned.load(Ordering::Relaxed) {
                let path = grid.find_path(from, to, &options);
                // An edit that follows the answer should not have to copy the cells.
                drop(grid);
                answer.path.get_or_init(|| path);
            }
        };
        match pool::get() {
            Some(pool) => enqueue(&pool, Box::new(work)),
            None => work(),
        }
        Request(shared)
    }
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

/// A search in the background. Dropping this cancels it, unless it has begun.
#[derive(Debug)]
pub struct Request(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    path: OnceLock<Path>,
    is_abandoned: AtomicBool,
}

impl Request {
    /// The answer, once there is one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.get()
    }
}

impl From<Path> for Request {
    fn from(path: Path) -> Self {
        Self(Arc::new(Shared {
            path: path.into(),
            ..Shared::default()
        }))
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Ordering::Relaxed);
    }
}
