//! A host for the real machine. It checks the order of entries and exits as they come.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::{Rc, Weak};

use wits_core::brain::behavior::{Argument, Behavior, Hook, Hooks};
use wits_core::brain::chart::{Builder, Chart, Key, Kind, StateSpec, TransitionSpec};
use wits_core::brain::context::Context;
use wits_core::brain::expression::{
    Effect, Expression, Source, Symbol, Usage, Value, WorldFunction,
};
use wits_core::brain::machine::{Host, Machine, Notice};
use wits_core::brain::save;
use wits_core::brain::tree::{Draft, Flow, Gate, Pick, Place, Rules, Shapes, Step, TaskHost, Work};

use super::Event;
use super::design::{Design, VALUES};

/// The keys of the machine and of the state beside the tree. That of a task is its number.
const MACHINE: Key = 5000;
pub const OTHER_STATE: Key = 5001;

/// What all games of a test share, as those of a crowd do.
#[derive(Default)]
pub struct Library {
    shapes: Shapes,
    expressions: RefCell<HashMap<String, Rc<Expression>>>,
    effects: RefCell<HashMap<String, Rc<Effect>>>,
}

pub struct Game {
    pub machine: Machine<Self>,
    pub design: RefCell<Design>,
    pub values: Cell<[i64; VALUES]>,
    pub events: RefCell<Vec<Event>>,
    /// These tasks have entered and not exited, each with the parent that it had then.
    pub entered: RefCell<Vec<(usize, Option<usize>)>>,
    pub started: RefCell<BTreeSet<usize>>,
    this: Weak<Self>,
    library: Rc<Library>,
    actions: Vec<Cell<f64>>,
    /// This stands for the game's scripts, and is called wherever one of them could run.
    script: Box<dyn Fn(&Self)>,
}

pub struct Task(Weak<Game>, usize);

struct Hooked;

impl Game {
    pub fn new(
        library: &Rc<Library>,
        design: Design,
        values: [i64; VALUES],
        script: impl Fn(&Self) + 'static,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            machine: Machine::new(()),
            design: design.into(),
            values: values.into(),
            events: RefCell::default(),
            entered: RefCell::default(),
            started: RefCell::default(),
            this: this.clone(),
            library: library.clone(),
            actions: vec![Cell::new(0.0); 1000],
            script: Box::new(script),
        })
    }

    pub fn save(&self) -> save::Save {
        let keep = |it: &Option<f64>| it.map(|it| save::Value::Text(it.to_string()));
        self.machine
            .save(self, &mut |it| keep(it).unwrap_or_default())
    }

    fn rules(&self, task: usize) -> Rules {
        let task = &self.design.borrow().tasks[task];
        let expression = |text: String| {
            let parse = |text: &String| {
                Expression::parse(text, Usage::Task)
                    .unwrap()
                    .unwrap()
                    .into()
            };
            self.library
                .expressions
                .borrow_mut()
                .entry(text)
                .or_insert_with_key(parse)
                .clone()
        };
        let effect = |text: String| {
            let parse = |text: &String| Effect::parse(text).unwrap().unwrap().into();
            self.library
                .effects
                .borrow_mut()
                .entry(text)
                .or_insert_with_key(parse)
                .clone()
        };
        Rules {
            flow: task.flow,
            condition: task.condition.map(|it| expression(format!("v{it} > 0"))),
            score: task.score.map(|it| expression(format!("v{it}"))),
            effect: task
                .effect
                .map(|(key, value)| effect(format!("v{key} = {value}"))),
            cooldown: task.cooldown,
            time_limit: task.time_limit,
            stickiness: task.stickiness,
            repeat: task.repeat,
            result: task.result,
            keep_checking: task.keep_checking,
            interruptible: task.interruptible,
            avoid_repeats: task.flow == Flow::Selector(Pick::Random),
            has_can_run: task.can_run.is_some(),
            ..Rules::default()
        }
    }

    fn add(
        &self,
        parts: &mut (Builder<Self>, Draft<Self>),
        task: usize,
        above: (usize, Option<usize>),
    ) {
        let rules = self.rules(task);
        let is_task = rules.flow != Flow::State;
        let spec = StateSpec {
            key: task as Key,
            name: task.to_string().into(),
            kind: if is_task { Kind::Task } else { Kind::Leaf },
            behavior: Some(Rc::new(Hooked)),
            ..StateSpec::default()
        };
        let state = parts.0.add_state(above.0, spec);
        let work = is_task.then(|| Task(self.this.clone(), task));
        let node = parts.1.add(above.1, (state, task as Key), rules, work);
        for child in self.design.borrow().tasks[task].children.clone() {
            self.add(parts, child, (state, Some(node)));
        }
    }

    fn note_exit(&self, task: usize, success: bool) {
        let mut entered = self.entered.borrow_mut();
        let at = entered.iter().position(|it| it.0 == task);
        entered.remove(at.expect("a task exits only after its entry"));
        assert!(
            entered.iter().all(|it| it.1 != Some(task)),
            "children exit first"
        );
        assert!(!self.started.borrow().contains(&task), "work stops first");
        self.events.borrow_mut().push(Event::Exit(task, success));
    }
}

