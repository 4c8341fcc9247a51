//! The engine calls that a machine makes for each of its nodes when it is spawned.

use godot::prelude::*;
use godot::sys::{self, GDExtensionObjectPtr, GodotFfi};

use super::binds::{Bind, Binds};
use super::{on, wrap};

pub struct NodeBinds {
    get_child_count: Bind,
    get_child: Bind,
    get_name: Bind,
    get_script: Bind,
    connect: Bind,
}

/// Its children, without the internal ones.
pub fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    // SAFETY: `on` passes a live node.
    let direct = |binds: &Binds, node| unsafe { binds.nodes.children(node) };
    let fallback = |node: Gd<Node>| node.get_children().iter_shared().collect();
    on(node, direct, fallback).unwrap_or_default()
}

pub fn name(node: &Gd<Node>) -> StringName {
    // SAFETY: `on` passes a live node.
    let direct = |binds: &Binds, node| unsafe { binds.nodes.name(node) };
    on(node, direct, |node| node.get_name()).unwrap_or_default()
}

pub fn has_script(node: &Gd<Node>) -> bool {
    // SAFETY: `on` passes a live node.
    let direct = |binds: &Binds, node| unsafe { binds.nodes.has_script(node) };
    on(node, direct, |node| node.get_script().is_some()) == Some(true)
}

/// The two must not be connected yet.
pub fn connect(node: &Gd<Node>, signal: &StringName, callable: &Callable) {
    // SAFETY: `on` passes a live node.
    let direct = |binds: &Binds, node| unsafe { binds.nodes.connect(node, signal, callable) };
    on(node, direct, |mut node| {
        node.connect(signal, callable);
    });
}

// Each unsafe method here requires that `node` is a live node.
impl NodeBinds {
    pub(super) fn find() -> Option<Self> {
        Some(Self {
            get_child_count: Bind::find("Node", "get_child_count", 894_402_480)?,
            get_child: Bind::find("Node", "get_child", 541_253_412)?,
            get_name: Bind::find("Node", "get_name", 2_002_593_661)?,
            get_script: Bind::find("Object", "get_script", 1_214_101_251)?,
            connect: Bind::find("Object", "connect", 1_518_946_055)?,
        })
    }

    /// `child` is the only child of `parent`, and has no script.
    pub(super) fn pass_self_test(&self, parent: &Gd<Node>, child: &Gd<Node>) -> bool {
        let (signal, callable) = (StringName::from("renamed"), parent.callable("get_name"));
        // SAFETY: `obj_sys` is that of a node which the caller keeps alive.
        unsafe {
            self.connect(child.obj_sys(), &signal, &callable);
            child.is_connected(&signal, &callable)
                && self.children(parent.obj_sys()) == [child.clone()]
                && self.name(child.obj_sys()) == child.get_name()
                && !self.has_script(child.obj_sys())
        }
    }

    unsafe fn children(&self, node: GDExtensionObjectPtr) -> Vec<Gd<Node>> {
        let with_internal = false;
        // SAFETY: `(bool) -> int` and `(int, bool) -> Node`. A node has no reference count.
        unsafe {
            let count = self.get_child_count.call(node, &with_internal, 0_i64);
            let mut children = Vec::with_capacity(count as usize);
            for nth in 0..count {
                let mut child: GDExtensionObjectPtr = std::ptr::null_mut();
                let arguments = [(&raw const nth).cast(), (&raw const with_internal).cast()];
                (self.get_child).call_with(node, &arguments, (&raw mut child).cast());
                children.extend(wrap::<Node>(child));
            }
            children
        }
    }

    unsafe fn name(&self, node: GDExtensionObjectPtr) -> StringName {
        // SAFETY: `() -> StringName`.
        unsafe { self.get_name.call(node, &(), StringName::default()) }
    }

    unsafe fn has_script(&self, node: GDExtensionObjectPtr) -> bool {
        // SAFETY: `() -> Variant`.
        unsafe { self.get_script.call(node, &(), Variant::nil()) }.booleanize()
    }

    unsafe fn connect(&self, node: GDExtensionObjectPtr, signal: &StringName, callable: &Callable) {
        let (flags, mut error) = (0_i64, 0_i64);
        let arguments: [sys::GDExtensionConstTypePtr; 3] =
            [signal.sys(), callable.sys(), (&raw const flags).cast()];
        // SAFETY: `(StringName, Callable, int) -> Error`.
        unsafe { (self.connect).call_with(node, &arguments, (&raw mut error).cast()) };
    }
}
