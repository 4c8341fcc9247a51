//! `CustomStateMachine`: its properties and signals. Its methods are in the files beside this one.

mod calls;
mod direct;
mod editor;
mod life;
mod queries;
mod receiver;

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use wits_core::brain::chart::Key;
use wits_core::brain::machine::Region;

use super::payload::Payload;
use super::raw;
use super::runtime::Runtime;
use crate::report;
pub use calls::text_of;
pub use direct::register;
pub use editor::{may_inspect, problems_of, refresh_warnings, sentences, suggest};
pub use life::machines_from;
pub use receiver::{expect_calls, shut_down};

/// The longest delay or tick: about thirty years.
pub const MAX_SECONDS: f64 = 1e9;

/// A state machine whose children are its states.
///
/// A state is a plain node. Its script may declare `var fsm: CustomStateMachine` and `var agent`,
/// which the machine fills in, and may define `enter_state()`, `exit_state()`, `process(delta)`,
/// `physics_process(delta)`, `input(event)` and `unhandled_input(event)`. They are called only while
/// the state is active.
///
/// States change through `change_state()`, or through a [WitsTransition] that is set in the
/// inspector. A child machine is a state with states of its own. Nested machines share the values,
/// events, ticks and saves of the outermost one.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct CustomStateMachine {
    /// The name or path of the state to start in. When empty, it is the first state.
    #[export]
    #[var(set)]
    pub(super) entry_state: GString,

    /// Copied into `db`, so that each instance of the scene has values of its own. The copy is made
    /// when the dictionary is assigned: to change one value from a script, call `set_value()`.
    #[export]
    #[var(set)]
    pub(super) initial_values: VarDictionary,

    /// All of its states are active at once. Make each one a machine, such as `Legs` and `Arms`.
    #[export_group(name = "Nesting")]
    #[export]
    #[var(set)]
    pub(super) parallel: bool,

    /// When this nested machine is entered again, it returns to the state that it was left in.
    #[export]
    #[var(set)]
    pub(super) resume_last_state: bool,

    /// Starts by itself, once its enemy is ready. When off, call `start()`.
    #[export_group(name = "Running")]
    #[export]
    pub(super) autostart: bool,

    /// `TICK_AUTOMATIC`, or `TICK_MANUAL` for a game that calls `tick()` itself.
    #[export(enum = (Automatic = 0, Manual = 1))]
    #[var(set)]
    tick_mode: i64,

    /// Seconds between automatic updates, for crowds. 0 is every tick.
    ///
    /// Machines take turns, so a crowd's work is spread evenly. Hooks get the whole time since their
    /// last call as `delta`. Events and `change_state()` still act at once.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    update_interval: f64,

    /// Switches off a state's own `_input`, `_unhandled_input`, `_unhandled_key_input` and
    /// `_shortcut_input` while it is not active. Turn it off for states that listen all the time.
    #[export]
    #[var(set)]
    pub(super) filter_input: bool,

    /// Makes the random delays repeat from run to run. With 0 the seed comes from `randi()`.
    #[export]
    #[var(set)]
    pub(super) random_seed: i64,

    /// The node that the states control. When empty, it is this machine's parent.
    #[export]
    #[var(set)]
    pub(super) agent_path: NodePath,

    /// The values that the states share and that conditions read.
    #[var(get, set)]
    db: PhantomVar<VarDictionary>,

    /// The node that the states control: see `agent_path`. Read-only.
    #[var(get, no_set)]
    agent: PhantomVar<Option<Gd<Node>>>,

    /// The active state's node, or null before the start. In a parallel machine, the first. Read-only.
    #[var(get, no_set)]
    current_state: PhantomVar<Option<Gd<Node>>>,

    /// The name of the state that this machine left last, or an empty text. Read-only.
    #[var(get, no_set)]
    previous_state: PhantomVar<GString>,

    /// Each state's node by its name, in tree order. Read-only.
    #[var(get, no_set)]
    state_list: PhantomVar<VarDictionary>,

    /// Seconds since `current_state` was entered, counted in physics ticks. Read-only.
    #[var(get, no_set)]
    time_in_state: PhantomVar<f64>,

    /// What came with the event or call that led to `current_state`, or null. Read-only.
    #[var(get, no_set)]
    payload: PhantomVar<Variant>,

    /// The same dictionary as the runtime's. Any thread may read it, and it outlasts a release.
    values: Variant,
    pub(super) runtime: Rc<Runtime>,
    key: Key,
    is_in_tree: bool,
    /// Under which direct calls know this machine.
    address: Cell<Option<usize>>,
    base: Base<Node>,
}

