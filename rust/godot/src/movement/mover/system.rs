//! The tick of all movers, one world at a time: read, work out, write, and then signal.

use std::cell::{LazyCell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::Lod;
use wits_core::movement::{
    self, Action, Assigned, Crowd, GridState, GroundKind, Grounds, Line, Motion, SearchBudget,
    Searches, Surroundings, Targets,
};

use super::Mover;
use super::body::{Body, Room, Walker};
use super::orders::{Pathfinder, locate};
use super::side::SideViews;
use crate::engine;
use crate::movement::obstacles::{Obstacles, Scout};
use crate::nav::{self, GridPathfinder, GridSource, NavGrid, Navmesh};
use crate::scene::{self, Activity, Dimension, Lods, World};

/// How many movers ahead a pass asks for memory.
const AHEAD: usize = 4;

/// A character body that walks looks for other bodies once in this many ticks.
const TICKS_PER_LOOK: u32 = 12;

/// What the movers of one world share.
#[derive(Default)]
struct Batch {
    crowd: Crowd,
    obstacles: Obstacles,
    room: Room,
    line: Line,
    had_side_views: bool,
    targets: Targets,
    budget: SearchBudget,
    cell_budget: SearchBudget,
    /// What this tick has left to do, by each mover's index.
    motions: Vec<(usize, Option<Motion>)>,
    with_body_news: Vec<usize>,
    with_news: Vec<usize>,
    on_cells: Vec<usize>,
}

#[derive(Default)]
struct Batches<D>(RefCell<Vec<(World, Batch)>>, PhantomData<D>);

enum AssignedGrid<'a, D: Dimension> {
    OfField(GridSource),
    Pathfinder(&'a GridPathfinder),
    NavGrid(Rc<NavGrid<D>>),
}

impl<D: Dimension> AssignedGrid<'_, D> {
    fn state(self) -> GridState {
        let map = match self {
            Self::OfField(grid) if !grid.is_alive() => return GridState::Freed,
            Self::OfField(grid) => grid.map(true),
            Self::Pathfinder(pathfinder) => pathfinder.map(true),
            Self::NavGrid(grid) => grid.map(),
        };
        map.map_or(GridState::Unbaked, GridState::Baked)
    }
}

pub fn tick<D: Dimension>(delta: f32) {
    if delta <= 0.0 {
        return;
    }
    let batches = engine::global::<Batches<D>>();
    let (mut before, lods) = (batches.0.take(), Lods::of::<D>());
    for (world, movers) in scene::nodes_by_world::<Mover<D>, D>() {
        let known = before.iter().position(|(other, _)| *other == world);
        let mut batch = known.map_or_else(Batch::default, |index| before.swap_remove(index).1);
        batch.tick(world, &movers, lods.in_world(world), delta);
        batches.0.borrow_mut().push((world, batch));
    }
}

