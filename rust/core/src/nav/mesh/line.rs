//! Following a straight line from polygon to polygon.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::hops::Hop;
use super::surface::{Place, Portal, Surface};

/// A line comes back to a polygon only where it passes a vertex, so it need not remember all.
const REMEMBERED: usize = 48;

struct Visit {
    polygon: u32,
    entry: Vec3,
    before: usize,
}

impl Surface {
    /// Whether a straight walk within one zone leads from one place to the other.
    pub(super) fn is_clear(&self, from: Place, to: Place) -> bool {
        from.polygon == to.polygon || self.crossings(from, to, |_| {})
    }

    pub(super) fn is_clear_across_zones(&self, from: Place, to: Place) -> bool {
        self.follow::<true>(from, to, |_| {})
    }

    /// Like [`Self::is_clear`]. It visits the points where the walk changes polygon, the last first.
    pub(super) fn crossings(&self, from: Place, to: Place, visit: impl FnMut(Vec3)) -> bool {
        self.follow::<false>(from, to, visit)
    }

    fn follow<const PASSES_GATES: bool>(
        &self,
        from: Place,
        to: Place,
        mut visit: impl FnMut(Vec3),
    ) -> bool {
        let way = (to.point - from.point).xz();
        let line = Line {
            start: from.point.xz(),
            direction: way.normalize_or(Vec2::X),
            length: way.length(),
            tolerance: self.tolerance * 2.0,
        };
        let mut visits: SmallVec<[Visit; 32]> = smallvec![Visit {
            polygon: from.polygon,
            entry: from.point,
            before: 0,
        }];
        let mut next = 0;
        while next < visits.len().min(self.polygons.len() * 2) {
            if visits[next].polygon == to.polygon {
                while next > 0 {
                    visit(visits[next].entry);
                    next = visits[next].before;
                }
                return true;
            }
            let polygon = visits[next].polygon;
            let gates = match PASSES_GATES {
                true => self.gates.by_polygon.of(polygon),
                false => &[],
            };
            let portals = self.portals.of(polygon).iter().copied();
            for portal in portals.chain(gates.iter().filter_map(Hop::portal)) {
                if let Some(entry) = line.meets(&portal)
                    && !(visits.iter().rev().take(REMEMBERED)).any(|it| it.polygon == portal.to)
                {
                    visits.push(Visit {
                        polygon: portal.to,
                        entry,
                        before: next,
                    });
                }
            }
            next += 1;
        }
        false
    }
}

struct Line {
    start: Vec2,
    direction: Vec2,
    length: f32,
    tolerance: f32,
}

impl Line {
    #[inline]
    fn meets(&self, portal: &Portal) -> Option<Vec3> {
        let ends = [portal.right, portal.left].map(|end| end.xz() - self.start);
        let [a, b] = ends.map(|end| self.direction.perp_dot(end));
        if a.min(b) > self.tolerance || a.max(b) < -self.tolerance {
            return None;
        }
        // A portal that runs along the line touches it over a stretch.
        let shares = match (a - b).abs() > f32::MIN_POSITIVE {
            true => {
                [a - self.tolerance, a + self.tolerance].map(|it| (it / (a - b)).clamp(0.0, 1.0))
            }
            false => [0.0, 1.0],
        };
        let along = shares.map(|share| self.direction.dot(ends[0].lerp(ends[1], share)));
        let (first, last) = (along[0].min(along[1]), along[0].max(along[1]));
        (last >= -self.tolerance && first <= self.length + self.tolerance).then(|| {
            portal
                .right
                .lerp(portal.left, shares[0].midpoint(shares[1]))
        })
    }
}
