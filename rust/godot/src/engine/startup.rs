//! The library's entry, which stands between the engine and gdext.
//!
//! gdext looks up every method of every engine class as it loads, and gives up at the first that is
//! missing. An export template may be built without some, so here each gets a stand-in.

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;
use std::{mem, ptr};

use godot::init::{GdextBuild, InitStage};
use godot::prelude::*;
use godot::sys::{self, GodotFfi, interface_fn};
use parking_lot::Mutex;

use super::locked;

const DOUBLE_PRECISION: &CStr = c"Wits cannot run in this Godot, which was built with \
    precision=double. Use a standard Godot, or remove addons/wits.";

const NO_DEPRECATED: &CStr = c"Wits cannot run in this Godot, which was built with \
    deprecated=no. Wits uses the interface of Godot 4.3, so build it without that option.";

/// Methods whose answer in an engine without them is nothing: no camera, no world and no map.
const OPTIONAL: [&str; 3] = [
    "Viewport.get_camera_3d",
    "Viewport.find_world_3d",
    ".get_navigation_map",
];

type Function = sys::GDExtensionInterfaceFunctionPtr;
type FindFunction = unsafe extern "C" fn(*const c_char) -> Function;
type Name = sys::GDExtensionConstStringNamePtr;
type Method = sys::GDExtensionMethodBindPtr;
type FindMethod = unsafe extern "C" fn(Name, Name, sys::GDExtensionInt) -> Method;
type CallMethod = unsafe extern "C" fn(
    Method,
    sys::GDExtensionObjectPtr,
    *const sys::GDExtensionConstTypePtr,
    sys::GDExtensionTypePtr,
);

/// The engine's own functions, of those that gdext gets ours for.
struct Originals {
    find_function: FindFunction,
    find_method: FindMethod,
    call_method: CallMethod,
}

static ORIGINALS: OnceLock<Originals> = OnceLock::new();

/// The name of each missing method, until a call of it has been reported.
static MISSING: Mutex<Vec<Option<String>>> = Mutex::new(Vec::new());

struct Library;

// SAFETY: the library keeps no engine object and no thread past `on_stage_deinit`.
#[gdextension(entry_symbol = wits_gdext_init)]
unsafe impl ExtensionLibrary for Library {
    fn on_stage_init(stage: InitStage) {
        locked(|| crate::on_stage_init(stage));
    }

