//! The members of a mover that are about its body: turning, height and links.

use std::cell::Cell;

use godot::prelude::*;

use super::Mover;
use crate::scene::{Declaration, Dimension, Link, rule};

const LINK_AUTO: i64 = 0;
const LINK_MANUAL: i64 = 1;

#[derive(Default)]
pub struct BodySettings {
    pub step_height: Cell<f64>,
    pub jump_height: Cell<f64>,
    pub max_drop: Cell<f64>,
    link_mode: Cell<i64>,
}

impl BodySettings {
    /// Whether the game takes the body across links.
    pub fn hands_over_links(&self) -> bool {
        self.link_mode.get() == LINK_MANUAL
    }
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
        "The deepest drop that a character body takes. Above 0, it finds its drops by itself, and \
         takes no link that leads down farther. It may always drop as far as it can jump up.",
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
    class.help(
        "Keeps the parent turned toward a node or a global position, wherever it walks, and also \
         without an order. With null, it faces where it goes again.",
    );
    class.method("face(target)", Mover::<D>::face);
}
