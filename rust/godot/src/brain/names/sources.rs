//! What sets a machine's values and sends its events, as far as the edited scene shows.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{ClassDb, Engine, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::base::nearest_name;
use wits_core::brain::chart;

use super::{Role, project};
use crate::brain::runtime::Runtime;
use crate::brain::task::Task;
use crate::brain::{StateMachine, wiring};
use crate::engine;
use crate::scene::{self, check};

/// The editor asks often, so a larger scene is searched only in part, and gets no warning.
const MOST_NODES: usize = 1000;
/// After an edit, the editor asks every node. From this size on, they share one search in a frame.
const MANY_NODES: usize = 100;

#[derive(Default)]
pub struct Sources {
    pub values: BTreeSet<String>,
    pub events: BTreeSet<String>,
    scripts: Vec<InstanceId>,
    node_count: usize,
    is_partial: bool,
}

/// The last search of a large scene, with its brain and its frame.
type Latest = RefCell<Option<((InstanceId, u64), Rc<Sources>)>>;

type Settings = Rc<[(String, Role)]>;

/// By class, the settings that name a value or an event.
#[derive(Default)]
struct NamingSettings(RefCell<FxHashMap<String, Settings>>);

impl Sources {
    pub fn of(runtime: &Runtime) -> Option<Rc<Self>> {
        let now = (runtime.root_id, Engine::singleton().get_process_frames());
        let latest = engine::global::<Latest>();
        if let Some((_, found)) = latest.borrow().as_ref().filter(|it| it.0 == now) {
            return Some(found.clone());
        }
        let found = Rc::new(Self::search(runtime)?);
        if found.node_count >= MANY_NODES {
            latest.replace(Some((now, found.clone())));
        }
        Some(found)
    }

    fn search(runtime: &Runtime) -> Option<Self> {
        let root = runtime.root()?;
        let (nest, mut found) = (root.nest(), Self::default());
        nest.iter().for_each(|machine| found.add_machine(machine));
        // The brain comes first, in case the scene is too large.
        let brain = root.base.node()?;
        let mut waiting = Vec::from_iter(brain.get_owner());
        waiting.push(brain.clone());
        for _ in 0..MOST_NODES {
            let Some(node) = waiting.pop() else {
                return Some(found);
            };
            found.node_count += 1;
            if is_part(&node, &nest) {
                found.add_part(&node);
            }
            for script in std::iter::successors(node.get_script(), |it| it.get_base_script()) {
                if !found.scripts.contains(&script.instance_id()) {
                    found.scripts.push(script.instance_id());
                }
            }
            let children = node.get_children();
            waiting.extend(children.iter_shared().filter(|it| *it != brain));
        }
        found.is_partial = true;
        Some(found)
    }

    fn add_machine(&mut self, machine: &StateMachine) {
        let initial = machine.initial_values.borrow().keys_array();
        (self.values).extend(initial.iter_shared().map(|it| it.to_string()));
        // A signal may be connected to a method of the machine, with a name as an extra argument.
        let connections = machine.base.node().map(|it| it.get_incoming_connections());
        for connection in connections.unwrap_or_default().iter_shared() {
            if let Ok(callable) = connection.get_or_nil("callable").try_to::<Callable>() {
                let names = match callable
                    .method_name()
                    .is_some_and(|it| it.ends_with("_event"))
                {
                    true => &mut self.events,
                    false => &mut self.values,
                };
                let bound = callable.get_bound_arguments();
                let bound = bound
                    .iter_shared()
                    .filter_map(|it| it.try_to_relaxed().ok());
                names.extend(bound.map(|it: GString| it.to_string()));
            }
        }
    }

    fn add_part(&mut self, node: &Gd<Node>) {
        let task = scene::instance::<Task>(node.instance_id());
        self.values
            .extend(task.iter().flat_map(|it| it.written_keys()));
        for (setting, role) in naming_settings(node).iter() {
            let name = engine::get(node.instance_id(), setting).to_string();
            let names = match role {
                Role::Value => &mut self.values,
                Role::Event => &mut self.events,
            };
            names.extend((!name.trim().is_empty()).then(|| name.trim().to_owned()));
        }
    }

    /// Says so if nothing sets the value `name`: most such names are slips.
    pub fn unset(&self, name: &str) -> Option<String> {
        let is_set = self.is_partial
            || self.values.contains(name)
            || wiring::SQUAD_KEYS.contains(&name)
            || self.texts().any(|source| may_set(&source, name));
        let fix = "Fix the name, assign a sensor's State Machine, or add it to Initial Values.";
        (!is_set).then(|| {
            let meant = nearest_name(name, self.values.iter().map(String::as_str));
            let guess = meant.map(|it| format!("Did you mean \"{it}\"? "));
            let guess = guess.unwrap_or_default();
            format!("Nothing in this scene sets \"{name}\". {guess}{fix}")
        })
    }

    /// Says so if nothing sends the event `name`. Events often come from another scene.
    pub fn unsent(&self, name: &str) -> Option<String> {
        let is_sent = self.is_partial
            || self.events.contains(name)
            || self.texts().any(|source| project::quotes(&source, name))
            || project::names_event(name);
        let known = match self.events.is_empty() {
            true => String::new(),
            false => format!(" This scene sends {}.", chart::list(&self.events)),
        };
        let fix = "Fix the name, give it to a sensor or a mover, or call send_event in a script.";
        (!is_sent).then(|| {
            format!(
                "Nothing sends the event {}. {fix}{known}",
                chart::quote(name)
            )
        })
    }

    pub fn scripts(&self) -> impl Iterator<Item = Gd<Script>> {
        (self.scripts.iter()).filter_map(|&id| Gd::try_from_instance_id(id).ok())
    }

    fn texts(&self) -> impl Iterator<Item = String> {
        self.scripts().map(|it| it.get_source_code().to_string())
    }
}

/// Whether `node` is a task of the nest, or a sensor or a mover that keeps it informed.
fn is_part(node: &Gd<Node>, nest: &[Rc<StateMachine>]) -> bool {
    let is_in_nest = |machine| nest.iter().any(|own| Rc::ptr_eq(own, &machine));
    if scene::instance::<Task>(node.instance_id()).is_some() {
        return StateMachine::above(node).is_some_and(is_in_nest);
    }
    node.get_class().begins_with("Wits")
        && check::instance_in(&engine::get(node.instance_id(), "state_machine"))
            .is_some_and(is_in_nest)
}

fn naming_settings(node: &Gd<Node>) -> Settings {
    let class = node.get_class().to_string();
    let list = || {
        let all = ClassDb::singleton().class_get_property_list(class.as_str());
        let named = |it: VarDictionary| Some((it.get_or_nil("name").to_string(), Role::of(&it)?));
        all.iter_shared().filter_map(named).collect()
    };
    let known = engine::global::<NamingSettings>();
    let mut known = known.0.borrow_mut();
    known.entry(class.clone()).or_insert_with(list).clone()
}

/// Any mention as a whole word counts, except as the argument of `get_value`.
fn may_set(source: &str, name: &str) -> bool {
    let is_reading = |at: usize| {
        source[..at]
            .trim_end_matches(['"', '\'', '&'])
            .ends_with("get_value(")
    };
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let is_whole = |at: usize| {
        !source[..at].ends_with(is_letter) && !source[at + name.len()..].starts_with(is_letter)
    };
    let mut places = source.match_indices(name).map(|(at, _)| at);
    source.is_empty() || places.any(|at| is_whole(at) && !is_reading(at))
}
