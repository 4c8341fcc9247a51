//! Asking the physics world what a shape overlaps.

use std::array::from_fn;

use glam::{Affine3A, Mat3A, Vec3};
use godot::classes::physics_server_2d::BodyState as BodyState2D;
use godot::classes::physics_server_3d::BodyState as BodyState3D;
use godot::classes::{
    Area2D, Area3D, BoxShape3D, PhysicalBone2D, PhysicalBone3D, PhysicsBody2D, PhysicsBody3D,
    PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsServer2D, PhysicsServer3D,
    PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D, RectangleShape2D,
};
use godot::prelude::*;

use crate::scene::{self, Dim2, Dim3, Dimension, Physics, World, cast};
use crate::senses::shapes::{pose_2d, pose_3d};

/// How many overlaps are asked for at a time.
const BATCH: usize = 64;
const MOST_IGNORED: usize = 16;

/// A body or an area. Tiles have many bodies for one node.
#[derive(Clone, Copy, PartialEq)]
pub struct Collider {
    pub rid: Rid,
    pub node: InstanceId,
}

/// The boxes that are asked with. Each keeps its size, since changing that rebuilds the engine's shape.
#[derive(Clone, Copy)]
pub enum Probe {
    Near,
    Wide,
}

/// One physics world, for the length of a tick.
pub struct Space<D: Dimension> {
    physics: Physics<D>,
    query: Query,
    keys: [Variant; 2],
    /// By [`Probe`], each box's shape and size.
    boxes: [(Rid, Vec3); 2],
    /// The shape and the mask that `query` has.
    terms: Option<(Rid, u32)>,
    ignored: Vec<Rid>,
}

enum Query {
    In2D(
        Gd<PhysicsDirectSpaceState2D>,
        Gd<PhysicsShapeQueryParameters2D>,
        [Gd<RectangleShape2D>; 2],
    ),
    In3D(
        Gd<PhysicsDirectSpaceState3D>,
        Gd<PhysicsShapeQueryParameters3D>,
        [Gd<BoxShape3D>; 2],
    ),
}

impl<D: Dimension> Space<D> {
    pub fn of(world: World) -> Option<Self> {
        let physics = Physics::<D>::of(Some(world)).ok()?;
        let state = physics.state().instance_id();
        let query = if D::IS_3D {
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_collide_with_areas(true);
            Query::In3D(
                scene::live(state)?,
                query,
                from_fn(|_| BoxShape3D::new_gd()),
            )
        } else {
            let mut query = PhysicsShapeQueryParameters2D::new_gd();
            query.set_collide_with_areas(true);
            Query::In2D(
                scene::live(state)?,
                query,
                from_fn(|_| RectangleShape2D::new_gd()),
            )
        };
        Some(Self {
            physics,
            query,
            keys: ["rid", "collider_id"].map(|key| key.to_variant()),
            boxes: [(Rid::Invalid, Vec3::NAN); 2],
            terms: None,
            ignored: Vec::new(),
        })
    }

    /// Leaves a body out of the answers, which saves testing its shapes.
    pub fn ignore(&mut self, body: Rid) {
        if self.ignored.len() < MOST_IGNORED && !self.ignored.contains(&body) {
            self.ignored.push(body);
            self.exclude(&[]);
        }
    }

    pub fn in_box(&mut self, probe: Probe, size: Vec3, pose: Affine3A, mask: u32) -> Vec<Collider> {
        // A size a hair too large does no harm, and boxes of one kind differ only by rounding.
        let (size, nth) = ((size * 16.0 + 0.25).ceil() / 16.0, probe as usize);
        if self.boxes[nth].1 != size {
            let shape = match &mut self.query {
                Query::In2D(.., shapes) => {
                    shapes[nth].set_size(Dim2::from_core(size));
                    shapes[nth].get_rid()
                }
                Query::In3D(.., shapes) => {
                    shapes[nth].set_size(Dim3::from_core(size));
                    shapes[nth].get_rid()
                }
            };
            self.boxes[nth] = (shape, size);
            self.physics.apply_changes();
        }
        self.in_shape(self.boxes[nth].0, pose, mask)
    }

