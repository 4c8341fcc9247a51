//! The names and paths of states, which the instances of a scene share.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// A game that makes up names as it runs would otherwise fill the table for ever.
const MOST_KEPT: usize = 4096;

#[derive(Clone)]
pub struct Label {
    pub name: Rc<str>,
    pub path: Rc<str>,
}

/// By the parent's path and the node's name.
#[derive(Default)]
pub struct Labels(RefCell<FxHashMap<(Rc<str>, StringName), Label>>);

impl Labels {
    pub fn of(&self, parent_path: &Rc<str>, name: StringName) -> Label {
        let mut known = self.0.borrow_mut();
        if known.len() == MOST_KEPT {
            known.clear();
        }
        let entry = known.entry((parent_path.clone(), name));
        let label = entry.or_insert_with_key(|(_, name)| {
            let name: Rc<str> = name.to_string().into();
            let path = wits_core::brain::chart::join(parent_path, &name);
            Label { name, path }
        });
        label.clone()
    }
}
