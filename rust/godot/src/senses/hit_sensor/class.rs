//! The members of `WitsHitSensor2D` and `WitsHitSensor3D`.

use std::cell::{Cell, RefCell};

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::senses::Invulnerability;

use crate::brain::wiring::{self, Name, Wiring};
use crate::engine;
use crate::scene::{Base, Class, Declaration, Dimension, Link, Place, Placed, Result, rule};
use crate::senses::hit_receiver::{self, Hit};
use crate::senses::settings::{groups_rule, placement_warning};

#[derive(Default)]
pub struct HitSensor<D: Dimension> {
    pub(super) base: Base,
    pub(super) invulnerability: Cell<Invulnerability>,
    pub(super) invulnerability_time: Cell<f64>,
    pub(super) enabled: Cell<bool>,
    pub(super) ignored_groups: RefCell<PackedStringArray>,
    pub(super) wiring: Wiring,
    pub(super) attacker_key: Name,
    pub(super) hit_event: Name,
    pub(super) last_attacker: Cell<Option<InstanceId>>,
    pub(super) last_direction: Cell<D::Vector>,
    place: Place,
}

impl<D: Dimension> Placed for HitSensor<D> {
    // A swing may last one tick, so a teleported victim cannot wait for the next.
    const IS_URGENT: bool = true;

    fn place(&self) -> &Place {
        &self.place
    }
}

impl<D: Dimension> Class for HitSensor<D> {
    const NAME: &str = ["WitsHitSensor2D", "WitsHitSensor3D"][D::IS_3D as usize];
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Tells an enemy that it was hit, and from where.\n\
             Add it under the enemy's body and connect [signal hit_received]. A blade or \
             projectile calls [method register_hit], or the static [method deliver_hit] with \
             whichever collider it struck.",
        );
        Self::declare_settings(class);
        Self::declare_methods(class);

        class.help(
            "Emitted for each hit that counts. `direction` is the unit vector from this sensor \
             toward the attacker or, without one, toward `position`. `attacker` may be `null`.",
        );
        class.signal::<(Link<Node>, f64, D::Vector, D::Vector)>(
            "hit_received(attacker, damage, position, direction)",
        );
    }

    fn on_notification(&self, what: NodeNotification) {
        Place::notice(self, what);
    }

    fn warnings(&self) -> Vec<String> {
        let unwired = self.wiring.warning(&[&self.hit_event]).into_iter();
        unwired.chain(placement_warning::<D>(&self.base)).collect()
    }
}

impl<D: Dimension> HitSensor<D> {
    fn declare_settings(class: &mut Declaration<Self>) {
        class.help("Seconds after a hit in which further hits are ignored.");
        class.setting(
            "invulnerability_time",
            |it| &it.invulnerability_time,
            rule::seconds(0.0, 5.0),
        );

        class.help("When `false`, every hit is ignored.");
        class.setting("enabled", |it| &it.enabled, rule::enabled());

        class.help("Hits from an attacker in any of these groups are ignored.");
        class.setting("ignored_groups", |it| &it.ignored_groups, groups_rule());

        wiring::declare(class, |it| &it.wiring.0);
        class
            .help("The machine's value that gets the attacker. A hit without one leaves it alone.");
        class.setting(
            "attacker_key",
            |it| &it.attacker_key,
            rule::name("attacker"),
        );

        class.help("The event sent for each hit, with the damage as its payload.");
        class.setting("hit_event", |it| &it.hit_event, rule::any());
    }

    fn declare_methods(class: &mut Declaration<Self>) {
        class.help(
            "Takes a hit at a global `position`, and returns whether it counted. \
             [signal hit_received] is emitted before it returns. `attacker` is a node, or `null`.",
        );
        class.method(
            "register_hit(attacker, damage, position)",
            Self::register_hit,
        );

        class.help(
            "Returns the node that takes hits for `collider`, or `null`.\n\
             Going up from the collider, that is the first node's hit sensor, or the first node \
             whose script has `register_hit(attacker, damage, position)`.",
        );
        class.static_method("find_receiver(collider)", hit_receiver::find_given::<D>);

        class.help(
            "Calls `register_hit` on `find_receiver(collider)`. Returns `false` if there is no \
             receiver, as for a wall, or if the receiver is disabled or returned `false`.",
        );
        class.static_method(
            "deliver_hit(collider, attacker, damage, position)",
            |collider: Variant, attacker: Variant, damage: f64, position: D::Vector| -> Result<_> {
                let hit = Hit::new::<D>(&attacker, damage, position)?;
                let receiver = hit_receiver::find_given::<D>(collider)?;
                receiver.map_or(Ok(false), |receiver| hit.deliver::<D>(&receiver))
            },
        );

        class.help("Returns whether it is within [member invulnerability_time] of a hit.");
        class.method("is_invulnerable()", |it: &Self| {
            it.invulnerability.get().is_active()
        });

        class.help("Returns the attacker of the latest hit that counted, or `null`.");
        class.method("get_last_attacker()", |it: &Self| {
            it.last_attacker.get().and_then(engine::node)
        });

        class
            .help("Returns the direction that the latest hit came from, or zero before the first.");
        class.method("get_last_direction()", |it: &Self| it.last_direction.get());
    }
}
