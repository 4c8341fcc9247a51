//! Following a leader along its trail, and resting out of its way.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::formation::{Formation, offset_of, turned};
use super::member::{Member, middle_of};
use super::places::{Site, is_in_doorway, room};
use super::track::Track;
use super::{Rules, assign};
use crate::movement::Leader;
use crate::nav::ground::AgentGround;

/// These are in spacings: from the leader to the front row, between two stations of the trail, and
/// how far beyond its place a follower aims, so that it does not stop and start.
pub(super) const EASY_DISTANCE: f32 = 1.4;
const STEP: f32 = 0.35;
const LOOKAHEAD: f32 = 0.8;
/// A follower looks this many spacings away for a place that is in no doorway.
const REST_REACH: f32 = 3.0;
/// The leader has stopped when it has made no step for this many seconds.
const STOP_TIME: f32 = 0.5;
const REVIEW_INTERVAL: f32 = 0.25;
/// The share of its lag that a follower makes up in a second.
pub(super) const EAGERNESS: f32 = 2.0;

#[derive(Default)]
pub(super) struct Escort {
    trail: Track,
    /// The trail before this length is a path to the leader, and not where it has been.
    walked_from: f32,
    last_position: Option<Vec3>,
    velocity: Vec2,
    still_for: f32,
    review_in: f32,
    offsets: Vec<Vec2>,
    /// The followers have been given their places for this stop.
    has_halted: bool,
}

/// What one tick goes by.
struct Scene<'a> {
    leader: Leader,
    rules: &'a Rules,
    ground: &'a AgentGround,
}

impl Scene<'_> {
    fn is_ring(&self) -> bool {
        self.rules.formation == Formation::Ring
    }

    fn leaves_room(&self, point: Vec3) -> bool {
        let touching = self.leader.radius + self.ground.radius();
        point.xz().distance(self.leader.position.xz()) > touching * 1.3
    }

    fn standable(&self, point: Vec3) -> Vec3 {
        let place = self.ground.nearest_standable(point);
        // A leader may go where the followers have no ground.
        let is_near = |it: &Vec3| it.xz().distance(point.xz()) < self.rules.spacing;
        place.filter(is_near).unwrap_or(point)
    }
}

impl Escort {
    /// The members, or the formation, have changed.
    pub fn regroup(&mut self) {
        self.offsets.clear();
    }

    pub fn tick(
        &mut self,
        members: &mut [&mut Member],
        leader: Leader,
        rules: &Rules,
        ground: &AgentGround,
        delta: f32,
    ) {
        let scene = &Scene {
            leader,
            rules,
            ground,
        };
        let is_new = self.offsets.len() != members.len();
        if is_new {
            self.offsets = offsets_behind(rules, members.len());
            members.iter_mut().for_each(|it| it.wakes_at = None);
            (self.has_halted, self.review_in) = (false, 0.0);
        }
        self.watch_leader(members, scene, delta);
        self.review_in -= delta;
        if self.review_in <= 0.0 {
            self.review_in = REVIEW_INTERVAL;
            self.review(members, scene, is_new);
        }
        if self.still_for < STOP_TIME {
            self.has_halted = false;
            members.iter_mut().for_each(|it| self.walk(it, scene));
        } else if !std::mem::replace(&mut self.has_halted, true) {
            self.halt(members, scene);
        }
        members.iter_mut().for_each(|it| go_round_leader(it, scene));
    }

