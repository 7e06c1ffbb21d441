//! What has changed in a workspace's files, by whom, and how it is taken back.

use std::collections::BTreeMap;

wire! {
    /// One step of a workspace's history. It is one commit for each repository or folder that it has changed.
    pub struct Round {
        /// It stays the same when older rounds are pruned, which `commit` does not.
        pub id: String,
        pub commit: String,
        pub kind: RoundKind,
        /// For `agent`, the prompt on one line.
        pub title: String,
        /// Milliseconds since 1970.
        pub time: u64,
        /// Whose work it is, or whose work a `rewind` took back.
        pub session: Option<String>,
        /// The `user` item that an `agent` round answers, or that a `rewind` went back to.
        pub item: Option<String>,
        pub outcome: Option<RoundOutcome>,
        /// Empty for a `baseline`.
        pub files: Vec<FileChange>,
        /// What has changed too, but is not kept: ignored files and folders, `.env` files and large files.
        pub left_out: Vec<String>,
        /// Files that another session may have changed at the same time. Not all of them are in `files`.
        pub shared: Vec<String>,
        /// The ids of the rounds that a `rewind` has taken back.
        pub undoes: Vec<String>,
        /// A later round has taken it back, and that one still holds.
        pub undone: bool,
    }

    /// `baseline` is a folder as it was first seen, and `user` is what changed outside any tool call.
    #[derive(Copy, Eq)]
    pub enum RoundKind { Baseline, User, Agent, Rewind }

    #[derive(Copy, Eq)]
    pub enum RoundOutcome { Finished, Stopped, Failed, Interrupted }

    /// `repository` is the workspace's own, where it has one. `private` is Piazza's data folder.
    #[derive(Copy, Eq, Default)]
    pub enum RoundsPlace { #[default] Repository, Private, Off }

    pub struct FileChange {
        pub path: String,
        /// Its earlier path, if it was renamed.
        pub from: Option<String>,
        /// Lines. Both are 0 for a binary file.
        pub added: u32,
        pub removed: u32,
        pub binary: bool,
        /// Null if the file is new.
        pub before: Option<Side>,
        /// Null if the file was deleted.
        pub after: Option<Side>,
    }

    /// A file as it was at some time.
    pub struct Side {
        /// Names its content, for the `diff` methods.
        pub version: String,
        pub mode: FileMode,
    }

    #[derive(Copy, Eq, Hash)]
    pub enum FileMode { Plain, Executable, Link }

    #[ts(optional_fields)]
    pub struct ListRounds {
        pub workspace: String,
        /// Only this session's.
        pub session: Option<String>,
        /// The `earlier` of another page.
        pub before: Option<String>,
        /// 200 unless given.
        pub limit: Option<u32>,
    }

    pub struct Rounds {
        /// Newest first.
        pub rounds: Vec<Round>,
        pub earlier: Option<String>,
        /// Why a root has no rounds, in sentences.
        pub notes: Vec<String>,
    }

    /// What to do with a file that cannot be taken back cleanly. `keep` leaves all of it as it is. `revert` takes it
    /// back all the same: where lines collide the older ones win, and other edits stay.
    #[derive(Copy, Eq)]
    pub enum Resolution { Keep, Revert }

    #[ts(optional_fields)]
    pub struct UndoRound {
        pub workspace: String,
        /// Undoing a `rewind` is a redo.
        pub round: String,
        /// Change nothing, and say what would change.
        pub preview: Option<bool>,
        /// By path, for the `conflicts` of an earlier try.
        pub resolve: Option<BTreeMap<String, Resolution>>,
    }

    #[derive(Default)]
    pub struct Undone {
        /// The files that were edited in the same lines since, or are shared with another session. With any,
        /// nothing has changed.
        pub conflicts: Vec<String>,
        /// What has changed, or would. A conflict is shown as `revert` would leave it.
        pub files: Vec<FileChange>,
        /// What the rounds have changed too, and cannot be taken back.
        pub uncovered: Vec<String>,
        /// The new round, if there is one. `round.undo` of it is the redo.
        pub round: Option<String>,
    }

    pub struct PruneRounds {
        pub workspace: String,
        /// How many of the newest rounds stay.
        pub keep: u32,
    }

    #[serde(tag = "type")]
    pub enum DiffSource {
        /// All that a session has changed, and that has not been taken back.
        Session { session: String },
        /// From the last commit to the files on disk.
        Working,
        /// From the last commit to git's index.
        Staged,
        /// From git's index to the files on disk, with the untracked ones.
        Unstaged,
        /// For a worktree: from where it branched off to the files on disk.
        Worktree,
    }

    pub struct ListDiff { pub workspace: String, pub source: DiffSource }

    pub struct Diff {
        pub files: Vec<FileChange>,
        /// Those of them that another session may have changed too.
        pub shared: Vec<String>,
        /// There are more than the 5,000 in `files`.
        pub more: bool,
    }

    /// The sides are those of a `FileChange`.
    #[ts(optional_fields)]
    pub struct ReadDiff {
        pub workspace: String,
        pub path: String,
        pub before: Option<Side>,
        pub after: Option<Side>,
    }

    pub struct FileDiff {
        /// The whole texts, in lines without their ends, for context and highlighting. Empty unless `text`.
        pub before: Vec<String>,
        pub after: Vec<String>,
        /// In order, and without context. The lines between them are the same on both sides.
        pub hunks: Vec<Hunk>,
        /// False if a side is binary or larger than 4 MB.
        pub text: bool,
        /// In bytes.
        pub size_before: u64,
        pub size_after: u64,
    }

    /// So many lines from `before` on have become so many from `after` on. Lines count from 1.
    #[derive(Copy)]
    pub struct Hunk { pub before: u32, pub removed: u32, pub after: u32, pub added: u32 }

    pub struct DownloadSide { pub workspace: String, pub path: String, pub side: Side }

    #[ts(optional_fields)]
    pub struct Revert {
        pub workspace: String,
        /// As it was listed.
        pub file: FileChange,
        /// Only this one of its `hunks`, from 0.
        pub hunk: Option<u32>,
        pub preview: Option<bool>,
        pub resolve: Option<BTreeMap<String, Resolution>>,
    }

    pub struct SendReview {
        pub session: String,
        /// What is said of the whole. It may be empty.
        pub text: String,
        pub comments: Vec<ReviewComment>,
        /// A repeated key is accepted once.
        #[ts(optional)]
        pub key: Option<String>,
    }

    pub struct ReviewComment {
        pub path: String,
        /// Where `quote` starts.
        pub line: u32,
        pub quote: String,
        /// The lines are from the old side of the diff.
        pub removed: bool,
        pub text: String,
    }
}
