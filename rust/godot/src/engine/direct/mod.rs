//! The engine calls that a tick makes for every sensor, target, ray or mover.
//!
//! Before each call, gdext locks a global table to look up the class's name for a possible error
//! message, which costs more than most of these calls. Each function here looks its object up by id,
//! does nothing once that is freed, and falls back to gdext when the self-test has failed.

mod areas;
mod binds;
mod nodes;

use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use godot::sys::{self, GDExtensionObjectPtr, GodotFfi, interface_fn};

pub use areas::area_fingerprint;
pub use binds::start_direct_calls;
use binds::{Binds, ClassTag, RayBinds};
pub use nodes::{children, connect, has_script, name};

#[inline]
pub(super) fn find(id: InstanceId) -> Option<GDExtensionObjectPtr> {
    // SAFETY: the engine answers for any number.
    let found = unsafe { interface_fn!(object_get_instance_from_id)(id.to_i64().cast_unsigned()) };
    (!found.is_null()).then_some(found)
}

/// Runs `direct` on the live object, or else `fallback`.
#[inline]
fn on<T: GodotClass, R>(
    object: &Gd<T>,
    direct: impl FnOnce(&Binds, GDExtensionObjectPtr) -> R,
    fallback: impl FnOnce(Gd<T>) -> R,
) -> Option<R> {
    let found = find(object.instance_id_unchecked())?;
    Some(match binds::get() {
        Some(binds) => direct(binds, found),
        None => fallback(object.clone()),
    })
}

/// The object with this id, unless it was freed.
pub fn object(id: InstanceId) -> Option<Gd<Object>> {
    match id.is_ref_counted() {
        true => Gd::try_from_instance_id(id).ok(),
        // SAFETY: it lives, and has no reference count.
        false => unsafe { wrap(find(id)?) },
    }
}

/// Like [`object`], for a node.
#[inline]
pub fn node(id: InstanceId) -> Option<Gd<Node>> {
    // SAFETY: the tag is that of the class.
    unsafe { node_of_class(id, |binds| binds.node_class) }
}

#[inline]
pub fn node_2d(id: InstanceId) -> Option<Gd<Node2D>> {
    // SAFETY: the tag is that of the class.
    unsafe { node_of_class(id, |binds| binds.node_2d_class) }
}

#[inline]
pub fn node_3d(id: InstanceId) -> Option<Gd<Node3D>> {
    // SAFETY: the tag is that of the class.
    unsafe { node_of_class(id, |binds| binds.node_3d_class) }
}

/// # Safety
/// `tag` gives the tag of `T`.
#[inline]
unsafe fn node_of_class<T: Inherits<Node>>(
    id: InstanceId,
    tag: impl FnOnce(&Binds) -> ClassTag,
) -> Option<Gd<T>> {
    let Some(binds) = binds::get() else {
        return Gd::try_from_instance_id(id).ok();
    };
    let object = find(id)?;
    // SAFETY: it lives, and a node has no reference count.
    unsafe { tag(binds).fits(object).then(|| wrap(object))? }
}

/// # Safety
/// `object` is a live `T` that has no reference count.
#[inline]
unsafe fn wrap<T: GodotClass>(object: GDExtensionObjectPtr) -> Option<Gd<T>> {
    // SAFETY: as required of the caller.
    unsafe { Gd::from_sys_init_opt(|slot| slot.cast::<GDExtensionObjectPtr>().write(object)) }
}

/// The facts about a node that is inside the tree.
#[derive(Clone, Copy)]
pub struct NodeStatus {
    pub viewport: InstanceId,
    pub can_process: bool,
    pub is_queued_for_deletion: bool,
}

