//! Looks through the project's files for an event that the edited scene does not send.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use godot::classes::{DirAccess, FileAccess};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine;

/// A project with more files and folders is taken to send every event.
const MOST_ENTRIES: usize = 20_000;
const LISTED_FOR: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Project {
    listed: Option<Instant>,
    is_partial: bool,
    /// By path: when the file was changed, and its lines that may send an event.
    files: FxHashMap<String, (u64, String)>,
}

pub fn quotes(text: &str, name: &str) -> bool {
    ['"', '\'']
        .iter()
        .any(|quote| text.contains(&format!("{quote}{name}{quote}")))
}

/// Whether a script or a scene has `name` in quotes, other than as a transition's event.
pub fn names_event(name: &str) -> bool {
    let project = engine::global::<RefCell<Project>>();
    let mut project = project.borrow_mut();
    if project.listed.is_none_or(|at| at.elapsed() > LISTED_FOR) {
        project.read_changes();
    }
    project.is_partial || project.files.values().any(|file| quotes(&file.1, name))
}

impl Project {
    fn read_changes(&mut self) {
        let (mut old, paths) = (std::mem::take(&mut self.files), list());
        self.is_partial = paths.is_none();
        for path in paths.unwrap_or_default() {
            let changed = FileAccess::get_modified_time(&path);
            let known = old.remove(&path).filter(|it| it.0 == changed);
            let file = known.unwrap_or_else(|| (changed, sending_lines(&path)));
            self.files.insert(path, file);
        }
        self.listed = Some(Instant::now());
    }
}

fn list() -> Option<Vec<String>> {
    let (mut folders, mut files, mut count) = (vec!["res://".to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        let (inner, own) = (
            DirAccess::get_directories_at(&folder),
            DirAccess::get_files_at(&folder),
        );
        count += inner.len() + own.len();
        if count > MOST_ENTRIES {
            return None;
        }
        if own.contains("wits.gdextension") {
            continue;
        }
        let inner = inner.as_slice().iter().filter(|it| !it.begins_with("."));
        folders.extend(inner.map(|it| format!("{folder}{it}/")));
        let is_text = |it: &&GString| [".gd", ".cs", ".tscn"].iter().any(|&end| it.ends_with(end));
        files.extend(
            own.as_slice()
                .iter()
                .filter(is_text)
                .map(|it| format!("{folder}{it}")),
        );
    }
    Some(files)
}

fn sending_lines(path: &str) -> String {
    let bytes = FileAccess::get_file_as_bytes(path);
    let text = String::from_utf8_lossy(bytes.as_slice());
    let may_send = |line: &&str| {
        line.contains(['"', '\'']) && !line.starts_with("event = ") && !line.starts_with("[node ")
    };
    text.split_inclusive('\n').filter(may_send).collect()
}
