//! One search of a query: its candidates, and the scene that they are judged in.

use glam::{Vec3, Vec3Swizzles};
use wits_core::brain::expression::Scope;
use wits_core::brain::query::{Candidates, Query as Plan, Ranking};
use wits_core::brain::trace::Scores;

use super::claims::{Claim, Rival};
use crate::actions::area::Area;
use crate::brain::expression::{Place, Reader, members_of};
use crate::nav::AgentGround;

pub struct Job {
    /// The agent's claim on the place where it stands, as a pattern for others.
    own: Claim,
    centre: Vec3,
    /// `None` when the candidates are nodes.
    area: Option<Area>,
    detour: f32,
    /// A point becomes `None` when the agent cannot stand there.
    pub places: Vec<Option<Place>>,
    rivals: Vec<Rival>,
    pub ranking: Ranking,
}

struct Scene<'a, 'b> {
    job: &'a mut Job,
    reader: &'a mut Reader<'b>,
    ground: Option<AgentGround>,
}

impl Job {
    pub fn of_places(own: Claim, area: Area, points: &[Vec3], wants_all: bool) -> Self {
        let place = |&position: &Vec3| Place {
            position,
            node: None,
            ..own.place
        };
        let middle = Claim {
            place: place(&area.centre),
            ..own
        };
        Self {
            own,
            centre: area.centre,
            area: Some(area),
            detour: area.detour(),
            places: points.iter().map(place).map(Some).collect(),
            rivals: middle.rivals(area.radius),
            ranking: Ranking::new(points.len(), wants_all),
        }
    }

    /// The nodes of `group` within `radius` of `centre`, but for the agent itself.
    pub fn of_group(own: Claim, group: &str, centre: Vec3, radius: f32, wants_all: bool) -> Self {
        let mut members = members_of(group, own.world);
        members.retain(|it| it.node != Some(own.agent) && it.position.distance(centre) <= radius);
        Self {
            own,
            centre,
            area: None,
            detour: f32::INFINITY,
            ranking: Ranking::new(members.len(), wants_all),
            places: members.into_iter().map(Some).collect(),
            rivals: Vec::new(),
        }
    }

    pub fn avoid_claimed_nodes(&mut self) {
        self.rivals = self.own.rivals_for_nodes();
    }

    /// Returns whether it has ended. It may run scripts.
    pub fn run(&mut self, plan: &Plan, reader: &mut Reader, budget: &mut usize) -> bool {
        let surroundings = reader.source.surroundings();
        surroundings.hold_still();
        let ground = self
            .area
            .and_then(|_| surroundings.ground(self.own.place).cloned());
        let mut ranking = std::mem::replace(&mut self.ranking, Ranking::new(0, false));
        let mut scene = Scene {
            job: self,
            reader,
            ground,
        };
        let has_ended = ranking.run(plan, &mut scene, budget);
        self.ranking = ranking;
        has_ended
    }

    /// Best first.
    pub fn results(&self) -> impl Iterator<Item = Claim> {
        let places = self
            .ranking
            .scores
            .iter()
            .filter_map(|it| self.places[it.0]);
        places.map(|place| Claim { place, ..self.own })
    }

    /// Returns a new search among the same candidates, which scores them all.
    pub fn for_all(&self) -> Self {
        Self {
            places: self.places.clone(),
            rivals: self.rivals.clone(),
            ranking: Ranking::new(self.places.len(), true),
            ..*self
        }
    }

    pub fn describe(&self, pick: Option<(usize, f64)>) -> Scores {
        let (mut places, ranking) = (self.places.clone(), &self.ranking);
        let scores =
            (pick.into_iter().chain(ranking.scores.iter().copied())).chain(ranking.losers());
        let passed = scores.filter_map(|(nth, score)| Some((places[nth].take()?.position, score)));
        Scores {
            passed: passed.collect(),
            dropped: places.iter().flatten().map(|it| it.position).collect(),
            origin: self.own.place.position,
        }
    }

    pub fn agent(&self) -> godot::obj::InstanceId {
        self.own.agent
    }
}

impl Candidates for Scene<'_, '_> {
    fn prepare(&mut self, nth: usize) -> bool {
        let job = &mut *self.job;
        if let Some(area) = &job.area {
            job.places[nth] = job.places[nth].and_then(|place| {
                let position = area.spot_at(self.ground.as_ref()?, place.position)?;
                Some(Place { position, ..place })
            });
        }
        job.places[nth].is_some()
    }

    fn is_free(&mut self, nth: usize) -> bool {
        let job = &*self.job;
        job.places[nth].is_some_and(|place| {
            let claim = Claim { place, ..job.own };
            !claim.is_taken(&job.rivals)
        })
    }

    fn scope(&mut self, nth: usize) -> &mut impl Scope {
        let place = self.job.places[nth];
        let spot = place.filter(|it| it.node.is_none()).map(|it| it.position);
        let surroundings = self.reader.source.surroundings();
        (surroundings.spot, surroundings.beyond) = (spot, None);
        let candidate = place.map(|it| it.value());
        self.reader.set_candidate(candidate.unwrap_or_default());
        &mut **self.reader
    }

    fn scope_from(&mut self, nth: usize) -> Option<&mut impl Scope> {
        let (area, next) = self.job.area.zip(self.job.places[nth])?;
        // The points come nearest first, and each moves by less than half the spacing.
        let beyond = next.position.xz().distance(area.centre.xz()) - 0.51 * area.spacing;
        let surroundings = self.reader.source.surroundings();
        (surroundings.spot, surroundings.beyond) = (None, Some(beyond));
        let centre = Place {
            position: area.centre,
            ..next
        };
        self.reader.set_candidate(centre.value());
        Some(&mut **self.reader)
    }

    fn begin_batch(&mut self, batch: &[usize]) {
        let places = batch.iter().filter_map(|&nth| self.job.places[nth]);
        let places = places.map(|it| it.position).collect();
        let batch = &mut self.reader.source.surroundings().batch;
        batch.begin(places, self.job.centre, self.job.detour);
    }

    fn is_reachable(&mut self, nth: usize) -> bool {
        let surroundings = self.reader.source.surroundings();
        let walk = |place| {
            let agent = surroundings.place(&self.job.own.place.value()).ok()??;
            surroundings.walk(agent, place)
        };
        self.job.area.is_none()
            || self.job.places[nth]
                .and_then(walk)
                .is_some_and(f32::is_finite)
    }
}
