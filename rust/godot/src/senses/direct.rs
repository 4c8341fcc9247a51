//! The engine calls that a tick makes for every sensor, target, ray or mover.
//!
//! Before each call, gdext locks a global table to look up the class's name for a possible error
//! message, and looks the object up again. That costs more than most of these calls themselves.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D, Viewport,
};
use godot::prelude::*;
use godot::sys::{
    GDExtensionConstTypePtr, GDExtensionMethodBindPtr, GDExtensionObjectPtr, GodotFfi, interface_fn,
};

/// An object that is not freed.
pub struct Live<T>(GDExtensionObjectPtr, PhantomData<T>);

impl<T: GodotClass> Live<T> {
    /// Hands `object` to `work`, which must run no script. `None` once it is freed.
    #[inline]
    pub fn with<R>(object: &Gd<T>, work: impl FnOnce(&Self) -> R) -> Option<R> {
        Self::find(object.instance_id_unchecked().to_i64()).map(|live| work(&live))
    }

    /// `id` must be that of a `T`, or of nothing.
    #[inline]
    fn find(id: i64) -> Option<Self> {
        // SAFETY: the engine answers for any number.
        let found = unsafe { interface_fn!(object_get_instance_from_id)(id as u64) };
        (!found.is_null()).then_some(Self(found, PhantomData))
    }

    /// # Safety
    ///
    /// `object` must live for as long as the result is used.
    #[inline]
    pub unsafe fn trusted(object: &Gd<T>) -> Self {
        Self(object.obj_sys(), PhantomData)
    }

    /// # Safety
    ///
    /// `T` must have `method`, whose parameters and result are laid out as `arguments` and `result`.
    #[inline]
    unsafe fn call<R>(
        &self,
        method: &Method,
        arguments: &[GDExtensionConstTypePtr],
        mut result: R,
    ) -> R {
        let slot = (&raw mut result).cast();

        // SAFETY: the object lives, and the rest is the caller's promise.
        unsafe {
            interface_fn!(object_method_bind_ptrcall)(
                method.bind(),
                self.0,
                arguments.as_ptr(),
                slot,
            )
        };
        result
    }
}

/// The engine's method of that class and name. The hash, from `extension_api.json`, fixes its
/// signature, and the engine keeps old ones.
macro_rules! method {
    ($class:ident, $name:ident, $hash:expr) => {{
        static METHOD: Method = Method {
            names: [stringify!($class), stringify!($name)],
            hash: $hash,
            bind: AtomicPtr::new(std::ptr::null_mut()),
        };
        &METHOD
    }};
}

impl<T: Inherits<Node>> Live<T> {
    #[inline]
    pub fn is_queued_for_deletion(&self) -> bool {
        let method = method!(Object, is_queued_for_deletion, 36_873_697);
        // SAFETY: `() -> bool`, which the engine writes as one byte.
        unsafe { self.call(method, &[], 0_u8) != 0 }
    }

    #[inline]
    pub fn has_meta(&self, name: &StringName) -> bool {
        let method = method!(Object, has_meta, 2_619_796_661);
        // SAFETY: `(StringName) -> bool`.
        unsafe { self.call(method, &[name.sys()], 0_u8) != 0 }
    }

    /// Whether `viewport` is the nearest one above it.
    #[inline]
    pub fn is_in(&self, viewport: &Gd<Viewport>) -> bool {
        let method = method!(Node, get_viewport, 3_596_683_776);
        // SAFETY: `() -> Viewport`, which is a bare pointer with no count.
        let own: GDExtensionObjectPtr = unsafe { self.call(method, &[], std::ptr::null_mut()) };
        own == viewport.obj_sys()
    }
}

/// Answers questions about nodes that are known by their ids.
pub struct Kinship {
    class: GString,
}

impl Kinship {
    pub fn new() -> Self {
        Self {
            class: "Node".into(),
        }
    }

    /// Whether both are live nodes, and `inner` lies under `outer`.
    pub fn is_under(&self, inner: i64, outer: i64) -> bool {
        let method = method!(Node, is_ancestor_of, 3_093_956_946);
        self.node(inner)
            .zip(self.node(outer))
            .is_some_and(|(inner, outer)| {
                // SAFETY: `(Node) -> bool`, which takes the address of the node's pointer.
                unsafe { outer.call(method, &[(&raw const inner.0).cast()], 0_u8) != 0 }
            })
    }

    fn node(&self, id: i64) -> Option<Live<Node>> {
        let object = Live::<Object>::find(id)?;
        let method = method!(Object, is_class, 3_927_539_163);
        // SAFETY: `(String) -> bool`.
        let is_node = unsafe { object.call(method, &[self.class.sys()], 0_u8) != 0 };
        is_node.then_some(Live(object.0, PhantomData))
    }
}

