//! The methods of `WitsGridPathfinder` that read and edit cells.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{Grid, Region};

use super::GridPathfinder;
use crate::nav::cell::{from_cell, to_cell, to_region};
use crate::scene::{Declaration, Result, check};

/// A dictionary for each of this many cells takes about 600 MB.
const MAX_DESCRIBED_CELLS: usize = 1024 * 1024;

const NOT_UPDATED: &str = "the grid is not up to date. Call update() after changing region, \
                           offset, cell_size or cell_shape.";

impl GridPathfinder {
    pub(super) fn declare_cells(class: &mut Declaration<Self>) {
        class.help(
            "Applies a new [member region], [member offset], [member cell_size] or [member \
             cell_shape]. If one of them changed, every cell becomes free, clear, unoccupied and of weight 1.",
        );
        class.method("update()", |it: &Self| {
            if it.is_dirty.take() {
                it.replace_cells(it.blank_grid(it.region.get()));
            }
        });

        class.help("Returns `true` if [method update] must be called before the grid is used.");
        class.question("is_dirty()", |it: &Self| it.is_dirty.get());

        class.help("Removes every cell, and empties [member region].");
        class.method("clear()", |it: &Self| {
            it.region.take();
            it.replace_cells(it.blank_grid(Rect2i::default()));
        });

        class.help(
            "Replaces the whole grid by `rows`: arrays of equal length, with 0 for a free cell \
             and -1 for a wall. `rows[0][0]` is the cell at the position of [member region]. \
             Needs no [method update].",
        );
        class.method("set_cells(rows)", |it: &Self, rows: AnyArray| {
            it.set_cells(&rows)
                .map_err(|mistake| format!("set_cells: {mistake}."))
        });

        class.help("Returns `true` if the cell (`x`, `y`) is in [member region].");
        class.question("is_in_bounds(x, y)", |it: &Self, x: i64, y: i64| {
            let cell = x.try_into().ok().zip(y.try_into().ok());
            cell.is_some_and(|(x, y)| to_region(it.region.get()).contains(IVec2::new(x, y)))
        });

        class.help("Returns `true` if the cell is in [member region].");
        class.question("is_in_boundsv(id)", |it: &Self, id| {
            to_region(it.region.get()).contains(to_cell(id))
        });

        class.help("Makes a cell a wall, or free again.");
        class.method(
            "set_point_solid(id, solid = true)",
            |it: &Self, id, solid| {
                it.cell(id).map(|cell| {
                    it.edit(Region::new(cell, IVec2::ONE), |grid| {
                        grid.set_solid(cell, solid)
                    })
                })
            },
        );

        class.help("Returns `true` if the cell is a wall.");
        class.question("is_point_solid(id)", |it: &Self, id| {
            it.cell(id).map(|cell| it.grid.borrow().is_solid(cell))
        });

        class.help(
            "Makes every cell of `region` a wall, or free again. Cells outside the grid are \
             ignored.",
        );
        class.method(
            "fill_solid_region(region, solid = true)",
            |it: &Self, region, solid| {
                it.area(region)
                    .map(|area| it.edit(area, |grid| grid.fill_solid(area, solid)))
            },
        );

        class.help(
            "Sets what a step into the cell is multiplied by: 0 or more. Use 0.5 for a road, 3 \
             for mud.",
        );
        class.method(
            "set_point_weight_scale(id, weight_scale)",
            |it: &Self, id, weight| {
                let cell = it.cell(id)?;
                check_weight(weight).map(|weight| {
                    it.edit(Region::new(cell, IVec2::ONE), |grid| {
                        grid.set_weight(cell, weight)
                    })
                })
            },
        );

        class.help("Returns the weight of the cell.");
        class.question("get_point_weight_scale(id)", |it: &Self, id| {
            it.cell(id)
                .map(|cell| f64::from(it.grid.borrow().weight(cell)))
        });

        class
            .help("Sets the weight of every cell of `region`. Cells outside the grid are ignored.");
        class.method(
            "fill_weight_scale_region(region, weight_scale)",
            |it: &Self, region, weight| {
                let area = it.area(region)?;
                check_weight(weight)
                    .map(|weight| it.edit(area, |grid| grid.fill_weight(area, weight)))
            },
        );

        class.help(
            "Returns where the cell lies, by [member offset], [member cell_size] and the cells' \
             shape.",
        );
        class.question("get_point_position(id)", |it: &Self, id| {
            it.cell(id).map(|cell| it.layout.get().position(cell))
        });

        class.help(
            "Returns `id`, `position`, `solid` and `weight_scale` for each cell of `region`, row \
             by row.",
        );
        class.question("get_point_data_in_region(region)", Self::describe_cells);

        class.help(
            "Returns the bytes that the cells, the data derived from them and the searches' \
             scratch take.",
        );
        class.question("get_memory_usage()", |it: &Self| {
            let spare = it.spare_path.borrow().cells.capacity() * size_of::<IVec2>();
            (it.grid.borrow().bytes() + spare) as i64
        });
    }

    /// The cell, if the grid is up to date and holds it.
    #[inline]
    pub(super) fn cell(&self, id: Vector2i) -> Result<IVec2> {
        match !self.is_dirty.get() && self.grid.borrow().region().contains(to_cell(id)) {
            true => Ok(to_cell(id)),
            false => Err(self.explain_missing(id)),
        }
    }

