//! When a nav grid bakes, and what it tells the game.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wits_core::nav::level::{Block, Due, NavMap};

use super::NavGrid;
use super::anchors::Synced;
use super::fingerprint::Fingerprint;
use super::level::Level;
use super::sources;
use super::survey::Survey;
use super::whole::Spread;
use crate::engine;
use crate::scene::{self, Dimension, Result, check};

const OUTSIDE_THE_TREE: &str = "cannot bake outside the tree. Add it to the scene first.";
/// For a larger part of a region outside the grid, measuring the level is cheaper than looking.
const MOST_CELLS_OUTSIDE: u64 = 1 << 14;

/// The corners of a box in the map's coordinates, where it stays while the level moves.
pub type Region = [Vec3; 8];

/// What a grid keeps between its bakes. A borrow of it lasts for one statement.
#[derive(Default)]
pub struct Baking {
    /// The level of the map that serves.
    pub level: Option<Rc<Level>>,
    pub spread: Option<Spread>,
    /// Another whole bake is to follow the spread one.
    pub is_queued: bool,
    /// The level as `bake()` read it, until physics has caught up.
    pub fingerprint: Option<Fingerprint>,
    /// What the last whole bake has to warn of, once it has ended.
    pub warning: Option<String>,
    /// The open ground, in cells, that whole tiles closed in the last whole bake.
    pub ground_closed: f32,
    pub synced: Option<Synced>,
    /// Where the anchors were in the last tick, and whether they had just moved.
    pub transforms: Vec<Option<Affine3A>>,
    was_moving: bool,
    /// Connected to the tree's `node_added`.
    listener: Option<Callable>,
    arrivals: Vec<InstanceId>,
    /// The grid has been outside the tree since the last whole bake.
    pub has_missed_maps: bool,
}

/// A paused or disabled grid bakes too, so that a level is ready when its game starts.
pub fn tick<D: Dimension>() {
    for grid in scene::nodes::<NavGrid<D>>().iter() {
        if grid.base.is_in_tree() {
            grid.tick();
        }
    }
}

impl<D: Dimension> NavGrid<D> {
    pub(super) fn bake_whole(&self) -> Result {
        self.node()?;
        let is_editor = godot::init::is_editor_hint();
        if self.cells_per_tick.get() > 0 && !is_editor {
            self.schedule.borrow_mut().add_whole();
            return Ok(());
        }
        if scene::may_query_physics::<D>() {
            self.read_whole_now().inspect_err(|_| self.give_up())?;
        }
        if !is_editor {
            self.schedule.borrow_mut().request_whole();
        }
        Ok(())
    }

    /// Bakes the cells under the box with these opposite corners.
    pub(super) fn bake_box<E: Dimension>(&self, start: E::Vector, end: E::Vector) -> Result {
        let ends = [
            check::point::<E>("region", start)?,
            check::point::<E>("region", end)?,
        ];
        self.node()?;
        // The editor tells nobody of new nodes, so there a rebake starts from the scene.
        let Some(level) = self
            .levels()
            .next()
            .filter(|_| !godot::init::is_editor_hint())
        else {
            return self.bake_whole();
        };
        let placement = level.placement::<D>();
        let region = std::array::from_fn(|corner| {
            let [x, y, z] = [0, 1, 2].map(|axis| ends[corner >> axis & 1][axis]);
            placement.to_map(Vec3::new(x, y, z))
        });
        if scene::may_query_physics::<D>() {
            let is_read = self
                .read_regions(&[region])
                .inspect_err(|_| self.give_up())?;
            if !is_read && !self.is_baking() {
                return self.bake_whole();
            }
        }
        self.schedule.borrow_mut().request(region);
        Ok(())
    }

    pub(super) fn is_baking(&self) -> bool {
        self.baking.borrow().spread.is_some() || self.schedule.borrow().is_whole_bake_waiting()
    }

    /// Has the level baked again, if `auto_bake` is on.
    pub(super) fn outdate(&self) {
        self.baking.borrow_mut().fingerprint = None;
        if self.schedule.borrow().auto_bake {
            self.give_up();
            self.schedule.borrow_mut().outdate();
        }
    }

    /// Drops every bake that waits or is under way.
    pub(super) fn give_up(&self) {
        self.schedule.borrow_mut().cancel();
        let baking = &mut *self.baking.borrow_mut();
        (baking.spread, baking.is_queued, baking.fingerprint) = (None, false, None);
    }

    /// Moves the map to where its level is now. A script may have moved that since the last tick.
    pub fn follow_level(&self) {
        if let (Some(map), Some(level)) = (&*self.map.borrow(), &self.baking.borrow().level)
            && engine::is_main_thread()
        {
            map.place(level.placement::<D>());
        }
    }

    /// Starts or stops hearing of the tile maps and GridMaps that enter the tree.
    pub(super) fn listen_for_maps(&self, listens: bool) {
        let (Some(mut tree), id) = (scene::scene_tree(), self.base.id()) else {
            return;
        };
        let note = move |arguments: &[&Variant]| {
            let node = arguments.first().and_then(|node| node.try_to().ok());
            if let Some(map) = node.filter(sources::is_map::<D>).map(|it| it.instance_id()) {
                engine::locked(|| _ = scene::instance::<Self>(id).map(|it| it.note_map(map)));
            }
        };
        let new = listens.then(|| Callable::from_fn("note_map_for_wits", note));
        new.as_ref()
            .inspect(|new| _ = tree.connect("node_added", new));
        let old = std::mem::replace(&mut self.baking.borrow_mut().listener, new);
        self.baking.borrow_mut().has_missed_maps |= !listens;
        old.inspect(|old| tree.disconnect("node_added", old));
    }

