//! Level of detail: how often an agent acts, by its distance from where the players are.

use glam::Vec3;

/// The places around which agents act on every tick, each with the distance up to which they do.
#[derive(Clone, Debug, Default)]
pub struct Lod(pub Vec<(Vec3, f32)>);

impl Lod {
    /// An agent at `position` acts once in this many ticks. That doubles with its distance.
    #[inline]
    pub fn stride_at(&self, position: Vec3) -> u32 {
        let stride = |&(center, near): &(Vec3, f32)| {
            let is_beyond = |times: f32| position.distance_squared(center) > (near * times).powi(2);
            1 << [1.0, 2.0, 4.0]
                .into_iter()
                .filter(|it| is_beyond(*it))
                .count()
        };
        self.0.iter().map(stride).min().unwrap_or(1)
    }
}
