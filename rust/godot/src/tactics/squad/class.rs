//! The members of `WitsSquad`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use wits_core::tactics::squad::{self, Formation, Rules};

use super::roster::{Entry, check_thread};
use crate::scene::{
    self, Base, Class, Declaration, Dim2, Dim3, Dimension, Link, Result, check, rule,
};
use crate::tactics::{MAX_DISTANCE, node_array};
use crate::{engine, movement};

const MAX_QUEUED: usize = 10_000;
const MAX_KEYS: usize = 64;
const MAX_DELAY: f64 = 60.0;

const FORMATIONS: [(Formation, &str, &str, &str); 5] = [
    (
        Formation::Box,
        "Box",
        "FORMATION_BOX",
        "Rows, in a block that is nearly square.",
    ),
    (Formation::Line, "Line", "FORMATION_LINE", "Side by side."),
    (
        Formation::Wedge,
        "Wedge",
        "FORMATION_WEDGE",
        "A triangle, with its tip ahead.",
    ),
    (
        Formation::Column,
        "Column",
        "FORMATION_COLUMN",
        "One behind the other.",
    ),
    (
        Formation::Ring,
        "Ring",
        "FORMATION_RING",
        "A circle around the goal, or around the leader.",
    ),
];

#[derive(Default)]
pub struct Squad {
    pub(super) base: Base,
    pub(super) core: RefCell<squad::Squad<StringName>>,
    pub(super) entries: RefCell<Vec<Rc<Entry>>>,
    /// The number of members that have ever joined.
    pub(super) joined: Cell<u64>,
    pub(super) leader: Cell<Option<InstanceId>>,
    /// It is 0 for a leader without a shape.
    pub(super) leader_radius: Cell<f32>,
    /// Whether the last goal or leader was in 3D.
    pub(super) is_order_3d: Cell<bool>,
    pub(super) clock: Cell<f64>,
    pub(super) member_group: RefCell<StringName>,
    /// The nodes that were in that group when it last looked.
    pub(super) grouped: RefCell<FxHashSet<InstanceId>>,
    formation: Cell<i64>,
    spacing: Cell<f64>,
    match_speed: Cell<bool>,
    teleport_distance: Cell<f64>,
    pub(super) shared_keys: RefCell<PackedStringArray>,
    pub(super) alert_radius: Cell<f64>,
    pub(super) alert_delay: Cell<f64>,
}

impl Class for Squad {
    const NAME: &str = "WitsSquad";
    const PARENT: &str = "Node";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Moves agents as a group, in 2D or 3D, and lets them share what they know.\n\
             Set [member member_group] or call [method add], and then call [method move_to] or \
             [method follow]. Each member needs a mover. A companion is a squad of one. An order that a member gives its own \
             mover wins, and the squad takes over again when that ends. Each member's \
             [CustomStateMachine] is told the values `order`, `leader` and `role`.",
        );
        declare_settings(class);
        declare_members(class);
        declare_orders(class);
        declare_signals(class);
    }

    fn on_changed(&self, name: &str) {
        if name == "shared_keys" {
            self.entries()
                .iter()
                .for_each(|entry| self.read_beliefs(entry));
        }
    }

    fn on_exit_tree(&self) {
        self.entries().iter().for_each(|entry| entry.release());
    }

    fn on_free(&self) {
        self.disband();
    }

    fn warnings(&self) -> Vec<String> {
        let has_alert = self.alert_radius.get() > 0.0 || self.alert_delay.get() > 0.0;
        let warning =
            "An alert is set up, but Shared Keys is empty. Add a key, such as \"target\".";
        let is_silent = has_alert && self.shared_keys.borrow().is_empty();
        Vec::from_iter(is_silent.then(|| warning.into()))
    }
}

impl Squad {
    pub(super) fn rules(&self) -> Rules {
        Rules {
            formation: FORMATIONS[self.formation.get() as usize].0,
            spacing: self.spacing.get() as f32,
            match_speed: self.match_speed.get(),
            teleport_distance: self.teleport_distance.get() as f32,
        }
    }

    fn move_to(&self, position: Variant, queued: bool, order: StringName) -> Result {
        let goal = check::any_point("position", &position)?;
        let is_3d = position.get_type() == VariantType::VECTOR3;
        self.check_dimension("position", is_3d)?;
        if order.is_empty() {
            return Err(
                "order cannot be empty. Leave it out, or name it, as in &\"attack\".".into(),
            );
        }
        if queued && self.core.borrow().queued() >= MAX_QUEUED {
            return Err(format!(
                "it already has {MAX_QUEUED} orders queued. Queue each once, and not on every tick."
            ));
        }
        self.is_order_3d.set(is_3d);
        self.core.borrow_mut().move_to(goal, queued, order);
        self.set_leader(None);
        Ok(())
    }

