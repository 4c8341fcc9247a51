//! Running the in-engine tests and judging their output.
//!
//! Godot exits with 0 after a script error, a caught panic or a leak, so the output decides.

use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot::{self, Godot};
use crate::process;
use crate::project::{self, Physics, PhysicsThread};
use crate::release_template::ReleaseRun;

const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

/// Some test files, and the settings to run them with.
struct Pass {
    title: &'static str,
    physics: Physics,
    thread: PhysicsThread,
    /// Off makes the library call the engine through gdext, as it does when its self-test fails.
    direct_calls: bool,
    /// Patterns of file names. Each gets a start of the engine.
    files: &'static [&'static str],
}

const EVERY_TEST: Pass = Pass {
    title: "on Jolt",
    physics: Physics::Jolt,
    thread: PhysicsThread::Main,
    direct_calls: true,
    files: &["test_*.gd"],
};

const PASSES: [Pass; 5] = [
    EVERY_TEST,
    Pass {
        title: "on Godot Physics",
        physics: Physics::Godot,
        files: &["test_*_3d.gd", "test_autoplay.gd"],
        ..EVERY_TEST
    },
    Pass {
        title: "on Jolt, with physics on its own thread",
        thread: PhysicsThread::Separate,
        files: &["threaded_*.gd"],
        ..EVERY_TEST
    },
    Pass {
        title: "on Godot Physics, with physics on its own thread",
        physics: Physics::Godot,
        thread: PhysicsThread::Separate,
        files: &["threaded_*.gd"],
        ..EVERY_TEST
    },
    Pass {
        title: "without direct engine calls",
        direct_calls: false,
        files: &[
            "test_view_2d_3d.gd",
            "test_walls_2d_3d.gd",
            "test_machine_2d_3d.gd",
            "test_mover_?d.gd",
        ],
        ..EVERY_TEST
    },
];

pub fn run(godot: &Godot, filter: Option<&str>) -> Result<()> {
    let mut total = Tally::default();
    for pass in PASSES {
        println!("In-engine tests {}", pass.title);
        let project = project::tests(godot, pass.physics, pass.thread)?;
        for files in pass.files {
            let mut command = godot.command(&project);
            if !pass.direct_calls {
                command.env("WITS_DIRECT_CALLS", "0");
            }
            command.args(["--headless", "--fixed-fps", "60"]);
            command.args(["--script", "run_tests.gd"]);
            command.args(["--", &format!("--files={files}")]);
            command.args(filter.map(|filter| format!("--filter={filter}")));
            total.add(&Tally::of(command, TIME_LIMIT));
        }
    }
    ensure!(
        total.skipped == 0,
        "a test was skipped, and this engine has all that the tests need"
    );
    total.conclude()
}

/// Runs them on the release template, while `meanwhile` has the other core.
pub fn run_on_release_template(
    godot: &Godot,
    filter: Option<&str>,
    meanwhile: impl FnOnce() -> Result<()>,
) -> Result<()> {
    // Without these, a failure names no line, and a mistake on a second line counts as a repeat.
    let call_stacks = "\n[debug]\nsettings/gdscript/always_track_call_stacks=true\n";
    let Some(release) = ReleaseRun::prepare(godot, call_stacks)? else {
        return meanwhile();
    };
    let mut command = release.command("run_tests.gd");
    command.args(filter.map(|filter| format!("--filter={filter}")));
    let mut lines = Vec::new();
    let (other, ending) = std::thread::scope(|scope| {
        let run =
            scope.spawn(|| process::watch(command, TIME_LIMIT, |line| lines.push(line.to_owned())));
        (
            meanwhile(),
            run.join().expect("reading lines does not panic"),
        )
    });
    other?;
    println!("In-engine tests on the release template");
    Tally::reading(|on_line| {
        lines.iter().for_each(|line| on_line(line));
        check_ending(ending?)
    })
    .conclude()
}

fn check_ending(status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "Godot ended with {status}");
    Ok(())
}

#[derive(Default)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    /// The tests that need something which this platform lacks.
    skipped: u32,
    /// The test during which the engine ended.
    pub lost: Option<String>,
    /// The running test's output. It holds expected errors, so only a failure shows it.
    running: Option<Vec<String>>,
    ended: bool,
}

