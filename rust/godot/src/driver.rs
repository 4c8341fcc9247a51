//! The one hidden node that ticks every Wits node.
//!
//! A script attached to a Wits node replaces that node's `_process`, and a Rust node that is freed
//! inside its own callback kills the game. So no Wits node ticks itself. The driver is the root's
//! last internal child and runs after the game's own nodes, paused or not: each part asks its own
//! nodes whether they may process.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Performance};
use godot::prelude::*;

use crate::{brain, debug, editor, legs, senses, tactics};

/// Makes sure that the ticks run, from the next one on. Cheap, and runs no script.
///
/// Does nothing in the editor, off the main thread, or without a scene tree.
pub fn wake() {
    if !godot::init::is_main_thread() || is_awake() || godot::init::is_editor_hint() {
        return;
    }
    let Some(mut tree) = scene_tree() else { return };
    WAKING.set(true);
    // The root takes no children while a scene enters it, and a deferred call would come after the
    // first physics tick. These two signals come just before a tick.
    for signal in ["physics_frame", "process_frame"] {
        let hook = Callable::from_fn("attach_wits_driver", |_| attach());
        tree.connect_flags(signal, &hook, ConnectFlags::ONE_SHOT);
    }
}

/// The debugger's monitors, in the order of [`Part`]. The editor shows whole numbers only.
const MONITORS: [&str; 4] = [
    "Wits/Brains (µs)",
    "Wits/Senses (µs)",
    "Wits/Legs (µs)",
    "Wits/Tactics (µs)",
];

#[derive(Clone, Copy)]
enum Part {
    Brains,
    Senses,
    Legs,
    Tactics,
}

thread_local! {
    static DRIVER: Cell<Option<InstanceId>> = const { Cell::new(None) };
    static WAKING: Cell<bool> = const { Cell::new(false) };
    static THIS_FRAME: Cell<[Duration; 4]> = const { Cell::new([Duration::ZERO; 4]) };
    static LAST_FRAME: Cell<[Duration; 4]> = const { Cell::new([Duration::ZERO; 4]) };
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct WitsDriver {}

#[godot_api]
impl WitsDriver {
    #[func]
    fn _get_microseconds(&self, part: u32) -> f64 {
        let spent = LAST_FRAME.get().get(part as usize).copied();
        spent.unwrap_or_default().as_secs_f64() * 1e6
    }
}

#[godot_api]
impl INode for WitsDriver {
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        drop(this);
        timed(Part::Senses, || senses::physics_tick(delta));
        timed(Part::Tactics, || tactics::physics_tick(delta));
        timed(Part::Brains, || brain::physics_tick(delta));
        timed(Part::Legs, || legs::physics_tick(delta));
        debug::physics_tick();
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        drop(this);
        timed(Part::Senses, senses::frame_tick);
        timed(Part::Legs, || legs::frame_tick(delta));
        timed(Part::Brains, || brain::frame_tick(delta));
        debug::frame_tick();
        LAST_FRAME.set(THIS_FRAME.take());
    }
}

fn is_awake() -> bool {
    WAKING.get() || DRIVER.get().is_some_and(InstanceId::lookup_validity)
}

fn attach() {
    if !WAKING.replace(false) {
        return;
    }
    let Some(mut root) = scene_tree().and_then(|tree| tree.get_root()) else {
        return;
    };
    let mut node = WitsDriver::new_alloc().upcast::<Node>();
    node.set_name("WitsDriver");
    node.set_process_mode(ProcessMode::ALWAYS);
    DRIVER.set(Some(node.instance_id()));
    add_monitors(&node);
    editor::add_debugger_probe(&mut node);
    root.add_child_ex(&node).internal(InternalMode::BACK).done();
}

pub fn scene_tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

fn timed(part: Part, work: impl FnOnce()) {
    let start = Instant::now();
    work();
    let mut spent = THIS_FRAME.get();
    spent[part as usize] += start.elapsed();
    THIS_FRAME.set(spent);
}

fn add_monitors(driver: &Gd<Node>) {
    let mut performance = Performance::singleton();
    for (part, name) in (0_u32..).zip(MONITORS) {
        if performance.has_custom_monitor(name) {
            performance.remove_custom_monitor(name);
        }
        let read = driver.callable("_get_microseconds").bind(vslice![part]);
        performance.add_custom_monitor(name, &read);
    }
}
