//! A machine's structure: its states and declared transitions, with every name resolved.

use std::ops::Range;
use std::rc::Rc;

use super::behavior::{Behavior, Hook};
use super::machine::{Host, Runner};

/// How many machines and tasks deep a state may be.
pub const MAX_DEPTH: usize = 64;

/// The host's identity for a state or transition. Unlike a position, it outlasts a change of chart.
pub type Key = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Leaf,
    /// A machine with one active child.
    Exclusive,
    /// A machine whose children are all active.
    Parallel,
    /// A task, whose tree decides which of its children are active.
    Task,
}

/// A state as its author declared it.
pub struct StateSpec<H: Host> {
    pub key: Key,
    pub name: Rc<str>,
    pub kind: Kind,
    pub entry: String,
    pub resumes: bool,
    /// Whether the state itself signals its entry and exit.
    pub has_signals: bool,
    /// This runs while the state is active.
    pub behavior: Option<Rc<dyn Behavior<H>>>,
}

impl<H: Host> Default for StateSpec<H> {
    fn default() -> Self {
        Self {
            key: 0,
            name: Rc::default(),
            kind: Kind::Leaf,
            entry: String::new(),
            resumes: false,
            has_signals: false,
            behavior: None,
        }
    }
}

/// A transition as its author declared it. `G` is the host's form of a condition.
#[derive(Clone, Debug)]
pub struct TransitionSpec<G> {
    pub key: Key,
    pub to: Rc<str>,
    /// This is empty if the transition needs no event.
    pub event: Rc<str>,
    pub condition: Rc<str>,
    /// This holds the parsed condition, or says what is wrong with it.
    pub guard: Result<Option<G>, String>,
    pub delay: f64,
    /// This counts only if it is above `delay`.
    pub delay_max: f64,
    pub switches: Switches,
}

/// The switches of a transition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Switches {
    /// It fires only once between two starts of the machine.
    pub once: bool,
    /// It also fires while its target is active.
    pub reenters: bool,
    /// Its condition must hold through the delay after its event.
    pub keeps_checking: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            once: false,
            reenters: true,
            keeps_checking: false,
        }
    }
}

/// The events that a task offers to its own transitions when it ends.
pub const SUCCEEDED: &str = "succeeded";
pub const FAILED: &str = "failed";

pub struct State<H: Host> {
    pub spec: StateSpec<H>,
    /// The path starts at the root, whose own path is empty.
    pub path: Rc<str>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// The descendant that `spec.entry` names.
    pub entry: Option<usize>,
    end: usize,
}

pub struct Transition<G> {
    pub spec: TransitionSpec<G>,
    pub source: usize,
    pub target: Option<usize>,
}

/// A mistake in the declaration of the state or transition `key`.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub key: Key,
    pub message: String,
}

/// States and transitions are in tree order, so the root is state 0 and a subtree is a range.
pub struct Chart<H: Host> {
    pub states: Vec<State<H>>,
    pub transitions: Vec<Transition<H::Guard>>,
    pub problems: Vec<Problem>,
    /// These are the trees of tasks with their roots, in tree order.
    pub trees: Vec<(usize, Rc<dyn Runner<H>>)>,
    by_key: Vec<(Key, usize)>,
}

/// Takes a chart's parts in tree order.
pub struct Builder<H: Host>(Chart<H>);

impl<H: Host> Builder<H> {
    pub fn new(root: StateSpec<H>) -> Self {
        Self(Chart {
            states: vec![State::new(root, "".into(), None, 1)],
            transitions: Vec::new(),
            problems: Vec::new(),
            trees: Vec::new(),
            by_key: Vec::new(),
        })
    }

    pub fn add_state(&mut self, parent: usize, spec: StateSpec<H>) -> usize {
        let path = join(self.path_of(parent), &spec.name);
        self.add_state_at(parent, path, spec)
    }

    pub fn path_of(&self, state: usize) -> &Rc<str> {
        &self.0.states[state].path
    }

    /// Makes room for `count` more states.
    pub fn reserve(&mut self, count: usize) {
        self.0.states.reserve(count);
    }

    /// Like [`Self::add_state`], for a host that has kept the `path` from [`join`].
    pub fn add_state_at(&mut self, parent: usize, path: Rc<str>, spec: StateSpec<H>) -> usize {
        let states = &mut self.0.states;
        let index = states.len();
        states.push(State::new(spec, path, Some(parent), index + 1));
        states[parent].children.push(index);
        let mut above = Some(parent);
        while let Some(ancestor) = above {
            states[ancestor].end = index + 1;
            above = states[ancestor].parent;
        }
        index
    }

