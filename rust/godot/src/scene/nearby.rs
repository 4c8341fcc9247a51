//! Finds the nodes of a class that are near a point, without reading the position of each.
//!
//! A node at rest is in an index, and the engine tells when it moves. From then on it is read for
//! each search, which costs less than a notification on each tick, until it has come to rest again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::classes::CanvasItem;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::base::Index;

use super::registry::Snapshot;
use super::{Base, Class, Dimension, World, cast, nodes_by_world, physics_ticks};
use crate::engine;

/// `NOTIFICATION_TRANSFORM_CHANGED`, and `NOTIFICATION_LOCAL_TRANSFORM_CHANGED` in 2D and in 3D.
const MOVED: [i32; 3] = [2000, 35, 44];
/// Up to this many nodes are simply all read.
const FEW: usize = 64;
/// A node that has moved is at rest again after this many ticks in one place.
const TICKS_TO_REST: u64 = 30;
/// Reading one node costs about as much as putting this many into the index.
const READ_COST: usize = 8;

/// A class that can be searched. Pass each of its notifications to [`Place::notice`].
pub trait Placed: Class {
    /// Whether a parent's move must show before the engine tells of it. That takes a read of each
    /// resting node for each [`Nearby`].
    const IS_URGENT: bool = false;

    fn place(&self) -> &Place;
}

/// Where a node was when it was last read.
#[derive(Default)]
pub struct Place {
    position: Cell<Vec3>,
    is_at_rest: Cell<bool>,
    /// The tick from which it may rest. `None` until it is first read.
    rests_from: Cell<Option<u64>>,
    entered_at: Cell<u64>,
    /// Its number in its world's list.
    number: Cell<usize>,
    /// Whether the notifications were switched on here, and not by the node's script.
    has_asked: Cell<bool>,
}

impl Place {
    pub fn notice<T: Placed>(node: &T, what: NodeNotification) {
        let place = node.place();
        if what == NodeNotification::ENTER_TREE {
            place.is_at_rest.set(false);
            place.rests_from.set(None);
            place.entered_at.set(physics_ticks());
        } else if MOVED.contains(&what.into()) && place.is_at_rest.get() {
            place.wake(node.base());
            let maps = engine::global::<Maps<T>>();
            maps.moved
                .borrow_mut()
                .push((place.number.get(), node.base().id()));
        }
    }

    fn wake(&self, base: &Base) {
        self.is_at_rest.set(false);
        self.rests_from.set(Some(physics_ticks() + TICKS_TO_REST));
        self.listen(base, false);
    }

    /// Returns whether it has stood still for long enough to rest.
    fn read<D: Dimension>(&self, base: &Base, tick: u64) -> bool {
        let now = base.position::<D>();
        let has_moved = self.position.replace(now) != now;
        let rests_from = match self.rests_from.get() {
            None => self.entered_at.get() + 1,
            Some(_) if has_moved => tick + TICKS_TO_REST,
            Some(known) => known,
        };
        self.rests_from.set(Some(rests_from));
        tick >= rests_from
    }

    /// The engine tells of a node's own move at once, and of a parent's at the end of the step.
    fn listen(&self, base: &Base, is_on: bool) {
        let Some(node) = base.node().filter(|_| is_on != self.has_asked.get()) else {
            return;
        };
        let mut was_on = false;
        if let Some(mut node) = cast::<Node3D>(&node) {
            was_on = node.is_transform_notification_enabled()
                || node.is_local_transform_notification_enabled();
            node.set_notify_transform(is_on);
            node.set_notify_local_transform(is_on);
        } else if let Some(mut node) = cast::<CanvasItem>(&node) {
            was_on = node.is_transform_notification_enabled()
                || node.is_local_transform_notification_enabled();
            node.set_notify_transform(is_on);
            node.set_notify_local_transform(is_on);
        }
        self.has_asked.set(is_on && !was_on);
    }
}

#[derive(Default)]
struct Maps<T> {
    by_world: RefCell<Vec<(World, Map<T>)>>,
    /// Those who were at rest and have moved, with their numbers.
    moved: RefCell<Vec<(usize, InstanceId)>>,
}

/// The nodes of one world.
struct Map<T> {
    nodes: Snapshot<T>,
    resting: Rc<Group>,
    moving: Vec<usize>,
    /// The reads of nodes that could have rested, since the index was built.
    wasted: usize,
}

/// Some of a world's nodes, by their numbers.
#[derive(Default)]
struct Group {
    numbers: Vec<usize>,
    index: Index,
}

impl Group {
    fn of<T: Placed, D: Dimension>(nodes: &[Rc<T>], numbers: Vec<usize>) -> Self {
        let mut index = Index::default();
        let positions = numbers.iter().map(|&at| nodes[at].place().position.get());
        index.rebuild(positions, first_radius::<D>());
        Self { numbers, index }
    }
}

fn first_radius<D: Dimension>() -> f32 {
    D::pick(256.0, 8.0)
}