    fn watch_leader(&mut self, members: &[&mut Member], scene: &Scene, delta: f32) {
        let (position, spacing) = (scene.leader.position, scene.rules.spacing);
        let (step, moved) = (spacing * STEP, self.last_position.map(|it| position - it));
        self.last_position = Some(position);
        let velocity = moved
            .filter(|it| it.length() < spacing)
            .unwrap_or_default()
            .xz()
            / delta;
        self.velocity = self.velocity.lerp(velocity, (delta * 10.0).min(1.0));
        let creeps = self.velocity.length() < spacing * 0.1;
        self.still_for = if creeps { self.still_for + delta } else { 0.0 };
        let end = self.trail.stations.back().map(|it| it.point);
        if end.is_some_and(|end| end.xz().distance(position.xz()) < step) {
            return;
        }
        let point = scene.standable(position);
        if end.is_some_and(|end| end.xz().distance(point.xz()) < step * 0.5) {
            return;
        }
        self.has_halted = false;
        if end.is_some_and(|end| end.distance(point) < spacing || scene.ground.is_clear(end, point))
        {
            self.trail.extend(point, step * 1.5);
        } else {
            // The leader is new, or was put somewhere else.
            let path = scene
                .ground
                .path(scene.standable(middle_of(members).1), point);
            self.trail = Track::default();
            for point in path.into_iter().flatten().chain([point]) {
                self.trail.extend(point, step);
            }
            self.walked_from = self.trail.length();
            self.still_for = if end.is_none() {
                STOP_TIME
            } else {
                self.still_for
            };
        }
        let depth = self.offsets.iter().map(|it| -it.y).fold(0.0, f32::max);
        let oldest = self
            .trail
            .index_at(self.trail.length() - depth - spacing * 8.0);
        self.trail.stations.drain(..oldest);
    }

    fn forward(&self) -> Vec2 {
        let forward = self.trail.stations.back().map(|it| it.forward);
        forward.unwrap_or_default().normalize_or(Vec2::X)
    }

    /// The point `lookahead` beyond the place at `offset`, and how far beyond it really is.
    fn point_for(&mut self, offset: Vec2, lookahead: f32, scene: &Scene) -> (Vec3, f32) {
        let head = self.trail.stations.back().map_or(Vec3::ZERO, |it| it.point);
        if scene.is_ring() {
            // A ring has no front, and turning it would have everyone run in circles.
            let way = turned(offset, Vec2::X) + turned(Vec2::Y * lookahead, self.forward());
            let (direction, length) = way.normalize_and_length();
            let length = room(scene.ground, head, direction, length);
            return (head + direction * length, lookahead);
        }
        let along = self.trail.length() + head.xz().distance(scene.leader.position.xz()) + offset.y;
        let index = self.trail.index_at(along + lookahead);
        let width = self
            .offsets
            .iter()
            .map(|it| it.x.abs() * 2.0)
            .fold(0.0, f32::max);
        let point = self.trail.lane(index, offset.x, width, scene.ground);
        (
            point,
            (self.trail.stations[index].along - along).min(lookahead),
        )
    }

    fn review(&mut self, members: &mut [&mut Member], scene: &Scene, is_new: bool) {
        let (position, spacing) = (scene.leader.position, scene.rules.spacing);
        let head = scene.standable(position);
        let mut has_woken = is_new;
        for index in 0..members.len() {
            let member = &members[index];
            let distance = member.unit.position.distance(position);
            let least = member.offset.length().max(spacing * EASY_DISTANCE) + spacing;
            let limit = scene.rules.teleport_distance;
            if limit > 0.0 && distance > limit.max(least) && !member.unit.is_busy {
                let landing = self.landing(members, head, scene);
                members[index].teleport_to = landing;
                if let Some(landing) = landing {
                    (members[index].unit.position, members[index].wakes_at) = (landing, None);
                    self.has_halted = false;
                }
            }
            let member = &mut members[index];
            let is_left = |wakes_at: f32| {
                let has_gone = self.still_for == 0.0 && !self.comes_toward(member, scene);
                let is_hidden = || !scene.ground.is_clear(member.unit.position, head);
                let place_gap = member.place.map_or(0.0, |it| it.distance(position));
                place_gap > wakes_at || (has_gone && (scene.is_ring() || is_hidden()))
            };
            if member.wakes_at.is_some_and(is_left) {
                (member.wakes_at, self.has_halted, has_woken) = (None, false, true);
            }
        }
        if has_woken {
            let offsets = self.offsets.clone();
            let to = Vec::from_iter(
                offsets
                    .iter()
                    .map(|it| self.point_for(*it, 0.0, scene).0.xz()),
            );
            let from = Vec::from_iter(members.iter().map(|it| it.unit.position.xz()));
            for (member, choice) in members.iter_mut().zip(assign(&from, &to)) {
                member.offset = offsets[choice];
            }
        }
    }