    pub fn add_transition(&mut self, source: usize, spec: TransitionSpec<H::Guard>) {
        self.0.transitions.push(Transition {
            spec,
            source,
            target: None,
        });
    }

    pub fn add_problem(&mut self, key: Key, message: String) {
        self.0.problems.push(Problem { key, message });
    }

    pub fn finish(mut self) -> Chart<H> {
        for index in 0..self.0.states.len() {
            match self.0.find_entry(index) {
                Ok(entry) => self.0.states[index].entry = entry,
                Err(message) => self.add_problem(self.0.states[index].spec.key, message),
            }
        }
        for index in 0..self.0.transitions.len() {
            let Transition { spec, source, .. } = &self.0.transitions[index];
            let (key, mistake) = (spec.key, spec.guard.as_ref().err().cloned());
            let target = match spec.to.trim() {
                "" => Err("it leads nowhere. Set \"to\" to a state's name.".into()),
                _ => (self.0.resolve(self.0.scope(*source), &spec.to))
                    .or_else(|mistake| self.0.find_relative(*source, &spec.to).ok_or(mistake)),
            };
            let target = target.and_then(|it| self.0.check_transition(spec, *source, it));
            self.0.transitions[index].target = target.as_ref().ok().copied();
            for message in target.err().into_iter().chain(mistake) {
                self.add_problem(key, message);
            }
        }
        let mut chart = self.0;
        chart.by_key = chart.states.iter().map(|s| s.spec.key).zip(0..).collect();
        chart.by_key.sort_unstable();
        chart
    }
}

impl<H: Host> State<H> {
    fn new(spec: StateSpec<H>, path: Rc<str>, parent: Option<usize>, end: usize) -> Self {
        Self {
            spec,
            path,
            parent,
            children: Vec::new(),
            entry: None,
            end,
        }
    }
}

impl<G> TransitionSpec<G> {
    /// Returns whether the end of a task sets it off.
    pub fn takes_end(&self) -> bool {
        matches!(&*self.event, SUCCEEDED | FAILED)
    }
}

impl<G> Transition<G> {
    /// Returns the target, unless a mistake keeps the transition from ever firing.
    pub fn usable_target(&self) -> Option<usize> {
        self.target.filter(|_| self.spec.guard.is_ok())
    }

    pub fn guard(&self) -> Option<&G> {
        self.spec.guard.as_ref().ok()?.as_ref()
    }

    /// Returns whether each tick checks the transition while its source is active.
    pub fn is_polled(&self) -> bool {
        let outlasts_event = self.spec.switches.keeps_checking && self.is_delayed();
        (self.spec.event.is_empty() || outlasts_event) && self.usable_target().is_some()
    }

    pub fn is_delayed(&self) -> bool {
        self.spec.delay > 0.0 || self.spec.delay_max > 0.0
    }
}

impl<H: Host> Chart<H> {
    pub fn index_of(&self, key: Key) -> Option<usize> {
        let found = self.by_key.binary_search_by_key(&key, |pair| pair.0);
        found.ok().map(|at| self.by_key[at].1)
    }

    pub fn key_of(&self, state: usize) -> Key {
        self.states[state].spec.key
    }

    /// Returns `state` and everything inside it.
    pub fn subtree(&self, state: usize) -> Range<usize> {
        state..self.states[state].end
    }

    pub fn is_inside(&self, state: usize, outer: usize) -> bool {
        state != outer && self.subtree(outer).contains(&state)
    }

