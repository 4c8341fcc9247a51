//! The walking distances from one place to many, from one flood.

use std::f32::consts::PI;

use glam::{Vec3, Vec3Swizzles};

use super::NavMap;
use crate::nav::flow::FlowField;

/// A way along the eight directions is at most this many times as long as a straight one.
const LONGEST_ZIGZAG: f32 = 1.1;
const NODES_PER_LOOK: usize = 8;

/// How far a flood has got. It serves one map, start, radius and limit.
#[derive(Default)]
pub struct KeptFlood {
    field: Option<FlowField>,
    nodes_taken: usize,
}

impl NavMap {
    /// Whether a body of `radius` can walk between the points. It makes no search.
    pub fn is_reachable(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.unbroken_area(radius)
            .joins(from.xz(), self.onto_floor(to.xz()))
    }

    /// Like [`Self::walking_distance`] for each of `places`, but `None` beyond `limit`.
    pub fn walking_distances(
        &self,
        from: Vec3,
        places: &[Vec3],
        radius: f32,
        limit: f32,
    ) -> Vec<Option<f32>> {
        self.further_distances(from, places, radius, limit, &mut KeptFlood::default())
    }

    /// Like [`Self::walking_distances`], but it goes on with the flood of earlier calls.
    pub fn further_distances(
        &self,
        from: Vec3,
        places: &[Vec3],
        radius: f32,
        limit: f32,
        kept: &mut KeptFlood,
    ) -> Vec<Option<f32>> {
        let (area, radius, from) = (self.unbroken_area(radius), self.fit(radius), from.xz());
        let is_weighted = self.cells.is_weighted();
        // On even ground, the flood takes every node within the limit before any other.
        let reach = limit * LONGEST_ZIGZAG / self.cell_width() + 4.0;
        let most_nodes = match is_weighted {
            true => usize::MAX,
            false => (2.0 * PI * reach * reach) as usize,
        };
        let KeptFlood { field, nodes_taken } = kept;
        let measure = |place: &Vec3| {
            let to = self.onto_floor(place.xz());
            if from.distance(to) > limit {
                return None;
            }
            let end = area.standing_place(to, radius);
            let is_straight = |end: &_| self.cells.fits_along(from, *end, radius * 0.95);
            if let Some(end) = end.filter(|end| !is_weighted && is_straight(end)) {
                return Some(from.distance(end));
            }
            let node = area.node_at(to).filter(|_| area.joins(from, to))?;
            let field = field.get_or_insert_with(|| FlowField::new(area.clone(), &[from]));
            while field.cost(node).is_infinite() {
                if *nodes_taken + NODES_PER_LOOK > most_nodes || field.is_whole() {
                    return None;
                }
                *nodes_taken += NODES_PER_LOOK;
                field.spread(NODES_PER_LOOK);
            }
            let nodes = field.way_from(node).map(|node| area.position(node));
            let mut points = Vec::from_iter(end.into_iter().chain(nodes).chain([from]));
            points.reverse();
            let points = area.smooth(&points, radius);
            let length = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            (length <= limit).then_some(length)
        };
        places.iter().map(measure).collect()
    }
}
