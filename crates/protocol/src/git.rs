//! Staging and committing, on the user's click.

wire! {
    pub struct AtPaths {
        pub workspace: String,
        /// For a renamed file, give both.
        pub paths: Vec<String>,
    }

    pub struct GitRepositories {
        /// Those that the writable roots are in, that of `cwd` first.
        pub repositories: Vec<GitRepository>,
    }

    pub struct GitRepository {
        /// The first root that is in it.
        pub root: String,
        /// Null if HEAD is detached.
        pub branch: Option<String>,
        /// A merge is in progress.
        pub merging: bool,
    }

    #[ts(optional_fields)]
    pub struct Commit {
        pub workspace: String,
        /// A root in the repository. `cwd` unless given.
        pub root: Option<String>,
        pub message: String,
    }

    pub struct Committed {
        pub commit: String,
        /// What git and its hooks have printed.
        pub output: String,
    }
}
