//! Cutting sight cones at walls.
//!
//! Physics may be asked only in a physics tick, so a frame draws the latest cut and asks for the
//! next one.

use std::collections::HashMap;

use wits_core::debug::Spoke;

use super::probe::Probe;
use crate::scene::{self, Dim2, Dim3, Dimension};
use crate::senses::Sensor;

/// Once a tick has cast this many rays, the other cones wait for their turn.
const RAY_BUDGET: usize = 400;

#[derive(Default)]
pub struct Walls {
    cuts: HashMap<Probe, Cut>,
    tick: u64,
}

#[derive(Default)]
struct Cut {
    spokes: Option<Vec<Spoke>>,
    tick: u64,
    is_shown: bool,
}

impl Walls {
    /// Forgets the cones that the last frame did not draw.
    pub fn begin_frame(&mut self) {
        self.cuts.retain(|_, cut| std::mem::take(&mut cut.is_shown));
    }

    pub fn outline(&mut self, sensor: Probe) -> Option<Vec<Spoke>> {
        let cut = self.cuts.entry(sensor).or_default();
        cut.is_shown = true;
        cut.spokes.clone()
    }

    pub fn physics_tick(&mut self) {
        self.tick += 1;
        let mut oldest_first: Vec<_> = self.cuts.iter_mut().collect();
        oldest_first.sort_unstable_by_key(|(sensor, cut)| (cut.tick, **sensor));
        let mut rays = 0;
        for (&sensor, cut) in oldest_first {
            if rays >= RAY_BUDGET {
                break;
            }
            cut.tick = self.tick;
            cut.spokes = look_around::<Dim3>(sensor, &mut rays)
                .or_else(|| look_around::<Dim2>(sensor, &mut rays));
        }
    }
}

fn look_around<D: Dimension>(sensor: Probe, rays: &mut usize) -> Option<Vec<Spoke>> {
    let sensor = scene::instance::<Sensor<D>>(sensor.0)?;
    sensor.cut(&sensor.cone()?, rays).ok()
}
