//! The libraries that the zip holds, built into `dist/bin`.

mod inspect;
mod standard_library;
mod toolchain;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::addon::{self, Optimise};
use crate::{files, process};
pub use toolchain::mingw;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Platform {
    Windows,
    Linux,
    LinuxArm64,
    Macos,
    Web,
    WebThreads,
    Android,
    Ios,
}

impl Platform {
    /// As it is written on the command line.
    pub fn name(self) -> String {
        let value = self.to_possible_value().unwrap_or_default();
        value.get_name().to_owned()
    }

    /// The library's file, as `wits.gdextension` names it.
    pub fn library(self) -> &'static str {
        match self {
            Self::Windows => "wits.windows.x86_64.dll",
            Self::Linux => "libwits.linux.x86_64.so",
            Self::LinuxArm64 => "libwits.linux.arm64.so",
            Self::Macos => "libwits.macos.dylib",
            Self::Web => "wits.web.nothreads.wasm",
            Self::WebThreads => "wits.web.threads.wasm",
            Self::Android => "libwits.android.arm64.so",
            Self::Ios => "libwits.ios.arm64.dylib",
        }
    }

    fn targets(self) -> &'static [&'static str] {
        match self {
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
            Self::Web | Self::WebThreads => &["wasm32-unknown-emscripten"],
            Self::Android => &["aarch64-linux-android"],
            Self::Ios => &["aarch64-apple-ios"],
        }
    }

    fn features(self) -> &'static [&'static str] {
        match self {
            Self::Web => &["--no-default-features", "--features=web"],
            Self::WebThreads => &["--no-default-features", "--features=web-threads"],
            _ => &[],
        }
    }

    pub fn build(self) -> Result<()> {
        let cargo = toolchain::command(self);
        self.build_with(cargo.with_context(|| format!("cannot build for {}", self.name()))?)
    }

    fn build_with(self, mut cargo: Command) -> Result<()> {
        let extension = self.library().rsplit('.').next().unwrap_or_default();
        let built = match self {
            Self::Macos => compile_universal(&mut cargo)?,
            _ => addon::compile(&mut cargo, extension)?,
        };
        let bytes = files::read(&built)?;
        inspect::check(&bytes).with_context(|| format!("{} is unfit", built.display()))?;
        files::write(&folder().join(self.library()), bytes)
    }

    /// Compiles `package` without linking it, which needs none of the platform's own tools.
    pub fn check(self, package: &str) -> Result<()> {
        let targets = &self.targets()[..1];
        let mut cargo = process::cargo();
        process::set_rust_flags(&mut cargo, &standard_library::install(targets)?);
        cargo.args(["check", "--package", package, "--target", targets[0]]);
        process::run(cargo.args(self.features()))
    }
}

/// cargo-zigbuild keeps cargo's messages to itself when it joins two halves.
fn compile_universal(zigbuild: &mut Command) -> Result<PathBuf> {
    process::run(zigbuild.arg("--package=wits-godot"))?;
    let question = ["metadata", "--no-deps", "--format-version=1"];
    let answer: serde_json::Value = process::output(process::cargo().args(question))?.parse()?;
    let target = answer["target_directory"].as_str();
    let target = PathBuf::from(target.context("cargo names no target folder")?);
    Ok(target.join("universal2-apple-darwin/dist/libwits.dylib"))
}

pub fn folder() -> PathBuf {
    files::root().join("dist/bin")
}

/// Why the zip lacks some platforms.
#[derive(Default)]
pub struct LeftOut {
    pub notes: Vec<String>,
    /// A platform had its tools, and still did not build.
    pub has_failure: bool,
}

/// Builds each platform for which this machine has or can get the tools.
pub fn build_all() -> Result<LeftOut> {
    // A library of an earlier run must not stand in for one that is left out now.
    for old in files::list(&folder())? {
        std::fs::remove_file(folder().join(old))?;
    }
    let (mut left_out, own) = (LeftOut::default(), addon::library_name());
    for &platform in Platform::value_variants() {
        println!("Building for {}", platform.name());
        let built = toolchain::command(platform).and_then(|cargo| {
            let built = platform.build_with(cargo);
            left_out.has_failure |= built.is_err();
            built
        });
        if let Err(why) = built {
            left_out.notes.push(match platform.library() == own {
                true => format!("{own} is this machine's own build: {why:#}"),
                false => format!("Left out {}: {why:#}", platform.name()),
            });
        }
    }
    if !folder().join(&own).exists() {
        addon::build(Optimise::Fully)?;
        let built = files::read(&addon::folder().join("bin").join(&own))?;
        files::write(&folder().join(&own), built)?;
    }
    Ok(left_out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifest_lists_the_library_of_every_platform_and_of_this_machine() {
        let manifest = files::read_text(&addon::folder().join("wits.gdextension")).unwrap();
        let libraries = Platform::value_variants().iter().map(|it| it.library());
        for library in libraries.chain([addon::library_name().as_str()]) {
            assert!(
                manifest.contains(&format!("\"bin/{library}\"")),
                "{library}"
            );
        }
    }
}
