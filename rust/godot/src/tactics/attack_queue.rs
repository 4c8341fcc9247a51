//! `WitsAttackQueue`.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::tactics::ring::Ring;
use wits_core::tactics::turns::{Change, Rules, Turns};

use super::{MAX_DISTANCE, MAX_SECONDS, emit, is_present, node_or_null, nodes, reported, roster};
use crate::space::{Space, Space2D, Space3D};
use crate::{arguments, report};

const MAX_MEMBERS: usize = 10_000;
const MAX_RING_PLACES: f64 = 256.0;
const RING_METRES: f64 = 3.0;
const RING_PIXELS: f64 = 100.0;
const NO_TARGET: &str =
    "It has no target. Make it a child of the Node2D or Node3D that is attacked.";

/// Lines enemies up to attack a target in turn, first come, first served.
///
/// Add it as a child of the target. An enemy calls [method join], waits at its place on a ring,
/// attacks once [method has_turn] is true, and calls [method end_turn] or [method leave]. A turn
/// also comes back when its holder is hit, runs out of time, leaves the tree or is freed.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WitsAttackQueue {
    /// How many enemies hold a turn at once.
    #[export(range = (1.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    max_attackers: i64,

    /// Seconds after a turn starts or ends in which no other starts, so that the player can react.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.5)]
    pause_time: f64,

    /// Seconds after which a turn is taken back, and its holder goes to the back of the line.
    #[export(range = (0.1, 20.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 5.0)]
    turn_timeout: f64,

    /// Whether a hit on the holder's hit sensor sends it to the back of the line.
    #[export]
    #[init(val = true)]
    end_turn_on_hit: bool,

    /// The distance of the waiting places from the target: metres in 3D, and pixels in 2D, where
    /// the default of 3 becomes 100.
    #[export_group(name = "Ring", prefix = "ring_")]
    #[export(range = (0.1, 20.0, 0.01, or_greater))]
    #[var(get, set)]
    #[init(val = RING_METRES)]
    ring_radius: f64,

    /// Places on one ring. Further enemies wait on wider rings, and move in as places come free.
    #[export(range = (1.0, 32.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 8)]
    ring_places: i64,

    /// How fast the places circle the target, in degrees a second. Positive is clockwise from above.
    #[export(range = (-180.0, 180.0, 0.1, suffix = "°/s"))]
    #[var(set)]
    ring_speed: f64,

    turns: Turns<InstanceId>,
    #[init(val = Ring::new(8))]
    ring: Ring<InstanceId>,
    ring_degrees: f64,
    base: Base<Node>,
}

#[godot_api]
impl WitsAttackQueue {
    /// The holder called [method end_turn].
    #[constant]
    const END_FINISHED: i32 = 0;

    /// The holder called [method leave], left the tree or was freed.
    #[constant]
    const END_LEFT: i32 = 1;

    /// The holder was hit. See [member end_turn_on_hit].
    #[constant]
    const END_HIT: i32 = 2;

    /// The turn lasted [member turn_timeout].
    #[constant]
    const END_TIMED_OUT: i32 = 3;

    /// `attacker` may attack now. Turns start on a physics tick, never inside [method join].
    #[signal]
    fn turn_started(attacker: Gd<Node>);

    /// A turn came back, for one of the `END_` reasons. `attacker` is null if it was freed.
    #[signal]
    fn turn_ended(attacker: Option<Gd<Node>>, reason: i32);

    /// The queue among the children of the node `target`, or null.
    #[func]
    fn find_for(target: Variant) -> Option<Gd<WitsAttackQueue>> {
        let target = arguments::object::<Node>("target", &target);
        let children = super::reported_by_class::<Self, _>(target)?.get_children();
        children
            .iter_shared()
            .find_map(|child| child.try_cast().ok())
    }

    /// Puts the node `attacker` at the back of the line and gives it a place on the ring. It stays
    /// queued until [method leave]; joining again changes nothing. Returns whether it is queued.
    #[func]
    fn join(&mut self, attacker: Variant) -> bool {
        let attacker = arguments::node_in_tree::<Node>("attacker", &attacker);
        let Some(attacker) = reported(&self.base(), attacker) else {
            return false;
        };
        let id = attacker.instance_id();
        if self.ring.contains(id) {
            return true;
        }
        if self.ring.len() >= MAX_MEMBERS {
            let mistake = format!("It is full at {MAX_MEMBERS}. Call leave for those who give up.");
            report::error(&self.base(), mistake);
            return false;
        }
        let side = position_of(&attacker).zip(self.centre());
        let side = side.map_or(Vec2::X, |(attacker, centre)| (attacker - centre).xz());
        self.ring
            .add(id, self.rotation().with_y(-self.rotation().y).rotate(side));
        self.turns.join(id);
        true
    }

