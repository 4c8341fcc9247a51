//! Keeping labels off each other.

use glam::Vec2;

const GAP: f32 = 2.0;

/// How many labels one may climb over. Higher up, it would no longer be clear whose it is.
const CLIMBS: usize = 2;

/// The labels placed so far on one screen.
#[derive(Default)]
pub struct Placement {
    taken: Vec<[Vec2; 2]>,
}

impl Placement {
    /// The top left corner for a label that stands on `foot`, or `None` if there is no room.
    pub fn place(&mut self, foot: Vec2, size: Vec2) -> Option<Vec2> {
        let mut start = (foot - size * Vec2::new(0.5, 1.0))
            .round()
            .max(Vec2::NEG_INFINITY.with_y(0.0));
        for _ in 0..=CLIMBS {
            let end = start + size;
            let overlaps =
                |[low, high]: &&[Vec2; 2]| start.cmplt(*high).all() && low.cmplt(end).all();
            let Some([low, _]) = self.taken.iter().find(overlaps) else {
                self.taken.push([start, end]);
                return Some(start);
            };
            start.y = (low.y - size.y - GAP).floor();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_on_one_spot_stack_three_high_and_the_rest_are_left_out() {
        let mut placement = Placement::default();
        let mut place = |x| placement.place(Vec2::new(x, 100.0), Vec2::new(40.0, 10.0));
        let tops = [50.0, 50.0, 50.0, 50.0, 95.0].map(|x| place(x).map(|start| start.y));
        assert_eq!(tops, [Some(90.0), Some(78.0), Some(66.0), None, Some(90.0)]);
    }
}
