//! What a cover point does, in 2D and 3D alike.

use std::marker::PhantomData;

use glam::Vec3;
use godot::obj::{Bounds, NewAlloc, bounds};
use godot::prelude::*;
use wits_core::tactics::cover;

use super::ground::{self, Ground};
use super::{
    MAX_DISTANCE, checked_max_distance, emit, is_present, node_or_null, reported,
    reported_by_class, roster,
};
use crate::legs::level;
use crate::space::Space;
use crate::{arguments, report};

/// Seconds between two looks at whether a claimed point still hides.
const WATCH_INTERVAL: f64 = 0.1;
const MAX_GENERATED: usize = 50_000;
/// The metadata that marks a generated point.
const GENERATED: &str = "_wits_generated";

pub trait CoverPoint:
    GodotClass + Bounds<Declarer = bounds::DeclUser> + Inherits<Node> + Inherits<Object>
{
    type Space: Ground;

    fn spatial(this: &Gd<Self>) -> Gd<Spatial<Self>>;
    fn settings(&self) -> Settings;
    fn claim_mut(&mut self) -> &mut Option<Claim>;
}

type Spatial<P> = <<P as CoverPoint>::Space as Space>::Node;

#[derive(Clone, Copy)]
pub struct Settings {
    pub enabled: bool,
    pub occlusion_mask: u32,
    pub use_nav_grid: bool,
    pub agent_radius: f32,
    pub height: f32,
}

