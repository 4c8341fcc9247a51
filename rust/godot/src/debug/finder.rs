//! Which nodes of the tree there are to draw.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;

use super::agents;
use super::probe::Probe;
use super::view::Stage;
use crate::arguments::live;

/// A look only decides whether a node is drawn, so in a crowd it may be some frames old.
const LOOKS_PER_FRAME: usize = 128;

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

/// A node to draw, with the Node2D or Node3D that places it, as it was at the last look.
#[derive(Clone, Copy)]
pub struct Subject {
    pub node: Probe,
    pub kind: Kind,
    pub body: Probe,
    pub position: Vec3,
    stage: Stage,
}

impl Subject {
    fn of(node: Probe, kind: Kind) -> Option<Self> {
        let body = match kind {
            Kind::Machine => agents::agent_of(node)?,
            _ => node.body()?,
        };
        Some(Self {
            node,
            kind,
            body,
            position: body.position()?,
            stage: Stage::of(body)?,
        })
    }
}

/// Walks the tree once, and then listens for new nodes until it is dropped.
pub struct Finder {
    arrivals: Rc<RefCell<Vec<(Probe, Kind)>>>,
    known: BTreeMap<Probe, (Kind, Option<Subject>)>,
    /// Where in `known` the next looks begin.
    next: usize,
    tree: InstanceId,
    listener: Callable,
}

impl Finder {
    pub fn new(mut tree: Gd<SceneTree>) -> Self {
        let arrivals = Rc::new(RefCell::new(Vec::new()));
        let list = Rc::clone(&arrivals);
        let note = move |node: &Gd<Node>| {
            if let Some(kind) = Kind::of(node) {
                list.borrow_mut().push((Probe::of(node), kind));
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
            arrivals,
            known: BTreeMap::new(),
            next: 0,
            tree: tree.instance_id(),
            listener,
        }
    }

    /// Looks at the new nodes, and again at the next few of the others.
    pub fn update(&mut self) {
        let in_turn = self.known.iter().cycle().skip(self.next);
        let in_turn = in_turn.take(LOOKS_PER_FRAME.min(self.known.len()));
        let mut due: Vec<_> = in_turn.map(|(&node, &(kind, _))| (node, kind)).collect();
        self.next = (self.next + due.len()) % self.known.len().max(1);
        due.extend(self.arrivals.take());
        for (node, kind) in due {
            if node.is_in_tree() {
                let subject = (kind != Kind::Viewport).then(|| Subject::of(node, kind));
                self.known.insert(node, (kind, subject.flatten()));
            } else {
                self.known.remove(&node);
            }
        }
    }

    pub fn viewports(&self) -> Vec<Probe> {
        let viewports = self
            .known
            .iter()
            .filter(|(_, (kind, _))| *kind == Kind::Viewport);
        viewports.map(|(&node, _)| node).collect()
    }

    pub fn stages(&self) -> BTreeMap<Stage, Vec<Subject>> {
        let mut stages = BTreeMap::<_, Vec<_>>::new();
        for subject in self.known.values().filter_map(|(_, subject)| *subject) {
            stages.entry(subject.stage).or_default().push(subject);
        }
        stages
    }
}

impl Drop for Finder {
    fn drop(&mut self) {
        if let Some(mut tree) = live::<SceneTree>(self.tree) {
            tree.disconnect("node_added", &self.listener);
        }
    }
}
