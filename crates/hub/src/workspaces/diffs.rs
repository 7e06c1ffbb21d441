//! Diffs of rounds and of the working tree. A listed file names its two sides, and all else starts from those names.

use crate::rounds::{Coverage, Terms, Track};
use crate::{Hub, digest, private_folder};
use piazza_exec::platform;
use piazza_protocol::*;
use piazza_workspace::git::{self, Between, Blob, Delta, Repository};
use piazza_workspace::rounds::{hunks, with_hunk_undone};
use piazza_workspace::{Access, Roots};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::task::block_in_place;

pub const MAX_FILES: usize = 5000;
const MAX_TEXT: usize = 4 << 20;
const MAX_BYTES: u64 = 32 << 20;

/// Who has a blob.
#[derive(Clone, Copy)]
pub enum Origin {
    Rounds,
    Repository,
}

fn disk_version(path: &Path) -> String {
    format!("disk:{:.16}", digest(format!("{:?}", path.symlink_metadata().ok().map(|it| platform::stamp(&it)))))
}

pub fn change(roots: &Roots, top: &Path, delta: &Delta, origin: Origin) -> FileChange {
    let side = |blob: &Blob| Side {
        mode: blob.mode,
        version: match origin {
            _ if blob.is_on_disk() => disk_version(&top.join(&delta.path)),
            Origin::Rounds => format!("round:{}", blob.id),
            Origin::Repository => format!("git:{}", blob.id),
        },
    };
    let (shown, (added, removed)) = (|name: &String| roots.relative(&top.join(name)), delta.lines.unwrap_or_default());
    FileChange {
        path: shown(&delta.path),
        from: delta.from.as_ref().map(shown),
        added,
        removed,
        binary: delta.lines.is_none(),
        before: delta.before.as_ref().map(side),
        after: delta.after.as_ref().map(side),
    }
}

/// The writable roots that are in a repository, `cwd` first.
pub fn repositories(roots: &Roots) -> Vec<(&PathBuf, Repository)> {
    let writable = roots.folders.iter().filter(|folder| folder.access == Access::Write);
    writable.filter_map(|folder| Some((&folder.path, Repository::of(&folder.path)?))).collect()
}

impl Coverage {
    fn track_of(&self, path: &Path) -> Result<&Track> {
        let none = || ErrorCode::Conflict.because(format!("{} has no rounds", self.roots.relative(path)));
        let track = self.tracks.iter().find(|track| track.scope.covers(path));
        track.ok_or_else(|| none().hint("A revert is a round, so that it can be undone. See the workspace's settings."))
    }
}

impl Hub {
    pub(crate) fn git_status(&self, roots: &Roots) -> Vec<GitChange> {
        let env = self.env();
        let changes = roots.shown().filter_map(|folder| git::status(&folder.path, &env)).flatten();
        changes.map(|(path, mark)| GitChange { path: roots.relative(&path), mark }).collect()
    }

    pub(crate) fn working_diff(&self, roots: &Roots, between: &Between) -> Result<Diff> {
        let (env, mut files) = (self.env(), Vec::new());
        // Only `cwd` has the commit that a worktree began at.
        let count = if matches!(between, Between::CommitAndDisk(Some(_))) { 1 } else { usize::MAX };
        for (root, repository) in repositories(roots).into_iter().take(count) {
            let deltas = repository.changes(root, between, &env, MAX_FILES)?;
            let visible = deltas.iter().filter(|delta| roots.holds(&repository.top.join(&delta.path)));
            files.extend(visible.map(|delta| change(roots, &repository.top, delta, Origin::Repository)));
        }
        let mut known = std::collections::HashSet::new();
        files.retain(|file| known.insert(file.path.clone()));
        let more = files.len() > MAX_FILES;
        files.truncate(MAX_FILES);
        Ok(Diff { files, shared: Vec::new(), more })
    }

