//! Points along the borders of a mesh, where there is a wall or a drop.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::surface::{Place, Surface, distance_to_origin};

/// No border gets more points than this, however long it is.
const MOST_POINTS: f32 = 4096.0;

#[derive(Clone, Copy, Debug)]
pub struct BorderPoint {
    pub point: Vec3,
    /// The direction that leads off the mesh, as seen from above.
    pub outward: Vec2,
    pub(super) polygon: u32,
}

impl BorderPoint {
    pub(super) fn place(&self) -> Place {
        Place {
            point: self.point,
            polygon: self.polygon,
        }
    }
}

impl Surface {
    /// Every border gets a point, and a long one gets one for each `spacing`.
    pub(super) fn border_points(&self, spacing: f32) -> impl Iterator<Item = BorderPoint> {
        let edges = (0..self.polygons.len() as u32)
            .flat_map(|polygon| self.outline(polygon).map(move |edge| (polygon, edge)));
        let borders = edges.filter(|(_, (edge, _))| edge.is_border);
        let points = borders.flat_map(move |(polygon, (edge, end))| {
            let way = end - edge.start;
            let count = (way.xz().length() / spacing).ceil().min(MOST_POINTS);
            (0..count as u32).map(move |index| BorderPoint {
                point: edge.start + way * ((index as f32 + 0.5) / count),
                outward: -way.xz().perp().normalize_or_zero(),
                polygon,
            })
        });
        points.filter(|it| !self.is_on_seam(it))
    }

    /// An edge that no polygon shares may still be joined to another region.
    fn is_on_seam(&self, border: &BorderPoint) -> bool {
        self.portals.of(border.polygon).iter().any(|portal| {
            let ends = [portal.right, portal.left].map(|end| (end - border.point).xz());
            let [right, left] = ends.map(|end| border.outward.perp_dot(end));
            right < 0.0 && left > 0.0 && distance_to_origin(ends) < left - right
        })
    }
}
