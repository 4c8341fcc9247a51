//! The outline of a view cone, cut at walls.

use glam::Vec2;

/// The widest gap between two spokes, in radians.
const STEP: f32 = 6.0 * std::f32::consts::PI / 180.0;

/// How often a gap is halved to find a wall's corner.
const HALVINGS: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Spoke {
    /// Radians from straight ahead.
    pub angle: f32,
    /// The share of the radius that is clear.
    pub reach: f32,
}

impl Spoke {
    /// Its end in a cone of radius 1 that looks along +X.
    pub fn tip(self) -> Vec2 {
        Vec2::from_angle(self.angle) * self.reach
    }
}

/// Spokes across a cone of `whole_angle` radians. `reach` says how far an angle is clear.
pub fn fan(whole_angle: f32, mut reach: impl FnMut(f32) -> f32) -> Vec<Spoke> {
    let mut cast = |angle| Spoke {
        angle,
        reach: reach(angle),
    };
    let gaps = (whole_angle / STEP).ceil().clamp(1.0, 64.0);
    let mut spokes = vec![cast(-whole_angle / 2.0)];
    for gap in 1..=gaps as u8 {
        let next = cast(whole_angle * (f32::from(gap) / gaps - 0.5));
        extend(&mut spokes, next, HALVINGS, &mut cast);
    }
    spokes
}

fn extend(spokes: &mut Vec<Spoke>, to: Spoke, halvings: u8, cast: &mut impl FnMut(f32) -> Spoke) {
    let from = spokes[spokes.len() - 1];
    if halvings > 0 && from.reach.min(to.reach) < 1.0 {
        let middle = cast(from.angle.midpoint(to.angle));
        // Where a straight wall between the two tips would stop the middle spoke.
        let half_gap = (to.angle - from.angle) / 2.0;
        let straight = 2.0 * from.reach * to.reach * half_gap.cos() / (from.reach + to.reach);
        if (middle.reach - straight).abs() > 0.002 {
            extend(spokes, middle, halvings - 1, cast);
            return extend(spokes, to, halvings - 1, cast);
        }
    }
    spokes.push(to);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_cone_costs_one_ray_a_spoke() {
        let mut rays = 0;
        let spokes = fan(1.0, |_| {
            rays += 1;
            1.0
        });
        assert_eq!(spokes.len(), rays);
        assert_eq!((spokes[0].angle, spokes[rays - 1].angle), (-0.5, 0.5));
    }

    #[test]
    fn the_end_of_a_wall_is_found_within_half_a_degree() {
        let spokes = fan(1.5, |angle| {
            if angle < 0.123 {
                0.5 / angle.cos()
            } else {
                1.0
            }
        });
        let open = spokes.iter().position(|spoke| spoke.reach == 1.0).unwrap();
        assert!((spokes[open].angle - spokes[open - 1].angle).to_degrees() < 0.5);
        assert!(spokes.len() < 25, "only the corner gets more spokes");
    }
}
