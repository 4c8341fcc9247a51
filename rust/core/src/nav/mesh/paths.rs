//! The questions that a [`Mesh`] answers.

use std::rc::Rc;

use glam::{Vec3, Vec3Swizzles};

use super::hops::Hops;
use super::search::{Search, Terms};
use super::surface::{PREFER_BELOW, Place};
use super::{Mesh, MeshQueries, Way, Waypoint, ledges, length_of};
use crate::nav::jumper::LinkCheck;
use crate::nav::plug::Plug;

/// No other floor can be this near above or below a polygon.
const OWN_FLOOR: f32 = 0.5;

impl Mesh {
    /// The cheapest way between the points of the mesh that are nearest to these. Where there is
    /// none, it leads as near to `to` as one can get. With a `check`, it takes only the links that
    /// are allowed, and also jumps and drops.
    pub fn way(&self, from: Vec3, to: Vec3, check: Option<&dyn LinkCheck>) -> Way {
        let surface = &self.floor.surface;
        let Some((start, goal)) = surface.nearest(from).zip(surface.nearest(to)) else {
            return Way::default();
        };
        let (jumps, no_jumps) = (self.jumps_for(check), Hops::default());
        let terms = self.terms(jumps.as_deref().unwrap_or(&no_jumps), check);
        let nearest_on = |islands: Vec<bool>| {
            let place = surface.nearest_where(to, PREFER_BELOW, |it| islands[it.island as usize]);
            place.unwrap_or(start)
        };
        let mut end = match self.island_of(start) == self.island_of(goal) {
            true => goal,
            false => nearest_on(self.islands_from(start, &terms)),
        };
        let mut is_tentative = false;
        // A check may refuse the links to an island that seemed to be in reach.
        let points = (0..2).find_map(|_| {
            let found = self.search(terms, start, end, &mut is_tentative);
            found.map_err(|islands| end = nearest_on(islands)).ok()
        });
        if let Some((points, check)) = points.as_ref().zip(check)
            && ledges::is_barred(points, check)
        {
            return ledges::way_round(terms, Some(check), &[], [start, goal]);
        }
        Way {
            is_whole: points.is_some() && end.point.distance(goal.point) <= surface.tolerance,
            points: points.unwrap_or_else(|| vec![(start.point, None); 2]),
            is_tentative,
        }
    }

    /// A whole [`Self::way`] that keeps clear of `plugs`, if one is at most about `longest`.
    pub fn way_past(
        &self,
        [from, to]: [Vec3; 2],
        check: Option<&dyn LinkCheck>,
        plugs: &[Plug],
        longest: f32,
    ) -> Option<Vec<Waypoint>> {
        let surface = &self.floor.surface;
        let ends = [surface.nearest(from)?, surface.nearest(to)?];
        let (jumps, no_jumps) = (self.jumps_for(check), Hops::default());
        let mut terms = self.terms(jumps.as_deref().unwrap_or(&no_jumps), check);
        // That search goes by the middles of portals, and straightens its way only afterwards.
        terms.highest_cost = self.highest_cost_of(longest * 1.2);
        let way = ledges::way_round(terms, check, plugs, ends);
        way.is_whole.then_some(way.points)
    }

    fn jumps_for(&self, check: Option<&dyn LinkCheck>) -> Option<Rc<Hops>> {
        let jumper = check?.jumper();
        jumper.finds_jumps().then(|| self.floor.jumps_of(&jumper))
    }

    /// The nearest point of the mesh. It is quickest when `hint` is kept from the last call for
    /// the same body, but any value will do.
    pub fn nearest_from(&self, point: Vec3, hint: &mut u32) -> Option<Vec3> {
        Some(self.place_from(point, hint)?.point)
    }

    /// Whether the straight line is a cheapest way between the points of the mesh that are nearest
    /// to these. For `hint`, which belongs to `from`, see [`Self::nearest_from`].
    pub fn is_best_straight(&self, from: Vec3, to: Vec3, hint: &mut u32) -> bool {
        let surface = &self.floor.surface;
        let Some(start) = self.place_from(from, hint) else {
            return false;
        };
        surface.polygon(start.polygon).costs.travel <= self.floor.least_travel_cost
            && self.shortcuts.is_empty()
            && (self.place_from(to, &mut { *hint })).is_some_and(|end| surface.is_clear(start, end))
    }

    fn place_from(&self, point: Vec3, hint: &mut u32) -> Option<Place> {
        let (surface, polygon) = (&self.floor.surface, *hint);
        if (polygon as usize) < surface.polygons.len()
            && let Some(under) = surface.inside(polygon, point.xz())
            && (under.y - point.y).abs() < OWN_FLOOR
        {
            let point = under;
            return Some(Place { point, polygon });
        }
        surface.nearest(point).inspect(|it| *hint = it.polygon)
    }

