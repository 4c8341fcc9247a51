//! One flood from the goals that shows the way from every cell.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::level::{WalkableArea, next_version};

/// Above 1, a far refuge is worth passing the threat for, rather than ending in the nearest corner.
const LURE_OF_DISTANCE: f32 = 1.2;
const NOWHERE: u32 = u32::MAX;

/// The cost to the nearest goal from every node of a [`WalkableArea`], and the step to take there.
///
/// The flood can be spread over several calls of [`Self::spread`]. Where it has been, the steps
/// already lead to a goal.
pub struct FlowField {
    walkable_area: Arc<WalkableArea>,
    goals: Vec<(IVec2, Vec2)>,
    costs: Vec<f32>,
    next: Vec<u32>,
    /// The bits of a cost, which sort as the cost does, above a node's index.
    open: BinaryHeap<Reverse<u64>>,
    fleeing: bool,
    version: u64,
}

impl FlowField {
    /// A field that has not spread yet. A goal in a wall stands for the floor nearest to it.
    pub fn new(walkable_area: Arc<WalkableArea>, goals: &[Vec2]) -> Self {
        let block = walkable_area.nodes().block();
        let goals = locate(&walkable_area, goals);
        let mut field = Self {
            walkable_area,
            goals,
            costs: vec![f32::INFINITY; block.area() as usize],
            next: vec![NOWHERE; block.area() as usize],
            open: BinaryHeap::new(),
            fleeing: false,
            version: next_version(),
        };
        for index in field.goals.iter().filter_map(|goal| block.index(goal.0)) {
            field.costs[index] = 0.0;
            field.open.push(key(0.0, index));
        }
        field
    }

    /// A whole field toward `goals`.
    pub fn toward(walkable_area: Arc<WalkableArea>, goals: &[Vec2]) -> Self {
        let mut field = Self::new(walkable_area, goals);
        field.spread(usize::MAX);
        field
    }

    /// A whole field whose steps lead away from `threats`. Its costs are still those to them.
    pub fn away_from(walkable_area: Arc<WalkableArea>, threats: &[Vec2]) -> Self {
        let mut field = Self::toward(walkable_area, threats);
        let distances = field.costs.clone();
        let finite = distances.iter().filter(|cost| cost.is_finite());
        let farthest = finite.fold(0.0, |a, b| b.max(a));
        for (index, cost) in field.costs.iter_mut().enumerate() {
            if cost.is_finite() {
                *cost = (farthest - *cost) * LURE_OF_DISTANCE;
                field.open.push(key(*cost, index));
            }
        }
        field.next.fill(NOWHERE);
        field.spread(usize::MAX);
        (field.costs, field.fleeing) = (distances, true);
        field
    }

    /// Moves the goals, if that leaves each on its node. Otherwise it takes a new field.
    pub fn nudge(&mut self, goals: &[Vec2]) -> bool {
        let goals = locate(&self.walkable_area, goals);
        let nodes = goals.iter().map(|goal| goal.0);
        let same = nodes.eq(self.goals.iter().map(|goal| goal.0));
        if same {
            self.goals = goals;
        }
        same
    }

    /// Floods up to `nodes` more nodes.
    pub fn spread(&mut self, mut nodes: usize) {
        let ground = self.walkable_area.nodes();
        let block = ground.block();
        while nodes > 0
            && let Some(Reverse(entry)) = self.open.pop()
        {
            let (cost, index) = (f32::from_bits((entry >> 32) as u32), entry as u32);
            if cost > self.costs[index as usize] {
                continue;
            }
            nodes -= 1;
            let node = block.cell(index as usize);
            // A walker pays for the cell that it steps into.
            let weight = ground.weight(node);
            self.walkable_area.each_step(node, |from, length| {
                let cost = cost + length * weight;
                if let Some(from) = block.index(from)
                    && cost < self.costs[from]
                {
                    (self.costs[from], self.next[from]) = (cost, index);
                    self.open.push(key(cost, from));
                }
            });
        }
    }

    pub fn is_whole(&self) -> bool {
        self.open.is_empty()
    }

    pub fn is_fleeing(&self) -> bool {
        self.fleeing
    }

    /// Differs between any two fields.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn walkable_area(&self) -> &Arc<WalkableArea> {
        &self.walkable_area
    }

    /// In cells times their weights. Infinite where no goal can be reached.
    pub fn cost(&self, node: IVec2) -> f32 {
        let index = self.walkable_area.nodes().block().index(node);
        index.map_or(f32::INFINITY, |index| self.costs[index])
    }

    /// `None` at the end of the way, and where there is none.
    pub fn next(&self, node: IVec2) -> Option<IVec2> {
        let block = self.walkable_area.nodes().block();
        let next = self.next[block.index(node)?];
        (next != NOWHERE).then(|| block.cell(next as usize))
    }

    /// The exact place that a way which ends at `node` leads to.
    pub fn end_at(&self, node: IVec2) -> Vec2 {
        let found = (self.goals).binary_search_by_key(&node.to_array(), |goal| goal.0.to_array());
        match found {
            Ok(index) if !self.fleeing => self.goals[index].1,
            _ => self.walkable_area.position(node),
        }
    }

    /// Any one of the goals.
    pub fn first_goal(&self) -> Option<Vec2> {
        self.goals.first().map(|goal| goal.1)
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

fn locate(walkable_area: &WalkableArea, goals: &[Vec2]) -> Vec<(IVec2, Vec2)> {
    let nodes = goals
        .iter()
        .map(|at| Some((walkable_area.nearest_node(*at)?, *at)));
    let mut goals: Vec<_> = nodes.flatten().collect();
    goals.sort_by_key(|(node, _)| node.to_array());
    goals
}

fn key(cost: f32, index: usize) -> Reverse<u64> {
    Reverse(u64::from(cost.to_bits()) << 32 | index as u64)
}
