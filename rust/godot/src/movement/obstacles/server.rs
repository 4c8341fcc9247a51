//! The navigation servers' avoidance obstacles.

use glam::Vec3;
use godot::classes::{NavigationServer2D, NavigationServer3D};
use godot::prelude::*;

use crate::nav;
use crate::scene::{Dim2, Dim3, Dimension, World};

pub struct ServerObstacle {
    pub position: Vec3,
    pub radius: f32,
    pub height: f32,
    pub layers: u32,
    /// They are relative to `position`.
    pub vertices: Vec<Vec3>,
}

pub fn obstacles_in<D: Dimension>(world: World) -> Vec<Rid> {
    let list = nav::navigation_map_of::<D>(world).map(|map| match D::IS_3D {
        true => NavigationServer3D::singleton().map_get_obstacles(map),
        false => NavigationServer2D::singleton().map_get_obstacles(map),
    });
    list.map_or_else(Vec::new, |list| list.iter_shared().collect())
}

/// `None` if its avoidance is off. It must be one of this tick's [`obstacles_in`].
pub fn read_obstacle<D: Dimension>(rid: Rid) -> Option<ServerObstacle> {
    if D::IS_3D {
        let server = NavigationServer3D::singleton();
        server
            .obstacle_get_avoidance_enabled(rid)
            .then(|| ServerObstacle {
                position: Dim3::to_core(server.obstacle_get_position(rid)),
                radius: server.obstacle_get_radius(rid),
                height: server.obstacle_get_height(rid),
                layers: server.obstacle_get_avoidance_layers(rid),
                vertices: Vec::from_iter(
                    server
                        .obstacle_get_vertices(rid)
                        .as_slice()
                        .iter()
                        .map(|it| Dim3::to_core(*it)),
                ),
            })
    } else {
        let server = NavigationServer2D::singleton();
        server
            .obstacle_get_avoidance_enabled(rid)
            .then(|| ServerObstacle {
                position: Dim2::to_core(server.obstacle_get_position(rid)),
                radius: server.obstacle_get_radius(rid),
                height: 0.0,
                layers: server.obstacle_get_avoidance_layers(rid),
                vertices: Vec::from_iter(
                    server
                        .obstacle_get_vertices(rid)
                        .as_slice()
                        .iter()
                        .map(|it| Dim2::to_core(*it)),
                ),
            })
    }
}
