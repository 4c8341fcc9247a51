//! `WitsFlowField`.

use std::cell::{Cell, RefCell, RefMut};

use glam::Vec3;
use godot::prelude::*;
use wits_core::nav::flow_goals::{FlowGoals, Place};
use wits_core::nav::level::NavMap;

use super::cell::{from_cell, to_cell};
use super::{GridSource, MAX_LENGTH};
use crate::scene::{self, Base, Class, Declaration, Dim2, Dim3, Dimension, Result, check, rule};

#[derive(Default)]
pub struct FlowField {
    base: Base,
    grid: RefCell<Option<GridSource>>,
    flow: RefCell<FlowGoals>,
    agent_radius: Cell<f64>,
}

impl Class for FlowField {
    const NAME: &str = "WitsFlowField";
    const PARENT: &str = "RefCounted";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "The way to the nearest goal from every cell of a grid, or the way from it.\n\
             One field serves any number of agents. Give it to movers with [method \
             WitsMover3D.follow_flow_field], or ask it for directions yourself. It works itself \
             out on first use, and again when a goal has moved to another cell. When cells \
             change, it repairs only the part that they affect.",
        );
        declare_settings(class);
        declare_methods(class);
    }
}

fn declare_settings(class: &mut Declaration<FlowField>) {
    class.help(
        "A [WitsNavGrid2D], a [WitsNavGrid3D] or a [WitsGridPathfinder]. A field that only \
         movers use can do without: it then spreads over the grid that each walks on.",
    );
    let get = |it: &FlowField| {
        it.grid()
            .map_or_else(Variant::nil, |grid| grid.to_variant())
    };
    class.property("grid", rule::any().unexported(), get, FlowField::set_grid);

    class.help("Leads away from the goals, to far places rather than into the nearest corner.");
    class.property(
        "flee",
        rule::any().unexported(),
        |it| it.flow.borrow().flees(),
        |it, flees| it.flow.borrow_mut().set_flees(flees),
    );

    class.help(
        "The radius, in world units, that this field's own methods allow for. Movers use theirs.",
    );
    let radius = rule::number(0.0, 0.0..=MAX_LENGTH).unexported();
    class.setting("agent_radius", |it| &it.agent_radius, radius);
}

fn declare_methods(class: &mut Declaration<FlowField>) {
    class.help(
        "Sets the one goal: a Vector2 or Vector3 position, or a Vector2i cell. Calling it on \
         every tick is cheap while the goal stays in its cell.",
    );
    class.method("set_goal(goal)", |it: &FlowField, goal: Variant| {
        read_place("goal", &goal).map(|goal| it.flow.borrow_mut().set_goals(vec![goal]))
    });

    class.help(
        "Sets several goals, from an array or a packed array. Each agent is led to its nearest.",
    );
    class.method("set_goals(goals)", FlowField::set_goals);

    class.help("The goals as they were given.");
    class.question("get_goals()", |it: &FlowField| -> VarArray {
        it.flow.borrow().goals().iter().map(write_place).collect()
    });

    class.help(
        "The direction to walk in from a 2D position. Zero at the end, and where there is no \
         way.",
    );
    class.question("get_direction_2d(position)", FlowField::direction::<Dim2>);

    class.help("Like [method get_direction_2d], for a 3D position.");
    class.question("get_direction_3d(position)", FlowField::direction::<Dim3>);

    class.help(
        "The neighbour to step to. It is `cell` itself at the end, and where there is no way.",
    );
    class.question("get_next_cell(cell)", |it: &FlowField, cell: Vector2i| {
        let next = it.ask(|flow, map, radius| flow.next_cell(map, radius, to_cell(cell)));
        it.base.or_report(next).flatten().map_or(cell, from_cell)
    });

    class.help(
        "The cost from a position or a cell to the nearest goal, or `INF` when none can be \
         reached. A step costs 1, or √2 diagonally, times the cost of the cell that it enters.",
    );
    class.question("get_cost(from)", |it: &FlowField, from: Variant| {
        it.base
            .or_report(it.cost(&from))
            .map_or(f64::INFINITY, f64::from)
    });

    class.help("Whether a goal can be reached from a position or a cell.");
    class.question("is_reachable(from)", |it: &FlowField, from: Variant| {
        it.cost(&from).map(f32::is_finite)
    });
}