impl Host for Game {
    type Guard = ();
    type Payload = Option<f64>;
    type Values = ();
    type Input = ();

    fn is_given(payload: &Option<f64>) -> bool {
        payload.is_some()
    }

    fn scan(&self) -> Chart<Self> {
        let state = |key, kind| StateSpec {
            key,
            kind,
            name: "Other".into(),
            ..StateSpec::default()
        };
        let mut parts = (Builder::new(state(MACHINE, Kind::Exclusive)), Draft::new(1));
        self.add(&mut parts, 0, (0, None));
        let (mut builder, draft) = parts;
        let other = builder.add_state(0, state(OTHER_STATE, Kind::Leaf));
        let unheard = TransitionSpec {
            key: 6000,
            to: "Other".into(),
            event: "noise".into(),
            condition: "".into(),
            guard: Ok(None),
            delay: 0.0,
            delay_max: 0.0,
            switches: Default::default(),
        };
        builder.add_transition(other, unheard);
        let mut chart = builder.finish();
        chart
            .trees
            .push((1, Rc::new(draft.finish(&self.library.shapes))));
        chart
    }

    fn holds(&self, (): &(), _: &Context<Self>) -> bool {
        true
    }

    fn may_process(&self) -> bool {
        true
    }

    fn seed(&self) -> u64 {
        1
    }

    fn revive(&self, payload: &save::Value) -> Option<f64> {
        let save::Value::Text(text) = payload else {
            return None;
        };
        text.parse().ok()
    }

    fn notify(&self, _: Notice<Self>) {}
}

impl TaskHost for Game {
    type Task = Task;
    type Source<'a> = &'a Self;

    fn machine(&self) -> &Machine<Self> {
        &self.machine
    }

    fn source(&self) -> &Self {
        self
    }
}

fn number_of(key: &Symbol) -> usize {
    key.name()[1..].parse().unwrap()
}

impl Source for &Game {
    fn key(&mut self, key: &Symbol) -> Option<Value> {
        Some(Value::Int(self.values.get()[number_of(key)]))
    }

    fn set_key(&mut self, key: &Symbol, value: &Value) {
        let mut values = self.values.get();
        values[number_of(key)] = value.number() as i64;
        self.values.set(values);
    }

    fn agent(&mut self) -> Value {
        Value::Null
    }

    fn own_agent(&mut self) -> Value {
        Value::Null
    }

    fn property(&mut self, _: &Value, _: &Symbol) -> Option<Value> {
        None
    }

    fn is_in_state(&mut self, _: &Symbol) -> bool {
        false
    }

    fn ask_world(&mut self, _: WorldFunction, _: &[Value]) -> Value {
        Value::Null
    }
}

impl Behavior<Game> for Hooked {
    fn hooks(&self) -> Hooks {
        [Hook::Process].into_iter().collect()
    }

