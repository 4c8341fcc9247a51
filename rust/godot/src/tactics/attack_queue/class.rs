//! The members of `WitsAttackQueue`.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use wits_core::tactics::ring::Ring;
use wits_core::tactics::turns::Turns;

use super::places::Places;
use crate::scene::{Base, Class, Declaration, Dim2, Dim3, Link, Result, agent, check, rule};
use crate::tactics::{MAX_DISTANCE, MAX_SECONDS, node_array};

pub(super) const MAX_MEMBERS: usize = 10_000;
pub(super) const NO_TARGET: &str =
    "it has no target. Make it a child of the Node2D or Node3D that is attacked.";
const RING_METRES: f64 = 3.0;
const RING_PIXELS: f64 = 100.0;

/// Why a turn came back.
#[derive(Clone, Copy)]
pub(super) enum End {
    Finished,
    Left,
    Hit,
    TimedOut,
}

#[derive(Default)]
pub struct AttackQueue {
    pub(super) base: Base,
    pub(super) max_attackers: Cell<i64>,
    pub(super) pause_time: Cell<f64>,
    pub(super) turn_timeout: Cell<f64>,
    pub(super) end_turn_on_hit: Cell<bool>,
    ring_radius: Cell<f64>,
    ring_places: Cell<i64>,
    pub(super) ring_speed: Cell<f64>,
    pub(super) ring_wall_mask: Cell<u32>,
    pub(super) places: Cell<Option<Places>>,
    pub(super) ring_degrees: Cell<f64>,
    pub(super) turns: RefCell<Turns<InstanceId>>,
    pub(super) ring: RefCell<Ring<InstanceId>>,
}

impl Class for AttackQueue {
    const NAME: &str = "WitsAttackQueue";
    const PARENT: &str = "Node";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Lines enemies up to attack a target in turn, first come, first served.\n\
             Add it as a child of the target. An enemy calls [method join], waits at its place on \
             a ring, attacks once [method has_turn] is true, and calls [method end_turn] or \
             [method leave]. A turn also comes back when its holder is hit, runs out of time, is \
             disabled, leaves the tree or is freed.",
        );
        declare_settings(class);
        declare_methods(class);
        declare_signals(class);
    }

    fn on_created(&self) {
        self.on_changed("ring_places");
    }

    fn on_changed(&self, name: &str) {
        self.places.take();
        if name == "ring_places" {
            let places = self.ring_places.get() as usize;
            self.ring.borrow_mut().set_per_ring(places);
        }
    }

    fn warnings(&self) -> Vec<String> {
        let warning = match self.target() {
            None => NO_TARGET,
            Some(_) if self.is_2d() && self.ring_radius() < 8.0 => {
                "In 2D, ring_radius is in pixels. Try 100."
            }
            Some(_) => return Vec::new(),
        };
        vec![warning.into()]
    }
}

impl AttackQueue {
    pub(super) fn target(&self) -> Option<Gd<Node>> {
        agent::spatial_node(&self.base.node()?)
    }

    pub(super) fn ring_radius(&self) -> f64 {
        match self.ring_radius.get() {
            RING_METRES if self.is_2d() => RING_PIXELS,
            radius => radius,
        }
    }

    fn is_2d(&self) -> bool {
        self.target().is_some_and(|it| it.is_class("Node2D"))
    }
}

fn declare_settings(class: &mut Declaration<AttackQueue>) {
    class.help("How many enemies hold a turn at once. Lowering it ends no turn.");
    let most = rule::count(1, 1..=MAX_MEMBERS as i64).slider("1,16,1,or_greater");
    class.setting("max_attackers", |it| &it.max_attackers, most);

    class.help(
        "Seconds after a turn starts or ends in which no other starts, so that the player can \
         react.",
    );
    let pause = rule::number(0.5, 0.0..=MAX_SECONDS).slider("0,5,0.01,or_greater,suffix:s");
    class.setting("pause_time", |it| &it.pause_time, pause);

    class.help(
        "Seconds after which a turn is taken back, and its holder goes to the back of the line.",
    );
    let timeout = rule::number(5.0, 0.01..=MAX_SECONDS).slider("0.1,20,0.01,or_greater,suffix:s");
    class.setting("turn_timeout", |it| &it.turn_timeout, timeout);

    class.help("Whether a hit on the holder's hit sensor sends it to the back of the line.");
    class.setting(
        "end_turn_on_hit",
        |it| &it.end_turn_on_hit,
        rule::flag(true),
    );

    class.group("Ring", "ring_");
    class.help(
        "The distance of the waiting places from the target: metres in 3D, and pixels in 2D, where \
         the default of 3 becomes 100.",
    );
    let radius = rule::number(RING_METRES, 0.01..=MAX_DISTANCE).slider("0.1,20,0.01,or_greater");
    class.initialize(|it| it.ring_radius.set(RING_METRES));
    class.property(
        "ring_radius",
        radius,
        AttackQueue::ring_radius,
        |it, radius| {
            it.ring_radius.set(radius);
            it.base.refresh_editor();
        },
    );

    class.help(
        "Places on one ring. Further enemies wait on wider rings, and move in as places come free.",
    );
    let places = rule::count(8, 1..=256).slider("1,32,1,or_greater");
    class.setting("ring_places", |it| &it.ring_places, places);

    class.help(
        "How fast the places circle the target, in degrees a second. Positive is clockwise from \
         above.",
    );
    let speed = rule::number(0.0, -3600.0..=3600.0).slider("-180,180,0.1,suffix:°/s");
    class.setting("ring_speed", |it| &it.ring_speed, speed);

    class.help(
        "The physics layers of the walls that places keep out of, where there is no nav grid and no \
         navmesh. One whose place is in or behind a wall waits at another.",
    );
    class.setting(
        "ring_wall_mask",
        |it| &it.ring_wall_mask,
        rule::physics_layers::<Dim3>(1),
    );
}

