//! Finding nodes in the scene tree.

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine;

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

/// The object with this id, if it is a `T` and was not freed. [`engine::node`] is quicker.
pub fn live<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// The number by which the core knows an object.
#[inline]
pub fn id_of<T: GodotClass>(object: &Gd<T>) -> i64 {
    object.instance_id_unchecked().to_i64()
}

/// The node that the core knows by this number, unless it was freed.
#[inline]
pub fn node_with(id: i64) -> Option<Gd<Node>> {
    engine::node(InstanceId::try_from_i64(id)?)
}

/// A node as a signal's argument, which is null once the node is freed.
pub fn node_or_null(id: InstanceId) -> Variant {
    engine::object(id).to_variant()
}

pub fn cast<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

/// `node`, its parent, and so on.
pub fn ancestry(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

/// Whether `inner` is `outer` or lies under it.
pub fn holds(outer: &Gd<Node>, inner: &Gd<Node>) -> bool {
    id_of(outer) == id_of(inner) || outer.is_ancestor_of(inner)
}
