//! The range, field-of-view, ray and sight sensors.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::senses::{Memory, MemoryRules};

use super::agent::id_of;
use super::arguments::{self, LARGEST};
use super::dimension::{AXIS_DIRECTIONS, Dimension};
use super::sensor::{Handle, Question, forward_of};
use super::settings::{Configurable, Settings};
use super::sight_class::sight_class;
use super::sight_properties::sight_properties;
use super::wiring;
use crate::brain::CustomStateMachine;
use crate::legs::level::{WitsNavGrid2D, WitsNavGrid3D};
use crate::link::links;
use crate::space::{Space, Space2D, Space3D};

sight_class! {
    /// Senses the targets within a radius, all round and through walls.
    ///
    /// Add it under an enemy, put the player in the group `player`, and connect `target_entered`.
    /// Targets need no collision shape.
    WitsRangeSensor2D: Node2D, INode2D, CanvasItemNotification, Space2D, Vector2;
    range: f64 = 300.0, "px";
}

sight_class! {
    /// Senses the targets within a radius and a cone, through walls.
    ///
    /// It looks along its local +X. For walls too, use `WitsSightSensor2D`.
    WitsFovSensor2D: Node2D, INode2D, CanvasItemNotification, Space2D, Vector2;
    range: f64 = 300.0, "px";
    cone: f64, "px", 0 of "+X:0,-X:1,+Y:2,-Y:3";
    axes:
        /// Looks along +X. The default.
        FORWARD_PLUS_X = 0,
        /// Looks along -X.
        FORWARD_MINUS_X = 1,
        /// Looks along +Y, which is down.
        FORWARD_PLUS_Y = 2,
        /// Looks along -Y, which is up.
        FORWARD_MINUS_Y = 3;
}

sight_class! {
    /// Senses the targets that no wall hides, at any distance and angle.
    ///
    /// Each scan casts a ray to every target. For many targets, use `WitsSightSensor2D`.
    WitsRaySensor2D: Node2D, INode2D, CanvasItemNotification, Space2D, Vector2;
    ray: PackedVector2Array, flags_2d_physics, WitsNavGrid2D;
}

sight_class! {
    /// An enemy's eyes: range, then cone, then ray, with awareness and memory.
    ///
    /// Add it under an enemy, put the player in the group `player`, and connect
    /// `target_entered`. It looks along its local +X.
    WitsSightSensor2D: Node2D, INode2D, CanvasItemNotification, Space2D, Vector2;
    range: f64 = 300.0, "px";
    cone: f64, "px", 0 of "+X:0,-X:1,+Y:2,-Y:3";
    axes:
        /// Looks along +X. The default.
        FORWARD_PLUS_X = 0,
        /// Looks along -X.
        FORWARD_MINUS_X = 1,
        /// Looks along +Y, which is down.
        FORWARD_PLUS_Y = 2,
        /// Looks along -Y, which is up.
        FORWARD_MINUS_Y = 3;
    ray: PackedVector2Array, flags_2d_physics, WitsNavGrid2D;
    memory: f64, StringName;
}

sight_class! {
    /// Senses the targets within a radius, all round and through walls.
    ///
    /// Add it under an enemy, put the player in the group `player`, and connect `target_entered`.
    /// Targets need no collision shape.
    WitsRangeSensor3D: Node3D, INode3D, Node3DNotification, Space3D, Vector3;
    range: f64 = 10.0, "m";
}

sight_class! {
    /// Senses the targets within a radius and a cone, through walls.
    ///
    /// It looks along its local -Z. For walls too, use `WitsSightSensor3D`.
    WitsFovSensor3D: Node3D, INode3D, Node3DNotification, Space3D, Vector3;
    range: f64 = 10.0, "m";
    cone: f64, "m", 5 of "-Z:5,+Z:4,+X:0,-X:1";
    axes:
        /// Looks along +X.
        FORWARD_PLUS_X = 0,
        /// Looks along -X.
        FORWARD_MINUS_X = 1,
        /// Looks along +Z, as imported models face.
        FORWARD_PLUS_Z = 4,
        /// Looks along -Z. The default.
        FORWARD_MINUS_Z = 5;
    vertical: f64;
}

sight_class! {
    /// Senses the targets that no wall hides, at any distance and angle.
    ///
    /// Each scan casts a ray to every target. For many targets, use `WitsSightSensor3D`.
    WitsRaySensor3D: Node3D, INode3D, Node3DNotification, Space3D, Vector3;
    ray: PackedVector3Array, flags_3d_physics, WitsNavGrid3D;
}

sight_class! {
    /// An enemy's eyes: range, then cone, then ray, with awareness and memory.
    ///
    /// Add it under an enemy at eye height, put the player in the group `player`, and connect
    /// `target_entered`. It looks along its local -Z.
    WitsSightSensor3D: Node3D, INode3D, Node3DNotification, Space3D, Vector3;
    range: f64 = 10.0, "m";
    cone: f64, "m", 5 of "-Z:5,+Z:4,+X:0,-X:1";
    axes:
        /// Looks along +X.
        FORWARD_PLUS_X = 0,
        /// Looks along -X.
        FORWARD_MINUS_X = 1,
        /// Looks along +Z, as imported models face.
        FORWARD_PLUS_Z = 4,
        /// Looks along -Z. The default.
        FORWARD_MINUS_Z = 5;
    vertical: f64;
    ray: PackedVector3Array, flags_3d_physics, WitsNavGrid3D;
    memory: f64, StringName;
}
