//! The members of `CustomStateMachine`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::brain::chart::Key;
use wits_core::brain::context::Resets;
use wits_core::brain::machine::Machine;

use crate::brain::runtime::Runtime;
use crate::brain::task::Task;
use crate::brain::{key, payload};
use crate::engine::{self, Inspected};
use crate::scene::{self, Base, Class, Declaration, rule};

const TICK_AUTOMATIC: i64 = 0;
pub(super) const TICK_MANUAL: i64 = 1;

// The order is fixed so that the two fields which every tick reads share a cache line.
#[derive(Default)]
#[repr(C)]
pub struct StateMachine {
    pub(in crate::brain) base: Base,
    /// That of the outermost machine. It is present from the creation on.
    pub(super) runtime: RefCell<Option<Rc<Runtime>>>,
    pub(in crate::brain) entry_state: RefCell<GString>,
    pub(in crate::brain) initial_values: RefCell<VarDictionary>,
    pub(in crate::brain) parallel: Cell<bool>,
    pub(in crate::brain) resume_last_state: Cell<bool>,
    pub(in crate::brain) autostart: Cell<bool>,
    pub(in crate::brain) filter_input: Cell<bool>,
    pub(in crate::brain) random_seed: Cell<i64>,
    pub(in crate::brain) agent_path: RefCell<NodePath>,
    pub(super) tick_mode: Cell<i64>,
    pub(super) update_interval: Cell<f64>,
}

impl Class for StateMachine {
    const NAME: &str = "CustomStateMachine";
    const PARENT: &str = "Node";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.keywords("Wits, brain, FSM, blackboard, state chart");
        class.describe(
            "A state machine whose children are its states.\n\
             A state is a plain node. Its script may declare `var fsm: CustomStateMachine` and \
             `var agent`, which the machine fills in, and may define `enter_state()`, \
             `exit_state()`, `process(delta)`, `physics_process(delta)`, `input(event)` and \
             `unhandled_input(event)`. They are called only while the state is active.\n\
             States change through `change_state()`, or through a [WitsTransition] that is set in \
             the inspector. A child machine is a state with states of its own. Nested machines \
             share the values, events, ticks and saves of the outermost one. A [WitsTask] is a \
             state too, so a machine also runs behavior trees.",
        );
        declare_settings(class);
        declare_running(class);
        declare_status(class);
        declare_calls(class);
        declare_queries(class);
        declare_signals(class);
        crate::brain::names::declare(class);
        class.method("_start_when_ready()", Self::start_when_ready);
        class.method("_introduce(child)", Self::introduce);
        class.method("_mark_stale()", Self::mark_stale);
        class.method("_refresh_warnings()", Self::refresh_warnings);
    }

    fn on_created(&self) {
        let runtime = Runtime::new(self.base.id(), &VarDictionary::new());
        self.runtime.replace(Some(runtime));
    }

    fn on_changed(&self, name: &str) {
        match name {
            "autostart" => {}
            "tick_mode" | "update_interval" => self.share_pace(),
            _ => self.mark_stale(),
        }
    }

    fn on_enter_tree(&self) {
        self.enter_tree();
    }

    fn on_notification(&self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => {
                self.base.node().inspect(Task::note_machine);
                self.join_parent();
            }
            NodeNotification::UNPARENTED if !self.is_root() => self.leave_nest(),
            NodeNotification::PREDELETE if self.is_root() => self.runtime().release(),
            _ => {}
        }
    }

    fn on_free(&self) {
        payload::drop_later(self.initial_values.take().to_variant());
        if self.is_root() {
            self.runtime().replace_db(&VarDictionary::new());
            // No further tick may come, and what is left must go before the scripts do.
            payload::drop_spent();
        }
    }

    fn on_inspect(&self, property: &mut Inspected) {
        self.adapt_inspector(property);
    }

    fn warnings(&self) -> Vec<String> {
        self.find_warnings()
    }
}

impl StateMachine {
    /// Whether it is the outermost machine of its nest.
    #[inline]
    pub fn is_root(&self) -> bool {
        self.with_runtime(|runtime| runtime.root_id == self.base.id())
    }

    /// The value in `db` under `key`, if there is one.
    #[inline]
    pub fn value(&self, key: &Variant) -> Option<Variant> {
        self.with_runtime(|runtime| runtime.value(key))
    }

