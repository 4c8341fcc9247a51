//! Telling the members' machines their order, leader and role, and what the others know.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::context::Resets;
use wits_core::tactics::squad::knowledge::{self, Belief, Fact, Listener};

use super::Squad;
use super::roster::Entry;
use crate::brain::StateMachine;
use crate::brain::wiring::{Payload, SQUAD_KEYS, Written};
use crate::engine;
use crate::scene::{self, agent};

/// A member without a machine is searched for one once in this many ticks.
const SEARCH_TICKS: u64 = 16;

/// A machine's value, which keeps no object alive.
#[derive(Clone)]
enum Value {
    Object(InstanceId),
    Plain(Payload),
}

impl Value {
    /// A freed object counts as null.
    fn of(value: Variant) -> Option<Self> {
        match value.get_type() {
            VariantType::NIL => None,
            VariantType::OBJECT => Some(Self::Object(
                value.try_to::<Gd<Object>>().ok()?.instance_id(),
            )),
            _ => Some(Self::Plain(Payload::new(value))),
        }
    }

    fn to_variant(&self) -> Variant {
        match self {
            Self::Object(id) => engine::object(*id)
                .map(|it| it.to_variant())
                .unwrap_or_default(),
            Self::Plain(value) => value.value(),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Plain(a), Self::Plain(b)) => a.value() == b.value(),
            _ => false,
        }
    }
}

impl Fact for Value {
    fn is_target(&self) -> bool {
        matches!(self, Self::Object(_))
    }
}

/// The values of [`SQUAD_KEYS`].
#[derive(Clone, Default, PartialEq)]
struct Post {
    leader: Option<InstanceId>,
    role: Option<StringName>,
    order: Option<StringName>,
}

#[derive(Default)]
pub(super) struct Brain {
    machine: Cell<Option<InstanceId>>,
    /// What that machine was told, and how often it had been loaded or restarted by then.
    told: RefCell<Option<(Post, Resets)>>,
    /// There is one for each shared key, if it has a machine.
    beliefs: RefCell<Vec<Belief<Value>>>,
    pub has_left: Cell<bool>,
}

impl Brain {
    pub fn machine(&self) -> Option<Rc<StateMachine>> {
        scene::instance(self.machine.get()?)
    }

    /// Runs scripts, which may post it anew.
    fn post(&self, post: Post) {
        let Some(machine) = self.machine().filter(|_| engine::is_main_thread()) else {
            return;
        };
        let resets = machine.resets();
        let old = self.told.replace(Some((post.clone(), resets)));
        let old = old.filter(|it| it.1 == resets).map(|it| it.0);
        for (index, key) in SQUAD_KEYS.into_iter().enumerate() {
            let is_same = |old: &Post| {
                [
                    old.leader == post.leader,
                    old.role == post.role,
                    old.order == post.order,
                ][index]
            };
            if !old.as_ref().is_some_and(is_same) {
                let now = self.told.borrow().clone().unwrap_or_default().0;
                let value = match index {
                    0 => now.leader.map(scene::node_or_null),
                    1 => now.role.map(|it| it.to_variant()),
                    _ => now.order.map(|it| it.to_variant()),
                };
                self.set(&key.to_variant(), value.unwrap_or_default());
            }
        }
    }

    /// Clears what the squad has told it. Runs scripts.
    pub fn dismiss(&self) {
        self.post(Post::default());
    }

    /// It goes through the engine, since a script on the machine may have replaced the method.
    fn set(&self, key: &Variant, value: Variant) {
        if let Some(machine) = self.machine.get() {
            engine::call(machine, "set_value", &[key.clone(), value]);
        }
    }
}

impl Squad {
    /// Runs scripts.
    pub(super) fn tell_brains(&self) {
        self.entries()
            .iter()
            .for_each(|entry| self.tell_brain(entry));
    }

    /// Runs scripts.
    pub(super) fn tell_brain(&self, entry: &Entry) {
        let is_due = || (scene::physics_ticks() + entry.number).is_multiple_of(SEARCH_TICKS);
        if entry.brain.machine().is_none() && is_due() {
            self.read_beliefs(entry);
        }
        if !entry.brain.has_left.get() {
            let post = Post {
                leader: self.leader.get(),
                role: entry.current_role(),
                order: self.core.borrow().order().cloned(),
            };
            entry.brain.post(post);
        }
    }

    /// Finds its machine. What that holds now is no news to the others, unless they hold nothing.
    pub(super) fn read_beliefs(&self, entry: &Entry) {
        let agent = engine::is_main_thread().then(|| engine::node(entry.agent));
        let machine = agent
            .flatten()
            .and_then(|it| agent::part_of::<StateMachine>(&it));
        let (brain, id) = (
            &entry.brain,
            machine.as_ref().map(|it| scene::Class::base(&**it).id()),
        );
        if brain.machine.replace(id) != id {
            brain.told.take();
        }
        let keys = self.shared_keys.borrow();
        let belief = |key: &GString| {
            let value = machine.as_ref()?.value(&key.to_variant());
            Some(Belief::new(value.and_then(Value::of), self.clock.get()))
        };
        brain
            .beliefs
            .replace(keys.as_slice().iter().filter_map(belief).collect());
    }

    /// `present` are the members that take part, with their positions. Runs scripts.
    pub(super) fn share_knowledge(&self, present: &[(Rc<Entry>, glam::Vec3)], written: &Written) {
        let (keys, now) = (self.shared_keys.borrow().to_vec(), self.clock.get());
        let has_beliefs = |it: &&(Rc<Entry>, _)| it.0.brain.beliefs.borrow().len() == keys.len();
        let with_machine = |(entry, position): &(Rc<Entry>, _)| {
            Some((Rc::clone(entry), *position, entry.brain.machine()?))
        };
        let members = Vec::from_iter(present.iter().filter(has_beliefs).filter_map(with_machine));
        let radius = Some(self.alert_radius.get() as f32).filter(|it| *it > 0.0);
        let mut news = Vec::new();
        for (index, key) in keys.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let (name, key) = (StringName::from(key), key.to_variant());
            let mut beliefs =
                Vec::from_iter(members.iter().map(|it| it.0.brain.beliefs.borrow_mut()));
            let mut listeners = Vec::new();
            for ((entry, position, machine), beliefs) in members.iter().zip(&mut beliefs) {
                let was_written = |id| written.contains(&(id, name.clone()));
                let is_sensed =
                    !written.is_empty() && entry.brain.machine.get().is_some_and(was_written);
                let belief = &mut beliefs[index];
                belief.observe(machine.value(&key).and_then(Value::of), is_sensed, now);
                listeners.push(Listener {
                    number: entry.number,
                    position: *position,
                    belief,
                });
            }
            let delay = self.alert_delay.get();
            for at in knowledge::share(&mut listeners, radius.unwrap_or(f32::INFINITY), delay, now)
            {
                news.push((at, key.clone(), listeners[at].belief.value().cloned()));
            }
        }
        for (at, key, value) in news {
            members[at]
                .0
                .brain
                .set(&key, value.map(|it| it.to_variant()).unwrap_or_default());
        }
    }
}
