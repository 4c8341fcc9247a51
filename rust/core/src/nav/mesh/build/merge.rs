//! Merging faces into larger convex ones. A search then crosses a room of tiles in one step.

use glam::Vec3Swizzles;

use super::faces::{Face, Faces, Side};
use crate::nav::mesh::surface::NONE;

/// A search looks at every portal of a polygon that it enters.
const MOST_SIDES: usize = 64;

/// Returns the new number of each face.
pub(super) fn merge(faces: &mut Faces) -> Vec<u32> {
    let count = faces.all.len() as u32;
    let mut merged_into = Vec::from_iter(0..count);
    let (mut growing, mut last_round) = (merged_into.clone(), vec![0; count as usize]);
    // A face merges once in a round, which keeps the pieces of a room alike in size and shape.
    for round in 1.. {
        growing.retain(|&own| {
            if faces.all[own as usize].sides.is_empty() {
                return false;
            }
            let is_free = |other: u32| last_round[other as usize] != round;
            let (best, must_wait) = best_neighbour(faces, own, is_free);
            if let Some(seam) = best {
                (last_round[own as usize], merged_into[seam.other as usize]) = (round, own);
                absorb(faces, own, seam);
            }
            best.is_some() || must_wait
        });
        if growing.is_empty() {
            break;
        }
    }
    let (mut numbers, mut next) = (vec![NONE; count as usize], 0);
    for (number, face) in numbers.iter_mut().zip(&faces.all) {
        if !face.sides.is_empty() {
            (*number, next) = (next, next + 1);
        }
    }
    for face in 0..count as usize {
        let mut last = face;
        while numbers[last] == NONE {
            last = merged_into[last] as usize;
        }
        numbers[face] = numbers[last];
    }
    faces.all.retain(|face| !face.sides.is_empty());
    for index in 0..faces.all.len() {
        let mut sides = std::mem::take(&mut faces.all[index].sides);
        for side in sides.iter_mut().filter(|side| side.to != NONE) {
            side.to = numbers[side.to as usize];
        }
        faces.all[index].sides = without_straight_vertices(faces, &sides).collect();
    }
    numbers
}

/// The run of `count` sides that a face shares with `other`, and where it begins in each.
#[derive(Clone, Copy)]
struct Shared {
    other: u32,
    own_start: usize,
    other_start: usize,
    count: usize,
}

fn side(face: &Face, index: usize) -> Side {
    face.sides[index % face.sides.len()]
}

/// Also tells whether there is one that is not free in this round.
fn best_neighbour(
    faces: &Faces,
    own: u32,
    is_free: impl Fn(u32) -> bool,
) -> (Option<Shared>, bool) {
    let (mut best, mut longest, mut must_wait) = (None, 0.0, false);
    let face = &faces.all[own as usize];
    for shared in (0..face.sides.len()).filter_map(|start| mergeable(faces, own, start)) {
        let ends = [shared.own_start, shared.own_start + shared.count];
        let [start, end] = ends.map(|index| faces.point(side(face, index).vertex));
        if !is_free(shared.other) {
            must_wait = true;
        } else if start.distance(end) > longest {
            (best, longest) = (Some(shared), start.distance(end));
        }
    }
    (best, must_wait)
}

fn mergeable(faces: &Faces, own: u32, start: usize) -> Option<Shared> {
    let face = &faces.all[own as usize];
    let (size, to) = (face.sides.len(), face.sides[start].to);
    let before = side(face, start + size - 1);
    if to == NONE || before.to == to {
        return None;
    }
    let other = &faces.all[to as usize];
    let (slope, other_size) = (other.slope.and(face.slope)?, other.sides.len());
    let count = (start..).take_while(|at| side(face, *at).to == to).count();
    let (first, last) = (face.sides[start].vertex, side(face, start + count).vertex);
    let other_start = (other.sides.iter()).position(|it| it.vertex == last && it.to == own)?;
    let after = |face: &Face, start: usize| side(face, start + count + 1).vertex;
    let other_before = side(other, other_start + other_size - 1).vertex;
    let fits = other.zone == face.zone
        && (3..=MOST_SIDES).contains(&(size + other_size).saturating_sub(2 * count))
        && faces.is_convex([before.vertex, first, after(other, other_start)])
        && faces.is_convex([other_before, last, after(face, start)])
        && other.sides.iter().filter(|it| it.to == own).count() == count
        && (other.sides.iter()).all(|it| faces.is_in_plane(first, slope, it.vertex));
    fits.then_some(Shared {
        other: to,
        own_start: start,
        other_start,
        count,
    })
}

fn absorb(faces: &mut Faces, own: u32, shared: Shared) {
    let mut added = std::mem::take(&mut faces.all[shared.other as usize].sides);
    added.rotate_left(shared.other_start);
    let added = &added[shared.count..];
    for neighbour in added.iter().filter(|side| side.to != NONE) {
        let sides = faces.all[neighbour.to as usize].sides.iter_mut();
        (sides.filter(|side| side.to == shared.other)).for_each(|side| side.to = own);
    }
    let sides = &mut faces.all[own as usize].sides;
    sides.rotate_left(shared.own_start);
    sides.drain(..shared.count);
    sides.extend_from_slice(added);
}

fn without_straight_vertices(faces: &Faces, sides: &[Side]) -> impl Iterator<Item = Side> {
    let is_needed = |at: usize| {
        let [before, own, after] = [sides.len() - 1, 0, 1].map(|it| sides[(at + it) % sides.len()]);
        let [a, b, c] = [before, own, after].map(|side| faces.point(side.vertex));
        before.to != own.to
            || (b - a).xz().dot((c - b).xz()) <= 0.0
            || (b - a).cross(c - b).length() > faces.slack(a.xz(), c.xz())
    };
    let is_too_thin = (0..sides.len()).filter(|at| is_needed(*at)).count() < 3;
    (0..sides.len()).filter_map(move |at| (is_too_thin || is_needed(at)).then_some(sides[at]))
}
