//! `WitsGraphPathfinder`.

use std::cell::RefCell;
use std::sync::Arc;

use godot::prelude::*;
use wits_core::nav::graph::{Graph, GraphError};

use crate::engine;
use crate::scene::{Base, Class, Declaration, Dim2, Dim3, Dimension, Result, check};

const MAX_ROWS: usize = 2048;
const MAX_COST: f64 = 1e15;

type Answer<T = ()> = std::result::Result<T, GraphError>;

#[derive(Default)]
pub struct GraphPathfinder {
    base: Base,
    graph: RefCell<Arc<Graph>>,
}

impl Class for GraphPathfinder {
    const NAME: &str = "WitsGraphPathfinder";
    const PARENT: &str = "RefCounted";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Shortest paths between points that you place and join yourself.\n\
             Use it for roads, waypoints, rooms or flight lanes. Positions are Vector3 or \
             Vector2, and a Vector2 `(x, y)` is the same place as the Vector3 `(x, 0, y)`. Edit \
             the graph at any time.",
        );
        Self::declare_points(class);
        Self::declare_edges(class);
        Self::declare_searches(class);
    }
}

impl GraphPathfinder {
    /// A snapshot. An edit copies the whole graph while one is held, so do not keep it.
    pub fn graph(&self) -> Arc<Graph> {
        self.graph.borrow().clone()
    }

    fn declare_points(class: &mut Declaration<Self>) {
        class.help(
            "Adds a point at a Vector2 or Vector3 `position`, or moves the point that has this \
             `id`.",
        );
        class.method(
            "add_point(id, position)",
            |it: &Self, id, position: Variant| -> Result {
                let id = check::count("id", id, 0..=i64::MAX)?;
                let position = check::any_point("position", &position)?;
                Arc::make_mut(&mut it.graph.borrow_mut()).add_point(id, position);
                Ok(())
            },
        );

        class.help("Removes a point and its edges.");
        class.method("remove_point(id)", |it: &Self, id| {
            it.edit(|graph| graph.remove_point(id))
        });

        class.help("Removes every point.");
        class.method("clear()", |it: &Self| {
            Arc::make_mut(&mut it.graph.borrow_mut()).clear()
        });

        class.help("Whether a point has this id.");
        class.question("has_point(id)", |it: &Self, id| {
            it.graph.borrow().position(id).is_ok()
        });

        class.help("The number of points.");
        class.question("get_point_count()", |it: &Self| {
            it.graph.borrow().ids().len() as i64
        });

        class.help("Every id, in rising order.");
        class.question("get_point_ids()", |it: &Self| {
            PackedInt64Array::from_iter(it.graph.borrow().ids())
        });

        class.help("An id that no point has.");
        class.question("get_available_point_id()", |it: &Self| {
            let graph = it.graph.borrow();
            let next = graph
                .ids()
                .next_back()
                .map_or(Some(0), |id| id.checked_add(1));
            next.or_else(|| (0..).find(|&id| graph.position(id).is_err()))
                .unwrap_or_default()
        });

        class.help("A point's position.");
        class.question("get_point_position(id)", Self::position::<Dim3>);

        class.help("A point's position in 2D.");
        class.question("get_point_position_2d(id)", Self::position::<Dim2>);

        class.help(
            "The nearest point to a Vector2 or Vector3 that is not disabled, or -1 when there is \
             none.",
        );
        class.question(
            "get_closest_point(position)",
            |it: &Self, position: Variant| {
                let position = it.base.or_report(check::any_point("position", &position));
                position
                    .and_then(|position| it.graph.borrow().nearest(position))
                    .unwrap_or(-1)
            },
        );

        class.help("Keeps every path and walk out of a point, without losing its edges.");
        class.method(
            "set_point_disabled(id, disabled = true)",
            |it: &Self, id, disabled| it.edit(|graph| graph.set_disabled(id, disabled)),
        );

        class.help("See [method set_point_disabled].");
        class.question("is_point_disabled(id)", |it: &Self, id| {
            it.read(|graph| graph.is_disabled(id))
        });
    }

