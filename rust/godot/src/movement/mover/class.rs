//! The members of `WitsMover2D` and `WitsMover3D`.

use std::cell::{Cell, RefCell};

use godot::classes::notify::NodeNotification;
use godot::meta::GodotType;
use godot::prelude::*;
use wits_core::movement::{self, Navigation, Settings, Status, Turning};

use super::body::Body;
use super::body_members::{self, BodySettings};
use super::drive::Drive;
use super::orders::Pathfinder;
use crate::engine::Value;
use crate::nav::{FlowField, NavGrid};
use crate::scene::rule::{self, Rule};
use crate::scene::{Base, Class, Declaration, Dimension, Link, Shared, World, agent};

const LARGEST: f64 = 1e6;

/// In the order of the `NAVIGATION_` constants.
const NAVIGATIONS: [Navigation; 4] = [
    Navigation::Auto,
    Navigation::Grid,
    Navigation::Navmesh,
    Navigation::Straight,
];

#[derive(Default)]
pub struct Mover<D: Dimension> {
    pub(super) base: Base,
    /// It knows a flow field by its id.
    pub(super) core: RefCell<movement::Mover<InstanceId>>,
    /// The world of its last tick. It has none from entering the tree until its next tick.
    pub(super) world: Cell<Option<World>>,
    /// Only the tick touches it, so it may stay borrowed while a move runs scripts.
    pub(super) body: RefCell<Option<Body<D>>>,
    /// The character body whose velocity it has set last.
    pub(super) driven: Cell<Option<InstanceId>>,
    pub(super) field: RefCell<Option<Shared<FlowField>>>,
    pub(super) pathfinder: RefCell<Option<Pathfinder>>,
    pub(super) nav_grid: Cell<Link<NavGrid<D>>>,
    pub(super) navigation_layers: Cell<u32>,
    pub(super) move_parent: Cell<bool>,
    pub(super) use_gravity: Cell<bool>,
    /// Every tick asks this, and reading it from `body_settings` would wait for memory.
    pub(super) finds_jumps: Cell<bool>,
    /// Something other than its order may move or turn the body, so the tick must look at `drive`.
    pub(super) has_body_work: Cell<bool>,
    /// It is on when the body need not always slide.
    pub(super) may_glide: Cell<bool>,
    /// The physics ticks that this tick's step stands for. It is 0 when it takes none.
    pub(super) step_ticks: Cell<f32>,
    pub(super) drive: Box<Drive>,
    pub(super) body_settings: Box<BodySettings>,
    pub(super) signals: Box<super::signals::Signals>,
    pub(super) side: Box<super::side::SideState>,
    pub(super) brain: Box<super::brain::Brain>,
    /// A tick reads the core's copy of these, so they are kept out of its way in memory.
    given: Box<GivenSettings>,
}

/// Settings exactly as a script gave them.
#[derive(Default)]
struct GivenSettings {
    speed: Cell<f64>,
    acceleration: Cell<f64>,
    stop_distance: Cell<f64>,
    radius: Cell<f64>,
    keep_apart: Cell<bool>,
    makes_way: Cell<bool>,
    avoidance_mask: Cell<u32>,
    turn_speed: Cell<f64>,
    facing_offset: Cell<f64>,
    navigation: Cell<i64>,
    allow_partial_path: Cell<bool>,
    stuck_time: Cell<f64>,
    cell_by_cell: Cell<bool>,
}

impl<D: Dimension> Class for Mover<D> {
    const NAME: &str = ["WitsMover2D", "WitsMover3D"][D::IS_3D as usize];
    const PARENT: &str = "Node";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Walks its parent, a CharacterBody{D} or any Node{D}, to a position or after a node.\n\
             Add it and call [method move_to] or [method follow]. It finds the [WitsNavGrid{D}] or \
             the navigation mesh of its world, goes around walls and other movers, and says when \
             it arrives.",
        );
        declare_body_settings(class);
        body_members::declare_facing(class);
        body_members::declare_height(class);
        declare_path_settings(class);
        super::brain::declare(class);
        declare_methods(class);
        super::orders::declare(class);
        super::queries::declare(class);
        super::side::declare(class);
        declare_signals(class);
        super::signals::declare(class);
        declare_constants(class);
    }

    fn on_created(&self) {
        self.copy_settings();
    }

    fn on_changed(&self, name: &str) {
        self.copy_settings();
        self.has_body_work.set(true);
        match name {
            "allow_partial_path" | "navigation_layers" | "jump_height" | "max_drop"
            | "link_mode" => {
                self.core.borrow_mut().motor.replan();
                self.core.borrow_mut().replan_in_side_view();
            }
            "state_machine" | "moving_key" | "arrived_key" | "distance_key" => self.rewire(),
            "move_parent" => self.release_body(),
            _ => {}
        }
    }

    fn on_exit_tree(&self) {
        self.world.set(None);
        self.leave_body();
    }

    fn on_notification(&self, what: NodeNotification) {
        if matches!(
            what,
            NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE
        ) {
            let node = self.base.node().filter(|_| self.base.is_in_tree());
            let parent = node.and_then(|node| node.get_parent());
            agent::set_driven(self.base.id(), parent.map(|it| it.instance_id()));
        }
    }

    fn on_free(&self) {
        agent::set_driven(self.base.id(), None);
        self.hold_field(None);
        self.hold_pathfinder(None);
    }

    fn warnings(&self) -> Vec<String> {
        self.find_mistakes()
    }
}

