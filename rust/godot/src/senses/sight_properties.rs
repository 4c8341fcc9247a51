//! The properties of the range, cone, ray and sight sensors.

/// Declares the struct for [`super::sight_class`], and turns its fields into settings.
macro_rules! sight_properties {
    (
        $(#[doc = $doc:tt])*
        $class:ident: $base:ident, $space:ident;
        $(range: $length:ident = $radius:tt, $unit:tt;)?
        $(cone: $angle:ident, $cone_unit:tt, $forward:tt of $axes:tt;)?
        $(vertical: $vertical:ident;)?
        $(ray: $points:ident, $layers:ident, $grid:ident;)?
        $(memory: $seconds:ident, $key:ident;)?
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            /// The group that the targets are in. Nodes may join and leave it at any time.
            #[export]
            #[var(set)]
            #[init(val = "player".into())]
            target_group: StringName,
            $(
                /// How far it senses, in world units, to a target's origin. Scale has no effect.
                #[export(range = (0.0, 10.0 * $space::NEAR, 0.01, or_greater, suffix = $unit))]
                #[var(set)]
                #[init(val = $radius)]
                radius: $length,
            )?
            $(
                /// The whole angle of the cone, from 0 to 360. 90 is 45 degrees to each side.
                #[export(range = (0.0, 360.0, 0.1, degrees))]
                #[var(set)]
                #[init(val = 90.0)]
                fov_degrees: $angle,
            )?
            $(
                /// The physics layers that block sight. The agent and the target never block it.
                #[export($layers)]
                #[var(set)]
                #[init(val = 1)]
                occlusion_mask: i64,
            )?
            /// When `false`, it loses its targets on the next tick and stops scanning.
            #[export]
            #[var(set, get = is_enabled)]
            #[init(val = true)]
            enabled: bool,

            #[export_group(name = "Tuning")]
            /// Seconds between scans. 0 is every physics tick. Sensors with the same interval
            /// scan on different ticks.
            #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
            #[var(set)]
            update_interval: f64,
            /// Targets in any of these groups are not sensed. Put the agent's own team here.
            #[export]
            #[var(set)]
            ignored_groups: PackedStringArray,
            /// The character that this sensor belongs to, which is never sensed and blocks no
            /// ray. When empty, it is the character or rigid body above it, or the parent.
            #[export]
            #[var(set = link_agent, get)]
            agent: PhantomVar<Option<Gd<Node>>>,
            $(
                /// Added to the radius for a target that is already sensed, so that one on the
                /// edge does not flicker.
                #[export(range = (0.0, $space::NEAR, 0.01, or_greater, suffix = $unit))]
                #[var(set)]
                keep_radius_margin: $length,
            )?
            $(
                /// Degrees added to the whole angle for a target that is already sensed.
                #[export(range = (0.0, 360.0, 0.1, degrees))]
                #[var(set)]
                keep_fov_margin: $angle,
                /// Within this distance it senses all round, whatever the cone.
                #[export(range = (0.0, $space::NEAR, 0.01, or_greater, suffix = $cone_unit))]
                #[var(set)]
                close_radius: $angle,
                /// The local axis that it looks along: one of the `FORWARD_` constants.
                #[export]
                #[var(set, hint = ENUM, hint_string = $axes)]
                #[init(val = $forward)]
                forward_axis: i64,
            )?
            $(
                /// The whole up-and-down angle, to 180. When set, `fov_degrees` limits left and
                /// right only. 0 makes a round cone.
                #[export(range = (0.0, 180.0, 0.1, degrees))]
                #[var(set)]
                vertical_fov_degrees: $vertical,
            )?
            $(
                /// Where rays aim, as offsets from a target's origin along the world's axes. One
                /// clear ray is enough. When empty, they aim at the middle of its collision shape.
                #[export]
                #[var(set)]
                aim_points: $points,
                /// A nav grid whose walls block sight in place of physics, which is much faster.
                /// They count as infinitely tall, and nothing is seen until the grid is baked.
                #[export]
                #[var(set = link_occlusion_grid, get)]
                occlusion_grid: PhantomVar<Option<Gd<$grid>>>,
            )?
            $(
                #[export_group(name = "Memory")]
                /// Seconds to notice a target at the edge of the radius. One at the eye takes a
                /// quarter of that, and 0 notices at once. A target's `wits_visibility` metadata
                /// multiplies the speed, and a visibility of 0 is never seen.
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
                #[var(set)]
                awareness_time: $seconds,
                /// Seconds for full awareness of a hidden target to drain away.
                #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
                #[var(set)]
                #[init(val = 2.0)]
                awareness_drain_time: $seconds,
                /// Seconds for which it remembers where it last saw a target.
                #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
                #[var(set)]
                #[init(val = 10.0)]
                memory_time: $seconds,
            )?

            #[export_group(name = "State Machine")]
            /// A machine to keep informed, with no code.
            #[export]
            #[var(set = link_state_machine, get)]
            state_machine: PhantomVar<Option<Gd<CustomStateMachine>>>,
            /// The machine's value that holds the nearest target, and `null` once the last is lost.
            #[export]
            #[var(set)]
            #[init(val = "target".into())]
            target_key: StringName,
            /// The event sent on going from no target to one, with that target as its payload.
            #[export]
            #[var(set)]
            found_event: StringName,
            /// The event sent on losing the last target, with that target as its payload.
            #[export]
            #[var(set)]
            lost_event: StringName,
            $(
                /// The machine's value that gets the last known position, before `lost_event`.
                #[export]
                #[var(set)]
                #[init(val = "last_known_position".into())]
                position_key: $key,
            )?

            agent_id: Option<InstanceId>,
            machine_id: Option<InstanceId>,
            grid_id: Option<InstanceId>,
            #[init(val = Handle::Unused)]
            handle: Handle<$space>,
            base: Base<$base>,
        }

        impl $class {
            fn settings(&self) -> Settings {
                let mut all = Settings::default();
                all.wiring.machine = self.machine_id;
                all.wiring.target_key = self.target_key.clone();
                all.wiring.found_event = self.found_event.clone();
                all.wiring.lost_event = self.lost_event.clone();
                all.enabled = self.enabled;
                all.group = self.target_group.clone();
                all.ignored_groups = arguments::names(&self.ignored_groups);
                all.interval = self.update_interval;
                all.agent = self.agent_id;
                all.grid = self.grid_id;
                $(
                    let radius: $length = self.radius;
                    all.view.radius = radius as f32;
                    all.view.radius_margin = self.keep_radius_margin as f32;
                )?
                $(
                    let fov: $angle = self.fov_degrees;
                    all.view.fov = fov as f32;
                    all.view.fov_margin = self.keep_fov_margin as f32;
                    all.view.close_radius = self.close_radius as f32;
                    all.forward = AXIS_DIRECTIONS[self.forward_axis as usize];
                )?
                $(
                    let vertical: $vertical = self.vertical_fov_degrees;
                    all.view.vertical_fov = vertical as f32;
                )?
                $(
                    let points: &$points = &self.aim_points;
                    all.aim_points = points.as_slice().iter().map(|&p| $space::to_core(p)).collect();
                    all.occlusion_mask = Some(self.occlusion_mask as u32);
                )?
                $(
                    let memory_time: $seconds = self.memory_time;
                    all.wiring.position_key = self.position_key.clone();
                    all.memory = Some(MemoryRules {
                        awareness_time: self.awareness_time as f32,
                        drain_time: self.awareness_drain_time as f32,
                        memory_time: memory_time as f32,
                    });
                )?
                all
            }
        }
    };
}

pub(super) use sight_properties;
