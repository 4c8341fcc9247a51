//! The points that a query or a sweep tries.

use glam::Vec3;

pub const MAX_PLACES: usize = 10_000;

/// A square pattern within `radius` of `centre`, the nearest to it first. `None` when that
/// would be more than [`MAX_PLACES`].
pub fn places_around(centre: Vec3, radius: f32, spacing: f32) -> Option<Vec<Vec3>> {
    // Rounding must not drop a point that lies just on the circle.
    let reach = radius / spacing + 1e-3;
    let expected = std::f32::consts::PI * reach * reach;
    if expected.is_nan() || expected > MAX_PLACES as f32 {
        return None;
    }
    let mut quarter = Vec::with_capacity(expected as usize / 4 + 4);
    for ring in 1..=reach as i32 {
        let steps = (1 - ring..=ring).map(|along| (along * along + ring * ring, ring, along));
        quarter.extend(steps.filter(|it| it.0 as f32 <= reach * reach));
    }
    quarter.sort_by_key(|it| it.0);
    let mut places = Vec::with_capacity(4 * quarter.len() + 1);
    places.push(centre);
    for (_, ring, along) in quarter {
        let sides = [
            (ring, along),
            (-along, ring),
            (-ring, -along),
            (along, -ring),
        ];
        places.extend(sides.map(|(x, z)| centre + Vec3::new(x as f32, 0.0, z as f32) * spacing));
    }
    Some(places)
}
