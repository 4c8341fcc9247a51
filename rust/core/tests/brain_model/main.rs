//! Compares random machines with a simple model of the rules in the manual.
//!
//! Both get the same calls, from outside and from inside hooks and conditions. They must run the
//! same hooks and ask the same conditions, in the same order.

mod design;
mod model;

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use wits_core::brain::behavior::{Argument, Behavior, Hook, Hooks};
use wits_core::brain::chart::{Builder, Chart, Key, StateSpec, TransitionSpec};
use wits_core::brain::context::Context;
use wits_core::brain::machine::{Host, Machine, Notice};
use wits_core::brain::save::Value;

use design::{Call, Design, Script, Step};
use model::Model;

struct Game {
    machine: Machine<Self>,
    design: Rc<Design>,
    script: RefCell<Script>,
}

impl Game {
    fn run_script(&self, step: Step) {
        let calls = self.script.borrow_mut().run(step);
        calls.into_iter().for_each(|call| self.call(call));
    }

    fn call(&self, call: Call) {
        match call {
            Call::Start => self.machine.start(self),
            Call::Stop => self.machine.stop(self),
            Call::Restart => self.machine.restart(self),
            Call::Change(to) => _ = self.machine.change_state(self, to as Key, ()),
            Call::Event(event) => self.machine.send_event(self, event, ()),
        }
    }

    fn spec(&self, index: usize) -> StateSpec<Self> {
        let state = &self.design.states[index];
        let down_to = |entry: usize| &self.design.states[entry].line[state.line.len()..];
        let entry = state.entry.into_iter().flat_map(down_to);
        StateSpec {
            key: index as Key,
            name: index.to_string().into(),
            kind: state.kind,
            entry: entry.map(usize::to_string).collect::<Vec<_>>().join("/"),
            resumes: state.resumes,
            has_signals: false,
            behavior: Some(Rc::new(Scripted(state.hooks.iter().copied().collect()))),
        }
    }
}

struct Scripted(Hooks);

impl Behavior<Game> for Scripted {
    fn hooks(&self) -> Hooks {
        self.0
    }

    fn enter(&self, game: &Game, _: &Context<Game>, state: Key) {
        game.run_script(Step::Enter(state as usize));
    }

    fn exit(&self, game: &Game, _: &Context<Game>, state: Key) {
        game.run_script(Step::Exit(state as usize));
    }

    fn update(&self, game: &Game, _: &Context<Game>, state: Key, hook: Hook, _: Argument<Game>) {
        game.run_script(Step::Update(state as usize, hook));
    }
}

impl Host for Game {
    /// A guard holds the numbers of its rule and its flag.
    type Guard = (usize, usize);
    type Payload = ();
    type Values = ();
    type Input = ();

    fn is_given((): &()) -> bool {
        false
    }

    fn scan(&self) -> Chart<Self> {
        let mut builder = Builder::new(self.spec(0));
        for state in 1..self.design.states.len() {
            builder.add_state(self.design.parent(state).unwrap(), self.spec(state));
        }
        for (index, rule) in self.design.rules.iter().enumerate() {
            let spec = TransitionSpec {
                key: 1000 + index as Key,
                to: rule.to.to_string().into(),
                event: rule.event.unwrap_or_default().into(),
                condition: "".into(),
                guard: Ok(rule.flag.map(|flag| (index, flag))),
                delay: rule.delay.into(),
                delay_max: 0.0,
                switches: Default::default(),
            };
            builder.add_transition(rule.from, spec);
        }
        builder.finish()
    }

    fn holds(&self, &(rule, flag): &(usize, usize), _: &Context<Self>) -> bool {
        self.run_script(Step::Ask(rule));
        self.script.borrow().flags[flag]
    }

    fn may_process(&self) -> bool {
        true
    }

    fn seed(&self) -> u64 {
        1
    }

    fn revive(&self, _: &Value) {}

    fn notify(&self, _: Notice<Self>) {}
}

#[test]
fn random_machines_take_the_same_steps_as_the_model() {
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let design = Rc::new(Design::random(&mut random));
        let script = Script {
            random: random.fork(),
            states: design.states.len(),
            flags: [false; 4],
            calls_left: 0,
            steps: Vec::new(),
        };
        let game = Game {
            machine: Machine::new(()),
            design: design.clone(),
            script: script.clone().into(),
        };
        let mut model = Model::new(&design, script);
        game.call(Call::Start);
        model.call(Call::Start);
        for round in 0..80 {
            model.script.calls_left = random.u32(..5);
            game.script.borrow_mut().calls_left = model.script.calls_left;
            match random.u8(..10) {
                0..6 => {
                    game.machine.manual_tick(&game, 1.0);
                    model.tick();
                }
                6 => {
                    game.machine.send_input(&game, Hook::Input, &(), || false);
                    model.update(Hook::Input);
                }
                _ => {
                    let calls = (game.script.borrow_mut().pick(), model.script.pick());
                    game.call(calls.0);
                    model.call(calls.1);
                }
            }
            let steps = std::mem::take(&mut game.script.borrow_mut().steps);
            let expected = std::mem::take(&mut model.script.steps);
            assert_eq!(steps, expected, "seed {seed}, round {round}");
            for state in 0..design.states.len() {
                let is_active = game.machine.is_active(state as Key);
                assert_eq!(
                    is_active,
                    model.is_active(state),
                    "seed {seed}, round {round}"
                );
            }
        }
    }
}
