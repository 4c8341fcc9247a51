//! Roles, of which there are only so many, and which free themselves.

use std::rc::Rc;

use godot::prelude::*;

use super::Squad;
use super::roster::{Entry, check_thread};
use crate::brain::Stay;
use crate::scene::{self, Result, check};

pub(super) struct Role {
    pub name: StringName,
    /// It lasts as long as any of these. `None` once it was claimed outside any state.
    stays: Option<Vec<Rc<Stay>>>,
}

impl Entry {
    /// Its role, which it loses here if it is no longer there to fill it.
    pub fn current_role(&self) -> Option<StringName> {
        let mut role = self.role.borrow_mut();
        role.take_if(|role| {
            role.stays
                .iter_mut()
                .for_each(|it| it.retain(|stay| stay.lasts()));
            role.stays.as_ref().is_some_and(Vec::is_empty)
                || !scene::activity_of(self.agent).is_present()
        });
        role.as_ref().map(|it| it.name.clone())
    }
}

impl Squad {
    pub(super) fn claim_role(
        &self,
        agent: Variant,
        role: StringName,
        limit: i64,
        state: Variant,
    ) -> Result<bool> {
        let limit = check::count("limit", limit, 0..=i64::from(i32::MAX))? as usize;
        if role.is_empty() {
            return Err("role cannot be empty. Name it, or call release_role().".into());
        }
        let state = check::optional_node("state", &state)?.map(|it| it.instance_id());
        let Some(id) = check::node_to_find("agent", &agent)? else {
            return Ok(false);
        };
        check_thread(id)?;
        if self.entry_of(id).is_none() {
            self.follow_group();
        }
        let entry = (self.entry_of(id)).ok_or("the agent is not a member. Call add() first.")?;
        let stay = self.stay_for(&entry, state)?;
        let has_it = |it: &&Rc<Entry>| it.current_role().as_ref() == Some(&role);
        let has_it_already = has_it(&&entry);
        let is_free = has_it_already || self.entries.borrow().iter().filter(has_it).count() < limit;
        if !is_free || !scene::activity_of(id).is_present() {
            return Ok(false);
        }
        let old = entry.role.take().filter(|_| has_it_already);
        let stays = old.map_or(Some(Vec::new()), |it| it.stays).zip(stay);
        let stays = stays.map(|(mut stays, (state, stay))| {
            stays.retain(|it| !it.is_in(state));
            stays.push(stay);
            stays
        });
        entry.role.replace(Some(Role { name: role, stays }));
        self.tell_brain(&entry);
        Ok(true)
    }

    /// The stay in `given`, or else in the member's state that is calling.
    fn stay_for(
        &self,
        entry: &Rc<Entry>,
        given: Option<InstanceId>,
    ) -> Result<Option<(InstanceId, Rc<Stay>)>> {
        if entry.brain.machine().is_none() {
            self.read_beliefs(entry);
        }
        let machine = entry.brain.machine();
        let Some(state) = given.or_else(|| machine.as_ref()?.calling_state()) else {
            return Ok(None);
        };
        let (squad, entry) = (self.base.id(), Rc::downgrade(entry));
        let on_exit = move || {
            if let Some((squad, entry)) = scene::instance::<Self>(squad).zip(entry.upgrade()) {
                squad.tell_brain(&entry);
            }
        };
        let stay = machine.and_then(|it| it.stay_in(state, on_exit));
        if stay.is_none() && given.is_some() {
            return Err(
                "state is not in the agent's running machine. Pass one of its states or \
                        tasks, or leave it out."
                    .into(),
            );
        }
        Ok(stay.map(|stay| (state, stay)))
    }

    pub(super) fn release_role(&self, agent: Variant) -> Result {
        if let Some(entry) = check::node_to_find("agent", &agent)?.and_then(|id| self.entry_of(id))
        {
            entry.role.take();
            self.tell_brain(&entry);
        }
        Ok(())
    }

    pub(super) fn role_of(&self, agent: Variant) -> Result<StringName> {
        let entry = check::node_to_find("agent", &agent)?.and_then(|id| self.entry_of(id));
        entry.as_ref().map_or(Ok(()), |it| check_thread(it.agent))?;
        Ok(entry.and_then(|it| it.current_role()).unwrap_or_default())
    }
}
