//! Godot's official downloads, checked against their published sums.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use zip::ZipArchive;

use crate::{files, process};

const SUMS: &str = "SHA512-SUMS.txt";

pub struct Release {
    /// The address of the folder that holds the release's files.
    address: String,
    /// How its files begin: `Godot_v4.6.3-stable`.
    stem: String,
}

/// The ending of the editor's archive, the program in it after the stem, and the release template.
fn platform() -> Result<[&'static str; 3]> {
    Ok(match (OS, ARCH) {
        ("linux", "x86_64") => ["linux.x86_64", "linux.x86_64", "linux_release.x86_64"],
        ("linux", "aarch64") => ["linux.arm64", "linux.arm64", "linux_release.arm64"],
        // Only the console program prints to a terminal.
        ("windows", "x86_64") => [
            "win64.exe",
            "win64_console.exe",
            "windows_release_x86_64.exe",
        ],
        ("windows", "aarch64") => [
            "windows_arm64.exe",
            "windows_arm64_console.exe",
            "windows_release_arm64.exe",
        ],
        ("macos", _) => ["macos.universal", "", "macos.zip"],
        _ => bail!("Godot has no official build for {OS} on {ARCH}"),
    })
}

impl Release {
    pub fn published(version: &str) -> Self {
        let releases = "https://github.com/godotengine/godot/releases/download";
        Self::at(format!("{releases}/{version}-stable"), version)
    }

    fn at(address: String, version: &str) -> Self {
        let stem = format!("Godot_v{version}-stable");
        Self { address, stem }
    }

    /// Returns the editor's program.
    pub fn install_editor(&self, cache: &Path) -> Result<PathBuf> {
        let (archive, program) = self.editor_names()?;
        let folder = cache.join(&self.stem);
        if !folder.join(&program).exists() {
            let scratch = self.download(&archive, cache)?;
            // Unpacked aside, so that an interrupted run leaves nothing that looks installed.
            let unpacked = scratch.path().join("unpacked");
            ZipArchive::new(File::open(scratch.path().join(&archive))?)?.extract(&unpacked)?;
            ensure!(
                unpacked.join(&program).exists(),
                "{archive} holds no {program}"
            );
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            fs::rename(unpacked, &folder)?;
        }
        Ok(folder.join(program))
    }

    /// Returns the `debug` or `release` template. Both are kept, since they come in one archive.
    pub fn install_template(&self, cache: &Path, build: &str) -> Result<PathBuf> {
        let release = platform()?[2];
        let kept = |name: &str| cache.join(format!("{}_{name}", self.stem));
        let template = kept(&release.replace("release", build));
        if !template.exists() {
            let archive = format!("{}_export_templates.tpz", self.stem);
            let scratch = self.download(&archive, cache)?;
            let mut zip = ZipArchive::new(File::open(scratch.path().join(&archive))?)?;
            for name in [release, &release.replace("release", "debug")] {
                if let Ok(mut member) = zip.by_name(&format!("templates/{name}")) {
                    let mut bytes = Vec::new();
                    member.read_to_end(&mut bytes)?;
                    files::write(&kept(name), bytes)?;
                }
            }
            ensure!(template.exists(), "{archive} holds no {build} template");
        }
        Ok(template)
    }

    fn editor_names(&self) -> Result<(String, String)> {
        let [archive, program, _] = platform()?;
        let program = match OS {
            "macos" => "Godot.app/Contents/MacOS/Godot".to_owned(),
            _ => format!("{}_{program}", self.stem),
        };
        Ok((format!("{}_{archive}.zip", self.stem), program))
    }

    /// Returns a temporary folder that holds the checked file `name`.
    fn download(&self, name: &str, cache: &Path) -> Result<tempfile::TempDir> {
        println!("Downloading {name}");
        fs::create_dir_all(cache)?;
        let scratch = tempfile::tempdir_in(cache)?;
        let sums = files::read_text(&self.fetch(SUMS, scratch.path())?)?;
        let published = published_sum(&sums, name);
        let published = published.with_context(|| format!("{SUMS} does not list {name}"))?;
        ensure!(
            sha512(&self.fetch(name, scratch.path())?)?.eq_ignore_ascii_case(published),
            "{name} does not match its published SHA-512 sum, and was discarded. Try again"
        );
        Ok(scratch)
    }

