//! The methods and signals of `WitsRangeSensor`, `WitsFovSensor`, `WitsRaySensor` and
//! `WitsSightSensor`, in 2D and 3D.

use std::cell::{Cell, RefCell};

use glam::Vec3;
use godot::prelude::*;
use wits_core::senses::Memory;

use super::questions::Question;
use super::scan::Scan;
use super::settings::{self, Settings};
use crate::scene::{self, Base, Class, Declaration, Dimension};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum SensorKind {
    Range,
    Fov,
    Ray,
    #[default]
    Sight,
}

impl SensorKind {
    pub fn has_range(self) -> bool {
        self != Self::Ray
    }

    pub fn has_cone(self) -> bool {
        matches!(self, Self::Fov | Self::Sight)
    }

    pub fn has_ray(self) -> bool {
        matches!(self, Self::Ray | Self::Sight)
    }

    pub fn has_memory(self) -> bool {
        self == Self::Sight
    }
}

#[derive(Default)]
pub struct Sensor<D: Dimension> {
    pub(super) base: Base,
    /// It outlasts a reparenting or a stay in a pool, and with it the sensor's memory.
    pub(super) scan: RefCell<Scan<D>>,
    pub kind: Cell<SensorKind>,
    /// Boxed, so that more sensors fit in the processor's cache.
    pub(super) settings: Box<Settings<D>>,
}

pub fn register<D: Dimension>() {
    for (kind, name) in [
        (
            SensorKind::Range,
            D::pick("WitsRangeSensor2D", "WitsRangeSensor3D"),
        ),
        (
            SensorKind::Fov,
            D::pick("WitsFovSensor2D", "WitsFovSensor3D"),
        ),
        (
            SensorKind::Ray,
            D::pick("WitsRaySensor2D", "WitsRaySensor3D"),
        ),
    ] {
        scene::register_as(name, |class| Sensor::<D>::declare_kind(class, kind));
    }
    scene::register::<Sensor<D>>();
}

impl<D: Dimension> Class for Sensor<D> {
    const NAME: &str = ["WitsSightSensor2D", "WitsSightSensor3D"][D::IS_3D as usize];
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        Self::declare_kind(class, SensorKind::Sight);
    }

    fn on_changed(&self, name: &str) {
        self.apply_setting(name);
    }

    fn on_enter_tree(&self) {
        self.start_scanning();
    }

    fn on_exit_tree(&self) {
        self.stop_scanning();
    }

    fn warnings(&self) -> Vec<String> {
        self.settings.warnings(self.kind.get(), &self.base)
    }
}

impl<D: Dimension> Sensor<D> {
    fn declare_kind(class: &mut Declaration<Self>, kind: SensorKind) {
        let (height, front) = D::pick(("", "+X"), (" at eye height", "-Z"));
        class.describe(&match kind {
            SensorKind::Range => {
                "Senses the targets within a radius, all round and through walls.\n\
                 Add it under an enemy, put the player in the group `player`, and connect \
                 [signal target_entered]. Targets need no collision shape."
                    .into()
            }
            SensorKind::Fov => format!(
                "Senses the targets within a radius and a cone, through walls.\n\
                 It looks along its local {front}. For walls too, use [WitsSightSensor{{D}}]."
            ),
            SensorKind::Ray => {
                "Senses the targets that no wall hides, at any distance and angle.\n\
                 Each scan casts a ray to every target. For many targets, use [WitsSightSensor{D}]."
                    .into()
            }
            SensorKind::Sight => format!(
                "An enemy's eyes: range, then cone, then ray, with awareness and memory.\n\
                 Add it under an enemy{height}, put the player in the group `player`, and connect \
                 [signal target_entered]. It looks along its local {front}."
            ),
        });
        class.initialize(move |it| it.kind.set(kind));
        settings::declare(class, kind);
        Self::declare_targets(class);
        Self::declare_questions(class, kind);
        if kind.has_memory() {
            Self::declare_memory(class);
        }
    }

