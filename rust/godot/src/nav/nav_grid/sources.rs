//! The nodes that make a level. A whole bake finds them, and a rebake goes by what it found.

use godot::classes::node::ProcessMode;
use godot::classes::{CsgShape3D, GridMap};
use godot::prelude::*;

use super::class::Options;
use crate::engine;
use crate::scene::{self, Activity, Dimension, Result, World, agent};

#[derive(Clone)]
pub struct Sources {
    grid: InstanceId,
    /// The nodes that `sources` names, or else the grid's parent.
    roots: Vec<InstanceId>,
    /// The tile maps or GridMaps under the roots, in the order of the tree.
    maps: Vec<InstanceId>,
}

/// The nodes whose collision may be a part of the level.
pub struct Solids(pub Vec<Gd<Node>>);

impl Sources {
    /// Goes through every node under the roots.
    pub fn find<D: Dimension>(grid: &Gd<Node>, options: &Options) -> Result<(Self, Solids)> {
        let find = |path: NodePath| {
            let fix = "Fix the path, or empty the list to read the parent.";
            (grid.get_node_or_null(&path)).ok_or(format!("no node \"{path}\" in sources. {fix}"))
        };
        let paths = options.sources.iter_shared();
        let roots = paths.filter(|path| !path.is_empty()).map(find);
        let mut waiting = roots.collect::<Result<Vec<_>>>()?;
        if waiting.is_empty() {
            waiting.extend(grid.get_parent());
        }
        let roots = waiting.iter().map(Gd::instance_id).collect();
        let (mut maps, mut solids) = (Vec::new(), Vec::new());
        waiting.reverse();
        while let Some(node) = waiting.pop() {
            if is_agent(&node, grid) || !shares_world::<D>(&node, grid) {
                continue;
            }
            let children = (0..node.get_child_count()).filter_map(|at| node.get_child(at));
            waiting.extend(children.rev().filter(|child| !is_backdrop(child)));
            maps.extend(is_map::<D>(&node).then(|| node.instance_id()));
            let is_csg = || D::IS_3D && scene::cast::<CsgShape3D>(&node).is_some();
            if agent::is_static(&node) || is_csg() {
                solids.push(node);
            }
        }
        let grid = grid.instance_id();
        Ok((Self { grid, roots, maps }, Solids(solids)))
    }

    /// Takes in a map that has entered the tree, if it is a part of the level.
    pub fn add_map<D: Dimension>(&mut self, node: &Gd<Node>) {
        let Some(root) = self.root_of::<D>(node) else {
            return;
        };
        self.maps.retain(|id| {
            *id != node.instance_id() && engine::node(*id).is_some_and(|it| it.is_inside_tree())
        });
        let is_later = |other: Gd<Node>| match self.root_of::<D>(&other) {
            Some(other_root) if other_root == root => other.is_greater_than(node),
            other_root => other_root > Some(root),
        };
        let later = (self.maps.iter()).position(|id| engine::node(*id).is_some_and(is_later));
        (self.maps).insert(later.unwrap_or(self.maps.len()), node.instance_id());
    }

    /// The maps that are still a part of the level.
    pub fn maps<D: Dimension>(&self) -> impl Iterator<Item = Gd<Node>> {
        let maps = self.maps.iter().copied().filter_map(engine::node);
        maps.filter(|map| self.holds::<D>(map))
    }

    pub fn roots(&self) -> &[InstanceId] {
        &self.roots
    }

    pub fn holds<D: Dimension>(&self, node: &Gd<Node>) -> bool {
        self.root_of::<D>(node).is_some()
    }

    fn root_of<D: Dimension>(&self, node: &Gd<Node>) -> Option<usize> {
        let grid = engine::node(self.grid)?;
        if !node.is_inside_tree() || !shares_world::<D>(node, &grid) {
            return None;
        }
        for node in scene::ancestry(node).take_while(|node| !is_agent(node, &grid)) {
            let root = self.roots.iter().position(|id| *id == node.instance_id());
            if root.is_some() || is_backdrop(&node) {
                return root;
            }
        }
        None
    }
}

impl Solids {
    /// A CSG shape has no size until the frame after it enters the tree.
    pub fn has_unbuilt_csg(&self) -> bool {
        self.0
            .iter()
            .filter_map(scene::cast)
            .any(|csg: Gd<CsgShape3D>| {
                csg.is_using_collision()
                    && (csg.is_class("CSGPrimitive3D") || csg.get_child_count() > 0)
                    && csg.get_aabb().size == Vector3::ZERO
            })
    }

    /// The disabled nodes that keep some of these out of physics.
    pub fn disabled_branches(&self) -> Vec<InstanceId> {
        let disabled =
            (self.0.iter()).filter(|it| agent::is_static(it) && Activity::is_disabled(it));
        let branch =
            |node| scene::ancestry(node).find(|it| it.get_process_mode() != ProcessMode::INHERIT);
        let mut branches = Vec::from_iter(disabled.filter_map(branch).map(|it| it.instance_id()));
        branches.sort();
        branches.dedup();
        branches
    }
}

pub fn is_map<D: Dimension>(node: &Gd<Node>) -> bool {
    match D::IS_3D {
        true => scene::cast::<GridMap>(node).is_some(),
        false => super::tile_layer::has_layers(node),
    }
}

/// Whether a mover drives `node` through the level. A ship that carries the grid is the level.
pub fn is_agent(node: &Gd<Node>, grid: &Gd<Node>) -> bool {
    agent::is_driven(node) && !node.is_ancestor_of(grid)
}

fn shares_world<D: Dimension>(node: &Gd<Node>, grid: &Gd<Node>) -> bool {
    node.get_viewport() == grid.get_viewport() || World::of::<D>(node) == World::of::<D>(grid)
}

fn is_backdrop(node: &Gd<Node>) -> bool {
    node.is_class("Parallax2D") || node.is_class("ParallaxBackground")
}
