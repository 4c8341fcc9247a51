//! Questions about the ground of one agent, be that a grid, a navigation mesh or both.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::level::{KeptFlood, NavMap};
use super::mesh::{MeshQueries, Waypoint, is_beside, length_of};
use super::side::SideGround;

/// A mesh lies up to half a metre above the floor. A place that is higher or lower than this, from
/// a grid's floor, is on another one.
const FLOOR_THICKNESS: f32 = 0.75;

/// Gives the world's navigation mesh, if it has one. It is called only when the answer matters.
pub type MeshSource = Rc<dyn Fn() -> Option<Rc<dyn MeshQueries>>>;

/// What a body of one size walks on, in global coordinates. Get a new one for each tick.
#[derive(Clone)]
pub struct AgentGround {
    kind: Kind,
    radius: f32,
    /// A point this near to a mesh counts as on it, since a mesh keeps away from walls.
    margin: f32,
}

#[derive(Clone)]
enum Kind {
    Unbaked,
    Open,
    Side(SideGround),
    Grid(Arc<NavMap>),
    Mesh(Rc<dyn MeshQueries>),
    GridOrMesh(Arc<NavMap>, MeshSource),
}

impl AgentGround {
    /// Nothing can be reached on it.
    pub fn unbaked(radius: f32) -> Self {
        Self::new(Kind::Unbaked, radius)
    }

    /// Every walk on it is a straight line.
    pub fn open(radius: f32) -> Self {
        Self::new(Kind::Open, radius)
    }

    pub fn on_grid(map: Arc<NavMap>, radius: f32) -> Self {
        Self::new(Kind::Grid(map), radius)
    }

    pub fn in_side_view(ground: SideGround, radius: f32) -> Self {
        Self::new(Kind::Side(ground), radius)
    }

    pub fn on_mesh(mesh: Rc<dyn MeshQueries>, radius: f32) -> Self {
        Self::new(Kind::Mesh(mesh), radius)
    }

    /// Each question goes to the grid, unless it [`needs_mesh`].
    pub fn on_grid_or_mesh(map: Arc<NavMap>, mesh: MeshSource, radius: f32) -> Self {
        Self::new(Kind::GridOrMesh(map, mesh), radius)
    }

    fn new(kind: Kind, radius: f32) -> Self {
        let margin = radius * 1.5;
        Self {
            kind,
            radius,
            margin,
        }
    }

    /// Lets a goal lie at least this far beside a mesh.
    pub fn with_margin(mut self, margin: f32) -> Self {
        self.margin = self.margin.max(margin);
        self
    }

    pub fn radius(&self) -> f32 {
        self.radius
    }

    pub fn is_ready(&self) -> bool {
        !matches!(self.kind, Kind::Unbaked)
    }

    pub fn is_open(&self) -> bool {
        matches!(self.kind, Kind::Open)
    }

    pub fn is_side_view(&self) -> bool {
        matches!(self.kind, Kind::Side(_))
    }

    pub fn side_view(&self) -> Option<&SideGround> {
        match &self.kind {
            Kind::Side(side) => Some(side),
            _ => None,
        }
    }

