//! Keeping labels off each other, and off what the player looks at.

use glam::Vec2;

const GAP: f32 = 2.0;

/// How far a label may move to each side, in its half widths, and up or down, in rows. Farther off,
/// it would no longer be clear whose it is.
const COLUMNS: i8 = 3;
const ROWS: i8 = 7;

/// A label that has moved away returns only to a place with this much room, so that it does not
/// jump back and forth.
const SLACK: f32 = 6.0;

/// The steps from a label's own place, to the right and down.
pub type Shift = (i8, i8);

/// The boxes that are taken on one screen.
pub struct Placement {
    screen: Vec2,
    row: f32,
    taken: Vec<[Vec2; 2]>,
    /// These are all the shifts, nearest first.
    shifts: Vec<Shift>,
}

impl Placement {
    /// `row` is the height of a line of text.
    pub fn new(screen: Vec2, row: f32) -> Self {
        let rows = |x| (-ROWS..=ROWS).map(move |y| (x, y));
        let mut shifts = Vec::from_iter((-COLUMNS..=COLUMNS).flat_map(rows));
        // A label over its node is the easiest to read, and one below it the hardest.
        shifts.sort_by_key(|&(x, y): &Shift| {
            let (x, y) = (i32::from(x), i32::from(y));
            6 * x * x + y * y * if y > 0 { 2 } else { 1 }
        });
        Self {
            screen,
            row,
            taken: Vec::new(),
            shifts,
        }
    }

    pub fn keep_clear(&mut self, corners: [Vec2; 2]) {
        self.taken.push(corners);
    }

    /// Returns the top left corner for a label that would stand on `foot`, and its shift, which is
    /// `last` in the next frame. It returns `None` if there is no room.
    pub fn place(&mut self, foot: Vec2, size: Vec2, last: Option<Shift>) -> Option<(Vec2, Shift)> {
        let step = Vec2::new(size.x / 2.0 + GAP, self.row + GAP);
        let start_of = |(x, y): Shift| {
            let start = foot - size * Vec2::new(0.5, 1.0) + step * Vec2::new(x.into(), y.into());
            start.min(self.screen - size).max(Vec2::ZERO).round()
        };
        let reach = step * Vec2::new(COLUMNS.into(), ROWS.into()) + 2.0 * size + SLACK;
        let near = self
            .taken
            .iter()
            .filter(|it| overlap(it, foot - reach, foot + reach));
        let near = Vec::from_iter(near);
        let is_free = |shift: Shift, slack: f32| {
            // There is no slack below, where the label's own node is.
            let (start, end) = (start_of(shift), start_of(shift) + size);
            !(near.iter()).any(|it| overlap(it, start - slack, end + Vec2::X * slack))
        };
        let last = last.filter(|&it| is_free(it, 0.0));
        let slack = if last.is_some() { SLACK } else { 0.0 };
        let mut shifts = self.shifts.iter().copied();
        let shift = shifts.find(|&it| Some(it) == last || is_free(it, slack))?;
        let start = start_of(shift);
        self.taken.push([start, start + size]);
        Some((start, shift))
    }
}

fn overlap([low, high]: &[Vec2; 2], start: Vec2, end: Vec2) -> bool {
    start.cmplt(*high).all() && low.cmplt(end).all()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Vec2 = Vec2::splat(600.0);
    const SIZE: Vec2 = Vec2::new(40.0, 10.0);
    const FOOT: Vec2 = Vec2::splat(300.0);

    #[test]
    fn labels_on_one_spot_never_overlap_and_those_without_room_are_left_out() {
        let mut placement = Placement::new(SCREEN, 10.0);
        let starts =
            Vec::from_iter((0..200).filter_map(|_| Some(placement.place(FOOT, SIZE, None)?.0)));
        assert_eq!(
            starts[..2],
            [Vec2::new(280.0, 290.0), Vec2::new(280.0, 278.0)]
        );
        assert!((20..200).contains(&starts.len()));
        for a in &starts {
            let hits = starts
                .iter()
                .filter(|&&b| overlap(&[b, b + SIZE], *a, a + SIZE));
            assert_eq!(hits.count(), 1);
        }
    }

    #[test]
    fn a_label_leaves_a_body_and_returns_only_when_there_is_room_to_spare() {
        let place = |left: f32, last| {
            let mut placement = Placement::new(SCREEN, 10.0);
            placement.keep_clear([Vec2::new(left, 285.0), Vec2::new(left + 30.0, 315.0)]);
            placement.place(FOOT, SIZE, last).map(|it| it.1)
        };
        let away = place(319.0, None);
        assert_eq!(away, Some((0, -2)));
        assert_eq!(place(321.0, away), away);
        assert_eq!(place(321.0, None), Some((0, 0)));
        assert_eq!(place(330.0, away), Some((0, 0)));
    }

    #[test]
    fn a_label_at_the_edge_stays_on_the_screen() {
        let placed = Placement::new(SCREEN, 10.0).place(Vec2::new(599.0, 2.0), SIZE, None);
        assert_eq!(placed.map(|it| it.0), Some(Vec2::new(560.0, 0.0)));
    }
}
