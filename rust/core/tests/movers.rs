//! Seeded crowds on random levels.

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wits_core::movement::{
    Chase, Crowd, Event, Goal, Ground, Motor, Searches, Settings, Status, Tick,
};
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Style};

const DELTA: f32 = 1.0 / 60.0;
const ROOM: i32 = 14;
const CELL: f32 = 0.5;

/// Three by three rooms with pillars, joined by doors of two to four cells.
fn rooms(random: &mut Rng) -> NavMap {
    let lattice = Lattice::new(
        Vec2::splat(CELL / 2.0),
        Vec2::X * CELL,
        Vec2::Y * CELL,
        false,
    );
    let block = Block::around([IVec2::ZERO, IVec2::splat(ROOM * 3)]);
    let mut cells = Cells::filled(lattice.unwrap(), block, Kind::Floor);
    for cell in block.cells() {
        if cell.x % ROOM == 0 || cell.y % ROOM == 0 || random.u32(..90) == 0 {
            cells.set_kind(cell, Kind::Wall);
        }
    }
    for (wall, room) in [1, 2].into_iter().flat_map(|w| [(w, 0), (w, 1), (w, 2)]) {
        for flip in [false, true] {
            let first = room * ROOM + random.i32(1..ROOM - 4);
            for along in first..first + random.i32(2..=4) {
                let cell = IVec2::new(wall * ROOM, along);
                cells.set_kind(
                    if flip {
                        IVec2::new(cell.y, cell.x)
                    } else {
                        cell
                    },
                    Kind::Floor,
                );
            }
        }
    }
    NavMap::new(cells, Style::default())
}

struct Walker {
    motor: Motor,
    position: Vec3,
    goal: Vec3,
    ticks_on_trip: u32,
    has_order: bool,
}

struct Scene {
    random: Rng,
    map: NavMap,
    walkers: Vec<Walker>,
    crowd: Crowd,
    /// Bodies that block each other, as character bodies do.
    solid: bool,
}

impl Scene {
    fn new(seed: u64, count: u32, solid: bool) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut scene = Self {
            map: rooms(&mut random),
            random,
            walkers: Vec::new(),
            crowd: Crowd::default(),
            solid,
        };
        for id in 0..count {
            let settings = Settings {
                speed: 2.5 + scene.random.f32() * 3.0,
                acceleration: if id % 3 == 0 { 12.0 } else { 0.0 },
                stop_distance: 0.5,
                radius: 0.3 + scene.random.f32() * 0.2,
                keep_apart: true,
                allow_partial_path: true,
                stuck_time: 2.0,
            };
            let (position, goal) = (scene.free_place(), scene.free_place());
            scene.walkers.push(Walker {
                motor: Motor::new(id, settings),
                position,
                goal,
                ticks_on_trip: 0,
                has_order: true,
            });
        }
        scene
    }

    fn free_place(&mut self) -> Vec3 {
        let middle = self.map.nearest_walkable(Vec3::splat(10.5), 0.5).unwrap();
        loop {
            let place = Vec3::new(self.random.f32(), 0.0, self.random.f32()) * 21.0;
            if self.room_at(place) > 0.5 && self.map.walking_distance(middle, place, 0.5).is_some()
            {
                return place;
            }
        }
    }

    /// The distance to the nearest wall, up to 1.
    fn room_at(&self, place: Vec3) -> f32 {
        let own = (place.xz() / CELL).floor().as_ivec2();
        let near = Block::around([own]).grown(2).cells();
        let walls = near.filter(|cell| self.map.kind(*cell) != Kind::Floor);
        let gap = |wall: IVec2| {
            let corner = wall.as_vec2() * CELL;
            place.xz().clamp(corner, corner + CELL).distance(place.xz())
        };
        walls.map(gap).fold(1.0, f32::min)
    }

    /// Returns each walker's event, and the number of searches made.
    fn tick(&mut self, target: Option<Goal>) -> (Vec<Option<Event>>, u32) {
        for walker in &self.walkers {
            self.crowd.add(walker.motor.body(walker.position));
        }
        self.crowd.index();
        let (mut events, mut searches) = (Vec::new(), Searches::new(32));
        for walker in &mut self.walkers {
            if !walker.has_order {
                walker.motor.finish();
                events.push(None);
                continue;
            }
            let walkable_area = self.map.walkable_area(walker.motor.settings.radius);
            let mut tick = Tick {
                delta: DELTA,
                position: walker.position,
                grounded: true,
                solid: self.solid,
                in_air: false,
                ground: Ground::Grid(&self.map, &walkable_area),
                crowd: &self.crowd,
                searches: &mut searches,
            };
            events.push((walker.motor).step(target.unwrap_or(Goal::Point(walker.goal)), &mut tick));
            walker.ticks_on_trip += 1;
        }
        for index in 0..self.walkers.len() {
            let place = self.moved(index);
            let (room, radius) = (
                self.room_at(place),
                self.walkers[index].motor.settings.radius,
            );
            assert!(
                room > radius * 0.85,
                "one of radius {radius} is {room} from a wall"
            );
            self.walkers[index].position = place;
        }
        (events, 32 - searches.left)
    }

    fn moved(&self, index: usize) -> Vec3 {
        let walker = &self.walkers[index];
        let (from, radius) = (walker.position, walker.motor.settings.radius);
        let mut motion = walker.motor.velocity() * DELTA;
        if !self.solid {
            return from + motion;
        }
        let blocks = |other: &&Walker, motion: Vec3| {
            let gap = other.position.distance(from + motion);
            let closing = motion.dot(other.position - from) > 1e-6;
            closing && gap < radius + other.motor.settings.radius
        };
        for _ in 0..3 {
            match self.walkers.iter().find(|other| blocks(other, motion)) {
                Some(other) => motion = motion.reject_from(other.position - from),
                None if self.room_at(from + motion) > radius * 0.9 => return from + motion,
                None => break,
            }
        }
        from
    }

    /// Sends each walker on to a new place when it arrives. Returns the longest trip, in seconds,
    /// and the number of times that one was stuck.
    fn wander(&mut self, seconds: u32) -> (f32, usize) {
        let (mut longest, mut stuck) = (0, 0);
        for _ in 0..seconds * 60 {
            for (index, event) in self.tick(None).0.into_iter().enumerate() {
                longest = longest.max(self.walkers[index].ticks_on_trip);
                assert_ne!(event, Some(Event::NoPath));
                stuck += usize::from(event == Some(Event::Stuck));
                if event == Some(Event::Arrived) {
                    let goal = self.free_place();
                    let walker = &mut self.walkers[index];
                    (walker.goal, walker.ticks_on_trip) = (goal, 0);
                    walker.motor.start();
                }
            }
        }
        (longest as f32 * DELTA, stuck)
    }

    fn least_gap(&self) -> f32 {
        let pairs = (0..self.walkers.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let gap = |[a, b]: [&Walker; 2]| {
            a.position.distance(b.position) / (a.motor.settings.radius + b.motor.settings.radius)
        };
        (pairs.map(|pair| gap(pair.map(|i| &self.walkers[i])))).fold(f32::MAX, f32::min)
    }
}

