//! A task's agent, and the nodes and points around it that expressions name.

use glam::Vec3;
use godot::prelude::*;
use wits_core::brain::expression::{Expression, Value};
use wits_core::movement::FaceTarget;

use crate::brain::expression::to_variant;
use crate::brain::task::{Cx, Formula, Task};
use crate::movement::Destination;
use crate::scene::{self, Activity, Dim2, Dim3, Dimension, Result, cast, check, report};

pub fn of(cx: &Cx) -> Result<Gd<Node>> {
    cx.agent()
        .ok_or_else(|| "its machine has no agent. Set agent_path.".into())
}

/// The agent for configuration warnings. A brain that is edited as a scene of its own has none yet.
pub fn to_check(task: &Task) -> Option<Gd<Node>> {
    let runtime = task.runtime()?;
    let is_own_scene = godot::init::is_editor_hint() && runtime.root_node()?.get_owner().is_none();
    runtime.agent().filter(|_| !is_own_scene)
}

pub fn is_3d(agent: &Gd<Node>) -> Result<bool> {
    match (cast::<Node3D>(agent), cast::<Node2D>(agent)) {
        (None, None) => Err(format!(
            "its agent {} is no Node2D or Node3D, so it can have no mover. Put the machine under \
             the character, or set agent_path.",
            report::path_of(agent)
        )),
        (in_3d, _) => Ok(in_3d.is_some()),
    }
}

/// A node that is in the game, or a global point.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    Node(InstanceId),
    Point(Vec3),
}

impl Spot {
    /// The value of the setting `name`. `None` for null, for a node that has left the game, and for
    /// the vector of `INF` by which a sensor says that it knows no place. Runs scripts.
    pub fn read(
        cx: &Cx,
        name: &str,
        formula: &Formula<Expression>,
        is_3d: bool,
    ) -> Result<Option<Self>> {
        let Some(expression) = formula.parsed() else {
            return Ok(None);
        };
        let point = |at: Vec3| Ok(check::is_in_bounds(at).then_some(Self::Point(at)));
        let value = match cx.reader().value(&expression) {
            Value::Null => return Ok(None),
            Value::Point2(at) if !is_3d => return point(Vec3::new(at.x, 0.0, at.y)),
            Value::Point3(at) if is_3d => return point(at),
            other => to_variant(&other),
        };
        let node = value.try_to::<Gd<Node>>().ok();
        let Some(node) = node.filter(|node| self::is_3d(node) == Ok(is_3d)) else {
            let wanted = ["a Node2D or a Vector2", "a Node3D or a Vector3"][usize::from(is_3d)];
            let class = value
                .try_to::<Gd<Object>>()
                .map(|it| it.get_class().to_string());
            let given = class.unwrap_or_else(|_| check::type_name(value.get_type()));
            return Err(format!(
                "{name} gives a value of type {given}. Make it give {wanted}."
            ));
        };
        Ok((Activity::of(&node).is_present()).then(|| Self::Node(node.instance_id())))
    }

    pub fn position(self) -> Option<Vec3> {
        match self {
            Self::Node(id) => scene::position_of(&crate::engine::node(id)?),
            Self::Point(at) => Some(at),
        }
    }

    pub fn to_variant(self, is_3d: bool) -> Variant {
        match self {
            Self::Node(id) => scene::node_or_null(id),
            Self::Point(at) if is_3d => Dim3::from_core(at).to_variant(),
            Self::Point(at) => Dim2::from_core(at).to_variant(),
        }
    }

    /// Reads what [`Self::to_variant`] put into a save.
    pub fn from_saved(saved: &Variant) -> Option<Self> {
        let node = saved.try_to::<Gd<Node>>().ok();
        let node = node.map(|node| Self::Node(node.instance_id()));
        node.or_else(|| check::any_point("", saved).ok().map(Self::Point))
    }
}

impl From<Spot> for Destination {
    fn from(spot: Spot) -> Self {
        match spot {
            Spot::Node(id) => Self::Follow(id.to_i64()),
            Spot::Point(at) => Self::Point(at),
        }
    }
}

impl From<Spot> for FaceTarget {
    fn from(spot: Spot) -> Self {
        match spot {
            Spot::Node(id) => Self::Node(id.to_i64()),
            Spot::Point(at) => Self::Point(at),
        }
    }
}
