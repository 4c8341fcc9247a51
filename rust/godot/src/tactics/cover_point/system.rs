//! Finding cover, claiming it and watching it.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::tactics::claims::Claims;
use wits_core::tactics::cover;

use super::CoverPoint;
use super::threat::{Eyes, Threat};
use crate::movement::Mover;
use crate::scene::{
    self, Activity, Dimension, Link, Nearby, Physics, Ray, Result, World, agent, check,
};
use crate::tactics::{is_on_offer, may_hold};
use crate::{engine, nav};

#[derive(Default)]
struct AllClaims<D>(RefCell<Claims<InstanceId, Threat>>, PhantomData<D>);

fn with_claims<D: Dimension, R>(work: impl FnOnce(&mut Claims<InstanceId, Threat>) -> R) -> R {
    work(&mut engine::global::<AllClaims<D>>().0.borrow_mut())
}

pub fn tick<D: Dimension>(delta: f64) {
    for id in with_claims::<D, _>(|claims| claims.points()) {
        match scene::instance::<CoverPoint<D>>(id) {
            Some(point) => point.tick(delta),
            None => drop(with_claims::<D, _>(|claims| claims.release(id))),
        }
    }
}

impl<D: Dimension> CoverPoint<D> {
    /// The `eye_height` of a threat that looks from its own sight sensor.
    pub const OWN_EYES: f64 = super::threat::OWN_EYES;

    pub fn find(
        agent: Variant,
        threat: Variant,
        within: f64,
        eye_height: f64,
    ) -> Result<Link<Self>> {
        let agent = check::node_in_tree::<D::Node>("agent", &agent)?;
        let threat = Threat::read::<D>(&threat, eye_height)?;
        let within = check::number("max_distance", within, check::ZERO_TO_INF)? as f32;
        let Some(world) = World::of::<D>(&agent) else {
            return Ok(Link::default());
        };
        let (id, from, activity) = (
            agent.instance_id(),
            D::position(&agent),
            Activity::of(&agent),
        );
        let agent = agent.upcast();
        let own_ground = agent::part_of::<Mover<D>>(&agent).and_then(|_| nav::ground_of(&agent));
        let Some(points) = Nearby::<Self>::of::<D>(world) else {
            return Ok(Link::default());
        };
        let (eyes, mut outcome) = (threat.eyes::<D>(), Ok(()));
        let nearest = cover::nearest(points.nearest_first(from), within, |point| {
            if !activity.may_hold_from(point.base.activity()) || !point.is_free_for(id) {
                return None;
            }
            let (hides, place) = (point.hides(eyes, Some(id)), point.base.position::<D>());
            let radius = point.agent_radius.get() as f32;
            let hides = hides.map_err(|mistake| outcome = Err(mistake)).ok()?;
            hides.then(|| match &own_ground {
                Some(ground) => ground.walking_distance(from, place),
                None => nav::walking_distance::<D>(world, from, place, radius),
            })?
        });
        outcome.map(|()| Link::to(nearest.map(|point| &**point)))
    }

    pub fn claim(&self, agent: Variant, threat: Variant, eye_height: f64) -> Result<bool> {
        check::in_tree("the point", self.base.is_in_tree())?;
        let agent = check::node_in_tree::<D::Node>("agent", &agent)?.instance_id();
        let threat = Threat::read::<D>(&threat, eye_height)?;
        if !may_hold(agent, &self.base) || !self.is_free_for(agent) {
            return Ok(false);
        }
        let ended = with_claims::<D, _>(|claims| claims.claim(self.base.id(), agent, threat));
        for (point, agent) in ended {
            engine::emit(point, "released", &[scene::node_or_null(agent)]);
        }
        Ok(true)
    }

    pub(super) fn release_for(&self, agent: Variant) -> Result {
        let agent = check::node_to_find("agent", &agent)?;
        if agent.is_some() && agent == self.occupant() {
            self.release();
        }
        Ok(())
    }

