//! Ticks the few nodes that are busy for a moment: a swinging hit box, an invulnerable hit sensor.

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::prelude::*;

/// Does one tick's work, and may run scripts.
pub type Tick = fn(Gd<Node>, f64);

thread_local! {
    static TICKERS: RefCell<BTreeMap<InstanceId, Tick>> = const { RefCell::new(BTreeMap::new()) };
}

/// Calls `tick` on each physics tick in which `node` may process, until it stops or is freed.
pub fn start(node: InstanceId, tick: Tick) {
    if !godot::init::is_editor_hint() {
        TICKERS.with_borrow_mut(|tickers| tickers.insert(node, tick));
        crate::driver::wake();
    }
}

pub fn stop(node: InstanceId) {
    TICKERS.with_borrow_mut(|tickers| tickers.remove(&node));
}

pub fn tick(delta: f64) {
    let busy: Vec<_> = TICKERS.with_borrow(|all| all.iter().map(|(&id, &f)| (id, f)).collect());
    for (id, tick) in busy {
        match Gd::<Node>::try_from_instance_id(id) {
            Ok(node) if node.is_inside_tree() && node.can_process() => tick(node, delta),
            Ok(_) => {}
            Err(_) => stop(id),
        }
    }
}
