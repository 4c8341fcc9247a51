//! How a class lists its members.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::meta::GodotType;
use godot::prelude::*;
use godot::register::info::{PropertyHintInfo, PropertyInfo, PropertyUsageFlags};

use super::help::Page;
use super::method::{self, Answer, Body, Function, Method, Threads, parse_signature};
use super::rule::Rule;
use super::{Class, registry};
use crate::engine::{self, Arguments, Instance, MethodKind, Signature, Value};

/// Puts a setting's default into a new object.
type SetDefault<T> = Box<dyn Fn(&T)>;

/// A class that is being registered. Call [`Self::help`] before each member.
///
/// A method is a function of `&T` and its arguments. It may return a `Result`, whose error is
/// printed for it. It is refused off the main thread while its node is inside the tree.
pub struct Declaration<T> {
    class: engine::Class<T>,
    name: &'static str,
    page: Page,
    defaults: Rc<RefCell<Vec<SetDefault<T>>>>,
}

pub fn register<T: Class>() {
    register_as(T::NAME, T::declare);
}

/// For a type that stands behind more than one class.
pub fn register_as<T: Class>(name: &'static str, declare: impl FnOnce(&mut Declaration<T>)) {
    // A plain Object would have to be freed by hand, so such a class has static methods only.
    register_class((name, T::PARENT), T::PARENT == "Object", declare);
}

/// For a class of which only the subclasses can be made.
pub fn register_abstract<T: Class>() {
    register_class((T::NAME, T::PARENT), true, T::declare);
}

/// For a class that extends the class of `T`. It gets the members, but not their defaults.
pub fn register_subclass<T: Class>(name: &'static str, declare: impl FnOnce(&mut Declaration<T>)) {
    register_class((name, T::NAME), false, declare);
}

fn register_class<T: Class>(
    (name, parent): (&'static str, &'static str),
    is_abstract: bool,
    declare: impl FnOnce(&mut Declaration<T>),
) {
    if !super::engine_parts::can_work(name) {
        return;
    }
    let defaults = Rc::new(RefCell::new(Vec::<SetDefault<T>>::new()));
    let setters = defaults.clone();
    let create = move |id| {
        let object = Rc::new(T::default());
        object.base().attach(id);
        setters.borrow().iter().for_each(|set| set(&object));
        registry::remember(&object);
        object.on_created();
        object
    };
    let mut class = Declaration {
        class: engine::Class::register(name, [parent, T::PARENT], is_abstract, create),
        name,
        page: Page::new(name, parent),
        defaults,
    };
    declare(&mut class);
    if !["Object", "RefCounted", T::NAME].contains(&parent) {
        class.method("_get_warnings()", T::configuration_warnings);
    }
    class.page.publish();
}

/// The cell that holds a setting.
pub trait Field<V> {
    fn get(&self) -> V;
    fn replace(&self, value: V) -> V;
}

impl<V: Copy> Field<V> for Cell<V> {
    fn get(&self) -> V {
        Cell::get(self)
    }

    fn replace(&self, value: V) -> V {
        Cell::replace(self, value)
    }
}

impl<V: Clone> Field<V> for RefCell<V> {
    fn get(&self) -> V {
        self.borrow().clone()
    }

    fn replace(&self, value: V) -> V {
        RefCell::replace(self, value)
    }
}

/// The types of a signal's arguments.
pub trait SignalArguments {
    fn describe(names: &[&str]) -> Vec<PropertyInfo>;
}

macro_rules! signal_arguments {
    ($($type:ident $index:tt),*) => {
        impl<$($type: Value),*> SignalArguments for ($($type,)*) {
            fn describe(_names: &[&str]) -> Vec<PropertyInfo> {
                vec![$($type::describe(_names[$index])),*]
            }
        }
    };
}

signal_arguments!();
signal_arguments!(A 0);
signal_arguments!(A 0, B 1);
signal_arguments!(A 0, B 1, C 2);
signal_arguments!(A 0, B 1, C 2, D 3);

impl<T: Class> Declaration<T> {
    /// The help of the class. Its first paragraph is the summary.
    ///
    /// Help is the engine's BBCode, with backticks for code. `{D}` stands for `2D` or `3D`.
    pub fn describe(&mut self, text: &str) {
        self.page.describe(text);
    }

    /// Other words under which Create Node and Search Help find the class, with commas between.
    pub fn keywords(&mut self, words: &'static str) {
        self.page.keywords = words;
    }

    /// The help of the next member.
    pub fn help(&mut self, text: &str) {
        self.page.set_next(text);
    }

    /// Runs on each new object, for what is no setting.
    pub fn initialize(&mut self, set: impl Fn(&T) + 'static) {
        self.defaults.borrow_mut().push(Box::new(set));
    }

    /// `signature` is like `find(agent, max_distance = inf)`.
    pub fn method<A: Arguments, R: Answer<F>, F>(
        &mut self,
        signature: &'static str,
        run: impl Method<T, A, R>,
    ) {
        self.add_documented(signature, (MethodKind::Normal, Threads::Main), body(run));
    }

    /// A method that changes nothing and does not touch the scene tree, so any thread may call it.
    pub fn question<A: Arguments, R: Answer<F>, F>(
        &mut self,
        signature: &'static str,
        run: impl Method<T, A, R>,
    ) {
        self.add_documented(signature, (MethodKind::Const, Threads::Any), body(run));
    }

    pub fn static_method<A: Arguments, R: Answer<F>, F>(
        &mut self,
        signature: &'static str,
        run: impl Function<A, R>,
    ) {
        self.add_documented(
            signature,
            (MethodKind::Static, Threads::Main),
            static_body(run),
        );
    }