    pub fn release(&self) {
        if let Some(agent) = with_claims::<D, _>(|claims| claims.release(self.base.id())) {
            self.base.emit("released", &[scene::node_or_null(agent)]);
        }
    }

    pub(super) fn claimed_by(agent: InstanceId) -> Option<Rc<Self>> {
        let point = with_claims::<D, _>(|claims| claims.point_of(agent));
        scene::instance::<Self>(point?).filter(|point| point.occupant().is_some())
    }

    /// The agent with the claim. One that is gone counts as none, even before the next tick.
    pub fn occupant(&self) -> Option<InstanceId> {
        let claim = with_claims::<D, _>(|claims| claims.on(self.base.id()))?;
        may_hold(claim.agent, &self.base).then_some(claim.agent)
    }

    /// The agent with the claim, even if that is leaving the game.
    pub fn holder(&self) -> Option<InstanceId> {
        Some(with_claims::<D, _>(|claims| claims.on(self.base.id()))?.agent)
    }

    pub fn is_exposed(&self) -> bool {
        let claim = with_claims::<D, _>(|claims| claims.on(self.base.id()));
        claim.is_some_and(|claim| claim.is_exposed)
    }

    pub(super) fn is_hidden_from(&self, threat: Variant, eye_height: f64) -> Result<bool> {
        check::in_tree("the point", self.base.is_in_tree())?;
        let threat = Threat::read::<D>(&threat, eye_height)?;
        self.hides(threat.eyes::<D>(), self.occupant())
    }

    fn tick(&self, delta: f64) {
        let id = self.base.id();
        let Some(claim) = with_claims::<D, _>(|claims| claims.on(id)) else {
            return;
        };
        if !may_hold(claim.agent, &self.base) {
            return self.release();
        }
        if self.base.is_running() && with_claims::<D, _>(|claims| claims.is_look_due(id, delta)) {
            let hides = self.hides(claim.threat.eyes::<D>(), Some(claim.agent)) != Ok(false);
            if with_claims::<D, _>(|claims| claims.record_look(id, hides)) {
                self.base
                    .emit("exposed", &[scene::node_or_null(claim.agent)]);
            }
        }
    }

    fn is_free_for(&self, agent: InstanceId) -> bool {
        self.enabled.get()
            && is_on_offer(&self.base)
            && self.occupant().is_none_or(|id| id == agent)
    }

    fn hides(&self, eyes: Option<Eyes>, agent: Option<InstanceId>) -> Result<bool> {
        // A threat that is gone sees nobody.
        let Some(eyes) = eyes else { return Ok(true) };
        let (world, height) = (self.base.world::<D>(), self.height.get() as f32);
        let (up, enemy) = (Vec3::Y * height, eyes.node);
        let (eye, place) = (eyes.position(height), self.base.position::<D>());
        let mut parts = cover::outline(place + up, self.agent_radius.get() as f32, eye).into_iter();
        if self.use_nav_grid.get() {
            let map = world.and_then(|world| nav::grid_under::<D>(world, place)?.map());
            return Ok(
                map.is_some_and(|map| parts.all(|part| !map.has_line_of_sight_in_world(eye, part)))
            );
        }
        // Characters walk away, so they hide nobody.
        let walks = |collider: Gd<Node>| {
            let id = collider.instance_id();
            let mut both = agent.into_iter().chain(enemy);
            D::is_class(&collider, "CharacterBody")
                || both.any(|body| body == id || engine::is_ancestor_of(body, id))
        };
        let mut physics = Physics::<D>::of(world)?;
        let mut ray = Ray::new(self.occlusion_mask.get(), None);
        Ok(parts.all(|part| {
            let passes = |_: &mut _, _: &mut _, met| scene::node_with(met).is_some_and(&walks);
            let is_line = eye.is_finite() && part.is_finite() && eye != part;
            is_line && ray.trace(&mut physics, [eye, part], passes).is_some()
        }))
    }
}
