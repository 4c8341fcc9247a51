//! A level's terrain, and the graphs that have been made of it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::graph::SideGraph;
use super::terrain::Terrain;
use super::walker::Walker;

/// Further kinds are rounded, so that a horde with random speeds needs few graphs.
const MOST_EXACT_KINDS: usize = 8;
/// Past this many, the graphs that no mover holds are dropped.
const MOST_GRAPHS: usize = 32;

#[derive(Default)]
pub struct SideLevel {
    terrain: RefCell<Rc<Terrain>>,
    /// Counts the changes of the terrain.
    version: Cell<u64>,
    /// Some may be of an older terrain.
    graphs: RefCell<Vec<Rc<SideGraph>>>,
}

impl SideLevel {
    pub fn terrain(&self) -> Rc<Terrain> {
        self.terrain.borrow().clone()
    }

    pub fn set_terrain(&self, terrain: Terrain) {
        if *self.terrain() != terrain {
            self.terrain.replace(Rc::new(terrain));
            self.version.set(self.version.get() + 1);
        }
    }

    #[inline]
    pub fn version(&self) -> u64 {
        self.version.get()
    }

    /// The graph for `walker`, which is baked on first use and repaired after an edit.
    pub fn graph(&self, walker: &Walker) -> Rc<SideGraph> {
        let (terrain, mut graphs) = (self.terrain(), self.graphs.borrow_mut());
        let is_exact =
            graphs.len() < MOST_EXACT_KINDS || graphs.iter().any(|it| it.walker == *walker);
        let walker = if is_exact {
            walker.clone()
        } else {
            walker.rounded_down()
        };
        let known = graphs.iter().position(|it| it.walker == walker);
        let graph = match known.map(|index| graphs.remove(index)) {
            Some(graph) if Rc::ptr_eq(&graph.layout.terrain, &terrain) => graph,
            old => Rc::new(SideGraph::new(&terrain, walker, old.as_deref())),
        };
        if graphs.len() >= MOST_GRAPHS
            && let Some(unused) = graphs.iter().position(|it| Rc::strong_count(it) == 1)
        {
            graphs.remove(unused);
        }
        graphs.push(Rc::clone(&graph));
        graph
    }

    /// The graph that was last asked for, of those in use if there are any. It may be of an older
    /// terrain until its movers tick.
    pub fn latest_graph(&self) -> Option<Rc<SideGraph>> {
        let graphs = self.graphs.borrow();
        let in_use = graphs.iter().rfind(|it| Rc::strong_count(it) > 1);
        in_use.or(graphs.last()).cloned()
    }
}