    fn follow(&self, leader: Variant) -> Result {
        let leader = check::object::<Node>("leader", &leader).and_then(|node| {
            let is_spatial = node.is_class("Node2D") || node.is_class("Node3D");
            let refusal = || check::wrong_type("leader", &leader, "a Node2D or a Node3D");
            is_spatial.then_some(node).ok_or_else(refusal)
        })?;
        check_thread(leader.instance_id())?;
        self.check_dimension("leader", leader.is_class("Node3D"))?;
        if self.leader.get() != Some(leader.instance_id()) {
            self.is_order_3d.set(leader.is_class("Node3D"));
            self.leader_radius.set(movement::radius_of(&leader));
            self.core.borrow_mut().follow("follow".into());
            self.set_leader(Some(leader.instance_id()));
        }
        Ok(())
    }

    fn hold(&self) {
        if self
            .core
            .borrow()
            .order()
            .is_none_or(|order| *order != "hold")
        {
            self.core.borrow_mut().hold("hold".into());
            self.set_leader(None);
        }
    }

    /// Runs scripts.
    pub(super) fn stop(&self) {
        self.core.borrow_mut().stop();
        self.entries().iter().for_each(|entry| entry.release());
        self.set_leader(None);
    }

    /// Ends each call that gives an order. Runs scripts.
    fn set_leader(&self, leader: Option<InstanceId>) {
        self.leader.set(leader);
        self.tell_brains();
    }

    pub(super) fn check_dimension(&self, name: &str, is_3d: bool) -> Result {
        let entries = self.entries.borrow();
        let member = entries.iter().find(|it| engine::node(it.agent).is_some());
        let has_goal = self.core.borrow().order().is_some_and(|it| *it != "hold");
        let own = (member.map(|it| it.is_3d))
            .or((has_goal && name == "agent").then(|| self.is_order_3d.get()));
        let word = |is_3d: bool| if is_3d { "3D" } else { "2D" };
        match own.filter(|own| *own != is_3d).map(word) {
            Some(own) => Err(format!(
                "{name} is in {}, but the squad is in {own}. Give it one in {own}.",
                word(is_3d)
            )),
            None => Ok(()),
        }
    }

    fn place_of(&self, agent: Variant) -> Result<Variant> {
        let entry = check::node_to_find("agent", &agent)?.and_then(|id| self.entry_of(id));
        let place = |entry: Rc<Entry>| {
            let place: Vec3 = entry.member.borrow().place()?;
            Some(match entry.is_3d {
                true => Dim3::from_core(place).to_variant(),
                false => Dim2::from_core(place).to_variant(),
            })
        };
        Ok(entry.and_then(place).unwrap_or_default())
    }
}

fn distance(usual_most: u32) -> rule::Rule<f64, f64> {
    rule::number(0.0, 0.0..=MAX_DISTANCE).slider(format!("0,{usual_most},0.01,or_greater"))
}

fn declare_settings(class: &mut Declaration<Squad>) {
    class.help(
        "A node that joins this group becomes a member, and one that leaves it is removed. Leave it \
         empty to choose the members with [method add] alone.",
    );
    class.setting("member_group", |it| &it.member_group, rule::name(""));

    class.help(
        "The shape in which the members walk and stand: a `FORMATION_` constant. In a side view \
         they always stand in a row.",
    );
    let options = Vec::from_iter(FORMATIONS.iter().zip(0..).map(|(it, value)| (it.1, value)));
    let formation = rule::choice(0, "FORMATION_", &options);
    class.setting("formation", |it| &it.formation, formation);
    for ((.., name, help), value) in FORMATIONS.into_iter().zip(0..) {
        class.help(help);
        class.constant(name, value);
    }

    class.help(
        "The distance between two neighbours, in metres or pixels. At 0 it is three times the \
         `radius` of the widest member's mover. It is never so small that they would overlap.",
    );
    class.setting("spacing", |it| &it.spacing, distance(100));

    class.help("Under [method move_to], fast members keep to the pace of the slowest.");
    class.setting("match_speed", |it| &it.match_speed, rule::flag(false));

    class.help(
        "Under [method follow], a member that is farther than this from the leader is put on the \
         leader's trail. At 0 that never happens.",
    );
    class.setting(
        "teleport_distance",
        |it| &it.teleport_distance,
        distance(1000),
    );

    class.group("Shared Knowledge", "");
    class.help("The values that a member's machine passes on to the others, such as `target`.");
    let keys = rule::checked(|name, keys: &PackedStringArray| match keys.len() {
        count if count > MAX_KEYS => {
            Err(format!("{name} has {count} keys. Use at most {MAX_KEYS}."))
        }
        _ => Ok(()),
    });
    class.setting("shared_keys", |it| &it.shared_keys, keys);

    class.help("How far from the member that has learned it a value reaches. At 0 it reaches all.");
    class.setting("alert_radius", |it| &it.alert_radius, distance(1000));

    class.help(
        "The seconds until the others are told. A member that dies before then tells nobody.",
    );
    let delay = rule::number(0.0, 0.0..=MAX_DELAY).slider("0,5,0.01,or_greater,suffix:s");
    class.setting("alert_delay", |it| &it.alert_delay, delay);
}

