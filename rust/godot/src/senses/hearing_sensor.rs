//! `WitsHearingSensor2D` and `WitsHearingSensor3D`.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use super::agent::Agent;
use super::arguments;
use super::hearing::{self, Listener, ListenerKey};
use super::settings::{Configurable, placement_warning};
use super::shared::with_registry;
use super::wiring;
use crate::brain::CustomStateMachine;
use crate::link::links;
use crate::report;
use crate::space::{Space2D, Space3D};

macro_rules! hearing_sensor {
    ($class:ident: $base:ident, $interface:ident, $notice:ident, $space:ident, $vector:ident, $layers:ident) => {
        /// An enemy's ears.
        ///
        /// Anything can make a noise with the static `make_noise`. On the next physics tick, each
        /// hearing sensor that it reaches emits `noise_heard`.
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            /// Multiplies how far away it hears a noise.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = 1.0)]
            sensitivity: f64,
            /// The share of a noise's reach that is lost when any wall is in the way. At 0 walls
            /// do not matter, and at 1 they stop every noise.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(set)]
            wall_damping: f64,
            /// The physics layers that count as walls for `wall_damping`.
            #[export($layers)]
            #[var(set)]
            #[init(val = 1)]
            occlusion_mask: i64,
            /// When `false`, it hears nothing.
            #[export]
            #[var(set, get = is_enabled)]
            #[init(val = true)]
            enabled: bool,
            /// Noises from a source in any of these groups are not heard.
            #[export]
            #[var(set)]
            ignored_groups: PackedStringArray,
            /// The character that this sensor belongs to, whose own noises are not heard. When
            /// empty, it is the character or rigid body above the sensor, or the parent.
            #[export]
            #[var(set = link_agent, get)]
            agent: PhantomVar<Option<Gd<Node>>>,

            #[export_group(name = "State Machine")]
            /// A machine to keep informed, with no code.
            #[export]
            #[var(set = link_state_machine, get)]
            state_machine: PhantomVar<Option<Gd<CustomStateMachine>>>,
            /// The machine's value that gets the position of each noise.
            #[export]
            #[var(set)]
            #[init(val = "noise_position".into())]
            position_key: StringName,
            /// The event sent for each noise, with its position as the payload.
            #[export]
            #[var(set)]
            heard_event: StringName,

            agent_id: Option<InstanceId>,
            machine_id: Option<InstanceId>,
            key: Option<ListenerKey>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// Emitted for each noise that reaches it. `strength` is 1 at the noise and falls to
            /// 0 at the end of its reach. `source` is `null` if it has been freed.
            #[signal]
            fn noise_heard(
                position: $vector,
                strength: f64,
                source: Option<Gd<Node>>,
                tag: StringName,
            );

            /// Makes a noise at a global `position`, in the world of the node `source`.
            ///
            /// `loudness` is how far it carries, in world units. `tag` says what kind of noise it
            /// is, such as `"step"`, and is passed on to those who hear it.
            #[func]
            fn make_noise(
                source: Variant,
                position: $vector,
                loudness: f64,
                #[opt(default = "")] tag: StringName,
            ) {
                if let Err(message) =
                    hearing::make_noise::<$space>(&source, position, loudness, tag)
                {
                    report::class_error(stringify!($class), message);
                }
            }

            #[func]
            fn set_sensitivity(&mut self, value: f64) {
                self.set_amount("sensitivity", value, 1e6, |own| &mut own.sensitivity);
            }

            #[func]
            fn set_wall_damping(&mut self, value: f64) {
                self.set_amount("wall_damping", value, 1.0, |own| &mut own.wall_damping);
            }

            #[func]
            fn set_occlusion_mask(&mut self, value: i64) {
                self.set_if(arguments::mask(value), |own| {
                    own.occlusion_mask = i64::from(value as u32)
                });
            }

            #[func]
            fn is_enabled(&self) -> bool {
                self.enabled
            }

            #[func]
            fn set_enabled(&mut self, value: bool) {
                self.set_if(Ok(()), |own| own.enabled = value);
            }

            #[func]
            fn set_ignored_groups(&mut self, value: PackedStringArray) {
                self.set_if(arguments::groups(&value), |own| own.ignored_groups = value);
            }

            #[func]
            fn get_agent(&self) -> Option<Gd<Node>> {
                self.agent_id.and_then(crate::arguments::live)
            }

            /// Sets `agent`.
            #[func]
            fn set_agent(&mut self, value: Variant) {
                self.set_link("agent", &value, "Node", |own| &mut own.agent_id);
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
            fn set_position_key(&mut self, value: StringName) {
                self.set_if(Ok(()), |own| own.position_key = value);
            }

            #[func]
            fn set_heard_event(&mut self, value: StringName) {
                self.set_if(Ok(()), |own| own.heard_event = value);
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                let deaf = (self.sensitivity == 0.0)
                    .then(|| "Sensitivity is 0, so nothing is heard. Raise it.".into());
                let unwired = wiring::warning(self.machine_id, &[&self.heard_event]);
                [deaf, unwired, placement_warning::<$space>(&self.node())]
                    .into_iter()
                    .flatten()
                    .collect()
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notice) {
                if what == $notice::ENTER_TREE && !godot::init::is_editor_hint() {
                    self.key = with_registry::<$space, _>(|all| {
                        all.hearing.listeners.insert(self.listener())
                    });
                } else if what == $notice::EXIT_TREE
                    && let Some(key) = self.key.take()
                {
                    with_registry::<$space, _>(|all| all.hearing.listeners.remove(key));
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        links!($class: agent: Node, state_machine: CustomStateMachine);

        impl Configurable for $class {
            fn changed(&mut self) {
                with_registry::<$space, _>(|all| {
                    if let Some(listener) =
                        self.key.and_then(|key| all.hearing.listeners.get_mut(key))
                    {
                        *listener = self.listener();
                    }
                });
            }
        }

        impl $class {
            fn listener(&self) -> Listener<$space> {
                Listener {
                    node: self.to_gd().upcast(),
                    enabled: self.enabled,
                    sensitivity: self.sensitivity as f32,
                    wall_damping: self.wall_damping as f32,
                    occlusion_mask: self.occlusion_mask as u32,
                    ignored_groups: arguments::names(&self.ignored_groups),
                    agent: Agent::of::<$space>(&self.node(), self.agent_id),
                    machine: self.machine_id,
                    position_key: self.position_key.clone(),
                    heard_event: self.heard_event.clone(),
                }
            }
        }
    };
}

hearing_sensor!(WitsHearingSensor2D: Node2D, INode2D, CanvasItemNotification, Space2D, Vector2, flags_2d_physics);
hearing_sensor!(WitsHearingSensor3D: Node3D, INode3D, Node3DNotification, Space3D, Vector3, flags_3d_physics);
