//! The manual as it ships inside the addon.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files;

/// The manual and the recipes, in the addon's folder. A user may delete them.
pub const OPTIONAL_FOLDERS: [&str; 2] = ["docs", "recipes"];

/// Its files, by their path inside the addon's folder. They lie as in the checkout, so links hold.
pub fn gather() -> Result<Vec<(String, Vec<u8>)>> {
    let docs = files::root().join("docs");
    let mut gathered = vec![
        (
            "README.md".into(),
            files::read(&files::root().join("README.md"))?,
        ),
        // Godot would otherwise import the pictures, and export them with the game.
        ("docs/.gdignore".into(), Vec::new()),
    ];
    for file in files::list(&docs)? {
        let name = file.to_string_lossy().replace('\\', "/");
        gathered.push((format!("docs/{name}"), files::read(&docs.join(file))?));
    }
    Ok(gathered)
}

/// Checks that each link of the pages in `addon` leads to a file in it, and counts them.
pub fn check_links(addon: &Path) -> Result<usize> {
    let (inside, mut count) = (addon.canonicalize()?, 0);
    for page in files::list(addon)? {
        if !files::has_extension(&page, &["md"]) {
            continue;
        }
        let path = addon.join(&page);
        for after in files::read_text(&path)?.split("](").skip(1) {
            let link = after.split([')', '#']).next().unwrap_or_default();
            if link.is_empty() || link.starts_with("https:") {
                continue;
            }
            let target = path.with_file_name(link).canonicalize();
            ensure!(
                target.is_ok_and(|target| target.starts_with(&inside)),
                "{} links to {link}, which the addon does not hold",
                page.display()
            );
            count += 1;
        }
    }
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_holds_in_the_addon_until_a_page_is_missing() {
        let addon = tempfile::tempdir().unwrap();
        for (name, bytes) in gather().unwrap() {
            files::write(&addon.path().join(name), bytes).unwrap();
        }
        files::write(&addon.path().join("LICENSE"), "").unwrap();
        assert!(check_links(addon.path()).unwrap() > 100);

        std::fs::remove_file(addon.path().join("docs/faq.md")).unwrap();
        let refusal = check_links(addon.path()).unwrap_err().to_string();
        assert!(refusal.contains("faq.md, which"), "{refusal}");
    }
}
