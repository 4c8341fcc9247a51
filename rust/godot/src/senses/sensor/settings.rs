//! The properties of the range, field-of-view, ray and sight sensors.

use std::cell::{Cell, RefCell};

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::{MemoryRules, ViewSettings};

use super::{Sensor, SensorKind};
use crate::brain::wiring::{self, Name, Wiring};
use crate::nav::NavGrid;
use crate::scene::{Base, Declaration, Dimension, Link, check, rule};
use crate::senses::settings::{group_rule, groups_rule, placement_warning};

const MAX_AIM_POINTS: usize = 32;

/// The local direction for each `FORWARD_` constant. A 2D node's Y is the core's Z.
const AXES: [Vec3; 6] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Z,
    Vec3::NEG_Z,
    Vec3::Z,
    Vec3::NEG_Z,
];

/// Those of the tests that a kind does not have stay zero or empty.
#[derive(Default)]
pub struct Settings<D: Dimension> {
    pub target_group: RefCell<StringName>,
    radius: Cell<f64>,
    fov_degrees: Cell<f64>,
    pub occlusion_mask: Cell<u32>,
    pub see_through_platforms: Cell<bool>,
    pub enabled: Cell<bool>,
    pub update_interval: Cell<f64>,
    pub ignored_groups: RefCell<PackedStringArray>,
    pub agent: Cell<Link<Node>>,
    keep_radius_margin: Cell<f64>,
    keep_fov_margin: Cell<f64>,
    close_radius: Cell<f64>,
    forward_axis: Cell<i64>,
    vertical_fov_degrees: Cell<f64>,
    aim_points: RefCell<PackedArray<D::Vector>>,
    pub aim_at_outline: Cell<bool>,
    pub occlusion_grid: Cell<Link<NavGrid<D>>>,
    awareness_time: Cell<f64>,
    awareness_drain_time: Cell<f64>,
    memory_time: Cell<f64>,
    pub wiring: Wiring,
    pub target_key: Name,
    pub switch_margin: Cell<f64>,
    pub found_event: Name,
    pub lost_event: Name,
    pub position_key: Name,
    pub awareness_key: Name,
    pub glimpse_key: Name,
}

impl<D: Dimension> Settings<D> {
    pub fn view(&self, kind: SensorKind) -> ViewSettings {
        let mut view = ViewSettings::default();
        if kind.has_range() {
            view.radius = self.radius.get() as f32;
            view.radius_margin = self.keep_radius_margin.get() as f32;
        }
        if kind.has_cone() {
            view.fov = self.fov_degrees.get() as f32;
            view.fov_margin = self.keep_fov_margin.get() as f32;
            view.vertical_fov = self.vertical_fov_degrees.get() as f32;
            view.close_radius = self.close_radius.get() as f32;
        }
        view
    }

    pub fn memory(&self, kind: SensorKind) -> Option<MemoryRules> {
        kind.has_memory().then(|| MemoryRules {
            awareness_time: self.awareness_time.get() as f32,
            drain_time: self.awareness_drain_time.get() as f32,
            memory_time: self.memory_time.get() as f32,
        })
    }

    /// In local axes.
    pub fn forward(&self) -> Vec3 {
        AXES[self.forward_axis.get() as usize]
    }

    pub fn aim_points(&self) -> Vec<Vec3> {
        let points = self.aim_points.borrow();
        points.as_slice().iter().map(|&it| D::to_core(it)).collect()
    }

    pub fn warnings(&self, kind: SensorKind, sensor: &Base) -> Vec<String> {
        let (view, group) = (self.view(kind), GString::from(&*self.target_group.borrow()));
        let mistakes = [
            (
                group.is_empty(),
                "Target Group is empty. Name the group that the targets are in.",
            ),
            (
                self.ignored_groups.borrow().contains(&group),
                "Target Group is among the Ignored Groups, so nothing is sensed. Remove it there.",
            ),
            (
                view.radius == 0.0,
                "Radius is 0, so nothing is in range. Raise it.",
            ),
            (
                view.fov == 0.0 && view.close_radius == 0.0,
                "Fov Degrees is 0, so only what is dead ahead is seen. Raise it.",
            ),
            (
                view.close_radius > view.radius,
                "Close Radius is above Radius, so the cone has no effect. Lower it.",
            ),
            (
                kind.has_ray()
                    && self.occlusion_mask.get() == 0
                    && self.occlusion_grid.get().id().is_none(),
                "Occlusion Mask is empty, so walls hide nothing. Tick the layers of the walls.",
            ),
            (
                self.aim_at_outline.get() && !self.aim_points.borrow().is_empty(),
                "Aim At Outline takes the place of Aim Points. Clear the points, or turn it off.",
            ),
        ];
        let made = mistakes.into_iter().filter(|(is_made, _)| *is_made);
        made.map(|(_, text)| text.to_owned())
            .chain(self.wiring.warning(&[&self.found_event, &self.lost_event]))
            .chain(placement_warning::<D>(sensor))
            .collect()
    }
}

