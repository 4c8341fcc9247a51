//! Finding and running the engine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::process;

pub struct Godot {
    program: PathBuf,
}

impl Godot {
    pub fn find() -> Result<Self> {
        let program = std::env::var_os("GODOT4_BIN").context("set GODOT4_BIN")?;
        Ok(Self {
            program: program.into(),
        })
    }

    pub fn command(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--path").arg(project);
        command
    }
}

pub fn require_display(_godot_args: &[String]) -> Result<()> {
    Ok(())
}

/// Whether a line of the engine's output is an error or a warning.
pub fn is_complaint(line: &str) -> bool {
    let marks = ["ERROR:", "WARNING:", "panicked at", "Program crashed"];
    marks.iter().any(|mark| line.contains(mark))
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
