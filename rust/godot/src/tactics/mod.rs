//! Attack turns, cover and smart objects.

mod attack_queue;
mod cover_point;
mod smart_object;
mod squad;

use godot::prelude::*;

pub use attack_queue::{AttackQueue, notice_hit};
pub use cover_point::CoverPoint;
pub use smart_object::SmartObject;
pub use squad::Squad;

use crate::engine;
use crate::scene::{self, Dim2, Dim3};

/// The longest time that a setting may hold: a day.
const MAX_SECONDS: f64 = 86_400.0;

/// The longest distance that a setting may hold, in metres or pixels.
const MAX_DISTANCE: f64 = 1_000_000.0;

pub fn register() {
    scene::register::<AttackQueue>();
    scene::register::<CoverPoint<Dim2>>();
    scene::register::<CoverPoint<Dim3>>();
    scene::register::<SmartObject<Dim2>>();
    scene::register::<SmartObject<Dim3>>();
    scene::register::<squad::Squad>();
}

pub fn physics_tick(delta: f64) {
    squad::tick(delta);
    attack_queue::tick(delta);
    cover_point::tick::<Dim2>(delta);
    cover_point::tick::<Dim3>(delta);
    smart_object::tick::<Dim2>(delta);
    smart_object::tick::<Dim3>(delta);
}

/// Whether `agent` may have a turn or a claim that `giver` hands out.
fn may_hold(agent: InstanceId, giver: &scene::Base) -> bool {
    scene::activity_of(agent).may_hold_from(giver.activity())
}

/// Whether a cover point or a smart object is there to be found and claimed.
fn is_on_offer(giver: &scene::Base) -> bool {
    scene::activity_of(giver.id()).is_present()
}

/// Has the giver's `_end_claims` called once it has left the tree, when handlers may move it again.
fn end_claims_on_exit(giver: &scene::Base) {
    if let Some(node) = giver.node() {
        giver.connect(&node, "tree_exited", "_end_claims");
    }
}

fn node_array(ids: impl IntoIterator<Item = InstanceId>) -> Array<Gd<Node>> {
    ids.into_iter().filter_map(engine::node).collect()
}