pub fn declare<D: Dimension>(class: &mut Declaration<Sensor<D>>, kind: SensorKind) {
    class.help("The group that the targets are in. Nodes may join and leave it at any time.");
    let group = group_rule().default("player".into());
    class.setting("target_group", |it| &it.settings.target_group, group);

    if kind.has_range() {
        class.help("How far it senses, in world units, to a target's origin. Scale has no effect.");
        let radius = rule::length::<D>(D::pick(300.0, 10.0), D::pick(1000.0, 50.0));
        class.setting("radius", |it| &it.settings.radius, radius);
    }
    if kind.has_cone() {
        class.help("The whole angle of the cone, from 0 to 360. 90 is 45 degrees to each side.");
        class.setting(
            "fov_degrees",
            |it| &it.settings.fov_degrees,
            angle(90.0, 360.0),
        );
    }
    if kind.has_ray() {
        class.help("The physics layers that block sight. The agent and the target never block it.");
        let mask = rule::physics_layers::<D>(1);
        class.setting("occlusion_mask", |it| &it.settings.occlusion_mask, mask);
    }
    class.help("When `false`, it loses its targets on the next tick and stops scanning.");
    class.setting("enabled", |it| &it.settings.enabled, rule::enabled());

    declare_tuning(class, kind);
    if kind.has_cone() {
        declare_cone(class);
    }
    if kind.has_ray() {
        declare_ray(class);
    }
    if kind.has_memory() {
        declare_memory(class);
    }
    declare_wiring(class, kind);
}

fn declare_tuning<D: Dimension>(class: &mut Declaration<Sensor<D>>, kind: SensorKind) {
    class.group("Tuning", "");
    class.help(
        "Seconds between scans. 0 is every physics tick. Sensors with the same interval scan on \
         different ticks.",
    );
    class.setting(
        "update_interval",
        |it| &it.settings.update_interval,
        rule::seconds(0.0, 2.0),
    );

    class.help("Targets in any of these groups are not sensed. Put the agent's own team here.");
    class.setting(
        "ignored_groups",
        |it| &it.settings.ignored_groups,
        groups_rule(),
    );

    class.help(
        "The character that this sensor belongs to, which is never sensed and blocks no ray. When \
         empty, it is the character or rigid body above it, or the parent.",
    );
    class.setting("agent", |it| &it.settings.agent, rule::link());

    if kind.has_range() {
        class.help(
            "Added to the radius for a target that is already sensed, so that one on the edge does \
             not flicker.",
        );
        class.setting(
            "keep_radius_margin",
            |it| &it.settings.keep_radius_margin,
            few_steps::<D>(),
        );
    }
}

fn declare_cone<D: Dimension>(class: &mut Declaration<Sensor<D>>) {
    class.help("Degrees added to the whole angle for a target that is already sensed.");
    class.setting(
        "keep_fov_margin",
        |it| &it.settings.keep_fov_margin,
        angle(0.0, 360.0),
    );

    class.help("Within this distance it senses all round, whatever the cone.");
    class.setting(
        "close_radius",
        |it| &it.settings.close_radius,
        few_steps::<D>(),
    );

    // The first is the default.
    let axes = D::pick(
        [
            ("FORWARD_PLUS_X", "+X", 0, ". The default"),
            ("FORWARD_MINUS_X", "-X", 1, ""),
            ("FORWARD_PLUS_Y", "+Y", 2, ", which is down"),
            ("FORWARD_MINUS_Y", "-Y", 3, ", which is up"),
        ],
        [
            ("FORWARD_MINUS_Z", "-Z", 5, ". The default"),
            ("FORWARD_PLUS_Z", "+Z", 4, ", as imported models face"),
            ("FORWARD_PLUS_X", "+X", 0, ""),
            ("FORWARD_MINUS_X", "-X", 1, ""),
        ],
    );
    for (name, label, value, remark) in axes {
        class.help(&format!("Looks along {label}{remark}."));
        class.constant(name, value);
    }
    class.help("The local axis that it looks along: one of the `FORWARD_` constants.");
    let options = axes.map(|(_, label, value, _)| (label, value));
    let axis = rule::choice(options[0].1, "FORWARD_", &options);
    class.setting("forward_axis", |it| &it.settings.forward_axis, axis);

    if D::IS_3D {
        class.help(
            "The whole up-and-down angle, to 180. When set, [member fov_degrees] limits left and \
             right only. 0 makes a round cone.",
        );
        let vertical = angle(0.0, 180.0);
        class.setting(
            "vertical_fov_degrees",
            |it| &it.settings.vertical_fov_degrees,
            vertical,
        );
    }
}