    /// A free spot where the leader has been, with nothing between it and the leader now.
    fn landing(&self, members: &[&mut Member], head: Vec3, scene: &Scene) -> Option<Vec3> {
        let ground = scene.ground;
        let walked = self
            .trail
            .stations
            .iter()
            .rev()
            .take_while(|it| it.along >= self.walked_from);
        let spots = walked.map(|it| it.point).filter(|spot| {
            scene.leaves_room(*spot)
                && spot.distance(head)
                    < scene.rules.teleport_distance.max(scene.rules.spacing * 2.0)
                && members
                    .iter()
                    .all(|it| it.gap_to(*spot) > ground.radius() * 2.1)
                && ground.is_clear(*spot, head)
                && ground.can_stand_at(*spot)
        });
        let easy = scene.rules.spacing * EASY_DISTANCE;
        spots.min_by_key(|spot| (spot.distance(head) - easy).abs().to_bits())
    }

    fn comes_toward(&self, member: &Member, scene: &Scene) -> bool {
        let way = (member.unit.position - scene.leader.position).xz();
        !scene.is_ring() && way.dot(self.velocity) > 0.0
    }

    fn walk(&mut self, member: &mut Member, scene: &Scene) {
        if member.wakes_at.is_some() {
            return;
        }
        let is_near = member.unit.position.distance(scene.leader.position) < member.offset.length();
        // When the leader turns back, the follower lets it pass instead of running round it.
        if is_near && self.comes_toward(member, scene) {
            return rest(member, member.unit.position, scene);
        }
        let spacing = scene.rules.spacing;
        let (point, beyond) = self.point_for(member.offset, spacing * LOOKAHEAD, scene);
        member.place = Some(point);
        member.send(point, true);
        let lag = member.unit.remaining_distance.max(member.gap_to(point)) - beyond;
        member.limit_speed((self.velocity.length() + lag * EAGERNESS).max(0.0));
    }

    /// Finds everyone a place to rest, now that the leader stands.
    fn halt(&mut self, members: &mut [&mut Member], scene: &Scene) {
        if members.iter().all(|it| it.wakes_at.is_some()) {
            return self.clear_doorways(members, scene);
        }
        let middle = self.offsets.iter().sum::<Vec2>() / members.len() as f32;
        let middle = if scene.is_ring() { Vec2::ZERO } else { middle };
        let station = &self.trail.stations[self.trail.index_at(self.trail.length() + middle.y)];
        let forward = if scene.is_ring() {
            Vec2::X
        } else {
            station.forward.normalize_or(Vec2::X)
        };
        let center = match scene.is_ring() {
            true => scene.standable(scene.leader.position),
            false => station.point,
        };
        let offsets = Vec::from_iter(self.offsets.iter().map(|it| *it - middle));
        let places = resting_places(center, forward, &offsets, &[], scene);
        let from = Vec::from_iter(members.iter().map(|it| it.unit.position.xz()));
        let choices = assign(&from, &Vec::from_iter(places.iter().map(|it| it.xz())));
        for (member, choice) in members.iter_mut().zip(choices) {
            member.offset = self.offsets[choice];
            rest(member, places[choice], scene);
        }
    }

    /// Those who are near enough stay where they are, unless that is in the way.
    fn clear_doorways(&self, members: &mut [&mut Member], scene: &Scene) {
        for index in 0..members.len() {
            let place = members[index].place;
            let is_in_the_way =
                |it: &Vec3| !scene.leaves_room(*it) || is_in_doorway(scene.ground, *it);
            if place.filter(is_in_the_way).is_some() {
                let others = members.iter().enumerate().filter(|it| it.0 != index);
                let taken = Vec::from_iter(others.filter_map(|it| it.1.place));
                let from = scene.standable(members[index].unit.position);
                let place = resting_places(from, self.forward(), &[Vec2::ZERO], &taken, scene)[0];
                rest(members[index], place, scene);
            }
        }
    }
}