#[test]
fn a_lone_walker_always_arrives_promptly() {
    for seed in 0..20 {
        let (longest, stuck) = Scene::new(seed, 1, false).wander(300);
        assert!(
            longest < 22.0 && stuck == 0,
            "seed {seed}: {longest} s, {stuck} stuck"
        );
    }
}

#[test]
fn a_crowd_that_criss_crosses_narrow_doors_never_jams() {
    let all: Vec<_> = (0..3)
        .map(|seed| Scene::new(seed, 60, false).wander(90))
        .collect();
    assert!(
        all.iter()
            .all(|(longest, stuck)| *longest < 45.0 && *stuck == 0),
        "{all:?}"
    );
}

#[test]
fn bodies_that_block_each_other_work_their_way_out_of_a_jam() {
    let all: Vec<_> = (0..4)
        .map(|seed| Scene::new(seed, 16, true).wander(180))
        .collect();
    assert!(all.iter().all(|(longest, _)| *longest < 45.0), "{all:?}");
}

#[test]
fn followers_share_a_field_and_come_to_rest_around_their_target() {
    for seed in 0..3 {
        let mut scene = Scene::new(seed, 80, false);
        for walker in &mut scene.walkers {
            (
                walker.motor.settings.radius,
                walker.motor.settings.stop_distance,
            ) = (0.4, 1.2);
        }
        let (walkable_area, mut chase) = (scene.map.walkable_area(0.4), Chase::default());
        let (mut searches, mut stuck) = (0, 0);
        for _ in 0..3 {
            let target = scene.free_place();
            for _ in 0..30 * 60 {
                let places: Vec<_> = scene.walkers.iter().map(|w| w.position.xz()).collect();
                chase.update(&walkable_area, target.xz(), &places);
                let (events, made) = scene.tick(Some(Goal::Target(target, Some(&chase))));
                searches += made;
                stuck += events.iter().filter(|e| **e == Some(Event::Stuck)).count();
            }
            let statuses = scene.walkers.iter().map(|walker| walker.motor.status());
            let restless = statuses.filter(|s| !matches!(s, Status::Arrived | Status::Crowded));
            let restless = restless.count();
            assert!(restless <= 4, "seed {seed}: {restless} still move");
            assert!(
                scene.least_gap() > 0.55,
                "seed {seed}: {}",
                scene.least_gap()
            );
        }
        assert_eq!(stuck, 0, "seed {seed}");
        assert!(searches < 80, "seed {seed}: {searches} searches");
    }
}

#[test]
fn all_of_a_group_that_is_sent_to_one_point_arrive() {
    for seed in 0..80 {
        let mut scene = Scene::new(seed, 4 + seed as u32 % 20, seed % 2 == 0);
        let goal = scene.free_place();
        for _ in 0..40 * 60 {
            let (events, _) = scene.tick(Some(Goal::Point(goal)));
            for (walker, event) in scene.walkers.iter_mut().zip(events) {
                walker.has_order &= event != Some(Event::Arrived);
            }
            if scene.walkers.iter().all(|walker| !walker.has_order) {
                break;
            }
        }
        let late = scene.walkers.iter().filter(|walker| walker.has_order);
        let late: Vec<_> = late
            .map(|walker| (walker.motor.status(), walker.position.distance(goal)))
            .collect();
        assert!(late.is_empty(), "seed {seed}: {late:?}");
    }
}
