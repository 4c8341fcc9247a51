//! Which nodes of the tree there are to draw.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::Viewport;
use godot::prelude::*;

use super::probe::Probe;
use crate::arguments::live;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Viewport,
    Grid,
    Range,
    Cone,
    Ray,
    Sight,
    Cover,
    SmartObject,
    Mover,
    Queue,
    Machine,
}

impl Kind {
    fn of(node: &Gd<Node>) -> Option<Self> {
        let class = node.get_class().to_string();
        Some(match class.trim_end_matches("2D").trim_end_matches("3D") {
            "WitsNavGrid" => Self::Grid,
            "WitsRangeSensor" => Self::Range,
            "WitsFovSensor" => Self::Cone,
            "WitsRaySensor" => Self::Ray,
            "WitsSightSensor" => Self::Sight,
            "WitsCoverPoint" => Self::Cover,
            "WitsSmartObject" => Self::SmartObject,
            "WitsMover" => Self::Mover,
            "WitsAttackQueue" => Self::Queue,
            "CustomStateMachine" => Self::Machine,
            _ => node
                .clone()
                .try_cast::<Viewport>()
                .ok()
                .map(|_| Self::Viewport)?,
        })
    }
}

/// Walks the tree once, and then listens for new nodes until it is dropped.
pub struct Finder {
    found: Rc<RefCell<BTreeMap<Probe, Kind>>>,
    tree: InstanceId,
    listener: Callable,
}

impl Finder {
    pub fn new(mut tree: Gd<SceneTree>) -> Self {
        let found = Rc::new(RefCell::new(BTreeMap::new()));
        let list = Rc::clone(&found);
        let note = move |node: &Gd<Node>| {
            if let Some(kind) = Kind::of(node) {
                list.borrow_mut().insert(Probe::of(node), kind);
            }
        };
        let mut unseen = Vec::from_iter(tree.get_root().map(Gd::upcast::<Node>));
        while let Some(node) = unseen.pop() {
            note(&node);
            let children = node.get_children_ex().include_internal(true).done();
            unseen.extend(children.iter_shared());
        }
        let listener = Callable::from_fn("find_wits_nodes", move |arguments| {
            if let Some(Ok(node)) = arguments.first().map(|node| node.try_to()) {
                note(&node);
            }
        });
        tree.connect("node_added", &listener);
        Self {
            found,
            tree: tree.instance_id(),
            listener,
        }
    }

    /// The nodes that are inside the tree now.
    pub fn nodes(&self) -> Vec<(Probe, Kind)> {
        let mut found = self.found.borrow_mut();
        found.retain(|node, _| node.node::<Node>().is_some());
        found.iter().map(|(&node, &kind)| (node, kind)).collect()
    }
}

impl Drop for Finder {
    fn drop(&mut self) {
        if let Some(mut tree) = live::<SceneTree>(self.tree) {
            tree.disconnect("node_added", &self.listener);
        }
    }
}
