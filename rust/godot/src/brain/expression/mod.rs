//! Expressions, ready to read a machine's values and the scene.

mod batch;
mod game;
mod influence;
mod parts;
mod problems;
mod sight;
mod value;
mod world;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::{Rc, Weak};

pub use wits_core::brain::expression::{Effect, Expression, Mistake, Usage, Value};

pub use game::{Game, Reader, holds};
pub use influence::members_of;
pub use parts::{SensorView, front_of, set_sensor_reader, sight_sensor_of};
pub use problems::{AgentReads, missing_properties, unknown_state};
pub use value::to_variant;
pub use world::{Place, Surroundings};

use crate::engine;

/// A crowd shares one parsed text, which then stays in the processor's cache.
struct Parsed<K, T>(RefCell<HashMap<K, Weak<T>>>);

impl<K, T> Default for Parsed<K, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// A blank text is no expression at all.
pub fn parse(text: &str, usage: Usage) -> Result<Option<Rc<Expression>>, Mistake> {
    shared(text, usage, || Expression::parse(text, usage))
}

pub fn parse_effect(text: &str) -> Result<Option<Rc<Effect>>, Mistake> {
    shared(text, (), || Effect::parse(text))
}

fn shared<K: Hash + Eq + 'static, T: 'static>(
    text: &str,
    kind: K,
    parse: impl FnOnce() -> Result<Option<T>, Mistake>,
) -> Result<Option<Rc<T>>, Mistake> {
    if text.is_empty() {
        return Ok(None);
    }
    let (parsed, key) = (engine::global::<Parsed<_, T>>(), (text.to_owned(), kind));
    let mut parsed = parsed.0.borrow_mut();
    if let Some(known) = parsed.get(&key).and_then(Weak::upgrade) {
        return Ok(Some(known));
    }
    let Some(new) = parse()?.map(Rc::new) else {
        return Ok(None);
    };
    if parsed.len() == parsed.capacity() {
        parsed.retain(|_, known| known.strong_count() > 0);
    }
    parsed.insert(key, Rc::downgrade(&new));
    Ok(Some(new))
}
