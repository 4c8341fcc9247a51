//! The movers that are platformers: grounded character bodies on a side view's grid.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec3Swizzles};
use godot::classes::character_body_2d::MotionMode;
use godot::classes::physics_server_2d::AreaParameter;
use godot::classes::{CharacterBody2D, Engine, PhysicsServer2D, World2D};
use godot::prelude::*;
use wits_core::movement::{Gait, Line, Navigation, Order, SideTick, Status, Targets};
use wits_core::nav::jumper::Jumper;
use wits_core::nav::level::{self, LevelGrid, NavMap};
use wits_core::nav::side::{Edge, Outline, SideGraph, SideGround, SideLevel, Walker};

use super::Mover;
use super::drive::News;
use super::orders::locate;
use crate::nav::{self, NavGrid, hulls_of};
use crate::scene::{self, Class, Declaration, Dim2, Dimension, World};

/// A body's shape and collision mask are read anew after this many ticks.
const TICKS_BETWEEN_LOOKS: u32 = 60;

/// The side views of one world, as they are in this tick.
pub(super) struct SideViews<'a> {
    grids: &'a [LevelGrid],
    /// One for each of the grids.
    views: Vec<(InstanceId, Option<Rc<SideLevel>>)>,
    gravity: f32,
    /// The seconds of a tick at a time scale of 1.
    tick_time: f32,
}

impl<'a> SideViews<'a> {
    /// `None` for a world without one.
    pub fn of<D: Dimension>(
        world: World,
        nodes: &[Rc<NavGrid<D>>],
        grids: &'a [LevelGrid],
    ) -> Option<Self> {
        nodes.iter().find(|grid| grid.is_side_view())?;
        let space = scene::live::<World2D>(world.0)?.get_space();
        let read = |parameter| PhysicsServer2D::singleton().area_get_param(space, parameter);
        let strength = read(AreaParameter::GRAVITY)
            .try_to::<f32>()
            .unwrap_or_default();
        let direction = read(AreaParameter::GRAVITY_VECTOR).try_to::<Vector2>();
        let view = |grid: &Rc<NavGrid<D>>| {
            (
                grid.base().id(),
                grid.is_side_view().then(|| grid.side_level()),
            )
        };
        Some(Self {
            grids,
            views: nodes.iter().map(view).collect(),
            gravity: strength * direction.map_or(1.0, |it| it.y),
            tick_time: 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32,
        })
    }
}

#[derive(Default)]
pub(super) struct SideState {
    platformer: RefCell<Option<Box<Platformer>>>,
    is_upright: Cell<bool>,
    /// This tick moves the body.
    moves: Cell<bool>,
    /// It has yet to look for what it cannot use in its latest map.
    has_new_map: Cell<bool>,
    pub has_warned: Cell<bool>,
}

/// A platformer's body, and the graph of its kind.
struct Platformer {
    body: Gd<CharacterBody2D>,
    walker: Walker,
    /// From its origin to its feet.
    to_feet: Vec2,
    ticks_to_look: u32,
    level: Rc<SideLevel>,
    version: u64,
    graph: Rc<SideGraph>,
    map: Option<Arc<NavMap>>,
    /// Its feet on the map in this tick.
    feet: Vec2,
    /// The body's velocity and place after its last move. If they differ, the game has set them.
    left: Option<[Vector2; 2]>,
}

/// The outline of a body, and the way from its origin to its feet.
fn outline_of(body: &Gd<CharacterBody2D>) -> Option<(Outline, Vec2)> {
    let Transform2D { a, b, .. } = body.get_global_transform();
    // Mirroring a body leaves rounding errors in its axes.
    let [x, y] = [a, b].map(|axis| (Vec2::new(axis.x, axis.y) * 1024.0).round() / 1024.0);
    let hulls = hulls_of(&body.clone().upcast(), Affine2::from_cols(x, y, Vec2::ZERO));
    let corners = Vec::from_iter(hulls.into_iter().flat_map(|hull| hull.corners));
    Outline::new(
        &corners,
        body.get_collision_mask(),
        body.get_floor_max_angle(),
    )
}

