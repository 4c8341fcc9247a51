//! Questions to a node that a script may free at any moment.

use glam::Vec3;
use godot::prelude::*;

use crate::engine;
use crate::scene::{self, Dim2, Dim3, Dimension, agent, check, live};

/// A node, looked up afresh for each question. Once it is freed, it has no answers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probe(pub InstanceId);

impl Probe {
    pub fn of<T: GodotClass>(node: &Gd<T>) -> Self {
        Self(node.instance_id_unchecked())
    }

    /// The node in `value`, if it lives.
    pub fn read(value: &Variant) -> Option<Self> {
        value.try_to().ok().map(|node: Gd<Node>| Self::of(&node))
    }

    /// The node, if it is a `T` inside the tree.
    pub fn node<T: Inherits<Node>>(self) -> Option<Gd<T>> {
        live::<T>(self.0).filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    }

    pub fn is_in_tree(self) -> bool {
        engine::node(self.0)
            .and_then(|node| engine::status(&node))
            .is_some()
    }

    pub fn get(self, property: &str) -> Variant {
        engine::get(self.0, property)
    }

    pub fn call(self, method: &str) -> Variant {
        self.call_with(method, &[])
    }

    /// Calls a method that takes a node.
    pub fn about(self, method: &str, other: Self) -> Variant {
        let other = other.node::<Node>();
        other.map_or_else(Variant::nil, |other| self.call_with(method, vslice![other]))
    }

    pub fn call_with(self, method: &str, arguments: &[Variant]) -> Variant {
        engine::call(self.0, method, arguments).unwrap_or_default()
    }

    pub fn position(self) -> Option<Vec3> {
        scene::position_of(&engine::node(self.0)?)
    }

    /// Itself or the nearest node above it that is a Node2D or Node3D.
    pub fn body(self) -> Option<Self> {
        agent::spatial_node(&self.node()?).map(|node| Self::of(&node))
    }

    pub fn name(self) -> String {
        live::<Node>(self.0).map_or_else(String::new, |node| node.get_name().to_string())
    }
}

/// Reads an answer. One of another type counts as none.
pub trait Answer {
    fn number(&self) -> Option<f32>;
    fn is_true(&self) -> bool;
    fn point(&self) -> Option<Vec3>;
    fn points(&self) -> Vec<Vec3>;
    fn nodes(&self) -> Vec<Probe>;
    fn words(&self) -> Vec<String>;
}

impl Answer for Variant {
    fn number(&self) -> Option<f32> {
        Some(check::number_in(self)? as f32).filter(|number| number.is_finite())
    }

    fn is_true(&self) -> bool {
        self.booleanize()
    }

    fn point(&self) -> Option<Vec3> {
        check::any_point("", self).ok()
    }

    fn points(&self) -> Vec<Vec3> {
        // By type, since a packed array converts to any other.
        if self.get_type() == VariantType::PACKED_VECTOR3_ARRAY {
            let points = self.to::<PackedVector3Array>();
            return points.to_vec().into_iter().map(Dim3::to_core).collect();
        }
        let points = self.try_to::<PackedVector2Array>().unwrap_or_default();
        points.to_vec().into_iter().map(Dim2::to_core).collect()
    }

    fn nodes(&self) -> Vec<Probe> {
        let Ok(nodes) = self.try_to::<AnyArray>() else {
            return Vec::new();
        };
        let nodes = nodes.iter_shared();
        nodes.filter_map(|node| Probe::read(&node)).collect()
    }

    fn words(&self) -> Vec<String> {
        let words = self.try_to::<PackedStringArray>().unwrap_or_default();
        words.as_slice().iter().map(GString::to_string).collect()
    }
}
