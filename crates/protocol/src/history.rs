//! Finding sessions and messages, and moving among a session's branches.

use crate::{Attachment, ItemKind, Resolution, State, Undone};
use std::collections::BTreeMap;

wire! {
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct ListSessions {
        /// A workspace's id, or `ungrouped` for the sessions of folders that are no workspace. Absent means all.
        pub workspace: Option<String>,
        /// Words that must all be in the title, or in one prompt or answer. The last may be the start of a word, and
        /// those in double quotes are a phrase. Archived sessions are searched too.
        pub query: Option<String>,
        /// Absent means all that are neither archived nor in the trash.
        pub filter: Option<Filter>,
        /// The `next` of the page before.
        pub cursor: Option<String>,
        /// 50 unless given, and at most 1,000.
        pub limit: Option<u32>,
    }

    /// `waiting` takes in held sessions.
    #[derive(Copy, Eq)]
    pub enum Filter { Running, Waiting, Unread, Pinned, Archived, Trashed }

    pub struct SessionPage {
        pub sessions: Vec<SessionSummary>,
        pub next: Option<String>,
        pub total: u32,
        /// Files are still being read, or a host has yet to answer, so sessions and matches may be missing.
        pub indexing: bool,
    }

    pub struct SessionSummary {
        pub id: String,
        /// The id of its folder, which may be no workspace of the user's.
        pub workspace: String,
        pub title: String,
        pub cwd: String,
        /// Milliseconds since 1970.
        pub updated_at: u64,
        pub state: State,
        /// It began as a fork or a clone of another.
        pub forked: bool,
        #[serde(flatten)]
        pub marks: Marks,
        /// The newest message that matches the query. Null without a query, and when only the name matches.
        pub hit: Option<Hit>,
    }

    #[derive(Copy, Default)]
    pub struct Marks {
        pub pinned: bool,
        pub archived: bool,
        /// Set when a run ends. A client that shows the session clears it.
        pub unread: bool,
    }

    /// What is absent stays as it is.
    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct Mark {
        pub session: String,
        pub pinned: Option<bool>,
        pub archived: Option<bool>,
        pub unread: Option<bool>,
    }

    pub struct Hit {
        pub item: String,
        /// One line around the match, in pieces. The second, the fourth and so on are what matched.
        pub snippet: Vec<String>,
    }

    pub struct Find {
        pub session: String,
        /// Looked for as it is, but for case.
        pub query: String,
    }

    pub struct Hits {
        /// One for each matching item of the active branch, oldest first. At most the newest 1,000.
        pub hits: Vec<Hit>,
        /// There are older ones.
        pub more: bool,
    }

    #[ts(optional_fields)]
    pub struct ReadTree {
        pub session: String,
        /// The index of the first row. Absent means the rows around `around`.
        pub offset: Option<u32>,
        /// An item. Absent means the end of the active branch.
        pub around: Option<String>,
        /// 200 unless given, and at most 1,000.
        pub limit: Option<u32>,
    }

    /// Some rows of the tree. The active branch has depth 0. Any other is listed right after the row that it leaves,
    /// one level deeper, so every lane left of a row's own passes through that row.
    pub struct Tree {
        pub nodes: Vec<Node>,
        /// The index of the first of `nodes`.
        pub offset: u32,
        pub total: u32,
        /// The index of the row that `around` names.
        pub focus: u32,
    }

    /// A message: a prompt, one answer of the model with its calls, a command of the user's, or a summary.
    pub struct Node {
        /// Its items' ids are this, or start with this and a dot.
        pub id: String,
        /// `tool` for an answer that has only calls.
        pub kind: ItemKind,
        /// Its start, on one line.
        pub text: String,
        pub label: Option<String>,
        pub depth: u32,
        /// The first row of a branch that leaves the lane to its left.
        pub starts: bool,
        /// Nothing follows it in its lane.
        pub ends: bool,
    }

    /// A message's place among those that follow the same one.
    pub struct Siblings {
        /// Counts from 1, oldest first.
        pub index: u32,
        pub count: u32,
        /// For `session.move` with `tip`.
        pub previous: Option<String>,
        pub next: Option<String>,
    }

    #[ts(optional_fields)]
    pub struct Move {
        pub session: String,
        /// An item or a node, on any branch. The conversation goes on after its message.
        pub item: String,
        /// Go on to the newest end of a branch below it.
        pub tip: Option<bool>,
        /// Have Pi sum up what is left behind, which takes a model request.
        pub summarize: Option<bool>,
    }

    #[ts(optional_fields)]
    pub struct Rewind {
        pub session: String,
        /// A `user` item, on any branch.
        pub item: String,
        /// Take back what this session has changed since. False unless given.
        pub files: Option<bool>,
        /// True unless given.
        pub conversation: Option<bool>,
        /// Have Pi sum up what is left behind, which takes a model request.
        pub summarize: Option<bool>,
        /// Change nothing, and say what would change.
        pub preview: Option<bool>,
        /// By path, for the `conflicts` of an earlier try.
        pub resolve: Option<BTreeMap<String, Resolution>>,
    }

    /// A message that has left the conversation, for the composer.
    #[derive(Default)]
    pub struct Rewound {
        pub text: String,
        /// Its images, then its other files.
        pub attachments: Vec<Attachment>,
        #[serde(flatten)]
        pub undone: Undone,
    }

    pub struct SetLabel {
        pub session: String,
        pub item: String,
        /// Empty removes it.
        pub label: String,
    }

    #[ts(optional_fields)]
    pub struct Fork {
        pub session: String,
        /// The copy ends just before a `user` item, and just after any other. Absent means the whole active branch.
        pub item: Option<String>,
    }

    pub struct Forked {
        pub id: String,
        /// The text of the `user` item, for the composer.
        pub text: String,
        pub attachments: Vec<Attachment>,
    }

    pub struct Export { pub session: String, pub format: Format }

    /// `jsonl` is Pi's file with all branches. The others show the active one.
    #[derive(Copy, Eq)]
    pub enum Format { Jsonl, Html, Markdown }

    pub struct Import {
        pub workspace: String,
        /// The id of an uploaded session file.
        pub attachment: String,
    }

    pub struct Relocate {
        pub session: String,
        /// A folder. Absolute, or starting with `~`.
        pub path: String,
    }

    /// A file that `download.read` gives out, for 10 minutes after each chunk.
    pub struct Download {
        pub id: String,
        pub name: String,
        pub mime_type: String,
        pub size: u64,
    }

    pub struct ReadDownload { pub id: String, pub offset: u64 }

    pub struct Chunk {
        /// Base64.
        pub data: String,
        /// The next `offset`, or null after the last chunk.
        pub next: Option<u64>,
    }
}

impl ListSessions {
    pub fn page_size(&self) -> usize {
        self.limit.unwrap_or(50).clamp(1, 1000) as usize
    }
}
