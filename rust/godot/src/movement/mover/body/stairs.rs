//! Taking a CharacterBody3D up and down steps, which `move_and_slide` treats as walls and cliffs.

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{CharacterBody3D, KinematicCollision3D};
use godot::prelude::*;
use wits_core::movement::Shape;
use wits_core::nav::passage::Probe;

use super::LevelProbe;
use super::walker::{LedgeContact, is_present};
use crate::scene::{self, Dim3, Dimension};

/// Heights that physics has measured are off by about this much.
const TOLERANCE: f32 = 0.015;
/// How far it is lifted beyond the top of a step, to get over an edge that slopes.
const SPARE_LIFT: f32 = 0.05;
/// How far behind its face the top of a step is looked for. The second is for a bevelled edge.
const DEPTHS: [f32; 2] = [0.03, 0.12];
/// A round shape touches the edge of a step at up to this angle, and still stands on it.
const STEEPEST_EDGE: f32 = 88.0_f32.to_radians();

/// A baked mesh rounds heights, and so leads over ledges up to this much higher than it should.
const MESH_ROUNDING: f32 = 0.4;
/// Along the side of a ramp or of stairs, a lower place is looked for at this many spots each way.
const SIDE_SPOTS: u8 = 10;
const SIDE_SPACING: f32 = 0.15;
/// The cosine of the angle within which it walks against a wall, and not along it.
const HEAD_ON: f32 = 0.35;

/// Where the body has touched something.
#[derive(Clone, Copy)]
struct Contact {
    point: Vec3,
    normal: Vec3,
}

impl Contact {
    /// The direction away from it, over the ground.
    fn outward(self) -> Vec3 {
        self.normal.with_y(0.0).normalize_or_zero()
    }

    fn of(collision: &Gd<KinematicCollision3D>, index: i32) -> Self {
        Self {
            point: Dim3::to_core(collision.get_position_ex().collision_index(index).done()),
            normal: Dim3::to_core(collision.get_normal_ex().collision_index(index).done()),
        }
    }
}

pub(super) struct Stairs<'a> {
    body: &'a mut Gd<CharacterBody3D>,
    shape: Shape,
    step_height: f32,
    /// The least `y` of a floor's normal.
    flatness: f32,
}

impl<'a> Stairs<'a> {
    pub fn new(body: &'a mut Gd<CharacterBody3D>, shape: Shape, step_height: f32) -> Self {
        Self {
            flatness: (body.get_floor_max_angle() + 0.01).cos(),
            body,
            shape,
            step_height,
        }
    }

    /// Finishes a slide that began on the floor at `start`. Returns a ledge that is a
    /// little too high for it, and has room on top. A script may run.
    pub fn walk(
        &mut self,
        start: Vec3,
        velocity: Vec3,
        steps_down: bool,
        delta: f32,
    ) -> Option<LedgeContact> {
        let carried = Dim3::to_core(self.body.get_platform_velocity()) * delta;
        let wanted = velocity.with_y(0.0) * delta;
        let left = (start + carried + wanted - self.position()).with_y(0.0);
        let left = left.clamp_length_max(wanted.length());
        let is_held = self.body.is_on_wall() && left.dot(wanted) > wanted.length_squared() * 0.01;
        let walls = if is_held {
            self.walls_against(wanted)
        } else {
            Vec::new()
        };
        let feet = self.position().y + self.shape.feet();
        let mut ledge = None;
        for wall in walls {
            let Some(mut probe) = LevelProbe::new(self.body, self.shape) else {
                break;
            };
            // Most walls are high, and this is all that they cost.
            let Some(top) = top_behind(&mut probe, wall, feet, self.step_height + MESH_ROUNDING)
            else {
                continue;
            };
            let place = match self.top_of_step(&mut probe, wall, feet, true) {
                Some(top) => self.place_above(top - feet, left),
                None if wall.outward().dot(wanted) > -HEAD_ON * wanted.length() => None,
                None => {
                    let has_room = self.place_above(top - feet, left).is_some();
                    ledge = ledge.or(has_room.then_some(LedgeContact {
                        height: top - feet,
                        point: wall.point.with_y(top),
                        outward: wall.outward().xz(),
                    }));
                    self.place_aside(&mut probe, wall, wanted, wanted - left)
                }
            };
            if let Some(place) = place {
                self.stand_at(place, velocity);
                return None;
            }
        }
        if steps_down
            && !self.body.is_on_floor()
            && let Some(place) = self.place_below(wanted.length())
        {
            self.stand_at(place, velocity);
        }
        ledge
    }

    fn position(&self) -> Vec3 {
        Dim3::to_core(self.body.get_global_position())
    }

    /// Where the motion that is `left` ends, if the body is first lifted over something this `high`.
    fn place_above(&mut self, high: f32, left: Vec3) -> Option<Vec3> {
        let start = self.position();
        let (raised, _) = self.test(start, Vec3::Y * (high + SPARE_LIFT));
        let (ahead, _) = self.test(raised, left);
        if (ahead - raised).dot(left) < left.length_squared() * 0.1 {
            return None;
        }
        let (end, floor) = self.test(ahead, Vec3::Y * (start.y - ahead.y - TOLERANCE));
        floor.map(|_| end)
    }

