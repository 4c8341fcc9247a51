//! What the commands say when the machine is not ready for them.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// Runs `cargo xtask play` with no display and a `GODOT4_BIN` that prints `version`.
fn refusal(version: Option<&str>, godot_args: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("godot");
    if let Some(version) = version {
        fs::write(&program, format!("#!/bin/sh\necho {version}\n")).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    xtask
        .args(["play", "--"])
        .args(godot_args)
        .env("GODOT4_BIN", program);
    let output = xtask
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()
        .unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

// One test, because a program cannot start while another thread's child holds it open for writing.
#[test]
fn a_missing_display_or_engine_gets_its_cause_and_mend() {
    let headless = &["--headless"][..];
    let cases = [
        (Some("4.6.3.stable"), &[][..], ["no display", "xvfb-run"]),
        (
            Some("4.2.1.stable.official"),
            headless,
            ["Godot 4.2, too old", "unset it"],
        ),
        (
            Some("3.6.stable"),
            headless,
            ["Godot 3.6, too old", "unset it"],
        ),
        (
            Some("hello"),
            headless,
            ["does not give a Godot version", "GODOT4_BIN"],
        ),
        (None, headless, ["cannot start", "GODOT4_BIN"]),
    ];
    for (version, godot_args, parts) in cases {
        let message = refusal(version, godot_args);
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}
