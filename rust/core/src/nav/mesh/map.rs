//! A navigation map, and the mesh that it makes for each set of layers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;

use super::hops::{Hop, HopKind, Hops};
use super::search::{Floods, Scratch};
use super::surface::Surface;
use super::{BorderPoint, Joining, MeshLink, Region, Source, build, jumps};
use crate::nav::jumper::Jumper;

/// It forgets the oldest of its meshes, or of a mesh's kinds of jumper, past this many.
const MOST_KEPT: usize = 32;

/// The meshes are built when they are first asked for.
#[derive(Default)]
pub struct MeshMap {
    source: Source,
    /// The layers that any region has, and those that any region or link has.
    region_layers: u32,
    used_layers: u32,
    floors: RefCell<Vec<(u32, Rc<Floor>)>>,
    meshes: RefCell<Vec<(u32, Rc<Mesh>)>>,
}

/// What a mesh is without its links, which games switch on and off far more often than regions.
pub(super) struct Floor {
    pub surface: Surface,
    pub least_travel_cost: f32,
    pub highest_travel_cost: f32,
    jumps: RefCell<Vec<(Jumper, Rc<Hops>)>>,
}

/// The polygons and links that one set of layers allows, in global coordinates.
pub struct Mesh {
    pub(super) floor: Rc<Floor>,
    pub(super) links: Hops,
    /// The links that cost less than a walk of their length might.
    pub(super) shortcuts: Vec<Hop>,
    pub(super) scratch: Cell<Scratch>,
    pub(super) floods: RefCell<Floods>,
}

impl MeshMap {
    /// Returns whether anything has changed. What has not is not built again.
    pub fn update(&mut self, source: Source) -> bool {
        let old = &self.source;
        if source.regions != old.regions || source.joining != old.joining {
            self.floors.take();
        } else if source.links == old.links {
            return false;
        }
        self.meshes.take();
        self.region_layers = source.regions.iter().fold(0, |all, it| all | it.layers);
        self.used_layers =
            (source.links.iter()).fold(self.region_layers, |all, it| all | it.layers);
        self.source = source;
        true
    }

    pub fn has_polygons_on(&self, layers: u32) -> bool {
        self.region_layers & layers != 0
    }

    pub fn on_layers(&self, layers: u32) -> Rc<Mesh> {
        kept(&self.meshes, layers & self.used_layers, || {
            let floor = kept(&self.floors, layers & self.region_layers, || {
                self.floor_on(layers)
            });
            let links = self.source.links.iter();
            let links = links.filter(|link| link.layers & layers != 0);
            Mesh::new(floor, links, self.source.joining.link_radius)
        })
    }

    fn floor_on(&self, layers: u32) -> Floor {
        let regions = self.source.regions.iter();
        let regions = Vec::from_iter(regions.filter(|region| region.layers & layers != 0));
        let costs = || regions.iter().map(|region| region.costs.travel);
        Floor {
            surface: build::surface(&regions, &self.source.joining),
            least_travel_cost: costs().reduce(f32::min).unwrap_or(1.0),
            highest_travel_cost: costs().reduce(f32::max).unwrap_or(1.0),
            jumps: RefCell::default(),
        }
    }
}

impl Floor {
    pub fn jumps_of(&self, jumper: &Jumper) -> Rc<Hops> {
        let jumper = jumps::rounded_up(jumper);
        kept(&self.jumps, jumper, || {
            jumps::candidates(&self.surface, &jumper)
        })
    }
}

impl Mesh {
    fn new<'a>(floor: Rc<Floor>, links: impl Iterator<Item = &'a MeshLink>, radius: f32) -> Self {
        let attach = |end: Vec3| {
            let place = floor.surface.nearest_where(end, Vec3::ONE, |_| true);
            place.filter(|place| place.point.distance(end) <= radius)
        };
        let mut hops = Vec::new();
        for link in links {
            if let Some((a, b)) = attach(link.from).zip(attach(link.to)) {
                let ways = [(a, b), (b, a)].into_iter();
                let ways = ways.take(1 + usize::from(link.is_two_way));
                hops.extend(ways.map(|(from, to)| Hop {
                    from,
                    to,
                    cost: a.point.distance(b.point) * link.costs.travel + link.costs.enter,
                    kind: HopKind::Link(link.id),
                }));
            }
        }
        let walk = |hop: &Hop| hop.from.point.distance(hop.to.point) * floor.least_travel_cost;
        Self {
            shortcuts: (hops.iter().copied().filter(|hop| hop.cost < walk(hop))).collect(),
            links: Hops::new(&floor.surface, hops),
            floor,
            scratch: Cell::default(),
            floods: RefCell::default(),
        }
    }

    /// Its polygons, after those that lie flat together were merged.
    pub fn polygon_count(&self) -> usize {
        self.floor.surface.polygons.len()
    }

    /// A mesh of these regions alone, on all their layers.
    pub fn of(regions: Vec<Region>, joining: Joining) -> Rc<Self> {
        let (mut map, links) = (MeshMap::default(), Vec::new());
        map.update(Source {
            regions,
            links,
            joining,
        });
        map.on_layers(u32::MAX)
    }

    /// Points along every wall and drop, at most `spacing` apart.
    pub fn border_points(&self, spacing: f32) -> impl Iterator<Item = BorderPoint> {
        self.floor.surface.border_points(spacing)
    }
}

fn kept<K: PartialEq, V>(
    list: &RefCell<Vec<(K, Rc<V>)>>,
    key: K,
    make: impl FnOnce() -> V,
) -> Rc<V> {
    if let Some((_, known)) = list.borrow().iter().find(|it| it.0 == key) {
        return Rc::clone(known);
    }
    let (made, mut list) = (Rc::new(make()), list.borrow_mut());
    if list.len() == MOST_KEPT {
        list.remove(0);
    }
    list.push((key, Rc::clone(&made)));
    made
}
