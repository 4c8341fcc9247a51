//! What a sensor tells its state machine, and when.

use glam::Vec3;

use super::{Id, Memory};
use crate::brain::context::Resets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Found(Id),
    Lost(Id),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// What the machine's value is to hold.
    pub target: Option<Id>,
    pub event: Option<Event>,
    /// Where a target that was just lost was last seen.
    pub last_known: Option<Vec3>,
}

/// The target of another sensor that writes the same value of the same machine.
#[derive(Clone, Copy, Debug)]
pub struct OtherTarget {
    pub target: Id,
    pub has_same_lost_event: bool,
}

/// Remembers what one sensor has told one machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reporter {
    told: Option<Id>,
    resets: Resets,
    /// How much nearer another target must be to take the place of the one that was told.
    pub switch_margin: f32,
}

impl Reporter {
    /// Whether the machine was loaded since [`Self::catch_up`].
    #[inline]
    pub fn has_missed_a_load(&self, resets: Resets) -> bool {
        resets.loads != self.resets.loads
    }

    /// A machine that was loaded or started anew no longer knows what it was told. `held` gives the
    /// target in its value.
    #[inline]
    pub fn catch_up(&mut self, resets: Resets, memory: &Memory, held: impl FnOnce() -> Option<Id>) {
        let before = std::mem::replace(&mut self.resets, resets);
        if resets.loads != before.loads {
            self.told = held();
            if memory.nearest().is_none() && self.told.is_some_and(|id| memory.is_expected(id)) {
                // Its scan is waiting for rays. Until then, the value stands.
                (self.told, self.resets) = (None, before);
            }
        }
        if self.resets.starts != before.starts && memory.nearest().is_some() {
            self.told = None;
        }
    }

    /// The target for the machine's value, given the `nearest` one.
    #[inline]
    pub fn choose(&self, nearest: Option<Id>, memory: &Memory) -> Option<Id> {
        let stays = |told: &Id| {
            let distances =
                (memory.distance_to(*told)).zip(nearest.and_then(|it| memory.distance_to(it)));
            distances.is_some_and(|(own, least)| own - least < self.switch_margin)
        };
        let rival_of_nearest = self
            .told
            .filter(|_| self.switch_margin > 0.0 && self.told != nearest);
        rival_of_nearest.filter(stays).or(nearest)
    }

    #[inline]
    pub fn has_news(&self, nearest: Option<Id>) -> bool {
        nearest != self.told
    }

    /// What to tell the machine now. A value that several sensors write is null only when none of
    /// them has a target, so `other` is asked after a loss.
    pub fn report(
        &mut self,
        nearest: Option<Id>,
        memory: &Memory,
        other: impl FnOnce() -> Option<OtherTarget>,
    ) -> Option<Report> {
        let mut report = Report {
            target: nearest,
            event: None,
            last_known: None,
        };
        match (std::mem::replace(&mut self.told, nearest), nearest) {
            (None, None) => return None,
            (None, Some(found)) => report.event = Some(Event::Found(found)),
            (Some(_), Some(_)) => {}
            (Some(lost), None) => {
                let other = other();
                let is_still_seen = other.is_some_and(|other| other.has_same_lost_event);
                report.target = other.map(|other| other.target);
                report.event = (!is_still_seen).then_some(Event::Lost(lost));
                report.last_known = memory.last_known(lost).map(|known| known.position);
            }
        }
        Some(report)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::senses::{MemoryRules, Sighting};

    const LOADED: Resets = Resets {
        loads: 1,
        starts: 0,
    };

    fn memory(awareness_time: f32) -> Memory {
        let mut memory = Memory::default();
        memory.set_rules(Some(MemoryRules {
            awareness_time,
            drain_time: 1.0,
            memory_time: 9.0,
        }));
        memory
    }

    /// Each target is as far away as its id says.
    fn scan(memory: &mut Memory, ids: &[Id]) {
        let sighting = |&id: &Id| Sighting {
            id,
            position: Vec3::X * id as f32,
            distance: id as f32,
            visibility: 1.0,
        };
        memory.advance(0.1, drop);
        memory.update(&Vec::from_iter(ids.iter().map(sighting)), 10.0, drop);
    }

    fn report(reporter: &mut Reporter, memory: &Memory) -> Option<Report> {
        reporter.report(memory.nearest(), memory, || None)
    }

    #[test]
    fn found_and_lost_take_turns_and_the_value_is_the_nearest_target() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut reporter, mut memory, mut value) = (Reporter::default(), memory(0.0), None);
        for _ in 0..500 {
            let seen: Vec<Id> = (1..4).filter(|_| random.u8(..3) == 0).collect();
            scan(&mut memory, &seen);
            let expected = match (value, seen.first()) {
                (None, Some(&id)) => Some(Event::Found(id)),
                (Some(id), None) => Some(Event::Lost(id)),
                _ => None,
            };
            assert_eq!(
                reporter.has_news(memory.nearest()),
                value != seen.first().copied()
            );
            let report = report(&mut reporter, &memory);
            assert_eq!(report.and_then(|report| report.event), expected);
            if let Some(Event::Lost(id)) = expected {
                assert_eq!(report.unwrap().last_known, Some(Vec3::X * id as f32));
            }
            value = report.map_or(value, |report| report.target);
            assert_eq!(value, seen.first().copied());
        }
    }

    #[test]
    fn a_loss_leaves_the_target_of_another_sensor_in_the_value() {
        for (has_same_lost_event, event) in [(true, None), (false, Some(Event::Lost(1)))] {
            let (mut reporter, memory) = (Reporter::default(), memory(0.0));
            reporter.report(Some(1), &memory, || None);
            let other = OtherTarget {
                target: 2,
                has_same_lost_event,
            };
            let report = reporter.report(None, &memory, || Some(other)).unwrap();
            assert_eq!((report.target, report.event), (Some(2), event));
        }
    }

    #[test]
    fn a_restarted_machine_is_told_of_its_target_again() {
        let (mut reporter, mut memory) = (Reporter::default(), memory(0.0));
        scan(&mut memory, &[1]);
        report(&mut reporter, &memory);
        let starts = 1;
        reporter.catch_up(Resets { loads: 0, starts }, &memory, || None);
        assert_eq!(
            report(&mut reporter, &memory).unwrap().event,
            Some(Event::Found(1))
        );
    }

    #[test]
    fn a_loaded_target_is_lost_unless_it_is_being_noticed_again() {
        for (seen, event) in [(&[][..], Some(Event::Lost(1))), (&[1], None)] {
            let (mut reporter, mut memory) = (Reporter::default(), memory(5.0));
            memory.expect(Some(1));
            scan(&mut memory, seen);
            reporter.catch_up(LOADED, &memory, || Some(1));
            assert_eq!(
                report(&mut reporter, &memory).and_then(|it| it.event),
                event
            );
        }
    }
}
