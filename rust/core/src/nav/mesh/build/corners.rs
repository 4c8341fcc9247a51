//! Finding the points at which a shortest path may turn.

use glam::Vec3Swizzles;
use smallvec::{SmallVec, smallvec};

use super::Opening;
use super::faces::Faces;
use crate::nav::mesh::surface::{Corner, Lists, NONE, Place, Surface};

/// No sound mesh has more polygons around one vertex.
const LARGEST_FAN: usize = 4096;

type Fan = SmallVec<[u32; 8]>;

pub(super) fn find(surface: &mut Surface, faces: &Faces, openings: &[Opening]) {
    let mut found = Vec::new();
    for (face, index) in faces.all.iter().zip(0..) {
        found.extend((0..face.sides.len()).filter_map(|at| after_wall(faces, index, at)));
    }
    for opening in openings.iter().filter(|it| it.from < it.portal.to) {
        let Some(gap) = opening.gap else { continue };
        for point in [opening.portal.right, opening.portal.left] {
            let polygon = opening.from;
            let fan = surface.touching(Place { point, polygon }, gap + surface.tolerance * 2.0);
            found.push((Corner { point, walls: None }, fan));
        }
    }
    let mut pairs = Vec::new();
    for ((corner, fan), number) in found.into_iter().zip(0..) {
        surface.corners.push(corner);
        pairs.extend(fan.into_iter().map(|polygon| (number, polygon)));
    }
    let by_polygon = pairs.iter().map(|&(corner, polygon)| {
        (
            polygon,
            (corner, surface.corners[corner as usize].point.xz()),
        )
    });
    surface.corners_of_polygon = Lists::new(surface.polygons.len(), by_polygon.collect());
    surface.polygons_of_corner = Lists::new(surface.corners.len(), pairs);
    for polygon in 0..surface.polygons.len() as u32 {
        let corner_at = |point| {
            let mut own = surface.corners_of_polygon.of(polygon).iter().map(|it| it.0);
            (own.find(|it| surface.corners[*it as usize].point == point)).unwrap_or(NONE)
        };
        let portals = surface.portals.of(polygon).iter();
        (surface.corners_of_portal).extend(portals.map(|it| [it.right, it.left].map(corner_at)));
    }
}

/// If this side is a wall that ends in a corner, that corner and the faces around it. The edge of
/// a zone counts as a wall.
fn after_wall(faces: &Faces, mut index: u32, at: usize) -> Option<(Corner, Fan)> {
    let mut face = &faces.all[index as usize];
    let zone = face.zone;
    let is_wall = |to: u32| to == NONE || faces.all[to as usize].zone != zone;
    if !is_wall(face.sides[at].to) {
        return None;
    }
    let before = face.sides[at].vertex;
    let mut at = (at + 1) % face.sides.len();
    let (vertex, mut fan): (_, Fan) = (face.sides[at].vertex, smallvec![index]);
    while !is_wall(face.sides[at].to) {
        index = face.sides[at].to;
        face = faces
            .all
            .get(index as usize)
            .filter(|_| fan.len() < LARGEST_FAN)?;
        at = face.sides.iter().position(|side| side.vertex == vertex)?;
        fan.push(index);
    }
    let (after, point) = (
        face.sides[(at + 1) % face.sides.len()].vertex,
        faces.point(vertex),
    );
    let [a, b] = [before, after].map(|end| (faces.point(end) - point).xz().try_normalize());
    let walls = a.zip(b).map(<[_; 2]>::from);
    let juts_out = walls.is_none() || !faces.is_convex([before, vertex, after]);
    (juts_out && fan.len() > 1).then_some((Corner { point, walls }, fan))
}
