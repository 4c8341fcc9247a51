//! The members of `WitsDebugDraw`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::InputEventKey;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::canvas::PLAIN_FONT_SIZE;
use super::overlay::Overlay;
use super::probe::{Answer, Probe};
use crate::brain::StateMachine;
use crate::scene::{self, Base, Class, Declaration, rule};

/// The largest `KEY_` constant.
const LAST_KEY: i64 = 8_388_607;
const USUAL_KEYS: &str = "None:0,F1:4194332,F2:4194333,F3:4194334,F4:4194335,F5:4194336,\
                          F6:4194337,F7:4194338,F9:4194340,F10:4194341,F11:4194342,F12:4194343,\
                          Tab:4194306,Backtick:96";

#[derive(Default)]
pub struct DebugDraw {
    pub base: Base,
    pub enabled: Cell<bool>,
    toggle_key: Cell<i64>,
    pub show_states: Cell<bool>,
    pub show_tasks: Cell<bool>,
    pub show_health: Cell<bool>,
    pub show_squads: Cell<bool>,
    pub show_hit_boxes: Cell<bool>,
    pub show_hearing: Cell<bool>,
    pub show_ranges: Cell<bool>,
    pub show_cones: Cell<bool>,
    pub show_targets: Cell<bool>,
    pub show_paths: Cell<bool>,
    pub show_queues: Cell<bool>,
    pub show_cover: Cell<bool>,
    pub show_smart_objects: Cell<bool>,
    pub show_queries: Cell<bool>,
    pub show_nav_grid: Cell<bool>,
    pub cut_cones: Cell<bool>,
    pub max_agents: Cell<i64>,
    pub font_size: Cell<i64>,
    pub layer: Cell<i64>,
    pub overlay: RefCell<Option<Overlay>>,
}

impl Class for DebugDraw {
    const NAME: &str = "WitsDebugDraw";
    const PARENT: &str = "Node";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Draws what the AI thinks over the running game, in 2D and 3D.\n\
             Add one anywhere in the tree. It finds the Wits nodes by itself, and shows states, \
             tasks, senses, hit boxes, paths, squads and tactics. Hidden and disabled nodes are \
             left out. It keeps drawing while the game is paused, works in an exported game, and \
             does nothing while [member enabled] is off.",
        );

        class.help("Whether it draws.");
        class.setting("enabled", |it| &it.enabled, rule::enabled());

        class.help("A key that switches [member enabled]: any `KEY_` constant, or `KEY_NONE`.");
        let key = rule::count(0, 0..=LAST_KEY).hint(PropertyHint::ENUM, USUAL_KEYS);
        class.setting("toggle_key", |it| &it.toggle_key, key);

        declare_parts(class);
        declare_look(class);

        class.method("_hear_input(event)", Self::hear_input);
        // For tests: what the last frame drew.
        class.method("_get_drawing()", |it: &Self| {
            it.overlay
                .borrow()
                .as_ref()
                .map(Overlay::describe)
                .unwrap_or_default()
        });
        // For the editor: the cells of a nav grid around a global point.
        class.static_method(
            "_outline_grid(grid, middle)",
            |grid: Variant, middle: Variant| {
                let asked = Probe::read(&grid).zip(middle.point());
                let outline = asked.and_then(|(grid, middle)| super::grid::preview(grid, middle));
                outline.unwrap_or_default()
            },
        );
        // For the debugger: what a machine has found out since it was told to take notes.
        class.static_method(
            "_set_traced(machine, is_traced)",
            |machine: Variant, is_traced: bool| {
                machine_in(&machine).inspect(|it| it.set_traced(is_traced));
            },
        );
        class.static_method(
            "_get_trace(machine, known_query)",
            |machine: Variant, known_query: i64| {
                let trace = machine_in(&machine).map(|it| it.describe_trace(known_query));
                trace.unwrap_or_default()
            },
        );
    }

    /// A script on this node would replace its `_input`, and a pause would stop that.
    fn on_enter_tree(&self) {
        if let Some(window) = scene::scene_tree().and_then(|tree| tree.get_root()) {
            self.base
                .connect(&window.upcast(), "window_input", "_hear_input");
        }
    }

    fn on_exit_tree(&self) {
        self.overlay.take();
    }

    fn warnings(&self) -> Vec<String> {
        let node = self.base.node();
        let scene = node.as_ref().and_then(|node| node.get_owner());
        let first = scene.and_then(|it| it.find_children_ex("*").type_(Self::NAME).done().front());
        let warning = first.filter(|it| Some(it) != node.as_ref()).map(|first| {
            format!(
                "{} already draws the whole game, so all would be drawn twice. Remove one of them.",
                first.get_name()
            )
        });
        Vec::from_iter(warning)
    }
}

