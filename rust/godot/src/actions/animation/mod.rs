//! Playing one animation on an AnimationPlayer, an AnimationTree or an animated sprite.
//!
//! Playing and stopping emit signals and set properties, so they run scripts.

mod player;
mod sprite;
mod tree;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use godot::classes::{AnimationPlayer, AnimationTree};
use godot::prelude::*;

use crate::scene::{Result, cast, report};

/// How many of an agent's nodes are searched for one that plays animations, from the top down.
const MAX_PARTS: usize = 512;

/// One animation of one node. Once that node is freed, it has ended.
trait Clip {
    fn loops(&self) -> bool;

    fn play(&self, from: f64);

    /// How far it has come. `None` once it has ended, or another has taken its place.
    fn position(&self) -> Option<f64>;

    /// Goes back to what the node plays by itself.
    fn cut(&self);
}

/// The animation that a task has started, if any.
#[derive(Default)]
pub struct Playing(RefCell<Option<(Rc<dyn Clip>, f64)>>);

impl Playing {
    /// `from` is 0, or a saved [`Self::position`].
    pub fn start(&self, source: &Source, from: f64) -> Result {
        let clip = source.find()?;
        self.0.replace(Some((clip.clone(), 0.0)));
        clip.play(from);
        Ok(())
    }

    pub fn is_started(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub fn loops(&self) -> bool {
        self.clip().is_some_and(|clip| clip.loops())
    }

    pub fn position(&self) -> Option<f64> {
        self.clip()?.position()
    }

    /// Whether it has ended, or has looped since the last call.
    pub fn is_through(&self) -> bool {
        let Some(now) = self.position() else {
            self.0.take();
            return true;
        };
        let mut playing = self.0.borrow_mut();
        (playing.as_mut())
            .is_none_or(|(clip, last)| now < std::mem::replace(last, now) && clip.loops())
    }

    /// Another animation that has taken its place plays on.
    pub fn stop(&self) {
        if let Some((clip, _)) = self.0.take().filter(|(clip, _)| clip.position().is_some()) {
            clip.cut();
        }
    }

    fn clip(&self) -> Option<Rc<dyn Clip>> {
        self.0.borrow().as_ref().map(|(clip, _)| clip.clone())
    }
}

/// Where to look for an animation.
pub struct Source {
    pub name: StringName,
    /// The node that the user has chosen, or else the agent.
    pub under: Gd<Node>,
}

impl Source {
    pub fn check(&self) -> Result {
        self.find().map(drop)
    }

    pub fn loops(&self) -> bool {
        self.find().is_ok_and(|clip| clip.loops())
    }

    fn find(&self) -> Result<Rc<dyn Clip>> {
        let (mut waiting, mut found) = (VecDeque::from([self.under.clone()]), None);
        let mut has_animator = false;
        for _ in 0..MAX_PARTS {
            let Some(node) = waiting.pop_front() else {
                break;
            };
            // A tree overrules the player whose animations it uses.
            if let Some(tree) = cast::<AnimationTree>(&node).filter(|it| it.is_active()) {
                has_animator = true;
                if let Some(clip) = tree::clip(&tree, &self.name) {
                    return Ok(clip);
                }
            } else if let Some(player) = cast::<AnimationPlayer>(&node) {
                has_animator = true;
                found = found.or_else(|| player::clip(&player, &self.name));
            } else if sprite::is_animated(&node) {
                has_animator = true;
                found = found.or_else(|| sprite::clip(&node, &self.name));
            }
            waiting.extend(node.get_children().iter_shared().take(MAX_PARTS));
        }
        found.ok_or_else(|| {
            let (name, under) = (&self.name, report::path_of(&self.under));
            match has_animator {
                true => format!("{under} has no animation \"{name}\". Fix the name, or set animator."),
                false => format!(
                    "{under} has nothing that could play the animation \"{name}\". Add an \
                     AnimationPlayer, an active AnimationTree or an animated sprite, or set animator."
                ),
            }
        })
    }
}
