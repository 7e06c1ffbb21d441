//! A session as clients see it: a snapshot, and the patches that keep it current.

use crate::{Approval, Dialog, Error, ExtensionUi, Item, Marks, Safety, Usage};

wire! {
    /// `waiting` is for an approval or a dialog; `held` follows a failed or interrupted run.
    #[derive(Copy, Eq, Default)]
    pub enum State { #[default] Idle, Running, Waiting, Held }

    /// Everything about a session but its items and what extensions draw.
    #[derive(Default)]
    pub struct Status {
        /// Pi's name for the session, or the start of its first prompt. Empty for a new session.
        pub title: String,
        pub state: State,
        /// What a running session is doing, when it is not the model or a tool that works.
        pub activity: Option<Activity>,
        /// Why the session is held.
        pub problem: Option<Error>,
        /// Messages that are stored and have not reached the transcript yet, oldest first.
        pub queue: Vec<Queued>,
        pub approvals: Vec<Approval>,
        pub dialogs: Vec<Dialog>,
        pub usage: Usage,
        pub safety: Safety,
        /// The model that Pi runs; until Pi is started, the last one in the file.
        pub model: Option<ModelRef>,
        /// The thinking level that Pi runs, which may not be the one asked for.
        pub thinking: Option<String>,
        /// The size of the model's context in tokens, once a running Pi has reported it.
        pub context_window: Option<u64>,
        pub marks: Marks,
        /// The run is held once `usage.cost` has reached so many US dollars.
        pub spending_limit: Option<f64>,
        /// What the helper model thinks the user may say next. Only while the session is idle.
        pub suggestion: Option<String>,
        /// The session's folder is not there. `session.relocate` names another.
        pub folder_gone: bool,
        /// What is wrong with the file, in sentences. `session.fork` makes a repaired copy.
        pub damage: Vec<String>,
        /// The file has been moved to the trash or removed, and the session takes no more messages.
        pub deleted: bool,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum Activity {
        /// Pi is being installed or started.
        Starting,
        Compacting,
        /// Pi waits until `until` (milliseconds since 1970) before it asks the model again.
        Retrying { attempt: u64, max_attempts: u64, until: u64, error: String },
        /// Piazza waits until `until` before it takes up a run that ended blank, broke off or lost its Pi.
        Recovering { attempt: u64, max_attempts: u64, until: u64, error: String },
        /// Pi moves to another branch, and may be summing up the old one.
        Moving,
        /// Another `pi` is in the middle of a run in this session, and the queue waits for its end, or for
        /// `session.skip`.
        Elsewhere,
        Stopping,
    }

    pub struct Queued {
        pub id: String,
        pub text: String,
        pub mode: Mode,
        pub attachments: Vec<Attachment>,
        /// Pi has it or is about to, so it is past editing.
        pub sending: bool,
    }

    /// `steer` reaches the model after its present step; `followUp` waits until the run is over.
    #[derive(Copy, Eq, Default)]
    pub enum Mode { #[default] Steer, FollowUp }

    pub struct Attachment {
        pub id: String,
        pub name: String,
        /// Images go to the model. Of other files it is told the path.
        pub image: bool,
        pub size: u64,
    }

    #[derive(Eq, Hash)]
    pub struct ModelRef {
        pub provider: String,
        pub id: String,
    }

    pub struct Snapshot {
        pub id: String,
        pub workspace: String,
        pub cwd: String,
        /// The number of the last patch that this snapshot includes.
        pub seq: u64,
        /// Items of the active branch, oldest first.
        pub items: Vec<Item>,
        /// The `before` that reads the page before this one, or null at the start.
        pub earlier: Option<String>,
        /// The `after` that reads the page after this one, or null at the end.
        pub later: Option<String>,
        pub extension_ui: Box<ExtensionUi>,
        #[serde(flatten)]
        pub status: Status,
    }

    /// One change to a session. Numbers rise by one; a client that sees a gap subscribes again.
    pub struct Patch {
        pub session: String,
        pub seq: u64,
        #[serde(flatten)]
        pub edit: Edit,
    }

    // Nearly all are deltas, which the boxes keep small.
    #[serde(tag = "op")]
    pub enum Edit {
        /// Adds an item at the end.
        Add { item: Box<Item> },
        /// Replaces the item of the same id, if the client has loaded it.
        Replace { item: Box<Item> },
        /// Adds to an item's text, if the client has loaded it.
        Append { id: String, text: String },
        Remove { ids: Vec<String> },
        Status { status: Box<Status> },
        /// Replaces `extensionUi`.
        ExtensionUi { ui: Box<ExtensionUi> },
        /// A passing message, which no snapshot repeats.
        Notify { level: Level, text: String },
    }

    #[derive(Copy, Eq)]
    pub enum Level { Info, Warning, Error }

    /// What a session's Pi offers.
    pub struct Options {
        /// The models that have credentials. Empty when no provider is set up.
        pub models: Vec<Model>,
        pub commands: Vec<Command>,
        /// The names of the tools that Pi would offer the model.
        pub tools: Vec<String>,
    }

    pub struct Model {
        pub provider: String,
        pub id: String,
        pub name: String,
        pub context_window: u64,
        /// Whether it takes images.
        pub images: bool,
        /// The thinking levels that Pi reports for it, lowest first.
        pub levels: Vec<String>,
    }

    /// Runs when a prompt starts with `/` and its name.
    pub struct Command {
        pub name: String,
        pub description: String,
        pub source: CommandSource,
    }

    #[derive(Copy, Eq)]
    pub enum CommandSource { Extension, Prompt, Skill }
}

impl State {
    /// A run is on, even if it waits for the user.
    pub fn is_busy(self) -> bool {
        matches!(self, Self::Running | Self::Waiting)
    }
}

impl Snapshot {
    /// Takes the next patch. False, with nothing changed, if one is missing before it.
    #[must_use]
    pub fn apply(&mut self, Patch { seq, edit, .. }: Patch) -> bool {
        if seq != self.seq + 1 {
            return seq <= self.seq;
        }
        self.seq = seq;
        match edit {
            Edit::Add { item } => self.items.push(*item),
            Edit::Replace { item } => {
                if let Some(old) = self.item(&item.id) {
                    *old = *item;
                }
            }
            Edit::Append { id, text } => self.item(&id).into_iter().for_each(|item| item.text += &text),
            Edit::Remove { ids } => self.items.retain(|item| !ids.contains(&item.id)),
            Edit::Status { status } => self.status = *status,
            Edit::ExtensionUi { ui } => self.extension_ui = ui,
            Edit::Notify { .. } => {}
        }
        true
    }

    /// What changes is nearly always at the end.
    fn item(&mut self, id: &str) -> Option<&mut Item> {
        self.items.iter_mut().rfind(|item| item.id == id)
    }
}
