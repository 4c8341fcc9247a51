//! Fairness among those who ask for a share of each tick's work, in a fixed order.

/// Whoever has been refused most often goes first, without a queue to keep.
#[derive(Clone, Copy, Debug, Default)]
pub struct Waits {
    longest_before: u32,
    longest: u32,
}

impl Waits {
    pub fn begin_tick(&mut self) {
        self.longest_before = std::mem::take(&mut self.longest);
    }

    /// Whether one may go now. `refusals` is its own count, which this keeps.
    pub fn admits(&mut self, has_room: bool, refusals: &mut u32) -> bool {
        let admits = has_room && *refusals >= self.longest_before / 2;
        *refusals = if admits {
            0
        } else {
            refusals.saturating_add(1)
        };
        self.longest = self.longest.max(*refusals);
        admits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_who_ask_first_in_every_tick_starve_nobody() {
        let (mut waits, mut refusals, mut turns) = (Waits::default(), [0; 100], [0; 100]);
        for _ in 0..200 {
            waits.begin_tick();
            let mut room = 5;
            for (refusals, turns) in refusals.iter_mut().zip(&mut turns) {
                if waits.admits(room > 0, refusals) {
                    (room, *turns) = (room - 1, *turns + 1);
                }
            }
        }
        assert!(turns.iter().all(|&turns| turns >= 2), "{turns:?}");
        assert!(turns.iter().sum::<u32>() > 900, "{turns:?}");
    }
}
