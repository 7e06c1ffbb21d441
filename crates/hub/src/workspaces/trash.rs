//! Keeps the files that the user deletes, so that they can be brought back.

use crate::{Hub, now, private_folder, random_id};
use piazza_protocol::{Context, ErrorCode, Result};
use piazza_workspace::Roots;
use std::fs;
use std::path::{Path, PathBuf};

const KEPT_MS: u64 = 30 * 24 * 60 * 60 * 1000;

impl Hub {
    /// What is in there is named by the time of its deletion.
    fn trash(&self) -> PathBuf {
        private_folder(&self.config.data).join("trash")
    }

    pub(crate) fn delete_file(&self, roots: &Roots, path: &str) -> Result<String> {
        fs::create_dir_all(self.trash()).context("Could not make the trash")?;
        for old in fs::read_dir(self.trash()).into_iter().flatten().flatten() {
            let time = old.file_name().to_str().and_then(|name| name.split('-').next()?.parse::<u64>().ok());
            if time.is_some_and(|time| now().saturating_sub(time) > KEPT_MS) {
                drop(fs::remove_file(old.path()).or_else(|_| fs::remove_dir_all(old.path())));
            }
        }
        let name: String = Path::new(path).file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let id = format!("{}-{}-{name}", now(), &random_id()[..8]);
        roots.take_out(path, &self.trash().join(&id)).map(|()| id)
    }

    pub(crate) fn restore_file(&self, roots: &Roots, id: &str, path: &str) -> Result<()> {
        let kept = fs::read_dir(self.trash()).into_iter().flatten().flatten().find(|entry| entry.file_name() == id);
        roots.bring_in(&kept.ok_or_else(|| ErrorCode::NotFound.because("That is not in the trash"))?.path(), path)
    }
}