/// A leader need not be a mover, so the crowd may not steer anyone around it.
fn go_round_leader(member: &mut Member, scene: &Scene) {
    let (Some(place), Some(lead)) = (member.place, member.lead) else {
        return;
    };
    if member.unit.is_at_goal && !lead.is_passing {
        return;
    }
    let (from, leader) = (member.unit.position, scene.leader.position);
    let (direction, length) = (place - from).xz().normalize_and_length();
    let touching = scene.leader.radius + member.unit.radius;
    let to_leader = offset_of(leader - from, direction);
    let is_in_the_way = to_leader.x.abs() < touching * 1.1 && (0.0..length).contains(&to_leader.y);
    let beside =
        |side: f32| leader.with_y(from.y) + turned(Vec2::X * side * touching * 1.8, direction);
    let near_side = -to_leader.x.signum();
    let sides = [near_side, -near_side]
        .into_iter()
        .filter(|_| is_in_the_way);
    match sides
        .map(beside)
        .find(|it| scene.ground.is_clear(from, *it))
    {
        Some(point) => member.send(point, true),
        None if lead.point != place => member.send(place, member.wakes_at.is_none()),
        None => {}
    }
}

fn rest(member: &mut Member, place: Vec3, scene: &Scene) {
    let distance = member
        .offset
        .length()
        .max(place.distance(scene.leader.position));
    (member.place, member.wakes_at) = (Some(place), Some(distance + scene.rules.spacing * 0.6));
    member.send(place, false);
}

/// In a long corridor every place is narrow, so there the members rest in it and give way.
fn resting_places(
    center: Vec3,
    forward: Vec2,
    offsets: &[Vec2],
    taken: &[Vec3],
    scene: &Scene,
) -> Vec<Vec3> {
    let (ground, spacing, leader) = (scene.ground, scene.rules.spacing, scene.leader.position);
    let site = Site {
        ground,
        center,
        forward,
        spacing,
    };
    let reach = offsets.iter().map(|it| it.length()).fold(0.0, f32::max) + spacing * REST_REACH;
    let is_near_side =
        |at: Vec3| scene.is_ring() || (at - leader).xz().dot((center - leader).xz()) >= 0.0;
    // The leader may stand in the only way to its other side.
    let can_pass = !is_in_doorway(ground, scene.standable(leader));
    let choices: [(f32, &dyn Fn(Vec3) -> bool); 3] = [
        (reach, &|at| is_near_side(at) && !is_in_doorway(ground, at)),
        (reach, &|at| can_pass && !is_in_doorway(ground, at)),
        (f32::INFINITY, &is_near_side),
    ];
    let mut places = vec![None; offsets.len()];
    for (reach, suits) in choices {
        let taken = Vec::from_iter(places.iter().flatten().chain(taken).copied());
        let is_free = |at: Vec3| taken.iter().all(|it| it.distance(at) > spacing * 0.7);
        let missing = Vec::from_iter((0..places.len()).filter(|it| places[*it].is_none()));
        let wanted = Vec::from_iter(missing.iter().map(|it| offsets[*it]));
        let found = site.places(&wanted, reach, &|at| {
            scene.leaves_room(at) && is_free(at) && suits(at)
        });
        (missing.into_iter().zip(found)).for_each(|(index, place)| places[index] = place);
    }
    places.into_iter().map(|it| it.unwrap_or(center)).collect()
}

/// The formation with its front row at an easy distance behind the leader, or in a ring around it.
fn offsets_behind(rules: &Rules, count: usize) -> Vec<Vec2> {
    let (offsets, easy) = (
        rules.formation.offsets(count, rules.spacing),
        rules.spacing * EASY_DISTANCE,
    );
    let front = offsets.iter().map(|it| it.y).fold(0.0, f32::max);
    let place = |offset: Vec2| match rules.formation {
        Formation::Ring => offset.normalize_or(Vec2::Y) * offset.length().max(easy),
        _ => offset - Vec2::Y * (front + easy),
    };
    offsets.into_iter().map(place).collect()
}
