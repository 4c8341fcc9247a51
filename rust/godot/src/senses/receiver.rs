//! Finding who takes a hit, and handing it over.

use std::cell::Cell;
use std::collections::VecDeque;

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::hit_direction;

use super::agent::{ancestry, is_body, is_static};
use super::arguments::{self, LARGEST};
use super::dimension::{Dimension, cast};

const METHOD: &str = "register_hit";

/// How deep hits may nest, where each one's handler deals another.
const MAX_DEPTH: u32 = 32;

/// A hit whose arguments have been checked.
pub struct Hit {
    pub attacker: Option<Gd<Node>>,
    pub damage: f64,
    pub position: Vec3,
}

impl Hit {
    pub fn new<S: Dimension>(
        attacker: &Variant,
        damage: f64,
        position: S::Vector,
    ) -> Result<Self, String> {
        Ok(Self {
            attacker: arguments::optional_node("the attacker", attacker)?,
            damage: arguments::amount("damage", damage, LARGEST * LARGEST)?,
            position: arguments::point::<S>("the position of a hit", position)?,
        })
    }

    /// Where it came from, as seen from `victim`.
    pub fn direction<S: Dimension>(&self, victim: &Gd<S::Node>) -> Result<Vec3, String> {
        if !victim.upcast_ref::<Node>().is_inside_tree() {
            return Err("it cannot be hit outside the tree. Call add_child first.".into());
        }
        let attacker = self.attacker.as_ref().filter(|node| node.is_inside_tree());
        let attacker = attacker.and_then(cast).map(|node| S::position(&node));
        Ok(hit_direction(S::position(victim), attacker, self.position))
    }

    /// Calls `register_hit`, and returns whether the hit counted. Runs scripts.
    pub fn deliver<S: Dimension>(&self, receiver: &mut Gd<Node>) -> Result<bool, String> {
        let position = S::from_core(self.position).to_variant();
        let given = [
            self.attacker.to_variant(),
            self.damage.to_variant(),
            position,
        ];
        let who = receiver.instance_id();
        match receiver.try_call(METHOD, &given) {
            Ok(answer) => Ok(answer.try_to().unwrap_or(true)),
            Err(_) if !who.lookup_validity() => Ok(true),
            Err(_) => Err(format!(
                "{} refused the call. Declare it as {METHOD}(attacker, damage, position).",
                crate::report::describe(receiver)
            )),
        }
    }
}

/// Counts a hit as being handled for as long as it lives.
pub struct Nesting(());

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

impl Nesting {
    pub fn enter() -> Result<Self, String> {
        if DEPTH.get() >= MAX_DEPTH {
            let mend = "Set invulnerability_time, or deal the answering hit with call_deferred.";
            return Err(format!("hits set each other off {MAX_DEPTH} deep. {mend}"));
        }
        DEPTH.set(DEPTH.get() + 1);
        Ok(Self(()))
    }
}

impl Drop for Nesting {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// Going up from `collider`: the first hit sensor of a node, or node with its own `register_hit`.
pub fn find<S: Dimension>(collider: &Gd<Node>) -> Option<Gd<Node>> {
    let class = GString::from(&format!("WitsHitSensor{}", S::SUFFIX));
    let method = StringName::from(METHOD);
    ancestry(collider).find_map(|node| {
        sensor_under::<S>(&node, &class).or_else(|| node.has_method(&method).then_some(node))
    })
}

/// A child, or under a body or an area a deeper node that is not in another one.
fn sensor_under<S: Dimension>(node: &Gd<Node>, class: &GString) -> Option<Gd<Node>> {
    let is_collider = |node: &Gd<Node>| S::rid(node).is_some();
    let blade = GString::from(&format!("WitsHitBox{}", S::SUFFIX));
    // A static body or an area may be a building, whose people have scenes or colliders of their own.
    let is_somebody = |part: &Gd<Node>| {
        !part.get_scene_file_path().is_empty()
            || (part.get_children().iter_shared())
                .any(|child| is_collider(&child) && !child.is_class(&blade))
    };
    let (goes_deep, moves) = (is_collider(node), is_body(node) && !is_static(node));
    let mut parents = VecDeque::from([node.clone()]);
    while let Some(parent) = parents.pop_front() {
        for child in parent.get_children().iter_shared() {
            if child.is_class(class) {
                return Some(child);
            }
            if goes_deep && !is_collider(&child) && (moves || !is_somebody(&child)) {
                parents.push_back(child);
            }
        }
    }
    None
}

/// [`find`], for what a script passed. A collider may be null, or an object that is not a node.
pub fn find_given<S: Dimension>(collider: &Variant) -> Result<Option<Gd<Node>>, String> {
    let collider = arguments::optional_node("the collider", collider)?;
    Ok(collider.and_then(|collider| find::<S>(&collider)))
}
