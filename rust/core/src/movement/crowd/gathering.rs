//! Those who share a goal at which some already stand.

use glam::{IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Body, Line, LineEnd, Stance};

/// The share of the ground that a crowd covers when it stands close.
const DENSITY: f32 = 0.7;

/// Areas leave out the factor of pi.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gathering {
    /// The area of those who stand at the goal.
    pub standing: f32,
    /// The area of those and of the ones who are close behind, and their middle, from the goal.
    area: f32,
    pub middle: Vec2,
    /// The area of all who have this goal, however far they are.
    whole: f32,
}

impl Gathering {
    /// How far from the goal they will stand, when they leave `hollow` free around it.
    pub fn radius(&self, hollow: f32) -> f32 {
        (hollow * hollow + self.area / DENSITY).sqrt()
    }

    /// The same for those who are there already.
    pub fn standing_radius(&self, hollow: f32) -> f32 {
        (hollow * hollow + self.standing / DENSITY).sqrt()
    }
}

#[derive(Default)]
pub(super) struct Gatherings {
    by_goal: FxHashMap<IVec2, Gathering>,
}

impl Gatherings {
    pub fn of(&self, body: &Body) -> Option<&Gathering> {
        self.by_goal.get(&key(body))
    }

    /// It runs on every tick, since a timer of the world's would change a restarted scene.
    pub fn count(&mut self, bodies: &[Body]) {
        self.by_goal.clear();
        let stands = |body: &Body| body.line.is_some_and(|it| it.end == LineEnd::Goal);
        for body in bodies
            .iter()
            .filter(|it| it.line == Some(Line::first(LineEnd::Goal)))
        {
            self.by_goal.entry(key(body)).or_default();
        }
        if self.by_goal.is_empty() {
            return;
        }
        let members = || {
            bodies
                .iter()
                .filter(|it| it.stance == Stance::Walks || stands(it))
        };
        self.visit(members(), |gathering, body| {
            gathering.whole += body.radius * body.radius
        });
        self.visit(members(), |gathering, body| {
            let (area, place) = (body.radius * body.radius, body.position.xz() - body.goal);
            gathering.standing += area * f32::from(stands(body));
            // A crowd on the move is about twice as long as its circle is wide.
            if stands(body) || place.length_squared() < gathering.whole / DENSITY * 16.0 {
                gathering.area += area;
                gathering.middle += (place - gathering.middle) * (area / gathering.area);
            }
        });
    }

    fn visit<'a>(
        &mut self,
        bodies: impl Iterator<Item = &'a Body>,
        visit: impl Fn(&mut Gathering, &Body),
    ) {
        // A horde has one goal, which is then looked up once.
        let mut bodies = bodies.peekable();
        while let Some(first) = bodies.next() {
            let mut gathering = self.by_goal.get_mut(&key(first));
            let mut next = Some(first);
            while let Some(body) = next {
                gathering.iter_mut().for_each(|it| visit(it, body));
                next = bodies.next_if(|it| it.goal == first.goal);
            }
        }
    }
}

/// It is coarse, since a target that stands may still tremble.
fn key(body: &Body) -> IVec2 {
    (body.goal * 4.0).as_ivec2()
}
