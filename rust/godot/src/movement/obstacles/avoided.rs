//! The `NavigationObstacle2D` or `NavigationObstacle3D` nodes of a world, read from their server.

use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::movement::{Layers, Obstacle};

use super::server;
use crate::scene::{Dimension, World, check};

/// The ticks between two looks for obstacles in a world that has none.
const TICKS_PER_LISTING: u32 = 6;
/// Of those that stand, it reads this many in a tick. It reads all that move.
const READS_PER_TICK: usize = 16;
/// The seconds after its last move in which one counts as moving.
const MOVING_TIME: f32 = 0.5;

#[derive(Default)]
pub struct NavigationObstacles {
    known: Vec<Known>,
    ticks: u32,
    next_to_read: usize,
}

struct Known {
    rid: Rid,
    position: Vec3,
    moving_for: f32,
    /// The seconds since it was read.
    age: f32,
    /// Its circle and its polygon, each if it has one.
    parts: Vec<Obstacle>,
}

impl NavigationObstacles {
    pub fn update<D: Dimension>(&mut self, world: World, delta: f32, list: &mut Vec<Obstacle>) {
        // Asking the server about one that was freed is an error, so a list must be this tick's.
        if !self.known.is_empty() || self.ticks.is_multiple_of(TICKS_PER_LISTING) {
            self.relist::<D>(world);
        }
        self.ticks = self.ticks.wrapping_add(1);
        let count = self.known.len().max(1);
        for (index, known) in self.known.iter_mut().enumerate() {
            known.age += delta;
            let has_turn = (index + count - self.next_to_read % count) % count < READS_PER_TICK;
            if has_turn || known.moving_for > 0.0 {
                known.read::<D>();
            }
            list.extend_from_slice(&known.parts);
        }
        self.next_to_read = (self.next_to_read + READS_PER_TICK) % count;
    }

    fn relist<D: Dimension>(&mut self, world: World) {
        let rids = server::obstacles_in::<D>(world);
        if rids.iter().eq(self.known.iter().map(|it| &it.rid)) {
            return;
        }
        let before = self.known.drain(..).map(|it| (it.rid, it));
        let mut before = std::collections::HashMap::<_, _>::from_iter(before);
        let new = |rid| Known {
            rid,
            position: Vec3::NAN,
            moving_for: MOVING_TIME,
            age: 0.0,
            parts: Vec::new(),
        };
        (self.known).extend(
            rids.iter()
                .map(|rid| before.remove(rid).unwrap_or_else(|| new(*rid))),
        );
    }
}

impl Known {
    fn read<D: Dimension>(&mut self) {
        let age = std::mem::take(&mut self.age);
        self.moving_for -= age;
        self.parts.clear();
        let Some(now) =
            server::read_obstacle::<D>(self.rid).filter(|it| check::is_in_bounds(it.position))
        else {
            return;
        };
        let moved = (now.position - std::mem::replace(&mut self.position, now.position)).xz();
        let has_moved = moved.length_squared() > 0.0;
        if has_moved {
            self.moving_for = MOVING_TIME;
        }
        let center = now.position.xz();
        let base = Obstacle {
            bottom: now.position.y,
            height: now.height,
            layers: Layers::Avoidance(now.layers),
            velocity: if has_moved {
                moved / age
            } else {
                Default::default()
            },
            ..Obstacle::default()
        };
        if now.radius > 0.0 && now.radius.is_finite() {
            self.parts.push(Obstacle {
                outline: [center].into_iter().collect(),
                radius: now.radius,
                ..base.clone()
            });
        }
        if now.vertices.len() > 1 && now.vertices.iter().all(|it| check::is_in_bounds(*it)) {
            let outline = now.vertices.iter().map(|it| center + it.xz()).collect();
            self.parts.push(Obstacle { outline, ..base });
        }
    }
}