    fn enter(&self, game: &Game, _: &Context<Game>, key: Key) {
        let (task, chart) = (key as usize, game.machine.running_chart());
        let parent = chart.states[chart.index_of(key).unwrap()]
            .parent
            .filter(|&it| it != 0);
        let parent = parent.map(|it| chart.key_of(it) as usize);
        let mut entered = game.entered.borrow_mut();
        assert!(entered.iter().all(|it| it.0 != task), "a task enters once");
        assert!(parent.is_none_or(|parent| entered.iter().any(|it| it.0 == parent)));
        let is_parallel =
            |it: usize| matches!(game.design.borrow().tasks[it].flow, Flow::Parallel(_));
        let has_room = parent.is_some_and(is_parallel) || entered.iter().all(|it| it.1 != parent);
        assert!(has_room, "the old branch has exited");
        entered.push((task, parent));
        drop(entered);
        game.events.borrow_mut().push(Event::Enter(task));
        (game.script)(game);
    }

    fn exit(&self, game: &Game, _: &Context<Game>, key: Key) {
        if game.design.borrow().tasks[key as usize].flow == Flow::State {
            game.note_exit(key as usize, false);
        }
        (game.script)(game);
    }

    fn update(&self, game: &Game, _: &Context<Game>, key: Key, _: Hook, _: Argument<Game>) {
        assert!(game.entered.borrow().iter().any(|it| it.0 as Key == key));
        (game.script)(game);
    }
}

impl Task {
    fn run_script(&self) -> Rc<Game> {
        let game = self.0.upgrade().unwrap();
        (game.script)(&game);
        game
    }

    fn step(&self, place: Place<Game>) -> Step {
        let game = self.run_script();
        let task = &game.design.borrow().tasks[self.1];
        let (ends_at, values) = (game.actions[self.1].get(), game.values.get());
        match place.children().len() {
            _ if game.machine.context().has_come(ends_at) => {
                task.needs.is_none_or(|it| values[it] != 0).into()
            }
            0 if self.1.is_multiple_of(2) => Step::Sleep(ends_at),
            0 => Step::Running,
            _ if values[0] == 0 => Step::Running,
            _ if self.1.is_multiple_of(2) => Step::Children,
            _ => Step::Child(values[1] as usize),
        }
    }
}

impl Work<Game> for Task {
    fn can_run(&self, _: Place<Game>) -> bool {
        let game = self.run_script();
        let key = game.design.borrow().tasks[self.1].can_run;
        game.values.get()[key.unwrap()] < 3
    }

    fn compute_score(&self, _: Place<Game>) -> f64 {
        1.0
    }

    fn gate(&self, _: Place<Game>) -> Gate {
        Gate::Open
    }

    fn entering(&self) {}

    fn entered(&self) {
        self.run_script();
    }

    fn exited(&self, success: bool) {
        self.0.upgrade().unwrap().note_exit(self.1, success);
        self.run_script();
    }

    fn start(&self, place: Place<Game>) -> Step {
        let length = place.host.design.borrow().tasks[self.1].length;
        place.host.actions[self.1].set(place.host.machine.context().clock() + length);
        self.resume(place)
    }

    fn resume(&self, place: Place<Game>) -> Step {
        assert!(
            place.host.started.borrow_mut().insert(self.1),
            "work starts once"
        );
        self.step(place)
    }

    fn update(&self, place: Place<Game>) -> Step {
        assert!(place.host.started.borrow().contains(&self.1));
        self.step(place)
    }

    fn child_ended(&self, _: Place<Game>, success: bool) -> Step {
        self.run_script();
        if success { Step::Running } else { Step::Failed }
    }

    fn stop(&self) {
        let game = self.0.upgrade().unwrap();
        assert!(game.started.borrow_mut().remove(&self.1), "work stops once");
        self.run_script();
    }

    fn reset(&self) {}

    fn save(&self, place: Place<Game>) -> Option<f64> {
        place.is_running().then(|| place.host.actions[self.1].get())
    }

    fn load(&self, place: Place<Game>, saved: &Option<f64>) {
        place.host.actions[self.1].set(saved.unwrap());
    }
}