fn declare_ray<D: Dimension>(class: &mut Declaration<Sensor<D>>) {
    class.help(
        "Where rays aim, as offsets from a target's origin along the world's axes. One clear ray is \
         enough. When empty, they aim at the middle of its collision shape.",
    );
    let points = rule::checked(|name, points: &PackedArray<D::Vector>| {
        if points.len() > MAX_AIM_POINTS {
            return Err(format!(
                "{name} has {} points. Use at most {MAX_AIM_POINTS}.",
                points.len()
            ));
        }
        let mut points = points.as_slice().iter();
        points.try_for_each(|&point| check::point::<D>("an aim point", point).map(drop))
    });
    class.setting("aim_points", |it| &it.settings.aim_points, points);

    class.help(
        "Whether rays aim at the middle, the top and both sides of a target's collision shapes as \
         they are now, in place of [member aim_points]. A head above a wall is then seen, and one \
         who crouches behind it is not. A hidden target costs four rays.",
    );
    class.setting(
        "aim_at_outline",
        |it| &it.settings.aim_at_outline,
        rule::flag(false),
    );

    if !D::IS_3D {
        class.help(
            "One-way collision, of tiles and of bodies, does not block its sight. With an [member \
             occlusion_grid], turn that grid's `one_way_walls` off instead.",
        );
        let off = rule::flag(false);
        class.setting(
            "see_through_platforms",
            |it| &it.settings.see_through_platforms,
            off,
        );
    }

    class.help(
        "A nav grid whose walls block sight in place of physics, which is much faster. They count \
         as infinitely tall, and nothing is seen until the grid is baked.",
    );
    class.setting(
        "occlusion_grid",
        |it| &it.settings.occlusion_grid,
        rule::link(),
    );
}

fn declare_memory<D: Dimension>(class: &mut Declaration<Sensor<D>>) {
    class.group("Memory", "");
    class.help(
        "Seconds to notice a target at the edge of the radius. One at the eye takes a quarter of \
         that, and 0 notices at once. A target's `wits_visibility` metadata multiplies the speed, \
         and a visibility of 0 is never seen.",
    );
    class.setting(
        "awareness_time",
        |it| &it.settings.awareness_time,
        rule::seconds(0.0, 10.0),
    );

    class.help("Seconds for full awareness of a hidden target to drain away.");
    let time = rule::seconds(2.0, 10.0);
    class.setting(
        "awareness_drain_time",
        |it| &it.settings.awareness_drain_time,
        time,
    );

    class.help("Seconds for which it remembers where it last saw a target.");
    class.setting(
        "memory_time",
        |it| &it.settings.memory_time,
        rule::seconds(10.0, 60.0),
    );
}

fn declare_wiring<D: Dimension>(class: &mut Declaration<Sensor<D>>, kind: SensorKind) {
    wiring::declare(class, |it| &it.settings.wiring.0);

    class.help(
        "The machine's value that holds the nearest target, and `null` once the last is lost.",
    );
    class.setting(
        "target_key",
        |it| &it.settings.target_key,
        rule::name("target"),
    );

    class.help(
        "How much nearer another target must be, in world units, to take the place of the one in \
         [member target_key]. Raise it so that an enemy between two targets keeps to one.",
    );
    class.setting(
        "switch_margin",
        |it| &it.settings.switch_margin,
        few_steps::<D>(),
    );

    class.help("The event sent on going from no target to one, with that target as its payload.");
    class.setting("found_event", |it| &it.settings.found_event, rule::any());

    class.help("The event sent on losing the last target, with that target as its payload.");
    class.setting("lost_event", |it| &it.settings.lost_event, rule::any());

    if kind.has_memory() {
        class.help(
            "The machine's value that gets the last known position, before [member lost_event].",
        );
        let key = rule::name("last_known_position");
        class.setting("position_key", |it| &it.settings.position_key, key);

        class.help(
            "The machine's value that holds the highest awareness of any target, from 0 to 1. It \
             rises and drains as [method get_awareness] does.",
        );
        class.setting(
            "awareness_key",
            |it| &it.settings.awareness_key,
            rule::any(),
        );

        class.help(
            "The machine's value that gets the position of the target in sight that it is most \
             aware of, noticed or not. The value stays when the target hides.",
        );
        class.setting("glimpse_key", |it| &it.settings.glimpse_key, rule::any());
    }
}

fn angle(default: f64, most: f64) -> rule::Rule<f64, f64> {
    rule::number(default, 0.0..=most).slider(format!("0,{most},0.1,degrees"))
}

fn few_steps<D: Dimension>() -> rule::Rule<f64, f64> {
    rule::length::<D>(0.0, D::pick(100.0, 5.0))
}
