//! Baking a whole level, at once or spread over ticks.

use std::rc::Rc;
use std::sync::Arc;

use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, SpreadBake, Style};

use super::NavGrid;
use super::class::Options;
use super::level::Level;
use super::sources::Solids;
use super::system::Region;
use super::tile_layer;
use crate::engine;
use crate::scene::{Dimension, Result};

/// Whole tiles may close this share of the open ground without a warning.
const MOST_GROUND_CLOSED: f32 = 0.1;

/// A whole bake that is under way.
pub struct Spread {
    pub level: Rc<Level>,
    style: Style,
    bake: SpreadBake,
    ground_closed: f32,
}

/// A level, and the cells to read of it.
struct Plan {
    level: Rc<Level>,
    layout: (Lattice, Style),
    block: Block,
}

impl<D: Dimension> NavGrid<D> {
    /// The first mistake that a bake would meet.
    pub(super) fn check_level(&self) -> Result {
        let (level, solids) = self.find_level()?;
        let survey = self.survey(&level)?;
        let (lattice, _) = survey.layout(None)?;
        if !solids.has_unbuilt_csg() {
            survey.extent(&lattice, &solids)?;
        }
        survey.check_names()
    }

    /// Whether the level now covers cells that `map` lacks.
    pub(super) fn sticks_out_of(&self, map: &NavMap) -> bool {
        let sticks_out = |block: Block| block.intersection(map.cells().block()) != block;
        self.plan().is_ok_and(|plan| sticks_out(plan.block))
    }

    /// Reads before physics has caught up, and notes what it saw. Runs scripts.
    pub(super) fn read_whole_now(&self) -> Result {
        let mut plan = self.plan()?;
        let maps = Vec::from_iter(
            plan.level
                .sources
                .borrow()
                .maps::<D>()
                .map(|it| it.instance_id()),
        );
        let scripted = Vec::from_iter(maps.into_iter().filter(|id| tile_layer::is_scripted(*id)));
        if !scripted.is_empty() {
            for layer in scripted {
                engine::call(layer, "update_internals", &[]);
            }
            plan = self.plan()?;
        }
        self.read_whole(&plan)?;
        if !godot::init::is_editor_hint() {
            let survey = self.survey(&plan.level)?;
            let fingerprint = survey.into_fingerprint(plan.layout, plan.block)?;
            self.baking.borrow_mut().fingerprint = Some(fingerprint);
        }
        Ok(())
    }

    /// Reads what [`Self::read_whole_now`] has not read, or has changed since. Runs scripts.
    pub(super) fn read_whole_settled(&self) -> Result {
        let plan = self.plan()?;
        let old = self.baking.borrow_mut().fingerprint.take();
        let is_current = |map: &Arc<NavMap>| (*map.cells().lattice(), map.style()) == plan.layout;
        let Some(old) = old.filter(|_| self.map().as_ref().is_some_and(is_current)) else {
            return self.read_whole(&plan);
        };
        let new = (self.survey(&plan.level)?).into_fingerprint(plan.layout, plan.block)?;
        let changes = new.changes_since(&old);
        let Some(changes) = changes.filter(|it| it.len() < new.squares.len()) else {
            return self.read_whole(&plan);
        };
        let survey = self.survey(&plan.level)?;
        self.adopt(&plan.level);
        for &block in &changes {
            let (cells, _) = survey.read(plan.layout, block)?;
            self.serve(self.map().and_then(|map| map.patched(&cells)));
        }
        if let Some(map) = self.map().filter(|_| !changes.is_empty()) {
            let ground_closed = self.baking.borrow().ground_closed;
            let warning = self.find_warning(&plan.level, map.cells(), ground_closed);
            self.baking.borrow_mut().warning = warning;
        }
        self.read_terrain(&plan.level, None)
    }

    /// A bake that is under way ends first, so that frequent calls cannot keep all from ending.
    pub(super) fn start_spread(&self) -> Result {
        if self.baking.borrow().spread.is_some() {
            self.baking.borrow_mut().is_queued = true;
            return Ok(());
        }
        let Plan {
            level,
            layout: (lattice, style),
            block,
        } = self.plan()?;
        let baking = &mut *self.baking.borrow_mut();
        (baking.transforms, baking.fingerprint) = (level.anchors.transforms::<D>(), None);
        baking.spread = Some(Spread {
            level,
            style,
            bake: SpreadBake::new(lattice, block, self.cells_per_tick.get() as u32),
            ground_closed: 0.0,
        });
        Ok(())
    }

    /// Reads this tick's share of a spread bake, and returns its progress.
    pub(super) fn advance_spread(&self) -> Result<Option<f64>> {
        let Some(mut spread) = self.baking.borrow_mut().spread.take() else {
            return Ok(None);
        };
        let blocks = spread.bake.tick();
        spread.ground_closed += self.read_blocks(&mut spread, blocks)?;
        let progress = spread.bake.progress();
        if progress < 1.0 {
            self.baking.borrow_mut().spread = Some(spread);
            return Ok(Some(progress));
        }
        let read = (spread.bake.into_cells(), spread.ground_closed);
        self.finish(&spread.level, read, spread.style);
        self.read_terrain(&spread.level, None)?;
        if std::mem::take(&mut self.baking.borrow_mut().is_queued) {
            self.start_spread()?;
        }
        Ok(Some(progress))
    }

