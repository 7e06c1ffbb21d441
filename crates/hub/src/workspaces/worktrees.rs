//! Git worktrees for sessions: making them, merging them back and removing them.

use crate::session::Handle;
use crate::store::Json;
use crate::workspaces::git::repository_of;
use crate::{Hub, digest, now, random_id, workspaces};
use piazza_exec::platform;
use piazza_pi::Anchor;
use piazza_protocol::*;
use piazza_workspace::git;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::task::block_in_place;

const MAX_MODELS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub about: Worktree,
    /// `about.cwd` is below it if the parent is a subfolder of its repository.
    top: PathBuf,
    /// The commit that it began at.
    pub base: String,
}

/// A few words that can stand in a branch's name.
fn slug(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(5);
    words.map(|word| word[..word.len().min(12)].to_lowercase() + "-").collect()
}

impl Hub {
    /// Outside the private folder, since the agent works there.
    pub(crate) fn worktree_shelf(&self) -> PathBuf {
        self.config.data.join("worktrees")
    }

    pub(crate) fn worktrees(&self) -> Result<Vec<Stored>> {
        let rows = self.store.query("SELECT worktree FROM worktrees ORDER BY rowid", [])?;
        Ok(rows.into_iter().map(|(Json(stored),)| stored).collect())
    }

    pub(crate) fn worktree(&self, workspace: &str) -> Result<Stored> {
        let row = self.store.query("SELECT worktree FROM worktrees WHERE workspace = ?", [workspace])?.pop();
        let none = || ErrorCode::NotFound.because(format!("The workspace {workspace:?} is not a worktree of Piazza's"));
        row.map(|(Json(stored),)| stored).ok_or_else(none)
    }

    pub(crate) async fn create_worktrees(self: &Arc<Self>, params: CreateWorktrees) -> Result<Vec<Worktree>> {
        let CreateWorktrees { workspace, setup, prompt, models } = params;
        let [setup, prompt] = [setup, prompt].map(|text| text.filter(|text| !text.trim().is_empty()));
        let parent = self.worktree(&workspace).map_or(workspace, |stored| stored.about.parent);
        let mut models: Vec<_> = models.into_iter().flatten().map(Some).collect();
        if models.len() > MAX_MODELS {
            let error = ErrorCode::TooLarge.because(format!("Up to {MAX_MODELS} models can be compared at once"));
            return Err(error.hint("Choose fewer."));
        }
        models.resize(models.len().max(1), None);
        let project = self.project(&self.workspace_folder(&parent)?)?;
        let source = repository_of(&project.cwd)?.top;
        let empty = |_| ErrorCode::Conflict.because("The repository has no commit to start from").hint("Commit once.");
        let base = self.head_of(&source).map_err(empty)?;
        let (group, mut made) = ((models.len() > 1).then(random_id), Vec::new());
        for model in models {
            let words = model.as_ref().map(|model| &model.id).or(prompt.as_ref());
            let name = format!("{}{:.6}", slug(words.map_or("", String::as_str)), random_id());
            let (top, branch) = (self.worktree_shelf().join(&name), format!("piazza/{name}"));
            let added = self
                .git(&source, &["worktree", "add", "--quiet", "-b", &branch, &top.to_string_lossy(), &base], "")
                .await;
            if let Err(error) = added {
                self.delete_worktree(&source, &top, &branch).await?;
                return Err(error.hint("The repository's post-checkout hook may have failed. No worktree was made."));
            }
            let cwd: PathBuf = top.iter().chain(project.cwd.strip_prefix(&source).into_iter().flatten()).collect();
            fs::create_dir_all(&cwd).context(format_args!("Could not make {}", cwd.display()))?;
            let (workspace, file) = (workspaces::id_of(&cwd), project.file.as_ref().map(|it| it.to_string_lossy()));
            let row = (&workspace, cwd.to_string_lossy(), file, Json(&project.granted));
            self.store
                .execute("INSERT OR REPLACE INTO workspaces (id, path, file, granted) VALUES (?, ?, ?, ?)", row)?;
            let session = self.add_session(self.new_record(&cwd, &self.folders()))?;
            let (parent, group, cwd) = (parent.clone(), group.clone(), cwd.display().to_string());
            let about = Worktree { workspace, parent, cwd, branch, session, group, model, created_at: now() };
            let stored = Stored { about: about.clone(), top, base: base.clone() };
            self.store.execute("INSERT INTO worktrees VALUES (?, ?)", (&about.workspace, Json(&stored)))?;
            self.revise();
            self.session(&about.session)?.set_up(about.model.clone(), setup.clone(), prompt.clone())?;
            made.push(about);
        }
        Ok(made)
    }

