//! The cells of a nav grid that a script sets, such as those under towers.

use glam::{IVec2, Vec2, Vec3Swizzles};
use godot::prelude::*;
use wits_core::nav::level::{Kind, NavMap, Override};

use super::NavGrid;
use crate::nav::MAX_LENGTH;
use crate::nav::cell::to_cell;
use crate::scene::{Declaration, Dimension, Result, check};

impl<D: Dimension> NavGrid<D> {
    pub(super) fn declare_overrides(class: &mut Declaration<Self>) {
        class.help(
            "Makes a cell [constant CELL_WALL], [constant CELL_PIT] or [constant CELL_FLOOR], \
             whatever a bake finds there. It acts at once, and lasts until [method \
             clear_cell_override]. A `cost` above 0 replaces what the cell costs to cross. Movers \
             and flow fields follow by themselves.\n\
             A wall with a `cost` is breakable. It is as solid as any other, but movers and flow \
             fields route through it at that cost. See [signal WitsMover{D}.path_blocked].",
        );
        class.method(
            "set_cell_override(cell, type, cost = 0.0)",
            Self::set_cell_override,
        );

        class.help("Gives a cell back to the bake. It does nothing to a cell without an override.");
        class.method("clear_cell_override(cell)", Self::clear_cell_override);

        class.help("Whether [method set_cell_override] has made the cell a wall with a cost.");
        class.question("is_cell_breakable(cell)", |it: &Self, cell| {
            (it.map()).is_some_and(|map| map.is_breakable(to_cell(cell)))
        });

        class.help("Whether the cell lies inside the baked grid.");
        class.question("has_cell(cell)", |it: &Self, cell| {
            (it.map()).is_some_and(|map| map.has_cell(to_cell(cell)))
        });

        class.help("Whether [method set_cell_override] holds for the cell.");
        class.question("has_cell_override(cell)", |it: &Self, cell| {
            (it.map()).is_some_and(|map| map.override_at(to_cell(cell)).is_some())
        });

        class.help(
            "Whether a body of `radius` would have no way between `from` and `to` if `cells` \
             were walls. `cells` is an array of Vector2i. `from` and `to` are global positions \
             or Vector2i cells. It changes nothing, so ask it before you build a tower. A way \
             through a breakable wall counts as a way. After an error, the answer is true.",
        );
        class.question(
            "would_block(cells, from, to, radius = 0.0)",
            |it: &Self, cells, from, to, radius| {
                let answer = it.would_block(cells, from, to, radius);
                it.base.or_refuse("would_block", answer).unwrap_or(true)
            },
        );
    }

    fn set_cell_override(&self, cell: Vector2i, kind: i64, cost: f64) -> Result {
        let kind = check::choice("type", kind, "CELL_", &[Kind::Floor, Kind::Pit, Kind::Wall])?;
        let cost = check::number("cost", cost, 0.0..=check::LARGEST)? as f32;
        let cost = (cost > 0.0).then_some(cost);
        let map = self.baked()?;
        let cell = cell_in(&map, "cell", cell)?;
        self.serve(map.with_override(cell, Some(Override { kind, cost })));
        self.outdate_side_level();
        Ok(())
    }

    fn clear_cell_override(&self, cell: Vector2i) -> Result {
        let map = self.baked()?;
        // A smaller bake may have left an override outside the grid.
        if map.override_at(to_cell(cell)).is_none() {
            cell_in(&map, "cell", cell)?;
        }
        self.serve(map.with_override(to_cell(cell), None));
        self.outdate_side_level();
        Ok(())
    }

    fn would_block(&self, cells: Variant, from: Variant, to: Variant, radius: f64) -> Result<bool> {
        let map = self.baked()?;
        let read = |(index, cell): (usize, Variant)| {
            let name = format!("cells[{index}]");
            let wrong = |_| check::wrong_type(&name, &cell, "a Vector2i cell");
            cell_in(&map, &name, cell.try_to().map_err(wrong)?)
        };
        let cells = check::array("cells", &cells)?;
        let cells = cells.iter_shared().enumerate().map(read);
        let cells = cells.collect::<Result<Vec<_>>>()?;
        let from = place_in::<D>(&map, "from", &from)?;
        let to = place_in::<D>(&map, "to", &to)?;
        let radius = check::number("radius", radius, 0.0..=MAX_LENGTH)? as f32;
        Ok(map.would_block(&cells, from, to, radius))
    }
}

pub(super) fn cell_in(map: &NavMap, name: &str, cell: Vector2i) -> Result<IVec2> {
    let fix = "Ask has_cell() first, or set wider bounds.";
    match map.has_cell(to_cell(cell)) {
        true => Ok(to_cell(cell)),
        false => Err(format!("{name} {cell} is outside the grid. {fix}")),
    }
}

fn place_in<D: Dimension>(map: &NavMap, name: &str, value: &Variant) -> Result<Vec2> {
    if let Ok(cell) = value.try_to() {
        return Ok(map.cell_to_world(cell_in(map, name, cell)?).xz());
    }
    let wanted = D::pick(
        "a Vector2 position or a Vector2i cell",
        "a Vector3 position or a Vector2i cell",
    );
    let wrong = |_| check::wrong_type(name, value, wanted);
    let point = check::point::<D>(name, value.try_to().map_err(wrong)?)?;
    Ok(map.placement().to_map(point).xz())
}
