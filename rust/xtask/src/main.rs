//! Builds, runs, tests and packages Wits: `cargo xtask --help`.

mod addon;
mod bench;
mod engine_tests;
mod files;
mod godot;
mod lint;
mod process;
mod project;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::addon::Optimise;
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
    /// Runs the linters, the Rust tests and the in-engine tests
    Test {
        /// Runs only this stage
        stage: Option<Stage>,
        /// Runs only the in-engine tests whose folder/file.gd::method holds this text
        filter: Option<String>,
        /// Builds the Godot classes unoptimised, which takes seconds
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
    /// The in-engine tests
    Engine,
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
    addon::build(if quick {
        Optimise::CoreOnly
    } else {
        Optimise::Fully
    })?;
    if wanted(Stage::Types) {
        lint::check_types(&godot)?;
    }
    if wanted(Stage::Engine) {
        engine_tests::run(&godot, filter)?;
    }
    Ok(())
}
