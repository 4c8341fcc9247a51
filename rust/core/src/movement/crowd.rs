//! Keeping movers apart.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::nav::level::floor;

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
    pub claim: Claim,
    /// Tells it from the others.
    pub id: u32,
}

/// A jammed mover's right of way. Those in front of it make room, and pass the claim on to those
/// in front of them, so that the oldest claim in a jam always gets through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claim {
    /// In seconds. 0 is no claim.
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
    /// The oldest claim that it is in the way of, with the direction in which to make room.
    pub make_room: Claim,
}

/// The bodies of one world, in a spatial hash that is built anew each tick.
#[derive(Default)]
pub struct Crowd {
    added: Vec<Body>,
    sorted: Vec<Body>,
    /// The position and radius of each of `sorted`, packed close for the scan.
    spheres: Vec<Vec4>,
    starts: Vec<u32>,
    per_unit: f32,
    stride: i32,
    mask: usize,
}

impl Crowd {
    pub fn add(&mut self, body: Body) {
        self.added.push(body);
    }

    /// Replaces the bodies in the hash with those added since the last call.
    pub fn index(&mut self) {
        let widest = self
            .added
            .iter()
            .map(|body| body.radius)
            .fold(1e-6, f32::max);
        let buckets = (self.added.len() * 4).next_power_of_two().max(64);
        self.per_unit = 1.0 / (2.0 * widest * NOTICE);
        self.mask = buckets - 1;
        self.stride = buckets.isqrt() as i32 | 3;
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for body in &self.added {
            let bucket = self.bucket(self.square(body));
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.added.len(), Body::default());
        for body in &self.added {
            let bucket = self.bucket(self.square(body));
            self.starts[bucket] -= 1;
            self.sorted[self.starts[bucket] as usize] = *body;
        }
        self.added.clear();
        self.spheres.clear();
        let spheres = self.sorted.iter();
        (self.spheres).extend(spheres.map(|body| body.position.extend(body.radius)));
    }

    fn square(&self, body: &Body) -> IVec2 {
        floor(body.position.xz() * self.per_unit)
    }

    fn bucket(&self, square: IVec2) -> usize {
        square.y.wrapping_mul(self.stride).wrapping_add(square.x) as usize & self.mask
    }

    /// Fills `found` with the bodies near `me`, itself among them, and returns their number.
    fn gather(&self, me: &Body, found: &mut [u32; MOST_NEIGHBOURS]) -> usize {
        let (square, mut count) = (self.square(me), 0);
        for row in [0, -1, 1] {
            let first = self.bucket(square + IVec2::new(-1, row));
            let wrapped = (first + 3).saturating_sub(self.mask + 1);
            for (first, end) in [(first, first + 3 - wrapped), (0, wrapped)] {
                for index in self.starts[first]..self.starts[end] {
                    let other = self.spheres[index as usize];
                    let reach = (me.radius + other.w) * NOTICE;
                    let apart = me.position - other.truncate();
                    let near = apart.xz().length_squared() < reach * reach;
                    // Without a branch, which would be a coin toss in a crowd.
                    found[count] = index;
                    count += usize::from(near & (apart.y.abs() < reach * 1.5));
                    if count == MOST_NEIGHBOURS {
                        return count;
                    }
                }
            }
        }
        count
    }

    fn each_neighbour(&self, me: &Body, visit: impl FnMut(&Body)) {
        if self.sorted.len() > 1 {
            let mut found = [0; MOST_NEIGHBOURS];
            let count = self.gather(me, &mut found);
            let bodies = found[..count].iter().map(|i| &self.sorted[*i as usize]);
            bodies.filter(|other| other.id != me.id).for_each(visit);
        }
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
            let claim = other.claim;
            if claim.age > steering.make_room.age && claim.direction.dot(away) > -0.2 {
                let aside = claim.direction.perp() * claim.direction.perp().dot(away).signum();
                steering.make_room = Claim {
                    age: claim.age,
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
