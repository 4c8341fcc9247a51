//! Trying an exported game on engines that were built with other options.
//!
//! Building one takes half an hour. Wits knows an engine by its names alone, so these tests change
//! the names in a standard one.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection};

use crate::{files, godot, process};

/// `program` is a 2D game for Linux, which prints `success` when it has worked.
pub fn try_all(program: &Path, success: &str) -> Result<()> {
    let standard = files::read(program)?;
    let game = || {
        let mut command = Command::new(program);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command.args(["--headless", "--fixed-fps", "60"]);
        command
    };

    let no_3d = [("3D\0", "3X\0"), ("_3d\0", "_3x\0")];
    std::fs::write(program, renamed(&standard, &no_3d)?)?;
    let output = godot::run_cleanly(game(), "the game without 3D")?;
    ensure!(
        output.contains(success) && output.matches("Wits has no 3D classes").count() == 1,
        "the game does not work without 3D, or does not say what it lacks:\n{output}"
    );
    println!("PASS a 2D game runs on an engine that has no 3D classes");

    std::fs::write(program, renamed(&standard, &[(".stable.", ".double.")])?)?;
    let (mut command, mut output) = (game(), String::new());
    command.args(["--quit-after", "2"]);
    process::watch(command, Duration::from_secs(60), |line| {
        output += &format!("{line}\n");
    })?;
    let is_refused = output.matches("precision=double").count() == 1;
    ensure!(
        is_refused && !output.contains("godot-rust"),
        "double precision is not refused with one message, before gdext starts:\n{output}"
    );
    println!("PASS an engine that says it has double precision is refused");
    Ok(())
}

/// Each new name is as long as the old one.
fn renamed(program: &[u8], names: &[(&str, &str)]) -> Result<Vec<u8>> {
    let file = object::File::parse(program)?;
    let range = (file.section_by_name(".rodata")).and_then(|section| section.file_range());
    let (start, length) = range.context("the engine has no constants")?;
    let mut program = program.to_vec();
    for at in start as usize..(start + length) as usize {
        for (old, new) in names {
            if program[at..].starts_with(old.as_bytes()) {
                program[at..][..old.len()].copy_from_slice(new.as_bytes());
            }
        }
    }
    Ok(program)
}
