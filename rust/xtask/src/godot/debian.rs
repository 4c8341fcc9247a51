//! Debian's own build of Godot, unpacked into the cache.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, process};

pub fn is_host() -> bool {
    let release = files::read_text(Path::new("/etc/os-release")).unwrap_or_default();
    release
        .lines()
        .any(|line| line.replace('"', "") == "ID=debian")
}

/// Returns the launcher.
pub fn install(cache: &Path) -> Result<PathBuf> {
    let prefix = cache.join("godot-debian");
    let launcher = prefix.join("bin/godot");
    if !launcher.exists() {
        println!("Unpacking Debian's Godot into {}", prefix.display());
        process::run(&mut unpack(&prefix))?;
    }
    Ok(launcher)
}

/// The `debug` or `release` template that belongs to `program`, if that is Debian's: unpacked or
/// installed. One that an unpacked Godot lacks is fetched.
pub fn template(program: &Path, build: &str) -> Result<Option<PathBuf>> {
    let name = format!("godot-template-{build}");
    let program = program.canonicalize()?;
    let Some(prefix) = program.ancestors().nth(2) else {
        return Ok(None);
    };
    let unpacked = prefix.join("root/usr/bin");
    if unpacked.exists() {
        process::run(unpack(prefix).arg(&name))?;
    }
    let places = [unpacked.join(&name), program.with_file_name(name)];
    Ok(places.into_iter().find(|path| path.exists()))
}

fn unpack(prefix: &Path) -> Command {
    let mut command = Command::new("bash");
    command.arg(files::root().join("rust/xtask/unpack-debian-godot.sh"));
    command.arg(prefix);
    command
}