    /// Returns the machines around `state`, from its parent outwards.
    pub fn ancestors(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.states[state].parent, |&s| self.states[s].parent)
    }

    /// Returns the child of `machine` that is or holds `state`.
    pub fn child_toward(&self, machine: usize, state: usize) -> Option<usize> {
        let mut line = std::iter::once(state).chain(self.ancestors(state));
        line.find(|&step| self.states[step].parent == Some(machine))
    }

    /// Returns the path of `state` from `machine`, which holds it.
    pub fn path_from(&self, machine: usize, state: usize) -> &str {
        let prefix = self.states[machine].path.len();
        self.states[state].path[prefix..].trim_start_matches('/')
    }

    /// Returns the machine from which the transitions of `state` look up names.
    pub fn scope(&self, state: usize) -> usize {
        let mut line = std::iter::once(state).chain(self.ancestors(state));
        line.find(|&it| self.is_machine(it)).unwrap_or(0)
    }

    pub fn is_machine(&self, state: usize) -> bool {
        matches!(
            self.states[state].spec.kind,
            Kind::Exclusive | Kind::Parallel
        )
    }

    pub fn problems_of(&self, key: Key) -> Vec<String> {
        let own = self.problems.iter().filter(|problem| problem.key == key);
        own.map(|problem| problem.message.clone()).collect()
    }

    /// Returns whether any state, active or not, wants `hook`.
    pub fn wants(&self, hook: Hook) -> bool {
        let mut behaviors = self.states.iter().flat_map(|state| &state.spec.behavior);
        behaviors.any(|behavior| behavior.hooks().contains(hook))
    }

    pub fn knows_event(&self, event: &str) -> bool {
        self.transitions.iter().any(|t| &*t.spec.event == event)
    }

    /// Returns the state at exactly `path` from `machine`.
    pub fn descend(&self, machine: usize, path: &str) -> Option<usize> {
        path.split('/').try_fold(machine, |at, step| match step {
            "" | "." => Some(at),
            ".." => self.states[at].parent,
            _ => {
                let mut children = self.states[at].children.iter().copied();
                children.find(|&child| &*self.states[child].spec.name == step)
            }
        })
    }

    /// Finds `path` from `machine`, then from each machine around it, then anywhere if only one
    /// state fits. A leading slash starts at the root.
    pub fn resolve(&self, machine: usize, path: &str) -> Result<usize, String> {
        let first = if path.starts_with('/') { 0 } else { machine };
        let from = |scope| self.descend(scope, path).filter(|&state| state != 0);
        if !path.trim_matches('/').is_empty() {
            let scopes = std::iter::once(first).chain(self.ancestors(first));
            if let Some(state) = scopes.filter(|&it| !self.is_task(it)).find_map(from) {
                return Ok(state);
            }
            if !path.starts_with(['/', '.']) {
                match (0..self.states.len()).filter_map(from).collect::<Vec<_>>()[..] {
                    [] => {}
                    [only] => return Ok(only),
                    ref several => {
                        let paths = list(several.iter().map(|&s| &*self.states[s].path));
                        return Err(format!("\"{path}\" is ambiguous. Use one of {paths}."));
                    }
                }
            }
        }
        Err(format!("no state {}. {}", quote(path), self.choices(0)))
    }

    /// Returns the shortest unambiguous name of each state from `machine`, its own states first.
    pub fn names_from(&self, machine: usize) -> Vec<String> {
        let inner = self.subtree(machine).skip(1);
        let outer = (1..self.states.len()).filter(|&state| !self.is_inside(state, machine));
        let name = |state: usize| {
            let mut scopes = std::iter::once(machine).chain(self.ancestors(machine));
            let scope = scopes.find(|&scope| self.is_inside(state, scope));
            let short = self.path_from(scope.unwrap_or(0), state);
            match self.resolve(machine, short) {
                Ok(found) if found == state => short.to_owned(),
                _ => format!("/{}", self.states[state].path),
            }
        };
        let states = inner.chain(outer);
        (states.filter(|&it| self.may_lead_to(machine, it)).map(name)).collect()
    }

    /// Finds a path such as `../Chase`, as Godot would write it from `source` or from a node under it.
    fn find_relative(&self, source: usize, path: &str) -> Option<usize> {
        let from_child = path.strip_prefix("../")?;
        let find = |path| self.descend(source, path).filter(|&state| state != 0);
        find(path).or_else(|| find(from_child))
    }

    fn choices(&self, machine: usize) -> String {
        let states = self.subtree(machine).skip(1);
        match list(states.map(|state| self.path_from(machine, state))) {
            names if names.is_empty() => "It has no states: add a child node for each.".into(),
            names => format!("Its states are {names}."),
        }
    }

    fn find_entry(&self, machine: usize) -> Result<Option<usize>, String> {
        let State { spec, children, .. } = &self.states[machine];
        if spec.entry.is_empty() || spec.kind != Kind::Exclusive || children.is_empty() {
            return Ok(None);
        }
        let found = self.descend(machine, &spec.entry);
        let found = found.filter(|&state| self.is_inside(state, machine));
        if let Some(state) = found.filter(|&state| !self.may_lead_to(machine, state)) {
            return Err(format!("entry_state: {}", self.explain_refusal(state)));
        }
        found.map(Some).ok_or_else(|| {
            let (name, choices) = (quote(&spec.entry), self.choices(machine));
            format!("no state {name} for entry_state, so it starts in the first. {choices}")
        })
    }
}

/// Returns the path of the state `name`, whose parent has `parent_path`.
pub fn join(parent_path: &str, name: &Rc<str>) -> Rc<str> {
    match parent_path {
        "" => name.clone(),
        _ => format!("{parent_path}/{name}").into(),
    }
}

/// Joins names for a message, and keeps the message short.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 40;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).map(|n| n.as_ref().to_owned());
    let shown = shown.collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Quotes a user's text for a message, with invisible characters spelt out.
pub fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(200).collect::<String>())
}