/// `None` for a node outside the tree.
#[inline]
pub fn status<T: Inherits<Node>>(node: &Gd<T>) -> Option<NodeStatus> {
    // SAFETY: none of the three takes an argument. They return a pointer, and two booleans.
    let direct = |binds: &Binds, node| unsafe {
        let none: GDExtensionObjectPtr = std::ptr::null_mut();
        let viewport = Some(binds.get_viewport.call(node, &(), none)).filter(|it| !it.is_null())?;
        let viewport = interface_fn!(object_get_instance_id)(viewport);
        Some(NodeStatus {
            viewport: InstanceId::try_from_i64(viewport.cast_signed())?,
            can_process: binds.can_process.call(node, &(), 0_u8) != 0,
            is_queued_for_deletion: binds.is_queued_for_deletion.call(node, &(), 0_u8) != 0,
        })
    };
    on(node, direct, |node| {
        let node = node.upcast::<Node>();
        Some(NodeStatus {
            viewport: node.get_viewport()?.instance_id(),
            can_process: node.can_process(),
            is_queued_for_deletion: node.is_queued_for_deletion(),
        })
    })?
}

#[inline]
pub fn is_queued_for_deletion<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    // SAFETY: `() -> bool`.
    let direct = |b: &Binds, node| unsafe { b.is_queued_for_deletion.call(node, &(), 0_u8) != 0 };
    let fallback = |node: Gd<T>| node.upcast::<Node>().is_queued_for_deletion();
    on(node, direct, fallback) == Some(true)
}

#[inline]
pub fn has_meta<T: Inherits<Node>>(node: &Gd<T>, name: &StringName) -> bool {
    // SAFETY: `(StringName) -> bool`.
    let direct = |binds: &Binds, node| unsafe { binds.has_meta.call(node, name, 0_u8) != 0 };
    on(node, direct, |node| node.upcast::<Node>().has_meta(name)) == Some(true)
}

/// Whether both are live nodes, and `inner` lies under `outer`.
pub fn is_ancestor_of(outer: InstanceId, inner: InstanceId) -> bool {
    let Some((outer, inner)) = node(outer).zip(node(inner)) else {
        return false;
    };
    // SAFETY: `(Node) -> bool`, which takes the address of the node's pointer.
    let direct = |b: &Binds, it| unsafe { b.is_ancestor_of.call(it, &inner.obj_sys(), 0_u8) != 0 };
    on(&outer, direct, |outer| outer.is_ancestor_of(&inner)) == Some(true)
}

#[inline]
pub fn global_transform_2d(node: &Gd<Node2D>) -> Option<Transform2D> {
    // SAFETY: `() -> Transform2D`.
    let direct = |binds: &Binds, node| unsafe {
        (binds.get_global_transform_2d).call(node, &(), Transform2D::IDENTITY)
    };
    on(node, direct, |node| node.get_global_transform())
}

#[inline]
pub fn global_transform_3d(node: &Gd<Node3D>) -> Option<Transform3D> {
    // SAFETY: `() -> Transform3D`.
    let direct = |binds: &Binds, node| unsafe {
        (binds.get_global_transform_3d).call(node, &(), Transform3D::IDENTITY)
    };
    on(node, direct, |node| node.get_global_transform())
}

/// A script may run, on a notification.
#[inline]
pub fn set_global_transform_2d(node: &Gd<Node2D>, transform: Transform2D) {
    // SAFETY: `(Transform2D) -> void`.
    let direct = |b: &Binds, node| unsafe { b.set_global_transform_2d.call(node, &transform, ()) };
    on(node, direct, |mut node| {
        node.set_global_transform(transform)
    });
}

/// A script may run, on a notification.
#[inline]
pub fn set_global_position_2d(node: &Gd<Node2D>, position: Vector2) {
    // SAFETY: `(Vector2) -> void`.
    let direct = |b: &Binds, node| unsafe { b.set_global_position_2d.call(node, &position, ()) };
    on(node, direct, |mut node| node.set_global_position(position));
}

/// A script may run, on a notification.
#[inline]
pub fn set_global_transform_3d(node: &Gd<Node3D>, transform: Transform3D) {
    // SAFETY: `(Transform3D) -> void`.
    let direct = |b: &Binds, node| unsafe { b.set_global_transform_3d.call(node, &transform, ()) };
    on(node, direct, |mut node| {
        node.set_global_transform(transform)
    });
}

