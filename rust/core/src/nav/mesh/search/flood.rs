//! A search that spreads evenly from one start, and goes on when it is asked for further goals.

use super::{CHEAPER, Look, Scratch, Search, Terms};
use crate::nav::mesh::estimate::Estimate;
use crate::nav::mesh::surface::{NONE, Place};

/// How many starts a mesh keeps the floods of. A query measures from few: its agent and its targets.
const MOST_FLOODS: usize = 4;

/// Every look that a flood has taken, by its polygon.
#[derive(Default)]
pub(super) struct Sights {
    /// Each comes with the number of the one before it in its polygon.
    looks: Vec<(Look, u32)>,
    latest: Vec<u32>,
}

impl Sights {
    #[inline]
    pub fn add(&mut self, look: Look) {
        let latest = &mut self.latest[look.polygon as usize];
        self.looks.push((look, *latest));
        *latest = self.looks.len() as u32 - 1;
    }

    fn reset(&mut self, polygons: usize) {
        for (look, _) in self.looks.drain(..) {
            self.latest[look.polygon as usize] = NONE;
        }
        self.latest.resize(polygons, NONE);
    }
}

#[derive(Default)]
pub(in crate::nav::mesh) struct Flood {
    /// Its start, and the highest cost that it spreads to.
    key: Option<(Place, f32)>,
    /// Whether it is careful, once it has begun.
    is_careful: Option<bool>,
    scratch: Scratch,
    least: f32,
    looks_taken: usize,
}

/// The floods of one mesh, the latest last.
#[derive(Default)]
pub(in crate::nav::mesh) struct Floods(Vec<Flood>);

impl Floods {
    /// The flood from `start`, and whether that was asked for before.
    pub fn from(&mut self, start: Place, highest_cost: f32) -> (&mut Flood, bool) {
        let key = Some((start, highest_cost));
        let known = self.0.iter().position(|it| it.key == key);
        let spare = (self.0.len() == MOST_FLOODS).then_some(0);
        let mut flood = known
            .or(spare)
            .map_or_else(Flood::default, |nth| self.0.remove(nth));
        if known.is_none() {
            (flood.key, flood.is_careful) = (key, None);
        }
        let last = self.0.len();
        self.0.push(flood);
        (&mut self.0[last], known.is_some())
    }
}

impl Flood {
    /// Spreads until it has the ways to `goals`, and lets `read` have them.
    pub fn reach(&mut self, mut terms: Terms, goals: &[Place], read: impl FnOnce(&Search, bool)) {
        let Some((start, _)) = self.key else { return };
        let is_new = self.is_careful.is_none();
        terms.is_careful = *self.is_careful.get_or_insert(false);
        self.spread(terms, is_new.then_some(start), goals, read);
    }

    fn spread(
        &mut self,
        mut terms: Terms,
        start: Option<Place>,
        goals: &[Place],
        read: impl FnOnce(&Search, bool),
    ) {
        let mut search = Search::new(terms, &mut self.scratch, goals);
        (search.is_flood, search.estimate) = (true, Estimate::new(&terms, &[]));
        match start {
            Some(start) => {
                search.scratch.sights.reset(terms.surface.polygons.len());
                search.begin(start);
            }
            None => {
                (search.least, search.looks_taken) = (self.least, self.looks_taken);
                search.recall_goals();
            }
        }
        search.work();
        (self.least, self.looks_taken) = (search.least, search.looks_taken);
        if !search.has_given_up {
            return read(&search, terms.is_careful);
        }
        (terms.is_careful, self.is_careful) = (true, Some(true));
        self.spread(terms, self.key.map(|it| it.0), goals, read);
    }
}

impl Search<'_> {
    /// Finds the goals in the polygons that it has already looked into.
    fn recall_goals(&mut self) {
        let surface = self.terms.surface;
        for (index, goal) in self.goals.iter().enumerate() {
            let mut next = self.scratch.sights.latest[goal.polygon as usize];
            while let Some(&(look, before)) = self.scratch.sights.looks.get(next as usize) {
                let root = self.scratch.roots[look.root as usize];
                let way = goal.point - root.place.point;
                if (look.cone).holds(glam::vec2(way.x, way.z), surface.tolerance) {
                    let travel = surface.polygon(goal.polygon).costs.travel;
                    self.reach_goal(index, root.cost + way.length() * travel, look.root);
                }
                next = before;
            }
        }
        if self.unseen_goals == 0 {
            self.bound = self.best.iter().map(|it| it.0).fold(0.0, f32::max) * CHEAPER;
        }
    }
}
