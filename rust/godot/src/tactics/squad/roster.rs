//! Who is in a squad.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::tactics::squad::Member;

use super::Squad;
use super::brains::Brain;
use super::roles::Role;
use crate::engine;
use crate::movement::{AnyMover, mover_of, mover_with};
use crate::scene::{self, Result, check};

const MAX_MEMBERS: usize = 1_000;

pub(super) struct Entry {
    pub agent: InstanceId,
    /// It counts the members in the order in which they joined.
    pub number: u64,
    pub is_3d: bool,
    mover: Cell<InstanceId>,
    pub member: RefCell<Member>,
    /// It took part in the squad's last tick.
    pub is_present: Cell<bool>,
    pub role: RefCell<Option<Role>>,
    pub brain: Brain,
}

/// The squad of each agent that has one.
#[derive(Default)]
struct Squads(RefCell<FxHashMap<InstanceId, InstanceId>>);

/// A squad outside the tree may be set up on any thread, but not with nodes that are inside it.
pub(super) fn check_thread(node: InstanceId) -> Result {
    let status = engine::node(node).and_then(|node| engine::status(&node));
    status.map_or(Ok(()), |_| check::main_thread("it"))
}

impl Entry {
    /// The agent may have been given another mover.
    pub fn mover(&self) -> Option<Rc<dyn AnyMover>> {
        mover_with(self.mover.get()).or_else(|| {
            mover_of(&engine::node(self.agent)?).inspect(|mover| self.mover.set(mover.id()))
        })
    }

    /// Takes back what the squad has asked of its mover.
    pub fn release(&self) {
        self.is_present.set(false);
        self.member.take();
        if let Some(mover) = mover_with(self.mover.get()) {
            mover.lead(None);
            mover.set_leader(None);
        }
    }
}

impl Squad {
    /// A copy, since a script may change the list while it is gone through.
    pub(super) fn entries(&self) -> Vec<Rc<Entry>> {
        self.entries.borrow().clone()
    }

    pub(super) fn entry_of(&self, agent: InstanceId) -> Option<Rc<Entry>> {
        let entries = self.entries.borrow();
        entries.iter().find(|it| it.agent == agent).cloned()
    }

    pub(super) fn add(&self, agent: Variant) -> Result {
        let node = check::object::<Node>("agent", &agent)?;
        check_thread(node.instance_id())?;
        let id = node.instance_id();
        if self.entry_of(id).is_some() {
            return Ok(());
        }
        let mover = mover_of(&node).ok_or_else(|| {
            let name = node.get_name();
            format!("the agent \"{name}\" has no mover. Give it a WitsMover2D or a WitsMover3D as a child.")
        })?;
        self.check_dimension("agent", mover.is_3d())?;
        if self.entries.borrow().len() >= MAX_MEMBERS {
            self.forget_freed();
        }
        if self.entries.borrow().len() >= MAX_MEMBERS {
            return Err(format!(
                "it already has {MAX_MEMBERS} members. Use several squads."
            ));
        }
        let old = engine::global::<Squads>().0.borrow().get(&id).copied();
        old.and_then(scene::instance::<Self>)
            .map(|old| old.take_out(id));
        engine::global::<Squads>()
            .0
            .borrow_mut()
            .insert(id, self.base.id());
        let entry = Rc::new(Entry {
            agent: id,
            number: self.joined.replace(self.joined.get() + 1),
            is_3d: mover.is_3d(),
            mover: Cell::new(mover.id()),
            member: RefCell::default(),
            is_present: Cell::new(false),
            role: RefCell::default(),
            brain: Brain::default(),
        });
        self.entries.borrow_mut().push(Rc::clone(&entry));
        self.read_beliefs(&entry);
        self.tell_brain(&entry);
        Ok(())
    }

    /// Runs scripts.
    pub(super) fn remove(&self, agent: InstanceId) {
        if let Some(entry) = self.take_out(agent) {
            entry.brain.dismiss();
        }
    }

    fn take_out(&self, agent: InstanceId) -> Option<Rc<Entry>> {
        let entry = self.entry_of(agent)?;
        self.entries.borrow_mut().retain(|it| it.agent != agent);
        engine::global::<Squads>().0.borrow_mut().remove(&agent);
        self.core.borrow_mut().regroup();
        entry.release();
        entry.brain.has_left.set(true);
        Some(entry)
    }

    pub(super) fn forget_freed(&self) {
        for entry in self
            .entries()
            .iter()
            .filter(|it| !it.agent.lookup_validity())
        {
            self.take_out(entry.agent);
        }
    }

    /// Runs scripts.
    pub(super) fn disband(&self) {
        self.entries().iter().for_each(|it| self.remove(it.agent));
    }
}
