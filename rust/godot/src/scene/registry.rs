//! The registry: every Wits object by its id, and the nodes inside the tree by class and by world.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{Class, Dimension, World};
use crate::engine::global;

/// A list as it was when it was asked for. Scripts may add and free nodes while it is walked, so
/// ask each node whether it still runs.
pub type Snapshot<T> = Rc<Vec<Rc<T>>>;

#[derive(Default)]
struct Instances(RefCell<FxHashMap<InstanceId, Rc<dyn Any>>>);

/// The nodes of one class, in the order in which they entered the tree.
#[derive(Default)]
struct Nodes<T> {
    list: RefCell<Snapshot<T>>,
    /// Those who have left stay in the list until it is next asked for.
    has_leavers: Cell<bool>,
    by_world: RefCell<Option<ByWorld<T>>>,
    /// The numbers that were handed out and came back, and how many were ever handed out.
    numbers: RefCell<(BTreeSet<u32>, u32)>,
}

struct ByWorld<T> {
    /// A viewport can change its world without telling the nodes in it.
    viewports: Vec<(InstanceId, Option<World>)>,
    worlds: Vec<(World, Snapshot<T>)>,
}

/// The Wits object with this id, if it is a `T` and was not freed.
pub fn instance<T: Class>(id: InstanceId) -> Option<Rc<T>> {
    let found = global::<Instances>().0.borrow().get(&id).cloned();
    found?.downcast().ok()
}

/// Every `T` in the running game's tree, paused and disabled ones too.
pub fn nodes<T: Class>() -> Snapshot<T> {
    let nodes = global::<Nodes<T>>();
    let mut list = nodes.list.borrow_mut();
    if nodes.has_leavers.take() {
        Rc::make_mut(&mut list).retain(|node| {
            let base = node.base();
            base.is_listed.set(base.is_in_tree());
            base.is_in_tree()
        });
    }
    list.clone()
}

/// [`nodes`], for each world that has any.
pub fn nodes_by_world<T: Class, D: Dimension>() -> Vec<(World, Snapshot<T>)> {
    let (all, nodes) = (nodes::<T>(), global::<Nodes<T>>());
    let mut by_world = nodes.by_world.borrow_mut();
    let has_changed = |&(viewport, world): &_| World::of_viewport::<D>(viewport) != world;
    by_world.take_if(|known| known.viewports.iter().any(has_changed));
    let by_world = by_world.get_or_insert_with(|| group_by_world::<T, D>(&all));
    by_world.worlds.clone()
}

/// [`nodes`], in one world.
pub fn nodes_in<T: Class, D: Dimension>(world: World) -> Snapshot<T> {
    let mut worlds = nodes_by_world::<T, D>().into_iter();
    let found = worlds.find(|(other, _)| *other == world);
    found.map(|(_, nodes)| nodes).unwrap_or_default()
}

/// A small number that no other `T` in the tree has, to break ties and to spread work over ticks.
///
/// It is the lowest that is free, so a scene that is restarted gets the same numbers again. Ask for
/// it in a physics tick, by when the scene before has left.
pub fn number_of<T: Class>(node: &T) -> u32 {
    let base = node.base();
    if base.number.get().is_none() && base.is_in_tree() {
        let nodes = global::<Nodes<T>>();
        let (free, count) = &mut *nodes.numbers.borrow_mut();
        let number = free.pop_first().unwrap_or(*count);
        *count = (*count).max(number + 1);
        base.number.set(Some(number));
    }
    base.number.get().unwrap_or_default()
}

pub(super) fn remember<T: Class>(object: &Rc<T>) {
    let instances = global::<Instances>();
    (instances.0.borrow_mut()).insert(object.base().id(), object.clone());
}

pub(super) fn forget(id: InstanceId) {
    global::<Instances>().0.borrow_mut().remove(&id);
}

pub(super) fn add<T: Class>(node: &Rc<T>) {
    let nodes = global::<Nodes<T>>();
    nodes.by_world.take();
    if !node.base().is_listed.replace(true) {
        Rc::make_mut(&mut nodes.list.borrow_mut()).push(node.clone());
    }
}

pub(super) fn remove<T: Class>(node: &T) {
    let nodes = global::<Nodes<T>>();
    nodes.by_world.take();
    nodes.has_leavers.set(true);
    (nodes.numbers.borrow_mut().0).extend(node.base().number.take());
}

fn group_by_world<T: Class, D: Dimension>(nodes: &[Rc<T>]) -> ByWorld<T> {
    let mut viewports = FxHashMap::default();
    let mut worlds: Vec<(World, Snapshot<T>)> = Vec::new();
    for node in nodes {
        let Some(viewport) = node.base().viewport() else {
            continue;
        };
        let find_world = || World::of_viewport::<D>(viewport);
        let Some(world) = *viewports.entry(viewport).or_insert_with(find_world) else {
            continue;
        };
        match worlds.iter_mut().find(|(other, _)| *other == world) {
            Some((_, members)) => Rc::make_mut(members).push(node.clone()),
            None => worlds.push((world, Rc::new(vec![node.clone()]))),
        }
    }
    let viewports = viewports.into_iter().collect();
    ByWorld { viewports, worlds }
}