    /// Linux, macOS and Windows all come with curl, and it knows the user's proxy and certificates.
    fn fetch(&self, name: &str, folder: &Path) -> Result<PathBuf> {
        let (address, path) = (format!("{}/{name}", self.address), folder.join(name));
        let mut curl = Command::new("curl");
        curl.args([&address, "--fail", "--location", "--progress-bar"]);
        curl.args(["--connect-timeout", "30", "--speed-time", "60", "--output"]);
        process::run(curl.arg(&path)).with_context(|| format!("cannot download {address}"))?;
        Ok(path)
    }
}

fn published_sum<'a>(sums: &'a str, name: &str) -> Option<&'a str> {
    sums.lines().find_map(|line| {
        let (sum, file) = line.trim().split_once(char::is_whitespace)?;
        (file.trim_start().trim_start_matches('*') == name).then_some(sum)
    })
}

fn sha512(path: &Path) -> Result<String> {
    let (mut file, mut hasher) = (File::open(path)?, Sha512::new());
    let mut block = vec![0; 1 << 20];
    while let count @ 1.. = file.read(&mut block)? {
        hasher.update(&block[..count]);
    }
    Ok(hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use tempfile::TempDir;
    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    /// A release on a local server, which serves the files of the returned folder.
    fn serve() -> (Release, TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let release = Release::at(
            format!("http://{}", listener.local_addr().unwrap()),
            "4.6.3",
        );
        let served = folder.path().to_owned();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let body = fs::read(served.join(&request[0].split(' ').nth(1).unwrap()[1..]));
                let status = if body.is_ok() {
                    "200 OK"
                } else {
                    "404 Not Found"
                };
                write!(stream, "HTTP/1.0 {status}\r\n\r\n").unwrap();
                stream.write_all(&body.unwrap_or_default()).unwrap();
            }
        });
        (release, folder)
    }

    fn publish(folder: &Path, archive: &str, member: &str) {
        let mut zip = ZipWriter::new(File::create(folder.join(archive)).unwrap());
        let options = SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(member, options).unwrap();
        zip.write_all(b"engine").unwrap();
        zip.finish().unwrap();
        let sum = sha512(&folder.join(archive)).unwrap();
        let sums = format!("\u{feff}00  other.zip\r\n\r\n{sum}  {archive}\r\n");
        fs::write(folder.join(SUMS), sums).unwrap();
    }

    #[test]
    fn the_sum_is_sha_512() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "abc").unwrap();
        assert!(
            sha512(file.path())
                .unwrap()
                .starts_with("ddaf35a193617abacc417349ae204131")
        );
    }

    #[test]
    fn a_release_is_installed_once() {
        let ((release, server), cache) = (serve(), tempfile::tempdir().unwrap());
        let (archive, program) = release.editor_names().unwrap();
        publish(server.path(), &archive, &program);
        let installed = release.install_editor(cache.path()).unwrap();
        assert_eq!(fs::read(&installed).unwrap(), b"engine");
        assert!(which::which(&installed).is_ok(), "it is executable");
        drop(server);
        assert_eq!(release.install_editor(cache.path()).unwrap(), installed);
    }

    #[test]
    fn a_damaged_or_missing_download_installs_nothing() {
        let ((release, server), cache) = (serve(), tempfile::tempdir().unwrap());
        let (archive, program) = release.editor_names().unwrap();
        let refusal = || format!("{:#}", release.install_editor(cache.path()).unwrap_err());
        assert!(refusal().contains("cannot download"));
        publish(server.path(), "another.zip", &program);
        assert!(refusal().contains("does not list"));
        publish(server.path(), &archive, &program);
        fs::write(server.path().join(&archive), "changed").unwrap();
        assert!(refusal().contains("does not match its published SHA-512 sum"));
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
    }

    #[test]
    fn this_machines_template_is_taken_from_the_archive() {
        let ((release, server), cache) = (serve(), tempfile::tempdir().unwrap());
        let member = format!("templates/{}", platform().unwrap()[2]);
        publish(
            server.path(),
            "Godot_v4.6.3-stable_export_templates.tpz",
            &member,
        );
        let template = release.install_template(cache.path(), "release").unwrap();
        assert_eq!(fs::read(template).unwrap(), b"engine");
    }
}
