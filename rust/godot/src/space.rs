//! What differs between 2D and 3D, so that a class and its twin share one implementation.
//!
//! The core works in `Vec3`. A 2D point `(x, y)` becomes `(x, 0, y)`, so the ground is the XZ
//! plane in both.

use glam::Vec3;
use godot::prelude::*;

/// 2D or 3D.
pub trait Space: 'static {
    type Node: Inherits<Node> + Inherits<Object> + GodotClass;
    type Vector: Copy + std::fmt::Display + ToGodot + FromGodot;

    fn to_core(vector: Self::Vector) -> Vec3;
    fn from_core(vector: Vec3) -> Self::Vector;

    /// The global position of a node that is inside the tree.
    fn position(node: &Gd<Self::Node>) -> Vec3;
}

pub enum Space2D {}

pub enum Space3D {}

impl Space for Space2D {
    type Node = Node2D;
    type Vector = Vector2;

    fn to_core(vector: Vector2) -> Vec3 {
        Vec3::new(vector.x, 0.0, vector.y)
    }

    fn from_core(vector: Vec3) -> Vector2 {
        Vector2::new(vector.x, vector.z)
    }

    fn position(node: &Gd<Node2D>) -> Vec3 {
        Self::to_core(node.get_global_position())
    }
}

impl Space for Space3D {
    type Node = Node3D;
    type Vector = Vector3;

    fn to_core(vector: Vector3) -> Vec3 {
        Vec3::new(vector.x, vector.y, vector.z)
    }

    fn from_core(vector: Vec3) -> Vector3 {
        Vector3::new(vector.x, vector.y, vector.z)
    }

    fn position(node: &Gd<Node3D>) -> Vec3 {
        Self::to_core(node.get_global_position())
    }
}
