//! How a body gets from one place of a navmesh to another that no walk on the mesh joins it to.
//!
//! A mesh keeps away from edges and knows nothing of ceilings, so the real floor and the real shape
//! of the body decide. Every position here is that of the body's feet.

mod answers;
mod flight;
mod jump;
mod runway;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use answers::Answers;
pub use flight::{Flight, FlightMove, FlightOutcome};
pub use jump::Jump;
use runway::Runway;

use super::jumper::Jumper;

/// How far inside the floor's edge the middle of the body takes off, and lands.
const TAKEOFF_INSET: f32 = 0.04;
const LANDING_INSET: f32 = 0.08;
/// The room that it keeps from a wall or a ledge that it passes.
const CLEARANCE: f32 = 0.05;

/// A surface that a ray has met.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub height: f32,
    pub normal: Vec3,
}

impl Floor {
    /// How much it rises over one unit along `way`.
    pub fn slope(&self, way: Vec2) -> f32 {
        -self.normal.xz().dot(way) / self.normal.y
    }
}

/// The level, as one body meets it.
pub trait Probe {
    /// The first surface within `depth` under `from`, if the body can stand on it.
    fn floor(&mut self, from: Vec3, depth: f32) -> Option<Floor>;

    /// Where the body is stopped on a straight way, or `None` if it gets through.
    fn sweep(&mut self, from: Vec3, to: Vec3) -> Option<Vec3>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passage {
    Walk,
    Jump(Jump),
}

/// The way from `from` to `to`, which lie near the floor. A link that the game has placed may ask
/// for a jump or a drop of any size, unless the jumper has a limit for that.
pub fn find(
    jumper: &Jumper,
    probe: &mut impl Probe,
    [from, to]: [Vec3; 2],
    is_placed: bool,
) -> Option<Passage> {
    let [start, end] = match [from, to].map(|point| on_floor(probe, point)) {
        [Some(start), Some(end)] => [start, end],
        // A level without collision has nothing to check a link against.
        [None, None] if is_placed => return Some(Passage::Walk),
        _ => return None,
    };
    let way = (end - start).xz();
    let mut search = Search {
        jumper,
        probe,
        start,
        end,
        is_placed,
    };
    if way.length() > jumper.radius * 0.5 {
        return search.along(way.normalize());
    }
    // One end is above the other, as on a ladder, so the way round the ledge may be on any side.
    [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
        .into_iter()
        .find_map(|way| search.along(way))
}

/// A baked mesh floats above the floor, and cuts through it on stairs.
fn on_floor(probe: &mut impl Probe, point: Vec3) -> Option<Vec3> {
    let floor = probe.floor(point + Vec3::Y * 0.5, 1.5)?;
    Some(point.with_y(floor.height))
}

struct Search<'a, P> {
    jumper: &'a Jumper,
    probe: &'a mut P,
    start: Vec3,
    end: Vec3,
    is_placed: bool,
}

impl<P: Probe> Search<'_, P> {
    fn along(&mut self, way: Vec2) -> Option<Passage> {
        let jumper = self.jumper;
        let length = (self.end - self.start).xz().dot(way).max(0.0);
        let farthest = length + jumper.border_margin();
        let near = Runway::new(jumper, self.probe, self.start, way, farthest);
        let is_joined = (near.height_at(length))
            .is_some_and(|height| (height - self.end.y).abs() <= jumper.step_height + CLEARANCE);
        if is_joined && near.wall.is_none_or(|wall| wall >= length) {
            return Some(Passage::Walk);
        }
        let far = Runway::new(jumper, self.probe, self.end, -way, farthest);
        let jump = self.jump_between(&near, &far, length).map(Passage::Jump);
        // What is in the way of a game's link may be a door, which the game will open.
        jump.or((is_joined && self.is_placed).then_some(Passage::Walk))
    }

    /// Places are given by their distance from the start.
    fn jump_between(&mut self, near: &Runway, far: &Runway, length: f32) -> Option<Jump> {
        let jumper = self.jumper;
        let (rise, beside) = (self.end.y - self.start.y, jumper.radius + CLEARANCE);
        let mut last_takeoff = near.last_place(TAKEOFF_INSET, CLEARANCE);
        let mut first_landing = length - far.last_place(LANDING_INSET, CLEARANCE);
        // The lower floor may go on under the upper one.
        if let Some(edge) = far.edge.filter(|_| rise > jumper.step_height) {
            last_takeoff = last_takeoff.min(length - edge - beside);
        }
        if let Some(edge) = near.edge.filter(|_| rise < -jumper.step_height) {
            first_landing = first_landing.max(edge + beside);
        }
        if last_takeoff >= first_landing {
            return None;
        }
        let easy_takeoff = (last_takeoff - 0.25).max(0.0).min(last_takeoff);
        let easy_landing = (first_landing + 0.5).min(length).max(first_landing);
        let places = [
            (easy_takeoff, easy_landing),
            (last_takeoff, first_landing),
            (last_takeoff - 0.6, first_landing + 0.2),
        ];
        places.into_iter().find_map(|(takeoff, landing)| {
            let edge = near.edge.map(|edge| edge - takeoff);
            let takeoff = near.stand_at(jumper, self.probe, takeoff)?;
            let landing = far.stand_at(jumper, self.probe, length - landing)?;
            let jumps = Jump::candidates(jumper, [takeoff, landing], edge, self.is_placed);
            (jumps.into_iter()).find(|jump| jump.is_clear(jumper, self.probe))
        })
    }
}
