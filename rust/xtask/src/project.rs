//! Getting the sample and the test project ready to run.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::godot::{self, Godot};
use crate::{addon, files};

const SAMPLE: &str = "godot_project";

#[derive(Clone, Copy)]
pub enum Physics {
    Jolt,
    Godot,
}

/// Where the physics servers run.
#[derive(Clone, Copy, PartialEq)]
pub enum PhysicsThread {
    Main,
    Separate,
}

/// The sample, with a current copy of the addon.
pub fn sample(godot: &Godot) -> Result<PathBuf> {
    let project = files::root().join(SAMPLE);
    files::mirror(&addon::folder(), &project.join(addon::FOLDER))?;
    import(godot, &project)?;
    Ok(project)
}

/// The test project, with current copies of the addon and the sample.
pub fn tests(godot: &Godot, physics: Physics, thread: PhysicsThread) -> Result<PathBuf> {
    let project = files::root().join("tests");
    copy_into_tests(&project)?;
    choose_physics(&project, physics, thread)?;
    import(godot, &project)?;
    Ok(project)
}

/// Copies the test project into `folder`, beside the manual that it reads, with more `settings`.
pub fn copy_of_tests(
    godot: &Godot,
    folder: &Path,
    physics: Physics,
    settings: &str,
) -> Result<PathBuf> {
    let (root, project) = (files::root(), folder.join("tests"));
    for part in ["tests", "docs"] {
        files::mirror(&root.join(part), &folder.join(part))?;
    }
    for file in ["README.md", "LICENSE"] {
        files::write(&folder.join(file), files::read(&root.join(file))?)?;
    }
    // The mirror leaves out hidden files.
    files::write(&project.join("ship/.gdignore"), "")?;
    copy_into_tests(&project)?;
    let file = project.join("project.godot");
    files::write(&file, files::read_text(&file)? + settings)?;
    choose_physics(&project, physics, PhysicsThread::Main)?;
    import(godot, &project)?;
    Ok(project)
}

/// Gives a test project current copies of the addon and the sample.
fn copy_into_tests(project: &Path) -> Result<()> {
    files::mirror(&addon::folder(), &project.join(addon::FOLDER))?;
    for folder in ["game", "lessons"] {
        files::mirror(
            &files::root().join(SAMPLE).join(folder),
            &project.join(folder),
        )?;
    }
    Ok(())
}

/// Gives a test project these physics, and the sample's input map and window.
pub fn choose_physics(project: &Path, physics: Physics, thread: PhysicsThread) -> Result<()> {
    let settings = files::read_text(&files::root().join(SAMPLE).join("project.godot"))?;
    let mut overrides = String::new();
    for section in settings.split("\n[") {
        if ["input]", "display]"]
            .iter()
            .any(|name| section.starts_with(name))
        {
            overrides += &format!("[{section}\n");
        }
    }
    let engine = match physics {
        Physics::Jolt => "Jolt Physics",
        Physics::Godot => "GodotPhysics3D",
    };
    overrides += &format!("[physics]\n3d/physics_engine=\"{engine}\"\n");
    if thread == PhysicsThread::Separate {
        overrides += "2d/run_on_separate_thread=true\n3d/run_on_separate_thread=true\n";
    }
    files::write(&project.join("override.cfg"), overrides)
}

/// Has the editor import the assets and list the `class_name` scripts, if either has changed.
pub fn import(godot: &Godot, project: &Path) -> Result<()> {
    let stamp = project.join(".godot/wits_imported");
    if files::read_text(&stamp).ok() == Some(fingerprint(project)?) {
        return Ok(());
    }
    list_extension(project)?;
    let mut command = godot.command(project);
    command.args(["--headless", "--import"]);
    godot::run_cleanly(command, "the import")?;
    files::write(&stamp, fingerprint(project)?)
}

/// Adds the addon to the extensions that Godot loads at its start.
///
/// Without that, a project does not run before it was opened, and its first import aborts on exit.
pub fn list_extension(project: &Path) -> Result<()> {
    let path = project.join(".godot/extension_list.cfg");
    let ours = format!("res://{}/wits.gdextension", addon::FOLDER);
    let listed = files::read_text(&path).unwrap_or_default();
    let mut lines: Vec<_> = listed.lines().collect();
    if !lines.contains(&ours.as_str()) {
        lines.push(&ours);
    }
    files::write(&path, lines.join("\n") + "\n")
}

fn fingerprint(project: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    for file in files::list(project)? {
        let path = project.join(&file);
        if files::has_extension(&file, &["gd"]) {
            let text = files::read_text(&path)?;
            if let Some(line) = text.lines().find(|line| line.starts_with("class_name")) {
                (file, line).hash(&mut hasher);
            }
        } else if files::has_extension(&file, &["svg", "png", "wav", "ogg", "glb", "obj", "ttf"]) {
            (file, files::read(&path)?).hash(&mut hasher);
        } else if files::has_extension(&file, &["tscn", "tres"]) {
            file.hash(&mut hasher);
        }
    }
    Ok(format!("{:x}", hasher.finish()))
}
