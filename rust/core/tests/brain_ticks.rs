//! The order of a tick, the waits, and the counts of loads and starts.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::rc::Rc;

use wits_core::brain::behavior::{Argument, Behavior, Hook, Hooks};
use wits_core::brain::chart::{Builder, Chart, Key, Kind, StateSpec, TransitionSpec};
use wits_core::brain::context::{Context, Resets};
use wits_core::brain::machine::{Host, Machine, Notice};
use wits_core::brain::save::Value;

/// A root 0 with the states 1 and 2. State 1 changes to 2 when the machine's value is true.
struct Game {
    machine: Machine<Self>,
    is_paused: Cell<bool>,
    /// A quiet game writes no log, and so allocates nothing itself.
    is_quiet: bool,
    log: RefCell<Vec<String>>,
    /// This is called with each line of the log.
    react: fn(&Self, &str),
}

impl Game {
    fn started(react: fn(&Self, &str)) -> Self {
        let game = Self {
            machine: Machine::new(false),
            is_paused: Cell::new(false),
            is_quiet: false,
            log: RefCell::default(),
            react,
        };
        game.machine.autostart(&game);
        game.log.take();
        game
    }

    fn note(&self, line: impl Display) {
        if self.is_quiet {
            return;
        }
        let line = line.to_string();
        self.log.borrow_mut().push(line.clone());
        (self.react)(self, &line);
    }

    fn tick(&self, delta: f64) -> String {
        self.machine.physics_tick(self, delta);
        self.log.take().join(", ")
    }
}

struct Logger;

impl Behavior<Game> for Logger {
    fn hooks(&self) -> Hooks {
        Hook::ALL.into_iter().collect()
    }

    fn enter(&self, game: &Game, _: &Context<Game>, state: Key) {
        game.note(format_args!("enter {state}"));
    }

    fn exit(&self, game: &Game, _: &Context<Game>, state: Key) {
        game.note(format_args!("exit {state}"));
    }

    fn update(&self, game: &Game, _: &Context<Game>, state: Key, hook: Hook, with: Argument<Game>) {
        let (Argument::Delta(number) | Argument::Input(&number)) = with;
        game.note(format_args!("{hook:?} {state} {number}"));
    }
}

impl Host for Game {
    type Guard = ();
    type Payload = &'static str;
    type Values = bool;
    type Input = f64;

    fn is_given(payload: &&str) -> bool {
        !payload.is_empty()
    }

    fn scan(&self) -> Chart<Self> {
        let spec = |key: Key, kind| StateSpec {
            key,
            name: key.to_string().into(),
            kind,
            behavior: Some(Rc::new(Logger)),
            ..StateSpec::default()
        };
        let mut builder = Builder::new(spec(0, Kind::Exclusive));
        builder.add_state(0, spec(1, Kind::Leaf));
        builder.add_state(0, spec(2, Kind::Leaf));
        let transition = TransitionSpec {
            key: 3,
            to: "2".into(),
            event: "".into(),
            condition: "".into(),
            guard: Ok(Some(())),
            delay: 0.0,
            delay_max: 0.0,
            switches: Default::default(),
        };
        builder.add_transition(1, transition);
        builder.finish()
    }

    fn holds(&self, (): &(), context: &Context<Self>) -> bool {
        self.note("ask");
        context.values()
    }

    fn may_process(&self) -> bool {
        !self.is_paused.get()
    }

    fn seed(&self) -> u64 {
        1
    }

    fn revive(&self, _: &Value) -> &'static str {
        ""
    }

    fn notify(&self, notice: Notice<Self>) {
        match notice {
            Notice::WaitFinished(payload) => self.note(payload),
            Notice::Error(problem) => self.note(&problem.message),
            _ => {}
        }
    }
}

#[test]
fn a_tick_fires_transitions_then_finishes_waits_then_updates() {
    let game = Game::started(|_, _| {});
    assert!(game.machine.wait(0, 1.0, "kept") && game.machine.wait(1, 1.0, "cancelled"));
    assert!(!game.machine.wait(2, 0.0, "inactive"));
    assert_eq!(
        game.tick(0.5),
        "ask, PhysicsProcess 0 0.5, PhysicsProcess 1 0.5"
    );
    game.machine.context().replace_values(true);
    let expected = "ask, exit 1, enter 2, kept, PhysicsProcess 0 0.5, PhysicsProcess 2 0.5";
    assert_eq!(game.tick(0.5), expected);
}

