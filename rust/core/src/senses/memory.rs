//! What one sensor sees, half sees and remembers.

use glam::Vec3;

use super::Id;

/// The share of `awareness_time` that a target at the eye itself takes to be noticed.
const POINT_BLANK: f32 = 0.25;

/// All in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemoryRules {
    /// To notice a fully visible target at the edge of the range.
    pub awareness_time: f32,
    /// For full awareness to drain away.
    pub drain_time: f32,
    /// From last seeing a target to forgetting it.
    pub memory_time: f32,
}

/// A target that passed every test of a scan.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub id: Id,
    pub position: Vec3,
    pub distance: f32,
    pub visibility: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It came into sight, and is not noticed yet.
    Glimpsed(Id),
    Entered(Id),
    Exited(Id),
    Forgotten(Id),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastKnown {
    pub position: Vec3,
    /// The last step that it was seen to take, or zero.
    pub heading: Vec3,
    pub seconds_ago: f64,
}

/// Turns scans into changes. Every `Entered` is followed by one `Exited`.
#[derive(Default)]
pub struct Memory {
    /// Without rules, a target is noticed at once and not remembered.
    rules: Option<MemoryRules>,
    now: f64,
    scanned_at: f64,
    /// Nothing in `lost` expires before this.
    next_expiry: f64,
    /// Sorted by id.
    in_sight: Vec<Contact>,
    lost: Vec<Contact>,
    /// Where the latest scan saw the target that it is most aware of.
    glimpse: Vec3,
    /// A target that the next scan is to treat as already noticed.
    expected: Option<Id>,
}

#[derive(Clone, Copy)]
struct Contact {
    id: Id,
    noticed: bool,
    distance: f32,
    /// As it was at `glimpsed_at`. Draining is worked out on demand, so it costs nothing per tick.
    awareness: f32,
    glimpsed_at: f64,
    /// Where and when it was last seen while noticed.
    known: Option<(Vec3, f64)>,
    heading: Vec3,
}

impl Memory {
    pub fn set_rules(&mut self, rules: Option<MemoryRules>) {
        self.rules = rules;
        self.next_expiry = 0.0;
    }

    /// What an update reads, for a prefetch.
    #[inline]
    pub fn contacts(&self) -> &[impl Sized + use<>] {
        &self.in_sight
    }

    /// Lets time pass.
    #[inline]
    pub fn advance(&mut self, delta: f64, changed: impl FnMut(Change)) {
        self.now += delta;
        if self.now >= self.next_expiry {
            self.expire(changed);
        }
    }

    /// Takes in a scan of a view of `radius`. The sightings must be sorted by id.
    #[inline]
    pub fn update(&mut self, seen: &[Sighting], radius: f32, changed: impl FnMut(Change)) {
        let elapsed = (self.now - self.scanned_at) as f32;
        self.scanned_at = self.now;
        if !seen.is_empty() || !self.in_sight.is_empty() {
            self.take_in(seen, radius, elapsed, changed);
        }
        self.expected = None;
    }

    /// Has the next scan go on with a target from a save, as if the scan before had noticed it.
    pub fn expect(&mut self, id: Option<Id>) {
        self.expected = id;
    }

    #[inline]
    pub fn is_expected(&self, id: Id) -> bool {
        self.expected == Some(id)
    }

