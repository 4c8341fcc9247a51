//! Who has claimed which cover point, and whether it still hides them.

use std::collections::BTreeMap;

/// Seconds between two looks at whether a claimed point still hides.
const WATCH_INTERVAL: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct Claim<Id, Threat> {
    pub agent: Id,
    pub threat: Threat,
    /// As of the last look.
    pub is_exposed: bool,
    until_look: f64,
}

/// A point has at most one agent, and an agent at most one point.
#[derive(Debug)]
pub struct Claims<Id, Threat> {
    by_point: BTreeMap<Id, Claim<Id, Threat>>,
    by_agent: BTreeMap<Id, Id>,
}

impl<Id, Threat> Default for Claims<Id, Threat> {
    fn default() -> Self {
        Self {
            by_point: BTreeMap::new(),
            by_agent: BTreeMap::new(),
        }
    }
}

impl<Id: Copy + Ord, Threat: Copy> Claims<Id, Threat> {
    /// Gives `point` to `agent`, and returns the points and agents whose claims end by that: the
    /// point's last agent's, and the agent's last point's. Claiming again changes only the threat.
    pub fn claim(&mut self, point: Id, agent: Id, threat: Threat) -> Vec<(Id, Id)> {
        if let Some(claim) = self.by_point.get_mut(&point).filter(|it| it.agent == agent) {
            claim.threat = threat;
            return Vec::new();
        }
        let given_up = [Some(point), self.point_of(agent)].into_iter().flatten();
        let ended = given_up.filter_map(|point| Some((point, self.release(point)?)));
        let ended = ended.collect();
        let claim = Claim {
            agent,
            threat,
            is_exposed: false,
            until_look: 0.0,
        };
        self.by_point.insert(point, claim);
        self.by_agent.insert(agent, point);
        ended
    }

    /// Returns the agent that had the point.
    pub fn release(&mut self, point: Id) -> Option<Id> {
        let agent = self.by_point.remove(&point)?.agent;
        self.by_agent.remove(&agent);
        Some(agent)
    }

    pub fn on(&self, point: Id) -> Option<Claim<Id, Threat>> {
        self.by_point.get(&point).copied()
    }

    pub fn point_of(&self, agent: Id) -> Option<Id> {
        self.by_agent.get(&agent).copied()
    }

    pub fn points(&self) -> Vec<Id> {
        self.by_point.keys().copied().collect()
    }

    /// Lets time pass for one claim, and returns whether it is time to look at it.
    pub fn is_look_due(&mut self, point: Id, delta: f64) -> bool {
        self.by_point.get_mut(&point).is_some_and(|claim| {
            claim.until_look -= delta;
            claim.until_look <= 0.0
        })
    }

    /// Takes in a look, and returns whether the point has just stopped hiding its agent.
    pub fn record_look(&mut self, point: Id, hides: bool) -> bool {
        self.by_point.get_mut(&point).is_some_and(|claim| {
            claim.until_look = WATCH_INTERVAL;
            !std::mem::replace(&mut claim.is_exposed, !hides) && !hides
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_agree_with_a_plain_list_of_pairs() {
        let mut random = fastrand::Rng::with_seed(6);
        let (mut claims, mut pairs) = (Claims::default(), Vec::new());
        for _ in 0..2000 {
            let (point, agent) = (random.u8(..5), random.u8(10..15));
            if random.u8(..4) == 0 {
                let held = pairs
                    .extract_if(.., |&mut (other, _)| other == point)
                    .next();
                assert_eq!(claims.release(point), held.map(|(_, agent)| agent));
            } else {
                let mut ended = claims.claim(point, agent, ());
                let shares = |&mut (p, a): &mut (u8, u8)| p == point || a == agent;
                let mut expected: Vec<_> = pairs.extract_if(.., shares).collect();
                expected.retain(|&pair| pair != (point, agent));
                pairs.push((point, agent));
                ended.sort_unstable();
                expected.sort_unstable();
                assert_eq!(ended, expected);
            }
            assert_eq!(claims.points().len(), pairs.len());
            for &(point, agent) in &pairs {
                assert_eq!(claims.on(point).map(|claim| claim.agent), Some(agent));
                assert_eq!(claims.point_of(agent), Some(point));
            }
        }
    }

    #[test]
    fn a_point_is_looked_at_ten_times_a_second_and_each_exposure_is_told_once() {
        let mut claims = Claims::default();
        claims.claim(1, 2, ());
        let (mut looks, mut exposures) = (0, 0);
        for tick in 0..100 {
            if claims.is_look_due(1, 0.05) {
                looks += 1;
                exposures += u32::from(claims.record_look(1, tick % 50 < 20));
            }
        }
        assert_eq!((looks, exposures), (50, 2));
    }
}
