//! A way that a whole squad shares, with a lane for each member.

use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::formation::turned;
use super::places::room;
use crate::nav::ground::AgentGround;

pub(super) struct Station {
    pub point: Vec3,
    /// The length of the way up to here.
    pub along: f32,
    pub forward: Vec2,
    /// The room to its left and its right, once someone has needed it.
    room: Option<[f32; 2]>,
}

#[derive(Default)]
pub(super) struct Track {
    pub stations: VecDeque<Station>,
}

impl Track {
    pub fn length(&self) -> f32 {
        self.stations.back().map_or(0.0, |it| it.along)
    }

    /// Goes on straight to `point`, with stations at most `step` apart.
    pub fn extend(&mut self, point: Vec3, step: f32) {
        let station = |point, along, forward| Station {
            point,
            along,
            forward,
            room: None,
        };
        let Some(last) = self.stations.back_mut() else {
            return self.stations.push_back(station(point, 0.0, Vec2::ZERO));
        };
        let (from, along, length) = (last.point, last.along, last.point.distance(point));
        let forward = (point - from).xz().try_normalize();
        let Some(forward) = forward.filter(|_| length > step * 0.02) else {
            return;
        };
        (last.forward, last.room) = ((last.forward + forward).normalize_or(forward), None);
        // The limit keeps a goal at the end of an empty world from filling the memory.
        let count = (length / step).ceil().min(1024.0) as u16;
        for share in (1..=count).map(|nth| f32::from(nth) / f32::from(count)) {
            (self.stations).push_back(station(
                from.lerp(point, share),
                along + length * share,
                forward,
            ));
        }
    }

    /// The last station at or before `along`, or else the first.
    pub fn index_at(&self, along: f32) -> usize {
        let after = self.stations.partition_point(|it| it.along <= along);
        after.saturating_sub(1)
    }

    /// The point `side` to the right of a station. Where walls leave less than `width`, the lanes
    /// shift aside and then draw together.
    pub fn lane(&mut self, index: usize, side: f32, width: f32, ground: &AgentGround) -> Vec3 {
        let station = &mut self.stations[index];
        if width < ground.radius() * 0.1 {
            return station.point;
        }
        let (point, across) = (station.point, turned(Vec2::X, station.forward));
        let measure = || [-across, across].map(|way| room(ground, point, way, width));
        let [left, right] = *station.room.get_or_insert_with(measure);
        let half = width.min(left + right) / 2.0;
        let middle = 0f32.max(half - left).min(right - half);
        point + across * (middle + side * half * 2.0 / width)
    }
}
