//! What a mover does to its body beyond following its route.

mod facing;
mod jumpers;
mod links;
mod passing;
mod push;

use std::cell::{Cell, RefCell};

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::movement::{self, FaceTarget, Glide, Knockback, Link, Motion, Status};

use super::Mover;
use super::body::{Body, Encounter, Gait};
use crate::scene::{self, Dimension};

/// A game may change a shape at any time, and reading it is slow.
const TICKS_PER_SHAPE_READ: u32 = 128;
/// How far above a low ledge a hop peaks. It takes long enough to count as a landing.
const HOP_CLEARANCE: f32 = 0.2;

/// What has happened to the body, for scripts to hear after all have moved.
#[derive(Clone, Copy)]
pub enum News {
    Jumped,
    Landed,
    LinkReached(Link),
}

#[derive(Default)]
pub struct Drive {
    pub face_target: Cell<Option<FaceTarget>>,
    /// The game has the body, from `link_reached` until `finish_link`.
    pub is_handed_over: Cell<bool>,
    pub knockback: Cell<Knockback>,
    pub glide: Cell<Glide>,
    /// The seconds for which a push has kept it in the air.
    thrown_for: Cell<Option<f32>>,
    /// Its last velocity, where that was not the motor's.
    velocity: Cell<Option<Vec3>>,
    /// A push or a jump has left a velocity in the body, which may have no order to take it back.
    is_carried: Cell<bool>,
    /// The height of the last ledge on this trip that it could not get up.
    refused_ledge: Cell<Option<f32>>,
    has_told_of_ledge: Cell<bool>,
    is_mirrored: Cell<Option<bool>>,
    crossing: RefCell<links::Crossing>,
    jumpers: RefCell<Option<std::rc::Rc<jumpers::Jumpers>>>,
    passing: RefCell<passing::Passing>,
    news: RefCell<Vec<News>>,
}

impl Drive {
    /// [`Mover::write`] must then return true.
    pub fn tell(&self, news: News) {
        self.news.borrow_mut().push(news);
    }
}

impl<D: Dimension> Mover<D> {
    /// The velocity that it chose in the last tick, without gravity.
    pub(super) fn velocity(&self) -> Vec3 {
        (self.drive.velocity.get()).unwrap_or_else(|| self.core.borrow().motor.velocity())
    }

    /// Keeps up with the body's shape, and returns how far that lies from the origin.
    pub(super) fn mind_shape(
        &self,
        core: &mut movement::Mover<InstanceId>,
        body: &mut Body<D>,
    ) -> Vec3 {
        if core.has_turn(TICKS_PER_SHAPE_READ) {
            core.shape = body.read_shape();
        }
        // A piece on a board has its origin on the centres of the cells.
        let offset = if self.walks_cell_by_cell() {
            Vec3::ZERO
        } else {
            body.offset()
        };
        // The origin of a body that rotates swings about its shape, and would never settle.
        let rotates = core.turning.speed > 0.0 && self.move_parent.get();
        core.goal_shift = if rotates { Vec2::ZERO } else { offset.xz() };
        offset
    }

    /// Whether its route must wait, because something else moves the body.
    #[inline]
    pub(super) fn is_taken_over(&self) -> bool {
        self.has_body_work.get()
            && (self.drive.is_handed_over.get()
                || self.is_thrown()
                || self.drive.crossing.borrow().has_the_body())
    }

    /// `motion` is what its order asks for. Returns whether there is news of the body.
    #[inline]
    pub(super) fn write(&self, motion: Option<&Motion>, delta: f32) -> bool {
        let mut body = self.body.borrow_mut();
        let Some(body) = body.as_mut().filter(|_| self.has_stayed()) else {
            return false;
        };
        self.explain_ledge();
        if self.has_body_work.get() {
            self.do_body_work(body, motion, delta);
            self.has_body_work.set(self.has_body_work_left());
            return !self.drive.news.borrow().is_empty();
        }
        let Some(motion) = motion.filter(|_| self.move_parent.get()) else {
            return false;
        };
        if self.glide(body, motion, delta) {
            return false;
        }
        body.place(motion, delta);
        let encounter = (self.has_stayed()).then(|| body.slide(motion, || self.gait(), delta));
        let Some(encounter) = encounter.flatten() else {
            return false;
        };
        self.meet(body, encounter);
        true
    }

