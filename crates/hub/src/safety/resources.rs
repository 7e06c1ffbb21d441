//! What Pi would load from a project, in a form that trust can be tied to.

use crate::random_id;
use piazza_exec::MAX_SETTINGS;
use piazza_pi::project_resources;
use piazza_protocol::{ErrorCode, Result};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Code past these limits cannot be checked at each start, and so is never trusted.
const MAX_FILES: usize = 50_000;
const MAX_BYTES: u64 = 500 << 20;

pub struct Resource {
    pub path: PathBuf,
    /// The path from the project's folder, so that worktrees agree on it.
    pub name: String,
    pub is_code: bool,
    /// Empty for instructions, whose changes do not ask again.
    pub digest: String,
    is_too_large: bool,
}

impl Resource {
    pub fn check_size(&self) -> Result<()> {
        if !self.is_too_large {
            return Ok(());
        }
        let error = ErrorCode::TooLarge.because(format!("{} is too large to be trusted", self.name));
        let (code, settings) = (MAX_BYTES >> 20, MAX_SETTINGS >> 20);
        Err(error.hint(format!("Keep code under {MAX_FILES} files and {code} MB, and settings under {settings} MB.")))
    }
}

pub fn of(cwd: &Path, home: &Path) -> Vec<Resource> {
    let describe = |piazza_pi::Resource { path, is_code }| {
        let digest = if is_code { digest_of(&path) } else { Some(String::new()) };
        Resource {
            name: path.strip_prefix(cwd).unwrap_or(&path).display().to_string(),
            is_too_large: digest.is_none(),
            digest: digest.unwrap_or_else(random_id),
            path,
            is_code,
        }
    };
    project_resources(cwd, home).into_iter().map(describe).collect()
}

/// Links are followed, as Pi would follow them.
fn files(path: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().take(MAX_FILES + 1).flatten()
}

fn digest_of(path: &Path) -> Option<String> {
    // Larger settings are not read, so the code that they name is not known.
    let most = if path.ends_with(".pi/settings.json") { MAX_SETTINGS } else { MAX_BYTES };
    let (mut hash, mut left) = (Sha256::new(), most);
    for (count, entry) in files(path).enumerate() {
        left = left.checked_sub(u64::from(count == MAX_FILES) * MAX_BYTES + 1)?;
        if let Some(file) = Some(&entry).filter(|it| it.file_type().is_file()).and_then(|it| File::open(it.path()).ok())
        {
            left.checked_sub(file.metadata().ok()?.len())?;
            let length = io::copy(&mut file.take(left), &mut hash).ok()?;
            left -= length;
            hash.update(format!("\0{:?}{length}\0", entry.path().strip_prefix(path).ok()?));
        }
    }
    (left > 0).then(|| format!("{:x}", hash.finalize()))
}

/// The start of a file, or the names in a folder.
pub fn preview(path: &Path) -> String {
    if path.is_file() {
        let mut start = Vec::new();
        drop(File::open(path).and_then(|file| file.take(4 << 10).read_to_end(&mut start)));
        return String::from_utf8_lossy(&start).into();
    }
    let names = files(path).filter(|entry| entry.file_type().is_file()).take(40);
    names.filter_map(|it| Some(it.path().strip_prefix(path).ok()?.display().to_string())).collect::<Vec<_>>().join("\n")
}
