//! A search in a machine's save.

use glam::Vec3;
use godot::prelude::*;
use wits_core::brain::query::{Coverage, MAX_PLACES};

use crate::actions::settings::saved_items;
use crate::scene::{Dim3, Dimension, check};

/// Each searcher saves all that its party has seen, so machines can be loaded in any order.
pub struct Saved {
    /// The place that the searcher was asked to search, and the middle of its party's area.
    pub around: Vec3,
    pub centre: Vec3,
    pub coverage: Coverage,
    pub waits_until: f64,
}

impl Saved {
    pub fn to_variant(&self) -> Variant {
        let coverage = &self.coverage;
        let points = [self.around, self.centre, coverage.origin, coverage.heading];
        varray![
            &Dim3::points(points.into_iter()),
            &Dim3::points(coverage.unseen.iter().map(|it| it.0)),
            &PackedFloat32Array::from_iter(coverage.unseen.iter().map(|it| it.1)),
            coverage.is_origin_visited,
            self.waits_until,
        ]
        .to_variant()
    }

    /// `None` when it is damaged.
    pub fn from_variant(saved: &Variant) -> Option<Self> {
        let [points, spots, walks, is_origin_visited, waits_until] = saved_items(saved);
        let [around, centre, origin, heading] = points_in(&points)?.try_into().ok()?;
        let (spots, walks) = (
            points_in(&spots)?,
            walks.try_to::<PackedFloat32Array>().ok()?,
        );
        let walks = walks.as_slice();
        (spots.len() == walks.len() && walks.iter().all(|it| it.is_finite())).then_some(())?;
        Some(Self {
            around,
            centre,
            coverage: Coverage {
                origin,
                heading: heading.normalize_or_zero(),
                unseen: spots.into_iter().zip(walks.iter().copied()).collect(),
                is_origin_visited: is_origin_visited.booleanize(),
            },
            waits_until: waits_until
                .try_to()
                .ok()
                .filter(|it: &f64| it.is_finite())?,
        })
    }
}

fn points_in(saved: &Variant) -> Option<Vec<Vec3>> {
    // The pattern of a search can have a few more places than its area suggests.
    let points = saved.try_to::<PackedVector3Array>().ok();
    let points = points.filter(|it| it.len() <= 2 * MAX_PLACES)?;
    let points = points.as_slice().iter().map(|it| Dim3::to_core(*it));
    points
        .map(|it| check::is_in_bounds(it).then_some(it))
        .collect()
}
