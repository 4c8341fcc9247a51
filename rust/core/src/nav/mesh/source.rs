//! A navigation map as the host describes it.

use std::rc::Rc;

use glam::{Affine3A, Vec3};

/// The polygons of one resource, which many regions may share. Their winding does not matter.
#[derive(Debug, Default, PartialEq)]
pub struct Polygons {
    vertices: Vec<Vec3>,
    indices: Vec<u32>,
    /// Where each polygon's indices end.
    ends: Vec<u32>,
}

impl Polygons {
    pub fn new(vertices: Vec<Vec3>) -> Self {
        Self {
            vertices,
            ..Self::default()
        }
    }

    /// A polygon with fewer than three vertices, or with one that does not exist, is left out.
    pub fn add(&mut self, indices: &[i32]) {
        let exists = |index: &i32| (*index as usize) < self.vertices.len();
        if indices.len() >= 3 && indices.iter().all(exists) {
            self.indices.extend(indices.iter().map(|it| *it as u32));
            self.ends.push(self.indices.len() as u32);
        }
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        (starts.zip(&self.ends)).map(|(start, end)| &self.indices[*start as usize..*end as usize])
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Costs {
    /// The cost of one unit of length.
    pub travel: f32,
    pub enter: f32,
}

impl Costs {
    /// It is high enough to mean "never", and sums of it stay finite.
    const HIGHEST: f32 = 1e12;

    pub fn new(travel: f32, enter: f32) -> Self {
        let bounded = |cost: f32| match cost.is_nan() {
            true => Self::HIGHEST,
            false => cost.clamp(0.0, Self::HIGHEST),
        };
        Self {
            travel: bounded(travel),
            enter: bounded(enter),
        }
    }
}

impl Default for Costs {
    fn default() -> Self {
        Self::new(1.0, 0.0)
    }
}

#[derive(Clone, Debug)]
pub struct Region {
    pub polygons: Rc<Polygons>,
    pub transform: Affine3A,
    pub layers: u32,
    pub costs: Costs,
    /// Its edges also join those of other regions that are only near them.
    pub joins_near_edges: bool,
}

impl PartialEq for Region {
    fn eq(&self, other: &Self) -> bool {
        let settings = |it: &Self| (it.transform, it.layers, it.costs, it.joins_near_edges);
        settings(self) == settings(other)
            && (Rc::ptr_eq(&self.polygons, &other.polygons) || self.polygons == other.polygons)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshLink {
    pub from: Vec3,
    pub to: Vec3,
    pub is_two_way: bool,
    pub layers: u32,
    pub costs: Costs,
    /// The host's name for it.
    pub id: i64,
}

/// How near things must be to be joined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joining {
    /// Vertices in one cell of this size are the same vertex.
    pub cell: Vec3,
    pub edge_margin: f32,
    pub link_radius: f32,
}

impl Default for Joining {
    fn default() -> Self {
        Self {
            cell: Vec3::splat(0.025),
            edge_margin: 0.25,
            link_radius: 1.0,
        }
    }
}

/// The regions and links that are enabled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub regions: Vec<Region>,
    pub links: Vec<MeshLink>,
    pub joining: Joining,
}
