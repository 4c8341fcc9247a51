//! `WitsCoverPoint2D` and `WitsCoverPoint3D`: the members that scripts see. [`cover`] does the work.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use super::cover::{self, Claim, CoverPoint, Settings};
use super::ground::Ground;
use super::{MAX_DISTANCE, reported_by_class, roster};
use crate::space::{Space2D, Space3D};
use crate::{arguments, report};

macro_rules! cover_point {
    ($class:ident, $space:ident, $base:ident, $virtuals:ident, $notification:ident, $flags:ident
        $(, $height:ident, $set_height:ident)?) => {
        /// A place where one agent can hide from a threat.
        ///
        /// Put it on the floor beside a wall, or let [method generate] place many. An enemy calls
        /// [method find] and [method claim], walks there, and moves on at [signal exposed].
        /// Character bodies never count as cover.
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub struct $class {
            /// Whether the point can be found and claimed. A running claim goes on.
            #[export]
            #[var(get = is_enabled)]
            #[init(val = true)]
            enabled: bool,

            /// The physics layers that block the threat's view.
            #[export($flags)]
            #[var(set)]
            #[init(val = 1)]
            occlusion_mask: i64,

            /// Whether the walls of the world's nav grid block the view, in place of physics.
            #[export]
            #[var(set)]
            use_nav_grid: bool,

            /// How far to each side of the point the view must be blocked too.
            #[export(range = (0.0, 2.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = f64::from($space::BODY_RADIUS))]
            agent_radius: f64,

            $(
            /// How far above the point, and above the threat's origin, the view is tested.
            #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
            #[var(set)]
            #[init(val = 0.8)]
            $height: f64,
            )?

            claim: Option<Claim>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            /// The point no longer hides `agent` from its threat. The claim stays. It is looked
            /// at ten times a second.
            #[signal]
            fn exposed(agent: Gd<Node>);

            /// The claim ended: by a call, or because the agent or the point left the tree.
            /// `agent` is null if it was freed.
            #[signal]
            fn released(agent: Option<Gd<Node>>);

            /// The free point with the shortest walk for the node `agent` that hides it from
            /// `threat`, a node or a global position. Null when none is within `max_distance`.
            /// Walks are measured on the world's nav grid, else on its navmesh, else straight.
            #[func]
            fn find(
                agent: Variant,
                threat: Variant,
                #[opt(default = f64::INFINITY)] max_distance: f64,
            ) -> Option<Gd<$class>> {
                cover::find(&agent, &threat, max_distance)
            }

            /// Adds points beside every wall of the baked `nav_grid`, as its children, and returns
            /// them. They are at least `spacing` apart: by default 1.5 m in 3D and 40 px in 2D.
            /// The points of an earlier call are freed.
            #[func]
            fn generate(nav_grid: Variant, #[opt(default = 0.0)] spacing: f64) -> Array<Gd<$class>> {
                cover::generate(&nav_grid, spacing)
            }

            /// The point that the node `agent` has claimed, or null.
            #[func]
            fn get_claimed_by(agent: Variant) -> Option<Gd<$class>> {
                cover::claimed_by(reported_by_class::<Self, _>(arguments::node_id("agent", &agent))??)
            }

            /// Reserves the point for the node `agent`, and watches whether it hides from
            /// `threat`, a node or a global position. The agent's former claim ends. Returns
            /// false when the point is taken or disabled.
            #[func(gd_self)]
            fn claim(this: Gd<Self>, agent: Variant, threat: Variant) -> bool {
                cover::claim(this, &agent, &threat)
            }

            /// Ends the claim of the node `agent`. Another agent's claim stays.
            #[func(gd_self)]
            fn release(this: Gd<Self>, agent: Variant) {
                cover::release_for(this, &agent);
            }

            /// The agent that has claimed the point, or null.
            #[func(gd_self)]
            fn get_occupant(this: Gd<Self>) -> Option<Gd<Node>> {
                arguments::live(cover::occupant(&this)?)
            }

            /// Whether the point is claimed and, at the last look, did not hide its agent.
            #[func(gd_self)]
            fn is_exposed(this: Gd<Self>) -> bool {
                cover::is_exposed(&this)
            }

            /// Whether the point hides from `threat`, a node or a global position, right now.
            #[func(gd_self)]
            fn is_hidden_from(this: Gd<Self>, threat: Variant) -> bool {
                cover::is_hidden_from(&this, &threat)
            }

            #[func]
            fn is_enabled(&self) -> bool {
                self.enabled
            }

            /// Sets [member occlusion_mask].
            #[func]
            fn set_occlusion_mask(&mut self, value: i64) {
                if report::in_range(&self.base(), "occlusion_mask", value as f64, 0.0, u32::MAX.into()) {
                    self.occlusion_mask = value;
                    self.base_mut().update_configuration_warnings();
                }
            }

            /// Sets [member use_nav_grid].
            #[func]
            fn set_use_nav_grid(&mut self, value: bool) {
                self.use_nav_grid = value;
                self.base_mut().update_configuration_warnings();
            }

            /// Sets [member agent_radius].
            #[func]
            fn set_agent_radius(&mut self, value: f64) {
                if report::in_range(&self.base(), "agent_radius", value, 0.0, MAX_DISTANCE) {
                    self.agent_radius = value;
                }
            }

            $(
            /// Sets [member height].
            #[func]
            fn $set_height(&mut self, value: f64) {
                if report::in_range(&self.base(), "height", value, 0.0, MAX_DISTANCE) {
                    self.$height = value;
                }
            }
            )?

            #[func]
            fn _get_warnings(&self) -> PackedStringArray {
                let warning = "No layer blocks the view, so it hides nobody. Tick the walls' \
                    layer in occlusion_mask.";
                (self.occlusion_mask == 0 && !self.use_nav_grid).then(|| warning.into()).into_iter().collect()
            }

            #[func(gd_self)]
            fn _end_claims(this: Gd<Self>) {
                cover::release(this);
            }
        }

        #[godot_api]
        impl $virtuals for $class {
            fn on_notification(&mut self, what: $notification) {
                if let $notification::ENTER_TREE | $notification::EXIT_TREE = what {
                    roster::set_claimable::<Self>(&self.base(), what == $notification::ENTER_TREE);
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self._get_warnings()
            }
        }

        impl CoverPoint for $class {
            type Space = $space;

            fn spatial(this: &Gd<Self>) -> Gd<$base> {
                this.clone().upcast()
            }

            fn settings(&self) -> Settings {
                Settings {
                    enabled: self.enabled,
                    occlusion_mask: self.occlusion_mask as u32,
                    use_nav_grid: self.use_nav_grid,
                    agent_radius: self.agent_radius as f32,
                    height: 0.0 $(+ self.$height as f32)?,
                }
            }

            fn claim_mut(&mut self) -> &mut Option<Claim> {
                &mut self.claim
            }
        }
    };
}

cover_point!(
    WitsCoverPoint2D,
    Space2D,
    Node2D,
    INode2D,
    CanvasItemNotification,
    flags_2d_physics
);
cover_point!(
    WitsCoverPoint3D,
    Space3D,
    Node3D,
    INode3D,
    Node3DNotification,
    flags_3d_physics,
    height,
    set_height
);