    fn unsaved(&self, Stored { about, top, .. }: &Stored) -> Result<Unsaved> {
        let (env, parent) = (self.env(), self.workspace_folder(&about.parent)?);
        let ask = |folder: &Path, arguments: &[&str]| self.ask_git(folder, arguments);
        let unknown = || ErrorCode::Failed.because(format!("Git could not say what has changed in {}", top.display()));
        let changes = if top.exists() { git::status(top, &env).ok_or_else(unknown)? } else { Vec::new() };
        let name = |path: &Path| {
            path.strip_prefix(top).unwrap_or(path).display().to_string() + if path.is_dir() { "/" } else { "" }
        };
        let names = |is_ignored| {
            changes.iter().filter(move |it| (it.1 == GitMark::Ignored) == is_ignored).map(|it| name(&it.0))
        };
        // Status passes over submodules, and over files that git has been told not to look at.
        let staged = ask(top, &["ls-files", "--stage", "-v", "-z"]).unwrap_or_default();
        let unseen = staged.split('\0').filter_map(|line| line.split_once('\t')).filter(|(about, path)| match about {
            _ if about.contains(" 160000 ") => top.join(path).join(".git").exists(),
            _ => !about.starts_with(['H', 'M']) && top.join(path).exists(),
        });
        let uncommitted: Vec<_> = names(false).chain(unseen.map(|(_, path)| name(&top.join(path)))).collect();
        // A commit on a detached HEAD that has been left is only in the worktree's own log.
        let moves =
            ask(top, &["log", "--walk-reflogs", "--no-show-signature", "--format=%gs", "HEAD"]).unwrap_or_default();
        let left = moves.lines().filter_map(|it| it.strip_prefix("checkout: moving from ")?.split(' ').next());
        let left = left.filter(|it| it.len() >= 40 && it.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let head = ask(top, &["rev-parse", "HEAD"]).unwrap_or_default();
        let [branch, excluded] = ["refs/heads/", "--exclude="].map(|start| start.to_owned() + &about.branch);
        let tips: Vec<_> = left.chain(head.lines()).chain([&*branch]).collect();
        let kept = ["--not", "HEAD", &excluded, "--branches", "--remotes", "--tags"];
        let log = ask(&parent, &[&["rev-list", "--ignore-missing", "--format=%s"], &tips[..], &kept].concat())?;
        let unmerged = log.lines().skip(1).step_by(2).map(String::from).collect();
        let stamps =
            uncommitted.iter().map(|name| top.join(name).symlink_metadata().ok().map(|it| platform::stamp(&it)));
        let version = digest(format!("{changes:?}{log}{:?}", Vec::from_iter(stamps)));
        Ok(Unsaved { uncommitted, ignored: names(true).collect(), unmerged, version })
    }

    pub(crate) fn worktree_status(self: &Arc<Self>, workspace: &str) -> Result<WorktreeStatus> {
        let stored = self.worktree(workspace)?;
        let snapshot =
            self.session(&stored.about.session).and_then(|it| it.update(|it| it.snapshot(Anchor::End, Some(50))));
        let (items, Status { state, usage, .. }) = snapshot.map(|it| (it.items, it.status)).unwrap_or_default();
        let text =
            items.into_iter().rfind(|item| item.kind == ItemKind::Assistant).map(|item| item.text).unwrap_or_default();
        let target = repository_of(&self.workspace_folder(&stored.about.parent)?)?.branch(&self.env());
        Ok(WorktreeStatus { state, usage, text, target, unsaved: self.unsaved(&stored)? })
    }

    fn sessions_in(self: &Arc<Self>, cwd: &str) -> Result<Vec<Handle>> {
        let ids = self.store.query::<(String,)>("SELECT id FROM sessions WHERE cwd = ?", [cwd])?;
        Ok(ids.iter().flat_map(|(id,)| self.session(id)).collect())
    }

    pub(crate) async fn merge_worktree(self: &Arc<Self>, workspace: &str, message: Option<String>) -> Result<Merged> {
        let Stored { about, top, .. } = self.worktree(workspace)?;
        let (cwd, sessions) = (self.workspace_folder(&about.parent)?, self.sessions_in(&about.cwd)?);
        sessions.iter().try_for_each(|handle| handle.read(|session| session.require_idle()))?;
        let parent = repository_of(&cwd)?;
        let is_on_branch = self.ask_git(&top, &["symbolic-ref", "HEAD"]).is_ok();
        let has_conflicts = |folder| self.ask_git(folder, &["ls-files", "--unmerged"]).map(|it| !it.is_empty());
        if parent.is_merging() || has_conflicts(&parent.top)? {
            return Err(ErrorCode::Conflict.because("Another merge is in progress").hint("Commit or abort it first."));
        }
        if !is_on_branch || has_conflicts(&top)? {
            let error =
                ErrorCode::Conflict.because(format!("{} is gone, on no branch, or has conflicts", top.display()));
            return Err(error.hint("Finish or abort what git is doing there."));
        }
        // Secrets and nested clones are not committed unseen.
        let untracked = self.ask_git(&top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
        let is_fit =
            |path: &&str| !path.ends_with("/\0") && !path.rsplit('/').next().is_some_and(|it| it.starts_with(".env"));
        self.git(&top, &["add", "--update"], "").await?;
        let added: String = untracked.split_inclusive('\0').filter(is_fit).collect();
        self.git(&top, &["add", "--pathspec-from-file=-", "--pathspec-file-nul"], &added).await?;
        if self.git(&top, &["diff", "--cached", "--quiet"], "").await.is_err() {
            let title = sessions
                .iter()
                .map(|it| it.read(|it| it.transcript.log().title().to_owned()))
                .find(|it| !it.is_empty());
            self.commit(
                &self.workspace_folder(&about.workspace)?,
                &top,
                &message.or(title).unwrap_or_else(|| format!("Work in {}", about.branch)),
            )
            .await?;
        }
        let head = self.head_of(&top)?;
        // A trial, which touches no file. It prints a tree and then the conflicts. An old git refuses it.
        let trial = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", "HEAD", &head];
        let printed = self.git(&parent.top, &trial, "").await.err().map(|error| error.message).unwrap_or_default();
        let roots = self.roots(&about.parent)?;
        // Git would overwrite an ignored file without a word.
        let new =
            self.ask_git(&parent.top, &["diff-tree", "-r", "--name-only", "--diff-filter=A", "-z", "HEAD", &head])?;
        let taken = new
            .split_terminator('\0')
            .filter(|name| parent.top.join(name).symlink_metadata().is_ok_and(|it| !it.is_dir()));
        let conflicts = printed.split_terminator('\0').skip(1).chain(taken);
        let conflicts: Vec<_> = conflicts.map(|name| roots.relative(&parent.top.join(name))).collect();
        if conflicts.is_empty() {
            let changed =
                |range: &str| self.ask_git(&parent.top, &["diff", "--name-only", "--no-renames", "-z", range]);
            let (coming, uncommitted) = (changed(&format!("HEAD...{head}"))?, changed("HEAD")?);
            let coming: HashSet<_> = coming.split_terminator('\0').collect();
            let in_the_way: Vec<_> = uncommitted.split('\0').filter(|name| coming.contains(name)).take(10).collect();
            if !in_the_way.is_empty() {
                let problem = format!("The merge would overwrite uncommitted changes to {}", in_the_way.join(", "));
                let hint = "Commit or revert them in your project's Changes, under Working tree. Then merge again.";
                return Err(ErrorCode::Conflict.because(problem).hint(hint));
            }
            let message = format!("Merge {}", about.branch);
            let merged =
                self.git(&parent.top, &["merge", "--no-edit", "--no-autostash", "-m", &message, &head], "").await;
            if merged.is_err() && parent.is_merging() {
                self.git(&parent.top, &["merge", "--abort"], "").await?;
            }
            self.files_changed(&cwd);
            merged?;
        }
        Ok(Merged { conflicts })
    }

    async fn delete_worktree(self: &Arc<Self>, parent: &Path, top: &Path, branch: &str) -> Result<()> {
        let removed = self.git(parent, &["worktree", "remove", "--force", &top.to_string_lossy()], "").await;
        removed.or_else(|error| if top.exists() { Err(error) } else { Ok(String::new()) })?;
        // The user may have deleted it, or be using it.
        drop(self.git(parent, &["branch", "--delete", "--force", branch], "").await);
        Ok(())
    }

    pub(crate) async fn remove_worktree(self: &Arc<Self>, workspace: &str, confirm: Option<&str>) -> Result<Removed> {
        let stored = self.worktree(workspace)?;
        let (Stored { about, top, .. }, parent) = (&stored, self.workspace_folder(&stored.about.parent)?);
        let unconfirmed = || {
            let is_some = |it: &Unsaved| [&it.uncommitted, &it.ignored, &it.unmerged].iter().any(|all| !all.is_empty());
            block_in_place(|| self.unsaved(&stored))
                .map(|it| Some(it).filter(|it| is_some(it) && confirm != Some(&it.version)))
        };
        if let unsaved @ Some(_) = unconfirmed()? {
            return Ok(Removed { unsaved });
        }
        let sessions = self.sessions_in(&about.cwd)?;
        for handle in sessions.iter().filter(|handle| handle.read(|session| session.is_busy())) {
            handle.stop().await?;
        }
        self.terminals.of(workspace).iter().for_each(|terminal| self.terminals.close(&terminal.id));
        for process in self.owner.processes().iter().filter(|process| Path::new(&process.cwd).starts_with(top)) {
            self.owner.end(&process.id).await;
        }
        // They may have written until they ended.
        if let unsaved @ Some(_) = unconfirmed()? {
            return Ok(Removed { unsaved });
        }
        self.remove_rounds(about.cwd.as_ref(), top).await?;
        self.delete_worktree(&parent, top, &about.branch).await?;
        self.store.execute("DELETE FROM worktrees WHERE workspace = ?", [workspace])?;
        self.revise();
        sessions.iter().try_for_each(|handle| handle.update(|session| session.relocate(&parent.to_string_lossy())))?;
        Ok(Removed { unsaved: None })
    }
}
