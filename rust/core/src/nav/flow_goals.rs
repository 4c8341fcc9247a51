//! The goals of a flow field, and the fields that have been worked out for them.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::flow::{FlowField, Job, Repair, is_off_the_map};
use super::level::{NavMap, Placement, WalkableArea};
use crate::base::pool;

const MOST_FIELDS: usize = 16;
/// A repair that visits more nodes than this goes on in the background.
const NODES_AT_ONCE: usize = 512;
/// So does the making of a whole field of more nodes than this.
const LARGEST_FIELD_AT_ONCE: u64 = 128 * 128;

/// A place in the form in which the user gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Cell(IVec2),
    Point2D(Vec3),
    Point3D(Vec3),
}

impl Place {
    fn on(self, map: &NavMap, placement: &Placement) -> Vec2 {
        match self {
            Self::Cell(cell) => map.cell_to_world(cell).xz(),
            Self::Point2D(point) | Self::Point3D(point) => {
                map.onto_floor(placement.to_map(point).xz())
            }
        }
    }
}

/// Goals that serve any grid and any size of body. Each field is worked out on first use.
#[derive(Default)]
pub struct FlowGoals {
    goals: Vec<Place>,
    edits: u64,
    /// Where the grid lay when the goals were set. From there on, they move with it.
    placement: Placement,
    is_attached: bool,
    flees: bool,
    tick: u64,
    /// There is one for each family of walkable areas.
    fields: Vec<Kept>,
}

struct Kept {
    field: FlowField,
    /// The count of edits to the goals that the field has seen.
    edits: u64,
    /// The goals have left their nodes, and the field has only been told where to.
    lags: bool,
    /// The repair that will replace the field, with the edits that it has seen.
    job: Option<(Job, u64)>,
    /// The last tick that the job has been told of.
    tick: Option<u64>,
}

impl Kept {
    fn start(&mut self, repair: Repair) {
        (self.job, self.tick) = (Some((Job::start(repair), self.edits)), None);
    }

    /// Takes the result of the job, if it is due.
    fn collect(&mut self, tick: u64, may_lag: bool) {
        let is_new_tick = self.tick.replace(tick).is_some_and(|last| last != tick);
        let Some((job, edits)) = &mut self.job else {
            return;
        };
        let edits = *edits;
        let field = match may_lag {
            true => is_new_tick.then(|| job.tick()).flatten(),
            false => self.job.take().and_then(|(job, _)| job.finish()),
        };
        if let Some(field) = field {
            let old = std::mem::replace(&mut self.field, field);
            (self.job, self.edits, self.lags) = (None, edits, false);
            // Freeing a large field takes longer than a tick of a thousand movers.
            pool::in_background(move || drop(old));
        }
    }
}

impl FlowGoals {
    pub fn goals(&self) -> &[Place] {
        &self.goals
    }

    /// Where the goals lie on `map`.
    pub fn points_on(&self, map: &NavMap) -> Vec<Vec2> {
        let placement = if self.is_attached {
            self.placement
        } else {
            map.placement()
        };
        self.goals.iter().map(|it| it.on(map, &placement)).collect()
    }

    pub fn set_goals(&mut self, goals: Vec<Place>) {
        self.edits += u64::from(self.goals != goals);
        (self.goals, self.is_attached) = (goals, false);
    }

    /// Has new goals move with `map` from now on. Without this call, they do from their first use.
    #[inline]
    pub fn attach_to(&mut self, map: &NavMap) {
        let placement = map.placement();
        if !(self.is_attached && placement.shares_coordinates_with(&self.placement)) {
            self.edits += u64::from(placement != self.placement);
            (self.placement, self.is_attached) = (placement, true);
        }
    }

    /// Whether the fields lead away from the goals.
    pub fn flees(&self) -> bool {
        self.flees
    }

    pub fn set_flees(&mut self, flees: bool) {
        if std::mem::replace(&mut self.flees, flees) != flees {
            self.fields.clear();
        }
    }

    /// The way for a body of `radius` at `point` to walk. `None` at the end, or without a way.
    pub fn direction(&mut self, map: &NavMap, radius: f32, point: Vec3) -> Option<Vec2> {
        let (placement, field) = (
            map.placement(),
            self.field_on(map, &map.walkable_area(radius)),
        );
        let way = field.direction(placement.to_map(point).xz(), map.fit(radius))?;
        Some(match placement.has_moved() {
            true => placement.flat_to_world(way).normalize_or_zero(),
            false => way,
        })
    }

