//! The one hidden node that ticks every Wits node.
//!
//! A script on a Wits node would replace that node's `_process`, so no Wits node ticks itself. The
//! driver runs after all the game's own nodes, paused or not.

use std::cell::Cell;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::{report, scene_tree};
use crate::engine;

/// What the driver runs. It is handed down at start-up, since it calls every layer.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// Gets the driver, just before that enters the tree.
    pub on_start: fn(&mut Gd<Node>),
    pub physics_tick: fn(f64),
    pub frame_tick: fn(f64),
    /// The game is ending. Scripts still exist, which they no longer do when the library unloads.
    pub on_quit: fn(),
}

#[derive(Default)]
struct Driver {
    schedule: Cell<Option<Schedule>>,
    node: Cell<Option<InstanceId>>,
    is_waking: Cell<bool>,
    watches_quit: Cell<bool>,
    physics_ticks: Cell<u64>,
}

pub fn set_schedule(schedule: Schedule) {
    engine::global::<Driver>().schedule.set(Some(schedule));
}

/// The number of the physics tick that ran last, or is running.
pub fn physics_ticks() -> u64 {
    engine::global::<Driver>().physics_ticks.get()
}

/// Makes sure that the ticks run, from the next one on. It is cheap, and runs no script.
///
/// It does nothing in the editor, off the main thread, or without a scene tree.
pub fn wake() {
    let driver = engine::global::<Driver>();
    let is_awake =
        driver.is_waking.get() || driver.node.get().is_some_and(|it| it.lookup_validity());
    if is_awake || !engine::is_main_thread() || godot::init::is_editor_hint() {
        return;
    }
    let Some(mut tree) = scene_tree() else { return };
    driver.is_waking.set(true);
    // The game may quit before its next tick, and so before the driver is attached.
    if let Some(mut root) = tree.get_root()
        && !driver.watches_quit.replace(true)
    {
        let quit = |_: &[&Variant]| engine::locked(|| run(|schedule| (schedule.on_quit)()));
        root.connect("tree_exited", &Callable::from_fn("quit_wits", quit));
    }
    // The root takes no children while a scene enters it, and a deferred call would come after the
    // first physics tick. These two signals come just before a tick.
    for signal in ["physics_frame", "process_frame"] {
        let hook = Callable::from_fn("attach_wits_driver", |_| engine::locked(attach));
        tree.connect_flags(signal, &hook, ConnectFlags::ONE_SHOT);
    }
}

fn attach() {
    let driver = engine::global::<Driver>();
    let root = scene_tree().and_then(|tree| tree.get_root());
    let (true, Some(mut root)) = (driver.is_waking.take(), root) else {
        return;
    };
    let mut node = WitsDriver::new_alloc().upcast::<Node>();
    node.set_name("WitsDriver");
    node.set_process_mode(ProcessMode::ALWAYS);
    node.set_process_priority(i32::MAX);
    node.set_physics_process_priority(i32::MAX);
    driver.node.set(Some(node.instance_id()));
    run(|schedule| (schedule.on_start)(&mut node));
    root.add_child_ex(&node).internal(InternalMode::BACK).done();
}

fn run(step: impl FnOnce(Schedule)) {
    engine::global::<Driver>().schedule.get().map(step);
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct WitsDriver {}

#[godot_api]
impl INode for WitsDriver {
    #[func(gd_self)]
    fn physics_process(_this: Gd<Self>, delta: f64) {
        engine::locked(|| {
            engine::global::<Driver>()
                .physics_ticks
                .update(|ticks| ticks + 1);
            run(|schedule| (schedule.physics_tick)(delta));
        });
    }

    #[func(gd_self)]
    fn process(_this: Gd<Self>, delta: f64) {
        engine::locked(|| {
            run(|schedule| (schedule.frame_tick)(delta));
            report::print_counts();
        });
    }
}
