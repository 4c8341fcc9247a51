//! Letting a body that jumps pass through other movers.
//!
//! Two who jump one gap from both sides stand on each other's landing, and a bump in the air ends in
//! the pit.

use glam::Vec3;
use godot::classes::{CharacterBody3D, KinematicCollision3D, PhysicsServer3D};
use godot::prelude::*;
use wits_core::movement::Motion;

use crate::movement::mover::Mover;
use crate::movement::mover::body::{Body, Gait};
use crate::scene::{self, Dim3, Dimension, agent};

/// The most that it begins to pass in one tick.
const MOST_NEW: usize = 8;
/// Seconds after a jump at which bodies that still overlap are left to physics.
const LONGEST_OVERLAP: f32 = 1.0;

#[derive(Default)]
pub(super) struct Passing {
    /// Each pair is its own body and another. A physics id outlasts its node.
    pairs: Vec<[(InstanceId, Rid); 2]>,
    /// Two bodies this far apart do not overlap.
    apart: f32,
    since_jump: f32,
}

impl Passing {
    pub fn is_active(&self) -> bool {
        !self.pairs.is_empty()
    }

    pub fn end(&mut self) {
        self.pairs.drain(..).for_each(collide_again);
    }

    pub fn end_where_apart(&mut self, delta: f32) {
        self.since_jump += delta;
        let (is_late, apart) = (self.since_jump > LONGEST_OVERLAP, self.apart);
        let is_over = |pair: &mut [(InstanceId, Rid); 2]| {
            let [own, other] = pair.map(|(id, _)| scene::position_of(&scene::live(id)?));
            is_late || own.zip(other).is_none_or(|(a, b)| a.distance(b) > apart)
        };
        self.pairs.extract_if(.., is_over).for_each(collide_again);
    }
}

fn collide_again([own, other]: [(InstanceId, Rid); 2]) {
    if scene::live::<Node>(own.0).is_some() {
        PhysicsServer3D::singleton().body_remove_collision_exception(own.1, other.1);
    }
}

impl<D: Dimension> Mover<D> {
    /// Makes an exception of each mover's body that this tick's motion would meet.
    pub(super) fn pass_other_movers(
        &self,
        body: &Body<D>,
        motion: &Motion,
        gait: &Gait,
        delta: f32,
    ) {
        let Some(walker) = body.walker() else { return };
        let (mut own, mut passing) = (walker.body.clone(), self.drive.passing.borrow_mut());
        (passing.since_jump, passing.apart) = (0.0, walker.shape.radius() * 2.0);
        let rising = gait.launch.unwrap_or(own.get_velocity().y);
        let way: Vec3 = motion.velocity.with_y(rising) * delta * 1.5;
        let (pose, collision) = (own.get_global_transform(), KinematicCollision3D::new_gd());
        for _ in 0..MOST_NEW {
            let test = own
                .test_move_ex(pose, Dim3::from_core(way))
                .collision(&collision);
            if !test.recovery_as_collision(true).max_collisions(6).done() {
                return;
            }
            let mover = (0..collision.get_collision_count()).find_map(|index| {
                let id = collision.get_collider_id_ex().collision_index(index).done();
                let node = scene::node_with(id.cast_signed()).filter(agent::is_driven)?;
                scene::cast::<CharacterBody3D>(&node)
            });
            let Some(other) = mover else { return };
            let pair = [&own, &other].map(|it| (it.instance_id(), it.get_rid()));
            PhysicsServer3D::singleton().body_add_collision_exception(pair[0].1, pair[1].1);
            passing.pairs.push(pair);
        }
    }
}
