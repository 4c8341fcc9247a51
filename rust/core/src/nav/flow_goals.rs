//! The goals of a flow field, and the fields that have been worked out for them.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::flow::FlowField;
use super::level::{NavMap, WalkableArea};

const MOST_FIELDS: usize = 16;

/// A place in the form in which the user gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Cell(IVec2),
    Point2D(Vec3),
    Point3D(Vec3),
}

impl Place {
    fn on(self, map: &NavMap) -> Vec2 {
        match self {
            Self::Cell(cell) => map.cell_to_world(cell).xz(),
            Self::Point2D(point) | Self::Point3D(point) => map.onto_floor(point.xz()),
        }
    }
}

/// Goals that serve any grid and any size of body. Each field is worked out on first use.
#[derive(Default)]
pub struct FlowGoals {
    goals: Vec<Place>,
    edits: u64,
    flees: bool,
    /// There is one for each walkable area, with the count of `edits` that it has seen.
    fields: Vec<(FlowField, u64)>,
}

impl FlowGoals {
    pub fn goals(&self) -> &[Place] {
        &self.goals
    }

    pub fn set_goals(&mut self, goals: Vec<Place>) {
        self.edits += u64::from(self.goals != goals);
        self.goals = goals;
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
        self.field_on(map, &map.walkable_area(radius))
            .direction(point.xz(), map.fit(radius))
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
            _ => field.walkable_area().node_at(from.on(map)),
        };
        node.map_or(f32::INFINITY, |node| field.cost(node))
    }

    /// The field over one of the walkable areas of `map`.
    pub fn field_on(&mut self, map: &NavMap, area: &Arc<WalkableArea>) -> &FlowField {
        let is_wanted = |(field, _): &(FlowField, u64)| Arc::ptr_eq(field.walkable_area(), area);
        let points = || {
            self.goals
                .iter()
                .map(|goal| goal.on(map))
                .collect::<Vec<_>>()
        };
        if let Some(index) = self.fields.iter().position(is_wanted) {
            let (field, seen) = &mut self.fields[index];
            if std::mem::replace(seen, self.edits) == self.edits || field.nudge(&points()) {
                return &self.fields[index].0;
            }
            self.fields.remove(index);
        }
        let field = match self.flees {
            true => FlowField::away_from(Arc::clone(area), &points()),
            false => FlowField::toward(Arc::clone(area), &points()),
        };
        // An area that only its field holds is from an earlier bake.
        self.fields
            .retain(|(field, _)| Arc::strong_count(field.walkable_area()) > 1);
        self.fields.truncate(MOST_FIELDS - 1);
        self.fields.insert(0, (field, self.edits));
        &self.fields[0].0
    }
}
