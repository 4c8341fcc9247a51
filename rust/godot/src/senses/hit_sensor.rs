//! `WitsHitSensor2D` and `WitsHitSensor3D`.

use godot::prelude::*;
use wits_core::senses::Invulnerability;

use super::agent::{ancestry, is_in_any, live};
use super::arguments::{self, LARGEST};
use super::receiver::{self, Hit, Nesting};
use super::settings::{Configurable, placement_warning};
use super::{tickers, wiring};
use crate::brain::CustomStateMachine;
use crate::link::links;
use crate::report;
use crate::space::{Space, Space2D, Space3D};

macro_rules! hit_sensor {
    ($class:ident: $base:ident, $interface:ident, $space:ident, $vector:ident) => {
        /// Tells an enemy that it was hit, and from where.
        ///
        /// Add it under the enemy's body and connect `hit_received`. A blade or projectile calls
        /// `register_hit`, or the static `deliver_hit` with whichever collider it struck.
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            /// Seconds after a hit in which further hits are ignored.
            #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
            #[var(set)]
            invulnerability_time: f64,
            /// When `false`, every hit is ignored.
            #[export]
            #[var(get = is_enabled)]
            #[init(val = true)]
            enabled: bool,
            /// Hits from an attacker in any of these groups are ignored.
            #[export]
            #[var(set)]
            ignored_groups: PackedStringArray,

            #[export_group(name = "State Machine")]
            /// A machine to keep informed, with no code.
            #[export]
            #[var(set = link_state_machine, get)]
            state_machine: PhantomVar<Option<Gd<CustomStateMachine>>>,
            /// The machine's value that gets the attacker. A hit without one leaves it alone.
            #[export]
            #[init(val = "attacker".into())]
            attacker_key: StringName,
            /// The event sent for each hit, with the damage as its payload.
            #[export]
            #[var(set)]
            hit_event: StringName,

            machine_id: Option<InstanceId>,
            window: Invulnerability,
            last_attacker: Option<InstanceId>,
            last_direction: $vector,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// Emitted for each hit that counts. `direction` is the unit vector from this sensor
            /// toward the attacker or, without one, toward `position`. `attacker` may be `null`.
            #[signal]
            fn hit_received(
                attacker: Option<Gd<Node>>,
                damage: f64,
                position: $vector,
                direction: $vector,
            );

            /// Takes a hit at a global `position`, and returns whether it counted. `hit_received`
            /// is emitted before it returns. `attacker` is a node, or `null`.
            #[func(gd_self)]
            fn register_hit(
                mut this: Gd<Self>,
                attacker: Variant,
                damage: f64,
                position: $vector,
            ) -> bool {
                let checked = Hit::new::<$space>(&attacker, damage, position).and_then(|hit| {
                    Ok((
                        hit.direction::<$space>(&this.clone().upcast())?,
                        hit,
                        Nesting::enter()?,
                    ))
                });
                let Some((direction, hit, _nesting)) =
                    arguments::accept(&this.clone().upcast(), checked)
                else {
                    return false;
                };
                let (id, direction) = (this.instance_id(), $space::from_core(direction));
                let mut own = this.bind_mut();
                if !own.admit(&hit, direction) {
                    return false;
                }
                let (machine, attacker) = (own.machine_id, own.last_attacker);
                let (key, event) = (own.attacker_key.clone(), own.hit_event.clone());
                drop(own);
                let victims: Vec<_> = ancestry(&this.upcast())
                    .map(|node| node.instance_id())
                    .collect();
                victims.into_iter().for_each(crate::tactics::notice_hit);
                let value = live(attacker).map(|attacker| (&key, attacker.to_variant()));
                wiring::tell(machine, value.as_slice(), &event, &damage.to_variant());
                if let Some(mut sensor) = live(Some(id)) {
                    sensor.emit_signal(
                        "hit_received",
                        vslice![live(attacker), damage, position, direction],
                    );
                }
                true
            }

            /// Returns the node that takes hits for `collider`, or `null`.
            ///
            /// Going up from the collider, that is the first node's hit sensor, or the first node
            /// whose script has `register_hit(attacker, damage, position)`.
            #[func]
            fn find_receiver(collider: Variant) -> Option<Gd<Node>> {
                let found = receiver::find_given::<$space>(&collider);
                found
                    .map_err(|message| report::class_error(stringify!($class), message))
                    .ok()?
            }

            /// Calls `register_hit` on `find_receiver(collider)`. Returns `false` if there is no
            /// receiver, as for a wall, or if the receiver returned `false`.
            #[func]
            fn deliver_hit(
                collider: Variant,
                attacker: Variant,
                damage: f64,
                position: $vector,
            ) -> bool {
                let counted = Hit::new::<$space>(&attacker, damage, position).and_then(|hit| {
                    let receiver = receiver::find_given::<$space>(&collider)?;
                    receiver.map_or(Ok(false), |mut receiver| {
                        hit.deliver::<$space>(&mut receiver)
                    })
                });
                counted.map_err(|message| report::class_error(stringify!($class), message))
                    == Ok(true)
            }

            /// Returns whether it is within `invulnerability_time` of a hit.
            #[func]
            fn is_invulnerable(&self) -> bool {
                self.window.is_active()
            }

            /// Returns the attacker of the latest hit that counted, or `null`.
            #[func]
            fn get_last_attacker(&self) -> Option<Gd<Node>> {
                live(self.last_attacker)
            }

            /// Returns the direction that the latest hit came from, or zero before the first.
            #[func]
            fn get_last_direction(&self) -> $vector {
                self.last_direction
            }

            #[func]
            fn set_invulnerability_time(&mut self, value: f64) {
                self.set_amount("invulnerability_time", value, LARGEST, |own| {
                    &mut own.invulnerability_time
                });
            }

            #[func]
            fn is_enabled(&self) -> bool {
                self.enabled
            }

            #[func]
            fn set_ignored_groups(&mut self, value: PackedStringArray) {
                self.set_if(arguments::groups(&value), |own| own.ignored_groups = value);
            }

            #[func]
            fn get_state_machine(&self) -> Option<Gd<CustomStateMachine>> {
                self.machine_id.and_then(crate::arguments::live)
            }

            /// Sets `state_machine`.
            #[func]
            fn set_state_machine(&mut self, value: Variant) {
                self.set_link("state_machine", &value, wiring::MACHINE, |own| {
                    &mut own.machine_id
                });
            }

            #[func]
            fn set_hit_event(&mut self, value: StringName) {
                self.set_if(Ok(()), |own| own.hit_event = value);
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                let unwired = wiring::warning(self.machine_id, &[&self.hit_event]);
                unwired
                    .into_iter()
                    .chain(placement_warning::<$space>(&self.node()))
                    .collect()
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        links!($class: state_machine: CustomStateMachine);

        impl Configurable for $class {}

        impl $class {
            fn admit(&mut self, hit: &Hit, direction: $vector) -> bool {
                let ignored = arguments::names(&self.ignored_groups);
                let is_friend = hit
                    .attacker
                    .as_ref()
                    .is_some_and(|node| is_in_any(node, &ignored));
                if !self.enabled || is_friend || !self.window.admit(self.invulnerability_time) {
                    return false;
                }
                self.last_attacker = hit.attacker.as_ref().map(Gd::instance_id);
                self.last_direction = direction;
                if self.window.is_active() {
                    tickers::start(self.node().instance_id(), Self::tick);
                }
                true
            }

            fn tick(node: Gd<Node>, delta: f64) {
                let (id, mut this) = (node.instance_id(), node.cast::<Self>());
                let window = &mut this.bind_mut().window;
                window.advance(delta);
                if !window.is_active() {
                    tickers::stop(id);
                }
            }
        }
    };
}

hit_sensor!(WitsHitSensor2D: Node2D, INode2D, Space2D, Vector2);
hit_sensor!(WitsHitSensor3D: Node3D, INode3D, Space3D, Vector3);
