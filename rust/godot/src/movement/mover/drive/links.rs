//! Taking the body across the links of its route, or handing it to the game for them.

use glam::{Vec3, Vec3Swizzles};
use wits_core::movement::{Link, Motion};
use wits_core::nav::passage::{self, Flight, FlightMove, FlightOutcome, Passage, Probe};

use super::News;
use crate::movement::mover::Mover;
use crate::movement::mover::body::{Body, Gait, LevelProbe};
use crate::scene::Dimension;

/// A body that is this much farther from its last place than it can have flown was put there.
const TELEPORT_DISTANCE: f32 = 1.0;

#[derive(Default)]
pub(super) enum Crossing {
    #[default]
    None,
    /// The game has had the body since it stood at this place.
    HandedOver(Link, Vec3),
    /// The motor takes it straight across.
    Straight(Link),
    Jump(Box<Jumping>),
}

pub(super) struct Jumping {
    link: Link,
    flight: Flight,
    last_feet: Vec3,
}

impl Crossing {
    pub fn is_under_way(&self) -> bool {
        !matches!(self, Self::None)
    }

    pub fn has_the_body(&self) -> bool {
        matches!(self, Self::HandedOver(..) | Self::Jump(_))
    }
}

impl<D: Dimension> Mover<D> {
    pub(in crate::movement::mover) fn finish_link(&self) {
        self.drive.is_handed_over.set(false);
    }

    pub(super) fn break_off_jump(&self) {
        let mut crossing = self.drive.crossing.borrow_mut();
        if matches!(*crossing, Crossing::Jump(_)) {
            *crossing = Crossing::None;
            self.core.borrow_mut().motor.end_link(false);
        }
    }

    /// Returns whether a jump has set `motion` and `gait`.
    pub(super) fn cross_links(
        &self,
        body: &Body<D>,
        motion: &mut Motion,
        gait: &mut Gait,
        delta: f32,
    ) -> bool {
        if self.drive.knockback.get().is_active() || self.is_thrown() {
            self.break_off_jump();
        }
        let link = self.core.borrow().motor.route().link();
        let next = match (self.drive.crossing.take(), link) {
            (Crossing::HandedOver(..), None) => {
                self.finish_link();
                Crossing::None
            }
            (same @ Crossing::HandedOver(..), _) if self.drive.is_handed_over.get() => same,
            (Crossing::HandedOver(link, place), _) => {
                match place.distance(body.position()) < self.radius() * 0.5 {
                    true => self.set_out(body, link, motion),
                    false => self.give_up_link(motion),
                }
            }
            (Crossing::Straight(old), Some(link)) if old == link => Crossing::Straight(link),
            (Crossing::Jump(jumping), link) if link.is_some() || jumping.flight.is_in_air() => {
                Crossing::Jump(jumping)
            }
            (Crossing::Jump(_), _) => Crossing::None,
            (_, Some(link)) => self.reach_link(body, link, motion),
            (_, None) => Crossing::None,
        };
        let next = match next {
            Crossing::Jump(jumping) => self.jump(body, jumping, motion, gait, delta),
            other => other,
        };
        let is_jumping = matches!(next, Crossing::Jump(_));
        self.drive.crossing.replace(next);
        is_jumping
    }

    fn give_up_link(&self, motion: &mut Motion) -> Crossing {
        motion.velocity = Vec3::ZERO;
        self.core.borrow_mut().motor.end_link(false);
        Crossing::None
    }

    fn reach_link(&self, body: &Body<D>, link: Link, motion: &mut Motion) -> Crossing {
        if self.drive.knockback.get().is_active() || (self.falls(body) && body.is_in_air()) {
            motion.velocity = Vec3::ZERO;
            return Crossing::None;
        }
        let is_placed = link.id != Link::FOUND;
        let crossing = match is_placed && self.has_link_handler() {
            true => {
                self.drive.is_handed_over.set(true);
                self.release_body();
                Crossing::HandedOver(link, body.position())
            }
            false => self.set_out(body, link, motion),
        };
        if is_placed && crossing.is_under_way() {
            let [from, to] = [link.from, link.to].map(|end| self.standing_at(body, end));
            self.drive
                .tell(News::LinkReached(Link { from, to, ..link }));
        }
        crossing
    }

    /// Where the origin is when the body stands near `place`. A mesh's heights are too rough for a
    /// script to put the body there.
    fn standing_at(&self, body: &Body<D>, place: Vec3) -> Vec3 {
        const REACH: f32 = 0.75;
        let lift = body.position().y - feet_of(body).y;
        let walker = body.walker().filter(|_| self.falls(body));
        let probe = walker.and_then(|it| LevelProbe::new(&it.body, it.shape));
        let above = place + Vec3::Y * (REACH - lift);
        let floor = probe.and_then(|mut probe| probe.floor(above, REACH * 2.0));
        floor.map_or(place, |floor| place.with_y(floor.height + lift))
    }

