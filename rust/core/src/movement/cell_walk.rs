//! Walking from the centre of one cell to that of the next, as a piece on a board does.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::pilot::Course;
use super::{Goal, Route, Settings, Step};
use crate::nav::level::{Cells, Kind, NavMap};

/// A body this many cells from a centre is on it.
const EXACTLY: f32 = 1e-4;
/// Physics may keep a body this many cells from the centre that it was sent to.
const NEARLY: f32 = 0.02;
/// A body this many cells beside its step was pushed or put there.
const ASTRAY: f32 = 0.25;

/// A path that a walker asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellTrip {
    pub from: IVec2,
    pub to: IVec2,
    pub allow_partial_path: bool,
    /// Those of the map and of what stands on it.
    versions: (u64, u64),
}

/// A step that has begun is finished, so it changes its mind only on a centre.
#[derive(Default)]
pub(super) struct CellWalk {
    /// The cells that the step under way, or the last one, joins. They are the same on the way to
    /// the centre of its own cell.
    step: Option<(IVec2, IVec2)>,
    /// The step led onto floor when it began.
    was_open: bool,
    /// A motion has been made that ends on the step's centre.
    has_landed: bool,
    is_returning: bool,
    trip: Option<CellTrip>,
    /// The trip's cells after the step, the next one last.
    ahead: Vec<IVec2>,
    /// It needs a path, and has not been given one yet.
    is_waiting: bool,
    route: Route,
    pub reached: Option<IVec2>,
}

impl CellWalk {
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// Drops the path, but not the step under way.
    pub fn forget(&mut self) {
        self.trip = None;
        self.ahead.clear();
        self.route.replace([]);
    }

    /// Gives up a step that cannot be finished, and returns to where it began.
    pub fn turn_back(&mut self) {
        if let Some((from, to)) = self.step.filter(|_| !self.is_returning) {
            self.forget();
            (self.step, self.has_landed, self.is_returning) = (Some((to, from)), false, true);
        }
    }

    /// This tick's motion ends on the centre that it is heading for.
    pub fn land(&mut self) {
        if !std::mem::replace(&mut self.has_landed, true) && !self.is_returning {
            self.reached = self.step.filter(|(from, to)| from != to).map(|step| step.1);
        }
    }

    pub fn trip(
        &mut self,
        map: &NavMap,
        me: &Settings,
        position: Vec3,
        goal: Vec3,
        revision: u64,
    ) -> Option<CellTrip> {
        let from = self.locate(map, position)?;
        let wanted = CellTrip {
            from,
            to: map.world_to_cell(goal),
            allow_partial_path: me.allow_partial_path,
            versions: (map.version(), revision),
        };
        let suits = (self.trip).is_some_and(|trip| CellTrip { from, ..trip } == wanted);
        self.is_waiting = !suits && !is_at(goal, from, me, map);
        self.is_waiting.then_some(wanted)
    }

    pub fn take_path(&mut self, trip: CellTrip, cells: &[IVec2], map: &NavMap) {
        self.ahead = cells.iter().skip(1).rev().copied().collect();
        let center = |cell: &IVec2| Step::Walk(map.cell_to_world(*cell));
        self.route.replace(cells.iter().map(center));
        (self.trip, self.is_waiting) = (Some(trip), false);
    }

    pub fn steer(&mut self, goal: Goal, me: &Settings, map: &NavMap, position: Vec3) -> Course {
        if let Some(cell) = self.locate(map, position) {
            let next = match self.next_from(cell, goal, me, map) {
                Ok(next) => next,
                Err(course @ Course::Blocked(_)) => return course,
                Err(course) => {
                    self.route.replace([]);
                    return course;
                }
            };
            self.begin(cell, next, map);
            self.route.advance();
        }
        let to = self.step.map_or(IVec2::ZERO, |step| step.1);
        let point = map.cell_to_world(to);
        if self.route.steps().is_empty() {
            self.route.replace([Step::Walk(point)]);
        }
        let last = self.trip.is_some() && self.ahead.is_empty();
        Course::Toward { point, last }
    }

    /// The cell to step to, or else why it stands.
    fn next_from(
        &mut self,
        cell: IVec2,
        goal: Goal,
        me: &Settings,
        map: &NavMap,
    ) -> Result<IVec2, Course> {
        let place = match goal {
            Goal::Point(place) | Goal::Target(place, _) => place,
            Goal::Field(field) => {
                let numbering = map.style().numbering;
                let node = numbering.to_lattice(cell);
                let is_wall_of = |cells: &Cells, node| {
                    cells.is_breakable(node) && map.cells().is_breakable(node)
                };
                return match field.next(node) {
                    Some(next) if map.cells().is_floor(next) => Ok(numbering.from_lattice(next)),
                    Some(next) if is_wall_of(field.walkable_area().cells(), next) => {
                        Err(Course::Blocked(numbering.from_lattice(next)))
                    }
                    // The field has not caught up with a new wall yet.
                    Some(_) => Err(Course::Wait),
                    None if field.cost(node).is_finite() => Err(Course::Arrived),
                    None => Err(Course::NoPath),
                };
            }
        };
        if is_at(place, cell, me, map) {
            self.forget();
            return Err(Course::Arrived);
        }
        if self.is_waiting || self.trip.is_none() {
            return Err(Course::Wait);
        }
        if let Some(&wall) = self.ahead.last().filter(|next| map.is_breakable(**next)) {
            return Err(Course::Blocked(wall));
        }
        self.ahead.pop().ok_or(Course::NoPath)
    }

    /// Brings the step up to date with the body and the map. Returns the cell on whose centre the
    /// body stands, if it is free to choose its next step.
    fn locate(&mut self, map: &NavMap, position: Vec3) -> Option<IVec2> {
        let (own, point, width) = (map.world_to_cell(position), position.xz(), map.cell_width());
        let center = |cell| map.cell_to_world(cell).xz();
        // Far from the origin, positions are too coarse to be exact.
        let gap = (point.distance(center(own)) - point.length() * 4.0 * f32::EPSILON) / width;
        let (from, to) = self.step.unwrap_or((own, own));
        let (start, line) = (center(from), center(to) - center(from));
        let along = (point - start).dot(line) / line.length_squared().max(f32::MIN_POSITIVE);
        let aside = point.distance(start + line * along.clamp(0.0, 1.0)) / width;
        let has_strayed = if from == to {
            own != to
        } else {
            aside > ASTRAY
        };
        let was_put_back = own != to && (self.has_landed || self.trip.is_none() && gap <= EXACTLY);
        if self.step.is_none() || has_strayed || was_put_back {
            self.forget();
            self.begin(own, own, map);
        } else if self.was_open && own != to && map.kind(to) != Kind::Floor {
            self.turn_back();
        }
        let is_there = self.step.is_some_and(|step| step.1 == own)
            && gap <= if self.has_landed { NEARLY } else { EXACTLY };
        if is_there {
            self.land();
        }
        is_there.then_some(own)
    }

    fn begin(&mut self, from: IVec2, to: IVec2, map: &NavMap) {
        (self.step, self.has_landed, self.is_returning) = (Some((from, to)), false, false);
        self.was_open = map.kind(to) == Kind::Floor;
    }
}

/// Whether one who stands on `cell` has arrived at `place`.
fn is_at(place: Vec3, cell: IVec2, me: &Settings, map: &NavMap) -> bool {
    let center = map.cell_to_world(cell);
    map.world_to_cell(place) == cell
        || center.xz().distance(place.xz()) <= me.stop_distance
            && map.has_line_of_sight(center, place)
}
