//! Properties that point to a node.

use std::fmt;
use std::marker::PhantomData;

use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::meta::{ClassId, ToArg};
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::arguments::live;

/// A `T` or null to scripts and the inspector. Its setter also receives a freed object or a node of
/// another class, which gdext would refuse with an error that names no mend.
pub struct Link<T>(Variant, PhantomData<T>);

impl<T: GodotClass> Link<T> {
    /// Null once the node is freed.
    pub fn to(id: Option<InstanceId>) -> Self {
        Self(id.and_then(live::<T>).to_variant(), PhantomData)
    }

    /// What was assigned, unchecked.
    pub fn given(self) -> Variant {
        self.0
    }
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> fmt::Debug for Link<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T: GodotClass> GodotConvert for Link<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Self::Via::godot_shape()
    }
}

impl<T: GodotClass> ToGodot for Link<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> ToArg<'_, Self::Via, Self::Pass> {
        self.0.try_to().ok()
    }
}

impl<T: GodotClass> FromGodot for Link<T> {
    fn try_from_godot(node: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(node.to_variant(), PhantomData))
    }

    fn try_from_variant(given: &Variant) -> Result<Self, ConvertError> {
        Ok(Self(given.clone(), PhantomData))
    }
}

impl<T: GodotClass> SimpleVar for Link<T> {}

impl<T: GodotClass> Export for Link<T> {
    fn as_node_class() -> Option<ClassId> {
        Some(T::class_id())
    }
}
