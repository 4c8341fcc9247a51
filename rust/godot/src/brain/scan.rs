//! Reads a machine's nodes into a chart. It runs no script.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::{Builder, Chart, Kind, MAX_DEPTH, Problem, StateSpec};
use wits_core::brain::tree::{Draft, Rules, Shapes};

use super::expression::AgentReads;
use super::labels::{Label, Labels};
use super::runtime::Runtime;
use super::script_state::ScriptState;
use super::state::State;
use super::task::Task;
use super::transition::Transition;
use super::{StateMachine, expression, key};
use crate::engine;
use crate::scene::{self, Class};

/// Room for this many states is made when a tree begins.
const USUAL_TREE: usize = 24;

/// The signals of a node that make a chart stale, and the machine's method that hears them.
struct EditSignals([StringName; 3], StringName);

impl Default for EditSignals {
    fn default() -> Self {
        let signals = ["renamed", "script_changed", "child_order_changed"];
        Self(signals.map(Into::into), "_mark_stale".into())
    }
}

pub fn chart(runtime: &Runtime) -> Chart<Runtime> {
    let Some((root, machine)) = runtime.root_node().zip(runtime.root()) else {
        return Builder::new(StateSpec::default()).finish();
    };
    let labels = engine::global::<Labels>();
    let name = labels.of(&Rc::default(), engine::name(&root)).name;
    let mut scan = Scan {
        labels,
        runtime: machine.runtime(),
        builder: Builder::new(describe(&root, name, None)),
        on_edit: root.callable(&engine::global::<EditSignals>().1),
        drafts: Vec::new(),
    };
    scan.watch(&root);
    scan.read_children(&root, Parent::Machine, 0, 0);
    let mut chart = scan.builder.finish();
    let mut reads = AgentReads::default();
    check_state_names(&mut chart);
    for transition in &chart.transitions {
        if let Some(guard) = transition.guard() {
            reads.add(transition.spec.key, "condition", guard.mentions());
        }
    }
    for mut draft in scan.drafts {
        check_tasks(&mut chart, &mut draft, &mut reads);
        let (root, tree) = (draft.root(), draft.finish(&engine::global::<Shapes>()));
        chart.trees.push((root, Rc::new(tree)));
    }
    runtime.agent_reads.set(reads);
    chart
}

/// Shuts the gate of each task that asks about a state that does not exist.
fn check_tasks(chart: &mut Chart<Runtime>, draft: &mut Draft<Runtime>, reads: &mut AgentReads) {
    let mut broken = Vec::new();
    for (node, (key, rules)) in draft.nodes().enumerate() {
        let task = key::id(key).and_then(scene::instance::<Task>);
        let own: Vec<_> = task.iter().flat_map(|it| it.own_expressions()).collect();
        let own = own.iter().map(|(name, it)| (&**name, it.mentions()));
        for (name, mentions) in Task::mentions(rules)
            .map(|it| (it.0 as &str, it.1))
            .chain(own)
        {
            reads.add(key, name, mentions);
            if let Some(mistake) = expression::unknown_state(chart, mentions) {
                let message = format!("{name}, {mistake}");
                chart.problems.push(Problem { key, message });
                broken.push(node);
            }
        }
    }
    broken.into_iter().for_each(|node| draft.mark_broken(node));
}

/// Turns off each transition whose condition asks about a state that does not exist.
fn check_state_names(chart: &mut Chart<Runtime>) {
    for at in 0..chart.transitions.len() {
        let guard = chart.transitions[at].guard();
        if let Some(mistake) = guard.and_then(|it| expression::unknown_state(chart, it.mentions()))
        {
            let (spec, message) = (
                &mut chart.transitions[at].spec,
                format!("condition, {mistake}"),
            );
            spec.guard = Err(message.clone());
            let key = spec.key;
            chart.problems.push(Problem { key, message });
        }
    }
}

/// Whether a machine's child is a state, rather than a helper such as a Timer.
pub fn is_state(node: &Gd<Node>) -> bool {
    const CLASSES: [&str; 5] = ["Node", "Node2D", "Node3D", StateMachine::NAME, State::NAME];
    is::<Task>(node)
        || CLASSES.contains(&&*node.get_class().to_string())
        || ScriptState::is_defined_by(node.instance_id())
        || scene::agent::part_of::<Transition>(node).is_some()
}

/// What the node whose children are read makes of them.
#[derive(Clone, Copy)]
enum Parent {
    /// It has transitions only.
    Leaf,
    Machine,
    /// This is the position of its tree among the drafts, and its node there.
    Task(usize, usize),
}