impl Batch {
    fn tick<D: Dimension>(
        &mut self,
        world: World,
        movers: &[Rc<Mover<D>>],
        lod: Option<&Lod>,
        delta: f32,
    ) {
        let navmesh = LazyCell::new(|| Navmesh::<D>::of(world));
        let grids = nav::grids_in::<D>(world);
        let grounds = Grounds {
            grids: &Vec::from_iter(grids.iter().map(|grid| grid.level_grid())),
            has_navmesh: &|| navmesh.is_some(),
            navmesh_on: &|layers| navmesh.as_ref()?.queries(layers),
        };
        let prefetch = |index: usize| movers.get(index + AHEAD).map(|it| engine::prefetch(&**it));
        let prefetch_body = |index: usize| {
            prefetch(index + AHEAD);
            movers
                .get(index + AHEAD)?
                .body
                .borrow()
                .as_ref()
                .map(Body::prefetch)
        };
        let views = SideViews::of(world, &grids, grounds.grids);
        if std::mem::replace(&mut self.had_side_views, views.is_some()) && views.is_none() {
            movers.iter().for_each(|mover| mover.leave_side_view());
        }
        let is_platformer = |mover: &Mover<D>| views.is_some() && mover.is_platformer();
        let anyone_walks = views.is_some()
            || (movers.iter()).any(|it| it.has_body_work.get() || it.core.borrow().has_work());
        for (index, mover) in movers.iter().enumerate() {
            prefetch_body(index);
            mover.step_ticks.set(1.0);
            if mover.begin_tick(world, delta) && anyone_walks {
                if let Some(views) = &views
                    && mover.read_platformer(views, &mut self.line, &mut self.targets)
                {
                    continue;
                }
                if mover.sits_out(delta, &mut self.crowd, &mut self.targets) {
                    continue;
                }
                mover.read(grounds, &mut self.crowd, &mut self.targets);
                mover.begin_stride(lod, delta);
                if mover.core.borrow().has_turn(TICKS_PER_LOOK)
                    && let Some(scout) = mover.scout()
                {
                    self.obstacles.bodies.add_scout(scout);
                }
                if mover.core.borrow().cell_map().is_some() {
                    self.on_cells.push(index);
                }
            }
        }
        self.cell_budget
            .share(self.on_cells.len(), |index, searches| {
                movers[self.on_cells[index]].plan_cells(&grids, &self.targets, searches);
            });
        self.on_cells.clear();
        if anyone_walks {
            self.obstacles
                .update::<D>(world, delta, &mut self.crowd.obstacles);
        }
        self.crowd.index();
        self.line.index();
        self.targets.spread();
        self.budget.share(movers.len(), |index, searches| {
            prefetch(index);
            if let Some(soon) = movers.get(index + AHEAD / 2) {
                soon.core
                    .borrow()
                    .motor
                    .route()
                    .steps()
                    .first()
                    .map(engine::prefetch);
            }
            let (mover, shared) = (&movers[index], (&self.crowd, &self.targets));
            let seconds = mover.step_ticks.get() * delta;
            if seconds > 0.0 && !is_platformer(mover) {
                let motion = mover.step(seconds, shared, searches, || navmesh.as_ref());
                (mover.step_ticks).set(mover.core.borrow_mut().end_stride(seconds, delta) / delta);
                if motion.is_some() || (mover.has_body_work.get() && mover.base.is_running()) {
                    self.motions.push((index, motion));
                }
            } else if seconds > 0.0 && mover.base.is_running() {
                mover.step_platformer(delta, (&self.line, &self.targets), &mut searches.left);
                self.motions.push((index, None));
            }
            if mover.core.borrow().has_news() {
                self.with_news.push(index);
            }
        });
        self.targets.forget_unfollowed();
        // The search budget starts anywhere in the list, but scripts get the order of the tree.
        self.motions.sort_by_key(|(index, _)| *index);
        self.with_news.sort_unstable();
        scene::apply_physics_changes::<D>(world);
        self.room.begin_tick();
        for (index, motion) in self.motions.drain(..) {
            prefetch_body(index);
            let mover = &movers[index];
            let has_news = if is_platformer(mover) {
                mover.write_platformer(delta)
            } else {
                let seconds = mover.step_ticks.get() * delta;
                let has_news = mover.write(motion.as_ref(), seconds);
                mover.keep_stride();
                mover.look_for_room(movers, &mut self.room, &self.crowd, seconds);
                has_news
            };
            if has_news {
                self.with_body_news.push(index);
            }
        }
        for index in self.with_body_news.drain(..) {
            movers[index].tell_body_news();
        }
        for index in self.with_news.drain(..) {
            movers[index].tell_news();
        }
    }
}

impl<D: Dimension> Mover<D> {
    /// Returns whether it is there for the others to see.
    #[inline]
    fn begin_tick(&self, world: World, delta: f32) -> bool {
        if self.world.get() != Some(world) {
            self.enter_world(world);
        }
        let activity = self.base.activity();
        if activity == Activity::Running {
            (self.core.borrow_mut()).begin_tick(delta, |event| self.is_event_awaited(event));
        }
        activity.is_present() && self.has_stayed()
    }

    /// Whether it has been inside the tree since its tick began, and so has its parent.
    #[inline]
    pub(super) fn has_stayed(&self) -> bool {
        self.world.get().is_some()
    }

    #[cold]
    fn enter_world(&self, world: World) {
        // A script of another world may have moved it since this tick's list was made.
        if self.base.world::<D>() != Some(world) {
            return self.world.set(None);
        }
        self.world.set(Some(world));
        self.core.borrow_mut().motor.set_id(scene::number_of(self));
        self.core.borrow_mut().enter_world();
        self.leave_side_view();
        let parent = self.base.node().and_then(|node| node.get_parent());
        *self.body.borrow_mut() = parent.as_ref().and_then(Body::new);
        let shape = self.body.borrow_mut().as_mut().map(Body::read_shape);
        self.core.borrow_mut().shape = shape.unwrap_or_default();
        if shape.is_none() {
            let class = D::NODE_CLASS;
            (self.base).error(format!(
                "it moves its parent, which is no {class}. Put it under one."
            ));
        }
    }

    #[inline]
    fn read(&self, grounds: Grounds, crowd: &mut Crowd, targets: &mut Targets) {
        let (mut core, mut body) = (self.core.borrow_mut(), self.body.borrow_mut());
        let Some(body) = body.as_mut() else { return };
        let Some(mut position) = body.read() else {
            return;
        };
        if body.has_shape() {
            position += self.mind_shape(&mut core, body);
        }
        if !self.base.is_running() {
            return core.stand_paused(position, crowd);
        }
        core.stand_at(position, crowd);
        if core.order().is_some() || core.motor.may_make_way() {
            self.choose_ground(&mut core, grounds);
            core.join_followers(targets, locate::<D>, |target| body.has_bumped_into(target));
        }
    }

