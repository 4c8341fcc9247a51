//! The ground around a place, which a query and a search try spot by spot.

use glam::{Vec3, Vec3Swizzles};
use wits_core::brain::query::{MAX_PLACES, places_around};

use crate::brain::expression::{Place, Value};
use crate::brain::task::Cx;
use crate::nav::AgentGround;
use crate::scene::Result;

/// A walk may be this many radii longer than the walk to the middle.
const DETOUR: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Area {
    pub centre: Vec3,
    pub radius: f32,
    pub spacing: f32,
}

impl Area {
    /// A `radius` or a `spacing` of 0 is chosen here, since a task serves both 2D and 3D.
    pub fn new(ground: &AgentGround, around: Place, radius: f64, spacing: f64) -> Self {
        let radius = match radius as f32 {
            0.0 if around.is_3d => 10.0,
            0.0 => 320.0,
            given => given,
        };
        let mut centre = around.position;
        if around.is_3d {
            centre.y = ground
                .nearest_standable(centre)
                .map_or(centre.y, |floor| floor.y);
        }
        Self {
            centre,
            radius,
            spacing: if spacing > 0.0 {
                spacing as f32
            } else {
                radius / 8.0
            },
        }
    }

    pub fn points(&self) -> Result<Vec<Vec3>> {
        places_around(self.centre, self.radius, self.spacing).ok_or_else(|| {
            format!(
                "a radius of {} with a spacing of {} makes more than {MAX_PLACES} places. Raise \
                 spacing, or lower radius.",
                self.radius, self.spacing
            )
        })
    }

    /// Where the agent can stand at one of the points, or just beside it, as in a narrow corridor.
    pub fn spot_at(&self, ground: &AgentGround, point: Vec3) -> Option<Vec3> {
        ground.nearest_standable(point).filter(|spot| {
            spot.xz().distance(point.xz()) < 0.5 * self.spacing
                && spot.distance(self.centre) <= self.radius + 0.002 * self.spacing
        })
    }

    pub fn detour(&self) -> f32 {
        DETOUR * self.radius
    }
}

/// Where the machine's agent is. `None` while it is outside the tree.
pub fn agent_place(cx: &Cx) -> Result<Option<Place>> {
    cx.agent()
        .map_or(Ok(None), |it| Place::of_node(it.instance_id()))
}

/// The node or the point that the property `name` gave. `None` for null.
pub fn place_in(name: &str, value: &Value, agent: Place) -> Result<Option<Place>> {
    match Place::of(value) {
        Ok(Some(place)) if place.is_3d != agent.is_3d => Err(format!(
            "{name} and the agent are not both in 2D or both in 3D. Use a place of the agent's kind."
        )),
        found => found.map_err(|mistake| format!("{name}: {mistake}")),
    }
}
