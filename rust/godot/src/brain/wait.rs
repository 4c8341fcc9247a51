//! Timers to await that end with their state.

use std::cell::RefCell;

use godot::prelude::*;
use wits_core::brain::chart::Key;

use super::payload::Payload;
use super::runtime::Runtime;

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

struct Wait {
    owner: Key,
    deadline: f64,
    source: Payload,
}

#[derive(Default)]
pub struct Waits(RefCell<Vec<Wait>>);

impl Waits {
    pub fn add(&self, owner: Key, deadline: f64) -> Signal {
        let source = WitsWait::new_gd();
        self.0.borrow_mut().push(Wait {
            owner,
            deadline,
            source: Payload::new(source.to_variant()),
        });
        Signal::from_object_signal(&source, "finished")
    }

    pub fn cancel(&self, is_over: impl Fn(Key) -> bool) {
        self.0.borrow_mut().retain(|wait| !is_over(wait.owner));
    }

    #[inline]
    pub fn finish_due(&self, runtime: &Runtime) {
        if !self.0.borrow().is_empty() {
            self.finish(runtime);
        }
    }

    fn finish(&self, runtime: &Runtime) {
        const ROUNDING: f64 = 1e-6;
        let now = runtime.machine.clock() + ROUNDING;
        // Counting first keeps a loop around `await wait(0)` to one turn a tick.
        let due = self.0.borrow().iter().filter(|w| w.deadline <= now).count();
        for _ in 0..due {
            let next = self.0.borrow().iter().position(|w| w.deadline <= now);
            let Some(wait) = next.map(|at| self.0.borrow_mut().remove(at)) else {
                return;
            };
            if let Ok(mut source) = wait.source.value().try_to::<Gd<Object>>() {
                source.emit_signal("finished", &[]);
            }
        }
    }
}

/// A signal that can be awaited, and never comes.
pub fn never() -> Signal {
    Waits::default().add(0, 0.0)
}
