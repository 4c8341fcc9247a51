//! Whom an agent hides from, and where that one's eyes are.

use std::collections::VecDeque;

use glam::Vec3;
use godot::prelude::*;

use crate::engine;
use crate::scene::check::{self, NodeOrPoint};
use crate::scene::{self, Activity, Class, Dimension, Result};
use crate::senses::Sensor;
use crate::tactics::MAX_DISTANCE;

/// The default of `eye_height`.
pub const OWN_EYES: f64 = -1.0;

/// How many of a threat's nodes are searched for its sight sensor, from the top down.
const MAX_PARTS: usize = 64;

#[derive(Clone, Copy)]
pub struct Threat {
    node: Option<InstanceId>,
    /// Of a threat that is no node.
    place: Vec3,
    eye_height: Option<f32>,
}

/// A threat at one moment.
#[derive(Clone, Copy)]
pub struct Eyes {
    pub node: Option<InstanceId>,
    origin: Vec3,
    height: Option<f32>,
}

impl Threat {
    pub fn read<D: Dimension>(threat: &Variant, eye_height: f64) -> Result<Self> {
        let eye_height = match eye_height {
            OWN_EYES => None,
            given => Some(check::number("eye_height", given, 0.0..=MAX_DISTANCE)? as f32),
        };
        let (node, place) = match check::node_or_point::<D>("threat", threat)? {
            NodeOrPoint::Point(place) => (None, place),
            NodeOrPoint::Node(node) => {
                check::in_tree("threat", engine::status(&node).is_some())?;
                (Some(node.instance_id()), Vec3::ZERO)
            }
        };
        Ok(Self {
            node,
            place,
            eye_height,
        })
    }

    /// `None` once the threat is gone.
    pub fn eyes<D: Dimension>(self) -> Option<Eyes> {
        let (mut origin, mut height) = (self.place, self.eye_height);
        if let Some(id) = self.node {
            let node = scene::live(id).filter(|it| Activity::of(it).is_present())?;
            origin = D::position(&node);
            if D::IS_3D && height.is_none() {
                let sensor = sight_sensor_position::<D>(node.upcast());
                // A sensor that was left at the feet says nothing about the eyes.
                height = sensor
                    .map(|it| it.y - origin.y)
                    .filter(|&height| height > 0.01);
            }
        }
        Some(Eyes {
            node: self.node,
            origin,
            height,
        })
    }
}

impl Eyes {
    pub fn position(self, usual_height: f32) -> Vec3 {
        self.origin + Vec3::Y * self.height.unwrap_or(usual_height)
    }
}

fn sight_sensor_position<D: Dimension>(threat: Gd<Node>) -> Option<Vec3> {
    let mut parts = VecDeque::from([threat]);
    for _ in 0..MAX_PARTS {
        let part = parts.pop_front()?;
        let sensor = scene::instance::<Sensor<D>>(part.instance_id());
        if let Some(sensor) = sensor.filter(|it| it.kind.get().has_ray()) {
            return Some(sensor.base().position::<D>());
        }
        parts.extend(part.get_children().iter_shared().take(MAX_PARTS));
    }
    None
}
