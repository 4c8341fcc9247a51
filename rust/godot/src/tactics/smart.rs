//! What a smart object does, in 2D and 3D alike.

use glam::Vec3;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use wits_core::tactics::slots::Slots;

use super::ground::Ground;
use super::{
    checked_max_distance, emit, is_present, node_or_null, reported, reported_by_class, roster,
};
use crate::space::Space;
use crate::{arguments, report};

pub trait SmartObject:
    GodotClass + Bounds<Declarer = bounds::DeclUser> + Inherits<Node> + Inherits<Object>
{
    type Space: Ground;
    const MARKER_CLASS: &str;

    fn spatial(this: &Gd<Self>) -> Gd<Spatial<Self>>;
    fn settings(&self) -> Settings;
    fn has_tag(&self, tag: &GString) -> bool;
    fn claims(&self) -> &Slots<InstanceId>;
    fn claims_mut(&mut self) -> &mut Slots<InstanceId>;
}

type Spatial<O> = <<O as SmartObject>::Space as Space>::Node;

#[derive(Clone, Copy)]
pub struct Settings {
    pub enabled: bool,
    pub slots: usize,
    pub use_time: f64,
    pub cooldown: f64,
    pub score: f64,
}

/// The objects that `user` could claim or has claimed, nearest first.
pub fn find_all<O: SmartObject>(user: &Variant, tag: &GString, max_distance: f64) -> Vec<Gd<O>> {
    let checked = || {
        let user = arguments::node_in_tree::<Spatial<O>>("user", user)?;
        Ok((user, checked_max_distance(max_distance)?))
    };
    let Some((user, max_distance)) = reported_by_class::<O, _>(checked()) else {
        return Vec::new();
    };
    let (from, world) = (O::Space::position(&user), O::Space::world(&user));
    let found = roster::each::<O, O>().filter_map(|object| {
        let spatial = O::spatial(&object);
        let distance = from.distance(O::Space::position(&spatial));
        let holds = object.bind().claims().slot_of(user.instance_id()).is_some();
        let fits = distance <= max_distance
            && (tag.is_empty() || object.bind().has_tag(tag))
            && (holds || is_available(&object))
            && O::Space::world(&spatial) == world;
        fits.then_some((distance, object))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.into_iter().map(|(_, object)| object).collect()
}

pub fn find_best<O: SmartObject>(
    user: &Variant,
    tag: &GString,
    max_distance: f64,
) -> Option<Gd<O>> {
    let mut best = (0.0, None);
    for object in find_all::<O>(user, tag, max_distance) {
        let id = object.instance_id_unchecked();
        // Scoring runs scripts, which may free anything.
        if object.is_instance_valid() && user.booleanize() {
            let score = score_for(object, user);
            if score > best.0 && is_present(id) {
                best = (score, Some(id));
            }
        }
    }
    arguments::live(best.1?)
}

pub fn claim<O: SmartObject>(this: Gd<O>, user: &Variant) -> bool {
    take_slot(this, user).is_some()
}

pub fn begin_use<O: SmartObject>(mut this: Gd<O>, user: &Variant) -> bool {
    let Some(user) = take_slot(this.clone(), user) else {
        return false;
    };
    if this.bind().claims().seconds_in_use(user).is_some() {
        return true;
    }
    let began = this.bind().settings().enabled && this.bind_mut().claims_mut().begin_use(user);
    if began {
        emit(this.instance_id(), "use_started", &[node_or_null(user)]);
    }
    began
}

pub fn release<O: SmartObject>(mut this: Gd<O>, user: InstanceId) {
    let held = this.bind_mut().claims_mut().release(user);
    if held {
        emit(this.instance_id(), "released", &[node_or_null(user)]);
    }
}

pub fn release_all<O: SmartObject>(this: &Gd<O>) {
    let users = this.bind().claims().users();
    for user in users {
        if this.is_instance_valid() {
            release(this.clone(), user);
        }
    }
}

pub fn is_available<O: SmartObject>(this: &Gd<O>) -> bool {
    let settings = this.bind().settings();
    settings.enabled
        && is_present(this.instance_id())
        && this.bind().claims().is_available(settings.slots)
}

pub fn id_of<O: SmartObject>(this: &Gd<O>, user: &Variant) -> Option<InstanceId> {
    reported(this, arguments::node_id("user", user))?
}

pub fn use_progress<O: SmartObject>(this: &Gd<O>, user: &Variant) -> f64 {
    let seconds = id_of(this, user).and_then(|user| this.bind().claims().seconds_in_use(user));
    // `min` also turns the NaN of a use that takes no time into 1.
    seconds.map_or(0.0, |seconds| {
        (seconds / this.bind().settings().use_time).min(1.0)
    })
}

pub fn slot_position<O: SmartObject>(this: &Gd<O>, user: &Variant) -> Vec3 {
    let slot = || {
        check_in_tree(this)?;
        let user = arguments::object::<Node>("user", user)?;
        let slot = this.bind().claims().slot_of(user.instance_id());
        slot.ok_or_else(|| format!("{} has no slot. Call claim first.", report::path_of(&user)))
    };
    reported(this, slot()).map_or(Vec3::ZERO, |slot| slot_places(this)(slot))
}

pub fn markers<O: SmartObject>(object: &Node) -> Vec<Gd<Spatial<O>>> {
    let children = object.get_children();
    let markers = children
        .iter_shared()
        .filter(|child| child.is_class(O::MARKER_CLASS));
    markers
        .filter_map(|marker| arguments::live(marker.instance_id()))
        .collect()
}

pub fn tick_all<O: SmartObject>(delta: f64) {
    let busy = |object: &Gd<O>| !object.bind().claims().is_idle() && roster::is_running(object);
    for mut object in roster::each::<O, O>().filter(busy) {
        object.bind_mut().claims_mut().pass_time(delta);
        let users = object.bind().claims().users();
        for user in users {
            if object.is_instance_valid() {
                tick_user(object.clone(), user);
            }
        }
    }
}

fn tick_user<O: SmartObject>(mut this: Gd<O>, user: InstanceId) {
    if !is_present(user) {
        return release(this, user);
    }
    let Settings {
        use_time, cooldown, ..
    } = this.bind().settings();
    let finished = this
        .bind_mut()
        .claims_mut()
        .finish(user, use_time, cooldown);
    if !finished {
        return;
    }
    let id = this.instance_id();
    call_script(id, "_use", &node_or_null(user));
    emit(id, "used", &[node_or_null(user)]);
    // A handler that claims again must not hear that its new claim ended.
    if this.is_instance_valid() && this.bind().claims().slot_of(user).is_none() {
        emit(id, "released", &[node_or_null(user)]);
    }
}

fn take_slot<O: SmartObject>(mut this: Gd<O>, user: &Variant) -> Option<InstanceId> {
    let user =
        check_in_tree(&this).and_then(|()| arguments::node_in_tree::<Spatial<O>>("user", user));
    let user = reported(&this, user)?;
    let (id, from) = (user.instance_id(), O::Space::position(&user));
    if is_available(&this) {
        let (count, place) = (this.bind().settings().slots, slot_places(&this));
        let distance = |slot| from.distance(place(slot));
        this.bind_mut().claims_mut().claim(id, count, distance);
    }
    let slot = this.bind().claims().slot_of(id);
    slot.map(|_| id)
}

/// The place of each slot: its marker's, else the object's own.
fn slot_places<O: SmartObject>(this: &Gd<O>) -> impl Fn(usize) -> Vec3 + use<O> {
    let mut markers = markers::<O>(this.upcast_ref());
    markers.retain(|marker| marker.upcast_ref::<Node>().is_inside_tree());
    let places: Vec<_> = markers.iter().map(O::Space::position).collect();
    let own = O::Space::position(&O::spatial(this));
    move |slot| places.get(slot).copied().unwrap_or(own)
}

fn score_for<O: SmartObject>(object: Gd<O>, user: &Variant) -> f64 {
    let fixed = object.bind().settings().score;
    let Some(answer) = call_script(object.instance_id(), "_score_for", user) else {
        return fixed;
    };
    let score = answer
        .try_to_relaxed::<f64>()
        .ok()
        .filter(|score| !score.is_nan());
    score.unwrap_or_else(|| {
        report::error(
            &object,
            format!("_score_for returned {answer}. Return a number."),
        );
        0.0
    })
}

/// The answer of the script's `method`, or `None` when it has none.
fn call_script(object: InstanceId, method: &str, user: &Variant) -> Option<Variant> {
    let mut object =
        arguments::live::<Object>(object).filter(|object| object.has_method(method))?;
    let answer = object.try_call(method, std::slice::from_ref(user));
    let mistake =
        format!("cannot call {method}. Declare it with one parameter that fits the user.");
    reported(&object, answer.map_err(|_| mistake))
}

fn check_in_tree<O: SmartObject>(object: &Gd<O>) -> Result<(), String> {
    arguments::node_in_tree::<Node>("The object", &object.to_variant()).map(drop)
}
