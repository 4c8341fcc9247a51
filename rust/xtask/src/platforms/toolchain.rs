//! The compiler, linker and flags for each platform.

use std::env::consts::OS;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Platform, standard_library};
use crate::{files, process, tools};

const ZIGBUILD: &str = "0.24.0";
const ZIG: &str = "0.15.2";
const EMSCRIPTEN: &str = "4.0.9";

/// A library runs only where glibc is as new as the one that it was linked against.
const GLIBC: &str = "2.28";

/// Godot's web templates have no exception handling, and rustup's standard library needs it.
/// Without v0 names, Emscripten stops at "invalid export name".
const WEB_FLAGS: [&str; 2] = ["-Cpanic=abort", "-Csymbol-mangling-version=v0"];

/// The command that builds the library. It installs tools first, and fails if it cannot.
pub fn command(platform: Platform) -> Result<Command> {
    let target = platform.targets()[0];
    let mut cargo = match platform {
        Platform::Linux | Platform::LinuxArm64 => with_zig(&format!("{target}.{GLIBC}"))?,
        Platform::Macos => with_zig("universal2-apple-darwin")?,
        Platform::Windows => mingw().map(|_| plain(target))?,
        Platform::Web | Platform::WebThreads => return for_web(platform),
        Platform::Android => for_android(target)?,
        Platform::Ios => {
            ensure!(OS == "macos", "it needs Xcode, on a Mac");
            plain(target)
        }
    };
    process::set_rust_flags(&mut cargo, &standard_library::install(platform.targets())?);
    cargo.arg("--profile=dist");
    Ok(cargo)
}

/// The C compiler for Windows, which Rust links with.
pub fn mingw() -> Result<PathBuf> {
    tools::from_debian("x86_64-w64-mingw32-gcc", &["gcc-mingw-w64-x86-64-posix"])
}

fn plain(target: &str) -> Command {
    let mut cargo = process::cargo();
    cargo.args(["rustc", "--target", target]);
    cargo
}

fn with_zig(target: &str) -> Result<Command> {
    let (zigbuild, zig) = (
        format!("cargo-zigbuild=={ZIGBUILD}"),
        format!("ziglang=={ZIG}"),
    );
    let programs = tools::from_pypi(&format!("cargo-zigbuild-{ZIGBUILD}"), &[&zigbuild, &zig])?;
    let mut cargo = Command::new(programs.join("cargo-zigbuild"));
    cargo.args(["zigbuild", "--target", target]);
    cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", programs.join("python"));
    cargo.current_dir(files::root());
    Ok(cargo)
}

fn for_web(platform: Platform) -> Result<Command> {
    let mut cargo = plain(platform.targets()[0]);
    if which::which("emcc").is_err() {
        let name = format!("emscripten-{EMSCRIPTEN}");
        let environment = tools::from_conda_forge(&name, &[&format!("emscripten={EMSCRIPTEN}")])
            .context("it needs emcc on PATH, or micromamba to install Emscripten")?;
        tools::put_on_path(&mut cargo, &environment.join("bin"))?;
    }
    // A higher level of linking runs wasm-opt, and conda-forge's is too old for its Emscripten.
    cargo.env("EMCC_CFLAGS", "-O1 -Wl,--compress-relocations");
    let mut flags = WEB_FLAGS.to_vec();
    if platform == Platform::WebThreads {
        flags.extend(["-Ctarget-feature=+atomics", "-Clink-arg=-pthread"]);
    }
    let name = format!("std-{}", platform.name());
    let mut flags = standard_library::build(&name, platform.targets(), &flags)?;
    flags.push("-Clink-arg=-sSIDE_MODULE=2".into());
    process::set_rust_flags(&mut cargo, &flags);
    cargo.arg("--profile=web").args(platform.features());
    Ok(cargo)
}

fn for_android(target: &str) -> Result<Command> {
    let ndk = std::env::var_os("ANDROID_NDK_HOME").filter(|folder| !folder.is_empty());
    let ndk = ndk.context("it needs the Android NDK, 28 or later. Set ANDROID_NDK_HOME to it")?;
    let host = OS.replace("macos", "darwin");
    // 24 is the oldest Android that Godot runs on.
    let linker = format!("toolchains/llvm/prebuilt/{host}-x86_64/bin/{target}24-clang");
    let found = which::which(PathBuf::from(ndk).join(&linker));
    let found = found.with_context(|| format!("ANDROID_NDK_HOME holds no {linker}"))?;
    let mut cargo = plain(target);
    cargo.env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", found);
    Ok(cargo)
}