/// What `intersect_ray` returns. It is written over `reused`, which saves making a dictionary.
#[inline]
pub fn cast_ray_2d(
    space: &Gd<PhysicsDirectSpaceState2D>,
    query: &mut Gd<PhysicsRayQueryParameters2D>,
    [from, to]: [Vector2; 2],
    from_inside: bool,
    reused: &mut VarDictionary,
) {
    match (find(space.instance_id_unchecked()), binds::get()) {
        (None, _) => *reused = VarDictionary::new(),
        // SAFETY: the binds, the space, the query and the vectors are all those of 2D.
        (Some(space), Some(binds)) => unsafe {
            cast(
                &binds.ray_2d,
                space,
                query.obj_sys(),
                [from, to],
                from_inside,
                reused,
            );
        },
        (Some(_), None) => {
            query.set_from(from);
            query.set_to(to);
            query.set_hit_from_inside(from_inside);
            *reused = space.clone().intersect_ray(&*query);
        }
    }
}

/// Like [`cast_ray_2d`].
#[inline]
pub fn cast_ray_3d(
    space: &Gd<PhysicsDirectSpaceState3D>,
    query: &mut Gd<PhysicsRayQueryParameters3D>,
    [from, to]: [Vector3; 2],
    from_inside: bool,
    reused: &mut VarDictionary,
) {
    match (find(space.instance_id_unchecked()), binds::get()) {
        (None, _) => *reused = VarDictionary::new(),
        // SAFETY: the binds, the space, the query and the vectors are all those of 3D.
        (Some(space), Some(binds)) => unsafe {
            cast(
                &binds.ray_3d,
                space,
                query.obj_sys(),
                [from, to],
                from_inside,
                reused,
            );
        },
        (Some(_), None) => {
            query.set_from(from);
            query.set_to(to);
            query.set_hit_from_inside(from_inside);
            *reused = space.clone().intersect_ray(&*query);
        }
    }
}

/// # Safety
/// Both objects live, and they, the binds and `V` are of one dimension.
#[inline]
unsafe fn cast<V>(
    binds: &RayBinds,
    space: GDExtensionObjectPtr,
    query: GDExtensionObjectPtr,
    [from, to]: [V; 2],
    from_inside: bool,
    hit: &mut VarDictionary,
) {
    // SAFETY: `intersect_ray` takes the address of the query's pointer and assigns to a dictionary.
    // gdext's dictionary holds more than the engine's, and `sys_mut` points to the engine's part.
    unsafe {
        binds.set_from.call(query, &from, ());
        binds.set_to.call(query, &to, ());
        binds.set_hit_from_inside.call(query, &from_inside, ());
        binds.intersect_ray.call_into(space, &query, hit.sys_mut());
    }
}

/// An `Array[Vector2i]`. Filling one through gdext takes longer than most searches do.
pub fn cell_array(cells: impl ExactSizeIterator<Item = Vector2i>) -> Array<Vector2i> {
    match binds::get() {
        Some(binds) => fill_cells(binds, cells),
        None => cells.collect(),
    }
}

fn fill_cells(binds: &Binds, cells: impl ExactSizeIterator<Item = Vector2i>) -> Array<Vector2i> {
    let mut array = Array::new();
    let (size, mut error) = (cells.len() as i64, 0_i64);
    let arguments: [sys::GDExtensionConstTypePtr; 1] = [(&raw const size).cast()];
    // SAFETY: `resize` takes one integer and returns one. On success the array, which nothing else
    // refers to, holds `size` vectors. They own nothing, so each can be constructed anew in place.
    unsafe {
        let (raw, item_at) = (array.sys_mut(), interface_fn!(array_operator_index));
        (binds.resize_array)(raw, arguments.as_ptr(), (&raw mut error).cast(), 1);
        for (index, mut cell) in (0..if error == 0 { size } else { 0 }).zip(cells) {
            (binds.cell_to_variant)(item_at(raw, index).cast(), (&raw mut cell).cast());
        }
    }
    array
}
