//! Where a label stands: just over the node's shapes and pictures.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{
    AnimatedSprite2D, CollisionShape2D, CollisionShape3D, MeshInstance3D, Sprite2D, SpriteBase3D,
};
use godot::prelude::*;

use super::probe::{Answer, Probe};
use super::view::View;

/// The most nodes looked at under one agent.
const MOST_PARTS: usize = 64;

/// Each node is measured once while it has a label, so that an animation does not shake that.
#[derive(Default)]
pub struct Heads {
    now: HashMap<Probe, f32>,
    before: HashMap<Probe, f32>,
}

impl Heads {
    pub fn begin_frame(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }

    pub fn over(&mut self, node: Probe, view: &View) -> Option<Vec3> {
        let position = node.position()?;
        let known = || self.before.get(&node).copied();
        let height =
            *(self.now.entry(node)).or_insert_with(|| known().unwrap_or_else(|| height(node)));
        if !view.is_3d {
            return Some(position + view.up * height);
        }
        // Seen from above, the top of the head is the middle of the picture.
        let clear_of_body = view.up * view.up.with_y(0.0).length() * height * 0.25;
        Some(position + Vec3::Y * height + clear_of_body)
    }
}

fn height(agent: Probe) -> f32 {
    let (Some(node), Some(origin)) = (agent.node::<Node>(), agent.position()) else {
        return 0.0;
    };
    let mut parts = vec![node];
    let mut next = 0;
    while next < parts.len() {
        // An area's shape is a reach, not a body.
        let children = parts[next].get_children();
        let solid =
            (children.iter_shared()).filter(|c| !c.is_class("Area2D") && !c.is_class("Area3D"));
        parts.extend(solid.take(MOST_PARTS - parts.len()));
        next += 1;
    }
    let parts: Vec<_> = parts.iter().map(Probe::of).collect();
    let tops = |top_3d: fn(Probe) -> Option<Aabb>, top_2d: fn(Probe) -> Option<Rect2>| {
        let heights = parts
            .iter()
            .filter_map(|&part| match part.node::<Node3D>() {
                Some(node) => {
                    Some((node.get_global_transform() * top_3d(part)?).end().y - origin.y)
                }
                None => {
                    let place = part.node::<Node2D>()?.get_global_transform();
                    Some(origin.z - (place * top_2d(part)?).position.y)
                }
            });
        heights.filter(|height| height.is_finite()).reduce(f32::max)
    };
    let height = tops(picture_3d, picture_2d).or_else(|| tops(shape_3d, shape_2d));
    height.unwrap_or(0.0).max(0.0)
}

fn picture_3d(part: Probe) -> Option<Aabb> {
    let mesh = part.node::<MeshInstance3D>().map(|mesh| mesh.get_aabb());
    let picture = mesh.or_else(|| Some(part.node::<SpriteBase3D>()?.get_aabb()));
    picture.filter(|_| part.call("is_visible_in_tree").is_true())
}

fn picture_2d(part: Probe) -> Option<Rect2> {
    if let Some(sprite) = part.node::<Sprite2D>() {
        return sprite.is_visible_in_tree().then(|| sprite.get_rect());
    }
    let sprite = part.node::<AnimatedSprite2D>()?;
    let (frames, animation) = (sprite.get_sprite_frames()?, sprite.get_animation());
    if !frames.has_animation(&animation) {
        return None;
    }
    let size = frames.get_frame_texture(&animation, 0)?.get_size();
    let corner = if sprite.is_centered() {
        -size / 2.0
    } else {
        Vector2::ZERO
    };
    Some(Rect2::new(corner + sprite.get_offset(), size))
}

fn shape_3d(part: Probe) -> Option<Aabb> {
    let shape = part.node::<CollisionShape3D>()?.get_shape()?;
    Some(shape.get_debug_mesh()?.get_aabb())
}

fn shape_2d(part: Probe) -> Option<Rect2> {
    Some(part.node::<CollisionShape2D>()?.get_shape()?.get_rect())
}
