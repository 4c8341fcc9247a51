//! The properties of a range, cone, ray or sight sensor, as plain data.

use glam::Vec3;
use godot::obj::WithBaseField;
use godot::prelude::*;
use wits_core::senses::{MemoryRules, ViewSettings};

use super::arguments;
use super::dimension::Dimension;
use super::wiring::{self, TargetWiring};
use crate::report;

/// The default leaves out the tests that a class does not have.
#[derive(Default)]
pub struct Settings {
    pub enabled: bool,
    pub group: StringName,
    pub ignored_groups: Vec<StringName>,
    pub interval: f64,
    pub agent: Option<InstanceId>,
    pub view: ViewSettings,
    /// In local axes.
    pub forward: Vec3,
    pub occlusion_mask: Option<u32>,
    pub grid: Option<InstanceId>,
    pub aim_points: Vec<Vec3>,
    pub memory: Option<MemoryRules>,
    pub wiring: TargetWiring,
}

impl Settings {
    pub fn warnings<S: Dimension>(&self, sensor: &Gd<Node>) -> PackedStringArray {
        let wiring = &self.wiring;
        let blind_cone = self.view.fov == 0.0 && self.view.close_radius == 0.0;
        let mistakes = [
            (
                self.group.is_empty(),
                "Target Group is empty. Name the group that the targets are in.",
            ),
            (
                self.ignored_groups.contains(&self.group),
                "Target Group is among the Ignored Groups, so nothing is sensed. Remove it there.",
            ),
            (
                self.view.radius == 0.0,
                "Radius is 0, so nothing is in range. Raise it.",
            ),
            (
                blind_cone,
                "Fov Degrees is 0, so only what is dead ahead is seen. Raise it.",
            ),
            (
                self.view.close_radius > self.view.radius,
                "Close Radius is above Radius, so the cone has no effect. Lower it.",
            ),
            (
                self.occlusion_mask == Some(0) && self.grid.is_none(),
                "Occlusion Mask is empty, so walls hide nothing. Tick the layers of the walls.",
            ),
        ];
        let made = mistakes.into_iter().filter(|(is_made, _)| *is_made);
        let mut warnings: PackedStringArray = made.map(|(_, text)| text.into()).collect();
        let events = [&wiring.found_event, &wiring.lost_event];
        warnings.extend(wiring::warning(wiring.machine, &events));
        warnings.extend(placement_warning::<S>(sensor));
        warnings
    }
}

/// A sensor under a plain `Node`, or a node of the other dimension, stays behind when its agent
/// moves.
pub fn placement_warning<S: Dimension>(sensor: &Gd<Node>) -> Option<GString> {
    let parent = sensor.get_parent()?;
    let class = format!("Node{}", S::SUFFIX);
    let advice = format!(
        "The parent is not a {class}, so this does not move with it. Put it under the agent's {class}."
    );
    (!parent.is_class(&class) && !parent.is_class("Viewport")).then(|| GString::from(&advice))
}

/// The setters of every sensor class.
pub trait Configurable: WithBaseField + Inherits<Node> {
    /// Passes the properties on to wherever they are used.
    fn changed(&mut self) {}

    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    /// Stores a value that passed its check, or reports why it did not.
    fn set_if(&mut self, check: Result<(), String>, store: impl FnOnce(&mut Self)) {
        let mut node = self.node();
        if !godot::init::is_main_thread() && node.is_inside_tree() {
            // Its path cannot be read from this thread.
            return report::class_error(&node.get_class().to_string(), arguments::MAIN_THREAD_ONLY);
        }
        if arguments::accept(&node, check).is_none() {
            return;
        }
        store(self);
        self.changed();
        if godot::init::is_editor_hint() && node.is_inside_tree() {
            let is_3d = node.is_class("Node3D");
            node.call_deferred(
                if is_3d {
                    "update_gizmos"
                } else {
                    "queue_redraw"
                },
                &[],
            );
            node.call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Stores a node of `class`, or none for null.
    fn set_link(
        &mut self,
        name: &str,
        value: &Variant,
        class: &str,
        field: fn(&mut Self) -> &mut Option<InstanceId>,
    ) {
        let node = value
            .try_to::<Gd<Node>>()
            .ok()
            .filter(|node| node.is_class(class));
        let refusal = || crate::arguments::wrong_type(name, value, &format!("a {class}, or null"));
        let check = (node.is_some() || value.is_nil())
            .then_some(())
            .ok_or_else(refusal);
        self.set_if(check, |own| {
            *field(own) = node.map(|node| node.instance_id())
        });
    }

    /// Stores a number from 0 to `largest`.
    fn set_amount(
        &mut self,
        name: &str,
        value: f64,
        largest: f64,
        field: fn(&mut Self) -> &mut f64,
    ) {
        let check = arguments::amount(name, value, largest).map(drop);
        self.set_if(check, |own| *field(own) = value);
    }
}
