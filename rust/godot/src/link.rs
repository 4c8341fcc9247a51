//! Properties that point to a node.

/// Gives each named property of `$class` its `set_NAME(Variant)` as the setter. Declare the
/// property with `#[var(set = link_NAME)]`.
///
/// gdext wants a getter and a setter of one type. But a getter must be typed for scripts to check
/// their calls, and typed GDScript hands a freed object to a typed setter as a dangling pointer. So
/// gdext checks a stand-in, and its table of method names leads from that to the real setter.
macro_rules! links {
    ($class:ident: $($name:ident: $target:ty),* $(,)?) => {
        pastey::paste! {
            #[allow(non_upper_case_globals)]
            impl [<__godot_ $class _Funcs>] {
                $(const [<link_ $name>]: &str = concat!("set_", stringify!($name));)*
            }

            impl $class {
                $(fn [<link_ $name>](&mut self, _: Option<Gd<$target>>) {})*
            }
        }
    };
}

pub(crate) use links;
