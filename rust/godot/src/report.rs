//! Errors and warnings for script authors: who, the cause, and the mend.

use std::fmt::Display;

use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use godot::prelude::*;

/// In bytes, of a long message.
const KEPT_AT_EACH_END: usize = 900;

/// Prints `Class at Level/Guard/Brain: message` as an engine error.
///
/// From inside a method, pass `&self.base()`.
pub fn error<T: Inherits<Object>>(source: &Gd<T>, message: impl Display) {
    print(PrintLevel::Error, &describe(source), message);
}

/// Like [`error`], for a mistake that the call could get past.
pub fn warning<T: Inherits<Object>>(source: &Gd<T>, message: impl Display) {
    print(PrintLevel::Warn, &describe(source), message);
}

/// Like [`error`], for a static method of `class`.
pub fn class_error(class: &str, message: impl Display) {
    print(PrintLevel::Error, class, message);
}

/// Whether `value` is finite and within `min..=max`. Reports it when it is not.
///
/// `max` may be infinite, for no upper limit.
pub fn in_range<T: Inherits<Object>>(
    source: &Gd<T>,
    name: &str,
    value: impl Into<f64>,
    min: f64,
    max: f64,
) -> bool {
    let value = value.into();
    let fine = value.is_finite() && (min..=max).contains(&value);
    if !fine {
        let wanted = if max.is_finite() {
            format!("a number from {min} to {max}")
        } else {
            format!("a finite number, {min} or more")
        };
        // Debug formatting keeps 1e300 short.
        let value = format!("{value:?}");
        let value = value.trim_end_matches(".0");
        error(source, format!("{name} cannot be {value}. Use {wanted}."));
    }
    fine
}

/// `Class at Level/Guard/Brain` for a node, and the class alone for anything else.
pub fn describe<T: Inherits<Object>>(source: &Gd<T>) -> String {
    let Ok(object) = Gd::<Object>::try_from_instance_id(source.instance_id_unchecked()) else {
        return format!("A freed {}", T::class_id());
    };
    let class = object.get_class();
    match object.try_cast::<Node>().map(|node| path_of(&node)) {
        Ok(path) if !path.is_empty() => format!("{class} at {path}"),
        _ => class.to_string(),
    }
}

/// The names from the scene's root down to `node`. Unlike `get_path`, it works outside the tree.
pub fn path_of(node: &Gd<Node>) -> String {
    let mut line: Vec<_> = std::iter::successors(Some(node.clone()), |n| n.get_parent()).collect();
    // In the editor, the scene hangs deep inside the editor's own nodes.
    let edited = node
        .is_inside_tree()
        .then(|| node.get_tree().get_edited_scene_root())
        .flatten();
    if let Some(top) = line.iter().position(|node| Some(node) == edited.as_ref()) {
        line.truncate(top + 1);
    } else if line.len() > 1 && line.last().is_some_and(|top| top.is_class("Window")) {
        line.pop();
    }
    let names = line.iter().rev().map(|node| node.get_name().to_string());
    let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    names.join("/")
}

fn print(level: PrintLevel, who: &str, message: impl Display) {
    // The engine takes C strings.
    let mut message = format!("{who}: {message}").replace('\0', "");
    // A message may quote a script's text, of any length. Its cause and its mend are at its ends.
    if message.len() > 2 * KEPT_AT_EACH_END {
        let start = message.floor_char_boundary(KEPT_AT_EACH_END);
        let end = message.ceil_char_boundary(message.len() - KEPT_AT_EACH_END);
        message.replace_range(start..end, " ... ");
    }
    print_custom(PrintRecord {
        level,
        message: &message,
        rationale: None,
        // A line of Rust means nothing to the reader. The engine adds the script's own backtrace.
        source: Some(PrintSource {
            function: "Wits",
            file: "addons/wits",
            line: 0,
        }),
        editor_notify: false,
    });
}
