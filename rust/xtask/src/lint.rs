//! Formatting, lints and the GDScript type check.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::godot::{self, Godot};
use crate::{files, process, project, tools};

const GDTOOLKIT: &str = "4.5.0";

/// Folders of the checkout that only hold copies.
const COPIES: [&str; 4] = [
    "godot_project/addons",
    "tests/addons",
    "tests/game",
    "tests/lessons",
];

pub fn run() -> Result<()> {
    process::run(process::cargo().args(["fmt", "--all", "--check"]))?;
    let package = format!("gdtoolkit=={GDTOOLKIT}");
    let python = tools::from_pypi(&format!("gdtoolkit-{GDTOOLKIT}"), &[&package])?.join("python");
    let scripts = scripts()?;
    for tool in [
        &["gdtoolkit.formatter", "--check"][..],
        &["gdtoolkit.linter"],
    ] {
        let mut command = Command::new(&python);
        command.current_dir(files::root());
        process::run(command.arg("-m").args(tool).args(&scripts))?;
    }
    for code in [
        ["--workspace", "--all-targets"],
        ["--package=wits-godot", "--no-default-features"],
    ] {
        let mut clippy = process::cargo();
        process::run(clippy.arg("clippy").args(code).args(["--", "-Dwarnings"]))?;
    }
    Ok(())
}

/// Compiles the sample and the addon's scripts. The sample's settings refuse untyped declarations.
pub fn check_types(godot: &Godot) -> Result<()> {
    let mut command = godot.command(&project::sample(godot)?);
    command.args(["--headless", "--script"]);
    command.arg(files::root().join("tests/check_types.gd"));
    godot::run_cleanly(command, "the type check").map(drop)
}

fn scripts() -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for folder in ["addons", "godot_project", "tests"].map(PathBuf::from) {
        let found = files::list(&files::root().join(&folder))?;
        scripts.extend(found.iter().map(|file| folder.join(file)));
    }
    scripts.retain(|path| {
        files::has_extension(path, &["gd"]) && !COPIES.iter().any(|copy| path.starts_with(copy))
    });
    Ok(scripts)
}
