//! The least that the rest of a way can cost, which steers a search toward its goal.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::search::Terms;
use super::surface::{Place, distance_to_origin};

pub(super) struct Estimate {
    /// A search for several goals spreads evenly.
    goal: Option<Vec3>,
    least_travel_cost: f32,
    least_shortcut_cost: f32,
}

impl Estimate {
    pub fn new(terms: &Terms, goals: &[Place]) -> Self {
        Self {
            goal: (goals.len() == 1).then(|| goals[0].point),
            least_travel_cost: terms.least_travel_cost,
            least_shortcut_cost: terms.least_shortcut_cost,
        }
    }

    #[inline]
    pub fn from(&self, point: Vec3) -> f32 {
        (self.goal).map_or(0.0, |goal| self.least_cost_of(goal.distance(point)))
    }

    #[inline]
    fn least_cost_of(&self, distance: f32) -> f32 {
        (distance * self.least_travel_cost).min(self.least_shortcut_cost)
    }

    /// The least that a way from `eye` to a goal costs, if it passes between `ends`.
    #[inline]
    pub fn through(&self, eye: Vec3, ends: [Vec2; 2], travel: f32) -> f32 {
        let Some(goal) = self.goal else {
            return distance_to_origin(ends) * travel;
        };
        let ([right, left], way) = (ends, goal - eye);
        let (mut goal, across) = (way.xz(), left - right);
        let side = across.perp_dot(goal - right);
        if side > 0.0 {
            // A way that comes back through the portal is as long as one to the goal's mirror image.
            goal -= across.perp() * (2.0 * side / across.length_squared());
        }
        let flat = if right.perp_dot(goal) < 0.0 {
            right.length() + right.distance(goal)
        } else if left.perp_dot(goal) > 0.0 {
            left.length() + left.distance(goal)
        } else {
            goal.length()
        };
        let least = self.least_cost_of((flat * flat + way.y * way.y).sqrt());
        match travel - self.least_travel_cost {
            extra if extra > 0.0 => least + extra * distance_to_origin(ends),
            _ => least,
        }
    }
}

/// About where the cheapest way between two points crosses a gate. Each comes with the cost of a
/// unit of length on its side.
pub(super) fn best_crossing([right, left]: [Vec3; 2], sides: [(Vec3, f32); 2]) -> Vec3 {
    let across = (left - right).xz();
    let [(a, a_off), (b, b_off)] = sides.map(|(point, _)| {
        let way = (point - right).xz();
        (across.dot(way), across.perp_dot(way).abs())
    });
    let (a_pull, b_pull) = (sides[0].1 * b_off, sides[1].1 * a_off);
    let share = (a * a_pull + b * b_pull) / ((a_pull + b_pull) * across.length_squared());
    right
        + (left - right)
            * if share.is_nan() {
                0.5
            } else {
                share.clamp(0.0, 1.0)
            }
}
