//! A world's navigation map. The engine bakes it, and the core searches a copy.
//!
//! The server tells everything about a region but its polygons, which come from the node that made
//! it. Where a region has no such node, the engine has to search.

mod engine_search;
mod of_node;
mod owners;
mod reading;
mod server;

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{World2D, World3D};
use godot::prelude::*;
use wits_core::movement::{self, Step};
use wits_core::nav::jumper::LinkCheck;
use wits_core::nav::mesh::{Mesh, MeshQueries, cut_short};
use wits_core::nav::plug::Plug;

use crate::engine;
use crate::scene::{Dimension, World, live};
use engine_search::EngineSearch;
pub use of_node::mesh_of_node;
use reading::Reading;
use server::Server;

#[derive(Default)]
struct Readings<D>(RefCell<Vec<(World, Rc<RefCell<Reading>>)>>, PhantomData<D>);

/// A world's navigation map, as it is in this tick.
pub struct Navmesh<D> {
    map: Rid,
    reading: Rc<RefCell<Reading>>,
    dimension: PhantomData<D>,
}

enum Searcher<D> {
    Core(Rc<Mesh>),
    Engine(EngineSearch<D>),
}

impl<D: Dimension> Navmesh<D> {
    /// `None` when the world has no navigation region.
    pub fn of(world: World) -> Option<Self> {
        let map = map_of::<D>(world)?;
        let readings = engine::global::<Readings<D>>();
        let mut readings = readings.0.borrow_mut();
        readings.retain(|(other, _)| *other == world || other.0.lookup_validity());
        let index = readings.iter().position(|(other, _)| *other == world);
        let index = index.unwrap_or_else(|| {
            readings.push((world, Rc::default()));
            readings.len() - 1
        });
        let reading = Rc::clone(&readings[index].1);
        reading.borrow_mut().refresh(&Server::of::<D>(), map);
        let has_regions = reading.borrow().has_regions();
        has_regions.then_some(Self {
            map,
            reading,
            dimension: PhantomData,
        })
    }

    pub fn on_layers(&self, layers: u32) -> NavmeshView<'_, D> {
        NavmeshView {
            navmesh: self,
            layers,
            check: None,
            is_tentative: Cell::new(false),
        }
    }

    /// Whether it has regions on these layers that the server has yet to take in.
    pub fn is_coming(&self, layers: u32) -> bool {
        self.reading.borrow().hidden_layers & layers != 0 && !self.is_ready(layers)
    }

    /// `None` while it is not ready.
    pub fn queries(&self, layers: u32) -> Option<Rc<dyn MeshQueries>> {
        Some(match self.searcher(layers)? {
            Searcher::Core(mesh) => mesh,
            Searcher::Engine(search) => Rc::new(search),
        })
    }

    /// The core's copy, unless some of these layers' polygons cannot be read.
    pub fn mesh(&self, layers: u32) -> Option<Rc<Mesh>> {
        let reading = self.reading.borrow();
        (reading.hidden_layers & layers == 0).then(|| reading.map.on_layers(layers))
    }

    fn is_ready(&self, layers: u32) -> bool {
        let reading = self.reading.borrow();
        match reading.hidden_layers & layers {
            0 => reading.map.has_polygons_on(layers),
            _ => reading.is_server_ready(),
        }
    }

    fn searcher(&self, layers: u32) -> Option<Searcher<D>> {
        let by_engine = || {
            let allows_all = self.reading.borrow().common_layers & layers != 0;
            Searcher::Engine(EngineSearch::new(self.map, layers, allows_all))
        };
        (self.is_ready(layers)).then(|| self.mesh(layers).map_or_else(by_engine, Searcher::Core))
    }
}

/// `None` in an engine that was built without navigation, which has no server to ask either.
pub fn map_of<D: Dimension>(world: World) -> Option<Rid> {
    let map = match D::IS_3D {
        true => live::<World3D>(world.0)?.get_navigation_map(),
        false => live::<World2D>(world.0)?.get_navigation_map(),
    };
    map.is_valid().then_some(map)
}

/// A navigation map as one mover may use it.
pub struct NavmeshView<'a, D> {
    navmesh: &'a Navmesh<D>,
    layers: u32,
    check: Option<&'a dyn LinkCheck>,
    is_tentative: Cell<bool>,
}

impl<'a, D> NavmeshView<'a, D> {
    /// With a check, its paths have only the links that the body can cross, and jumps and drops.
    pub fn with_check(self, check: Option<&'a dyn LinkCheck>) -> Self {
        Self { check, ..self }
    }
}

impl<D: Dimension> movement::Navmesh for NavmeshView<'_, D> {
    fn iteration(&self) -> u32 {
        if !self.navmesh.is_ready(self.layers) {
            return 0;
        }
        let key = self.check.map_or(0, |check| check.key());
        let mixed = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
        (self.navmesh.reading.borrow().version ^ mixed).max(1)
    }

    fn path(&self, from: Vec3, to: Vec3) -> Vec<Step> {
        Step::along(match self.navmesh.searcher(self.layers) {
            Some(Searcher::Core(mesh)) => {
                let way = mesh.way(from, to, self.check);
                self.is_tentative.set(way.is_tentative);
                way.points
            }
            Some(Searcher::Engine(search)) => {
                let mut points = search.waypoints(from, to);
                let lacks_an_answer = self.check.is_some_and(|it| cut_short(&mut points, it));
                self.is_tentative.set(lacks_an_answer);
                points
            }
            None => Vec::new(),
        })
    }

    fn path_round(&self, ends: [Vec3; 2], plugs: &[Plug], longest: f32) -> Option<Vec<Step>> {
        let mesh = self.navmesh.mesh(self.layers)?;
        (mesh.way_past(ends, self.check, plugs, longest)).map(Step::along)
    }

    fn is_tentative(&self) -> bool {
        self.is_tentative.get()
    }

    fn closest_point(&self, point: Vec3) -> Vec3 {
        self.closest_point_from(point, &mut { u32::MAX })
    }

    fn closest_point_from(&self, point: Vec3, hint: &mut u32) -> Vec3 {
        let nearest = (self.navmesh.searcher(self.layers)).and_then(|searcher| match searcher {
            Searcher::Core(mesh) => mesh.nearest_from(point, hint),
            Searcher::Engine(search) => search.nearest_point(point),
        });
        nearest.unwrap_or(point)
    }

    fn is_best_straight(&self, from: Vec3, to: Vec3, hint: &mut u32) -> bool {
        (self.navmesh.mesh(self.layers)).is_some_and(|it| it.is_best_straight(from, to, hint))
            && !self.check.is_some_and(|check| check.bars(from, to))
    }
}
