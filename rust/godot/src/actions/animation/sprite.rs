//! An animation of an AnimatedSprite2D or an AnimatedSprite3D, whose members have the same names.

use std::rc::Rc;

use godot::classes::{AnimatedSprite2D, AnimatedSprite3D, SpriteFrames};
use godot::prelude::*;

use super::Clip;
use crate::engine;
use crate::scene::cast;

struct SpriteClip {
    sprite: InstanceId,
    name: StringName,
    loops: bool,
}

pub fn is_animated(node: &Gd<Node>) -> bool {
    cast::<AnimatedSprite2D>(node).is_some() || cast::<AnimatedSprite3D>(node).is_some()
}

pub fn clip(sprite: &Gd<Node>, name: &StringName) -> Option<Rc<dyn Clip>> {
    let frames = sprite
        .get("sprite_frames")
        .try_to::<Gd<SpriteFrames>>()
        .ok()?;
    let frames = Some(frames).filter(|it| it.has_animation(name))?;
    Some(Rc::new(SpriteClip {
        sprite: sprite.instance_id(),
        name: name.clone(),
        loops: frames.get_animation_loop(name),
    }))
}

impl Clip for SpriteClip {
    fn loops(&self) -> bool {
        self.loops
    }

    fn play(&self, from: f64) {
        let goes_on = self.loops && from == 0.0 && self.position().is_some();
        engine::call(self.sprite, "play", vslice![self.name]);
        if !goes_on {
            engine::call(
                self.sprite,
                "set_frame_and_progress",
                vslice![from as i32, from.fract()],
            );
        }
    }

    /// In frames.
    fn position(&self) -> Option<f64> {
        let get = |property| engine::get(self.sprite, property);
        let is_playing = engine::call(self.sprite, "is_playing", &[])?.booleanize();
        let is_own = is_playing && get("animation").try_to::<StringName>().ok()? == self.name;
        let [frame, share] = ["frame", "frame_progress"].map(|it| get(it).try_to_relaxed::<f64>());
        is_own.then_some(frame.ok()? + share.ok()?)
    }

    fn cut(&self) {
        let usual = StringName::from(&engine::get(self.sprite, "autoplay").stringify());
        let usual = engine::node(self.sprite).and_then(|sprite| clip(&sprite, &usual));
        match usual.filter(|it| it.loops()) {
            Some(usual) => usual.play(0.0),
            None => drop(engine::call(self.sprite, "stop", &[])),
        }
    }
}
