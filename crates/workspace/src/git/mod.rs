//! What Piazza needs to know of a repository.

mod delta;
mod working;

pub use delta::*;
pub use working::Between;

use piazza_exec::{MAX_SETTINGS, locate, read_text};
use piazza_protocol::{Context, Environment, ErrorCode, FileMode, GitMark, Result};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// An empty file, and a folder without hooks. Git knows it on every system.
pub const NOWHERE: &str = "/dev/null";
pub const NO_HOOKS: [&str; 4] = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor="];

pub struct Repository {
    /// The top of the working tree.
    pub top: PathBuf,
    /// The folder with its HEAD and index.
    pub own: PathBuf,
    /// The folder with the objects, hooks and configuration. For a linked worktree it is the main one's.
    pub common: PathBuf,
}

impl Repository {
    /// Finds the repository that a folder is in, without running git.
    pub fn of(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|folder| folder.join(".git").exists())?;
        let dot_git = top.join(".git");
        if fs::symlink_metadata(&dot_git).ok()?.is_dir() {
            return Some(Self { top: top.into(), own: dot_git.clone(), common: dot_git });
        }
        // Anyone can write a `.git` file that points anywhere, so the other side must point back.
        let pointer = |file: &Path| {
            let text = read_text(file, MAX_SETTINGS).ok()?;
            file.parent()?.join(text.trim_start_matches("gitdir:").trim()).canonicalize().ok()
        };
        let own = pointer(&dot_git)?;
        let is_submodule =
            setting(&own, "worktree").is_some_and(|it| own.join(it).canonicalize().is_ok_and(|it| it == top));
        let common = match pointer(&own.join("gitdir")) {
            Some(back) if back == dot_git => own.parent().filter(|it| it.ends_with("worktrees"))?.parent()?,
            _ => is_submodule.then_some(&*own)?,
        };
        Some(Self { top: top.into(), common: common.into(), own })
    }

    /// What a folder of a linked worktree is in the main one.
    pub fn in_main_worktree(&self, folder: &Path) -> Option<PathBuf> {
        let main = self.common.parent().filter(|_| self.own != self.common)?;
        Some(main.join(folder.strip_prefix(&self.top).ok()?).components().collect())
    }
}

/// A key that git itself has written into a repository's configuration.
pub(crate) fn setting(repository: &Path, key: &str) -> Option<String> {
    let config = read_text(&repository.join("config"), MAX_SETTINGS).ok()?;
    let (_, value) =
        config.lines().filter_map(|line| line.split_once('=')).find(|it| it.0.trim().eq_ignore_ascii_case(key))?;
    Some(value.trim().into())
}

/// Git as the user has set it up.
pub fn command(folder: &Path, env: &Environment) -> Command {
    // With a whole path, it starts without a copy of this process's memory map.
    let mut git = Command::new(locate(&format!("git{EXE_SUFFIX}"), env).unwrap_or_else(|| "/usr/bin/git".into()));
    let env = piazza_exec::inherited(env).filter(|(name, _)| !name.starts_with("GIT_"));
    git.env_clear().envs(env).current_dir(folder).stdin(Stdio::null());
    git
}

/// Git that takes no lock, fetches nothing, and runs none of the repository's programs.
pub fn unasked(folder: &Path, env: &Environment) -> Result<Command> {
    let filters = own_settings(folder, env)?.into_iter().map(|(key, _)| key).filter(|key| key.starts_with("filter."));
    let (emptied, mut git) = (Vec::from_iter(filters), command(folder, env));
    for (index, key) in emptied.iter().enumerate() {
        // Git reads a name that is not UTF-8 as it is, so it could not be emptied.
        if key.contains('\u{fffd}') {
            return Err(ErrorCode::Failed.because("The repository has a filter whose name is not in UTF-8"));
        }
        git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), "");
    }
    git.env("GIT_CONFIG_COUNT", emptied.len().to_string()).env("GIT_OPTIONAL_LOCKS", "0").env("GIT_ALLOW_PROTOCOL", "");
    git.env("GIT_LFS_SKIP_SMUDGE", "1").args(NO_HOOKS);
    Ok(git)
}