    fn terms<'a>(&'a self, jumps: &'a Hops, check: Option<&'a dyn LinkCheck>) -> Terms<'a> {
        let surface = &self.floor.surface;
        Terms {
            surface,
            hops: [&surface.gates, &self.links, jumps],
            check,
            least_travel_cost: self.floor.least_travel_cost,
            least_shortcut_cost: f32::INFINITY,
            highest_cost: f32::INFINITY,
            is_careful: false,
        }
    }

    fn island_of(&self, place: Place) -> usize {
        self.floor.surface.polygon(place.polygon).island as usize
    }

    /// Which islands one can get to, if every link is allowed.
    fn islands_from(&self, start: Place, terms: &Terms) -> Vec<bool> {
        let mut islands = vec![false; self.floor.surface.islands];
        let mut open = vec![self.island_of(start) as u32];
        while let Some(island) = open.pop() {
            if !std::mem::replace(&mut islands[island as usize], true) {
                open.extend(terms.hops.iter().flat_map(|it| it.islands_after(island)));
            }
        }
        islands
    }

    /// The error tells the islands that one can get to.
    fn search(
        &self,
        mut terms: Terms,
        start: Place,
        goal: Place,
        is_tentative: &mut bool,
    ) -> Result<Vec<Waypoint>, Vec<bool>> {
        let costs = (self.shortcuts.iter())
            .map(|hop| hop.cost + hop.to.point.distance(goal.point) * terms.least_travel_cost);
        terms.least_shortcut_cost = costs.fold(f32::INFINITY, f32::min);
        let (mut scratch, goals) = (self.scratch.take(), [goal]);
        let found = loop {
            let search = Search::run(terms, &mut scratch, start, &goals);
            *is_tentative |= search.lacks_an_answer;
            if let Some(stops) = search.stops_to(0) {
                break Ok(terms.surface.points_of(stops, terms.is_careful));
            }
            let islands = search.islands();
            let is_shut_out = search.has_refused_link && !islands[self.island_of(goal)];
            if terms.is_careful || (is_shut_out && !search.has_given_up) {
                break Err(islands);
            }
            terms.is_careful = true;
        };
        self.scratch.set(scratch);
        found
    }

    /// The most that a way of this length can cost.
    fn highest_cost_of(&self, length: f32) -> f32 {
        let hops = [&self.floor.surface.gates, &self.links];
        let extra: f32 = hops.iter().map(|hops| hops.total_cost).sum();
        (length * self.floor.highest_travel_cost + extra) * 1.001 + self.floor.surface.tolerance
    }
}

impl MeshQueries for Mesh {
    fn waypoints(&self, from: Vec3, to: Vec3) -> Vec<Waypoint> {
        self.way(from, to, None).points
    }

    fn nearest_point(&self, point: Vec3) -> Option<Vec3> {
        Some(self.floor.surface.nearest(point)?.point)
    }

    fn is_plain(&self) -> bool {
        self.floor.surface.is_level && self.links.by_polygon.all.is_empty()
    }

    fn whole_way(&self, from: Vec3, to: Vec3) -> Option<Vec<Waypoint>> {
        let (surface, no_jumps) = (&self.floor.surface, Hops::default());
        let (start, goal) = surface.nearest(from).zip(surface.nearest(to))?;
        let (terms, island) = (self.terms(&no_jumps, None), self.island_of(goal));
        (self.island_of(start) == island || self.islands_from(start, &terms)[island])
            .then(|| self.search(terms, start, goal, &mut false).ok())?
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let surface = &self.floor.surface;
        let ends = surface.nearest(from).zip(surface.nearest(to));
        ends.is_some_and(|(start, end)| surface.is_clear_across_zones(start, end))
    }

    fn distances(&self, from: Vec3, places: &[Vec3], limit: f32) -> Vec<Option<f32>> {
        let (surface, no_jumps) = (&self.floor.surface, Hops::default());
        let mut lengths = vec![None; places.len()];
        let Some(start) = surface.nearest(from) else {
            return lengths;
        };
        let mut terms = self.terms(&no_jumps, None);
        terms.highest_cost = self.highest_cost_of(limit).min(f32::MAX);
        if !self.shortcuts.is_empty() {
            terms.least_shortcut_cost = 0.0;
        }
        let islands = self.islands_from(start, &terms);
        let goals = (places.iter().enumerate())
            .filter_map(|(index, place)| Some((index, surface.nearest(*place)?)))
            .filter(|(_, goal)| islands[self.island_of(*goal)])
            .filter(|(_, goal)| goal.point.distance(start.point) <= limit);
        let mut goals = Vec::from_iter(goals);
        if goals.is_empty() {
            return lengths;
        }
        goals.sort_by_key(|(_, goal)| goal.polygon);
        let (indices, goals): (Vec<_>, Vec<_>) = goals.into_iter().unzip();
        let mut floods = self.floods.borrow_mut();
        let (flood, is_known) = floods.from(start, terms.highest_cost);
        // One walk often settles a query, and a search that aims at its goal covers less ground.
        if let ([goal], false) = (&goals[..], is_known) {
            let way = self.search(terms, start, *goal, &mut false).ok();
            lengths[indices[0]] = way.map(|way| length_of(&way)).filter(|it| *it <= limit);
            return lengths;
        }
        flood.reach(terms, &goals, |search, is_rough| {
            for (goal, index) in indices.into_iter().enumerate() {
                let way = (search.stops_to(goal)).map(|stops| surface.points_of(stops, is_rough));
                lengths[index] = way.map(|way| length_of(&way)).filter(|it| *it <= limit);
            }
        });
        lengths
    }
}
