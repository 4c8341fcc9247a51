//! The engine's methods that Wits calls directly, and the test that decides whether it does.

use std::ptr;
use std::sync::OnceLock;

use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use godot::sys::{self, interface_fn};

use super::areas::AreaBinds;
use super::nodes::NodeBinds;

/// Set it to 0 to use gdext's calls, as after a failed self-test.
const SWITCH: &str = "WITS_DIRECT_CALLS";

static BINDS: OnceLock<Binds> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Bind(sys::GDExtensionMethodBindPtr);

// SAFETY: a method bind never changes, and lives as long as the engine.
unsafe impl Send for Bind {}
// SAFETY: as above.
unsafe impl Sync for Bind {}

impl Bind {
    /// The hash, from `extension_api.json`, fixes the signature. The engine keeps old ones.
    pub(super) fn find(class: &str, method: &str, hash: i64) -> Option<Self> {
        let (class, method) = (StringName::from(class), StringName::from(method));
        // SAFETY: both names outlive the call.
        let bind = unsafe {
            interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash)
        };
        (!bind.is_null()).then_some(Self(bind))
    }

    /// Calls the method with no argument, which `()` stands for, or with one.
    ///
    /// # Safety
    /// `object` lives and has the method, which takes an `A` and assigns to an `R`.
    #[inline]
    pub unsafe fn call<A, R>(
        self,
        object: sys::GDExtensionObjectPtr,
        argument: &A,
        mut result: R,
    ) -> R {
        // SAFETY: as required of the caller.
        unsafe { self.call_into(object, argument, (&raw mut result).cast()) };
        result
    }

    /// # Safety
    /// As for [`Self::call`], with `result` pointing to what the method assigns to.
    #[inline]
    pub unsafe fn call_into<A>(
        self,
        object: sys::GDExtensionObjectPtr,
        argument: &A,
        result: sys::GDExtensionTypePtr,
    ) {
        // SAFETY: as required of the caller.
        unsafe { self.call_with(object, &[ptr::from_ref(argument).cast()], result) };
    }

    /// # Safety
    /// As for [`Self::call_into`], with a pointer to each argument that the method takes.
    #[inline]
    pub unsafe fn call_with(
        self,
        object: sys::GDExtensionObjectPtr,
        arguments: &[sys::GDExtensionConstTypePtr],
        result: sys::GDExtensionTypePtr,
    ) {
        // SAFETY: as required of the caller.
        unsafe {
            interface_fn!(object_method_bind_ptrcall)(self.0, object, arguments.as_ptr(), result);
        }
    }
}

/// How the engine knows a class in a cast.
#[derive(Clone, Copy)]
pub struct ClassTag(*mut std::ffi::c_void);

// SAFETY: a tag is only compared, and lives as long as the engine.
unsafe impl Send for ClassTag {}
// SAFETY: as above.
unsafe impl Sync for ClassTag {}

impl ClassTag {
    pub(super) fn find(class: &str) -> Option<Self> {
        let class = StringName::from(class);
        // SAFETY: the name outlives the call.
        let tag = unsafe { interface_fn!(classdb_get_class_tag)(class.string_sys()) };
        (!tag.is_null()).then_some(Self(tag))
    }

    /// # Safety
    /// `object` lives.
    #[inline]
    pub unsafe fn fits(self, object: sys::GDExtensionObjectPtr) -> bool {
        // SAFETY: as required of the caller.
        !unsafe { interface_fn!(object_cast_to)(object, self.0) }.is_null()
    }
}

pub struct Binds {
    pub node_class: ClassTag,
    pub node_2d_class: ClassTag,
    pub node_3d_class: ClassTag,
    pub is_queued_for_deletion: Bind,
    pub has_meta: Bind,
    pub get_viewport: Bind,
    pub can_process: Bind,
    pub is_ancestor_of: Bind,
    pub get_global_transform_2d: Bind,
    pub set_global_transform_2d: Bind,
    pub set_global_position_2d: Bind,
    pub get_global_transform_3d: Bind,
    pub set_global_transform_3d: Bind,
    pub nodes: NodeBinds,
    pub areas: [AreaBinds; 2],
    pub ray_2d: RayBinds,
    pub ray_3d: RayBinds,
    pub resize_array: sys::BuiltinMethodBind,
    pub cell_to_variant:
        unsafe extern "C" fn(sys::GDExtensionUninitializedVariantPtr, sys::GDExtensionTypePtr),
}

pub struct RayBinds {
    pub set_from: Bind,
    pub set_to: Bind,
    pub set_hit_from_inside: Bind,
    pub intersect_ray: Bind,
}

/// `None` when gdext must make the calls.
#[inline]
pub fn get() -> Option<&'static Binds> {
    BINDS.get()
}

/// Turns the direct calls on, if this engine has them all and they give gdext's results.
pub fn start_direct_calls() {
    if std::env::var_os(SWITCH).is_none_or(|value| value != "0")
        && let Some(binds) = Binds::find()
        && binds.pass_self_test() == Some(true)
    {
        BINDS.get_or_init(|| binds);
    }
}

