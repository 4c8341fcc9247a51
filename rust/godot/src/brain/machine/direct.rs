//! Methods that are registered straight with the engine.
//!
//! A `#[func]` binds its node, which costs two locks and a system call: more than all the rest of
//! a `get_value`. It also cannot take any number of arguments, as the target of a signal must.

use std::ffi::c_void;
use std::panic::AssertUnwindSafe;
use std::{ptr, slice};

use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::private::{self, DocsItem, DocsShard, InherentImplDocs};
use godot::register::info::{MethodFlags, PropertyUsageFlags};
use godot::sys::{self, interface_fn};

use super::CustomStateMachine;
use super::receiver::Receiver;

struct Method {
    name: &'static str,
    /// Each is a `Variant`. Those after the `required` ones default to null.
    parameters: &'static [&'static str],
    required: usize,
    flags: MethodFlags,
    returns: bool,
    run: fn(Receiver, &[&Variant]) -> Option<Variant>,
}

static METHODS: [Method; 4] = [
    Method {
        name: "get_value",
        parameters: &["key", "default"],
        required: 1,
        flags: MethodFlags::CONST,
        returns: true,
        run: |this, given| {
            let default = || given.get(1).copied().cloned();
            this.value(given[0]).or_else(default)
        },
    },
    Method {
        name: "set_value",
        parameters: &["key", "value"],
        required: 2,
        flags: MethodFlags::NORMAL,
        returns: false,
        run: |this, given| {
            this.set_value(given[0], given[1]);
            None
        },
    },
    Method {
        name: "send_event",
        parameters: &["name", "payload"],
        required: 1,
        flags: MethodFlags::VARARG,
        returns: false,
        run: |this, given| {
            CustomStateMachine::send_event(&this.node(), given);
            None
        },
    },
    Method {
        name: "relay_event",
        parameters: &[],
        required: 0,
        flags: MethodFlags::VARARG,
        returns: false,
        run: |this, given| {
            CustomStateMachine::relay_event(&this.node(), given);
            None
        },
    },
];

sys::shard_add!(private::__GODOT_DOCS_REGISTRY; DocsShard::new::<CustomStateMachine>(
    DocsItem::InherentImpl(InherentImplDocs {
        methods_xml: include_str!("direct.xml"),
        signals_xml: "",
        constants_xml: "",
    })
));

/// Call it once the class is registered.
pub fn register() {
    METHODS.iter().for_each(Method::register);
}

impl Method {
    fn register(&'static self) {
        let (no_name, no_hint, null) = (StringName::default(), GString::new(), Variant::nil());
        let any_type = |name: &StringName| sys::GDExtensionPropertyInfo {
            type_: sys::GDEXTENSION_VARIANT_TYPE_NIL,
            name: ptr::from_ref(name).cast_mut().cast(),
            class_name: ptr::from_ref(&no_name).cast_mut().cast(),
            hint: 0,
            hint_string: ptr::from_ref(&no_hint).cast_mut().cast(),
            usage: (PropertyUsageFlags::DEFAULT | PropertyUsageFlags::NIL_IS_VARIANT).ord() as u32,
        };
        let name = StringName::from(self.name);
        let names: Vec<StringName> = self.parameters.iter().map(|&name| name.into()).collect();
        let mut parameters: Vec<_> = names.iter().map(any_type).collect();
        let mut result = any_type(&no_name);
        let mut metadata = vec![sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE; names.len()];
        let mut defaults =
            vec![ptr::from_ref(&null).cast_mut().cast(); names.len() - self.required];
        let info = sys::GDExtensionClassMethodInfo {
            name: ptr::from_ref(&name).cast_mut().cast(),
            method_userdata: ptr::from_ref(self).cast_mut().cast(),
            call_func: Some(call),
            ptrcall_func: Some(pointer_call),
            method_flags: (self.flags | MethodFlags::NORMAL).ord() as u32,
            has_return_value: self.returns.into(),
            return_value_info: &raw mut result,
            return_value_metadata: sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
            argument_count: names.len() as u32,
            arguments_info: parameters.as_mut_ptr(),
            arguments_metadata: metadata.as_mut_ptr(),
            default_argument_count: defaults.len() as u32,
            default_arguments: defaults.as_mut_ptr(),
        };
        // SAFETY: the engine copies all that `info` points to, except `self`, which is static.
        unsafe {
            interface_fn!(classdb_register_extension_class_method)(
                sys::get_library(),
                CustomStateMachine::class_id().string_sys(),
                &raw const info,
            );
        }
    }

    /// # Safety
    /// `instance` is a live machine's, `given` points to `count` pointers to variants, and `result`
    /// points to a variant if the method returns one.
    #[inline]
    unsafe fn invoke(
        &self,
        instance: sys::GDExtensionClassInstancePtr,
        given: *const &Variant,
        count: usize,
        result: *mut Variant,
    ) {
        // SAFETY: as required of the caller. With no argument, `given` may be null.
        let (this, given) = unsafe {
            let given = (count > 0).then(|| slice::from_raw_parts(given, count));
            (Receiver::new(instance), given.unwrap_or_default())
        };
        let run = AssertUnwindSafe(|| (self.run)(this, given));
        let value = private::handle_panic(|| self.name.to_owned(), run);
        if self.returns {
            // SAFETY: as required of the caller.
            unsafe { *result = value.ok().flatten().unwrap_or_default() };
        }
    }
}

unsafe extern "C" fn call(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    given: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: `method` is what was registered, and the engine always passes an `error`.
    let (method, error) = unsafe { (&*method.cast::<Method>(), &mut *error) };
    let (count, most) = (count as usize, method.parameters.len());
    if count < method.required {
        error.error = sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS;
        error.expected = method.required as i32;
    } else if count > most && method.flags != MethodFlags::VARARG {
        error.error = sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error.expected = most as i32;
    } else {
        error.error = sys::GDEXTENSION_CALL_OK;
        // SAFETY: the engine passes the arguments as variants, and a null variant for the result.
        unsafe { method.invoke(instance, given.cast(), count, result.cast()) };
    }
}

unsafe extern "C" fn pointer_call(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    given: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: `method` is what was registered. This kind of call passes every parameter and the
    // result in their declared type, which is `Variant`.
    unsafe {
        let method = &*method.cast::<Method>();
        let count = method.parameters.len();
        method.invoke(instance, given.cast(), count, result.cast());
    }
}
