//! The members of `WitsHearingSensor2D` and `WitsHearingSensor3D`.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::system::{forget_keenest, make_noise};
use crate::brain::wiring::{self, Name, Wiring};
use crate::scene::agent::Agent;
use crate::scene::{Base, Class, Declaration, Dimension, Link, Place, Placed, rule};
use crate::senses::settings::{groups_rule, placement_warning};

#[derive(Default)]
pub struct HearingSensor<D> {
    pub(super) base: Base,
    pub(super) sensitivity: Cell<f64>,
    pub(super) wall_damping: Cell<f64>,
    pub(super) occlusion_mask: Cell<u32>,
    pub(super) enabled: Cell<bool>,
    pub(super) ignored_groups: RefCell<PackedStringArray>,
    pub(super) heard_tags: RefCell<PackedStringArray>,
    pub(super) ignored_tags: RefCell<PackedStringArray>,
    chosen_agent: Cell<Link<Node>>,
    pub(super) agent: Cell<Agent>,
    pub(super) wiring: Wiring,
    pub(super) position_key: Name,
    pub(super) heard_event: Name,
    pub(super) tag_key: Name,
    pub(super) strength_key: Name,
    place: Place,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Placed for HearingSensor<D> {
    fn place(&self) -> &Place {
        &self.place
    }
}

impl<D: Dimension> Class for HearingSensor<D> {
    const NAME: &str = ["WitsHearingSensor2D", "WitsHearingSensor3D"][D::IS_3D as usize];
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "An enemy's ears.\n\
             Anything can make a noise with the static [method make_noise]. On the next physics \
             tick, each hearing sensor that it reaches emits [signal noise_heard].",
        );

        class.help("Multiplies how far away it hears a noise.");
        let sensitivity = rule::number(1.0, 0.0..=1e6).slider("0,4,0.01,or_greater");
        class.setting("sensitivity", |it| &it.sensitivity, sensitivity);

        class.help(
            "The share of a noise's reach that is lost when any wall is in the way. At 0 walls do \
             not matter, and at 1 they stop every noise.",
        );
        let damping = rule::number(0.0, 0.0..=1.0).slider("0,1,0.01");
        class.setting("wall_damping", |it| &it.wall_damping, damping);

        class.help("The physics layers that count as walls for [member wall_damping].");
        class.setting(
            "occlusion_mask",
            |it| &it.occlusion_mask,
            rule::physics_layers::<D>(1),
        );

        class.help("When `false`, it hears nothing.");
        class.setting("enabled", |it| &it.enabled, rule::enabled());

        class.help("Noises from a source in any of these groups are not heard.");
        class.setting("ignored_groups", |it| &it.ignored_groups, groups_rule());

        class.help("It hears only the noises with one of these tags. When empty, it hears any.");
        class.setting("heard_tags", |it| &it.heard_tags, rule::any());

        class.help("Noises with any of these tags are not heard.");
        class.setting("ignored_tags", |it| &it.ignored_tags, rule::any());

        class.help(
            "The character that this sensor belongs to, whose own noises are not heard. When \
             empty, it is the character or rigid body above the sensor, or the parent.",
        );
        class.setting("agent", |it| &it.chosen_agent, rule::link());

        wiring::declare(class, |it| &it.wiring.0);
        class.help("The machine's value that gets the position of each tick's strongest noise.");
        class.setting(
            "position_key",
            |it| &it.position_key,
            rule::name("noise_position"),
        );

        class.help("The machine's value that gets the tag of that noise.");
        class.setting("tag_key", |it| &it.tag_key, rule::any());

        class.help("The machine's value that gets the strength of that noise, from 0 to 1.");
        class.setting("strength_key", |it| &it.strength_key, rule::any());

        class.help("The event sent for that noise, with its position as the payload.");
        class.setting("heard_event", |it| &it.heard_event, rule::any());

        class.help(
            "Makes a noise at a global `position`, in the world of the node `source`.\n\
             `loudness` is how far it carries, in world units. `tag` says what kind of noise it \
             is, such as `\"step\"`, and is passed on to those who hear it.",
        );
        class.static_method(
            r#"make_noise(source, position, loudness, tag = &"")"#,
            make_noise::<D>,
        );

        class.help(
            "Emitted for each noise that reaches it. `strength` is 1 at the noise and falls to 0 \
             at the end of its reach. `source` is `null` if it has been freed.",
        );
        class.signal::<(D::Vector, f64, Link<Node>, StringName)>(
            "noise_heard(position, strength, source, tag)",
        );
    }

    fn on_changed(&self, name: &str) {
        if name == "agent" {
            self.on_enter_tree();
        } else if name == "sensitivity" {
            forget_keenest::<D>();
        }
    }

    fn on_notification(&self, what: NodeNotification) {
        Place::notice(self, what);
    }

    fn on_enter_tree(&self) {
        forget_keenest::<D>();
        if let Some(node) = self.base.node() {
            self.agent
                .set(Agent::of::<D>(&node, self.chosen_agent.get().id()));
        }
    }

    fn on_exit_tree(&self) {
        forget_keenest::<D>();
    }

    fn warnings(&self) -> Vec<String> {
        let is_deaf = self.sensitivity.get() == 0.0;
        let deaf = is_deaf.then(|| "Sensitivity is 0, so nothing is heard. Raise it.".into());
        let unwired = self.wiring.warning(&[&self.heard_event]);
        let (heard, ignored) = (self.heard_tags.borrow(), self.ignored_tags.borrow());
        let both = heard.as_slice().iter().find(|&tag| ignored.contains(tag));
        let both = both.map(|tag| {
            format!("\"{tag}\" is in Heard Tags and in Ignored Tags. Remove it from one of them.")
        });
        let warnings = [deaf, both, unwired, placement_warning::<D>(&self.base)];
        warnings.into_iter().flatten().collect()
    }
}
