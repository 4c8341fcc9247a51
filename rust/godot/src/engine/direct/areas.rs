//! The engine calls that tell whether an area has changed, which a hit box asks on each tick.

use std::hash::{Hash, Hasher};

use godot::prelude::*;
use godot::sys::{GDExtensionConstTypePtr, GDExtensionObjectPtr, GodotFfi, interface_fn};
use rustc_hash::FxHasher;

use super::binds::{self, Bind, ClassTag};
use super::find;

pub struct AreaBinds {
    class: ClassTag,
    is_monitoring: Bind,
    get_collision_mask: Bind,
    get_shape_owners: Bind,
    is_owner_disabled: Bind,
    get_owner_transform: Bind,
    get_shape_count: Bind,
    get_shape: Bind,
    unreference: Bind,
    /// The classes of shape whose size a few numbers tell, each with the methods that give those.
    sizes: Vec<(ClassTag, Vec<Bind>)>,
}

/// A number that changes with an area's `monitoring`, its mask, and its shapes' places and sizes.
/// `None` when that is not cheap to tell, and the caller has to read them all.
pub fn area_fingerprint(area: InstanceId) -> Option<u64> {
    let (binds, area) = (binds::get()?, find(area)?);
    // SAFETY: it lives.
    binds
        .areas
        .iter()
        .find_map(|it| unsafe { it.fingerprint(area) })
}

impl AreaBinds {
    pub(super) fn find(is_3d: bool) -> Option<Self> {
        const NUMBER: i64 = 1_740_695_150;
        let suffix = if is_3d { "3D" } else { "2D" };
        let (area, object) = (
            &format!("Area{suffix}"),
            &format!("CollisionObject{suffix}"),
        );
        let bind =
            |method, hashes: [i64; 2]| Bind::find(object, method, hashes[usize::from(is_3d)]);
        let round = [("get_radius", NUMBER), ("get_height", NUMBER)];
        let sizes: &[(&str, &[(&str, i64)])] = match is_3d {
            false => &[("Shape2D", &[("get_rect", 1_639_390_495)])],
            true => &[
                ("BoxShape3D", &[("get_size", 3_360_562_783)]),
                ("SphereShape3D", &round[..1]),
                ("CapsuleShape3D", &round),
                ("CylinderShape3D", &round),
            ],
        };
        let sizes = sizes.iter().map(|(class, methods)| {
            let methods = methods
                .iter()
                .map(|(name, hash)| Bind::find(class, name, *hash));
            ClassTag::find(class).zip(methods.collect())
        });
        Some(Self {
            class: ClassTag::find(area)?,
            is_monitoring: Bind::find(area, "is_monitoring", 36_873_697)?,
            get_collision_mask: bind("get_collision_mask", [3_905_245_786; 2])?,
            get_shape_owners: bind("get_shape_owners", [969_006_518; 2])?,
            is_owner_disabled: bind("is_shape_owner_disabled", [1_116_898_809; 2])?,
            get_owner_transform: bind("shape_owner_get_transform", [3_836_996_910, 1_965_739_696])?,
            get_shape_count: bind("shape_owner_get_shape_count", [923_996_154; 2])?,
            get_shape: bind("shape_owner_get_shape", [3_106_725_749, 4_015_519_174])?,
            unreference: Bind::find("RefCounted", "unreference", 2_240_911_060)?,
            sizes: sizes.collect::<Option<_>>()?,
        })
    }

    /// # Safety
    /// `area` lives.
    unsafe fn fingerprint(&self, area: GDExtensionObjectPtr) -> Option<u64> {
        let mut hasher = FxHasher::default();
        // SAFETY: it is an area of these binds' dimension, and each method has the signature that its
        // hash fixes. `add` is given only methods that return plain numbers, of at most twelve words.
        unsafe {
            let mut add = |bind: Bind, object, arguments: &[GDExtensionConstTypePtr]| {
                let mut result = [0_u64; 12];
                bind.call_with(object, arguments, result.as_mut_ptr().cast());
                result.hash(&mut hasher);
                result[0]
            };
            self.class.fits(area).then_some(())?;
            add(self.is_monitoring, area, &[]);
            add(self.get_collision_mask, area, &[]);
            let (mut owners, mut shapes) = (PackedInt32Array::new(), 0_u64);
            self.get_shape_owners.call_into(area, &(), owners.sys_mut());
            for owner in owners.as_slice().iter().map(|it| i64::from(*it)) {
                let owner = (&raw const owner).cast();
                if add(self.is_owner_disabled, area, &[owner]) != 0 {
                    continue;
                }
                add(self.get_owner_transform, area, &[owner]);
                for nth in 0..add(self.get_shape_count, area, &[owner]) {
                    let mut shape: GDExtensionObjectPtr = std::ptr::null_mut();
                    let arguments = [owner, (&raw const nth).cast()];
                    (self.get_shape).call_with(area, &arguments, (&raw mut shape).cast());
                    (!shape.is_null()).then_some(())?;
                    // The call has counted a reference for us. The area's own keeps the shape alive.
                    self.unreference.call(shape, &(), 0_u8);
                    for size in &self.sizes.iter().find(|it| it.0.fits(shape))?.1 {
                        add(*size, shape, &[]);
                    }
                    shapes = shapes.rotate_left(7) ^ interface_fn!(object_get_instance_id)(shape);
                }
            }
            shapes.hash(&mut hasher);
        }
        Some(hasher.finish())
    }
}
