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

/// After a door, the members come in any order. One who finds another between itself and its place
/// takes that one's place.
pub(super) fn swap_places(members: &mut [&mut Member], spacing: f32, ground: &AgentGround) {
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
            let are_near = a.unit.position.distance_squared(b.unit.position)
                < spacing * spacing * NEIGHBOURHOOD;
            if are_near && is_free(b) {
                meets_ranks |= b.unit.is_at_goal;
                if is_straight_swap_better(a, b, spacing, ground) {
                    swap(members, walker, other);
                }
            }
        }
        if meets_ranks && let Some(other) = blocker(members, walker, spacing, ground) {
            swap(members, walker, other);
        }
    }
}

fn is_free(member: &Member) -> bool {
    member.station.is_none() && !member.unit.is_busy
}

/// A body may stand a little outside its ground.
fn footing(member: &Member, ground: &AgentGround) -> Vec3 {
    let position = member.unit.position;
    ground.nearest_standable(position).unwrap_or(position)
}

fn swap(members: &mut [&mut Member], a: usize, b: usize) {
    if let Ok([a, b]) = members.get_disjoint_mut([a, b]) {
        std::mem::swap(&mut a.place, &mut b.place);
        std::mem::swap(&mut a.offset, &mut b.offset);
        (a.unit.is_at_goal, b.unit.is_at_goal) = (false, false);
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
        && ground.is_clear(footing(a, ground), others)
        && ground.is_clear(footing(b, ground), own)
}

/// The first member at rest on the way to a place round a corner, such as one who stands in a door.
fn blocker(
    members: &[&mut Member],
    walker: usize,
    spacing: f32,
    ground: &AgentGround,
) -> Option<usize> {
    let (from, place) = (footing(members[walker], ground), members[walker].place?);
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
