//! Ledges that a navmesh leads over, and that one kind of body cannot get up.
//!
//! A baked mesh rounds heights, so only physics can tell where these are. They bar the way up, and
//! not the way down.

use std::rc::Rc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::jumper::Jumper;
use super::passage::Probe;

/// The distance between two looks along a ledge, and the most looks each way.
const SPACING: f32 = 0.15;
const MOST_LOOKS: u16 = 200;
/// How far before and behind its face the two floors are looked for.
const DEPTH: f32 = 0.12;
/// A mesh lies at most this far above or below the top of a ledge that it leads over.
const MESH_ERROR: f32 = 0.9;
/// The room that a way round it keeps, beyond the body's radius.
const CLEARANCE: f32 = 0.05;
const TOLERANCE: f32 = 0.015;
/// The oldest ledge is forgotten past this many.
const MOST_KEPT: usize = 256;
/// The seconds between two looks at whether a ledge is still there.
const REVIEW_INTERVAL: f64 = 0.5;

/// One straight stretch of a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ledge {
    /// A point of its upper edge.
    pub point: Vec3,
    /// The direction from its face to the lower floor.
    pub outward: Vec2,
    /// How far it goes from `point`, against and along `outward.perp()`.
    pub ends: [f32; 2],
    /// The body's.
    pub radius: f32,
}

impl Ledge {
    /// Follows the ledge whose upper edge is at `point` both ways, while it is too high for the body.
    pub fn trace(jumper: &Jumper, probe: &mut impl Probe, point: Vec3, outward: Vec2) -> Self {
        let along = outward.perp();
        let ends = [-SPACING, SPACING].map(|step| {
            let mut top = point.y;
            let looks = (1..=MOST_LOOKS).map(|look| f32::from(look) * step);
            let high = looks.take_while(|distance| {
                let at = point.xz() + along * *distance;
                let found = high_top(jumper, probe, Vec3::new(at.x, top, at.y), outward);
                found.inspect(|found| top = *found).is_some()
            });
            high.last().unwrap_or(0.0)
        });
        Self {
            point,
            outward,
            ends,
            radius: jumper.radius,
        }
    }

    pub fn is_there(&self, jumper: &Jumper, probe: &mut impl Probe) -> bool {
        high_top(jumper, probe, self.point, self.outward).is_some()
    }

    /// How far a place is along it, and before its face.
    fn local(&self, place: Vec3) -> Vec2 {
        let way = (place - self.point).xz();
        Vec2::new(way.dot(self.outward.perp()), way.dot(self.outward))
    }

    fn global(&self, along: f32, before: f32) -> Vec3 {
        let way = self.outward.perp() * along + self.outward * before;
        self.point + Vec3::new(way.x, 0.0, way.y)
    }

    /// Whether a straight walk would press the body against its face.
    pub fn bars(&self, from: Vec3, to: Vec3) -> bool {
        let (a, b) = (self.local(from), self.local(to));
        if a.y < 0.0 || b.y >= self.radius || b.y >= a.y {
            return false;
        }
        let shares = [self.radius, 0.0].map(|at| ((a.y - at) / (a.y - b.y)).clamp(0.0, 1.0));
        let [first, last] = shares.map(|share| a.lerp(b, share).x);
        first.max(last) > self.ends[0] - self.radius
            && first.min(last) < self.ends[1] + self.radius
            && self.is_at_height(from.lerp(to, shares[0]).y)
    }

    pub(super) fn is_at_height(&self, height: f32) -> bool {
        (height - self.point.y).abs() < MESH_ERROR
    }

    /// The corners of the ground that the body's middle keeps out of, in order round it.
    pub(super) fn corners(&self) -> [Vec3; 4] {
        let room = self.radius + CLEARANCE;
        let [left, right] = [self.ends[0] - room, self.ends[1] + room];
        [(left, room), (right, room), (right, -room), (left, -room)].map(|(x, y)| self.global(x, y))
    }

    /// The place before it that is nearest to `goal`.
    pub(super) fn foot_near(&self, goal: Vec3) -> Vec3 {
        let along = self.local(goal).x.max(self.ends[0]).min(self.ends[1]);
        self.global(along, self.radius + CLEARANCE)
    }
}

/// The height of the floor behind `edge`, if the body can neither step nor hop onto that.
fn high_top(jumper: &Jumper, probe: &mut impl Probe, edge: Vec3, outward: Vec2) -> Option<f32> {
    let out = Vec3::new(outward.x, 0.0, outward.y) * DEPTH;
    let top = probe.floor(edge - out + Vec3::Y * MESH_ERROR, MESH_ERROR * 2.0)?;
    let most = jumper.step_height.max(jumper.jump_height) + TOLERANCE;
    let before = (edge + out).with_y(top.height + MESH_ERROR);
    (probe.floor(before, MESH_ERROR + most).is_none()).then_some(top.height)
}

/// The ledges that the bodies of one kind have met. Times are seconds of the game.
#[derive(Default)]
pub struct Ledges {
    known: Rc<Vec<Ledge>>,
    revision: u64,
    next_review: f64,
    reviews: usize,
}

impl Ledges {
    pub fn all(&self) -> Rc<Vec<Ledge>> {
        Rc::clone(&self.known)
    }

    /// It changes whenever they do.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn clear(&mut self) {
        self.known = Rc::default();
    }

    /// A body has walked against a ledge whose upper edge is at `point`.
    pub fn meet(&mut self, jumper: &Jumper, probe: &mut impl Probe, point: Vec3, outward: Vec2) {
        let covers = |known: &Ledge| {
            let at = known.local(point);
            known.is_at_height(point.y)
                && known.outward.dot(outward) > 0.7
                && at.y.abs() < DEPTH * 2.0
                && (known.ends[0] - SPACING..=known.ends[1] + SPACING).contains(&at.x)
        };
        if self.known.iter().any(covers) || high_top(jumper, probe, point, outward).is_none() {
            return;
        }
        let known = Rc::make_mut(&mut self.known);
        if known.len() == MOST_KEPT {
            known.remove(0);
        }
        known.push(Ledge::trace(jumper, probe, point, outward));
        self.revision += 1;
    }

    /// Forgets the ledge whose turn it is, if `is_there` says that it has gone.
    #[inline]
    pub fn review(&mut self, now: f64, is_there: impl FnOnce(&Ledge) -> bool) {
        if self.known.is_empty() || now < self.next_review {
            return;
        }
        (self.next_review, self.reviews) = (now + REVIEW_INTERVAL, self.reviews + 1);
        let index = self.reviews % self.known.len();
        if !is_there(&self.known[index]) {
            Rc::make_mut(&mut self.known).remove(index);
            self.revision += 1;
        }
    }
}
