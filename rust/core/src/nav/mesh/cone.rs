//! What can be seen from a point of a mesh, as seen from above.

use glam::Vec2;

/// The sine of the narrowest cone that is followed.
const NARROWEST: f32 = 1e-6;

/// The directions between `right` and `left`. With both zero, it is all directions.
#[derive(Clone, Copy, Default)]
pub(super) struct Cone {
    right: Vec2,
    left: Vec2,
}

impl Cone {
    #[inline]
    pub fn holds(&self, way: Vec2, tolerance: f32) -> bool {
        (self.right.perp_dot(way) >= -tolerance) & (self.left.perp_dot(way) <= tolerance)
    }

    /// Whether a corner hides anything from one who comes to it along `way`.
    #[inline]
    pub fn may_turn(walls: Option<[Vec2; 2]>, way: Vec2, tolerance: f32) -> bool {
        walls.is_none_or(|walls| {
            let [a, b] = walls.map(|wall| way.perp_dot(wall));
            a.min(b) >= -tolerance || a.max(b) <= tolerance
        })
    }

    /// What a corner hides from one who comes to it along `way`, or `None` if that is unclear.
    pub fn behind(walls: Option<[Vec2; 2]>, way: Vec2) -> Option<Self> {
        let ([a, b], way) = (walls?, way.try_normalize()?);
        let nearer = if way.dot(a) > way.dot(b) { a } else { b };
        let side = way.perp_dot(a + b);
        (side.abs() > 1e-3).then_some(match side > 0.0 {
            true => Self {
                right: way,
                left: nearer,
            },
            false => Self {
                right: nearer,
                left: way,
            },
        })
    }

    /// A quick test that rules out most of the portals that [`Self::through`] would.
    #[inline]
    pub fn may_pass(&self, [right, left]: [Vec2; 2]) -> bool {
        (right.perp_dot(left) > 0.0)
            & ((self.right.perp_dot(left) >= 0.0) | (self.right.perp_dot(right) >= 0.0))
            & ((self.left.perp_dot(right) <= 0.0) | (self.left.perp_dot(left) <= 0.0))
    }

    /// What is left of it behind a portal, and the part of the portal that it passes through.
    #[inline]
    pub fn through(&self, [right, left]: [Vec2; 2], tolerance: f32) -> Option<(Self, [Vec2; 2])> {
        // Rounding decides which way a portal faces that is seen edge on, and could lead a cone in
        // a circle. Whatever lies behind it is also seen through another.
        let distance = (right.abs() + left.abs()).max_element();
        if right.perp_dot(left) <= distance * tolerance * 0.2 {
            return None;
        }
        let (mut cone, mut ends) = (*self, [right, left]);
        let mut is_cut = [false; 2];
        // Each side of the cone cuts off what lies beyond its line.
        for (side, inward) in [self.right.perp(), -self.left.perp()]
            .into_iter()
            .enumerate()
        {
            let [a, b] = ends.map(|end| inward.dot(end));
            if a.min(b) >= 0.0 {
                continue;
            } else if a.max(b) <= 0.0 {
                return None;
            }
            let outer = usize::from(b < 0.0);
            ends[outer] = ends[0] + (ends[1] - ends[0]) * (a / (a - b));
            is_cut[side] = outer == side;
        }
        // A side that stays keeps its direction, so rounding does not add up along the way.
        cone.right = if is_cut[0] {
            self.right
        } else {
            ends[0].normalize()
        };
        cone.left = if is_cut[1] {
            self.left
        } else {
            ends[1].normalize()
        };
        (cone.right.perp_dot(cone.left) > NARROWEST && ends[0] != ends[1]).then_some((cone, ends))
    }
}

/// Visits the index of each item that is chosen. It tests them all first, because the processor
/// cannot foresee which lie in a cone, and a branch for each would cost more than the tests.
#[inline]
pub(super) fn for_each_chosen<T>(
    items: &[T],
    is_chosen: impl Fn(&T) -> bool,
    mut visit: impl FnMut(usize),
) {
    for (chunk, first) in items.chunks(32).zip((0..).step_by(32)) {
        let mut bits =
            (chunk.iter().rev()).fold(0, |bits, it| bits << 1 | u32::from(is_chosen(it)));
        while bits != 0 {
            visit(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