#[test]
fn a_loop_around_a_wait_of_zero_turns_once_a_tick() {
    let game = Game::started(|game, line| {
        if line == "turn" {
            game.machine.wait(1, 0.0, "turn");
        }
    });
    game.machine.wait(1, 0.0, "turn");
    for _ in 0..3 {
        assert_eq!(game.tick(1.0).matches("turn").count(), 1);
    }
}

#[test]
fn a_pause_ends_an_automatic_tick_but_not_a_manual_one() {
    let game = Game::started(|game, line| game.is_paused.set(line.contains("Process")));
    assert_eq!(game.tick(1.0), "ask, PhysicsProcess 0 1");
    game.machine.frame_tick(&game, 1.0);
    assert_eq!(game.tick(1.0), "");
    game.machine.manual_tick(&game, 2.0);
    let expected = "ask, PhysicsProcess 0 2, PhysicsProcess 1 2, Process 0 2, Process 1 2";
    assert_eq!(game.log.take().join(", "), expected);
    assert_eq!(game.machine.context().clock(), 3.0);
}

#[test]
fn a_machine_with_an_interval_runs_both_hooks_with_the_summed_time() {
    let game = Game::started(|_, _| {});
    game.machine.set_interval(1.0, 1.0);
    game.machine.frame_tick(&game, 0.5);
    assert_eq!(game.tick(0.5), "");
    let expected = "ask, PhysicsProcess 0 1, PhysicsProcess 1 1, Process 0 1, Process 1 1";
    assert_eq!(game.tick(0.5), expected);
}

#[test]
fn a_tick_from_a_hook_or_a_condition_is_refused() {
    let game = Game::started(|game, line| {
        if line == "ask" || line == "PhysicsProcess 1 1" {
            game.machine.manual_tick(game, 1.0);
            game.machine.physics_tick(game, 1.0);
        }
    });
    assert_eq!(game.tick(1.0).matches("Call it from outside.").count(), 2);
    assert_eq!(game.machine.context().clock(), 1.0);
}

#[test]
fn a_release_from_a_condition_ends_the_tick_and_the_waits() {
    let game = Game::started(|game, line| {
        if line == "ask" {
            game.machine.context().replace_values(true);
            game.machine.release();
        }
    });
    game.machine.wait(0, 0.0, "cancelled");
    assert_eq!(game.tick(1.0), "ask");
    assert_eq!(game.machine.last_listener(Hook::PhysicsProcess), None);
}

#[test]
fn handled_input_reaches_no_further_state() {
    let game = Game::started(|_, _| {});
    game.machine.send_input(&game, Hook::Input, &7.0, || true);
    assert_eq!(game.log.take(), ["Input 0 7"]);
}

#[test]
fn a_host_can_ask_what_the_next_tick_will_call() {
    let game = Game::started(|_, _| {});
    assert_eq!(game.machine.last_listener(Hook::PhysicsProcess), Some(1));
}

#[test]
fn loads_and_the_games_own_starts_are_counted() {
    let game = Game::started(|_, _| {});
    let machine = &game.machine;
    machine.start(&game);
    assert_eq!(machine.context().resets(), Resets::default());
    machine.stop(&game);
    machine.start(&game);
    machine.restart(&game);
    machine.load(&game, machine.save(&game, &mut |_| Value::Null).into());
    let Resets { loads, starts } = machine.context().resets();
    assert_eq!((loads, starts), (1, 2));
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: The system's allocator does all the work, and the counter never allocates.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn an_idle_tick_allocates_nothing() {
    let mut game = Game::started(|_, _| {});
    game.is_quiet = true;
    let before = ALLOCATIONS.get();
    game.machine.physics_tick(&game, 1.0);
    game.machine.frame_tick(&game, 1.0);
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(game.machine.context().clock(), 1.0);
}