    fn take_in(
        &mut self,
        seen: &[Sighting],
        radius: f32,
        elapsed: f32,
        mut changed: impl FnMut(Change),
    ) {
        let (before, after) = (self.in_sight.iter(), seen.iter());
        if !before
            .map(|contact| contact.id)
            .eq(after.map(|seen| seen.id))
        {
            let gone = |id| seen.binary_search_by_key(&id, |seen| seen.id).is_err();
            self.lose(gone, &mut changed);
        }
        let mut keenest = (-1.0, 0.0);
        for (place, sighting) in seen.iter().enumerate() {
            let is_new = self.in_sight.get(place).is_none_or(|c| c.id != sighting.id);
            if is_new {
                let contact = self.recall(sighting.id);
                self.in_sight.insert(place, contact);
            }
            let contact = &mut self.in_sight[place];
            contact.distance = sighting.distance;
            contact.glimpsed_at = self.now;
            if !contact.noticed {
                let gain = match self.expected == Some(contact.id) {
                    true => 1.0,
                    false => awareness_gain(self.rules, sighting, radius, elapsed),
                };
                contact.awareness = (contact.awareness + gain).min(1.0);
                contact.noticed = contact.awareness >= 1.0;
                if contact.noticed {
                    changed(Change::Entered(contact.id));
                } else if is_new {
                    changed(Change::Glimpsed(contact.id));
                }
            }
            if contact.noticed {
                let before = contact
                    .known
                    .filter(|(at, _)| !is_new && *at != sighting.position);
                if let Some((before, _)) = before {
                    contact.heading = sighting.position - before;
                }
                contact.known = Some((sighting.position, self.now));
            }
            let rank = (contact.awareness, -contact.distance);
            if rank > keenest {
                (keenest, self.glimpse) = (rank, sighting.position);
            }
        }
    }

    /// Takes the targets that are `gone` out of sight.
    pub fn lose(&mut self, gone: impl Fn(Id) -> bool, mut changed: impl FnMut(Change)) {
        for mut contact in self.in_sight.extract_if(.., |contact| gone(contact.id)) {
            if std::mem::take(&mut contact.noticed) {
                changed(Change::Exited(contact.id));
            }
            if let Some(rules) = &self.rules {
                self.next_expiry = self.next_expiry.min(contact.expiry(rules));
                self.lost.push(contact);
            }
        }
    }

    /// Takes every target out of sight, and credits none with the time until the next scan.
    pub fn look_away(&mut self, changed: impl FnMut(Change)) {
        self.scanned_at = self.now;
        self.lose(|_| true, changed);
    }

    /// Drops a target that is not noticed right now. Returns whether it was remembered.
    pub fn forget(&mut self, id: Id) -> bool {
        let contact = self.find(id).copied();
        if contact.is_some_and(|contact| contact.noticed) {
            return false;
        }
        self.erase(id);
        contact.is_some_and(|contact| contact.known.is_some())
    }

    /// Drops every trace of all targets, with no change reported.
    pub fn clear(&mut self) {
        self.scanned_at = self.now;
        self.expected = None;
        self.in_sight.clear();
        self.lost.clear();
    }

    /// Drops every trace of a target, with no change reported.
    pub fn erase(&mut self, id: Id) {
        self.in_sight.retain(|contact| contact.id != id);
        self.lost.retain(|contact| contact.id != id);
    }

    /// Whether the last scan saw the target, noticed or not.
    #[inline]
    pub fn is_in_sight(&self, id: Id) -> bool {
        self.find_in_sight(id).is_some()
    }

    pub fn is_noticed(&self, id: Id) -> bool {
        self.find_in_sight(id).is_some_and(|c| c.noticed)
    }

    /// The noticed targets with their distances, in order of id.
    pub fn noticed(&self) -> impl Iterator<Item = (Id, f32)> {
        let noticed = self.in_sight.iter().filter(|contact| contact.noticed);
        noticed.map(|contact| (contact.id, contact.distance))
    }

