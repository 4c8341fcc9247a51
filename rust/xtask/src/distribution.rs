//! The addon as users get it: in a zip, or copied into their project.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{addon, files, manual, notices, project};

const EXTENSION: &str = "wits.gdextension";

/// The addon's files, by their path inside its folder.
pub struct Contents(BTreeMap<String, Vec<u8>>);

impl Contents {
    /// The addon with this machine's library, its licences and the manual.
    pub fn gather() -> Result<Self> {
        Self::with_libraries(&addon::folder().join("bin"))
    }

    /// The addon with the libraries in `folder`, its licences and the manual.
    pub fn with_libraries(folder: &Path) -> Result<Self> {
        let mut contents = BTreeMap::new();
        for file in files::list(&addon::folder())? {
            if !file.starts_with("bin") {
                let name = file.to_string_lossy().replace('\\', "/");
                contents.insert(name, files::read(&addon::folder().join(file))?);
            }
        }
        let libraries = files::list(folder)?;
        ensure!(
            !libraries.is_empty(),
            "{} holds no library. Leave out --no-build",
            folder.display()
        );
        for file in libraries {
            contents.insert(
                format!("bin/{}", file.display()),
                files::read(&folder.join(file))?,
            );
        }
        contents.insert(
            "LICENSE".into(),
            files::read(&files::root().join("LICENSE"))?,
        );
        contents.insert("THIRD-PARTY-NOTICES.txt".into(), notices::text()?.into());
        contents.extend(manual::gather()?);
        Ok(Self(contents))
    }

    /// Writes `wits-VERSION.zip` into `folder`.
    pub fn package(mut self, folder: &Path) -> Result<PathBuf> {
        self.unlist_missing_libraries(|_| false);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            zip.start_file(
                format!("{}/{name}", addon::FOLDER),
                SimpleFileOptions::default(),
            )?;
            zip.write_all(bytes)?;
        }
        let path = folder.join(format!("wits-{}.zip", env!("CARGO_PKG_VERSION")));
        files::write(&path, zip.finish()?.into_inner())?;
        Ok(path)
    }

    /// Writes the addon's own files into `project`, and deletes nothing.
    pub fn install(mut self, project: &Path) -> Result<PathBuf> {
        let project = check_project(project)?;
        let folder = project.join(addon::FOLDER);
        self.unlist_missing_libraries(|library| folder.join(library).exists());
        for (name, bytes) in &self.0 {
            files::write(&folder.join(name), bytes)?;
        }
        project::list_extension(&project)?;
        Ok(folder)
    }

    /// Godot fails to export, or to load, a platform whose library is listed but missing.
    fn unlist_missing_libraries(&mut self, is_elsewhere: impl Fn(&str) -> bool) {
        let text = String::from_utf8_lossy(&self.0[EXTENSION]);
        let lines = text
            .split_inclusive('\n')
            .filter(|line| match line.split('"').nth(1) {
                Some(path) if path.starts_with("bin/") => {
                    self.0.contains_key(path) || is_elsewhere(path)
                }
                _ => true,
            });
        let kept: String = lines.collect();
        self.0.insert(EXTENSION.into(), kept.into());
    }
}

/// The folder of the project that `named` is, if the addon can go into it without harm.
pub fn check_project(named: &Path) -> Result<PathBuf> {
    let project = if named.ends_with("project.godot") {
        named.with_file_name("")
    } else {
        named.to_owned()
    };
    ensure!(
        project.join("project.godot").is_file(),
        "{} holds no project.godot. Name the folder of a Godot project",
        named.display()
    );
    let folder = project.join(addon::FOLDER);
    ensure!(
        !folder.is_symlink(),
        "{} is a link, and installing would change what it points to. Remove the link",
        folder.display()
    );
    ensure!(
        folder.join(EXTENSION).exists() || files::list(&folder)?.is_empty(),
        "{} holds files that are not the Wits addon. Move them away",
        folder.display()
    );
    Ok(project)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    const LISTING: &str = "[libraries]\r\na = \"bin/a.so\"\r\nb = \"bin/b.dll\"\r\n";

    fn contents() -> Contents {
        let files = [(EXTENSION, LISTING), ("bin/a.so", "new")];
        Contents(files.map(|(name, text)| (name.into(), text.into())).into())
    }

    fn project_with(files: &[(&str, &str)]) -> tempfile::TempDir {
        let project = tempfile::tempdir().unwrap();
        for (name, text) in files {
            files::write(&project.path().join(name), text).unwrap();
        }
        project
    }

    #[test]
    fn the_zip_lists_only_the_libraries_that_it_holds() {
        let folder = tempfile::tempdir().unwrap();
        let zip = File::open(contents().package(folder.path()).unwrap()).unwrap();
        let mut zip = zip::ZipArchive::new(zip).unwrap();
        let listing = zip.by_name("addons/wits/wits.gdextension").unwrap();
        let listing = std::io::read_to_string(listing).unwrap();
        assert_eq!(listing, "[libraries]\r\na = \"bin/a.so\"\r\n");
    }

    #[test]
    fn an_update_keeps_everything_of_the_project() {
        let own = [
            ("project.godot", "mine"),
            ("addons/other/plugin.cfg", "mine"),
            ("addons/wits/my_notes.txt", "mine"),
            ("addons/wits/bin/b.dll", "mine"),
            ("addons/wits/wits.gdextension", LISTING),
        ];
        let list = ".godot/extension_list.cfg";
        let project = project_with(&[&own[..], &[(list, "res://other.gdextension")]].concat());
        contents().install(project.path()).unwrap();
        contents()
            .install(&project.path().join("project.godot"))
            .unwrap();
        let read = |name| fs::read_to_string(project.path().join(name)).unwrap();
        for (name, text) in own {
            assert_eq!(read(name), text);
        }
        assert_eq!(read("addons/wits/bin/a.so"), "new");
        assert_eq!(
            read(list),
            "res://other.gdextension\nres://addons/wits/wits.gdextension\n"
        );
    }

    #[test]
    fn a_folder_that_is_no_project_or_not_ours_is_refused() {
        let strangers = [("project.godot", ""), ("addons/wits/LICENSE", "theirs")];
        for (files, cause) in [
            (&[][..], "no project.godot"),
            (&strangers, "not the Wits addon"),
        ] {
            let project = project_with(files);
            let refusal = contents().install(project.path()).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
            assert_eq!(files::list(project.path()).unwrap().len(), files.len());
        }
    }
}
