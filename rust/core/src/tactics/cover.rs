//! Choosing cover, and placing it.

use glam::{IVec2, Vec3};

use crate::base::Index;
use crate::nav::level::{Kind, NavMap};
use crate::nav::mesh::{BorderPoint, Mesh};

/// The candidate with the shortest walk, up to `max_walk`.
///
/// `next` gives the candidates with their straight distances, nearest first, up to the distance that
/// it is passed. `walk` gives one's walking distance, or `None` when it is no good. A walk is never
/// shorter than the straight line, so few candidates cost a search.
pub fn nearest<T>(
    mut next: impl FnMut(f32) -> Option<(f32, T)>,
    max_walk: f32,
    mut walk: impl FnMut(&T) -> Option<f32>,
) -> Option<T> {
    let (mut best, mut shortest) = (None, max_walk);
    while let Some((straight, candidate)) = next(shortest) {
        if let Some(length) = walk(&candidate).map(|length| length.max(straight))
            && (length < shortest || (best.is_none() && length == shortest))
        {
            (best, shortest) = (Some(candidate), length);
        }
    }
    best
}

/// The middle and both sides of a body of `radius` at `place`, as seen from `threat`.
pub fn outline(place: Vec3, radius: f32, threat: Vec3) -> [Vec3; 3] {
    let side = (place - threat).cross(Vec3::Y).normalize_or_zero() * radius;
    [place, place + side, place - side]
}

/// Places beside the walls of `map` where a body of `radius` can stand, `spacing` or more apart.
pub fn beside_walls(map: &NavMap, radius: f32, spacing: f32) -> Vec<Vec3> {
    // A line from the centre through the middle of each side ends in the neighbour's centre.
    let touches_a_wall = |&cell: &IVec2| {
        let (centre, corners) = (map.cell_to_world(cell), || map.cell_outline(cell));
        let mut sides = corners().zip(corners().skip(1).chain(corners()));
        sides.any(|(a, b)| map.kind(map.world_to_cell(a + b - centre)) == Kind::Wall)
    };
    let cells = map.cells_of(Kind::Floor).filter(touches_a_wall);
    let places = cells.filter_map(|cell| {
        let centre = map.cell_to_world(cell);
        let place = map.nearest_walkable(centre, radius)?;
        (place.distance(centre) <= radius + map.cell_width()).then_some(place)
    });
    let placement = map.placement();
    let places = places.map(|place| placement.to_world(place));
    thin_out(places, spacing.max(map.cell_width() / 2.0))
}

/// Like [`beside_walls`], along the borders of a mesh. `at_wall` gives the place for a point of a
/// border, if there is a wall behind that and not a drop. It is `None` past `most` points.
pub fn along_borders(
    mesh: &Mesh,
    spacing: f32,
    most: usize,
    at_wall: impl FnMut(BorderPoint) -> Option<Vec3>,
) -> Option<Vec<Vec3>> {
    // Closer points than are kept let the kept ones lie about evenly.
    const OVERSAMPLING: usize = 3;
    let points = mesh.border_points(spacing / OVERSAMPLING as f32 * 1.01);
    let points = Vec::from_iter(points.take(most * OVERSAMPLING * 4 + 1));
    (points.len() <= most * OVERSAMPLING * 4)
        .then(|| thin_out(points.into_iter().filter_map(at_wall), spacing))
}

/// Keeps each point that is at least `spacing` from all those kept before it.
fn thin_out(points: impl IntoIterator<Item = Vec3>, spacing: f32) -> Vec<Vec3> {
    let (points, mut index) = (Vec::from_iter(points), Index::default());
    index.rebuild(points.iter().copied(), spacing);
    let (mut kept, mut is_too_near) = (Vec::new(), vec![false; points.len()]);
    for (number, &point) in points.iter().enumerate() {
        if !is_too_near[number] {
            kept.push(point);
            index.within(point, spacing, |other| {
                is_too_near[other] |= points[other].distance(point) < spacing;
            });
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choice_equals_trying_every_candidate() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..500 {
            let mut point = |_| {
                let straight = random.f32() * 20.0;
                (
                    straight,
                    random.bool().then(|| straight * (1.0 + random.f32())),
                )
            };
            let mut points: Vec<_> = (0..12).map(&mut point).collect();
            let walks = points.iter().filter_map(|point| point.1);
            let shortest = walks.filter(|&walk| walk <= 9.0).min_by(f32::total_cmp);
            points.sort_by(|a, b| b.0.total_cmp(&a.0));
            let next = |limit| points.pop_if(|point| point.0 <= limit);
            assert_eq!(nearest(next, 9.0, |&walk| walk).flatten(), shortest);
        }
    }

    #[test]
    fn thinned_points_keep_apart_and_leave_no_gap() {
        let mut random = fastrand::Rng::with_seed(6);
        let point = |_| Vec3::new(random.f32(), 0.0, random.f32()) * 20.0 - 10.0;
        let points: Vec<_> = (0..400).map(point).collect();
        let kept = thin_out(points.iter().copied(), 2.0);
        for point in points {
            let close = kept
                .iter()
                .filter(|other| other.distance(point) < 2.0)
                .count();
            assert!(close >= 1 && (close == 1 || !kept.contains(&point)));
        }
    }
}