    /// Moves the body without physics, if it may and knows that nothing is in the way.
    #[inline]
    fn glide(&self, body: &mut Body<D>, motion: &Motion, delta: f32) -> bool {
        if !self.may_glide.get() || body.character().is_none() {
            return false;
        }
        let mut glide = self.drive.glide.get();
        let glides = glide.allows(body.position() + motion.velocity * delta, delta);
        self.drive.glide.set(glide);
        if glides {
            body.glide(motion, delta);
        }
        glides
    }

    /// Whether a push, a jump or the game has a say in how the body moves, which takes every tick.
    #[inline]
    pub(super) fn is_off_its_feet(&self) -> bool {
        let drive = &self.drive;
        self.has_body_work.get()
            && (self.is_taken_over()
                || drive.knockback.get().is_active()
                || drive.is_carried.get()
                || drive.crossing.borrow().is_under_way()
                || drive.passing.borrow().is_active())
    }

    fn gait(&self) -> Gait {
        Gait {
            ticks: self.step_ticks.get(),
            use_gravity: self.use_gravity.get(),
            step_height: self.body_settings.step_height.get() as f32,
            steps_down: true,
            launch: None,
        }
    }

    /// Whether the body is under gravity, and this mover's to move.
    fn falls(&self, body: &Body<D>) -> bool {
        self.move_parent.get() && self.use_gravity.get() && body.walker().is_some()
    }

    fn do_body_work(&self, body: &mut Body<D>, ordered: Option<&Motion>, delta: f32) {
        let still = self
            .core
            .borrow()
            .turning
            .motion(Vec3::ZERO, Vec2::ZERO, delta);
        let (mut motion, mut gait) = (ordered.copied().unwrap_or(still), self.gait());
        let is_crossing = self.cross_links(body, &mut motion, &mut gait, delta);
        if self.drive.is_handed_over.get() {
            self.drive.knockback.take();
            // The game's tween would press one who stands at the ladder's foot through the floor.
            self.pass_other_movers(body, &still, &gait, delta);
            return self.drive.velocity.set(Some(Vec3::ZERO));
        }
        self.aim_front(body, &mut motion, !is_crossing, delta);
        let is_pushed = self.add_push(body, &mut motion, &mut gait, delta);
        let is_changed = motion.velocity != ordered.map_or(Vec3::ZERO, |it| it.velocity);
        (self.drive.velocity).set((is_changed || is_crossing).then_some(motion.velocity));
        let stands = self.body_settings.idle_gravity.get() || self.core.borrow().order().is_some();
        let moves = self.move_parent.get()
            && (ordered.is_some() || is_pushed || is_crossing || (stands && self.falls(body)));
        let was_carried = self
            .drive
            .is_carried
            .replace(moves && (is_pushed || is_crossing));
        if was_carried
            && !moves
            && let Some(character) = body.character()
        {
            super::body::release(character);
        }
        self.flip(body, &motion);
        if !moves {
            motion.velocity = Vec3::ZERO;
        }
        if moves && self.has_stayed() {
            if is_pushed || is_crossing || self.is_off_its_feet() {
                self.drive.glide.take();
            } else if self.glide(body, &motion, delta) {
                return;
            }
        }
        if self.has_stayed() {
            body.place(&motion, delta);
        }
        if moves && self.has_stayed() {
            if is_crossing {
                self.pass_other_movers(body, &motion, &gait, delta);
            }
            // A jump tells of its own landing.
            let encounter = body.slide(&motion, || gait, delta);
            if let Some(encounter) = encounter.filter(|_| !is_crossing) {
                self.meet(body, encounter);
            }
        }
        if !is_crossing && self.has_stayed() {
            self.drive.passing.borrow_mut().end_where_apart(delta);
        }
    }

