//! Registering a method straight with the engine.

use std::any::TypeId;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::{ptr, slice};

use godot::meta::GodotType;
use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::{MethodFlags, PropertyInfo};
use godot::sys::{self, GodotFfi, interface_fn};

use super::class::{Class, Instance, keep, share};
use super::lock::enter;
use super::value::{Arguments, Value, WrongType};

#[derive(Clone, Copy, PartialEq)]
pub enum MethodKind {
    Normal,
    Const,
    Static,
    /// Scripts may define it. The class has no code for it.
    Virtual,
}

pub struct Signature<'a> {
    pub name: &'a str,
    pub parameters: Vec<&'a str>,
    /// Those of the last parameters.
    pub defaults: Vec<Variant>,
}

struct Method<T, A, R, F> {
    run: F,
    parameter_count: usize,
    defaults: Vec<Variant>,
    types: PhantomData<(T, A, R)>,
}

impl<T: Instance> Class<T> {
    /// `run` gets no instance in a static method.
    pub fn add_method<A, R, F>(&self, signature: &Signature, kind: MethodKind, run: F)
    where
        A: Arguments,
        R: Value,
        F: Fn(Option<&T>, Result<A, WrongType>) -> R + 'static,
    {
        let parameters = A::describe(&signature.parameters);
        assert_eq!(parameters.len(), signature.parameters.len());
        let info = sys::GDExtensionClassMethodInfo {
            method_userdata: keep(Method::<T, A, R, F> {
                run,
                parameter_count: parameters.len(),
                defaults: signature.defaults.clone(),
                types: PhantomData,
            }),
            call_func: Some(call::<T, A, R, F>),
            ptrcall_func: Some(pointer_call::<T, A, R, F>),
            method_flags: flags(kind, A::IS_VARARG),
            has_return_value: has_result::<R>().into(),
            // SAFETY: the rest are numbers and pointers.
            ..unsafe { std::mem::zeroed() }
        };
        // SAFETY: the two functions read these parameters and write this result.
        unsafe { register(&self.name, signature, &parameters, &R::describe(""), info) };
    }
}

fn flags(kind: MethodKind, is_vararg: bool) -> u32 {
    let flag = match kind {
        _ if is_vararg => MethodFlags::VARARG,
        MethodKind::Normal => MethodFlags::NORMAL,
        MethodKind::Const => MethodFlags::CONST,
        MethodKind::Static => MethodFlags::STATIC,
        MethodKind::Virtual => MethodFlags::VIRTUAL,
    };
    (flag | MethodFlags::NORMAL).ord() as u32
}

#[inline]
fn has_result<R: 'static>() -> bool {
    TypeId::of::<R>() != TypeId::of::<()>()
}

/// # Safety
/// The functions in `info` fit `parameters` and `result`.
unsafe fn register(
    class: &StringName,
    signature: &Signature,
    parameters: &[PropertyInfo],
    result: &PropertyInfo,
    mut info: sys::GDExtensionClassMethodInfo,
) {
    let is_object = |info: &PropertyInfo| info.variant_type == VariantType::OBJECT;
    assert!(!parameters.iter().any(is_object), "take it as a Variant");
    let (name, mut result) = (StringName::from(signature.name), result.property_sys());
    let mut parameters: Vec<_> = parameters.iter().map(PropertyInfo::property_sys).collect();
    let mut metadata = vec![sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE; parameters.len()];
    let defaults = signature.defaults.iter().map(ptr::from_ref);
    let mut defaults: Vec<_> = defaults.map(|value| value.cast_mut().cast()).collect();
    info.name = name.string_sys().cast_mut();
    info.return_value_info = &raw mut result;
    info.argument_count = parameters.len() as u32;
    info.arguments_info = parameters.as_mut_ptr();
    info.arguments_metadata = metadata.as_mut_ptr();
    info.default_argument_count = defaults.len() as u32;
    info.default_arguments = defaults.as_mut_ptr();
    let declaration = sys::GDExtensionClassVirtualMethodInfo {
        name: info.name,
        method_flags: info.method_flags,
        return_value: result,
        return_value_metadata: info.return_value_metadata,
        argument_count: info.argument_count,
        arguments: info.arguments_info,
        arguments_metadata: info.arguments_metadata,
    };
    // SAFETY: the engine copies all that it is given, except the userdata, which is kept.
    unsafe {
        let (library, class) = (sys::get_library(), class.string_sys());
        if MethodFlags::from_ord(info.method_flags.into()).is_set(MethodFlags::VIRTUAL) {
            let declaration = &raw const declaration;
            interface_fn!(classdb_register_extension_class_virtual_method)(
                library,
                class,
                declaration,
            );
        } else {
            interface_fn!(classdb_register_extension_class_method)(library, class, &raw const info);
        }
    }
}

/// A call from untyped code.
unsafe extern "C" fn call<T, A: Arguments, R: Value, F>(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    given: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) where
    F: Fn(Option<&T>, Result<A, WrongType>) -> R,
{
    // SAFETY: `method` was registered with this function. The engine passes an instance of the
    // class or null, `count` variants, a variant to assign to, and an error to fill in.
    enter(|| unsafe {
        let (method, error) = (&*method.cast::<Method<T, A, R, F>>(), &mut *error);
        let (count, most) = (count as usize, method.parameter_count);
        let least = most - method.defaults.len();
        if count < least {
            error.error = sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS;
            error.expected = least as i32;
        } else if count > most && !A::IS_VARARG {
            error.error = sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
            error.expected = most as i32;
        } else {
            error.error = sys::GDEXTENSION_CALL_OK;
            let given = (count > 0).then(|| slice::from_raw_parts(given.cast(), count));
            let missing = method.defaults.get(count - least..).unwrap_or_default();
            let this = (!instance.is_null()).then(|| share::<T>(instance));
            let arguments = A::from_variants(given.unwrap_or_default(), missing);
            let answer = (method.run)(this.as_deref(), arguments);
            if has_result::<R>() {
                *result.cast::<Variant>() = answer.into_raw().to_variant();
            }
        }
    });
}

/// A call from typed code.
unsafe extern "C" fn pointer_call<T, A: Arguments, R: Value, F>(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    given: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) where
    F: Fn(Option<&T>, Result<A, WrongType>) -> R,
{
    // SAFETY: `method` was registered with this function. The engine passes an instance of the
    // class or null, and every argument and the result in their declared types.
    enter(|| unsafe {
        let method = &*method.cast::<Method<T, A, R, F>>();
        let this = (!instance.is_null()).then(|| share::<T>(instance));
        let answer = (method.run)(this.as_deref(), A::from_pointers(given));
        if has_result::<R>() {
            let answer = answer.into_raw().into_ffi();
            answer.move_return_ptr(result, sys::PtrcallType::Standard);
        }
    });
}
