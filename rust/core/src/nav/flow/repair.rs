//! Bringing a field up to date with an edit, by visiting only the nodes whose cost changes.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::flood::{Flood, Mark, back};
use super::{FlowField, locate};
use crate::nav::level::{Block, STEPS, WalkableArea, next_version, place_of_step};

/// Above 1, a far refuge is worth passing the threat for, rather than ending in the nearest corner.
const LURE_OF_DISTANCE: f64 = 1.2;
/// A repair visits a node several times. Once one in this many has lost its way, it starts anew.
const SHARE_WORTH_REPAIRING: u64 = 8;

/// A field in the making. It shares what is unchanged with the old one, which goes on serving.
///
/// It first clears the nodes whose way is gone or dearer, and then floods them from their edge.
/// Each list below is worked off before the next.
pub struct Repair {
    field: FlowField,
    changed: Vec<IVec2>,
    /// Nodes whose step may be wrong now.
    doubted: VecDeque<IVec2>,
    /// Nodes that may have a cheaper way through a neighbour.
    hopeful: Vec<IVec2>,
    seeds: Vec<(IVec2, Mark)>,
    /// For a field that flees, the nodes in the order of their distance from the threats.
    settled: Option<Vec<IVec2>>,
    farthest: f64,
    cleared: u64,
}

impl Repair {
    /// Begins to turn `old`, which is whole, into the field over a later state of its area.
    pub fn new(old: &FlowField, area: Arc<WalkableArea>, goals: &[Vec2]) -> Self {
        let changed = area.nodes().differences(old.walkable_area.nodes());
        let share = |flood: &Flood| Flood::of(flood.marks.clone());
        let mut repair = Self::of(FlowField {
            goals: locate(&area, goals),
            moved_goals: Vec::new(),
            walkable_area: area,
            flood: share(&old.flood),
            escape: old.escape.as_ref().map(share),
            version: old.version,
            revision: old.revision,
        });
        repair.changed = changed;
        for (a, b) in [(old, &repair.field), (&repair.field, old)] {
            let nodes = a.goals.iter().map(|goal| goal.0);
            (repair.changed).extend(nodes.filter(|node| b.goal_at(*node).is_none()));
        }
        if !repair.changed.is_empty() {
            repair.field.revision = next_version();
            // The refuges depend on every distance.
            if old.is_fleeing() {
                repair.start_anew();
            }
        }
        repair
    }

    /// Begins a field that leads to `goals`, or `flees` from them.
    pub fn anew(area: Arc<WalkableArea>, goals: &[Vec2], flees: bool) -> Self {
        let mut repair = Self::of(FlowField::new(area, goals));
        if flees {
            repair.field.escape = Some(Flood::new(&repair.field.walkable_area));
            repair.start_anew();
        }
        repair
    }

    fn of(field: FlowField) -> Self {
        Self {
            field,
            changed: Vec::new(),
            doubted: VecDeque::new(),
            hopeful: Vec::new(),
            seeds: Vec::new(),
            settled: None,
            farthest: 0.0,
            cleared: 0,
        }
    }

    /// Visits up to `nodes` nodes, or half as many where they are slow. Returns whether the field
    /// is whole.
    pub fn work(&mut self, nodes: usize) -> bool {
        let nodes = nodes >> u8::from(self.field.flood.is_slow());
        !(0..nodes).all(|_| self.visit_next())
    }

    /// Does what is left.
    pub fn finish(mut self) -> FlowField {
        self.work(usize::MAX);
        self.field
    }

    /// Returns false when there was nothing left to do.
    #[inline]
    fn visit_next(&mut self) -> bool {
        let field = &mut self.field;
        if let Some(node) = self.changed.pop() {
            // A wall also decides the diagonal steps past its corners.
            let near = Block::around([node]).grown(1);
            self.doubted.extend(near.cells());
            self.hopeful.extend(near.cells());
        } else if let Some(node) = self.doubted.pop_front() {
            self.check(node);
        } else if let Some(node) = self.hopeful.pop() {
            let best = field.ways_from(node).min_by_key(|(mark, _)| mark.rank());
            let goal = field.goal_at(node).map(|_| Mark::end(0.0));
            let mark = goal.or(best.map(|(mark, _)| mark));
            self.seeds.extend(mark.map(|mark| (node, mark)));
        } else if let Some((node, mark)) = self.seeds.pop() {
            field.flood.seed(node, mark);
        } else if let Some(node) = field.flood.settle_next(&field.walkable_area) {
            if let Some(settled) = &mut self.settled {
                settled.push(node);
                self.farthest = field.flood.mark(node).cost();
            }
        } else if let Some(escape) = &mut field.escape {
            let Some(node) = self.settled.as_mut().and_then(Vec::pop) else {
                return escape.settle_next(&field.walkable_area).is_some();
            };
            let nearness = self.farthest - field.flood.mark(node).cost();
            escape.seed(node, Mark::end(nearness * LURE_OF_DISTANCE));
        } else {
            return false;
        }
        true
    }

    /// Keeps the node's cost if some step still gives it, and otherwise clears it.
    fn check(&mut self, node: IVec2) {
        let field = &mut self.field;
        let own = field.flood.mark(node);
        if own == Mark::UNREACHED {
            return;
        }
        if own.rank() == 0 && field.goal_at(node).is_some() {
            field.flood.marks.set(node, Mark::end(0.0));
            return;
        }
        // Among cells that cost nothing, a step to an equal neighbour could close a loop.
        let holds = |(mark, next): &(Mark, Mark)| {
            mark.rank() <= own.rank() && (next.rank() < own.rank() || mark.step() == own.step())
        };
        let best = field.ways_from(node).filter(holds);
        if let Some((mark, _)) = best.min_by_key(|(_, next)| next.rank()) {
            field.flood.marks.set(node, own.with_step_of(mark));
            return;
        }
        field.flood.marks.set(node, Mark::UNREACHED);
        self.hopeful.push(node);
        let around = field.flood.marks.around(node, Mark::UNREACHED);
        let leads_here = |step: &usize| around[place_of_step(*step)].step() == Some(back(*step));
        let steps = (0..STEPS.len()).filter(leads_here);
        self.doubted.extend(steps.map(|step| node + STEPS[step]));
        self.cleared += 1;
        if self.cleared > field.walkable_area.nodes().block().area() / SHARE_WORTH_REPAIRING {
            self.start_anew();
        }
    }

    fn start_anew(&mut self) {
        let field = &mut self.field;
        (self.changed, self.doubted, self.hopeful) = Default::default();
        field.flood = Flood::new(&field.walkable_area);
        self.seeds = Vec::from_iter(field.goals.iter().rev().map(|it| (it.0, Mark::end(0.0))));
        if let Some(escape) = &mut field.escape {
            *escape = Flood::new(&field.walkable_area);
            self.settled = Some(Vec::new());
        }
    }
}

impl FlowField {
    /// For each step from `node` to a neighbour with a way: the mark it gives, and the neighbour's.
    #[inline]
    fn ways_from(&self, node: IVec2) -> impl Iterator<Item = (Mark, Mark)> {
        let area = &self.walkable_area;
        let around = self.flood.marks.around(node, Mark::UNREACHED);
        let exits = area.exits(node) * u8::from(area.nodes().is_floor(node));
        (0..STEPS.len()).filter_map(move |step| {
            let next = around[place_of_step(step)];
            (exits >> step & 1 == 1 && next != Mark::UNREACHED).then(|| {
                let weight = area.nodes().weight(node + STEPS[step]);
                (next.before(step, area.step_length(step), weight), next)
            })
        })
    }
}
