//! Searches that spread evenly from a cell.

use std::collections::VecDeque;

use glam::IVec2;

use super::{Grid, Path};

impl Grid {
    /// The fewest steps from `from` to each cell, by [`Region::index`](super::Region::index).
    ///
    /// Walls and cells out of reach have -1.
    pub fn step_counts(&self, from: IVec2) -> Vec<i32> {
        self.count_steps(from, |_| false).0
    }

    /// Appends a path of the fewest steps: counts outwards, then walks back down the counts.
    pub(super) fn bfs(&self, from: IVec2, goals: &[IVec2], path: &mut Path) {
        let mut goals: Vec<_> = goals.iter().map(IVec2::to_array).collect();
        goals.sort_unstable();
        let (counts, end) = self.count_steps(from, |cell| {
            path.expanded += 1;
            goals.binary_search(&cell.to_array()).is_ok()
        });
        let count = |cell| {
            self.region()
                .index(cell)
                .map(|index| counts[index])
                .filter(|&n| n >= 0)
        };
        if let Some(end) = end {
            self.walk_back(end, count, path);
        }
    }

    /// Appends the path that ends at `end` and whose counts rise by one a step from 0.
    pub(super) fn walk_back(
        &self,
        end: IVec2,
        count: impl Fn(IVec2) -> Option<i32>,
        path: &mut Path,
    ) {
        let first = path.cells.len();
        path.cells.extend(std::iter::successors(Some(end), |&cell| {
            let before = count(cell)? - 1;
            let back = self
                .steps(cell)
                .find(|step| count(step.to) == Some(before))?;
            path.cost += back.length * f64::from(self.weight(cell));
            Some(back.to)
        }));
        path.cells[first..].reverse();
    }

    fn count_steps(
        &self,
        from: IVec2,
        mut is_goal: impl FnMut(IVec2) -> bool,
    ) -> (Vec<i32>, Option<IVec2>) {
        let region = self.region();
        let mut counts = vec![-1; region.len()];
        let mut frontier = VecDeque::new();
        if let Some(index) = region.index(from).filter(|_| !self.is_solid(from)) {
            counts[index] = 0;
            frontier.push_back((from, 0));
        }
        while let Some((cell, count)) = frontier.pop_front() {
            if is_goal(cell) {
                return (counts, Some(cell));
            }
            for step in self.steps(cell) {
                if let Some(index) = region.index(step.to).filter(|&index| counts[index] < 0) {
                    counts[index] = count + 1;
                    frontier.push_back((step.to, count + 1));
                }
            }
        }
        (counts, None)
    }
}
