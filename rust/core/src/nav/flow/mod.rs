//! One flood from the goals that shows the way from every cell.

mod flood;
mod job;
mod repair;

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::level::{Block, Cells, Kind, STEPS, WalkableArea, next_version};
use flood::{Flood, Mark};
pub(super) use job::Job;
pub use repair::Repair;

/// The cost to the nearest goal from every node of a [`WalkableArea`], and the step to take there.
///
/// The flood can be spread over several calls of [`Self::spread`]. Where it has been, the steps
/// already lead to a goal.
pub struct FlowField {
    walkable_area: Arc<WalkableArea>,
    goals: Vec<(IVec2, Vec2)>,
    moved_goals: Vec<Vec2>,
    flood: Flood,
    /// The steps of a field that flees.
    escape: Option<Flood>,
    version: u64,
    revision: u64,
}

impl FlowField {
    /// A field that has not spread yet. A goal in a wall stands for the floor nearest to it.
    pub fn new(walkable_area: Arc<WalkableArea>, goals: &[Vec2]) -> Self {
        let (goals, mut flood) = (locate(&walkable_area, goals), Flood::new(&walkable_area));
        (goals.iter()).for_each(|goal| flood.seed(goal.0, Mark::end(0.0)));
        Self {
            walkable_area,
            goals,
            moved_goals: Vec::new(),
            flood,
            escape: None,
            version: next_version(),
            revision: 0,
        }
    }

    /// A whole field toward `goals`.
    pub fn toward(walkable_area: Arc<WalkableArea>, goals: &[Vec2]) -> Self {
        let mut field = Self::new(walkable_area, goals);
        field.spread(usize::MAX);
        field
    }

    /// A whole field whose steps lead away from `threats`. Its costs are still those to them.
    pub fn away_from(walkable_area: Arc<WalkableArea>, threats: &[Vec2]) -> Self {
        Repair::anew(walkable_area, threats, true).finish()
    }

    /// Moves the goals, if that leaves each on its node. Otherwise it takes a new field.
    pub fn nudge(&mut self, goals: &[Vec2]) -> bool {
        let goals = locate(&self.walkable_area, goals);
        let nodes = goals.iter().map(|goal| goal.0);
        let same = nodes.eq(self.goals.iter().map(|goal| goal.0));
        if same {
            self.goals = goals;
            if !std::mem::take(&mut self.moved_goals).is_empty() {
                self.revision = next_version();
            }
        }
        same
    }

    /// Tells it where its goals are now, for as long as it serves in place of the field to those.
    pub fn lag_behind(&mut self, goals: Vec<Vec2>) {
        (self.moved_goals, self.revision) = (goals, next_version());
    }

    /// It is empty unless the field leads to where its goals were.
    pub fn moved_goals(&self) -> &[Vec2] {
        &self.moved_goals
    }

    /// Floods up to `nodes` more nodes.
    pub fn spread(&mut self, nodes: usize) {
        (0..nodes).all(|_| self.flood.settle_next(&self.walkable_area).is_some());
    }

    pub fn is_whole(&self) -> bool {
        self.flood.is_whole()
    }

    pub fn is_fleeing(&self) -> bool {
        self.escape.is_some()
    }

