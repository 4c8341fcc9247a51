//! Many searches at once, and searches in the background.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::{Grid, Options, Path};
use crate::pool;

impl Grid {
    /// What [`find_path`](Self::find_path) gives for each pair of start and goal, on every core.
    pub fn find_paths(&self, pairs: &[(IVec2, IVec2)], options: &Options) -> Vec<Path> {
        let paths: Vec<OnceLock<Path>> = pairs.iter().map(|_| OnceLock::new()).collect();
        // Searches differ a thousandfold in length, so each thread takes one at a time.
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(&(from, to)) = pairs.get(index) else {
                    break;
                };
                paths[index].get_or_init(|| self.find_path(from, to, options));
            }
        };
        match (pairs.len() > 1).then(pool::get).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                for _ in 1..pool.current_num_threads().min(pairs.len()) {
                    scope.spawn(|_| work());
                }
                work();
            }),
            None => work(),
        }
        paths.into_iter().filter_map(OnceLock::into_inner).collect()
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
            Some(pool) => pool.spawn(work),
            None => work(),
        }
        Request(shared)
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
