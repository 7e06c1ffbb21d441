//! What belongs to no one session.

use crate::{
    Claim, EffectKind, Error, FirstRun, Host, McpServer, Memory, Mode, NoticeKind, Permissions, Preset, Root,
    SessionSummary, VoiceSwitches, Worktree,
};
use std::collections::BTreeMap;

wire! {
    #[derive(Default)]
    pub struct HubStatus {
        pub runtime: RuntimeStatus,
        /// The sessions with a message that the hub has open. They are fresher than a `session.list`.
        pub sessions: Vec<SessionSummary>,
        /// Changes whenever `session.list`, `workspace.list` or `worktree.list` may give something new.
        pub revision: u64,
        /// Likewise for `comment.list`, `terminal.list`, `index.status`, `round.list` and `schedule.list`.
        pub workspace_revision: u64,
        /// Likewise for Pi's providers, models, settings and resources.
        pub setup_revision: u64,
        /// How many session files have been read, while there are many to read.
        pub indexing: Option<Progress>,
        /// What has gone wrong with Piazza's own storage, and what was done about it.
        pub problems: Vec<Error>,
        pub hosts: Vec<Host>,
    }

    #[derive(Copy)]
    pub struct Progress { pub done: u32, pub total: u32 }

    /// Whether Pi is there to be started.
    #[derive(Default)]
    #[serde(tag = "type")]
    pub enum RuntimeStatus {
        #[default]
        Ready,
        /// `done` of `total` packages have been fetched.
        Installing { done: u32, total: u32 },
        /// `runtime.install` tries again.
        Failed { problem: Error },
    }

    pub struct Versions {
        pub piazza: String,
        /// Null until Pi is installed.
        pub pi: Option<String>,
        /// The JavaScript runtime that runs Pi, such as `bun 1.5.0`. Null when that is not known.
        pub runtime: Option<String>,
        /// `PIAZZA_PI`, which outranks the setting `pi`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub forced_pi: Option<String>,
    }

    pub struct Workspace {
        pub id: String,
        pub name: String,
        pub cwd: String,
        /// The workspace file, if there is one.
        pub file: Option<String>,
        /// Those in force that are not hidden: `cwd`, the further roots, then the memory folders.
        pub roots: Vec<Root>,
        /// Whether there are no `claims`.
        pub trusted: bool,
        /// Whether the user has trusted anything here, so that there is trust to take back.
        pub granted: bool,
        /// What waits for the user's trust, and has no effect until then.
        pub claims: Vec<Claim>,
        /// Names the present claims, for `workspace.trust`.
        pub version: String,
        /// Those in force.
        pub permissions: Permissions,
        pub voice: VoiceSwitches,
        pub warnings: Vec<String>,
        /// If Piazza has made it for a session. Then it is not in `workspace.list`, and its sessions are listed with its
        /// parent's too.
        pub worktree: Option<Worktree>,
    }

    pub struct Workspaces {
        /// The most recently used first.
        pub workspaces: Vec<Workspace>,
    }

    pub struct Folders {
        /// The absolute path of the folder that was listed.
        pub path: String,
        pub parent: Option<String>,
        pub home: String,
        /// Its subfolders by name, hidden ones included.
        pub folders: Vec<Folder>,
        /// The absolute paths of the workspace files in it.
        pub workspace_files: Vec<String>,
    }

    pub struct Folder {
        pub name: String,
        pub path: String,
        pub repository: bool,
    }

    /// The contents of `settings.json` in the data folder.
    #[serde(default)]
    pub struct Settings {
        /// What Enter does in the web app while a run is on.
        pub enter: Mode,
        /// The preset of new sessions.
        pub preset: Preset,
        /// The `pi` executable to run: absolute, starting with `~`, or a name on the `PATH`. Empty means the pinned one.
        pub pi: String,
        /// While it is `pending`, the web app leads a user who has no provider through setting one up.
        pub first_run: FirstRun,
        /// How long an idle Pi process or browser page is kept.
        pub idle_minutes: f64,
        /// How many idle Pi processes are kept, besides the spare.
        pub max_idle: u32,
        /// How long a compaction or a branch summary may take.
        pub compaction_minutes: f64,
        /// How much the rounds of one folder may take. Past that, the older half is pruned.
        pub rounds_megabytes: f64,
        /// `provider/id` of a cheap model for titles, suggested prompts and commit messages. Empty for none.
        pub helper_model: String,
        /// Whether it suggests a next prompt after each run.
        pub suggest_prompts: bool,
        /// `provider/id` of the model that makes images. Empty for the first that has credentials.
        pub image_model: String,
        /// A URL that notices are posted to as plain text, with the headers that ntfy reads. Empty for none.
        pub webhook: String,
        pub webhook_on: Vec<NoticeKind>,
        /// The address that `update.check` reads. Empty for the one that the build was given, if any.
        pub update_feed: String,
        /// The effects of tools that are not built into Pi, by name. Paths are taken from the input `path`, and
        /// commands from `command`.
        pub tool_effects: BTreeMap<String, Vec<EffectKind>>,
        /// More skills, for every workspace. Absolute, or starting with `~`.
        pub skill_paths: Vec<String>,
        /// Folders of long-lived notes, for every workspace. Absolute, or starting with `~`.
        pub memory: BTreeMap<String, Memory>,
        /// MCP servers, for every workspace.
        pub mcp: BTreeMap<String, McpServer>,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enter: Mode::default(),
            preset: Preset::default(),
            pi: String::new(),
            first_run: FirstRun::default(),
            idle_minutes: 10.0,
            max_idle: 3,
            compaction_minutes: 10.0,
            rounds_megabytes: 1024.0,
            helper_model: String::new(),
            suggest_prompts: true,
            image_model: String::new(),
            webhook: String::new(),
            webhook_on: vec![NoticeKind::Finished, NoticeKind::Waiting, NoticeKind::Failed],
            update_feed: String::new(),
            tool_effects: BTreeMap::new(),
            skill_paths: Vec::new(),
            memory: BTreeMap::new(),
            mcp: BTreeMap::new(),
        }
    }
}
