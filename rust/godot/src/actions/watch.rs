//! What queries and searches leave for the debug drawing, while that is on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::{engine, scene};

/// How many physics ticks a query's scores stay on the screen.
const TICKS_SHOWN: u64 = 240;
/// The drawing says that it is on in each frame, and a slow frame has several ticks.
const TICKS_WATCHED: u64 = 10;

/// The candidates of an agent's latest query.
pub struct Scores {
    /// Best first.
    pub passed: Vec<(Vec3, f64)>,
    pub dropped: Vec<Vec3>,
}

#[derive(Default)]
struct Watch {
    until: Cell<u64>,
    scores: RefCell<FxHashMap<InstanceId, (Rc<Scores>, u64)>>,
}

/// Makes queries score every candidate for the next few ticks, and not only those that can win.
pub fn watch_queries() {
    let (watch, tick) = (engine::global::<Watch>(), scene::physics_ticks());
    watch.until.set(tick + TICKS_WATCHED);
    (watch.scores.borrow_mut()).retain(|_, (_, at)| tick < *at + TICKS_SHOWN);
}

pub fn scores_of(agent: InstanceId) -> Option<Rc<Scores>> {
    let watch = engine::global::<Watch>();
    watch.scores.borrow().get(&agent).map(|it| it.0.clone())
}

pub(super) fn is_watched() -> bool {
    scene::physics_ticks() < engine::global::<Watch>().until.get()
}

pub(super) fn show(agent: InstanceId, scores: Scores) {
    let shown = (Rc::new(scores), scene::physics_ticks());
    (engine::global::<Watch>().scores.borrow_mut()).insert(agent, shown);
}
