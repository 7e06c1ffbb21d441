//! Runs git. On the user's click it runs as they would run it: with their hooks, filters and signing.

use crate::Hub;
use piazza_protocol::{Committed, ErrorCode, Result};
use piazza_workspace::Roots;
use piazza_workspace::git::{self, Repository};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::block_in_place;

const LIMIT: Duration = Duration::from_secs(600);

pub fn repository_of(folder: &Path) -> Result<Repository> {
    let none = || ErrorCode::Conflict.because(format!("{} is not in a git repository", folder.display()));
    Repository::of(folder).ok_or_else(|| none().hint("`git init` makes one."))
}

impl Hub {
    pub(crate) async fn git(self: &Arc<Self>, folder: &Path, arguments: &[&str], input: &str) -> Result<String> {
        let mut command = tokio::process::Command::from(git::command(folder, &self.env()));
        command.env("GIT_LITERAL_PATHSPECS", "1").env("GIT_EDITOR", "true").args(arguments);
        self.user_acts();
        self.errand(&format!("git {}", arguments[0]), command, input, LIMIT).await
    }

    /// Only for reading. It runs none of the repository's programs, and what it prints is not masked.
    pub(crate) fn ask_git(&self, folder: &Path, arguments: &[&str]) -> Result<String> {
        block_in_place(|| git::text(git::unasked(folder, &self.env())?.args(arguments)))
    }

    pub(crate) fn head_of(&self, folder: &Path) -> Result<String> {
        Ok(self.ask_git(folder, &["rev-parse", "--verify", "HEAD"])?.trim().into())
    }

    /// The folder appears whole or not at all.
    pub(crate) async fn clone_repository(self: &Arc<Self>, repository: &str, path: &str) -> Result<()> {
        let folder = self.folders().expand(path);
        let wrong =
            || ErrorCode::Invalid.because(format!("{path:?} is not an absolute path")).hint("Start it with / or ~.");
        let parent = folder.parent().filter(|_| folder.is_absolute()).ok_or_else(wrong)?;
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) || folder.is_file() {
            return Err(ErrorCode::Conflict.because(format!("{path} is there already")).hint("Choose another folder."));
        }
        let unusable = |cause| ErrorCode::Invalid.because(format!("Could not make {path}: {cause}"));
        let beside = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(unusable)?;
        self.git(beside.path(), &["clone", "--quiet", "--", repository, "clone"], "").await?;
        fs::rename(beside.path().join("clone"), &folder).map_err(unusable)
    }

    /// `add` or `reset`.
    pub(crate) async fn change_index(
        self: &Arc<Self>,
        roots: &Roots,
        command: &[&str],
        paths: &[String],
    ) -> Result<()> {
        let mut lists = BTreeMap::<PathBuf, String>::new();
        for given in paths {
            let path = Some(roots.named(given)).filter(|path| roots.holds(path));
            let path = path.ok_or_else(|| ErrorCode::Forbidden.because(format!("{given} is outside the workspace")))?;
            let top = repository_of(if path.is_dir() && !path.is_symlink() {
                &path
            } else {
                path.parent().unwrap_or(&path)
            })?
            .top;
            *lists.entry(top).or_default() += &format!("{}\0", path.display());
        }
        for (top, list) in lists {
            self.git(&top, &[command, &["--pathspec-from-file=-", "--pathspec-file-nul"]].concat(), &list).await?;
        }
        self.revise_workspaces();
        Ok(())
    }

    pub(crate) async fn commit(self: &Arc<Self>, cwd: &Path, folder: &Path, message: &str) -> Result<Committed> {
        if message.trim().is_empty() {
            return Err(ErrorCode::Invalid.because("A commit needs a message"));
        }
        let top = repository_of(folder)?.top;
        let output = self.git(&top, &["commit", "--file=-"], message).await;
        // A hook may have changed files, even if it has refused.
        self.files_changed(cwd);
        Ok(Committed { output: output?, commit: self.head_of(&top)? })
    }
}