impl<T: Placed> Map<T> {
    fn of<D: Dimension>(nodes: Snapshot<T>) -> Self {
        (0..)
            .zip(nodes.iter())
            .for_each(|(at, node)| node.place().number.set(at));
        let is_resting = |&at: &usize| nodes.len() > FEW && nodes[at].place().is_at_rest.get();
        let (resting, moving): (Vec<_>, Vec<_>) = (0..nodes.len()).partition(is_resting);
        moving
            .iter()
            .for_each(|&at| nodes[at].place().is_at_rest.set(false));
        Self {
            resting: Rc::new(Group::of::<T, D>(&nodes, resting)),
            nodes,
            moving,
            wasted: 0,
        }
    }

    fn refresh<D: Dimension>(&mut self) {
        if T::IS_URGENT {
            self.wake_the_moved::<D>();
        } else if self.has_level_moved::<D>() {
            self.nodes
                .iter()
                .for_each(|node| node.place().is_at_rest.set(false));
            *self = Self::of::<D>(self.nodes.clone());
        }
        let tick = physics_ticks();
        let moving = self.moving.iter().map(|&at| &self.nodes[at]);
        let still = moving.filter(|node| node.place().read::<D>(node.base(), tick));
        let still: Vec<_> = still.collect();
        self.wasted += still.len();
        if self.nodes.len() > FEW && self.wasted * READ_COST > self.nodes.len() {
            for node in still {
                node.place().listen(node.base(), true);
                node.place().is_at_rest.set(true);
            }
            *self = Self::of::<D>(self.nodes.clone());
        }
    }

    fn wake_the_moved<D: Dimension>(&mut self) {
        for &at in &self.resting.numbers {
            let (place, base) = (self.nodes[at].place(), self.nodes[at].base());
            if place.is_at_rest.get() && base.position::<D>() != place.position.get() {
                place.wake(base);
                self.moving.push(at);
            }
        }
    }

    /// A script may move a whole level and search it before the engine has told of that.
    fn has_level_moved<D: Dimension>(&self) -> bool {
        let mut nodes = self.resting.numbers.iter().map(|&at| &self.nodes[at]);
        let first = nodes.find(|node| node.place().is_at_rest.get());
        first.is_some_and(|node| node.base().position::<D>() != node.place().position.get())
    }
}

/// The nodes of one world, where they are now. It is good until a script runs.
pub struct Nearby<T> {
    nodes: Snapshot<T>,
    resting: Rc<Group>,
    moving: Group,
    first_radius: f32,
}

impl<T: Placed> Nearby<T> {
    pub fn of<D: Dimension>(world: World) -> Option<Self> {
        let (worlds, maps) = (nodes_by_world::<T, D>(), engine::global::<Maps<T>>());
        let mut by_world = maps.by_world.borrow_mut();
        by_world.retain(|(_, map)| worlds.iter().any(|(_, now)| Rc::ptr_eq(now, &map.nodes)));
        for (at, id) in maps.moved.take() {
            let holds = |map: &Map<T>| map.nodes.get(at).is_some_and(|it| it.base().id() == id);
            if let Some((_, map)) = by_world.iter_mut().find(|(_, map)| holds(map)) {
                map.moving.push(at);
            }
        }
        if by_world.iter().all(|(other, _)| *other != world) {
            let (_, nodes) = worlds.iter().find(|(other, _)| *other == world)?;
            by_world.push((world, Map::of::<D>(nodes.clone())));
        }
        let (_, map) = by_world.iter_mut().find(|(other, _)| *other == world)?;
        map.refresh::<D>();
        Some(Self {
            nodes: map.nodes.clone(),
            resting: map.resting.clone(),
            moving: Group::of::<T, D>(&map.nodes, map.moving.clone()),
            first_radius: first_radius::<D>(),
        })
    }

    /// All of them, in the order in which they entered the tree.
    pub fn nodes(&self) -> &Snapshot<T> {
        &self.nodes
    }

    /// Calls `visit` with the number and the position of each node within `radius` of `centre`.
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(usize, Vec3)) {
        for (group, is_at_rest) in [(&*self.resting, true), (&self.moving, false)] {
            group.index.within(centre, radius, |at| {
                let place = self.nodes[group.numbers[at]].place();
                if place.is_at_rest.get() == is_at_rest {
                    visit(group.numbers[at], place.position.get());
                }
            });
        }
    }

    /// Gives one node on each call, nearest first, with its distance. The call's argument is the
    /// furthest that is still of use, and the search goes no further.
    pub fn nearest_first<'a>(
        &'a self,
        centre: Vec3,
    ) -> impl FnMut(f32) -> Option<(f32, &'a Rc<T>)> + 'a {
        let (mut searched, mut count, mut found) = (-1.0_f32, 0, Vec::<(f32, usize)>::new());
        move |limit| {
            while found.is_empty() && searched < limit && count < self.nodes.len() {
                let radius = self.first_radius.max(2.0 * searched).min(limit);
                // The index compares squares, which round differently.
                self.within(centre, radius * 1.001, |at, position| {
                    let distance = position.distance(centre);
                    if searched < distance && distance <= radius {
                        found.push((distance, at));
                    }
                });
                found.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
                (searched, count) = (radius, count + found.len());
            }
            let (distance, at) = found.pop_if(|&mut (distance, _)| distance <= limit)?;
            Some((distance, &self.nodes[at]))
        }
    }
}
