//! A running machine, with everything nested in it.
//!
//! Whenever the machine calls its [`Host`], the host may call straight back. So every method takes
//! `&self`, and holds no borrow across a call that can run the game's code. All that changes states
//! goes through one queue, which ends a change before it begins the next.

mod change;
mod listeners;
mod persist;
mod queue;
mod run;
mod stack;
mod tick;
mod transitions;
mod trees;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::chart::{Builder, Chart, Key, Problem, StateSpec, list, quote};
use super::context::Context;
use super::history::Change;
use super::save::{Save, Value};
use super::trace::Trace;
pub use change::Entering;
use queue::Request;
pub use queue::{MAX_CHAIN, MAX_QUEUE};
use run::Run;
pub use stack::MAX_STACK;
pub use trees::Runner;

/// The game's side of a machine.
pub trait Host: Sized + 'static {
    /// A parsed condition.
    type Guard: Clone;
    /// What comes with a change, an event or a wait. Dropping one must not call the machine.
    type Payload: Clone + Default;
    /// A handle to the values that the states share, which is also known as a blackboard.
    type Values: Clone;
    /// An input event.
    type Input;

    /// Returns whether `payload` is anything but the default.
    fn is_given(payload: &Self::Payload) -> bool;
    /// Returns the string in `payload`, if it is one.
    fn text_in(_payload: &Self::Payload) -> Option<String> {
        None
    }
    /// Reads the structure again. It must not call the machine.
    fn scan(&self) -> Chart<Self>;
    /// Returns whether a condition is true. It is asked once for each transition in a tick or event.
    ///
    /// It may run scripts. What they ask of the machine waits until the transitions have fired.
    fn holds(&self, guard: &Self::Guard, context: &Context<Self>) -> bool;
    /// Returns whether the answers since it was last asked this hold until [`Context::wake`].
    fn do_answers_last(&self) -> bool {
        false
    }
    /// Returns whether automatic ticks may go on. It is asked before each hook, because the hook
    /// before may have paused the game. It must not call the machine.
    fn may_process(&self) -> bool;
    /// Returns the seed for random delays. It must not call the machine.
    fn seed(&self) -> u64;
    /// Turns a saved payload back into a live one. It must not call the machine.
    fn revive(&self, payload: &Value) -> Self::Payload;
    /// Tells the host what happened. It may run scripts.
    fn notify(&self, notice: Notice<Self>);
}

