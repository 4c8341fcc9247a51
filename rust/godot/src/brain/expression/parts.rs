//! Finds a character's eyes and its front, from the nodes that it is made of.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine;
use crate::scene::{self, Dimension, agent};

/// How many of a character's nodes are searched, from the top down.
const MAX_PARTS: usize = 64;
/// A part that is added below a character's own children is found after this many ticks.
const TICKS_KEPT: u64 = 60;
/// Eyes that were left this near to the feet say nothing about a character's height, in metres.
const FEET: f32 = 0.01;

/// What a sight, ray or field-of-view sensor tells of its character.
#[derive(Clone, Copy)]
pub struct SensorView {
    /// In the sensor's own axes, if it has a cone.
    pub forward: Option<Vec3>,
    /// The physics layers or else the nav grid that block its sight, if it has a ray.
    pub walls: Option<(u32, Option<InstanceId>)>,
}

type ReadSensor = fn(InstanceId) -> Option<SensorView>;

#[derive(Default)]
struct Known {
    read_sensor: Cell<Option<ReadSensor>>,
    parts: RefCell<FxHashMap<InstanceId, Parts>>,
}

/// Hands down how to read a sensor.
pub fn set_sensor_reader(read: ReadSensor) {
    engine::global::<Known>().read_sensor.set(Some(read));
}

#[derive(Clone, Copy, Default)]
struct Parts {
    eyes: Option<InstanceId>,
    cone: Option<InstanceId>,
    shape: Option<InstanceId>,
    mover: Option<InstanceId>,
    children: i32,
    expires_at: u64,
}

fn view_of(sensor: InstanceId) -> Option<SensorView> {
    engine::global::<Known>().read_sensor.get()?(sensor)
}

fn parts_of<D: Dimension>(id: InstanceId) -> Parts {
    let Some(node) = engine::node(id) else {
        return Parts::default();
    };
    let (known, tick) = (engine::global::<Known>(), scene::physics_ticks());
    let (mut known, children) = (known.parts.borrow_mut(), node.get_child_count());
    let is_current = |parts: &&Parts| {
        let all = [parts.eyes, parts.cone, parts.shape, parts.mover];
        parts.children == children
            && tick < parts.expires_at
            && all.into_iter().flatten().all(|it| it.lookup_validity())
    };
    if let Some(parts) = known.get(&id).filter(is_current) {
        return *parts;
    }
    if known.len() == known.capacity() {
        known.retain(|_, parts| tick < parts.expires_at);
    }
    let parts = Parts {
        children,
        // A crowd that was spawned together should not search together.
        expires_at: tick + TICKS_KEPT - known.len() as u64 % (TICKS_KEPT / 2),
        ..search::<D>(&node)
    };
    known.insert(id, parts);
    parts
}

fn search<D: Dimension>(character: &Gd<Node>) -> Parts {
    let (mut parts, mut waiting) = (Parts::default(), VecDeque::from([character.clone()]));
    for _ in 0..MAX_PARTS {
        let Some(node) = waiting.pop_front() else {
            break;
        };
        let id = Some(node.instance_id());
        if let Some(view) = id.and_then(view_of) {
            parts.eyes = parts.eyes.or(view.walls.and(id));
            parts.cone = parts.cone.or(view.forward.and(id));
        } else if D::is_class(&node, "WitsMover") {
            parts.mover = parts.mover.or(id);
        } else if D::is_class(&node, "CollisionShape") {
            let is_own = node.get_parent().as_ref() == Some(character);
            parts.shape = parts.shape.or(id.filter(|_| is_own));
        }
        // The sensors of another body are not this character's.
        let children = node.get_children();
        let inner = children.iter_shared().take(MAX_PARTS);
        waiting.extend(inner.filter(|it| !agent::is_body(it) || !agent::is_body(character)));
    }
    parts
}

fn in_tree<D: Dimension>(part: Option<InstanceId>) -> Option<Gd<D::Node>> {
    scene::live(part?).filter(|part| engine::status(part).is_some())
}

/// Where a character at `origin` sees from and is seen at: its sensor, or else its shape's middle.
pub fn eyes_of<D: Dimension>(character: InstanceId, origin: Vec3) -> Vec3 {
    let parts = parts_of::<D>(character);
    let mut places = [parts.eyes, parts.shape.filter(|_| D::IS_3D)].into_iter();
    let place = |part| Some(D::position(&in_tree::<D>(part)?));
    let is_raised = |at: &Vec3| at.is_finite() && (!D::IS_3D || at.y > origin.y + FEET);
    (places.find_map(|part| place(part).filter(is_raised))).unwrap_or(origin)
}

pub fn sight_sensor_of<D: Dimension>(character: InstanceId) -> Option<InstanceId> {
    parts_of::<D>(character).eyes
}

pub fn walls_of<D: Dimension>(character: InstanceId) -> Option<(u32, Option<InstanceId>)> {
    view_of(parts_of::<D>(character).eyes?)?.walls
}

/// The way that a character faces along the ground: its sensor's, or else its mover's.
pub fn front_of<D: Dimension>(character: InstanceId) -> Option<Vec2> {
    let parts = parts_of::<D>(character);
    let turned = |part, local| Some(D::transform(&in_tree::<D>(part)?)?.transform_vector3(local));
    let by_sensor = || turned(parts.cone, view_of(parts.cone?)?.forward?);
    let by_body = || {
        let offset = parts.mover.map(|it| engine::get(it, "facing_offset"));
        let offset = offset.and_then(|it| it.try_to::<f32>().ok()).unwrap_or(0.0);
        let turn = Vec2::from_angle(offset.to_radians() * D::pick(1.0, -1.0));
        let local = turn.rotate(D::pick(Vec2::X, Vec2::NEG_Y));
        turned(Some(character), Vec3::new(local.x, 0.0, local.y))
    };
    by_sensor().or_else(by_body)?.xz().try_normalize()
}
