//! What queries leave for the debug drawing and the debugger, while those watch their agents.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::brain::trace::Scores;

use crate::brain::task::Cx;
use crate::{engine, scene};

/// How many physics ticks a query's scores stay on the screen.
const TICKS_SHOWN: u64 = 240;
/// The drawing says whom it watches in each frame, and a slow frame has several ticks.
const TICKS_WATCHED: u64 = 10;

/// Both are by agent, and hold a physics tick.
#[derive(Default)]
struct Watch {
    asked_at: RefCell<FxHashMap<InstanceId, u64>>,
    scores: RefCell<FxHashMap<InstanceId, (Rc<Scores>, u64)>>,
}

/// Returns the candidates of the agent's latest query, and has the next ones kept too.
pub fn watch_queries(agent: InstanceId) -> Option<Rc<Scores>> {
    let (watch, tick) = (engine::global::<Watch>(), scene::physics_ticks());
    let (mut asked_at, mut scores) = (watch.asked_at.borrow_mut(), watch.scores.borrow_mut());
    if asked_at.len() == asked_at.capacity() {
        asked_at.retain(|_, at| tick < *at + TICKS_WATCHED);
    }
    asked_at.insert(agent, tick);
    scores.retain(|_, (_, at)| tick < *at + TICKS_SHOWN);
    scores.get(&agent).map(|it| it.0.clone())
}

/// Calls `find` only when somebody watches.
pub(super) fn show(cx: &Cx, agent: InstanceId, find: impl FnOnce() -> Scores) {
    let (watch, tick) = (engine::global::<Watch>(), scene::physics_ticks());
    let asked_at = watch.asked_at.borrow().get(&agent).copied();
    let is_drawn = asked_at.is_some_and(|at| tick < at + TICKS_WATCHED);
    if !is_drawn && !cx.runtime.machine.is_traced() {
        return;
    }
    let scores = Rc::new(find());
    if is_drawn {
        (watch.scores.borrow_mut()).insert(agent, (scores.clone(), tick));
    }
    cx.runtime.machine.with_trace(|trace| {
        let remark = scores
            .passed
            .first()
            .map(|(_, score)| format!("best of {}: {score:.1}", scores.passed.len()));
        trace.tasks.entry(cx.task.key()).or_default().remark = remark.unwrap_or_default();
        trace.query = Some((cx.task.key(), scores));
        trace.query_count = trace.query_count.wrapping_add(1);
    });
}
