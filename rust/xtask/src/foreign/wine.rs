//! Running a Windows program under Wine.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{files, platforms, process, tools};

/// Rust's standard library takes its random numbers from here. Windows 10 has it, and Wine 8 has not.
const RANDOM_LIBRARY: &str = "drive_c/windows/system32/bcryptprimitives.dll";
const RANDOM_SOURCE: &str = "int SystemFunction036(void *, unsigned);\n\
    int ProcessPrng(void *bytes, long long count) { return SystemFunction036(bytes, count); }\n";

pub fn command(program: &Path) -> Result<Command> {
    let wine = tools::from_debian("wine", &["wine", "wine64"])?;
    let prefix = files::cache()?.join("wine");
    let command = || {
        let mut command = Command::new(&wine);
        command.env("WINEPREFIX", &prefix).env("WINEDEBUG", "-all");
        // Wine would offer to download its .NET and its browser.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml=");
        command.env("LC_ALL", "C.UTF-8");
        command
    };
    let library = prefix.join(RANDOM_LIBRARY);
    if !library.exists() {
        std::fs::create_dir_all(&prefix)?;
        process::run(command().args(["wineboot", "--init"]))?;
    }
    if !library.exists() {
        let source = prefix.join("random.c");
        files::write(&source, RANDOM_SOURCE)?;
        let mut gcc = Command::new(platforms::mingw()?);
        process::run((gcc.arg(source).args(["-shared", "-ladvapi32", "-o"])).arg(library))?;
    }
    let mut command = command();
    command.arg(program);
    // Godot for Windows opens no path without a drive, and Wine's Z: is the root.
    if let Some(maps) = std::env::var_os("WITS_MAPS").filter(|maps| !maps.is_empty()) {
        let maps = std::path::absolute(maps)?;
        command.env("WITS_MAPS", format!("Z:{}", maps.display()));
    }
    Ok(command)
}
