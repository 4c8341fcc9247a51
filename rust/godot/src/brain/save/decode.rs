//! Turns saved values back into the game's. It makes no object, loads no file and runs no script.

use godot::classes::{ClassDb, ResourceLoader, Script};
use godot::prelude::*;
use wits_core::brain::chart::quote;
use wits_core::brain::save::Value;

use super::types::{self, Numbers};
use crate::brain::runtime::Runtime;
use crate::engine;

pub struct Decoder {
    machine: Option<Gd<Node>>,
    /// The paths that lead to no node, or to one of the wrong class.
    pub missing: Vec<String>,
}

impl Decoder {
    pub fn new(runtime: &Runtime) -> Self {
        Self {
            machine: runtime.root_node(),
            missing: Vec::new(),
        }
    }

    pub fn value(&mut self, saved: &Value) -> Result<Variant, String> {
        match saved {
            Value::Null => Ok(Variant::nil()),
            Value::Bool(value) => Ok(value.to_variant()),
            Value::Text(text) => Ok(text.to_variant()),
            Value::Tagged { r#type, value } => {
                let refusal = || format!("{} is no {}", quote(value), quote(r#type));
                self.tagged(r#type, value).ok_or_else(refusal)
            }
            Value::List { r#type, of, items } => match r#type.as_str() {
                "Array" => self.array(of, items),
                "PackedStringArray" => {
                    let texts = items
                        .iter()
                        .map(|item| self.typed(item, VariantType::STRING));
                    let texts = texts.map(|text| Ok(text?.to::<GString>()));
                    let texts: Result<PackedStringArray, String> = texts.collect();
                    Ok(texts?.to_variant())
                }
                other => Err(format!("{} is no list", quote(other))),
            },
            Value::Map { keys, of, entries } => {
                let kinds = [builtin(keys)?, builtin(of)?];
                let mut dictionary = types::typed_dictionary(kinds);
                for (key, value) in entries {
                    let (key, value) = (self.typed(key, kinds[0])?, self.typed(value, kinds[1])?);
                    engine::set_keyed(&mut dictionary, &key, &value);
                }
                Ok(dictionary)
            }
        }
    }

    /// `kind` is nil for any type.
    fn typed(&mut self, saved: &Value, kind: VariantType) -> Result<Variant, String> {
        let value = self.value(saved)?;
        if kind == VariantType::NIL || value.get_type() == kind {
            return Ok(value);
        }
        let (found, wanted) = (types::name(value.get_type()), types::name(kind));
        Err(format!("a {found} is among items of type {wanted}"))
    }

    fn tagged(&mut self, kind: &str, text: &str) -> Option<Variant> {
        Some(match kind {
            "int" => text.parse::<i64>().ok()?.to_variant(),
            "float" => text.parse::<f64>().ok()?.to_variant(),
            "StringName" => StringName::from(text).to_variant(),
            "NodePath" => node_path(text)?.to_variant(),
            "Node" => {
                let node = self.find(&node_path(text)?);
                self.missing.extend(node.is_none().then(|| text.to_owned()));
                node.map(|node| node.to_variant()).unwrap_or_default()
            }
            _ => Numbers::of(types::named(kind)?)?.read(text)?,
        })
    }

    fn find(&self, path: &NodePath) -> Option<Gd<Node>> {
        let machine = self
            .machine
            .as_ref()
            .filter(|node| node.is_instance_valid())?;
        if path.is_absolute() && !machine.is_inside_tree() {
            let tree = godot::classes::Engine::singleton().get_main_loop()?;
            let root = tree.try_cast::<SceneTree>().ok()?.get_root()?;
            let may_ask = root.is_inside_tree() && engine::is_main_thread();
            return may_ask.then(|| root.get_node_or_null(path))?;
        }
        machine.get_node_or_null(path)
    }

    fn array(&mut self, of: &str, items: &[Value]) -> Result<Variant, String> {
        let (class, script) = of.split_once(' ').unwrap_or((of, ""));
        if !class.is_empty() && ClassDb::singleton().class_exists(class) {
            return self.object_array(class, loaded_script(script), items);
        }
        let kind = builtin(of)?;
        let array = match kind {
            VariantType::NIL => VarArray::new().to_variant(),
            _ => engine::typed_array(kind, &StringName::default(), &Variant::nil()),
        };
        for item in items {
            array.call("push_back", &[self.typed(item, kind)?]);
        }
        Ok(array)
    }

    fn object_array(
        &mut self,
        class: &str,
        script: Option<Gd<Script>>,
        items: &[Value],
    ) -> Result<Variant, String> {
        let array = engine::typed_array(VariantType::OBJECT, &class.into(), &script.to_variant());
        let fits = |object: Gd<Object>| {
            let own = object.get_script();
            let mut line = std::iter::successors(own, |script| script.get_base_script());
            object.is_class(class) && script.as_ref().is_none_or(|s| line.any(|base| base == *s))
        };
        for item in items {
            let mut value = self.value(item)?;
            if !value.is_nil() && !value.try_to::<Gd<Object>>().is_ok_and(fits) {
                match item {
                    Value::Tagged { r#type, value } if r#type == "Node" => {
                        self.missing.push(value.clone());
                    }
                    _ => return Err(format!("an array of {class} holds something else")),
                }
                value = Variant::nil();
            }
            array.call("push_back", &[value]);
        }
        Ok(array)
    }
}

/// Nil for an empty name.
fn builtin(name: &str) -> Result<VariantType, String> {
    if name.is_empty() {
        return Ok(VariantType::NIL);
    }
    let kind = types::named(name).filter(|&kind| kind != VariantType::OBJECT);
    kind.ok_or_else(|| format!("{} is no type", quote(name)))
}

/// The engine complains of an empty part between colons.
fn node_path(text: &str) -> Option<NodePath> {
    (!text.contains("::")).then(|| text.into())
}

/// Only a script that the game has loaded itself: a save must not make one run.
fn loaded_script(path: &str) -> Option<Gd<Script>> {
    let mut loader = ResourceLoader::singleton();
    let is_loaded = path.starts_with("res://") && loader.has_cached(path);
    is_loaded.then(|| loader.load(path))??.try_cast().ok()
}
