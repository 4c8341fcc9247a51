//! What tasks and squads lay over a mover for a while: other settings, and a background order.

use glam::Vec3;

use super::orders::REPEAT_TIME;
use super::{Mover, Order};
use crate::movement::{Settings, Status};

/// What to turn to, whichever way it walks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaceTarget {
    Point(Vec3),
    /// The host's id of a node.
    Node(i64),
}

/// Of several, the speed scales multiply, and the latest stop distance and facing win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overrides {
    pub stop_distance: Option<f32>,
    pub speed_scale: f32,
    /// It stands as under [`Order::Hold`], and its order waits.
    pub stand_still: bool,
    pub face: Option<FaceTarget>,
}

impl Default for Overrides {
    fn default() -> Self {
        Self {
            stop_distance: None,
            speed_scale: 1.0,
            stand_still: false,
            face: None,
        }
    }
}

impl Overrides {
    fn under(self, later: Self) -> Self {
        Self {
            stop_distance: later.stop_distance.or(self.stop_distance),
            speed_scale: self.speed_scale * later.speed_scale,
            stand_still: self.stand_still || later.stand_still,
            face: later.face.or(self.face),
        }
    }
}

/// Only a mover that a task or a squad has touched has one.
pub(super) struct Overlay<F> {
    /// The user's own settings.
    settings: Settings,
    by_owner: Vec<(i64, Overrides)>,
    combined: Overrides,
    background: Option<(Order<F>, Overrides)>,
    is_in_background: bool,
    is_passing: bool,
}

impl<F: Clone + PartialEq> Mover<F> {
    /// Takes the user's settings. The motor gets them with the overrides applied.
    pub fn set_settings(&mut self, settings: Settings) {
        self.motor.settings = settings;
        if let Some(overlay) = &mut self.overlay {
            overlay.settings = settings;
            self.apply_overrides();
        }
    }

    /// Sets the overrides of one `owner`, or with `None` takes them back.
    pub fn set_overrides(&mut self, owner: i64, overrides: Option<Overrides>) {
        let list = &mut self.overlay().by_owner;
        match (list.iter_mut().find(|it| it.0 == owner), overrides) {
            (Some(old), Some(new)) => old.1 = new,
            (None, Some(new)) => list.push((owner, new)),
            (_, None) => list.retain(|it| it.0 != owner),
        }
        self.apply_overrides();
    }

    /// What a task or a squad wants it to face.
    pub fn face_override(&self) -> Option<FaceTarget> {
        self.overlay.as_ref()?.combined.face
    }

    /// Sets the order that it carries out whenever it has none of its own, and the overrides that
    /// hold meanwhile. A point that takes the place of a point only moves the goal.
    pub fn set_background(&mut self, background: Option<(Order<F>, Overrides)>) {
        let old = std::mem::replace(&mut self.overlay().background, background.clone());
        match (old.map(|it| it.0), background.map(|it| it.0)) {
            (old, new) if old == new || !self.is_in_background() => {}
            (Some(Order::Point(_)), Some(Order::Point(point))) => drop(self.redirect(point)),
            (_, Some(order)) => self.carry_out(order),
            // The next tick ends it, since only then can the host release the body.
            (_, None) => self.carry_out(Order::Hold),
        }
        self.apply_overrides();
    }

    /// Tells that the background's point is only on the way, so that its end is not signalled.
    pub fn set_passing(&mut self, is_passing: bool) {
        self.overlay().is_passing = is_passing;
    }

    pub(super) fn is_passing(&self) -> bool {
        self.is_in_background() && self.overlay.as_ref().is_some_and(|it| it.is_passing)
    }

    /// Whether it carries out an order of its own, or stands for a task.
    pub fn is_busy(&self) -> bool {
        self.stands_still() || self.own_order().is_some()
    }

    /// Whether it stands because of its own [`Order::Hold`].
    pub fn is_holding(&self) -> bool {
        self.own_order() == Some(&Order::Hold)
    }

    /// Whether its status is about the background order.
    pub fn is_in_background(&self) -> bool {
        !self.is_own && self.overlay.as_ref().is_some_and(|it| it.is_in_background)
    }

    /// Whether it has an order, will have one when its tick begins, or may have to make way.
    pub fn has_work(&self) -> bool {
        self.order.is_some() || self.is_led() || self.motor.may_make_way()
    }

    pub(super) fn stands_still(&self) -> bool {
        (self.overlay.as_ref()).is_some_and(|it| it.combined.stand_still)
    }

    /// Whether it has something to do without an order of its own.
    pub(super) fn is_led(&self) -> bool {
        self.stands_still() || (self.overlay.as_ref()).is_some_and(|it| it.background.is_some())
    }

    pub(super) fn restart_background(&mut self) {
        if let Some(overlay) = &mut self.overlay {
            overlay.is_in_background = false;
            self.apply_overrides();
        }
    }

    /// Lets the background order, or standing still, take over when its own order has ended.
    #[cold]
    pub(super) fn choose_order(&mut self) {
        let has_ended = match self.order {
            Some(Order::Point(_)) => self.is_finished(),
            Some(_) => self.motor.status() == Status::TargetLost,
            None => true,
        };
        // A script that gives its order on every tick has not let go.
        if self.is_own && (!has_ended || self.order_age <= REPEAT_TIME) {
            return;
        }
        let (stands_still, is_in_background) = (self.stands_still(), self.is_in_background());
        let order = match self.overlay().background.clone() {
            // An own order that waits for a way must outlast a task that only stands.
            _ if stands_still && self.order.is_some() && !is_in_background => return,
            _ if stands_still => Order::Hold,
            Some((order, _)) if !is_in_background => order,
            _ => return,
        };
        (self.is_own, self.last_order, self.is_unanswered) = (false, None, false);
        self.overlay().is_in_background = !stands_still;
        self.carry_out(order);
    }

    pub(super) fn apply_overrides(&mut self) {
        let is_in_background = self.is_in_background();
        let Some(overlay) = &mut self.overlay else {
            return;
        };
        let background = overlay.background.as_ref().filter(|_| is_in_background);
        let lowest = background.map(|it| it.1).unwrap_or_default();
        let all = (overlay.by_owner.iter()).fold(lowest, |all, it| all.under(it.1));
        overlay.combined = all;
        self.motor.settings.speed = overlay.settings.speed * all.speed_scale;
        self.motor.settings.stop_distance =
            all.stop_distance.unwrap_or(overlay.settings.stop_distance);
    }

    fn overlay(&mut self) -> &mut Overlay<F> {
        self.overlay.get_or_insert_with(|| {
            Box::new(Overlay {
                settings: self.motor.settings,
                by_owner: Vec::new(),
                combined: Overrides::default(),
                background: None,
                is_in_background: false,
                is_passing: false,
            })
        })
    }
}