    /// How far it must walk, or `None` when it cannot get there.
    pub fn walking_distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        match &*self.kind_for(from, to) {
            Kind::Unbaked => None,
            Kind::Open => Some(from.distance(to)),
            Kind::Side(side) => side.walking_distance(from, to),
            Kind::Grid(map) | Kind::GridOrMesh(map, _) => {
                let [from, to] = [from, to].map(|point| map.placement().to_map(point));
                has_floor(map, to).then(|| map.walking_distance(from, to, self.radius))?
            }
            Kind::Mesh(mesh) => {
                let way = mesh.whole_way(from, to)?;
                is_beside(way.last()?.0, to, self.margin).then(|| length_of(&way))
            }
        }
    }

    /// The points of the way, on the floor, or `None` when it cannot get there.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        match &*self.kind_for(from, to) {
            Kind::Unbaked => None,
            Kind::Open => Some(vec![from, to]),
            Kind::Side(side) => side.path(from, to),
            Kind::Grid(map) | Kind::GridOrMesh(map, _) => {
                let placement = map.placement();
                let [from, to] = [from, to].map(|point| placement.to_map(point));
                let route =
                    has_floor(map, to).then(|| map.route(from, to, self.radius, false))??;
                let points = route.points.into_iter();
                Some(points.map(|at| placement.to_world(map.lift(at))).collect())
            }
            Kind::Mesh(mesh) => {
                let way = mesh.whole_way(from, to)?;
                is_beside(way.last()?.0, to, self.margin)
                    .then(|| way.into_iter().map(|point| point.0).collect())
            }
        }
    }

    /// Like [`Self::path`], but where it cannot get there, the way ends as near as it can.
    pub fn path_toward(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        match &*self.kind_for(from, to) {
            Kind::Grid(map) | Kind::GridOrMesh(map, _) => {
                let placement = map.placement();
                let [from, to] = [from, to].map(|point| placement.to_map(point));
                let points = map.route(from, to, self.radius, true)?.points.into_iter();
                Some(points.map(|at| placement.to_world(map.lift(at))).collect())
            }
            Kind::Mesh(mesh) => Some(mesh.waypoints(from, to).iter().map(|it| it.0).collect()),
            _ => self.path(from, to),
        }
    }

    /// The walking distance to each of `places`, or `None` where that is more than `limit`.
    pub fn walking_distances(&self, from: Vec3, places: &[Vec3], limit: f32) -> Vec<Option<f32>> {
        self.further_distances(from, places, limit, &mut KeptFlood::default())
    }

    /// Like [`Self::walking_distances`], but it goes on with the flood of earlier calls. A mesh keeps
    /// its own.
    pub fn further_distances(
        &self,
        from: Vec3,
        places: &[Vec3],
        limit: f32,
        kept: &mut KeptFlood,
    ) -> Vec<Option<f32>> {
        match &self.kind {
            Kind::Unbaked => vec![None; places.len()],
            Kind::Side(side) => (places.iter())
                .map(|to| {
                    side.walking_distance(from, *to)
                        .filter(|length| *length <= limit)
                })
                .collect(),
            Kind::Open => (places.iter())
                .map(|to| Some(from.distance(*to)).filter(|length| *length <= limit))
                .collect(),
            Kind::Grid(map) => {
                let placement = map.placement();
                let places = Vec::from_iter(places.iter().map(|at| placement.to_map(*at)));
                map.further_distances(placement.to_map(from), &places, self.radius, limit, kept)
            }
            Kind::Mesh(mesh) => {
                let mut lengths = mesh.distances(from, places, limit);
                for (length, to) in lengths.iter_mut().zip(places) {
                    *length = length.filter(|_| {
                        (mesh.nearest_point(*to)).is_some_and(|at| is_beside(at, *to, self.margin))
                    });
                }
                lengths
            }
            Kind::GridOrMesh(map, _) => self.distances_on_both(map, from, places, limit, kept),
        }
    }

    fn distances_on_both(
        &self,
        map: &Arc<NavMap>,
        from: Vec3,
        places: &[Vec3],
        limit: f32,
        kept: &mut KeptFlood,
    ) -> Vec<Option<f32>> {
        let mut groups: [Option<(Kind, Vec<usize>)>; 2] = [None, None];
        for (index, to) in places.iter().enumerate() {
            let kind = match self.kind_for(from, *to) {
                Cow::Owned(mesh) => mesh,
                Cow::Borrowed(_) => Kind::Grid(Arc::clone(map)),
            };
            let group = &mut groups[usize::from(matches!(kind, Kind::Mesh(_)))];
            group.get_or_insert((kind, Vec::new())).1.push(index);
        }
        let mut lengths = vec![None; places.len()];
        for (kind, indices) in groups.into_iter().flatten() {
            let places = Vec::from_iter(indices.iter().map(|index| places[*index]));
            let found = Self { kind, ..*self }.further_distances(from, &places, limit, kept);
            (indices.into_iter().zip(found)).for_each(|(index, it)| lengths[index] = it);
        }
        lengths
    }

    /// The nearest place on the floor where it fits, whether or not it can get there.
    pub fn nearest_standable(&self, point: Vec3) -> Option<Vec3> {
        match &*self.kind_for(point, point) {
            Kind::Unbaked => None,
            Kind::Open => Some(point),
            Kind::Side(side) => side.nearest_standable(point),
            Kind::Grid(map) | Kind::GridOrMesh(map, _) => {
                let placement = map.placement();
                let place = map.nearest_walkable(placement.to_map(point), self.radius)?;
                Some(placement.to_world(place))
            }
            Kind::Mesh(mesh) => mesh.nearest_point(point),
        }
    }

    pub fn can_stand_at(&self, point: Vec3) -> bool {
        self.is_clear(point, point)
    }

    /// Whether it can walk from one point to the other in a straight line.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        match &*self.kind_for(from, to) {
            Kind::Unbaked => false,
            Kind::Open => true,
            Kind::Side(side) => side.is_clear(from, to),
            Kind::Grid(map) | Kind::GridOrMesh(map, _) => {
                let [from, to] = [from, to].map(|point| map.placement().to_map(point).xz());
                (map.cells()).fits_along(from, to, map.fit(self.radius) * 0.95)
            }
            Kind::Mesh(mesh) => {
                let end = mesh.nearest_point(to);
                end.is_some_and(|end| is_beside(end, to, self.radius * 0.1))
                    && mesh.is_clear(from, to)
            }
        }
    }

    /// Where that is the grid, it may also be [`Kind::GridOrMesh`].
    #[inline]
    fn kind_for(&self, from: Vec3, to: Vec3) -> Cow<'_, Kind> {
        let mesh = match &self.kind {
            Kind::GridOrMesh(map, _) if from == to && !is_off_floor(map, from) => None,
            Kind::GridOrMesh(map, mesh) => needs_mesh(map, &**mesh, [from, to], self.radius, false),
            _ => None,
        };
        mesh.map_or(Cow::Borrowed(&self.kind), |it| Cow::Owned(Kind::Mesh(it)))
    }
}

