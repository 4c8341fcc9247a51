//! What tactics ask of a level: is the view blocked, and how long is the walk?

use std::sync::Arc;

use glam::Vec3;
use godot::classes::{
    NavigationServer2D, NavigationServer3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use wits_core::nav::level::NavMap;

use crate::legs::level;
use crate::space::{Space, Space2D, Space3D};

/// How many characters in a row a ray looks past.
const MAX_BYSTANDERS: usize = 32;

pub trait Ground: Space {
    /// A typical character's radius, which scales the tolerances.
    const BODY_RADIUS: f32;
    const CHARACTER_CLASS: &str;

    /// The id of the World2D or World3D of a node that is inside the tree.
    fn world(node: &Gd<Self::Node>) -> Option<InstanceId>;

    /// The engine's answer to one ray in the world of `node`.
    fn cast(
        node: &Gd<Self::Node>,
        ends: [Vec3; 2],
        mask: u32,
        skip: &Array<Rid>,
    ) -> Option<VarDictionary>;

    /// The navmesh path in the world of `node`, or `None` when that has no navmesh.
    fn navmesh_path(node: &Gd<Self::Node>, from: Vec3, to: Vec3) -> Option<Vec<Vec3>>;
}

/// Whether the level blocks the line. Characters walk away, so they and `bodies` hide nobody.
pub fn is_blocked<S: Ground>(
    node: &Gd<S::Node>,
    ends: [Vec3; 2],
    mask: u32,
    bodies: &[Gd<Node>],
) -> bool {
    if !ends.iter().all(|end| end.is_finite()) || ends[0] == ends[1] {
        return false;
    }
    let mut skip = Array::new();
    for _ in 0..MAX_BYSTANDERS {
        let Some(hit) = S::cast(node, ends, mask, &skip).filter(|hit| !hit.is_empty()) else {
            return false;
        };
        let collider = hit.get_or_nil("collider").try_to::<Gd<Node>>();
        let walks = collider.is_ok_and(|collider| {
            let is_part_of = |body: &Gd<Node>| *body == collider || body.is_ancestor_of(&collider);
            collider.is_class(S::CHARACTER_CLASS) || bodies.iter().any(is_part_of)
        });
        match hit.get_or_nil("rid").try_to::<Rid>() {
            Ok(rid) if walks => skip.push(rid),
            _ => return true,
        }
    }
    false
}

/// The bake of the nav grid that `node` stands on.
pub fn nav_map_under(node: &Gd<Node>) -> Option<Arc<NavMap>> {
    level::nav_map_of(&level::find_nav_grid(node)?)
}

/// The radius of the mover that walks `agent`.
pub fn mover_radius(agent: &Node) -> Option<f32> {
    let is_mover = |node: &Gd<Node>| node.is_class("WitsMover2D") || node.is_class("WitsMover3D");
    let mover = agent.get_children().iter_shared().find(is_mover)?;
    mover.get("radius").try_to().ok()
}

/// How far `agent`, a body of `radius`, must walk to `to`, or `None` when it cannot get there.
///
/// It asks the world's nav grid, else its navmesh. With neither, the walk is a straight line.
/// Nothing can be reached on a grid that is not baked yet.
pub fn walking_distance<S: Ground>(agent: &Gd<S::Node>, to: Vec3, radius: f32) -> Option<f32> {
    let from = S::position(agent);
    if let Some(grid) = level::find_nav_grid(&agent.clone().upcast()) {
        let map = level::nav_map_of(&grid)?;
        return map
            .walking_distance(from, to, radius)
            .filter(|_| map.is_walkable(to));
    }
    let Some(path) = S::navmesh_path(agent, from, to) else {
        return Some(from.distance(to));
    };
    // The engine's path ends as near as it can get, and a navmesh keeps clear of walls and floor.
    let arrives = path.last()?.distance(to) <= 3.0 * S::BODY_RADIUS;
    arrives.then(|| path.windows(2).map(|step| step[0].distance(step[1])).sum())
}

/// The two servers have the same methods but share no trait.
macro_rules! impl_ground {
    ($space:ident, $radius:literal, $character:literal, $world:ident, $ray:ident, $server:ident) => {
        impl Ground for $space {
            const BODY_RADIUS: f32 = $radius;
            const CHARACTER_CLASS: &str = $character;

            fn world(node: &Gd<Self::Node>) -> Option<InstanceId> {
                node.$world().map(|world| world.instance_id())
            }

            fn cast(
                node: &Gd<Self::Node>,
                ends: [Vec3; 2],
                mask: u32,
                skip: &Array<Rid>,
            ) -> Option<VarDictionary> {
                let mut ray = $ray::create(Self::from_core(ends[0]), Self::from_core(ends[1]))?;
                ray.set_collision_mask(mask);
                ray.set_exclude(skip);
                Some(node.$world()?.get_direct_space_state()?.intersect_ray(&ray))
            }

            fn navmesh_path(node: &Gd<Self::Node>, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
                let (server, map) = ($server::singleton(), node.$world()?.get_navigation_map());
                if server.map_get_regions(map).is_empty() || server.map_get_iteration_id(map) == 0 {
                    return None;
                }
                let path =
                    server.map_get_path(map, Self::from_core(from), Self::from_core(to), true);
                Some(path.as_slice().iter().copied().map(Self::to_core).collect())
            }
        }
    };
}

impl_ground!(
    Space2D,
    8.0,
    "CharacterBody2D",
    get_world_2d,
    PhysicsRayQueryParameters2D,
    NavigationServer2D
);
impl_ground!(
    Space3D,
    0.3,
    "CharacterBody3D",
    get_world_3d,
    PhysicsRayQueryParameters3D,
    NavigationServer3D
);
