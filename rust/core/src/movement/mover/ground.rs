//! The ground that a mover walks on in this tick.

use super::{Mover, Order};
use crate::movement::ground::Trip;
use crate::movement::{Assigned, GridState, GroundKind, Grounds, Navigation};

impl<F: Clone + PartialEq> Mover<F> {
    /// Chooses this tick's ground, if it may walk. `read` is called for at most one grid.
    pub fn choose_ground<G>(
        &mut self,
        grounds: Grounds,
        assigned: Assigned<G>,
        read: impl FnOnce(G) -> GridState,
    ) -> Option<GroundKind> {
        if self.order.is_none() && !self.motor.may_make_way() {
            return None;
        }
        let trip = Trip {
            navigation: self.navigation,
            follows_field: matches!(self.order, Some(Order::Flow(_))),
            from: self.position,
            to: if self.order.is_some() {
                self.goal
            } else {
                self.position
            },
            // Only a body of no size is sure to have its places on the centres of the cells.
            radius: match self.motor.cell_walk {
                Some(_) => 0.0,
                None => self.motor.settings.radius,
            },
        };
        let is_new = self.ticks_in_world <= 1;
        self.ground = Some(match self.choice.update(&trip, grounds, assigned, read) {
            // A navigation region that came with this mover joins its map after this tick.
            GroundKind::Open if is_new && self.navigation == Navigation::Auto => {
                GroundKind::Pending
            }
            GroundKind::Navmesh if is_new => GroundKind::Pending,
            kind => kind,
        });
        self.move_with_grid();
        self.ground
    }

    /// The ground chosen for this tick. Without one, [`Self::step`] does nothing.
    pub fn ground(&self) -> Option<GroundKind> {
        self.ground
    }

    #[inline]
    pub(super) fn move_with_grid(&mut self) {
        let map = self.choice.grid().map(|grid| &grid.map);
        let placement = map.map(|map| map.placement()).unwrap_or_default();
        if !self.motor.set_placement(placement) {
            self.goal_on_map = None;
        }
        if let (Some(Order::Point(point)), Some(map)) = (&mut self.order, map) {
            let on_map = *self
                .goal_on_map
                .get_or_insert_with(|| placement.to_map(*point));
            if placement.has_moved() && map.contains(on_map) {
                *point = placement.to_world(on_map);
                self.goal = *point;
            }
        }
    }
}