impl RayBinds {
    fn find(suffix: &str, end_hash: i64, cast_hash: i64) -> Option<Self> {
        let query = &format!("PhysicsRayQueryParameters{suffix}");
        let state = &format!("PhysicsDirectSpaceState{suffix}");
        Some(Self {
            set_from: Bind::find(query, "set_from", end_hash)?,
            set_to: Bind::find(query, "set_to", end_hash)?,
            set_hit_from_inside: Bind::find(query, "set_hit_from_inside", 2_586_408_642)?,
            intersect_ray: Bind::find(state, "intersect_ray", cast_hash)?,
        })
    }
}

impl Binds {
    fn find() -> Option<Self> {
        let (bind, resize) = (Bind::find, StringName::from("resize"));
        // SAFETY: the name outlives the call.
        let (resize_array, cell_to_variant) = unsafe {
            let array = sys::GDEXTENSION_VARIANT_TYPE_ARRAY;
            let find_method = interface_fn!(variant_get_ptr_builtin_method);
            let find_constructor = interface_fn!(get_variant_from_type_constructor);
            (
                find_method(array, resize.string_sys(), 848_867_239)?,
                find_constructor(sys::GDEXTENSION_VARIANT_TYPE_VECTOR2I)?,
            )
        };
        Some(Self {
            node_class: ClassTag::find("Node")?,
            node_2d_class: ClassTag::find("Node2D")?,
            node_3d_class: ClassTag::find("Node3D")?,
            is_queued_for_deletion: bind("Object", "is_queued_for_deletion", 36_873_697)?,
            has_meta: bind("Object", "has_meta", 2_619_796_661)?,
            get_viewport: bind("Node", "get_viewport", 3_596_683_776)?,
            can_process: bind("Node", "can_process", 36_873_697)?,
            is_ancestor_of: bind("Node", "is_ancestor_of", 3_093_956_946)?,
            get_global_transform_2d: bind("CanvasItem", "get_global_transform", 3_814_499_831)?,
            set_global_transform_2d: bind("Node2D", "set_global_transform", 2_761_652_528)?,
            set_global_position_2d: bind("Node2D", "set_global_position", 743_155_724)?,
            get_global_transform_3d: bind("Node3D", "get_global_transform", 3_229_777_777)?,
            set_global_transform_3d: bind("Node3D", "set_global_transform", 2_952_846_383)?,
            nodes: NodeBinds::find()?,
            areas: [AreaBinds::find(false)?, AreaBinds::find(true)?],
            ray_2d: RayBinds::find("2D", 743_155_724, 1_590_275_562)?,
            ray_3d: RayBinds::find("3D", 3_460_891_852, 3_957_970_750)?,
            resize_array,
            cell_to_variant,
        })
    }

    /// Passes each kind of argument and result. There is no scene tree yet, so local transforms
    /// stand in for global ones.
    fn pass_self_test(&self) -> Option<bool> {
        let get_2d = Bind::find("CanvasItem", "get_transform", 3_814_499_831)?;
        let get_3d = Bind::find("Node3D", "get_transform", 3_229_777_777)?;
        let (mut outer, mut inner) = (Node3D::new_alloc(), Node2D::new_alloc());
        let query_2d = PhysicsRayQueryParameters2D::new_gd();
        let query_3d = PhysicsRayQueryParameters3D::new_gd();
        let (end_2d, end_3d) = (Vector2::new(1.0, 2.0), Vector3::new(3.0, 4.0, 5.0));
        let name = StringName::from("wits");
        outer.add_child(&inner);
        outer.set_meta(&name, &true.to_variant());
        outer.set_position(end_3d);
        outer.set_rotation(end_3d);
        inner.set_position(end_2d);
        inner.set_rotation(1.0);
        let (parent, child) = (outer.obj_sys(), inner.obj_sys());
        let cells = [Vector2i::new(6, -7), Vector2i::new(8, 9)];
        // SAFETY: the objects live, and each method has the signature that its hash fixes.
        let results = unsafe {
            self.ray_2d.set_to.call(query_2d.obj_sys(), &end_2d, ());
            self.ray_3d.set_from.call(query_3d.obj_sys(), &end_3d, ());
            (self.ray_3d.set_hit_from_inside).call(query_3d.obj_sys(), &true, ());
            [
                query_2d.get_to() == end_2d && query_3d.get_from() == end_3d,
                query_3d.is_hit_from_inside_enabled(),
                self.node_class.fits(child) && !self.node_class.fits(query_2d.obj_sys()),
                self.has_meta.call(parent, &name, 0_u8) == 1,
                self.is_ancestor_of.call(parent, &child, 0_u8) == 1,
                self.is_queued_for_deletion.call(child, &(), 1_u8) == 0,
                self.get_viewport.call(child, &(), parent).is_null(),
                get_2d.call(child, &(), Transform2D::IDENTITY) == inner.get_transform(),
                get_3d.call(parent, &(), Transform3D::IDENTITY) == outer.get_transform(),
                (self.nodes).pass_self_test(&outer.clone().upcast(), &inner.clone().upcast()),
                super::fill_cells(self, cells.into_iter()) == Array::from(&cells),
            ]
        };
        outer.free();
        Some(!results.contains(&false))
    }
}
