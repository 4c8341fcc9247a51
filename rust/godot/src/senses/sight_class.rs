//! The methods and signals of the range, cone, ray and sight sensors.
//!
//! A gdext class cannot inherit from another, so this macro declares each member once. It holds
//! declarations and forwarding only: the work is in [`super::sensor`].

/// Each optional part adds the members of one test. A part must mention its own arguments to be
/// repeated, which is why each takes a type.
macro_rules! sight_class {
    (
        $(#[doc = $doc:tt])*
        $class:ident: $base:ident, $interface:ident, $notice:ident, $space:ident, $vector:ident;
        $(range: $length:ident = $radius:tt, $unit:tt;)?
        $(cone: $angle:ident, $cone_unit:tt, $forward:tt of $axes:tt;
            axes: $($(#[doc = $axis_doc:tt])* $axis:ident = $axis_value:tt),*;)?
        $(vertical: $vertical:ident;)?
        $(ray: $points:ident, $layers:ident, $grid:ident;)?
        $(memory: $seconds:ident, $key:ident;)?
    ) => {
        sight_properties! {
            $(#[doc = $doc])*
            $class: $base, $space;
            $(range: $length = $radius, $unit;)?
            $(cone: $angle, $cone_unit, $forward of $axes;)?
            $(vertical: $vertical;)?
            $(ray: $points, $layers, $grid;)?
            $(memory: $seconds, $key;)?
        }

        #[godot_api]
        impl $class {
            $($($(#[doc = $axis_doc])* #[constant] const $axis: i64 = $axis_value;)*)?

            /// Emitted when a target becomes one of `get_targets()`.
            #[signal]
            fn target_entered(target: Gd<$base>);

            /// Emitted when a target stops being one of `get_targets()`. A target that calls
            /// `queue_free()` exits while it still lives. If it is already freed, `target` is `null`.
            #[signal]
            fn target_exited(target: Option<Gd<$base>>);

            /// Returns the targets that the latest scan sensed, nearest first.
            #[func]
            fn get_targets(&self) -> Array<Gd<$base>> {
                self.handle.targets().into_iter().collect()
            }

            /// Returns the nearest of `get_targets()`, or `null`.
            #[func]
            fn get_nearest_target(&self) -> Option<Gd<$base>> {
                self.handle.nearest()
            }

            /// Returns whether `target` is one of `get_targets()`.
            #[func]
            fn has_target(&self, target: Variant) -> bool {
                self.handle.about(&self.node(), &target, Memory::is_noticed)
            }

            $(
                /// Returns whether a node or a global point is within the radius right now.
                #[func]
                fn is_in_range(&self, target: Variant) -> bool {
                    self.handle.ask(&self.node(), Question::InRange, &target)
                }

                #[func]
                fn set_radius(&mut self, value: $length) {
                    self.set_amount("radius", value, LARGEST, |own| &mut own.radius);
                }

                #[func]
                fn set_keep_radius_margin(&mut self, value: $length) {
                    self.set_amount("keep_radius_margin", value, LARGEST, |own| &mut own.keep_radius_margin);
                }
            )?

            $(
                /// Returns whether a node or a global point is in the cone or the close radius
                /// right now, however far away it is.
                #[func]
                fn is_in_cone(&self, target: Variant) -> bool {
                    self.handle.ask(&self.node(), Question::InCone, &target)
                }

                /// Returns the global direction that it looks in. That is zero outside the tree
                /// and at a scale of zero.
                #[func]
                fn get_forward(&self) -> $vector {
                    forward_of::<$space>(&self.to_gd().upcast(), self.forward_axis)
                }

                #[func]
                fn set_fov_degrees(&mut self, value: $angle) {
                    self.set_amount("fov_degrees", value, 360.0, |own| &mut own.fov_degrees);
                }

                #[func]
                fn set_keep_fov_margin(&mut self, value: $angle) {
                    self.set_amount("keep_fov_margin", value, 360.0, |own| &mut own.keep_fov_margin);
                }

                #[func]
                fn set_close_radius(&mut self, value: $angle) {
                    self.set_amount("close_radius", value, LARGEST, |own| &mut own.close_radius);
                }

                #[func]
                fn set_forward_axis(&mut self, value: i64) {
                    self.set_if(arguments::axis::<$space>(value), |own| own.forward_axis = value);
                }
            )?

            $(
                #[func]
                fn set_vertical_fov_degrees(&mut self, value: $vertical) {
                    self.set_amount("vertical_fov_degrees", value, 180.0, |own| &mut own.vertical_fov_degrees);
                }
            )?

            $(
                /// Returns whether a node or a global point passes all of this sensor's tests
                /// right now. The node need not be in `target_group`, and no awareness is needed.
                #[func]
                fn can_see(&self, target: Variant) -> bool {
                    self.handle.ask(&self.node(), Question::Seen, &target)
                }

                /// Returns whether no wall hides a node or a global point right now, at any
                /// distance and angle. It is `false` until physics has run with the sensor in the
                /// tree, since new walls have no colliders yet.
                #[func]
                fn has_line_of_sight(&self, target: Variant) -> bool {
                    self.handle.ask(&self.node(), Question::InTheClear, &target)
                }

                #[func]
                fn set_occlusion_mask(&mut self, value: i64) {
                    self.set_if(arguments::mask(value), |own| own.occlusion_mask = i64::from(value as u32));
                }

                #[func]
                fn get_occlusion_grid(&self) -> Option<Gd<$grid>> {
                    self.grid_id.and_then(crate::arguments::live)
                }

                /// Sets `occlusion_grid`.
                #[func]
                fn set_occlusion_grid(&mut self, value: Variant) {
                    self.set_link("occlusion_grid", &value, stringify!($grid), |own| &mut own.grid_id);
                }

                #[func]
                fn set_aim_points(&mut self, value: $points) {
                    self.set_if(arguments::aim_points::<$space>(value.as_slice()), |own| own.aim_points = value);
                }
            )?

            $(
                /// Emitted when a lost target has been out of sight for `memory_time`.
                #[signal]
                fn target_forgotten(target: Gd<$base>);

                /// Returns how near `target` is to being noticed, from 0 to 1.
                #[func]
                fn get_awareness(&self, target: Variant) -> $seconds {
                    self.handle.about(&self.node(), &target, Memory::awareness).into()
                }

                /// Returns the targets whose awareness is above 0 but that are not in
                /// `get_targets()`: those being noticed, and those just lost.
                #[func]
                fn get_glimpsed_targets(&self) -> Array<Gd<$base>> {
                    self.handle.glimpsed().into_iter().collect()
                }

                /// Returns the targets that it sees or remembers, most recently seen first.
                #[func]
                fn get_remembered_targets(&self) -> Array<Gd<$base>> {
                    self.handle.remembered().into_iter().collect()
                }

                /// Returns whether it sees or remembers `target`.
                #[func]
                fn remembers(&self, target: Variant) -> bool {
                    self.handle.about(&self.node(), &target, Memory::last_known).is_some()
                }

                /// Returns the global position at which it last saw `target`, or a vector of `INF`
                /// if it does not remember.
                #[func]
                fn get_last_known_position(&self, target: Variant) -> $vector {
                    self.handle.last_position(&self.node(), &target)
                }

                /// Returns the seconds since it last saw `target`, or `INF` if it does not remember.
                #[func]
                fn get_time_since_seen(&self, target: Variant) -> $seconds {
                    let known = self.handle.about(&self.node(), &target, Memory::last_known);
                    known.map_or(f64::INFINITY, |known| known.seconds_ago)
                }

                /// Forgets a lost target now, and returns whether it remembered it. This emits no
                /// signal, and does nothing to a target that is in `get_targets()`.
                #[func]
                fn forget(&mut self, target: Variant) -> bool {
                    let target = arguments::target::<$space>(&self.node(), &target);
                    target.is_some_and(|target| self.handle.forget(id_of(&target)))
                }

                #[func]
                fn set_awareness_time(&mut self, value: $seconds) {
                    self.set_amount("awareness_time", value, LARGEST, |own| &mut own.awareness_time);
                }

                #[func]
                fn set_awareness_drain_time(&mut self, value: $seconds) {
                    self.set_amount("awareness_drain_time", value, LARGEST, |own| &mut own.awareness_drain_time);
                }

                #[func]
                fn set_memory_time(&mut self, value: $seconds) {
                    self.set_amount("memory_time", value, LARGEST, |own| &mut own.memory_time);
                }

                #[func]
                fn set_position_key(&mut self, value: StringName) {
                    self.set_if(Ok(()), |own| own.position_key = value);
                }
            )?

            #[func]
            fn set_target_group(&mut self, value: StringName) {
                self.set_if(arguments::group(&value), |own| own.target_group = value);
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
            fn set_update_interval(&mut self, value: f64) {
                self.set_amount("update_interval", value, LARGEST, |own| &mut own.update_interval);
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
                self.set_link("state_machine", &value, wiring::MACHINE, |own| &mut own.machine_id);
            }

            #[func]
            fn set_target_key(&mut self, value: StringName) {
                self.set_if(Ok(()), |own| own.target_key = value);
            }

            #[func]
            fn set_found_event(&mut self, value: StringName) {
                self.set_if(Ok(()), |own| own.found_event = value);
            }

            #[func]
            fn set_lost_event(&mut self, value: StringName) {
                self.set_if(Ok(()), |own| own.lost_event = value);
            }

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                self.settings().warnings::<$space>(&self.node())
            }
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notice) {
                match what {
                    $notice::ENTER_TREE => {
                        let (node, settings) = (self.to_gd().upcast(), self.settings());
                        self.handle.enter(node, settings);
                    }
                    $notice::EXIT_TREE => self.handle.exit(),
                    $notice::PAUSED | $notice::UNPAUSED | $notice::DISABLED | $notice::ENABLED => {
                        self.handle.follow_pause();
                    }
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        links!($class: agent: Node, state_machine: CustomStateMachine, $(occlusion_grid: $grid)?);

        impl Configurable for $class {
            fn changed(&mut self) {
                self.handle.configure(|| self.settings());
            }
        }
    };
}

pub(super) use sight_class;
