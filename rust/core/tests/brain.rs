//! Properties of random machines whose states call back at random.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use wits_core::brain::behavior::{Argument, Behavior, Hook, Hooks};
use wits_core::brain::chart::{Builder, Chart, Key, Kind, StateSpec, TransitionSpec};
use wits_core::brain::context::Context;
use wits_core::brain::machine::{Host, Machine, Notice};
use wits_core::brain::save;

struct Game {
    machine: Machine<Self>,
    shape: u64,
    removed: Cell<Key>,
    random: RefCell<fastrand::Rng>,
    entered: RefCell<BTreeSet<Key>>,
}

impl Game {
    fn roll(&self, sides: u64) -> u64 {
        self.random.borrow_mut().u64(..sides)
    }

    fn act_sometimes(&self) {
        if self.roll(50) == 0 {
            self.act();
        }
    }

    fn act(&self) {
        let machine = &self.machine;
        let chart = machine.chart(self);
        match self.roll(14) {
            0 => machine.stop(self),
            1 | 2 => machine.start(self),
            3 => {
                self.removed.set(self.roll(40));
                machine.mark_stale();
            }
            4 => drop(machine.load(self, machine.save(self, &mut |()| save::Value::Null).into())),
            5..8 => machine.send_event(self, "e", ()),
            8..11 => machine.physics_tick(self, 0.5),
            _ => {
                let target = self.roll(chart.states.len() as u64) as usize;
                machine.change_state(self, chart.key_of(target), ());
            }
        }
    }

    fn spec(&self, key: Key) -> (StateSpec<Self>, fastrand::Rng) {
        let mut random = fastrand::Rng::with_seed(self.shape * 100 + key);
        let kinds = [Kind::Exclusive, Kind::Parallel, Kind::Leaf];
        let spec = StateSpec {
            key,
            name: key.to_string().into(),
            kind: kinds[random.usize(..if key == 0 { 2 } else { 3 })],
            resumes: random.bool(),
            behavior: Some(Rc::new(RandomCaller)),
            ..StateSpec::default()
        };
        (spec, random)
    }

    fn grow(&self, builder: &mut Builder<Self>, parent: usize, parent_key: Key) {
        for key in (1..=3).map(|nth| parent_key * 3 + nth) {
            if key >= 40 || key == self.removed.get() {
                continue;
            }
            let (spec, mut random) = self.spec(key);
            let is_machine = spec.kind != Kind::Leaf;
            let state = builder.add_state(parent, spec);
            let transition = TransitionSpec {
                key: key + 100,
                to: random.u8(1..20).to_string().into(),
                event: if random.bool() { "e" } else { "" }.into(),
                condition: "".into(),
                guard: Ok(random.bool().then_some(())),
                delay: 0.0,
                delay_max: random.u8(..3).into(),
                switches: Default::default(),
            };
            builder.add_transition(state, transition);
            if is_machine {
                self.grow(builder, state, key);
            }
        }
    }
}

/// Checks that it only runs in an active state, and calls the machine at random.
struct RandomCaller;

impl Behavior<Game> for RandomCaller {
    fn hooks(&self) -> Hooks {
        Hook::ALL.into_iter().collect()
    }

    fn enter(&self, game: &Game, _: &Context<Game>, state: Key) {
        assert!(game.machine.is_active(state) && game.entered.borrow().contains(&state));
        game.act_sometimes();
    }

    fn exit(&self, game: &Game, context: &Context<Game>, state: Key) {
        self.enter(game, context, state);
    }

    fn update(&self, game: &Game, context: &Context<Game>, state: Key, _: Hook, _: Argument<Game>) {
        self.enter(game, context, state);
    }
}

impl Host for Game {
    type Guard = ();
    type Payload = ();
    type Values = ();
    type Input = ();

    fn is_given((): &()) -> bool {
        false
    }

    fn scan(&self) -> Chart<Self> {
        let mut builder = Builder::new(self.spec(0).0);
        self.grow(&mut builder, 0, 0);
        builder.finish()
    }

    fn holds(&self, (): &(), _: &Context<Self>) -> bool {
        self.act_sometimes();
        self.roll(2) == 0
    }

    fn may_process(&self) -> bool {
        true
    }

    fn seed(&self) -> u64 {
        self.shape
    }

    fn revive(&self, _: &save::Value) {}

    fn notify(&self, notice: Notice<Self>) {
        let mut entered = self.entered.borrow_mut();
        match notice {
            Notice::Entering(chart, state) => {
                assert!(
                    chart
                        .ancestors(state)
                        .all(|s| entered.contains(&chart.key_of(s)))
                );
                assert!(entered.insert(chart.key_of(state)), "entered twice");
            }
            Notice::Exited(chart, state) => {
                assert!(entered.remove(&chart.key_of(state)), "left twice");
                assert!(
                    !chart
                        .subtree(state)
                        .any(|s| entered.contains(&chart.key_of(s)))
                );
            }
            _ => {}
        }
        drop(entered);
        self.act_sometimes();
    }
}

#[test]
fn random_machines_balance_their_hooks_and_fill_each_region() {
    for shape in 0..300 {
        let game = Game {
            machine: Machine::new(()),
            shape,
            removed: Cell::new(0),
            random: fastrand::Rng::with_seed(shape).into(),
            entered: RefCell::default(),
        };
        for _ in 0..100 {
            game.act();
            game.machine.settle(&game);
            let (chart, entered) = (game.machine.chart(&game), game.entered.borrow());
            for state in &chart.states {
                let is_active = game.machine.is_active(state.spec.key);
                assert_eq!(is_active, entered.contains(&state.spec.key), "seed {shape}");
                let children = state.children.iter();
                let active = children.filter(|&&child| entered.contains(&chart.key_of(child)));
                let wanted = match state.spec.kind {
                    _ if !is_active => 0,
                    Kind::Parallel => state.children.len(),
                    _ => state.children.len().min(1),
                };
                assert_eq!(active.count(), wanted, "seed {shape}");
            }
        }
    }
}
