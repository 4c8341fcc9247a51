//! The types that a registered method may take and return.

use godot::meta::GodotType;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use godot::sys::{self, GodotFfi};

/// A method's result, a property's value or a signal's argument. A refused call returns its default.
pub trait Value: Default + 'static {
    type Raw: GodotType + ToGodot;

    fn into_raw(self) -> Self::Raw;

    /// Says which class an object is of, or an array holds. The engine's type stays that of `Raw`.
    fn narrow(_info: &mut PropertyInfo) {}

    fn describe(name: &str) -> PropertyInfo {
        let mut info = Self::Raw::godot_shape().to_method_signature_property(name);
        let raw_type = info.variant_type;
        Self::narrow(&mut info);
        info.variant_type = raw_type;
        info
    }
}

impl<T: GodotType + ToGodot + Default> Value for T {
    type Raw = Self;

    #[inline]
    fn into_raw(self) -> Self {
        self
    }
}

/// The argument at `index` was `value`, which cannot become the parameter's type.
pub struct WrongType {
    pub index: usize,
    pub value: Variant,
}

/// The arguments of a method: a tuple, or [`Varargs`].
///
/// Take an object as a `Variant`. Typed GDScript hands a freed object to a typed parameter as a
/// dangling pointer, while a `Variant` still knows that it is dead.
///
/// # Safety
/// `describe` gives the types that `from_pointers` reads.
pub unsafe trait Arguments: Sized + 'static {
    const IS_VARARG: bool = false;

    fn describe(names: &[&str]) -> Vec<PropertyInfo>;

    /// `missing` holds the defaults of the parameters after the `given` ones.
    fn from_variants(given: &[&Variant], missing: &[Variant]) -> Result<Self, WrongType>;

    /// # Safety
    /// `given` holds a pointer to a value of each parameter's type.
    unsafe fn from_pointers(given: *const sys::GDExtensionConstTypePtr) -> Result<Self, WrongType>;
}

/// Any number of arguments, without the defaults of those that were left out.
pub struct Varargs(pub Vec<Variant>);

// SAFETY: `from_pointers` reads nothing.
unsafe impl Arguments for Varargs {
    const IS_VARARG: bool = true;

    fn describe(names: &[&str]) -> Vec<PropertyInfo> {
        names.iter().copied().map(Variant::describe).collect()
    }

    fn from_variants(given: &[&Variant], _: &[Variant]) -> Result<Self, WrongType> {
        Ok(Self(given.iter().copied().cloned().collect()))
    }

    unsafe fn from_pointers(_: *const sys::GDExtensionConstTypePtr) -> Result<Self, WrongType> {
        unreachable!("the engine calls a vararg method with variants only")
    }
}

macro_rules! tuple_arguments {
    ($($type:ident $index:tt),*) => {
        #[allow(unused_variables, reason = "the empty tuple reads nothing")]
        // SAFETY: both methods go through the same types in the same order.
        unsafe impl<$($type: GodotType + FromGodot),*> Arguments for ($($type,)*) {
            fn describe(names: &[&str]) -> Vec<PropertyInfo> {
                vec![$($type::godot_shape().to_method_signature_property(names[$index])),*]
            }

            #[inline]
            fn from_variants(given: &[&Variant], missing: &[Variant]) -> Result<Self, WrongType> {
                Ok(($(convert::<$type>(given, missing, $index)?,)*))
            }

            #[inline]
            unsafe fn from_pointers(
                given: *const sys::GDExtensionConstTypePtr,
            ) -> Result<Self, WrongType> {
                // SAFETY: as required of the caller.
                Ok(($(unsafe { read::<$type>(given, $index) }?,)*))
            }
        }
    };
}

tuple_arguments!();
tuple_arguments!(A 0);
tuple_arguments!(A 0, B 1);
tuple_arguments!(A 0, B 1, C 2);
tuple_arguments!(A 0, B 1, C 2, D 3);

#[inline]
fn convert<T: FromGodot>(
    given: &[&Variant],
    missing: &[Variant],
    index: usize,
) -> Result<T, WrongType> {
    let value = given.get(index).copied();
    let value = value.unwrap_or_else(|| &missing[index - given.len()]);
    value.try_to_relaxed().map_err(|_| WrongType {
        index,
        value: value.clone(),
    })
}

/// # Safety
/// `given[index]` points to a `T`.
#[inline]
unsafe fn read<T: GodotType>(
    given: *const sys::GDExtensionConstTypePtr,
    index: usize,
) -> Result<T, WrongType> {
    // SAFETY: as required of the caller.
    let raw = unsafe {
        let pointer = given.add(index).read().cast_mut();
        T::Ffi::from_arg_ptr(pointer.cast(), sys::PtrcallType::Standard)
    };
    T::try_from_ffi(raw).map_err(|error| WrongType {
        index,
        value: error.value().cloned().unwrap_or_default(),
    })
}