    #[cold]
    fn explain_missing(&self, id: Vector2i) -> String {
        let region = self.grid.borrow().region();
        if self.is_dirty.get() {
            return NOT_UPDATED.into();
        }
        if region.is_empty() {
            let fix = "Set region and call update().";
            return format!("cell {id} is out of bounds: the grid has no cells. {fix}");
        }
        let (first, last) = (from_cell(region.origin), from_cell(region.end() - 1));
        let fix = format!("Use a cell from {first} to {last}, or ask is_in_boundsv() first.");
        format!("cell {id} is out of bounds. {fix}")
    }

    /// The part of `rect` that is in the grid.
    fn area(&self, rect: Rect2i) -> Result<Region> {
        if rect.size.x < 0 || rect.size.y < 0 {
            return Err(format!(
                "the region {rect} has a negative size. Pass region.abs()."
            ));
        }
        match self.is_dirty.get() {
            true => Err(NOT_UPDATED.into()),
            false => Ok(to_region(rect).intersection(self.grid.borrow().region())),
        }
    }

    fn describe_cells(&self, region: Rect2i) -> Result<Array<VarDictionary>> {
        let (area, grid, layout) = (self.area(region)?, self.grid.borrow(), self.layout.get());
        if area.len() > MAX_DESCRIBED_CELLS {
            let fix = format!("Ask for at most {MAX_DESCRIBED_CELLS} (1024 x 1024) in one call.");
            return Err(format!(
                "cannot describe {} cells at once. {fix}",
                area.len()
            ));
        }
        // The dictionaries share these, which would otherwise be much of their size.
        let [id, position, solid, weight] =
            ["id", "position", "solid", "weight_scale"].map(|key| key.to_variant());
        let describe = |cell| {
            vdict! {
                &id => from_cell(cell),
                &position => layout.position(cell),
                &solid => grid.is_solid(cell),
                &weight => grid.weight(cell),
            }
        };
        Ok(area.cells().map(describe).collect())
    }

    fn replace_cells(&self, grid: Grid) {
        self.grid.replace(grid);
        self.marks.borrow_mut().clear();
    }

    /// The size of `rect` has been checked.
    fn blank_grid(&self, rect: Rect2i) -> Grid {
        let mut grid = Grid::new(to_region(rect), self.topology()).unwrap_or_default();
        grid.set_metric(self.grid.borrow().metric());
        grid
    }

    fn set_cells(&self, rows: &AnyArray) -> Result {
        let first_row = rows.get(0).map(|row| read_row(0, &row)).transpose()?;
        let width = first_row.map_or(0, |row| row.len());
        let size = [width, rows.len()].map(|side| i32::try_from(side).unwrap_or(i32::MAX));
        let rect = Rect2i::new(self.region.get().position, Vector2i::from_array(size));
        let verdict = to_region(rect).check();
        verdict.map_err(|why| format!("the grid cannot be {}: {why}", rect.size))?;
        let mut grid = self.blank_grid(rect);
        for (y, row) in rows.iter_shared().enumerate() {
            let row = read_row(y, &row)?;
            if row.len() != width {
                let cause = format!("row {y} has {} cells, but row 0 has {width}", row.len());
                return Err(format!("{cause}. Make all rows equally long"));
            }
            for (x, &value) in row.iter().enumerate() {
                if value == -1.0 {
                    grid.set_solid(
                        to_cell(rect.position) + IVec2::new(x as i32, y as i32),
                        true,
                    );
                } else if value != 0.0 {
                    let found = match value.is_nan() {
                        true => "not a number".into(),
                        false => value.to_string(),
                    };
                    let fix = "Use 0 for a free cell and -1 for a wall";
                    return Err(format!("rows[{y}][{x}] is {found}. {fix}"));
                }
            }
        }
        self.region.set(rect);
        self.is_dirty.set(false);
        self.replace_cells(grid);
        Ok(())
    }
}

fn check_weight(weight: f64) -> Result<f32> {
    if weight > f32::MAX.into() {
        let fix = "To block a cell, call set_point_solid().";
        return Err(format!("weight_scale cannot be {weight:?}. {fix}"));
    }
    check::number("weight_scale", weight, check::ZERO_OR_MORE).map(|weight| weight as f32)
}

/// Anything but a number becomes NaN.
fn read_row(y: usize, row: &Variant) -> Result<Vec<f64>> {
    // `try_to` would turn anything into a packed array, so the type decides.
    match row.get_type() {
        VariantType::PACKED_INT32_ARRAY => {
            let row = row.to::<PackedInt32Array>();
            Ok(row.as_slice().iter().map(|&n| n.into()).collect())
        }
        VariantType::PACKED_INT64_ARRAY => {
            let row = row.to::<PackedInt64Array>();
            Ok(row.as_slice().iter().map(|&n| n as f64).collect())
        }
        VariantType::ARRAY => {
            let read = |value| check::number_in(&value).unwrap_or(f64::NAN);
            Ok(row.to::<AnyArray>().iter_shared().map(read).collect())
        }
        other => {
            let fix = "Use an array of 0 and -1 for each row";
            Err(format!(
                "row {y} is of type {}. {fix}",
                check::type_name(other)
            ))
        }
    }
}
