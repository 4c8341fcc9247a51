//! Objects as scripts see them: typed with their class, which may be one of ours.

use std::marker::PhantomData;
use std::rc::Rc;

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use super::{Class, Result, check};
use crate::engine::{self, Value};

pub trait Named: 'static {
    const CLASS: &str;
}

impl<T: Class> Named for T {
    const CLASS: &str = T::NAME;
}

impl Named for Node {
    const CLASS: &str = "Node";
}

/// A node of class `T`, or null. It reads as null once the node is freed.
pub struct Link<T>(Option<InstanceId>, PhantomData<T>);

impl<T: Named> Link<T> {
    pub(super) fn check(name: &str, value: &Variant) -> Result<Self> {
        let node = value.try_to::<Gd<Node>>().ok();
        match node.filter(|node| node.is_class(T::CLASS)) {
            Some(node) => Ok(Self(Some(node.instance_id()), PhantomData)),
            None if value.is_nil() => Ok(Self::default()),
            None => Err(check::wrong_type(
                name,
                value,
                &format!("a {}, or null", T::CLASS),
            )),
        }
    }

    /// The id that was set, even if the node has been freed since.
    #[inline]
    pub fn id(self) -> Option<InstanceId> {
        self.0
    }
}

impl<T: Class> Link<T> {
    pub fn to(node: Option<&T>) -> Self {
        Self(node.map(|node| node.base().id()), PhantomData)
    }

    #[inline]
    pub fn get(self) -> Option<Rc<T>> {
        super::instance(self.0?)
    }
}

impl<T: Named> Value for Link<T> {
    type Raw = Option<Gd<Object>>;

    fn into_raw(self) -> Self::Raw {
        engine::object(self.0?)
    }

    fn narrow(info: &mut PropertyInfo) {
        info.class_name = T::CLASS.into();
    }
}

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Link<T> {}

impl<T> PartialEq for Link<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// A Wits object of class `T`, which this keeps alive if it is reference-counted.
pub struct Shared<T>(Gd<Object>, Rc<T>);

impl<T: Class> Shared<T> {
    /// What `T.new()` makes in a script.
    pub fn create() -> Self {
        let object = ClassDb::singleton().instantiate(T::NAME);
        Self::read(&object).expect("the class is registered")
    }

    pub fn read(value: &Variant) -> Option<Self> {
        let object = value.try_to::<Gd<Object>>().ok()?;
        let instance = super::instance(object.instance_id_unchecked())?;
        Some(Self(object, instance))
    }

    pub fn to_variant(&self) -> Variant {
        super::node_or_null(self.1.base().id())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = Rc<T>;

    fn deref(&self) -> &Rc<T> {
        &self.1
    }
}

impl<T: Class> Value for Shared<T> {
    type Raw = Option<Gd<Object>>;

    fn into_raw(self) -> Self::Raw {
        Some(self.0)
    }

    fn narrow(info: &mut PropertyInfo) {
        info.class_name = T::NAME.into();
    }
}

/// A refused call answers with a blank object, which a script can read without a second error.
impl<T: Class> Default for Shared<T> {
    fn default() -> Self {
        Self::create()
    }
}

/// An `Array[T]` of Wits objects.
pub struct List<T>(Vec<Gd<Object>>, PhantomData<T>);

impl<T: Class> List<T> {
    /// Those that were freed are left out.
    pub fn of(objects: impl IntoIterator<Item: std::ops::Deref<Target = Rc<T>>>) -> Self {
        let objects = objects.into_iter();
        let objects = objects.filter_map(|object| engine::object(object.base().id()));
        Self(objects.collect(), PhantomData)
    }
}

impl<T: Class> Value for List<T> {
    type Raw = AnyArray;

    fn into_raw(self) -> AnyArray {
        let array = engine::typed_array(VariantType::OBJECT, &T::NAME.into(), &Variant::nil());
        array.call("assign", vslice![Array::from_iter(self.0)]);
        array.to()
    }

    fn narrow(info: &mut PropertyInfo) {
        info.hint_info.hint = PropertyHint::ARRAY_TYPE;
        info.hint_info.hint_string = T::NAME.into();
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}