fn declare_methods(class: &mut Declaration<AttackQueue>) {
    class.help("The queue among the children of the node `target`, or null.");
    class.static_method("find_for(target)", |target: Variant| -> Result<_> {
        let queue = agent::part_of::<AttackQueue>(&check::object("target", &target)?);
        Ok(Link::to(queue.as_deref()))
    });

    class.help(
        "Puts the node `attacker` at the back of the line and gives it a place on the ring. It \
         stays queued until [method leave]; joining again changes nothing. Returns whether it is \
         queued, which a disabled node never is.",
    );
    class.method("join(attacker)", AttackQueue::join);

    class.help("Takes the node `attacker` out of the queue, with its turn if it holds one.");
    class.method("leave(attacker)", about(AttackQueue::remove));

    class.help("Gives the turn of the node `attacker` back, and puts it at the back of the line.");
    class.method(
        "end_turn(attacker)",
        about(|it, id| it.send_back(id, End::Finished)),
    );

    class.help("Whether the node `attacker` may attack now.");
    class.method(
        "has_turn(attacker)",
        about(|it, id| it.turns.borrow().has_turn(id)),
    );

    class.help("Whether the node `attacker` waits or holds a turn.");
    class.method(
        "is_queued(attacker)",
        about(|it, id| it.ring.borrow().contains(id)),
    );

    class.help("Those who hold a turn.");
    class.method("get_attackers()", |it: &AttackQueue| {
        node_array(it.turns.borrow().holders())
    });

    class.help("Those who wait, the next to attack first.");
    class.method("get_waiting()", |it: &AttackQueue| {
        node_array(it.turns.borrow().waiting())
    });

    class.help("The node that is attacked: the nearest Node2D or Node3D above this one.");
    class.method("get_target()", AttackQueue::target);

    class.help("Where the queued node `attacker` should wait, in global 2D coordinates.");
    class.method(
        "get_ring_position_2d(attacker)",
        AttackQueue::ring_position::<Dim2>,
    );

    class.help("Where the queued node `attacker` should wait, in global 3D coordinates.");
    class.method(
        "get_ring_position_3d(attacker)",
        AttackQueue::ring_position::<Dim3>,
    );
}

/// A method about one attacker, who may have been freed.
fn about<R: Default>(
    ask: fn(&AttackQueue, InstanceId) -> R,
) -> impl Fn(&AttackQueue, Variant) -> Result<R> {
    move |queue, attacker| {
        let id = check::node_to_find("attacker", &attacker)?;
        Ok(id.map(|id| ask(queue, id)).unwrap_or_default())
    }
}

fn declare_signals(class: &mut Declaration<AttackQueue>) {
    class.help("`attacker` may attack now. Turns start on a physics tick, never in [method join].");
    class.signal::<(Link<Node>,)>("turn_started(attacker)");
    class.help("A turn came back, for one of the `END_` reasons. A freed `attacker` is null.");
    class.signal::<(Link<Node>, i64)>("turn_ended(attacker, reason)");

    class.help("The holder called [method end_turn].");
    class.constant("END_FINISHED", End::Finished as i64);
    class.help("The holder called [method leave], was disabled, left the tree or was freed.");
    class.constant("END_LEFT", End::Left as i64);
    class.help("The holder was hit. See [member end_turn_on_hit].");
    class.constant("END_HIT", End::Hit as i64);
    class.help("The turn lasted [member turn_timeout].");
    class.constant("END_TIMED_OUT", End::TimedOut as i64);
}
