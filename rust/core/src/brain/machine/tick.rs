//! The order of one tick: the clock, the transitions, the trees, the waits, and then the states' hooks.

use super::run::Run;
use super::{Host, Machine, Notice, Phase};
use crate::brain::behavior::{Argument, Hook};
use crate::brain::chart::Key;
use crate::brain::context::{ROUNDING, Rest};

impl<H: Host> Machine<H> {
    /// Runs a physics tick, for as long as the host may process.
    ///
    /// A machine with an interval acts only that often, and then also calls [`Hook::Process`].
    #[inline]
    pub fn physics_tick(&self, host: &H, delta: f64) {
        if host.may_process() && !self.ticking.replace(true) {
            let (interval, may_go_on) = (self.interval(), || host.may_process());
            if let Some(elapsed) = self.advance(host, delta, interval) {
                self.update(host, Hook::PhysicsProcess, elapsed, may_go_on);
                if interval > 0.0 {
                    self.update(host, Hook::Process, elapsed, may_go_on);
                }
            }
            self.ticking.set(false);
        }
    }

    /// Returns whether [`Self::rest`] is all that a physics tick has to do, and whether a frame has
    /// nothing to do at all.
    #[inline]
    pub fn skips(&self, hook: Hook) -> bool {
        let rest = self.context.rest.get();
        match hook {
            Hook::PhysicsProcess => rest.skips_physics && self.interval() == 0.0,
            _ => rest.skips_frames,
        }
    }

    /// Returns whether nothing but its clock would change, however often it acted.
    pub fn is_idle(&self) -> bool {
        let rest = self.context.rest.get();
        rest.skips_physics && rest.skips_frames
    }

    /// The physics tick of a machine that [skips](Self::skips) it.
    #[inline]
    pub fn rest(&self, delta: f64) {
        self.context.set_clock(self.context.clock() + delta);
        self.context.count_tick();
    }

    /// Calls [`Hook::Process`] for as long as the host may process, unless there is an interval.
    #[inline]
    pub fn frame_tick(&self, host: &H, delta: f64) {
        if self.interval() == 0.0 && host.may_process() && !self.ticking.replace(true) {
            self.update(host, Hook::Process, delta, || host.may_process());
            self.ticking.set(false);
        }
    }

    /// Runs a whole tick with both process hooks. It ignores the interval and the host's pause.
    pub fn manual_tick(&self, host: &H, delta: f64) {
        if self.ticking.get() || self.is_busy() {
            let message = "tick() was called from its own state or signal. Call it from outside.";
            return self.error(host, message);
        }
        if self.phase() == Phase::Waiting {
            let message = "tick() came before its start. Add it to the tree, or call start().";
            return self.error(host, message);
        }
        self.ticking.set(true);
        if let Some(elapsed) = self.advance(host, delta, 0.0) {
            self.update(host, Hook::PhysicsProcess, elapsed, || true);
            self.update(host, Hook::Process, elapsed, || true);
        }
        self.ticking.set(false);
    }

    /// Gives `input` to the active states that want `hook`, until one of them has handled it.
    pub fn send_input(
        &self,
        host: &H,
        hook: Hook,
        input: &H::Input,
        is_handled: impl Fn() -> bool,
    ) {
        self.for_listeners(host, hook, |listener| {
            let (behavior, state) = (&listener.behavior, listener.state);
            behavior.update(host, &self.context, state, hook, Argument::Input(input));
            !is_handled()
        });
    }

    /// Returns the seconds between two updates, or 0 for an update on every tick.
    #[inline]
    pub fn interval(&self) -> f64 {
        self.interval.get()
    }

    /// Makes the machine act every `seconds`. The first time is after `first_delay`, with which a
    /// host can spread a crowd over several ticks.
    pub fn set_interval(&self, seconds: f64, first_delay: f64) {
        self.interval.set(seconds);
        self.run.borrow_mut().next_update = first_delay;
    }

    /// Returns the innermost active state that wants `hook`, so that a host can get it ready.
    #[inline]
    pub fn last_listener(&self, hook: Hook) -> Option<Key> {
        let run = self.run.borrow();
        let mut listeners = run.listeners.as_slice().iter();
        Some(listeners.rfind(|it| it.hooks.contains(hook))?.state)
    }

    /// Lets `delta` seconds pass, then fires the transitions and finishes the waits that are due.
    ///
    /// With an `interval` it acts only that often. When it acts, it returns the time since it last did.
    #[inline]
    fn advance(&self, host: &H, delta: f64, interval: f64) -> Option<f64> {
        self.settle(host);
        if self.phase() != Phase::Running || self.is_busy() {
            return None;
        }
        self.context.set_clock(self.context.clock() + delta);
        let mut run = self.run.borrow_mut();
        run.is_just_started = false;
        run.since_update += delta;
        if interval > 0.0 && !run.count_down_to_update(delta, interval) {
            return None;
        }
        self.context.count_tick();
        let elapsed = run.since_update;
        let skips_conditions = (run.polled.is_empty() && run.timers.is_empty())
            || (self.context.rest.get().skips_conditions && !run.has_timer_within(elapsed));
        self.context.rest.set(Rest {
            is_calm: true,
            skips_conditions,
            ..Rest::default()
        });
        if skips_conditions {
            run.since_update = 0.0;
            (run.timers.iter_mut()).for_each(|timer| timer.remaining -= elapsed);
            drop(run);
        } else {
            drop(run);
            self.poll(host, elapsed);
        }
        if self.run.borrow().trees.as_slice().is_empty() {
            self.plan_rest();
        } else {
            self.tick_trees(host);
        }
        if self.context.has_waits() {
            let finish = |payload: &_| self.notify(host, Notice::WaitFinished(payload));
            self.context.finish_due_waits(finish);
        }
        Some(elapsed)
    }

    /// Notes which ticks a machine without trees can skip.
    #[inline]
    fn plan_rest(&self) {
        let (rest, run) = (self.context.rest.get(), self.run.borrow());
        let has_clocks = !run.timers.is_empty() || self.context.has_waits();
        self.context.rest.set(Rest {
            skips_physics: rest.skips_conditions
                && !has_clocks
                && !run.hooks.contains(Hook::PhysicsProcess),
            skips_frames: rest.is_calm && !run.hooks.contains(Hook::Process),
            ..rest
        });
    }

    #[inline]
    fn update(&self, host: &H, hook: Hook, delta: f64, may_go_on: impl Fn() -> bool) {
        self.for_listeners(host, hook, |listener| {
            let goes_on = may_go_on();
            if goes_on {
                let (behavior, state) = (&listener.behavior, listener.state);
                behavior.update(host, &self.context, state, hook, Argument::Delta(delta));
            }
            goes_on
        });
    }
}

impl<H: Host> Run<H> {
    /// Returns whether a machine with an interval acts in this tick.
    fn count_down_to_update(&mut self, delta: f64, interval: f64) -> bool {
        self.next_update = self.next_update.min(interval) - delta;
        let is_due = self.next_update <= ROUNDING;
        if is_due {
            self.next_update = (self.next_update + interval).max(0.0);
        }
        is_due
    }
}
