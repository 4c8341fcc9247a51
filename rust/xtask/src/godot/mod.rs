//! Finding and running the engine.

mod debian;
mod official;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::{files, process};

/// The sample's scenes and the tests need this version.
const OLDEST: [u32; 2] = [4, 6];

/// The official release that is installed when there is no other.
const RELEASE: &str = "4.6.3";

pub struct Godot {
    program: PathBuf,
    version: Vec<u32>,
}

impl Godot {
    /// From `GODOT4_BIN`, else from PATH, else installed into the cache.
    pub fn find() -> Result<Self> {
        if let Some(named) = std::env::var_os("GODOT4_BIN").filter(|named| !named.is_empty()) {
            let program = which::which(&named).unwrap_or(named.into());
            return Self::at(program).context(
                "GODOT4_BIN names no usable Godot. Point it at the program of Godot 4.6 or \
                 later, or unset it to have one installed",
            );
        }
        for program in ["godot4", "godot"].into_iter().flat_map(which::which) {
            match Self::at(program) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("{error:#}. Using another; GODOT4_BIN picks your own."),
            }
        }
        let cache = files::cache()?;
        let program = if debian::is_host() {
            debian::install(&cache)
        } else {
            official::Release::published(RELEASE).install_editor(&cache)
        };
        program.and_then(Self::at).context(
            "cannot install Godot. Get 4.6 or later from godotengine.org and set GODOT4_BIN to it",
        )
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command.arg("--path").arg(project);
        command
    }

    pub fn release_template(&self) -> Result<PathBuf> {
        self.template("release")
    }

    pub fn debug_template(&self) -> Result<PathBuf> {
        self.template("debug")
    }

    /// An export template of this engine, for this machine.
    fn template(&self, build: &str) -> Result<PathBuf> {
        if let Some(template) = debian::template(&self.program, build)? {
            return Ok(template);
        }
        let version: Vec<_> = self.version.iter().map(u32::to_string).collect();
        official::Release::published(&version.join(".")).install_template(&files::cache()?, build)
    }

    fn at(program: PathBuf) -> Result<Self> {
        let mut command = Command::new(&program);
        command.arg("--version");
        let mut version = None;
        process::watch(command, Duration::from_secs(60), |line| {
            version = version.take().or_else(|| parse_version(line));
        })?;
        let name = program.display();
        let version = version.with_context(|| format!("{name} does not give a Godot version"))?;
        if version[..2] < OLDEST[..] {
            let ([major, minor], found) = (OLDEST, &version);
            bail!(
                "{name} is Godot {}.{}, too old: this needs {major}.{minor}",
                found[0],
                found[1]
            );
        }
        let program = std::path::absolute(program)?;
        Ok(Self { program, version })
    }
}

/// The numbers of a line such as `4.6.3.stable.official.abc`.
fn parse_version(line: &str) -> Option<Vec<u32>> {
    let parts = line.trim().split('.');
    let numbers: Vec<u32> = parts.map_while(|part| part.parse().ok()).collect();
    (numbers.len() >= 2).then_some(numbers)
}

/// Fails before the long build when Godot could not open a window.
pub fn require_display(godot_args: &[String]) -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let windowless = ["--headless", "headless", "--version", "--help"];
    ensure!(
        !cfg!(target_os = "linux")
            || is_set("DISPLAY")
            || is_set("WAYLAND_DISPLAY")
            || godot_args
                .iter()
                .any(|word| windowless.contains(&word.as_str())),
        "there is no display to open a window on (DISPLAY and WAYLAND_DISPLAY are unset).\n\
         Run this on a desktop or under xvfb-run, or let the bot play without a window:\n    \
         cargo xtask play -- --headless --quit-after 600 -- --autoplay"
    );
    Ok(())
}

/// Whether a line of the engine's output is an error or a warning.
pub fn is_complaint(line: &str) -> bool {
    let marks = ["ERROR:", "WARNING:", "panicked at", "Program crashed"];
    // Godot 4.6.3's release template prints this for each child of a container, in any project.
    let is_engine_bug =
        line.contains("disconnect a nonexistent connection") && line.ends_with("callable: ''.");
    // Jolt prints this when a busy machine starves its worker, and then carries on.
    let is_harmless = is_engine_bug || line.contains("Jolt Physics job system exceeded");
    !is_harmless && marks.iter().any(|mark| line.contains(mark))
}

/// Runs the engine and returns its output, which is shown only if it complained or failed.
pub fn run_cleanly(command: Command, what: &str) -> Result<String> {
    let mut output = String::new();
    let status = process::watch(command, Duration::from_secs(10 * 60), |line| {
        output += line;
        output.push('\n');
    });
    let status = status.with_context(|| format!("{output}{what} failed"))?;
    let clean = status.success() && !output.lines().any(is_complaint);
    ensure!(clean, "{what} failed ({status}):\n{output}");
    Ok(output)
}
