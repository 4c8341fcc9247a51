//! `WitsDebugDraw`.

use std::cell::RefCell;

use godot::classes::notify::NodeNotification;
use godot::classes::{InputEventKey, Window};
use godot::prelude::*;

use super::canvas::PLAIN_FONT_SIZE;
use super::overlay::{Overlay, Settings};
use super::probe::{Answer, Probe};
use crate::arguments::live;
use crate::{driver, report};

/// The largest `KEY_` constant.
const LAST_KEY: f64 = 8_388_607.0;

thread_local! {
    static IN_TREE: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

/// Draws what the AI thinks over the running game, in 2D and 3D.
///
/// Add one anywhere in the tree. It finds the Wits nodes by itself, and shows states, ranges,
/// cones, targets, paths, queues, cover and smart objects. Hidden nodes are left out. It keeps
/// drawing while the game is paused, works in an exported game, and does nothing while
/// [member enabled] is off.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WitsDebugDraw {
    /// Whether it draws.
    #[export]
    #[var(get = is_enabled)]
    #[init(val = true)]
    enabled: bool,
    /// A key that switches [member enabled]: any `KEY_` constant, or `KEY_NONE` for no key.
    #[export]
    #[var(set, hint = ENUM, hint_string = "None:0,F1:4194332,F2:4194333,F3:4194334,F4:4194335,F5:4194336,F6:4194337,F7:4194338,F9:4194340,F10:4194341,F11:4194342,F12:4194343,Tab:4194306,Backtick:96")]
    toggle_key: i64,

    /// The active state of each [CustomStateMachine], over its agent's head.
    #[export_group(name = "Show", prefix = "show_")]
    #[export]
    #[init(val = true)]
    show_states: bool,
    /// The `health` property of each machine's agent, with a bar if it has a `max_health` too.
    #[export]
    #[init(val = true)]
    show_health: bool,
    /// The ring of each range sensor: red while it senses a target, else blue.
    #[export]
    #[init(val = true)]
    show_ranges: bool,
    /// The cone of each field-of-view and sight sensor: red while it sees a target, yellow while
    /// it notices or remembers one, else blue.
    #[export]
    #[init(val = true)]
    show_cones: bool,
    /// Lines from each sensor to its targets, and to the places where it last saw lost ones.
    #[export]
    #[init(val = true)]
    show_targets: bool,
    /// The path of each mover, and the reason when it cannot go on.
    #[export]
    #[init(val = true)]
    show_paths: bool,
    /// The order of each [WitsAttackQueue], and the places on its ring.
    #[export]
    #[init(val = true)]
    show_queues: bool,
    /// Cover points: blue when free, green when claimed, red when exposed.
    #[export]
    #[init(val = true)]
    show_cover: bool,
    /// Smart objects, with their tags, users and cooldowns.
    #[export]
    #[init(val = true)]
    show_smart_objects: bool,
    /// The cells of each nav grid around the middle of the screen.
    #[export]
    show_nav_grid: bool,

    /// Whether sight cones end at walls. That costs some hundred rays a physics tick.
    #[export_group(name = "Look")]
    #[export]
    #[init(val = true)]
    cut_cones: bool,
    /// The most nodes of each kind that are drawn: those nearest the middle of the screen.
    #[export(range = (1.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 40)]
    max_agents: i64,
    /// The size of the labels, from 4 to 128. Lines and dots grow with it.
    #[export(range = (4.0, 128.0, 1.0, suffix = "px"))]
    #[var(set)]
    #[init(val = PLAIN_FONT_SIZE)]
    font_size: i64,
    /// The canvas layer that it draws on top of. At 0 it is over the world and under a HUD.
    #[export(range = (-128.0, 128.0, 1.0))]
    #[var(set)]
    layer: i64,

    overlay: Option<Overlay>,
    /// The window and what listens to its keys.
    key_listener: Option<(InstanceId, Callable)>,
    base: Base<Node>,
}

#[godot_api]
impl WitsDebugDraw {
    #[func]
    fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Sets [member toggle_key].
    #[func]
    fn set_toggle_key(&mut self, value: i64) {
        if self.accepts("toggle_key", value, 0.0, LAST_KEY) {
            self.toggle_key = value;
        }
    }

    /// Sets [member max_agents].
    #[func]
    fn set_max_agents(&mut self, value: i64) {
        if self.accepts("max_agents", value, 1.0, 100_000.0) {
            self.max_agents = value;
        }
    }