    /// How often the game has loaded or started it.
    #[inline]
    pub fn resets(&self) -> Resets {
        self.with_runtime(|runtime| runtime.machine.context().resets())
    }

    /// The parent of `node` if that is a machine, or else the machine of the task that it is under.
    pub(in crate::brain) fn above(node: &Gd<Node>) -> Option<Rc<Self>> {
        let mut above = scene::ancestry(node).skip(1);
        scene::instance(
            above
                .find(|it| Task::as_parent(it).is_none())?
                .instance_id(),
        )
    }

    pub(in crate::brain) fn key(&self) -> Key {
        key::from_id(self.base.id())
    }

    #[inline]
    pub(in crate::brain) fn runtime(&self) -> Rc<Runtime> {
        self.runtime.borrow().clone().expect("it was created")
    }

    /// `read` must run no script, since that could move the machine to another nest.
    #[inline]
    pub(in crate::brain) fn with_runtime<R>(&self, read: impl FnOnce(&Runtime) -> R) -> R {
        read(self.runtime.borrow().as_ref().expect("it was created"))
    }

    #[inline]
    pub(in crate::brain) fn prefetch(&self) {
        engine::prefetch(&self.base);
        engine::prefetch(&self.runtime);
    }
}

fn declare_settings(class: &mut Declaration<StateMachine>) {
    class.help("The name or path of the state to start in. When empty, it is the first state.");
    class.setting("entry_state", |it| &it.entry_state, rule::any());

    class.help(
        "Copied into `db`, so that each instance of the scene has values of its own. The copy is \
         made when the dictionary is assigned: to change one value from a script, call \
         `set_value()`.",
    );
    class.property(
        "initial_values",
        rule::any(),
        |it| it.initial_values.borrow().clone(),
        StateMachine::set_initial_values,
    );

    class.group("Nesting", "");
    class.help(
        "All of its states are active at once. Make each one a machine, such as `Legs` and `Arms`.",
    );
    class.setting("parallel", |it| &it.parallel, rule::flag(false));

    class.help(
        "When this nested machine is entered again, it returns to the state that it was left in.",
    );
    let resumes = rule::flag(false);
    class.setting("resume_last_state", |it| &it.resume_last_state, resumes);
}

fn declare_running(class: &mut Declaration<StateMachine>) {
    class.group("Running", "");
    class.help("Starts by itself, once its enemy is ready. When off, call `start()`.");
    class.setting("autostart", |it| &it.autostart, rule::flag(true));

    class.help("`TICK_AUTOMATIC`, or `TICK_MANUAL` for a game that calls `tick()` itself.");
    let modes = [("Automatic", TICK_AUTOMATIC), ("Manual", TICK_MANUAL)];
    let mode = rule::choice(TICK_AUTOMATIC, "TICK_", &modes);
    class.setting("tick_mode", |it| &it.tick_mode, mode);
    class.help("The machine ticks with the game.");
    class.constant("TICK_AUTOMATIC", TICK_AUTOMATIC);
    class.help("The machine ticks only when `tick()` is called.");
    class.constant("TICK_MANUAL", TICK_MANUAL);

    class.help(
        "Seconds between automatic updates, for crowds. 0 is every tick.\n\
         Machines take turns, so a crowd's work is spread evenly. Hooks get the whole time since \
         their last call as `delta`. Events and `change_state()` still act at once.",
    );
    let interval = rule::seconds(0.0, 1.0);
    class.setting("update_interval", |it| &it.update_interval, interval);

    class.help(
        "Switches off a state's own `_input`, `_unhandled_input`, `_unhandled_key_input` and \
         `_shortcut_input` while it is not active. Turn it off for states that listen all the time.",
    );
    let filters = rule::flag(true);
    class.setting("filter_input", |it| &it.filter_input, filters);

    class.help(
        "Makes the random delays repeat from run to run. With 0 the seed comes from `randi()`.",
    );
    class.property(
        "random_seed",
        rule::any(),
        |it| it.random_seed.get(),
        StateMachine::set_random_seed,
    );

    class.help("The node that the states control. When empty, it is this machine's parent.");
    class.setting("agent_path", |it| &it.agent_path, rule::any());
}