    pub fn in_shape(&mut self, shape: Rid, pose: Affine3A, mask: u32) -> Vec<Collider> {
        if self.terms.replace((shape, mask)) != Some((shape, mask)) {
            match &mut self.query {
                Query::In2D(_, query, _) => {
                    query.set_shape_rid(shape);
                    query.set_collision_mask(mask);
                }
                Query::In3D(_, query, _) => {
                    query.set_shape_rid(shape);
                    query.set_collision_mask(mask);
                }
            }
        }
        let (mut found, mut passed) = (Vec::new(), Vec::new());
        loop {
            let (overlaps, known) = (self.ask(pose), passed.len());
            for overlap in overlaps.iter_shared() {
                let [rid, id] = (self.keys.each_ref()).map(|key| overlap.get_or_nil(key));
                let rid = rid.try_to::<Rid>().unwrap_or(Rid::Invalid);
                if !passed[known..].contains(&rid) {
                    passed.push(rid);
                    let node = id.try_to().ok().and_then(InstanceId::try_from_i64);
                    found.extend(node.map(|node| Collider { rid, node }));
                }
            }
            if overlaps.len() < BATCH {
                (known > 0).then(|| self.exclude(&[]));
                return found;
            }
            self.exclude(&passed);
        }
    }

    fn exclude(&mut self, passed: &[Rid]) {
        let all = Array::from_iter(self.ignored.iter().chain(passed).copied());
        match &mut self.query {
            Query::In2D(_, query, _) => query.set_exclude(&all),
            Query::In3D(_, query, _) => query.set_exclude(&all),
        }
    }

    fn ask(&mut self, pose: Affine3A) -> Array<VarDictionary> {
        let columns = [pose.x_axis, pose.y_axis, pose.z_axis, pose.translation].map(Vec3::from);
        match &mut self.query {
            Query::In2D(state, query, _) => {
                let [a, _, b, origin] = columns.map(Dim2::from_core);
                query.set_transform(Transform2D { a, b, origin });
                state
                    .intersect_shape_ex(&*query)
                    .max_results(BATCH as i32)
                    .done()
            }
            Query::In3D(state, query, _) => {
                let [a, b, c, origin] = columns.map(Dim3::from_core);
                query.set_transform(Transform3D::from_cols(a, b, c, origin));
                state
                    .intersect_shape_ex(&*query)
                    .max_results(BATCH as i32)
                    .done()
            }
        }
    }
}

/// Takes a place beside a collider's node to the same place beside its body in the physics world,
/// which learns of a move up to a step late.
pub fn lag_of<D: Dimension>(node: &Gd<Node>) -> Affine3A {
    let poses = || Some([physics_pose(node)?, D::transform(&cast(node)?)?]);
    let Some([then, now]) = node.is_inside_tree().then(poses).flatten() else {
        return Affine3A::IDENTITY;
    };
    // The 3D engines change a scale that they cannot handle.
    let [then, now] = [then, now].map(|pose| D::pick(pose, rescaled(pose, |_| Vec3::ONE)));
    let lag = then * now.inverse();
    match lag.is_finite() && !then.abs_diff_eq(now, 1e-4) {
        true => lag,
        false => Affine3A::IDENTITY,
    }
}

fn physics_pose(node: &Gd<Node>) -> Option<Affine3A> {
    match_class! { node.clone(),
        // A bone's body is not where its node is.
        _ @ PhysicalBone2D => None,
        _ @ PhysicalBone3D => None,
        it @ PhysicsBody2D => {
            let pose = PhysicsServer2D::singleton().body_get_state(it.get_rid(), BodyState2D::TRANSFORM);
            pose.try_to().ok().map(pose_2d)
        },
        it @ PhysicsBody3D => {
            let pose = PhysicsServer3D::singleton().body_get_state(it.get_rid(), BodyState3D::TRANSFORM);
            pose.try_to().ok().map(pose_3d)
        },
        it @ Area2D => Some(pose_2d(PhysicsServer2D::singleton().area_get_transform(it.get_rid()))),
        it @ Area3D => Some(pose_3d(PhysicsServer3D::singleton().area_get_transform(it.get_rid()))),
        _ => None,
    }
}

/// Gives `axes` one scale. Jolt does the same to an area, but warns on every query that needs it.
pub fn kept_round(pose: Affine3A, axes: Vec3) -> Affine3A {
    if axes == Vec3::ZERO {
        return pose;
    }
    rescaled(pose, |scale| {
        axes * scale.dot(axes) / axes.element_sum() + (1.0 - axes) * scale
    })
}

fn rescaled(pose: Affine3A, change: impl FnOnce(Vec3) -> Vec3) -> Affine3A {
    let scale = Vec3::from([pose.x_axis, pose.y_axis, pose.z_axis].map(|axis| axis.length()));
    Affine3A {
        matrix3: pose.matrix3 * Mat3A::from_diagonal(change(scale) / scale),
        ..pose
    }
}
