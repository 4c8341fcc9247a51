//! Trying the addon as a user would, outside the checkout: install, run, export, run the export.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::distribution::Contents;
use crate::godot::{self, Godot};
use crate::{addon, files, manual, other_builds, process, project};

/// What `tests/ship/small_game` prints when its enemy has done its work.
const SUCCESS: &str = "The enemy caught the player";

const HEADLESS: [&str; 3] = ["--headless", "--fixed-fps", "60"];

/// The zip in a small game, and an install in the sample.
pub fn run(godot: &Godot) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let game = scratch.path().join("small game");
    files::mirror(&files::root().join("tests/ship/small_game"), &game)?;
    let zip = Contents::gather()?.package(scratch.path())?;
    zip::ZipArchive::new(File::open(zip)?)?.extract(&game)?;
    let notices = files::read_text(&game.join("addons/wits/THIRD-PARTY-NOTICES.txt"))?;
    ensure!(
        notices.contains("(MPL-2.0)"),
        "the notices do not list gdext"
    );
    try_small_game(godot, &game)?;
    println!("PASS the zip runs in a small game, and in its export");
    try_optional_folders(godot, &game)?;
    if OS == "linux" {
        try_other_builds(godot, &scratch.path().join("flat"))?;
    }

    let sample = scratch.path().join("sample");
    files::mirror(&project::sample(godot)?, &sample)?;
    Contents::gather()?.install(&sample)?;
    project::import(godot, &sample)?;
    if let Some(mut exported) = export(godot, &sample)? {
        exported.args(["--quit-after", "1800", "--", "--autoplay"]);
        godot::run_cleanly(exported, "the exported sample")?;
        println!("PASS the exported sample plays");
    }
    Ok(())
}

/// `cargo xtask install` in a clone of the last commit, with nothing built.
pub fn run_from_fresh_clone(godot: &Godot) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (clone, game) = (scratch.path().join("wits"), scratch.path().join("game"));
    let root = files::root().to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", root.trim_start_matches('/'));
    process::run(
        Command::new("git")
            .args(["clone", "--quiet", &url])
            .arg(&clone),
    )?;
    files::mirror(&clone.join("tests/ship/small_game"), &game)?;
    let mut cargo = process::cargo();
    cargo
        .current_dir(&clone)
        .env("CARGO_TARGET_DIR", clone.join("target"));
    process::run(cargo.args(["xtask", "install", "../game"]))?;
    try_small_game(godot, &game)?;
    println!("PASS an install from a fresh clone runs in a small game, and in its export");
    Ok(())
}

/// A 2D game's export, on engines that were built with other options.
fn try_other_builds(godot: &Godot, game: &Path) -> Result<()> {
    files::mirror(&files::root().join("tests/ship/small_game_2d"), game)?;
    Contents::gather()?.install(game)?;
    project::import(godot, game)?;
    let exported = export(godot, game)?.context("there is no export")?;
    other_builds::try_all(Path::new(exported.get_program()), SUCCESS)
}

/// Tries the manual and the recipes in the exported `game`, and then the game without them.
fn try_optional_folders(godot: &Godot, game: &Path) -> Result<()> {
    let (addon, exported) = (game.join(addon::FOLDER), game.with_extension("export"));
    let links = manual::check_links(&addon)?;
    ensure!(links > 0, "the zip holds no manual");
    let mut shipped = files::list(&addon.join("docs"))?.into_iter();
    ensure!(
        !shipped.any(|file| files::has_extension(&file, &["import"])),
        "Godot imported the manual's pictures, so games would be exported with them"
    );
    println!("PASS the manual's {links} links hold in the addon, and Godot leaves it alone");

    let mut recipes = 0;
    for file in files::list(&addon.join("recipes"))? {
        let is_named_as_folder = file.parent().map(Path::as_os_str) == file.file_stem();
        if is_named_as_folder && files::has_extension(&file, &["tscn"]) {
            let mut command = godot.command(game);
            command.args(HEADLESS).args(["--quit-after", "400"]);
            command.arg(Path::new(addon::FOLDER).join("recipes").join(&file));
            godot::run_cleanly(command, &file.to_string_lossy())?;
            recipes += 1;
        }
    }
    ensure!(recipes > 0, "the zip holds no recipe");
    println!("PASS {recipes} recipes run in a project that has no settings for them");

    let pack_size = || files::read(&exported.join("game.pck")).map(|pack| pack.len());
    let size_before = pack_size();
    for folder in manual::OPTIONAL_FOLDERS {
        std::fs::remove_dir_all(addon.join(folder))?;
    }
    if exported.exists() {
        std::fs::remove_dir_all(&exported)?;
    }
    try_small_game(godot, game)?;
    println!("PASS the small game runs without the manual and the recipes");
    if let (Ok(before), Ok(after)) = (size_before, pack_size()) {
        println!("They add {} kB to an export", (before - after) / 1000);
    }
    Ok(())
}

fn try_small_game(godot: &Godot, game: &Path) -> Result<()> {
    project::import(godot, game)?;
    let mut plain = godot.command(game);
    plain.args(HEADLESS);
    for command in [Some(plain), export(godot, game)?].into_iter().flatten() {
        let output = godot::run_cleanly(command, "the small game")?;
        ensure!(
            output.contains(SUCCESS),
            "the small game's enemy did nothing:\n{output}"
        );
    }
    Ok(())
}

/// Exports `project` with the release template, and returns the command that runs the result.
fn export(godot: &Godot, project: &Path) -> Result<Option<Command>> {
    let platform = match OS {
        "linux" => "Linux",
        "windows" => "Windows Desktop",
        _ => {
            println!("Exports are not tried on {OS}");
            return Ok(None);
        }
    };
    let template = godot
        .release_template()?
        .to_string_lossy()
        .replace('\\', "/");
    let architecture = ARCH.replace("aarch64", "arm64");
    let presets = format!(
        "[preset.0]\nname=\"Test\"\nplatform=\"{platform}\"\nrunnable=true\n\
         export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
         [preset.0.options]\ncustom_template/release=\"{template}\"\n\
         binary_format/architecture=\"{architecture}\"\napplication/modify_resources=false\n"
    );
    files::write(&project.join("export_presets.cfg"), presets)?;
    let folder = project.with_extension("export");
    std::fs::create_dir(&folder)?;
    let program = folder.join(format!("game{EXE_SUFFIX}"));
    let mut command = godot.command(project);
    command
        .args(["--headless", "--export-release", "Test"])
        .arg(&program);
    godot::run_cleanly(command, "the export")?;
    let mut exported = Command::new(program);
    exported
        .current_dir(folder)
        .env("GODOT_SILENCE_ROOT_WARNING", "1")
        .args(HEADLESS);
    Ok(Some(exported))
}
