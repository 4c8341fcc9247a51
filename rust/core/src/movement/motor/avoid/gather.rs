//! Choosing a place among those who have the same goal.

use glam::{Vec2, Vec3Swizzles};

use super::look::LOOK_AHEAD;
use crate::movement::crowd::{Body, Gathering};
use crate::movement::motor::PATIENCE_IN_LINE;
use crate::movement::{Goal, Motor, Settings, Tick};

/// The share of the ring within reach of a target that those on it cover when it is full.
const FULL_RING: f32 = 0.62;
/// Seconds without getting nearer after which it takes any place behind the crowd at its goal.
const LONGEST_SEARCH: f32 = 2.0;
/// It is in a gate when walls are this many radii to both sides. A crowd leaves as much free there.
const GATE: f32 = 3.0;
/// For each metre that it walks round a crowd, it accepts a place this much farther out.
const RELENTING: f32 = 0.08;

/// What it has done about its place since its order.
#[derive(Default)]
pub(super) struct Search {
    /// The seconds that it has walked on past its goal, and round those who are there.
    pub onward_for: f32,
    pub circling_for: f32,
}

/// The gate that it has come through to its goal.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Where it last was in the gate, in its own coordinates.
    gate: Vec2,
    /// The seconds that it has looked for a place since it first was there.
    pub age: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The global way there, unless it is the goal itself.
    pub way: Option<Vec2>,
    /// It goes round those who have arrived, until it can get this near.
    pub circles_to: Option<f32>,
    pub urge: Urge,
    pub is_past_gate: bool,
}

/// How much it wants to get on, when it meets those who have arrived.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::movement::motor) enum Urge {
    /// Its place will do, and it holds up a file behind it.
    None,
    #[default]
    Usual,
    /// There is a better place.
    Strong,
    /// It would stand in the way of all who have yet to come through a gate.
    Utmost,
}

impl Urge {
    /// The seconds for which it is held before it joins them.
    pub fn patience(self) -> f32 {
        match self {
            Self::None => PATIENCE_IN_LINE * 0.5,
            Self::Usual => PATIENCE_IN_LINE,
            Self::Strong => PATIENCE_IN_LINE * 3.0,
            Self::Utmost => PATIENCE_IN_LINE * 5.0,
        }
    }
}

impl Motor {
    /// `heading` is global.
    pub(super) fn choose_place(
        &mut self,
        me: &Body,
        goal: Goal,
        heading: Vec2,
        tick: &mut Tick,
    ) -> Place {
        let is_still = self.target_velocity.length() < self.settings.speed * 0.1;
        let Some(gathering) = tick.crowd.gathering_of(me) else {
            return Place::default();
        };
        let distance = me.position.xz().distance(me.goal);
        let mut place = Place::default();
        let is_far_out = distance > gathering.radius(self.hollow()) + me.radius
            && self.headway.no_gain_for < LONGEST_SEARCH;
        let is_in_sight = (self.avoidance.distance_left - distance).abs() < me.radius * 2.0;
        if self.has_room_in_reach(&gathering) {
            place.circles_to = Some(self.settings.stop_distance.max(self.reach));
        } else if is_in_sight && is_still {
            // Followers move up whenever there is room, so only these would stay in a gate for good.
            let is_to_point = matches!(goal, Goal::Point(_));
            match is_to_point
                .then(|| self.entry(&gathering, heading, tick))
                .flatten()
            {
                Some(entry) => return self.place_past(entry, me, &gathering),
                None => place.way = self.way_onward(me, &gathering, tick),
            }
        }
        if is_far_out || place.way.is_some() {
            place.urge = Urge::Strong;
        }
        place
    }

    /// The radius that those who arrive leave free around the goal.
    fn hollow(&self) -> f32 {
        (self.settings.stop_distance.max(self.reach) - self.settings.radius).max(0.0)
    }

    /// Whether it is worth walking round those who are in reach of the goal, to a gap among them.
    fn has_room_in_reach(&self, gathering: &Gathering) -> bool {
        let (hollow, radius) = (self.hollow(), self.settings.radius);
        let outer = hollow + radius * 2.0;
        let longest = (outer + radius * 2.0) * 5.0 / self.settings.speed + 0.5;
        hollow > 0.0
            && gathering.standing < (outer * outer - hollow * hollow) * FULL_RING
            && self.avoidance.distance_left < outer + radius * LOOK_AHEAD
            && self.avoidance.outlook.search.circling_for < longest
    }

    /// Notes the gate that it is in, if the crowd could grow as far. It is `None` once it has looked
    /// for long enough to walk right round the crowd.
    fn entry(&mut self, gathering: &Gathering, heading: Vec2, tick: &mut Tick) -> Option<Entry> {
        let (Settings { radius, speed, .. }, hollow) = (self.settings, self.hollow());
        let longest = (gathering.standing_radius(hollow) + radius) * 8.0 / speed + 1.0;
        let side = self.placement.flat_to_map(heading.perp()) * radius * GATE;
        let me = &mut self.avoidance;
        let age = me.entry.map_or(0.0, |it| it.age);
        if age > longest || me.distance_left > (gathering.radius(hollow) + radius * GATE) * 3.0 {
            return None;
        }
        if !tick.has_room_for(side, radius) && !tick.has_room_for(-side, radius) {
            let gate = tick.position.xz();
            // The dead ends before the gate tell nothing of the room behind it.
            (me.entry, me.outlook.detour) = (Some(Entry { gate, age }), Default::default());
        }
        me.entry
    }

    /// Those who come in single file would stand in single file, back through the gate. So each
    /// walks round the others to a gap, and the crowd grows away from the gate once it nears that.
    fn place_past(&self, entry: Entry, me: &Body, gathering: &Gathering) -> Place {
        let gate = self.placement.to_world(super::flat(entry.gate)).xz();
        let radius = gathering.standing_radius(self.hollow());
        let (inward, depth) = (me.goal - gate).normalize_and_length();
        let shift = (radius + me.radius * (GATE + 2.0) - depth).clamp(0.0, radius * 0.8);
        let way = me.goal + inward * shift - me.position.xz();
        let reach = radius + entry.age * self.settings.speed * RELENTING;
        let is_outside = way.length() > reach;
        Place {
            way: (way.length() > me.radius * 2.0).then_some(way),
            circles_to: is_outside.then_some(reach),
            urge: if is_outside { Urge::Utmost } else { Urge::None },
            is_past_gate: true,
        }
    }

    /// A crowd that stopped as soon as it met those at its goal would stand all on one side. So it
    /// walks on until its middle is there. Returns the global way to this one's place.
    fn way_onward(&mut self, me: &Body, gathering: &Gathering, tick: &mut Tick) -> Option<Vec2> {
        let (place, radius) = (me.position.xz() - me.goal, gathering.radius(self.hollow()));
        let (left, outlook) = (self.avoidance.distance_left, &mut self.avoidance.outlook);
        if outlook.search.onward_for >= radius * 3.0 / self.settings.speed || left > radius * 2.0 {
            return None;
        }
        let way = (place - gathering.middle).clamp_length_max(radius - me.radius) - place;
        // Those at the back have their places before them anyway.
        if way.dot(gathering.middle) >= 0.0
            || way.length() < me.radius * 2.0
            || self.headway.held_for > 0.6
        {
            if outlook.onward.is_some() {
                outlook.search.onward_for = f32::INFINITY;
            }
            return None;
        }
        let ahead = self
            .placement
            .flat_to_map(way.clamp_length_max(me.radius * 3.0));
        tick.has_room_for(ahead, me.radius).then_some(way)
    }
}
