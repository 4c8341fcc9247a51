//! One sensor's scan, and many of them as a batch.

use glam::Vec3;

use super::{Change, Eye, Id, Memory, Outline, Sighting, Timer, View};
use crate::base::{Index, pool};

/// The sensors that one worker takes at a time.
const CHUNK: usize = 128;

#[derive(Clone, Debug)]
pub struct Target {
    pub id: Id,
    /// The body that it is part of, or its own id.
    pub body: Id,
    pub position: Vec3,
    /// The middle of its body.
    pub centre: Vec3,
    /// 1 is ordinary, and 0 is invisible to sensors that have `minds_visibility`.
    pub visibility: f32,
    /// Read only when a sensor aims at it. Boxed, so that more targets fit in the processor's cache.
    pub outline: Option<Box<Outline>>,
}

/// The targets of one tick.
#[derive(Default)]
pub struct Targets {
    list: Vec<Target>,
    index: Index,
    /// The furthest that a centre is from its position.
    spread: f32,
    /// The same for any point of an outline.
    outline_spread: f32,
}

impl Targets {
    /// `targets` must come in order of id. `reach` is the usual reach of those who look for them.
    pub fn rebuild(&mut self, targets: impl IntoIterator<Item = Target>, reach: f32) {
        self.list.clear();
        let placed = |target: &Target| target.position.is_finite() && target.centre.is_finite();
        self.list.extend(targets.into_iter().filter(placed));
        debug_assert!(self.list.is_sorted_by_key(|target| target.id));
        let points = self.list.iter().map(|target| target.position);
        self.index.rebuild(points, reach);
        self.spread = longest(self.list.iter().map(|t| t.centre - t.position));
        let reach = |target: &Target| Some(target.outline.as_ref()?.reach_from(target.position));
        self.outline_spread = self.list.iter().filter_map(reach).fold(0.0, f32::max);
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }
}

#[inline]
fn longest(offsets: impl Iterator<Item = Vec3>) -> f32 {
    offsets.map(Vec3::length_squared).fold(0.0, f32::max).sqrt()
}

/// A set that mostly says no without a search.
#[derive(Default)]
pub struct IdSet {
    /// Bit `id % 64` of each member.
    bits: u64,
    sorted: Vec<Id>,
}

impl IdSet {
    pub fn new(mut ids: Vec<Id>) -> Self {
        ids.sort_unstable();
        Self {
            bits: ids.iter().fold(0, |bits, id| bits | 1 << (id & 63)),
            sorted: ids,
        }
    }

    #[inline]
    fn contains(&self, id: Id) -> bool {
        self.bits & 1 << (id & 63) != 0 && self.sorted.binary_search(&id).is_ok()
    }
}

/// A question for whatever knows the walls.
pub struct Sightline<'a> {
    pub from: Vec3,
    pub to: Vec3,
    pub target: &'a Target,
    /// Whether the last scan saw this target.
    pub kept: bool,
}

/// Walls that any thread can ask about.
pub trait Occluder: Sync {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool;
}

/// A range, cone, ray or sight sensor. A scan is [`gather_all`], perhaps `occlude`, then `commit`.
#[derive(Default)]
pub struct Watcher {
    pub eye: Eye,
    pub view: View,
    pub timer: Timer,
    pub memory: Memory,
    pub minds_visibility: bool,
    /// Offsets from a target's position. When empty, its centre is aimed at.
    pub aim_points: Vec<Vec3>,
    /// Whether a target's outline, if it has one, takes the place of the aim points.
    pub aims_at_outline: bool,
    /// The body whose parts are never sensed.
    pub agent: Option<Id>,
    /// More that are never sensed.
    pub own: IdSet,
    /// Places in the list of targets.
    candidates: Vec<u32>,
}

impl Watcher {
    /// Finds the targets that pass every test but the physics rays.
    #[inline(always)]
    fn gather(&mut self, targets: &Targets, occluder: Option<&dyn Occluder>) {
        self.candidates.clear();
        let eye = self.eye.position;
        if !eye.is_finite() {
            return;
        }
        let spread = match &self.aim_points[..] {
            [] => targets.spread,
            offsets => longest(offsets.iter().copied()),
        };
        let spread = match self.aims_at_outline {
            true => spread.max(targets.outline_spread),
            false => spread,
        };
        let sector = self.view.sector(&self.eye, spread);
        (targets.index).inside(&sector, |place| self.candidates.push(place as u32));
        if self.candidates.is_empty() {
            return;
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|&place| {
            let target = &targets.list[place as usize];
            let is_clear = |walls: &dyn Occluder| self.any_aim(target, |a| walls.is_clear(eye, a));
            self.could_see(target) && occluder.is_none_or(is_clear)
        });
        candidates.sort_unstable();
        self.candidates = candidates;
    }

