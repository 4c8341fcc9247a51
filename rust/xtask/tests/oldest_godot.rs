//! The addon's scripts use nothing that the oldest Godot which it admits lacks.
//!
//! Godot parses every script of a project, so one unknown name is an error even behind a guard.
//! The scripts are compared with the descriptions that both versions give of their API.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use gdextension_api::{version_4_3 as oldest, version_4_6 as newest};
use serde_json::Value;
use walkdir::WalkDir;

/// The members of each class, with the number of arguments that each takes. Globals are in `""`.
struct Api {
    members: HashMap<String, HashMap<String, usize>>,
    parents: HashMap<String, String>,
}

fn items<'a>(of: &'a Value, lists: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    lists.iter().filter_map(|key| of[key].as_array()).flatten()
}

fn name(of: &Value) -> String {
    of["name"].as_str().unwrap().to_owned()
}

fn members(of: &Value, lists: &[&str]) -> HashMap<String, usize> {
    let most = |member: &Value| match member["is_vararg"].as_bool() {
        Some(true) => usize::MAX,
        _ => items(member, &["arguments"]).count(),
    };
    items(of, lists)
        .flat_map(|member| items(member, &["values"]).chain([member]))
        .map(|member| (name(member), most(member)))
        .collect()
}

impl Api {
    fn read(json: &str) -> Self {
        let json: Value = serde_json::from_str(json).unwrap();
        let globals = [
            "classes",
            "builtin_classes",
            "global_enums",
            "utility_functions",
        ];
        let inner = [
            "properties",
            "members",
            "signals",
            "constants",
            "enums",
            "methods",
        ];
        let mut api = Self {
            members: HashMap::from([(String::new(), members(&json, &globals))]),
            parents: HashMap::new(),
        };
        for class in items(&json, &globals[..2]) {
            api.members.insert(name(class), members(class, &inner));
            if let Some(parent) = class["inherits"].as_str() {
                api.parents.insert(name(class), parent.to_owned());
            }
        }
        api
    }

    fn find(&self, class: &str, member: &str) -> Option<usize> {
        let own = self.members.get(class)?.get(member).copied();
        own.or_else(|| self.find(self.parents.get(class)?, member))
    }

    fn find_anywhere(&self, member: &str) -> Option<usize> {
        let found = self.members.values().filter_map(|all| all.get(member));
        found.max().copied()
    }
}

/// Words and single symbols, without comments. A string is one `"`.
fn tokens(mut source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let length = match first {
            '#' => source.find('\n'),
            '"' | '\'' => {
                let quote = &source[..if source.starts_with("\"\"\"") { 3 } else { 1 }];
                let mut end = quote.len();
                while !source.as_bytes()[end..].starts_with(quote.as_bytes()) {
                    end += if source.as_bytes()[end] == b'\\' {
                        2
                    } else {
                        1
                    };
                }
                Some(end + quote.len())
            }
            _ if is_word(first) => source.find(|letter| !is_word(letter)),
            _ => Some(first.len_utf8()),
        };
        let (token, rest) = source.split_at(length.unwrap_or(source.len()));
        match first {
            '"' | '\'' => tokens.push("\""),
            '#' | ' ' | '\t' | '\r' | '\n' => {}
            _ => tokens.push(token),
        }
        source = rest;
    }
    tokens
}

/// How many arguments the call has whose `(` comes first.
fn arguments(tokens: &[&str]) -> usize {
    let (mut depth, mut count) = (0, 0);
    for pair in tokens.windows(2) {
        match pair[0] {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        match depth {
            0 => break,
            1 if matches!(pair[0], "(" | ",") && pair[1] != ")" => count += 1,
            _ => {}
        }
    }
    count
}

/// What is too new in each script.
fn too_new(sources: &[String]) -> Vec<BTreeSet<String>> {
    let old = Api::read(&oldest::load_extension_api_json());
    let new = Api::read(&newest::load_extension_api_json());
    let scripts: Vec<_> = sources.iter().map(|source| tokens(source)).collect();
    let own: HashSet<&str> = (scripts.iter().flat_map(|script| script.windows(2)))
        .filter(|pair| ["func", "var", "const", "signal"].contains(&pair[0]))
        .map(|pair| pair[1])
        .collect();
    let judge = |script: &[&str], at: usize| {
        let [owner, before, word, after] = [0, 1, 2, 3].map(|step| script[at + step]);
        let (had, has) = if before == "." && new.members.contains_key(owner) {
            (old.find(owner, word), new.find(owner, word))
        } else if own.contains(word) || (before != "." && old.find("", word).is_some()) {
            (None, None)
        } else if after == "(" {
            (old.find_anywhere(word), new.find_anywhere(word))
        } else {
            (
                old.find("", word),
                new.find("", word).filter(|_| before != "."),
            )
        };
        let count = if after == "(" {
            arguments(&script[at + 3..])
        } else {
            0
        };
        let is_new_syntax = matches!(
            (before, word, after),
            (_, "Dictionary", "[")
                | (".", ".", ".")
                | (
                    "@",
                    "abstract" | "export_tool_button" | "export_file_path",
                    _
                )
                | ("@", "warning_ignore_start" | "warning_ignore_restore", _)
        );
        let is_new = has.is_some_and(|has| had.is_none_or(|had| count > had && has > had));
        (is_new || is_new_syntax).then(|| word.to_owned())
    };
    let judge_all = |script: &Vec<&str>| {
        let padded = [&["\n"; 2], &script[..], &["\n"]].concat();
        (0..script.len())
            .filter_map(|at| judge(&padded, at))
            .collect()
    };
    scripts.iter().map(judge_all).collect()
}

#[test]
fn the_addon_s_scripts_use_only_what_the_oldest_godot_has() {
    let addon = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../addons/wits");
    let minimum = format!(
        "compatibility_minimum = \"{}\"",
        oldest::GODOT_VERSION_STRING
    );
    let declared = fs::read_to_string(addon.join("wits.gdextension")).unwrap();
    assert!(declared.contains(&minimum));
    let paths: Vec<PathBuf> = (WalkDir::new(addon).into_iter())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "gd"))
        .collect();
    assert!(!paths.is_empty());
    let sources: Vec<_> = paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let mut found: Vec<_> = paths.iter().zip(too_new(&sources)).collect();
    found.retain(|(_, names)| !names.is_empty());
    assert!(found.is_empty(), "too new: {found:#?}");
}

#[test]
fn each_kind_of_newer_use_is_noticed() {
    let cases = [
        ("extends EditorContextMenuPlugin", "EditorContextMenuPlugin"),
        (
            "EditorInterface.get_editor_undo_redo()",
            "get_editor_undo_redo",
        ),
        ("list.find_custom(is_good)", "find_custom"),
        (
            "RegEx.create_from_string(text(), false)",
            "create_from_string",
        ),
        ("field.grab_focus(true)", "grab_focus"),
        ("var ages: Dictionary[String, int]", "Dictionary"),
        ("func say(...parts):", "."),
        (
            "field.grab_focus() # EditorDock\nprint('\\'', \"EditorDock\")",
            "",
        ),
    ];
    let found = too_new(&cases.map(|case| case.0.to_owned()));
    for ((source, expected), names) in cases.into_iter().zip(found) {
        assert_eq!(Vec::from_iter(names).concat(), expected, "{source}");
    }
}
