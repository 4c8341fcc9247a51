//! A route is a list of steps, which the pilot plans and the motor carries out.

use glam::Vec3;

/// A way between two places that has no floor under it, such as a jump or a ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: Vec3,
    pub to: Vec3,
    /// The host's name for the link.
    pub id: i64,
}

impl Link {
    /// The id of a jump or a drop that a search has found, and that the game has not placed.
    pub const FOUND: i64 = crate::nav::mesh::FOUND_LINK;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Walks to this point.
    Walk(Vec3),
    /// Crosses a link. The step before it ends where the link begins.
    Link(Link),
}

impl Step {
    /// The steps of a path. A point that comes with an id begins a link to the next point.
    pub fn along(points: impl IntoIterator<Item = (Vec3, Option<i64>)>) -> Vec<Self> {
        let mut entrance = None;
        let step = |(to, id): (Vec3, Option<i64>)| match std::mem::replace(
            &mut entrance,
            id.map(|id| (to, id)),
        ) {
            Some((from, id)) => Self::Link(Link { from, to, id }),
            None => Self::Walk(to),
        };
        points.into_iter().map(step).collect()
    }

    pub fn end(&self) -> Vec3 {
        match self {
            Self::Walk(to) | Self::Link(Link { to, .. }) => *to,
        }
    }

    pub(super) fn raise(&mut self, height: f32) {
        match self {
            Self::Walk(to) => to.y += height,
            Self::Link(link) => {
                link.from.y += height;
                link.to.y += height;
            }
        }
    }
}

/// What lies between the end of a route and its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Beyond {
    #[default]
    Nothing,
    /// The route is a stretch of a flow field, which goes on for this length.
    Length(f32),
    /// The same, but measuring it would take a search.
    Unmeasured,
    NoWay,
}

/// The steps to a goal, and how many of them are done.
#[derive(Clone, Debug, Default)]
pub struct Route {
    steps: Vec<Step>,
    done: usize,
    beyond: Beyond,
}

impl Route {
    /// The steps that are left, beginning with the one under way.
    pub fn steps(&self) -> &[Step] {
        &self.steps[self.done..]
    }

    /// Where each of the steps that are left ends.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.steps().iter().map(Step::end)
    }

    /// The link that is being crossed.
    pub fn link(&self) -> Option<Link> {
        match self.steps.get(self.done)? {
            Step::Link(link) => Some(*link),
            Step::Walk(_) => None,
        }
    }

    /// Whether it ends short of the goal, because no way leads there.
    pub fn is_partial(&self) -> bool {
        self.beyond == Beyond::NoWay
    }

    pub(super) fn beyond(&self) -> Beyond {
        self.beyond
    }

    pub(super) fn set_beyond(&mut self, beyond: Beyond) {
        self.beyond = beyond;
    }

    pub(super) fn last_passed(&self) -> Option<Vec3> {
        self.steps[..self.done].last().map(Step::end)
    }

    pub(super) fn advance(&mut self) {
        self.done = self.steps.len().min(self.done + 1);
    }

    /// Makes the rest of the link under way an ordinary walk.
    pub(super) fn leave_link(&mut self) {
        if let Some(link) = self.link() {
            self.steps[self.done] = Step::Walk(link.to);
        }
    }

    pub(super) fn replace(&mut self, steps: impl IntoIterator<Item = Step>) {
        self.steps.clear();
        self.steps.extend(steps);
        (self.done, self.beyond) = (0, Beyond::Nothing);
    }
}
