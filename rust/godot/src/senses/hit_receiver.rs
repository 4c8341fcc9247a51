//! Finding who takes a hit, and handing it over.

use std::collections::VecDeque;

use glam::Vec3;
use godot::prelude::*;

use crate::engine;
use crate::scene::agent::{is_body, is_static};
use crate::scene::{self, Activity, Dimension, Result, check, report};
use crate::senses::hit_sensor::HitSensor;

const METHOD: &str = "register_hit";
pub const MAX_DAMAGE: f64 = check::LARGEST * check::LARGEST;

/// A hit whose arguments have been checked.
pub struct Hit {
    pub attacker: Option<Gd<Node>>,
    pub damage: f64,
    pub position: Vec3,
}

impl Hit {
    pub fn new<D: Dimension>(attacker: &Variant, damage: f64, position: D::Vector) -> Result<Self> {
        Ok(Self {
            attacker: check::optional_node("the attacker", attacker)?,
            damage: check::number("damage", damage, 0.0..=MAX_DAMAGE)?,
            position: check::point::<D>("the position of a hit", position)?,
        })
    }

    /// Calls `register_hit`, and returns whether the hit counted. Runs scripts.
    pub fn deliver<D: Dimension>(&self, receiver: &Gd<Node>) -> Result<bool> {
        if Activity::is_disabled(receiver) {
            return Ok(false);
        }
        let (id, position) = (receiver.instance_id(), D::from_core(self.position));
        match engine::call(id, METHOD, vslice![self.attacker, self.damage, position]) {
            Some(answer) => Ok(answer.try_to().unwrap_or(true)),
            None if !id.lookup_validity() => Ok(true),
            None => Err(format!(
                "{} refused the call. Declare it as {METHOD}(attacker, damage, position).",
                report::describe(id)
            )),
        }
    }
}

/// Going up from `collider`: the first hit sensor of a node, or node with its own `register_hit`.
pub fn find<D: Dimension>(collider: &Gd<Node>) -> Option<Gd<Node>> {
    scene::ancestry(collider).find_map(|node| of::<D>(&node))
}

/// The hit sensor of `node`, or `node` if it has its own `register_hit`.
pub fn of<D: Dimension>(node: &Gd<Node>) -> Option<Gd<Node>> {
    sensor_under::<D>(node).or_else(|| node.has_method(METHOD).then(|| node.clone()))
}

/// [`find`], for what a script passed. A collider may be null.
pub fn find_given<D: Dimension>(collider: Variant) -> Result<Option<Gd<Node>>> {
    let collider = check::optional_node("the collider", &collider)?;
    Ok(collider.and_then(|collider| find::<D>(&collider)))
}

/// A child, or under a body or an area a deeper node that is not in another one.
fn sensor_under<D: Dimension>(node: &Gd<Node>) -> Option<Gd<Node>> {
    let is_collider = |node: &Gd<Node>| D::rid(node).is_some();
    // A static body or an area may be a building, whose people have their own scenes or colliders.
    let is_somebody = |part: &Gd<Node>| {
        !part.get_scene_file_path().is_empty()
            || (part.get_children().iter_shared())
                .any(|child| is_collider(&child) && !D::is_class(&child, "WitsHitBox"))
    };
    let (goes_deep, moves) = (is_collider(node), is_body(node) && !is_static(node));
    let mut parents = VecDeque::from([node.clone()]);
    while let Some(parent) = parents.pop_front() {
        for child in engine::children(&parent) {
            if scene::instance::<HitSensor<D>>(child.instance_id_unchecked()).is_some() {
                return Some(child);
            }
            if goes_deep && !is_collider(&child) && (moves || !is_somebody(&child)) {
                parents.push_back(child);
            }
        }
    }
    None
}
