//! The order of one tick, and the debugger's monitors of what each part of it costs.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::classes::Performance;
use godot::prelude::*;

use crate::scene::{self, Schedule};
use crate::{brain, debug, editor, engine, movement, nav, senses, tactics};

fn physics_tick(delta: f64) {
    timed(Part::Senses, || senses::physics_tick(delta));
    timed(Part::Tactics, || tactics::physics_tick(delta));
    timed(Part::Brains, || brain::physics_tick(delta));
    timed(Part::Legs, nav::physics_tick);
    timed(Part::Legs, || movement::physics_tick(delta));
    debug::physics_tick();
}

fn frame_tick(delta: f64) {
    timed(Part::Senses, senses::frame_tick);
    timed(Part::Legs, nav::frame_tick);
    timed(Part::Brains, || brain::frame_tick(delta));
    debug::frame_tick();
    let times = engine::global::<Times>();
    times.last_frame.set(times.this_frame.take());
}

fn on_quit() {
    nav::on_quit();
}

pub fn install() {
    senses::set_hit_listener(tactics::notice_hit);
    scene::set_schedule(Schedule {
        on_start: |driver| {
            add_monitors(driver);
            editor::add_debugger_probe(driver);
        },
        physics_tick,
        frame_tick,
        on_quit,
    });
}

#[derive(Clone, Copy)]
enum Part {
    Brains,
    Senses,
    Legs,
    Tactics,
}

/// In the order of [`Part`]. The editor shows whole numbers only.
const MONITORS: [&str; 4] = [
    "Wits/Brains (µs)",
    "Wits/Senses (µs)",
    "Wits/Legs (µs)",
    "Wits/Tactics (µs)",
];

#[derive(Default)]
struct Times {
    this_frame: Cell<[Duration; 4]>,
    last_frame: Cell<[Duration; 4]>,
}

fn timed(part: Part, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    let times = engine::global::<Times>();
    let mut spent = times.this_frame.get();
    spent[part as usize] += start.elapsed();
    times.this_frame.set(spent);
}

/// The monitors go with the driver, since the engine would keep them past the library's end.
fn add_monitors(driver: &mut Gd<Node>) {
    for (part, name) in MONITORS.into_iter().enumerate() {
        let spent = move || engine::global::<Times>().last_frame.get()[part].as_secs_f64() * 1e6;
        let read = Callable::from_fn(name, move |_| engine::locked(spent));
        Performance::singleton().add_custom_monitor(name, &read);
        // Callables that differ only in their bound arguments would count as one connection.
        let remove = move |_: &[&Variant]| Performance::singleton().remove_custom_monitor(name);
        driver.connect("tree_exited", &Callable::from_fn(name, remove));
    }
}
