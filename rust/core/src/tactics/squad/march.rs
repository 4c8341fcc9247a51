//! Walking to a point in formation.
//!
//! One path is searched for the whole squad. Each member walks from station to station in its own
//! lane, and then to its place. One who loses that way leaves it to its mover to find another.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::formation::{offset_of, turned};
use super::member::{Member, Unit, middle_of};
use super::places::Site;
use super::stall::StallWatch;
use super::swaps::{Swaps, is_beside_ranks};
use super::track::Track;
use super::{Outcome, Rules, assign};
use crate::movement::{FaceTarget, Status};
use crate::nav::ground::AgentGround;
use crate::nav::side::{Row, SideGround};

/// The distance between stations, in spacings.
const STEP: f32 = 3.0;
/// Seconds for which a member that has arrived turns to the front. Then it is free to aim.
const TURN_TIME: f32 = 0.6;
/// A member that has been stuck for this many seconds is no longer waited for.
const PATIENCE: f32 = 5.0;
/// One whom the others keep from its place for this many seconds takes the spot where it stands.
const SETTLING_TIME: f32 = 3.0;

/// Why the places are given out.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    Order,
    /// The members or the formation have changed on the way. Near its goal it does not turn.
    Change,
    /// The same after the walk has ended. It does not turn, wherever a newcomer is.
    ChangeAtRest,
}

pub(super) struct March {
    center: Vec3,
    track: Track,
    pub forward: Vec2,
    width: f32,
    /// The way ends short of the goal.
    is_partial: bool,
    swaps: Swaps,
    stall: StallWatch,
    /// It has once let the shut out settle, instead of giving up.
    has_relented: bool,
}

impl March {
    /// Gives each member its place.
    pub fn plan(
        members: &mut [&mut Member],
        (goal, heading): (Vec3, Vec2),
        occasion: Occasion,
        rules: &Rules,
        ground: &AgentGround,
    ) -> Self {
        if let Some(side) = ground.side_view() {
            return Self::plan_row(members, goal, rules.spacing, side);
        }
        let spacing = rules.spacing;
        let (path, is_partial) = find_path(members, goal, ground);
        let mut track = Track::default();
        path.iter()
            .for_each(|point| track.extend(*point, spacing * STEP));
        let offsets = rules.formation.offsets(members.len(), spacing);
        let size = offsets.iter().map(|it| it.length()).fold(0.0, f32::max);
        let turns = match occasion {
            Occasion::Order => track.length() > spacing * 0.25,
            Occasion::Change => track.length() > size + spacing,
            Occasion::ChangeAtRest => false,
        };
        let (start, center) = (path[0], path[path.len() - 1]);
        // A short last leg round a corner says little about the way that the squad goes.
        let before_end = &track.stations[track.index_at(track.length() - spacing)];
        let after_start = track.stations.iter().find(|it| it.along >= spacing);
        let direction = |from: Vec3, to: Vec3| (to - from).xz().try_normalize().filter(|_| turns);
        let forward = direction(before_end.point, center).unwrap_or(heading);
        let has_lanes = turns && track.length() > size + spacing * STEP;
        let first_forward = after_start.and_then(|it| direction(start, it.point));
        let first_forward = first_forward.filter(|_| has_lanes).unwrap_or(forward);

        let site = Site {
            ground,
            center,
            forward,
            spacing,
        };
        let places = site.places(&offsets, f32::INFINITY, &|_| true);
        let places = Vec::from_iter(places.into_iter().map(|it| it.unwrap_or(center)));
        // The lanes turn with the way, so each end is measured along its own direction.
        let from = members
            .iter()
            .map(|it| offset_of(it.unit.position - start, first_forward));
        let to = places.iter().map(|it| offset_of(*it - center, forward));
        let choices = assign(&Vec::from_iter(from), &Vec::from_iter(to));
        for (member, choice) in members.iter_mut().zip(choices) {
            set_out(member, places[choice], offsets[choice]);
            let position = member.unit.position.xz();
            let gaps = (track.stations.iter()).map(|it| position.distance_squared(it.point.xz()));
            let nearest = gaps.enumerate().min_by_key(|it| it.1.to_bits());
            let nearest =
                nearest.filter(|it| has_lanes && it.1.sqrt() < size + spacing * STEP * 2.0);
            member.station = nearest.map(|it| it.0.max(1));
        }
        Self {
            center,
            track,
            forward,
            width: offsets
                .iter()
                .map(|it| it.x.abs() * 2.0)
                .fold(0.0, f32::max),
            is_partial,
            swaps: Swaps::default(),
            stall: StallWatch::default(),
            has_relented: false,
        }
    }

