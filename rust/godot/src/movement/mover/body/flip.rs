//! Mirroring what a body carries. The body itself stays as it is, since physics would turn a negative
//! scale into a rotation.

use godot::classes::{AnimatedSprite2D, Sprite2D, SpriteBase3D};
use godot::prelude::*;

use crate::scene::{self, agent};

/// Marks a node that is mirrored. A duplicate or a saved scene keeps it, and so turns back rightly.
const MARK: &str = "_wits_mirrored";

pub fn has_something_to_flip(body: &Gd<Node>) -> bool {
    !parts_of(body).is_empty()
}

/// A script may run, on a notification.
pub fn mirror(body: &Gd<Node>, is_mirrored: bool) {
    for mut part in parts_of(body) {
        if !part.is_instance_valid() || part.has_meta(MARK) == is_mirrored {
            continue;
        }
        match is_mirrored {
            true => part.set_meta(MARK, &true.to_variant()),
            false => part.remove_meta(MARK),
        }
        let is_sprite = flip_sprite(&part);
        let is_child = part.instance_id_unchecked() != body.instance_id_unchecked();
        if let Some(child) = scene::cast::<Node2D>(&part).filter(|_| is_child) {
            mirror_child(child, is_sprite);
        }
    }
}

fn parts_of(body: &Gd<Node>) -> Vec<Gd<Node>> {
    let is_carried = |child: &Gd<Node>| {
        let stays = ["CollisionShape2D", "CollisionPolygon2D", "Camera2D"];
        scene::cast::<Node2D>(child).is_some_and(|it| !it.is_set_as_top_level())
            && !agent::is_body(child)
            && !stays.into_iter().any(|class| child.is_class(class))
    };
    let mut parts = Vec::from_iter(is_sprite(body).then(|| body.clone()));
    let children = body.get_children();
    parts.extend(
        (children.iter_shared()).filter(|it| is_carried(it) || it.is_class("SpriteBase3D")),
    );
    parts
}

fn is_sprite(node: &Gd<Node>) -> bool {
    scene::cast::<Sprite2D>(node).is_some()
        || scene::cast::<AnimatedSprite2D>(node).is_some()
        || scene::cast::<SpriteBase3D>(node).is_some()
}

/// Returns whether it is a sprite.
fn flip_sprite(node: &Gd<Node>) -> bool {
    if !is_sprite(node) {
        return false;
    }
    let mut sprite = node.clone();
    sprite.set("flip_h", &(!node.get("flip_h").booleanize()).to_variant());
    // The engine flips a texture within its rectangle, which must change sides too.
    let mut offset = node.get("offset").try_to::<Vector2>().unwrap_or_default();
    if node.get("centered").booleanize() {
        offset.x = -offset.x;
        sprite.set("offset", &offset.to_variant());
    }
    true
}

/// A sprite keeps its scale for animations, so what it carries is mirrored in its place.
fn mirror_child(mut child: Gd<Node2D>, is_sprite: bool) {
    let across = Vector2::new(-1.0, 1.0);
    let (position, rotation, scale) = (
        child.get_position(),
        child.get_rotation(),
        child.get_scale(),
    );
    child.set_position(position * across);
    if child.is_instance_valid() {
        child.set_rotation(-rotation);
    }
    if child.is_instance_valid() && !is_sprite {
        child.set_scale(scale * across);
    }
    if child.is_instance_valid() && is_sprite {
        let sprite = child.upcast::<Node>();
        mirror(&sprite, sprite.has_meta(MARK));
    }
}
