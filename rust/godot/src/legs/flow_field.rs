//! `WitsFlowField`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::nav::flow::FlowField;
use wits_core::nav::level::{Footing, NavMap};

use super::dimension::{any_point, checked, complain, number, wrong_type};
use super::grid::convert::{from_cell, to_cell};
use super::level::GridSource;
use crate::space::{Space, Space2D, Space3D};

/// The way to the nearest goal from every cell of a grid, or the way from it.
///
/// One field serves any number of agents. Give it to movers with
/// [method WitsMover3D.follow_flow_field], or ask it for directions yourself. It works itself out
/// on first use, and again when the grid has changed or a goal has moved to another cell.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct WitsFlowField {
    /// A [WitsNavGrid2D], a [WitsNavGrid3D] or a [WitsGridPathfinder]. A field that only movers use
    /// can do without: it then spreads over the grid that each walks on.
    #[var(get, set)]
    grid: PhantomVar<Variant>,
    /// Leads away from the goals, to far places rather than into the nearest corner.
    #[var(get, set)]
    flee: PhantomVar<bool>,
    /// The radius, in world units, that this field's own methods allow for. Movers use theirs.
    #[var(get, set)]
    agent_radius: f64,
    flow: SharedFlow,
    base: Base<RefCounted>,
}

#[godot_api]
impl WitsFlowField {
    /// Sets the one goal: a Vector2 or Vector3 position, or a Vector2i cell. Calling it on every
    /// tick is cheap while the goal stays in its cell.
    #[func]
    fn set_goal(&self, goal: Variant) {
        self.replace_goals(Place::read("goal", &goal).map(|goal| vec![goal]));
    }

    /// Sets several goals, from an array or a packed array. Each agent is led to its nearest.
    #[func]
    fn set_goals(&self, goals: Variant) {
        let list = match goals.get_type() {
            VariantType::ARRAY => goals.try_to::<AnyArray>().ok(),
            _ => goals
                .try_to_relaxed::<VarArray>()
                .ok()
                .map(Array::upcast_any_array),
        };
        let list = list.ok_or_else(|| wrong_type("goals", &goals, "an array"));
        let read = |(index, goal)| Place::read(&format!("goals[{index}]"), &goal);
        self.replace_goals(
            list.and_then(|list| list.iter_shared().enumerate().map(read).collect()),
        );
    }

    /// The goals as they were given.
    #[func]
    fn get_goals(&self) -> VarArray {
        let flow = self.flow.borrow();
        flow.goals.iter().map(|goal| goal.to_variant()).collect()
    }

    /// The direction to walk in from a 2D position. Zero at the end, and where there is no way.
    #[func]
    fn get_direction_2d(&self, position: Vector2) -> Vector2 {
        self.direction::<Space2D>(position)
    }

    /// Like [method get_direction_2d], for a 3D position.
    #[func]
    fn get_direction_3d(&self, position: Vector3) -> Vector3 {
        self.direction::<Space3D>(position)
    }

    /// The neighbour to step to. It is `cell` itself at the end, and where there is no way.
    #[func]
    fn get_next_cell(&self, cell: Vector2i) -> Vector2i {
        let next = self.ask(|map, field| {
            let numbering = map.style().numbering;
            let next = field.next(numbering.to_lattice(to_cell(cell)))?;
            Some(from_cell(numbering.from_lattice(next)))
        });
        next.unwrap_or(cell)
    }

    /// The cost from a position or a cell to the nearest goal, or `INF` when none can be reached.
    /// A step costs 1, or √2 diagonally, times the cost of the cell that it enters.
    #[func]
    fn get_cost(&self, from: Variant) -> f64 {
        let place = Place::read("from", &from).map_err(|cause| complain(self.id(), cause));
        let cost = place.ok().and_then(|place| {
            self.ask(|map, field| match place {
                Place::Cell(cell) => Some(field.cost(map.style().numbering.to_lattice(cell))),
                _ => Some(field.cost(field.footing().node_at(place.on(map))?)),
            })
        });
        cost.map_or(f64::INFINITY, f64::from)
    }

    /// Whether a goal can be reached from a position or a cell.
    #[func]
    fn is_reachable(&self, from: Variant) -> bool {
        self.get_cost(from).is_finite()
    }

    #[func]
    fn get_grid(&self) -> Variant {
        let flow = self.flow.borrow();
        flow.grid
            .as_ref()
            .map_or_else(Variant::nil, GridSource::to_variant)
    }

    #[func]
    fn set_grid(&mut self, value: Variant) {
        let grid = GridSource::read(&value);
        if grid.is_none() && !value.is_nil() {
            let wanted = "a WitsNavGrid2D, a WitsNavGrid3D or a WitsGridPathfinder";
            return complain(self.id(), wrong_type("grid", &value, wanted));
        }
        let old = std::mem::replace(&mut self.flow.borrow_mut().grid, grid);
        drop(old);
    }

