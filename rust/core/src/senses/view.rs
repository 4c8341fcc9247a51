//! Range and cone tests.

use glam::Vec3;

use crate::base::Sector;

/// Keeps a point on the very edge of a cone inside it, whatever the rounding.
const EDGE: f32 = 1e-6;

/// Where a sensor is and which way it faces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Eye {
    pub position: Vec3,
    /// A unit vector, or zero for an eye that faces nowhere.
    pub forward: Vec3,
    up: Vec3,
}

impl Eye {
    /// The directions may have any length, and need not be at right angles.
    #[inline]
    pub fn new(position: Vec3, forward: Vec3, up: Vec3) -> Self {
        let forward = forward.normalize_or_zero();
        Self {
            position,
            forward,
            up,
        }
    }

    /// A unit vector at right angles to `forward`, or zero.
    pub fn up(&self) -> Vec3 {
        (self.up - self.forward * self.up.dot(self.forward)).normalize_or_zero()
    }
}

/// The shape of a view. Angles are whole angles, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewSettings {
    pub radius: f32,
    pub fov: f32,
    /// Zero makes a round cone. Otherwise `fov` limits left and right only.
    pub vertical_fov: f32,
    /// Within this distance the cone does not matter.
    pub close_radius: f32,
    /// Added to both radii for a target that is already in sight.
    pub radius_margin: f32,
    /// Added to both angles for a target that is already in sight.
    pub fov_margin: f32,
}

impl Default for ViewSettings {
    /// Everything, at any distance.
    fn default() -> Self {
        Self {
            radius: f32::INFINITY,
            fov: 360.0,
            vertical_fov: 0.0,
            close_radius: 0.0,
            radius_margin: 0.0,
            fov_margin: 0.0,
        }
    }
}

/// [`ViewSettings`], ready for testing points. In each test, `kept` asks for the margins.
#[derive(Clone, Copy, Debug)]
pub struct View {
    bounds: [Bounds; 2],
    /// Of a round cone that holds the whole view.
    outer_cosine: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Bounds {
    radius: f32,
    close_radius: f32,
    /// Of half the angle. Below -1 for a full circle.
    cosine: f32,
    /// Of half the vertical angle. Negative for a round cone.
    sine: f32,
}

impl View {
    pub fn new(settings: &ViewSettings) -> Self {
        let keep = Bounds::new(settings, settings.radius_margin, settings.fov_margin);
        let flattening = if keep.sine >= 0.0 && keep.cosine > 0.0 {
            (1.0 - keep.sine * keep.sine).max(0.0).sqrt()
        } else {
            1.0
        };
        Self {
            bounds: [Bounds::new(settings, 0.0, 0.0), keep],
            outer_cosine: keep.cosine * flattening - 1e-3,
        }
    }

    /// Holds each point in reach that is within `spread` of a point in the cone.
    #[inline]
    pub fn sector(&self, eye: &Eye, spread: f32) -> Sector {
        Sector {
            centre: eye.position,
            radius: self.reach(),
            close_radius: (self.bounds[1].close_radius + spread) * 1.001,
            forward: eye.forward,
            cosine: self.outer_cosine,
            // A step changes both how far ahead a point is and how far away.
            slack: 2.0 * spread,
        }
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        self.bounds[0].radius
    }

    /// The distance beyond which nothing is seen.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.bounds[1].radius
    }

    #[inline]
    pub fn has_margins(&self) -> bool {
        self.bounds[0] != self.bounds[1]
    }

    #[inline]
    pub fn in_range(&self, eye: &Eye, point: Vec3, kept: bool) -> bool {
        let radius = self.bounds[usize::from(kept)].radius;
        eye.position.distance_squared(point) <= radius * radius
    }

    /// Whether `point` is in the cone or the close range, however far away it is.
    #[inline]
    pub fn in_cone(&self, eye: &Eye, point: Vec3, kept: bool) -> bool {
        let bounds = &self.bounds[usize::from(kept)];
        let offset = point - eye.position;
        let distance = offset.length();
        if distance <= bounds.close_radius {
            return true;
        }
        let mut across = distance;
        if bounds.sine >= 0.0 {
            let up = eye.up();
            let height = offset.dot(up);
            if height.abs() > bounds.sine * distance {
                return false;
            }
            across = (offset - up * height).length();
        }
        bounds.cosine < -1.0
            || (offset.dot(eye.forward) >= (bounds.cosine - EDGE) * across
                && eye.forward != Vec3::ZERO)
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new(&ViewSettings::default())
    }
}

impl Bounds {
    fn new(settings: &ViewSettings, further: f32, wider: f32) -> Self {
        let half = |degrees: f32| (degrees / 2.0).to_radians();
        let fov = settings.fov + wider;
        Self {
            radius: settings.radius + further,
            close_radius: if settings.close_radius > 0.0 {
                settings.close_radius + further
            } else {
                0.0
            },
            cosine: if fov < 360.0 { half(fov).cos() } else { -2.0 },
            sine: if settings.vertical_fov > 0.0 {
                half((settings.vertical_fov + wider).min(180.0)).sin() + EDGE
            } else {
                -1.0
            },
        }
    }
}
