//! Asking for a path: the options, the answer, and the choice of search.

use glam::IVec2;

use super::weighted::MAX_WEIGHT_RATIO;
use super::{Diagonals, Grid, Metric, Topology};

/// Up to this many goals, a jump point search to each beats one search cell by cell.
const MAX_JUMPED_GOALS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// The fastest search that finds a cheapest path.
    #[default]
    Auto,
    /// The fewest steps, whatever they cost.
    Bfs,
    /// A cheapest path, found cell by cell.
    AStar,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub algorithm: Algorithm,
    /// The agent's radius in cells. See [`Grid::with_radius`].
    pub radius: f32,
    /// When no goal can be reached, go to the reachable cell nearest to one.
    pub partial: bool,
    /// What "nearest" means for a partial path.
    pub nearness: Metric,
    /// From a start where the agent does not fit, first walk to the nearest cell where it does.
    pub escape: bool,
    /// Return only the cells that [`Grid::smooth`] keeps. The cost stays that of the whole path.
    pub smooth: bool,
}

/// How a search ended. The numbers are those of `WitsPath`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    Found = 0,
    /// The path ends as near to the goal as it can.
    Partial = 1,
    /// The goal is free, but sealed off.
    #[default]
    Unreachable = 2,
    /// The start is a wall, or too near one for the agent.
    StartSolid = 3,
    /// The goal is a wall, or too near one for the agent.
    GoalSolid = 4,
    /// The start or every goal is outside the region.
    OutOfBounds = 5,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub status: Status,
    /// Every cell from the start to the end. Empty unless found or partial.
    pub cells: Vec<IVec2>,
    /// 0 without cells.
    pub cost: f64,
    /// How many nodes the search took from its open list.
    pub expanded: usize,
}

impl Path {
    /// Keeps the ends and the cells at which the direction changes.
    pub fn keep_turns(&mut self) {
        let mut kept = self.cells.len().min(1);
        for index in 1..self.cells.len() {
            let (before, cell) = (self.cells[index - 1], self.cells[index]);
            if self.cells.get(index + 1) != Some(&(2 * cell - before)) {
                self.cells[kept] = cell;
                kept += 1;
            }
        }
        self.cells.truncate(kept);
    }

    /// Whether there is something to walk: the path is found or partial.
    pub fn exists(&self) -> bool {
        matches!(self.status, Status::Found | Status::Partial)
    }
}

impl Grid {
    /// A cheapest path. The same cells and options always give the same one.
    pub fn find_path(&self, from: IVec2, to: IVec2, options: &Options) -> Path {
        self.find_nearest(from, &[to], options)
    }

    /// A cheapest path to whichever of `goals` is cheapest to reach.
    pub fn find_nearest(&self, from: IVec2, goals: &[IVec2], options: &Options) -> Path {
        let mut path = Path::default();
        self.find_into(from, goals, options, &mut path);
        path
    }

    /// Like [`find_nearest`](Self::find_nearest), but reuses the memory of `path`.
    pub fn find_into(&self, from: IVec2, goals: &[IVec2], options: &Options, path: &mut Path) {
        let is_measured = options.algorithm != Algorithm::Bfs;
        let least = |exit| match is_measured {
            true => self.estimate_any(exit, goals),
            false => f64::INFINITY,
        };
        self.find_by(from, goals, options, path, least, |grid, from, path| {
            grid.route(from, goals, options, path)
        });
        if let (true, Some(&last)) = (is_measured && goals.len() == 1, path.cells.last()) {
            self.earn_landmarks(last, path.expanded);
        }
    }

    /// Like [`find_into`](Self::find_into), if the path is one step that nothing else can match.
    /// It takes no time, and returns whether it was so.
    #[inline]
    pub fn find_step(&self, from: IVec2, to: IVec2, options: &Options, path: &mut Path) -> bool {
        let is_beside = from.x.abs_diff(to.x) <= 1 && from.y.abs_diff(to.y) <= 1;
        if !is_beside || options.radius > 0.0 || options.smooth || self.is_solid(from) {
            return false;
        }
        // Any other way has a step before the one into the goal.
        let least_other = f64::from(self.weight_range().0) + f64::from(self.weight(to));
        let step = self
            .steps(from)
            .find(|it| it.to == to && it.cost < least_other);
        step.inspect(|step| {
            path.cells.clear();
            path.cells.extend([from, to]);
            (path.status, path.cost, path.expanded) = (Status::Found, step.cost, 1);
        })
        .is_some()
    }

