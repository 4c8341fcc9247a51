//! Swapping places, so that nobody has to push through the ranks.

use glam::{Vec3, Vec3Swizzles};

use super::member::Member;
use super::track::Track;
use crate::movement::Status;
use crate::nav::ground::AgentGround;

/// The square of the distance within which two members are neighbours, in spacings.
const NEIGHBOURHOOD: f32 = 2.5;
/// How far along its path a member looks for one who is in its way, in spacings.
const LOOKAHEAD: f32 = 3.0;
/// Seconds between two looks for members who had better swap places.
const INTERVAL: f32 = 0.2;
/// One who is held up for this many seconds takes the place of any neighbour who is nearer to its own.
const PATIENCE: f32 = 1.0;

/// The seconds since the last look.
#[derive(Default)]
pub(super) struct Swaps(f32);

impl Swaps {
    pub fn tick(
        &mut self,
        members: &mut [&mut Member],
        spacing: f32,
        ground: &AgentGround,
        delta: f32,
    ) {
        self.0 += delta;
        if self.0 >= INTERVAL {
            self.0 = 0.0;
            swap_places(members, spacing, ground);
        }
    }
}

/// After a door or a fight, the members come in any order. One who finds another between itself and
/// its place takes that one's place.
fn swap_places(members: &mut [&mut Member], spacing: f32, ground: &AgentGround) {
    for walker in 0..members.len() {
        let is_done = matches!(
            members[walker].unit.status,
            Status::Arrived | Status::NoPath
        );
        if !is_free(members[walker]) || is_done {
            continue;
        }
        let mut meets_ranks = false;
        for other in (0..members.len()).filter(|it| *it != walker) {
            let (a, b) = (&members[walker], &members[other]);
            if are_neighbours(a, b, spacing) && is_free(b) {
                meets_ranks |= b.unit.is_at_goal;
                if is_straight_swap_better(a, b, spacing, ground) {
                    swap(members, walker, other);
                }
            }
        }
        let is_held_up = members[walker].held_up_for() > PATIENCE;
        let other = meets_ranks.then(|| {
            blocker(members, walker, spacing, ground).or_else(|| {
                is_held_up.then(|| neighbour_ahead(members, walker, spacing, ground))?
            })
        });
        if let Some(other) = other.flatten() {
            swap(members, walker, other);
        }
    }
}

fn is_free(member: &Member) -> bool {
    member.station.is_none() && !member.unit.is_busy
}

/// Whether another member is at rest right beside `member`.
pub(super) fn is_beside_ranks(members: &[&mut Member], member: &Member, spacing: f32) -> bool {
    (members.iter()).any(|it| it.is_at_place(spacing) && are_neighbours(it, member, spacing))
}

fn are_neighbours(a: &Member, b: &Member, spacing: f32) -> bool {
    a.unit.position.distance_squared(b.unit.position) < spacing * spacing * NEIGHBOURHOOD
}

/// The neighbour at rest with the shortest walk to the walker's place. It must be shorter than the
/// walker's own, so no two swap back and forth.
fn neighbour_ahead(
    members: &[&mut Member],
    walker: usize,
    spacing: f32,
    ground: &AgentGround,
) -> Option<usize> {
    let (own, place) = (&members[walker], members[walker].place?);
    let from = own.footing(ground);
    let longest = ground.walking_distance(from, place)? - ground.radius() * 0.25;
    let walks = members.iter().enumerate().filter_map(|(nth, other)| {
        let is_at_rest = is_free(other) && other.is_at_place(spacing);
        let spot = (other.place).filter(|_| is_at_rest && are_neighbours(own, other, spacing))?;
        (ground.walking_distance(from, spot)).filter(|it| *it < spacing * 2.0)?;
        let walk = ground.walking_distance(spot, place)?;
        (walk < longest).then_some((walk.to_bits(), nth))
    });
    walks.min().map(|it| it.1)
}

fn swap(members: &mut [&mut Member], a: usize, b: usize) {
    if let Ok([a, b]) = members.get_disjoint_mut([a, b]) {
        let places = (a.place, b.place);
        a.set_place(places.1);
        b.set_place(places.0);
        std::mem::swap(&mut a.offset, &mut b.offset);
    }
}

fn is_straight_swap_better(a: &Member, b: &Member, spacing: f32, ground: &AgentGround) -> bool {
    let Some((own, others)) = a.place.zip(b.place) else {
        return false;
    };
    // This is half of what the swap takes off the sum of the squared distances.
    let gain = (b.unit.position - a.unit.position)
        .xz()
        .dot((own - others).xz());
    gain > spacing * spacing * 0.25
        && b.gap_to(others) < spacing * 2.0
        && ground.is_clear(a.footing(ground), others)
        && ground.is_clear(b.footing(ground), own)
}

/// The first member at rest on the way to a place round a corner, such as one who stands in a door.
fn blocker(
    members: &[&mut Member],
    walker: usize,
    spacing: f32,
    ground: &AgentGround,
) -> Option<usize> {
    let (from, place) = (members[walker].footing(ground), members[walker].place?);
    if ground.is_clear(from, place) {
        return None;
    }
    let (radius, mut way) = (ground.radius(), Track::default());
    for point in ground.path(from, place)? {
        way.extend(point, radius.max(spacing * 0.1));
    }
    // Beyond two radii, whoever is met has the shorter way, so no two swap back and forth.
    let ahead = (way.stations.iter())
        .skip_while(|it| it.along < radius * 2.0)
        .take_while(|it| it.along < spacing * LOOKAHEAD);
    ahead.map(|it| it.point).find_map(|point| {
        (0..members.len()).find(|&other| {
            let member = &members[other];
            let is_on_the_way = |it: Vec3| it.distance(point) < radius * 1.9;
            other != walker
                && is_free(member)
                && member.unit.is_at_goal
                && member.place.is_some_and(is_on_the_way)
        })
    })
}