    /// What [`Self::commit`] reads, for a prefetch.
    #[inline]
    pub fn candidates(&self) -> &[u32] {
        &self.candidates
    }

    /// A number that sensors near each other mostly share. Rays that are cast in its order find
    /// the physics world's part of the level still in the cache.
    #[inline]
    pub fn district(&self) -> u32 {
        let cell = (self.eye.position / (2.0 * self.view.reach())).as_ivec3();
        (cell.z as u32) << 16 | cell.x as u32 & 0xffff
    }

    #[inline]
    pub fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    /// Keeps the candidates that have a clear line to at least one aim point.
    pub fn occlude(&mut self, targets: &Targets, mut is_clear: impl FnMut(Sightline) -> bool) {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|&place| {
            let target = &targets.list[place as usize];
            let (from, kept) = (self.eye.position, self.memory.is_in_sight(target.id));
            self.any_aim(target, |to| {
                is_clear(Sightline {
                    from,
                    to,
                    target,
                    kept,
                })
            })
        });
        self.candidates = candidates;
    }

    /// Ends the scan: the candidates that are left are what it sees.
    #[inline(always)]
    pub fn commit(
        &mut self,
        targets: &Targets,
        scratch: &mut Vec<Sighting>,
        changed: impl FnMut(Change),
    ) {
        scratch.clear();
        for &place in &self.candidates {
            let target = &targets.list[place as usize];
            scratch.push(Sighting {
                id: target.id,
                position: target.position,
                distance: target.position.distance(self.eye.position),
                visibility: target.visibility,
            });
        }
        self.candidates.clear();
        self.memory.update(scratch, self.view.radius(), changed);
        self.timer.served();
    }

    /// Every test but the walls.
    #[inline]
    pub fn could_see(&self, target: &Target) -> bool {
        let in_view = |kept| {
            self.view.in_range(&self.eye, target.position, kept) && self.in_cone(target, kept)
        };
        (in_view(false) || (self.keeps(target.id) && in_view(true)))
            && (target.visibility > 0.0 || !self.minds_visibility)
            && !self.is_own(target)
    }

    /// Whether the margins apply to this target.
    #[inline]
    pub fn keeps(&self, id: Id) -> bool {
        self.view.has_margins() && (self.memory.is_in_sight(id) || self.memory.is_expected(id))
    }

    /// Whether the target's position or any aim point is in the cone.
    #[inline]
    pub fn in_cone(&self, target: &Target, kept: bool) -> bool {
        let inside = |point| self.view.in_cone(&self.eye, point, kept);
        inside(target.position) || self.any_aim(target, |a| a != target.position && inside(a))
    }

    /// Whether `test` holds for one of the places on the target that rays aim at.
    #[inline]
    pub fn any_aim(&self, target: &Target, mut test: impl FnMut(Vec3) -> bool) -> bool {
        let on_outline;
        let (origin, offsets) = match (&target.outline, &self.aim_points[..]) {
            (Some(outline), _) if self.aims_at_outline => {
                on_outline = outline.aims(self.eye.position);
                (Vec3::ZERO, &on_outline[..])
            }
            (_, []) => (target.centre, &[Vec3::ZERO][..]),
            (_, offsets) => (target.position, offsets),
        };
        offsets.iter().any(|offset| test(origin + *offset))
    }

    #[inline]
    fn is_own(&self, target: &Target) -> bool {
        self.agent == Some(target.body) || self.own.contains(target.id)
    }
}

/// One sensor's share of a batch.
pub struct Job<'a> {
    pub watcher: &'a mut Watcher,
    pub targets: &'a Targets,
    pub occluder: Option<&'a dyn Occluder>,
}

/// Gathers for every job and applies its occluder, if it has one. The result is the same with
/// and without `threads`.
pub fn gather_all<'a>(jobs: impl Iterator<Item = Job<'a>>, threads: bool) {
    let gather = |job: &mut Job| job.watcher.gather(job.targets, job.occluder);
    if threads {
        let mut jobs: Vec<_> = jobs.collect();
        pool::for_each_chunk(&mut jobs, CHUNK, |chunk| chunk.iter_mut().for_each(gather));
    } else {
        jobs.for_each(|mut job| gather(&mut job));
    }
}
