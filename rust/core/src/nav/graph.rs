//! Points in space, joined by weighted edges.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::OnceLock;

use glam::Vec3;
use petgraph::algo::astar;
use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use petgraph::visit::{EdgeFiltered, EdgeRef, IntoEdgeReferences};

/// What is wrong with an edit or a question.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum GraphError {
    #[error("there is no point {0}. Add it with add_point first.")]
    NoPoint(i64),
    #[error("point {0} cannot be joined to itself. Use two different points.")]
    Loop(i64),
    #[error("row {row} has {length} entries, but there are {rows} rows. Make the matrix square.")]
    Ragged {
        row: usize,
        length: usize,
        rows: usize,
    },
    #[error("{value:?} in row {row}, column {column} is no cost. Use 0 for no edge, or more.")]
    BadEntry {
        row: usize,
        column: usize,
        value: f64,
    },
}

#[derive(Clone, Debug)]
struct Point {
    id: i64,
    position: Vec3,
    disabled: bool,
}

/// A directed graph whose points have ids of the user's choice. Any thread may search it.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// An edge without a cost costs its length, wherever its ends are moved.
    graph: StableDiGraph<Point, Option<f64>>,
    ids: BTreeMap<i64, NodeIndex>,
    version: u64,
    /// No edge costs less than its length times this, which keeps A* optimal.
    rate: OnceLock<f64>,
}

impl Graph {
    /// Changes with every edit.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Adds a point, or moves the one with this id.
    pub fn add_point(&mut self, id: i64, position: Vec3) {
        self.touch();
        if let Some(&index) = self.ids.get(&id) {
            self.graph[index].position = position;
        } else {
            let point = Point {
                id,
                position,
                disabled: false,
            };
            self.ids.insert(id, self.graph.add_node(point));
        }
    }

    pub fn remove_point(&mut self, id: i64) -> Result<(), GraphError> {
        self.graph.remove_node(self.index(id)?);
        self.ids.remove(&id);
        self.touch();
        Ok(())
    }

    pub fn clear(&mut self) {
        self.graph.clear();
        self.ids.clear();
        self.touch();
    }

