//! The Godot classes of Wits. Each one converts, validates and forwards to `wits-core`.

mod arguments;
mod brain;
mod debug;
mod driver;
mod editor;
mod legs;
mod link;
mod prefetch;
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
        if stage == InitStage::Core {
            silence_help_warning();
        } else if stage == InitStage::Scene {
            brain::register();
            legs::grid::register_enums();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            brain::shut_down();
            senses::shut_down();
            legs::shut_down();
            wits_core::base::pool::shut_down();
        }
    }
}

/// One library serves the editor and exported games, so it holds the F1 help. gdext warns about
/// that in every exported game, unless this variable says not to.
fn silence_help_warning() {
    const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
    const WARNING: &str = "RegisterDocsInExport";
    let silenced = std::env::var(VARIABLE).unwrap_or_default();
    if !silenced.contains(WARNING) {
        // SAFETY: a game loads its extensions before it starts any thread that reads the
        // environment, and the engine's own `OS.set_environment` makes the same call.
        unsafe { std::env::set_var(VARIABLE, format!("{silenced},{WARNING}")) };
    }
}
