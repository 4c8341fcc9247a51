//! A setting that is an expression or an effect.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;

use crate::brain::expression::{Expression, Mistake};

pub type Parsed<T = Expression> = Result<Option<Rc<T>>, Mistake>;

type Written<T> = (GString, Parsed<T>);

/// It holds nothing until a text is set, so that a task with the default text is quick to make.
pub struct Formula<T>(RefCell<Option<Box<Written<T>>>>);

impl<T> Default for Formula<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> Formula<T> {
    pub fn text_or(&self, default: &str) -> GString {
        let held = self.0.borrow();
        held.as_ref()
            .map_or_else(|| default.into(), |it| it.0.clone())
    }

    /// Returns whether the text is a new one.
    pub fn set(&self, text: GString, parse: impl FnOnce(&str) -> Parsed<T>) -> bool {
        let is_new = self.0.borrow().as_ref().is_none_or(|it| it.0 != text);
        if is_new {
            let parsed = parse(&text.to_string());
            self.0.replace(Some(Box::new((text, parsed))));
        }
        is_new
    }

    /// A blank text and one with a mistake both give `None`.
    pub fn parsed(&self) -> Option<Rc<T>> {
        self.0.borrow().as_ref()?.1.as_ref().ok()?.clone()
    }

    /// Whether its text is not blank. It may have a mistake.
    #[inline]
    pub fn is_set(&self) -> bool {
        (self.0.borrow().as_ref()).is_some_and(|it| !matches!(it.1, Ok(None)))
    }

    pub fn get(&self) -> Parsed<T> {
        self.0.borrow().as_ref().map_or(Ok(None), |it| it.1.clone())
    }

    pub fn mistake(&self) -> Option<Mistake> {
        self.0.borrow().as_ref()?.1.as_ref().err().cloned()
    }
}
