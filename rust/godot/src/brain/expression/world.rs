//! The functions that measure the scene: `distance`, `walk`, `sees`, `behind` and `influence`.

use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::brain::expression::{Value, WorldFunction};

use super::batch::Batch;
use super::sight::Sight;
use super::value::to_variant;
use super::{influence, parts};
use crate::brain::key;
use crate::engine;
use crate::nav::{self, AgentGround};
use crate::scene::{self, Dim2, Dim3, Dimension, Result, World, check};

/// A node or a point, where it is now.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub position: Vec3,
    pub is_3d: bool,
    pub node: Option<InstanceId>,
}

impl Place {
    /// `None` for null, for a node that is freed or outside the tree, and for a point at infinity.
    #[inline]
    pub fn of(value: &Value) -> Result<Option<Self>> {
        let (position, is_3d, node) = match value {
            Value::Null => return Ok(None),
            Value::Point2(point) => (Vec3::new(point.x, 0.0, point.y), false, None),
            Value::Point3(point) => (*point, true, None),
            Value::Node(node) => return key::id(*node).map_or(Ok(None), Self::of_node),
            _ => return Err(no_place(value)),
        };
        Ok(check::is_in_bounds(position).then_some(Self {
            position,
            is_3d,
            node,
        }))
    }

    pub fn of_node(id: InstanceId) -> Result<Option<Self>> {
        if engine::node(id).is_none_or(|node| engine::status(&node).is_none()) {
            return Ok(None);
        }
        let (position, is_3d) = match (Dim3::node(id), Dim2::node(id)) {
            (Some(node), _) => (Dim3::position(&node), true),
            (_, Some(node)) => (Dim2::position(&node), false),
            (None, None) => {
                let node = scene::report::describe(id);
                return Err(format!(
                    "{node} has no position. Use a Node2D or a Node3D, and for the agent set \
                     agent_path."
                ));
            }
        };
        Ok(check::is_in_bounds(position).then_some(Self {
            position,
            is_3d,
            node: Some(id),
        }))
    }

    pub fn value(&self) -> Value {
        match (self.node, self.is_3d) {
            (Some(node), _) => Value::Node(key::from_id(node)),
            (None, true) => Value::Point3(self.position),
            (None, false) => Value::Point2(self.position.xz()),
        }
    }

    pub fn world(&self) -> Option<World> {
        let node = engine::node(self.node?)?;
        match self.is_3d {
            true => World::of::<Dim3>(&node),
            false => World::of::<Dim2>(&node),
        }
    }
}

#[cold]
fn no_place(value: &Value) -> String {
    let kind = check::type_name(to_variant(value).get_type());
    format!("a value of type {kind} is no place. Use a node, a Vector2 or a Vector3.")
}

/// What is worth keeping from one question about an agent's world to the next.
pub struct Surroundings {
    agent: Option<InstanceId>,
    ground: Option<AgentGround>,
    is_still: bool,
    places: Vec<Place>,
    pub batch: Batch,
    /// A query's candidate, if the body is known to fit there.
    pub spot: Option<Vec3>,
    /// While it is set, the second end of a least walk stands for any spot at least this far from it.
    pub beyond: Option<f32>,
    /// Another end of a walk, and whether the body fits there.
    last_end: Option<(Vec3, bool)>,
    sight_2d: Option<Sight<Dim2>>,
    sight_3d: Option<Sight<Dim3>>,
}

impl Surroundings {
    pub fn of(agent: Option<InstanceId>) -> Self {
        Self {
            agent,
            ground: None,
            is_still: false,
            places: Vec::new(),
            batch: Batch::default(),
            spot: None,
            beyond: None,
            last_end: None,
            sight_2d: None,
            sight_3d: None,
        }
    }

    pub fn answer(&mut self, function: WorldFunction, arguments: &[Value]) -> Result<Value> {
        if !self.is_still {
            check::main_thread("it")?;
        }
        let (a, b) = match arguments {
            [group, at, radius] => return self.influence(group, at, radius),
            [a, b] => (self.place(a)?, self.place(b)?),
            _ => (None, None),
        };
        let Some((a, b)) = a.zip(b) else {
            return Ok(Value::Null);
        };
        if a.is_3d != b.is_3d {
            return Err("one place is in 2D and the other in 3D. Use two of one kind.".into());
        }
        let number = |number: Option<f32>| number.map_or(Value::Null, |it| Value::Float(it.into()));
        Ok(match function {
            WorldFunction::Distance => number(Some(a.position.distance(b.position))),
            WorldFunction::Behind => number(behind(a, b)?),
            WorldFunction::Walk => number(self.walk(a, b)),
            WorldFunction::LeastWalk => number(self.least_walk(a, b)),
            WorldFunction::Sees => self.sees(a, b)?.map_or(Value::Null, Value::Bool),
            WorldFunction::Influence => Value::Null,
        })
    }

