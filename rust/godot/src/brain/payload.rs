//! Values that a machine holds for the game.

use std::cell::RefCell;
use std::rc::Rc;

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

thread_local! {
    static SPENT: RefCell<Vec<Variant>> = const { RefCell::new(Vec::new()) };
}

/// Dropping the last reference to an object runs its script, which may call the machine that is
/// dropping it. So a payload's value is let go later, by [`drop_spent`].
#[derive(Clone, Default)]
pub struct Payload(Option<Rc<Held>>);

struct Held(Variant);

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
        if godot::init::is_main_thread() {
            let value = std::mem::take(&mut self.0);
            SPENT.with_borrow_mut(|spent| spent.push(value));
        }
    }
}

pub fn drop_spent() {
    drop(SPENT.take());
}

/// A `Variant` parameter that may be left out. gdext allows no default for a plain `Variant`.
#[derive(Clone, Debug, Default)]
pub struct Optional(pub Variant);

impl GodotConvert for Optional {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Optional {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Optional {
    fn try_from_godot(via: Variant) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

// SAFETY: the only default that is ever registered is null, which no callee can change.
unsafe impl GodotImmutable for Optional {}