fn bytes(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("Could not run git")?;
    let complaint =
        || ErrorCode::Failed.because(format!("Git failed: {}", String::from_utf8_lossy(&output.stderr).trim()));
    if output.status.success() { Ok(output.stdout) } else { Err(complaint()) }
}

/// What a command prints.
pub fn text(git: &mut Command) -> Result<String> {
    bytes(git).map(|bytes| String::from_utf8_lossy(&bytes).into())
}

pub fn too_large(path: &Path, max_bytes: u64) -> piazza_protocol::Error {
    let error = ErrorCode::TooLarge.because(format!("{} is larger than {} MB", path.display(), max_bytes >> 20));
    error.hint("Compare it with git in a terminal.")
}

/// A blob as git would write it to a path. The repository's own filters run only if `is_asked`.
pub fn checked_out(path: &Path, blob: &Blob, env: &Environment, is_asked: bool, max_bytes: u64) -> Result<Vec<u8>> {
    let none = || ErrorCode::NotFound.because(format!("{} is not in a git repository", path.display()));
    let top = path.parent().and_then(Repository::of).ok_or_else(none)?.top;
    if text(unasked(&top, env)?.args(["cat-file", "-s", &blob.id]))?.trim().parse().is_ok_and(|it: u64| it > max_bytes)
    {
        return Err(too_large(path, max_bytes));
    }
    let mut git = if is_asked { command(&top, env) } else { unasked(&top, env)? };
    match blob.mode {
        FileMode::Link => git.args(["cat-file", "blob"]),
        _ => git.args(["cat-file", "--filters", "--path"]).arg(path.strip_prefix(&top).unwrap_or(path)),
    };
    bytes(git.arg(&blob.id))
}

/// The settings that are the repository's, and not the user's. Listing them obeys none.
fn own_settings(folder: &Path, env: &Environment) -> Result<Vec<(String, String)>> {
    let printed = text(command(folder, env).args(["config", "--list", "--show-scope", "-z"]))?;
    let fields: Vec<_> = printed.split('\0').collect();
    let own = fields.chunks_exact(2).filter(|pair| !matches!(pair[0], "system" | "global"));
    let pairs = own.map(|pair| pair[1].split_once('\n').unwrap_or((pair[1], "")));
    Ok(pairs.map(|(key, value)| (key.into(), value.into())).collect())
}

/// What differs from the last commit, in a folder and below.
pub fn status(folder: &Path, env: &Environment) -> Option<Vec<(PathBuf, GitMark)>> {
    let (top, mut git) = (Repository::of(folder)?.top, unasked(folder, env).ok()?);
    git.args(["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all"]);
    git.args(["--ignored=matching", "-unormal", "."]);
    let change = |line: &str| {
        let mark = match line.get(..2)? {
            "??" => GitMark::Untracked,
            "!!" => GitMark::Ignored,
            code if code.contains('U') || code == "AA" || code == "DD" => GitMark::Conflicted,
            code if code.contains('D') => GitMark::Deleted,
            code if code.contains('A') => GitMark::Added,
            _ => GitMark::Modified,
        };
        Some((top.join(line.get(3..)?.trim_end_matches('/')), mark))
    };
    Some(text(&mut git).ok()?.split_terminator('\0').filter_map(change).collect())
}

/// Whether git can read in this folder without running a program of the repository's: it has no key that
/// `runs_programs`, and no hook for a refreshed index.
pub fn is_plain(folder: &Path, env: &Environment, runs_programs: impl Fn(&str) -> bool) -> bool {
    let Ok(own) = own_settings(folder, env) else { return false };
    let Some(repository) = Repository::of(folder) else { return own.is_empty() };
    let moved = own.iter().rfind(|(key, _)| key == "core.hookspath").map(|(_, path)| repository.top.join(path));
    let hooks = moved.unwrap_or(repository.common.join("hooks"));
    !hooks.join("post-index-change").exists() && !own.iter().any(|(key, _)| runs_programs(key))
}
