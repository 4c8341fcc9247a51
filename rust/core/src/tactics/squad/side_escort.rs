//! Following a leader in a side view, where the followers stand in a row on its floor.

use std::collections::VecDeque;

use glam::{Vec3, Vec3Swizzles};

use super::escort::{EAGERNESS, EASY_DISTANCE};
use super::member::Member;
use super::{Rules, assign};
use crate::movement::Leader;
use crate::nav::side::{Row, SideGround};

/// Seconds between two layings of the row. In between, its places move with the leader.
const REVIEW_INTERVAL: f32 = 0.1;
/// A follower aims where its place will be after this many seconds.
const LOOKAHEAD: f32 = 0.3;
/// A leader that keeps its height for this many seconds stands or hovers, however far the floor is.
const STEADY_TIME: f32 = 0.2;
/// How many spacings farther than its place the leader may go before a follower gets up.
const SLACK: f32 = 0.6;
/// The most spots of the leader's trail that are kept.
const TRAIL_LENGTH: usize = 32;

#[derive(Default)]
pub(super) struct SideEscort {
    /// The floor on which the leader last stood. A jump does not move it, since that may cross a pit.
    anchor: Option<Vec3>,
    trail: VecDeque<Vec3>,
    last_position: Vec3,
    /// Along the floor, and negative to the left.
    speed: f32,
    steady_for: f32,
    /// The anchor for which the row was laid.
    laid_at: Option<Vec3>,
    review_in: f32,
}

impl SideEscort {
    pub fn regroup(&mut self) {
        self.laid_at = None;
    }

    pub fn tick(
        &mut self,
        members: &mut [&mut Member],
        leader: Leader,
        rules: &Rules,
        side: &SideGround,
        delta: f32,
    ) {
        self.watch_leader(leader, rules.spacing, side, delta);
        let Some(anchor) = self.anchor else { return };
        self.review_in -= delta;
        if self.review_in <= 0.0 {
            self.review_in = REVIEW_INTERVAL;
            self.teleport(members, anchor, leader, rules, side);
            if self.must_lay_row(members, anchor, rules.spacing) {
                self.lay_row(members, anchor, leader, rules.spacing, side);
            }
        }
        members
            .iter_mut()
            .for_each(|it| self.lead(it, anchor, side));
    }

    fn lead(&self, member: &mut Member, anchor: Vec3, side: &SideGround) {
        let Some(place) = member.place else { return };
        let (position, is_awake) = (member.unit.position, member.wakes_at.is_none());
        let moved = place + Vec3::X * self.laid_at.map_or(0.0, |it| anchor.x - it.x);
        // It aims ahead of its place, so that it does not stop and start.
        let ahead = moved + Vec3::X * self.speed * LOOKAHEAD;
        let keeps_pace = is_awake
            && (ahead.x - position.x) * self.speed > 0.0
            && side.is_clear(position, anchor)
            && side.is_clear(ahead, anchor);
        member.send(if keeps_pace { ahead } else { place }, is_awake);
        if keeps_pace {
            let lag = (moved.x - position.x) * self.speed.signum();
            member.limit_speed((self.speed.abs() + lag * EAGERNESS).max(0.0));
        }
    }

    fn watch_leader(&mut self, leader: Leader, spacing: f32, side: &SideGround, delta: f32) {
        let position = leader.position;
        let moved = position - std::mem::replace(&mut self.last_position, position);
        self.speed = if moved.length() < spacing {
            moved.x / delta
        } else {
            0.0
        };
        let is_steady = moved.z.abs() < spacing * 0.25 * delta;
        self.steady_for = if is_steady {
            self.steady_for + delta
        } else {
            0.0
        };
        let is_near = |floor: &Vec3| floor.z - position.z < leader.radius.max(spacing * 0.5);
        let floor = side.floor_below(position);
        let Some(floor) = floor.filter(|it| is_near(it) || self.steady_for > STEADY_TIME) else {
            return;
        };
        self.anchor = Some(floor);
        if (self.trail.back()).is_none_or(|it| it.distance(floor) > spacing * 0.35) {
            self.trail.push_back(floor);
            self.trail
                .drain(..self.trail.len().saturating_sub(TRAIL_LENGTH));
        }
    }