impl<D: Dimension> Mover<D> {
    pub fn speed(&self) -> f32 {
        self.given.speed.get() as f32
    }

    pub(super) fn walks_cell_by_cell(&self) -> bool {
        self.given.cell_by_cell.get()
    }

    pub fn radius(&self) -> f32 {
        self.given.radius.get() as f32
    }

    fn status(&self) -> Status {
        self.core.borrow().status()
    }

    pub(super) fn blocking_cell(&self) -> Vector2i {
        let cell = self.core.borrow().motor.blocking_cell();
        cell.map_or(Vector2i::MAX, |cell| Vector2i::new(cell.x, cell.y))
    }

    pub(super) fn copy_settings(&self) {
        let (given, mut core) = (&self.given, self.core.borrow_mut());
        core.navigation = NAVIGATIONS[given.navigation.get() as usize];
        core.set_settings(Settings {
            speed: given.speed.get() as f32,
            acceleration: given.acceleration.get() as f32,
            stop_distance: given.stop_distance.get() as f32,
            radius: self.radius(),
            keep_apart: given.keep_apart.get(),
            allow_partial_path: given.allow_partial_path.get(),
            stuck_time: given.stuck_time.get() as f32,
        });
        (self.finds_jumps).set(D::IS_3D && self.body_settings.jump_height.get() > 0.0);
        // Only avoidance keeps it out of the other movers' bodies.
        (self.may_glide).set(!self.body_settings.always_slide.get() && given.keep_apart.get());
        core.motor.makes_way = given.makes_way.get();
        core.motor.set_avoidance_mask(given.avoidance_mask.get());
        core.motor.set_cell_by_cell(given.cell_by_cell.get());
        core.turning = Turning {
            speed: given.turn_speed.get() as f32 * f32::from(self.body_settings.rotates()),
            facing_offset: given.facing_offset.get() as f32,
            is_2d: !D::IS_3D,
        };
    }
}

/// The parameter of each of its setters is called `value`.
fn setting<D: Dimension, G: GodotType + FromGodot, V: Value + Copy + PartialEq>(
    class: &mut Declaration<Mover<D>>,
    name: &'static str,
    field: fn(&Mover<D>) -> &Cell<V>,
    rule: Rule<G, V>,
) {
    class.setting(name, field, rule);
}

