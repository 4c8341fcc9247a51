//! `WitsGraphPathfinder`.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::nav::graph::{Graph, GraphError};

use super::dimension::{any_point, complain, number, wrong_type};
use crate::space::{Space, Space2D, Space3D};

const MOST_ROWS: usize = 2048;
const DEAREST: f64 = 1e15;

/// Shortest paths between points that you place and join yourself.
///
/// Use it for roads, waypoints, rooms or flight lanes. Positions are Vector3 or Vector2, and a
/// Vector2 `(x, y)` is the same place as the Vector3 `(x, 0, y)`. Edit the graph at any time.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct WitsGraphPathfinder {
    graph: Rc<RefCell<Graph>>,
    base: Base<RefCounted>,
}

#[godot_api]
impl WitsGraphPathfinder {
    /// Adds a point at a Vector2 or Vector3 `position`, or moves the point that has this `id`.
    #[func]
    fn add_point(&self, id: i64, position: Variant) {
        if id < 0 {
            return complain(self.id(), format!("id cannot be {id}. Use 0 or more."));
        }
        if let Some((position, _)) = self.accept(any_point("position", &position)) {
            self.graph.borrow_mut().add_point(id, position);
        }
    }

    /// Removes a point and its edges.
    #[func]
    fn remove_point(&self, id: i64) {
        self.edit(|graph| graph.remove_point(id));
    }

    /// Removes every point.
    #[func]
    fn clear(&self) {
        self.graph.borrow_mut().clear();
    }

    /// Whether a point has this id.
    #[func]
    fn has_point(&self, id: i64) -> bool {
        self.graph.borrow().position(id).is_ok()
    }

    /// The number of points.
    #[func]
    fn get_point_count(&self) -> i64 {
        self.graph.borrow().ids().len() as i64
    }

    /// Every id, in rising order.
    #[func]
    fn get_point_ids(&self) -> PackedInt64Array {
        self.graph.borrow().ids().collect()
    }

    /// An id that no point has.
    #[func]
    fn get_available_point_id(&self) -> i64 {
        let highest = self.graph.borrow().ids().next_back();
        let next = highest.map_or(Some(0), |id| id.checked_add(1));
        (next.or_else(|| (0..).find(|id| !self.has_point(*id)))).unwrap_or_default()
    }

    /// A point's position.
    #[func]
    fn get_point_position(&self, id: i64) -> Vector3 {
        Space3D::from_core(self.ask(|graph| graph.position(id)))
    }

    /// A point's position in 2D.
    #[func]
    fn get_point_position_2d(&self, id: i64) -> Vector2 {
        Space2D::from_core(self.ask(|graph| graph.position(id)))
    }

    /// The nearest point to a Vector2 or Vector3 that is not disabled, or -1 when there is none.
    #[func]
    fn get_closest_point(&self, position: Variant) -> i64 {
        let position = self.accept(any_point("position", &position));
        (position.and_then(|(position, _)| self.graph.borrow().nearest(position))).unwrap_or(-1)
    }

    /// Keeps every path and walk out of a point, without losing its edges.
    #[func]
    fn set_point_disabled(&self, id: i64, #[opt(default = true)] disabled: bool) {
        self.edit(|graph| graph.set_disabled(id, disabled));
    }

    /// See [method set_point_disabled].
    #[func]
    fn is_point_disabled(&self, id: i64) -> bool {
        self.ask(|graph| graph.is_disabled(id))
    }

    /// Joins two points by an edge that costs its length.
    #[func]
    fn connect_points(&self, from: i64, to: i64, #[opt(default = true)] bidirectional: bool) {
        self.both_ways(from, to, bidirectional, |g, a, b| g.connect(a, b, None));
    }

    /// Joins two points by an edge of the given `cost`, or changes the cost of their edge.
    #[func]
    fn connect_points_with_cost(
        &self,
        from: i64,
        to: i64,
        cost: f64,
        #[opt(default = true)] bidirectional: bool,
    ) {
        if number(self.id(), "cost", cost, 0.0, DEAREST).is_some() {
            self.both_ways(from, to, bidirectional, |g, a, b| {
                g.connect(a, b, Some(cost))
            });
        }
    }

    /// Removes the edge between two points, if there is one.
    #[func]
    fn disconnect_points(&self, from: i64, to: i64, #[opt(default = true)] bidirectional: bool) {
        self.both_ways(from, to, bidirectional, Graph::disconnect);
    }

    /// Whether an edge joins the two points: either way, or else from the first to the second.
    #[func]
    fn are_points_connected(
        &self,
        from: i64,
        to: i64,
        #[opt(default = true)] bidirectional: bool,
    ) -> bool {
        self.ask(|graph| {
            Ok(graph.cost(from, to)?.is_some() || bidirectional && graph.cost(to, from)?.is_some())
        })
    }

