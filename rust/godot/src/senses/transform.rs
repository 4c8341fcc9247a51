//! A node's global transform, read without the bindings' bookkeeping.
//!
//! Before each engine call, gdext locks a global table to look up the class's name for a possible
//! error message. That costs as much as this call itself, which a scan makes for every sensor and
//! every target.

use std::cell::Cell;

use godot::prelude::*;
use godot::sys::{GDExtensionMethodBindPtr, GDExtensionObjectPtr, interface_fn};

/// `None` once the node is freed. The node must be inside the tree.
pub fn global_2d(node: &Gd<Node2D>) -> Option<Transform2D> {
    thread_local!(static METHOD: Cell<GDExtensionMethodBindPtr> = Cell::new(find("CanvasItem", 3_814_499_831)));
    // SAFETY: the node lives and is a `CanvasItem`, whose method returns a `Transform2D`.
    (node.is_instance_valid()).then(|| unsafe { call(METHOD.get(), node.obj_sys()) })
}

/// Like [`global_2d`].
pub fn global_3d(node: &Gd<Node3D>) -> Option<Transform3D> {
    thread_local!(static METHOD: Cell<GDExtensionMethodBindPtr> = Cell::new(find("Node3D", 3_229_777_777)));
    // SAFETY: the node lives and is a `Node3D`, whose method returns a `Transform3D`.
    (node.is_instance_valid()).then(|| unsafe { call(METHOD.get(), node.obj_sys()) })
}

/// `hash` is from `extension_api.json`. It fixes the signature, and the engine keeps old ones.
fn find(class: &str, hash: i64) -> GDExtensionMethodBindPtr {
    let names = [class, "get_global_transform"].map(StringName::from);
    let [class, method] = names.each_ref().map(StringName::string_sys);
    // SAFETY: both names outlive the call.
    let bind = unsafe { interface_fn!(classdb_get_method_bind)(class, method, hash) };
    assert!(!bind.is_null(), "this engine has no get_global_transform");
    bind
}

/// # Safety
///
/// `method` must belong to the live `object`, take no arguments and return a `T`.
unsafe fn call<T: Default>(method: GDExtensionMethodBindPtr, object: GDExtensionObjectPtr) -> T {
    let mut result = T::default();
    let slot = (&raw mut result).cast();
    // SAFETY: the caller's promise. The bindings' transforms have the engine's layout.
    unsafe { interface_fn!(object_method_bind_ptrcall)(method, object, std::ptr::null(), slot) };
    result
}
