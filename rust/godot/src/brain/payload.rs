//! Values that a machine holds for the game, and letting go of them.
//!
//! Dropping the last reference to an object runs its script, which may call the machine that is
//! dropping it.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;

use crate::engine;

/// A value that may be dropped at any time, because [`drop_spent`] lets go of it later.
#[derive(Clone, Default)]
pub struct Payload(Option<Rc<Held>>);

struct Held(Variant);

/// Other threads must not run the scripts of the main thread's values.
#[derive(Default)]
struct Spent {
    on_main_thread: RefCell<Vec<Variant>>,
    elsewhere: RefCell<Vec<Variant>>,
}

impl Payload {
    pub fn new(value: Variant) -> Self {
        Self((!value.is_nil()).then(|| Rc::new(Held(value))))
    }

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn value(&self) -> Variant {
        let held = self.0.as_ref().map(|held| held.0.clone());
        held.unwrap_or_default()
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        drop_later(std::mem::take(&mut self.0));
    }
}

/// Runs scripts.
#[inline]
pub fn drop_now(value: Option<Variant>) {
    if let Some(value) = value.filter(may_hold_script) {
        engine::drop_values(vec![value]);
    }
}

pub fn drop_later(value: Variant) {
    if may_hold_script(&value) {
        let spent = engine::global::<Spent>();
        match engine::is_main_thread() {
            true => spent.on_main_thread.borrow_mut().push(value),
            false => spent.elsewhere.borrow_mut().push(value),
        }
    }
}

/// Runs scripts.
pub fn drop_spent() {
    let spent = engine::global::<Spent>();
    let mut values = spent.elsewhere.take();
    if engine::is_main_thread() {
        values.extend(spent.on_main_thread.take());
    }
    engine::drop_values(values);
}

#[inline]
fn may_hold_script(value: &Variant) -> bool {
    use VariantType as Type;
    matches!(
        value.get_type(),
        Type::OBJECT | Type::CALLABLE | Type::DICTIONARY | Type::ARRAY
    )
}