    /// Takes the node `attacker` out of the queue, with its turn if it holds one.
    #[func(gd_self)]
    fn leave(this: Gd<Self>, attacker: Variant) {
        let id = this.bind().id_of(&attacker);
        if let Some(id) = id {
            Self::remove(this, id);
        }
    }

    /// Gives the turn of the node `attacker` back, and puts it at the back of the line.
    #[func(gd_self)]
    fn end_turn(this: Gd<Self>, attacker: Variant) {
        let id = this.bind().id_of(&attacker);
        if let Some(id) = id {
            Self::send_back(this, id, Self::END_FINISHED);
        }
    }

    /// Whether the node `attacker` may attack now.
    #[func]
    fn has_turn(&self, attacker: Variant) -> bool {
        self.id_of(&attacker)
            .is_some_and(|id| self.turns.has_turn(id))
    }

    /// Whether the node `attacker` waits or holds a turn.
    #[func]
    fn is_queued(&self, attacker: Variant) -> bool {
        self.id_of(&attacker)
            .is_some_and(|id| self.ring.contains(id))
    }

    /// Those who hold a turn.
    #[func]
    fn get_attackers(&self) -> Array<Gd<Node>> {
        nodes(self.turns.holders())
    }

    /// Those who wait, the next to attack first.
    #[func]
    fn get_waiting(&self) -> Array<Gd<Node>> {
        nodes(self.turns.waiting())
    }

    /// The node that is attacked: the nearest Node2D or Node3D above this one.
    #[func]
    fn get_target(&self) -> Option<Gd<Node>> {
        std::iter::successors(self.base().get_parent(), |node| node.get_parent())
            .find(|node| node.is_class("Node3D") || node.is_class("Node2D"))
    }

    /// Where the queued node `attacker` should wait, in global 2D coordinates.
    #[func]
    fn get_ring_position_2d(&self, attacker: Variant) -> Vector2 {
        Space2D::from_core(self.ring_position::<Space2D>(&attacker))
    }

    /// Where the queued node `attacker` should wait, in global 3D coordinates.
    #[func]
    fn get_ring_position_3d(&self, attacker: Variant) -> Vector3 {
        Space3D::from_core(self.ring_position::<Space3D>(&attacker))
    }

    /// Sets [member max_attackers]. Turns that are running go on.
    #[func]
    fn set_max_attackers(&mut self, value: i64) {
        if self.accepts("max_attackers", value as f64, 1.0, MAX_MEMBERS as f64) {
            self.max_attackers = value;
        }
    }

    /// Sets [member pause_time].
    #[func]
    fn set_pause_time(&mut self, value: f64) {
        if self.accepts("pause_time", value, 0.0, MAX_SECONDS) {
            self.pause_time = value;
        }
    }

    /// Sets [member turn_timeout].
    #[func]
    fn set_turn_timeout(&mut self, value: f64) {
        if self.accepts("turn_timeout", value, 0.01, MAX_SECONDS) {
            self.turn_timeout = value;
        }
    }

    /// Returns [member ring_radius].
    #[func]
    fn get_ring_radius(&self) -> f64 {
        match self.ring_radius == RING_METRES && self.is_2d() {
            true => RING_PIXELS,
            false => self.ring_radius,
        }
    }

    /// Sets [member ring_radius].
    #[func]
    fn set_ring_radius(&mut self, value: f64) {
        if self.accepts("ring_radius", value, 0.01, MAX_DISTANCE) {
            self.ring_radius = value;
            self.base_mut().update_configuration_warnings();
        }
    }

    /// Sets [member ring_places].
    #[func]
    fn set_ring_places(&mut self, value: i64) {
        if self.accepts("ring_places", value as f64, 1.0, MAX_RING_PLACES) {
            self.ring_places = value;
            self.ring.set_per_ring(value as usize);
        }
    }

    /// Sets [member ring_speed].
    #[func]
    fn set_ring_speed(&mut self, value: f64) {
        if self.accepts("ring_speed", value, -3600.0, 3600.0) {
            self.ring_speed = value;
        }
    }

    #[func]
    fn _get_warnings(&self) -> PackedStringArray {
        let warning = match self.get_target() {
            None => Some(NO_TARGET),
            Some(_) if self.is_2d() && self.get_ring_radius() < 8.0 => {
                Some("In 2D, ring_radius is in pixels. Try 100.")
            }
            Some(_) => None,
        };
        warning.into_iter().map(GString::from).collect()
    }
}

