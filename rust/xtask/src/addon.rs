//! Building the library into `addons/wits/bin`.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{files, process};

/// The addon's folder, in the checkout and in any project.
pub const FOLDER: &str = "addons/wits";

#[derive(Clone, Copy, PartialEq)]
pub enum Optimise {
    Fully,
    /// For the edit-and-test loop. The dependencies stay as built, which saves minutes.
    Lightly,
}

pub fn folder() -> PathBuf {
    files::root().join(FOLDER)
}

pub fn build(optimise: Optimise) -> Result<()> {
    let mut cargo = process::cargo();
    cargo.args(["build", "--release"]);
    if optimise == Optimise::Lightly {
        for (package, level) in [("wits-core", 1), ("wits-godot", 0)] {
            let profile = format!("--config=profile.release.package.{package}");
            cargo.arg(format!("{profile}.opt-level={level}"));
            cargo.arg(format!("{profile}.incremental=true"));
        }
    }
    let built = compile(&mut cargo, DLL_EXTENSION)?;
    let library = folder().join("bin").join(library_name());
    files::write(&library, files::read(&built)?)
}

/// This machine's library, as `wits.gdextension` names it.
pub fn library_name() -> String {
    let platform = match (OS, ARCH) {
        ("macos", _) => OS.to_owned(),
        (_, "aarch64") => format!("{OS}.arm64"),
        _ => format!("{OS}.{ARCH}"),
    };
    format!("{DLL_PREFIX}wits.{platform}.{DLL_EXTENSION}")
}

/// Has `cargo` build the library. It says where that went, which depends on the user's settings.
pub fn compile(cargo: &mut Command, extension: &str) -> Result<PathBuf> {
    cargo.args([
        "--package=wits-godot",
        "--message-format=json-render-diagnostics",
    ]);
    let messages = process::output(cargo)?;
    let messages = messages.lines().flat_map(serde_json::from_str::<Value>);
    messages
        .filter(|message| message["target"]["name"] == "wits")
        .filter_map(|message| message["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|name| name.as_str().map(PathBuf::from))
        .find(|path| files::has_extension(path, &[extension]))
        .context("cargo built no library")
}