    /// Settles the radius and the start, and leaves the rest of the path to `route`.
    ///
    /// `least` is a cost that no path from a cell is below. It spares trying every way out of a wall.
    pub(super) fn find_by(
        &self,
        from: IVec2,
        goals: &[IVec2],
        options: &Options,
        path: &mut Path,
        least: impl Fn(IVec2) -> f64,
        mut route: impl FnMut(&Self, IVec2, &mut Path) -> Status,
    ) {
        path.cells.clear();
        (path.cost, path.expanded) = (0.0, 0);
        let grown = (options.radius > 0.0).then(|| self.with_radius(options.radius));
        let grid = grown.as_ref().unwrap_or(self);
        let region = self.region();
        let has_goal = goals.is_empty() || goals.iter().any(|&goal| region.contains(goal));
        path.status = if !region.contains(from) || !has_goal {
            Status::OutOfBounds
        } else if !grid.is_solid(from) {
            route(grid, from, path)
        } else if options.escape
            && let Some(mut out) = self.way_out(grid, from, |_| false)
        {
            out.exits.sort_by_cached_key(|&exit| {
                let gap = self.estimate_any(exit, goals).to_bits();
                (grid.refusal(exit, goals).is_some(), gap)
            });
            out.cheapest(path, least, |exit, path| route(grid, exit, path))
        } else {
            Status::StartSolid
        };
        if !path.exists() {
            path.cells.clear();
            path.cost = 0.0;
        } else if options.smooth {
            path.cells = self.smooth(&path.cells, options.radius);
        }
    }

    fn estimate_any(&self, from: IVec2, goals: &[IVec2]) -> f64 {
        let inside = goals.iter().filter(|&&goal| self.region().contains(goal));
        let each = inside.map(|&goal| self.estimate(from, goal));
        each.fold(f64::INFINITY, f64::min)
    }

    /// Why no path can lead from a free cell to `goals`, if none can.
    pub(super) fn refusal(&self, from: IVec2, goals: &[IVec2]) -> Option<Status> {
        if goals.iter().any(|&goal| self.is_reachable(from, goal)) {
            None
        } else if !goals.is_empty() && goals.iter().all(|&goal| self.is_solid(goal)) {
            Some(Status::GoalSolid)
        } else {
            Some(Status::Unreachable)
        }
    }

    fn route(&self, from: IVec2, goals: &[IVec2], options: &Options, path: &mut Path) -> Status {
        match self.refusal(from, goals) {
            None if goals.len() == 1 => self.search(from, goals, options.algorithm, path),
            None => {
                let mut goals = goals.to_vec();
                goals.retain(|&goal| self.is_reachable(from, goal));
                self.search(from, &goals, options.algorithm, path);
            }
            Some(_) if options.partial && !goals.is_empty() => {
                let ends = self.nearest_reachable(from, goals, options.nearness);
                self.search(from, &ends, options.algorithm, path);
                return Status::Partial;
            }
            Some(refusal) => return refusal,
        }
        Status::Found
    }

    fn search(&self, from: IVec2, goals: &[IVec2], algorithm: Algorithm, path: &mut Path) {
        let (lightest, heaviest) = self.weight_range();
        match (algorithm, self.topology(), goals) {
            (Algorithm::Bfs, ..) => self.bfs(from, goals, path),
            _ if goals.contains(&from) => path.cells.push(from),
            (Algorithm::Auto, Topology::Square(mode), _)
                if lightest == heaviest
                    && self.plan().fenced.is_none()
                    && goals.len() <= MAX_JUMPED_GOALS =>
            {
                self.jump_to_nearest(mode, from, goals, path);
            }
            (_, Topology::Square(mode), &[to]) if heaviest < lightest * MAX_WEIGHT_RATIO => {
                self.weighted(mode, from, to, path)
            }
            _ => self.astar(from, goals, path),
        }
    }

    /// Tries the goals that look nearest first, until none of the rest can be cheaper.
    fn jump_to_nearest(&self, mode: Diagonals, from: IVec2, goals: &[IVec2], path: &mut Path) {
        if let &[to] = goals {
            return self.jump(mode, from, to, path);
        }
        let mut goals: Vec<_> = goals
            .iter()
            .map(|&to| (self.estimate(from, to), to))
            .collect();
        goals.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = Path {
            cost: f64::INFINITY,
            ..Path::default()
        };
        for (estimate, to) in goals {
            if estimate < best.cost {
                let mut candidate = Path::default();
                self.jump(mode, from, to, &mut candidate);
                path.expanded += candidate.expanded;
                if candidate.cost < best.cost {
                    best = candidate;
                }
            }
        }
        path.cost += best.cost;
        path.cells.append(&mut best.cells);
    }

    /// The cells that a free cell can reach and that are nearest to any of `goals`.
    fn nearest_reachable(&self, from: IVec2, goals: &[IVec2], metric: Metric) -> Vec<IVec2> {
        let (areas, plan) = (self.walls.areas(), self.plan());
        let mut ends = Vec::new();
        for &goal in goals.iter().filter(|&&goal| plan.region.contains(goal)) {
            let nearest = areas.nearest(plan, areas.of(from), goal, metric);
            ends.extend(
                nearest
                    .into_iter()
                    .map(|end| (end, plan.topology.distance(end, goal, metric))),
            );
        }
        let best = ends.iter().map(|end| end.1).fold(f64::INFINITY, f64::min);
        ends.into_iter()
            .filter(|end| end.1 <= best + 1e-9)
            .map(|end| end.0)
            .collect()
    }
}
