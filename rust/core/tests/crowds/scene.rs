//! A small world of round bodies, which either pass through each other or collide and slide.

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec2};
use wits_core::movement::{
    Crowd, Event, Goal, Ground, MeshMemory, Motor, OnNavmesh, Searches, Settings, Tick,
};
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Style};

use crate::navmesh::Baked;

pub const DELTA: f32 = 1.0 / 60.0;
pub const SETTINGS: Settings = Settings {
    speed: 4.0,
    acceleration: 0.0,
    stop_distance: 0.25,
    radius: 0.5,
    keep_apart: true,
    allow_partial_path: true,
    stuck_time: 2.0,
};
const CELL: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    None,
    Point(Vec2),
    Follow,
}

pub struct Walker {
    pub motor: Motor,
    pub at: Vec2,
    pub height: f32,
    pub order: Order,
    pub step: Vec2,
    pub events: Vec<Event>,
    memory: MeshMemory,
}

pub struct Scene {
    pub random: Rng,
    pub map: NavMap,
    /// They plan on it if there is one. The map is then only what bodies collide with.
    pub mesh: Option<Baked>,
    pub walkers: Vec<Walker>,
    pub crowd: Crowd,
    /// What those follow who have [`Order::Follow`].
    pub target: Vec2,
    pub seconds: f32,
    /// The least distance that two have had, as a share of their radii.
    pub closest: f32,
    is_solid: bool,
    next_id: u32,
    steps: u32,
    reversals: u32,
}

pub fn lift(at: Vec2) -> Vec3 {
    Vec3::new(at.x, 0.0, at.y)
}

/// A floor of 70 by 50 metres around the origin.
pub fn level(is_wall: impl Fn(Vec2) -> bool) -> NavMap {
    let lattice = Lattice::new(
        Vec2::splat(CELL / 2.0),
        Vec2::X * CELL,
        Vec2::Y * CELL,
        false,
    );
    let block = Block::around([IVec2::new(-70, -50), IVec2::new(69, 49)]);
    let mut cells = Cells::filled(lattice.unwrap(), block, Kind::Floor);
    for cell in block
        .cells()
        .filter(|it| is_wall((it.as_vec2() + 0.5) * CELL))
    {
        cells.set_kind(cell, Kind::Wall);
    }
    NavMap::new(cells, Style::default())
}

impl Scene {
    pub fn new(seed: u64, is_solid: bool, is_wall: impl Fn(Vec2) -> bool) -> Self {
        Self {
            random: Rng::with_seed(seed),
            map: level(is_wall),
            mesh: None,
            walkers: Vec::new(),
            crowd: Crowd::default(),
            target: Vec2::ZERO,
            seconds: 0.0,
            closest: f32::INFINITY,
            is_solid,
            next_id: 0,
            steps: 0,
            reversals: 0,
        }
    }

    /// Adds one a little off `at`.
    pub fn add(&mut self, at: Vec2, order: Order) -> &mut Walker {
        let mut motor = Motor::new(self.next_id, SETTINGS);
        self.next_id += 1;
        if order != Order::None {
            motor.start();
        }
        self.walkers.push(Walker {
            motor,
            at: at + (vec2(self.random.f32(), self.random.f32()) - 0.5) * 0.1,
            height: 0.0,
            order,
            step: Vec2::ZERO,
            events: Vec::new(),
            memory: MeshMemory::default(),
        });
        self.walkers.last_mut().unwrap()
    }

    pub fn tick(&mut self) {
        self.seconds += DELTA;
        for walker in &self.walkers {
            (self.crowd).add(walker.motor.body(lift(walker.at).with_y(walker.height)));
        }
        self.crowd.index();
        for walker in &mut self.walkers {
            let area = self.map.walkable_area(walker.motor.settings.radius);
            let mut planner = (self.mesh.as_ref())
                .map(|mesh| OnNavmesh::new(mesh, &walker.motor.settings, &mut walker.memory));
            let mut tick = Tick {
                delta: DELTA,
                position: lift(walker.at).with_y(walker.height),
                grounded: true,
                solid: self.is_solid,
                in_air: false,
                ground: match &mut planner {
                    Some(planner) => Ground::Planned(planner),
                    None => Ground::Grid(&self.map, &area),
                },
                crowd: &self.crowd,
                searches: &mut Searches::new(32),
            };
            let event = match walker.order {
                Order::Point(point) => walker.motor.step(Goal::Point(lift(point)), &mut tick),
                Order::Follow => {
                    (walker.motor).step(Goal::Target(lift(self.target), None), &mut tick)
                }
                Order::None if walker.motor.may_make_way() => {
                    walker.motor.make_way(&mut tick);
                    None
                }
                Order::None => None,
            };
            walker.events.extend(event);
            if event == Some(Event::Arrived) && walker.order != Order::Follow {
                walker.order = Order::None;
                walker.motor.finish();
            }
        }
        (0..self.walkers.len()).for_each(|index| self.advance(index));
    }

    fn advance(&mut self, index: usize) {
        let me = &self.walkers[index];
        let (mut at, radius) = (
            me.at + me.motor.velocity().xz() * DELTA,
            me.motor.settings.radius,
        );
        let mut from_wall = Vec2::ZERO;
        if at != me.at {
            let others = (self.walkers.iter().enumerate())
                .filter(|(other, it)| *other != index && it.height == me.height)
                .map(|(_, it)| (it.at, it.motor.settings.radius + radius));
            let near =
                Vec::from_iter(others.filter(|it| it.0.distance_squared(at) < it.1 * it.1 * 1.5));
            for _ in 0..if self.is_solid { 4 } else { 0 } {
                for (other, radii) in &near {
                    at = other + (at - other).clamp_length_min(*radii);
                }
                let free = self.map.cells().make_room(at, radius).0;
                from_wall += free - std::mem::replace(&mut at, free);
            }
            let shares = near.iter().map(|(other, radii)| other.distance(at) / radii);
            self.closest = shares.fold(self.closest, f32::min);
        }
        let me = &mut self.walkers[index];
        // The host asks physics only now and then.
        let has_turn = ((self.seconds / DELTA).round() as usize + index).is_multiple_of(12);
        if has_turn && me.motor.is_held() && from_wall != Vec2::ZERO {
            me.motor.feel_wall(lift(at), lift(from_wall));
        }
        let (step, least) = (at - me.at, me.motor.settings.speed * DELTA * 0.05);
        if step.length() > least {
            self.steps += 1;
            self.reversals += u32::from(me.step.length() > least && me.step.dot(step) < 0.0);
        }
        (me.at, me.step) = (at, step);
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DELTA) as u32).for_each(|_| self.tick());
    }

    /// Runs until every order to a point has ended. Returns the time then, or infinity.
    pub fn finish(&mut self, limit: f32) -> f32 {
        while self
            .walkers
            .iter()
            .any(|it| matches!(it.order, Order::Point(_)))
        {
            if self.seconds > limit {
                return f32::INFINITY;
            }
            self.tick();
        }
        self.seconds
    }

    /// The share of the steps that went against the step before.
    pub fn reversed(&self) -> f32 {
        self.reversals as f32 / self.steps.max(1) as f32
    }

    pub fn count(&self, event: Event) -> usize {
        let events = self.walkers.iter().flat_map(|it| &it.events);
        events.filter(|it| **it == event).count()
    }
}