    /// The neighbour to step to. `None` at the end, or without a way.
    pub fn next_cell(&mut self, map: &NavMap, radius: f32, cell: IVec2) -> Option<IVec2> {
        let numbering = map.style().numbering;
        let field = self.field_on(map, &map.walkable_area(radius));
        Some(numbering.from_lattice(field.next(numbering.to_lattice(cell))?))
    }

    /// The cost to the nearest goal, which is infinite when none can be reached.
    pub fn cost(&mut self, map: &NavMap, radius: f32, from: Place) -> f32 {
        let field = self.field_on(map, &map.walkable_area(radius));
        let node = match from {
            Place::Cell(cell) => Some(map.style().numbering.to_lattice(cell)),
            _ => field
                .walkable_area()
                .node_at(from.on(map, &map.placement())),
        };
        node.map_or(f32::INFINITY, |node| field.cost(node))
    }

    /// Tells the number of the tick, which paces the repairs behind [`Self::field_to_walk`].
    /// `tick` is called only while one is under way.
    pub fn set_tick(&mut self, tick: impl FnOnce() -> u64) {
        if self.fields.iter().any(|kept| kept.job.is_some()) {
            self.tick = tick();
        }
    }

    /// The field over one of the walkable areas of `map`, with every edit in it.
    pub fn field_on(&mut self, map: &NavMap, area: &Arc<WalkableArea>) -> &FlowField {
        self.field(map, area, false)
    }

    /// Like [`Self::field_on`], but a large field takes some ticks to make, and so does a large
    /// repair. Their number depends only on the work. Meanwhile the old field serves, or one that is
    /// not whole.
    pub fn field_to_walk(&mut self, map: &NavMap, area: &Arc<WalkableArea>) -> &FlowField {
        self.field(map, area, true)
    }

    fn field(&mut self, map: &NavMap, area: &Arc<WalkableArea>, may_lag: bool) -> &FlowField {
        self.attach_to(map);
        let points = || {
            let mut points =
                Vec::from_iter(self.goals.iter().map(|it| it.on(map, &self.placement)));
            // A goal that nobody can get to must not draw anyone away from the others.
            let is_on_the_map = |point: &Vec2| !is_off_the_map(map.cells(), *point);
            if !self.flees && points.iter().any(is_on_the_map) {
                points.retain(is_on_the_map);
            }
            points
        };
        let is_wanted = |kept: &Kept| kept.field.walkable_area().family() == area.family();
        let takes_ticks = may_lag && area.nodes().block().area() > LARGEST_FIELD_AT_ONCE;
        let anew = || Repair::anew(Arc::clone(area), &points(), self.flees);
        if let Some(index) = self.fields.iter().position(is_wanted) {
            let kept = &mut self.fields[index];
            kept.collect(self.tick, may_lag);
            if std::mem::replace(&mut kept.edits, self.edits) != self.edits {
                kept.lags = !kept.field.nudge(&points());
                if kept.lags {
                    kept.field.lag_behind(points());
                }
            }
            let is_edited = !Arc::ptr_eq(kept.field.walkable_area(), area);
            if kept.job.is_none() && kept.lags && takes_ticks {
                kept.start(anew());
            } else if kept.job.is_none() && !kept.lags && is_edited {
                let mut repair = Repair::new(&kept.field, Arc::clone(area), &points());
                match !may_lag || repair.work(NODES_AT_ONCE) {
                    true => kept.field = repair.finish(),
                    false => kept.start(repair),
                }
            }
            if takes_ticks || !kept.lags {
                return &self.fields[index].field;
            }
            self.fields.remove(index);
        }
        let mut kept = Kept {
            field: match takes_ticks {
                true => FlowField::new(Arc::clone(area), &points()),
                false => anew().finish(),
            },
            edits: self.edits,
            lags: false,
            job: None,
            tick: None,
        };
        if takes_ticks {
            kept.start(anew());
        }
        (self.fields).retain(|kept| kept.field.walkable_area().has_map());
        self.fields.truncate(MOST_FIELDS - 1);
        self.fields.insert(0, kept);
        &self.fields[0].field
    }
}
