//! Timers to await that end with their state.

use godot::prelude::*;
use wits_core::brain::chart::Key;

use super::key;
use super::payload::Payload;
use super::runtime::Runtime;
use crate::engine::{self, Value};

/// Whoever awaits its signal is dropped with it, and never resumes.
#[derive(GodotClass)]
#[class(init, internal, base = RefCounted)]
struct WitsWait {
    base: Base<RefCounted>,
}

#[godot_api]
impl WitsWait {
    /// The time is up.
    #[signal]
    fn finished();
}

/// A signal to await. The default one never comes, so a refused call can be awaited too.
pub struct Wait(Gd<WitsWait>, Payload);

impl Wait {
    /// It never finishes if `owner` is not active.
    pub fn start(runtime: &Runtime, owner: Key, seconds: f64) -> Self {
        let wait = Self::default();
        runtime.machine.wait(owner, seconds, wait.1.clone());
        wait
    }

    pub fn finish(source: &Payload) {
        if let Some(source) = key::in_value(&source.value()).and_then(key::id) {
            engine::emit(source, "finished", &[]);
        }
    }
}

impl Default for Wait {
    fn default() -> Self {
        let source = WitsWait::new_gd();
        // A payload outlasts the call, which gives the script time to connect.
        let payload = Payload::new(source.to_variant());
        Self(source, payload)
    }
}

impl Value for Wait {
    type Raw = Signal;

    fn into_raw(self) -> Signal {
        Signal::from_object_signal(&self.0, "finished")
    }
}
