//! What happens around every call from a script: the thread rule, and reporting a mistake.

use super::report::{self, Source};
use super::{Class, Result, check};
use crate::engine::{self, Arguments, MethodKind, Signature, Value, Varargs, WrongType};

/// What a method returns: a value, or a [`Result`] of one. `Form` only tells the two apart.
pub trait Answer<Form> {
    type Value: Value;

    fn into_result(self) -> Result<Self::Value>;
}

pub enum Plain {}
pub enum Checked {}

impl<T: Value> Answer<Plain> for T {
    type Value = T;

    #[inline]
    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T: Value> Answer<Checked> for Result<T> {
    type Value = T;

    #[inline]
    fn into_result(self) -> Self {
        self
    }
}

/// A function of `&T` and then the arguments `A`.
pub trait Method<T, A, R>: 'static {
    fn run(&self, this: &T, arguments: A) -> R;
}

/// A function of the arguments `A` alone.
pub trait Function<A, R>: 'static {
    fn run(&self, arguments: A) -> R;
}

impl<T, R, F: Fn(&T, Varargs) -> R + 'static> Method<T, Varargs, R> for F {
    fn run(&self, this: &T, arguments: Varargs) -> R {
        self(this, arguments)
    }
}

macro_rules! arity {
    ($($name:ident: $type:ident),*) => {
        impl<T, R, $($type,)* F> Method<T, ($($type,)*), R> for F
        where
            F: Fn(&T, $($type),*) -> R + 'static,
            ($($type,)*): Arguments,
        {
            #[inline]
            fn run(&self, this: &T, ($($name,)*): ($($type,)*)) -> R {
                self(this, $($name),*)
            }
        }

        impl<R, $($type,)* F: Fn($($type),*) -> R + 'static> Function<($($type,)*), R> for F {
            #[inline]
            fn run(&self, ($($name,)*): ($($type,)*)) -> R {
                self($($name),*)
            }
        }
    };
}

arity!();
arity!(a: A);
arity!(a: A, b: B);
arity!(a: A, b: B, c: C);
arity!(a: A, b: B, c: C, d: D);

/// Who may call a method.
#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    /// The main thread, or any thread while the object is not in the scene tree.
    Main,
    Any,
}

/// A method's code. It is boxed, so that methods with equal types share the code around it.
pub type Body<T, A, R> = Box<dyn Fn(Option<&T>, A) -> Result<R>>;

/// Reads `name(first, second = 1.0)`. The defaults are as `str_to_var` reads them.
pub fn parse_signature(text: &'static str) -> Signature<'static> {
    let (name, list) = text
        .trim_end_matches(')')
        .split_once('(')
        .unwrap_or((text, ""));
    let parameters = list.split(", ").filter(|parameter| !parameter.is_empty());
    let parts = parameters.map(|it| it.split_once(" = ").unwrap_or((it, "")));
    let (parameters, defaults): (_, Vec<_>) = parts.unzip();
    let defaults = defaults.into_iter().filter(|default| !default.is_empty());
    Signature {
        name,
        parameters,
        defaults: defaults.map(godot::global::str_to_var).collect(),
    }
}

pub fn add<T: Class, A: Arguments, R: Value>(
    (class, class_name): (&engine::Class<T>, &'static str),
    signature: &Signature<'static>,
    (kind, threads): (MethodKind, Threads),
    body: Body<T, A, R>,
) {
    let (name, parameters) = (signature.name, signature.parameters.clone());
    class.add_method(signature, kind, move |this: Option<&T>, arguments| {
        let call = || {
            if threads == Threads::Main && this.is_none_or(|this| this.base().is_in_tree()) {
                check::main_thread(name)?;
            }
            body(
                this,
                arguments.map_err(|wrong| explain::<A>(name, &parameters, &wrong))?,
            )
        };
        call().unwrap_or_else(|mistake| {
            let source = this.map(|this| Source::Object(this.base().id()));
            report::refuse_call(source.unwrap_or(Source::Class(class_name)), name, &mistake);
            R::default()
        })
    });
}

#[cold]
fn explain<A: Arguments>(method: &str, parameters: &[&str], wrong: &WrongType) -> String {
    let wanted = check::type_name(A::describe(parameters)[wrong.index].variant_type);
    let wanted = format!("a value of type {wanted}");
    let property = method
        .strip_prefix("set_")
        .filter(|_| parameters == ["value"]);
    check::wrong_type(
        property.unwrap_or(parameters[wrong.index]),
        &wrong.value,
        &wanted,
    )
}
