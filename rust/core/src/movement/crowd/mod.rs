//! Avoidance: the bodies and obstacles of a world, and how one mover gets past them.
//!
//! Nothing here repels, since forces shake. A mover only limits its velocity: it never closes more
//! than half of the gap to a neighbour, and it clears the way that a neighbour of higher [`Rank`]
//! claims. Whoever gives way takes on that rank, so the first in a jam can move all the others.

mod body;
mod gathering;
mod give_way;
mod limits;
mod obstacle;
mod veer;

use std::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::Index;

pub use body::{Body, Leader};
pub(super) use body::{Line, LineEnd, Rank, Stance, Tier};
pub(super) use gathering::Gathering;
pub(super) use give_way::{Passage, Walker, Walls};
pub(super) use obstacle::Capsule;
pub use obstacle::{Layers, Obstacle};
pub(super) use veer::Veer;

/// Things of about one size. A query reaches as far as the largest thing in an index needs, so a
/// giant among ants gets an index of its own.
#[derive(Default)]
struct SizeClass {
    class: u32,
    largest_radius: f32,
    points: Vec<Vec3>,
    numbers: Vec<u32>,
    index: Index,
}

#[derive(Default)]
struct Discs(Vec<SizeClass>);

impl Discs {
    fn rebuild(&mut self, discs: impl Iterator<Item = (Vec3, f32)>) {
        self.0.retain(|it| !it.points.is_empty());
        for class in &mut self.0 {
            class.points.clear();
            class.numbers.clear();
            class.largest_radius = 0.0;
        }
        for (number, (center, radius)) in (0..).zip(discs) {
            // The exponent, moved so that the usual radii do not lie at the edge of a class.
            let class = (radius * 0.8).to_bits() >> 23;
            let place = self.0.iter().position(|it| it.class == class);
            let place = place.unwrap_or_else(|| {
                self.0.push(SizeClass {
                    class,
                    ..SizeClass::default()
                });
                self.0.len() - 1
            });
            let class = &mut self.0[place];
            class.points.push(center);
            class.numbers.push(number);
            class.largest_radius = class.largest_radius.max(radius);
        }
        // A query that stops early has then seen the large ones.
        self.0.sort_by_key(|it| std::cmp::Reverse(it.class));
        for class in &mut self.0 {
            (class.index).rebuild(class.points.iter().copied(), class.largest_radius * 4.0);
        }
    }

    /// Visits the discs whose edge is within `distance` of `center`, and a few more.
    #[inline]
    fn around(&self, center: Vec2, distance: f32, mut visit: impl FnMut(usize) -> ControlFlow<()>) {
        for class in &self.0 {
            (class.index).around(center, distance + class.largest_radius, |number| {
                visit(class.numbers[number] as usize)
            });
        }
    }
}

/// The bodies and obstacles of one world, indexed anew in each tick.
#[derive(Default)]
pub struct Crowd {
    added: Vec<Body>,
    bodies: Vec<Body>,
    body_index: Discs,
    highest_speed: f32,
    gatherings: gathering::Gatherings,
    /// The host keeps this list up to date, and calls [`Self::index`] after any change.
    pub obstacles: Vec<Obstacle>,
    obstacle_index: Discs,
}

impl Crowd {
    pub fn add(&mut self, body: Body) {
        self.added.push(body);
    }

    /// Replaces the indexed bodies with those added since the last call.
    pub fn index(&mut self) {
        std::mem::swap(&mut self.added, &mut self.bodies);
        self.added.clear();
        (self.body_index).rebuild(self.bodies.iter().map(|it| (it.position, it.radius)));
        let speeds = self.bodies.iter().map(|it| it.claim.length_squared());
        self.highest_speed = speeds.fold(0.0, f32::max).sqrt();
        self.gatherings.count(&self.bodies);
        (self.obstacle_index).rebuild(self.obstacles.iter().map(Obstacle::bounds));
    }

    /// Whether the circle round any obstacle is within `distance`, on whichever floor.
    pub(super) fn has_obstacle_near(&self, point: Vec3, distance: f32) -> bool {
        let mut is_near = false;
        self.obstacle_index.around(point.xz(), distance, |number| {
            let (center, radius) = self.obstacles[number].bounds();
            is_near |= center.xz().distance(point.xz()) < distance + radius;
            ControlFlow::Continue(())
        });
        is_near
    }

    /// Those who have the goal of `me`, if any has got there.
    pub(super) fn gathering_of(&self, me: &Body) -> Option<Gathering> {
        self.gatherings.of(me).copied()
    }

    /// Visits the others on the floor of `me` whose edge is within about `distance` of `center`.
    /// It looks at no more than `most` of one size, which bounds the work in a heap.
    #[inline]
    pub(super) fn bodies_near<'a>(
        &'a self,
        me: &Body,
        (center, distance): (Vec2, f32),
        most: usize,
        mut visit: impl FnMut(&'a Body),
    ) {
        let mut count = 0;
        self.body_index.around(center, distance, |number| {
            let other = &self.bodies[number];
            if other.id != me.id && me.is_level_with(other.position.y, other.height) {
                visit(other);
                count += 1;
            }
            match count < most {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
    }

    /// Whether those who wait at the goal of `me` stand without a gap from it to within `reach` of
    /// the goal, or to one who is first there.
    pub(super) fn line_reaches_goal(&self, me: &Body, reach: f32) -> bool {
        let (mut last, mut place) = (me, u16::MAX);
        while place > 0 && last.position.xz().distance(me.goal) > reach + last.radius * 2.0 {
            let (around, before) = ((last.position.xz(), last.radius * 4.0), place);
            self.bodies_near(last, around, 64, |other| match other.line {
                _ if me.is_kept_from_goal_by(other, reach) => place = 0,
                Some(line)
                    if line.end == LineEnd::Goal
                        && line.place < place
                        && me.shares_goal_with(other) =>
                {
                    (last, place) = (other, line.place);
                }
                _ => {}
            });
            if place == before {
                return false;
            }
        }
        true
    }

    /// Visits the edges of the obstacles that `me` must mind, within `distance` of it. It minds
    /// none that it is inside of, and none that holds its goal.
    #[inline]
    pub(super) fn edges_near(
        &self,
        me: &Body,
        ignored_layers: u32,
        distance: f32,
        mut visit: impl FnMut(&Obstacle, Capsule),
    ) {
        let at = me.position.xz();
        self.obstacle_index.around(at, distance, |number| {
            let obstacle = &self.obstacles[number];
            if obstacle.concerns(me, ignored_layers) {
                let edges = obstacle.edges().map(|edge| edge.seen_from(at));
                let near = edges.filter(|edge| edge.nearest().length() <= distance + edge.radius);
                near.for_each(|edge| visit(obstacle, edge));
            }
            ControlFlow::Continue(())
        });
    }
}
