//! Noticing that a whole squad gets nowhere.
//!
//! Before something that the map does not know, the members jostle and wait for each other, and so
//! none of them need ever be stuck by its own measure.

use glam::Vec3;

use super::member::Member;
use crate::movement::Status;

/// A member who has gone this many spacings is doing more than jostle.
const HEADWAY: f32 = 4.0;
/// The least seconds without headway after which the squad has stalled.
const PATIENCE: f32 = 7.0;

#[derive(Default)]
pub(super) struct StallWatch {
    /// Where the members were at the last headway.
    anchors: Vec<Vec3>,
    most_arrived: usize,
    seconds: f32,
}

impl StallWatch {
    pub fn has_stalled(&mut self, members: &[&mut Member], spacing: f32, delta: f32) -> bool {
        let units = || members.iter().map(|it| &it.unit);
        let reach = spacing * HEADWAY;
        let arrived = units().filter(|it| it.is_at_goal).count();
        let has_reason_to_wait = units().any(|it| {
            let waits = matches!(it.status, Status::Waiting | Status::Blocked);
            !it.is_holding && (it.is_busy || waits || it.speed <= 0.0)
        });
        let has_headway = self.anchors.len() != members.len()
            || arrived > self.most_arrived
            || (units().zip(&self.anchors))
                .any(|(it, anchor)| it.position.distance(*anchor) > reach);
        self.most_arrived = self.most_arrived.max(arrived);
        self.seconds += delta;
        if has_headway || has_reason_to_wait {
            self.anchors.clear();
            self.anchors.extend(units().map(|it| it.position));
            self.seconds = 0.0;
        }
        // With matched speeds, a member may walk at half the pace of the slowest.
        self.seconds > PATIENCE
            && units().all(|it| it.is_holding || self.seconds * it.speed > reach * 3.0)
    }
}
