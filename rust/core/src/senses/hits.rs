//! The rules of being hit.

use glam::Vec3;

use super::Id;

/// The unit vector from `victim` toward the attacker or, failing that, toward the point of
/// impact. Zero when neither gives a direction.
pub fn hit_direction(victim: Vec3, attacker: Option<Vec3>, impact: Vec3) -> Vec3 {
    let mut places = attacker.into_iter().chain([impact]);
    let direction = places.find_map(|place| (place - victim).try_normalize());
    direction.unwrap_or_default()
}

/// The time after a hit in which further hits are ignored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Invulnerability {
    remaining: f64,
}

impl Invulnerability {
    pub fn is_active(&self) -> bool {
        // A sum of ticks falls a hair short of the window that it should equal.
        self.remaining > 1e-6
    }

    /// Whether a hit counts. One that does opens a window of `seconds`.
    pub fn admit(&mut self, seconds: f64) -> bool {
        let admitted = !self.is_active();
        if admitted {
            self.remaining = seconds;
        }
        admitted
    }

    pub fn advance(&mut self, delta: f64) {
        self.remaining -= delta;
    }
}

/// Whom one swing has struck, and when.
#[derive(Debug, Default)]
pub struct Swing {
    now: f64,
    struck: std::collections::BTreeMap<Id, f64>,
}

impl Swing {
    /// Lets time pass. Those who were struck `repeat_interval` ago may be struck again, unless it is 0.
    pub fn advance(&mut self, delta: f64, repeat_interval: f64) {
        self.now += delta;
        if repeat_interval > 0.0 {
            (self.struck).retain(|_, at| self.now - *at < repeat_interval - 1e-6);
        }
    }

    pub fn has_struck(&self, victim: Id) -> bool {
        self.struck.contains_key(&victim)
    }

    /// Returns false for a victim who may not be struck again yet.
    pub fn strike(&mut self, victim: Id) -> bool {
        !self.has_struck(victim) && self.struck.insert(victim, self.now).is_none()
    }

    /// Takes back a strike that did not count.
    pub fn spare(&mut self, victim: Id) {
        self.struck.remove(&victim);
    }
}
