//! Checks for the nodes that scripts pass in.
//!
//! Methods take them as `Variant`: typed GDScript hands a freed object to a typed parameter as a
//! dangling pointer, while a `Variant` still knows that it is dead.

use godot::prelude::*;

/// The live `T` in `value`, or the cause and the mend for [`crate::report`].
pub fn object<T: Inherits<Object>>(name: &str, value: &Variant) -> Result<Gd<T>, String> {
    value
        .try_to::<Gd<Object>>()
        .ok()
        .and_then(|object| object.try_cast().ok())
        .ok_or_else(|| {
            let (found, wanted) = (kind_of(value), T::class_id());
            format!("{name} is {found}. Pass a {wanted} that still exists.")
        })
}

/// The cause and the mend for a value of the wrong kind.
pub fn wrong_type(name: &str, value: &Variant, wanted: &str) -> String {
    format!("{name} cannot be {}. Use {wanted}.", kind_of(value))
}

pub fn is_freed(value: &Variant) -> bool {
    value.get_type() == VariantType::OBJECT && !value.booleanize()
}

/// Like [`object`], for a node that must be inside the scene tree.
pub fn node_in_tree<T>(name: &str, value: &Variant) -> Result<Gd<T>, String>
where
    T: Inherits<Node> + Inherits<Object>,
{
    let node = object::<T>(name, value)?;
    if !node.clone().upcast::<Node>().is_inside_tree() {
        return Err(format!(
            "{name} is outside the scene tree. Add it with add_child first."
        ));
    }
    Ok(node)
}

/// The id of a node to look up. A freed one is no mistake here: it is simply not found.
pub fn node_id(name: &str, value: &Variant) -> Result<Option<InstanceId>, String> {
    match object::<Node>(name, value) {
        Ok(node) => Ok(Some(node.instance_id())),
        Err(_) if is_freed(value) => Ok(None),
        Err(mistake) => Err(mistake),
    }
}

/// The object with this id, unless it was freed.
pub fn live<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

fn kind_of(value: &Variant) -> String {
    match (value.get_type(), value.try_to::<Gd<Object>>()) {
        (VariantType::NIL, _) => "null".to_owned(),
        (_, Ok(object)) => format!("a {}", object.get_class()),
        (VariantType::OBJECT, _) => "a freed object".to_owned(),
        (other, _) => format!("of type {}", godot::global::type_string(other.ord().into())),
    }
}
