//! Running the in-engine benchmarks, on the release template.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Optimise};
use crate::godot::{self, Godot};
use crate::release_template::ReleaseRun;
use crate::{files, process};

const TIME_LIMIT: Duration = Duration::from_secs(60 * 60);

pub fn run(maps: Option<&Path>, filter: Option<&str>, runs: u32) -> Result<()> {
    if let Some(maps) = maps {
        let found = files::list(maps)?;
        ensure!(
            found
                .iter()
                .any(|file| files::has_extension(file, &["map"])),
            "{} holds no .map file. Name a folder of Moving AI maps, or leave --maps out",
            maps.display()
        );
    }
    let godot = Godot::find()?;
    addon::build(Optimise::Fully)?;
    let release = ReleaseRun::prepare(&godot, "")?;
    let release = release.context("the benchmarks need Linux or Windows")?;
    let mut command = release.command("run_benchmarks.gd");
    command.arg(format!("--runs={runs}"));
    command.args(filter.map(|filter| format!("--filter={filter}")));
    match maps {
        Some(maps) => command.env("WITS_MAPS", std::path::absolute(maps)?),
        None => command.env_remove("WITS_MAPS"),
    };
    let mut clean = true;
    let status = process::watch(command, TIME_LIMIT * runs, |line| {
        clean &= !godot::is_complaint(line);
        println!("{line}");
    })?;
    ensure!(clean && status.success(), "a benchmark failed: see above");
    Ok(())
}