    /// Like [`Self::question`].
    pub fn static_question<A: Arguments, R: Answer<F>, F>(
        &mut self,
        signature: &'static str,
        run: impl Function<A, R>,
    ) {
        self.add_documented(
            signature,
            (MethodKind::Static, Threads::Any),
            static_body(run),
        );
    }

    /// A method that a script may define.
    pub fn virtual_method<A: Arguments, R: Value>(&mut self, signature: &'static str) {
        let body: Body<T, A, R> = Box::new(|_, _| Ok(R::default()));
        self.add_documented(signature, (MethodKind::Virtual, Threads::Any), body);
    }

    /// A property that is kept in `field`. A new value leads to [`Class::on_changed`].
    pub fn setting<G, V, C>(
        &mut self,
        name: &'static str,
        field: fn(&T) -> &C,
        mut rule: Rule<G, V>,
    ) where
        G: GodotType + FromGodot,
        V: Value + Clone + PartialEq,
        C: Field<V> + 'static,
    {
        if let Some(default) = rule.default.take() {
            self.initialize(move |this| drop(field(this).replace(default.clone())));
        }
        let set = move |this: &T, value: V| {
            if field(this).replace(value.clone()) != value {
                this.on_changed(name);
                this.base().refresh_editor();
            }
        };
        self.property(name, rule, move |this| field(this).get(), set);
    }

    /// A property with accessors of its own. Any thread may read it.
    pub fn property<G, V: Value, R: Answer<F, Value = ()>, F>(
        &mut self,
        name: &'static str,
        rule: Rule<G, V>,
        get: impl Fn(&T) -> V + 'static,
        set: impl Fn(&T, V) -> R + 'static,
    ) where
        G: GodotType + FromGodot,
    {
        let check = rule.check;
        let set = move |this: &T, given: G| set(this, check(name, given)?).into_result();
        let getter = rule.getter.unwrap_or_else(|| format!("get_{name}").leak());
        let setter = Signature {
            name: format!("set_{name}").leak(),
            parameters: vec![rule.parameter.unwrap_or("value")],
            defaults: Vec::new(),
        };
        self.add(
            &parse_signature(getter),
            (MethodKind::Const, Threads::Any),
            body(get),
        );
        self.add(&setter, (MethodKind::Normal, Threads::Main), body(set));
        let mut info = rule.describe.unwrap_or(V::describe)(name);
        if let Some((hint, text)) = rule.hint {
            let hint_string = GString::from(&text);
            info.hint_info = PropertyHintInfo { hint, hint_string };
        }
        self.add_property(info, rule.is_exported, getter, setter.name);
    }

    /// A property that tells what the object is doing.
    pub fn read_only<V: Value>(&mut self, name: &'static str, get: impl Fn(&T) -> V + 'static) {
        let getter = format!("get_{name}").leak();
        self.add(
            &parse_signature(getter),
            (MethodKind::Const, Threads::Main),
            body(get),
        );
        self.add_property(V::describe(name), false, getter, "");
    }

    /// The inspector lists the next properties under `title`, and hides their `prefix`.
    pub fn group(&mut self, title: &str, prefix: &str) {
        self.class.add_group(title, prefix);
    }

    /// `signature` is like `turn_ended(attacker, reason)`, and `A` is a tuple of their types.
    pub fn signal<A: SignalArguments>(&mut self, signature: &'static str) {
        let signature = parse_signature(signature);
        let parameters = A::describe(&signature.parameters);
        self.class.add_signal(signature.name, &parameters);
        self.page.add_signal(signature.name, &parameters);
    }

    pub fn constant(&mut self, name: &str, value: i64) {
        self.enum_constant("", name, value);
    }

    pub fn enum_constant(&mut self, enumeration: &str, name: &str, value: i64) {
        self.class.add_constant(enumeration, name, value);
        self.page.add_constant(enumeration, name, value);
    }

    fn add_property(&mut self, mut info: PropertyInfo, is_exported: bool, get: &str, set: &str) {
        info.usage = match is_exported {
            true => PropertyUsageFlags::DEFAULT,
            false => PropertyUsageFlags::NONE,
        };
        if info.variant_type == VariantType::NIL {
            info.usage |= PropertyUsageFlags::NIL_IS_VARIANT;
        }
        self.class.add_property(&info, get, set);
        self.page.add_property(&info, get, set);
    }

    fn add_documented<A: Arguments, R: Value>(
        &mut self,
        signature: &'static str,
        rules: (MethodKind, Threads),
        body: Body<T, A, R>,
    ) {
        let signature = parse_signature(signature);
        let parameters = A::describe(&signature.parameters);
        (self.page).add_method(&signature, rules.0, &parameters, &R::describe(""));
        self.add(&signature, rules, body);
    }

    fn add<A: Arguments, R: Value>(
        &self,
        signature: &Signature<'static>,
        rules: (MethodKind, Threads),
        body: Body<T, A, R>,
    ) {
        method::add((&self.class, self.name), signature, rules, body);
    }
}

fn body<T, A, R: Answer<F>, F>(run: impl Method<T, A, R>) -> Body<T, A, R::Value> {
    Box::new(move |this, arguments| {
        let this = this.expect("only a static method has no object");
        run.run(this, arguments).into_result()
    })
}

fn static_body<T, A, R: Answer<F>, F>(run: impl Function<A, R>) -> Body<T, A, R::Value> {
    Box::new(move |_, arguments| run.run(arguments).into_result())
}
