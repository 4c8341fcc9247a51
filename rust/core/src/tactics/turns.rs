//! Attack turns, first come, first served.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// How many hold a turn at once.
    pub max_attackers: usize,
    /// Seconds after a turn starts or ends in which no other starts.
    pub pause: f64,
    /// Seconds after which a turn is taken back.
    pub timeout: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change<Id> {
    Started(Id),
    TimedOut(Id),
}

/// A line of attackers. One whose turn ends goes to the back; only [`Turns::leave`] takes it out.
#[derive(Debug)]
pub struct Turns<Id> {
    waiting: VecDeque<Id>,
    /// Each holder, with the seconds that it has held its turn, and that turn's number.
    holders: Vec<(Id, f64, u64)>,
    started: u64,
    since_change: f64,
}

impl<Id> Default for Turns<Id> {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            holders: Vec::new(),
            started: 0,
            since_change: f64::INFINITY,
        }
    }
}

impl<Id: Copy + PartialEq> Turns<Id> {
    /// Does nothing for one who is already in line.
    pub fn join(&mut self, id: Id) {
        if !self.has_turn(id) && !self.waiting.contains(&id) {
            self.waiting.push_back(id);
        }
    }

    /// Returns whether `id` held a turn.
    pub fn leave(&mut self, id: Id) -> bool {
        let held = self.end_turn(id);
        self.waiting.retain(|&other| other != id);
        held
    }

    /// Returns whether `id` held a turn.
    pub fn end_turn(&mut self, id: Id) -> bool {
        let held = self.has_turn(id);
        if held {
            self.holders.retain(|&(other, ..)| other != id);
            self.waiting.push_back(id);
            self.since_change = 0.0;
        }
        held
    }

    /// Gives `id`, who waits, a turn out of order if one is free. Returns whether it did.
    pub fn take_free_turn(&mut self, id: Id, max_attackers: usize) -> bool {
        let is_free = self.holders.len() < max_attackers && self.waiting.contains(&id);
        if is_free {
            self.waiting.retain(|&other| other != id);
            self.start_turn(id);
        }
        is_free
    }

    pub fn has_turn(&self, id: Id) -> bool {
        self.holders().any(|holder| holder == id)
    }

    /// Tells one turn of `id` from its next, which may begin in the tick in which this one ends.
    pub fn turn_number(&self, id: Id) -> Option<u64> {
        Some(self.holders.iter().find(|holder| holder.0 == id)?.2)
    }

    pub fn holders(&self) -> impl Iterator<Item = Id> {
        self.holders.iter().map(|&(id, ..)| id)
    }

    pub fn waiting(&self) -> impl Iterator<Item = Id> {
        self.waiting.iter().copied()
    }

    pub fn pass_time(&mut self, delta: f64) {
        self.since_change += delta;
        for (_, held, _) in &mut self.holders {
            *held += delta;
        }
    }

    /// Makes one change that is due. One at a time, so that the caller can run scripts in between.
    pub fn next_change(&mut self, rules: Rules) -> Option<Change<Id>> {
        if let Some(&(id, held, _)) = self.holders.first()
            && held >= rules.timeout
        {
            self.end_turn(id);
            return Some(Change::TimedOut(id));
        }
        if self.holders.len() >= rules.max_attackers || self.since_change < rules.pause {
            return None;
        }
        let id = self.waiting.pop_front()?;
        self.start_turn(id);
        Some(Change::Started(id))
    }

    fn start_turn(&mut self, id: Id) {
        self.started += 1;
        self.holders.push((id, 0.0, self.started));
        self.since_change = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TICK: f64 = 0.125;

    /// The reference: everyone who waits holds a numbered ticket, and the lowest is served next.
    #[derive(Default)]
    struct Counter {
        tickets: BTreeMap<u8, (u32, f64)>,
        serving: Vec<u8>,
        issued: u32,
        now: f64,
        last_change: Option<f64>,
    }

    impl Counter {
        fn issue(&mut self, id: u8) {
            if !self.serving.contains(&id) {
                self.issued += 1;
                self.tickets.entry(id).or_insert((self.issued, self.now));
            }
        }

        fn send_back(&mut self, id: u8) {
            if self.serving.contains(&id) {
                self.serving.retain(|&other| other != id);
                self.last_change = Some(self.now);
                self.issue(id);
            }
        }

        fn tick(&mut self, turns: &mut Turns<u8>, rules: Rules) {
            self.now += TICK;
            turns.pass_time(TICK);
            while let Some(change) = turns.next_change(rules) {
                match change {
                    Change::TimedOut(id) => self.send_back(id),
                    Change::Started(id) => {
                        let lowest = self.tickets.iter().min_by_key(|(_, ticket)| ticket.0);
                        assert_eq!(lowest.map(|(&id, _)| id), Some(id), "out of order");
                        assert!(
                            self.last_change
                                .is_none_or(|at| self.now - at >= rules.pause)
                        );
                        assert!(self.serving.len() < rules.max_attackers);
                        self.tickets.remove(&id);
                        self.serving.push(id);
                        self.last_change = Some(self.now);
                    }
                }
            }
            assert_eq!(turns.holders().collect::<Vec<_>>(), self.serving);
            // Each of the others can take one whole turn first, with a pause at both its ends.
            let longest = f64::from(ENEMIES) * (rules.timeout + 2.0 * (rules.pause + TICK));
            for (id, (_, since)) in &self.tickets {
                assert!(self.now - since <= longest, "{id} starves");
            }
        }
    }

    const ENEMIES: u8 = 6;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(6),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn nobody_starves_and_the_line_never_jams(
            max_attackers in 1..4_usize,
            pause in 0..6_u8,
            timeout in 1..12_u8,
            calls in prop::collection::vec((0..8_u8, 0..ENEMIES), 0..400),
        ) {
            let (pause, timeout) = (f64::from(pause) * TICK, f64::from(timeout) * TICK);
            let rules = Rules { max_attackers, pause, timeout };
            let (mut turns, mut counter) = (Turns::default(), Counter::default());
            for (call, id) in calls {
                match call {
                    0 | 1 => {
                        turns.join(id);
                        counter.issue(id);
                    }
                    2 => {
                        prop_assert_eq!(turns.leave(id), counter.serving.contains(&id));
                        counter.send_back(id);
                        counter.tickets.remove(&id);
                    }
                    3 => {
                        prop_assert_eq!(turns.end_turn(id), counter.serving.contains(&id));
                        counter.send_back(id);
                    }
                    _ => counter.tick(&mut turns, rules),
                }
            }
            // From here on nobody gives a turn back.
            for _ in 0..200 {
                counter.tick(&mut turns, rules);
            }
        }
    }
}
