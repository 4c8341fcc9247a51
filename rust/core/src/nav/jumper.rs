//! What one kind of body can jump onto, over and down from.
//!
//! Every answer comes from stepping [`fall`], the integrator that moves the body, since a formula is
//! off by several percent of a jump's height.

use std::hash::Hash;

use glam::{Vec3, Vec3Swizzles};

use super::ledge::Ledge;

/// No flight is longer than this many ticks, so a tiny gravity cannot hang a search.
const MOST_TICKS: u32 = 2400;
/// A jump peaks this much higher than the highest ledge, so that the feet get over its edge.
const OVERSHOOT: f32 = 1.05;
/// Heights that physics has measured are off by about this much.
const TOLERANCE: f32 = 0.015;

/// The vertical speed after one more tick in the air. `gravity` is positive downward.
#[inline]
pub fn fall(vertical_speed: f32, gravity: f32, delta: f32) -> f32 {
    vertical_speed - gravity * delta
}

/// Bodies with equal jumpers can make the same jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jumper {
    pub speed: f32,
    /// The highest ledge that it can jump onto.
    pub jump_height: f32,
    pub max_drop: f32,
    pub step_height: f32,
    /// It is positive downward.
    pub gravity: f32,
    /// The seconds of one physics tick.
    pub delta: f32,
    pub radius: f32,
    pub height: f32,
}

/// Says which links one kind of body can cross. A search asks before it takes a link.
pub trait LinkCheck {
    fn jumper(&self) -> Jumper;

    /// It is equal for bodies that get the same answers, and changes when an answer has.
    fn key(&self) -> u64;

    /// `from` and `to` lie on the mesh. `is_placed` tells a game's link from a jump that was found.
    /// The first answer for a link asks physics. It is `None` when this tick's share of such
    /// questions is spent, and the search must be made again on the next tick.
    fn allows(&self, from: Vec3, to: Vec3, is_placed: bool) -> Option<bool>;

    /// The ledges that the mesh leads over, and that the body is known not to get up.
    fn ledges(&self) -> &[Ledge] {
        &[]
    }

    /// Whether one of the [`Self::ledges`] is in the way of a straight walk.
    fn bars(&self, from: Vec3, to: Vec3) -> bool {
        self.ledges().iter().any(|ledge| ledge.bars(from, to))
    }
}

impl Jumper {
    /// It is equal for jumpers that differ only by noise, such as turning a body leaves in its size.
    pub fn key(&self) -> impl Hash + use<> {
        [
            self.speed,
            self.jump_height,
            self.max_drop,
            self.step_height,
            self.gravity,
            self.delta,
            self.radius,
            self.height,
        ]
        .map(|number| (number * 4096.0).round() as i64)
    }

    /// Whether it looks for jumps and drops where the game has placed no link.
    pub fn finds_jumps(&self) -> bool {
        self.gravity > 0.0 && self.speed > 0.0 && (self.jump_height > 0.0 || self.max_drop > 0.0)
    }

    /// It may always come down from what it can get onto.
    pub fn deepest_drop(&self) -> f32 {
        self.max_drop.max(self.jump_height).max(self.step_height)
    }

    /// Whether it may end a flight `rise` above where it began.
    pub fn allows_rise(&self, rise: f32) -> bool {
        (-self.deepest_drop() - TOLERANCE..=self.jump_height + TOLERANCE).contains(&rise)
    }

    /// The top of its highest jump.
    pub fn highest_peak(&self) -> f32 {
        self.jump_height * OVERSHOOT + self.jump_height.min(TOLERANCE * 2.0)
    }

    /// The vertical speed of the first tick of a jump that peaks at `peak`.
    pub fn launch_speed(&self, peak: f32) -> f32 {
        let half_tick = self.gravity * self.delta / 2.0;
        (half_tick * half_tick + 2.0 * self.gravity * peak).sqrt() - half_tick
    }

    /// The ticks after which a body that starts at `vertical_speed` is last at or above `rise`.
    pub fn ticks_in_air(&self, mut vertical_speed: f32, rise: f32) -> Option<u32> {
        let mut height = 0.0;
        for tick in 0..MOST_TICKS {
            let next = height + vertical_speed * self.delta;
            if vertical_speed <= 0.0 && next < rise {
                return (height >= rise).then_some(tick);
            }
            (height, vertical_speed) = (next, fall(vertical_speed, self.gravity, self.delta));
        }
        None
    }

    /// Like [`Self::ticks_in_air`], in seconds.
    pub fn time_in_air(&self, vertical_speed: f32, rise: f32) -> Option<f32> {
        Some(self.ticks_in_air(vertical_speed, rise)? as f32 * self.delta)
    }

    /// How far its longest flight carries it, if that ends `rise` above where it began.
    pub fn reach(&self, rise: f32) -> Option<f32> {
        let launch = self.launch_speed(self.highest_peak());
        let ticks = self
            .ticks_in_air(launch, rise)
            .filter(|_| self.allows_rise(rise))?;
        Some(ticks as f32 * self.delta * self.speed)
    }

    /// Whether it can fly from its feet at `from` to its feet at `to`, with nothing in the way.
    pub fn can_make(&self, from: Vec3, to: Vec3) -> bool {
        (self.reach(to.y - from.y)).is_some_and(|reach| from.xz().distance(to.xz()) <= reach)
    }

    /// How far a mesh's border may lie from the edge of the real floor.
    pub fn border_margin(&self) -> f32 {
        self.radius.max(0.5) + 0.5
    }

    /// The most that two borders of a mesh, the second `rise` higher, may be apart for a jump or a
    /// drop to be worth a [`LinkCheck`]. A mesh keeps away from edges, and its heights are rough.
    pub fn farthest_candidate(&self, rise: f32) -> Option<f32> {
        const ROUGHNESS: f32 = 0.3;
        let nearest = rise.clamp(-self.deepest_drop(), self.jump_height);
        let lowest = (rise - ROUGHNESS).clamp(-self.deepest_drop(), self.jump_height);
        let reach = self
            .reach(lowest)
            .filter(|_| (nearest - rise).abs() <= ROUGHNESS)?;
        Some(reach + 2.0 * self.border_margin())
    }
}
