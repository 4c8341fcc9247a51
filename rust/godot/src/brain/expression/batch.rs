//! The walks to many candidates of a query, which one flood measures together.

use glam::Vec3;
use wits_core::nav::level::KeptFlood;

use crate::nav::AgentGround;

/// More starts than this mean that the start moves with the candidate, and a flood is of no use.
const MOST_FLOODS: usize = 4;

#[derive(Default)]
pub struct Batch {
    places: Vec<Vec3>,
    centre: Vec3,
    /// How much longer than the walk to `centre` a walk may be.
    detour: f32,
    floods: Vec<(Vec3, Vec<Option<f32>>)>,
    /// These outlast a batch, so that the next one goes on with the same flood.
    starts: Vec<Start>,
}

struct Start {
    position: Vec3,
    longest_walk: f32,
    flood: KeptFlood,
}

impl Batch {
    pub fn begin(&mut self, places: Vec<Vec3>, centre: Vec3, detour: f32) {
        (self.places, self.centre, self.detour) = (places, centre, detour);
        self.floods.clear();
    }

    /// The length of the walk if there is one, or `None` when neither end is in the batch.
    pub fn walk(&mut self, ground: &AgentGround, [from, to]: [Vec3; 2]) -> Option<Option<f32>> {
        let find = |end: Vec3| self.places.iter().position(|it| *it == end);
        let is_start = |end: Vec3| self.floods.iter().any(|(start, _)| *start == end);
        // A walk from a candidate is taken to be as long as the walk to it.
        let (start, nth) = match (find(from), find(to)) {
            (Some(nth), other) if other.is_none() || (is_start(to) && !is_start(from)) => (to, nth),
            (_, nth) => (from, nth?),
        };
        if let Some((_, lengths)) = self.floods.iter().find(|(known, _)| *known == start) {
            return Some(lengths[nth]);
        }
        if self.floods.len() == MOST_FLOODS {
            return None;
        }
        let known = self.starts.iter().position(|it| it.position == start);
        let at = known.unwrap_or_else(|| self.add_start(ground, start));
        let Start {
            longest_walk,
            flood,
            ..
        } = &mut self.starts[at];
        let lengths = ground.further_distances(start, &self.places, *longest_walk, flood);
        self.floods.push((start, lengths));
        self.floods.last().map(|(_, lengths)| lengths[nth])
    }

    fn add_start(&mut self, ground: &AgentGround, start: Vec3) -> usize {
        let is_needed = start != self.centre && self.detour.is_finite();
        let walk = is_needed.then(|| ground.walking_distance(start, self.centre));
        let limit = self.detour + (walk.flatten()).unwrap_or(3.0 * start.distance(self.centre));
        self.starts.truncate(MOST_FLOODS);
        self.starts.push(Start {
            position: start,
            longest_walk: limit,
            flood: KeptFlood::default(),
        });
        self.starts.len() - 1
    }
}
