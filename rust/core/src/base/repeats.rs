//! Counting the errors that repeat, so that each is printed once.

use std::collections::BTreeMap;

/// After this many frames without it, an error is over and would be printed again.
const QUIET_FRAMES: u64 = 60;
/// Past this many different messages from one place, further ones count as repeats of the last.
const MOST_MESSAGES: usize = 100;

/// The errors of the last frames, by the place where they were made.
pub struct Repeats<Place>(BTreeMap<Place, Vec<Error>>);

struct Error {
    message: String,
    text: String,
    count: u64,
    printed_count: u64,
    first_frame: u64,
    last_frame: u64,
}

impl<Place> Default for Repeats<Place> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Place: Ord> Repeats<Place> {
    /// Counts an error. If it is a new one, returns the `text` to print for it.
    pub fn note(
        &mut self,
        place: Place,
        message: &str,
        frame: u64,
        text: impl FnOnce() -> String,
    ) -> Option<String> {
        let errors = self.0.entry(place).or_default();
        errors.retain(|error| !error.is_over(frame));
        let same = errors
            .iter()
            .position(|error| error.is_like(message, frame));
        if let Some(error) = errors.get_mut(same.unwrap_or(MOST_MESSAGES - 1)) {
            (error.count, error.last_frame) = (error.count + 1, frame);
            return None;
        }
        let text = text();
        errors.push(Error {
            message: message.into(),
            text: text.clone(),
            count: 1,
            printed_count: 1,
            first_frame: frame,
            last_frame: frame,
        });
        Some(text)
    }

    /// The text and the total of each error that has ended, or has become ten times as frequent
    /// since its count was last taken.
    pub fn take_counts(&mut self, frame: u64) -> Vec<(String, u64)> {
        let mut counts = Vec::new();
        self.0.retain(|_, errors| {
            errors.retain_mut(|error| {
                let is_over = error.is_over(frame + 1);
                let has_news = is_over && error.count > error.printed_count;
                if has_news || error.count >= 10 * error.printed_count {
                    error.printed_count = error.count;
                    counts.push((error.text.clone(), error.count));
                }
                !is_over
            });
            !errors.is_empty()
        });
        counts
    }
}

impl Error {
    /// A value that drifts from frame to frame is still the same mistake.
    fn is_like(&self, message: &str, frame: u64) -> bool {
        let is_word = |letter: &char| !letter.is_ascii_digit() && *letter != '.';
        let (own, other) = (self.message.chars(), message.chars());
        self.message == message
            || (self.first_frame < frame && own.filter(is_word).eq(other.filter(is_word)))
    }

    fn is_over(&self, frame: u64) -> bool {
        frame > self.last_frame + QUIET_FRAMES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes `errors(frame)` in each of 1,000 frames. Returns what is printed, and the counts.
    fn play(errors: impl Fn(u64) -> Vec<String>) -> (Vec<String>, Vec<u64>) {
        let (mut repeats, mut printed, mut counts) = (Repeats::default(), vec![], vec![]);
        for frame in 0..1000 {
            for message in errors(frame) {
                printed.extend(repeats.note((), &message, frame, || message.clone()));
            }
            counts.extend(repeats.take_counts(frame).iter().map(|(_, count)| count));
        }
        (printed, counts)
    }

    #[test]
    fn an_error_in_every_frame_is_printed_once_and_its_total_comes_last() {
        let (printed, counts) = play(|frame| vec!["a".into(); usize::from(frame < 600)]);
        assert_eq!((printed, counts), (vec!["a".into()], vec![10, 100, 600]));
    }

    #[test]
    fn a_value_that_drifts_is_one_error() {
        let (printed, _) = play(|frame| vec![format!("speed cannot be -{}", frame as f32 / 2.0)]);
        assert_eq!(printed, ["speed cannot be -0"]);
    }

    #[test]
    fn an_error_that_comes_back_after_a_rest_is_printed_again() {
        let (printed, counts) = play(|frame| vec!["a".into(); usize::from(frame % 500 == 0)]);
        assert_eq!((printed.len(), counts), (2, vec![]));
    }

    #[test]
    fn a_flood_of_different_messages_is_cut_short_and_none_goes_uncounted() {
        let flood = |frame| (0..if frame == 0 { 5000 } else { 0 }).map(|n: u32| n.to_string());
        let (printed, counts) = play(|frame| flood(frame).collect());
        assert_eq!((printed.len(), counts), (100, vec![4901]));
    }
}