    /// Whether the game takes the body across. If no script would hear of it, it would wait for ever.
    fn has_link_handler(&self) -> bool {
        if !self.body_settings.hands_over_links() {
            return false;
        }
        let node = self.base.node();
        let is_heard =
            node.is_some_and(|it| !it.get_signal_connection_list("link_reached").is_empty());
        if !is_heard {
            self.base.warning(
                "link_mode is Manual, but nothing is connected to link_reached, so it crosses by \
                 itself. Connect the signal, and call finish_link() when the parent is across.",
            );
        }
        is_heard
    }

    /// It looks at the link again, since the level may have changed, or the player may be in the way.
    fn set_out(&self, body: &Body<D>, link: Link, motion: &mut Motion) -> Crossing {
        let Some((jumpers, walker)) = self.jumpers(body) else {
            return Crossing::Straight(link);
        };
        let Some(mut probe) = LevelProbe::new(&walker.body, walker.shape) else {
            return Crossing::Straight(link);
        };
        probe.meets_loose_bodies = true;
        let feet = feet_of(body);
        // A route is at about the height of the origin, and its link begins about here.
        let ends = [link.from, link.to].map(|end| end + Vec3::Y * (feet.y - link.from.y));
        let ends = [ends[0], ends[1] + Vec3::Y * 0.1];
        match passage::find(&jumpers.jumper, &mut probe, ends, link.id != Link::FOUND) {
            Some(Passage::Walk) => Crossing::Straight(link),
            Some(Passage::Jump(jump)) => Crossing::Jump(Box::new(Jumping {
                link,
                flight: Flight::new(jump, link.to, jumpers.jumper.gravity),
                last_feet: feet,
            })),
            None => {
                (jumpers.answers.borrow_mut()).refuse([link.from, link.to], false, jumpers.now());
                self.give_up_link(motion)
            }
        }
    }

    fn jump(
        &self,
        body: &Body<D>,
        mut jumping: Box<Jumping>,
        motion: &mut Motion,
        gait: &mut Gait,
        delta: f32,
    ) -> Crossing {
        let Some((jumpers, walker)) = self.jumpers(body) else {
            return self.give_up_link(motion);
        };
        let (feet, jumper) = (feet_of(body), jumpers.jumper);
        let Jumping {
            link,
            flight,
            last_feet,
        } = &mut *jumping;
        let flown =
            (walker.body.get_real_velocity().length() + jumper.speed) * jumper.delta.max(delta);
        if feet.distance(std::mem::replace(last_feet, feet)) > flown + TELEPORT_DISTANCE {
            return self.give_up_link(motion);
        }
        let (was_in_air, is_on_floor) = (flight.is_in_air(), walker.body.is_on_floor());
        let speed = self.core.borrow().motor.settings.speed;
        let step = flight.step(feet, is_on_floor, speed, delta);
        if was_in_air && !flight.is_in_air() {
            self.drive.tell(News::Landed);
        }
        let velocity = match step {
            FlightMove::Walk(velocity) => velocity,
            FlightMove::Fly(velocity) => {
                gait.steps_down = false;
                velocity
            }
            FlightMove::Launch(velocity) => {
                // `Engine.time_scale` changes the length of a tick, and with it the arc.
                gait.launch = Some(velocity.y + jumper.gravity * (jumper.delta - delta) / 2.0);
                self.drive.tell(News::Jumped);
                velocity.with_y(0.0)
            }
            FlightMove::End(FlightOutcome::Crossed) => {
                let mut core = self.core.borrow_mut();
                core.motor.end_link(true);
                // It walks on, where a tick of standing would show in its animation.
                let onward = core
                    .motor
                    .route()
                    .points()
                    .next()
                    .filter(|_| core.order().is_some());
                let way = onward.map_or(Vec3::ZERO, |point| (point - feet).with_y(0.0));
                motion.velocity = (way / delta).clamp_length_max(speed);
                return Crossing::None;
            }
            FlightMove::End(outcome) => {
                let was_tried = outcome == FlightOutcome::Missed;
                (jumpers.answers.borrow_mut()).refuse(
                    [link.from, link.to],
                    was_tried,
                    jumpers.now(),
                );
                if was_tried && is_on_floor {
                    self.drive.tell(News::Landed);
                }
                return self.give_up_link(motion);
            }
        };
        let facing = (flight.jump.landing - flight.jump.takeoff).xz();
        *motion = self.core.borrow().turning.motion(velocity, facing, delta);
        Crossing::Jump(jumping)
    }
}

fn feet_of<D: Dimension>(body: &Body<D>) -> Vec3 {
    let below = body.walker().map_or(0.0, |walker| walker.shape.feet());
    body.position() + body.offset() + Vec3::Y * below
}
