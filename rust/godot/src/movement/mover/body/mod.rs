//! The node that a mover moves: one read and one write in each tick.

mod flip;
mod probe;
mod room;
mod shape;
mod stairs;
mod walker;

use glam::{Affine3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use godot::classes::character_body_2d::MotionMode as MotionMode2D;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;
use wits_core::movement::{Motion, Shape};

pub use flip::has_something_to_flip;
pub use probe::LevelProbe;
pub use room::Room;
pub use walker::{Encounter, Gait, Walker};

use crate::scene::{self, Dim2, Dim3, Dimension, check};

pub struct Body<D: Dimension> {
    node: Gd<D::Node>,
    /// The global transform, as it was read in this tick.
    transform: Affine3A,
    /// See [`Shape::offset`].
    offset: Vec2,
    /// It is boxed to keep the plain nodes of a horde small.
    character: Option<Box<Character>>,
}

enum Character {
    In2D(Gd<CharacterBody2D>),
    In3D(Walker),
}

impl<D: Dimension> Body<D> {
    /// `None` for a node that has no transform of this dimension.
    pub fn new(node: &Gd<Node>) -> Option<Self> {
        let in_2d = scene::cast(node).map(Character::In2D);
        Some(Self {
            node: scene::cast(node)?,
            transform: Affine3A::IDENTITY,
            offset: Vec2::ZERO,
            character: in_2d
                .or_else(|| scene::cast(node).map(Walker::new).map(Character::In3D))
                .map(Box::new),
        })
    }

    #[inline]
    pub fn prefetch(&self) {
        crate::engine::prefetch_object(self.node.instance_id_unchecked());
    }

    /// Its id, if it is a character body.
    pub fn character(&self) -> Option<InstanceId> {
        self.character
            .as_ref()
            .map(|_| self.node.instance_id_unchecked())
    }

    /// Reads its collision shapes, which is slow.
    pub fn read_shape(&mut self) -> Shape {
        let shape = shape::shape_of(&self.node.clone().upcast());
        self.offset = shape.offset();
        if let Some(Character::In3D(walker)) = self.character.as_deref_mut() {
            walker.shape = shape;
        }
        shape
    }

    /// Whether its collision shapes matter to its way.
    #[inline]
    pub fn has_shape(&self) -> bool {
        self.character.is_some() || self.offset != Vec2::ZERO
    }

    /// From its origin to the middle of its shape, over the ground.
    #[inline]
    pub fn offset(&self) -> Vec3 {
        if self.offset == Vec2::ZERO {
            return Vec3::ZERO;
        }
        let [x, z] = [self.transform.x_axis, self.transform.z_axis].map(Vec3A::normalize_or_zero);
        Vec3::from(x * self.offset.x + z * self.offset.y).with_y(0.0)
    }

    /// Where its usual front pointed when it was last read.
    pub fn front(&self) -> Vec2 {
        D::pick(self.transform.x_axis, -self.transform.z_axis).xz()
    }

    /// A CharacterBody3D that walks on floors.
    #[inline]
    pub fn walker(&self) -> Option<&Walker> {
        match self.character.as_deref()? {
            Character::In3D(walker) => Some(walker).filter(|it| it.is_grounded()),
            Character::In2D(_) => None,
        }
    }

    /// The direction over the ground that is to the right on the screen.
    pub fn screen_right(&self) -> Vec2 {
        let viewport = D::IS_3D.then(|| self.node.upcast_ref::<Node>().get_viewport());
        let camera = viewport.flatten().and_then(|it| it.get_camera_3d());
        let right = camera.map(|camera| camera.get_global_basis().col_a());
        right.map_or(Vec2::X, |right| Vec2::new(right.x, right.z))
    }

    /// A script may run.
    pub fn mirror(&self, is_mirrored: bool) {
        flip::mirror(&self.node.clone().upcast(), is_mirrored);
    }

    /// Where its origin was when it was last read.
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// Whether it is a grounded CharacterBody3D that gravity pulls on and no floor holds.
    #[inline]
    pub fn is_in_air(&self) -> bool {
        self.walker().is_some_and(Walker::is_in_air)
    }

    /// Whether it is a character body whose last slide met `target`, or the body that holds it.
    pub fn has_bumped_into(&self, target: i64) -> bool {
        let Some(character) = &self.character else {
            return false;
        };
        // A static body that holds the target may be the floor.
        let holder = scene::node_with(target).and_then(|target| target.get_parent());
        let holder = holder.filter(|holder| D::is_class(holder, "CharacterBody"));
        let holder = holder.as_ref().map(scene::id_of);
        let mut met = character.last_colliders().into_iter().map(u64::cast_signed);
        met.any(|id| id == target || Some(id) == holder)
    }

    /// Reads the transform, and returns the position unless that is out of bounds.
    #[inline]
    pub fn read(&mut self) -> Option<Vec3> {
        self.transform = D::transform(&self.node)?;
        Some(self.transform.translation.into()).filter(|&position| check::is_in_bounds(position))
    }

    /// Whether it may stay where it is for some ticks: it neither falls nor rides.
    #[inline]
    pub fn can_wait(&self) -> bool {
        self.walker().is_none_or(Walker::stands_on_still_floor)
    }

    /// The physics id of a character body.
    pub fn rid(&self) -> Option<Rid> {
        D::rid(&crate::engine::node(self.character()?)?)
    }

    /// Turns it, and moves it unless it is a character body. A script may run, on a notification.
    #[inline]
    pub fn place(&self, motion: &Motion, delta: f32) {
        self.put(motion, delta, self.character.is_none());
    }

    /// Turns and moves a character body as if it were a plain node. A script may run.
    #[inline]
    pub fn glide(&mut self, motion: &Motion, delta: f32) {
        match self.character.as_deref_mut() {
            Some(Character::In2D(body)) => body.set_velocity(Dim2::from_core(motion.velocity)),
            Some(Character::In3D(it)) => it.body.set_velocity(Dim3::from_core(motion.velocity)),
            None => {}
        }
        self.put(motion, delta, true);
    }

    #[inline]
    fn put(&self, motion: &Motion, delta: f32, may_move: bool) {
        let mut transform = self.transform;
        let axes = &mut transform.matrix3;
        let turn = motion.turn(self.front());
        if let Some(turn) = turn {
            for axis in [&mut axes.x_axis, &mut axes.y_axis, &mut axes.z_axis] {
                let (x, z) = turn.apply(axis.x, axis.z);
                *axis = Vec3A::new(x, axis.y, z);
            }
            // It turns about its shape, which would otherwise swing into walls.
            let offset = self.offset();
            if offset != Vec3::ZERO {
                let (x, z) = turn.apply(offset.x, offset.z);
                transform.translation += Vec3A::new(offset.x - x, 0.0, offset.z - z);
            }
        }
        let moves = may_move && motion.velocity != Vec3::ZERO;
        if moves {
            transform.translation += Vec3A::from(motion.velocity * delta);
        }
        if moves || turn.is_some() {
            D::set_transform(&self.node, &transform, turn.is_some());
        }
    }

    /// Moves a character body, which must be inside the tree. A script may run.
    #[inline]
    pub fn slide(
        &mut self,
        motion: &Motion,
        gait: impl FnOnce() -> Gait,
        delta: f32,
    ) -> Option<Encounter> {
        match self.character.as_deref_mut() {
            Some(Character::In2D(body)) => {
                let ticks = gait().ticks;
                slide_top_down(body, Dim2::from_core(motion.velocity) * ticks);
                if ticks > 1.0 && body.is_instance_valid() {
                    let velocity = body.get_velocity();
                    body.set_velocity(velocity / ticks);
                }
            }
            Some(Character::In3D(walker)) => return walker.slide(motion, gait(), delta),
            None => {}
        }
        None
    }
}

/// Seen from above, nothing is a floor. A body left in Grounded mode would stand on whoever is below
/// it on the screen, and ride along, so it floats for this one move.
fn slide_top_down(body: &mut Gd<CharacterBody2D>, velocity: Vector2) {
    body.set_velocity(velocity);
    if velocity == Vector2::ZERO {
        return;
    }
    if body.get_motion_mode() == MotionMode2D::FLOATING {
        body.move_and_slide();
        return;
    }
    let least_angle = body.get_wall_min_slide_angle();
    body.set_motion_mode(MotionMode2D::FLOATING);
    body.set_wall_min_slide_angle(0.0);
    body.move_and_slide();
    if body.is_instance_valid() {
        body.set_motion_mode(MotionMode2D::GROUNDED);
        body.set_wall_min_slide_angle(least_angle);
    }
}

impl Character {
    fn last_colliders(&self) -> Vec<u64> {
        match self {
            Self::In2D(body) => (0..body.get_slide_collision_count())
                .filter_map(|slide| body.clone().get_slide_collision(slide))
                .map(|slide| slide.get_collider_id())
                .collect(),
            Self::In3D(Walker { body, .. }) => {
                let colliders = |slide: Gd<KinematicCollision3D>| {
                    (0..slide.get_collision_count())
                        .map(move |index| slide.get_collider_id_ex().collision_index(index).done())
                };
                (0..body.get_slide_collision_count())
                    .filter_map(|slide| body.clone().get_slide_collision(slide))
                    .flat_map(colliders)
                    .collect()
            }
        }
    }
}

/// Stops a character body's walk. A grounded one goes on falling.
pub fn release(character: InstanceId) {
    if let Some(mut body) = scene::live::<CharacterBody3D>(character) {
        let fall = body.get_velocity().y * f32::from(is_grounded(&body));
        body.set_velocity(Vector3::UP * fall);
    } else if let Some(mut body) = scene::live::<CharacterBody2D>(character) {
        body.set_velocity(Vector2::ZERO);
    }
}

fn is_grounded(body: &Gd<CharacterBody3D>) -> bool {
    body.get_motion_mode() == MotionMode::GROUNDED
}
