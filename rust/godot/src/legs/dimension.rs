//! What the legs ask of a scene, in 2D or 3D. Points are the core's: see [`crate::space`].

use glam::Vec3;
use godot::classes::CanvasItem;
use godot::prelude::*;

pub use crate::arguments::wrong_type;
use crate::report;
use crate::space::{Space, Space2D, Space3D};

/// Coordinates stay within this, so that their squares are finite.
const FARTHEST: f32 = 1e9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Two,
    Three,
}

/// A global transform on the ground: the origin, and where the two ground axes point.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub origin: Vec3,
    pub x: Vec3,
    pub z: Vec3,
}

impl Frame {
    pub fn place(&self, x: f32, z: f32) -> Vec3 {
        self.origin + self.x * x + self.z * z
    }
}

impl Dimension {
    /// That of `node`, or of its nearest ancestor that has one.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let mut line = std::iter::successors(Some(node.clone()), |node| node.get_parent());
        line.find_map(|node| match node.try_cast::<Node3D>() {
            Ok(_) => Some(Self::Three),
            Err(node) => node.try_cast::<CanvasItem>().ok().map(|_| Self::Two),
        })
    }

    /// `2D` or `3D`, to end a class name with.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Two => "2D",
            Self::Three => "3D",
        }
    }

    /// The World2D or World3D that `node` is in.
    pub fn world_of(self, node: &Gd<Node>) -> Option<InstanceId> {
        let viewport = node.get_viewport()?;
        Some(match self {
            Self::Two => viewport.find_world_2d()?.instance_id(),
            Self::Three => viewport.find_world_3d()?.instance_id(),
        })
    }

    /// `None` unless the node lives, is in the tree, and is a Node2D or Node3D as this asks.
    pub fn frame_of(self, node: InstanceId) -> Option<Frame> {
        let [origin, x, z] = match self {
            Self::Two => {
                let node = Gd::<Node2D>::try_from_instance_id(node).ok()?;
                let pose = node.is_inside_tree().then(|| node.get_global_transform())?;
                [pose.origin, pose.a, pose.b].map(Space2D::to_core)
            }
            Self::Three => {
                let node = Gd::<Node3D>::try_from_instance_id(node).ok()?;
                let pose = node.is_inside_tree().then(|| node.get_global_transform())?;
                [pose.origin, pose.basis.col_a(), pose.basis.col_c()].map(Space3D::to_core)
            }
        };
        (is_sane(origin) && is_sane(x) && is_sane(z)).then_some(Frame { origin, x, z })
    }
}

pub fn is_sane(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(FARTHEST)).all()
}

/// A script's point for the core, or `None` after an error.
pub fn checked<S: Space>(source: InstanceId, name: &str, point: S::Vector) -> Option<Vec3> {
    let core = S::to_core(point);
    if !is_sane(core) {
        complain(source, bad_point(name, point));
    }
    is_sane(core).then_some(core)
}

/// The point in a Vector2 or a Vector3, and which it was.
pub fn any_point(name: &str, value: &Variant) -> Result<(Vec3, Dimension), String> {
    let found = match value.get_type() {
        VariantType::VECTOR2 => (Space2D::to_core(value.to()), Dimension::Two),
        VariantType::VECTOR3 => (Space3D::to_core(value.to()), Dimension::Three),
        _ => return Err(wrong_type(name, value, "a Vector2 or a Vector3")),
    };
    match is_sane(found.0) {
        true => Ok(found),
        false => Err(bad_point(name, value)),
    }
}

fn bad_point(name: &str, point: impl std::fmt::Display) -> String {
    format!("{name} cannot be {point}. Use finite coordinates, at most {FARTHEST:e} from 0.")
}

/// [`report::error`] for code that knows its object only by id.
#[track_caller]
pub fn complain(source: InstanceId, message: impl std::fmt::Display) {
    if let Ok(source) = Gd::<Object>::try_from_instance_id(source) {
        report::error(&source, message);
    }
}

/// The number, or `None` after an error.
pub fn number(source: InstanceId, name: &str, value: f64, min: f64, max: f64) -> Option<f32> {
    let fine = (min..=max).contains(&value)
        || Gd::<Object>::try_from_instance_id(source)
            .is_ok_and(|source| report::in_range(&source, name, value, min, max));
    fine.then_some(value as f32)
}

/// The 32 layer bits, or `None` after an error.
pub fn layer_bits(source: InstanceId, name: &str, value: i64) -> Option<u32> {
    number(source, name, value as f64, 0.0, u32::MAX.into()).map(|_| value as u32)
}

/// Has the editor ask for the node's configuration warnings again, once the node is not bound.
pub fn refresh_warnings(node: InstanceId) {
    if godot::init::is_editor_hint()
        && let Ok(mut node) = Gd::<Node>::try_from_instance_id(node)
    {
        node.call_deferred("update_configuration_warnings", &[]);
    }
}
