//! Errors and warnings for script authors: the node, the cause and the fix.
//!
//! A mistake that repeats is printed once, and its count follows. Printing runs the game's loggers,
//! so hold no `RefCell` borrow.

use std::cell::RefCell;
use std::fmt::Display;

use godot::classes::Engine;
use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use godot::prelude::*;
use wits_core::base::Repeats;

use super::ancestry;
use crate::engine;

/// In bytes, of a long message.
const KEPT_AT_EACH_END: usize = 900;

/// Who makes a mistake: an object, or a class in a static method.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Object(InstanceId),
    Class(&'static str),
}

/// Where a mistake was made: its source, the member that was called, and the script's lines.
type Place = (Source, &'static str, String);

#[derive(Default)]
struct Printed(RefCell<Repeats<Place>>);

/// Prints `Class at Level/Guard/Brain: message` as an engine error.
pub fn error(source: InstanceId, message: impl Display) {
    print(PrintLevel::Error, Source::Object(source), "", &message);
}

/// Like [`error`], for a mistake that Wits could get past.
pub fn warning(source: InstanceId, message: impl Display) {
    print(PrintLevel::Warn, Source::Object(source), "", &message);
}

#[cold]
pub(super) fn refuse_call(source: Source, method: &'static str, message: &str) {
    print(PrintLevel::Error, source, method, &message);
}

/// Prints the counts that are due. Call it at the end of each frame.
pub(super) fn print_counts() {
    let printed = engine::global::<Printed>();
    let due = printed.0.borrow_mut().take_counts(frame());
    for (text, count) in due {
        let line = format!("{text} (This happened {count} times.)");
        godot::global::printerr(&[line.to_variant()]);
    }
}

/// `Class at Level/Guard/Brain` for a node, and the class alone for anything else.
pub fn describe(source: InstanceId) -> String {
    let Some(object) = engine::object(source) else {
        return "A freed Wits object".into();
    };
    let class = object.get_class();
    match object.try_cast::<Node>().map(|node| path_of(&node)) {
        Ok(path) if !path.is_empty() => format!("{class} at {path}"),
        _ => class.to_string(),
    }
}

/// The names from the scene's root down to `node`. Unlike `get_path`, it works outside the tree.
pub fn path_of(node: &Gd<Node>) -> String {
    let mut line: Vec<_> = ancestry(node).collect();
    // In the editor, the scene hangs deep inside the editor's own nodes.
    let edited = (node.is_inside_tree()).then(|| node.get_tree().get_edited_scene_root());
    let edited = edited.flatten();
    if let Some(top) = line.iter().position(|node| Some(node) == edited.as_ref()) {
        line.truncate(top + 1);
    } else if line.len() > 1 && line.last().is_some_and(|top| top.is_class("Window")) {
        line.pop();
    }
    let names = line.iter().rev().map(|node| node.get_name().to_string());
    let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    names.join("/")
}

/// A message with a capital, for where it does not follow a node's name.
pub fn sentence(message: &str) -> GString {
    let mut message = message.to_owned();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    GString::from(&message)
}

fn print(level: PrintLevel, source: Source, method: &'static str, message: &dyn Display) {
    // The engine takes C strings.
    let mut message = message.to_string().replace('\0', "");
    // A message may quote a script's text, of any length. Its cause and its fix are at its ends.
    if message.len() > 2 * KEPT_AT_EACH_END {
        let start = message.floor_char_boundary(KEPT_AT_EACH_END);
        let end = message.ceil_char_boundary(message.len() - KEPT_AT_EACH_END);
        message.replace_range(start..end, " ... ");
    }
    let text = || match source {
        Source::Object(id) => format!("{}: {message}", describe(id)),
        Source::Class(class) => format!("{class}: {message}"),
    };
    let (place, printed) = (
        (source, method, script_lines()),
        engine::global::<Printed>(),
    );
    let Some(text) = printed.0.borrow_mut().note(place, &message, frame(), text) else {
        return;
    };
    super::wake();
    print_custom(PrintRecord {
        level,
        message: &text,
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

/// The running scripts' backtrace. It is empty before Godot 4.5, and in a release build.
fn script_lines() -> String {
    let traces = Engine::singleton().try_call("capture_script_backtraces", &[]);
    traces.map(|traces| traces.to_string()).unwrap_or_default()
}

fn frame() -> u64 {
    Engine::singleton().get_process_frames()
}
