//! Compares random trees with a simple model of the rules in the manual, and disturbs them wherever
//! a script could run.

mod design;
mod game;
mod model;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use fastrand::Rng;
use wits_core::brain::chart::Key;
use wits_core::brain::machine::Phase;
use wits_core::brain::save::Save;
use wits_core::brain::tree::Tree;

use design::{Design, Features, HIGHEST, VALUES};
use game::{Game, Library, OTHER_STATE};
use model::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Enter(usize),
    Exit(usize, bool),
}

fn random_values(random: &mut Rng) -> [i64; VALUES] {
    [(); VALUES].map(|()| random.i64(0..HIGHEST))
}

/// Plays the same game on the machine and on the model. Returns how many events they agreed on.
fn compare(seed: u64, features: Features, script: impl Fn(&Game) + Clone + 'static) -> usize {
    let (mut random, library) = (Rng::with_seed(seed), Rc::<Library>::default());
    let (design, values) = (
        Design::random(&mut random, features),
        random_values(&mut random),
    );
    let mut game = Game::new(&library, design.clone(), values, script.clone());
    let (mut model, mut count) = (Model::new(design, values), 0);
    game.machine.start(&game);
    model.enter_state();
    // A load collects the results that an edit has left, a tick before the model does.
    let mut is_edited = false;
    for round in 0..60 {
        let (events, expected) = (game.events.take(), std::mem::take(&mut model.events));
        assert_eq!(events, expected, "seed {seed}, round {round}");
        assert_eq!(
            game.values.get(),
            model.values,
            "seed {seed}, round {round}"
        );
        count += events.len();
        match random.u8(..40) {
            0 => {
                game.machine.change_state(&game, OTHER_STATE, None);
                model.leave_state();
            }
            1..4 => {
                game.machine.change_state(&game, 0, None);
                model.enter_state();
            }
            4..7 => {
                is_edited = true;
                let removed = game.design.borrow_mut().edit(&mut random);
                game.machine.mark_stale();
                game.machine.settle(&game);
                model.edit(game.design.borrow().clone(), removed);
            }
            7..10 if !is_edited => game = reloaded(&game, &library, script.clone()),
            roll => {
                if roll < 25 {
                    model.values[random.usize(..VALUES)] = random.i64(0..HIGHEST);
                    game.values.set(model.values);
                }
                game.machine.manual_tick(&game, 1.0);
                model.tick();
                is_edited = false;
            }
        }
    }
    count
}

/// Returns a new game that has loaded a save of `game`, by way of JSON.
fn reloaded(game: &Game, library: &Rc<Library>, script: impl Fn(&Game) + 'static) -> Rc<Game> {
    let save: Save = serde_json::from_value(serde_json::to_value(game.save()).unwrap()).unwrap();
    save.check().unwrap();
    let copy = Game::new(
        library,
        game.design.borrow().clone(),
        game.values.get(),
        script,
    );
    copy.machine.load(&copy, save.into());
    copy.machine.start(&copy);
    copy.events.take();
    copy
}

#[test]
fn random_trees_take_the_same_steps_as_the_model() {
    let events: usize = (0..1500)
        .map(|seed| compare(seed, Features::Predictable, |_| {}))
        .sum();
    assert!(events > 100_000, "the trees did little: {events}");
}

#[test]
fn a_tree_that_pauses_for_events_and_edits_at_any_point_takes_the_same_steps() {
    for seed in 0..500 {
        let random = Rc::new(RefCell::new(Rng::with_seed(seed)));
        compare(seed, Features::Pure, move |game| {
            let roll = random.borrow_mut().u8(..12);
            match roll {
                0 if game.machine.is_active(0) => game.machine.send_event(game, "noise", None),
                1 => game.machine.mark_stale(),
                _ => {}
            }
        });
    }
}

/// Does one of the things that a script can do to a machine.
fn disturb(game: &Game, mut random: Rng) {
    let machine = &game.machine;
    let chart = machine.running_chart();
    let key = chart.key_of(random.usize(..chart.states.len()));
    match random.u8(..100) {
        0 => machine.release(),
        1..4 => machine.stop(game),
        4..10 => machine.restart(game),
        10..20 => {
            _ = machine.change_state(game, random.choice([0, OTHER_STATE, key]).unwrap(), None)
        }
        20..30 => _ = machine.load(game, game.save().into()),
        30..50 => {
            game.design.borrow_mut().edit(&mut random);
            machine.mark_stale();
        }
        50..70 => {
            if let Some((tree, node)) = Tree::holding(&chart, key) {
                tree.wake(game, node, random.bool());
            }
        }
        _ => game.values.set(random_values(&mut random)),
    }
}

#[test]
fn every_entry_has_one_exit_whatever_scripts_do() {
    for seed in 0..2000 {
        let mut random = Rng::with_seed(seed);
        let (design, values) = (
            Design::random(&mut random, Features::All),
            random_values(&mut random),
        );
        let (own, calls_left) = (RefCell::new(random.fork()), Rc::new(Cell::new(0)));
        let allowance = calls_left.clone();
        let game = Game::new(&Rc::default(), design, values, move |game| {
            let mut random = own.borrow_mut().fork();
            if allowance.get() > 0 && random.u8(..6) == 0 {
                allowance.update(|left| left - 1);
                disturb(game, random);
            }
        });
        for _ in 0..40 {
            calls_left.set(3);
            game.machine.start(&game);
            game.machine.manual_tick(&game, 1.0);
            if game.machine.phase() == Phase::Released {
                break;
            }
            for task in 1..game.design.borrow().tasks.len() {
                let has_entered = game.entered.borrow().iter().any(|it| it.0 == task);
                assert_eq!(
                    game.machine.is_active(task as Key),
                    has_entered,
                    "seed {seed}"
                );
            }
        }
        calls_left.set(0);
        if game.machine.phase() != Phase::Released {
            game.machine.stop(&game);
            assert_eq!(*game.entered.borrow(), [], "seed {seed}");
        }
        assert!(game.started.borrow().is_empty(), "seed {seed}");
    }
}

#[test]
fn trees_that_are_alike_share_one_structure() {
    let (mut random, library) = (Rng::with_seed(1), Rc::<Library>::default());
    let design = Design::random(&mut random, Features::All);
    let mut other = design.clone();
    other.tasks[1].cooldown += 1.0;
    let charts = [design.clone(), design, other].map(|design| {
        let game = Game::new(&library, design, [0; VALUES], |_| {});
        game.machine.chart(&game)
    });
    let [first, twin, other] = charts.each_ref().map(|it| Tree::holding(it, 0).unwrap().0);
    assert!(first.shares_shape_with(twin));
    assert!(!first.shares_shape_with(other));
}
