//! What every Wits class has, and how it follows the scene tree.

use std::cell::Cell;
use std::fmt::Display;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{Activity, Declaration, Dimension, Result, World, registry, report};
use crate::engine::{self, Inspected};

/// The editor has suspended the game, or lets it go on. These are newer than the API level in use.
const SUSPENDED: i32 = 9003;
const UNSUSPENDED: i32 = 9004;

/// A class that scripts can use. A 2D class and its 3D twin are one generic type.
///
/// Scripts may call back at any time, so its methods take `&self` and its fields are cells.
pub trait Class: Default + 'static {
    const NAME: &str;
    /// The engine class that it extends.
    const PARENT: &str;
    /// Whether the registry lists its nodes. A list that nobody asks for never loses a node.
    const IS_LISTED: bool = true;

    fn base(&self) -> &Base;

    /// Lists its help, properties, methods, signals and constants.
    fn declare(class: &mut Declaration<Self>);

    /// The object exists, and each setting has its default.
    fn on_created(&self) {}

    /// The setting `name` has a new value.
    fn on_changed(&self, _name: &str) {}

    /// The node has entered the tree of a running game, and is in the registry.
    fn on_enter_tree(&self) {}

    fn on_exit_tree(&self) {}

    /// Any notification, in the editor too. It comes after the two above.
    fn on_notification(&self, _what: NodeNotification) {}

    /// The object is gone. The registry may hold `self` until the next tick, which is too late for
    /// a value that has a script: let go of those here.
    fn on_free(&self) {}

    fn on_inspect(&self, _property: &mut Inspected) {}

    /// The mistakes in how a node is set up, for the Scene dock.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The engine object behind a Wits object, and its place in the scene.
#[derive(Default)]
pub struct Base {
    id: Cell<Option<InstanceId>>,
    /// Set while it is inside the tree.
    pub(super) viewport: Cell<Option<InstanceId>>,
    /// Asked on first use, and again after each notice of a change.
    activity: Cell<Option<Activity>>,
    pub(super) is_listed: Cell<bool>,
    pub(super) number: Cell<Option<u32>>,
}

impl Base {
    pub(super) fn attach(&self, id: InstanceId) {
        self.id.set(Some(id));
    }

    #[inline]
    pub fn id(&self) -> InstanceId {
        self.id.get().expect("only the engine makes a Wits object")
    }

    /// `None` once it is freed, and for an object that is no node.
    pub fn node(&self) -> Option<Gd<Node>> {
        engine::node(self.id())
    }

    #[inline]
    pub fn is_in_tree(&self) -> bool {
        self.viewport.get().is_some()
    }

    /// The viewport that it is in, while it is inside the tree.
    #[inline]
    pub fn viewport(&self) -> Option<InstanceId> {
        self.viewport.get()
    }

    pub fn world<D: Dimension>(&self) -> Option<World> {
        World::of_viewport::<D>(self.viewport.get()?)
    }

    /// The global position of a Node2D or a Node3D. It is NaN outside the tree.
    pub fn position<D: Dimension>(&self) -> Vec3 {
        let node = self.is_in_tree().then(|| D::node(self.id())).flatten();
        node.map_or(Vec3::NAN, |node| D::position(&node))
    }

    /// Unlike [`Activity::of`], it takes no notice of `queue_free`.
    #[inline]
    pub fn activity(&self) -> Activity {
        self.activity.get().unwrap_or_else(|| self.ask_activity())
    }

    /// Whether it takes part in this tick.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.activity() == Activity::Running
    }

    /// Runs scripts.
    pub fn emit(&self, signal: &str, arguments: &[Variant]) {
        engine::emit(self.id(), signal, arguments);
    }

    /// For a mistake that is found in a tick. A method returns its mistake instead.
    pub fn error(&self, message: impl Display) {
        report::error(self.id(), message);
    }

    pub fn warning(&self, message: impl Display) {
        report::warning(self.id(), message);
    }

    /// The value, or `None` after an error. For a method that does not answer a mistake with the
    /// default of its type.
    pub fn or_report<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|mistake| self.error(mistake)).ok()
    }

    /// Like [`Self::or_report`], for a mistake that several methods share. Each is counted apart.
    pub fn or_refuse<T>(&self, method: &'static str, result: Result<T>) -> Option<T> {
        let source = report::Source::Object(self.id());
        result
            .map_err(|mistake| report::refuse_call(source, method, &mistake))
            .ok()
    }

    /// Calls its own `method` whenever `source` emits `signal`, until either is freed.
    pub fn connect(&self, source: &Gd<Node>, signal: &str, method: &str) {
        let Some(own) = engine::object(self.id()) else {
            return;
        };
        let callable = own.callable(method);
        if !source.is_connected(signal, &callable) {
            source.clone().connect(signal, &callable);
        }
    }

    /// Has the editor show the node's warnings and gizmo anew, once the present edit is over.
    pub fn refresh_editor(&self) {
        let is_shown = godot::init::is_editor_hint() && self.is_in_tree();
        let Some(mut node) = is_shown.then(|| self.node()).flatten() else {
            return;
        };
        for method in [
            "update_configuration_warnings",
            "update_gizmos",
            "queue_redraw",
        ] {
            if node.has_method(method) {
                node.call_deferred(method, &[]);
            }
        }
    }

    #[cold]
    fn ask_activity(&self) -> Activity {
        let node = self.is_in_tree().then(|| self.node()).flatten();
        let ask = |node: Gd<Node>| Some(Activity::until_freed(&node, engine::status(&node)?));
        let activity = node.and_then(ask).unwrap_or(Activity::Absent);
        self.activity.set(Some(activity));
        activity
    }
}

impl<T: Class> engine::Instance for T {
    fn on_notification(self: Rc<Self>, code: i32) {
        use NodeNotification as Notice;
        let (base, what) = (self.base(), Notice::from(code));
        match what {
            Notice::ENTER_TREE if !base.is_in_tree() => enter_tree(&self),
            Notice::EXIT_TREE => exit_tree(&*self),
            Notice::PAUSED | Notice::UNPAUSED | Notice::DISABLED | Notice::ENABLED => {
                base.activity.set(None);
            }
            _ if code == SUSPENDED || code == UNSUSPENDED => base.activity.set(None),
            _ => {}
        }
        Class::on_notification(&*self, what);
    }

    fn on_free(&self) {
        exit_tree(self);
        registry::forget(self.base().id());
        Class::on_free(self);
    }

    fn on_inspect(&self, property: &mut Inspected) {
        Class::on_inspect(self, property);
    }

    /// A message is written to follow a node's name. Standing alone, it needs a capital.
    fn configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
            .iter()
            .map(|it| report::sentence(it))
            .collect()
    }
}

fn enter_tree<T: Class>(node: &Rc<T>) {
    let base = node.base();
    let status = base.node().and_then(|node| engine::status(&node));
    base.viewport.set(status.map(|status| status.viewport));
    base.activity.set(None);
    if base.is_in_tree() && !godot::init::is_editor_hint() {
        if T::IS_LISTED {
            registry::add(node);
        }
        super::wake();
        node.on_enter_tree();
    }
}

fn exit_tree<T: Class>(node: &T) {
    let base = node.base();
    if base.viewport.take().is_some() {
        base.activity.set(None);
        if !godot::init::is_editor_hint() {
            if T::IS_LISTED {
                registry::remove(node);
            }
            node.on_exit_tree();
        }
    }
}
