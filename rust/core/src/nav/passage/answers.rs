//! What is known of the links of one mesh, for one kind of body.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec3, Vec3Swizzles};

use super::Passage;

/// What blocks a link may go with no change of the mesh, so refusals are looked at again: each
/// after this many seconds at the soonest, and one at a time.
const REFUSAL_TIME: f64 = 2.0;
const REVIEW_INTERVAL: f64 = 0.1;
/// The seconds for which a jump that has gone wrong is refused. They double each time.
const FAILURE_TIME: f64 = 10.0;

type Key = ([[i32; 3]; 2], bool);

struct Answer {
    ends: [Vec3; 2],
    passage: Option<Passage>,
    failures: u8,
    reviews: u8,
    review_at: f64,
}

/// Times are seconds of the game.
#[derive(Default)]
pub struct Answers {
    known: BTreeMap<Key, Answer>,
    refused: VecDeque<Key>,
    next_review: f64,
    revision: u64,
}

fn key_of(ends: [Vec3; 2], is_placed: bool) -> Key {
    (
        ends.map(|end| (end * 64.0).round().as_ivec3().to_array()),
        is_placed,
    )
}

impl Answers {
    /// It changes whenever an answer that was given has changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// `None` if it is not known, and `Some(None)` if it is refused.
    pub fn get(&self, ends: [Vec3; 2], is_placed: bool) -> Option<Option<Passage>> {
        Some(self.known.get(&key_of(ends, is_placed))?.passage)
    }

    pub fn insert(&mut self, ends: [Vec3; 2], is_placed: bool, passage: Option<Passage>, now: f64) {
        let key = key_of(ends, is_placed);
        let answer = Answer {
            ends,
            passage,
            failures: 0,
            reviews: 0,
            review_at: now + REFUSAL_TIME,
        };
        self.known.insert(key, answer);
        self.refused.extend(passage.is_none().then_some(key));
    }

    /// The ends of each link, whether the game has placed it, and its answer.
    pub fn iter(&self) -> impl Iterator<Item = ([Vec3; 2], bool, Option<Passage>)> {
        (self.known.iter()).map(|(key, answer)| (answer.ends, key.1, answer.passage))
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.refused.clear();
    }

    /// Refuses a link that was allowed. Both of its `ends` may be raised by the same height.
    /// `was_tried` tells a jump that went wrong from one that was found to be blocked.
    pub fn refuse(&mut self, [from, to]: [Vec3; 2], was_tried: bool, now: f64) {
        let is_same = |answer: &Answer| {
            let [start, end] = answer.ends;
            start.xz().distance(from.xz()) < 0.05 && (end - start).distance(to - from) < 0.05
        };
        let same = (self.known.iter_mut()).filter(|(_, it)| it.passage.is_some() && is_same(it));
        let height_error = |answer: &Answer| (answer.ends[0].y - from.y).abs();
        let nearest = same.min_by(|a, b| height_error(a.1).total_cmp(&height_error(b.1)));
        if let Some((key, answer)) = nearest {
            let time = match was_tried {
                true => FAILURE_TIME * f64::from(1 << answer.failures.min(10)),
                false => REFUSAL_TIME * f64::from(1 << answer.failures.min(3)),
            };
            answer.failures = answer.failures.saturating_add(1);
            (answer.passage, answer.review_at) = (None, now + time);
            self.refused.push_front(*key);
            self.revision += 1;
        }
    }

    /// Asks `find` about the refusal whose turn it is, if any.
    #[inline]
    pub fn review(&mut self, now: f64, find: impl FnOnce([Vec3; 2], bool) -> Option<Passage>) {
        if now < self.next_review {
            return;
        }
        self.next_review = now + REVIEW_INTERVAL;
        let is_due = |key: &Key| self.known.get(key).is_none_or(|it| now >= it.review_at);
        let due = self.refused.iter().position(is_due);
        let Some(key) = due.and_then(|index| self.refused.remove(index)) else {
            return;
        };
        let Some(answer) = self.known.get_mut(&key) else {
            return;
        };
        // Most found jumps are refused for good, so they are looked at ever more seldom.
        answer.reviews = if key.1 {
            0
        } else {
            (answer.reviews + 1).min(4)
        };
        answer.review_at = now + REFUSAL_TIME * f64::from(1 << answer.reviews);
        answer.passage = find(answer.ends, key.1);
        match answer.passage {
            Some(_) => self.revision += 1,
            None => self.refused.push_back(key),
        }
    }
}