#[godot_api]
impl CustomStateMachine {
    /// The machine ticks with the game.
    #[constant]
    const TICK_AUTOMATIC: i64 = 0;

    /// The machine ticks only when `tick()` is called.
    #[constant]
    const TICK_MANUAL: i64 = 1;

    /// Emitted after a change, with the names of this machine's old and new state. When the machine
    /// starts or is entered, `from` is empty.
    #[signal]
    fn state_changed(from: GString, to: GString);

    /// Emitted after each `enter_state()` inside this machine, with the state's name, or with a
    /// path such as `Fight/Strike` for a nested one.
    #[signal]
    fn state_entered(state: GString);

    /// Emitted after each `exit_state()` inside this machine, with the state's name or path.
    #[signal]
    fn state_exited(state: GString);

    /// Emitted when this machine itself starts, or is entered as a state.
    #[signal]
    fn entered();

    /// Emitted when this machine itself stops, or is left as a state.
    #[signal]
    fn exited();

    #[func]
    fn set_entry_state(&mut self, state: GString) {
        self.entry_state = state;
        self._mark_stale();
    }

    #[func]
    fn set_initial_values(&mut self, values: VarDictionary) {
        if !super::save::is_finite(&values.to_variant()) {
            let message = "initial_values contains itself, so it cannot be copied. Use set_value.";
            return report::error(&self.base(), message);
        }
        if !godot::init::is_editor_hint() {
            for (key, value) in values.duplicate_deep().iter_shared() {
                Payload::new(raw::get(&self.values, &key));
                raw::set(&mut self.values, &key, &value);
            }
        }
        self.initial_values = values;
    }

    #[func]
    fn set_parallel(&mut self, parallel: bool) {
        self.parallel = parallel;
        self._mark_stale();
    }

    #[func]
    fn set_resume_last_state(&mut self, resume: bool) {
        self.resume_last_state = resume;
        self._mark_stale();
    }

    #[func]
    fn set_tick_mode(&mut self, mode: i64) {
        if mode == Self::TICK_AUTOMATIC || mode == Self::TICK_MANUAL {
            self.tick_mode = mode;
            self.share_pace();
        } else {
            let mend = "Use TICK_AUTOMATIC or TICK_MANUAL.";
            report::error(&self.base(), format!("tick_mode cannot be {mode}. {mend}"));
        }
    }

    #[func]
    fn set_update_interval(&mut self, seconds: f64) {
        if self.is_own_thread()
            && report::in_range(&self.base(), "update_interval", seconds, 0.0, MAX_SECONDS)
        {
            self.update_interval = seconds;
            self.share_pace();
        }
    }

    #[func]
    fn set_filter_input(&mut self, filters: bool) {
        self.filter_input = filters;
        self._mark_stale();
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        if !self.is_own_thread() {
            return;
        }
        self.random_seed = seed;
        if self.is_root() {
            self.runtime.machine.reseed();
        }
    }

    #[func]
    fn set_agent_path(&mut self, path: NodePath) {
        self.agent_path = path;
        self._mark_stale();
    }

    #[func]
    pub fn get_db(&self) -> VarDictionary {
        self.values.to()
    }

