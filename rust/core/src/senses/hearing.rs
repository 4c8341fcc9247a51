//! How a noise fades.

use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub position: Vec3,
    /// How far it carries to ordinary ears, in the open.
    pub loudness: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Ears {
    pub position: Vec3,
    /// Multiplies how far a noise carries.
    pub sensitivity: f32,
    /// The share of that distance which is lost when walls are in the way.
    pub wall_damping: f32,
}

impl Ears {
    /// 1 at the noise, falling in a straight line to 0, which is not heard.
    ///
    /// `is_clear` is called only when its answer matters.
    pub fn strength(&self, noise: &Noise, is_clear: impl FnOnce() -> bool) -> f32 {
        let distance = self.position.distance(noise.position);
        let fade = |reach: f32| {
            if distance < reach {
                1.0 - distance / reach
            } else {
                0.0
            }
        };
        let reach = noise.loudness * self.sensitivity;
        let in_the_open = fade(reach);
        if in_the_open == 0.0 || self.wall_damping == 0.0 || is_clear() {
            in_the_open
        } else {
            fade(reach * (1.0 - self.wall_damping))
        }
    }
}
