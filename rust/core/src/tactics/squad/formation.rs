//! The shapes of formations.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Formation {
    #[default]
    Box,
    Line,
    Wedge,
    Column,
    Ring,
}

impl Formation {
    /// The offsets of `count` places from their middle, with `x` to the right and `y` ahead.
    pub fn offsets(self, count: usize, spacing: f32) -> Vec<Vec2> {
        let mut offsets = match self {
            Self::Box => rows(count, (count as f32).sqrt().ceil() as usize),
            Self::Line => rows(count, count),
            Self::Column => rows(count, 1),
            Self::Wedge => wedge(count),
            Self::Ring => ring(count),
        };
        let middle = offsets.iter().sum::<Vec2>() / count as f32;
        for offset in &mut offsets {
            *offset = (*offset - middle) * spacing;
        }
        offsets
    }
}

fn in_row(row: usize, place: usize, width: usize) -> Vec2 {
    vec2(place as f32 - (width - 1) as f32 / 2.0, -(row as f32))
}

fn rows(count: usize, width: usize) -> Vec<Vec2> {
    let place = |index: usize| {
        let row = index / width;
        in_row(row, index % width, width.min(count - row * width))
    };
    (0..count).map(place).collect()
}

/// Each row fills from its ends, so that a few members make a V.
fn wedge(count: usize) -> Vec<Vec2> {
    let row = |row: usize| {
        let from_ends = move |nth: usize| {
            if nth.is_multiple_of(2) {
                nth / 2
            } else {
                row - nth / 2
            }
        };
        (0..=row).map(move |nth| in_row(row, from_ends(nth), row + 1))
    };
    (0..).flat_map(row).take(count).collect()
}

fn ring(count: usize) -> Vec<Vec2> {
    let radius = 0.5 / (PI / count.max(2) as f32).sin();
    let place = |index: usize| Vec2::from_angle(TAU * index as f32 / count as f32).perp() * radius;
    (0..count).map(place).collect()
}

/// The way from the middle of a formation that faces `forward` to its place at `offset`.
pub(super) fn turned(offset: Vec2, forward: Vec2) -> Vec3 {
    let way = forward.perp() * offset.x + forward * offset.y;
    Vec3::new(way.x, 0.0, way.y)
}

/// The inverse of [`turned`].
pub(super) fn offset_of(way: Vec3, forward: Vec2) -> Vec2 {
    let way = vec2(way.x, way.z);
    vec2(way.dot(forward.perp()), way.dot(forward))
}