    #[func]
    fn set_db(&mut self, db: VarDictionary) {
        if !self.is_own_thread() {
            return;
        }
        // A constant or typed dictionary would refuse later values.
        let is_strict = db.is_read_only() || super::save::is_typed(&db);
        let db = match is_strict {
            true => db.iter_shared().collect::<VarDictionary>().to_variant(),
            false => db.to_variant(),
        };
        Payload::new(self.runtime.db.replace(db));
        self.share_values();
    }

    #[func]
    pub(super) fn get_agent(&self) -> Option<Gd<Node>> {
        if !self.is_root() {
            return self.runtime.root()?.bind().get_agent();
        }
        let path = &self.agent_path;
        if path.is_empty() {
            return self.base().get_parent();
        }
        let is_readable = !path.is_absolute() || self.base().is_inside_tree();
        is_readable.then(|| self.base().get_node_or_null(path))?
    }

    #[func]
    fn get_current_state(&self) -> Option<Gd<Node>> {
        raw::node(self.region()?.current?)
    }

    #[func]
    fn get_previous_state(&self) -> GString {
        let previous = self.region().and_then(|region| region.previous);
        previous.as_deref().unwrap_or_default().into()
    }

    #[func]
    fn get_state_list(&self) -> VarDictionary {
        if !self.is_own_thread() {
            return VarDictionary::new();
        }
        let chart = self.runtime.chart();
        let own = chart.index_of(self.key).into_iter();
        let children = own.flat_map(|own| &chart.states[own].children);
        let nodes = children.filter_map(|&child| raw::node(chart.key_of(child)));
        let mut list = VarDictionary::new();
        for node in nodes {
            list.set(&GString::from(&node.get_name()), &node);
        }
        list
    }

    #[func]
    fn get_time_in_state(&self) -> f64 {
        self.region().map_or(0.0, |region| region.time_in_state)
    }

    #[func]
    fn get_payload(&self) -> Variant {
        let payload = self.region().map(|region| region.payload.value());
        payload.unwrap_or_default()
    }
}

#[godot_api]
impl INode for CustomStateMachine {
    fn init(base: Base<Node>) -> Self {
        let key = raw::key_of(&base.to_init_gd());
        let values = VarDictionary::new().to_variant();
        Self {
            entry_state: GString::new(),
            initial_values: VarDictionary::new(),
            parallel: false,
            resume_last_state: false,
            autostart: true,
            tick_mode: Self::TICK_AUTOMATIC,
            update_interval: 0.0,
            filter_input: true,
            random_seed: 0,
            agent_path: NodePath::default(),
            db: PhantomVar::default(),
            agent: PhantomVar::default(),
            current_state: PhantomVar::default(),
            previous_state: PhantomVar::default(),
            state_list: PhantomVar::default(),
            time_in_state: PhantomVar::default(),
            payload: PhantomVar::default(),
            runtime: Runtime::new(&base.to_init_gd(), values.clone()),
            values,
            key,
            is_in_tree: false,
            address: Cell::new(None),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        self.follow(what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.adapt_inspector(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self._get_warnings()
    }
}

impl CustomStateMachine {
    fn is_root(&self) -> bool {
        self.runtime.root == self.key
    }

    fn is_own_thread(&self) -> bool {
        is_own_thread(&self.base())
    }

    fn region(&self) -> Option<Region<Payload>> {
        let region = || self.runtime.machine.region(self.key);
        self.is_own_thread().then(region)?
    }

    fn share_pace(&self) {
        if self.is_root() {
            let is_manual = self.tick_mode == Self::TICK_MANUAL;
            self.runtime.is_manual.set(is_manual);
            self.runtime.set_interval(self.update_interval);
        }
    }
}

/// Whether this thread may use `node`'s machine, with an error if not. The ticks share no lock
/// with other threads.
pub fn is_own_thread(node: &Node) -> bool {
    let is_own = godot::init::is_main_thread() || !node.is_inside_tree();
    if !is_own {
        let message = "it was called from another thread. Use call_deferred or set_deferred.";
        report::class_error(&node.get_class().to_string(), message);
    }
    is_own
}
