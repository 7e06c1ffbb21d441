use super::{at_length, done};
use crate::Caller;
use crate::rounds::{Coverage, Terms};
use crate::workspaces::comments::review_message;
use crate::workspaces::diffs::repositories;
use piazza_protocol::*;
use piazza_workspace::git::Between;
use tokio::task::block_in_place;

impl Caller {
    async fn coverage(&self, workspace: &str) -> Result<Coverage> {
        self.hub.coverage_of(&self.hub.workspace_folder(workspace)?).await
    }
}

/// For work that must not stop halfway when its caller leaves.
async fn to_the_end<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    tokio::spawn(work).await.context("Could not finish")?
}

impl ChangeMethods for Caller {
    async fn round_list(&self, params: ListRounds) -> Result<Rounds> {
        let coverage = self.coverage(&params.workspace).await?;
        at_length(move || coverage.list(params)).await
    }

    async fn round_undo(&self, UndoRound { workspace, round, preview, resolve }: UndoRound) -> Result<Undone> {
        self.hub.undo_round(&self.hub.present_folder(&workspace)?, &round, Terms { preview, resolve }).await
    }

    async fn round_prune(&self, PruneRounds { workspace, keep }: PruneRounds) -> Result<Empty> {
        for track in self.coverage(&workspace).await?.tracks {
            track.run(move |recorder, _| recorder.prune(keep as usize)).await?;
        }
        self.hub.revise_workspaces();
        Ok(Empty {})
    }

    async fn diff_list(&self, ListDiff { workspace, source }: ListDiff) -> Result<Diff> {
        let (hub, coverage) = (self.hub.clone(), self.coverage(&workspace).await?);
        at_length(move || {
            let working = |between| hub.working_diff(&coverage.roots, &between);
            match source {
                DiffSource::Session { session } => coverage.session_diff(&session),
                DiffSource::Working => working(Between::CommitAndDisk(None)),
                DiffSource::Staged => working(Between::CommitAndIndex),
                DiffSource::Unstaged => working(Between::IndexAndDisk),
                DiffSource::Worktree => {
                    hub.working_diff(&coverage.roots, &Between::CommitAndDisk(Some(&hub.worktree(&workspace)?.base)))
                }
            }
        })
        .await
    }

    async fn diff_read(&self, params: ReadDiff) -> Result<FileDiff> {
        let (hub, coverage) = (self.hub.clone(), self.coverage(&params.workspace).await?);
        at_length(move || hub.read_diff(&coverage, params)).await
    }

    async fn diff_download(&self, params: DownloadSide) -> Result<Download> {
        let (hub, coverage) = (self.hub.clone(), self.coverage(&params.workspace).await?);
        at_length(move || hub.download_side(&coverage, &params.path, &params.side)).await
    }

    async fn diff_revert(&self, params: Revert) -> Result<Undone> {
        self.hub.revert_file(self.coverage(&params.workspace).await?, params).await
    }

    async fn review_send(&self, params: SendReview) -> Result<Empty> {
        let (text, handle) = (review_message(&params)?, self.hub.session(&params.session)?);
        handle.update(|session| session.enqueue(text, Mode::Steer, Vec::new(), params.key)).map(done)
    }

    async fn git_list(&self, params: InWorkspace) -> Result<GitRepositories> {
        block_in_place(|| {
            let (roots, env, mut tops) = (self.hub.roots(&params.workspace)?, self.hub.env(), Vec::new());
            let mut all = repositories(&roots);
            all.retain(|(_, it)| (!tops.contains(&it.top), tops.push(it.top.clone())).0);
            let described = all.iter().map(|(root, it)| GitRepository {
                root: roots.relative(root),
                branch: it.branch(&env),
                merging: it.is_merging(),
            });
            Ok(GitRepositories { repositories: described.collect() })
        })
    }

    async fn git_stage(&self, AtPaths { workspace, paths }: AtPaths) -> Result<Empty> {
        self.hub.change_index(&self.hub.roots(&workspace)?, &["add", "--all"], &paths).await.map(done)
    }

    async fn git_unstage(&self, AtPaths { workspace, paths }: AtPaths) -> Result<Empty> {
        self.hub.change_index(&self.hub.roots(&workspace)?, &["reset", "--quiet"], &paths).await.map(done)
    }

    async fn git_commit(&self, Commit { workspace, root, message }: Commit) -> Result<Committed> {
        let roots = self.hub.roots(&workspace)?;
        self.hub.commit(&roots.cwd, &roots.readable(root.as_deref().unwrap_or("."))?, &message).await
    }

    async fn worktree_create(&self, params: CreateWorktrees) -> Result<Worktrees> {
        let hub = self.hub.clone();
        Ok(Worktrees { worktrees: to_the_end(async move { hub.create_worktrees(params).await }).await? })
    }

    async fn worktree_list(&self, MaybeInWorkspace { workspace }: MaybeInWorkspace) -> Result<Worktrees> {
        let all = self.hub.worktrees()?.into_iter().map(|stored| stored.about);
        Ok(Worktrees { worktrees: all.filter(|it| workspace.as_ref().is_none_or(|id| *id == it.parent)).collect() })
    }

    async fn worktree_status(&self, params: InWorkspace) -> Result<WorktreeStatus> {
        block_in_place(|| self.hub.worktree_status(&params.workspace))
    }

    async fn worktree_merge(&self, MergeWorktree { workspace, message }: MergeWorktree) -> Result<Merged> {
        let hub = self.hub.clone();
        to_the_end(async move { hub.merge_worktree(&workspace, message).await }).await
    }

    async fn worktree_remove(&self, RemoveWorktree { workspace, confirm }: RemoveWorktree) -> Result<Removed> {
        let hub = self.hub.clone();
        to_the_end(async move { hub.remove_worktree(&workspace, confirm.as_deref()).await }).await
    }
}
