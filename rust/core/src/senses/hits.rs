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

/// Whom one swing has struck.
#[derive(Debug, Default)]
pub struct Swing {
    struck: std::collections::BTreeSet<Id>,
}

impl Swing {
    /// True the first time for each victim.
    pub fn strike(&mut self, victim: Id) -> bool {
        self.struck.insert(victim)
    }
}
