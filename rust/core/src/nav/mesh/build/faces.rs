//! The polygons of all regions, made flat and convex, on one list of vertices.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Opening;
use crate::nav::mesh::Region;
use crate::nav::mesh::surface::{NONE, Portal};

/// Beyond this, squared distances would overflow.
const FARTHEST: f32 = 1e9;
/// The rounding error of a coordinate, as a share of the largest one, with room to spare.
const PRECISION: f32 = 2e-6;

/// The edge that begins at `vertex`, and the face behind it.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub vertex: u32,
    pub to: u32,
}

pub(super) struct Face {
    pub sides: SmallVec<[Side; 4]>,
    pub slope: Option<Vec2>,
    pub region: u32,
    pub zone: u32,
}

type Ring = SmallVec<[u32; 8]>;

#[derive(Default)]
pub(super) struct Faces {
    pub all: Vec<Face>,
    pub vertices: Vec<Vec3>,
    pub tolerance: f32,
}

impl Faces {
    pub fn of(regions: &[&Region], cell: Vec3) -> Self {
        let mut faces = Self::default();
        let numbers = faces.weld(regions, cell);
        let (mut numbers, mut zones, mut rings) = (&numbers[..], FxHashMap::default(), Vec::new());
        for (region, index) in regions.iter().zip(0..) {
            let own;
            (own, numbers) = numbers.split_at(region.polygons.vertices().len());
            let toll = (region.costs.enter > 0.0).then_some(index);
            let zone = *(zones.entry((region.costs.travel.to_bits(), toll))).or_insert(index);
            rings.extend(region.polygons.iter().filter_map(|it| ring_of(it, own)));
            let winding: f32 = rings.iter().map(|ring| faces.normal(ring).y).sum();
            for ring in rings.drain(..) {
                faces.add(ring, winding, [index, zone]);
            }
        }
        faces.drop_copies(regions);
        faces
    }

    /// Returns the number that each vertex of each region gets.
    fn weld(&mut self, regions: &[&Region], cell: Vec3) -> Vec<u32> {
        let (mut known, mut numbers) = (FxHashMap::default(), Vec::new());
        let cell = cell.max(Vec3::splat(1e-5));
        for region in regions {
            for vertex in region.polygons.vertices() {
                let point = region.transform.transform_point3(*vertex);
                if !point.abs().cmplt(Vec3::splat(FARTHEST)).all() {
                    numbers.push(NONE);
                    continue;
                }
                // Vertices often lie exactly between two cells, where rounding would part them.
                let key = (point / cell + 0.01).floor().as_i64vec3();
                numbers.push(*known.entry(key).or_insert_with(|| {
                    self.vertices.push(point);
                    self.vertices.len() as u32 - 1
                }));
            }
        }
        let sizes = self.vertices.iter().map(|it| it.abs().max_element());
        self.tolerance = sizes.fold(1.0, f32::max) * PRECISION;
        numbers
    }

    pub fn point(&self, vertex: u32) -> Vec3 {
        self.vertices[vertex as usize]
    }

    pub fn ends(&self, face: &Face, side: usize) -> [Vec3; 2] {
        [side, (side + 1) % face.sides.len()].map(|side| self.point(face.sides[side].vertex))
    }

    /// Its length is twice the area. It points up if the ring winds the right way.
    fn normal(&self, ring: &[u32]) -> Vec3 {
        let from_first = |vertex: u32| self.point(vertex) - self.point(ring[0]);
        let parts = ring[1..].windows(2);
        (parts.map(|pair| from_first(pair[1]).cross(from_first(pair[0])))).sum()
    }

    /// Whether a walk through these vertices goes straight on or turns left.
    pub fn is_convex(&self, vertices: [u32; 3]) -> bool {
        let [a, b, c] = vertices.map(|vertex| self.point(vertex).xz());
        let (turn, slack) = ((b - a).perp_dot(c - b), self.slack(a, c));
        let back = (b - a).dot(c - b) < 0.0;
        // The two sides of a slit are not quite the same line.
        let slit = (b - a).length().max((c - b).length()) * self.tolerance * 4.0;
        if back { turn > slit } else { turn >= -slack }
    }

    /// The largest `perp_dot` that rounding gives a point on the line between these two.
    pub fn slack(&self, a: Vec2, b: Vec2) -> f32 {
        a.distance(b) * self.tolerance * 0.1
    }

    pub fn is_in_plane(&self, origin: u32, slope: Vec2, vertex: u32) -> bool {
        let way = self.point(vertex) - self.point(origin);
        (way.y - slope.dot(way.xz())).abs() <= self.tolerance * 4.0
    }

    /// `None` for a ring that stands upright or has no width.
    fn slope(&self, ring: &[u32]) -> Option<Vec2> {
        let (normal, first) = (self.normal(ring), self.point(ring[0]));
        let sizes = ring.iter().map(|it| self.point(*it).distance(first));
        (normal.y.abs() > sizes.fold(0.0, f32::max) * self.tolerance)
            .then(|| -normal.xz() / normal.y)
    }

