//! Which nodes of the tree there are to draw.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::probe::Probe;
use super::view::Stage;
use super::{agents, squads};
use crate::brain::StateMachine;
use crate::movement::Mover;
use crate::nav::NavGrid;
use crate::scene::{self, Class, Dim2, Dim3, Dimension};
use crate::senses::{HitBox, Sensor, SensorKind};
use crate::tactics::{AttackQueue, CoverPoint, SmartObject, Squad};

/// A look only decides whether a node is drawn, so in a crowd it may be some frames old.
const LOOKS_PER_FRAME: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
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
    HitBox,
    Squad,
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
            Kind::Squad => squads::first_member(node)?,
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

/// Remembers where the nodes of the registry were at the last look.
#[derive(Default)]
pub struct Finder {
    known: FxHashMap<Probe, Option<Subject>>,
    /// Where the next looks begin.
    next: usize,
}

impl Finder {
    /// Looks at the new nodes, and again at the next few of the others.
    pub fn stages(&mut self) -> BTreeMap<Stage, Vec<Subject>> {
        let (mut nodes, mut stages) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        list::<StateMachine>(&mut nodes, |it| it.is_root().then_some(Kind::Machine));
        list::<AttackQueue>(&mut nodes, |_| Some(Kind::Queue));
        list::<Squad>(&mut nodes, |_| Some(Kind::Squad));
        list_twins::<Dim2>(&mut nodes);
        list_twins::<Dim3>(&mut nodes);
        let (count, known) = (nodes.len().max(1), std::mem::take(&mut self.known));
        self.next %= count;
        for (place, (node, kind)) in nodes.into_iter().enumerate() {
            let is_due = (place + count - self.next) % count < LOOKS_PER_FRAME;
            let kept = known.get(&node).copied().filter(|_| !is_due);
            let subject = kept.unwrap_or_else(|| Subject::of(node, kind));
            self.known.insert(node, subject);
            subject.inspect(|it| stages.entry(it.stage).or_default().push(*it));
        }
        self.next += LOOKS_PER_FRAME;
        stages
    }
}

/// Every viewport in the tree, since one may show a world without holding any of its nodes. It
/// listens for new ones until it is dropped.
pub struct Viewports {
    found: Arc<Mutex<BTreeSet<Probe>>>,
    listener: Callable,
}

impl Default for Viewports {
    fn default() -> Self {
        let found = Arc::<Mutex<BTreeSet<_>>>::default();
        let list = found.clone();
        let listener = Callable::from_fn("find_viewports", move |arguments| {
            let viewport = arguments[0].try_to::<Gd<Viewport>>();
            list.lock().extend(viewport.map(|it| Probe::of(&it)));
        });
        if let Some(root) = scene::scene_tree().and_then(|tree| tree.get_root()) {
            root.get_tree().connect("node_added", &listener);
            let inner = root
                .find_children_ex("*")
                .type_("Viewport")
                .owned(false)
                .done();
            found
                .lock()
                .extend(inner.iter_shared().map(|it| Probe::of(&it)));
            found.lock().insert(Probe::of(&root));
        }
        Self { found, listener }
    }
}

impl Viewports {
    pub fn list(&self) -> Vec<Probe> {
        let mut found = self.found.lock();
        found.retain(|viewport| viewport.is_in_tree());
        found.iter().copied().collect()
    }
}

impl Drop for Viewports {
    fn drop(&mut self) {
        if let Some(mut tree) = scene::scene_tree() {
            tree.disconnect("node_added", &self.listener);
        }
    }
}

fn list_twins<D: Dimension>(nodes: &mut Vec<(Probe, Kind)>) {
    list::<NavGrid<D>>(nodes, |_| Some(Kind::Grid));
    list::<Mover<D>>(nodes, |_| Some(Kind::Mover));
    list::<HitBox<D>>(nodes, |_| Some(Kind::HitBox));
    list::<CoverPoint<D>>(nodes, |_| Some(Kind::Cover));
    list::<SmartObject<D>>(nodes, |_| Some(Kind::SmartObject));
    list::<Sensor<D>>(nodes, |sensor| {
        Some(match sensor.kind.get() {
            SensorKind::Range => Kind::Range,
            SensorKind::Fov => Kind::Cone,
            SensorKind::Ray => Kind::Ray,
            SensorKind::Sight => Kind::Sight,
        })
    });
}

/// Disabled nodes are not there, so they are not drawn.
fn list<T: Class>(nodes: &mut Vec<(Probe, Kind)>, kind_of: impl Fn(&T) -> Option<Kind>) {
    for node in scene::nodes::<T>()
        .iter()
        .filter(|it| it.base().activity().is_present())
    {
        nodes.extend(kind_of(node).map(|kind| (Probe(node.base().id()), kind)));
    }
}
