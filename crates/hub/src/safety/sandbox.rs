//! Turns a workspace into the places that the policy judges by, and a verdict into a command's sandbox.

use crate::workspaces::project::Project;
use crate::{Hub, private_folder, workspaces};
use piazza_exec::{Sandbox, Shell, platform};
use piazza_pi::{Folders, Source, real_path};
use piazza_policy::{Confinement, Places};
use piazza_workspace::Access;
use piazza_workspace::git::Repository;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// In the home folder.
const CREDENTIALS: [&str; 31] = [
    ".ssh",
    ".aws",
    ".gnupg",
    ".azure",
    ".kube",
    ".netrc",
    ".pgpass",
    ".pypirc",
    ".git-credentials",
    ".password-store",
    ".vault-token",
    ".docker/config.json",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".config/gcloud",
    ".config/gh",
    ".config/git/credentials",
    ".config/github-copilot",
    ".config/op",
    ".config/google-chrome",
    ".config/chromium",
    ".mozilla",
    ".local/share/keyrings",
    ".claude/.credentials.json",
    ".codex/auth.json",
    ".cache/huggingface/token",
    ".bash_history",
    ".zsh_history",
    "Library/Keychains",
    "/etc/shadow",
    "/etc/shadow-",
];
/// The endings of variables that hold credentials.
const CREDENTIAL_VARIABLES: [&str; 10] = [
    "API_KEY",
    "AUTH_TOKEN",
    "ACCESS_TOKEN",
    "SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "HF_TOKEN",
    "NPM_TOKEN",
];
/// Variables that move a tool's cache into the workspace's own, and its name there.
const CACHES: [(&str, &str); 7] = [
    ("XDG_CACHE_HOME", "xdg"),
    ("npm_config_cache", "npm"),
    ("YARN_CACHE_FOLDER", "yarn"),
    ("BUN_INSTALL_CACHE_DIR", "bun"),
    ("GOMODCACHE", "go-modules"),
    ("GRADLE_USER_HOME", "gradle"),
    ("CCACHE_DIR", "ccache"),
];
/// Programs that are kept in the user's cache folder. Commands find them there, and cannot change them.
const CACHED_PROGRAMS: [(&str, &str); 2] =
    [("PLAYWRIGHT_BROWSERS_PATH", "ms-playwright"), ("COREPACK_HOME", "node/corepack")];

fn resolved(path: PathBuf) -> PathBuf {
    real_path(&path).unwrap_or(path)
}

/// The same for a path below a resolved folder, in a fraction of the system calls unless it has a link in it.
fn resolved_below(folder: &Path, name: &str) -> PathBuf {
    let mut steps = Path::new(name).iter().scan(folder.to_owned(), |path, step| {
        path.push(step);
        path.symlink_metadata().ok()
    });
    if steps.any(|step| step.is_symlink()) { resolved(folder.join(name)) } else { folder.join(name) }
}

impl Hub {
    /// The workspace's temporary folder and its caches are in here.
    fn scratch(&self, project: &Project) -> PathBuf {
        self.config.data.join("sandbox").join(workspaces::id_of(&project.cwd))
    }

    pub(crate) fn places(&self, project: &Project, folders: &Folders) -> Places {
        let (home, data) = (resolved(folders.home().into()), &self.config.data);
        // npm needs this file, so it is hidden only if it must be.
        let npmrc = Some(home.join(".npmrc"))
            .filter(|it| fs::read_to_string(it).is_ok_and(|it| it.contains("_auth") || it.contains("_password")));
        let credentials = folders.credentials().into_iter().chain(npmrc).chain([private_folder(data)]).map(resolved);
        let roots: Vec<_> = project.folders_to(Access::Write).chain([self.scratch(project).join("tmp")]).collect();
        let runtimes = [self.config.source.clone(), self.source()].map(|source| match source {
            Source::Folder(path) | Source::Executable(path) => path,
        });
        let own = [data.join("settings.json"), folders.agent().into()]
            .into_iter()
            .chain(runtimes)
            .chain(project.file.clone());
        let protected = own.chain(project.folders_to(Access::Hidden)).map(resolved);
        Places {
            credentials: CREDENTIALS.iter().map(|name| resolved_below(&home, name)).chain(credentials).collect(),
            // A hidden root may be the home folder, with the workspace in it.
            protected: protected.filter(|path| !roots.iter().any(|root| root.starts_with(path))).collect(),
            read_only: project.folders_to(Access::Read).collect(),
            roots,
        }
    }

    /// Why this workspace's commands cannot run in the sandbox, if they cannot.
    pub(crate) fn lacks_sandbox(&self, project: &Project, folders: &Folders) -> Option<String> {
        if resolved(folders.home().into()).starts_with(resolved(project.cwd.clone())) {
            return Some("The workspace is the whole home folder, which commands may not write to unasked".into());
        }
        self.sandbox.get_or_init(platform::probe_sandbox).clone().err()
    }

    pub(crate) fn can_mount_read_only(&self) -> bool {
        self.sandbox.get() == Some(&Ok(true))
    }

