//! Searches whose costs come from a script's `_compute_cost` and `_estimate_cost`.

use glam::IVec2;
use godot::prelude::*;
use godot::sys;
use wits_core::nav::grid::{Algorithm, Costs, Grid, Metric, Options, Path};

use super::WitsGridPathfinder;
use super::convert::{from_cell, number};
use crate::report;

pub(super) struct OverrideNames([StringName; 2]);

impl Default for OverrideNames {
    fn default() -> Self {
        Self(["_compute_cost", "_estimate_cost"].map(StringName::from))
    }
}

pub(super) struct ScriptCosts {
    owner: Gd<WitsGridPathfinder>,
    /// A snapshot, since the script may edit the grid.
    grid: Grid,
    guess: Metric,
    compute: Option<StringName>,
    estimate: Option<StringName>,
    has_failed: bool,
}

impl ScriptCosts {
    /// `None` unless the script overrides a cost that the chosen algorithm uses.
    pub fn of(owner: &WitsGridPathfinder) -> Option<Self> {
        let object = owner.base_field().obj_sys();
        let [compute, estimate] = owner.override_names.0.each_ref().map(|name| {
            // SAFETY: the object is alive, since it is bound. This runs on every query, and the safe
            // ways to ask take a tenth of a short one.
            let is_defined =
                unsafe { sys::interface_fn!(object_has_script_method)(object, name.string_sys()) };
            (is_defined != 0).then(|| name.clone())
        });
        let is_used =
            (compute.is_some() || estimate.is_some()) && owner.options.algorithm != Algorithm::Bfs;
        is_used.then(|| Self {
            owner: owner.to_gd(),
            grid: owner.grid.clone(),
            guess: owner.options.nearness,
            compute,
            estimate,
            has_failed: false,
        })
    }

    /// After one mistake of the script, this and all later searches find nothing.
    pub fn find(
        &mut self,
        owner: &mut WitsGridPathfinder,
        from: IVec2,
        goals: &[IVec2],
        options: &Options,
    ) -> Path {
        if std::mem::replace(&mut owner.is_asking_script, true) {
            owner.error("cannot search while another search waits for _compute_cost or _estimate_cost. Use a second grid there.");
            return Path::default();
        }
        // The guard lets the script call the grid. Unlike a node, the grid cannot be freed under
        // it: `self.owner` holds a reference.
        let guard = owner.base_mut();
        let path = self.grid.clone().find_with(from, goals, options, self);
        drop(guard);
        owner.is_asking_script = false;
        path
    }

    fn ask(&mut self, method: &StringName, from: IVec2, to: IVec2, min: f64) -> Option<f64> {
        if self.has_failed {
            return None;
        }
        let (from, to) = (from_cell(from), from_cell(to));
        let answer = self
            .owner
            .upcast_mut::<Object>()
            .try_call(method, vslice![from, to])
            .unwrap_or_default();
        let cost = number(&answer).filter(|&cost| cost >= min);
        if cost.is_none() {
            self.has_failed = true;
            let message =
                format!("{method}({from}, {to}) returned {answer}. Return a number, 0 or more.");
            report::error(&self.owner, message);
        }
        cost
    }
}

impl Costs for ScriptCosts {
    fn length(&mut self, from: IVec2, to: IVec2) -> Option<f64> {
        match self.compute.clone() {
            Some(method) => self.ask(&method, from, to, 0.0),
            None => Some(self.grid.topology().distance(from, to, self.grid.metric())),
        }
    }

    fn estimate(&mut self, from: IVec2, goal: IVec2) -> Option<f64> {
        match self.estimate.clone() {
            Some(method) => self.ask(&method, from, goal, f64::NEG_INFINITY),
            None => {
                let lightest = f64::from(self.grid.weight_range().0.min(1.0));
                Some(self.grid.topology().distance(from, goal, self.guess) * lightest)
            }
        }
    }
}
