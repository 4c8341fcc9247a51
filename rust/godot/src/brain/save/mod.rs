//! `save_state` and `load_state`.

mod decode;
mod encode;
mod plain;
mod types;

use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::chart::list;
use wits_core::brain::machine::Phase;
use wits_core::brain::save::{Save, VERSION, Value};

use super::payload::Payload;
use super::runtime::Runtime;
use crate::engine;
use crate::scene::check;
use decode::Decoder;
use encode::Encoder;
pub use types::{is_finite, is_typed};

pub fn save(runtime: &Runtime) -> VarDictionary {
    runtime.machine.settle(runtime);
    let mut encoder = Encoder::new(runtime);
    let mut keep = |payload: &Payload| encoder.whole("a payload", &payload.value());
    let mut save = runtime
        .machine
        .save(runtime, &mut |p| keep(p).unwrap_or_default());
    (save.values, save.unsaved) = Default::default();
    for (key, value) in runtime.db().iter_shared() {
        let name = types::label(&key);
        let Some(key) = encoder.whole(&name, &key) else {
            continue;
        };
        match encoder.whole(&name, &value) {
            Some(value) => save.values.push((key, value)),
            None => save.unsaved.push(key),
        }
    }
    if !encoder.omitted.is_empty() {
        runtime.warning(format!(
            "the save leaves out {}. Only plain data and nodes in the tree can be saved.",
            list(&encoder.omitted)
        ));
    }
    let plain = serde_json::to_value(&save).unwrap_or_default();
    plain::to_variant(&plain).try_to().unwrap_or_default()
}

pub fn load(runtime: &Runtime, saved: &Variant) -> Result<bool, String> {
    let save = read(runtime, saved).map_err(|cause| format!("the save was not loaded: {cause}"))?;
    if runtime.machine.phase() == Phase::Waiting {
        replace_values(runtime, &save, false);
    }
    Ok(runtime.machine.load(runtime, Rc::new(save)))
}

/// Before the start the scene may be incomplete, so `warns` is off until then.
pub fn replace_values(runtime: &Runtime, save: &Save, warns: bool) {
    let mut decoder = Decoder::new(runtime);
    let unsaved = save.unsaved.iter().flat_map(|key| decoder.value(key));
    let unsaved: VarDictionary = unsaved.map(|key| (key, Variant::nil())).collect();
    for key in runtime.db().keys_array().iter_shared() {
        if !unsaved.contains_key(&key) {
            runtime.erase(&key);
        }
    }
    write_values(runtime, save, &mut decoder);
    add_new_initial_values(runtime);
    for payload in save.payloads() {
        decoder.value(payload).ok();
    }
    if warns && !decoder.missing.is_empty() {
        let paths = list(&decoder.missing);
        runtime.warning(format!(
            "these saved nodes are gone, and load as null: {paths}."
        ));
    }
}

/// Writes only the values that differ, so that an array which a state has just taken stays shared.
pub fn repeat_values(runtime: &Runtime, save: &Save) {
    let (mut encoder, mut decoder) = (Encoder::new(runtime), Decoder::new(runtime));
    for (key, saved) in &save.values {
        let Ok(key) = decoder.value(key) else {
            continue;
        };
        let current = runtime.value(&key).unwrap_or_default();
        if current.is_nil() || encoder.whole("", &current).as_ref() != Some(saved) {
            runtime.assign(&key, &decoder.value(saved).unwrap_or_default());
        }
    }
}

pub fn revive(runtime: &Runtime, value: &Value) -> Variant {
    Decoder::new(runtime).value(value).unwrap_or_default()
}

/// A save may be older than a key that the states now rely on.
fn add_new_initial_values(runtime: &Runtime) {
    let nest = runtime.root().map(|root| root.nest()).unwrap_or_default();
    let initial: Vec<_> = (nest.iter().map(|one| one.initial_values.borrow().clone())).collect();
    for values in initial.iter().filter(|all| is_finite(&all.to_variant())) {
        for (key, value) in values.duplicate_deep().iter_shared() {
            if runtime.value(&key).is_none() {
                runtime.assign(&key, &value);
            }
        }
    }
}

fn write_values(runtime: &Runtime, save: &Save, decoder: &mut Decoder) {
    for (key, value) in &save.values {
        if let (Ok(key), Ok(value)) = (decoder.value(key), decoder.value(value)) {
            runtime.assign(&key, &value);
        }
    }
}

/// Checks all of the save, so that loading it cannot fail halfway.
fn read(runtime: &Runtime, saved: &Variant) -> Result<Save, String> {
    match saved.get_type() {
        VariantType::DICTIONARY => {}
        VariantType::NIL => {
            return Err("it is null. Check that its file exists, and holds valid JSON.".into());
        }
        VariantType::STRING => return Err("it is a text. Parse it with JSON.parse_string.".into()),
        other => {
            let name = types::name(other);
            return Err(format!(
                "it is {name}. Pass the Dictionary from save_state()."
            ));
        }
    }
    let version = engine::find_keyed(saved, &"version".to_variant());
    let version = version.ok_or("it has no version. Pass the Dictionary from save_state().")?;
    match check::number_in(&version) {
        Some(version) if version == f64::from(VERSION) => {}
        Some(newer) if newer > f64::from(VERSION) => {
            return Err(format!(
                "its version is {newer:?}, and this Wits reads {VERSION}. Update the addon."
            ));
        }
        _ => return Err("it has no valid version. Pass the Dictionary from save_state().".into()),
    }
    let damaged =
        |cause: &dyn std::fmt::Display| format!("it is damaged ({:.200}).", cause.to_string());
    let plain = plain::from_variant(saved).map_err(|cause| damaged(&cause))?;
    let save: Save = serde_path_to_error::deserialize(&plain).map_err(|cause| damaged(&cause))?;
    save.check().map_err(|cause| damaged(&cause))?;
    let mut decoder = Decoder::new(runtime);
    let values = save.values.iter().flat_map(|(key, value)| [key, value]);
    for value in values.chain(&save.unsaved).chain(save.payloads()) {
        decoder.value(value).map_err(|cause| damaged(&cause))?;
    }
    Ok(save)
}
