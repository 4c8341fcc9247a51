//! What can be asked of a navigation mesh, whether the core or the host searches it.

use glam::{Vec3, Vec3Swizzles};

/// Two points this far apart in height are on different floors.
pub const FLOOR_HEIGHT: f32 = 2.5;

/// A point of a path. One that comes with an id begins a link to the next point.
pub type Waypoint = (Vec3, Option<i64>);

/// A navigation mesh, on the layers that one body may use.
pub trait MeshQueries {
    /// The way from the point of the mesh that is nearest to `from`, to as near to `to` as one can
    /// get. It is empty when the mesh is.
    fn waypoints(&self, from: Vec3, to: Vec3) -> Vec<Waypoint>;

    fn nearest_point(&self, point: Vec3) -> Option<Vec3>;

    /// Whether it is known to be one level floor without links.
    fn is_plain(&self) -> bool {
        false
    }

    /// The way to the point of the mesh that is nearest to `to`, if it gets there.
    fn whole_way(&self, from: Vec3, to: Vec3) -> Option<Vec<Waypoint>> {
        let (way, end) = (self.waypoints(from, to), self.nearest_point(to)?);
        (way.last()?.0.distance(end) < 0.01).then_some(way)
    }

    /// Whether one can walk straight between the points of the mesh that are nearest to these.
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.whole_way(from, to).is_some_and(|way| {
            let legs = way
                .windows(2)
                .map(|leg| leg[0].0.xz().distance(leg[1].0.xz()));
            let straight = way[0].0.xz().distance(way[way.len() - 1].0.xz());
            way.iter().all(|point| point.1.is_none()) && legs.sum::<f32>() <= straight * 1.0001
        })
    }

    /// The length of each [`Self::whole_way`] that is at most `limit` long.
    fn distances(&self, from: Vec3, places: &[Vec3], limit: f32) -> Vec<Option<f32>> {
        let measure = |to: &Vec3| Some(length_of(&self.whole_way(from, *to)?));
        let lengths = places.iter().map(measure);
        lengths.map(|it| it.filter(|it| *it <= limit)).collect()
    }
}

pub fn length_of(way: &[Waypoint]) -> f32 {
    way.windows(2).map(|leg| leg[0].0.distance(leg[1].0)).sum()
}

/// Whether `point` is on the floor of `on_mesh`, and within `distance` of it as seen from above.
pub fn is_beside(on_mesh: Vec3, point: Vec3, distance: f32) -> bool {
    on_mesh.xz().distance(point.xz()) <= distance && (on_mesh.y - point.y).abs() < FLOOR_HEIGHT
}