    fn on_stage_deinit(stage: InitStage) {
        locked(|| crate::on_stage_deinit(stage));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn wits_library_init(
    find_function: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: the engine passed all three.
    unsafe {
        match find_function.and_then(|it| accept(it)) {
            Some(originals) => ORIGINALS.get_or_init(|| originals),
            None => return false.into(),
        };
        wits_gdext_init(Some(find_function_for_gdext), library, initialization)
    }
}

/// Refuses a double-precision engine before gdext starts, since there even a variant has another size.
///
/// # Safety
/// `find_function` is the engine's.
unsafe fn accept(find_function: FindFunction) -> Option<Originals> {
    macro_rules! function {
        ($name:literal as $type:ty) => {
            mem::transmute::<Function, Option<$type>>(find_function($name.as_ptr()))
        };
    }
    type GetVersion = unsafe extern "C" fn(*mut sys::GDExtensionGodotVersion);
    type PrintError = unsafe extern "C" fn(*const c_char, *const c_char, *const c_char, i32, u8);
    // SAFETY: each type is the one that `gdextension_interface.h` gives for the name.
    unsafe {
        let print_error = function!(c"print_error" as PrintError)?;
        let refuse = |why: &CStr| {
            print_error(
                why.as_ptr(),
                c"load".as_ptr(),
                c"Wits".as_ptr(),
                0,
                true.into(),
            );
            None
        };
        let Some(get_version) = function!(c"get_godot_version" as GetVersion) else {
            return refuse(NO_DEPRECATED);
        };
        let mut version: sys::GDExtensionGodotVersion = mem::zeroed();
        get_version(&raw mut version);
        let name = CStr::from_ptr(version.string).to_string_lossy();
        if name.split('.').any(|part| part == "double") {
            return refuse(DOUBLE_PRECISION);
        }
        Some(Originals {
            find_function,
            find_method: function!(c"classdb_get_method_bind" as FindMethod)?,
            call_method: function!(c"object_method_bind_ptrcall" as CallMethod)?,
        })
    }
}

fn originals() -> &'static Originals {
    ORIGINALS.get().expect("the entry has stored them")
}

unsafe extern "C" fn find_function_for_gdext(name: *const c_char) -> Function {
    // SAFETY: gdext passes a C string, and casts each function back to its own type.
    unsafe {
        match CStr::from_ptr(name).to_bytes() {
            b"classdb_get_method_bind" => mem::transmute::<FindMethod, Function>(find_or_stand_in),
            b"object_method_bind_ptrcall" => {
                mem::transmute::<CallMethod, Function>(call_unless_missing)
            }
            _ => (originals().find_function)(name),
        }
    }
}

/// A stand-in is an odd address, which no method has. It holds an index into [`MISSING`].
unsafe extern "C" fn find_or_stand_in(class: Name, method: Name, hash: i64) -> Method {
    // SAFETY: gdext passes two live names, and has started far enough for ours to work.
    let (class, method) = unsafe {
        let own = |name: Name| &*name.cast::<StringName>();
        (own(class), own(method))
    };
    let found = has_class_named(class).then(|| quietly(|| find_method(class, method, hash)));
    found.flatten().unwrap_or_else(|| {
        let mut missing = MISSING.lock();
        missing.push(Some(format!("{class}.{method}")));
        ptr::without_provenance(missing.len() * 2 - 1)
    })
}

/// The result stays as gdext prepared it, which is null, zero or empty.
unsafe extern "C" fn call_unless_missing(
    method: Method,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    if method.addr().is_multiple_of(2) {
        // SAFETY: the call is gdext's, unchanged.
        unsafe { (originals().call_method)(method, object, arguments, result) }
    } else {
        report_missing(method.addr() / 2);
    }
}

#[cold]
fn report_missing(index: usize) {
    let name = MISSING.lock()[index].take();
    if let Some(name) = name.filter(|name| !OPTIONAL.iter().any(|it| name.ends_with(it))) {
        godot_error!(
            "Wits needs {name}, and this Godot was built without it. Build the export template \
             with that class."
        );
    }
}

/// The engine's own method with this hash.
fn find_method(class: &StringName, method: &StringName, hash: i64) -> Option<Method> {
    // SAFETY: both names outlive the call.
    let found = unsafe { (originals().find_method)(class.string_sys(), method.string_sys(), hash) };
    (!found.is_null()).then_some(found)
}

/// Keeps the engine from printing an error for each method that it lacks.
fn quietly<R>(work: impl FnOnce() -> R) -> R {
    struct Switch(sys::GDExtensionObjectPtr, Method, Method);
    thread_local! {
        // Before Godot 4.4, there is no `Engine` yet when the first methods are looked up.
        static SWITCH: Option<Switch> = GdextBuild::since_api("4.4").then(|| {
            let class = StringName::from("Engine");
            let find = |name: &str, hash| find_method(&class, &name.into(), hash);
            Some(Switch(
                // SAFETY: the name outlives the call.
                unsafe { interface_fn!(global_get_singleton)(class.string_sys()) },
                find("is_printing_error_messages", 36_873_697)?,
                find("set_print_error_messages", 2_586_408_642)?,
            ))
        }).flatten();
    }
    SWITCH.with(|switch| {
        let Some(&Switch(engine, get, set)) = switch.as_ref() else {
            return work();
        };
        let (call, mut was_on) = (originals().call_method, false);
        // SAFETY: the engine's singleton lives, and the methods are `() -> bool` and `(bool) -> void`.
        unsafe {
            call(get, engine, ptr::null(), was_on.sys_mut());
            call(set, engine, [false.sys()].as_ptr(), ptr::null_mut());
            let result = work();
            call(set, engine, [was_on.sys()].as_ptr(), ptr::null_mut());
            result
        }
    })
}

/// Whether this engine was built with the class.
pub fn has_class(class: &str) -> bool {
    has_class_named(&class.into())
}

fn has_class_named(class: &StringName) -> bool {
    // SAFETY: the name outlives the call.
    !unsafe { interface_fn!(classdb_get_class_tag)(class.string_sys()) }.is_null()
}
