//! What the members of a squad tell each other about one value of their brains.
//!
//! Only what a member has learned for itself is passed on, so news does not hop from one to the
//! next. Of a plain value, the newest wins. A target is different: a member keeps its own, and holds
//! another's only for as long as that one does.

use std::collections::VecDeque;

use glam::Vec3;

/// The host's value. Null is `None`.
pub trait Fact: Clone + PartialEq {
    /// Whether it names something in the world, such as an enemy.
    fn is_target(&self) -> bool;
}

#[derive(Clone)]
struct Report<V> {
    value: Option<V>,
    /// When it was learned. What a member brought along when it joined has the time 0.
    time: f64,
}

/// One member's value.
pub struct Belief<V> {
    held: Report<V>,
    /// The number of the member who told it, unless it is its own.
    source: Option<u64>,
    /// What it has learned, and when, for as long as the delay lasts.
    untold: VecDeque<(f64, Report<V>)>,
    told: Option<Report<V>>,
    /// The time of a target that it was told, and that its brain has dropped.
    declined: Option<f64>,
}

impl<V: Fact> Belief<V> {
    /// The clock `now` must be above 0.
    pub fn new(value: Option<V>, now: f64) -> Self {
        let held = Report { value, time: 0.0 };
        Self {
            untold: [(now, held.clone())].into(),
            held,
            source: None,
            told: None,
            declined: None,
        }
    }

    pub fn value(&self) -> Option<&V> {
        self.held.value.as_ref()
    }

    /// Notes what the brain holds now. `is_sensed` tells that a sensor has just set it.
    pub fn observe(&mut self, value: Option<V>, is_sensed: bool, now: f64) {
        if value == self.held.value && !(is_sensed && self.source.is_some()) {
            return;
        }
        let is_dropped = self.source.take().is_some() && !is_sensed;
        self.declined = is_dropped.then_some(self.held.time);
        self.held = Report { value, time: now };
        self.untold.push_back((now, self.held.clone()));
    }

    fn accepts(&self, report: &Report<V>) -> bool {
        let is_blank = self.held.value.is_none();
        match report.value.as_ref().is_some_and(V::is_target) {
            true => is_blank && self.declined != Some(report.time),
            false => report.time > self.held.time || (is_blank && self.held.time == 0.0),
        }
    }
}

pub struct Listener<'a, V> {
    /// It tells the members apart, and must rise along the list.
    pub number: u64,
    pub position: Vec3,
    pub belief: &'a mut Belief<V>,
}

/// Passes on what is at least `delay` old. Returns the indices of those whose value has changed.
pub fn share<V: Fact>(
    members: &mut [Listener<V>],
    radius: f32,
    delay: f64,
    now: f64,
) -> Vec<usize> {
    for belief in members.iter_mut().map(|it| &mut *it.belief) {
        // The margin keeps the rounding of the clock from adding a tick.
        while belief
            .untold
            .front()
            .is_some_and(|it| it.0 + delay <= now + 1e-6)
        {
            belief.told = belief.untold.pop_front().map(|it| it.1);
        }
    }
    let told = |it: &Listener<V>| {
        let report = it.belief.told.clone().filter(|it| it.value.is_some())?;
        Some((it.number, it.position, report))
    };
    let mut reports = Vec::from_iter(members.iter().filter_map(told));
    reports.sort_by(|a, b| b.2.time.total_cmp(&a.2.time));
    let mut changed = Vec::new();
    for index in 0..members.len() {
        let is_withdrawn = is_withdrawn(members[index].belief, members);
        let Listener {
            number,
            position,
            belief,
        } = &mut members[index];
        let old = is_withdrawn.then(|| {
            belief.source = None;
            belief.held.value.take()
        });
        // Whoever holds a value can only take a newer one, which ends the search early.
        let is_open =
            |it: &&(_, _, Report<V>)| belief.value().is_none() || it.2.time > belief.held.time;
        let news = reports
            .iter()
            .take_while(is_open)
            .find(|(source, place, report)| {
                source != number && belief.accepts(report) && place.distance(*position) <= radius
            });
        let Some((source, _, report)) = news else {
            changed.extend(old.map(|_| index));
            continue;
        };
        let replaced = std::mem::replace(&mut belief.held, report.clone()).value;
        belief.source = Some(*source);
        if old.unwrap_or(replaced) != report.value {
            changed.push(index);
        }
    }
    changed
}

/// Whether the one who told it has dropped the value, or no longer has that target.
fn is_withdrawn<V: Fact>(belief: &Belief<V>, members: &[Listener<V>]) -> bool {
    let (Some(source), Some(value)) = (belief.source, belief.value()) else {
        return false;
    };
    let source = members.binary_search_by_key(&source, |it| it.number).ok();
    let told = source.and_then(|index| members[index].belief.told.as_ref());
    match value.is_target() {
        true => told.is_none_or(|it| it.value.as_ref() != Some(value)),
        false => told.is_some_and(|it| it.value.is_none()),
    }
}