    fn declare_edges(class: &mut Declaration<Self>) {
        class.help("Joins two points by an edge that costs its length.");
        class.method(
            "connect_points(from, to, bidirectional = true)",
            |it: &Self, from, to, both| {
                it.edit_edge(from, to, both, |graph, a, b| graph.connect(a, b, None))
            },
        );

        class.help(
            "Joins two points by an edge of the given `cost`, or changes the cost of their edge.",
        );
        class.method(
            "connect_points_with_cost(from, to, cost, bidirectional = true)",
            |it: &Self, from, to, cost, both| {
                let cost = Some(check::number("cost", cost, 0.0..=MAX_COST)?);
                it.edit_edge(from, to, both, |graph, a, b| graph.connect(a, b, cost))
            },
        );

        class.help("Removes the edge between two points, if there is one.");
        class.method(
            "disconnect_points(from, to, bidirectional = true)",
            |it: &Self, from, to, both| it.edit_edge(from, to, both, Graph::disconnect),
        );

        class.help(
            "Whether an edge joins the two points: either way, or else from the first to the \
             second.",
        );
        class.question(
            "are_points_connected(from, to, bidirectional = true)",
            |it: &Self, from, to, both: bool| {
                it.read(|graph| {
                    Ok(graph.cost(from, to)?.is_some() || both && graph.cost(to, from)?.is_some())
                })
            },
        );

        class
            .help("The cost of the edge from one point to the other, or `INF` when there is none.");
        class.question("get_edge_cost(from, to)", |it: &Self, from, to| {
            let cost = it.base.or_report(it.read(|graph| graph.cost(from, to)));
            cost.flatten().unwrap_or(f64::INFINITY)
        });

        class.help("The points that an edge leads to from `id`, in rising order.");
        class.question("get_point_connections(id)", |it: &Self, id| {
            it.read(|graph| graph.neighbours(id))
                .map(PackedInt64Array::from)
        });

        class.help(
            "Replaces the graph with the points 0, 1, 2 and so on. Row `a`, column `b` is the \
             cost of the edge from `a` to `b`, with 0 or `INF` for none. Points that were there \
             keep their positions. Returns `false`, and changes nothing, unless the matrix is \
             square and holds such numbers.",
        );
        class.method(
            "load_adjacency_matrix(matrix)",
            |it: &Self, matrix: AnyArray| {
                let matrix = read_matrix(&matrix)?;
                it.edit(|graph| graph.load_matrix(&matrix)).map(|()| true)
            },
        );
    }

    fn declare_searches(class: &mut Declaration<Self>) {
        class.help(
            "The points that can be reached from `from`, in breadth-first order, lower ids \
             first.",
        );
        class.question("get_bfs_order(from)", |it: &Self, from: i64| {
            it.search(|graph| graph.breadth_first(from))
                .map(PackedInt64Array::from)
        });

        class.help(
            "The points that can be reached from `from`, in depth-first order, lower ids first.",
        );
        class.question("get_dfs_order(from)", |it: &Self, from: i64| {
            it.search(|graph| graph.depth_first(from))
                .map(PackedInt64Array::from)
        });

        class.help("The ids along a cheapest path, both ends included. Empty when there is none.");
        class.question("get_id_path(from, to)", |it: &Self, from: i64, to: i64| {
            it.search(|graph| id_path(graph, from, to))
                .map(PackedInt64Array::from)
        });

        class.help("The positions along [method get_id_path].");
        class.question("get_point_path(from, to)", Self::point_path::<Dim3>);

        class.help("The 2D positions along [method get_id_path].");
        class.question("get_point_path_2d(from, to)", Self::point_path::<Dim2>);

        class.help("The cost of a cheapest path, or `INF` when there is none.");
        class.question(
            "get_path_cost(from, to)",
            |it: &Self, from: i64, to: i64| {
                let path = it.base.or_report(it.search(|graph| graph.path(from, to)));
                path.flatten().map_or(f64::INFINITY, |(cost, _)| cost)
            },
        );
    }

    fn position<D: Dimension>(&self, id: i64) -> Result<D::Vector> {
        self.read(|graph| graph.position(id)).map(D::from_core)
    }

    fn point_path<D: Dimension>(&self, from: i64, to: i64) -> Result<PackedArray<D::Vector>> {
        let points = self.search(|graph| -> Answer<Vec<_>> {
            id_path(graph, from, to)?
                .into_iter()
                .map(|id| graph.position(id))
                .collect()
        });
        points.map(D::points)
    }

    fn read<T>(&self, question: impl FnOnce(&Graph) -> Answer<T>) -> Result<T> {
        question(&self.graph.borrow()).map_err(|mistake| mistake.to_string())
    }

    fn search<T: Send>(&self, search: impl FnOnce(&Graph) -> Answer<T> + Send) -> Result<T> {
        let graph = self.graph();
        engine::unlocked(move || search(&graph)).map_err(|mistake| mistake.to_string())
    }

    fn edit(&self, edit: impl FnOnce(&mut Graph) -> Answer) -> Result {
        edit(Arc::make_mut(&mut self.graph.borrow_mut())).map_err(|mistake| mistake.to_string())
    }

    fn edit_edge(
        &self,
        from: i64,
        to: i64,
        both_ways: bool,
        edit: impl Fn(&mut Graph, i64, i64) -> Answer,
    ) -> Result {
        self.edit(|graph| {
            edit(graph, from, to)?;
            if both_ways {
                edit(graph, to, from)
            } else {
                Ok(())
            }
        })
    }
}

fn id_path(graph: &Graph, from: i64, to: i64) -> Answer<Vec<i64>> {
    Ok(graph.path(from, to)?.unwrap_or_default().1)
}

fn read_matrix(matrix: &AnyArray) -> Result<Vec<Vec<f64>>> {
    if matrix.len() > MAX_ROWS {
        let fix = "Build so large a graph with connect_points.";
        return Err(format!("the matrix has more than {MAX_ROWS} rows. {fix}"));
    }
    let read_row = |(y, row): (usize, Variant)| {
        let entries = check::array(&format!("row {y}"), &row)?;
        let read = |(x, entry): (usize, Variant)| {
            let refuse = |_| check::wrong_type(&format!("row {y}, column {x}"), &entry, "a number");
            entry.try_to_relaxed::<f64>().map_err(refuse)
        };
        entries.iter_shared().enumerate().map(read).collect()
    };
    matrix.iter_shared().enumerate().map(read_row).collect()
}