impl Live<Node2D> {
    #[inline]
    pub fn global_transform(&self) -> Transform2D {
        let method = method!(CanvasItem, get_global_transform, 3_814_499_831);
        // SAFETY: `() -> Transform2D`, and gdext's has the engine's layout.
        unsafe { self.call(method, &[], Transform2D::IDENTITY) }
    }
}

impl Live<Node3D> {
    #[inline]
    pub fn global_transform(&self) -> Transform3D {
        let method = method!(Node3D, get_global_transform, 3_229_777_777);
        // SAFETY: `() -> Transform3D`, and gdext's has the engine's layout.
        unsafe { self.call(method, &[], Transform3D::IDENTITY) }
    }
}

/// Sets the global transform, unless `node` is freed. A script may run, on a notification.
#[inline]
pub fn place_2d(node: &Gd<Node2D>, pose: &Transform2D) {
    let method = method!(Node2D, set_global_transform, 2_761_652_528);
    if let Some(node) = Live::<Node2D>::find(node.instance_id_unchecked().to_i64()) {
        // SAFETY: `(Transform2D) -> void`, and the node is not used afterwards.
        unsafe { node.call(method, &[pose.sys()], ()) }
    }
}

/// Like [`place_2d`], for the position alone.
#[inline]
pub fn shift_2d(node: &Gd<Node2D>, position: Vector2) {
    let method = method!(Node2D, set_global_position, 743_155_724);
    if let Some(node) = Live::<Node2D>::find(node.instance_id_unchecked().to_i64()) {
        // SAFETY: `(Vector2) -> void`, and the node is not used afterwards.
        unsafe { node.call(method, &[position.sys()], ()) }
    }
}

/// Like [`place_2d`].
#[inline]
pub fn place_3d(node: &Gd<Node3D>, pose: &Transform3D) {
    let method = method!(Node3D, set_global_transform, 2_952_846_383);
    if let Some(node) = Live::<Node3D>::find(node.instance_id_unchecked().to_i64()) {
        // SAFETY: `(Transform3D) -> void`, and the node is not used afterwards.
        unsafe { node.call(method, &[pose.sys()], ()) }
    }
}

macro_rules! cast_ray {
    ($state:ident, $query:ident, $vector:ident, $cast_hash:expr, $end_hash:expr) => {
        impl Live<$state> {
            /// Replaces `hit` with what `intersect_ray` returns.
            #[inline]
            pub fn cast_ray(
                &self,
                query: &Gd<$query>,
                [from, to]: [$vector; 2],
                from_inside: bool,
                hit: &mut VarDictionary,
            ) {
                // SAFETY: the query is counted, so `query` keeps it alive. The setters take one
                // vector or one byte and return nothing. `intersect_ray` takes the address of the
                // query's pointer, and assigns to a dictionary that exists.
                unsafe {
                    let query = Live::trusted(query);
                    query.call(method!($query, set_from, $end_hash), &[from.sys()], ());
                    query.call(method!($query, set_to, $end_hash), &[to.sys()], ());
                    let method = method!($query, set_hit_from_inside, 2_586_408_642);
                    query.call(method, &[from_inside.sys()], ());
                    let method = method!($state, intersect_ray, $cast_hash);
                    let arguments = [(&raw const query.0).cast()];
                    let ptrcall = interface_fn!(object_method_bind_ptrcall);
                    ptrcall(method.bind(), self.0, arguments.as_ptr(), hit.sys_mut());
                }
            }
        }
    };
}

cast_ray!(
    PhysicsDirectSpaceState2D,
    PhysicsRayQueryParameters2D,
    Vector2,
    1_590_275_562,
    743_155_724
);
cast_ray!(
    PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters3D,
    Vector3,
    3_957_970_750,
    3_460_891_852
);

struct Method {
    names: [&'static str; 2],
    hash: i64,
    bind: AtomicPtr<c_void>,
}

impl Method {
    #[inline]
    fn bind(&self) -> GDExtensionMethodBindPtr {
        let bind = self.bind.load(Ordering::Relaxed);
        if bind.is_null() {
            self.find()
        } else {
            bind.cast_const().cast()
        }
    }

    #[cold]
    fn find(&self) -> GDExtensionMethodBindPtr {
        let names = self.names.map(StringName::from);
        let [class, method] = names.each_ref().map(StringName::string_sys);
        // SAFETY: both names outlive the call.
        let bind = unsafe { interface_fn!(classdb_get_method_bind)(class, method, self.hash) };
        assert!(
            !bind.is_null(),
            "this engine has no {}",
            self.names.join(".")
        );
        self.bind.store(bind.cast_mut().cast(), Ordering::Relaxed);
        bind
    }
}
