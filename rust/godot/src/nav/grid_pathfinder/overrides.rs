//! Searches whose costs come from a script's `_compute_cost` and `_estimate_cost`.

use std::cell::RefCell;
use std::thread::{self, ThreadId};

use glam::IVec2;
use godot::prelude::*;
use wits_core::nav::grid::{Algorithm, Costs, Grid, Metric, Options, Path};

use super::GridPathfinder;
use crate::engine;
use crate::nav::cell::from_cell;
use crate::scene::{Result, check};

pub(super) struct Overrides {
    names: [StringName; 2],
    /// The threads on which a search waits for the script. A second one there might never end.
    searching: RefCell<Vec<ThreadId>>,
}

impl Default for Overrides {
    fn default() -> Self {
        Self {
            names: ["_compute_cost", "_estimate_cost"].map(StringName::from),
            searching: RefCell::default(),
        }
    }
}

pub(super) struct ScriptCosts<'a> {
    owner: &'a GridPathfinder,
    /// The script may drop every other reference to the pathfinder.
    _reference: Option<Gd<Object>>,
    /// A snapshot, since the script may edit the grid.
    grid: Grid,
    guess: Metric,
    compute: Option<&'a StringName>,
    estimate: Option<&'a StringName>,
    has_failed: bool,
}

impl<'a> ScriptCosts<'a> {
    /// `None` unless the script overrides a cost that the chosen algorithm uses.
    pub fn of(owner: &'a GridPathfinder) -> Option<Self> {
        let (id, options) = (owner.base.id(), owner.options.get());
        let if_defined = |name| engine::has_script_method(id, name).then_some(name);
        let [compute, estimate] = owner.overrides.names.each_ref().map(if_defined);
        let is_used = compute.or(estimate).is_some() && options.algorithm != Algorithm::Bfs;
        is_used.then(|| Self {
            owner,
            _reference: engine::object(id),
            grid: owner.grid.borrow().clone(),
            guess: options.nearness,
            compute,
            estimate,
            has_failed: false,
        })
    }

    /// After one mistake of the script, this and all later searches find nothing.
    pub fn find(&mut self, from: IVec2, goals: &[IVec2], options: &Options) -> Result<Path> {
        let marks = self.owner.occupied();
        self.search(|grid, costs| match marks {
            Some(marks) => grid.find_among(from, goals, options, &marks, Some(costs)),
            None => grid.find_with(from, goals, options, costs),
        })
    }

    /// Runs any search with these costs, unless this thread is inside another.
    pub fn search<R>(&mut self, search: impl FnOnce(&Grid, &mut Self) -> R) -> Result<R> {
        const NESTED: &str = "cannot search while another search waits for _compute_cost or \
                              _estimate_cost. Use a second grid there.";
        let (searching, thread) = (&self.owner.overrides.searching, thread::current().id());
        if searching.borrow().contains(&thread) {
            return Err(NESTED.into());
        }
        searching.borrow_mut().push(thread);
        let found = search(&self.grid.clone(), self);
        searching.borrow_mut().retain(|&other| other != thread);
        Ok(found)
    }

    fn ask(&mut self, method: &StringName, from: IVec2, to: IVec2, least: f64) -> Option<f64> {
        if self.has_failed {
            return None;
        }
        let (base, from, to) = (&self.owner.base, from_cell(from), from_cell(to));
        let answer =
            engine::call_script(base.id(), method, &[&from.to_variant(), &to.to_variant()]);
        let answer = answer.unwrap_or_default();
        let cost = check::number_in(&answer).filter(|&cost| cost >= least);
        if cost.is_none() {
            self.has_failed = true;
            base.error(format!(
                "{method}({from}, {to}) returned {answer}. Return a number, 0 or more."
            ));
        }
        cost
    }
}

impl Costs for ScriptCosts<'_> {
    fn length(&mut self, from: IVec2, to: IVec2) -> Option<f64> {
        match self.compute {
            Some(method) => self.ask(method, from, to, 0.0),
            None => Some(self.grid.topology().distance(from, to, self.grid.metric())),
        }
    }

    fn estimate(&mut self, from: IVec2, goal: IVec2) -> Option<f64> {
        match self.estimate {
            Some(method) => self.ask(method, from, goal, f64::NEG_INFINITY),
            None => {
                let lightest = f64::from(self.grid.weight_range().0.min(1.0));
                Some(self.grid.topology().distance(from, goal, self.guess) * lightest)
            }
        }
    }
}
