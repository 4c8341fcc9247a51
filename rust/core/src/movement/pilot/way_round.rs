//! Taking another door, when something that was not baked plugs the one on the route.

use glam::{Vec3, Vec3Swizzles};

use super::{Pilot, Source};
use crate::movement::{Goal, Ground, Settings, Step, Tick};
use crate::nav::plug::Plug;

/// It minds this many things in one place, and in all.
const MOST_IN_ONE_PLACE: usize = 16;
const MOST_KEPT: usize = 48;
/// The seconds after a first try in vain, and those of the walk that a way round may then add.
/// Both double with each try, since a plug that has stayed is likely to stay.
const FIRST_PAUSE: f32 = 1.0;
const FIRST_DELAY: f32 = 10.0;
const MOST_DOUBLINGS: u8 = 3;
/// Such a search counts as this many in a tick's budget.
const SEARCHES: u32 = 16;

/// The plugs that it has met on this trip.
#[derive(Default)]
pub(super) struct Plugged {
    /// The oldest comes first.
    plugs: Vec<Plug>,
    /// Its route leads round them, or its next one is to.
    is_minded: bool,
    failures: u8,
    pub pause: f32,
}

impl Pilot {
    /// Whether it would look for a way round now.
    pub fn may_look_for_way_round(&self) -> bool {
        self.source != Source::Partial && self.plugged.as_ref().is_none_or(|it| it.pause <= 0.0)
    }

    /// Looks for a way round what it `sees` within `range`, and round the plugs that it met before.
    /// One who `is_stuck` doubts those in the end, and goes to see.
    pub fn meet_plugs(&mut self, mut sees: Vec<Plug>, range: f32, is_stuck: bool, tick: &Tick) {
        let (known, at) = (self.plugged.get_or_insert_default(), tick.position.xz());
        sees.sort_by(|a, b| (a.distance(at) - a.radius).total_cmp(&(b.distance(at) - b.radius)));
        let range = (sees.get(MOST_IN_ONE_PLACE)).map_or(range, |it| it.distance(at).min(range));
        sees.truncate(MOST_IN_ONE_PLACE);
        let doubts = is_stuck && known.failures > MOST_DOUBLINGS;
        // A crate that is out of sight is unknown to the crowd, so only a near one counts as gone.
        known
            .plugs
            .retain(|it| !doubts && it.distance(at) > range && !sees.contains(it));
        known.plugs.extend(sees);
        known
            .plugs
            .drain(..known.plugs.len().saturating_sub(MOST_KEPT));
        known.pause = FIRST_PAUSE * f32::from(1u8 << known.failures.min(MOST_DOUBLINGS));
        known.is_minded = true;
        self.outdate();
    }

    pub fn forget_plugs(&mut self) {
        self.plugged = None;
    }

    /// Whether a straight walk meets a plug that its route leads round.
    pub(super) fn is_plugged(&self, from: Vec3, to: Vec3) -> bool {
        (self.plugged.as_ref())
            .is_some_and(|known| known.is_minded && known.plugs.iter().any(|it| it.bars(from, to)))
    }

    /// Takes the place of a review while it minds plugs, since neither a field nor a straight line
    /// knows of them. Returns whether it has.
    #[cold]
    pub(super) fn review_way_round(&mut self, goal: Goal, me: &Settings, tick: &mut Tick) -> bool {
        let is_minded = self.plugged.as_ref().is_some_and(|it| it.is_minded);
        let place = match (goal, &tick.ground) {
            (Goal::Field(field), Ground::Grid(map, _)) if !field.is_fleeing() => {
                let node = field.walkable_area().nearest_node(tick.position.xz());
                let is_kept = field.goals().any(|it| it.0 == self.goal.xz());
                let end = || Some(map.lift(field.end_at(field.way_from(node?).last()?)));
                if is_kept { Some(self.goal) } else { end() }
            }
            (Goal::Field(_), _) => None,
            _ => goal.place(),
        };
        let Some(place) = place.filter(|_| is_minded) else {
            return false;
        };
        if self.suits(place, me, tick) && self.cut_corners(me, tick) {
            return true;
        }
        if tick.searches.left < SEARCHES {
            self.outdate();
            return true;
        }
        let size = self.plan(place, me, tick);
        tick.searches.spend(SEARCHES.max(size * 2));
        let Some(mut known) = self.plugged.take() else {
            return true;
        };
        known
            .plugs
            .retain(|it| it.distance(place.xz()) > it.berth());
        if self.source == Source::Complete && meets(self.route.steps(), &known.plugs, tick) {
            let doublings = f32::from(1u8 << known.failures.min(MOST_DOUBLINGS));
            let longest =
                length(tick.position, self.route.steps()) + me.speed * FIRST_DELAY * doublings;
            let steps = self.plan_round(&known.plugs, place, longest, me, tick);
            known.is_minded = steps.is_some();
            known.failures = if known.is_minded {
                0
            } else {
                known.failures.saturating_add(1)
            };
            steps
                .into_iter()
                .for_each(|it| self.set(Source::Complete, it));
        } else {
            known.is_minded = false;
            known.failures = known.failures.saturating_add(u8::from(known.pause > 0.0));
        }
        self.plugged = Some(known);
        true
    }

    /// Call it with the route that meets the plugs.
    fn plan_round(
        &self,
        plugs: &[Plug],
        place: Vec3,
        longest: f32,
        me: &Settings,
        tick: &mut Tick,
    ) -> Option<Vec<Step>> {
        let at = tick.position;
        // From where it is wedged, a search would take the gap for open.
        let back = me.radius * 2.0 + tick.grid().map_or(0.0, |(map, _)| map.cell_width() * 0.5);
        let is_wedged = plugs
            .iter()
            .any(|it| it.distance(at.xz()) < it.radius + back);
        let mut ways = self.route.points().map(|point| (point - at).with_y(0.0));
        let ahead = ways.find(|way| is_wedged && way.length() > me.radius);
        let from = ahead.map_or(at, |way| at - way.normalize() * back);
        let steps = match &mut tick.ground {
            Ground::Grid(map, area) => {
                let is_free = map.cells().has_floor_along(at.xz(), from.xz());
                let from = if is_free { from } else { at };
                let ends = [from.xz(), map.onto_floor(place.xz())];
                let points = area
                    .route_round(ends, map.fit(me.radius), plugs)?
                    .into_iter();
                let points = points.skip(usize::from(from == at));
                points
                    .map(|it| Step::Walk(Vec3::new(it.x, place.y, it.y)))
                    .collect()
            }
            Ground::Planned(planner) => planner.plan_round([from, place], plugs, longest)?,
            _ => return None,
        };
        (length(at, &steps) <= longest).then_some(steps)
    }
}

fn legs(from: Vec3, steps: &[Step]) -> impl Iterator<Item = (Vec3, &Step)> {
    std::iter::once(from)
        .chain(steps.iter().map(Step::end))
        .zip(steps)
}

fn length(from: Vec3, steps: &[Step]) -> f32 {
    legs(from, steps)
        .map(|(from, step)| from.xz().distance(step.end().xz()))
        .sum()
}

fn meets(steps: &[Step], plugs: &[Plug], tick: &Tick) -> bool {
    // The heights of a route on a grid are those of its goal.
    let on_floor = |point: Vec3| tick.grid().map_or(point, |_| point.with_y(tick.position.y));
    legs(tick.position, steps).any(|(from, step)| {
        plugs
            .iter()
            .any(|it| it.bars(on_floor(from), on_floor(step.end())))
    })
}
