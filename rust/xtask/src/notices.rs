//! The licences of the crates that are compiled into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::{files, process};

const INTRODUCTION: &str = "\
Third-party notices

The Wits library holds the Rust standard library (MIT OR Apache-2.0) and the crates below, all
unchanged. Ship this file with your game.

The godot crates (gdext) are under the Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/.
It covers their own source, which you can get at the address given, and not your game's.
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    source: Option<String>,
    manifest_path: String,
}

pub fn text() -> Result<String> {
    let mut tree = process::cargo();
    tree.args([
        "tree",
        "--package=wits-godot",
        "--target=all",
        "--prefix=none",
    ]);
    let tree = process::output(tree.arg("--edges=normal,no-proc-macro"))?;
    let linked: BTreeSet<Vec<_>> = tree
        .lines()
        .map(|line| line.split(' ').take(2).collect())
        .collect();
    let metadata = process::output(process::cargo().args(["metadata", "--format-version=1"]))?;
    let metadata: Metadata = serde_json::from_str(&metadata)?;

    let mut notices = format!("{INTRODUCTION}\n");
    let mut users_by_licence: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for package in metadata
        .packages
        .iter()
        .filter(|package| package.source.is_some())
    {
        let Package { name, version, .. } = package;
        if !linked.contains(&vec![name.as_str(), &format!("v{version}")]) {
            continue;
        }
        let licence = package.license.as_deref();
        let licence = licence.with_context(|| format!("{name} states no licence"))?;
        let address = package.repository.as_deref().unwrap_or_default();
        writeln!(notices, "{name} {version} ({licence}) {address}")?;
        for text in licence_texts(&Path::new(&package.manifest_path).with_file_name(""))? {
            users_by_licence.entry(text).or_default().push(name);
        }
    }
    for (text, users) in users_by_licence {
        writeln!(notices, "\n======== {}\n\n{text}", users.join(", "))?;
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for file in files::list(folder)? {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase();
        if ["LICENSE", "LICENCE", "COPYING", "NOTICE"]
            .iter()
            .any(|start| name.starts_with(start))
        {
            let text = files::read_text(&folder.join(file))?;
            texts.push(text.replace('\r', "").trim().to_owned());
        }
    }
    Ok(texts)
}
