//! Triangles on the screen, so that a whole drawing is one call to the renderer.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;

/// Red, green, blue and alpha.
pub type Colour = [f32; 4];

/// Edges fade to this over a pixel. That smooths them, and sets them off from a bright floor.
const FRINGE: Colour = [0.0; 4];

#[derive(Default)]
pub struct Mesh {
    pub points: Vec<Vec2>,
    pub colours: Vec<Colour>,
    pub indices: Vec<i32>,
}

impl Mesh {
    /// A convex polygon with hard edges, which joins its neighbours without a seam.
    pub fn polygon(&mut self, corners: &[Vec2], colour: Colour) {
        let first = self.points.len() as i32;
        for &corner in corners {
            self.vertex(corner, colour);
        }
        for next in first + 2..self.points.len() as i32 {
            self.indices.extend([first, next - 1, next]);
        }
    }

    pub fn line(&mut self, [from, to]: [Vec2; 2], width: f32, colour: Colour) {
        let Some(side) = (to - from).perp().try_normalize() else {
            return;
        };
        let solid = (width / 2.0 - 0.25).max(0.0);
        let rails = [
            (-solid - 1.0, FRINGE),
            (-solid, colour),
            (solid, colour),
            (solid + 1.0, FRINGE),
        ];
        let first = self.points.len() as i32;
        for (offset, colour) in rails {
            self.vertex(from + side * offset, colour);
            self.vertex(to + side * offset, colour);
        }
        for rail in [first, first + 2, first + 4] {
            self.quad([rail, rail + 1, rail + 3, rail + 2]);
        }
    }

    pub fn dashes(&mut self, [from, to]: [Vec2; 2], width: f32, colour: Colour) {
        let count = (from.distance(to) / (width * 7.0))
            .round()
            .clamp(1.0, 400.0);
        for dash in 0..count as u16 {
            let at = |part| from.lerp(to, (f32::from(dash) + part) / count);
            self.line([at(0.0), at(0.55)], width, colour);
        }
    }

    /// A regular polygon with a corner at the bottom: a diamond with 4 sides, a dot with 12.
    pub fn pip(&mut self, centre: Vec2, radius: f32, sides: u8, colour: Colour) {
        let angles = (0..sides).map(|side| FRAC_PI_2 + TAU * f32::from(side) / f32::from(sides));
        let rim = angles.map(|angle| (centre, Vec2::from_angle(angle)));
        self.smooth(rim, radius, colour);
    }

    pub fn rounded_box(&mut self, start: Vec2, size: Vec2, radius: f32, colour: Colour) {
        let radius = radius.min(size.min_element() / 2.0);
        let (low, high) = (start + radius, start + size - radius);
        let centres = [high, high.with_x(low.x), low, low.with_x(high.x)];
        let rim = (0..16_u8).map(|step| {
            let quarters = f32::from(step / 4) + f32::from(step % 4) / 3.0;
            let outward = Vec2::from_angle(quarters * FRAC_PI_2);
            (centres[usize::from(step / 4)], outward)
        });
        self.smooth(rim, radius, colour);
    }

    /// A convex shape whose corners lie `radius` along each `(centre, direction)`.
    fn smooth(&mut self, rim: impl Iterator<Item = (Vec2, Vec2)>, radius: f32, colour: Colour) {
        let first = self.points.len() as i32;
        for (centre, outward) in rim {
            self.vertex(centre + outward * radius, colour);
            self.vertex(centre + outward * (radius + 1.0), FRINGE);
        }
        let end = self.points.len() as i32;
        for corner in (first..end).step_by(2) {
            let next = if corner + 2 < end { corner + 2 } else { first };
            self.indices.extend([first, corner, next]);
            self.quad([corner, corner + 1, next + 1, next]);
        }
    }

    fn vertex(&mut self, point: Vec2, colour: Colour) {
        self.points.push(point);
        self.colours.push(colour);
    }

    fn quad(&mut self, [a, b, c, d]: [i32; 4]) {
        self.indices.extend([a, b, c, a, c, d]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The area of the triangles, each weighted by its mean alpha.
    fn ink(draw: impl FnOnce(&mut Mesh)) -> f32 {
        let mut mesh = Mesh::default();
        draw(&mut mesh);
        let triangles = mesh.indices.chunks(3).map(|corners| {
            let [a, b, c] = [0, 1, 2].map(|i| mesh.points[corners[i] as usize]);
            let alpha: f32 = corners.iter().map(|&i| mesh.colours[i as usize][3]).sum();
            (b - a).perp_dot(c - a).abs() * alpha / 6.0
        });
        triangles.sum()
    }

    #[test]
    fn shapes_cover_their_area_once_and_a_thin_fringe() {
        let (white, ends) = ([1.0; 4], [Vec2::ZERO, Vec2::new(60.0, 80.0)]);
        let line = ink(|mesh| mesh.line(ends, 4.0, white));
        assert!((400.0..=451.0).contains(&line), "{line}");
        let dot = ink(|mesh| mesh.pip(Vec2::ZERO, 100.0, 4, white));
        assert!((20_000.0..20_300.0).contains(&dot), "{dot}");
        let plate = ink(|mesh| mesh.rounded_box(Vec2::ZERO, ends[1], 2.0, white));
        assert!((4_800.0..4_950.0).contains(&plate), "{plate}");
        assert_eq!(ink(|mesh| mesh.line([Vec2::ONE; 2], 4.0, white)), 0.0);
    }
}
