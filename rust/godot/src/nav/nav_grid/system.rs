//! Baking a nav grid.

use std::sync::Arc;

use wits_core::nav::level::{Lattice, Part};

use super::NavGrid;
use super::survey::{Survey, transform_of};
use crate::scene::{self, Dimension, Result, check};

const OUTSIDE_THE_TREE: &str = "cannot bake outside the tree. Add it to the scene first.";

/// A paused or disabled grid bakes too, so that a level is ready when its game starts.
pub fn tick<D: Dimension>() {
    for grid in scene::nodes::<NavGrid<D>>().iter() {
        if grid.base.is_in_tree() && grid.base.or_report(grid.bake_what_is_due()) == Some(true) {
            grid.base.emit("baked", &[]);
        }
    }
}

impl<D: Dimension> NavGrid<D> {
    pub(super) fn bake_whole(&self) -> Result {
        self.bake(Part::Whole)
    }

    /// Bakes the cells under the box with these opposite corners.
    pub(super) fn bake_box<E: Dimension>(&self, start: E::Vector, end: E::Vector) -> Result {
        let (start, end) = (
            check::point::<E>("region", start)?,
            check::point::<E>("region", end)?,
        );
        let extent = |lattice: &Lattice| self.survey().ok()?.extent(lattice).ok();
        self.bake(Part::under_box(self.map().as_deref(), start, end, extent))
    }

    /// The first mistake that a bake would meet.
    pub(super) fn check_level(&self) -> Result {
        let survey = self.survey()?;
        let (lattice, _) = survey.layout()?;
        if !survey.has_unbuilt_csg() {
            survey.extent(&lattice)?;
        }
        survey.check_names()
    }

    /// Reads `part` now, and again once physics has caught up.
    fn bake(&self, part: Part) -> Result {
        if !self.base.is_in_tree() {
            return Err(OUTSIDE_THE_TREE.into());
        }
        if scene::may_query_physics::<D>() {
            self.read(part)
                .inspect_err(|_| self.schedule.borrow_mut().cancel())?;
        }
        if !godot::init::is_editor_hint() {
            self.schedule.borrow_mut().request(part);
        }
        Ok(())
    }

    /// Returns whether it has baked.
    fn bake_what_is_due(&self) -> Result<bool> {
        for (anchor, last) in self.anchors.borrow_mut().iter_mut() {
            let transform = transform_of::<D>(*anchor);
            if std::mem::replace(last, transform) != transform {
                self.schedule.borrow_mut().outdate();
            }
        }
        let parts = self.schedule.borrow_mut().tick();
        parts.iter().try_for_each(|&part| self.read(part))?;
        if parts == [Part::Whole] && !self.map().is_some_and(|map| map.cells().has_floor()) {
            self.base.warning(self.explain_no_floor());
        }
        Ok(!parts.is_empty())
    }

    fn read(&self, part: Part) -> Result {
        let (survey, old) = (self.survey()?, self.map());
        let (lattice, style) = survey.layout()?;
        let read = |block| survey.read(lattice, block, style);
        let map = part.bake(
            old.as_deref(),
            lattice,
            style,
            || survey.extent(&lattice),
            read,
        )?;
        let anchors = [self.base.id(), survey.anchor()].map(|id| (id, transform_of::<D>(id)));
        self.anchors.replace(anchors.into());
        self.map.replace(map.map(Arc::new).or(old));
        Ok(())
    }

    fn survey(&self) -> Result<Survey<D>> {
        let node = self.base.node().filter(|_| self.base.is_in_tree());
        let options = self.options.borrow().clone();
        Survey::new(node.ok_or(OUTSIDE_THE_TREE)?, options)
    }

    fn explain_no_floor(&self) -> String {
        if !self.options.borrow().require_floor {
            return "the bake found only walls. Set wider bounds, or check collision_mask.".into();
        }
        let fix = D::pick(
            "Paint floor tiles",
            "Put this node at the height of a floor that has collision",
        );
        format!("the bake found nowhere to walk. {fix}, or turn require_floor off.")
    }
}