    pub fn nearest(&self) -> Option<Id> {
        Some(self.noticed().min_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// How far away the last scan saw a noticed target.
    pub fn distance_to(&self, id: Id) -> Option<f32> {
        Some(self.find_in_sight(id).filter(|it| it.noticed)?.distance)
    }

    /// The targets that are not noticed but have some awareness.
    pub fn glimpsed(&self) -> impl Iterator<Item = Id> {
        let rising = self.in_sight.iter().filter(|contact| !contact.noticed);
        let draining = self.lost.iter().filter(|c| self.drained(c) > 0.0);
        rising.chain(draining).map(|contact| contact.id)
    }

    /// The targets that have a last known position, noticed ones included.
    pub fn remembered(&self) -> impl Iterator<Item = (Id, LastKnown)> {
        let contacts = self.in_sight.iter().chain(&self.lost);
        contacts.filter_map(|contact| Some((contact.id, self.last_known_of(contact)?)))
    }

    /// From 0 to 1.
    pub fn awareness(&self, id: Id) -> f32 {
        match self.find_in_sight(id) {
            Some(contact) => contact.awareness,
            None => self.find(id).map_or(0.0, |contact| self.drained(contact)),
        }
    }

    /// The highest awareness of any target, in sight or not.
    pub fn highest_awareness(&self) -> f32 {
        let draining = self.lost.iter().map(|contact| self.drained(contact));
        let rising = self.in_sight.iter().map(|contact| contact.awareness);
        rising.chain(draining).fold(0.0, f32::max)
    }

    /// The highest awareness of a target in sight, and where the scan saw it. Of equals it is the
    /// nearest.
    pub fn glimpse(&self) -> Option<(f32, Vec3)> {
        let awareness = self.in_sight.iter().map(|contact| contact.awareness);
        Some((awareness.reduce(f32::max)?, self.glimpse))
    }

    pub fn last_known(&self, id: Id) -> Option<LastKnown> {
        self.last_known_of(self.find(id)?)
    }

    fn last_known_of(&self, contact: &Contact) -> Option<LastKnown> {
        contact.known.map(|(position, at)| LastKnown {
            position,
            heading: contact.heading,
            seconds_ago: if contact.noticed { 0.0 } else { self.now - at },
        })
    }

    #[inline]
    fn find_in_sight(&self, id: Id) -> Option<&Contact> {
        let place = self.in_sight.binary_search_by_key(&id, |c| c.id).ok()?;
        Some(&self.in_sight[place])
    }

    fn find(&self, id: Id) -> Option<&Contact> {
        let lost = || self.lost.iter().find(|contact| contact.id == id);
        self.find_in_sight(id).or_else(lost)
    }

    fn drained(&self, contact: &Contact) -> f32 {
        let drain_time = self.rules.map_or(0.0, |rules| rules.drain_time);
        if drain_time <= 0.0 {
            return 0.0;
        }
        (contact.awareness - (self.now - contact.glimpsed_at) as f32 / drain_time).max(0.0)
    }

    fn recall(&mut self, id: Id) -> Contact {
        let place = self.lost.iter().position(|contact| contact.id == id);
        let lost = place.map(|place| self.lost.swap_remove(place));
        Contact {
            id,
            noticed: false,
            distance: 0.0,
            awareness: lost.map_or(0.0, |contact| self.drained(&contact)),
            glimpsed_at: self.now,
            known: lost.and_then(|contact| contact.known),
            heading: Vec3::ZERO,
        }
    }

    fn expire(&mut self, mut changed: impl FnMut(Change)) {
        self.next_expiry = f64::INFINITY;
        let Some(rules) = self.rules else { return };
        self.lost.retain_mut(|contact| {
            if contact.expiry(&rules) <= self.now && contact.known.take().is_some() {
                changed(Change::Forgotten(contact.id));
            }
            let expiry = contact.expiry(&rules);
            if expiry > self.now {
                self.next_expiry = self.next_expiry.min(expiry);
            }
            expiry > self.now
        });
    }
}

impl Contact {
    /// When a lost contact is forgotten or, if it is not known, has drained away.
    fn expiry(&self, rules: &MemoryRules) -> f64 {
        match self.known {
            Some((_, at)) => at + f64::from(rules.memory_time),
            None => self.glimpsed_at + f64::from(self.awareness * rules.drain_time),
        }
    }
}

fn awareness_gain(rules: Option<MemoryRules>, seen: &Sighting, radius: f32, elapsed: f32) -> f32 {
    let at_edge = rules.map_or(0.0, |rules| rules.awareness_time);
    let farness = (seen.distance / radius.max(f32::MIN_POSITIVE)).min(1.0);
    let needed = at_edge * (POINT_BLANK + (1.0 - POINT_BLANK) * farness);
    if needed > 0.0 {
        elapsed * seen.visibility / needed
    } else {
        1.0
    }
}
