//! Keeping movers apart.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::Index;
use crate::nav::level::Placement;

/// Bodies start to give way at this multiple of the distance at which they touch.
const NOTICE: f32 = 1.3;
/// Bounds the work when a thousand bodies are spawned on one spot.
const MOST_NEIGHBOURS: usize = 12;
/// The share of an overlap that each body undoes in a second.
const FIRMNESS: f32 = 15.0;

/// What a mover's neighbours know of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: Vec3,
    pub velocity: Vec2,
    pub radius: f32,
    /// Where it is going, or went.
    pub goal: Vec2,
    /// Once it has come as near as it can: how many others stand between it and its goal.
    pub place_in_line: Option<u16>,
    pub right_of_way: RightOfWay,
    /// Tells it from the others.
    pub id: u32,
}

impl Body {
    /// This body in the world, if all but its position is in the coordinates of a map.
    pub(super) fn placed(mut self, placement: &Placement) -> Self {
        self.velocity = placement.flat_to_world(self.velocity);
        self.right_of_way.direction = placement.flat_to_world(self.right_of_way.direction);
        if self.goal.is_finite() {
            self.goal = (placement.to_world(Vec3::new(self.goal.x, 0.0, self.goal.y))).xz();
        }
        self
    }
}

/// A jammed mover's right of way. Those in front of it make room, and pass it on to those
/// in front of them, so that the oldest right of way in a jam always gets through.
#[derive(Clone, Copy, Debug, Default)]
pub struct RightOfWay {
    /// It is counted in seconds. At 0 the mover has no right of way.
    pub age: f32,
    pub direction: Vec2,
}

/// The answer of [`Crowd::steer`].
#[derive(Default)]
pub(super) struct Steering {
    /// The wanted velocity, bent around the neighbours.
    pub velocity: Vec2,
    /// The velocity that undoes overlaps.
    pub push: Vec2,
    /// The best place in line among those in the way who wait at the same goal.
    pub ahead: Option<u16>,
    /// The oldest right of way that it is in the way of, with the direction in which to make room.
    pub make_room: RightOfWay,
}

impl Steering {
    #[inline]
    pub fn turned_to_map(mut self, placement: &Placement) -> Self {
        for way in [
            &mut self.velocity,
            &mut self.push,
            &mut self.make_room.direction,
        ] {
            *way = placement.flat_to_map(*way);
        }
        self
    }
}

/// The bodies of one world, indexed anew in each tick.
#[derive(Default)]
pub struct Crowd {
    added: Vec<Body>,
    bodies: Vec<Body>,
    index: Index,
    largest_radius: f32,
}

impl Crowd {
    pub fn add(&mut self, body: Body) {
        self.added.push(body);
    }

    /// Replaces the indexed bodies with those added since the last call.
    pub fn index(&mut self) {
        std::mem::swap(&mut self.added, &mut self.bodies);
        self.added.clear();
        // Steering depends on the order of neighbours. Within a cell, the last added comes first.
        self.bodies.reverse();
        self.largest_radius = self
            .bodies
            .iter()
            .map(|body| body.radius)
            .fold(0.0, f32::max);
        let points = self.bodies.iter().map(|body| body.position);
        self.index
            .rebuild_in_cells(points, 2.0 * self.largest_radius * NOTICE);
    }

    fn each_neighbour(&self, me: &Body, visit: impl FnMut(&Body)) {
        let radius = (me.radius + self.largest_radius) * NOTICE;
        let (mut found, mut count) = ([0; MOST_NEIGHBOURS], 0);
        self.index.around(me.position.xz(), radius, |number| {
            let other = &self.bodies[number];
            let reach = (me.radius + other.radius) * NOTICE;
            let apart = me.position - other.position;
            let near = apart.xz().length_squared() < reach * reach;
            // A branch here would often be mispredicted in a crowd.
            found[count] = number;
            count += usize::from(near & (apart.y.abs() < reach * 1.5));
            match count {
                MOST_NEIGHBOURS => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
        let bodies = found[..count].iter().map(|number| &self.bodies[*number]);
        bodies.filter(|other| other.id != me.id).for_each(visit);
    }

    pub(super) fn steer(&self, me: &Body, wanted: Vec2, delta: f32) -> Steering {
        let mut steering = Steering {
            velocity: wanted,
            ..Steering::default()
        };
        self.each_neighbour(me, |other| {
            let apart = (me.position - other.position).xz();
            let (distance, touching) = (apart.length(), me.radius + other.radius);
            let away = match distance > touching * 1e-3 {
                true => apart / distance,
                false => scatter(me.id, other.id),
            };
            steering.push += away * (touching - distance).max(0.0);
            let closing = other.velocity.dot(away).min(0.0) - steering.velocity.dot(away);
            if closing > 0.0 {
                let urgency = ((NOTICE - distance / touching) / (NOTICE - 1.0)).min(1.0);
                // The bias makes two who meet head on pass on the same hand.
                let side = (away.perp().dot(wanted) + 0.1 * closing).signum();
                steering.velocity += (away + away.perp() * side * 0.7) * closing * urgency;
            }
            let right_of_way = other.right_of_way;
            if right_of_way.age > steering.make_room.age && right_of_way.direction.dot(away) > -0.2
            {
                let aside = right_of_way.direction.perp()
                    * right_of_way.direction.perp().dot(away).signum();
                steering.make_room = RightOfWay {
                    age: right_of_way.age,
                    direction: (away + aside * 0.4).normalize_or_zero(),
                };
            }
            if let Some(place) = other.place_in_line
                && (wanted.dot(away) < 0.0 || me.place_in_line.is_some())
                && other.goal.distance_squared(me.goal) < touching * touching
            {
                steering.ahead = Some(steering.ahead.map_or(place, |best| best.min(place)));
            }
        });
        steering.push *= FIRMNESS.min(0.4 / delta);
        if steering.velocity != wanted {
            steering.velocity = steering.velocity.clamp_length_max(wanted.length());
        }
        steering
    }
}

/// Opposite directions for two bodies on the same spot.
fn scatter(me: u32, other: u32) -> Vec2 {
    let angle = (me.max(other) % 1024) as f32 * 2.4 + (me.min(other) % 1024) as f32 * 0.1;
    Vec2::from_angle(angle) * if me > other { 1.0 } else { -1.0 }
}
