//! Convex polygons: their hulls, their sums and their cuts.

use std::f32::consts::TAU;

use glam::Vec2;

/// A circle has a corner every 7.5 degrees, so that one of its sides ends at the usual steepest
/// floor of 45.
const CIRCLE_CORNERS: u8 = 48;

/// The corners of a circle.
pub fn round_corners(center: Vec2, radius: f32) -> impl Iterator<Item = Vec2> {
    let angle = |index| TAU * f32::from(index) / f32::from(CIRCLE_CORNERS);
    (0..CIRCLE_CORNERS).map(move |index| center + Vec2::from_angle(angle(index)) * radius)
}

/// The hull of some points, as its top and its bottom. Both run from left to right.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Convex {
    pub top: Vec<Vec2>,
    pub bottom: Vec<Vec2>,
}

impl Convex {
    /// `None` without a finite point.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let mut points = Vec::from_iter(points.into_iter().filter(|at| at.is_finite()));
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        (!points.is_empty()).then(|| Self {
            top: chain(&points, 1.0),
            bottom: chain(&points, -1.0),
        })
    }

    pub fn left(&self) -> f32 {
        self.top[0].x
    }

    pub fn right(&self) -> f32 {
        self.top[self.top.len() - 1].x
    }

    /// Makes this the set of all sums of a point of `a` and a point of `b`.
    pub fn set_to_sum(&mut self, a: &Self, b: &Self) {
        add_chains(&a.top, &b.top, 1.0, &mut self.top);
        add_chains(&a.bottom, &b.bottom, -1.0, &mut self.bottom);
    }

    /// The part between two upright lines.
    pub fn between(&self, left: f32, right: f32) -> Option<Self> {
        let (left, right) = (left.max(self.left()), right.min(self.right()));
        let cut = |chain: &[Vec2]| {
            let end = |x| Vec2::new(x, Cursor::new(chain).at(x).0);
            let inside = chain
                .iter()
                .copied()
                .filter(|it| left < it.x && it.x < right);
            let last = (right > left).then(|| end(right));
            Vec::from_iter([end(left)].into_iter().chain(inside).chain(last))
        };
        let is_upright_line = self.left() == self.right();
        (left < right || (is_upright_line && left == right)).then(|| Self {
            top: cut(&self.top),
            bottom: cut(&self.bottom),
        })
    }
}

/// Reads a chain at places that go from left to right.
pub struct Cursor<'a>(&'a [Vec2]);

impl<'a> Cursor<'a> {
    pub fn new(chain: &'a [Vec2]) -> Self {
        Self(chain)
    }

    /// The chain's height and its slope.
    #[inline]
    pub fn at(&mut self, x: f32) -> (f32, f32) {
        while self.0.len() > 2 && self.0[1].x < x {
            self.0 = &self.0[1..];
        }
        match *self.0 {
            [a, b, ..] if b.x > a.x => {
                let slope = (b.y - a.y) / (b.x - a.x);
                (a.y + slope * (x.clamp(a.x, b.x) - a.x), slope)
            }
            _ => (self.0[0].y, f32::INFINITY),
        }
    }
}

/// The top of sorted points for a `sign` of 1, and their bottom for -1.
fn chain(sorted: &[Vec2], sign: f32) -> Vec<Vec2> {
    let mut chain = Vec::<Vec2>::new();
    for &point in sorted {
        if chain
            .last()
            .is_some_and(|it| it.x == point.x && (point.y - it.y) * sign >= 0.0)
        {
            continue;
        }
        chain.pop_if(|last| last.x == point.x);
        while matches!(chain[..], [.., a, b] if (b - a).perp_dot(point - b) * sign <= 0.0) {
            chain.pop();
        }
        chain.push(point);
    }
    chain
}

fn add_chains(mut a: &[Vec2], mut b: &[Vec2], sign: f32, sum: &mut Vec<Vec2>) {
    sum.clear();
    loop {
        sum.push(a[0] + b[0]);
        match (a, b) {
            ([a0, a1, ..], [b0, b1, ..]) if (*a1 - *a0).perp_dot(*b1 - *b0) * sign < 0.0 => {
                b = &b[1..];
            }
            ([_, _, ..], _) => a = &a[1..],
            (_, [_, _, ..]) => b = &b[1..],
            _ => return,
        }
    }
}
