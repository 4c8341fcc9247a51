//! The lines of sight of `sees`.

use std::sync::Arc;

use glam::Vec3;
use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::prelude::*;
use wits_core::nav::level::NavMap;

use super::parts;
use super::world::Place;
use crate::scene::{self, Dimension, Physics, Ray, Result, World};
use crate::{engine, nav};

/// A point is a place to stand, so in 3D it is seen at the height of a chest, in metres.
const POINT_HEIGHT: f32 = 1.0;
const MOST_KNOWN_WALLS: usize = 32;

pub struct Sight<D: Dimension> {
    walls: Walls<D>,
    /// A query looks from one node again and again.
    last_eyes: [Option<(Place, Vec3)>; 2],
    /// The nodes at the ends of the latest line, and colliders that have blocked such a line.
    known_walls: ([Option<InstanceId>; 2], Vec<i64>),
}

enum Walls<D: Dimension> {
    Grid(Arc<NavMap>),
    Bodies(Physics<D>, Ray<D>),
}

impl<D: Dimension> Sight<D> {
    /// What blocks it is what blocks the sensor of `agent`, or else physics layer 1.
    pub fn new(world: World, agent: Option<InstanceId>) -> Result<Self> {
        let (mask, grid) = agent.and_then(parts::walls_of::<D>).unwrap_or((1, None));
        let own_body = agent.and_then(engine::node).filter(is_character);
        let walls = match grid.and_then(nav::map_of) {
            Some(map) => Walls::Grid(map),
            None => Walls::Bodies(
                Physics::of(Some(world))?,
                Ray::new(mask, own_body.and_then(|body| D::rid(&body))),
            ),
        };
        Ok(Self {
            walls,
            last_eyes: [None; 2],
            known_walls: Default::default(),
        })
    }

    pub fn is_clear(&mut self, ends: [Place; 2]) -> bool {
        let [from, to] = [0, 1].map(|end| self.eyes(end, ends[end]));
        let (physics, ray) = match &mut self.walls {
            Walls::Grid(map) => return map.has_line_of_sight_in_world(from, to),
            Walls::Bodies(physics, ray) => (physics, ray),
        };
        // This keeps a ray along the floor from being blocked by it.
        let lift = D::pick(Vec3::Z * -0.1, Vec3::Y * 0.02);
        let (nodes, walls) = (ends.map(|end| end.node), &mut self.known_walls);
        if walls.0 != nodes {
            *walls = (nodes, Vec::new());
        }
        let passes = |_: &mut _, _: &mut _, collider| {
            if walls.1.contains(&collider) {
                return false;
            }
            let passes = scene::node_with(collider).is_some_and(|met| {
                let id = met.instance_id_unchecked();
                let holds = |end| end == id || engine::is_ancestor_of(end, id);
                is_character(&met) || nodes.into_iter().flatten().any(holds)
            });
            (walls.1).extend((!passes && walls.1.len() < MOST_KNOWN_WALLS).then_some(collider));
            passes
        };
        ray.hits_from_inside = true;
        from.abs_diff_eq(to, 1e-4)
            || ray
                .trace(physics, [from + lift, to + lift], passes)
                .is_none()
    }

    fn eyes(&mut self, end: usize, place: Place) -> Vec3 {
        let Some(node) = place.node else {
            return place.position + Vec3::Y * D::pick(0.0, POINT_HEIGHT);
        };
        let known = self.last_eyes[end].filter(|(known, _)| *known == place);
        let found = known.unwrap_or_else(|| (place, parts::eyes_of::<D>(node, place.position)));
        self.last_eyes[end].insert(found).1
    }
}

fn is_character(node: &Gd<Node>) -> bool {
    scene::cast::<CharacterBody3D>(node).is_some() || scene::cast::<CharacterBody2D>(node).is_some()
}
