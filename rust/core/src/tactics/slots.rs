//! The claims, uses and cooldown of a smart object.

#[derive(Clone, Copy, Debug)]
struct Claim<Id> {
    user: Id,
    slot: usize,
    /// Seconds since the use began.
    using: Option<f64>,
}

#[derive(Debug)]
pub struct Slots<Id> {
    claims: Vec<Claim<Id>>,
    cooldown_left: f64,
}

impl<Id> Default for Slots<Id> {
    fn default() -> Self {
        Self {
            claims: Vec::new(),
            cooldown_left: 0.0,
        }
    }
}

impl<Id: Copy + PartialEq> Slots<Id> {
    pub fn is_available(&self, count: usize) -> bool {
        self.cooldown_left <= 0.0 && self.claims.len() < count
    }

    /// Gives `user` the free slot at the least `distance`. True also when it already has one.
    pub fn claim(&mut self, user: Id, count: usize, distance: impl Fn(usize) -> f32) -> bool {
        if self.slot_of(user).is_none() && self.is_available(count) {
            let free = (0..count).filter(|&slot| self.claims.iter().all(|c| c.slot != slot));
            let slot = free.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            let using = None;
            self.claims
                .extend(slot.map(|slot| Claim { user, slot, using }));
        }
        self.slot_of(user).is_some()
    }

    /// Returns whether a use began. None does without a claim, during the cooldown, or twice.
    pub fn begin_use(&mut self, user: Id) -> bool {
        let ready = |claim: &&mut Claim<Id>| claim.user == user && claim.using.is_none();
        match self.claims.iter_mut().find(ready) {
            Some(claim) if self.cooldown_left <= 0.0 => {
                claim.using = Some(0.0);
                true
            }
            _ => false,
        }
    }

    /// Returns whether `user` had a claim. An unfinished use costs no cooldown.
    pub fn release(&mut self, user: Id) -> bool {
        let before = self.claims.len();
        self.claims.retain(|claim| claim.user != user);
        self.claims.len() < before
    }

    pub fn pass_time(&mut self, delta: f64) {
        self.cooldown_left = (self.cooldown_left - delta).max(0.0);
        for seconds in self.claims.iter_mut().flat_map(|claim| &mut claim.using) {
            *seconds += delta;
        }
    }

    /// Lets time pass for the use by `user` alone.
    pub fn skip_time(&mut self, user: Id, seconds: f64) {
        let own = self.claims.iter_mut().filter(|claim| claim.user == user);
        own.flat_map(|claim| &mut claim.using)
            .for_each(|used| *used += seconds);
    }

    /// If the use by `user` has lasted `use_time`, ends it with its claim and starts the cooldown.
    pub fn finish(&mut self, user: Id, use_time: f64, cooldown: f64) -> bool {
        let done = self.seconds_in_use(user).is_some_and(|s| s >= use_time);
        if done {
            self.release(user);
            self.cooldown_left = cooldown;
        }
        done
    }

    pub fn users(&self) -> Vec<Id> {
        self.claims.iter().map(|claim| claim.user).collect()
    }

    pub fn slot_of(&self, user: Id) -> Option<usize> {
        self.claim_of(user).map(|claim| claim.slot)
    }

    pub fn seconds_in_use(&self, user: Id) -> Option<f64> {
        self.claim_of(user)?.using
    }

    pub fn cooldown_left(&self) -> f64 {
        self.cooldown_left
    }

    /// Whether passing time changes nothing.
    pub fn is_idle(&self) -> bool {
        self.claims.is_empty() && self.cooldown_left <= 0.0
    }

    fn claim_of(&self, user: Id) -> Option<&Claim<Id>> {
        self.claims.iter().find(|claim| claim.user == user)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_user_gets_its_own_nearest_free_slot() {
        let mut slots = Slots::default();
        let claimed = ['a', 'a', 'b', 'c'].map(|user| slots.claim(user, 2, |slot| -(slot as f32)));
        assert_eq!(claimed, [true, true, true, false]);
        assert_eq!((slots.slot_of('a'), slots.slot_of('b')), (Some(1), Some(0)));
    }

    #[test]
    fn only_a_finished_use_starts_the_cooldown() {
        let mut slots = Slots::default();
        for (seconds, available) in [(0.5, true), (1.0, false)] {
            assert!(slots.claim('a', 1, |_| 0.0) && slots.begin_use('a'));
            slots.pass_time(seconds);
            assert_eq!(slots.finish('a', 1.0, 2.0), !available);
            slots.release('a');
            assert_eq!(slots.is_available(1), available);
        }
        slots.pass_time(2.0);
        assert!(slots.is_available(1));
    }
}
