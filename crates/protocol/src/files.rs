//! A workspace's files. A path is absolute, or relative to the workspace's `cwd`; replies use the relative form.

wire! {
    /// A folder whose files belong to a workspace.
    pub struct Root {
        /// `.` for the first.
        pub path: String,
        pub name: String,
        /// A folder of notes for the agent.
        pub memory: bool,
        pub writable: bool,
    }

    pub struct AtPath { pub workspace: String, pub path: String }

    pub struct Listing {
        /// Folders first, then by name. At most 10,000, and never `.git`.
        pub entries: Vec<Entry>,
        pub more: bool,
    }

    pub struct Entry { pub name: String, pub path: String, pub folder: bool }

    pub struct GitStatus {
        /// Of every root that is in a repository. A folder with nothing tracked in it is one entry, as is an ignored one.
        pub changes: Vec<GitChange>,
    }

    pub struct GitChange { pub path: String, pub mark: GitMark }

    #[derive(Copy, Eq)]
    pub enum GitMark { Modified, Added, Deleted, Untracked, Conflicted, Ignored }

    pub struct FileContent {
        /// With `\n` for each line end, and no byte order mark. Empty for `binary` and `large`.
        pub text: String,
        /// Changes with the content. `file.write` needs it.
        pub version: String,
        pub kind: ContentKind,
        pub size: u64,
        /// Going by its name.
        pub mime_type: String,
        /// Only `text` in a writable root is.
        pub editable: bool,
    }

    /// Text is UTF-8, or UTF-16 with a byte order mark. `invalid` is shown with replacement characters, and `large` is
    /// more than 4 MB.
    #[derive(Copy, Eq)]
    pub enum ContentKind { Text, Invalid, Binary, Large }

    #[ts(optional_fields)]
    pub struct WriteFile {
        pub workspace: String,
        pub path: String,
        pub text: String,
        /// As it was read. Absent or empty makes a new file.
        pub version: Option<String>,
    }

    pub struct Written { pub version: String }

    pub struct RenameFile { pub workspace: String, pub path: String, pub to: String }

    /// `file.restore` takes `id`, for 30 days.
    pub struct Trashed { pub id: String }

    pub struct RestoreFile { pub workspace: String, pub path: String, pub id: String }

    #[ts(optional_fields)]
    pub struct UploadFile {
        pub workspace: String,
        pub path: String,
        /// Base64.
        pub data: String,
        /// What the first chunk returned.
        pub id: Option<String>,
        /// Another chunk follows.
        pub more: Option<bool>,
    }

    #[ts(optional_fields)]
    pub struct EditFile { pub workspace: String, pub path: String, pub line: Option<u32> }

    pub struct Watch {
        pub workspace: String,
        /// The files and the folders that are shown. At most 1,000.
        pub paths: Vec<String>,
    }

    pub struct FilesChanged {
        pub workspace: String,
        /// As they were given. A folder changes with any entry in it. Empty when only the workspace's settings or
        /// git's index have changed.
        pub paths: Vec<String>,
    }

    #[ts(optional_fields)]
    pub struct Query {
        pub workspace: String,
        pub query: String,
        /// 50 unless given, and at most 1,000.
        pub limit: Option<u32>,
    }

    pub struct FoundPaths {
        /// The best first.
        pub paths: Vec<FoundPath>,
    }

    pub struct FoundPath {
        pub path: String,
        /// The path in pieces. The second, the fourth and so on are what matched.
        pub pieces: Vec<String>,
    }

    #[derive(Default)]
    #[ts(optional_fields)]
    pub struct SearchFiles {
        pub workspace: String,
        /// Looked for as it is, unless `regex`.
        pub query: String,
        pub regex: Option<bool>,
        pub ignore_case: Option<bool>,
        /// Which files to look in, as in an ignore file. `!` leaves out.
        pub glob: Option<String>,
    }

    pub struct Matches {
        pub matches: Vec<Match>,
        /// The search stopped at its limit, which for `file.search` is 2,000 lines.
        pub more: bool,
    }

    pub struct Match {
        pub path: String,
        pub line: u64,
        /// Some of the line, in pieces. The second, the fourth and so on are what matched.
        pub snippet: Vec<String>,
    }

    pub struct IndexStatus {
        pub state: IndexState,
        pub files: u32,
        /// Why it failed.
        pub problem: Option<String>,
    }

    /// `stale` means that files may have changed since. The next query brings it up to date.
    #[derive(Copy, Eq)]
    pub enum IndexState { Indexing, Ready, Stale, Failed }
}
