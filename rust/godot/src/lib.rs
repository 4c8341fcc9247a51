//! The Godot classes of Wits. Each one converts, validates and forwards to `wits-core`.

mod arguments;
mod brain;
mod debug;
mod driver;
mod editor;
mod legs;
mod report;
mod senses;
mod space;
mod tactics;

use godot::prelude::*;

struct Wits;

// SAFETY: the library keeps no engine object and no thread past `on_stage_deinit`.
#[gdextension(entry_symbol = wits_library_init)]
unsafe impl ExtensionLibrary for Wits {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            legs::grid::register_enums();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            brain::shut_down();
            senses::shut_down();
            legs::shut_down();
            wits_core::pool::shut_down();
        }
    }
}