    /// Differs between any two fields, unless one is a [`Repair`] of the other.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Changes with each repair that may have changed a step.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn walkable_area(&self) -> &Arc<WalkableArea> {
        &self.walkable_area
    }

    /// In cells times their weights. Infinite where no goal can be reached.
    pub fn cost(&self, node: IVec2) -> f32 {
        self.flood.mark(node).cost() as f32
    }

    /// `None` at the end of the way, and where there is none.
    pub fn next(&self, node: IVec2) -> Option<IVec2> {
        let flood = self.escape.as_ref().unwrap_or(&self.flood);
        Some(node + STEPS[flood.mark(node).step()?])
    }

    /// The exact place that a way which ends at `node` leads to.
    pub fn end_at(&self, node: IVec2) -> Vec2 {
        let goal = self.goal_at(node).filter(|_| !self.is_fleeing());
        goal.unwrap_or_else(|| self.walkable_area.position(node))
    }

    fn goal_at(&self, node: IVec2) -> Option<Vec2> {
        let found = (self.goals).binary_search_by_key(&node.to_array(), |goal| goal.0.to_array());
        found.ok().map(|index| self.goals[index].1)
    }

    /// Any one of the goals.
    pub fn first_goal(&self) -> Option<Vec2> {
        self.goals.first().map(|goal| goal.1)
    }

    /// Each goal, with the place to stand that stands for it.
    pub fn goals(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        (self.goals.iter()).map(|(node, goal)| (*goal, self.walkable_area.position(*node)))
    }

    /// The length of the way from `node` to its end, whatever it costs.
    pub fn length_from(&self, node: IVec2) -> f32 {
        let (nodes, cost) = (self.walkable_area.nodes(), self.cost(node));
        if cost.is_infinite() || !(nodes.is_weighted() || self.is_fleeing()) {
            return cost * nodes.lattice().cell_width();
        }
        let way = (self.way_from(node)).map(|node| self.walkable_area.position(node));
        way.clone()
            .zip(way.skip(1))
            .map(|(a, b)| a.distance(b))
            .sum()
    }

    /// The nodes from `node` to the end of its way.
    pub fn way_from(&self, node: IVec2) -> impl Iterator<Item = IVec2> + Clone {
        std::iter::successors(Some(node), |node| self.next(*node))
    }

    /// The way for a body of `radius` at `point` to walk. `None` at the end, or without a way.
    pub fn direction(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        let node = self.walkable_area.nearest_node(point)?;
        let arrived = self.next(node).is_none() && self.walkable_area.cells().is_floor_at(point);
        let leads = self.cost(node).is_finite() && !arrived;
        leads.then(|| (self.aim(point, node, radius) - point).normalize_or_zero())
    }

    /// Where a body of `radius` at `point`, near `node`, should head: a few nodes on, if it can
    /// get there in a straight line.
    pub fn aim(&self, point: Vec2, node: IVec2, radius: f32) -> Vec2 {
        const AHEAD: usize = 12;
        let mut way = [point; AHEAD + 1];
        let mut last = 0;
        for (index, node) in self.way_from(node).take(AHEAD + 1).enumerate() {
            (way[index], last) = (self.walkable_area.position(node), index);
        }
        let cells = self.walkable_area.cells();
        let cost_to = |end: usize| {
            let legs = way[..=end].windows(2);
            let rest: f32 = legs.map(|leg| cells.cost_along(leg[0], leg[1])).sum();
            cells.cost_along(point, way[0]) + rest
        };
        let open =
            |end: usize| (self.walkable_area).is_shortcut(point, way[end], radius, || cost_to(end));
        while last > 1 && !open(last) {
            last /= 2;
        }
        // The next node is a safe aim only from the floor; a body slides around its corners.
        way[if cells.is_floor_at(point) { last } else { 0 }]
    }
}

/// Whether there is neither floor nor wall at `point` or right beside it.
pub fn is_off_the_map(cells: &Cells, point: Vec2) -> bool {
    let own = cells.lattice().cell_at(point);
    let is_pit = |cell| cells.kind(cell) == Kind::Pit;
    is_pit(own) && Block::around([own]).grown(1).cells().all(is_pit)
}

fn locate(walkable_area: &WalkableArea, goals: &[Vec2]) -> Vec<(IVec2, Vec2)> {
    let nodes = goals
        .iter()
        .map(|at| Some((walkable_area.nearest_node(*at)?, *at)));
    let mut goals: Vec<_> = nodes.flatten().collect();
    goals.sort_by_key(|(node, _)| node.to_array());
    goals
}
