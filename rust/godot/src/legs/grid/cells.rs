//! The methods of `WitsGridPathfinder` that read and edit cells.

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{Grid, Region};

use super::WitsGridPathfinder;
use super::convert::{from_cell, number, to_cell, to_region, type_name};
use crate::report;

/// A dictionary for each of this many cells takes about 2 GB.
const MAX_DESCRIBED_CELLS: usize = 2048 * 2048;

#[godot_api(secondary)]
impl WitsGridPathfinder {
    /// Applies a new [member region], [member offset], [member cell_size] or [member cell_shape].
    /// If one of them changed, every cell becomes free and of weight 1.
    #[func]
    fn update(&mut self) {
        if self.is_dirty {
            self.set_grid(self.blank_grid(self.wanted_region));
        }
    }

    /// Returns `true` if [method update] must be called before the grid is used.
    #[func]
    fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    /// Removes every cell, and empties [member region].
    #[func]
    fn clear(&mut self) {
        self.wanted_region = Rect2i::default();
        self.grid = self.blank_grid(self.wanted_region);
    }

    /// Replaces the whole grid by `rows`: arrays of equal length, with 0 for a free cell and -1 for
    /// a wall. `rows[0][0]` is the cell at the position of [member region]. Needs no [method update].
    #[func]
    fn set_cells(&mut self, rows: AnyArray) {
        match self.read_grid(&rows) {
            Ok(grid) => self.set_grid(grid),
            Err(mistake) => self.error(format!("set_cells: {mistake}.")),
        }
    }

    /// Returns `true` if the cell (`x`, `y`) is in [member region].
    #[func]
    fn is_in_bounds(&self, x: i64, y: i64) -> bool {
        matches!((x.try_into(), y.try_into()), (Ok(x), Ok(y)) if self.is_in_boundsv(Vector2i::new(x, y)))
    }

    /// Returns `true` if the cell is in [member region].
    #[func]
    fn is_in_boundsv(&self, id: Vector2i) -> bool {
        to_region(self.wanted_region).contains(to_cell(id))
    }

    /// Makes a cell a wall, or free again.
    #[func]
    fn set_point_solid(&mut self, id: Vector2i, #[opt(default = true)] solid: bool) {
        if let Some(cell) = self.checked(id) {
            self.grid.set_solid(cell, solid);
        }
    }

    /// Returns `true` if the cell is a wall.
    #[func]
    fn is_point_solid(&self, id: Vector2i) -> bool {
        self.checked(id)
            .is_some_and(|cell| self.grid.is_solid(cell))
    }

    /// Makes every cell of `region` a wall, or free again. Cells outside the grid are ignored.
    #[func]
    fn fill_solid_region(&mut self, region: Rect2i, #[opt(default = true)] solid: bool) {
        if let Some(area) = self.checked_area(region) {
            self.grid.fill_solid(area, solid);
        }
    }

    /// Sets what a step into the cell is multiplied by: 0 or more. Use 0.5 for a road, 3 for mud.
    #[func]
    fn set_point_weight_scale(&mut self, id: Vector2i, weight_scale: f64) {
        if let Some(cell) = self
            .checked(id)
            .filter(|_| self.accepts_weight(weight_scale))
        {
            self.grid.set_weight(cell, weight_scale as f32);
        }
    }

    /// Returns the weight of the cell.
    #[func]
    fn get_point_weight_scale(&self, id: Vector2i) -> f64 {
        self.checked(id)
            .map_or(0.0, |cell| self.grid.weight(cell).into())
    }

    /// Sets the weight of every cell of `region`. Cells outside the grid are ignored.
    #[func]
    fn fill_weight_scale_region(&mut self, region: Rect2i, weight_scale: f64) {
        if let Some(area) = self
            .checked_area(region)
            .filter(|_| self.accepts_weight(weight_scale))
        {
            self.grid.fill_weight(area, weight_scale as f32);
        }
    }

    /// Returns where the cell lies, by [member offset], [member cell_size] and the cells' shape.
    #[func]
    fn get_point_position(&self, id: Vector2i) -> Vector2 {
        self.checked(id)
            .map_or(Vector2::ZERO, |cell| self.position(cell))
    }

    /// Returns `id`, `position`, `solid` and `weight_scale` for each cell of `region`, row by row.
    #[func]
    fn get_point_data_in_region(&self, region: Rect2i) -> Array<VarDictionary> {
        let area = self.checked_area(region).unwrap_or_default();
        if area.len() > MAX_DESCRIBED_CELLS {
            self.error(format!(
                "cannot describe {} cells at once. Ask for at most {MAX_DESCRIBED_CELLS}.",
                area.len()
            ));
            return Array::new();
        }
        let describe = |cell| {
            vdict! {
                "id" => from_cell(cell),
                "position" => self.position(cell),
                "solid" => self.grid.is_solid(cell),
                "weight_scale" => self.grid.weight(cell),
            }
        };
        area.cells().map(describe).collect()
    }

