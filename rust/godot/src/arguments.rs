//! Checks for the nodes that scripts pass in.
//!
//! Methods take them as `Variant`: typed GDScript hands a freed object to a typed parameter as a
//! dangling pointer, while a `Variant` still knows that it is dead.

use godot::prelude::*;

/// The live `T` in `value`, or the cause and the mend for [`crate::report`].
pub fn object<T: Inherits<Object>>(name: &str, value: &Variant) -> Result<Gd<T>, String> {
    let wanted = T::class_id();
    let found = match value.get_type() {
        VariantType::NIL => "null".to_owned(),
        VariantType::OBJECT => match value.try_to::<Gd<Object>>().ok() {
            Some(object) => match object.try_cast::<T>() {
                Ok(object) => return Ok(object),
                Err(other) => format!("a {}", other.get_class()),
            },
            None => "null or freed".to_owned(),
        },
        other => format!("of type {}", godot::global::type_string(other.ord().into())),
    };
    Err(format!(
        "{name} is {found}. Pass a {wanted} that still exists."
    ))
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
        Err(_) if value.get_type() == VariantType::OBJECT && !value.booleanize() => Ok(None),
        Err(mistake) => Err(mistake),
    }
}

/// The object with this id, unless it was freed.
pub fn live<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}
