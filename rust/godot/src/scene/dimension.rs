//! What differs between 2D and 3D, so that a class and its twin are one generic type.
//!
//! The core works in `Vec3`. A 2D point `(x, y)` becomes `(x, 0, y)`, so the ground is the XZ plane
//! in both.

use std::fmt::Display;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, Viewport, World2D, World3D,
};
use godot::meta::{GodotType, PackedElement};
use godot::prelude::*;

use super::{cast, live};
use crate::engine;

pub trait Dimension: Copy + Default + 'static {
    type Node: Inherits<Node> + Inherits<Object> + godot::obj::Bounds<Declarer = EngineDeclared>;
    type Vector: Copy
        + Default
        + Display
        + PartialEq
        + GodotType
        + ToGodot
        + FromGodot
        + PackedElement;
    type SpaceState: GodotClass;
    type RayQuery: Inherits<Object>;

    const IS_3D: bool;
    /// The end of a class's name.
    const SUFFIX: &str = if Self::IS_3D { "3D" } else { "2D" };
    const NODE_CLASS: &str = if Self::IS_3D { "Node3D" } else { "Node2D" };
    /// The unit of length, for the inspector.
    const UNIT: &str = if Self::IS_3D { "m" } else { "px" };

    fn to_core(vector: Self::Vector) -> Vec3;
    fn from_core(vector: Vec3) -> Self::Vector;

    /// The node with this id, if it is of this dimension and was not freed.
    fn node(id: InstanceId) -> Option<Gd<Self::Node>>;

    /// The global transform of a node inside the tree, in the core's axes. `None` once it is freed.
    fn transform(node: &Gd<Self::Node>) -> Option<Affine3A>;

    /// Sets the global transform. Unless it `has_turned`, only its position is new. A script may
    /// run, on a notification.
    fn set_transform(node: &Gd<Self::Node>, transform: &Affine3A, has_turned: bool);

    /// The physics id of a body or an area.
    fn rid(node: &Gd<Node>) -> Option<Rid>;

    fn world(viewport: &Gd<Viewport>) -> Option<InstanceId>;
    fn space_state(world: World) -> Option<Gd<Self::SpaceState>>;
    fn new_ray_query() -> Gd<Self::RayQuery>;

    /// Use [`super::Ray`].
    fn cast_ray(
        space: &Gd<Self::SpaceState>,
        query: &mut Gd<Self::RayQuery>,
        ends: [Vec3; 2],
        from_inside: bool,
        hit: &mut VarDictionary,
    );

    fn pick<T>(in_2d: T, in_3d: T) -> T {
        if Self::IS_3D { in_3d } else { in_2d }
    }

    /// The global position of a node inside the tree. It is NaN once the node is freed.
    #[inline]
    fn position(node: &Gd<Self::Node>) -> Vec3 {
        Self::transform(node).map_or(Vec3::NAN, |transform| transform.translation.into())
    }

    /// Whether `node` is of this dimension's `class`, such as `CharacterBody`.
    fn is_class(node: &Gd<Node>, class: &str) -> bool {
        node.is_class(&[class, Self::SUFFIX].concat())
    }

    fn points(points: impl IntoIterator<Item = Vec3>) -> PackedArray<Self::Vector> {
        points.into_iter().map(Self::from_core).collect()
    }
}

type EngineDeclared = godot::obj::bounds::DeclEngine;

#[derive(Clone, Copy, Default)]
pub struct Dim2;

#[derive(Clone, Copy, Default)]
pub struct Dim3;

/// A World2D or a World3D. Nodes in different worlds know nothing of each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct World(pub InstanceId);

impl World {
    /// `None` outside the tree.
    pub fn of<D: Dimension>(node: &Gd<impl Inherits<Node>>) -> Option<Self> {
        Self::of_viewport::<D>(engine::status(node)?.viewport)
    }

    pub fn of_viewport<D: Dimension>(viewport: InstanceId) -> Option<Self> {
        D::world(&live(viewport)?).map(Self)
    }
}

/// The global position of a Node2D or a Node3D inside the tree, for classes that serve both.
pub fn position_of(node: &Gd<Node>) -> Option<Vec3> {
    engine::status(node)?;
    let id = node.instance_id_unchecked();
    let in_3d = Dim3::node(id).map(|node| Dim3::position(&node));
    in_3d.or_else(|| Dim2::node(id).map(|node| Dim2::position(&node)))
}

impl Dimension for Dim2 {
    type Node = Node2D;
    type Vector = Vector2;
    type SpaceState = PhysicsDirectSpaceState2D;
    type RayQuery = PhysicsRayQueryParameters2D;

    const IS_3D: bool = false;

    #[inline]
    fn to_core(vector: Vector2) -> Vec3 {
        Vec3::new(vector.x, 0.0, vector.y)
    }

