//! `WitsSmartObject2D` and `WitsSmartObject3D`: the members that scripts see. [`smart`] does the work.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::tactics::slots::Slots;

use super::smart::{self, Settings, SmartObject};
use super::{MAX_SECONDS, is_present, nodes, roster};
use crate::report;
use crate::space::{Space, Space2D, Space3D};

const MAX_SLOTS: f64 = 256.0;

macro_rules! smart_object {
    ($class:ident, $space:ident, $base:ident, $virtuals:ident, $notification:ident, $vector:ident, $marker:literal) => {
        /// Something that agents can find and use: a lever, a barrel, a bed.
        ///
        /// The object carries what using it does, so a new kind needs no change to any enemy.
        /// Connect [signal used], or attach a script with `func _use(user)`. A script may also
        /// define `func _score_for(user) -> float` to say how good a choice it is right now.
        ///
        /// An enemy calls [method find_best] and [method claim], walks to
        /// [method get_slot_position], and calls [method use]. Marker children are the slots' places.
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            /// Whether the object can be found, claimed and used. A running use goes on.
            #[export]
            #[var(get = is_enabled)]
            #[init(val = true)]
            enabled: bool,

            /// Words by which agents look for it, such as `weapon` or `heal`.
            #[export]
            tags: PackedStringArray,

            /// How many agents can claim it at once.
            #[export(range = (1.0, 16.0, 1.0, or_greater))]
            #[var(set)]
            #[init(val = 1)]
            slots: i64,

            /// Seconds from [method use] until the use takes effect.
            #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = 1.0)]
            use_time: f64,

            /// Seconds after a finished use in which it can be neither claimed nor used.
            #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
            #[var(set)]
            cooldown: f64,

            /// How good a choice it is for [method find_best], unless its script has `_score_for`.
            /// At 0 it is never chosen.
            #[export(range = (0.0, 10.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = 1.0)]
            score: f64,

            claims: Slots<InstanceId>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// `user` began to use the object.
            #[signal]
            fn use_started(user: Gd<Node>);

            /// A use lasted [member use_time] and takes effect. [signal released] follows.
            #[signal]
            fn used(user: Gd<Node>);

            /// A claim ended: by a finished use, by a call, or because the user or the object left
            /// the tree. `user` is null if it was freed.
            #[signal]
            fn released(user: Option<Gd<Node>>);

            /// The objects with `tag` (any, when empty) within a straight `max_distance` that the
            /// node `user` can claim or has claimed, nearest first.
            #[func]
            fn find_all(
                user: Variant,
                #[opt(default = "")] tag: GString,
                #[opt(default = f64::INFINITY)] max_distance: f64,
            ) -> Array<Gd<$class>> {
                smart::find_all(&user, &tag, max_distance)
                    .into_iter()
                    .collect()
            }

            /// Of [method find_all], the one with the highest score above 0, or null. Ties go to
            /// the nearest.
            #[func]
            fn find_best(
                user: Variant,
                #[opt(default = "")] tag: GString,
                #[opt(default = f64::INFINITY)] max_distance: f64,
            ) -> Option<Gd<$class>> {
                smart::find_best(&user, &tag, max_distance)
            }

            /// Reserves the nearest free slot for the node `user`. Returns whether it has one.
            #[func(gd_self)]
            fn claim(this: Gd<Self>, user: Variant) -> bool {
                smart::claim(this, &user)
            }

            /// Starts a use by the node `user`, wherever it stands, and claims a slot if need be.
            /// Returns whether it is using the object.
            #[func(gd_self, rename = use)]
            fn begin_use(this: Gd<Self>, user: Variant) -> bool {
                smart::begin_use(this, &user)
            }

            /// Ends the claim of the node `user`. An unfinished use has no effect and no cooldown.
            #[func(gd_self)]
            fn release(this: Gd<Self>, user: Variant) {
                if let Some(user) = smart::id_of(&this, &user) {
                    smart::release(this, user);
                }
            }

            /// Whether it is enabled, has a free slot and is not cooling down.
            #[func(gd_self)]
            fn is_available(this: Gd<Self>) -> bool {
                smart::is_available(&this)
            }

            /// Whether the node `user` has a slot.
            #[func(gd_self)]
            fn is_claimed_by(this: Gd<Self>, user: Variant) -> bool {
                smart::id_of(&this, &user)
                    .is_some_and(|id| this.bind().claims.slot_of(id).is_some())
            }

            /// The agents that have a slot.
            #[func]
            fn get_users(&self) -> Array<Gd<Node>> {
                nodes(
                    self.claims
                        .users()
                        .into_iter()
                        .filter(|&user| is_present(user)),
                )
            }

            /// Where the node `user` should stand, in global coordinates. It needs a claim.
            #[func(gd_self)]
            fn get_slot_position(this: Gd<Self>, user: Variant) -> $vector {
                $space::from_core(smart::slot_position(&this, &user))
            }

            /// How far the use by the node `user` has come, from 0 to 1.
            #[func(gd_self)]
            fn get_use_progress(this: Gd<Self>, user: Variant) -> f64 {
                smart::use_progress(&this, &user)
            }

            /// Seconds until the cooldown ends.
            #[func]
            fn get_cooldown_left(&self) -> f64 {
                self.claims.cooldown_left()
            }

            #[func]
            fn is_enabled(&self) -> bool {
                self.enabled
            }

            /// Sets [member slots]. Running claims go on.
            #[func]
            fn set_slots(&mut self, value: i64) {
                if report::in_range(&self.base(), "slots", value as f64, 1.0, MAX_SLOTS) {
                    self.slots = value;
                    self.base_mut().update_configuration_warnings();
                }
            }

            /// Sets [member use_time].
            #[func]
            fn set_use_time(&mut self, value: f64) {
                if report::in_range(&self.base(), "use_time", value, 0.0, MAX_SECONDS) {
                    self.use_time = value;
                }
            }

            /// Sets [member cooldown].
            #[func]
            fn set_cooldown(&mut self, value: f64) {
                if report::in_range(&self.base(), "cooldown", value, 0.0, MAX_SECONDS) {
                    self.cooldown = value;
                }
            }

            /// Sets [member score].
            #[func]
            fn set_score(&mut self, value: f64) {
                if report::in_range(&self.base(), "score", value, 0.0, f64::INFINITY) {
                    self.score = value;
                }
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                let markers = smart::markers::<Self>(&self.base()).len() as i64;
                let warning = format!(
                    "It has {} slots but {markers} {} children, so users would share a place. \
                     Add one for each slot.",
                    self.slots, $marker,
                );
                (self.slots > markers.max(1))
                    .then(|| (&warning).into())
                    .into_iter()
                    .collect()
            }

            #[func(gd_self)]
            fn _end_claims(this: Gd<Self>) {
                smart::release_all(&this);
            }
        }

        #[godot_api]
        impl $virtuals for $class {
            fn on_notification(&mut self, what: $notification) {
                if let $notification::ENTER_TREE | $notification::EXIT_TREE = what {
                    roster::set_claimable::<Self>(&self.base(), what == $notification::ENTER_TREE);
                } else if what == $notification::CHILD_ORDER_CHANGED {
                    self.base_mut().update_configuration_warnings();
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        impl SmartObject for $class {
            type Space = $space;
            const MARKER_CLASS: &str = $marker;

            fn spatial(this: &Gd<Self>) -> Gd<$base> {
                this.clone().upcast()
            }

            fn settings(&self) -> Settings {
                Settings {
                    enabled: self.enabled,
                    slots: self.slots as usize,
                    use_time: self.use_time,
                    cooldown: self.cooldown,
                    score: self.score,
                }
            }

            fn has_tag(&self, tag: &GString) -> bool {
                self.tags.as_slice().contains(tag)
            }

            fn claims(&self) -> &Slots<InstanceId> {
                &self.claims
            }

            fn claims_mut(&mut self) -> &mut Slots<InstanceId> {
                &mut self.claims
            }
        }
    };
}

smart_object!(
    WitsSmartObject2D,
    Space2D,
    Node2D,
    INode2D,
    CanvasItemNotification,
    Vector2,
    "Marker2D"
);
smart_object!(
    WitsSmartObject3D,
    Space3D,
    Node3D,
    INode3D,
    Node3DNotification,
    Vector3,
    "Marker3D"
);
