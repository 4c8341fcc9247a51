//! Noticing that a whole squad gets nowhere.
//!
//! Before something that the map does not know, the members jostle and wait for each other, and so
//! none of them need ever be stuck by its own measure. Jostling covers ground too, so only the way
//! that is left counts.

use glam::Vec3;

use super::member::{Member, Unit};
use crate::movement::Status;
use crate::nav::ground::AgentGround;

/// A squad whose ways have become this many spacings shorter in all is doing more than jostle.
const HEADWAY: f32 = 4.0;
/// The least seconds without headway after which the squad has stalled.
const PATIENCE: f32 = 7.0;
/// Of the members within this many spacings of each other, only one goes on trying.
const CROWD_SIZE: f32 = 3.0;

#[derive(Default)]
pub(super) struct StallWatch {
    /// The way that each member had left, while it was known.
    ways: Vec<Option<f32>>,
    /// How much shorter the ways have become since the last headway.
    gain: f32,
    most_arrived: usize,
    seconds: f32,
    /// Once it has stalled, this tells who stands still.
    waiting: Option<Vec<bool>>,
}

fn is_on_its_way(unit: &Unit) -> bool {
    !unit.is_busy && !unit.is_at_goal && unit.speed > 0.0 && unit.status != Status::Waiting
}

impl StallWatch {
    /// `way_of` tells how far a member still has to walk.
    pub fn has_stalled(
        &mut self,
        members: &[&mut Member],
        way_of: impl Fn(&Member) -> f32,
        spacing: f32,
        delta: f32,
    ) -> bool {
        let reach = spacing * HEADWAY;
        if self.ways.len() != members.len() {
            *self = Self::default();
            self.ways.resize(members.len(), None);
        }
        for (member, known) in members.iter().zip(&mut self.ways) {
            if member.unit.is_busy {
                *known = None;
            } else if member.unit.status != Status::Waiting {
                let way = way_of(member);
                // A leap comes from a new route or a new place, and not from walking.
                let gain = known.replace(way).map(|before| before - way);
                self.gain += gain.filter(|it| it.abs() < reach).unwrap_or(0.0);
            }
        }
        let units = || members.iter().map(|it| &it.unit);
        let walkers = || units().filter(|it| is_on_its_way(it));
        let arrived = units().filter(|it| it.is_at_goal).count();
        let breaks_a_wall = walkers().any(|it| it.status == Status::Blocked);
        let is_waited_for = |it: &Unit| it.status == Status::Waiting && !it.is_busy;
        let has_walkers = walkers().next().is_some();
        if self.gain > reach
            || arrived > self.most_arrived
            || breaks_a_wall
            || !(has_walkers || units().any(is_waited_for))
        {
            (self.gain, self.seconds, self.waiting) = (0.0, 0.0, None);
        } else if has_walkers {
            self.seconds += delta;
        }
        self.most_arrived = self.most_arrived.max(arrived);
        // With matched speeds, a member may walk at half the pace of the slowest.
        self.seconds > PATIENCE && walkers().all(|it| self.seconds * it.speed > reach * 3.0)
    }

    /// Stops those who have stalled, but for the foremost of each crowd. When that one gets through,
    /// it is headway, and the rest go on.
    pub fn calm(
        &mut self,
        members: &mut [&mut Member],
        goal: Vec3,
        spacing: f32,
        ground: &AgentGround,
    ) {
        let waiting = self.waiting.get_or_insert_with(|| {
            let positions = Vec::from_iter(members.iter().map(|it| it.footing(ground)));
            let ways = ground.walking_distances(goal, &positions, f32::INFINITY);
            let rank = |nth: usize| (ways[nth].unwrap_or(f32::INFINITY), nth);
            let walkers = || (0..members.len()).filter(|nth| is_on_its_way(&members[*nth].unit));
            let is_behind = |own: usize, other: usize| {
                rank(other) < rank(own)
                    && positions[own].distance(positions[other]) < spacing * CROWD_SIZE
            };
            let waits = |own: usize| {
                is_on_its_way(&members[own].unit) && walkers().any(|other| is_behind(own, other))
            };
            (0..members.len()).map(waits).collect()
        });
        for (member, _) in members.iter_mut().zip(waiting).filter(|it| *it.1) {
            member.limit_speed(0.0);
        }
    }
}
