//! The members of `WitsSmartObject2D` and `WitsSmartObject3D`.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Weak;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::tactics::slots::Slots;

use crate::scene::{
    Base, Class, Declaration, Dimension, Link, List, Place, Placed, Result, check, rule,
};
use crate::tactics::{MAX_SECONDS, end_claims_on_exit, may_hold, node_array};

#[derive(Default)]
pub struct SmartObject<D> {
    pub(super) base: Base,
    pub(super) enabled: Cell<bool>,
    pub(super) tags: RefCell<PackedStringArray>,
    pub(super) slots: Cell<i64>,
    pub(super) use_time: Cell<f64>,
    pub(super) cooldown: Cell<f64>,
    pub(super) score: Cell<f64>,
    pub(super) claims: RefCell<Slots<InstanceId>>,
    /// Whether it is among those that are ticked.
    pub(super) is_busy: Cell<bool>,
    /// The users whose tasks wait to hear that their use took effect.
    pub(super) watchers: RefCell<Vec<(InstanceId, Weak<Cell<bool>>)>>,
    place: Place,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Class for SmartObject<D> {
    const NAME: &str = ["WitsSmartObject2D", "WitsSmartObject3D"][D::IS_3D as usize];
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "Something that agents can find and use: a lever, a barrel, a bed.\n\
             The object carries what using it does, so a new kind needs no change to any enemy. \
             Connect [signal used], or attach a script with `func _use(user)`. A script may also \
             define `func _score_for(user) -> float` to say how good a choice it is right now.\n\
             An enemy calls [method find_best] and [method claim], walks to \
             [method get_slot_position], and calls [method use]. Marker children are the slots' \
             places.",
        );
        Self::declare_settings(class);
        Self::declare_methods(class);

        class.help("`user` began to use the object.");
        class.signal::<(Link<Node>,)>("use_started(user)");
        class.help("A use lasted [member use_time] and takes effect. [signal released] follows.");
        class.signal::<(Link<Node>,)>("used(user)");
        class.help(
            "A claim ended: by a finished use, by a call, or because the user or the object was \
             disabled or left the tree. `user` is null if it was freed.",
        );
        class.signal::<(Link<Node>,)>("released(user)");
    }

    fn on_enter_tree(&self) {
        end_claims_on_exit(&self.base);
        self.wake();
    }

    fn on_notification(&self, what: NodeNotification) {
        Place::notice(self, what);
        if what == NodeNotification::CHILD_ORDER_CHANGED {
            self.base.refresh_editor();
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (slots, markers, suffix) = (self.slots.get(), self.markers().len(), D::SUFFIX);
        let warning = format!(
            "It has {slots} slots but {markers} Marker{suffix} children, so users would share a \
             place. Add one for each slot."
        );
        Vec::from_iter((slots as usize > markers.max(1)).then_some(warning))
    }
}

impl<D: Dimension> Placed for SmartObject<D> {
    fn place(&self) -> &Place {
        &self.place
    }
}

impl<D: Dimension> SmartObject<D> {
    fn declare_settings(class: &mut Declaration<Self>) {
        class.help("Whether the object can be found, claimed and used. A running use goes on.");
        class.setting("enabled", |it| &it.enabled, rule::enabled());

        class.help("Words by which agents look for it, such as `weapon` or `heal`.");
        class.setting("tags", |it| &it.tags, rule::any());

        class.help("How many agents can claim it at once. Lowering it ends no claim.");
        let slots = rule::count(1, 1..=256).slider("1,16,1,or_greater");
        class.setting("slots", |it| &it.slots, slots);

        class.help("Seconds from [method use] until the use takes effect.");
        let time = rule::number(1.0, 0.0..=MAX_SECONDS).slider("0,10,0.01,or_greater,suffix:s");
        class.setting("use_time", |it| &it.use_time, time);

        class.help("Seconds after a finished use in which it can be neither claimed nor used.");
        let time = rule::number(0.0, 0.0..=MAX_SECONDS).slider("0,60,0.01,or_greater,suffix:s");
        class.setting("cooldown", |it| &it.cooldown, time);

        class.help(
            "How good a choice it is for [method find_best], unless its script has `_score_for`. \
             At 0 it is never chosen.",
        );
        let score = rule::number(1.0, check::ZERO_OR_MORE).slider("0,10,0.01,or_greater");
        class.setting("score", |it| &it.score, score);
    }

    fn declare_methods(class: &mut Declaration<Self>) {
        class.help(
            "The objects with `tag` (any, when empty) within a straight `max_distance` that the \
             node `user` can claim or has claimed, nearest first.",
        );
        class.static_method(
            r#"find_all(user, tag = "", max_distance = inf)"#,
            |user: Variant, tag: GString, max_distance: f64| -> Result<_> {
                Ok(List::of(&Self::find_all(&user, &tag, max_distance)?))
            },
        );

        class.help(
            "Of [method find_all], the one with the highest score above 0, or null. Ties go to the \
             nearest.",
        );
        class.static_method(
            r#"find_best(user, tag = "", max_distance = inf)"#,
            Self::find_best,
        );

        class.help(
            "Reserves the nearest free slot for the node `user`. Returns whether it has one.",
        );
        class.method("claim(user)", |it: &Self, user: Variant| {
            it.take_slot(&user).map(|user| user.is_some())
        });

        class.help(
            "Starts a use by the node `user`, wherever it stands, and claims a slot if need be. \
             Returns whether it is using the object.",
        );
        class.method("use(user)", Self::begin_use);

        class.help(
            "Ends the claim of the node `user`. An unfinished use has no effect and no cooldown.",
        );
        class.method("release(user)", Self::about(Self::release));

        class.help("Whether it is enabled, has a free slot and is not cooling down.");
        class.method("is_available()", Self::is_available);

        class.help("Whether the node `user` has a slot.");
        class.method("is_claimed_by(user)", Self::about(Self::is_claimed_by));

        class.help("The agents that have a slot.");
        class.method("get_users()", |it: &Self| {
            let users = it.claims.borrow().users().into_iter();
            node_array(users.filter(|&user| may_hold(user, &it.base)))
        });

        class.help("Where the node `user` should stand, in global coordinates. It needs a claim.");
        class.method("get_slot_position(user)", Self::slot_position);

        class.help("How far the use by the node `user` has come, from 0 to 1.");
        class.method("get_use_progress(user)", Self::about(Self::use_progress));

        class.help("Seconds until the cooldown ends.");
        class.method("get_cooldown_left()", |it: &Self| {
            it.claims.borrow().cooldown_left()
        });

        class.method("_end_claims()", Self::release_all);
    }

    /// A method about one user, who may have been freed.
    fn about<R: Default>(ask: fn(&Self, InstanceId) -> R) -> impl Fn(&Self, Variant) -> Result<R> {
        move |object, user| {
            let id = check::node_to_find("user", &user)?;
            Ok(id.map(|id| ask(object, id)).unwrap_or_default())
        }
    }
}