fn declare_status(class: &mut Declaration<StateMachine>) {
    class.help("The values that the states share and that conditions read.\n\
         Once a script has used this dictionary, conditions must read it on every tick. In a crowd, \
         prefer [method set_value] and [method get_value].");
    class.property(
        "db",
        rule::any().unexported(),
        |it| it.with_runtime(Runtime::share_db),
        StateMachine::set_db,
    );

    class.help("The node that the states control: see `agent_path`. Read-only.");
    class.read_only("agent", |it| it.with_runtime(Runtime::agent));

    class.help(
        "The active state's node, or null before the start. In a parallel machine, the first. \
         Read-only.",
    );
    class.read_only("current_state", |it| key::node(it.region()?.current?));

    class.help("The name of the state that this machine left last, or an empty text. Read-only.");
    class.read_only("previous_state", |it| {
        let previous = it.region().and_then(|region| region.previous);
        GString::from(previous.as_deref().unwrap_or_default())
    });

    class.help("Each state's node by its name, in tree order. Read-only.");
    class.read_only("state_list", StateMachine::state_list);

    class.help("Seconds since `current_state` was entered, counted in physics ticks. Read-only.");
    class.read_only("time_in_state", |it| {
        it.region().map_or(0.0, |region| region.time_in_state)
    });

    class.help("What came with the event or call that led to `current_state`, or null. Read-only.");
    class.read_only("payload", |it| {
        let payload = it.region().map(|region| region.payload.value());
        payload.unwrap_or_default()
    });
}

fn declare_calls(class: &mut Declaration<StateMachine>) {
    class.help(
        "Changes to `state`: a name, a path such as `Fight/Strike`, or the state's node. The new \
         state can read `payload` as `fsm.payload`.\n\
         The name is looked up among this machine's states, then in the machines around it. The \
         change is done when the call returns, unless another is running or the machine has yet to \
         start: then it waits its turn. Changing to an active state leaves it and enters it again.\n\
         Returns false, with an error, when there is no such state or the machine is stopped.",
    );
    class.method(
        "change_state(state, payload = null)",
        StateMachine::change_state,
    );

    class.help(
        "Changes to `state` as `change_state()` does, and puts the state that it leaves on a stack, \
         for `pop_active_state()`. Without `state`, it only puts the active state on the stack.",
    );
    class.method(
        "push_active_state(state = null, payload = null)",
        StateMachine::push_state,
    );

    class.help(
        "Goes back to the state that was pushed last, and to the states that were active inside it. \
         They are entered anew. Each parallel region goes back to its own.\n\
         Returns false, with an error, when the stack is empty. A start empties it.",
    );
    class.method("pop_active_state(payload = null)", StateMachine::pop_state);

    class.help(
        "Offers the event `name` to the active states' transitions. The state that it leads to can \
         read `payload` as `fsm.payload`.\n\
         A name that no transition knows gets one warning. A stopped machine ignores events. To \
         send one from a signal, see [method relay_event].",
    );
    class.method("send_event(name, payload = null)", StateMachine::send_event);

    class.help(
        "Sends an event when a signal is emitted. Its last argument is the event's name, and those \
         before it are the payload: one as itself, several as an array.\n\
         In the editor, connect a signal to this method and add the name as an extra call argument. \
         In code, write `sensor.target_entered.connect(fsm.relay_event.bind(\"seen\"))`.",
    );
    class.method("relay_event()", StateMachine::relay_event);

    class.help("Stores `value` in [member db] under `key`.");
    let set = |it: &StateMachine, key: Variant, value: Variant| it.set_value(&key, &value);
    class.method("set_value(key, value)", set);

    class.help(
        "Starts the machine in its entry state. Does nothing while it runs.\n\
         Like `stop()`, `restart()` and `tick()`, on a nested machine it acts on the outermost one.",
    );
    class.method("start()", |it: &StateMachine| it.act(Machine::start));

    class.help("Leaves every active state. The values stay.");
    class.method("stop()", |it: &StateMachine| it.act(Machine::stop));

    class.help(
        "Stops, then starts afresh: last states, delays and payloads are forgotten. The values stay.",
    );
    class.method("restart()", |it: &StateMachine| it.act(Machine::restart));

    class.help(
        "Lets `delta` seconds (or turns) pass: checks the transitions, then calls \
         `physics_process` and `process` on the active states. For `TICK_MANUAL`. It also works \
         while the game is paused.",
    );
    class.method("tick(delta = 1.0)", StateMachine::tick);

    class.help(
        "For a state to pause in: `await fsm.wait(self, 0.5)`. If `state` is not active, or is \
         left first, the code after the `await` never runs. It is a node, a name or a path.\n\
         It counts the machine's own time, so it follows pause and manual ticks.",
    );
    class.method("wait(state, seconds)", StateMachine::wait);

    class.help(
        "Returns the active states, last states, running delays, random source and values as plain \
         data, for `load_state()`. It survives JSON, `var_to_bytes` and [ConfigFile].\n\
         Nodes are saved by path. Other objects cannot be saved, and are named in a warning.",
    );
    class.method("save_state()", StateMachine::save_state);

    class.help(
        "Goes back to what `save_state()` returned: leaves the active states, replaces the values, \
         and enters the saved states. What no longer exists is named in a warning.\n\
         Returns false, and changes nothing, when the save is damaged or from a newer version.",
    );
    class.method("load_state(saved)", StateMachine::load_state);
}

