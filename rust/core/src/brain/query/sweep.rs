//! The ground that searchers have yet to see, and who goes where.

use glam::Vec3;

/// Walks are measured to this many of the spots that look best in a straight line.
const SHORTLIST: usize = 8;

/// How far a search has got, which is all that a save needs of it.
#[derive(Clone)]
pub struct Coverage {
    pub origin: Vec3,
    /// A unit vector, or zero when it is not known.
    pub heading: Vec3,
    /// The spots that nobody has seen, each with its walking distance from the origin.
    pub unseen: Vec<(Vec3, f32)>,
    pub is_origin_visited: bool,
}

/// One search for a lost target, which any number of searchers share.
pub struct Sweep {
    pub coverage: Coverage,
    radius: f32,
    goals: Vec<(u64, Vec3)>,
}

impl Sweep {
    pub fn new(coverage: Coverage, radius: f32) -> Self {
        Self {
            coverage,
            radius,
            goals: Vec::new(),
        }
    }

    pub fn unseen(&self) -> impl Iterator<Item = Vec3> {
        self.coverage.unseen.iter().map(|(spot, _)| *spot)
    }

    pub fn goal_of(&self, searcher: u64) -> Option<Vec3> {
        let own = self.goals.iter().find(|(other, _)| *other == searcher);
        own.map(|(_, goal)| *goal)
    }

    /// Crosses off the spots for which `is_seen` holds.
    pub fn look(&mut self, mut is_seen: impl FnMut(Vec3) -> bool) {
        self.coverage.unseen.retain(|(spot, _)| !is_seen(*spot));
    }

    /// The origin is walked to even when it is in view, to look round the corner from there.
    pub fn is_worth_reaching(&self, goal: Vec3) -> bool {
        (goal == self.coverage.origin && !self.coverage.is_origin_visited)
            || self.unseen().any(|it| it == goal)
    }

    /// Crosses off the searcher's goal, which it has reached or cannot reach.
    pub fn finish_goal(&mut self, searcher: u64) {
        if let Some(goal) = self.goal_of(searcher) {
            self.coverage.is_origin_visited |= goal == self.coverage.origin;
            self.look(|spot| spot == goal);
        }
        self.leave(searcher);
    }

    pub fn leave(&mut self, searcher: u64) {
        self.goals.retain(|(other, _)| *other != searcher);
    }

    /// Gives the searcher at `position` its next goal. `walks` measures its way to some spots.
    ///
    /// `None` when nothing is left that it can reach and that no other searcher is going to.
    pub fn choose(
        &mut self,
        searcher: u64,
        position: Vec3,
        mut walks: impl FnMut(&[Vec3]) -> Vec<Option<f32>>,
    ) -> Option<Vec3> {
        self.leave(searcher);
        let is_free = |spot: Vec3| self.goals.iter().all(|(_, goal)| *goal != spot);
        let mut goal = Some(self.coverage.origin)
            .filter(|it| !self.coverage.is_origin_visited && is_free(*it));
        let free = self
            .coverage
            .unseen
            .iter()
            .filter(|(spot, _)| is_free(*spot));
        let mut ranked: Vec<_> = free.map(|it| (it.0, self.reluctance(*it))).collect();
        let guess = |(spot, reluctance): &(Vec3, f32)| reluctance + spot.distance(position);
        ranked.sort_by(|a, b| guess(a).total_cmp(&guess(b)));
        let (first, rest) = ranked.split_at(SHORTLIST.min(ranked.len()));
        for list in [first, rest] {
            goal = goal.or_else(|| {
                let lengths = walks(&Vec::from_iter(list.iter().map(|(spot, _)| *spot)));
                let costs = list.iter().zip(lengths);
                let costs =
                    costs.filter_map(|((spot, extra), length)| Some((*spot, extra + length?)));
                Some(costs.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
            });
        }
        self.goals.extend(goal.map(|goal| (searcher, goal)));
        goal
    }

    /// How much further than its walk a spot counts: the target is less likely to be far from the
    /// origin or against its heading, and another searcher may be about to see it.
    fn reluctance(&self, (spot, from_origin): (Vec3, f32)) -> f32 {
        let along = (spot - self.coverage.origin)
            .normalize_or_zero()
            .dot(self.coverage.heading);
        let crowding = (self.goals.iter())
            .filter(|(_, goal)| *goal != self.coverage.origin)
            .map(|(_, goal)| (self.radius - goal.distance(spot)).max(0.0));
        0.5 * from_origin + (1.0 - along) * self.radius + 3.0 * crowding.fold(0.0, f32::max)
    }
}
