//! Running the test project on the release template, which is the engine that players get.

use std::env::consts::{EXE_SUFFIX, OS};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::godot::Godot;
use crate::project::{self, Physics};

/// A copy of the test project with the template in it, since a template takes no `--path`.
pub struct ReleaseRun {
    program: PathBuf,
    folder: TempDir,
}

impl ReleaseRun {
    /// `settings` are added to the project's. `None` on macOS, whose template is an application bundle.
    pub fn prepare(godot: &Godot, settings: &str) -> Result<Option<Self>> {
        if OS == "macos" {
            println!("The release template is not used on {OS}");
            return Ok(None);
        }
        let folder = tempfile::tempdir()?;
        let project = project::copy_of_tests(godot, folder.path(), Physics::Jolt, settings)?;
        let program = project.join(format!("release{EXE_SUFFIX}"));
        std::fs::copy(godot.release_template()?, &program)?;
        Ok(Some(Self { program, folder }))
    }

    /// Runs a script of the project without a window. Further arguments go to the script.
    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        // Its saves must not meet those of another run.
        for variable in ["XDG_DATA_HOME", "APPDATA"] {
            command.env(variable, self.folder.path());
        }
        command.args(["--headless", "--fixed-fps", "60", "--"]);
        command.arg(format!("--script=res://{script}"));
        command
    }
}
