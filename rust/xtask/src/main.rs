//! Builds, runs, tests and packages Wits: `cargo xtask --help`.

mod addon;
mod bench;
mod distribution;
mod editor_tests;
mod engine_tests;
mod files;
mod foreign;
mod godot;
mod lint;
mod manual;
mod notices;
mod other_builds;
mod platforms;
mod process;
mod project;
mod release_template;
mod shipping;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use crate::addon::Optimise;
use crate::distribution::Contents;
use crate::foreign::ForeignEngine;
use crate::godot::Godot;
use crate::platforms::{LeftOut, Platform};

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
    /// Builds this machine's optimised library into addons/wits/bin
    Build {
        /// Builds the zip's libraries for these platforms instead, into dist/bin
        platforms: Vec<Platform>,
    },
    /// Compiles the library for other platforms, without linking it
    Check {
        #[arg(required = true)]
        platforms: Vec<Platform>,
        /// Compiles these commands themselves instead
        #[arg(long)]
        commands: bool,
    },
    /// Builds the addon and copies it into a Godot project
    Install {
        /// The folder that holds project.godot
        project: PathBuf,
    },
    /// Makes dist/wits-VERSION.zip, with every platform that this machine can build
    Package {
        /// Packs the libraries that are in dist/bin, or else in addons/wits/bin, and builds none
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
        /// Tests the libraries that are built already
        #[arg(long)]
        no_build: bool,
    },
    /// Runs every benchmark beside its baseline, on the release template
    Bench {
        /// A folder of Moving AI .map and .scen files, in place of generated maps
        #[arg(long, value_name = "DIR")]
        maps: Option<PathBuf>,
        /// Runs each this often, and shows the run with the median ratio
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..100))]
        runs: u32,
        /// Runs only the benchmarks whose file name holds this text, or a part of it between commas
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
    /// The in-engine tests on the release template
    Release,
    /// Installing from a clone of the last commit. It builds from nothing, so it runs only by name
    FreshClone,
    /// The in-engine tests under Wine, on the engine that WITS_GODOT_WINDOWS names. Only by name
    Windows,
    /// The in-engine tests in Chromium, on the template that WITS_GODOT_WEB names. Only by name
    Web,
    /// The same with threads, on the template that WITS_GODOT_WEB_THREADS names. Only by name
    WebThreads,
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
        Task::Build { platforms } if platforms.is_empty() => addon::build(Optimise::Fully),
        Task::Build { platforms } => platforms.into_iter().try_for_each(Platform::build),
        Task::Check {
            platforms,
            commands,
        } => {
            let package = if commands { "xtask" } else { "wits-godot" };
            platforms.into_iter().try_for_each(|it| it.check(package))
        }
        Task::Install { project } => {
            distribution::check_project(&project)?;
            addon::build(Optimise::Fully)?;
            let folder = Contents::gather()?.install(&project)?;
            println!("Installed into {}", folder.display());
            Ok(())
        }
        Task::Package { no_build } => package(no_build),
        Task::Test {
            stage,
            filter,
            quick,
            no_build,
        } => {
            let optimise = if quick {
                Optimise::Lightly
            } else {
                Optimise::Fully
            };
            test(stage, filter.as_deref(), (!no_build).then_some(optimise))
        }
        Task::Bench { maps, runs, filter } => bench::run(maps.as_deref(), filter.as_deref(), runs),
    }
}

fn package(no_build: bool) -> Result<()> {
    let left_out = if no_build {
        LeftOut::default()
    } else {
        platforms::build_all()?
    };
    let mut libraries = platforms::folder();
    if files::list(&libraries)?.is_empty() {
        libraries = addon::folder().join("bin");
    }
    let zip = Contents::with_libraries(&libraries)?.package(&files::root().join("dist"))?;
    println!("Wrote {}, with:", zip.display());
    for library in files::list(&libraries)? {
        let megabytes = libraries.join(&library).metadata()?.len() as f64 / 1e6;
        println!("{megabytes:7.1} MB  {}", library.display());
    }
    left_out.notes.iter().for_each(|note| println!("{note}"));
    ensure!(!left_out.has_failure, "a build failed, so the zip lacks it");
    Ok(())
}

fn open_sample(mode: &[&str], godot_args: &[String]) -> Result<()> {
    godot::require_display(godot_args)?;
    let godot = Godot::find()?;
    addon::build(Optimise::Fully)?;
    let sample = project::sample(&godot)?;
    process::run(godot.command(&sample).args(mode).args(godot_args))
}

fn test(only: Option<Stage>, filter: Option<&str>, build: Option<Optimise>) -> Result<()> {
    let wanted = |stage| only.is_none_or(|only| only == stage);
    if wanted(Stage::Lint) {
        lint::run()?;
    }
    if wanted(Stage::Rust) {
        let mut cargo = process::cargo();
        cargo.args(["test", "--workspace", "--exclude", "wits-godot"]);
        if cfg!(windows) {
            // The tests build this program again, and Windows lets nobody replace one that runs.
            cargo.arg("--target-dir=target/tests");
        }
        process::run(&mut cargo)?;
    }
    if matches!(only, Some(Stage::Lint | Stage::Rust)) {
        return Ok(());
    }
    let godot = Godot::find()?;
    if only == Some(Stage::FreshClone) {
        return shipping::run_from_fresh_clone(&godot);
    }
    let platform = match only {
        Some(Stage::Windows) => Some(Platform::Windows),
        Some(Stage::Web) => Some(Platform::Web),
        Some(Stage::WebThreads) => Some(Platform::WebThreads),
        _ => None,
    };
    let foreign = platform.map(ForeignEngine::find).transpose()?;
    if let Some(optimise) = build {
        addon::build(optimise)?;
        platform.map(Platform::build).transpose()?;
    }
    if let Some(foreign) = foreign {
        return foreign.run(&godot, filter);
    }
    if wanted(Stage::Types) {
        lint::check_types(&godot)?;
    }
    if wanted(Stage::Ship) {
        shipping::run(&godot)?;
    }
    if wanted(Stage::Editor) {
        editor_tests::run(&godot, filter)?;
    }
    let in_engine = || match wanted(Stage::Engine) {
        true => engine_tests::run(&godot, filter),
        false => Ok(()),
    };
    match wanted(Stage::Release) {
        true => engine_tests::run_on_release_template(&godot, filter, in_engine),
        false => in_engine(),
    }
}
