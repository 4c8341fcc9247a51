//! Reading a GridMap's items. Those with collision shapes are also found through physics.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;
use wits_core::nav::level::{Cells, Kind};

use super::class::Options;
use super::physics_3d::{self, walking_band};
use crate::scene::Result;

/// What an item of the library means for a walker.
struct Item {
    /// The box around its mesh.
    bounds: Option<Aabb>,
    is_wall: bool,
    cost: Option<f32>,
}

/// The corners of the box around the used cells.
pub fn corners(map: &Gd<GridMap>) -> Vec<Vec3> {
    let size = map.get_cell_size();
    let cells = map.get_used_cells();
    let boxes = (cells.iter_shared()).map(|at| Aabb::new(map.map_to_local(at) - size / 2.0, size));
    let whole = boxes.reduce(|a, b| a.abs().merge(b.abs()));
    let pose = map.get_global_transform();
    whole.map_or_else(Vec::new, |whole| physics_3d::corners(pose, whole).into())
}

pub fn check_names(maps: &[Gd<GridMap>], options: &Options) -> Result {
    let libraries: Vec<_> = maps.iter().filter_map(|m| m.get_mesh_library()).collect();
    let costs = options.item_costs.keys_array();
    let costs = costs.iter_shared().map(|key| key.stringify());
    for name in options.wall_items.to_vec().into_iter().chain(costs) {
        if libraries.iter().all(|l| l.find_item_by_name(&name) < 0) {
            let fix = "Fix wall_items or item_costs.";
            return Err(format!("no GridMap has an item \"{name}\". {fix}"));
        }
    }
    Ok(())
}

/// The cost that `value` stands for in `item_costs`.
pub fn cost_in(name: &Variant, value: &Variant) -> Result<f32> {
    let cost = value.try_to_relaxed::<f64>().unwrap_or(f64::NAN);
    let named = matches!(
        name.get_type(),
        VariantType::STRING | VariantType::STRING_NAME
    );
    let wanted = "Map the names of items to numbers from 0 to 1000000.";
    match named && (0.0..=1e6).contains(&cost) {
        true => Ok(cost as f32),
        false => Err(format!("item_costs has a bad entry. {wanted}")),
    }
}

pub fn read(map: &Gd<GridMap>, options: &Options, floor: f32, cells: &mut Cells) -> Result {
    let Some(library) = map.get_mesh_library() else {
        return Ok(());
    };
    let ids = library.get_item_list().to_vec();
    let by_mesh =
        options.collision_mask == 0 || ids.iter().all(|id| library.get_item_shapes(*id).is_empty());
    let mut items = HashMap::new();
    for id in ids {
        let item = Item::read(&library, id, options)?;
        if by_mesh || item.is_wall || item.cost.is_some() {
            items.insert(id, item);
        }
    }
    let (low, high) = walking_band(options, floor);
    let (pose, size) = (map.get_global_transform(), map.get_cell_size());
    for at in map.get_used_cells().iter_shared() {
        let Some(item) = items.get(&map.get_cell_item(at)) else {
            continue;
        };
        let place = pose.translated_local(map.map_to_local(at));
        let turn = map.get_cell_item_basis(at) * map.get_cell_scale();
        let corners = match item.bounds {
            Some(mesh) => physics_3d::corners(place * Transform3D::new(turn, Vector3::ZERO), mesh),
            None => physics_3d::corners(place, Aabb::new(-size / 2.0, size)),
        };
        let bottom = corners.iter().fold(f32::MAX, |y, corner| y.min(corner.y));
        let top = corners.iter().fold(f32::MIN, |y, corner| y.max(corner.y));
        if bottom >= high || top < 2.0 * floor - low {
            continue;
        }
        let solid = by_mesh && item.bounds.is_some();
        let is_wall = solid && top > low && item.cost.is_none();
        let block = cells.lattice().block_under(corners.map(|at| at.xz()));
        for cell in block.intersection(cells.block()).cells() {
            if is_wall || item.is_wall {
                cells.set_kind(cell, Kind::Wall);
            } else if solid && cells.kind(cell) == Kind::Pit {
                cells.set_kind(cell, Kind::Floor);
            }
            item.cost.inspect(|cost| cells.set_weight(cell, *cost));
        }
    }
    Ok(())
}

impl Item {
    fn read(library: &Gd<MeshLibrary>, id: i32, options: &Options) -> Result<Self> {
        let name = library.get_item_name(id);
        let (mesh, key) = (library.get_item_mesh(id), name.to_variant());
        let cost = options.item_costs.get(&key);
        Ok(Self {
            bounds: mesh.map(|mesh| library.get_item_mesh_transform(id) * mesh.get_aabb()),
            is_wall: options.wall_items.contains(&name),
            cost: cost.map(|cost| cost_in(&key, &cost)).transpose()?,
        })
    }
}
