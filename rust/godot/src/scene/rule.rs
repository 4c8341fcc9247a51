//! The rules of properties: each one's default, what its setter accepts, and its inspector control.

use std::ops::RangeInclusive;

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use super::link::Named;
use super::{Dimension, Link, Result, check};
use crate::engine::Value;

type Check<Given, Stored> = Box<dyn Fn(&str, Given) -> Result<Stored>>;

/// A property whose setter takes a `Given`, and which then holds a `Stored`.
pub struct Rule<Given, Stored> {
    pub(super) default: Option<Stored>,
    pub(super) check: Check<Given, Stored>,
    pub(super) hint: Option<(PropertyHint, String)>,
    pub(super) is_exported: bool,
    pub(super) getter: Option<&'static str>,
    pub(super) parameter: Option<&'static str>,
    pub(super) describe: Option<fn(&str) -> PropertyInfo>,
}

impl<Given: 'static, Stored: 'static> Rule<Given, Stored> {
    /// `check` gets the property's name and the value. The default is that of the type.
    pub fn new(check: impl Fn(&str, Given) -> Result<Stored> + 'static) -> Self {
        Self {
            default: None,
            check: Box::new(check),
            hint: None,
            is_exported: true,
            getter: None,
            parameter: None,
            describe: None,
        }
    }

    /// Every object gets a clone, so it must not be an array or a dictionary.
    pub fn default(mut self, value: Stored) -> Self {
        self.default = Some(value);
        self
    }

    pub fn hint(mut self, hint: PropertyHint, text: impl Into<String>) -> Self {
        self.hint = Some((hint, text.into()));
        self
    }

    /// `range` is as in `@export_range`, such as `0,1,0.01,or_greater,suffix:s`.
    pub fn slider(self, range: impl Into<String>) -> Self {
        self.hint(PropertyHint::RANGE, range)
    }

    /// Neither shown in the inspector nor saved.
    pub fn unexported(mut self) -> Self {
        self.is_exported = false;
        self
    }

    /// For a getter that is not called `get_NAME`.
    pub fn getter(mut self, name: &'static str) -> Self {
        self.getter = Some(name);
        self
    }

    /// For a setter whose parameter is not called `value`.
    pub fn parameter(mut self, name: &'static str) -> Self {
        self.parameter = Some(name);
        self
    }

    /// For a property of type `T` whose accessors deal in variants.
    pub fn shown_as<T: Value>(mut self) -> Self {
        self.describe = Some(T::describe);
        self
    }
}

/// Any value of the type.
pub fn any<T: 'static>() -> Rule<T, T> {
    Rule::new(|_, value| Ok(value))
}

/// Any value that passes `check`.
pub fn checked<T: 'static>(check: impl Fn(&str, &T) -> Result + 'static) -> Rule<T, T> {
    Rule::new(move |name, value| check(name, &value).map(|()| value))
}

pub fn flag(default: bool) -> Rule<bool, bool> {
    any().default(default)
}

/// The `enabled` of any class.
pub fn enabled() -> Rule<bool, bool> {
    flag(true).getter("is_enabled")
}

pub fn name(default: &str) -> Rule<StringName, StringName> {
    any().default(default.into())
}

pub fn number(default: f64, range: RangeInclusive<f64>) -> Rule<f64, f64> {
    Rule::new(move |name, value| check::number(name, value, range.clone())).default(default)
}

/// A time, whose slider ends at `usual_most`.
pub fn seconds(default: f64, usual_most: f64) -> Rule<f64, f64> {
    number(default, 0.0..=check::LARGEST).slider(format!("0,{usual_most},0.01,or_greater,suffix:s"))
}

/// A distance in pixels or metres, whose slider ends at `usual_most`.
pub fn length<D: Dimension>(default: f64, usual_most: f64) -> Rule<f64, f64> {
    let slider = format!("0,{usual_most},0.01,or_greater,suffix:{}", D::UNIT);
    number(default, 0.0..=check::LARGEST).slider(slider)
}

pub fn count(default: i64, range: RangeInclusive<i64>) -> Rule<i64, i64> {
    Rule::new(move |name, value| check::count(name, value, range.clone())).default(default)
}

/// One of the constants whose names start with `prefix`. Each has its label in the inspector.
pub fn choice(default: i64, prefix: &'static str, options: &[(&str, i64)]) -> Rule<i64, i64> {
    let values: Vec<_> = options.iter().map(|&(_, value)| value).collect();
    let labels = options
        .iter()
        .map(|(label, value)| format!("{label}:{value}"));
    let labels = labels.collect::<Vec<_>>().join(",");
    let check = move |name: &str, value| match values.contains(&value) {
        true => Ok(value),
        false => Err(check::no_constant(name, value, prefix)),
    };
    Rule::new(check)
        .default(default)
        .hint(PropertyHint::ENUM, labels)
}

pub fn physics_layers<D: Dimension>(default: u32) -> Rule<i64, u32> {
    let hint = D::pick(
        PropertyHint::LAYERS_2D_PHYSICS,
        PropertyHint::LAYERS_3D_PHYSICS,
    );
    Rule::new(check::mask).default(default).hint(hint, "")
}

pub fn navigation_layers<D: Dimension>(default: u32) -> Rule<i64, u32> {
    let hint = D::pick(
        PropertyHint::LAYERS_2D_NAVIGATION,
        PropertyHint::LAYERS_3D_NAVIGATION,
    );
    Rule::new(check::mask).default(default).hint(hint, "")
}

pub fn avoidance_layers(default: u32) -> Rule<i64, u32> {
    (Rule::new(check::mask).default(default)).hint(PropertyHint::LAYERS_AVOIDANCE, "")
}

/// A node of class `T`, or null.
pub fn link<T: Named>() -> Rule<Variant, Link<T>> {
    Rule::new(|name, value| Link::check(name, &value)).hint(PropertyHint::NODE_TYPE, T::CLASS)
}