fn declare_queries(class: &mut Declaration<StateMachine>) {
    class.help("The value in [member db] under `key`, or `default` when there is none.");
    let get = |it: &StateMachine, key: Variant, default: Variant| it.value(&key).unwrap_or(default);
    class.question("get_value(key, default = null)", get);

    class.help(
        "Whether `state` is active: a name, a path such as `Fight/Strike`, or the state's node. A \
         nested machine is active whenever one of its states is.",
    );
    class.method("is_in_state(state)", StateMachine::is_in_state);

    class.help(
        "Whether it has started and not stopped. A nested machine runs while it is an active state.",
    );
    class.method("is_running()", StateMachine::has_started);

    class.help(
        "Whether `load_state()` is leaving or entering states. A state's `enter_state()` can ask, \
         so as not to strike or to play a sound a second time.",
    );
    class.method("is_loading_state()", |it: &StateMachine| {
        it.with_runtime(|runtime| runtime.machine.is_loading())
    });

    class.help(
        "The path to the innermost active state, such as `Fight/Strike`, or an empty text. With \
         parallel states, it is the first of `get_active_paths()`.",
    );
    class.method("get_active_path()", |it: &StateMachine| {
        it.active_paths().get(0).unwrap_or_default()
    });

    class.help("The path to each innermost active state: one for each parallel region.");
    class.method("get_active_paths()", StateMachine::active_paths);

    class.help(
        "The last 32 changes of the whole nest, oldest first. Each is a dictionary:\n\
         - `number`: counts up from 1.\n\
         - `time`: the machine's seconds.\n\
         - `from`, `to`: paths from the outermost machine, or empty.\n\
         - `cause`: `start`, `stop`, `change_state`, `event`, `condition`, `delay`, `load`, \
         `edit`, or `task` when a tree went on to another task that lasts.\n\
         - `detail`: the event's name or the condition's text.\n\
         - `transition`: the path to the [WitsTransition] from the outermost machine, or empty.",
    );
    class.method("get_history()", StateMachine::history);

    class.help(
        "The whole nest as plain data, for drawing it. It works in the editor too. Paths start at \
         the outermost machine, whose own path is empty.\n\
         `states` holds that machine and then each state in tree order, as `{path, name, parent, \
         type, entry, active, problems}`. `type` is `state`, `machine`, `parallel` or `task`, and \
         `entry` is the path of the state that a machine starts in. A task also has `task`, which \
         is `{class, status, condition, score, effect, cooldown_left}`. Its `status` is `idle`, \
         `running`, `succeeded` or `failed`.\n\
         `transitions` holds `{path, from, to, event, condition, delay, delay_max, time_left, \
         problems}` in order of priority. `to` is empty when it names no state.",
    );
    class.method("get_graph()", StateMachine::graph);
}

fn declare_signals(class: &mut Declaration<StateMachine>) {
    class.help(
        "Emitted after a change, with the names of this machine's old and new state. When the \
         machine starts or is entered, `from` is empty.",
    );
    class.signal::<(GString, GString)>("state_changed(from, to)");
    class.help(
        "Emitted after each `enter_state()` inside this machine, with the state's name, or with a \
         path such as `Fight/Strike` for a nested one.",
    );
    class.signal::<(GString,)>("state_entered(state)");
    class.help(
        "Emitted after each `exit_state()` inside this machine, with the state's name or path.",
    );
    class.signal::<(GString,)>("state_exited(state)");
    class.help("Emitted when this machine itself starts, or is entered as a state.");
    class.signal::<()>("entered()");
    class.help("Emitted when this machine itself stops, or is left as a state.");
    class.signal::<()>("exited()");
}