    /// Lets it remember where nodes are. That is for a query, which asks about them again and again.
    pub fn hold_still(&mut self) {
        self.is_still = true;
    }

    /// The agent, while the scene is taken to hold still.
    pub fn still_agent(&self) -> Option<InstanceId> {
        self.agent.filter(|_| self.is_still)
    }

    #[inline(always)]
    pub fn place(&mut self, value: &Value) -> Result<Option<Place>> {
        let (Value::Node(node), true) = (value, self.is_still) else {
            return Place::of(value);
        };
        let is_it = |place: &&Place| place.node == key::id(*node);
        if let Some(known) = self.places.iter().find(is_it) {
            return Ok(Some(*known));
        }
        let place = Place::of(value)?;
        self.places.extend(place.filter(|_| self.places.len() < 8));
        Ok(place)
    }

    /// The agent's ground, or else the ground at `near`, for a machine whose agent has no position.
    #[inline]
    pub fn ground(&mut self, near: Place) -> Option<&AgentGround> {
        if self.ground.is_none() {
            let own = (self.agent.and_then(engine::node)).filter(|it| engine::status(it).is_some());
            self.ground = (own.as_ref().and_then(nav::ground_of))
                .or_else(|| nav::ground_of(&engine::node(near.node?)?));
        }
        self.ground.as_ref()
    }

    pub fn walk(&mut self, a: Place, b: Place) -> Option<f32> {
        self.ground(if a.node.is_some() { a } else { b })?;
        let (ground, ends) = (self.ground.as_ref()?, [a.position, b.position]);
        let length = (self.batch.walk(ground, ends))
            .unwrap_or_else(|| ground.walking_distance(a.position, b.position));
        Some(length.unwrap_or(f32::INFINITY))
    }

    /// A walk runs along the floor, and between the nearest places where the body fits.
    #[inline]
    fn least_walk(&mut self, a: Place, b: Place) -> Option<f32> {
        self.ground(if a.node.is_some() { a } else { b })?;
        let ground = self.ground.as_ref()?;
        let apart = a.position.xz().distance(b.position.xz());
        let mut length = self.beyond.map_or(apart, |it| it - apart) - 0.2 * ground.radius();
        for end in [
            Some(a.position),
            self.beyond.is_none().then_some(b.position),
        ] {
            if let Some(end) = end.filter(|it| self.spot != Some(*it)) {
                let known = self.last_end.filter(|(known, _)| *known == end);
                let known = known.unwrap_or_else(|| (end, ground.can_stand_at(end)));
                if !self.last_end.insert(known).1 {
                    length -= (3.0 * ground.radius()).max(if a.is_3d { 1.5 } else { 48.0 });
                }
            }
        }
        Some(length.max(0.0))
    }

    pub fn sees(&mut self, a: Place, b: Place) -> Result<Option<bool>> {
        fn ask<D: Dimension>(
            kept: &mut Option<Sight<D>>,
            agent: Option<InstanceId>,
            ends: [Place; 2],
        ) -> Result<Option<bool>> {
            if kept.is_none() {
                let own = Place {
                    node: agent,
                    ..ends[0]
                };
                let world = [own, ends[0], ends[1]].iter().find_map(Place::world);
                *kept = world.map(|world| Sight::new(world, agent)).transpose()?;
            }
            Ok(kept.as_mut().map(|sight| sight.is_clear(ends)))
        }
        match a.is_3d {
            true => ask(&mut self.sight_3d, self.agent, [a, b]),
            false => ask(&mut self.sight_2d, self.agent, [a, b]),
        }
    }

    fn influence(&self, group: &Value, at: &Value, radius: &Value) -> Result<Value> {
        let Value::Text(group) = group else {
            return Err("its first argument is no text. Give a group's name.".into());
        };
        let radius = Some(radius.number() as f32).filter(|radius| !radius.is_nan());
        let Some((at, radius)) = Place::of(at)?.zip(radius) else {
            return Ok(Value::Null);
        };
        let own = Place {
            node: self.agent,
            ..at
        };
        let world = at.world().or_else(|| own.world());
        let sum = world.map(|world| influence::at(group, world, at, radius, self.agent));
        Ok(sum.map_or(Value::Null, |sum| Value::Float(sum.into())))
    }
}

/// The angle along the ground between the front of `a` and the way to `b`, as a share of 180°.
fn behind(a: Place, b: Place) -> Result<Option<f32>> {
    let node = (a.node).ok_or("a point has no front. Give a node as the first argument.")?;
    let front = match a.is_3d {
        true => parts::front_of::<Dim3>(node),
        false => parts::front_of::<Dim2>(node),
    };
    let way = (b.position - a.position).xz();
    Ok(front.map(|front| {
        let angle = front.perp_dot(way).atan2(front.dot(way) + 0.0);
        angle.abs() / std::f32::consts::PI
    }))
}
