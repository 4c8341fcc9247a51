//! Running the in-engine tests on another platform's engine, with the library that the zip holds.

mod browser;
mod wine;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::engine_tests::Tally;
use crate::godot::Godot;
use crate::platforms::{self, Platform};
use crate::project::{self, Physics, PhysicsThread};
use crate::{addon, files};

const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);

/// An engine that is built for these tests is not optimised, and would take many minutes for it.
const SOAK: &str = "test_thirty_minutes";

/// Such an engine has no WebP either.
const PNG_ONLY: &str = "\n[rendering]\ntextures/lossless_compression/force_png=true\n";

pub struct ForeignEngine {
    platform: Platform,
    path: PathBuf,
}

impl ForeignEngine {
    /// The one that the platform's environment variable names.
    pub fn find(platform: Platform) -> Result<Self> {
        let variable = format!("WITS_GODOT_{}", platform.name().replace('-', "_")).to_uppercase();
        let (what, inside) = match platform {
            Platform::Windows => ("the program of a Godot for Windows", None),
            _ => ("the folder of a web template", Some("godot.side.wasm")),
        };
        let path = std::env::var_os(&variable).map(PathBuf::from);
        let is_engine = |path: &PathBuf| inside.map_or(path.clone(), |it| path.join(it)).is_file();
        let path = path.filter(is_engine).with_context(|| {
            format!("{variable} must name {what}. docs/platforms.md says how to get one")
        })?;
        let path = std::path::absolute(path)?;
        Ok(Self { platform, path })
    }

    /// `godot` imports the project, which an export template cannot do.
    pub fn run(&self, godot: &Godot, filter: Option<&str>) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let project = self.stage(godot, scratch.path())?;
        let mut passes = vec![(PhysicsThread::Main, "test_*.gd")];
        if self.platform != Platform::Web {
            passes.push((PhysicsThread::Separate, "threaded_*.gd"));
        }
        let mut total = Tally::default();
        for (thread, files) in passes {
            println!("In-engine tests on {}: {files}", self.platform.name());
            project::choose_physics(&project, Physics::Godot, thread)?;
            let mut last_lost = String::new();
            loop {
                let arguments = [
                    "--headless --fixed-fps 60 --script run_tests.gd --"
                        .split(' ')
                        .map(String::from)
                        .collect(),
                    vec![
                        format!("--files={files}"),
                        format!("--filter={}", filter.unwrap_or_default()),
                        format!("--without={SOAK}"),
                        format!("--after={last_lost}"),
                    ],
                ];
                let tally = match self.platform {
                    Platform::Windows => {
                        let mut command = wine::command(&self.path)?;
                        command.current_dir(&project).args(["--path", "."]);
                        command.args(arguments.concat());
                        Tally::of(command, TIME_LIMIT)
                    }
                    _ => {
                        let library = self.platform.library();
                        browser::run(&self.path, scratch.path(), library, &arguments.concat())?
                    }
                };
                total.add(&tally);
                // A panic ends a web game, and the later tests may have more to show.
                match tally.lost {
                    Some(title) => last_lost = title,
                    None => break,
                }
            }
        }
        total.conclude()
    }

    /// Copies the test project into `folder`, with this platform's library.
    fn stage(&self, godot: &Godot, folder: &Path) -> Result<PathBuf> {
        let project = project::copy_of_tests(godot, folder, Physics::Godot, PNG_ONLY)?;
        let (name, bin) = (
            self.platform.library(),
            project.join(addon::FOLDER).join("bin"),
        );
        let library = platforms::folder().join(name);
        ensure!(
            library.exists(),
            "{name} is not built. Leave out --no-build"
        );
        std::fs::remove_dir_all(&bin)?;
        files::write(&bin.join(name), files::read(&library)?)?;
        Ok(project)
    }
}
