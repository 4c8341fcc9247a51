//! Reading a GridMap's items. Those with collision shapes are also found through physics.

use glam::{IVec3, Vec3, Vec3Swizzles};
use godot::classes::{GridMap, MeshLibrary};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::nav::level::{Cells, Kind, Placement};

use super::class::Options;
use super::physics_3d::walking_band;
use super::shapes::{bounds_of, box_corners};
use crate::scene::{Dim3, Dimension, Result};

/// Listing a map's used cells goes through all of them, so it pays only in place of this many
/// looks at single cells.
const MOST_LOOKS: i64 = 1 << 18;

/// What an item of the library means for a walker.
struct Item {
    /// The box around its mesh, or else around its shapes.
    bounds: Option<Aabb>,
    is_wall: bool,
    cost: Option<f32>,
}

/// The global corners of the box around the used cells and the items in them.
pub fn corners(map: &Gd<GridMap>) -> Vec<Vec3> {
    let (library, mut known) = (map.get_mesh_library(), FxHashMap::default());
    let bounds = |id| {
        let library = library
            .as_ref()
            .filter(|it| it.get_item_list().contains(id))?;
        shape_bounds(library, id).or_else(|| mesh_bounds(library, id))
    };
    let cells = map.get_used_cells();
    let boxes = cells.iter_shared().map(|at| {
        let (id, cell) = (map.get_cell_item(at), cell_box(map, at));
        let item = *known.entry(id).or_insert_with(|| bounds(id));
        item.map_or(cell, |item| cell.merge(item_pose(map, at) * item))
    });
    let (whole, pose) = (boxes.reduce(Aabb::merge), map.get_global_transform());
    whole.map_or_else(Vec::new, |whole| box_corners(pose, whole).into())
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

pub fn read(
    map: &Gd<GridMap>,
    (options, placement): (&Options, &Placement),
    floor: f32,
    cells: &mut Cells,
) -> Result {
    let Some(library) = map.get_mesh_library() else {
        return Ok(());
    };
    let ids = library.get_item_list().to_vec();
    let by_mesh =
        options.collision_mask == 0 || ids.iter().all(|id| library.get_item_shapes(*id).is_empty());
    let mut items = FxHashMap::default();
    for id in ids {
        items.extend(Item::read(&library, id, options, by_mesh)?.map(|item| (id, item)));
    }
    let Some(reach) = items.values().map(|item| item.reach(map)).reduce(f32::max) else {
        return Ok(());
    };
    let (low, high) = walking_band(options, floor);
    let (pose, deepest) = (map.get_global_transform(), 2.0 * floor - low);
    let ground = cells.lattice().hull(cells.block());
    let ends = |at: &glam::Vec2| [deepest, high].map(|y| Vec3::new(at.x, y, at.y));
    let space = ground
        .iter()
        .flat_map(ends)
        .map(|at| placement.to_world(at));
    for at in cells_near(map, space, reach) {
        let Some(item) = items.get(&map.get_cell_item(at)) else {
            continue;
        };
        let corners = match item.bounds {
            Some(bounds) => box_corners(pose * item_pose(map, at), bounds),
            None => box_corners(pose, cell_box(map, at)),
        };
        let corners = corners.map(|corner| placement.to_map(corner));
        let bottom = corners.iter().fold(f32::MAX, |y, corner| y.min(corner.y));
        let top = corners.iter().fold(f32::MIN, |y, corner| y.max(corner.y));
        if bottom >= high || top < deepest {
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

/// The cells whose item may be within `reach` of the box around the global `points`, from the
/// lowest up.
fn cells_near(map: &Gd<GridMap>, points: impl Iterator<Item = Vec3>, reach: f32) -> Vec<Vector3i> {
    let pose = map.get_global_transform();
    if !pose.basis.determinant().is_normal() {
        return Vec::new();
    }
    let (inverse, size) = (pose.affine_inverse(), Dim3::to_core(map.get_cell_size()));
    let points = points.map(|at| Dim3::to_core(inverse * Dim3::from_core(at)));
    let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |it, at| {
        (it.0.min(at), it.1.max(at))
    });
    // The engine keeps a cell's coordinates in 16 bits.
    let limits = [i16::MIN, i16::MAX].map(|limit| IVec3::splat(limit.into()));
    let cell = |at: Vec3| (at / size).floor().as_ivec3().clamp(limits[0], limits[1]);
    let (low, high) = (cell(low - reach), cell(high + reach));
    if (high - low + 1).as_i64vec3().element_product() > MOST_LOOKS {
        let mut used = Vec::from_iter(map.get_used_cells().iter_shared());
        used.sort_by_key(|at| (at.y, at.z, at.x));
        return used;
    }
    let row = move |y, z| (low.x..=high.x).map(move |x| Vector3i::new(x, y, z));
    let storey = move |y| (low.z..=high.z).flat_map(move |z| row(y, z));
    (low.y..=high.y).flat_map(storey).collect()
}

fn cell_box(map: &Gd<GridMap>, at: Vector3i) -> Aabb {
    Aabb::new(at.to_vector3() * map.get_cell_size(), map.get_cell_size())
}

fn item_pose(map: &Gd<GridMap>, at: Vector3i) -> Transform3D {
    let turn = map.get_cell_item_basis(at) * map.get_cell_scale();
    Transform3D::new(turn, map.map_to_local(at))
}

fn mesh_bounds(library: &Gd<MeshLibrary>, id: i32) -> Option<Aabb> {
    Some(library.get_item_mesh_transform(id) * library.get_item_mesh(id)?.get_aabb())
}

fn shape_bounds(library: &Gd<MeshLibrary>, id: i32) -> Option<Aabb> {
    // Each shape is followed by its transform.
    let list = Vec::from_iter(library.get_item_shapes(id).iter_shared());
    let boxes = list.as_chunks().0.iter().filter_map(|[shape, pose]| {
        Some(pose.try_to::<Transform3D>().ok()? * bounds_of(shape.try_to().ok()?)?)
    });
    boxes.reduce(Aabb::merge)
}

impl Item {
    /// `None` for an item of which physics tells all.
    fn read(
        library: &Gd<MeshLibrary>,
        id: i32,
        options: &Options,
        by_mesh: bool,
    ) -> Result<Option<Self>> {
        let name = library.get_item_name(id);
        let (is_wall, key) = (options.wall_items.contains(&name), name.to_variant());
        let cost = options.item_costs.get(&key);
        let cost = cost.map(|cost| cost_in(&key, &cost)).transpose()?;
        Ok((by_mesh || is_wall || cost.is_some()).then(|| Self {
            bounds: mesh_bounds(library, id).or_else(|| shape_bounds(library, id)),
            is_wall,
            cost,
        }))
    }

    /// How far it may stick out of its cell, however it is turned.
    fn reach(&self, map: &Gd<GridMap>) -> f32 {
        let farthest = |it: Aabb| Dim3::to_core(it.position.abs().coord_max(it.end().abs()));
        self.bounds.map_or(0.0, |it| farthest(it).max_element()) * map.get_cell_scale().abs()
    }
}