/// What a machine tells its host, mostly so that the host can emit signals.
pub enum Notice<'a, H: Host> {
    /// The state has become active, and its behavior enters next.
    Entering(&'a Chart<H>, usize),
    /// The state's behavior has entered, and its children enter next.
    Entered(&'a Chart<H>, usize),
    /// The state's behavior has exited, its waits are cancelled, and it is no longer active.
    Exited(&'a Chart<H>, usize),
    /// The time of the wait with this payload is up.
    WaitFinished(&'a H::Payload),
    /// A change has ended, in which `machine` got another active child.
    Changed {
        machine: Key,
        from: &'a str,
        to: &'a str,
    },
    /// The change that this transition asked for has ended.
    Taken(Key),
    /// The machine now runs on this chart.
    Adopted(&'a Chart<H>),
    /// Set a value, or erase it.
    Assign(&'a H::Payload, Option<&'a H::Payload>),
    /// Replace the values by the saved ones. The saved states are entered next.
    ReplaceValues(&'a Save),
    /// Write the saved values again, over whatever entering did to them.
    RepeatValues(&'a Save),
    Error(&'a Problem),
    Warning(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// The machine has not started yet. Calls are kept for the start.
    Waiting,
    Running,
    Stopped,
    /// The host is gone.
    Released,
}

/// What a machine knows of its own states.
pub struct Region<P> {
    /// This is the active child, or the first child of a parallel machine.
    pub current: Option<Key>,
    pub time_in_state: f64,
    pub previous: Option<Rc<str>>,
    pub payload: P,
}

/// A state machine, with all the machines nested in it.
// The order is fixed so that the fields which every tick reads share cache lines.
#[repr(C)]
pub struct Machine<H: Host> {
    phase: Cell<Phase>,
    /// This is set while a change runs or conditions are asked, so that calls wait in the queue.
    busy: Cell<bool>,
    /// This is set when the host's structure has changed since the last scan.
    stale: Cell<bool>,
    ticking: Cell<bool>,
    /// This is set when a call is queued, so that an idle tick need not read the queue.
    has_calls: Cell<bool>,
    is_loading: Cell<bool>,
    is_traced: Cell<bool>,
    interval: Cell<f64>,
    context: Context<H>,
    run: RefCell<Run<H>>,
    trace: RefCell<Option<Box<Trace>>>,
}

impl<H: Host> Machine<H> {
    pub fn new(values: H::Values) -> Self {
        Self {
            phase: Cell::new(Phase::Waiting),
            busy: Cell::new(false),
            stale: Cell::new(true),
            ticking: Cell::new(false),
            has_calls: Cell::new(false),
            is_loading: Cell::new(false),
            is_traced: Cell::new(false),
            trace: RefCell::new(None),
            interval: Cell::new(0.0),
            context: Context::new(values),
            run: RefCell::new(Run::new(Builder::new(StateSpec::default()).finish())),
        }
    }

    #[inline]
    pub fn context(&self) -> &Context<H> {
        &self.context
    }

    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    /// Returns whether a change is running or a condition is being asked.
    pub fn is_busy(&self) -> bool {
        self.busy.get()
    }

    /// Returns whether a load is leaving or entering states.
    pub fn is_loading(&self) -> bool {
        self.is_loading.get()
    }

    #[inline]
    pub fn is_traced(&self) -> bool {
        self.is_traced.get()
    }

    /// Starts an empty trace, or ends it.
    pub fn set_traced(&self, is_traced: bool) {
        self.context.wake();
        self.is_traced.set(is_traced);
        self.trace.replace(is_traced.then(Box::default));
    }

    /// Calls `work` if there is a trace. It must run none of the game's code.
    #[cold]
    pub fn with_trace<R>(&self, work: impl FnOnce(&mut Trace) -> R) -> Option<R> {
        self.trace.borrow_mut().as_deref_mut().map(work)
    }

    pub fn mark_stale(&self) {
        self.context.wake();
        self.stale.set(true);
    }

    /// Returns the structure as it is now. The machine moves over to it between two changes.
    pub fn chart(&self, host: &H) -> Rc<Chart<H>> {
        if self.phase() != Phase::Released && self.stale.replace(false) {
            let chart = Rc::new(host.scan());
            self.run.borrow_mut().next_chart = Some(chart);
        }
        let run = self.run.borrow();
        run.next_chart.as_ref().unwrap_or(&run.chart).clone()
    }

    /// Enters the entry state, or the save that was loaded early. Does nothing while running.
    pub fn start(&self, host: &H) {
        if self.phase() != Phase::Running {
            self.context.count_start();
        }
        self.autostart(host);
    }

    /// Starts like [`Self::start`], but does not count as a reset, because the game did not ask.
    pub fn autostart(&self, host: &H) {
        if self.phase() == Phase::Waiting {
            self.phase.set(Phase::Stopped);
        }
        if self.is_busy() {
            return self.request(host, Request::Start);
        }
        let mut run = self.run.borrow_mut();
        let first = run.early_save.take().map_or(Request::Start, Request::Load);
        run.queue.push_front(first);
        drop(run);
        self.drain(host);
    }

    /// Ends the wait for the start without starting, unless a save was loaded meanwhile.
    pub fn skip_autostart(&self, host: &H) {
        if self.run.borrow().early_save.is_some() {
            self.autostart(host);
        } else if self.phase() == Phase::Waiting && self.run.borrow().queue.is_empty() {
            self.phase.set(Phase::Stopped);
        }
    }

    pub fn stop(&self, host: &H) {
        if self.phase() == Phase::Waiting {
            self.phase.set(Phase::Stopped);
            self.run.borrow_mut().forget_calls();
        }
        self.request(host, Request::Stop);
    }

    pub fn restart(&self, host: &H) {
        self.context.count_start();
        if self.phase() != Phase::Waiting {
            self.enqueue(host, Request::Stop);
            self.request(host, Request::Start);
        } else {
            self.autostart(host);
        }
    }

    /// Returns false when the machine is stopped or has too many calls waiting, and when only a
    /// task may enter `target`.
    pub fn change_state(&self, host: &H, target: Key, payload: H::Payload) -> bool {
        self.ask_for_change(host, Some(target), Request::Change(target, payload))
    }

    fn ask_for_change(&self, host: &H, target: Option<Key>, request: Request<H::Payload>) -> bool {
        if self.phase() == Phase::Stopped && !self.is_busy() {
            self.error(
                host,
                "it is stopped, so it cannot change state. Call start() first.",
            );
            return false;
        }
        let chart = self.chart(host);
        if let Some(target) = target.and_then(|target| chart.index_of(target))
            && let Some(fence) = chart.task_child_around(target)
            && (fence == target || !self.is_active(chart.key_of(fence)))
        {
            self.error(host, &chart.explain_refusal(target));
            return false;
        }
        let accepted = self.enqueue(host, request);
        self.drain(host);
        accepted
    }

    pub fn send_event(&self, host: &H, event: &str, payload: H::Payload) {
        self.request(host, Request::Event(event.into(), payload));
    }

    /// Returns whether [`Self::replay_assignment`] is needed for a value that is set now.
    pub fn has_early_calls(&self) -> bool {
        self.phase() == Phase::Waiting && {
            let run = self.run.borrow();
            run.early_save.is_some() || !run.queue.is_empty()
        }
    }

    /// Makes the calls that wait for the start see a value change in its turn.
    pub fn replay_assignment(&self, key: H::Payload, old: Option<H::Payload>, new: H::Payload) {
        let queue = &mut self.run.borrow_mut().queue;
        if queue.len() + 2 <= MAX_QUEUE {
            queue.push_front(Request::Assign(key.clone(), old));
            queue.push_back(Request::Assign(key, Some(new)));
        }
    }

    /// Takes the next random delay from a new seed.
    pub fn reseed(&self) {
        self.run.borrow_mut().random = None;
    }

    /// Ends the machine without exiting its states, and drops its payloads and waits.
    pub fn release(&self) {
        self.context.wake();
        self.phase.set(Phase::Released);
        let mut run = self.run.borrow_mut();
        run.forget_calls();
        run.reset();
        let chart = run.chart.clone();
        drop(run);
        self.context.cancel_all_waits();
        chart
            .trees
            .iter()
            .rev()
            .for_each(|(_, tree)| tree.release());
    }

    /// Sends [`Notice::WaitFinished`] with `payload` after `seconds`, unless `owner` exits first.
    ///
    /// If `owner` is not active, it drops the payload and returns false.
    pub fn wait(&self, owner: Key, seconds: f64, payload: H::Payload) -> bool {
        let is_active = self.is_active(owner);
        if is_active {
            self.context.add_wait(owner, seconds, payload);
        }
        is_active
    }

    pub fn is_active(&self, state: Key) -> bool {
        self.run.borrow().visit_of(state).is_some()
    }

    pub fn region(&self, machine: Key) -> Option<Region<H::Payload>> {
        let run = self.run.borrow();
        let machine = run.chart.index_of(machine)?;
        let current = run.active_child(machine);
        Some(Region {
            current: current.map(|child| run.chart.key_of(child)),
            time_in_state: current.map_or(0.0, |child| run.time_in(child, self.context.clock())),
            previous: run.records[machine].previous.clone(),
            payload: run.records[machine].payload.clone(),
        })
    }

    /// Returns the active states inside `machine` that have no active child, in tree order.
    pub fn innermost(&self, machine: Key) -> Vec<Key> {
        let run = self.run.borrow();
        let inside = run.chart.index_of(machine).into_iter();
        let inside = inside.flat_map(|machine| run.chart.subtree(machine).skip(1));
        let ends = inside.filter(|&s| run.is_active(s) && run.active_child(s).is_none());
        ends.map(|state| run.chart.key_of(state)).collect()
    }

    pub fn history(&self) -> Vec<Change> {
        self.run.borrow().history.changes().cloned().collect()
    }

    /// Returns the seconds until `transition` fires, while its delay runs.
    pub fn time_left(&self, transition: Key) -> Option<f64> {
        let run = self.run.borrow();
        let timer = run.timers.iter().find(|t| t.transition == transition)?;
        Some((timer.remaining - run.since_update).max(0.0))
    }

    fn notify(&self, host: &H, notice: Notice<H>) {
        if self.phase() != Phase::Released {
            host.notify(notice);
        }
    }

    fn error(&self, host: &H, message: &str) {
        let (key, message) = (self.chart(host).key_of(0), message.into());
        self.notify(host, Notice::Error(&Problem { key, message }));
    }

    fn warn_of_event(&self, host: &H, chart: &Chart<H>, event: &Rc<str>, payload: &H::Payload) {
        if !self.run.borrow_mut().is_first_report(event) {
            return;
        }
        let known = chart.transitions.iter().map(|t| &*t.spec.event);
        let mut known: Vec<_> = known.filter(|name| !name.is_empty()).collect();
        known.sort_unstable();
        known.dedup();
        let is_swapped = H::text_in(payload).is_some_and(|text| known.contains(&text.as_str()));
        let fix = match known[..] {
            _ if is_swapped => "Its payload names one: if a signal sent it, connect that signal \
                                to relay_event."
                .into(),
            [] => "Add a WitsTransition with that event.".into(),
            _ => format!("Its events are {}.", list(known)),
        };
        let message = format!("no transition knows the event {}. {fix}", quote(event));
        self.notify(host, Notice::Warning(&message));
    }
}
