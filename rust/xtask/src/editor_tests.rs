//! Running `tests/editor/test_*.gd` inside the real editor, on a temporary copy of the sample.

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::engine_tests::Tally;
use crate::godot::Godot;
use crate::{files, project};

const TIME_LIMIT: Duration = Duration::from_secs(20 * 60);

/// A plugin runs the tests, because the editor leaks a scene tree when it is given `--script`.
const RUNNER: &str = "\n[editor_plugins]\nenabled=PackedStringArray(\"res://editor/plugin.cfg\")\n";

pub fn run(godot: &Godot, filter: Option<&str>) -> Result<()> {
    println!("Tests in the editor");
    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join("sample");
    files::mirror(&project::sample(godot)?, &copy)?;
    // The same folders as in the test project, so that paths hold in both.
    let tests = files::root().join("tests");
    for folder in ["editor", "lib"] {
        files::mirror(&tests.join(folder), &copy.join(folder))?;
    }
    // The tests are not typed.
    let settings = copy.join("project.godot");
    let relaxed =
        files::read_text(&settings)?.replace("untyped_declaration=2", "untyped_declaration=0");
    files::write(&settings, relaxed + RUNNER)?;
    project::list_extension(&copy)?;

    let mut command = godot.command(&copy);
    // The user's own editor settings would change the run, and the run would change them.
    for variable in [
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_CACHE_HOME",
        "APPDATA",
        "LOCALAPPDATA",
    ] {
        command.env(variable, scratch.path());
    }
    if cfg!(target_os = "macos") {
        // There, Godot finds all its folders by this one.
        command.env("HOME", scratch.path());
    }
    command.args(["--headless", "--editor"]);
    // An open editor has the usual ports.
    for option in ["--lsp-port", "--dap-port"] {
        command.args([option, &free_port()?.to_string()]);
    }
    command.args(["--", &format!("--debug-port={}", free_port()?)]);
    let template = godot.debug_template()?;
    command.arg(format!("--debug-template={}", template.display()));
    command.args(filter.map(|filter| format!("--filter={filter}")));
    let tally = Tally::of(command, TIME_LIMIT);
    println!("{} passed, {} failed", tally.passed, tally.failed);
    ensure!(tally.failed == 0, "tests in the editor failed");
    // The start of the editor counts as one.
    ensure!(tally.passed > 1, "no test in the editor matches the filter");
    Ok(())
}

fn free_port() -> Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    Ok(listener.local_addr()?.port())
}
