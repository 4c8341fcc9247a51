//! A tree of boxes, which finds the polygons near a point on any floor.

use glam::{Vec3, Vec3A};
use smallvec::{SmallVec, smallvec};

const LEAF_SIZE: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    min: Vec3A,
    max: Vec3A,
}

impl Bounds {
    const EMPTY: Self = Self {
        min: Vec3A::INFINITY,
        max: Vec3A::NEG_INFINITY,
    };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| {
            let (min, max) = (point.into(), point.into());
            all.with(Self { min, max })
        })
    }

    pub fn grown(self, by: Vec3) -> Self {
        Self {
            min: self.min - Vec3A::from(by),
            max: self.max + Vec3A::from(by),
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether `point` is over or under it.
    #[inline]
    pub fn covers(&self, point: Vec3A) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).bitmask() & 0b101 == 0b101
    }

    #[inline]
    pub fn squared_distance(&self, point: Vec3A, scale: Vec3A) -> f32 {
        ((self.min - point).max(point - self.max).max(Vec3A::ZERO) * scale).length_squared()
    }
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    /// The first of a leaf's `count` items, or the first of two children if `count` is 0.
    first: u32,
    count: u32,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    items: Vec<(Bounds, u32)>,
}

impl Tree {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut items = Vec::from_iter(boxes.into_iter().zip(0..));
        let leaf = |first: usize, count: usize| Node {
            bounds: Bounds::EMPTY,
            first: first as u32,
            count: count as u32,
        };
        let mut nodes = Vec::from_iter((!items.is_empty()).then(|| leaf(0, items.len())));
        let mut next = 0;
        while let Some(&Node { first, count, .. }) = nodes.get(next) {
            let (first, count) = (first as usize, count as usize);
            let own = &mut items[first..first + count];
            let bounds = own.iter().fold(Bounds::EMPTY, |all, it| all.with(it.0));
            nodes[next].bounds = bounds;
            if count > LEAF_SIZE {
                let (axis, half) = ((bounds.max - bounds.min).max_position(), count / 2);
                let middle = |it: &(Bounds, u32)| it.0.min[axis] + it.0.max[axis];
                own.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
                (nodes[next].first, nodes[next].count) = (nodes.len() as u32, 0);
                nodes.extend([leaf(first, half), leaf(first + half, count - half)]);
            }
            next += 1;
        }
        Self { nodes, items }
    }

    fn items_of(&self, node: &Node) -> &[(Bounds, u32)] {
        &self.items[node.first as usize..][..node.count as usize]
    }

    pub fn overlapping(&self, bounds: Bounds, mut visit: impl FnMut(u32)) {
        let mut stack: SmallVec<[u32; 32]> = smallvec![0];
        while let Some(node) = stack.pop().and_then(|index| self.nodes.get(index as usize)) {
            if !node.bounds.overlaps(&bounds) {
                continue;
            }
            if node.count == 0 {
                stack.extend([node.first, node.first + 1]);
                continue;
            }
            let items = self.items_of(node).iter();
            (items.filter(|it| it.0.overlaps(&bounds))).for_each(|it| visit(it.1));
        }
    }

    /// Visits every item that may be nearer than `least`. That is the least squared distance so
    /// far, with each axis multiplied by `scale`, and `visit` returns the new one.
    pub fn nearest(
        &self,
        point: Vec3,
        scale: Vec3,
        mut least: f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        let (point, scale) = (point.into(), scale.into());
        let mut stack: SmallVec<[(f32, u32); 32]> = smallvec![(0.0, 0)];
        while let Some((distance, index)) = stack.pop() {
            let Some(node) = self.nodes.get(index as usize).filter(|_| distance < least) else {
                continue;
            };
            if node.count == 0 {
                let [a, b] = [node.first, node.first + 1].map(|child| {
                    let bounds = &self.nodes[child as usize].bounds;
                    (bounds.squared_distance(point, scale), child)
                });
                let (near, far) = if a.0 < b.0 { (a, b) } else { (b, a) };
                stack.push(far);
                stack.push(near);
                continue;
            }
            for (bounds, item) in self.items_of(node) {
                if bounds.squared_distance(point, scale) < least {
                    least = visit(*item);
                }
            }
        }
    }
}