pub(super) fn is_grounded(body: &Gd<CharacterBody2D>) -> bool {
    body.get_motion_mode() == MotionMode::GROUNDED
}

pub(super) fn declare<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    if D::IS_3D {
        return;
    }
    class.help("Whether it is on a ladder of a [member WitsNavGrid2D.side_view].");
    class.method("is_climbing()", |it: &Mover<D>| {
        (it.core.borrow_mut().side_motor()).is_some_and(|motor| motor.is_climbing())
    });

    // For tests: the jumps, drops and climbs of its kind.
    class.method("_get_edges()", Mover::<D>::edges);
}

impl<D: Dimension> Mover<D> {
    /// The side view that it is in, with its last bake.
    pub(super) fn side_view<'a>(
        &self,
        views: &'a SideViews,
        position: Vec3,
    ) -> Option<(&'a Rc<SideLevel>, Option<&'a Arc<NavMap>>)> {
        let navigation = self.core.borrow().navigation;
        if !matches!(navigation, Navigation::Auto | Navigation::Grid)
            || self.pathfinder.borrow().is_some()
        {
            return None;
        }
        let assigned = self.nav_grid.get().id();
        let assigned = assigned.and_then(|id| views.views.iter().position(|it| it.0 == id));
        let index = assigned.or_else(|| level::choose(views.grids, position))?;
        Some((
            views.views[index].1.as_ref()?,
            views.grids[index].map.as_ref(),
        ))
    }

    /// Takes the place of the ordinary read, and returns true, if it is a platformer.
    pub(super) fn read_platformer(
        &self,
        views: &SideViews,
        line: &mut Line,
        targets: &mut Targets,
    ) -> bool {
        let mut body = self.body.borrow_mut();
        let Some((origin, body)) = body.as_mut().and_then(|it| Some((it.read()?, it))) else {
            return false;
        };
        let view = self.side_view(views, origin);
        self.keep_upright(view.is_some());
        let mut slot = self.side.platformer.borrow_mut();
        let platformer = view
            .zip(body.character())
            .and_then(|((level, map), character)| {
                let platformer = self.update_platformer(&mut slot, character, level, views)?;
                if platformer.map.as_ref().map(Arc::as_ptr) != map.map(Arc::as_ptr) {
                    platformer.map = map.cloned();
                    self.side.has_new_map.set(true);
                }
                Some(platformer)
            });
        let Some(platformer) = platformer else {
            drop(slot);
            self.stop_platformer();
            return false;
        };
        let feet = origin + Vec3::new(platformer.to_feet.x, 0.0, platformer.to_feet.y);
        let placement = platformer.map.as_ref().map(|map| map.placement());
        let mut core = self.core.borrow_mut();
        let number = scene::number_of(self);
        platformer.feet =
            core.stand_in_side_view(number, [origin, feet], placement.unwrap_or_default(), line);
        if self.base.is_running() {
            core.join_followers(targets, locate::<D>, |_| false);
        }
        true
    }

    #[inline]
    pub(super) fn is_platformer(&self) -> bool {
        self.side.platformer.borrow().is_some()
    }

    pub(super) fn leave_side_view(&self) {
        self.keep_upright(false);
        self.stop_platformer();
    }

    /// Nothing rotates in a side view, not even a flyer.
    fn keep_upright(&self, is_upright: bool) {
        if self.side.is_upright.replace(is_upright) && !is_upright {
            self.copy_settings();
        } else if is_upright {
            self.core.borrow_mut().turning.speed = 0.0;
        }
    }

    fn stop_platformer(&self) {
        if self.side.platformer.take().is_some() {
            self.core.borrow_mut().leave_side_view();
        }
    }

    fn update_platformer<'a>(
        &self,
        slot: &'a mut Option<Box<Platformer>>,
        character: InstanceId,
        level: &Rc<SideLevel>,
        views: &SideViews,
    ) -> Option<&'a mut Platformer> {
        let jumper = self.side_jumper(views);
        let drops_through = self.move_parent.get();
        slot.take_if(|it| it.body.instance_id_unchecked() != character);
        if slot.is_none() {
            let body = scene::live(character).filter(is_grounded)?;
            let (outline, to_feet) = outline_of(&body)?;
            let walker = Walker::new(outline, jumper, drops_through);
            *slot = Some(Box::new(Platformer {
                body,
                to_feet,
                ticks_to_look: scene::number_of(self) % TICKS_BETWEEN_LOOKS,
                graph: level.graph(&walker),
                walker,
                level: Rc::clone(level),
                version: level.version(),
                map: None,
                feet: Vec2::ZERO,
                left: None,
            }));
        }
        let it = slot.as_deref_mut().filter(|it| is_grounded(&it.body))?;
        let mut has_changed = it.walker.set_abilities(jumper, drops_through);
        it.ticks_to_look = (it.ticks_to_look + TICKS_BETWEEN_LOOKS - 1) % TICKS_BETWEEN_LOOKS;
        if it.ticks_to_look == 0
            && let Some((outline, to_feet)) = outline_of(&it.body)
        {
            has_changed |= outline != it.walker.outline;
            (it.walker.outline, it.to_feet) = (outline, to_feet);
        }
        if has_changed || it.version != level.version() || !Rc::ptr_eq(&it.level, level) {
            it.graph = level.graph(&it.walker);
            (it.level, it.version) = (Rc::clone(level), level.version());
        }
        Some(it)
    }

    pub(super) fn step_platformer(
        &self,
        delta: f32,
        (line, targets): (&Line, &Targets),
        searches: &mut u32,
    ) {
        self.side.moves.set(false);
        let (mut core, mut slot) = (self.core.borrow_mut(), self.side.platformer.borrow_mut());
        let Some(it) = slot.as_mut().filter(|_| self.has_stayed()) else {
            return;
        };
        let target = match core.order() {
            Some(Order::Follow(target)) => Some(*target),
            _ => None,
        };
        let has_order = core.order().is_some() && core.status() != Status::TargetLost;
        let push = self.drive.knockback.take().take_new();
        let falls_when_idle = self.body_settings.idle_gravity.get();
        let is_ordered = core.order().is_some();
        let Some(motor) = core.side_motor() else {
            return;
        };
        let (velocity, left) = (it.body.get_velocity(), it.left.take());
        let is_its_own = left.is_some_and(|left| left[0] == velocity);
        let is_driven = has_order || falls_when_idle;
        // A jump outlasts its order, or the body would hang in the air. It ends at once when the game
        // moves the body itself.
        let ends_jump = !is_driven
            && motor.is_under_way()
            && is_its_own
            && left.is_some_and(|left| left[1] == it.body.get_position());
        let moves = is_driven || ends_jump || push != Vec3::ZERO;
        if !is_driven && !ends_jump {
            motor.let_go();
            if is_its_own {
                self.release_body();
            }
        }
        let is_on_floor = it.body.is_on_floor();
        if moves && !is_its_own && self.move_parent.get() {
            let was_let_go = left.is_none() && !is_on_floor && velocity != Vector2::ZERO;
            if was_let_go || (velocity.y < 0.0 && left.is_none_or(|left| velocity.y < left[0].y)) {
                motor.throw(Vec2::new(velocity.x, velocity.y));
            }
        }
        motor.push(
            push.xz(),
            (self.body_settings.push_time.get() as f32).max(delta),
        );
        if !moves && !is_ordered {
            core.motor.finish();
            return;
        }
        let has_bumped_into =
            |target| (self.body.borrow().as_ref()).is_some_and(|it| it.has_bumped_into(target));
        let mut tick = SideTick {
            delta,
            feet: it.feet,
            is_on_floor,
            touches_target: motor.is_held() && target.is_some_and(has_bumped_into),
            graph: &it.graph,
            // A bake from before `side_view` was turned on has no terrain.
            map: it.map.as_deref().filter(|_| it.version > 0),
            line,
            searches,
        };
        let field = self.field.borrow();
        let flow = field.as_ref().map(|field| field.flow_for_movers());
        let exists = |target| scene::node_with(target).is_some();
        core.step_in_side_view(&mut tick, (targets, flow.as_deref()), exists);
        self.side.moves.set(moves);
    }

    /// A script may run. Returns whether there is news of the body.
    pub(super) fn write_platformer(&self, delta: f32) -> bool {
        if self.side.has_new_map.take() {
            let level = (self.side.platformer.borrow().as_ref()).map(|it| Rc::clone(&it.level));
            level.inspect(|level| self.warn_of_what_platformers_ignore(level));
        }
        let mut core = self.core.borrow_mut();
        let velocity = Dim2::from_core(core.motor.velocity());
        let body = self
            .side
            .platformer
            .borrow()
            .as_ref()
            .map(|it| it.body.instance_id_unchecked());
        let Some((motor, id)) = core.side_motor().zip(body).filter(|_| self.has_stayed()) else {
            return false;
        };
        let (gait, facing, news) = (motor.gait(), Vec2::X * motor.facing(), motor.take_news());
        let mut motion = core.turning.motion(Vec3::ZERO, facing, delta);
        drop(core);
        if let Some(body) = &*self.body.borrow() {
            self.aim_front(body, &mut motion, false, delta);
            self.flip(body, &motion);
        }
        let moves = self.side.moves.get() && self.move_parent.get() && self.has_stayed();
        if let Some(mut body) = scene::live::<CharacterBody2D>(id).filter(|_| moves) {
            // Only a walk ends with its order.
            self.driven.set((gait == Gait::Walk).then_some(id));
            body.set_velocity(velocity);
            if gait == Gait::ThroughPlatform {
                body.global_translate(velocity * delta);
            } else {
                body.move_and_slide();
            }
            // The engine does not keep a body on a slope that it goes up.
            if gait == Gait::Walk && velocity.y < 0.0 && self.has_stayed() {
                body.apply_floor_snap();
            }
            if let Some(it) = self
                .side
                .platformer
                .borrow_mut()
                .as_mut()
                .filter(|_| self.has_stayed())
            {
                it.left = Some([body.get_velocity(), body.get_position()]);
            }
        }
        let [has_jumped, has_landed] = news;
        has_landed.then(|| self.drive.tell(News::Landed));
        has_jumped.then(|| self.drive.tell(News::Jumped));
        has_jumped || has_landed
    }

    fn side_jumper(&self, views: &SideViews) -> Jumper {
        let (jump_height, max_drop) = (
            &self.body_settings.jump_height,
            &self.body_settings.max_drop,
        );
        Jumper {
            speed: self.speed(),
            jump_height: jump_height.get() as f32,
            max_drop: max_drop.get() as f32,
            gravity: views.gravity,
            delta: views.tick_time,
            ..Jumper::default()
        }
    }

    /// Its ground, if it is a platformer. It may not have had a tick yet.
    pub(super) fn side_ground(&self) -> Option<SideGround> {
        let world = self.base.world::<D>().filter(|_| !D::IS_3D)?;
        let grids = nav::grids_in::<D>(world);
        grids.iter().find(|grid| grid.is_side_view())?;
        let body = scene::cast(&self.base.node()?.get_parent()?).filter(is_grounded)?;
        grids.iter().for_each(|grid| grid.follow_level());
        let bakes = Vec::from_iter(grids.iter().map(|grid| grid.level_grid()));
        let views = SideViews::of(world, &grids, &bakes)?;
        let (level, map) = self.side_view(&views, Dim2::to_core(body.get_global_position()))?;
        let (placement, (outline, to_feet)) = (map?.placement(), outline_of(&body)?);
        let walker = Walker::new(outline, self.side_jumper(&views), self.move_parent.get());
        Some(SideGround {
            graph: level.graph(&walker),
            placement,
            to_feet,
        })
    }

    fn edges(&self) -> VarArray {
        let Some(ground) = self.side_ground() else {
            return VarArray::new();
        };
        let describe = |edge: &Edge| {
            let points = Dim2::points(edge.points().map(|at| ground.origin_at(at)));
            vdict! { "kind" => &format!("{:?}", edge.kind).to_variant(), "points" => &points.to_variant() }.to_variant()
        };
        ground.graph.edges().iter().map(describe).collect()
    }
}
