//! The members of a mover that are about its body: turning, height and links.

use std::cell::Cell;

use godot::prelude::*;

use super::Mover;
use crate::scene::{Declaration, Dimension, Link, rule};

const LINK_AUTO: i64 = 0;
const LINK_MANUAL: i64 = 1;

const FACING_ROTATE: i64 = 0;
const FACING_FLIP: i64 = 1;
const FACING_NONE: i64 = 2;

#[derive(Default)]
pub struct BodySettings {
    pub step_height: Cell<f64>,
    pub jump_height: Cell<f64>,
    pub max_drop: Cell<f64>,
    pub idle_gravity: Cell<bool>,
    pub always_slide: Cell<bool>,
    pub push_time: Cell<f64>,
    pub max_walk_angle: Cell<f64>,
    pub always_turn: Cell<bool>,
    link_mode: Cell<i64>,
    facing_mode: Cell<i64>,
}

impl BodySettings {
    /// Whether the game takes the body across links.
    pub fn hands_over_links(&self) -> bool {
        self.link_mode.get() == LINK_MANUAL
    }

    pub fn rotates(&self) -> bool {
        self.facing_mode.get() == FACING_ROTATE
    }

    pub fn flips(&self) -> bool {
        self.facing_mode.get() == FACING_FLIP
    }

    /// In radians, if the walk waits for the turn at all.
    pub fn widest_walk_angle(&self) -> Option<f32> {
        let angle = self.max_walk_angle.get() as f32;
        (angle < 180.0).then(|| angle.to_radians())
    }
}

pub fn declare_forces<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help(D::pick(
        "In a side view, lets a CharacterBody2D fall and ride lifts also while it has no order.",
        "Lets a CharacterBody3D fall and ride lifts also while it has no order.",
    ));
    let off = rule::flag(false);
    class.setting("idle_gravity", |it| &it.body_settings.idle_gravity, off);

    class.help(
        "Moves a character body with `move_and_slide()` on every tick. Turn it off for a horde: the \
         body is then moved directly while nothing but other movers is near, on a level floor that \
         does not move. That needs [member keep_apart].",
    );
    let on = rule::flag(true);
    class.setting("always_slide", |it| &it.body_settings.always_slide, on);

    class.help("The seconds in which a [method push] fades away.");
    let time = rule::seconds(0.3, 2.0);
    class.setting("push_time", |it| &it.body_settings.push_time, time);

    class.help(
        "Knocks the parent back with a global velocity, which fades within [member push_time]. \
         Walls stop it. It needs no order, and an order goes on afterwards.",
    );
    class.method("push(velocity)", Mover::<D>::push);
}

pub fn declare_height<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.group("Height", "");
    if D::IS_3D {
        class.help("The highest kerb or stair that a CharacterBody3D walks up and down.");
        let height = rule::length::<D>(0.25, 1.0);
        class.setting("step_height", |it| &it.body_settings.step_height, height);
    }

    class.help(
        "The highest ledge that a character body jumps onto. Above 0, it finds its jumps by \
         itself, and takes no link that needs a higher or a longer one.",
    );
    let height = rule::length::<D>(0.0, D::pick(500.0, 10.0));
    class.setting("jump_height", |it| &it.body_settings.jump_height, height);

    class.help(
        "The deepest drop that a character body takes. It may always drop as far as it can jump \
         up. Above 0, it finds its drops by itself, and takes no link that leads down farther.",
    );
    let depth = rule::length::<D>(0.0, D::pick(1000.0, 20.0));
    class.setting("max_drop", |it| &it.body_settings.max_drop, depth);

    class.help("Who takes the parent across a NavigationLink{D}: a `LINK_` constant.");
    let options = [("Auto", LINK_AUTO), ("Manual", LINK_MANUAL)];
    let mode = rule::choice(LINK_AUTO, "LINK_", &options);
    class.setting("link_mode", |it| &it.body_settings.link_mode, mode);

    class.help(
        "Takes the parent back after [signal link_reached] under [constant LINK_MANUAL], and goes \
         on from where it is now. If you have not moved it, it crosses the link by itself.",
    );
    class.method("finish_link()", Mover::<D>::finish_link);

    class.help("It has left the ground in a jump.");
    class.signal::<()>("jumped()");
    class.help("It is on the ground again after a jump, a drop or a fall.");
    class.signal::<()>("landed()");
    class.help(
        "It is at the start of a link, which leads from `from` to `to`. `link` is the \
         NavigationLink{D}, or null if there is no such node.",
    );
    class.signal::<(D::Vector, D::Vector, Link<Node>)>("link_reached(from, to, link)");

    class.help("It crosses links by itself, with a jump where one is needed.");
    class.constant("LINK_AUTO", LINK_AUTO);
    class
        .help("It leaves the parent to you from [signal link_reached] until [method finish_link].");
    class.constant("LINK_MANUAL", LINK_MANUAL);
}

pub fn declare_facing<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help("How the parent shows where it goes: a `FACING_` constant.");
    let options = [
        ("Rotate", FACING_ROTATE),
        ("Flip", FACING_FLIP),
        ("None", FACING_NONE),
    ];
    let mode = rule::choice(FACING_ROTATE, "FACING_", &options);
    class.setting("facing_mode", |it| &it.body_settings.facing_mode, mode);

    class.help(
        "It stands and turns while its front is more than this many degrees off its way, and has \
         its full speed within half of that. At 180, the walk never waits for the turn.",
    );
    let angle = rule::number(180.0, 0.0..=180.0).slider("0,180,1,degrees");
    class.setting(
        "max_walk_angle",
        |it| &it.body_settings.max_walk_angle,
        angle,
    );

    class.help("Turns the parent also while [member move_parent] is off, as root motion needs.");
    let off = rule::flag(false);
    class.setting("always_turn", |it| &it.body_settings.always_turn, off);

    class.help(D::pick(
        "[method get_velocity] in the parent's own axes, for a blend tree. +X is forward, also \
         while it is flipped.",
        "[method get_velocity] in the parent's own axes, for a blend tree. -Z is forward, and +X \
         is to its right.",
    ));
    class.method("get_local_velocity()", Mover::<D>::local_velocity);

    class.help("It rotates the parent at [member turn_speed].");
    class.constant("FACING_ROTATE", FACING_ROTATE);
    class.help(D::pick(
        "It mirrors the parent's sprites, sensors and other Node2D children while it goes left.",
        "It flips the parent's Sprite3D and AnimatedSprite3D children while it goes left, as the \
         camera sees it.",
    ));
    class.constant("FACING_FLIP", FACING_FLIP);
    class.help("It neither rotates nor flips anything.");
    class.constant("FACING_NONE", FACING_NONE);

    class.help(
        "Keeps the parent turned toward a node or a global position, wherever it walks, and also \
         without an order. With null, it faces where it goes again.",
    );
    class.method("face(target)", Mover::<D>::face);
}
