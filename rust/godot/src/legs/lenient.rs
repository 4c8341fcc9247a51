//! Properties whose setters check their own argument.

use std::marker::PhantomData;

use godot::meta::ClassId;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

/// Like `PhantomVar<T>`: the inspector sees a `T`. But the accessors take a `Variant`.
///
/// A setter that takes a typed array would refuse a plain `[]`.
#[derive(Default)]
pub struct Lenient<T>(PhantomData<T>);

impl<T: GodotConvert> GodotConvert for Lenient<T> {
    type Via = T::Via;

    fn godot_shape() -> GodotShape {
        T::godot_shape()
    }
}

impl<T: Var> Var for Lenient<T> {
    type PubType = Variant;

    fn var_get(_: &Self) -> Self::Via {
        unreachable!("the property has a getter of its own")
    }

    fn var_set(_: &mut Self, _: Self::Via) {}

    fn var_pub_get(_: &Self) -> Variant {
        Variant::nil()
    }

    fn var_pub_set(_: &mut Self, _: Variant) {}
}

impl<T: Export> Export for Lenient<T> {
    fn as_node_class() -> Option<ClassId> {
        T::as_node_class()
    }
}