    /// In a side view the only formation is a row, and each member finds its own way there.
    fn plan_row(members: &mut [&mut Member], goal: Vec3, spacing: f32, side: &SideGround) -> Self {
        let start = middle_of(members).1;
        let (center, is_whole) = side.end_of_way(start, goal);
        let row = Row {
            first: spacing * 0.5 * f32::from(members.len().is_multiple_of(2)),
            spacing,
            ..Row::default()
        };
        let mut places = side.row(center, row, members.len());
        places.resize(members.len(), center);
        let from = Vec::from_iter(members.iter().map(|it| it.unit.position.xz()));
        let choices = assign(&from, &Vec::from_iter(places.iter().map(|it| it.xz())));
        for (member, choice) in members.iter_mut().zip(choices) {
            set_out(member, places[choice], Vec2::ZERO);
        }
        Self {
            center,
            track: Track::default(),
            forward: Vec2::X * (center.x - start.x).signum(),
            width: 0.0,
            is_partial: !is_whole,
            swaps: Swaps::default(),
            stall: StallWatch::default(),
            has_relented: false,
        }
    }

    /// Returns how it has ended, once nobody is on the way.
    pub fn tick(
        &mut self,
        members: &mut [&mut Member],
        rules: &Rules,
        ground: &AgentGround,
        delta: f32,
    ) -> Option<Outcome> {
        let (spacing, way_of) = (rules.spacing, |it: &Member| way_left(&self.track, it));
        let mut has_stalled = self.stall.has_stalled(members, way_of, spacing, delta);
        if !has_stalled {
            self.swaps.tick(members, spacing, ground, delta);
        }
        settle_the_shut_out(members, spacing, |it| it.held_up_for() > SETTLING_TIME);
        // Swaps start that time anew, so the patience of the whole squad can run out first.
        let gives_up = |it: &Member| has_stalled || it.stuck_for > PATIENCE;
        if !self.has_relented && settle_the_shut_out(members, spacing, gives_up) {
            (self.has_relented, self.stall, has_stalled) = (true, StallWatch::default(), false);
        }
        for member in members.iter_mut() {
            self.lead(member, spacing, ground, delta);
        }
        if rules.match_speed {
            self.match_speeds(members, spacing);
        }
        if has_stalled {
            self.stall.calm(members, self.center, spacing, ground);
        }
        let (mut has_failed, mut has_anyone) = (self.is_partial, false);
        for member in members.iter().filter(|it| !it.unit.is_holding) {
            let has_given_up = has_stalled || member.stuck_for > PATIENCE;
            match member.unit.status {
                _ if member.unit.is_busy => return None,
                _ if member.station.is_none() && member.is_at_place(spacing) => {}
                Status::NoPath if member.station.is_none() => has_failed = true,
                _ if has_given_up => has_failed = true,
                _ => return None,
            }
            has_anyone = true;
        }
        has_anyone.then_some(match has_failed {
            true => Outcome::Failed,
            false => Outcome::Arrived,
        })
    }

    fn lead(&mut self, member: &mut Member, spacing: f32, ground: &AgentGround, delta: f32) {
        if let Some(point) = self.next_point(member, spacing, ground) {
            return member.send(point, true);
        }
        member.station = None;
        let Some(place) = member.place else { return };
        member.send(place, false);
        member.watch_approach(spacing, delta);
        let count = |seconds: f32, goes_on: bool| if goes_on { seconds + delta } else { 0.0 };
        member.settled_for = count(member.settled_for, member.unit.is_at_goal);
        member.stuck_for = count(member.stuck_for, member.unit.status == Status::Stuck);
        if let Some(lead) = &mut member.lead
            && (delta..TURN_TIME).contains(&member.settled_for)
        {
            let ahead = place + turned(Vec2::Y * spacing * 100.0, self.forward);
            lead.overrides.face = Some(FaceTarget::Point(ahead));
        }
    }

