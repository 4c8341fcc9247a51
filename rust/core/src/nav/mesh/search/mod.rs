//! The search for the cheapest way, at any angle.
//!
//! A way runs straight from root to root: the start, corners, and the ends of hops. From each root
//! the search follows cones of sight through the portals, the most promising first. Within one
//! zone that gives the shortest way exactly, as in the Polyanya algorithm.

mod flood;
mod look;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cone::Cone;
use super::estimate::Estimate;
use super::hops::{Hop, Hops};
use super::surface::{NONE, Place, Surface};
use super::way::Stop;
use crate::nav::jumper::LinkCheck;
pub(super) use flood::Floods;
use flood::Sights;

/// Polygons that fold over each other can lead a cone round and round, so a search that takes more
/// looks than this gives up.
const LOOKS_FOR_A_LABEL: usize = 64;
const MOST_LOOKS: usize = 1 << 21;
/// A way must cost less than this share of another to count as cheaper, in spite of rounding.
const CHEAPER: f32 = 1.0 - 1e-6;

#[derive(Clone, Copy)]
enum Via {
    /// The start, or the middle of a portal.
    Point,
    Corner(u32),
    Hop(u8, u32),
}

#[derive(Clone, Copy)]
struct Root {
    place: Place,
    cost: f32,
    /// What its label compares. Where the place may differ, that includes the way on from it.
    score: f32,
    before: u32,
    label: u32,
    via: Via,
}

/// A look from a root into a polygon. Without a polygon, it is the root's first look around.
#[derive(Clone, Copy)]
struct Look {
    root: u32,
    polygon: u32,
    cone: Cone,
}

/// Memory that searches on one mesh share.
#[derive(Default)]
pub(super) struct Scratch {
    roots: Vec<Root>,
    looks: Vec<Look>,
    /// Each entry is the least cost of a way, and then the number of a look.
    queue: BinaryHeap<Reverse<u64>>,
    /// The looks that promise no less than the one that found them, and so need not queue.
    ready: Vec<Look>,
    /// The least cost so far of each corner, hop and portal. It is infinite between searches.
    labels: Vec<f32>,
    sights: Sights,
}

/// What a search may use.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub surface: &'a Surface,
    /// The gates, the links and the jumps.
    pub hops: [&'a Hops; 3],
    pub check: Option<&'a dyn LinkCheck>,
    /// No unit of length on the surface costs less.
    pub least_travel_cost: f32,
    /// A way to the goal that is cheaper than the straight line costs at least this.
    pub least_shortcut_cost: f32,
    pub highest_cost: f32,
    /// It goes by the middles of portals in place of cones, which no flaw of a mesh can mislead.
    pub is_careful: bool,
}

pub(super) struct Search<'a> {
    terms: Terms<'a>,
    estimate: Estimate,
    scratch: &'a mut Scratch,
    /// In the order of their polygons.
    goals: &'a [Place],
    /// The cost and the last root of the best way to each goal.
    best: Vec<(f32, u32)>,
    unseen_goals: usize,
    /// No way that costs this much is of use.
    bound: f32,
    /// No way that is still to be found costs less.
    least: f32,
    looks_taken: usize,
    /// The first label of each kind of hop, and of the portals.
    first_labels: [usize; 4],
    /// It keeps what later goals will need.
    is_flood: bool,
    pub has_given_up: bool,
    pub has_refused_link: bool,
    pub lacks_an_answer: bool,
}

impl<'a> Search<'a> {
    pub fn run(
        terms: Terms<'a>,
        scratch: &'a mut Scratch,
        from: Place,
        goals: &'a [Place],
    ) -> Self {
        let mut search = Self::new(terms, scratch, goals);
        search.begin(from);
        search.work();
        search
    }

    fn new(terms: Terms<'a>, scratch: &'a mut Scratch, goals: &'a [Place]) -> Self {
        let mut first_labels = [terms.surface.corners.len(); 4];
        for (kind, hops) in terms.hops.iter().enumerate() {
            first_labels[kind + 1] = first_labels[kind] + hops.by_polygon.all.len();
        }
        Self {
            terms,
            estimate: Estimate::new(&terms, goals),
            scratch,
            goals,
            best: vec![(f32::INFINITY, NONE); goals.len()],
            unseen_goals: goals.len(),
            bound: terms.highest_cost,
            least: 0.0,
            looks_taken: 0,
            first_labels,
            is_flood: false,
            has_given_up: false,
            has_refused_link: false,
            lacks_an_answer: false,
        }
    }

