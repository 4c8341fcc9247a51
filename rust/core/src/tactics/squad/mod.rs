//! Squads: formations, companions, and what the members tell each other.
//!
//! A squad moves no body. It gives each member's mover a background order, which yields to any
//! order of the member's own.

mod assign;
mod escort;
mod formation;
pub mod knowledge;
mod march;
mod member;
mod places;
mod side_escort;
mod stall;
mod swaps;
mod track;

use std::collections::VecDeque;

use glam::{Vec2, Vec3};

pub use assign::assign;
pub use formation::Formation;
pub use member::{Lead, Member, Unit};

use crate::movement::Leader;
use crate::nav::ground::AgentGround;
use escort::Escort;
use march::{March, Occasion};
use side_escort::SideEscort;
use swaps::Swaps;

/// The spacing in radii, when the user leaves it to the squad, and the least that has room for all.
const USUAL_SPACING: f32 = 3.0;
const LEAST_SPACING: f32 = 2.2;
/// While members come and go, it closes up at most this often, in seconds.
const REGROUP_INTERVAL: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub formation: Formation,
    /// At 0 it goes by the size of the members.
    pub spacing: f32,
    pub match_speed: bool,
    /// At 0 nobody teleports.
    pub teleport_distance: f32,
}

/// How the last of its walks has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Arrived,
    /// It has gone as far as it can, but not everyone has got to the goal.
    Failed,
}

#[derive(Default)]
enum Task {
    #[default]
    None,
    /// It goes on after the arrival, so that members return to their places and close up.
    Move {
        goal: Vec3,
        march: Option<March>,
    },
    Hold(Swaps),
    /// The ground decides which of the two leads them.
    Follow(Escort, SideEscort),
}

/// A squad's orders. `Name` is what the game calls an order, such as "attack".
pub struct Squad<Name> {
    task: Task,
    name: Option<Name>,
    queue: VecDeque<(Vec3, Name)>,
    rules: Rules,
    heading: Vec2,
    /// The places that the members have are those of an earlier order.
    is_new: bool,
    must_regroup: bool,
    regroup_in: f32,
}

impl<Name> Default for Squad<Name> {
    fn default() -> Self {
        Self {
            task: Task::None,
            name: None,
            queue: VecDeque::new(),
            rules: Rules::default(),
            heading: Vec2::NEG_Y,
            is_new: false,
            must_regroup: false,
            regroup_in: 0.0,
        }
    }
}

impl<Name: PartialEq> Squad<Name> {
    /// The name of the order that is under way.
    pub fn order(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    /// Whether it has an order, or places to keep.
    pub fn has_work(&self) -> bool {
        !matches!(self.task, Task::None)
    }

    /// A queued order waits for the walks before it. Any other order would never end.
    pub fn move_to(&mut self, goal: Vec3, is_queued: bool, name: Name) {
        let is_alone = !is_queued && self.queue.is_empty() && self.name.as_ref() == Some(&name);
        match self.task {
            // A script may give its order on every tick.
            Task::Move { goal: old, .. } if is_alone && old == goal => {}
            Task::Move { .. } if is_queued && self.name.is_some() => {
                self.queue.push_back((goal, name))
            }
            _ => self.begin(Task::Move { goal, march: None }, Some(name)),
        }
    }

    /// Each member keeps the spot where it stands.
    pub fn hold(&mut self, name: Name) {
        self.begin(Task::Hold(Swaps::default()), Some(name));
    }

    pub fn follow(&mut self, name: Name) {
        self.begin(
            Task::Follow(Escort::default(), SideEscort::default()),
            Some(name),
        );
    }

    pub fn stop(&mut self) {
        self.begin(Task::None, None);
    }

    /// Call it when a member has come or gone.
    pub fn regroup(&mut self) {
        self.must_regroup = true;
    }

    fn begin(&mut self, task: Task, name: Option<Name>) {
        (self.task, self.name, self.is_new) = (task, name, true);
        self.queue.clear();
    }

    /// `members` are those who are present, and `ground` is that of the widest. `leader` is needed
    /// to follow.
    pub fn tick(
        &mut self,
        members: &mut [&mut Member],
        mut rules: Rules,
        ground: &AgentGround,
        leader: Option<Leader>,
        delta: f32,
    ) -> Option<Outcome> {
        if members.is_empty() || !ground.is_ready() {
            return None;
        }
        if std::mem::take(&mut self.is_new) {
            members.iter_mut().for_each(|it| it.set_place(None));
        }
        rules.spacing = match rules.spacing {
            0.0 => ground.radius() * USUAL_SPACING,
            spacing => spacing.max(ground.radius() * LEAST_SPACING),
        };
        let old = std::mem::replace(&mut self.rules, rules);
        self.must_regroup |= (old.formation, old.spacing) != (rules.formation, rules.spacing);
        self.regroup_in -= delta;
        let regroups = self.regroup_in <= 0.0 && std::mem::take(&mut self.must_regroup);
        if regroups {
            self.regroup_in = REGROUP_INTERVAL;
        }
        match &mut self.task {
            Task::None => {}
            Task::Hold(swaps) => {
                swaps.tick(members, rules.spacing, ground, delta);
                for member in members {
                    let place = *member.place.get_or_insert(member.unit.position);
                    member.send(place, false);
                    member.watch_approach(rules.spacing, delta);
                }
            }
            Task::Follow(escort, side_escort) => {
                if regroups {
                    escort.regroup();
                    side_escort.regroup();
                }
                match ground.side_view() {
                    Some(side) => side_escort.tick(members, leader?, &rules, side, delta),
                    None => escort.tick(members, leader?, &rules, ground, delta),
                }
            }
            Task::Move { goal, march } => {
                if regroups || march.is_none() {
                    let occasion = match (&march, &self.name) {
                        (None, _) => Occasion::Order,
                        (_, Some(_)) => Occasion::Change,
                        (_, None) => Occasion::ChangeAtRest,
                    };
                    let way = (*goal, self.heading);
                    *march = Some(March::plan(members, way, occasion, &rules, ground));
                    self.must_regroup = false;
                }
                let march = march.as_mut()?;
                self.heading = march.forward;
                let outcome = march.tick(members, &rules, ground, delta)?;
                return self.end_walk(outcome);
            }
        }
        None
    }

    fn end_walk(&mut self, outcome: Outcome) -> Option<Outcome> {
        self.name.take()?;
        let Some((goal, name)) = self.queue.pop_front() else {
            return Some(outcome);
        };
        (self.task, self.name) = (Task::Move { goal, march: None }, Some(name));
        None
    }
}