    /// In rising order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator {
        self.ids.keys().copied()
    }

    pub fn position(&self, id: i64) -> Result<Vec3, GraphError> {
        Ok(self.graph[self.index(id)?].position)
    }

    pub fn is_disabled(&self, id: i64) -> Result<bool, GraphError> {
        Ok(self.graph[self.index(id)?].disabled)
    }

    pub fn set_disabled(&mut self, id: i64, disabled: bool) -> Result<(), GraphError> {
        let index = self.index(id)?;
        self.graph[index].disabled = disabled;
        self.touch();
        Ok(())
    }

    /// Adds or replaces the one-way edge. Without a `cost`, it costs its length.
    pub fn connect(&mut self, from: i64, to: i64, cost: Option<f64>) -> Result<(), GraphError> {
        let (a, b) = (self.index(from)?, self.index(to)?);
        if a == b {
            return Err(GraphError::Loop(from));
        }
        self.graph.update_edge(a, b, cost);
        self.touch();
        Ok(())
    }

    pub fn disconnect(&mut self, from: i64, to: i64) -> Result<(), GraphError> {
        if let Some(edge) = self.graph.find_edge(self.index(from)?, self.index(to)?) {
            self.graph.remove_edge(edge);
            self.touch();
        }
        Ok(())
    }

    /// `None` when there is no such edge.
    pub fn cost(&self, from: i64, to: i64) -> Result<Option<f64>, GraphError> {
        let (a, b) = (self.index(from)?, self.index(to)?);
        let edge = self.graph.find_edge(a, b);
        Ok(edge.map(|edge| self.graph[edge].unwrap_or_else(|| self.distance(a, b))))
    }

    /// The points that `id` has an edge to, in rising order.
    pub fn neighbours(&self, id: i64) -> Result<Vec<i64>, GraphError> {
        let neighbours = self.graph.neighbors(self.index(id)?);
        let mut ids: Vec<_> = neighbours.map(|index| self.graph[index].id).collect();
        ids.sort_unstable();
        Ok(ids)
    }

    /// Replaces the graph with points 0, 1, 2... Each entry is the cost from its row's point to
    /// its column's, with 0 or infinity for no edge. Points that were there keep their positions.
    pub fn load_matrix(&mut self, matrix: &[Vec<f64>]) -> Result<(), GraphError> {
        let rows = matrix.len();
        for (row, entries) in matrix.iter().enumerate() {
            let length = entries.len();
            if length != rows {
                return Err(GraphError::Ragged { row, length, rows });
            }
            if let Some(column) = entries.iter().position(|v| v.is_nan() || *v < 0.0) {
                let value = entries[column];
                return Err(GraphError::BadEntry { row, column, value });
            }
        }
        let kept = (0..rows as i64).map(|id| self.position(id).unwrap_or_default());
        let positions: Vec<_> = kept.collect();
        self.clear();
        for (id, position) in (0..).zip(positions) {
            self.add_point(id, position);
        }
        let indices: Vec<_> = self.ids.values().copied().collect();
        for (from, entries) in indices.iter().zip(matrix) {
            for (to, cost) in indices.iter().zip(entries) {
                if from != to && *cost > 0.0 && cost.is_finite() {
                    self.graph.add_edge(*from, *to, Some(*cost));
                }
            }
        }
        Ok(())
    }

    /// The nearest point that is not disabled. Ties go to the lower id.
    pub fn nearest(&self, position: Vec3) -> Option<i64> {
        let points = self.ids.values().map(|index| &self.graph[*index]);
        let gap = |point: &Point| point.position.distance_squared(position);
        let points = points.filter(|point| !point.disabled);
        Some(points.min_by(|a, b| gap(a).total_cmp(&gap(b)))?.id)
    }

    /// The points that can be reached, fewest edges first, then lower ids first.
    pub fn breadth_first(&self, from: i64) -> Result<Vec<i64>, GraphError> {
        self.visit(from, |waiting, next| waiting.extend(next))
    }

    /// The points that can be reached, each branch to its end, lower ids first.
    pub fn depth_first(&self, from: i64) -> Result<Vec<i64>, GraphError> {
        self.visit(from, |waiting, next| {
            next.into_iter().rev().for_each(|id| waiting.push_front(id));
        })
    }

    /// The cost and points of the cheapest path.
    pub fn path(&self, from: i64, to: i64) -> Result<Option<(f64, Vec<i64>)>, GraphError> {
        let (start, goal) = (self.index(from)?, self.index(to)?);
        if self.graph[start].disabled {
            return Ok(None);
        }
        let rate = self.rate();
        let open = EdgeFiltered::from_fn(&self.graph, |edge| !self.graph[edge.target()].disabled);
        let found = astar(
            &open,
            start,
            |index| index == goal,
            |edge| (edge.weight()).unwrap_or_else(|| self.distance(edge.source(), edge.target())),
            |index| self.distance(index, goal) * rate,
        );
        let ids = |path: Vec<NodeIndex>| path.iter().map(|i| self.graph[*i].id).collect();
        Ok(found.map(|(cost, path)| (cost, ids(path))))
    }

    /// The positions from the point nearest `from` to the one nearest `to`, and whether they get
    /// there. When they cannot, they end at the nearest point that can be reached.
    pub fn route(&self, from: Vec3, to: Vec3) -> Option<(Vec<Vec3>, bool)> {
        let (start, goal) = (self.nearest(from)?, self.nearest(to)?);
        let position = |id: &i64| self.position(*id).unwrap_or_default();
        let direct = self.path(start, goal).ok()?;
        let complete = direct.is_some();
        let (_, ids) = direct.or_else(|| {
            let gap = |id: &i64| position(id).distance_squared(to);
            let reached = self.breadth_first(start).ok()?.into_iter();
            let best = reached.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            self.path(start, best).ok()?
        })?;
        Some((ids.iter().map(position).collect(), complete))
    }

    // Petgraph's own walks follow the order in which the edges were added.
    fn visit(
        &self,
        from: i64,
        enqueue: impl Fn(&mut VecDeque<i64>, Vec<i64>),
    ) -> Result<Vec<i64>, GraphError> {
        let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
        let mut waiting = VecDeque::from([from]);
        while let Some(id) = waiting.pop_front() {
            if !self.is_disabled(id)? && seen.insert(id) {
                order.push(id);
                enqueue(&mut waiting, self.neighbours(id)?);
            }
        }
        Ok(order)
    }

    fn rate(&self) -> f64 {
        *self.rate.get_or_init(|| {
            let edges = self.graph.edge_references();
            let rates =
                edges.filter_map(|e| Some((*e.weight())? / self.distance(e.source(), e.target())));
            rates.fold(1.0, f64::min)
        })
    }

    fn distance(&self, a: NodeIndex, b: NodeIndex) -> f64 {
        let position = |index: NodeIndex| self.graph[index].position.as_dvec3();
        position(a).distance(position(b))
    }

    fn index(&self, id: i64) -> Result<NodeIndex, GraphError> {
        self.ids.get(&id).copied().ok_or(GraphError::NoPoint(id))
    }

    fn touch(&mut self) {
        self.version += 1;
        self.rate.take();
    }
}
