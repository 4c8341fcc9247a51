//! Keeps the members in step with `member_group`.

use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::Squad;
use crate::scene::check;
use crate::{engine, scene};

impl Squad {
    /// Acts only on changes of the group, so that `add` and `remove` keep their effect. Runs scripts.
    pub(super) fn follow_group(&self) {
        let group = self.member_group.borrow().clone();
        let is_unused = group.is_empty() && self.grouped.borrow().is_empty();
        let is_live = || {
            self.base.is_in_tree()
                && !godot::init::is_editor_hint()
                && check::main_thread("").is_ok()
        };
        let Some(tree) = (!is_unused && is_live()).then(scene::scene_tree).flatten() else {
            return;
        };
        let nodes = tree.get_nodes_in_group(&group);
        let listed = Vec::from_iter(nodes.iter_shared().map(|it| it.instance_id_unchecked()));
        let mut now = FxHashSet::from_iter(listed.iter().copied());
        let before = self.grouped.take();
        // The engine does not list a node that is outside the tree, but that is still in its group.
        let (away, mut gone): (Vec<InstanceId>, Vec<_>) = (before.difference(&now))
            .partition(|id| engine::node(**id).is_some_and(|it| it.is_in_group(&group)));
        now.extend(away);
        self.grouped.replace(now);
        gone.sort_unstable();
        gone.into_iter().for_each(|id| self.remove(id));
        for id in listed.into_iter().filter(|id| !before.contains(id)) {
            if let Some(node) = engine::node(id) {
                let added = self.add(node.to_variant());
                (self.base).or_report(added.map_err(|mistake| format!("member_group: {mistake}")));
            }
        }
    }
}
