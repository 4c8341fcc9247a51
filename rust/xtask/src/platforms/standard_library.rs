//! Rust's standard library for another platform.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process, tools};

/// Gets the usual library for each of `targets`, and returns the flags with which rustc finds it.
pub fn install(targets: &[&str]) -> Result<Vec<String>> {
    let own = rustc_says("--print=sysroot")?;
    let has = |target: &&str| folder_in(Path::new(&own), target).is_dir();
    if targets.iter().all(has) || rustup(&["target", "add"], targets) {
        return Ok(Vec::new());
    }
    build("std", targets, &[])
}

/// Builds the library from its source with `flags`, and returns the flags for the crates on top.
pub fn build(name: &str, targets: &[&str], flags: &[&str]) -> Result<Vec<String>> {
    let version = rustc_says("--version")?;
    let version = version.split(' ').nth(1).unwrap_or_default();
    let sysroot = files::cache()?.join(format!("{name}-{version}"));
    for target in targets {
        let folder = folder_in(&sysroot, target);
        if files::read_text(&folder.join("flags")).ok() != Some(flags.join(" ")) {
            println!("Building Rust's standard library for {target}");
            compile(&source(version)?, target, flags, &folder)?;
            files::write(&folder.join("flags"), flags.join(" "))?;
        }
    }
    let sysroot = format!("--sysroot={}", sysroot.display());
    Ok(flags.iter().map(|&it| it.into()).chain([sysroot]).collect())
}

fn compile(source: &Path, target: &str, flags: &[&str], folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut cargo = process::cargo();
    cargo.args(["rustc", "--release", "--locked", "--crate-type=rlib"]);
    cargo.arg("--manifest-path");
    cargo.arg(source.join("std/Cargo.toml"));
    cargo.args(["--target", target, "--target-dir"]);
    cargo.arg(scratch.path());
    if !flags.contains(&"-Cpanic=abort") {
        cargo.arg("--features=panic-unwind,backtrace");
    }
    let own_flags = ["-Zforce-unstable-if-unmarked", "-Cembed-bitcode=yes"];
    process::set_rust_flags(&mut cargo, &[flags, &own_flags].concat());
    // The standard library is written with unstable features, whichever compiler it comes with.
    process::run(cargo.env("RUSTC_BOOTSTRAP", "1"))?;

    let built = scratch.path().join(target).join("release/deps");
    files::mirror(&built, folder)?;
    if target.ends_with("windows-gnu") {
        for name in ["rsbegin", "rsend"] {
            let mut rustc = Command::new("rustc");
            rustc.args(["--target", target, "--emit=obj", "-O", "--out-dir"]);
            rustc.arg(folder);
            rustc.arg(source.join(format!("rtstartup/{name}.rs")));
            process::run(rustc.env("RUSTC_BOOTSTRAP", "1"))?;
        }
    }
    Ok(())
}

fn source(version: &str) -> Result<PathBuf> {
    const INSIDE: &str = "lib/rustlib/src/rust/library";
    let own = Path::new(&rustc_says("--print=sysroot")?).join(INSIDE);
    if own.is_dir() || rustup(&["component", "add"], &["rust-src"]) {
        return Ok(own);
    }
    let (name, package) = (format!("rust-src-{version}"), format!("rust-src={version}"));
    let environment = tools::from_conda_forge(&name, &["--no-deps", &package]);
    let environment = environment.context("neither rustup nor micromamba can get rust-src")?;
    Ok(environment.join(INSIDE))
}

fn rustup(command: &[&str], names: &[&str]) -> bool {
    process::run(Command::new("rustup").args(command).args(names)).is_ok()
}

fn rustc_says(question: &str) -> Result<String> {
    let answer = process::output(Command::new("rustc").arg(question))?;
    Ok(answer.trim().to_owned())
}

fn folder_in(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}
