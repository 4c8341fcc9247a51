//! The folders of the binding import in one direction only.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// A module may import those of earlier layers, and not the others of its own.
const LAYERS: [&[&str]; 10] = [
    &["engine"],
    &["scene"],
    &["nav"],
    &["brain"],
    &["senses", "movement"],
    &["tactics"],
    &["actions"],
    &["debug"],
    &["editor"],
    &["schedule"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn may_import(from: &str, to: &str) -> bool {
    from == to || layer_of(to).is_some_and(|layer| Some(layer) < layer_of(from))
}

fn first_word(text: &str) -> &str {
    let mut words = text
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}

/// The names that follow `crate::` in `source`, also those in a group such as `crate::{a, b::c}`.
fn imports(source: &str) -> Vec<String> {
    let code = source.lines().filter_map(|line| line.split("//").next());
    let code = code.collect::<Vec<_>>().join("\n");
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.push(first_word(rest));
        let mut depth = 0;
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(letter, '{' | ',') {
                names.push(first_word(&rest[at + 1..]));
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names.into_iter().map(String::from).collect()
}

#[test]
fn the_binding_imports_only_from_earlier_layers() {
    // Read at run time, because checkouts that share a target folder share this program.
    let manifest = std::env::var("CARGO_MANIFEST_DIR").unwrap();
    let root = Path::new(&manifest).join("../godot/src");
    let mut faults = Vec::new();
    let mut files_read = 0;
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let file = path.strip_prefix(&root).unwrap();
        let name = file.to_string_lossy();
        let from = first_word(&name);
        if layer_of(from).is_none() {
            // The files beside `lib.rs` start the library, and may use every layer.
            if file.components().count() > 1 {
                faults.push(format!("{name} is in a folder that LAYERS does not list"));
            }
            continue;
        }
        files_read += 1;
        for to in imports(&fs::read_to_string(&path).unwrap()) {
            // A macro that is exported is named from the crate's root, whichever layer holds it.
            let is_module = root.join(&to).is_dir() || root.join(format!("{to}.rs")).is_file();
            if is_module && !may_import(from, &to) {
                faults.push(format!("{name} imports {to}"));
            }
        }
    }
    faults.dedup();
    assert!(files_read > 0, "no source under {}", root.display());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn imports_are_found_in_paths_and_groups_but_not_in_comments() {
    let source = "use crate::nav::Grid; // crate::debug\n\
                  use crate::{\n    brain::{a, b},\n    scene,\n};\n\
                  $crate::engine::call(x, y);";
    assert_eq!(imports(source), ["nav", "brain", "scene", "engine"]);
}

#[test]
fn neighbours_in_a_layer_may_not_import_each_other() {
    assert!(may_import("senses", "nav") && may_import("nav", "nav"));
    for (from, to) in [("nav", "brain"), ("movement", "senses"), ("scene", "nav")] {
        assert!(!may_import(from, to), "{from} imports {to}");
    }
}
