//! Builds, runs, tests and packages Wits: `cargo xtask --help`.

mod addon;
mod bench;
mod distribution;
mod editor_tests;
mod engine_tests;
mod files;
mod godot;
mod lint;
mod notices;
mod process;
mod project;
mod shipping;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::addon::Optimise;
use crate::distribution::Contents;
use crate::godot::Godot;

/// Builds, runs, tests and packages Wits.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Builds the addon and starts the sample game
    Play {
        /// Passed to Godot
        #[arg(last = true)]
        godot_args: Vec<String>,
    },
    /// Opens the sample in the editor
    Editor {
        /// Passed to Godot
        #[arg(last = true)]
        godot_args: Vec<String>,
    },
    /// Builds an optimised library into addons/wits/bin
    Build,
    /// Builds the addon and copies it into a Godot project
    Install {
        /// The folder that holds project.godot
        project: PathBuf,
    },
    /// Makes dist/wits-VERSION.zip
    Package {
        /// Packs the libraries that are in addons/wits/bin, without building this machine's
        #[arg(long)]
        no_build: bool,
    },
    /// Runs the linters, the Rust tests and the in-engine tests
    Test {
        /// Runs only this stage
        stage: Option<Stage>,
        /// Runs only the in-engine tests whose folder/file.gd::method holds this text
        filter: Option<String>,
        /// Optimises the library only lightly, so that it builds in seconds
        #[arg(long)]
        quick: bool,
    },
    /// Runs every benchmark beside its baseline
    Bench {
        /// A folder of Moving AI .map and .scen files, in place of generated maps
        #[arg(long, value_name = "DIR")]
        maps: Option<PathBuf>,
        /// Runs only the benchmarks whose file name holds this text
        filter: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stage {
    /// rustfmt, clippy, gdformat and gdlint
    Lint,
    /// The Rust tests
    Rust,
    /// The GDScript type check
    Types,
    /// Installing the addon outside the checkout, and exporting games with it
    Ship,
    /// The tests that run inside the editor
    Editor,
    /// The in-engine tests
    Engine,
    /// Installing from a clone of the last commit. It builds from nothing, so it runs only by name
    FreshClone,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Play { godot_args } => open_sample(&[], &godot_args),
        Task::Editor { godot_args } => open_sample(&["--editor"], &godot_args),
        Task::Build => addon::build(Optimise::Fully),
        Task::Install { project } => {
            distribution::check_project(&project)?;
            addon::build(Optimise::Fully)?;
            let folder = Contents::gather()?.install(&project)?;
            println!("Installed into {}", folder.display());
            Ok(())
        }
        Task::Package { no_build } => {
            if !no_build {
                addon::build(Optimise::Fully)?;
            }
            let zip = Contents::gather()?.package(&files::root().join("dist"))?;
            println!("Wrote {}", zip.display());
            Ok(())
        }
        Task::Test {
            stage,
            filter,
            quick,
        } => test(stage, filter.as_deref(), quick),
        Task::Bench { maps, filter } => bench::run(maps.as_deref(), filter.as_deref()),
    }
}

fn open_sample(mode: &[&str], godot_args: &[String]) -> Result<()> {
    godot::require_display(godot_args)?;
    let godot = Godot::find()?;
    addon::build(Optimise::Fully)?;
    let sample = project::sample(&godot)?;
    process::run(godot.command(&sample).args(mode).args(godot_args))
}

fn test(only: Option<Stage>, filter: Option<&str>, quick: bool) -> Result<()> {
    let wanted = |stage| only.is_none_or(|only| only == stage);
    if wanted(Stage::Lint) {
        lint::run()?;
    }
    if wanted(Stage::Rust) {
        process::run(process::cargo().args(["test", "--workspace", "--exclude", "wits-godot"]))?;
    }
    if matches!(only, Some(Stage::Lint | Stage::Rust)) {
        return Ok(());
    }
    let godot = Godot::find()?;
    if only == Some(Stage::FreshClone) {
        return shipping::run_from_fresh_clone(&godot);
    }
    addon::build(if quick {
        Optimise::Lightly
    } else {
        Optimise::Fully
    })?;
    if wanted(Stage::Types) {
        lint::check_types(&godot)?;
    }
    if wanted(Stage::Ship) {
        shipping::run(&godot)?;
    }
    if wanted(Stage::Editor) {
        editor_tests::run(&godot, filter)?;
    }
    if wanted(Stage::Engine) {
        engine_tests::run(&godot, filter)?;
    }
    Ok(())
}
