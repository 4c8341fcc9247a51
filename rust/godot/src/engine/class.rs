//! Registering a class, and the calls that the engine makes on each of its objects.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;
use std::rc::Rc;

use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};
use godot::sys::{self, interface_fn};

use super::lock::{enter, global};

/// Our half of an object. A script that frees the object during a call does not free this.
pub trait Instance: 'static {
    fn on_notification(self: Rc<Self>, what: i32);
    fn on_free(&self);
    fn on_inspect(&self, property: &mut Inspected);
    fn configuration_warnings(&self) -> PackedStringArray;
}

/// A property that the inspector is about to show, and what to change about it.
pub struct Inspected {
    pub name: StringName,
    pub hint: Option<(PropertyHint, GString)>,
    pub usage: Option<PropertyUsageFlags>,
}

/// A registered class whose objects hold a `T`.
pub struct Class<T> {
    pub(super) name: StringName,
    instance: PhantomData<T>,
}

/// The classes, and what the engine points to on their behalf.
#[derive(Default)]
struct Registered {
    classes: RefCell<Vec<StringName>>,
    data: RefCell<Vec<Rc<dyn Any>>>,
}

struct Factory<T> {
    name: StringName,
    engine_class: StringName,
    /// The engine asks each new node for about ten virtual methods, so the name is made once.
    warnings_method: StringName,
    create: Box<dyn Fn(InstanceId) -> Rc<T>>,
}

impl<T: Instance> Class<T> {
    /// `parent` is `engine_class`, or a class of ours that extends it and holds a `T` too.
    pub fn register(
        name: &str,
        [parent, engine_class]: [&str; 2],
        is_abstract: bool,
        create: impl Fn(InstanceId) -> Rc<T> + 'static,
    ) -> Self {
        let (name, parent) = (StringName::from(name), StringName::from(parent));
        let info = sys::GDExtensionClassCreationInfo3 {
            is_abstract: is_abstract.into(),
            is_exposed: true.into(),
            create_instance_func: Some(create_object::<T>),
            free_instance_func: Some(free_object::<T>),
            notification_func: Some(notify::<T>),
            validate_property_func: Some(inspect::<T>),
            get_virtual_func: Some(find_virtual::<T>),
            class_userdata: keep(Factory {
                name: name.clone(),
                engine_class: engine_class.into(),
                warnings_method: "_get_configuration_warnings".into(),
                create: Box::new(create),
            }),
            // SAFETY: the rest are flags and optional functions, for which zero means none.
            ..unsafe { std::mem::zeroed() }
        };
        // SAFETY: the engine copies the names and `info`, and each function gets the same `T`.
        unsafe {
            interface_fn!(classdb_register_extension_class3)(
                sys::get_library(),
                name.string_sys(),
                parent.string_sys(),
                &raw const info,
            );
        }
        let registered = global::<Registered>();
        registered.classes.borrow_mut().push(name.clone());
        let instance = PhantomData;
        Self { name, instance }
    }

    /// Its accessors must have been added. An empty `setter` makes it read-only.
    pub fn add_property(&self, info: &PropertyInfo, getter: &str, setter: &str) {
        let (getter, setter) = (StringName::from(getter), StringName::from(setter));
        // SAFETY: the engine copies every argument.
        unsafe {
            interface_fn!(classdb_register_extension_class_property)(
                sys::get_library(),
                self.name.string_sys(),
                &info.property_sys(),
                setter.string_sys(),
                getter.string_sys(),
            );
        }
    }

    pub fn add_group(&self, title: &str, prefix: &str) {
        let (title, prefix) = (GString::from(title), GString::from(prefix));
        // SAFETY: the engine copies every argument.
        unsafe {
            interface_fn!(classdb_register_extension_class_property_group)(
                sys::get_library(),
                self.name.string_sys(),
                title.string_sys(),
                prefix.string_sys(),
            );
        }
    }

    pub fn add_signal(&self, name: &str, parameters: &[PropertyInfo]) {
        let name = StringName::from(name);
        let parameters: Vec<_> = parameters.iter().map(PropertyInfo::property_sys).collect();
        // SAFETY: the engine copies every argument.
        unsafe {
            interface_fn!(classdb_register_extension_class_signal)(
                sys::get_library(),
                self.name.string_sys(),
                name.string_sys(),
                parameters.as_ptr(),
                parameters.len() as i64,
            );
        }
    }

    /// With an empty `enumeration`, it is a loose constant.
    pub fn add_constant(&self, enumeration: &str, name: &str, value: i64) {
        let (enumeration, name) = (StringName::from(enumeration), StringName::from(name));
        // SAFETY: the engine copies every argument.
        unsafe {
            interface_fn!(classdb_register_extension_class_integer_constant)(
                sys::get_library(),
                self.name.string_sys(),
                enumeration.string_sys(),
                name.string_sys(),
                value,
                false.into(),
            );
        }
    }
}