    /// `is_asked` lets the repository's own filters make the file of what git has stored.
    fn side(&self, coverage: &Coverage, given: &str, Side { version, mode }: &Side, is_asked: bool) -> Result<Vec<u8>> {
        let (path, env) = (coverage.roots.named(given), self.env());
        if !coverage.roots.holds(&path) {
            return Err(ErrorCode::Forbidden.because(format!("{given} is outside the workspace")));
        }
        match version.split_once(':').filter(|(_, id)| id.len() >= 16 && id.bytes().all(|it| it.is_ascii_hexdigit())) {
            Some(("round", id)) => coverage.track_of(&path)?.ledger.store.objects().get(id),
            Some(("git", id)) => {
                git::checked_out(&path, &Blob { mode: *mode, id: id.into() }, &env, is_asked, MAX_BYTES)
            }
            Some(("disk", _)) if *version != disk_version(&path) => Err(ErrorCode::Conflict
                .because(format!("{given} has changed since it was listed"))
                .hint("List it again.")),
            Some(("disk", _)) => git::content(&path, *mode, MAX_BYTES).map_err(|cause| match cause.kind() {
                std::io::ErrorKind::FileTooLarge => git::too_large(&path, MAX_BYTES),
                // A side names the mode, which may not be the file's.
                std::io::ErrorKind::InvalidInput => {
                    ErrorCode::Invalid.because(format!("Could not read {given}: {cause}"))
                }
                _ => ErrorCode::Failed.because(format!("Could not read {given}: {cause}")),
            }),
            _ => Err(ErrorCode::Invalid.because(format!("{version:?} is not the version of a listed file"))),
        }
    }

    pub(crate) fn read_diff(
        &self,
        coverage: &Coverage,
        ReadDiff { path, before, after, .. }: ReadDiff,
    ) -> Result<FileDiff> {
        let read = |side: Option<Side>| side.map_or(Ok(Vec::new()), |side| self.side(coverage, &path, &side, false));
        let (before, after) = (read(before)?, read(after)?);
        let text = [&before, &after].iter().all(|bytes| bytes.len() <= MAX_TEXT && !bytes.contains(&0));
        let (size_before, size_after) = (before.len() as u64, after.len() as u64);
        let (before, after) = if text { (before, after) } else { Default::default() };
        let hunks = hunks(&before, &after).into_iter().map(|it| Hunk {
            before: it.before.start + 1,
            removed: it.before.len() as u32,
            after: it.after.start + 1,
            added: it.after.len() as u32,
        });
        let lines = |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().map(String::from).collect();
        Ok(FileDiff {
            hunks: hunks.collect(),
            before: lines(&before),
            after: lines(&after),
            text,
            size_before,
            size_after,
        })
    }

    pub(crate) fn download_side(&self, coverage: &Coverage, path: &str, side: &Side) -> Result<Download> {
        let (bytes, name) = (self.side(coverage, path, side, false)?, Path::new(path).file_name().unwrap_or_default());
        let (folder, name) = (private_folder(&self.config.data), name.to_string_lossy().into());
        self.downloads.offer(&folder, name, &piazza_workspace::mime_type(path), |file| file.write_all(&bytes))
    }

    pub(crate) async fn revert_file(self: &Arc<Self>, coverage: Coverage, params: Revert) -> Result<Undone> {
        let Revert { file: FileChange { path, from, before, after, .. }, hunk, preview, resolve, .. } = params;
        let track = coverage.track_of(&coverage.roots.named(&path))?.clone();
        let file = coverage.roots.named(&path);
        if track.run(move |recorder, _| Ok(recorder.leaves_out(&file))).await? {
            return Ok(Undone { uncovered: vec![path], ..Undone::default() });
        }
        let delta = block_in_place(|| {
            let read =
                |side: Option<Side>| side.map(|it| Ok((it.mode, self.side(&coverage, &path, &it, true)?))).transpose();
            let (mut before, after, mut from) = (read(before)?, read(after)?, from);
            if let (Some(index), Some(old), Some((mode, new))) = (hunk, &mut before, &after) {
                let none = || ErrorCode::NotFound.because(format!("{path} has no hunk {index}"));
                (*old, from) = ((*mode, with_hunk_undone(&old.1, new, index as usize).ok_or_else(none)?), None);
            }
            let (store, mut objects) = (&track.ledger.store, track.ledger.store.objects());
            let mut put =
                |side: Option<_>| side.map(|(mode, bytes)| objects.put(bytes).map(|id| Blob { mode, id })).transpose();
            let (before, after) = (put(before)?, put(after)?);
            let outside = |path: &str| ErrorCode::Forbidden.because(format!("{path} is outside the workspace"));
            let name = |path: &str| store.home.name_of(&coverage.roots.named(path)).ok_or_else(|| outside(path));
            let delta =
                Delta { path: name(&path)?, from: from.as_deref().map(name).transpose()?, before, after, lines: None };
            objects.save().map(|_| delta)
        })?;
        self.revert(coverage, track, delta, Terms { preview, resolve }).await
    }
}