    /// Where it gets in this tick along a `wall` whose top comes down to a step nearby. The slide
    /// has `moved` it already.
    fn place_aside(
        &mut self,
        probe: &mut LevelProbe,
        wall: Contact,
        wanted: Vec3,
        moved: Vec3,
    ) -> Option<Vec3> {
        let (start, along) = (self.position(), wall.outward().cross(Vec3::Y));
        let feet = start.y + self.shape.feet();
        let distances = (1..=SIDE_SPOTS).map(|spot| f32::from(spot) * SIDE_SPACING);
        let way = distances
            .flat_map(|it| [along * it, along * -it])
            .find(|way| {
                let there = Contact {
                    point: wall.point + *way,
                    ..wall
                };
                let before = (start + *way).with_y(feet + self.step_height);
                self.top_of_step(probe, there, feet, true).is_some()
                    && probe.floor(before, self.step_height * 2.0).is_some()
            });
        let side = way?.normalize();
        let (end, _) = self.test(start, side * (wanted.length() - moved.dot(side)));
        Some(end)
    }

    /// Where it stands on the next step down, or on a slope that it has run off.
    fn place_below(&mut self, stride: f32) -> Option<Vec3> {
        let depth = self.step_height + TOLERANCE + stride.min(self.step_height);
        let (end, contact) = self.test(self.position(), Vec3::NEG_Y * depth);
        let contact = contact?;
        let feet = end.y + self.shape.feet();
        let holds = contact.normal.y >= self.flatness
            || (LevelProbe::new(self.body, self.shape))
                .and_then(|mut probe| self.top_of_step(&mut probe, contact, feet, false))
                .is_some();
        holds.then_some(end)
    }

    /// What the last slide has met head-on, other than characters.
    fn walls_against(&mut self, wanted: Vec3) -> Vec<Contact> {
        let mut walls = Vec::<Contact>::new();
        for slide in 0..self.body.get_slide_collision_count() {
            let Some(collision) = self.body.get_slide_collision(slide) else {
                continue;
            };
            for index in 0..collision.get_collision_count() {
                let wall = Contact::of(&collision, index);
                let collider = collision.get_collider_id_ex().collision_index(index).done();
                let is_character = || {
                    let id = InstanceId::try_from_i64(collider.cast_signed());
                    id.and_then(scene::live::<CharacterBody3D>).is_some()
                };
                let is_new = !walls.iter().any(|it| it.normal.dot(wall.normal) > 0.999);
                let is_wall = wall.normal.y < self.flatness && wall.normal.dot(wanted) < 0.0;
                if is_wall && is_new && !is_character() {
                    walls.push(wall);
                }
            }
        }
        walls
    }

    /// The height of the floor behind `contact`, if that is the face or the edge of a step. One who
    /// `climbs` needs no floor before the step.
    fn top_of_step(
        &self,
        probe: &mut LevelProbe,
        contact: Contact,
        feet: f32,
        climbs: bool,
    ) -> Option<f32> {
        let outward = contact.outward();
        let step = self.step_height + TOLERANCE;
        // Between two stairs, a round shape hangs lower than the one that it stands on.
        let highest = feet + step + self.shape.radius() * 0.3;
        DEPTHS.into_iter().find_map(|depth| {
            let behind = (contact.point - outward * depth).with_y(highest + depth);
            let floor = probe.floor(behind, behind.y - feet - 0.002)?;
            let top = floor.height + (floor.slope(outward.xz()) * depth).min(0.0);
            let before = (contact.point + outward * DEPTHS[1]).with_y(top + TOLERANCE);
            let is_step = (climbs && top - feet <= step)
                || (top <= highest && probe.floor(before, step + TOLERANCE).is_some());
            is_step.then_some(floor.height)
        })
    }

    /// Where a motion from `from` would end, and what would stop it.
    fn test(&mut self, from: Vec3, motion: Vec3) -> (Vec3, Option<Contact>) {
        let collision = KinematicCollision3D::new_gd();
        let pose = Transform3D::new(self.body.get_global_basis(), Dim3::from_core(from));
        let margin = self.body.get_safe_margin();
        let test = self.body.test_move_ex(pose, Dim3::from_core(motion));
        match test.collision(&collision).safe_margin(margin).done() {
            true => {
                // The engine also pushes it out sideways, which would make it creep off an edge.
                let travel = Dim3::to_core(collision.get_travel());
                let travel = match motion.xz() == glam::Vec2::ZERO {
                    true => Vec3::Y * travel.y,
                    false => travel,
                };
                (from + travel, Some(Contact::of(&collision, 0)))
            }
            false => (from + motion, None),
        }
    }

    /// Afterwards the body's own `is_on_floor` and `velocity` tell of an unbroken walk.
    fn stand_at(&mut self, place: Vec3, velocity: Vec3) {
        let body = &mut *self.body;
        body.set_global_position(Dim3::from_core(place));
        if !is_present(body) {
            return;
        }
        body.set_velocity(Dim3::from_core(velocity.with_y(0.0)));
        if !body.is_on_floor() {
            let (angle, length) = (body.get_floor_max_angle(), body.get_floor_snap_length());
            body.set_floor_max_angle(STEEPEST_EDGE);
            body.set_floor_snap_length(length.max(SPARE_LIFT));
            body.apply_floor_snap();
            if body.is_instance_valid() {
                body.set_floor_max_angle(angle);
                body.set_floor_snap_length(length);
            }
        }
    }
}

/// The height of the floor behind a `wall`, if that is at most `most` above the feet.
fn top_behind(probe: &mut LevelProbe, wall: Contact, feet: f32, most: f32) -> Option<f32> {
    DEPTHS.into_iter().find_map(|depth| {
        let behind = (wall.point - wall.outward() * depth).with_y(feet + most);
        Some(probe.floor(behind, most - 0.002)?.height)
    })
}
