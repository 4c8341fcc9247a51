//! Questions about the ground that a mover walks on.

use glam::Vec3;
use godot::prelude::*;
use wits_core::movement::{GridState, Navigation};

use super::Mover;
use super::orders::Pathfinder;
use crate::nav::{AgentGround, Walker};
use crate::scene::{Declaration, Dimension, Result, agent, check};

pub(super) fn declare<D: Dimension>(class: &mut Declaration<Mover<D>>) {
    class.help(
        "The shortest way between two global positions on its nav grid or navigation mesh, for its \
         [member radius] and [member navigation_layers]. It is empty when there is none. The \
         mover does not move.",
    );
    class.method("query_path(from, to)", Mover::<D>::query_path);

    class.help("The length of [method query_path], or [constant @GDScript.INF] without a way.");
    class.method("query_distance(from, to)", Mover::<D>::query_distance);

    class.help(
        "The place nearest to a global position where it could stand. While its ground is not \
         baked, that is the position itself.",
    );
    class.method("query_nearest_point(position)", Mover::<D>::query_nearest);
}

impl<D: Dimension> Mover<D> {
    pub fn walker_of(agent: &Gd<Node>) -> Option<Walker> {
        agent::part_of::<Self>(agent).map(|mover| mover.walker())
    }

    fn walker(&self) -> Walker {
        let navigation = self.core.borrow().navigation;
        let wants_grid = matches!(navigation, Navigation::Auto | Navigation::Grid);
        let map = match &*self.pathfinder.borrow() {
            Some(Pathfinder::Grid(grid)) => Some(grid.map(true)),
            _ => (self.nav_grid.get().get().filter(|_| wants_grid)).map(|grid| grid.placed_map()),
        };
        Walker {
            radius: self.radius(),
            layers: self.navigation_layers.get(),
            navigation,
            grid: map.map(|map| map.map_or(GridState::Unbaked, GridState::Baked)),
            side: self.side_ground(),
        }
    }

    pub(super) fn ground_at(&self, position: Vec3) -> Result<AgentGround> {
        let world = self.base.world::<D>();
        check::in_tree("the mover", world.is_some())?;
        let ground = world.map(|world| self.walker().ground::<D>(world, position));
        Ok(ground.unwrap_or_else(|| AgentGround::unbaked(self.radius())))
    }

    fn query_path(&self, from: D::Vector, to: D::Vector) -> Result<PackedArray<D::Vector>> {
        let (from, to) = (
            check::point::<D>("from", from)?,
            check::point::<D>("to", to)?,
        );
        Ok(D::points(
            self.ground_at(from)?.path(from, to).unwrap_or_default(),
        ))
    }

    fn query_distance(&self, from: D::Vector, to: D::Vector) -> Result<f64> {
        let (from, to) = (
            check::point::<D>("from", from)?,
            check::point::<D>("to", to)?,
        );
        let length = self.ground_at(from)?.walking_distance(from, to);
        Ok(length.map_or(f64::INFINITY, f64::from))
    }

    fn query_nearest(&self, position: D::Vector) -> Result<D::Vector> {
        let point = check::point::<D>("position", position)?;
        let place = self.ground_at(point)?.nearest_standable(point);
        Ok(D::from_core(place.unwrap_or(point)))
    }
}
