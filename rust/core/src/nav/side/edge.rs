//! A way from one floor to another.

use std::rc::Rc;

use glam::Vec2;

use super::floors::Spot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// One floor runs into the other.
    Walk,
    Jump,
    /// Off a ledge.
    Drop,
    /// Down through a one-way platform.
    DropThrough,
    Climb,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub kind: EdgeKind,
    pub from: Spot,
    pub to: Spot,
    pub length: f32,
    /// Where the feet are, by the seconds since the start. Nothing of the level is in their way.
    track: Rc<[(f32, Vec2)]>,
}

impl Edge {
    /// `track` has at least one point.
    pub(super) fn new(kind: EdgeKind, [from, to]: [u32; 2], track: &[(f32, Vec2)]) -> Self {
        let spot = |floor, index: usize| Spot {
            floor,
            at: track[index].1,
        };
        Self {
            kind,
            from: spot(from, 0),
            to: spot(to, track.len() - 1),
            length: track.windows(2).map(|it| it[0].1.distance(it[1].1)).sum(),
            track: track.into(),
        }
    }

    pub fn seconds(&self) -> f32 {
        self.track[self.track.len() - 1].0
    }

    /// Where the feet are after `time`.
    pub fn at(&self, time: f32) -> Vec2 {
        let after = self.track.partition_point(|it| it.0 <= time);
        match self.track[after.saturating_sub(1)..] {
            [(start, a), (end, b), ..] => a.lerp(b, (time - start) / (end - start)),
            _ => self.to.at,
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.track.iter().map(|it| it.1)
    }

    /// The points that it passes after `time`. It begins at 0.
    pub fn points_after(&self, time: f32) -> impl Iterator<Item = Vec2> {
        let after = self.track.partition_point(|it| it.0 <= time);
        self.track[after..].iter().map(|it| it.1)
    }
}
