//! Keeping the core's copy of one of the engine's navigation maps up to date.

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wits_core::nav::mesh::{MeshMap, Region, Source};

use super::owners::{Owner, Resources};
use super::server::Server;
use crate::engine;

/// Each look makes sure that this many of the nodes that own regions are still in the tree.
const OWNERS_IN_A_LOOK: usize = 8;
/// A map with regions of no known node is compared region by region, up to this many.
const MOST_COMPARED: usize = 256;
/// A map that keeps changing is read once in as many ticks as it has this many polygons.
const POLYGONS_IN_A_TICK: usize = 1000;

#[derive(Default)]
pub(super) struct Reading {
    pub map: MeshMap,
    /// The layers of the regions whose polygons only the server has.
    pub hidden_layers: u32,
    /// The layers that every region has.
    pub common_layers: u32,
    /// It changes when paths may have.
    pub version: u32,
    regions: Vec<Rid>,
    /// The regions that their nodes have accounted for.
    known: FxHashSet<Rid>,
    owners: Vec<InstanceId>,
    next_owner: usize,
    /// The server's iteration and count of regions at the last reading.
    seen: Option<(u32, i32)>,
    /// The server still has this iteration, which is of a level that is gone.
    old_iteration: Option<u32>,
    /// The server had not heard of all changes at the last reading.
    is_early: bool,
    read_at: u64,
    rest_ticks: u64,
}

impl Reading {
    pub fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    /// Whether the server's own answers are about the present level.
    pub fn is_server_ready(&self) -> bool {
        (self.seen).is_some_and(|(now, _)| now != 0 && Some(now) != self.old_iteration)
    }

    /// The server builds its map on a thread, and serves the old one meanwhile. The nodes have the
    /// new polygons at once, so it also goes by them.
    pub fn refresh(&mut self, server: &Server, map: Rid) {
        let now = (server.iteration(map), server.region_count());
        let age = || Engine::singleton().get_physics_frames() - self.read_at;
        let is_due = match self.seen {
            None => true,
            Some(_) if self.is_early => age() > 0,
            Some(seen) => seen != now && age() >= self.rest_ticks,
        };
        let is_compared = self.hidden_layers != 0 && self.regions.len() <= MOST_COMPARED;
        if is_due
            || self.has_lost_an_owner()
            || (is_compared && server.regions(map) != self.regions)
        {
            self.read(server, map, now);
        }
    }

    fn has_lost_an_owner(&mut self) -> bool {
        (0..self.owners.len().min(OWNERS_IN_A_LOOK)).any(|_| {
            self.next_owner = (self.next_owner + 1) % self.owners.len();
            let node = engine::node(self.owners[self.next_owner]);
            node.is_none_or(|node| engine::status(&node).is_none())
        })
    }

    #[cold]
    fn read(&mut self, server: &Server, map: Rid, now: (u32, i32)) {
        let regions = server.regions(map);
        let before = FxHashSet::from_iter(std::mem::replace(&mut self.regions, regions));
        if !before.is_empty() && !self.regions.iter().any(|region| before.contains(region)) {
            self.old_iteration = self.seen.map(|seen| seen.0);
        }
        let was_hidden = self.hidden_layers != 0;
        let source = Source {
            regions: self.read_regions(server, server.joins_near_edges(map)),
            links: server.links(map),
            joining: server.joining(map),
        };
        let polygons: usize = source.regions.iter().map(|it| it.polygons.count()).sum();
        let has_changed = self.map.update(source);
        if has_changed || was_hidden || self.hidden_layers != 0 || self.version == 0 {
            self.version = next_version();
        }
        self.seen = Some(now);
        self.read_at = Engine::singleton().get_physics_frames();
        self.rest_ticks = (polygons / POLYGONS_IN_A_TICK) as u64;
    }

    fn read_regions(&mut self, server: &Server, joins_near_edges: bool) -> Vec<Region> {
        let (mut owners, mut resources) = (FxHashMap::default(), Resources::default());
        let (known_before, mut regions) = (std::mem::take(&mut self.known), Vec::new());
        (self.hidden_layers, self.common_layers, self.is_early) = (0, u32::MAX, false);
        for &region in &self.regions {
            let Some(settings) = server.region(region) else {
                continue;
            };
            self.common_layers &= settings.layers;
            let owner = settings.owner.and_then(|id| {
                let owner = owners.entry(id);
                (owner.or_insert_with(|| Owner::find(id, &mut resources))).as_mut()
            });
            let polygons =
                owner.and_then(|it| it.polygons((region, &settings), server, &mut resources));
            match polygons {
                Some(polygons) => {
                    self.known.insert(region);
                    regions.extend((polygons.count() > 0).then_some(Region {
                        polygons,
                        transform: settings.transform,
                        layers: settings.layers,
                        costs: settings.costs,
                        joins_near_edges: joins_near_edges && settings.joins_near_edges,
                    }));
                }
                // Its node has dropped it, and the server will hear of that after this tick.
                None if known_before.contains(&region) => self.is_early = true,
                None => self.hidden_layers |= settings.layers,
            }
        }
        owners.retain(|_, owner| {
            owner
                .as_ref()
                .is_some_and(|it| !matches!(it, Owner::Unknown))
        });
        self.owners = owners.into_keys().collect();
        regions
    }
}

/// No two maps share a version, since a mover may go from one to the other. It is never 0.
fn next_version() -> u32 {
    #[derive(Default)]
    struct Last(std::cell::Cell<u32>);

    let last = engine::global::<Last>();
    last.0.update(|version| version.wrapping_add(1).max(1));
    last.0.get()
}
