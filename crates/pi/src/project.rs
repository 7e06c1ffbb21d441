//! What Pi would load from a project that it trusts.

use crate::json::{list, text};
use path_clean::PathClean;
use piazza_exec::{MAX_SETTINGS, read_text};
use serde_json::{Map, Value};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Resource {
    pub path: PathBuf,
    /// It runs with the user's rights, or can make something else do so. The rest is words for the model.
    pub is_code: bool,
}

pub(crate) fn read_json(file: &Path) -> Option<Value> {
    let text = read_text(file, MAX_SETTINGS).ok()?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// A path in the settings, in each way that Pi lets it be written.
fn resolve(entry: &str, folder: &Path, home: &Path) -> PathBuf {
    let entry = entry.trim_start_matches('+').trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
    let from_url = entry.starts_with("file://").then(|| url::Url::parse(entry).ok()?.to_file_path().ok()).flatten();
    let from_home = || Path::new(entry).strip_prefix("~").ok().map(|rest| home.join(rest));
    from_url.or_else(from_home).unwrap_or_else(|| folder.join(entry)).clean()
}

/// Skills in the user's own `home` need no trust.
pub fn project_resources(cwd: &Path, home: &Path) -> Vec<Resource> {
    let folder = cwd.join(".pi");
    let extensions = fs::read_dir(folder.join("extensions")).into_iter().flatten().flatten().map(|it| it.path());
    let settings = read_json(&folder.join("settings.json")).unwrap_or_default();
    // Settings can name code anywhere on disk.
    let named = [&settings["extensions"], &settings["packages"]].into_iter().flat_map(list);
    let named = named.map(|it| resolve(text(it.get("source").unwrap_or(it)), &folder, home));
    let named = named.filter(|path| !folder.starts_with(path) && !path.starts_with(folder.join("extensions")));
    let code = ["settings.json", "mcp.json", "npm", "git"].map(|name| folder.join(name));
    let code = code.into_iter().chain(extensions).chain(named).map(|path| Resource { path, is_code: true });

    let words = ["skills", "prompts", "themes", "SYSTEM.md", "APPEND_SYSTEM.md"].map(|name| folder.join(name));
    let shared_skills = cwd.ancestors().filter(|it| *it != home).map(|it| it.join(".agents/skills"));
    let words = words.into_iter().chain(shared_skills).map(|path| Resource { path, is_code: false });
    let mut all: Vec<_> = code.chain(words).filter(|resource| resource.path.exists()).collect();
    all.sort_by(|a, b| a.path.cmp(&b.path));
    all
}

/// A project's settings as they were before a package was installed, updated or removed.
pub struct ProjectPackages {
    packages: Vec<Value>,
    rest: Map<String, Value>,
}

impl ProjectPackages {
    pub fn of(cwd: &Path) -> Self {
        let settings = read_json(&cwd.join(".pi/settings.json")).unwrap_or_default();
        let mut rest = settings.as_object().cloned().unwrap_or_default();
        Self { packages: list(&rest.remove("packages").unwrap_or_default()).to_vec(), rest }
    }

    /// The resources that such a change accounts for. None, if the settings have changed by more than one package.
    pub fn written_for(&self, cwd: &Path, source: &Path) -> Vec<PathBuf> {
        let now = Self::of(cwd);
        if now.rest != self.rest || now.packages.iter().filter(|it| !self.packages.contains(it)).count() > 1 {
            return Vec::new();
        }
        let own = ["settings.json", "npm", "git"].map(|name| cwd.join(".pi").join(name));
        own.into_iter().chain([source.clean()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_that_the_settings_name_is_found_however_its_path_is_written() {
        let home = tempfile::tempdir().unwrap();
        let (cwd, code) = (home.path().join("project"), home.path().join("project/my tool.ts"));
        fs::create_dir_all(cwd.join(".pi")).and_then(|()| fs::write(&code, "")).unwrap();
        let (absolute, url) = (code.to_str().unwrap(), url::Url::from_file_path(&code).unwrap());
        for entry in ["../my tool.ts", " ../my tool.ts\n", "~/project/my tool.ts", absolute, url.as_str()] {
            for key in ["extensions", "packages"] {
                fs::write(cwd.join(".pi/settings.json"), serde_json::json!({key: [entry]}).to_string()).unwrap();
                let found = project_resources(&cwd, home.path());
                assert!(found.iter().any(|it| it.is_code && it.path == code), "{key}: {entry}");
            }
        }
    }
}
