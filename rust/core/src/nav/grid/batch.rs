//! Many searches at once, and searches in the background.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use glam::IVec2;

use super::{Grid, Marks, Options, Path};
use crate::base::pool;

impl Grid {
    /// What [`find_path`](Self::find_path) gives for each pair of start and goal, on every core.
    pub fn find_paths(&self, pairs: &[(IVec2, IVec2)], options: &Options) -> Vec<Path> {
        let mut paths = Vec::with_capacity(pairs.len());
        self.find_each(pairs, options, |path| paths.push(path));
        paths
    }

    /// What [`find_among`](Self::find_among) gives for each pair, on every core.
    pub fn find_paths_among(
        &self,
        pairs: &[(IVec2, IVec2)],
        options: &Options,
        marks: &Marks,
    ) -> Vec<Path> {
        let mut paths = Vec::with_capacity(pairs.len());
        let find =
            |from, to, path: &mut Path| *path = self.find_among(from, &[to], options, marks, None);
        Self::share_out(pairs, find, |path| paths.push(path));
        paths
    }

    /// Like [`find_paths`](Self::find_paths), but hands over each path, in order and on the calling
    /// thread, while later ones are still being searched for.
    pub fn find_each(&self, pairs: &[(IVec2, IVec2)], options: &Options, take: impl FnMut(Path)) {
        let find = |from, to, path: &mut Path| self.find_into(from, &[to], options, path);
        Self::share_out(pairs, find, take);
    }

    fn share_out(
        pairs: &[(IVec2, IVec2)],
        find: impl Fn(IVec2, IVec2, &mut Path) + Sync,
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
            find(from, to, buffer);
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
        let lead = || {
            let buffer = &mut Path::default();
            while search_next(buffer) {
                take_ready();
            }
        };
        let help = || {
            let buffer = &mut Path::default();
            while search_next(buffer) {}
        };
        pool::with_helpers(pairs.len().saturating_sub(1), help, lead);
        take_ready();
    }

    /// Starts [`find_path`](Self::find_path) on a worker, for the grid as it is now.
    pub fn request_path(&self, from: IVec2, to: IVec2, options: Options) -> Request {
        let grid = self.clone();
        Request::start(move || grid.find_path(from, to, &options))
    }
}

/// A search in the background.
pub type Request = crate::base::Request<Path>;
