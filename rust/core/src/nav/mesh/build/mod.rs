//! Making a [`Surface`] of regions.

mod corners;
mod faces;
mod merge;
mod seams;

use glam::{Vec3, Vec3Swizzles};
use petgraph::unionfind::UnionFind;

use super::hops::{Hop, HopKind, Hops};
use super::squares::Squares;
use super::surface::{Edge, Lists, NONE, Place, Polygon, Portal, Surface};
use super::tree::{Bounds, Tree};
use super::{Joining, Region};
use faces::Faces;

/// A long edge between two zones gets no more gates than this. A way moves them where it needs them.
const MOST_GATES: f32 = 8.0;

/// Where one polygon leads into another.
#[derive(Clone, Copy)]
struct Opening {
    from: u32,
    portal: Portal,
    /// The polygons lie on the same side of it, so no straight line leads through.
    is_overlap: bool,
    /// How far apart the polygons may be, if they share no edge.
    gap: Option<f32>,
}

pub(super) fn surface(regions: &[&Region], joining: &Joining) -> Surface {
    let mut faces = Faces::of(regions, joining.cell);
    let mut openings = faces.join_shared_edges();
    openings.extend(seams::find(&faces, regions, joining.edge_margin));
    let gate_spacing = faces.mean_edge_length();
    let numbers = merge::merge(&mut faces);
    for opening in &mut openings {
        opening.from = numbers[opening.from as usize];
        opening.portal.to = numbers[opening.portal.to as usize];
    }
    openings.retain(|opening| opening.from != opening.portal.to);
    let mut surface = polygons_of(&faces, regions, &mut openings);
    number_islands(&mut surface, &openings);
    let is_portal = |it: &Opening| {
        !it.is_overlap && surface.polygon(it.from).zone == surface.polygon(it.portal.to).zone
    };
    let (open, gated): (Vec<_>, Vec<_>) = openings.into_iter().partition(is_portal);
    let portals = open.iter().map(|it| (it.from, it.portal));
    surface.portals = Lists::new(surface.polygons.len(), portals.collect());
    let gates = gated.iter().flat_map(|it| gates_in(it, gate_spacing));
    surface.gates = Hops::new(&surface, gates.collect());
    corners::find(&mut surface, &faces, &open);
    surface.squares = Squares::of(&surface).unwrap_or_default();
    surface
}

/// It adds the edges that polygons share to `openings`.
fn polygons_of(faces: &Faces, regions: &[&Region], openings: &mut Vec<Opening>) -> Surface {
    let (mut polygons, mut edges, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
    for (face, from) in faces.all.iter().zip(0..) {
        for (index, side) in face.sides.iter().enumerate() {
            let ([right, left], to) = (faces.ends(face, index), side.to);
            let (start, is_border) = (right, to == NONE);
            edges.push((from, Edge { start, is_border }));
            openings.extend((!is_border).then_some(Opening {
                from,
                portal: Portal { right, left, to },
                is_overlap: false,
                gap: None,
            }));
        }
        let points = face.sides.iter().map(|side| faces.point(side.vertex));
        boxes.push(Bounds::around(points));
        polygons.push(Polygon {
            slope: face.slope,
            costs: regions[face.region as usize].costs,
            zone: face.zone,
            island: 0,
        });
    }
    let is_level = |pair: &[Vec3]| pair[0].y == pair[1].y;
    Surface {
        edges: Lists::new(polygons.len(), edges),
        polygons,
        tree: Tree::new(boxes.iter().copied()),
        boxes,
        tolerance: faces.tolerance,
        is_level: faces.vertices.windows(2).all(is_level),
        ..Surface::default()
    }
}

fn number_islands(surface: &mut Surface, openings: &[Opening]) {
    let mut joined = UnionFind::<u32>::new(surface.polygons.len());
    for opening in openings {
        joined.union(opening.from, opening.portal.to);
    }
    let mut numbers = vec![NONE; surface.polygons.len()];
    for (polygon, first) in surface.polygons.iter_mut().zip(joined.into_labeling()) {
        let number = &mut numbers[first as usize];
        if *number == NONE {
            *number = surface.islands as u32;
            surface.islands += 1;
        }
        polygon.island = *number;
    }
}

fn gates_in(opening: &Opening, spacing: f32) -> impl Iterator<Item = Hop> {
    let Portal { right, left, to } = opening.portal;
    let gaps = (right.xz().distance(left.xz()) / spacing).round();
    let gaps = gaps.clamp(1.0, MOST_GATES - 1.0);
    let polygons = [opening.from, to];
    let gate = move |share: f32, kind| {
        let point = right + (left - right) * share;
        let [from, to] = polygons.map(|polygon| Place { point, polygon });
        let cost = 0.0;
        Hop {
            from,
            to,
            cost,
            kind,
        }
    };
    let fixed =
        (0..=gaps as u32).map(move |index| gate(index as f32 / gaps, HopKind::Gate([right, left])));
    fixed.chain([gate(0.5, HopKind::SlidingGate([right, left]))])
}
