//! The targets that a set of sensors look for, read from the scene once in a tick.

use std::cell::RefCell;

use glam::Vec3;
use godot::prelude::*;
use slotmap::{SlotMap, new_key_type};
use wits_core::senses::{Id, MapWalls, Occluder, Target, Targets, Watcher};

use crate::scene::{self, Activity, Dimension, Physics, World, id_of};
use crate::senses::settings::is_in_any;
use crate::senses::target::{TargetNode, VISIBILITY};
use crate::{engine, nav};

/// Each target's shapes are looked up again once in this many ticks.
const RESHAPE_TICKS: usize = 30;

new_key_type! {
    pub struct ListKey;
}

/// Sensors that want the same share a list.
#[derive(Clone, Default, PartialEq)]
pub struct Wanted {
    pub viewport: Option<InstanceId>,
    pub group: StringName,
    pub ignored_groups: Vec<StringName>,
    pub grid: Option<InstanceId>,
}

#[derive(Default)]
pub struct TargetLists<D: Dimension>(pub SlotMap<ListKey, TargetList<D>>);

/// No script may run in `work`.
pub fn with_lists<D: Dimension, R>(work: impl FnOnce(&mut TargetLists<D>) -> R) -> R {
    work(&mut engine::global::<RefCell<TargetLists<D>>>().borrow_mut())
}

impl<D: Dimension> TargetLists<D> {
    pub fn join(&mut self, wanted: Wanted) -> ListKey {
        let found = self.0.iter().find(|(_, list)| list.wanted == wanted);
        let key = found.map(|(key, _)| key).unwrap_or_else(|| {
            self.0.insert(TargetList {
                wanted,
                ..TargetList::default()
            })
        });
        self.0[key].users += 1;
        key
    }

    pub fn leave(&mut self, key: ListKey) {
        match self.0.get_mut(key) {
            Some(list) if list.users > 1 => list.users -= 1,
            _ => drop(self.0.remove(key)),
        }
    }
}

/// What this tick's sensors ask of a list.
#[derive(Default)]
pub struct Demand {
    pub is_wanted: bool,
    minds_visibility: bool,
    needs_outlines: bool,
    total_reach: f32,
    reaches: u32,
    scans: usize,
}

impl Demand {
    /// Counts a sensor that scans in this tick.
    #[inline]
    pub fn add(&mut self, watcher: &Watcher) {
        self.scans += 1;
        self.minds_visibility |= watcher.minds_visibility;
        self.needs_outlines |= watcher.aims_at_outline;
        if watcher.view.reach().is_finite() {
            self.total_reach += watcher.view.reach();
            self.reaches += 1;
        }
    }
}

#[derive(Default)]
pub struct TargetList<D: Dimension> {
    wanted: Wanted,
    users: usize,
    pub demand: Demand,
    /// How many sensors scan it in this tick.
    pub scans: usize,
    pub targets: Targets,
    /// The targets of the last tick that are targets no more, sorted.
    pub departed: Vec<Id>,
    /// Takes the place of physics.
    pub grid: Option<GridWalls>,
    /// Fetched for the first ray of a tick.
    pub physics: Option<Physics<D>>,
    /// The group as the engine last listed it.
    listed: Array<Gd<Node>>,
    /// Sorted by id.
    members: Vec<Member<D>>,
    scratch: Vec<Target>,
}

struct Member<D: Dimension> {
    target: TargetNode<D>,
    is_target: bool,
    /// Counts ticks, and starts at a different number for each member.
    age: usize,
}

impl<D: Dimension> TargetList<D> {
    pub fn world(&self) -> Option<World> {
        World::of_viewport::<D>(self.wanted.viewport?)
    }

    /// Reads the targets, if any sensor asked for them.
    pub fn refresh(&mut self) {
        let demand = std::mem::take(&mut self.demand);
        self.scans = demand.scans;
        self.departed.clear();
        let Some(tree) = demand.is_wanted.then(scene::scene_tree).flatten() else {
            return;
        };
        self.grid = GridWalls::of(self.wanted.grid, self.grid.take(), demand.scans);
        let listed = tree.get_nodes_in_group(&self.wanted.group);
        // A new node at a freed one's address can compare as equal to it.
        let is_freed = |member: &Member<D>| !member.target.node.is_instance_valid();
        if listed != self.listed || self.members.iter().any(is_freed) {
            self.relist(listed);
        }
        let visibility = (demand.minds_visibility).then(|| StringName::from(VISIBILITY));
        let (world, ignored) = (self.world(), &self.wanted.ignored_groups);
        for member in &mut self.members {
            let node = &member.target.node;
            let is_target = engine::status(node).is_some_and(|status| {
                (Some(status.viewport) == self.wanted.viewport
                    || World::of_viewport::<D>(status.viewport) == world)
                    && Activity::from_status(node, status).is_present()
                    && (ignored.is_empty() || !is_in_any(node.upcast_ref(), ignored))
            });
            member.age += 1;
            if is_target && member.age % RESHAPE_TICKS == 0 {
                member.target = TargetNode::of(node.clone());
            }
            if is_target && let Some(target) = member.target.read(visibility.as_ref()) {
                self.scratch.push(match demand.needs_outlines {
                    true => member.target.outlined(target),
                    false => target,
                });
            }
            if std::mem::replace(&mut member.is_target, is_target) && !is_target {
                self.departed.push(member.target.id());
            }
        }
        self.departed.sort_unstable();
        let reach = demand.total_reach / demand.reaches.max(1) as f32;
        self.targets.rebuild(self.scratch.drain(..), reach);
    }

    /// Lets the targets that are queued for deletion depart. Returns whether there were any.
    pub fn drop_queued(&mut self) -> bool {
        self.departed.clear();
        for member in self.members.iter_mut().filter(|member| member.is_target) {
            if engine::is_queued_for_deletion(&member.target.node) {
                member.is_target = false;
                self.departed.push(member.target.id());
            }
        }
        !self.departed.is_empty()
    }

    fn relist(&mut self, listed: Array<Gd<Node>>) {
        let mut nodes: Vec<_> = listed.iter_shared().collect();
        nodes.sort_unstable_by_key(id_of);
        let mut old = std::mem::take(&mut self.members).into_iter().peekable();
        for (age, node) in nodes.iter().enumerate() {
            while let Some(gone) = old.next_if(|member| member.target.id() < id_of(node)) {
                self.departed.push(gone.target.id());
            }
            let known = old.next_if(|member| member.target.id() == id_of(node));
            self.members.extend(known.or_else(|| {
                Some(Member {
                    target: TargetNode::of(scene::cast(node)?),
                    is_target: false,
                    age,
                })
            }));
        }
        self.departed.extend(old.map(|gone| gone.target.id()));
        self.listed = listed;
    }
}

/// A nav grid's latest bake. Before its first, everything is hidden.
pub struct GridWalls(Option<MapWalls>);

impl GridWalls {
    /// `None` when there is no such grid any more. What was `known` of the same bake is kept.
    pub fn of(grid: Option<InstanceId>, known: Option<Self>, scans: usize) -> Option<Self> {
        let walls = nav::map_of(grid.filter(|id| id.lookup_validity())?).map(|map| {
            let mut walls = match known.and_then(|known| known.0) {
                Some(known) => known.updated(map),
                None => MapWalls::new(map),
            };
            walls.expect(scans);
            walls
        });
        Some(Self(walls))
    }
}

impl Occluder for GridWalls {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        (self.0.as_ref()).is_some_and(|walls| walls.is_clear(from, to))
    }
}