    /// The point of its lane to walk to, unless it is time to walk to its place.
    fn next_point(
        &mut self,
        member: &mut Member,
        spacing: f32,
        ground: &AgentGround,
    ) -> Option<Vec3> {
        let (unit, mut index) = (member.unit, member.station?);
        let straight = member.lead.map_or(0.0, |it| member.gap_to(it.point));
        let has_lost_the_way =
            unit.remaining_distance > straight + self.width + spacing * STEP * 3.0;
        if unit.is_busy || has_lost_the_way {
            return None;
        }
        let last_along = self.track.length() + member.offset.y.min(0.0) - spacing;
        let mut is_done = unit.is_at_goal || unit.status == Status::Stuck;
        loop {
            let station = self
                .track
                .stations
                .get(index)
                .filter(|it| it.along < last_along)?;
            let forward = station.forward;
            let point = self.track.lane(index, member.offset.x, self.width, ground);
            let way = (point - unit.position).xz();
            // It turns to the next point before it would brake for this one.
            let is_near = way.length() < spacing.max(unit.speed * 0.25);
            let is_past = way.dot(forward) < 0.0 && way.length() < self.width + spacing * STEP;
            if !(std::mem::take(&mut is_done) || is_near || is_past) {
                member.station = Some(index);
                return Some(point);
            }
            index += 1;
        }
    }

    /// The slowest sets the pace. Those ahead of their places slow down, and those behind catch up.
    fn match_speeds(&self, members: &mut [&mut Member], spacing: f32) {
        let left = |member: &Member| way_left(&self.track, member);
        let walks = |unit: &Unit| {
            let is_on_its_way = matches!(unit.status, Status::Moving | Status::Waiting);
            is_on_its_way && !unit.is_busy && unit.speed > 0.0
        };
        let walkers = || members.iter().filter(|it| walks(&it.unit));
        let pace = walkers()
            .map(|it| it.unit.speed)
            .fold(f32::INFINITY, f32::min);
        let slowest = walkers().filter(|it| it.unit.speed <= pace * 1.05);
        let longest = slowest.map(|it| left(it)).fold(0.0, f32::max);
        for member in members.iter_mut().filter(|it| walks(&it.unit)) {
            let lag = (left(member) - longest) / (spacing * 2.0);
            member.limit_speed(pace * (1.0 + lag).max(0.5));
        }
    }
}

/// How far a member still has to walk.
fn way_left(track: &Track, member: &Member) -> f32 {
    let rest = |index: usize| track.length() + member.offset.y - track.stations[index].along;
    let straight = member.lead.map_or(0.0, |it| member.gap_to(it.point));
    straight.max(member.unit.remaining_distance) + member.station.map_or(0.0, rest)
}

/// Gives each member whom a crowd keeps from its place the spot where it stands, once that
/// `has_waited`. Returns whether there was any.
fn settle_the_shut_out(
    members: &mut [&mut Member],
    spacing: f32,
    has_waited: impl Fn(&Member) -> bool,
) -> bool {
    let mut has_any = false;
    for nth in 0..members.len() {
        let member = &members[nth];
        let is_near =
            |place| member.gap_to(place).max(member.unit.remaining_distance) < spacing * 2.0;
        let is_shut_out = has_waited(member)
            && !(member.unit.is_busy || member.station.is_some() || member.is_at_place(spacing))
            && (member.unit.is_at_goal
                || member.place.is_some_and(is_near) && is_beside_ranks(members, member, spacing));
        if is_shut_out {
            let position = member.unit.position;
            let spot = member.place.map(|place| position.with_y(place.y));
            members[nth].set_place(spot);
            (members[nth].stuck_for, has_any) = (0.0, true);
        }
    }
    has_any
}

fn set_out(member: &mut Member, place: Vec3, offset: Vec2) {
    member.set_place(Some(place));
    (member.offset, member.station) = (offset, None);
    (member.settled_for, member.stuck_for) = (0.0, 0.0);
    // What its mover reports is still about the order before.
    (member.unit.status, member.unit.remaining_distance) = (Status::Waiting, 0.0);
}

/// The way from the middle of the squad, and whether it ends short of `goal`. It is never empty.
fn find_path(members: &[&mut Member], goal: Vec3, ground: &AgentGround) -> (Vec<Vec3>, bool) {
    let standable = |point: Vec3| ground.nearest_standable(point).unwrap_or(point);
    let (middle, member) = middle_of(members);
    let (middle, member) = (standable(middle), standable(member));
    let start = if ground.is_clear(member, middle) {
        middle
    } else {
        member
    };
    match ground
        .path(start, standable(goal))
        .filter(|it| !it.is_empty())
    {
        Some(path) => (path, false),
        None => {
            let path = ground.path_toward(start, goal).filter(|it| !it.is_empty());
            (path.unwrap_or_else(|| vec![start]), true)
        }
    }
}