#[derive(Clone, Copy)]
pub struct Claim {
    agent: InstanceId,
    threat: Threat,
    exposed: bool,
    until_look: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Threat {
    Node(InstanceId),
    Place(Vec3),
}

/// The roster's list of the claimed points of class `P`.
struct Claimed<P>(PhantomData<P>);

pub fn find<P: CoverPoint>(agent: &Variant, threat: &Variant, max_distance: f64) -> Option<Gd<P>> {
    let checked = || {
        let agent = arguments::node_in_tree::<Spatial<P>>("agent", agent)?;
        Ok((
            agent,
            read_threat::<P>(threat)?,
            checked_max_distance(max_distance)?,
        ))
    };
    let (agent, threat, max_distance) = reported_by_class::<P, _>(checked())?;
    let (id, world) = (agent.instance_id(), P::Space::world(&agent));
    let from = P::Space::position(&agent);
    let own_radius = ground::mover_radius(agent.upcast_ref());
    let candidates = roster::each::<P, P>().filter_map(|point| {
        let spatial = P::spatial(&point);
        let place = P::Space::position(&spatial);
        let distance = from.distance(place);
        let fits = distance <= max_distance && is_free_for(&point, id);
        (fits && P::Space::world(&spatial) == world).then_some((distance, (point, place)))
    });
    let nearest = cover::nearest(candidates.collect(), max_distance, |(point, place)| {
        let radius = own_radius.unwrap_or_else(|| point.bind().settings().agent_radius);
        hides(point, threat, Some(id))
            .then(|| ground::walking_distance::<P::Space>(&agent, *place, radius))?
    });
    nearest.map(|(point, _)| point)
}

/// Adds points beside the walls of a baked nav grid, as its children.
pub fn generate<P: CoverPoint + NewAlloc>(nav_grid: &Variant, spacing: f64) -> Array<Gd<P>> {
    let Some((grid, places)) = reported_by_class::<P, _>(places_on::<P>(nav_grid, spacing)) else {
        return Array::new();
    };
    let mut points = Vec::new();
    let mut use_nav_grid = false;
    if let Some(grid) = arguments::live::<Node>(grid) {
        // Such walls may have no collision.
        use_nav_grid = ["wall_data", "wall_items"]
            .iter()
            .any(|name| grid.get(*name).booleanize());
        let children = grid.get_children();
        (children
            .iter_shared()
            .filter(|child| child.has_meta(GENERATED)))
        .for_each(|mut old| old.queue_free());
    }
    // Adding a child runs scripts, which may free anything.
    for place in places {
        let Some(mut grid) = arguments::live::<Node>(grid).filter(|grid| grid.is_inside_tree())
        else {
            break;
        };
        let point = P::new_alloc();
        let (id, mut node) = (point.instance_id(), point.upcast::<Node>());
        node.set_meta(GENERATED, &true.to_variant());
        node.set("use_nav_grid", &use_nav_grid.to_variant());
        grid.add_child(&node);
        if is_present(id) {
            node.set("global_position", &P::Space::from_core(place).to_variant());
            points.push(id);
        } else if node.is_instance_valid() {
            node.queue_free();
        }
    }
    points.into_iter().filter_map(arguments::live).collect()
}

fn places_on<P: CoverPoint>(
    nav_grid: &Variant,
    spacing: f64,
) -> Result<(InstanceId, Vec<Vec3>), String> {
    let grid = arguments::node_in_tree::<Spatial<P>>("nav_grid", nav_grid)?.upcast::<Node>();
    let map = level::nav_map_of(&grid).ok_or_else(|| {
        let name = report::describe(&grid);
        format!("{name} is no baked nav grid. Pass one, after its baked signal.")
    })?;
    if !(0.0..=MAX_DISTANCE).contains(&spacing) {
        return Err(format!(
            "spacing cannot be {spacing:?}. Use a number from 0 to {MAX_DISTANCE}."
        ));
    }
    let radius = P::Space::BODY_RADIUS;
    let spacing = if spacing > 0.0 {
        spacing as f32
    } else {
        5.0 * radius
    };
    let places = cover::beside_walls(&map, radius, spacing);
    if places.len() > MAX_GENERATED {
        return Err(format!(
            "that makes more than {MAX_GENERATED} points. Use a wider spacing."
        ));
    }
    Ok((grid.instance_id(), places))
}

pub fn claim<P: CoverPoint>(mut this: Gd<P>, agent: &Variant, threat: &Variant) -> bool {
    let checked = || {
        check_in_tree(&this)?;
        let agent = arguments::node_in_tree::<Spatial<P>>("agent", agent)?;
        Ok((agent.instance_id(), read_threat::<P>(threat)?))
    };
    let Some((agent, threat)) = reported(&this, checked()) else {
        return false;
    };
    if !is_free_for(&this, agent) {
        return false;
    }
    let former = claimed_by::<P>(agent);
    if former.as_ref() == Some(&this) {
        this.bind_mut()
            .claim_mut()
            .iter_mut()
            .for_each(|claim| claim.threat = threat);
        return true;
    }
    let (exposed, until_look) = (false, 0.0);
    *this.bind_mut().claim_mut() = Some(Claim {
        agent,
        threat,
        exposed,
        until_look,
    });
    roster::set::<Claimed<P>>(this.instance_id(), true);
    if let Some(former) = former {
        release(former);
    }
    true
}

/// Ends the claim on `this`, if it is that of `agent`.
pub fn release_for<P: CoverPoint>(this: Gd<P>, agent: &Variant) {
    let agent = reported(&this, arguments::node_id("agent", agent)).flatten();
    if agent.is_some() && agent == occupant(&this) {
        release(this);
    }
}

pub fn release<P: CoverPoint>(mut this: Gd<P>) {
    let claim = this.bind_mut().claim_mut().take();
    if let Some(claim) = claim {
        roster::set::<Claimed<P>>(this.instance_id(), false);
        emit(this.instance_id(), "released", &[node_or_null(claim.agent)]);
    }
}

pub fn claimed_by<P: CoverPoint>(agent: InstanceId) -> Option<Gd<P>> {
    roster::each::<Claimed<P>, P>().find(|point| occupant(point) == Some(agent))
}

/// The agent with the claim. One that is gone counts as none, even before the next tick.
pub fn occupant<P: CoverPoint>(this: &Gd<P>) -> Option<InstanceId> {
    claim_of(this)
        .map(|claim| claim.agent)
        .filter(|&agent| is_present(agent))
}

pub fn is_exposed<P: CoverPoint>(this: &Gd<P>) -> bool {
    claim_of(this).is_some_and(|claim| claim.exposed)
}

pub fn is_hidden_from<P: CoverPoint>(this: &Gd<P>, threat: &Variant) -> bool {
    let threat = check_in_tree(this).and_then(|()| read_threat::<P>(threat));
    reported(this, threat).is_some_and(|threat| hides(this, threat, occupant(this)))
}

pub fn tick_all<P: CoverPoint>(delta: f64) {
    for mut point in roster::each::<Claimed<P>, P>().filter(roster::is_running) {
        let Some(mut claim) = claim_of(&point) else {
            continue;
        };
        if !is_present(claim.agent) {
            release(point);
            continue;
        }
        let was_exposed = claim.exposed;
        claim.until_look -= delta;
        if claim.until_look <= 0.0 {
            claim.until_look = WATCH_INTERVAL;
            claim.exposed = !hides(&point, claim.threat, Some(claim.agent));
        }
        *point.bind_mut().claim_mut() = Some(claim);
        if claim.exposed && !was_exposed {
            emit(point.instance_id(), "exposed", &[node_or_null(claim.agent)]);
        }
    }
}

fn claim_of<P: CoverPoint>(point: &Gd<P>) -> Option<Claim> {
    *point.clone().bind_mut().claim_mut()
}

fn is_free_for<P: CoverPoint>(point: &Gd<P>, agent: InstanceId) -> bool {
    let enabled = point.bind().settings().enabled;
    enabled && is_present(point.instance_id()) && occupant(point).is_none_or(|id| id == agent)
}

fn hides<P: CoverPoint>(point: &Gd<P>, threat: Threat, agent: Option<InstanceId>) -> bool {
    let mut bodies: Vec<Gd<Node>> = agent.and_then(arguments::live).into_iter().collect();
    let eye = match threat {
        Threat::Place(place) => place,
        Threat::Node(id) => match arguments::live::<Spatial<P>>(id).filter(|_| is_present(id)) {
            Some(node) => {
                bodies.push(node.clone().upcast());
                P::Space::position(&node)
            }
            // A threat that is gone sees nobody.
            None => return true,
        },
    };
    let (settings, spatial) = (point.bind().settings(), P::spatial(point));
    let up = Vec3::Y * settings.height;
    let (eye, place) = (eye + up, P::Space::position(&spatial) + up);
    let mut parts = cover::outline(place, settings.agent_radius, eye).into_iter();
    if settings.use_nav_grid {
        let map = ground::nav_map_under(&spatial.upcast());
        return map.is_some_and(|map| parts.all(|part| !map.has_line_of_sight(eye, part)));
    }
    let mask = settings.occlusion_mask;
    parts.all(|part| ground::is_blocked::<P::Space>(&spatial, [eye, part], mask, &bodies))
}

fn read_threat<P: CoverPoint>(threat: &Variant) -> Result<Threat, String> {
    let Ok(place) = threat.try_to::<<P::Space as Space>::Vector>() else {
        let node = arguments::node_in_tree::<Spatial<P>>("threat", threat)?;
        return Ok(Threat::Node(node.instance_id()));
    };
    Some(P::Space::to_core(place))
        .filter(|place| place.is_finite())
        .map(Threat::Place)
        .ok_or_else(|| format!("threat cannot be {place}. Pass a node or a finite position."))
}

fn check_in_tree<P: CoverPoint>(point: &Gd<P>) -> Result<(), String> {
    arguments::node_in_tree::<Node>("The point", &point.to_variant()).map(drop)
}