    /// Gives a command its sandbox, and the environment that lets ordinary tools work in there.
    pub(crate) fn confine(&self, shell: &mut Shell, project: &Project, places: Places, home: &Path, may: &Confinement) {
        let (Places { roots, mut credentials, protected, read_only: memory }, home) = (places, resolved(home.into()));
        let mut writable = if may.scratch { give_caches(shell, &self.scratch(project), &home) } else { Vec::new() };
        let mut read_only = Vec::new();
        for root in roots.into_iter().filter(|root| may.roots && !home.starts_with(root)) {
            let repository = Repository::of(&root).filter(|it| !home.starts_with(&it.top) || it.top == root);
            if let Some(Repository { common, .. }) = repository.filter(|_| may.git) {
                // In a linked worktree, or a subfolder, it is outside the root.
                read_only.push(common.join("hooks"));
                writable.push(common);
            } else if !may.git {
                read_only.extend([root.join(".git"), root.join(".pi")]);
            }
            writable.push(root);
        }
        // Git must be able to check these out. If it changes them, they wait for trust.
        read_only.extend(protected.into_iter().filter(|path| !may.git || Some(path) != project.file.as_ref()));
        let is_enforced = !may.protected && self.can_mount_read_only();
        let is_exposed = |path: &PathBuf| {
            writable.iter().any(|it| path.starts_with(it)) && path.canonicalize().is_ok_and(|real| real == *path)
        };
        read_only.retain(|path| is_enforced && is_exposed(path));
        // No approval opens these.
        read_only.extend(
            memory
                .into_iter()
                .filter(|path| self.can_mount_read_only() && is_exposed(path) && !writable.contains(path)),
        );
        credentials.retain(|path| path.exists() && !may.credentials.iter().any(|allowed| allowed.starts_with(path)));
        shell.env.retain(|name, _| !CREDENTIAL_VARIABLES.iter().any(|ending| name.ends_with(ending)));
        shell.sandbox = Some(Sandbox { writable, read_only, hidden: credentials, network: may.network });
    }
}

/// Returns what must be writable for them. The download caches of cargo, npm and Maven are the user's own, so
/// that what is there already needs no network.
fn give_caches(shell: &mut Shell, scratch: &Path, home: &Path) -> Vec<PathBuf> {
    let (temporary, cache) = (scratch.join("tmp"), scratch.join("cache"));
    let place = |name: &str, usual: &str| resolved(shell.env.get(name).map_or(home.join(usual), PathBuf::from));
    let (cargo, npm, users) = (
        place("CARGO_HOME", ".cargo"),
        place("npm_config_cache", ".npm").join("_cacache"),
        place("XDG_CACHE_HOME", ".cache"),
    );
    let (maven, maven_options) = (home.join(".m2"), shell.env.get("MAVEN_OPTS").cloned().unwrap_or_default());
    let mut set = |name: &str, path: &Path| shell.env.insert(name.into(), path.display().to_string());
    let mut folders = vec![temporary.clone(), cache.clone()];
    let mut files = vec!["/dev/shm".into()];
    if cargo.is_dir() {
        folders.extend(["registry", "git"].map(|name| cargo.join(name)));
        files.extend([".package-cache", ".package-cache-mutate"].map(|name| cargo.join(name)));
        files[1..].iter().for_each(|lock: &PathBuf| drop(File::create_new(lock)));
    } else {
        set("CARGO_HOME", &cache.join("cargo"));
    }
    if maven.is_dir() {
        folders.push(maven.join("repository"));
    } else {
        set("MAVEN_OPTS", format!("-Dmaven.repo.local={} {maven_options}", cache.join("maven").display()).as_ref());
    }
    folders.iter().for_each(|folder| drop(fs::create_dir_all(folder)));
    // Commands can write to `cache`, so it is filled only while it is new.
    if npm.is_dir() && fs::read_dir(&cache).is_ok_and(|mut entries| entries.next().is_none()) {
        drop(fs::create_dir(cache.join("npm")).and_then(|()| platform::link_folder(&npm, &cache.join("npm/_cacache"))));
    }
    set("TMPDIR", &temporary);
    CACHES.iter().for_each(|(name, folder)| drop(set(name, &cache.join(folder))));
    for (name, folder) in CACHED_PROGRAMS.into_iter().filter(|(_, folder)| users.join(folder).is_dir()) {
        shell.env.entry(name.into()).or_insert(users.join(folder).display().to_string());
    }
    folders.into_iter().chain(files).chain([npm]).map(resolved).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_to_a_credential_follows_links_too() {
        let folder = tempfile::tempdir().unwrap();
        let home = resolved(folder.path().into());
        fs::create_dir_all(home.join("dotfiles/gh")).unwrap();
        platform::link_folder(&home.join("dotfiles"), &home.join(".config")).unwrap();
        for name in [".config/gh", ".config/missing", "dotfiles/gh", ".missing/too", "/etc/shadow"] {
            assert_eq!(resolved_below(&home, name), resolved(home.join(name)));
        }
    }
}