    /// The cost of the edge from one point to the other, or `INF` when there is none.
    #[func]
    fn get_edge_cost(&self, from: i64, to: i64) -> f64 {
        (self.ask(|graph| graph.cost(from, to))).unwrap_or(f64::INFINITY)
    }

    /// The points that an edge leads to from `id`, in rising order.
    #[func]
    fn get_point_connections(&self, id: i64) -> PackedInt64Array {
        self.ask(|graph| graph.neighbours(id)).into()
    }

    /// Replaces the graph with the points 0, 1, 2 and so on. Row `a`, column `b` is the cost of the
    /// edge from `a` to `b`, with 0 or `INF` for none. Points that were there keep their positions.
    /// Returns `false`, and changes nothing, unless the matrix is square and holds such numbers.
    #[func]
    fn load_adjacency_matrix(&self, matrix: AnyArray) -> bool {
        let matrix = self.accept(read_matrix(&matrix));
        matrix.is_some_and(|matrix| self.edit(|graph| graph.load_matrix(&matrix)))
    }

    /// The points that can be reached from `from`, in breadth-first order, lower ids first.
    #[func]
    fn get_bfs_order(&self, from: i64) -> PackedInt64Array {
        self.ask(|graph| graph.breadth_first(from)).into()
    }

    /// The points that can be reached from `from`, in depth-first order, lower ids first.
    #[func]
    fn get_dfs_order(&self, from: i64) -> PackedInt64Array {
        self.ask(|graph| graph.depth_first(from)).into()
    }

    /// The ids along a cheapest path, both ends included. Empty when there is none.
    #[func]
    fn get_id_path(&self, from: i64, to: i64) -> PackedInt64Array {
        let path = self.ask(|graph| graph.path(from, to));
        path.map(|(_, ids)| ids).unwrap_or_default().into()
    }

    /// The positions along [method get_id_path].
    #[func]
    fn get_point_path(&self, from: i64, to: i64) -> PackedVector3Array {
        let ids = self.get_id_path(from, to).to_vec().into_iter();
        ids.map(|id| self.get_point_position(id)).collect()
    }

    /// The 2D positions along [method get_id_path].
    #[func]
    fn get_point_path_2d(&self, from: i64, to: i64) -> PackedVector2Array {
        let ids = self.get_id_path(from, to).to_vec().into_iter();
        ids.map(|id| self.get_point_position_2d(id)).collect()
    }

    /// The cost of a cheapest path, or `INF` when there is none.
    #[func]
    fn get_path_cost(&self, from: i64, to: i64) -> f64 {
        let path = self.ask(|graph| graph.path(from, to));
        path.map_or(f64::INFINITY, |(cost, _)| cost)
    }
}

impl WitsGraphPathfinder {
    pub(super) fn graph(&self) -> Rc<RefCell<Graph>> {
        Rc::clone(&self.graph)
    }

    fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    fn accept<T>(&self, result: Result<T, impl std::fmt::Display>) -> Option<T> {
        result.map_err(|cause| complain(self.id(), cause)).ok()
    }

    fn ask<T: Default>(&self, question: impl FnOnce(&Graph) -> Result<T, GraphError>) -> T {
        let answer = question(&self.graph.borrow());
        self.accept(answer).unwrap_or_default()
    }

    fn edit(&self, edit: impl FnOnce(&mut Graph) -> Result<(), GraphError>) -> bool {
        let result = edit(&mut self.graph.borrow_mut());
        self.accept(result).is_some()
    }

    fn both_ways(
        &self,
        from: i64,
        to: i64,
        both: bool,
        edit: impl Fn(&mut Graph, i64, i64) -> Result<(), GraphError>,
    ) {
        if self.edit(|graph| edit(graph, from, to)) && both {
            self.edit(|graph| edit(graph, to, from));
        }
    }
}

fn read_matrix(matrix: &AnyArray) -> Result<Vec<Vec<f64>>, String> {
    if matrix.len() > MOST_ROWS {
        let mend = "Build so large a graph with connect_points.";
        return Err(format!("the matrix has more than {MOST_ROWS} rows. {mend}"));
    }
    let read_row = |(y, row): (usize, Variant)| {
        let entries = row.try_to::<AnyArray>();
        let entries = entries.or_else(|_| row.try_to_relaxed().map(VarArray::upcast_any_array));
        let entries = entries.map_err(|_| wrong_type(&format!("row {y}"), &row, "an array"))?;
        let read = |(x, entry): (usize, Variant)| {
            let name = || format!("row {y}, column {x}");
            let cost = entry.try_to_relaxed::<f64>();
            cost.map_err(|_| wrong_type(&name(), &entry, "a number"))
        };
        entries.iter_shared().enumerate().map(read).collect()
    };
    matrix.iter_shared().enumerate().map(read_row).collect()
}