    fn add(&mut self, mut ring: Ring, usual_winding: f32, owner: [u32; 2]) {
        let slope = self.slope(&ring);
        if slope.map_or(usual_winding, |_| self.normal(&ring).y) < 0.0 {
            ring.reverse();
        }
        let three = |ring: &Ring, at: usize| [0, 1, 2].map(|step| ring[(at + step) % ring.len()]);
        let is_simple = slope.is_none_or(|slope| {
            (0..ring.len()).all(|at| {
                self.is_convex(three(&ring, at)) && self.is_in_plane(ring[0], slope, ring[at])
            })
        });
        let mut at = 0;
        while !is_simple && ring.len() > 3 {
            let mut tries = (at..at + ring.len()).map(|at| at % ring.len());
            at = (tries.find(|at| self.is_ear(three(&ring, *at), &ring))).unwrap_or(0);
            self.push(&three(&ring, at), owner);
            ring.remove((at + 1) % ring.len());
        }
        self.push(&ring, owner);
    }

    fn is_ear(&self, ear: [u32; 3], ring: &[u32]) -> bool {
        let [a, b, c] = ear.map(|vertex| self.point(vertex).xz());
        let is_inside = |vertex: &u32| {
            let point = self.point(*vertex).xz();
            let is_left = |(a, b): (Vec2, Vec2)| (b - a).perp_dot(point - a) >= 0.0;
            [(a, b), (b, c), (c, a)].into_iter().all(is_left) && !ear.contains(vertex)
        };
        (b - a).perp_dot(c - b) > self.slack(a, c) && !ring.iter().any(is_inside)
    }

    fn push(&mut self, ring: &[u32], [region, zone]: [u32; 2]) {
        let sides = ring.iter().map(|&vertex| Side { vertex, to: NONE });
        self.all.push(Face {
            sides: sides.collect(),
            slope: self.slope(ring),
            region,
            zone,
        });
    }

    /// Tile layers may lie on each other. The dearer polygon stays, since it is the mud on the road.
    fn drop_copies(&mut self, regions: &[&Region]) {
        if regions.len() < 2 {
            return;
        }
        let key = |(face, index): (&Face, usize)| {
            let mut ring = Ring::from_iter(face.sides.iter().map(|side| side.vertex));
            ring.sort_unstable();
            let cost = regions[face.region as usize].costs.travel;
            (ring, !cost.to_bits(), index)
        };
        let mut keys = Vec::from_iter(self.all.iter().zip(0..).map(key));
        keys.sort_unstable();
        for pair in keys.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.all[pair[1].2].sides.clear();
        }
        self.all.retain(|face| !face.sides.is_empty());
    }

    /// Tells each side the face behind it. Returns the ways between faces that share an edge in
    /// any other manner.
    pub fn join_shared_edges(&mut self) -> Vec<Opening> {
        let mut edges = Vec::new();
        for (face, index) in self.all.iter().zip(0_u32..) {
            for (at, side) in face.sides.iter().enumerate() {
                let (a, b) = (side.vertex, face.sides[(at + 1) % face.sides.len()].vertex);
                let key = u64::from(a.min(b)) << 32 | u64::from(a.max(b));
                edges.push((key, a < b, index, at as u32));
            }
        }
        edges.sort_unstable();
        let mut overlaps = Vec::new();
        for sharers in edges.chunk_by(|a, b| a.0 == b.0) {
            let (first, mut others) = (sharers[0], &sharers[1..]);
            if let [rest @ .., last] = others
                && (last.1 != first.1 && last.2 != first.2)
            {
                self.all[first.2 as usize].sides[first.3 as usize].to = last.2;
                self.all[last.2 as usize].sides[last.3 as usize].to = first.2;
                others = rest;
            }
            let [right, left] = self.ends(&self.all[first.2 as usize], first.3 as usize);
            for other in others {
                overlaps.extend([(first.2, other.2), (other.2, first.2)].map(|(from, to)| {
                    Opening {
                        from,
                        portal: Portal { right, left, to },
                        is_overlap: true,
                        gap: None,
                    }
                }));
            }
        }
        overlaps
    }

    pub fn mean_edge_length(&self) -> f32 {
        let length = |face: &Face| {
            let [start, end] = self.ends(face, 0);
            start.distance(end)
        };
        self.all.iter().map(length).sum::<f32>() / self.all.len().max(1) as f32
    }
}

fn ring_of(indices: &[u32], numbers: &[u32]) -> Option<Ring> {
    let mut ring = Ring::from_iter(indices.iter().map(|index| numbers[*index as usize]));
    ring.dedup();
    if ring.first() == ring.last() {
        ring.pop();
    }
    (ring.len() >= 3 && !ring.contains(&NONE)).then_some(ring)
}
