//! Grids baked from a level: `WitsNavGrid2D` and `WitsNavGrid3D`.

mod classes;
mod grid_map;
mod painted;
mod physics_2d;
mod physics_3d;
mod survey;
mod tiles;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::nav::level::{Block, NavMap};

pub use classes::{WitsNavGrid2D, WitsNavGrid3D};
use survey::{Options, Survey};

use super::dimension::{Dimension, Frame, complain};
use super::grid::WitsGridPathfinder;
use crate::{driver, report};

/// Tile maps, CSG and freed bodies reach the physics server a frame after they change.
const TICKS_TO_SETTLE: u8 = 2;

thread_local! {
    /// The nav grids that are inside the tree, in the order in which they entered.
    static LEVELS: RefCell<Vec<SharedLevel>> = const { RefCell::new(Vec::new()) };
}

/// The last bake of `node`, if it is a baked nav grid. It is cheap, and other threads may use it.
pub(crate) fn nav_map_of(node: &Gd<Node>) -> Option<Arc<NavMap>> {
    level_of(node.clone().upcast())?.borrow().map.clone()
}

/// The nav grid of the world that `node` is in, baked or not. Of several, the one it stands on.
pub(crate) fn find_nav_grid(node: &Gd<Node>) -> Option<Gd<Node>> {
    let dimension = Dimension::of(node)?;
    let mut line = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    let frame = line.find_map(|node| dimension.frame_of(node.instance_id()))?;
    let levels = levels_in(dimension.world_of(node)?);
    let id = choose(&levels, frame.origin)?.borrow().node;
    Gd::try_from_instance_id(id).ok()
}

fn level_of(object: Gd<Object>) -> Option<SharedLevel> {
    match object.try_cast::<WitsNavGrid3D>() {
        Ok(grid) => Some(grid.bind().level()),
        Err(object) => Some(object.try_cast::<WitsNavGrid2D>().ok()?.bind().level()),
    }
}

pub(super) fn levels_in(world: InstanceId) -> Vec<SharedLevel> {
    let is_here = |level: &&SharedLevel| level.borrow().world == Some(world);
    LEVELS.with_borrow(|levels| levels.iter().filter(is_here).cloned().collect())
}

/// The level whose floor is under `position`.
pub(super) fn choose(levels: &[SharedLevel], position: Vec3) -> Option<&SharedLevel> {
    let misfit = |level: &SharedLevel| match &level.borrow().map {
        Some(map) => {
            let above = position.y - map.style().height;
            // A body's origin is at its feet or above them.
            let gap = if above < -0.5 { -above * 1000.0 } else { above };
            (if map.contains(position) { 0 } else { 2 }, gap)
        }
        None => (1, 0.0),
    };
    let order = |a: (u8, f32), b: (u8, f32)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1));
    if let [only] = levels {
        return Some(only);
    }
    levels.iter().min_by(|a, b| order(misfit(a), misfit(b)))
}

pub(super) fn physics_tick() {
    for level in LEVELS.with_borrow(Vec::clone) {
        let baked = level.borrow_mut().tick();
        let node = level.borrow().node;
        if baked && let Ok(mut node) = Gd::<Node>::try_from_instance_id(node) {
            node.emit_signal("baked", &[]);
        }
    }
}

pub(super) fn shut_down() {
    LEVELS.take();
}

/// A grid that a script has named.
pub(super) enum GridSource {
    Baked(SharedLevel),
    Painted(Gd<WitsGridPathfinder>),
}

impl GridSource {
    pub fn read(value: &Variant) -> Option<Self> {
        match value.try_to::<Gd<Object>>().ok()?.try_cast() {
            Ok(pathfinder) => Some(Self::Painted(pathfinder)),
            Err(object) => level_of(object).map(Self::Baked),
        }
    }

    pub fn to_variant(&self) -> Variant {
        match self {
            Self::Baked(level) => {
                (Gd::<Node>::try_from_instance_id(level.borrow().node).ok()).to_variant()
            }
            Self::Painted(pathfinder) => pathfinder.to_variant(),
        }
    }

    pub fn is_alive(&self) -> bool {
        !matches!(self, Self::Baked(level) if level.borrow().is_freed)
    }

    /// See [`painted::map_of`].
    pub fn map(&self, for_bodies: bool) -> Option<Arc<NavMap>> {
        match self {
            Self::Baked(level) => level.borrow().map.clone(),
            Self::Painted(pathfinder) => painted::map_of(pathfinder, for_bodies),
        }
    }
}

pub(super) type SharedLevel = Rc<RefCell<Level>>;

/// A nav grid of either dimension.
pub(super) struct Level {
    dimension: Dimension,
    pub node: InstanceId,
    options: Options,
    auto_bake: bool,
    is_freed: bool,
    pub map: Option<Arc<NavMap>>,
    /// Set while it is inside the tree.
    world: Option<InstanceId>,
    /// The nodes that place the cells, and where they last were.
    anchors: Vec<(InstanceId, Option<Frame>)>,
    /// The ticks until each part is read. `None` is the whole level.
    due: Vec<(u8, Option<Block>)>,
}

impl Level {
    fn new(dimension: Dimension, node: InstanceId) -> SharedLevel {
        Rc::new(RefCell::new(Self {
            dimension,
            node,
            options: Options::new(dimension),
            auto_bake: true,
            is_freed: false,
            map: None,
            world: None,
            anchors: Vec::new(),
            due: Vec::new(),
        }))
    }

