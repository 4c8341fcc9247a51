//! The order in which a patrol visits the points of its route.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Loop,
    PingPong,
    Once,
    Random,
}

/// The point that a patrol is heading for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heading {
    pub point: usize,
    pub is_returning: bool,
}

impl Heading {
    /// The next of `count` points, or `None` at the end of the route. `random` is from 0 to 1.
    pub fn next(self, order: Order, count: usize, random: impl FnOnce() -> f64) -> Option<Self> {
        let last = count.checked_sub(1)?;
        let at = self.point.min(last);
        let is_returning = order == Order::PingPong && at > 0 && (self.is_returning || at == last);
        let point = match order {
            Order::Once if at == last => return None,
            Order::Random => (at + 1 + (random() * last as f64) as usize) % count,
            _ if is_returning => at - 1,
            _ => (at + 1) % count,
        };
        Some(Self {
            point,
            is_returning,
        })
    }
}

/// Spreads two numbers from 0 to 1 evenly over a disc.
pub fn point_in_disc(radius: f32, [turn, out]: [f64; 2]) -> Vec2 {
    Vec2::from_angle(turn as f32 * std::f32::consts::TAU) * radius * (out as f32).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn visits(order: Order, count: usize) -> Vec<usize> {
        let mut random = fastrand::Rng::with_seed(14);
        let next = |at: &Heading| at.next(order, count, || random.f64());
        let headings = std::iter::successors(Some(Heading::default()), next);
        headings.take(7).map(|it| it.point).collect()
    }

    #[test]
    fn each_order_visits_the_points_in_its_own_way() {
        assert_eq!(visits(Order::Loop, 3), [0, 1, 2, 0, 1, 2, 0]);
        assert_eq!(visits(Order::PingPong, 3), [0, 1, 2, 1, 0, 1, 2]);
        assert_eq!(visits(Order::Once, 3), [0, 1, 2]);
        assert!(visits(Order::Random, 3).windows(2).all(|it| it[0] != it[1]));
        for order in [Order::Loop, Order::PingPong, Order::Random] {
            assert_eq!(visits(order, 1), [0; 7]);
        }
    }
}
