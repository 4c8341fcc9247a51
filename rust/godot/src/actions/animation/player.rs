//! An animation of an AnimationPlayer.

use std::rc::Rc;

use godot::classes::AnimationPlayer;
use godot::classes::animation::LoopMode;
use godot::prelude::*;

use super::Clip;
use crate::{engine, scene};

struct PlayerClip {
    player: InstanceId,
    name: StringName,
    loops: bool,
}

pub fn clip(player: &Gd<AnimationPlayer>, name: &StringName) -> Option<Rc<dyn Clip>> {
    let animation = player
        .has_animation(name)
        .then(|| player.get_animation(name))??;
    Some(Rc::new(PlayerClip {
        player: player.instance_id(),
        name: name.clone(),
        loops: animation.get_loop_mode() != LoopMode::NONE,
    }))
}

impl Clip for PlayerClip {
    fn loops(&self) -> bool {
        self.loops
    }

    fn play(&self, from: f64) {
        // `play` goes on with an animation that is under way.
        let is_under_way = !self.loops && self.position().is_some();
        engine::call(self.player, "play", vslice![self.name]);
        if from > 0.0 || is_under_way {
            engine::call(self.player, "seek", vslice![from]);
        }
    }

    fn position(&self) -> Option<f64> {
        let player = scene::live::<AnimationPlayer>(self.player).filter(|it| it.is_playing())?;
        // Its type differs between versions of the engine.
        let current = engine::get(self.player, "current_animation").stringify();
        (StringName::from(&current) == self.name).then(|| player.get_current_animation_position())
    }

    fn cut(&self) {
        let usual = StringName::from(&engine::get(self.player, "autoplay").stringify());
        // Stopping rewinds, which switches off a hit box that a track had switched on.
        if !self.loops {
            engine::call(self.player, "stop", &[]);
        }
        let player = scene::live::<AnimationPlayer>(self.player);
        if let Some(usual) = player
            .and_then(|it| clip(&it, &usual))
            .filter(|it| it.loops())
        {
            usual.play(0.0);
        } else if self.position().is_some() {
            engine::call(self.player, "stop", &[]);
        }
    }
}
