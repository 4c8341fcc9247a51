//! The grid as a wide agent finds it: walls grown by its radius.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{DVec2, IVec2};

use super::sight::{GRAZE, Outline};
use super::topology::HEX_UNIT;
use super::walls::{Plan, Walls};
use super::{Diagonals, Grid, Region, Topology};

/// The widest agent, in cells. A larger radius counts as this one.
pub const MAX_RADIUS: f32 = 32.0;

/// How many sizes of agent keep their grown walls.
const MAX_KEPT: usize = 8;

/// Walls grown by more cells than this are built again after an edit, not repaired.
const MAX_REPAIRED_FOOTPRINT: usize = 150;

impl Grid {
    /// This grid with every cell solid at whose centre an agent would overlap a wall or the edge.
    ///
    /// Any radius above 0 also forbids cutting corners. The result is cached and kept up to date by
    /// edits, so ask again for each use rather than keeping it.
    pub fn with_radius(&self, radius: f32) -> Self {
        let mut grid = self.clone();
        if radius > 0.0 && (radius > 0.5 || wide(self.topology()) != self.topology()) {
            grid.is_grown = true;
            grid.walls = self
                .walls
                .clearances
                .get(self.plan(), radius.clamp(0.5, MAX_RADIUS));
        }
        grid
    }

    /// Gives the cells that an agent on a cell overlaps. They may be outside the region.
    pub(super) fn cells_under(&self, radius: f32) -> impl Fn(IVec2) -> Vec<IVec2> {
        let offsets = match radius > 0.5 {
            true => footprint(self.topology(), radius.min(MAX_RADIUS)),
            false => vec![IVec2::ZERO],
        };
        move |cell| covered(self.plan(), &offsets, cell).collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct Clearances(Mutex<Vec<Clearance>>);

#[derive(Clone, Debug)]
struct Clearance {
    radius: f32,
    /// The offsets of the cells that the agent overlaps. They are doubled ones on hexagons.
    footprint: Vec<IVec2>,
    walls: Arc<Walls>,
}

impl Clone for Clearances {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Clearances {
    fn get(&self, plan: &Plan, radius: f32) -> Arc<Walls> {
        let mut kept = self.lock();
        if let Some(known) = kept.iter().find(|known| known.radius == radius) {
            return Arc::clone(&known.walls);
        }
        let footprint = footprint(plan.topology, radius);
        if let Some(known) = kept.iter().find(|known| known.footprint == footprint) {
            return Arc::clone(&known.walls);
        }
        if kept.len() == MAX_KEPT {
            kept.remove(0);
        }
        let walls = Arc::new(Walls::new(grow(plan, &footprint)));
        kept.push(Clearance {
            radius,
            footprint,
            walls: Arc::clone(&walls),
        });
        walls
    }

    /// Follows the change of one cell.
    pub fn repair(&mut self, plan: &Plan, cell: IVec2) {
        let kept = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|known| known.footprint.len() <= MAX_REPAIRED_FOOTPRINT);
        for Clearance {
            footprint, walls, ..
        } in kept
        {
            let walls = Arc::make_mut(walls);
            for near in covered(plan, footprint, cell).filter(|&near| plan.region.contains(near)) {
                let blocked = plan.is_solid(cell)
                    || covered(plan, footprint, near).any(|under| plan.is_solid(under));
                walls.set(near, blocked);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.lock().iter().map(|known| known.walls.bytes()).sum()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Clearance>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The steps of an agent that has a width.
fn wide(topology: Topology) -> Topology {
    match topology {
        Topology::Square(Diagonals::Never) | Topology::Hex(_) => topology,
        Topology::Square(_) => Topology::Square(Diagonals::OnlyIfNoObstacles),
    }
}

/// Row by row.
fn footprint(topology: Topology, radius: f32) -> Vec<IVec2> {
    let outline = Outline::of(topology);
    let reach = 2 * radius.ceil() as i32 + 2;
    let overlaps = |offset: &IVec2| {
        let center = match topology {
            Topology::Square(_) => offset.as_dvec2(),
            Topology::Hex(_) if (offset.x + offset.y) & 1 == 0 => offset.as_dvec2() * HEX_UNIT,
            Topology::Hex(_) => return false,
        };
        center == DVec2::ZERO || outline.distance(center, center) < f64::from(radius) - GRAZE
    };
    Region::new(IVec2::splat(-reach), IVec2::splat(2 * reach + 1))
        .cells()
        .filter(overlaps)
        .collect()
}

fn covered(plan: &Plan, footprint: &[IVec2], cell: IVec2) -> impl Iterator<Item = IVec2> {
    footprint.iter().map(move |&offset| match plan.topology {
        Topology::Square(_) => cell + offset,
        Topology::Hex(hex) => hex.shifted(cell, offset),
    })
}

fn grow(plan: &Plan, footprint: &[IVec2]) -> Plan {
    let mut grown = Plan {
        topology: wide(plan.topology),
        ..plan.clone()
    };
    if footprint.len() > 1 {
        match plan.topology {
            Topology::Square(_) => grow_squares(plan, footprint, &mut grown),
            Topology::Hex(_) => grow_hexagons(plan, footprint, &mut grown),
        }
    }
    grown
}

/// Stamps whole stretches of wall, with one row of the footprint at a time.
fn grow_squares(plan: &Plan, footprint: &[IVec2], grown: &mut Plan) {
    let row_starts: Vec<_> = footprint
        .chunk_by(|a, b| a.y == b.y)
        .map(|row| row[0])
        .collect();
    let mut stamp = |y: i32, start: i32, end: i32| {
        for offset in &row_starts {
            let size = IVec2::new(end - start - 2 * offset.x, 1);
            grown.fill(Region::new(IVec2::new(start, y) + offset, size), true);
        }
    };
    let (low, high) = (plan.region.origin - 1, plan.region.end());
    for y in low.y..=high.y {
        let mut start = low.x;
        for gap in plan.gaps(y) {
            stamp(y, start, gap.start);
            start = gap.end;
        }
        stamp(y, start, high.x + 1);
    }
}

fn grow_hexagons(plan: &Plan, footprint: &[IVec2], grown: &mut Plan) {
    let with_edge = Region::new(plan.region.origin - 2, plan.region.size + 4);
    for wall in with_edge.cells().filter(|&cell| plan.is_solid(cell)) {
        if plan
            .topology
            .neighbours(wall)
            .any(|next| !plan.is_solid(next))
        {
            for near in covered(plan, footprint, wall).filter(|&near| plan.region.contains(near)) {
                grown.solid.set(plan.slot(near), true);
            }
        }
    }
}