    /// Sets [member font_size].
    #[func]
    fn set_font_size(&mut self, value: i64) {
        if self.accepts("font_size", value, 4.0, 128.0) {
            self.font_size = value;
        }
    }

    /// Sets [member layer].
    #[func]
    fn set_layer(&mut self, value: i64) {
        if self.accepts("layer", value, -128.0, 128.0) {
            self.layer = value;
        }
    }

    #[func]
    fn _get_drawing(&self) -> VarArray {
        self.overlay
            .as_ref()
            .map(Overlay::describe)
            .unwrap_or_default()
    }

    /// For the editor: the cells of a nav grid around a global point.
    #[func]
    fn _outline_grid(grid: Variant, middle: Variant) -> VarDictionary {
        let asked = Probe::read(&grid).zip(middle.point());
        let outline = asked.and_then(|(grid, middle)| super::grid::preview(grid, middle));
        outline.unwrap_or_default()
    }

    /// No setting of this node is a mistake.
    #[func]
    fn _get_warnings(&self) -> PackedStringArray {
        PackedStringArray::new()
    }
}

#[godot_api]
impl INode for WitsDebugDraw {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !godot::init::is_editor_hint() => self.enter(),
            NodeNotification::EXIT_TREE => self.exit(),
            _ => {}
        }
    }
}

pub fn physics_tick() {
    with_each_overlay(|overlay, _| overlay.physics_tick());
}

pub fn frame_tick() {
    with_each_overlay(Overlay::draw);
}

/// The overlay is taken out of its node meanwhile, since `work` runs scripts.
fn with_each_overlay(work: impl Fn(&mut Overlay, &Settings)) {
    for id in IN_TREE.with_borrow(Vec::clone) {
        let taken = live::<WitsDebugDraw>(id).and_then(|mut node| node.bind_mut().take_overlay());
        let Some((mut overlay, settings)) = taken else {
            continue;
        };
        work(&mut overlay, &settings);
        if let Some(mut node) = live::<WitsDebugDraw>(id).filter(|node| node.is_inside_tree()) {
            node.bind_mut().overlay = Some(overlay);
        }
    }
}

impl WitsDebugDraw {
    fn enter(&mut self) {
        let id = self.base().instance_id();
        IN_TREE.with_borrow_mut(|all| all.push(id));
        driver::wake();
        // A script on this node would replace its `_input`, and a pause would stop that.
        if let Some(mut window) = driver::scene_tree().and_then(|tree| tree.get_root()) {
            let listener = Callable::from_fn("toggle_wits_debug_draw", move |arguments| {
                let event = arguments.first().and_then(|event| event.try_to().ok());
                if let Some((mut node, event)) = live::<Self>(id).zip(event) {
                    node.bind_mut().hear_key(&event);
                }
            });
            window.connect("window_input", &listener);
            self.key_listener = Some((window.instance_id(), listener));
        }
    }

    fn exit(&mut self) {
        let id = self.base().instance_id();
        IN_TREE.with_borrow_mut(|all| all.retain(|&other| other != id));
        self.overlay = None;
        if let Some((window, listener)) = self.key_listener.take()
            && let Some(mut window) = live::<Window>(window)
        {
            window.disconnect("window_input", &listener);
        }
    }

    fn hear_key(&mut self, event: &Gd<InputEventKey>) {
        let is_ours =
            self.toggle_key != 0 && i64::from(event.get_keycode().ord()) == self.toggle_key;
        if is_ours && event.is_pressed() && !event.is_echo() {
            self.enabled = !self.enabled;
        }
    }

    fn take_overlay(&mut self) -> Option<(Overlay, Settings)> {
        let overlay = self.overlay.take();
        if !self.enabled || !self.base().is_inside_tree() {
            return None;
        }
        let settings = Settings {
            states: self.show_states,
            health: self.show_health,
            ranges: self.show_ranges,
            cones: self.show_cones,
            targets: self.show_targets,
            paths: self.show_paths,
            queues: self.show_queues,
            cover: self.show_cover,
            smart_objects: self.show_smart_objects,
            nav_grid: self.show_nav_grid,
            cut_cones: self.cut_cones,
            max_agents: self.max_agents as usize,
            font_size: self.font_size,
            layer: self.layer as i32,
        };
        let overlay = overlay.or_else(|| driver::scene_tree().map(Overlay::new))?;
        Some((overlay, settings))
    }

    fn accepts(&self, name: &str, value: i64, min: f64, max: f64) -> bool {
        report::in_range(&self.base(), name, value as f64, min, max)
    }
}
