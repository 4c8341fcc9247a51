//! What a smart object does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;

use super::SmartObject;
use crate::engine;
use crate::scene::{
    self, Activity, Dimension, Link, Nearby, Result, World, check, node_or_null, report,
};
use crate::tactics::{is_on_offer, may_hold};

/// The objects that have a claim or a cooldown. The others cost nothing on a tick.
#[derive(Default)]
struct Busy<D>(RefCell<Vec<Rc<SmartObject<D>>>>);

pub fn tick<D: Dimension>(delta: f64) {
    let busy = engine::global::<Busy<D>>();
    let objects = busy.0.borrow().clone();
    for object in objects {
        match object.base.activity() {
            Activity::Running => object.tick(delta),
            Activity::Paused => {}
            Activity::Absent => object.release_all(),
        }
    }
    busy.0.borrow_mut().retain(|object| {
        (object.is_busy).set(object.base.is_in_tree() && !object.claims.borrow().is_idle());
        object.is_busy.get()
    });
}

impl<D: Dimension> SmartObject<D> {
    /// The objects that `user` could claim or has claimed, nearest first.
    pub(super) fn find_all(user: &Variant, tag: &GString, within: f64) -> Result<Vec<Rc<Self>>> {
        let user = check::node_in_tree::<D::Node>("user", user)?;
        let within = check::number("max_distance", within, check::ZERO_TO_INF)? as f32;
        let (from, activity) = (D::position(&user), Activity::of(&user));
        let Some(objects) = World::of::<D>(&user).and_then(Nearby::<Self>::of::<D>) else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        // The index compares squares, which round differently.
        objects.within(from, within * 1.001, |at, position| {
            let (object, distance) = (&objects.nodes()[at], from.distance(position));
            let fits = distance <= within
                && (tag.is_empty() || object.tags.borrow().as_slice().contains(tag))
                && activity.may_hold_from(object.base.activity())
                && (object.is_claimed_by(user.instance_id()) || object.is_available());
            found.extend(fits.then_some((distance, at)));
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(Vec::from_iter(
            found.iter().map(|&(_, at)| objects.nodes()[at].clone()),
        ))
    }

    /// Has it ticked for as long as it has a claim or a cooldown.
    pub(super) fn wake(&self) {
        if !self.claims.borrow().is_idle() && !self.is_busy.replace(true) {
            let own = scene::instance(self.base.id());
            engine::global::<Busy<D>>().0.borrow_mut().extend(own);
        }
    }

    pub(super) fn find_best(user: Variant, tag: GString, within: f64) -> Result<Link<Self>> {
        Self::find_best_where(user, tag, within, |_| true)
    }

    /// `accepts` is asked only about one that would be the best so far. Runs scripts.
    pub fn find_best_where(
        user: Variant,
        tag: GString,
        within: f64,
        accepts: impl Fn(&Self) -> bool,
    ) -> Result<Link<Self>> {
        let mut best = (0.0, None);
        for object in Self::find_all(&user, &tag, within)? {
            // Scoring runs scripts, which may free anything.
            if object.base.is_in_tree() && user.booleanize() {
                let score = object.score_for(&user);
                if score > best.0 && is_on_offer(&object.base) && accepts(&object) {
                    best = (score, Some(object));
                }
            }
        }
        Ok(Link::to(best.1.as_deref()))
    }

    /// The id of `user`, if it now has a slot.
    pub fn take_slot(&self, user: &Variant) -> Result<Option<InstanceId>> {
        check::in_tree("the object", self.base.is_in_tree())?;
        let user = check::node_in_tree::<D::Node>("user", user)?;
        let (id, from) = (user.instance_id(), D::position(&user));
        if !may_hold(id, &self.base) {
            return Ok(None);
        }
        if self.is_available() {
            let (count, place) = (self.slots.get() as usize, self.slot_places());
            (self.claims.borrow_mut()).claim(id, count, |slot| from.distance(place(slot)));
            self.wake();
        }
        Ok(self.is_claimed_by(id).then_some(id))
    }

    pub fn begin_use(&self, user: Variant) -> Result<bool> {
        let Some(user) = self.take_slot(&user)? else {
            return Ok(false);
        };
        if self.claims.borrow().seconds_in_use(user).is_some() {
            return Ok(true);
        }
        let began = self.enabled.get() && self.claims.borrow_mut().begin_use(user);
        if began {
            self.base.emit("use_started", &[node_or_null(user)]);
        }
        Ok(began)
    }

    pub fn release(&self, user: InstanceId) {
        if self.claims.borrow_mut().release(user) {
            self.base.emit("released", &[node_or_null(user)]);
        }
    }

    /// A flag that is set when the use by `user` takes effect. It outlasts an object that this frees.
    pub fn watch_use(&self, user: InstanceId) -> Rc<Cell<bool>> {
        let (flag, mut watchers) = (Rc::default(), self.watchers.borrow_mut());
        watchers.retain(|(_, flag)| flag.strong_count() > 0);
        watchers.push((user, Rc::downgrade(&flag)));
        flag
    }

    pub fn seconds_in_use(&self, user: InstanceId) -> Option<f64> {
        self.claims.borrow().seconds_in_use(user)
    }

    /// For a use that was under way when the game was saved.
    pub fn skip_use_time(&self, user: InstanceId, seconds: f64) {
        self.claims.borrow_mut().skip_time(user, seconds);
    }

    /// The global places of its slots.
    pub fn places(&self) -> Vec<Vec3> {
        (0..self.slots.get() as usize)
            .map(self.slot_places())
            .collect()
    }

    pub(super) fn release_all(&self) {
        let users = self.claims.borrow().users();
        users.into_iter().for_each(|user| self.release(user));
    }

    pub(super) fn is_available(&self) -> bool {
        self.enabled.get()
            && self.claims.borrow().is_available(self.slots.get() as usize)
            && is_on_offer(&self.base)
    }

    pub fn is_claimed_by(&self, user: InstanceId) -> bool {
        self.claims.borrow().slot_of(user).is_some()
    }

    pub(super) fn use_progress(&self, user: InstanceId) -> f64 {
        let seconds = self.claims.borrow().seconds_in_use(user);
        // `min` also turns the NaN of a use that takes no time into 1.
        seconds.map_or(0.0, |seconds| (seconds / self.use_time.get()).min(1.0))
    }

    pub fn slot_position(&self, user: Variant) -> Result<D::Vector> {
        check::in_tree("the object", self.base.is_in_tree())?;
        let user = check::object::<Node>("user", &user)?;
        let slot = self.claims.borrow().slot_of(user.instance_id());
        let refusal = || format!("{} has no slot. Call claim first.", report::path_of(&user));
        Ok(D::from_core(self.slot_places()(slot.ok_or_else(refusal)?)))
    }

    pub(super) fn markers(&self) -> Vec<Gd<Node>> {
        let children = self.base.node().map(|node| node.get_children());
        let children = children.unwrap_or_default();
        let is_marker = |child: &Gd<Node>| D::is_class(child, "Marker");
        children.iter_shared().filter(is_marker).collect()
    }

    fn tick(&self, delta: f64) {
        self.claims.borrow_mut().pass_time(delta);
        let users = self.claims.borrow().users();
        for user in users {
            let (use_time, cooldown) = (self.use_time.get(), self.cooldown.get());
            if !may_hold(user, &self.base) {
                self.release(user);
            } else if self.claims.borrow_mut().finish(user, use_time, cooldown) {
                let watchers = self.watchers.borrow().clone().into_iter();
                let flags = watchers
                    .filter(|it| it.0 == user)
                    .filter_map(|it| it.1.upgrade());
                flags.for_each(|flag| flag.set(true));
                self.call_script("_use", node_or_null(user));
                self.base.emit("used", &[node_or_null(user)]);
                // A handler that claims again must not hear that its new claim ended.
                if !self.is_claimed_by(user) {
                    self.base.emit("released", &[node_or_null(user)]);
                }
            }
        }
    }

    fn position(&self) -> Vec3 {
        self.base.position::<D>()
    }

    /// The place of each slot: its marker's, else the object's own.
    fn slot_places(&self) -> impl Fn(usize) -> Vec3 + use<D> {
        let places: Vec<_> = self
            .markers()
            .iter()
            .filter_map(scene::position_of)
            .collect();
        let own = self.position();
        move |slot| places.get(slot).copied().unwrap_or(own)
    }

    fn score_for(&self, user: &Variant) -> f64 {
        let Some(answer) = self.call_script("_score_for", user.clone()) else {
            return self.score.get();
        };
        let score = answer
            .try_to_relaxed::<f64>()
            .ok()
            .filter(|it| !it.is_nan());
        let score = score.ok_or_else(|| format!("_score_for returned {answer}. Return a number."));
        self.base.or_report(score).unwrap_or(0.0)
    }

    /// The answer of the script's `method`, or `None` when it has none.
    fn call_script(&self, method: &str, user: Variant) -> Option<Variant> {
        let (id, name) = (self.base.id(), StringName::from(method));
        let answer = engine::has_script_method(id, &name);
        let answer = answer.then(|| engine::call_script(id, &name, &[&user]))?;
        let fix = "Declare it with one parameter that fits the user.";
        self.base
            .or_report(answer.ok_or_else(|| format!("cannot call {method}. {fix}")))
    }
}