impl FlowField {
    /// The goals, and the fields that lead to them.
    pub fn flow_for_movers(&self) -> RefMut<'_, FlowGoals> {
        let mut flow = self.flow.borrow_mut();
        flow.set_tick(scene::physics_ticks);
        flow
    }

    pub fn grid(&self) -> Option<GridSource> {
        self.grid.borrow().clone()
    }

    fn set_grid(&self, value: Variant) -> Result {
        let grid = GridSource::read(&value);
        if grid.is_none() && !value.is_nil() {
            let wanted = "a WitsNavGrid2D, a WitsNavGrid3D or a WitsGridPathfinder";
            return Err(check::wrong_type("grid", &value, wanted));
        }
        // The old grid may have a script, which runs when its last reference goes.
        let old = self.grid.replace(grid).map(|old| old.to_variant());
        self.attach_goals();
        crate::engine::drop_values(Vec::from_iter(old));
        Ok(())
    }

    fn attach_goals(&self) {
        if let Some(map) = self.grid().and_then(|grid| grid.placed_map()) {
            self.flow.borrow_mut().attach_to(&map);
        }
    }

    fn set_goals(&self, goals: Variant) -> Result {
        let read = |(index, goal)| read_place(&format!("goals[{index}]"), &goal);
        let goals = check::array("goals", &goals)?;
        let goals = goals
            .iter_shared()
            .enumerate()
            .map(read)
            .collect::<Result<_>>()?;
        self.flow.borrow_mut().set_goals(goals);
        self.attach_goals();
        Ok(())
    }

    fn direction<D: Dimension>(&self, position: D::Vector) -> Result<D::Vector> {
        let position = check::point::<D>("position", position)?;
        let way = self.ask(|flow, map, radius| flow.direction(map, radius, position))?;
        Ok(D::from_core(
            way.map_or(Vec3::ZERO, |way| Vec3::new(way.x, 0.0, way.y)),
        ))
    }

    fn cost(&self, from: &Variant) -> Result<f32> {
        let from = read_place("from", from)?;
        self.ask(|flow, map, radius| flow.cost(map, radius, from))
    }

    fn ask<T>(&self, question: impl FnOnce(&mut FlowGoals, &NavMap, f32) -> T) -> Result<T> {
        const NO_CELLS: &str = "it has no cells to spread over. Set grid to a nav grid that is \
                                baked, or a pathfinder that has cells.";
        let map = self
            .grid
            .borrow()
            .as_ref()
            .and_then(|grid| grid.placed_map().or_else(|| grid.map(false)));
        let (map, radius) = (map.ok_or(NO_CELLS)?, self.agent_radius.get() as f32);
        Ok(question(&mut self.flow.borrow_mut(), &map, radius))
    }
}

fn read_place(name: &str, value: &Variant) -> Result<Place> {
    match value.get_type() {
        VariantType::VECTOR2I => Ok(Place::Cell(to_cell(value.to()))),
        VariantType::VECTOR2 => check::any_point(name, value).map(Place::Point2D),
        VariantType::VECTOR3 => check::any_point(name, value).map(Place::Point3D),
        _ => Err(check::wrong_type(
            name,
            value,
            "a Vector2, a Vector3 or a Vector2i cell",
        )),
    }
}

fn write_place(place: &Place) -> Variant {
    match *place {
        Place::Cell(cell) => from_cell(cell).to_variant(),
        Place::Point2D(point) => Dim2::from_core(point).to_variant(),
        Place::Point3D(point) => Dim3::from_core(point).to_variant(),
    }
}