    fn begin(&mut self, from: Place) {
        (self.scratch).reset(self.first_labels[3] + self.terms.surface.portals.all.len());
        self.scratch.roots.push(Root {
            place: from,
            cost: 0.0,
            score: 0.0,
            before: NONE,
            label: NONE,
            via: Via::Point,
        });
        self.look_around(0);
    }

    /// The stops of the way to one of the goals, from the start on.
    pub fn stops_to(&self, goal: usize) -> Option<Vec<Stop>> {
        let mut stops = vec![Stop::at(self.goals[goal])];
        let mut next = Some(self.best[goal].1).filter(|root| *root != NONE)?;
        while let Some(root) = self.scratch.roots.get(next as usize) {
            stops.push(match root.via {
                Via::Hop(kind, index) => Stop::of(self.hop(kind, index), root.place),
                Via::Point | Via::Corner(_) => Stop::at(root.place),
            });
            next = root.before;
        }
        stops.reverse();
        Some(stops)
    }

    /// Which islands it has got to, once it has failed.
    pub fn islands(&self) -> Vec<bool> {
        let mut islands = vec![false; self.terms.surface.islands];
        for root in self.scratch.roots.iter().filter(|root| self.is_best(root)) {
            islands[self.terms.surface.polygon(root.place.polygon).island as usize] = true;
        }
        islands
    }

    fn hop(&self, kind: u8, index: u32) -> &'a Hop {
        &self.terms.hops[usize::from(kind)].by_polygon.all[index as usize]
    }

    #[inline]
    fn is_best(&self, root: &Root) -> bool {
        (self.scratch.labels.get(root.label as usize)).is_none_or(|least| *least >= root.score)
    }

    fn work(&mut self) {
        let most_looks = (self.scratch.labels.len() * LOOKS_FOR_A_LABEL).min(MOST_LOOKS);
        while let Some(look) = self.next_look() {
            if self.least >= self.bound {
                return self.scratch.ready.push(look);
            }
            self.looks_taken += 1;
            if self.looks_taken > most_looks && !self.terms.is_careful {
                self.has_given_up = true;
                return;
            }
            if !self.is_best(&self.scratch.roots[look.root as usize]) {
                continue;
            }
            match look.polygon {
                NONE => self.look_around(look.root),
                _ => self.look(look),
            }
        }
    }

    #[inline]
    fn next_look(&mut self) -> Option<Look> {
        self.scratch.ready.pop().or_else(|| {
            let Reverse(entry) = self.scratch.queue.pop()?;
            self.least = f32::from_bits((entry >> 32) as u32);
            Some(self.scratch.looks[entry as u32 as usize])
        })
    }

    fn reach_goal(&mut self, goal: usize, cost: f32, root: u32) {
        if cost < self.best[goal].0 && cost <= self.terms.highest_cost {
            let is_first = self.best[goal].1 == NONE;
            self.best[goal] = (cost, root);
            self.unseen_goals -= usize::from(is_first);
            if self.unseen_goals == 0 && (is_first || self.goals.len() == 1) {
                self.bound = self.best.iter().map(|it| it.0).fold(0.0, f32::max) * CHEAPER;
            }
        }
    }

    /// A root from which no way goes on still rules out the dearer ways to it.
    #[inline]
    fn offer(&mut self, label: usize, root: Root, goes_on: bool) {
        let least = &mut self.scratch.labels[label];
        if root.score >= *least * CHEAPER {
            return;
        }
        *least = root.score;
        let (label, number) = (label as u32, self.scratch.roots.len() as u32);
        self.scratch.roots.push(Root { label, ..root });
        if goes_on {
            let rest = self.estimate.from(root.place.point);
            let look = Look {
                root: number,
                polygon: NONE,
                cone: Cone::default(),
            };
            self.enqueue(root.cost + rest, look);
        }
    }

    #[inline]
    fn enqueue(&mut self, least: f32, look: Look) {
        if least * CHEAPER <= self.least {
            self.scratch.ready.push(look);
        } else if least < self.bound || (self.is_flood && least < self.terms.highest_cost) {
            let entry = u64::from(least.to_bits()) << 32 | self.scratch.looks.len() as u64;
            self.scratch.looks.push(look);
            self.scratch.queue.push(Reverse(entry));
        }
    }
}

impl Scratch {
    fn reset(&mut self, labels: usize) {
        for root in self.roots.drain(..).skip(1) {
            self.labels[root.label as usize] = f32::INFINITY;
        }
        self.looks.clear();
        self.ready.clear();
        self.queue.clear();
        (self.labels).resize(labels.max(self.labels.len()), f32::INFINITY);
    }
}