fn declare_body_settings<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    let (most, unit) = (D::pick(500, 20), D::UNIT);
    let rate =
        |default| rule::number(default, 0.0..=LARGEST).slider(format!("0,{most},0.01,or_greater"));
    let length = |least| format!("{least},{most},0.01,or_greater,suffix:{unit}");

    class.help("The distance that it covers in a second.");
    setting(
        class,
        "speed",
        |it| &it.given.speed,
        rate(D::pick(100.0, 4.0)),
    );

    class.help(
        "The speed that it gains in a second, and loses before its goal. 0 starts and stops at \
         once.",
    );
    setting(
        class,
        "acceleration",
        |it| &it.given.acceleration,
        rate(0.0),
    );

    class.help("It has arrived when it is this near to its goal, with no wall between.");
    let near = rule::number(D::pick(4.0, 0.25), 0.0..=LARGEST).slider(length(0.0));
    setting(class, "stop_distance", |it| &it.given.stop_distance, near);

    class.help(
        "The distance that it keeps from a grid's walls, and its share of the distance to other \
         movers. Match it to the parent's collision shape.",
    );
    let radius = rule::number(D::pick(8.0, 0.5), 0.001..=LARGEST).slider(length(0.01));
    setting(class, "radius", |it| &it.given.radius, radius);

    class.help("Avoidance: steers around other movers and NavigationObstacle{D} nodes. A character body also \
         steers around the bodies that it collides with. When off, other movers ignore this one too.");
    setting(
        class,
        "keep_apart",
        |it| &it.given.keep_apart,
        rule::flag(true),
    );

    class.help(
        "Without an order, it steps aside for those who need to pass, and then goes back to its \
         place. That sends no signal. It needs [member keep_apart].",
    );
    setting(
        class,
        "makes_way",
        |it| &it.given.makes_way,
        rule::flag(false),
    );

    class.help(
        "It goes round the navigation obstacles that have one of these avoidance layers. It needs \
         [member keep_apart].",
    );
    let mask = rule::avoidance_layers(1);
    setting(class, "avoidance_mask", |it| &it.given.avoidance_mask, mask);

    class.help(
        "Moves and turns the parent while it has an order. When off, read [method get_velocity] \
         and move the parent yourself.",
    );
    setting(class, "move_parent", |it| &it.move_parent, rule::flag(true));

    if D::IS_3D {
        class.help("Lets a CharacterBody3D fall while this mover moves it.");
        setting(class, "use_gravity", |it| &it.use_gravity, rule::flag(true));
    }

    body_members::declare_forces(class);

    class.group("Turning", "");
    class.help("Degrees a second that the parent turns toward where it goes. 0 never turns it.");
    let speed = rule::number(720.0, 0.0..=LARGEST).slider("0,1440,1,or_greater,suffix:°/s");
    setting(class, "turn_speed", |it| &it.given.turn_speed, speed);

    class.help(
        "Degrees from the usual front (+X in 2D, -Z in 3D) to the parent's: 180 for a model that \
         faces +Z, and -90 for a sprite that faces up.",
    );
    let offset = rule::number(0.0, -360.0..=360.0).slider("-180,180,1,degrees");
    setting(class, "facing_offset", |it| &it.given.facing_offset, offset);
}

fn declare_path_settings<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.group("Paths", "");
    class.help("What it walks on, unless it has a [member pathfinder]: a `NAVIGATION_` constant.");
    let options = [("Auto", 0), ("Grid", 1), ("Navmesh", 2), ("Straight", 3)];
    let navigation = rule::choice(0, "NAVIGATION_", &options);
    setting(class, "navigation", |it| &it.given.navigation, navigation);

    class.help("The grid to walk on. Left empty, it is the one of its world that it stands on.");
    setting(class, "nav_grid", |it| &it.nav_grid, rule::link());

    class.help("A [WitsGraphPathfinder] or a [WitsGridPathfinder] to walk on instead, or null.");
    let any = rule::any().unexported();
    class.property(
        "pathfinder",
        any,
        Mover::<D>::pathfinder,
        Mover::<D>::set_pathfinder,
    );

    class.help("The layers of the navigation mesh that it may use.");
    let layers = rule::navigation_layers::<D>(1);
    setting(
        class,
        "navigation_layers",
        |it| &it.navigation_layers,
        layers,
    );

    class.help(
        "Walks as near as it can to a goal that it cannot reach, before [signal path_failed]. When \
         off, it stays where it is.",
    );
    setting(
        class,
        "allow_partial_path",
        |it| &it.given.allow_partial_path,
        rule::flag(true),
    );

    class.help("The seconds without headway before [signal stuck]. 0 never signals it.");
    let time = rule::number(2.0, 0.0..=LARGEST).slider("0,10,0.1,or_greater,suffix:s");
    setting(class, "stuck_time", |it| &it.given.stuck_time, time);

    class.help(
        "On a grid, it walks from the centre of one cell to that of the next, along the path that \
         the grid gives a script, and ends on a centre. It minds occupied cells, but neither \
         other movers nor its own [member radius].",
    );
    setting(
        class,
        "cell_by_cell",
        |it| &it.given.cell_by_cell,
        rule::flag(false),
    );
}

