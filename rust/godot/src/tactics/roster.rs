//! Which tactics nodes are inside the tree, by class.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use godot::prelude::*;

use crate::{arguments, driver};

thread_local! {
    static LISTS: RefCell<BTreeMap<TypeId, BTreeSet<InstanceId>>> = RefCell::default();
}

/// Puts `id` on the list called `L`, or takes it off.
pub fn set<L: 'static>(id: InstanceId, listed: bool) {
    LISTS.with_borrow_mut(|lists| {
        let list = lists.entry(TypeId::of::<L>()).or_default();
        if listed {
            list.insert(id);
        } else {
            list.remove(&id);
        }
    });
    if listed {
        driver::wake();
    }
}

/// The nodes on the list `L`, oldest first. Scripts may run meanwhile: a freed node is skipped.
pub fn each<L: 'static, T: GodotClass>() -> impl Iterator<Item = Gd<T>> {
    let ids: Vec<_> = LISTS.with_borrow(|lists| {
        let list = lists.get(&TypeId::of::<L>());
        list.into_iter().flatten().copied().collect()
    });
    ids.into_iter().filter_map(arguments::live)
}

/// Whether `node` ticks now.
pub fn is_running<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    let node = node.upcast_ref::<Node>();
    node.is_inside_tree() && node.can_process()
}

/// Lists a node that enters the tree, and has its `_end_claims` called when it has left.
///
/// That runs scripts, so it cannot happen in a notification, which holds the node bound.
pub fn set_claimable<L: 'static>(node: &Gd<impl Inherits<Node>>, entering: bool) {
    let mut node = node.clone().upcast::<Node>();
    set::<L>(node.instance_id(), entering);
    let end_claims = node.callable("_end_claims");
    if entering && !godot::init::is_editor_hint() && !node.is_connected("tree_exited", &end_claims)
    {
        node.connect("tree_exited", &end_claims);
    }
}
