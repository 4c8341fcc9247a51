//! Finding what a new wall has cut off, at a cost that follows the smaller parts.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use glam::IVec2;
use smallvec::SmallVec;

use super::topology::directions_in;
use super::walls::Plan;
use super::{Diagonals, Topology};

/// Free cells of one row that are joined: a whole gap of squares, or one hexagon.
#[derive(Clone)]
pub(super) struct Span {
    pub y: i32,
    pub columns: Range<i32>,
}

/// A flood from one side of the wall. Floods that meet become one.
#[derive(Default)]
struct Side {
    open: VecDeque<Span>,
    closed: Vec<Span>,
}

/// The parts that `wall` has cut off, all but one. The sides are flooded in turn, so the largest
/// part is never finished. Each span takes one of `budget`, and it gives up when none is left.
pub(super) fn parts_cut_off(
    plan: &Plan,
    wall: IVec2,
    budget: &mut usize,
) -> Option<Vec<Vec<Span>>> {
    let starts = plan.topology.neighbours(wall);
    let starts = starts.filter(|cell| !plan.is_solid(*cell) && is_beside(plan, wall, *cell));
    let (mut sides, mut owners) = (Vec::new(), HashMap::new());
    for span in starts.map(|cell| span_at(plan, cell)) {
        owners.insert((span.y, span.columns.start), sides.len());
        sides.push(Side {
            open: [span].into(),
            closed: Vec::new(),
        });
    }
    // Two corners above the wall can lie in one gap, and then they are one side from the start.
    let owner_of = |side: &Side| owners[&(side.open[0].y, side.open[0].columns.start)];
    let mut leaders: Vec<_> = sides.iter().map(owner_of).collect();
    let mut active: Vec<_> = (0..sides.len()).filter(|&i| leaders[i] == i).collect();
    let (mut parts, mut turn) = (Vec::new(), 0);
    while active.len() > 1 {
        turn = (turn + 1) % active.len();
        let own = active[turn];
        let Some(span) = sides[own].open.pop_front() else {
            parts.push(std::mem::take(&mut sides[own].closed));
            active.remove(turn);
            continue;
        };
        *budget = budget.checked_sub(1)?;
        for next in spans_beside(plan, &span) {
            let key = (next.y, next.columns.start);
            match owners.get(&key).map(|owner| leaders[*owner]) {
                None => {
                    owners.insert(key, own);
                    sides[own].open.push_back(next);
                }
                Some(other) if other != own => {
                    let Side { open, closed } = std::mem::take(&mut sides[other]);
                    sides[own].open.extend(open);
                    sides[own].closed.extend(closed);
                    let followers = leaders.iter_mut().filter(|leader| **leader == other);
                    followers.for_each(|leader| *leader = own);
                    active.retain(|side| *side != other);
                }
                Some(_) => {}
            }
        }
        sides[own].closed.push(span);
    }
    Some(parts)
}

/// Unless corners join cells, a legal diagonal can be walked as two straight steps.
fn is_beside(plan: &Plan, cell: IVec2, other: IVec2) -> bool {
    let is_straight = cell.x == other.x || cell.y == other.y;
    is_straight || !matches!(plan.topology, Topology::Square(mode) if mode != Diagonals::Always)
}

fn span_at(plan: &Plan, cell: IVec2) -> Span {
    let slot = plan.slot(cell);
    let (before, ahead) = match plan.topology {
        Topology::Square(_) => (plan.solid.zeros_behind(slot), plan.solid.zeros_ahead(slot)),
        Topology::Hex(_) => (0, 1),
    };
    Span {
        y: cell.y,
        columns: cell.x - before as i32..cell.x + ahead as i32,
    }
}

fn spans_beside(plan: &Plan, span: &Span) -> SmallVec<[Span; 8]> {
    let Topology::Square(mode) = plan.topology else {
        let cell = IVec2::new(span.columns.start, span.y);
        let beside = |direction| span_at(plan, plan.topology.neighbour(cell, direction));
        return directions_in(plan.exits(cell)).map(beside).collect();
    };
    let slack = i32::from(mode == Diagonals::Always);
    let gaps = [span.y - 1, span.y + 1].into_iter().flat_map(|y| {
        let ends = [span.columns.start - slack, span.columns.end - 1 + slack];
        let [first, last] = ends.map(|x| plan.slot(IVec2::new(x, y)));
        plan.solid.gaps(first..last + 1)
    });
    (gaps.map(|gap| span_at(plan, plan.cell(gap.start)))).collect()
}