    #[inline]
    fn from_core(vector: Vec3) -> Vector2 {
        Vector2::new(vector.x, vector.z)
    }

    #[inline]
    fn node(id: InstanceId) -> Option<Gd<Node2D>> {
        engine::node_2d(id)
    }

    #[inline]
    fn transform(node: &Gd<Node2D>) -> Option<Affine3A> {
        let Transform2D { a, b, origin } = engine::global_transform_2d(node)?;
        let [x, z, origin] = [a, b, origin].map(|vector| Self::to_core(vector).into());
        Some(Affine3A::from_cols(x, Vec3A::Y, z, origin))
    }

    #[inline]
    fn set_transform(node: &Gd<Node2D>, transform: &Affine3A, has_turned: bool) {
        let [a, b, origin] = [transform.x_axis, transform.z_axis, transform.translation]
            .map(|vector| Self::from_core(vector.into()));
        match has_turned {
            true => engine::set_global_transform_2d(node, Transform2D { a, b, origin }),
            // A whole transform would turn a sprite's `scale.x = -1` into a rotation.
            false => engine::set_global_position_2d(node, origin),
        }
    }

    fn rid(node: &Gd<Node>) -> Option<Rid> {
        Some(cast::<CollisionObject2D>(node)?.get_rid())
    }

    fn world(viewport: &Gd<Viewport>) -> Option<InstanceId> {
        Some(viewport.find_world_2d()?.instance_id())
    }

    fn space_state(world: World) -> Option<Gd<Self::SpaceState>> {
        live::<World2D>(world.0)?.get_direct_space_state()
    }

    fn new_ray_query() -> Gd<Self::RayQuery> {
        Self::RayQuery::new_gd()
    }

    #[inline]
    fn cast_ray(
        space: &Gd<Self::SpaceState>,
        query: &mut Gd<Self::RayQuery>,
        ends: [Vec3; 2],
        from_inside: bool,
        hit: &mut VarDictionary,
    ) {
        engine::cast_ray_2d(space, query, ends.map(Self::from_core), from_inside, hit);
    }
}

impl Dimension for Dim3 {
    type Node = Node3D;
    type Vector = Vector3;
    type SpaceState = PhysicsDirectSpaceState3D;
    type RayQuery = PhysicsRayQueryParameters3D;

    const IS_3D: bool = true;

    #[inline]
    fn to_core(vector: Vector3) -> Vec3 {
        Vec3::new(vector.x, vector.y, vector.z)
    }

    #[inline]
    fn from_core(vector: Vec3) -> Vector3 {
        Vector3::new(vector.x, vector.y, vector.z)
    }

    #[inline]
    fn node(id: InstanceId) -> Option<Gd<Node3D>> {
        engine::node_3d(id)
    }

    #[inline]
    fn transform(node: &Gd<Node3D>) -> Option<Affine3A> {
        let transform = engine::global_transform_3d(node)?;
        let [x, y, z] = &transform.basis.rows;
        let wide = |vector: &Vector3| Vec3A::new(vector.x, vector.y, vector.z);
        // `Basis::to_cols` goes through memory, and stalls the processor.
        Some(Affine3A {
            matrix3: Mat3A::from_cols(wide(x), wide(y), wide(z)).transpose(),
            translation: wide(&transform.origin),
        })
    }

    #[inline]
    fn set_transform(node: &Gd<Node3D>, transform: &Affine3A, _: bool) {
        let narrow = |vector: Vec3A| Self::from_core(vector.into());
        let rows = transform.matrix3.transpose();
        let basis = Basis::from_rows(
            narrow(rows.x_axis),
            narrow(rows.y_axis),
            narrow(rows.z_axis),
        );
        engine::set_global_transform_3d(
            node,
            Transform3D::new(basis, narrow(transform.translation)),
        );
    }

    fn rid(node: &Gd<Node>) -> Option<Rid> {
        Some(cast::<CollisionObject3D>(node)?.get_rid())
    }

    fn world(viewport: &Gd<Viewport>) -> Option<InstanceId> {
        Some(viewport.find_world_3d()?.instance_id())
    }

    fn space_state(world: World) -> Option<Gd<Self::SpaceState>> {
        live::<World3D>(world.0)?.get_direct_space_state()
    }

    fn new_ray_query() -> Gd<Self::RayQuery> {
        Self::RayQuery::new_gd()
    }

    #[inline]
    fn cast_ray(
        space: &Gd<Self::SpaceState>,
        query: &mut Gd<Self::RayQuery>,
        ends: [Vec3; 2],
        from_inside: bool,
        hit: &mut VarDictionary,
    ) {
        engine::cast_ray_3d(space, query, ends.map(Self::from_core), from_inside, hit);
    }
}