    fn declare_targets(class: &mut Declaration<Self>) {
        class.help(
            "Drops every target, memory and awareness at once, and emits no signal. Call it when a \
             pooled enemy is used again. What it still senses, it then finds anew.",
        );
        class.method("forget_all_targets()", Self::forget_all_targets);

        class.help("Emitted when a target becomes one of [method get_targets].");
        class.signal::<(Option<Gd<D::Node>>,)>("target_entered(target)");
        class.help(
            "Emitted when a target stops being one of [method get_targets]. A target that calls \
             `queue_free()` exits while it still lives. If it is already freed, `target` is `null`.",
        );
        class.signal::<(Option<Gd<D::Node>>,)>("target_exited(target)");

        class.help("Returns the targets that the latest scan sensed, nearest first.");
        class.method("get_targets()", Self::targets);

        class.help("Returns the nearest of [method get_targets], or `null`.");
        class.method("get_nearest_target()", |it: &Self| {
            it.recall(Self::nearest_in)
        });

        class.help("Returns whether `target` is one of [method get_targets].");
        class.method("has_target(target)", Self::about(Memory::is_noticed));
    }

    fn declare_questions(class: &mut Declaration<Self>, kind: SensorKind) {
        let ask = |question| move |it: &Self, target: Variant| it.ask(question, &target);
        if kind.has_range() {
            class.help("Returns whether a node or a global point is within the radius right now.");
            class.method("is_in_range(target)", ask(Question::InRange));
        }
        if kind.has_cone() {
            class.help(
                "Returns whether a node or a global point is in the cone or the close radius right \
                 now, however far away it is.",
            );
            class.method("is_in_cone(target)", ask(Question::InCone));

            class.help(
                "Returns the global direction that it looks in. That is zero outside the tree and \
                 at a scale of zero.",
            );
            class.method("get_forward()", Self::forward);

            class.help(
                "Returns the outline of the cone as global points, for showing it to the player. \
                 The first is the sensor's position, except at 360 degrees. A sight sensor's \
                 outline ends at the walls, which takes some dozens of rays. In 3D it is the slice \
                 at the sensor's height.",
            );
            class.method("get_cone_outline()", Self::cone_outline);
        }
        if kind.has_ray() {
            class.help(
                "Returns whether a node or a global point passes all of this sensor's tests right \
                 now. The node need not be in [member target_group], and no awareness is needed.",
            );
            class.method("can_see(target)", ask(Question::Seen));

            class.help(
                "Returns whether no wall hides a node or a global point right now, at any distance \
                 and angle. It is `false` until physics has run with the sensor in the tree, since \
                 new walls have no colliders yet.",
            );
            class.method("has_line_of_sight(target)", ask(Question::LineOfSight));
        }
    }

    fn declare_memory(class: &mut Declaration<Self>) {
        class.help(
            "Emitted when a target comes into sight but is not noticed yet, which takes an \
             [member awareness_time] above 0. [signal target_entered] follows if it stays.",
        );
        class.signal::<(Option<Gd<D::Node>>,)>("target_glimpsed(target)");

        class.help("Emitted when a lost target has been out of sight for [member memory_time].");
        class.signal::<(Option<Gd<D::Node>>,)>("target_forgotten(target)");

        class.help("Returns how near `target` is to being noticed, from 0 to 1.");
        let awareness = Self::about(|memory, id| f64::from(memory.awareness(id)));
        class.method("get_awareness(target)", awareness);

        class.help(
            "Returns the targets whose awareness is above 0 but that are not in \
             [method get_targets]: those being noticed, and those just lost.",
        );
        class.method("get_glimpsed_targets()", Self::glimpsed);

        class.help("Returns the targets that it sees or remembers, most recently seen first.");
        class.method("get_remembered_targets()", Self::remembered);

        class.help("Returns whether it sees or remembers `target`.");
        class.method(
            "remembers(target)",
            Self::about(|memory, id| memory.last_known(id).is_some()),
        );

        class.help(
            "Returns the global position at which it last saw `target`, or a vector of `INF` if it \
             does not remember.",
        );
        class.method(
            "get_last_known_position(target)",
            |it: &Self, target: Variant| {
                D::from_core(
                    it.last_known(target)
                        .map_or(Vec3::INFINITY, |known| known.position),
                )
            },
        );

        class.help(
            "Returns the seconds since it last saw `target`, or `INF` if it does not remember.",
        );
        class.method(
            "get_time_since_seen(target)",
            |it: &Self, target: Variant| {
                it.last_known(target)
                    .map_or(f64::INFINITY, |known| known.seconds_ago)
            },
        );

        class.help(
            "Forgets a lost target now, and returns whether it remembered it. This emits no signal, \
             and does nothing to a target that is in [method get_targets].",
        );
        class.method("forget(target)", Self::forget);
    }
}
