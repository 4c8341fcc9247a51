//! The targets that a set of sensors look for, read from the scene once per tick.

use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::senses::{Id, Target, Targets, Watcher};

use super::agent::{Body, VISIBILITY, id_of, is_in_any};
use super::dimension::{Dimension, cast};
use super::direct::Live;
use super::grid_walls::GridWalls;
use super::rays::Physics;
use super::shared;

/// Each target's shapes are looked up again once in this many ticks.
const RESHAPE_TICKS: u64 = 30;

/// Sensors with equal wants share a roster.
#[derive(Clone, PartialEq)]
pub struct Wants {
    pub viewport: Option<InstanceId>,
    pub group: StringName,
    pub ignored_groups: Vec<StringName>,
    pub grid: Option<InstanceId>,
}

/// What this tick's sensors ask of a roster.
#[derive(Default)]
pub struct Demand {
    pub is_wanted: bool,
    minds_visibility: bool,
    total_reach: f32,
    reaches: u32,
    scans: usize,
}

impl Demand {
    /// Counts a sensor that scans this tick.
    #[inline]
    pub fn add(&mut self, watcher: &Watcher) {
        self.scans += 1;
        self.minds_visibility |= watcher.minds_visibility;
        if watcher.view.reach().is_finite() {
            self.total_reach += watcher.view.reach();
            self.reaches += 1;
        }
    }
}

pub struct Roster<S: Dimension> {
    pub wants: Wants,
    pub users: usize,
    pub demand: Demand,
    pub targets: Targets,
    /// The targets of the last tick that are targets no more, sorted.
    pub departed: Vec<Id>,
    /// Takes the place of physics.
    pub grid: Option<GridWalls>,
    /// Fetched for the first ray of a tick.
    pub physics: Option<Physics<S>>,
    /// The group as the engine last listed it.
    listed: Array<Gd<Node>>,
    /// Sorted by id.
    members: Vec<Member<S>>,
    scratch: Vec<Target>,
}

struct Member<S: Dimension> {
    body: Body<S>,
    is_target: bool,
}

impl<S: Dimension> Roster<S> {
    pub fn new(wants: Wants) -> Self {
        Self {
            wants,
            users: 0,
            demand: Demand::default(),
            targets: Targets::default(),
            departed: Vec::new(),
            grid: None,
            physics: None,
            listed: Array::new(),
            members: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub fn viewport(&self) -> Option<Gd<Viewport>> {
        Gd::try_from_instance_id(self.wants.viewport?).ok()
    }

    /// Reads the targets, if any sensor asked for them.
    pub fn refresh(&mut self) {
        let demand = std::mem::take(&mut self.demand);
        self.departed.clear();
        let Some(viewport) = self.viewport().filter(|_| demand.is_wanted) else {
            return;
        };
        self.grid = GridWalls::of(self.wants.grid, self.grid.take(), demand.scans);
        let listed = viewport.get_tree().get_nodes_in_group(&self.wants.group);
        if listed != self.listed
            || !self
                .members
                .iter()
                .all(|m| Live::with(&m.body.node, |_| ()).is_some())
        {
            self.relist(listed);
        }
        let visibility = (demand.minds_visibility).then(|| StringName::from(VISIBILITY));
        for (turn, member) in (shared::tick()..).zip(&mut self.members) {
            if member.is_target && turn % RESHAPE_TICKS == 0 {
                member.body = Body::of(member.body.node.clone());
            }
            let (body, ignored) = (&member.body, &self.wants.ignored_groups);
            let target = Live::with(&body.node, |live| {
                let node = || body.node.upcast_ref::<Node>();
                let is_target = !live.is_queued_for_deletion()
                    && (live.is_in(&viewport) || is_in_world_of::<S>(node(), &viewport))
                    && (ignored.is_empty() || !is_in_any(node(), ignored));
                is_target.then(|| body.read(live, visibility.as_ref()))
            });
            let target = target.flatten();
            if std::mem::replace(&mut member.is_target, target.is_some()) && target.is_none() {
                self.departed.push(member.body.id);
            }
            self.scratch.extend(target);
        }
        self.departed.sort_unstable();
        let reach = demand.total_reach / demand.reaches.max(1) as f32;
        self.targets.rebuild(self.scratch.drain(..), reach);
    }

    /// Lets the targets that are queued for deletion depart. Returns whether there were any.
    pub fn drop_the_doomed(&mut self) -> bool {
        self.departed.clear();
        for member in self.members.iter_mut().filter(|member| member.is_target) {
            if Live::with(&member.body.node, Live::is_queued_for_deletion) == Some(true) {
                member.is_target = false;
                self.departed.push(member.body.id);
            }
        }
        !self.departed.is_empty()
    }

    fn relist(&mut self, listed: Array<Gd<Node>>) {
        let mut nodes: Vec<_> = listed.iter_shared().collect();
        nodes.sort_unstable_by_key(id_of);
        let mut old = std::mem::take(&mut self.members).into_iter().peekable();
        for node in nodes {
            while let Some(gone) = old.next_if(|member| member.body.id < id_of(&node)) {
                self.departed.push(gone.body.id);
            }
            let known = old.next_if(|member| member.body.id == id_of(&node));
            self.members.extend(known.or_else(|| {
                Some(Member {
                    body: Body::of(cast(&node)?),
                    is_target: false,
                })
            }));
        }
        self.departed.extend(old.map(|gone| gone.body.id));
        self.listed = listed;
    }
}

pub fn is_in_world_of<S: Dimension>(node: &Node, viewport: &Gd<Viewport>) -> bool {
    let shares =
        |own: Gd<_>| id_of(&own) == id_of(viewport) || S::world(&own) == S::world(viewport);
    node.get_viewport().is_some_and(shares)
}