    /// It is one if it is a character body that may walk in this tick.
    #[inline]
    fn scout(&self) -> Option<Scout> {
        let (mut core, body) = (self.core.borrow_mut(), self.body.borrow());
        let body = body.as_ref()?;
        let character = scene::live::<Node>(body.character()?)?;
        core.ground().filter(|_| core.motor.settings.keep_apart)?;
        core.motor.mask = Scout::mask_of(&character);
        let seen = core.motor.body(body.position() + body.offset());
        if core.motor.is_held()
            && let Some(normal) = Scout::wall_at(&character)
        {
            core.motor.feel_wall(seen.position, normal);
        }
        Some(Scout {
            position: seen.position,
            radius: seen.radius,
            mask: seen.mask,
            is_held: core.motor.is_held(),
        })
    }

    #[inline]
    fn choose_ground(&self, core: &mut movement::Mover<InstanceId>, grounds: Grounds) {
        let (field, pathfinder) = (self.field.borrow(), self.pathfinder.borrow());
        let field_grid = field.as_ref().and_then(|field| field.grid());
        let assigned = Assigned {
            has_graph: matches!(*pathfinder, Some(Pathfinder::Graph(_))),
            field_grid: field_grid.map(AssignedGrid::OfField),
            pathfinder_grid: match &*pathfinder {
                Some(Pathfinder::Grid(grid)) => Some(AssignedGrid::Pathfinder(grid)),
                _ => None,
            },
            nav_grid: self.nav_grid.get().get().map(AssignedGrid::NavGrid),
            navmesh_layers: self.navigation_layers.get(),
            finds_jumps: self.finds_jumps.get(),
        };
        core.choose_ground(grounds, assigned, AssignedGrid::state);
    }

    /// Returns what to do to the body.
    #[inline]
    fn step<'a>(
        &self,
        delta: f32,
        (crowd, targets): (&Crowd, &Targets),
        searches: &mut Searches,
        navmesh: impl FnOnce() -> Option<&'a Navmesh<D>>,
    ) -> Option<Motion> {
        if self.is_taken_over() {
            return None;
        }
        let (mut core, body) = (self.core.borrow_mut(), self.body.borrow());
        let (ground, body) = (core.ground()?, body.as_ref().filter(|_| self.has_stayed())?);
        let navmesh = (ground == GroundKind::Navmesh).then(navmesh).flatten();
        let navmesh = navmesh.map(|mesh| mesh.on_layers(self.navigation_layers.get()));
        let check = (navmesh.as_ref()).and_then(|mesh| self.link_check(body, mesh));
        let navmesh = navmesh.map(|mesh| mesh.with_check(check.as_ref().map(|it| it as _)));
        let graph = match &*self.pathfinder.borrow() {
            Some(Pathfinder::Graph(graph)) => Some(graph.graph()),
            _ => None,
        };
        let field = self.field.borrow();
        let mut goals = field.as_ref().map(|field| field.flow_for_movers());
        let falls = D::IS_3D && self.move_parent.get() && self.use_gravity.get();
        let walker = body.walker();
        let is_grounded = !D::IS_3D || walker.is_some();
        core.is_under_gravity = falls && is_grounded;
        let around = Surroundings {
            delta,
            grounded: (navmesh.is_none() && graph.is_none()) || is_grounded,
            solid: body.character().is_some(),
            in_air: falls && walker.is_some_and(Walker::is_in_air),
            crowd,
            targets,
            searches,
            navmesh: navmesh.as_ref().map(|mesh| mesh as _),
            graph: graph.as_deref(),
            flow: goals.as_deref_mut(),
        };
        match core.step(around, |target| scene::node_with(target).is_some()) {
            Action::Move(motion) => {
                self.driven
                    .set(body.character().filter(|_| self.move_parent.get()));
                let is_on_link = navmesh.is_some() && core.motor.route().link().is_some();
                if is_on_link || core.face_override().is_some() {
                    self.has_body_work.set(true);
                }
                return Some(motion);
            }
            Action::Release => {
                self.release_body();
                // One who has lost its target keeps its order, and so must still fall.
                self.has_body_work.set(true);
            }
            Action::Nothing => {}
        }
        None
    }

    /// Runs scripts.
    fn tell_news(&self) {
        let long_wait = self.core.borrow_mut().take_long_wait();
        if let Some(ground) = long_wait {
            self.warn_of_long_wait(ground);
        }
        let reached = self.core.borrow_mut().take_reached_cell();
        if let Some(cell) = reached.filter(|_| self.has_stayed()) {
            let cell = Vector2i::new(cell.x, cell.y);
            self.base.emit("cell_reached", &[cell.to_variant()]);
        }
        self.tell_brain_values();
        self.tell_event();
    }
}