/// Gives the editor a class's page for F1. Only the editor has this function.
pub fn load_help(xml: &str) {
    // SAFETY: the engine reads that many bytes.
    unsafe {
        let load = interface_fn!(editor_help_load_xml_from_utf8_chars_and_len);
        load(xml.as_ptr().cast(), xml.len() as i64);
    }
}

pub fn unregister_classes() {
    for name in global::<Registered>().classes.take().iter().rev() {
        // SAFETY: the class is registered, and has no subclass that still is.
        unsafe {
            interface_fn!(classdb_unregister_extension_class)(
                sys::get_library(),
                name.string_sys(),
            );
        }
    }
}

/// Keeps `data` for as long as the engine may hand its address back.
pub(super) fn keep<D: 'static>(data: D) -> *mut c_void {
    let data = Rc::new(data);
    global::<Registered>().data.borrow_mut().push(data.clone());
    Rc::as_ptr(&data).cast_mut().cast()
}

/// # Safety
/// `pointer` is the instance of a live object that holds a `T`, and the lock is held.
#[inline]
pub(super) unsafe fn share<T>(pointer: sys::GDExtensionClassInstancePtr) -> Rc<T> {
    // SAFETY: the object owns one count of the `Rc`, since `create_object`.
    unsafe {
        Rc::increment_strong_count(pointer.cast::<T>());
        Rc::from_raw(pointer.cast())
    }
}

unsafe extern "C" fn create_object<T: Instance>(factory: *mut c_void) -> sys::GDExtensionObjectPtr {
    // SAFETY: `factory` is what was registered with this function, and the object is new.
    let create = || unsafe {
        let factory = &*factory.cast::<Factory<T>>();
        let object = interface_fn!(classdb_construct_object)(factory.engine_class.string_sys());
        let id = interface_fn!(object_get_instance_id)(object);
        let instance = Rc::into_raw((factory.create)(InstanceId::from_i64(id.cast_signed())));
        let class = factory.name.string_sys();
        interface_fn!(object_set_instance)(object, class, instance.cast_mut().cast());
        object
    };
    enter(create).unwrap_or(ptr::null_mut())
}

unsafe extern "C" fn free_object<T: Instance>(
    _: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
) {
    // SAFETY: the engine gives the object's count back once, and never uses `instance` again.
    enter(|| unsafe { Rc::from_raw(instance.cast::<T>()) }.on_free());
}

unsafe extern "C" fn notify<T: Instance>(
    instance: sys::GDExtensionClassInstancePtr,
    what: i32,
    _is_reversed: sys::GDExtensionBool,
) {
    // SAFETY: the engine passes an instance of the class.
    enter(|| unsafe { share::<T>(instance) }.on_notification(what));
}

unsafe extern "C" fn inspect<T: Instance>(
    instance: sys::GDExtensionClassInstancePtr,
    info: *mut sys::GDExtensionPropertyInfo,
) -> sys::GDExtensionBool {
    // SAFETY: the engine passes an instance of the class, and strings that it lets us replace.
    let inspect = || unsafe {
        let info = &mut *info;
        let mut property = Inspected {
            name: (*info.name.cast::<StringName>()).clone(),
            hint: None,
            usage: None,
        };
        share::<T>(instance).on_inspect(&mut property);
        if let Some((hint, text)) = property.hint {
            info.hint = hint.ord().cast_unsigned();
            *info.hint_string.cast::<GString>() = text;
        }
        info.usage = property
            .usage
            .map_or(info.usage, |usage| usage.ord() as u32);
    };
    enter(inspect).is_some().into()
}

unsafe extern "C" fn find_virtual<T: Instance>(
    factory: *mut c_void,
    name: sys::GDExtensionConstStringNamePtr,
) -> sys::GDExtensionClassCallVirtual {
    // SAFETY: the engine passes a name, and what was registered with this function. The field
    // never changes, so it needs no lock.
    let (name, known) = unsafe {
        let known = &(*factory.cast::<Factory<T>>()).warnings_method;
        (&*name.cast::<StringName>(), known)
    };
    (name == known).then_some(get_warnings::<T>)
}

unsafe extern "C" fn get_warnings<T: Instance>(
    instance: sys::GDExtensionClassInstancePtr,
    _: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: the engine passes an instance of the class, and an array to assign to.
    enter(|| unsafe {
        *result.cast::<PackedStringArray>() = share::<T>(instance).configuration_warnings();
    });
}