    /// Returns the bytes that the cells, the data derived from them and the searches' scratch take.
    #[func]
    fn get_memory_usage(&self) -> i64 {
        (self.grid.bytes() + self.last_path.cells.capacity() * size_of::<IVec2>()) as i64
    }
}

impl WitsGridPathfinder {
    /// Whether the grid can be used. Reports it when it cannot.
    pub(super) fn is_ready(&self) -> bool {
        if self.is_dirty {
            self.error("the grid is not up to date. Call update() after changing region, offset, cell_size or cell_shape.");
        }
        !self.is_dirty
    }

    /// The cell, if the grid is ready and holds it. Reports it otherwise.
    #[inline]
    pub(super) fn checked(&self, id: Vector2i) -> Option<IVec2> {
        let cell = to_cell(id);
        if !self.is_dirty && self.grid.region().contains(cell) {
            return Some(cell);
        }
        self.report_outside(id);
        None
    }

    #[cold]
    fn report_outside(&self, id: Vector2i) {
        let region = self.grid.region();
        if !self.is_ready() {
        } else if region.is_empty() {
            self.error(format!(
                "cell {id} is out of bounds: the grid has no cells. Set region and call update()."
            ));
        } else {
            let (first, last) = (from_cell(region.origin), from_cell(region.end() - 1));
            self.error(format!("cell {id} is out of bounds. Use a cell from {first} to {last}, or ask is_in_boundsv() first."));
        }
    }

    fn checked_area(&self, rect: Rect2i) -> Option<Region> {
        if rect.size.x < 0 || rect.size.y < 0 {
            self.error(format!(
                "the region {rect} has a negative size. Pass region.abs()."
            ));
            return None;
        }
        self.is_ready()
            .then(|| to_region(rect).intersection(self.grid.region()))
    }

    fn accepts_weight(&self, weight: f64) -> bool {
        if weight > f32::MAX.into() {
            self.error(format!(
                "weight_scale cannot be {weight:?}. To block a cell, call set_point_solid()."
            ));
            return false;
        }
        weight >= 0.0 || report::in_range(&self.base(), "weight_scale", weight, 0.0, f64::INFINITY)
    }

    /// `rect` has passed `accepts_region`.
    fn blank_grid(&self, rect: Rect2i) -> Grid {
        let mut grid = Grid::new(to_region(rect), self.topology()).unwrap_or_default();
        grid.set_metric(self.grid.metric());
        grid
    }

    fn read_grid(&self, rows: &AnyArray) -> Result<Grid, String> {
        let width = rows
            .get(0)
            .map_or(Ok(0), |row| read_row(0, &row).map(|row| row.len()))?;
        let size = [width, rows.len()].map(|side| i32::try_from(side).unwrap_or(i32::MAX));
        let rect = Rect2i::new(self.wanted_region.position, Vector2i::from_array(size));
        let region = to_region(rect);
        region
            .check()
            .map_err(|why| format!("the grid cannot be {}: {why}", rect.size))?;
        let mut grid = self.blank_grid(rect);
        for (y, row) in rows.iter_shared().enumerate() {
            let row = read_row(y, &row)?;
            if row.len() != width {
                let found = row.len();
                return Err(format!(
                    "row {y} has {found} cells, but row 0 has {width}. Make all rows equally long"
                ));
            }
            for (x, &value) in row.iter().enumerate() {
                if value == -1.0 {
                    grid.set_solid(region.origin + IVec2::new(x as i32, y as i32), true);
                } else if value != 0.0 {
                    let found = if value.is_nan() {
                        "not a number".into()
                    } else {
                        value.to_string()
                    };
                    return Err(format!(
                        "rows[{y}][{x}] is {found}. Use 0 for a free cell and -1 for a wall"
                    ));
                }
            }
        }
        Ok(grid)
    }
}

/// Anything but a number becomes NaN.
fn read_row(y: usize, row: &Variant) -> Result<Vec<f64>, String> {
    // `try_to` would turn anything into a packed array, so the type decides.
    match row.get_type() {
        VariantType::PACKED_INT32_ARRAY => Ok(row
            .to::<PackedInt32Array>()
            .as_slice()
            .iter()
            .map(|&n| n.into())
            .collect()),
        VariantType::PACKED_INT64_ARRAY => Ok(row
            .to::<PackedInt64Array>()
            .as_slice()
            .iter()
            .map(|&n| n as f64)
            .collect()),
        VariantType::ARRAY => Ok(row
            .to::<AnyArray>()
            .iter_shared()
            .map(|value| number(&value).unwrap_or(f64::NAN))
            .collect()),
        _ => Err(format!(
            "row {y} is of type {}. Use an array of 0 and -1 for each row",
            type_name(row)
        )),
    }
}
