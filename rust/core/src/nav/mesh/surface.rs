//! Convex polygons, and how they are joined.
//!
//! Everything is seen from above, as `(x, z)`. A polygon lies to the left of its edges, where left
//! is the side on which `perp_dot` is positive.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::Costs;
use super::hops::Hops;
use super::squares::Squares;
use super::tree::{Bounds, Tree};

pub(super) const NONE: u32 = u32::MAX;

/// Height counts half in the search for the nearest point. Otherwise a body whose origin is its
/// middle would be nearer to a ledge beside it than to its own floor.
pub(super) const PREFER_BELOW: Vec3 = Vec3::new(1.0, 0.5, 1.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub point: Vec3,
    pub polygon: u32,
}

/// A list for each polygon, all in one allocation.
pub(super) struct Lists<T> {
    pub all: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    pub fn new(count: usize, mut items: Vec<(u32, T)>) -> Self {
        items.sort_by_key(|item| item.0);
        let mut starts = vec![0; if items.is_empty() { 0 } else { count + 1 }];
        (items.iter()).for_each(|item| starts[item.0 as usize + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let all = items.into_iter().map(|item| item.1).collect();
        Self { all, starts }
    }

    /// Like [`Self::new`], but it needs no sort.
    pub fn of_copies(count: usize, items: &[(u32, T)]) -> Self
    where
        T: Copy + Default,
    {
        let (mut starts, mut all) = (vec![0; count + 1], vec![T::default(); items.len()]);
        (items.iter()).for_each(|item| starts[item.0 as usize] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        for &(list, item) in items.iter().rev() {
            starts[list as usize] -= 1;
            all[starts[list as usize] as usize] = item;
        }
        Self { all, starts }
    }

    /// Where the list is in [`Self::all`].
    #[inline]
    pub fn range(&self, list: u32) -> std::ops::Range<usize> {
        match self.starts.get(list as usize..list as usize + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    pub fn of(&self, list: u32) -> &[T] {
        &self.all[self.range(list)]
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self::new(0, Vec::new())
    }
}

pub(super) struct Polygon {
    /// How much it rises along x and z. It is `None` if it has no area, as seen from above.
    pub slope: Option<Vec2>,
    pub costs: Costs,
    /// A walk from one zone into another changes its cost.
    pub zone: u32,
    /// One can walk between any two polygons of an island.
    pub island: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub start: Vec3,
    /// No polygon shares it.
    pub is_border: bool,
}

/// An opening into another polygon of the same zone, as seen by one who leaves through it.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    pub right: Vec3,
    pub left: Vec3,
    pub to: u32,
}

/// A point at which a shortest path may turn.
pub(super) struct Corner {
    pub point: Vec3,
    /// The directions of the two walls that meet in it, where they are known.
    pub walls: Option<[Vec2; 2]>,
}

#[derive(Default)]
pub(super) struct Surface {
    pub polygons: Vec<Polygon>,
    pub edges: Lists<Edge>,
    pub portals: Lists<Portal>,
    /// The ways between zones, and between polygons that overlap.
    pub gates: Hops,
    pub corners: Vec<Corner>,
    /// The corners at the right and the left end of each portal, or `NONE`.
    pub corners_of_portal: Vec<[u32; 2]>,
    /// Each comes with its place, which is all that a search reads of most.
    pub corners_of_polygon: Lists<(u32, Vec2)>,
    pub polygons_of_corner: Lists<u32>,
    pub tree: Tree,
    /// The box around each polygon.
    pub boxes: Vec<Bounds>,
    pub squares: Squares,
    pub islands: usize,
    /// Rounding moves no point of it by more than this.
    pub tolerance: f32,
    pub is_level: bool,
}

impl Surface {
    #[inline]
    pub fn polygon(&self, polygon: u32) -> &Polygon {
        &self.polygons[polygon as usize]
    }

    /// Each edge of a polygon, with its end.
    pub fn outline(&self, polygon: u32) -> impl Iterator<Item = (Edge, Vec3)> {
        let edges = self.edges.of(polygon);
        let ends = edges[1..].iter().chain(edges).map(|edge| edge.start);
        edges.iter().copied().zip(ends)
    }

    /// The point of the polygon's plane that is over or under `point`.
    pub fn on_plane(&self, polygon: u32, point: Vec2) -> Option<Vec3> {
        let first = self.edges.of(polygon)[0].start;
        let height = first.y + self.polygon(polygon).slope?.dot(point - first.xz());
        Some(Vec3::new(point.x, height, point.y))
    }

    /// The point of the polygon that is over or under `point`, if there is one.
    pub fn inside(&self, polygon: u32, point: Vec2) -> Option<Vec3> {
        let edges = self.edges.of(polygon);
        let (mut start, mut is_inside) = (edges.last()?.start.xz(), true);
        // The processor cannot foresee which edge fails, so it is quicker to test them all.
        for end in edges.iter().map(|edge| edge.start.xz()) {
            is_inside &= (end - start).perp_dot(point - start) >= 0.0;
            start = end;
        }
        is_inside.then(|| self.on_plane(polygon, point))?
    }

    pub fn nearest_in(&self, polygon: u32, point: Vec3, scale: Vec3) -> Vec3 {
        self.inside(polygon, point.xz()).unwrap_or_else(|| {
            let mut best = (f32::INFINITY, point);
            // Every edge counts. Of several in one line, rounding may turn only a far one to the point.
            for (edge, end) in self.outline(polygon) {
                let share = share_along(edge.start * scale, end * scale, point * scale);
                let near = edge.start + (end - edge.start) * share;
                let distance = ((near - point) * scale).length_squared();
                if distance <= best.0 {
                    best = (distance, near);
                }
            }
            best.1
        })
    }

    pub fn nearest(&self, point: Vec3) -> Option<Place> {
        let (near, mut best) = (
            self.squares.near(point.xz()),
            Nearest::to(point, PREFER_BELOW),
        );
        for &polygon in near {
            if self.boxes[polygon as usize].covers(point.into())
                && let Some(under) = self.inside(polygon, point.xz())
                && (best.offer(under, polygon) == 0.0 || self.is_level)
            {
                return best.place;
            }
        }
        for &polygon in near {
            let bounds = &self.boxes[polygon as usize];
            if bounds.squared_distance(point.into(), PREFER_BELOW.into()) < best.least {
                best.offer(self.nearest_in(polygon, point, PREFER_BELOW), polygon);
            }
        }
        match best.least < self.squares.margin * self.squares.margin {
            true => best.place,
            false => self.search_tree(best, |_| true),
        }
    }

    pub fn nearest_where(
        &self,
        point: Vec3,
        scale: Vec3,
        is_allowed: impl Fn(&Polygon) -> bool,
    ) -> Option<Place> {
        self.search_tree(Nearest::to(point, scale), is_allowed)
    }

    fn search_tree(
        &self,
        mut best: Nearest,
        is_allowed: impl Fn(&Polygon) -> bool,
    ) -> Option<Place> {
        let Nearest {
            point,
            scale,
            least,
            ..
        } = best;
        self.tree.nearest(point, scale, least, |polygon| {
            match is_allowed(self.polygon(polygon)) {
                true => best.offer(self.nearest_in(polygon, point, scale), polygon),
                false => best.least,
            }
        });
        best.place
    }

    /// The polygon of `place`, and those behind the portals that pass within `distance` of it.
    pub fn touching(&self, place: Place, distance: f32) -> SmallVec<[u32; 8]> {
        let (mut found, mut next): (SmallVec<_>, _) = (smallvec![place.polygon], 0);
        while let Some(&polygon) = found.get(next) {
            for portal in self.portals.of(polygon) {
                let ends = [portal.right, portal.left].map(|end| (end - place.point).xz());
                if distance_to_origin(ends) <= distance && !found.contains(&portal.to) {
                    found.push(portal.to);
                }
            }
            next += 1;
        }
        found
    }
}

/// The nearest place to a point so far.
struct Nearest {
    point: Vec3,
    scale: Vec3,
    /// The square of its distance, with each axis multiplied by `scale`.
    least: f32,
    place: Option<Place>,
}

impl Nearest {
    fn to(point: Vec3, scale: Vec3) -> Self {
        Self {
            point,
            scale,
            least: f32::INFINITY,
            place: None,
        }
    }

    /// Returns the new [`Self::least`].
    #[inline]
    fn offer(&mut self, point: Vec3, polygon: u32) -> f32 {
        let distance = ((point - self.point) * self.scale).length_squared();
        if distance < self.least {
            (self.least, self.place) = (distance, Some(Place { point, polygon }));
        }
        self.least
    }
}

/// How far from `start` to `end` the point is that is nearest to `point`, from 0 to 1.
#[inline]
pub(super) fn share_along(start: Vec3, end: Vec3, point: Vec3) -> f32 {
    let way = end - start;
    ((point - start).dot(way) / way.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

#[inline]
pub(super) fn distance_to_origin([start, end]: [Vec2; 2]) -> f32 {
    let way = end - start;
    let share = -start.dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
    (start + way * share.clamp(0.0, 1.0)).length()
}