fn declare_methods<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help(
        "Walks to a global position. The order ends on arrival. Calling it on every tick with a \
         point that moves is cheap, and counts as one order.",
    );
    class.method("move_to(position)", Mover::<D>::move_to);

    class.help(
        "Walks to a node, and after it whenever it moves off, until another order. Many who follow \
         one node on a grid share one flow field.",
    );
    class.method("follow(target)", Mover::<D>::follow);

    class.help("Walks down a [WitsFlowField], also after its goals change, until another order.");
    class.method("follow_flow_field(field)", Mover::<D>::follow_flow_field);

    class.help("Drops its order and leaves the parent to you.");
    class.method("stop()", Mover::<D>::stop);

    class.help("Why it moves or stands: one of the `STATUS_` constants.");
    class.method("get_status()", |it: &Mover<D>| it.status() as i64);

    class.help("Whether the status is [constant STATUS_MOVING].");
    class.method("is_moving()", |it: &Mover<D>| it.status() == Status::Moving);

    class.help("Whether the status is [constant STATUS_ARRIVED].");
    class.method("has_arrived()", |it: &Mover<D>| {
        it.status() == Status::Arrived
    });

    class.help("The velocity that it chose in the last physics tick, without gravity.");
    class.method("get_velocity()", |it: &Mover<D>| {
        D::from_core(it.velocity())
    });

    class.help(
        "The breakable wall that it stands before while the status is [constant STATUS_BLOCKED], \
         and otherwise [constant Vector2i.MAX].",
    );
    class.method("get_blocking_cell()", Mover::<D>::blocking_cell);

    class.help("The node that it follows, or null.");
    class.method("get_target()", Mover::<D>::target);

    class.help("Where its goal is, or last was.");
    class.method("get_target_position()", |it: &Mover<D>| {
        D::from_core(it.core.borrow().goal())
    });

    class.help("The rest of its way, from the parent on. On a flow field, only the next stretch.");
    class.method("get_current_path()", |it: &Mover<D>| {
        D::points(it.core.borrow().path())
    });
}

fn declare_signals<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class
        .help("It has got to its goal, or after [method move_to] as near as a crowd there allows.");
    class.signal::<()>("arrived()");
    class.help("It has stopped, because no way leads to its goal, or it has fallen off the level.");
    class.signal::<()>("path_failed()");
    class.help("It has made no headway for [member stuck_time].");
    class.signal::<()>("stuck()");
    class.help("The node that it follows was freed or disabled, or has left the tree.");
    class.signal::<()>("target_lost()");
    class.help(
        "It has stopped before the breakable wall on `cell` of its nav grid. It goes on by itself \
         when that is gone.",
    );
    class.signal::<(Vector2i,)>("path_blocked(cell)");
    class.help("With [member cell_by_cell], it has stepped onto the centre of `cell`.");
    class.signal::<(Vector2i,)>("cell_reached(cell)");
}

fn declare_constants<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help("It has no order.");
    class.constant("STATUS_IDLE", Status::Idle as i64);
    class.help("It is on its way.");
    class.constant("STATUS_MOVING", Status::Moving as i64);
    class.help("It is at its goal.");
    class.constant("STATUS_ARRIVED", Status::Arrived as i64);
    class.help("It waits for a bake, for a flow field's goals, or for its turn to search.");
    class.constant("STATUS_WAITING", Status::Waiting as i64);
    class.help("No way leads to its goal. It goes on when one opens.");
    class.constant("STATUS_NO_PATH", Status::NoPath as i64);
    class.help("Something that is not on its map holds it back. It keeps trying.");
    class.constant("STATUS_STUCK", Status::Stuck as i64);
    class.help("It waits behind others who have got to the same goal, or to a breakable wall.");
    class.constant("STATUS_CROWDED", Status::Crowded as i64);
    class.help("The node that it followed is freed, disabled or out of the tree.");
    class.constant("STATUS_TARGET_LOST", Status::TargetLost as i64);
    class.help("It stands before a breakable wall. See [signal path_blocked].");
    class.constant("STATUS_BLOCKED", Status::Blocked as i64);
    class.help("It stands because of [method hold], or of a task's `stand_still`.");
    class.constant("STATUS_HOLDING", Status::Holding as i64);

    class.help("The world's nav grid, else its navigation mesh, else straight lines.");
    class.constant("NAVIGATION_AUTO", Navigation::Auto as i64);
    class.help("Only a nav grid.");
    class.constant("NAVIGATION_GRID", Navigation::Grid as i64);
    class.help("Only the engine's navigation mesh.");
    class.constant("NAVIGATION_NAVMESH", Navigation::Navmesh as i64);
    class.help("Straight lines, whatever is in the way.");
    class.constant("NAVIGATION_STRAIGHT", Navigation::Straight as i64);
}
