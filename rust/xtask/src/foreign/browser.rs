//! Running a project on a web template, in headless Chromium.

use std::collections::HashMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use tiny_http::{Header, Response, Server};

use crate::engine_tests::Tally;
use crate::{addon, files, tools};

/// A test that prints nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(10 * 60);

/// Without threads, Godot never frees a group of tasks, and its own physics makes those.
const ENGINE_LEAK: &str = "in use exist at exit in PagedAllocator: N16WorkerThreadPool5GroupE";
/// With them it joins one of its own as it ends. Wits has none of Godot's threads.
const ENGINE_JOIN: &str = "Attempt of waiting to finish on a thread that was never started";

const FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

/// Runs the project `tests` in `folder`, which the page copies into the engine's file system.
pub fn run(template: &Path, folder: &Path, library: &str, arguments: &[String]) -> Result<Tally> {
    let site = site(template, folder, library, arguments)?;
    let server = Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?;
    let profile = tempfile::tempdir()?;
    let mut chromium = Command::new(tools::from_debian("chromium", &["chromium"])?);
    chromium.args(FLAGS);
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
        // Chromium refuses to start as root with its sandbox.
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("http://{}/index.html", server.server_addr()));
    let mut chromium = (chromium.stdout(Stdio::null()).stderr(Stdio::null())).spawn()?;
    let tally = Tally::reading(|on_line| serve(&server, &site, on_line));
    chromium.kill()?;
    chromium.wait()?;
    Ok(tally)
}

/// The files of the site, by their address.
fn site(
    template: &Path,
    folder: &Path,
    library: &str,
    arguments: &[String],
) -> Result<HashMap<String, Vec<u8>>> {
    let mut site = HashMap::new();
    for file in files::list(template)? {
        site.insert(
            format!("/{}", file.display()),
            files::read(&template.join(&file))?,
        );
    }
    let (mut index, mut contents) = (Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry?.into_path();
        if path.is_file() {
            let (name, bytes) = (path.strip_prefix(folder)?, files::read(&path)?);
            index.push(json!([
                name.to_string_lossy().replace('\\', "/"),
                bytes.len()
            ]));
            contents.extend(bytes);
        }
    }
    let built = folder.join("tests").join(addon::FOLDER).join("bin");
    let run = json!({ "library": library, "args": arguments, "files": index });
    site.extend([
        ("/index.html".into(), include_bytes!("page.html").into()),
        ("/run.json".into(), run.to_string().into()),
        ("/files".into(), contents),
        (format!("/{library}"), files::read(&built.join(library))?),
    ]);
    Ok(site)
}

/// Answers the page until the engine ends, and fails unless it ended well.
fn serve(
    server: &Server,
    site: &HashMap<String, Vec<u8>>,
    on_line: &mut dyn FnMut(&str),
) -> Result<()> {
    let mut is_quitting = false;
    loop {
        let request = server.recv_timeout(PATIENCE)?;
        let mut request = request.context("the page has stopped answering")?;
        let (address, mut text) = (request.url().to_owned(), String::new());
        request.as_reader().read_to_string(&mut text)?;
        let kind = match address.rsplit('.').next() {
            Some("html") => "text/html",
            Some("js") => "text/javascript",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        let mut response = Response::from_data(site.get(&address).cloned().unwrap_or_default());
        // Only a page that is isolated like this may have threads.
        for (name, value) in [
            ("Content-Type", kind),
            ("Cross-Origin-Opener-Policy", "same-origin"),
            ("Cross-Origin-Embedder-Policy", "require-corp"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("it is ASCII"));
        }
        request.respond(response)?;
        match address.as_str() {
            "/print" => {
                is_quitting |= text.contains(ENGINE_JOIN);
                let is_engines =
                    |line: &str| line.contains(ENGINE_LEAK) || line.contains(ENGINE_JOIN);
                (text.lines().filter(|line| !is_engines(line))).for_each(&mut *on_line)
            }
            // With threads, Godot may abort after that complaint at its end, also without Wits.
            "/crash" if is_quitting && text.contains("native code called abort") => return Ok(()),
            "/crash" => bail!("the game crashed: {text}"),
            "/exit" => {
                ensure!(text == "0", "Godot ended with {text}");
                return Ok(());
            }
            _ => {}
        }
    }
}