    fn must_lay_row(&self, members: &[&mut Member], anchor: Vec3, spacing: f32) -> bool {
        let is_disturbed = |member: &&mut Member| {
            let gap = member.place.map_or(0.0, |it| it.distance(anchor));
            let is_pressed = member.unit.blocks_leader && gap < spacing * (EASY_DISTANCE - 0.2);
            member
                .wakes_at
                .is_none_or(|most| gap > most || (is_pressed && self.speed != 0.0))
        };
        self.laid_at.is_none() || members.iter().any(is_disturbed)
    }

    fn lay_row(
        &mut self,
        members: &mut [&mut Member],
        anchor: Vec3,
        leader: Leader,
        spacing: f32,
        side: &SideGround,
    ) {
        let stands = self.laid_at.replace(anchor) == Some(anchor);
        let mut lean = 0.0;
        let mut is_one_sided = false;
        for member in members.iter().filter(|it| !it.unit.is_busy) {
            lean += (member.unit.position.x - anchor.x).signum();
            is_one_sided |=
                member.unit.blocks_leader && side.is_clear(member.unit.position, anchor);
        }
        let row = Row {
            first: (spacing * EASY_DISTANCE).max(leader.radius + spacing * 0.5),
            spacing,
            lean: f32::signum(lean),
            is_one_sided,
        };
        let mut places = side.row(anchor, row, members.len());
        // Those for whom there is no room stay where they are, and the farthest are the first to.
        let mut spare = Vec::from_iter(
            members
                .iter()
                .map(|it| it.place.unwrap_or(it.unit.position)),
        );
        spare.sort_by_key(|it| it.distance(anchor).to_bits());
        places.extend(spare.drain(places.len()..));
        let from = Vec::from_iter(members.iter().map(|it| it.unit.position.xz()));
        let choices = assign(&from, &Vec::from_iter(places.iter().map(|it| it.xz())));
        for (member, choice) in members.iter_mut().zip(choices) {
            let (position, place) = (member.unit.position, places[choice]);
            // One whom the leader can walk through lets it pass, instead of running ahead of it.
            let lets_pass = !member.unit.blocks_leader
                && (position.x - anchor.x) * self.speed > 0.0
                && position.distance(anchor) < place.distance(anchor)
                && side.is_clear(position, anchor);
            let wakes_at = place.distance(anchor) + spacing * SLACK;
            member.wakes_at = (stands || lets_pass).then_some(wakes_at);
            member.place = Some(if lets_pass { position } else { place });
        }
    }

    /// Puts those who are far behind where the leader has walked, on the floor that it is on now.
    fn teleport(
        &mut self,
        members: &mut [&mut Member],
        anchor: Vec3,
        leader: Leader,
        rules: &Rules,
        side: &SideGround,
    ) {
        let easy = rules.spacing * EASY_DISTANCE;
        for nth in (0..members.len()).filter(|_| rules.teleport_distance > 0.0) {
            let Member { unit, place, .. } = *members[nth];
            let least = place.map_or(easy, |it| {
                it.distance(anchor).min(easy * members.len() as f32)
            });
            let limit = rules.teleport_distance.max(least + rules.spacing);
            if unit.is_busy || unit.position.distance(anchor) <= limit {
                continue;
            }
            let touching = (leader.radius + unit.radius) * 1.3;
            let spots = self.trail.iter().copied().filter(|spot| {
                (touching..limit).contains(&spot.distance(anchor))
                    && members
                        .iter()
                        .all(|it| it.gap_to(*spot) > unit.radius + it.unit.radius)
                    && side.is_clear(*spot, anchor)
            });
            if let Some(spot) = spots.min_by_key(|it| (it.distance(anchor) - easy).abs().to_bits())
            {
                (members[nth].teleport_to, members[nth].unit.position) = (Some(spot), spot);
                self.laid_at = None;
            }
        }
    }
}
