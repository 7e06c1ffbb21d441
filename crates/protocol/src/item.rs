//! The rows of a transcript.

use crate::{BrowserAction, PageView, Siblings, Timing};

wire! {
    /// One row of a transcript. Its id is the same while it streams and when read from the file.
    #[ts(optional_fields)]
    pub struct Item {
        pub id: String,
        pub kind: ItemKind,
        /// Markdown for `assistant`, `thinking`, `custom` and `compaction`; the output for `tool` and
        /// `shell`; plain text otherwise.
        pub text: String,
        /// For `tool`, the tool's name. For `custom`, the extension's own type. For `notice`, one of
        /// `error`, `stopped`, `length` (the answer hit the output limit) and `interrupted` (Pi ended).
        /// For `compaction`, `branch` if it sums up an abandoned branch. For `shell`, `private` if the
        /// model does not see it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub name: Option<String>,
        /// Always there for `tool` and `shell`. Other kinds have `running` while they stream.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub status: Option<ItemStatus>,
        /// True for a `failed` call that is known not to have begun, since its run was stopped or its answer broke off.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub unrun: Option<bool>,
        /// What a `tool` or `shell` item was asked to do. Absent while the model still writes the call.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub call: Option<Call>,
        /// True when `text` or `call` was shortened; `item.read` returns them whole.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub truncated: Option<bool>,
        /// How many images `item.image` has for this item.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub images: Option<u32>,
        /// What a model request cost, on the last item that it produced.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub usage: Option<Usage>,
        /// The model that answered, beside `usage`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub model: Option<String>,
        /// When a `user` message was sent, in milliseconds since 1970.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub time: Option<u64>,
        /// How long a tool ran. Known only for calls that ran under Piazza.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub duration_ms: Option<u64>,
        /// The files that a command, or a tool of an extension, has changed. It comes a little after the result.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub changed: Option<Changed>,
        /// On the first item of a message in whose place other branches have another.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub siblings: Option<Siblings>,
        /// The calls that a `tool` has made, whose `text` is only their error, or its subagents. A subagent has its
        /// name, its task as the call's `input`, and always children of its own. `item.read` takes no child's id.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub children: Option<Vec<Item>>,
    }

    #[derive(Default)]
    pub struct Changed {
        /// Up to 100.
        pub paths: Vec<String>,
        /// How many there are.
        pub total: u32,
        /// What rounds do not keep. Folders end in `/`.
        pub left_out: Vec<String>,
    }

    #[derive(Copy, Eq)]
    pub enum ItemKind { User, Assistant, Thinking, Tool, Shell, Notice, Custom, Compaction }

    #[derive(Copy, Eq)]
    pub enum ItemStatus { Running, Done, Failed, Denied }

    /// A tool call, in terms that a client can draw. Paths in the workspace are relative to it.
    #[serde(tag = "type")]
    pub enum Call {
        /// `line` is the first line read.
        Read { path: String, line: u64 },
        Write { path: String, content: String },
        Edit { path: String, diff: Vec<DiffLine> },
        Shell { command: String },
        Grep { pattern: String, path: String },
        Find { pattern: String, path: String },
        List { path: String },
        /// A script that calls other tools.
        Script { code: String },
        /// A page or a picture for the user to see. `source` is HTML or SVG, and may hold scripts.
        Artifact { title: String, source: String },
        /// Marks one of the user's comments as acted on.
        Comment { id: String, reply: String },
        /// `subject` is the address, the element or the text. `view` comes with the result.
        Browse { action: BrowserAction, subject: String, view: Option<PageView> },
        Speak { text: String },
        /// Proposes a schedule.
        Schedule { prompt: String, timing: Timing },
        /// A tool that Piazza has no view for, with its input as indented JSON.
        Other { input: String },
    }

    pub struct DiffLine {
        pub change: Change,
        /// Null until the edit has been made, and for a gap.
        pub line: Option<u64>,
        pub text: String,
    }

    #[derive(Copy, Eq)]
    pub enum Change { Added, Removed, Same, Gap }

    /// Tokens, and their cost in US dollars.
    #[derive(Copy, Default)]
    pub struct Usage {
        pub input: u64,
        pub output: u64,
        pub cache_read: u64,
        pub cache_write: u64,
        pub cost: f64,
        /// The size of the last turn, never a sum. 0 after a compaction, until the next answer.
        pub context: u64,
    }
}

impl Item {
    pub fn new(id: impl Into<String>, kind: ItemKind, text: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            kind,
            text: text.into(),
            name: None,
            status: None,
            unrun: None,
            call: None,
            truncated: None,
            images: None,
            usage: None,
            model: None,
            time: None,
            duration_ms: None,
            changed: None,
            siblings: None,
            children: None,
        }
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// What a call is about: its path, pattern or command.
    pub fn subject(&self) -> &str {
        match &self.call {
            Some(
                Call::Read { path, .. } | Call::Write { path, .. } | Call::Edit { path, .. } | Call::List { path },
            ) => path,
            Some(Call::Grep { pattern, .. } | Call::Find { pattern, .. }) => pattern,
            Some(Call::Shell { command }) => command,
            Some(Call::Artifact { title: text, .. } | Call::Comment { reply: text, .. }) => text,
            Some(Call::Browse { subject: text, .. } | Call::Speak { text } | Call::Schedule { prompt: text, .. }) => {
                text
            }
            _ => "",
        }
    }

    /// A call on one line.
    pub fn heading(&self) -> String {
        let name = self.name.as_deref().filter(|_| self.kind == ItemKind::Tool).unwrap_or("!");
        format!("{name} {}", self.subject().lines().next().unwrap_or_default()).trim_end().into()
    }

    /// Why a call is not done, in a word or two.
    pub fn outcome(&self) -> Option<&'static str> {
        match self.status? {
            ItemStatus::Done => None,
            ItemStatus::Running => Some("running"),
            ItemStatus::Failed if self.unrun.is_some() => Some("not started"),
            ItemStatus::Failed => Some("failed"),
            ItemStatus::Denied => Some("denied"),
        }
    }

    pub fn is_running(&self) -> bool {
        self.status == Some(ItemStatus::Running)
    }
}

impl Usage {
    /// Adds the sums, and leaves `context` alone.
    pub fn add(&mut self, other: &Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.cost += other.cost;
    }
}
