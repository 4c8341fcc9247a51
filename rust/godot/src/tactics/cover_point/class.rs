//! The members of `WitsCoverPoint2D` and `WitsCoverPoint3D`.

use std::cell::Cell;
use std::marker::PhantomData;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::scene::{Base, Class, Declaration, Dimension, Link, Place, Placed, Result, check, rule};
use crate::tactics::{MAX_DISTANCE, end_claims_on_exit};

#[derive(Default)]
pub struct CoverPoint<D> {
    pub(super) base: Base,
    pub(super) enabled: Cell<bool>,
    pub(super) occlusion_mask: Cell<u32>,
    pub(super) use_nav_grid: Cell<bool>,
    pub(super) agent_radius: Cell<f64>,
    /// Always 0 in 2D.
    pub(super) height: Cell<f64>,
    place: Place,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Class for CoverPoint<D> {
    const NAME: &str = ["WitsCoverPoint2D", "WitsCoverPoint3D"][D::IS_3D as usize];
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "A place where one agent can hide from a threat.\n\
             Put it on the floor beside a wall, or let [method generate] place many. An enemy \
             calls [method find] and [method claim], walks there, and moves on at \
             [signal exposed]. Character bodies never count as cover.",
        );
        Self::declare_settings(class);
        Self::declare_methods(class);

        class.help(
            "The point no longer hides `agent` from its threat. The claim stays. It is looked at \
             ten times a second.",
        );
        class.signal::<(Link<Node>,)>("exposed(agent)");
        class.help(
            "The claim ended: by a call, or because the agent or the point was disabled or left \
             the tree. `agent` is null if it was freed.",
        );
        class.signal::<(Link<Node>,)>("released(agent)");
    }

    fn on_enter_tree(&self) {
        end_claims_on_exit(&self.base);
    }

    fn on_notification(&self, what: NodeNotification) {
        Place::notice(self, what);
    }

    fn warnings(&self) -> Vec<String> {
        let warning = "No layer blocks the view, so it hides nobody. Tick the walls' layer in \
                       occlusion_mask.";
        let is_blind = self.occlusion_mask.get() == 0 && !self.use_nav_grid.get();
        Vec::from_iter(is_blind.then(|| warning.into()))
    }
}

impl<D: Dimension> Placed for CoverPoint<D> {
    fn place(&self) -> &Place {
        &self.place
    }
}

impl<D: Dimension> CoverPoint<D> {
    /// That of a typical character.
    pub(super) const BODY_RADIUS: f32 = if D::IS_3D { 0.3 } else { 8.0 };

    fn declare_settings(class: &mut Declaration<Self>) {
        class.help("Whether the point can be found and claimed. A running claim goes on.");
        class.setting("enabled", |it| &it.enabled, rule::enabled());

        class.help("The physics layers that block the threat's view.");
        class.setting(
            "occlusion_mask",
            |it| &it.occlusion_mask,
            rule::physics_layers::<D>(1),
        );

        class
            .help("Whether the walls of the world's nav grid block the view, in place of physics.");
        class.setting("use_nav_grid", |it| &it.use_nav_grid, rule::flag(false));

        class.help("How far to each side of the point the view must be blocked too.");
        let radius = rule::number(Self::BODY_RADIUS.into(), 0.0..=MAX_DISTANCE);
        class.setting(
            "agent_radius",
            |it| &it.agent_radius,
            radius.slider("0,2,0.01,or_greater"),
        );

        if D::IS_3D {
            class.help(
                "How far above the point the view is tested: the top of the one who hides. It is \
                 also the eye height of a threat that has no other.",
            );
            let height = rule::number(0.8, 0.0..=MAX_DISTANCE);
            class.setting(
                "height",
                |it| &it.height,
                height.slider("0,3,0.01,or_greater,suffix:m"),
            );
        }
    }

    fn declare_methods(class: &mut Declaration<Self>) {
        let eyes = D::pick(
            "",
            "\nThe threat looks from `eye_height` above its origin. When that is left out, it looks \
             from its sight sensor, or without one from [member height].",
        );
        class.help(&format!(
            "The free point with the shortest walk for the node `agent` that hides it from \
             `threat`, a node or a global position. Null when none is within `max_distance`. Walks \
             are measured on the ground that the agent's mover uses, or else on the world's.{eyes}",
        ));
        if D::IS_3D {
            let signature = "find(agent, threat, max_distance = inf, eye_height = -1.0)";
            class.static_method(signature, Self::find);
        } else {
            class.static_method(
                "find(agent, threat, max_distance = inf)",
                |agent: Variant, threat: Variant, within: f64| {
                    Self::find(agent, threat, within, 0.0)
                },
            );
        }

        class.help(
            "Adds points beside every wall of the baked `nav_grid`, as its children, and returns \
             them. They are at least `spacing` apart: by default 1.5 m in 3D and 40 px in 2D. The \
             points of an earlier call are freed.\n\
             In place of a nav grid, it takes a baked navigation region, or a tile map or GridMap \
             with navigation. The points then lie on all its floors, beside colliders on layer 1.",
        );
        class.static_method("generate(nav_grid, spacing = 0.0)", Self::generate);

        class.help("The point that the node `agent` has claimed, or null.");
        class.static_method("get_claimed_by(agent)", |agent: Variant| -> Result<_> {
            let point = check::node_to_find("agent", &agent)?.and_then(Self::claimed_by);
            Ok(Link::to(point.as_deref()))
        });

        class.help(&format!(
            "Reserves the point for the node `agent`, and watches whether it hides from `threat`, \
             a node or a global position. The agent's former claim ends. Returns false when the \
             point is taken, or when it or the agent is disabled.{eyes}",
        ));
        if D::IS_3D {
            class.method("claim(agent, threat, eye_height = -1.0)", Self::claim);
        } else {
            class.method(
                "claim(agent, threat)",
                |it: &Self, agent: Variant, threat: Variant| it.claim(agent, threat, 0.0),
            );
        }

        class.help("Ends the claim of the node `agent`. Another agent's claim stays.");
        class.method("release(agent)", Self::release_for);

        class.help("The agent that has claimed the point, or null.");
        class.method("get_occupant()", |it: &Self| {
            it.occupant().and_then(crate::engine::node)
        });

        class.help("Whether the point is claimed and, at the last look, did not hide its agent.");
        class.method("is_exposed()", Self::is_exposed);

        class.help(&format!(
            "Whether the point hides from `threat`, a node or a global position, right now.{eyes}"
        ));
        if D::IS_3D {
            class.method(
                "is_hidden_from(threat, eye_height = -1.0)",
                Self::is_hidden_from,
            );
        } else {
            class.method("is_hidden_from(threat)", |it: &Self, threat: Variant| {
                it.is_hidden_from(threat, 0.0)
            });
        }

        class.method("_end_claims()", Self::release);
    }
}
