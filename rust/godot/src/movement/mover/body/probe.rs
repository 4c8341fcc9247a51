//! Asking physics where a CharacterBody3D could stand and pass.

use glam::Vec3;
use godot::classes::{
    CharacterBody3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D,
    RigidBody3D,
};
use godot::prelude::*;
use wits_core::movement::Shape;
use wits_core::nav::passage::{Floor, Probe};

use crate::scene::{self, Dim3, Dimension, Physics, Ray, World, agent};

/// A sweep that has to pass more bodies than this counts as stopped.
const MOST_PASSED: usize = 256;

pub struct LevelProbe {
    body: Gd<CharacterBody3D>,
    physics: Physics<Dim3>,
    ray: Ray<Dim3>,
    shape: Shape,
    sweeper: Option<Sweeper>,
    /// Whether sweeps also meet the player and loose things. They never meet other movers.
    pub meets_loose_bodies: bool,
    /// Its rays and sweeps so far, each sweep counting as several rays.
    pub work: u32,
}

struct Sweeper {
    parameters: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    passed: Array<Rid>,
}

impl LevelProbe {
    pub fn new(body: &Gd<CharacterBody3D>, shape: Shape) -> Option<Self> {
        Some(Self {
            physics: Physics::of(World::of::<Dim3>(body)).ok()?,
            ray: Ray::new(body.get_collision_mask(), Some(body.get_rid())),
            body: body.clone(),
            shape,
            sweeper: None,
            meets_loose_bodies: false,
            work: 0,
        })
    }
}

impl Probe for LevelProbe {
    fn floor(&mut self, from: Vec3, depth: f32) -> Option<Floor> {
        self.work += 1;
        let ends = [from, from - Vec3::Y * depth];
        (self.ray).trace(&mut self.physics, ends, |_, _, collider| is_loose(collider))?;
        let floor = Floor {
            height: self.physics.hit_position()?.y,
            normal: self.physics.hit_normal()?,
        };
        (floor.normal.y >= (self.body.get_floor_max_angle() + 0.01).cos().max(0.01))
            .then_some(floor)
    }

    fn sweep(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let sweeper = self.sweeper.get_or_insert_with(|| Sweeper {
            parameters: PhysicsTestMotionParameters3D::new_gd(),
            result: PhysicsTestMotionResult3D::new_gd(),
            passed: Array::new(),
        });
        let (basis, offset) = (self.body.get_global_basis(), self.shape.offset());
        let to_feet = basis.orthonormalized() * Vector3::new(offset.x, self.shape.feet(), offset.y);
        let Sweeper {
            parameters,
            result,
            passed,
        } = sweeper;
        parameters.set_from(Transform3D::new(basis, Dim3::from_core(from) - to_feet));
        parameters.set_motion(Dim3::from_core(to - from));
        while passed.len() < MOST_PASSED {
            self.work += 4;
            let mut server = PhysicsServer3D::singleton();
            let test = server.body_test_motion_ex(self.body.get_rid(), &*parameters);
            if !test.result(&*result).done() {
                return None;
            }
            let collider = result.get_collider_id().cast_signed();
            let is_mover = || scene::node_with(collider).is_some_and(|it| agent::is_driven(&it));
            if !is_loose(collider) || (self.meets_loose_bodies && !is_mover()) {
                return Some(from + Dim3::to_core(result.get_travel()));
            }
            passed.push(result.get_collider_rid());
            parameters.set_exclude_bodies(&*passed);
        }
        Some(from)
    }
}

/// Whether a collider is a character or a rigid body, and so no part of the level.
fn is_loose(collider: i64) -> bool {
    scene::node_with(collider).is_some_and(|node| {
        scene::cast::<CharacterBody3D>(&node).is_some()
            || scene::cast::<RigidBody3D>(&node).is_some_and(|it| !it.is_freeze_enabled())
    })
}