fn declare_members(class: &mut Declaration<Squad>) {
    class.help(
        "Makes the node `agent` a member, and takes it out of any other squad. It needs a mover \
         among its children. It leaves by itself when it is freed.",
    );
    class.method("add(agent)", Squad::add);

    class.help("Takes the node `agent` out of the squad. The others close up.");
    class.method("remove(agent)", |it: &Squad, agent: Variant| -> Result {
        check::node_to_find("agent", &agent)?.inspect(|id| it.remove(*id));
        Ok(())
    });

    class.help("The members, in the order in which they joined.");
    class.method("get_members()", |it: &Squad| {
        it.follow_group();
        let stays =
            |id: &InstanceId| engine::node(*id).is_some_and(|it| !it.is_queued_for_deletion());
        node_array(it.entries().iter().map(|it| it.agent).filter(stays))
    });

    class.help(
        "Gives the member `agent` a role, unless `limit` others have it. Returns whether it has the \
         role now. A member has one role, which is free again when it takes another, leaves the \
         squad or the tree, or is disabled or freed.\n\
         When one of the member's own states or tasks claims it, it is also free again when that \
         exits. To tie it to another state or task, or to the whole machine, pass that as `state`.",
    );
    class.method(
        "claim_role(agent, role, limit = 1, state = null)",
        Squad::claim_role,
    );

    class.help("Frees the role of the member `agent`.");
    class.method("release_role(agent)", Squad::release_role);

    class.help("The role of the member `agent`, or an empty name.");
    class.method("get_role(agent)", Squad::role_of);
}

fn declare_orders(class: &mut Declaration<Squad>) {
    class.help(
        "Walks in formation to a global Vector2 or Vector3. With `queued`, it first ends the walks \
         that it has been given. The members' machines get `order` as their value `order`: for an \
         attack-move, pass `&\"attack\"` and let them fight while it is set.",
    );
    class.method(
        r#"move_to(position, queued = false, order = &"move")"#,
        Squad::move_to,
    );

    class.help(
        "Walks behind a Node2D or a Node3D until another order, or until that is freed. The members \
         make way for it, and rest in no doorway. The value `order` is `&\"follow\"`.",
    );
    class.method("follow(leader)", Squad::follow);

    class.help(
        "Each member keeps the spot where it stands, and returns there after an order of its own. \
         The value `order` is `&\"hold\"`.",
    );
    class.method("hold()", Squad::hold);

    class.help("Drops every order, and leaves the members where they are.");
    class.method("stop()", Squad::stop);

    class.help("The name of the order that is under way, or an empty name.");
    class.method("get_order()", |it: &Squad| {
        it.core.borrow().order().cloned().unwrap_or_default()
    });

    class.help("The node that it follows, or null.");
    class.method("get_leader()", |it: &Squad| {
        it.leader.get().and_then(scene::live::<Node>)
    });

    class.help(
        "The global position where the member `agent` is to stand, or null if it has none. An order \
         gives the places in its first physics tick.",
    );
    class.method("get_place(agent)", Squad::place_of);
}

fn declare_signals(class: &mut Declaration<Squad>) {
    class.help(
        "The members stand at their places, after the last queued [method move_to]. It does not \
         wait for one whose own mover was told to `hold()`.",
    );
    class.signal::<()>("arrived()");
    class.help(
        "In place of [signal arrived]: they have gone as far as they can, but not all got there.",
    );
    class.signal::<()>("path_failed()");
    class.help("The member `agent` was put on the leader's trail. See [member teleport_distance].");
    class.signal::<(Link<Node>,)>("teleported(agent)");
}
