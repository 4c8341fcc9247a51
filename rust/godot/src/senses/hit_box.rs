//! `WitsHitBox2D` and `WitsHitBox3D`.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{Area2D, Area3D, IArea2D, IArea3D};
use godot::prelude::*;
use wits_core::senses::{Id, Swing};

use super::agent::{Agent, Body, ancestry, holds, id_of, live, node_of};
use super::arguments::{self, LARGEST};
use super::dimension::{Dimension, cast};
use super::direct::Live;
use super::rays::{Line, Physics, Rays, Way};
use super::receiver::{self, Hit};
use super::settings::Configurable;
use super::tickers;
use crate::link::links;
use crate::space::{Space2D, Space3D};

macro_rules! hit_box {
    ($class:ident: $base:ident, $interface:ident, $notice:ident, $space:ident, $layers:ident) => {
        /// A blade that hits each thing it touches once per swing.
        ///
        /// Give it a collision shape, and switch `active` on for the length of each swing, from a
        /// script or an animation. It hits the bodies and areas in its collision mask that have a
        /// hit sensor or a `register_hit` method, those it was already touching included.
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            /// The damage of each hit.
            #[export(range = (0.0, 100.0, 0.1, or_greater))]
            #[var(set)]
            #[init(val = 10.0)]
            damage: f64,
            /// Whether it is swinging. Going from `false` to `true` starts a new swing.
            #[export]
            #[var(set, get = is_active)]
            active: bool,
            /// Who deals the hits, and is never hit by them. When empty, it is the body above
            /// the hit box, or else an area or the parent unless the victim is under that too.
            #[export]
            #[var(set = link_attacker, get)]
            attacker: PhantomVar<Option<Gd<Node>>>,
            /// The physics layers of walls that shield a victim, when they are between its middle and
            /// this node's origin. With none, it hits through walls.
            #[export($layers)]
            #[var(set)]
            occlusion_mask: i64,

            attacker_id: Option<InstanceId>,
            swing: Swing,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// Emitted after each hit that counted. `receiver` is the hit sensor or the node with
            /// `register_hit`, or `null` if the hit freed it.
            #[signal]
            fn hit_landed(receiver: Option<Gd<Node>>);

            #[func]
            fn set_damage(&mut self, value: f64) {
                self.set_amount("damage", value, LARGEST * LARGEST, |own| &mut own.damage);
            }

            #[func]
            fn set_occlusion_mask(&mut self, value: i64) {
                self.set_if(arguments::mask(value), |own| own.occlusion_mask = i64::from(value as u32));
            }

            #[func]
            fn is_active(&self) -> bool {
                self.active
            }

            #[func]
            fn set_active(&mut self, value: bool) {
                if value != self.active {
                    self.set_if(Ok(()), |own| {
                        own.active = value;
                        own.swing = Swing::default();
                        own.follow_swing();
                    });
                }
            }

            #[func]
            fn get_attacker(&self) -> Option<Gd<Node>> {
                self.attacker_id.and_then(crate::arguments::live)
            }

            /// Sets `attacker`.
            #[func]
            fn set_attacker(&mut self, value: Variant) {
                self.set_link("attacker", &value, "Node", |own| &mut own.attacker_id);
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                let blind = !self.base().is_monitoring() || self.base().get_collision_mask() == 0;
                let advice = "It detects nothing. Turn Monitoring on and tick the victims' layers in Collision Mask.";
                blind.then(|| GString::from(advice)).into_iter().collect()
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notice) {
                if what == $notice::ENTER_TREE {
                    self.follow_swing();
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        links!($class: attacker: Node);

        impl Configurable for $class {}

        impl $class {
            fn follow_swing(&self) {
                if self.active {
                    tickers::start(self.node().instance_id(), Self::tick);
                } else {
                    tickers::stop(self.node().instance_id());
                }
            }

            fn tick(node: Gd<Node>, _delta: f64) {
                let (id, area) = (id_of(&node), node.cast::<$base>());
                if !area.is_monitoring() {
                    return;
                }
                let mut touched: Vec<_> = area.get_overlapping_bodies().iter_shared().map(|b| id_of(&b)).collect();
                let areas = area.get_overlapping_areas();
                touched.extend(areas.iter_shared().filter(|a| !a.is_class(stringify!($class))).map(|a| id_of(&a)));
                for collider in touched {
                    // Each hit runs scripts, which may end the swing or free the hit box.
                    let Some(mut this) = node_of::<Self>(id).filter(|this| this.bind().active) else {
                        return;
                    };
                    let blade = this.clone().upcast();
                    let mut own = this.bind_mut();
                    let aimed = aim::<$space>(&blade, own.attacker_id, own.damage, own.occlusion_mask as u32, collider);
                    let fresh = aimed.filter(|(receiver, _)| own.swing.strike(id_of(receiver)));
                    drop(own);
                    if let Some((receiver, hit)) = fresh {
                        strike::<$space>(&blade, receiver, &hit);
                    }
                }
            }
        }
    };
}

hit_box!(WitsHitBox2D: Area2D, IArea2D, CanvasItemNotification, Space2D, flags_2d_physics);
hit_box!(WitsHitBox3D: Area3D, IArea3D, Node3DNotification, Space3D, flags_3d_physics);

/// The receiver behind `collider` and the hit for it, unless that is the attacker's own or
/// is behind `walls`.
fn aim<S: Dimension>(
    blade: &Gd<Node>,
    attacker: Option<InstanceId>,
    damage: f64,
    walls: u32,
    collider: Id,
) -> Option<(Gd<Node>, Hit)> {
    let collider = node_of::<Node>(collider).filter(|node| node.is_inside_tree())?;
    let receiver = receiver::find::<S>(&collider).filter(|_| blade.is_inside_tree())?;
    let victim = ancestry(&collider).find(|node| holds(node, &receiver))?;
    let attacker = match attacker {
        Some(_) => live(attacker),
        None => {
            // A trap or an arrow lies in the level, which holds the victim too and attacks nobody.
            let above = Agent::of::<S>(blade, None);
            live(above.shell.or(above.id)).filter(|node| above.is_certain || !holds(node, &victim))
        }
    };
    if holds(&victim, blade) || attacker.as_ref().is_some_and(|own| holds(&victim, own)) {
        return None;
    }
    let position = S::position(&cast(blade)?);
    if walls != 0 && is_shielded::<S>(blade, attacker.as_ref(), &victim, &collider, walls)? {
        return None;
    }
    let hit = Hit {
        attacker,
        damage,
        position,
    };
    Some((receiver, hit))
}

fn is_shielded<S: Dimension>(
    blade: &Gd<Node>,
    attacker: Option<&Gd<Node>>,
    victim: &Gd<Node>,
    collider: &Gd<Node>,
    walls: u32,
) -> Option<bool> {
    let body = Body::<S>::of(cast(collider)?);
    let line = Line {
        eye: S::position(&cast(blade)?),
        aim: Live::with(&body.node, |live| body.read(live, None))?.centre,
        target: Some([id_of(victim), body.id]),
    };
    let own = Agent::of::<S>(blade, attacker.map(Gd::instance_id));
    let mut physics = Physics::of(&blade.get_viewport()?)?;
    Some(!Rays::<S>::new(walls, own).is_clear(&mut physics, line, Way::Outward))
}

fn strike<S: Dimension>(blade: &Gd<Node>, mut receiver: Gd<Node>, hit: &Hit) {
    let (blade_id, receiver_id) = (id_of(blade), id_of(&receiver));
    if arguments::accept(blade, hit.deliver::<S>(&mut receiver)) == Some(true)
        && let Some(mut blade) = node_of::<Node>(blade_id)
    {
        blade.emit_signal("hit_landed", vslice![node_of::<Node>(receiver_id)]);
    }
}