#[godot_api]
impl INode for WitsAttackQueue {
    fn on_notification(&mut self, what: NodeNotification) {
        if let NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE = what {
            roster::set::<Self>(
                self.base().instance_id(),
                what == NodeNotification::ENTER_TREE,
            );
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self._get_warnings()
    }
}

pub fn tick_all(delta: f64) {
    for queue in roster::each::<WitsAttackQueue, _>().filter(roster::is_running) {
        WitsAttackQueue::tick(queue, delta);
    }
}

/// Takes back any turn of `agent`, which was just hit. Runs scripts.
pub fn notice_hit(agent: InstanceId) {
    for queue in roster::each::<WitsAttackQueue, WitsAttackQueue>() {
        if queue.bind().end_turn_on_hit {
            WitsAttackQueue::send_back(queue, agent, WitsAttackQueue::END_HIT);
        }
    }
}

impl WitsAttackQueue {
    fn tick(mut this: Gd<Self>, delta: f64) {
        let queue = this.instance_id();
        let (members, gone) = this.bind_mut().pass_time(delta);
        for id in gone {
            // An earlier handler may have put it back into the tree.
            if this.is_instance_valid() && !is_present(id) {
                Self::remove(this.clone(), id);
            }
        }
        // Bounded, because with no pause a handler that ends its turn at once would spin for ever.
        for _ in 0..members {
            let Some(change) = this
                .is_instance_valid()
                .then(|| this.bind_mut().next_change())
            else {
                return;
            };
            match change {
                Some(Change::Started(id)) if is_present(id) => {
                    emit(queue, "turn_started", &[node_or_null(id)]);
                }
                Some(Change::Started(id)) => this.bind_mut().forget(id),
                Some(Change::TimedOut(id)) => announce_end(queue, id, Self::END_TIMED_OUT),
                None => return,
            }
        }
    }

    /// Returns how many are queued, and those of them who are gone.
    fn pass_time(&mut self, delta: f64) -> (usize, Vec<InstanceId>) {
        self.turns.pass_time(delta);
        self.ring_degrees = (self.ring_degrees + self.ring_speed * delta) % 360.0;
        let gone = self.ring.members().filter(|&id| !is_present(id));
        (self.ring.len(), gone.collect())
    }

    fn next_change(&mut self) -> Option<Change<InstanceId>> {
        self.turns.next_change(Rules {
            max_attackers: self.max_attackers as usize,
            pause: self.pause_time,
            timeout: self.turn_timeout,
        })
    }

    fn forget(&mut self, id: InstanceId) {
        self.ring.remove(id);
        self.turns.leave(id);
    }

    fn remove(mut this: Gd<Self>, id: InstanceId) {
        let held = this.bind().turns.has_turn(id);
        this.bind_mut().forget(id);
        if held {
            announce_end(this.instance_id(), id, Self::END_LEFT);
        }
    }

    fn send_back(mut this: Gd<Self>, id: InstanceId, reason: i32) {
        let held = this.bind_mut().turns.end_turn(id);
        if held {
            announce_end(this.instance_id(), id, reason);
        }
    }

    fn ring_position<S: Space>(&self, attacker: &Variant) -> Vec3 {
        let place =
            || {
                let attacker = arguments::object::<Node>("attacker", attacker)?;
                let target = self.get_target().ok_or(NO_TARGET)?.to_variant();
                let target = arguments::node_in_tree::<S::Node>("The target", &target).map_err(|_| {
                let wanted = S::Node::class_id();
                format!("The target is no {wanted} inside the tree. Use the call of its dimension.")
            })?;
                let offset = self.ring.offset(attacker.instance_id()).ok_or_else(|| {
                    format!(
                        "{} is not queued. Call join first.",
                        report::path_of(&attacker)
                    )
                })?;
                let offset = self.rotation().rotate(offset) * self.get_ring_radius() as f32;
                Ok(S::position(&target) + Vec3::new(offset.x, 0.0, offset.y))
            };
        reported(&self.base(), place()).unwrap_or_default()
    }

    fn is_2d(&self) -> bool {
        self.get_target()
            .is_some_and(|target| target.is_class("Node2D"))
    }

    fn rotation(&self) -> Vec2 {
        Vec2::from_angle(self.ring_degrees.to_radians() as f32)
    }

    fn centre(&self) -> Option<Vec3> {
        position_of(&self.get_target().filter(|target| target.is_inside_tree())?)
    }

    fn id_of(&self, attacker: &Variant) -> Option<InstanceId> {
        reported(&self.base(), arguments::node_id("attacker", attacker))?
    }

    fn accepts(&self, name: &str, value: f64, min: f64, max: f64) -> bool {
        report::in_range(&self.base(), name, value, min, max)
    }
}

fn announce_end(queue: InstanceId, attacker: InstanceId, reason: i32) {
    emit(
        queue,
        "turn_ended",
        &[node_or_null(attacker), reason.to_variant()],
    );
}

fn position_of(node: &Gd<Node>) -> Option<Vec3> {
    match node.clone().try_cast() {
        Ok(node) => Some(Space3D::position(&node)),
        Err(node) => node.try_cast().ok().map(|node| Space2D::position(&node)),
    }
}
