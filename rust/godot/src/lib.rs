//! The Godot classes of Wits. Each reads the scene, calls `wits-core` and writes back.
//!
//! A module imports only those above it in this list.

#![deny(unsafe_code)]

mod engine;

mod scene;

mod brain;
mod nav;

mod movement;
mod senses;

mod tactics;

mod actions;

mod debug;

mod editor;
mod schedule;

use godot::init::InitStage;

/// It keeps the objects of one class side by side, apart from the engine's. A crowd's tick mostly
/// waits for memory, and is a quarter shorter this way.
#[cfg(all(target_arch = "x86_64", any(target_os = "linux", windows)))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn on_stage_init(stage: InitStage) {
    if stage == InitStage::Scene {
        if scene::has_both_dimensions() {
            // Their self-test uses both.
            engine::start_direct_calls();
        }
        scene::register_lod();
        brain::register();
        nav::register();
        movement::register();
        senses::register();
        tactics::register();
        actions::register();
        debug::register();
        schedule::install();
    } else if stage == InitStage::Editor {
        scene::load_help();
    }
}

fn on_stage_deinit(stage: InitStage) {
    if stage == InitStage::Scene {
        // Without a scene tree there is no notice of quitting, and requests are objects of ours.
        nav::on_quit();
        engine::unregister_classes();
        engine::drop_globals();
        wits_core::base::pool::shut_down();
    }
}