    fn has_body_work_left(&self) -> bool {
        let (drive, settings) = (&self.drive, &self.body_settings);
        settings.idle_gravity.get()
            || settings.always_turn.get()
            || settings.flips()
            || settings.widest_walk_angle().is_some()
            || self.face_target().is_some()
            || drive.is_handed_over.get()
            || drive.knockback.get().is_active()
            || drive.thrown_for.get().is_some()
            || drive.is_carried.get()
            || drive.velocity.get().is_some()
            || drive.crossing.borrow().is_under_way()
            || drive.passing.borrow().is_active()
    }

    fn meet(&self, body: &Body<D>, encounter: Encounter) {
        match encounter {
            Encounter::Landing => {
                self.drive.tell(News::Landed);
                // It may have come down anywhere.
                self.core.borrow_mut().motor.replan();
            }
            Encounter::Ledge(it) => self.get_over_ledge(body, it.height, it.point, it.outward),
        }
    }

    /// A navmesh that leads over a ledge has no link there, so the body hops up by itself, or
    /// else plans round it.
    fn get_over_ledge(&self, body: &Body<D>, height: f32, point: Vec3, outward: Vec2) {
        let is_on_navmesh = self.drive.jumpers.borrow().is_some();
        let Some((jumpers, walker)) = is_on_navmesh.then(|| self.jumpers(body)).flatten() else {
            return;
        };
        if !jumpers.jumper.allows_rise(height) {
            jumpers.learn_ledge(walker, point, outward);
            self.drive.refused_ledge.set(Some(height));
        } else if self.core.borrow().motor.is_held() {
            let launch = jumpers.jumper.launch_speed(height + HOP_CLEARANCE);
            walker.body.clone().set_velocity(Vector3::UP * launch);
            self.drive.tell(News::Jumped);
        }
    }

    /// The mesh shows a way that the body does not take, which would otherwise be a riddle.
    fn explain_ledge(&self) {
        let Some(height) = self.drive.refused_ledge.get() else {
            return;
        };
        let (status, waits_at_goal) = {
            let core = self.core.borrow();
            (core.status(), core.motor.waits_at_goal())
        };
        if waits_at_goal || matches!(status, Status::Arrived | Status::Idle) {
            self.drive.refused_ledge.take();
        } else if matches!(status, Status::Stuck | Status::NoPath)
            && !self.drive.has_told_of_ledge.replace(true)
        {
            self.base.warning(format!(
                "its navmesh leads over a ledge of {height:.2} m, which is more than its \
                 step_height. Raise step_height or jump_height, or bake the mesh with a smaller \
                 cell_height and agent_max_climb."
            ));
        }
    }

    /// Leaves no trace of a push or a jump on a body that leaves the tree.
    pub(super) fn leave_body(&self) {
        self.drive.passing.borrow_mut().end();
        self.drive.jumpers.take();
        self.drive.glide.take();
        self.drive.knockback.take();
        self.drive.thrown_for.take();
        self.drive.news.take();
        self.break_off_jump();
    }

    /// Runs scripts.
    pub(super) fn tell_body_news(&self) {
        for news in self.drive.news.take() {
            match news {
                _ if !self.has_stayed() => {}
                News::Jumped => self.base.emit("jumped", &[]),
                News::Landed => self.base.emit("landed", &[]),
                News::LinkReached(link) => {
                    let [from, to] = [link.from, link.to].map(|at| D::from_core(at).to_variant());
                    let node = scene::node_with(link.id).map(|node| node.to_variant());
                    (self.base).emit("link_reached", &[from, to, node.unwrap_or_default()]);
                }
            }
        }
    }
}