    /// A spread bake may be past the regions already.
    pub(super) fn read_into_spread(&self, regions: &[Region]) -> Result {
        let Some(mut spread) = self.baking.borrow_mut().spread.take() else {
            return Ok(());
        };
        let cells = spread.bake.cells();
        let under = |region: &Region| Block::under_box(cells.lattice(), *region).grown(1);
        let blocks = regions
            .iter()
            .map(|it| under(it).intersection(cells.block()))
            .collect();
        self.read_blocks(&mut spread, blocks)?;
        self.baking.borrow_mut().spread = Some(spread);
        Ok(())
    }

    /// Returns the open ground that whole tiles have closed.
    fn read_blocks(&self, spread: &mut Spread, blocks: Vec<Block>) -> Result<f32> {
        let survey = self.survey(&spread.level)?;
        let mut ground_closed = 0.0;
        for block in blocks {
            let layout = (*spread.bake.cells().lattice(), spread.style);
            let (cells, closed) = survey.read(layout, block)?;
            spread.bake.store(&cells);
            ground_closed += closed;
        }
        Ok(ground_closed)
    }

    fn find_level(&self) -> Result<(Level, Solids)> {
        let old = self.levels().next().map(|level| level.placement::<D>());
        Level::find::<D>(&self.node()?, self.options.borrow().clone(), old)
    }

    fn plan(&self) -> Result<Plan> {
        let (level, solids) = self.find_level()?;
        let survey = self.survey(&level)?;
        let old = self.map().map(|map| (*map.cells().lattice(), map.style()));
        let layout = survey.layout(old)?;
        let block = survey.extent(&layout.0, &solids)?;
        survey.check_names()?;
        let level = Rc::new(level);
        Ok(Plan {
            level,
            layout,
            block,
        })
    }

    fn read_whole(&self, plan: &Plan) -> Result {
        let read = self.survey(&plan.level)?.read(plan.layout, plan.block)?;
        self.baking.borrow_mut().spread = None;
        self.finish(&plan.level, read, plan.layout.1);
        self.read_terrain(&plan.level, None)
    }

    fn finish(&self, level: &Rc<Level>, (cells, ground_closed): (Cells, f32), style: Style) {
        self.baking.borrow_mut().ground_closed = ground_closed;
        let warning = self.find_warning(level, &cells, ground_closed);
        self.baking.borrow_mut().warning = warning;
        self.adopt(level);
        let old = self.map();
        self.serve(NavMap::of_bake(cells, style, old.as_deref()));
    }

    fn adopt(&self, level: &Rc<Level>) {
        let baking = &mut *self.baking.borrow_mut();
        (baking.level, baking.has_missed_maps) = (Some(level.clone()), false);
        baking.transforms = level.anchors.transforms::<D>();
    }

    fn find_warning(&self, level: &Level, cells: &Cells, ground_closed: f32) -> Option<String> {
        let options = &level.options;
        let count = |kind| {
            cells
                .block()
                .cells()
                .filter(|it| cells.kind(*it) == kind)
                .count()
        };
        if level.has_disabled_bodies() && !cells.has_floor() {
            return None;
        }
        if !cells.has_floor() && ground_closed == 0.0 {
            return Some(explain_no_floor::<D>(options));
        }
        if ground_closed > 0.0 && options.side_view {
            return None;
        } else if ground_closed > 0.0 {
            let share = ground_closed / (ground_closed + count(Kind::Floor) as f32);
            return (share > MOST_GROUND_CLOSED).then(|| {
                format!(
                    "{:.0}% of the open ground is baked as wall, since a tile with any collision \
                     is all wall. Raise cells_per_tile, such as to 4.",
                    share * 100.0
                )
            });
        }
        let tiles = self.survey(level).ok()?.tiles;
        let is_bare = !tiles.is_empty()
            && tiles
                .iter()
                .all(|it| it.set.get_physics_layers_count() == 0)
            && !(options.names_walls() || options.require_floor || options.collision_mask == 0)
            && options.cost_data.is_empty()
            && !level.has_disabled_bodies();
        (is_bare && count(Kind::Wall) == 0).then(|| {
            "the bake found no wall, since the tiles have no collision. Name the walls with \
             wall_layers, wall_sources, wall_data or require_navigation. If the level has none, \
             turn require_floor on."
                .into()
        })
    }
}

fn explain_no_floor<D: Dimension>(options: &Options) -> String {
    if options.names_walls() && !options.require_floor {
        let names = D::pick(
            "wall_layers, wall_sources, wall_data, require_navigation",
            "wall_items",
        );
        return format!("the bake found only walls. Check {names}, bounds and collision_mask.");
    } else if !options.require_floor {
        return "the bake found only walls. Set wider bounds, or check collision_mask.".into();
    }
    let fix = D::pick(
        "Paint floor tiles",
        "Put this node at the height of a floor that has collision",
    );
    format!("the bake found nowhere to walk. {fix}, or turn require_floor off.")
}
