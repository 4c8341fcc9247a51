//! What the senses need of the engine that differs between 2D and 3D.

use std::cell::RefCell;
use std::thread::LocalKey;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use godot::classes::{
    CollisionObject2D, CollisionObject3D, CollisionPolygon2D, CollisionShape2D, CollisionShape3D,
    ConvexPolygonShape2D, ConvexPolygonShape3D, GeometryInstance3D, PhysicsDirectSpaceState2D,
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, Viewport,
};
use godot::prelude::*;
use wits_core::senses::Eye;

use super::direct::Live;
use super::shared::Registry;
use crate::space::{Space, Space2D, Space3D};

pub trait Dimension: Space + Sized {
    type Physics;
    type Query: RayQuery<Self::Physics>;

    /// `2D` or `3D`.
    const SUFFIX: &str;
    /// Raises both ends of a ray, so that one that runs along the floor is not blocked by it.
    const LIFT: Vec3;
    /// A few steps away, which scales the inspector's sliders.
    const NEAR: f64;
    /// Whether some shapes stop a ray from one side only.
    const HAS_BACK_FACES: bool;
    /// The values that `forward_axis` may take.
    const AXES: [i64; 4];

    fn registry() -> &'static LocalKey<RefCell<Registry<Self>>>;
    /// The global transform of a node inside the tree, in the core's axes.
    fn frame(node: &Live<Self::Node>) -> Affine3A;
    fn world(viewport: &Gd<Viewport>) -> Option<InstanceId>;
    fn physics(viewport: &Gd<Viewport>) -> Option<Self::Physics>;

    /// The physics id of a body or an area.
    fn rid(node: &Gd<Node>) -> Option<Rid>;
    /// The local middle of a collision shape that is switched on.
    fn shape_middle(node: &Gd<Node>) -> Option<Vec3>;
    /// The local middle of a mesh or sprite.
    fn picture_middle(node: &Gd<Node>) -> Option<Vec3>;
}

/// The local direction for each `FORWARD_` constant. A 2D node's Y is the core's Z.
pub const AXIS_DIRECTIONS: [Vec3; 6] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Z,
    Vec3::NEG_Z,
    Vec3::Z,
    Vec3::NEG_Z,
];

/// The engine's ray parameters.
pub trait RayQuery<Physics> {
    fn create() -> Self;
    /// For a cache hint.
    fn address(&self) -> usize;
    fn mask(&mut self, mask: u32);
    fn exclude(&mut self, rids: &[Rid]);
    /// Replaces `hit` with what the ray met, which is empty for nothing.
    fn cast(&self, physics: &Physics, ends: [Vec3; 2], from_inside: bool, hit: &mut VarDictionary);
}

macro_rules! ray_query {
    ($query:ident, $physics:ident, $space:ident) => {
        impl RayQuery<Gd<$physics>> for Gd<$query> {
            fn create() -> Self {
                $query::new_gd()
            }

            fn address(&self) -> usize {
                self.obj_sys().addr()
            }

            fn mask(&mut self, mask: u32) {
                self.set_collision_mask(mask);
            }

            fn exclude(&mut self, rids: &[Rid]) {
                self.set_exclude(&rids.iter().copied().collect());
            }

            fn cast(
                &self,
                physics: &Gd<$physics>,
                ends: [Vec3; 2],
                from_inside: bool,
                hit: &mut VarDictionary,
            ) {
                let ends = ends.map($space::from_core);
                Live::with(physics, |live| live.cast_ray(self, ends, from_inside, hit));
            }
        }
    };
}

ray_query!(
    PhysicsRayQueryParameters2D,
    PhysicsDirectSpaceState2D,
    Space2D
);
ray_query!(
    PhysicsRayQueryParameters3D,
    PhysicsDirectSpaceState3D,
    Space3D
);

impl Dimension for Space2D {
    type Physics = Gd<PhysicsDirectSpaceState2D>;
    type Query = Gd<PhysicsRayQueryParameters2D>;

    const SUFFIX: &str = "2D";
    const LIFT: Vec3 = Vec3::new(0.0, 0.0, -0.1);
    const NEAR: f64 = 100.0;
    const HAS_BACK_FACES: bool = false;
    const AXES: [i64; 4] = [0, 1, 2, 3];