    /// A node that is entering the tree may not have its siblings and its mover yet.
    fn note_map(&self, map: InstanceId) {
        self.baking.borrow_mut().arrivals.push(map);
    }

    pub(super) fn take_in_new_maps(&self) {
        let arrivals = std::mem::take(&mut self.baking.borrow_mut().arrivals);
        for map in arrivals.into_iter().filter_map(engine::node) {
            (self.levels()).for_each(|level| level.sources.borrow_mut().add_map::<D>(&map));
        }
    }

    pub(super) fn note_synced_transform(&self) {
        self.baking.borrow_mut().synced = self.base.node().as_ref().and_then(Synced::now::<D>);
    }

    /// Runs scripts.
    fn tick(&self) {
        self.take_in_new_maps();
        let has_come_to_rest = self.watch_anchors();
        let outcome = self.bake_what_is_due().inspect_err(|_| self.give_up());
        let Some((has_read, progress)) = self.base.or_report(outcome) else {
            return;
        };
        if let Some(progress) = progress {
            self.base.emit("bake_progressed", &[progress.to_variant()]);
        }
        if (has_read || has_come_to_rest) && self.baking.borrow().spread.is_none() {
            let warning = self.baking.borrow_mut().warning.take();
            warning.inspect(|warning| self.base.warning(warning));
            self.base.emit("baked", &[]);
        }
    }

    /// Returns whether the level has come to rest with its bake still right.
    fn watch_anchors(&self) -> bool {
        self.follow_level();
        let Some(level) = self.levels().last() else {
            return false;
        };
        let now = level.anchors.transforms::<D>();
        let is_moving = self.baking.borrow().transforms != now;
        self.baking.borrow_mut().transforms = now;
        let was_moving = std::mem::replace(&mut self.baking.borrow_mut().was_moving, is_moving);
        if is_moving && !self.is_in_place(&level) {
            self.outdate();
        }
        was_moving && !is_moving && self.schedule.borrow().auto_bake && !self.is_baking()
    }

    /// Returns whether it has read anything, and how far a spread bake has come.
    fn bake_what_is_due(&self) -> Result<(bool, Option<f64>)> {
        let Due { mut whole, regions } = self.schedule.borrow_mut().tick();
        if self
            .levels()
            .last()
            .is_some_and(|level| level.take_enabled())
        {
            // Movers start in this tick, so the level cannot wait for physics to settle.
            whole = false;
            self.bake_whole()?;
        }
        let is_spread = self.cells_per_tick.get() > 0;
        // A whole bake at once holds the regions too.
        if !regions.is_empty() && (is_spread || !whole) && !self.read_regions(&regions)? {
            whole |= !self.schedule.borrow().is_whole_bake_waiting();
        }
        if whole && is_spread {
            self.start_spread()?;
        } else if whole {
            self.read_whole_settled()?;
        }
        let progress = self.advance_spread()?;
        Ok((whole || !regions.is_empty() || progress.is_some(), progress))
    }

    /// Returns false when only a whole bake will do, since the level has grown or lies otherwise.
    fn read_regions(&self, regions: &[Region]) -> Result<bool> {
        self.take_in_new_maps();
        self.read_into_spread(regions)?;
        let level = self.baking.borrow().level.clone();
        let (Some(level), Some(map)) = (level, self.map()) else {
            return Ok(true);
        };
        let (layout, whole) = ((*map.cells().lattice(), map.style()), map.cells().block());
        let survey = self.survey(&level)?;
        let is_stale =
            self.baking.borrow().has_missed_maps || level.options != *self.options.borrow();
        if is_stale || survey.layout(Some(layout))? != layout {
            return Ok(self.baking.borrow().spread.is_some());
        }
        survey.check_names()?;
        let has_grown_into = |block: Block| {
            !level.options.bounds.has_area()
                && (block.area() > MOST_CELLS_OUTSIDE
                    || survey.finds_level_in(layout, block) != Ok(false))
                && self.sticks_out_of(&map)
        };
        let mut has_grown = false;
        for &region in regions {
            let under = Block::under_box(&layout.0, region);
            let mut outside = under.without(whole).into_iter();
            has_grown = has_grown || outside.any(|it| it.area() > 0 && has_grown_into(it));
            let (cells, _) = survey.read(layout, under.grown(1).intersection(whole))?;
            self.serve(self.map().and_then(|map| map.patched(&cells)));
            if cells.block().area() > 0 {
                self.read_terrain(&level, Some(cells.block()))?;
            }
        }
        Ok(!has_grown)
    }

    pub(super) fn serve(&self, map: Option<NavMap>) {
        if let Some(map) = map {
            self.map.replace(Some(Arc::new(map)));
        }
        self.follow_level();
    }

    /// The level of the map that serves, and then that of a spread bake.
    pub(super) fn levels(&self) -> impl Iterator<Item = Rc<Level>> + use<D> {
        let baking = self.baking.borrow();
        let spread = baking.spread.as_ref().map(|spread| spread.level.clone());
        baking.level.clone().into_iter().chain(spread)
    }

    fn is_in_place(&self, level: &Level) -> bool {
        let width = self.map().map(|map| map.cell_width());
        let width = width.unwrap_or(level.options.cell_size as f32);
        level.anchors.are_in_place::<D>(width * 0.02)
    }

    pub(super) fn survey<'a>(&self, level: &'a Level) -> Result<Survey<'a, D>> {
        let synced = self.baking.borrow().synced;
        Ok(Survey::new(self.node()?, level, synced))
    }

    pub(super) fn node(&self) -> Result<Gd<Node>> {
        let node = self.base.node().filter(|_| self.base.is_in_tree());
        node.ok_or_else(|| OUTSIDE_THE_TREE.into())
    }
}
