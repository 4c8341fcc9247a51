//! The room that a node's shapes and pictures take. Its label stands just over that.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{
    AnimatedSprite2D, CollisionShape2D, CollisionShape3D, CsgShape3D, MeshInstance3D, Polygon2D,
    Sprite2D, SpriteBase3D,
};
use godot::prelude::*;

use super::probe::{Answer, Probe};
use super::view::View;

/// The most nodes looked at under one agent.
const MOST_PARTS: usize = 64;

/// The room that a node takes, from its origin. In 2D, up is up on the canvas.
#[derive(Clone, Copy, Default)]
struct Figure {
    height: f32,
    depth: f32,
    radius: f32,
}

/// Each node is measured once while it is drawn, so that an animation does not shake its label.
#[derive(Default)]
pub struct Heads {
    now: HashMap<Probe, Figure>,
    before: HashMap<Probe, Figure>,
}

impl Heads {
    pub fn begin_frame(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }

    pub fn over(&mut self, node: Probe, view: &View) -> Option<Vec3> {
        let (position, Figure { height, radius, .. }) = (node.position()?, self.figure(node));
        if !view.is_3d {
            return Some(position + view.up * height);
        }
        // Seen from above, the top of the head is the middle of the picture.
        let clear_of_body = view.up.with_y(0.0) * radius.max(height * 0.25);
        Some(position + Vec3::Y * height + clear_of_body)
    }

    /// Returns points that span the node on the screen.
    pub fn outline(&mut self, node: Probe, view: &View) -> Vec<Vec3> {
        let Some(position) = node.position() else {
            return Vec::new();
        };
        let Figure {
            height,
            depth,
            radius,
        } = self.figure(node);
        let (up, aside, away) = match view.is_3d {
            true => (Vec3::Y, view.up.cross(view.gaze.1), view.up.with_y(0.0)),
            false => (view.up, view.up.cross(Vec3::Y), Vec3::ZERO),
        };
        let (top, bottom) = (
            position + up * height + away * radius,
            position - up * depth - away * radius,
        );
        let sides = [aside * radius, aside * -radius];
        sides
            .into_iter()
            .flat_map(|side| [top + side, bottom + side])
            .collect()
    }

    fn figure(&mut self, node: Probe) -> Figure {
        let known = || self.before.get(&node).copied();
        *(self.now.entry(node)).or_insert_with(|| known().unwrap_or_else(|| measure(node)))
    }
}

fn measure(agent: Probe) -> Figure {
    let (Some(node), Some(origin)) = (agent.node::<Node>(), agent.position()) else {
        return Figure::default();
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
    let span = |in_3d: fn(Probe) -> Option<Aabb>, in_2d: fn(Probe) -> Option<Rect2>| {
        let figures = parts
            .iter()
            .filter_map(|&part| match part.node::<Node3D>() {
                Some(node) => {
                    let bounds = node.get_global_transform() * in_3d(part)?;
                    Some([
                        bounds.end().y - origin.y,
                        origin.y - bounds.position.y,
                        in_3d(part)?.size.x * node.get_global_basis().col_a().length() / 2.0,
                    ])
                }
                None => {
                    let bounds = part.node::<Node2D>()?.get_global_transform() * in_2d(part)?;
                    Some([
                        origin.z - bounds.position.y,
                        bounds.end().y - origin.z,
                        bounds.size.x / 2.0,
                    ])
                }
            });
        let figures = figures.map(Vec3::from).filter(|it| it.is_finite());
        figures.reduce(Vec3::max).map(|it| it.max(Vec3::ZERO))
    };
    let (pictures, shapes) = (span(picture_3d, picture_2d), span(shape_3d, shape_2d));
    // A picture may be a shadow or a ring on the floor, so the shapes tell the width better.
    let [tall, wide] = [pictures.or(shapes), shapes.or(pictures)].map(Option::unwrap_or_default);
    Figure {
        height: tall.x,
        depth: tall.y,
        radius: wide.z,
    }
}

fn picture_3d(part: Probe) -> Option<Aabb> {
    let mesh = part.node::<MeshInstance3D>().map(|mesh| mesh.get_aabb());
    let picture = mesh.or_else(|| Some(part.node::<SpriteBase3D>()?.get_aabb()));
    let picture = picture.or_else(|| Some(part.node::<CsgShape3D>()?.get_aabb()));
    picture.filter(|_| part.call("is_visible_in_tree").is_true())
}

fn picture_2d(part: Probe) -> Option<Rect2> {
    if let Some(sprite) = part.node::<Sprite2D>() {
        return sprite.is_visible_in_tree().then(|| sprite.get_rect());
    }
    if let Some(polygon) = part
        .node::<Polygon2D>()
        .filter(|it| it.is_visible_in_tree())
    {
        let corners = polygon.get_polygon().to_vec().into_iter();
        let corners = corners.map(|it| Rect2::new(it + polygon.get_offset(), Vector2::ZERO));
        return corners.reduce(Rect2::merge);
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
