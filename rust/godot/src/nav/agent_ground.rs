//! Finding the ground that an agent walks on.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::{GridState, Navigation};
pub use wits_core::nav::ground::AgentGround;
use wits_core::nav::side::SideGround;

use super::{Navmesh, grid_under};
use crate::engine;
use crate::scene::{Dim2, Dim3, Dimension, World, cast};

/// The settings of a mover that decide what it walks on.
pub struct Walker {
    pub radius: f32,
    pub layers: u32,
    pub navigation: Navigation,
    /// The grid that the user has given it.
    pub grid: Option<GridState>,
    /// Only a platformer has it.
    pub side: Option<SideGround>,
}

type FindWalker = fn(&Gd<Node>) -> Option<Walker>;

#[derive(Default)]
struct WalkerFinder(Cell<Option<FindWalker>>);

/// Hands down how to read the mover of an agent.
pub fn set_walker_finder(find: FindWalker) {
    engine::global::<WalkerFinder>().0.set(Some(find));
}

/// The ground of a Node2D or a Node3D inside the tree, as its mover would choose it.
pub fn ground_of(agent: &Gd<Node>) -> Option<AgentGround> {
    fn of<D: Dimension>(agent: &Gd<D::Node>, walker: Option<Walker>) -> Option<AgentGround> {
        let walker = walker.unwrap_or_else(|| Walker::of_size(D::pick(8.0, 0.3)));
        Some(walker.ground::<D>(World::of::<D>(agent)?, D::position(agent)))
    }
    let walker = engine::global::<WalkerFinder>().0.get()?(agent);
    match cast(agent) {
        Some(agent) => of::<Dim3>(&agent, walker),
        None => of::<Dim2>(&cast(agent)?, walker),
    }
}

/// The ground at `position` for a body that has no mover.
pub fn ground_at<D: Dimension>(world: World, position: Vec3, radius: f32) -> AgentGround {
    Walker::of_size(radius).ground::<D>(world, position)
}

/// How far a body of `radius` must walk, or `None` when it cannot get there.
pub fn walking_distance<D: Dimension>(
    world: World,
    from: Vec3,
    to: Vec3,
    radius: f32,
) -> Option<f32> {
    ground_at::<D>(world, from, radius).walking_distance(from, to)
}

impl Walker {
    fn of_size(radius: f32) -> Self {
        Self {
            radius,
            layers: 1,
            navigation: Navigation::Auto,
            grid: None,
            side: None,
        }
    }

    pub fn ground<D: Dimension>(self, world: World, position: Vec3) -> AgentGround {
        let (radius, layers, navigation) = (self.radius, self.layers, self.navigation);
        if let Some(side) = self.side {
            return AgentGround::in_side_view(side, radius);
        }
        let mesh = move || Navmesh::<D>::of(world)?.queries(layers);
        let is_coming = || Navmesh::<D>::of(world).is_some_and(|it| it.is_coming(layers));
        let wants_grid = matches!(navigation, Navigation::Auto | Navigation::Grid);
        let grid = || wants_grid.then(|| grid_under::<D>(world, position))?;
        let ground = match self.grid {
            Some(GridState::Baked(map)) => AgentGround::on_grid(map, radius),
            Some(GridState::Unbaked) => AgentGround::unbaked(radius),
            Some(GridState::Freed) | None => match (grid().map(|grid| grid.map()), navigation) {
                (Some(Some(map)), Navigation::Grid) => AgentGround::on_grid(map, radius),
                (Some(Some(map)), _) => AgentGround::on_grid_or_mesh(map, Rc::new(mesh), radius),
                (Some(None), _) | (None, Navigation::Grid) => AgentGround::unbaked(radius),
                (None, Navigation::Straight) => AgentGround::open(radius),
                (None, _) => match mesh() {
                    Some(mesh) => AgentGround::on_mesh(mesh, radius),
                    None if navigation == Navigation::Auto && !is_coming() => {
                        AgentGround::open(radius)
                    }
                    None => AgentGround::unbaked(radius),
                },
            },
        };
        // The engine bakes for a radius of 10 pixels or half a metre, unless it is told otherwise.
        ground.with_margin(D::pick(24.0, 0.9))
    }
}
