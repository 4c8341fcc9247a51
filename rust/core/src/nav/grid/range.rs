//! A unit's range and paths on a [`Grid`], among occupied cells.

use glam::IVec2;

use super::escape::WayOut;
use super::moves::Moves;
use super::{Costs, Grid, Marks, Occupant, Options, Path, Status};

impl Grid {
    /// The cells to which [`find_among`](Self::find_among) finds a path of at most `limit`, with
    /// its cost, cheapest first. It stops after `most` cells.
    pub fn cells_within(
        &self,
        from: IVec2,
        (limit, most): (f64, usize),
        options: &Options,
        marks: &Marks,
        costs: Option<&mut dyn Costs>,
    ) -> Vec<(IVec2, f64)> {
        let grown = self.with_radius(options.radius);
        let occupants = self.occupants(from, marks, options.radius);
        let moves = Moves::new(&grown, occupants, costs.map(|costs| costs as _));
        match self.starts(&grown, from, options, &moves) {
            Some(out) => moves.within(&out.exits, out.length, limit, most),
            None => Vec::new(),
        }
    }

    /// Like [`find_nearest`](Self::find_nearest), or with `costs` like
    /// [`find_with`](Self::find_with), for a unit that minds the occupants of `marks`.
    pub fn find_among(
        &self,
        from: IVec2,
        goals: &[IVec2],
        options: &Options,
        marks: &Marks,
        costs: Option<&mut dyn Costs>,
    ) -> Path {
        let refuse = |status| Path {
            status,
            ..Path::default()
        };
        let region = self.region();
        let inside = Vec::from_iter(goals.iter().copied().filter(|&goal| region.contains(goal)));
        if !region.contains(from) || inside.is_empty() != goals.is_empty() {
            return refuse(Status::OutOfBounds);
        }
        let grown = self.with_radius(options.radius);
        let occupants = self.occupants(from, marks, options.radius);
        let moves = Moves::new(&grown, occupants, costs.map(|costs| costs as _));
        let Some(out) = self.starts(&grown, from, options, &moves) else {
            return refuse(Status::StartSolid);
        };
        // The walls alone tell at once that a goal is sealed off.
        let is_sealed = |&exit: &IVec2| grown.refusal(exit, &inside).is_some();
        if !options.partial && out.exits.iter().all(is_sealed) {
            let is_free = inside.is_empty() || inside.iter().any(|&goal| moves.can_stop(goal));
            return refuse(if is_free {
                Status::Unreachable
            } else {
                Status::GoalSolid
            });
        }
        let mut path = moves.path(&out.exits, &inside, options);
        if let Some(&exit) = path.cells.first() {
            path.cells.splice(0..0, out.way_to(exit));
            path.cost += out.length;
        }
        if options.smooth {
            let blocks = |cell| cell != from && marks.occupant(cell) == Some(Occupant::Blocking);
            path.cells = self.smooth_among(&path.cells, options.radius, &blocks);
        }
        path
    }

    /// A wide unit keeps as far from the others as it does from walls.
    fn occupants(
        &self,
        from: IVec2,
        marks: &Marks,
        radius: f32,
    ) -> impl Iterator<Item = (IVec2, Occupant)> {
        let under = self.cells_under(radius);
        let grow = move |(cell, who)| under(cell).into_iter().map(move |near| (near, who));
        let grown = marks.occupants_around(from).flat_map(grow);
        grown.filter(move |(cell, _)| *cell != from)
    }

    fn starts(
        &self,
        grown: &Self,
        from: IVec2,
        options: &Options,
        moves: &Moves<Self>,
    ) -> Option<WayOut> {
        let can_start = self.region().contains(from) && (options.escape || !grown.is_solid(from));
        can_start.then(|| self.way_out(grown, from, |cell| moves.is_blocked(cell)))?
    }
}