    #[func]
    fn get_flee(&self) -> bool {
        self.flow.borrow().flee
    }

    #[func]
    fn set_flee(&mut self, value: bool) {
        let mut flow = self.flow.borrow_mut();
        if std::mem::replace(&mut flow.flee, value) != value {
            flow.fields.clear();
        }
    }

    #[func]
    fn get_agent_radius(&self) -> f64 {
        self.agent_radius
    }

    #[func]
    fn set_agent_radius(&mut self, value: f64) {
        if number(self.id(), "agent_radius", value, 0.0, 1e6).is_some() {
            self.agent_radius = value;
        }
    }
}

impl WitsFlowField {
    pub(super) fn flow(&self) -> SharedFlow {
        Rc::clone(&self.flow)
    }

    fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    fn replace_goals(&self, goals: Result<Vec<Place>, String>) {
        match goals {
            Ok(goals) => {
                let mut flow = self.flow.borrow_mut();
                flow.edits += u64::from(flow.goals != goals);
                flow.goals = goals;
            }
            Err(cause) => complain(self.id(), cause),
        }
    }

    fn direction<S: Space>(&self, position: S::Vector) -> S::Vector {
        let direction = checked::<S>(self.id(), "position", position).and_then(|position| {
            let radius = self.agent_radius as f32;
            self.ask(|map, field| field.direction(position.xz(), map.fit(radius)))
        });
        let Vec2 { x, y } = direction.unwrap_or_default();
        S::from_core(Vec3::new(x, 0.0, y))
    }

    fn ask<T>(&self, question: impl FnOnce(&NavMap, &FlowField) -> Option<T>) -> Option<T> {
        let map = self
            .flow
            .borrow()
            .grid
            .as_ref()
            .and_then(|grid| grid.map(false));
        let Some(map) = map else {
            let mend = "Set grid to a nav grid that is baked, or a pathfinder that has cells.";
            complain(self.id(), format!("it has no cells to spread over. {mend}"));
            return None;
        };
        let mut flow = self.flow.borrow_mut();
        flow.asked_on = Some(Arc::clone(&map));
        question(
            &map,
            flow.field_on(&map, &map.footing(self.agent_radius as f32)),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Cell(IVec2),
    Flat(Vec3),
    Solid(Vec3),
}

impl Place {
    fn read(name: &str, value: &Variant) -> Result<Self, String> {
        match value.get_type() {
            VariantType::VECTOR2I => Ok(Self::Cell(to_cell(value.to()))),
            VariantType::VECTOR2 => Ok(Self::Flat(any_point(name, value)?.0)),
            VariantType::VECTOR3 => Ok(Self::Solid(any_point(name, value)?.0)),
            _ => Err(wrong_type(
                name,
                value,
                "a Vector2, a Vector3 or a Vector2i cell",
            )),
        }
    }

    fn to_variant(self) -> Variant {
        match self {
            Self::Cell(cell) => from_cell(cell).to_variant(),
            Self::Flat(point) => Space2D::from_core(point).to_variant(),
            Self::Solid(point) => Space3D::from_core(point).to_variant(),
        }
    }

    fn on(self, map: &NavMap) -> Vec2 {
        match self {
            Self::Cell(cell) => map.cell_to_world(cell).xz(),
            Self::Flat(point) | Self::Solid(point) => map.onto_floor(point.xz()),
        }
    }
}

pub(super) type SharedFlow = Rc<RefCell<Flow>>;

/// The part of a field that its movers hold.
#[derive(Default)]
pub(super) struct Flow {
    pub grid: Option<GridSource>,
    goals: Vec<Place>,
    edits: u64,
    flee: bool,
    /// One for each size of body, with the count of `edits` that it has seen.
    fields: Vec<(FlowField, u64)>,
    /// Keeps the map of a pathfinder from being made again for each question.
    asked_on: Option<Arc<NavMap>>,
}

impl Flow {
    pub fn has_goals(&self) -> bool {
        !self.goals.is_empty()
    }

    pub fn field_on(&mut self, map: &NavMap, footing: &Arc<Footing>) -> &FlowField {
        const MOST_FIELDS: usize = 16;
        let is_wanted = |(field, _): &(FlowField, u64)| Arc::ptr_eq(field.footing(), footing);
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
        let field = match self.flee {
            true => FlowField::away_from(Arc::clone(footing), &points()),
            false => FlowField::toward(Arc::clone(footing), &points()),
        };
        // A footing that only its field holds is from an earlier bake.
        (self.fields).retain(|(field, _)| Arc::strong_count(field.footing()) > 1);
        self.fields.truncate(MOST_FIELDS - 1);
        self.fields.insert(0, (field, self.edits));
        &self.fields[0].0
    }
}
