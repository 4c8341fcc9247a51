//! Where things are, and copying them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The top folder of the checkout.
pub fn root() -> PathBuf {
    // Read at run time too: a checkout can move without being rebuilt.
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR");
    let manifest = PathBuf::from(manifest.unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    manifest.ancestors().nth(2).unwrap_or(&manifest).to_owned()
}

/// The folder for downloaded tools, shared by every checkout of this user.
pub fn cache() -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let base = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA"));
    let base = base.map(PathBuf::from);
    let base = base.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let base = base.context("there is no home folder. Set XDG_CACHE_HOME to a folder for tools")?;
    Ok(std::path::absolute(base.join("wits"))?)
}

/// The files below `folder`, relative to it and sorted, without hidden ones such as `.godot`.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if !folder.exists() {
        return Ok(files);
    }
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    }) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Writes `path` unless it already holds `bytes`.
///
/// It goes through a rename, because a running Godot crashes when its library changes in place.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes.as_ref()) {
        return Ok(());
    }
    let draft = path.with_added_extension("part");
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent)
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .with_context(|| {
            format!(
                "cannot write {}. If Godot has it open, close Godot",
                path.display()
            )
        })
}

/// Makes `to` a copy of `from`, keeping the notes that Godot wrote beside the copied files.
pub fn mirror(from: &Path, to: &Path) -> Result<()> {
    let files = list(from)?;
    for stale in list(to)? {
        let is_note = has_extension(&stale, &["uid", "import"]);
        let wanted = files.contains(&stale) || is_note && files.contains(&stale.with_extension(""));
        if !wanted {
            fs::remove_file(to.join(stale))?;
        }
    }
    for file in files {
        write(&to.join(&file), read(&from.join(&file))?)?;
    }
    Ok(())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| found == *extension)
}