    fn registry() -> &'static LocalKey<RefCell<Registry<Self>>> {
        thread_local!(static REGISTRY: RefCell<Registry<Space2D>> = Registry::new());
        &REGISTRY
    }

    #[inline]
    fn frame(node: &Live<Node2D>) -> Affine3A {
        let place = node.global_transform();
        let [x, z, origin] = [place.a, place.b, place.origin].map(|v| Self::to_core(v).into());
        Affine3A::from_cols(x, Vec3A::Y, z, origin)
    }

    fn world(viewport: &Gd<Viewport>) -> Option<InstanceId> {
        Some(viewport.find_world_2d()?.instance_id())
    }

    fn physics(viewport: &Gd<Viewport>) -> Option<Self::Physics> {
        viewport.find_world_2d()?.get_direct_space_state()
    }

    fn rid(node: &Gd<Node>) -> Option<Rid> {
        Some(cast::<CollisionObject2D>(node)?.get_rid())
    }

    fn shape_middle(node: &Gd<Node>) -> Option<Vec3> {
        let corners = match cast::<CollisionPolygon2D>(node) {
            Some(polygon) => (!polygon.is_disabled()).then(|| polygon.get_polygon())?,
            None => {
                let holder = cast::<CollisionShape2D>(node).filter(|s| !s.is_disabled())?;
                let hull = holder.get_shape()?.try_cast::<ConvexPolygonShape2D>();
                hull.map(|hull| hull.get_points()).unwrap_or_default()
            }
        };
        Some(middle::<Self>(corners.as_slice()))
    }

    fn picture_middle(node: &Gd<Node>) -> Option<Vec3> {
        (node.is_class("Sprite2D") || node.is_class("AnimatedSprite2D")).then_some(Vec3::ZERO)
    }
}

impl Dimension for Space3D {
    type Physics = Gd<PhysicsDirectSpaceState3D>;
    type Query = Gd<PhysicsRayQueryParameters3D>;

    const SUFFIX: &str = "3D";
    const LIFT: Vec3 = Vec3::new(0.0, 0.02, 0.0);
    const NEAR: f64 = 5.0;
    const HAS_BACK_FACES: bool = true;
    const AXES: [i64; 4] = [0, 1, 4, 5];

    fn registry() -> &'static LocalKey<RefCell<Registry<Self>>> {
        thread_local!(static REGISTRY: RefCell<Registry<Space3D>> = Registry::new());
        &REGISTRY
    }

    #[inline]
    fn frame(node: &Live<Node3D>) -> Affine3A {
        let place = node.global_transform();
        let [x, y, z] = &place.basis.rows;
        let wide = |v: &Vector3| Vec3A::new(v.x, v.y, v.z);
        // `Basis::to_cols` goes through memory, and stalls the processor.
        let matrix3 = Mat3A::from_cols(wide(x), wide(y), wide(z)).transpose();
        Affine3A {
            matrix3,
            translation: wide(&place.origin),
        }
    }

    fn world(viewport: &Gd<Viewport>) -> Option<InstanceId> {
        Some(viewport.find_world_3d()?.instance_id())
    }

    fn physics(viewport: &Gd<Viewport>) -> Option<Self::Physics> {
        viewport.find_world_3d()?.get_direct_space_state()
    }

    fn rid(node: &Gd<Node>) -> Option<Rid> {
        Some(cast::<CollisionObject3D>(node)?.get_rid())
    }

    fn shape_middle(node: &Gd<Node>) -> Option<Vec3> {
        let holder = cast::<CollisionShape3D>(node).filter(|shape| !shape.is_disabled())?;
        let hull = holder.get_shape()?.try_cast::<ConvexPolygonShape3D>();
        let corners = hull.map(|hull| hull.get_points()).unwrap_or_default();
        Some(middle::<Self>(corners.as_slice()))
    }

    fn picture_middle(node: &Gd<Node>) -> Option<Vec3> {
        let picture = cast::<GeometryInstance3D>(node)?;
        Some(Self::to_core(picture.get_aabb().center()))
    }
}

/// [`Dimension::frame`], or NaN once the node is freed.
pub fn frame_of<S: Dimension>(node: &Gd<S::Node>) -> Affine3A {
    Live::with(node, S::frame).unwrap_or(Affine3A::NAN)
}

#[inline]
pub fn eye(frame: Affine3A, forward: Vec3) -> Eye {
    Eye::new(
        frame.translation.into(),
        frame.transform_vector3(forward),
        frame.y_axis.into(),
    )
}

pub fn cast<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

/// The middle of the box around `corners`, or zero without any.
fn middle<S: Space>(corners: &[S::Vector]) -> Vec3 {
    let corners = || corners.iter().map(|&corner| S::to_core(corner));
    let ends = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max));
    ends.map_or(Vec3::ZERO, |(low, high)| low.midpoint(high))
}
