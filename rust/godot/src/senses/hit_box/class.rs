//! The members of `WitsHitBox2D` and `WitsHitBox3D`.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::senses::{Id, Swing, Trail};

use super::rest::Rest;
use crate::engine;
use crate::scene::{Base, Class, Declaration, Dimension, Link, rule};
use crate::senses::hit_receiver::MAX_DAMAGE;

#[derive(Default)]
pub struct HitBox<D> {
    pub(super) base: Base,
    pub(super) damage: Cell<f64>,
    pub(super) active: Cell<bool>,
    pub(super) attacker: Cell<Link<Node>>,
    pub(super) occlusion_mask: Cell<u32>,
    pub(super) repeat_interval: Cell<f64>,
    pub(super) max_sweep_distance: Cell<f64>,
    pub(super) swing: RefCell<Swing>,
    /// Counts swings, since a hit's handler may begin a new one.
    pub(super) swing_number: Cell<u64>,
    /// The receiver of each collider that this swing has struck.
    pub(super) receivers: RefCell<FxHashMap<InstanceId, Id>>,
    /// For each shape, by its key.
    pub(super) trails: RefCell<Vec<((u32, i32), Trail)>>,
    pub(super) rest: RefCell<Rest>,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Class for HitBox<D> {
    const NAME: &str = ["WitsHitBox2D", "WitsHitBox3D"][D::IS_3D as usize];
    const PARENT: &str = ["Area2D", "Area3D"][D::IS_3D as usize];

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "A blade that hits each thing it touches once per swing.\n\
             Give it a collision shape, and switch [member active] on for the length of each \
             swing, from a script or an animation. It hits the bodies and areas in its collision \
             mask that have a hit sensor or a `register_hit` method, those it was already touching \
             included. It goes by where things are now, and a fast box also hits what it passed \
             since the last tick. A hit that does not count is tried again on the next tick.",
        );

        class.help("The damage of each hit.");
        let damage = rule::number(10.0, 0.0..=MAX_DAMAGE).slider("0,100,0.1,or_greater");
        class.setting("damage", |it| &it.damage, damage);

        class.help("Whether it is swinging. Going from `false` to `true` starts a new swing.");
        class.setting(
            "active",
            |it| &it.active,
            rule::flag(false).getter("is_active"),
        );

        class.help(
            "Who deals the hits, and is never hit by them. When empty, it is the body above the \
             hit box, or else an area or the parent unless the victim is under that too.",
        );
        class.setting("attacker", |it| &it.attacker, rule::link());

        class.help(
            "The physics layers of walls that shield a victim, when they are between its middle \
             and this node's origin. With none, it hits through walls.",
        );
        class.setting(
            "occlusion_mask",
            |it| &it.occlusion_mask,
            rule::physics_layers::<D>(0),
        );

        class.help(
            "Seconds after which it may hit the same victim again, for spikes, fire and other \
             hazards that stay active. At 0 it hits each victim once per swing.",
        );
        class.setting(
            "repeat_interval",
            |it| &it.repeat_interval,
            rule::seconds(0.0, 5.0),
        );

        class.help(
            "The longest move in one tick along which it hits. A longer one is a teleport, and \
             hits only where it ends. At 0 every move does.",
        );
        let longest = rule::length::<D>(D::pick(400.0, 16.0), D::pick(1000.0, 50.0));
        class.setting("max_sweep_distance", |it| &it.max_sweep_distance, longest);

        class.help(
            "Emitted after each hit that counted. `receiver` is the hit sensor or the node with \
             `register_hit`, or `null` if the hit freed it.",
        );
        class.signal::<(Link<Node>,)>("hit_landed(receiver)");

        class.method("_notice(collider)", Self::notice);
    }

    fn on_changed(&self, name: &str) {
        if name == "active" {
            self.swing.take();
            self.receivers.take();
            self.swing_number.update(|number| number + 1);
            self.start_trails();
        }
    }

    fn on_enter_tree(&self) {
        self.start_trails();
    }

    fn warnings(&self) -> Vec<String> {
        let is_set = |property| engine::get(self.base.id(), property).booleanize();
        let warning = "It detects nothing. Turn Monitoring on and tick the victims' layers in \
                       Collision Mask.";
        Vec::from_iter((!is_set("monitoring") || !is_set("collision_mask")).then(|| warning.into()))
    }
}