impl DebugDraw {
    fn hear_input(&self, event: Variant) {
        let key = self.toggle_key.get();
        let is_toggle = event.try_to::<Gd<InputEventKey>>().is_ok_and(|event| {
            i64::from(event.get_keycode().ord()) == key && event.is_pressed() && !event.is_echo()
        });
        if is_toggle && key != 0 && self.base.is_in_tree() {
            self.enabled.update(|enabled| !enabled);
        }
    }
}

fn machine_in(value: &Variant) -> Option<Rc<StateMachine>> {
    scene::instance(Probe::read(value)?.0)
}

fn declare_parts(class: &mut Declaration<DebugDraw>) {
    let shown = || rule::flag(true);
    class.group("Show", "show_");

    class.help("The active state of each [CustomStateMachine], over its agent's head.");
    class.setting("show_states", |it| &it.show_states, shown());

    class.help("The [WitsTask] that each machine runs, and the next steps of its plan.");
    class.setting("show_tasks", |it| &it.show_tasks, shown());

    class.help("The `health` of each machine's agent, with a bar if it has a `max_health` too.");
    class.setting("show_health", |it| &it.show_health, shown());

    class.help("The ring of each range sensor: red while it senses a target, else blue.");
    class.setting("show_ranges", |it| &it.show_ranges, shown());

    class.help(
        "The cone of each field-of-view and sight sensor: red while it sees a target, yellow while \
         it notices or remembers one, else blue.",
    );
    class.setting("show_cones", |it| &it.show_cones, shown());

    class.help("Lines from each sensor to its targets, and to where it last saw lost ones.");
    class.setting("show_targets", |it| &it.show_targets, shown());

    class.help("How far each noise carries, and who has heard it, for a second.");
    class.setting("show_hearing", |it| &it.show_hearing, shown());

    class.help("Each hit box, which is red while it is active, and each hit on a hit sensor.");
    class.setting("show_hit_boxes", |it| &it.show_hit_boxes, shown());

    class.help("The path of each mover, and the reason when it cannot go on.");
    class.setting("show_paths", |it| &it.show_paths, shown());

    class.help("The members of each [WitsSquad], with its order, and their places and roles.");
    class.setting("show_squads", |it| &it.show_squads, shown());

    class.help("The order of each [WitsAttackQueue], and the places on its ring.");
    class.setting("show_queues", |it| &it.show_queues, shown());

    class.help("Cover points: blue when free, green when claimed, red when exposed.");
    class.setting("show_cover", |it| &it.show_cover, shown());

    class.help("Smart objects, with their tags, users and cooldowns.");
    class.setting("show_smart_objects", |it| &it.show_smart_objects, shown());

    class.help(
        "The scores of each agent's latest [WitsQuery], from red to green, and the spots that a \
         [WitsSearch] has yet to see.",
    );
    class.setting("show_queries", |it| &it.show_queries, shown());

    class.help("The cells of each nav grid around the middle of the screen.");
    class.setting("show_nav_grid", |it| &it.show_nav_grid, rule::flag(false));
}

fn declare_look(class: &mut Declaration<DebugDraw>) {
    class.group("Look", "");

    class.help("Whether sight cones end at walls. That costs some hundred rays a physics tick.");
    class.setting("cut_cones", |it| &it.cut_cones, rule::flag(true));

    class.help("The most nodes of each kind that are drawn: those nearest the screen's middle.");
    let most = rule::count(40, 1..=100_000).slider("1,1000,1,or_greater");
    class.setting("max_agents", |it| &it.max_agents, most);

    class.help("The size of the labels, from 4 to 128. Lines and dots grow with it.");
    let size = rule::count(PLAIN_FONT_SIZE, 4..=128).slider("4,128,1,suffix:px");
    class.setting("font_size", |it| &it.font_size, size);

    class.help("The canvas layer that it draws on top of. At 0 it is over the world, under a HUD.");
    class.setting(
        "layer",
        |it| &it.layer,
        rule::count(0, -128..=128).slider("-128,128,1"),
    );
}
