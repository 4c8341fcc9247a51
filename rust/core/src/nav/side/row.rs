//! Places for a group of platformers, who can only stand in a row.

use glam::{Vec2, Vec3};

use super::{SideGround, Spot};

/// How many floors are tried when the row does not fit on its own.
const MOST_FLOORS: usize = 8;

/// How a row lies around its middle.
#[derive(Clone, Copy, Default)]
pub struct Row {
    /// From the middle to the nearest place on either side.
    pub first: f32,
    pub spacing: f32,
    /// The side that is filled first: -1 for the left, 1 for the right, or 0 for both alike.
    pub lean: f32,
    /// The other side cannot be got to.
    pub is_one_sided: bool,
}

impl SideGround {
    /// Where to stand to be at `point` or under it.
    pub fn floor_below(&self, point: Vec3) -> Option<Vec3> {
        Some(self.origin_at(self.graph.spot_below(self.on_map(point))?.at))
    }

    /// Where a trip to `goal` ends, and whether that is the floor below the goal.
    pub fn end_of_way(&self, from: Vec3, goal: Vec3) -> (Vec3, bool) {
        let end = self.path(from, goal).and_then(|mut it| it.pop());
        let nearest = || {
            let start = self.graph.spot_below(self.on_map(from))?;
            let spot = self.graph.nearest_in_reach(start.floor, self.on_map(goal));
            Some(self.origin_at(spot.at))
        };
        (end.or_else(nearest).unwrap_or(from), end.is_some())
    }

    /// Up to `count` places around `middle`, the best first. What does not fit on its floor goes to
    /// the nearest floors from which one can come back.
    pub fn row(&self, middle: Vec3, row: Row, count: usize) -> Vec<Vec3> {
        let feet = self.on_map(middle) + self.to_feet;
        let Some(middle) = (self.graph.spot_of_feet(feet)).or_else(|| self.graph.spot_below(feet))
        else {
            return Vec::new();
        };
        let length = row.first + row.spacing * count as f32;
        let mut spots = Vec::new();
        let add = |spots: &mut Vec<(f32, Vec2)>, from: Spot, first: f32, walk: f32| {
            let steps = (0..count).map(|nth| first + row.spacing * nth as f32);
            for way in steps.flat_map(|it| [-it, it]) {
                let at = self.graph.standing_spot(from.floor, from.at.x + way).at;
                let is_against = (at.x - middle.at.x) * row.lean < 0.0;
                let fits = (at.x - from.at.x - way).abs() < row.spacing * 0.25
                    && at.distance(middle.at) >= row.first * 0.75
                    && !(is_against && row.is_one_sided);
                let cost = walk + way.abs() + length * f32::from(is_against);
                spots.extend(fits.then_some((cost, at)));
            }
        };
        add(&mut spots, middle, row.first, 0.0);
        let mut places = spread_out(&mut spots, row.spacing, count);
        if places.len() < count {
            for (entry, walk) in self.floors_near(middle) {
                add(&mut spots, entry, 0.0, walk + length * 2.0);
            }
            places = spread_out(&mut spots, row.spacing, count);
        }
        places.into_iter().map(|it| self.origin_at(it)).collect()
    }

    /// The nearest spot of each floor near `middle`, with the walk from there.
    fn floors_near(&self, middle: Spot) -> Vec<(Spot, f32)> {
        let graph = &self.graph;
        let floors = graph.groups[graph.group_of[middle.floor as usize] as usize].iter();
        let others = floors.filter(|it| **it != middle.floor);
        let mut spots = Vec::from_iter(others.map(|it| graph.standing_spot(*it, middle.at.x)));
        spots.sort_by_cached_key(|it| it.at.distance_squared(middle.at).to_bits());
        let walk = |spot: Spot| Some((spot, graph.distance(spot.at, middle.at)?));
        spots
            .into_iter()
            .take(MOST_FLOORS)
            .filter_map(walk)
            .collect()
    }
}

/// The cheapest `count` of the spots that leave each other room.
fn spread_out(spots: &mut [(f32, Vec2)], spacing: f32, count: usize) -> Vec<Vec2> {
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut places = Vec::<Vec2>::new();
    for (_, at) in spots {
        if places.len() < count && places.iter().all(|it| it.distance(*at) >= spacing * 0.74) {
            places.push(*at);
        }
    }
    places
}
