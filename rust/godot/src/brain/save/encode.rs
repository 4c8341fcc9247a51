//! Turns the game's values into saved ones. It runs no script.

use godot::classes::Script;
use godot::prelude::*;
use wits_core::brain::save::Value;

use super::types::{self, MAX_DEPTH, MAX_ITEMS, Numbers};
use crate::brain::runtime::Runtime;

pub struct Encoder {
    machine: Option<Gd<Node>>,
    agent: Option<Gd<Node>>,
    budget: usize,
    /// What could not be saved.
    pub omitted: Vec<String>,
}

impl Encoder {
    pub fn new(runtime: &Runtime) -> Self {
        Self {
            machine: runtime.root_node(),
            agent: runtime.agent(),
            budget: MAX_ITEMS,
            omitted: Vec::new(),
        }
    }

    /// Saves all of `value` or none of it. A freed node in it becomes null.
    pub fn whole(&mut self, name: &str, value: &Variant) -> Option<Value> {
        let (budget, mut has_freed) = (self.budget, false);
        let saved = self.encode(value, 0, &mut has_freed);
        let omission = match &saved {
            Ok(_) => has_freed.then(|| format!("{name} (a freed object, saved as null)")),
            Err(what) => {
                self.budget = budget;
                Some(format!("{name} ({what})"))
            }
        };
        self.omitted.extend(omission);
        saved.ok()
    }

    fn encode(&mut self, value: &Variant, depth: usize, freed: &mut bool) -> Result<Value, String> {
        use VariantType as T;
        if depth > MAX_DEPTH {
            return Err(format!(
                "it contains itself, or nests more than {MAX_DEPTH} deep"
            ));
        }
        let left = self.budget.checked_sub(1);
        self.budget = left.ok_or_else(|| format!("past the limit of {MAX_ITEMS} items"))?;
        let kind = value.get_type();
        let tagged = |value: String| Value::Tagged {
            r#type: types::name(kind),
            value,
        };
        let mut inner = |item: &Variant| self.encode(item, depth + 1, freed);
        Ok(match kind {
            T::NIL => Value::Null,
            T::BOOL => Value::Bool(value.booleanize()),
            T::STRING => Value::Text(value.to_string()),
            T::INT | T::STRING_NAME | T::NODE_PATH => tagged(value.to_string()),
            T::FLOAT => tagged(format!("{:?}", value.to::<f64>())),
            T::PACKED_STRING_ARRAY => Value::List {
                r#type: types::name(kind),
                of: String::new(),
                items: (value.to::<PackedStringArray>().as_slice().iter())
                    .map(|text| inner(&text.to_variant()))
                    .collect::<Result<_, _>>()?,
            },
            T::ARRAY => Value::List {
                r#type: types::name(kind),
                of: item_type(value),
                items: types::items(value)
                    .iter()
                    .map(inner)
                    .collect::<Result<_, _>>()?,
            },
            T::DICTIONARY => {
                let [keys, of] = types::dictionary_types(value).map(builtin_name);
                let entries = types::entries(value).into_iter();
                let entries = entries.map(|(key, value)| Ok((inner(&key)?, inner(&value)?)));
                let entries = entries.collect::<Result<_, String>>()?;
                Value::Map { keys, of, entries }
            }
            T::OBJECT => match value.try_to::<Gd<Object>>().ok() {
                Some(object) => Value::Tagged {
                    r#type: "Node".into(),
                    value: self.path_to(object)?.to_string(),
                },
                None => {
                    *freed = true;
                    Value::Null
                }
            },
            _ => match Numbers::of(kind) {
                Some(numbers) => tagged(numbers.write(value)),
                None => return Err(format!("a {}", types::name(kind))),
            },
        })
    }

    /// Relative within the enemy, so that another instance finds its own parts. Otherwise absolute.
    fn path_to(&self, object: Gd<Object>) -> Result<NodePath, String> {
        let node = object.try_cast::<Node>();
        let node = node.map_err(|other| format!("a {}", other.get_class()))?;
        let holds =
            |outer: &Gd<Node>, inner: &Gd<Node>| outer == inner || outer.is_ancestor_of(inner);
        let near = self.machine.as_ref().filter(|machine| {
            let top = std::iter::successors(Some((*machine).clone()), |at| at.get_parent()).last();
            let is_enemys = self.agent.as_ref().is_some_and(|agent| holds(agent, &node));
            top.is_some_and(|top| holds(&top, &node))
                && (is_enemys || holds(machine, &node) || !node.is_inside_tree())
        });
        match near {
            Some(machine) => Ok(machine.get_path_to(&node)),
            None if node.is_inside_tree() => Ok(node.get_path()),
            None => Err("a node outside the tree".into()),
        }
    }
}

fn builtin_name(kind: VariantType) -> String {
    match kind {
        VariantType::NIL | VariantType::OBJECT => String::new(),
        _ => types::name(kind),
    }
}

/// A built-in type's name, or a class's name with its script's path after it.
fn item_type(array: &Variant) -> String {
    let ask = |getter: &str| array.call(getter, &[]);
    let kind = VariantType::from_ord(ask("get_typed_builtin").to());
    if kind != VariantType::OBJECT {
        return builtin_name(kind);
    }
    let class = ask("get_typed_class_name");
    match ask("get_typed_script").try_to::<Gd<Script>>() {
        Ok(script) => format!("{class} {}", script.get_path()).trim_end().into(),
        Err(_) => class.to_string(),
    }
}