    fn enter_tree(this: &SharedLevel, node: &Gd<Node>) {
        let mut level = this.borrow_mut();
        level.world = level.dimension.world_of(node);
        level.outdate();
        if !godot::init::is_editor_hint() {
            LEVELS.with_borrow_mut(|levels| levels.push(Rc::clone(this)));
            driver::wake();
        }
    }

    fn exit_tree(this: &SharedLevel) {
        this.borrow_mut().world = None;
        LEVELS.with_borrow_mut(|levels| levels.retain(|level| !Rc::ptr_eq(level, this)));
    }

    /// The options or the level's place have changed.
    fn outdate(&mut self) {
        if self.auto_bake {
            self.due = vec![(TICKS_TO_SETTLE, None)];
        }
    }

    /// Reads `part`, or everything, now and again once physics has caught up.
    fn bake(&mut self, part: Option<Block>) {
        if self.world.is_none() {
            let mend = "Add it to the scene first.";
            return complain(self.node, format!("cannot bake outside the tree. {mend}"));
        }
        if survey::may_query_physics(self.dimension) && !self.read(part) {
            return self.due.clear();
        }
        self.due.retain(|(_, due)| part.is_some() || due.is_some());
        if !self.due.contains(&(TICKS_TO_SETTLE, part)) && !godot::init::is_editor_hint() {
            self.due.push((TICKS_TO_SETTLE, part));
        }
    }

    /// Bakes the cells under the box with these opposite corners.
    fn bake_box(&mut self, a: Vec3, b: Vec3) {
        let part = self.map.as_ref().and_then(|map| {
            let corners = [(a.x, a.z), (a.x, b.z), (b.x, a.z), (b.x, b.z)];
            let (lattice, whole) = (map.cells().lattice(), map.cells().block());
            let block = lattice.block_under(corners.map(Into::into));
            let has_grown = self.world.is_some()
                && block.intersection(whole) != block
                && (Survey::new(self.dimension, self.node, &self.options))
                    .and_then(|survey| survey.extent(lattice))
                    .is_ok_and(|extent| extent.intersection(whole) != extent);
            (!has_grown).then(|| block.grown(1).intersection(whole))
        });
        self.bake(part);
    }

    /// Whether the ground goes on outside the cells, which only fit the walls.
    pub fn is_open_ended(&self) -> bool {
        !self.options.require_floor && !self.options.bounds.has_area()
    }

    /// Whether `baked` is to be emitted.
    fn tick(&mut self) -> bool {
        let (Some(_), Ok(node)) = (self.world, Gd::<Node>::try_from_instance_id(self.node)) else {
            return false;
        };
        self.world = self.dimension.world_of(&node);
        let mut moved = false;
        for (node, last) in &mut self.anchors {
            let frame = self.dimension.frame_of(*node);
            moved |= std::mem::replace(last, frame) != frame;
        }
        if moved {
            self.outdate();
        }
        self.due.iter_mut().for_each(|(ticks, _)| *ticks -= 1);
        let ripe = self.due.extract_if(.., |(ticks, _)| *ticks == 0);
        let parts: Vec<_> = ripe.map(|(_, part)| part).collect();
        if parts.contains(&None) {
            let baked = self.read(None);
            if baked && !self.map.as_ref().is_some_and(|map| map.cells().has_floor()) {
                report::warning(&node, survey::no_floor(self.dimension, &self.options));
            }
            return baked;
        }
        !parts.is_empty() && parts.into_iter().all(|part| self.read(part))
    }

    fn read(&mut self, part: Option<Block>) -> bool {
        let result = self.try_read(part);
        result.map_err(|cause| complain(self.node, cause)).is_ok()
    }

    fn try_read(&mut self, part: Option<Block>) -> Result<(), String> {
        let survey = Survey::new(self.dimension, self.node, &self.options)?;
        let (lattice, style) = survey.layout()?;
        let old = self.map.as_ref();
        let old = old.filter(|map| *map.cells().lattice() == lattice && map.style() == style);
        let block = match part.filter(|_| old.is_some()) {
            Some(part) => part,
            None => survey.extent(&lattice)?,
        };
        let cells = survey.read(lattice, block, style)?;
        let map = match old.filter(|old| part.is_some() || old.cells().block() == block) {
            Some(old) => old.patched(&cells),
            None => Some(NavMap::new(cells, style)),
        };
        let anchors = [self.node, survey.anchor()];
        self.anchors = Vec::from(anchors.map(|node| (node, self.dimension.frame_of(node))));
        self.map = map.map(Arc::new).or(self.map.take());
        Ok(())
    }

    /// The last bake, or `None` after an error.
    fn baked(&self) -> Option<Arc<NavMap>> {
        if self.map.is_none() {
            let mend = "Await its baked signal, or call bake() first.";
            complain(self.node, format!("it is not baked yet. {mend}"));
        }
        self.map.clone()
    }

    fn warnings(&self) -> PackedStringArray {
        let check = || {
            let survey = Survey::new(self.dimension, self.node, &self.options)?;
            let lattice = survey.layout()?.0;
            if !survey.has_unbuilt_csg() {
                survey.extent(&lattice)?;
            }
            survey.check_names()
        };
        let found = self.world.and_then(|_| check().err());
        let sentence = |text: &String| text[..1].to_uppercase() + &text[1..];
        found
            .iter()
            .map(|text| GString::from(&sentence(text)))
            .collect()
    }
}
