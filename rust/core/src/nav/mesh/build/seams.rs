//! Joining regions whose edges run side by side, but do not end in the same vertices.

use glam::{Vec3, Vec3Swizzles};

use super::Opening;
use super::faces::Faces;
use crate::nav::mesh::Region;
use crate::nav::mesh::surface::{NONE, Portal, share_along};
use crate::nav::mesh::tree::{Bounds, Tree};

struct FreeEdge {
    ends: [Vec3; 2],
    face: u32,
    region: u32,
}

pub(super) fn find(faces: &Faces, regions: &[&Region], margin: f32) -> Vec<Opening> {
    let mut edges = Vec::new();
    for (face, index) in faces.all.iter().zip(0..).filter(|_| regions.len() > 1) {
        let joins = regions[face.region as usize].joins_near_edges;
        let free = (0..face.sides.len()).filter(|at| joins && face.sides[*at].to == NONE);
        edges.extend(free.map(|at| FreeEdge {
            ends: faces.ends(face, at),
            face: index,
            region: face.region,
        }));
    }
    let margin = margin.max(0.0) + faces.tolerance;
    let tree = Tree::new(edges.iter().map(|edge| Bounds::around(edge.ends)));
    let mut openings = Vec::new();
    for edge in &edges {
        let near = Bounds::around(edge.ends).grown(Vec3::splat(margin));
        tree.overlapping(near, |other| {
            let other = &edges[other as usize];
            if edge.region < other.region {
                openings.extend(
                    seam(edge, other, margin, faces.tolerance)
                        .into_iter()
                        .flatten(),
                );
            }
        });
    }
    openings
}

/// The openings both ways, along the middle of the stretch where the edges are side by side.
fn seam(edge: &FreeEdge, other: &FreeEdge, margin: f32, tolerance: f32) -> Option<[Opening; 2]> {
    let nearest =
        |[start, end]: [Vec3; 2], point| start + (end - start) * share_along(start, end, point);
    let [way, other_way] = [edge, other].map(|it| (it.ends[1] - it.ends[0]).xz());
    let is_overlap = way.dot(other_way) > 0.0;
    let mut own = other.ends.map(|end| nearest(edge.ends, end));
    if !is_overlap {
        own.reverse();
    }
    let others = own.map(|point| nearest(other.ends, point));
    let gap = own[0].distance(others[0]).max(own[1].distance(others[1]));
    let [right, left] = [0, 1].map(|end| own[end].midpoint(others[end]));
    let is_wide = |[a, b]: [Vec3; 2]| a.xz().distance(b.xz()) > tolerance * 4.0;
    let opening = |from, to, right, left| Opening {
        from,
        portal: Portal { right, left, to },
        is_overlap,
        gap: Some(gap),
    };
    (gap <= margin && is_wide(own) && is_wide(others)).then(|| {
        [
            opening(edge.face, other.face, right, left),
            opening(other.face, edge.face, left, right),
        ]
    })
}