struct Scan {
    runtime: Rc<Runtime>,
    builder: Builder<Runtime>,
    labels: Rc<Labels>,
    on_edit: Callable,
    drafts: Vec<Draft<Runtime>>,
}

impl Scan {
    fn read_children(&mut self, node: &Gd<Node>, role: Parent, state: usize, depth: usize) {
        let mut refusal = None;
        for child in engine::children(node) {
            let task = scene::instance::<Task>(child.instance_id_unchecked());
            if task.is_none()
                && let Some(transition) = scene::instance::<Transition>(child.instance_id())
            {
                self.builder.add_transition(state, transition.spec());
            } else if !matches!(role, Parent::Leaf) && refusal.is_none() {
                match &task {
                    Some(task) => task.report_to(&self.runtime, &child),
                    None => self.watch(&child),
                }
                if task.is_some() || is_state(&child) {
                    refusal = self.refusal(role, depth);
                    if refusal.is_none() {
                        self.add_state(&child, task, (role, state), depth + 1);
                    }
                }
            }
        }
        if let Some(message) = refusal {
            self.builder.add_problem(key::of(node), message);
        }
    }

    /// Says which limit forbids a further child, if one does.
    fn refusal(&self, role: Parent, depth: usize) -> Option<String> {
        match role {
            Parent::Task(..) if depth == MAX_DEPTH => Some(format!(
                "machines and tasks nest at most {MAX_DEPTH} deep, so its children are ignored."
            )),
            Parent::Task(draft, node) => self.drafts[draft].refusal(node),
            _ => (depth == MAX_DEPTH).then(|| {
                format!("machines nest at most {MAX_DEPTH} deep, so its states are ignored.")
            }),
        }
    }

    fn add_state(
        &mut self,
        node: &Gd<Node>,
        task: Option<Rc<Task>>,
        (parent_role, parent): (Parent, usize),
        depth: usize,
    ) {
        let Label { name, path } =
            (self.labels).of(self.builder.path_of(parent), engine::name(node));
        let spec = describe(node, name, task.as_deref());
        let (key, kind, has_script) = (spec.key, spec.kind, spec.behavior.is_some());
        let state = self.builder.add_state_at(parent, path, spec);
        let place = match parent_role {
            Parent::Task(draft, node) => Some((draft, Some(node))),
            _ => task.is_some().then(|| {
                self.builder.reserve(USUAL_TREE);
                self.drafts.push(Draft::new(state));
                (self.drafts.len() - 1, None)
            }),
        };
        let mut role = match kind {
            Kind::Leaf | Kind::Task => Parent::Leaf,
            Kind::Exclusive | Kind::Parallel => Parent::Machine,
        };
        if let Some((draft, parent)) = place {
            let mut rules = task
                .as_ref()
                .map_or_else(Rules::default, |it| it.rules(has_script));
            for mistake in task.iter().flat_map(|task| task.mistakes()) {
                self.builder.add_problem(key, mistake);
                rules.is_broken = true;
            }
            let takes_children = task.as_ref().is_some_and(|task| task.takes_children());
            let added = self.drafts[draft].add(parent, (state, key), rules, task);
            if takes_children {
                role = Parent::Task(draft, added);
            }
        }
        self.read_children(node, role, state, depth);
    }

    fn watch(&self, node: &Gd<Node>) {
        for signal in &engine::global::<EditSignals>().0 {
            if !node.is_connected(signal, &self.on_edit) {
                engine::connect(node, signal, &self.on_edit);
            }
        }
    }
}

fn is<T: Class>(node: &Gd<Node>) -> bool {
    scene::instance::<T>(node.instance_id()).is_some()
}

fn describe(node: &Gd<Node>, name: Rc<str>, task: Option<&Task>) -> StateSpec<Runtime> {
    let mut spec = StateSpec {
        key: key::of(node),
        name,
        ..StateSpec::default()
    };
    if engine::has_script(node) {
        spec.behavior = Some(ScriptState::of(node.instance_id()));
    }
    spec.has_signals = task.is_none() && is::<State>(node);
    if task.is_some() {
        spec.kind = Kind::Task;
    } else if let Some(machine) = scene::instance::<StateMachine>(node.instance_id()) {
        spec.kind = match machine.parallel.get() {
            true => Kind::Parallel,
            false => Kind::Exclusive,
        };
        spec.entry = machine.entry_state.borrow().to_string();
        spec.resumes = machine.resume_last_state.get();
        spec.has_signals = true;
    }
    spec
}
