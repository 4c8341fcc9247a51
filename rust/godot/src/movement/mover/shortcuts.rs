//! The work that a mover may leave out: ticks far from the players, and slides where there is room.

use std::rc::Rc;

use wits_core::base::Lod;
use wits_core::movement::{Crowd, Targets};

use super::Mover;
use super::body::{Body, Room};
use super::orders::locate;
use crate::scene::Dimension;

impl<D: Dimension> Mover<D> {
    /// Returns whether it takes no step in this tick.
    #[inline]
    pub(super) fn sits_out(&self, delta: f32, crowd: &mut Crowd, targets: &mut Targets) -> bool {
        let mut core = self.core.borrow_mut();
        if core.is_striding() && (!self.base.is_running() || self.is_off_its_feet()) {
            core.break_stride();
        }
        let sits_out = core.sits_out(delta, crowd, targets, locate::<D>);
        if sits_out {
            self.step_ticks.set(0.0);
        }
        sits_out
    }

    /// Call it after reading the body.
    #[inline]
    pub(super) fn begin_stride(&self, lod: Option<&Lod>, delta: f32) {
        let lod = lod.filter(|_| !self.is_off_its_feet());
        let stride =
            lod.and_then(|lod| Some(lod.stride_at(self.body.borrow().as_ref()?.position())));
        let seconds = self
            .core
            .borrow_mut()
            .begin_stride(stride.unwrap_or(1), delta);
        self.step_ticks.set(seconds / delta);
    }

    /// Call it after moving the body, which needs every tick while it falls or rides.
    #[inline]
    pub(super) fn keep_stride(&self) {
        let mut core = self.core.borrow_mut();
        if core.is_striding() && !(self.body.borrow().as_ref()).is_some_and(Body::can_wait) {
            core.break_stride();
        }
    }

    /// Call it after moving the body for `seconds`, so that physics knows its floor.
    #[inline]
    pub(super) fn look_for_room(
        &self,
        movers: &[Rc<Self>],
        room: &mut Room,
        crowd: &Crowd,
        seconds: f32,
    ) {
        // The body was read before this step, and the next may be a little longer.
        let ahead =
            |body: &Body<D>| body.position() + self.core.borrow().motor.velocity() * seconds * 2.2;
        // One who takes long steps would leave its room with each.
        let needs_look = |body: &Body<D>| {
            !self.core.borrow().is_striding() && self.drive.glide.get().needs_look(ahead(body))
        };
        if !self.may_glide.get()
            || !self.move_parent.get()
            || !self.body.borrow().as_ref().is_some_and(needs_look)
        {
            return;
        }
        let read = |body: &mut Body<D>| body.character().and_then(|_| body.read());
        let Some((world, position)) = self
            .world
            .get()
            .and_then(|world| Some((world, self.body.borrow_mut().as_mut().and_then(read)?)))
        else {
            return;
        };
        let steering = || {
            let steering = movers
                .iter()
                .filter(|it| it.core.borrow().motor.settings.keep_apart);
            steering
                .filter_map(|it| it.body.borrow().as_ref()?.rid())
                .collect()
        };
        let (core, body, mut glide) = (
            self.core.borrow(),
            self.body.borrow(),
            self.drive.glide.get(),
        );
        glide.look((position, &core.shape), (crowd, core.motor.id()), || {
            body.as_ref()
                .is_some_and(|body| room.is_around(body, (world, &core.shape), steering))
        });
        self.drive.glide.set(glide);
    }
}
