//! Installing the programs that a command needs, into the cache where that is possible.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

/// The folder of programs of a private Python environment that holds `packages`.
pub fn from_pypi(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let environment = files::cache()?.join(name);
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let done = environment.join("installed");
    if !done.exists() || which::which(programs.join("python")).is_err() {
        println!("Installing {name} into {}", environment.display());
        let mut systems = ["py", "python3", "python"].into_iter();
        let system = systems.find_map(|name| which::which(name).ok());
        let system = system.with_context(|| format!("{name} needs Python 3. Install it"))?;
        let mut venv = Command::new(system);
        process::run(venv.args(["-m", "venv", "--clear"]).arg(&environment))
            .context("cannot make a Python environment. On Debian, install python3-venv")?;
        let mut pip = Command::new(programs.join("python"));
        process::run(pip.args(["-m", "pip", "install", "--quiet"]).args(packages))?;
        files::write(&done, "")?;
    }
    Ok(programs)
}

/// The folder of a private conda environment. `request` is what `micromamba create` is asked for.
pub fn from_conda_forge(name: &str, request: &[&str]) -> Result<PathBuf> {
    let environment = files::cache()?.join(name);
    let done = environment.join("installed");
    if !done.exists() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge"]);
        process::run(micromamba.arg("--prefix").arg(&environment).args(request))?;
        println!("Installed {name} into {}", environment.display());
        files::write(&done, "")?;
    }
    Ok(environment)
}

/// Finds `program` on PATH, after installing Debian's `packages` if it is not there.
pub fn from_debian(program: &str, packages: &[&str]) -> Result<PathBuf> {
    if let Ok(found) = which::which(program) {
        return Ok(found);
    }
    let install = || {
        process::run(Command::new("apt-get").args(["update", "-qq"]))?;
        let mut apt = Command::new("apt-get");
        apt.args(["install", "--yes", "-qq", "--no-install-recommends"]);
        process::run(apt.args(packages).env("DEBIAN_FRONTEND", "noninteractive"))?;
        anyhow::Ok(which::which(program)?)
    };
    install().with_context(|| {
        let packages = packages.join(" ");
        format!("{program} is not on PATH. On Debian, run `sudo apt-get install {packages}`")
    })
}

/// Lets `command` and its children find the programs in `folder` before any others.
pub fn put_on_path(command: &mut Command, folder: &Path) -> Result<()> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(folder.to_owned()).chain(std::env::split_paths(&path));
    command.env("PATH", std::env::join_paths(folders)?);
    Ok(())
}
