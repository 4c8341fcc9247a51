//! Debian's own build of Godot, unpacked into the cache.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, process};

const TEMPLATE: &str = "godot-template-release";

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
        let script = files::root().join("rust/xtask/unpack-debian-godot.sh");
        process::run(Command::new("bash").arg(script).arg(prefix))?;
    }
    Ok(launcher)
}

/// The template that belongs to `program`, if that is Debian's: unpacked or installed.
pub fn release_template(program: &Path) -> Option<PathBuf> {
    let folder = program.canonicalize().ok()?.parent()?.to_owned();
    let places = [folder.parent()?.join("root/usr/bin"), folder];
    places
        .into_iter()
        .map(|place| place.join(TEMPLATE))
        .find(|path| path.exists())
}