impl Tally {
    /// Runs a test runner, and shows its results as they come.
    pub fn of(command: Command, limit: Duration) -> Self {
        Self::reading(|on_line| check_ending(process::watch(command, limit, on_line)?))
    }

    /// Judges the lines that `run` hands over. It fails when the engine ends badly.
    pub fn reading(run: impl FnOnce(&mut dyn FnMut(&str)) -> Result<()>) -> Self {
        let mut tally = Self::default();
        let ending = run(&mut |line| tally.read(line));
        tally.finish(ending.err().map(|error| format!("{error:#}")));
        tally
    }

    pub fn add(&mut self, other: &Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
    }

    /// Prints the sums, and fails unless there were tests and all of them passed.
    pub fn conclude(&self) -> Result<()> {
        let Self {
            passed,
            failed,
            skipped,
            ..
        } = *self;
        println!("{passed} passed, {failed} failed, {skipped} skipped");
        ensure!(failed == 0, "in-engine tests failed");
        ensure!(passed > 0, "no in-engine test matches the filter");
        Ok(())
    }

    fn read(&mut self, line: &str) {
        if line.starts_with("RUN ") {
            self.running = Some(vec![line.to_owned()]);
        } else if line.starts_with("PASS ") {
            self.running = None;
            self.passed += 1;
            println!("{line}");
        } else if line.starts_with("SKIP ") {
            self.running = None;
            self.skipped += 1;
            println!("{line}");
        } else if line.starts_with("FAIL ") {
            self.fail(line);
        } else if let Some(output) = &mut self.running {
            output.push(line.to_owned());
        } else if line.contains(" passed, ") && line.ends_with(" failed") {
            self.ended = true;
        } else if godot::is_complaint(line) {
            self.fail(&format!("FAIL outside any test: {line}"));
        } else if !line.is_empty() && !line.contains('\x1b') {
            // The coloured lines are the editor's progress bars.
            println!("{line}");
        }
    }

    /// `bad_ending` says how the engine went, unless it went well.
    fn finish(&mut self, bad_ending: Option<String>) {
        if !self.ended || (bad_ending.is_some() && self.failed == 0) {
            let first_line = self.running.as_ref().and_then(|output| output.first());
            self.lost = first_line.map(|line| line.trim_start_matches("RUN ").to_owned());
            let how = bad_ending.unwrap_or("the run stopped early".into());
            self.fail(&format!("FAIL {how}"));
        }
    }

    fn fail(&mut self, line: &str) {
        const SHOWN: usize = 40;
        let output = self.running.take().unwrap_or_default();
        for (index, line) in output.iter().enumerate() {
            if index < SHOWN || index + SHOWN >= output.len() {
                println!("{line}");
            }
        }
        println!("{line}");
        self.failed += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(output: &str, bad_ending: Option<&str>) -> (u32, u32) {
        let mut tally = Tally::default();
        output.lines().for_each(|line| tally.read(line));
        tally.finish(bad_ending.map(String::from));
        (tally.passed, tally.failed)
    }

    const GOOD: &str = "RUN a\nERROR: expected\nPASS a\n1 passed, 0 failed\n";

    #[test]
    fn an_error_that_a_test_expected_is_no_failure() {
        assert_eq!(judge(GOOD, None), (1, 0));
    }

    #[test]
    fn a_leak_at_exit_fails_the_run() {
        let leak = "WARNING: ObjectDB instances leaked at exit";
        assert_eq!(judge(&format!("{GOOD}{leak}"), None), (1, 1));
    }

    #[test]
    fn a_crash_at_exit_fails_the_run() {
        assert_eq!(judge(GOOD, Some("signal 11")), (1, 1));
    }

    #[test]
    fn the_test_that_ended_the_engine_is_known() {
        let tally = Tally::reading(|on_line| {
            ["RUN a", "SKIP a", "RUN b::c", "panicked"]
                .into_iter()
                .for_each(on_line);
            anyhow::bail!("the game crashed")
        });
        assert_eq!((tally.passed, tally.skipped, tally.failed), (0, 1, 1));
        assert_eq!(tally.lost.as_deref(), Some("b::c"));
    }

    #[test]
    fn a_run_without_its_last_line_fails() {
        assert_eq!(judge("RUN a\nPASS a\nRUN b", None), (1, 1));
    }
}