fn has_floor(map: &NavMap, point: Vec3) -> bool {
    map.cells().is_floor_at(map.onto_floor(point.xz()))
}

#[inline]
fn is_off_floor(map: &NavMap, point: Vec3) -> bool {
    let point = map.placement().to_map(point);
    (point.y - map.style().height).abs() > FLOOR_THICKNESS || !map.contains(point)
}

/// The mesh, if a trip between these global points leaves the floor of the grid.
///
/// On its own floor the grid decides, since it also knows of doors that have shut since the mesh
/// was baked. For one who `finds_jumps`, a gap in both of them is also a reason.
pub fn needs_mesh(
    map: &NavMap,
    mesh: &dyn Fn() -> Option<Rc<dyn MeshQueries>>,
    ends: [Vec3; 2],
    radius: f32,
    finds_jumps: bool,
) -> Option<Rc<dyn MeshQueries>> {
    let placement = map.placement();
    let is_off_floor = |point: Vec3| is_off_floor(map, point);
    let [from, to] = ends.map(|point| placement.to_map(point));
    let is_joined =
        || from == to || (map.walkable_area(radius)).joins(from.xz(), map.onto_floor(to.xz()));
    if !is_off_floor(ends[0]) && (from == to || (!is_off_floor(ends[1]) && is_joined())) {
        return None;
    }
    let mesh = mesh()?;
    // The mesh tells the floor under a point, which may be the middle of a body or the top of a jump.
    let floors = [mesh.nearest_point(ends[0])?, mesh.nearest_point(ends[1])?];
    let is_on_mesh = |end: usize| is_beside(floors[end], ends[end], radius * 4.0);
    if !is_on_mesh(0) {
        return None;
    }
    let is_elsewhere = (0..2).any(|end| is_on_mesh(end) && is_off_floor(floors[end]));
    let goes_round = || {
        let leaves_floor = |&(point, link): &Waypoint| link.is_some() || is_off_floor(point);
        (finds_jumps || !mesh.is_plain())
            && (mesh.whole_way(ends[0], ends[1]))
                .map_or(finds_jumps, |way| way.iter().any(leaves_floor))
    };
    (is_elsewhere || (is_on_mesh(1) && !is_joined() && goes_round())).then_some(mesh)
}
