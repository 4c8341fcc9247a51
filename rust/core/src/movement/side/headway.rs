//! Noticing that a walk gets nowhere, or that a jump fails again and again.

use glam::Vec2;

/// It has missed an edge this often before it counts as stuck.
const MOST_MISSES: u8 = 2;

#[derive(Default)]
pub(super) struct Headway {
    /// The farthest that it has come, and the side to which it was going.
    mark: Option<(f32, f32)>,
    /// The seconds since then, and since it last tried a hop.
    held_time: f32,
    hop_time: f32,
    is_held: bool,
    missed: Option<Missed>,
}

struct Missed {
    takeoff: Vec2,
    count: u8,
    seconds: f32,
}

impl Headway {
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    pub fn rest(&mut self) {
        (self.mark, self.held_time, self.hop_time) = (None, 0.0, 0.0);
        self.is_held = false;
    }

    pub fn forget_misses(&mut self) {
        self.missed = None;
    }

    /// Counts one tick of a walk toward `side`. Going `enough` farther than before is headway.
    pub fn walk(&mut self, x: f32, side: f32, enough: f32, is_held: bool, delta: f32) {
        let (mark, marked_side) = *self.mark.get_or_insert((x, side));
        // Turning round is no headway, but the way back counts from here.
        if side != marked_side {
            self.mark = Some((x, side));
        } else if (x - mark) * side > enough {
            (self.mark, self.held_time, self.hop_time) = (Some((x, side)), 0.0, 0.0);
        }
        self.is_held = is_held;
        self.hop_time += delta;
        self.wait(delta);
    }

    /// Counts a tick in which it gets no farther.
    pub fn wait(&mut self, delta: f32) {
        self.held_time += delta;
        self.missed.iter_mut().for_each(|it| it.seconds += delta);
    }

    /// Only an edge of the route is headway in itself.
    pub fn wait_in_air(&mut self, is_hop: bool, delta: f32) {
        self.wait(delta);
        self.is_held = false;
        if !is_hop {
            self.held_time = 0.0;
        }
    }

    /// Whether to try a hop now.
    pub fn take_hop(&mut self, patience: f32) -> bool {
        let is_due = self.is_held && self.hop_time > patience;
        if is_due {
            self.hop_time = 0.0;
        }
        is_due
    }

    pub fn end_edge(&mut self, takeoff: Vec2, has_made_it: bool) {
        self.rest();
        match &mut self.missed {
            Some(missed) if missed.takeoff == takeoff && has_made_it => self.missed = None,
            _ if has_made_it => {}
            Some(missed) if missed.takeoff == takeoff => {
                missed.count = missed.count.saturating_add(1);
            }
            _ => {
                self.missed = Some(Missed {
                    takeoff,
                    count: 1,
                    seconds: 0.0,
                });
            }
        }
    }

    /// Forgets a missed edge that its new route does not take.
    pub fn keep_miss_if(&mut self, is_on_route: impl FnOnce(Vec2) -> bool) {
        self.missed = self.missed.take().filter(|it| is_on_route(it.takeoff));
    }

    pub fn is_stuck(&self, stuck_time: f32) -> bool {
        let keeps_missing = |it: &Missed| it.count >= MOST_MISSES && it.seconds >= stuck_time;
        stuck_time > 0.0
            && (self.held_time >= stuck_time || self.missed.as_ref().is_some_and(keeps_missing))
    }
}
