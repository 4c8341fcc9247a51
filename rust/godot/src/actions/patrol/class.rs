//! The members of `WitsPatrol`.

use wits_core::tactics::patrol::Order;

use super::Patrol;
use crate::actions::legs;
use crate::actions::settings::declare_expression;
use crate::brain::task::{Task, TaskClass};
use crate::scene::{Declaration, check, rule};

/// For each value of `mode`: its constant, its label and its help.
pub const MODES: [(Order, &str, &str, &str); 4] = [
    (
        Order::Loop,
        "MODE_LOOP",
        "Loop",
        "After the last point comes the first.",
    ),
    (
        Order::PingPong,
        "MODE_PING_PONG",
        "Ping-Pong",
        "It walks the route there and back.",
    ),
    (
        Order::Once,
        "MODE_ONCE",
        "Once",
        "It succeeds after the last point.",
    ),
    (
        Order::Random,
        "MODE_RANDOM",
        "Random",
        "Any other point may come next.",
    ),
];

impl TaskClass for Patrol {
    const NAME: &str = "WitsPatrol";

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that walks a route and waits at each point, or wanders about.\n\
             The agent needs a mover. After an interruption it goes on to the point that it was \
             heading for. It skips a point that it cannot reach, and fails when it can reach none.",
        );

        class.help(
            "A Path2D, Path3D or Line2D, or a node whose children are the points, such as markers. \
             When empty, the agent wanders. A route under the agent stays where it first was.",
        );
        class.setting("route", |it| &it.kind::<Self>().route.node, rule::link());

        for (value, (_, name, _, help)) in (0..).zip(MODES) {
            class.help(help);
            class.enum_constant("Mode", name, value);
        }
        class.help("The order in which it visits the points of the route.");
        let options = Vec::from_iter(MODES.iter().map(|mode| mode.2).zip(0..));
        class.setting(
            "mode",
            |it| &it.kind::<Self>().mode,
            rule::choice(0, "MODE_", &options),
        );

        class.help(
            "Seconds to wait at each point. A marker's `wait_time` metadata takes its place there.",
        );
        class.setting(
            "wait_time",
            |it| &it.kind::<Self>().wait_time,
            rule::seconds(1.0, 10.0),
        );
        class.help("When above `wait_time`, each wait is a random time between the two.");
        class.setting(
            "wait_time_max",
            |it| &it.kind::<Self>().wait_time_max,
            rule::seconds(0.0, 10.0),
        );

        class.help("How far it wanders without a route. 0 stands for 5 metres or 160 pixels.");
        let radius = rule::number(0.0, 0.0..=check::LARGEST).slider("0,500,0.01,or_greater");
        class.setting(
            "wander_radius",
            |it| &it.kind::<Self>().wander_radius,
            radius,
        );

        class.help(
            "An expression: the node or point that it wanders around. When that is empty or null, it \
             is where the agent first began to patrol.",
        );
        declare_expression(class, "around", "", |it| &it.kind::<Self>().around);

        legs::declare::<Self>(class);

        class.help(
            "It has arrived at the point `index` of the route. While it wanders, that is -1.",
        );
        class.signal::<(i64,)>("point_reached(index)");
    }
}
