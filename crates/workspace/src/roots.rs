//! The folders of a workspace, and the one check that a path is in them.

use ignore::WalkBuilder;
use piazza_protocol::{Error, ErrorCode, Result, Root};
use soft_canonicalize::soft_canonicalize;
use std::path::{Component, Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Write,
    Read,
    /// It may be read, but is not shown, searched or watched.
    Hidden,
}

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    pub access: Access,
    /// Its name, if it is a memory folder.
    pub memory: Option<String>,
}

/// All paths are resolved.
#[derive(Clone)]
pub struct Roots {
    pub cwd: PathBuf,
    /// What `~` stands for.
    pub home: PathBuf,
    pub folders: Vec<Folder>,
    /// Left out even where a root holds them.
    pub credentials: Vec<PathBuf>,
}

fn outside(given: &str) -> Error {
    let error = ErrorCode::Forbidden.because(format!("{given} is outside the workspace"));
    error.hint("Add its folder as a root in the workspace's settings, and trust that.")
}

impl Roots {
    pub fn relative(&self, path: &Path) -> String {
        let relative = pathdiff::diff_paths(path, &self.cwd).filter(|it| *it != Path::new("")).unwrap_or(".".into());
        relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn shown(&self) -> impl Iterator<Item = &Folder> {
        self.folders.iter().filter(|folder| folder.access != Access::Hidden)
    }

    pub fn describe(&self) -> Vec<Root> {
        let root = |Folder { path, access, memory }: &Folder| Root {
            path: self.relative(path),
            name: memory
                .clone()
                .unwrap_or_else(|| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()),
            memory: memory.is_some(),
            writable: *access == Access::Write,
        };
        self.shown().map(root).collect()
    }

    fn is_credential(&self, path: &Path) -> bool {
        // Comparing bytes first is what keeps a walk of many files fast.
        let bytes = path.as_os_str().as_encoded_bytes();
        self.credentials.iter().any(|it| bytes.starts_with(it.as_os_str().as_encoded_bytes()) && path.starts_with(it))
    }

    /// The innermost folder decides.
    pub(crate) fn access(&self, path: &Path) -> Option<Access> {
        let holders = self.folders.iter().filter(|folder| path.starts_with(&folder.path) && !self.is_credential(path));
        holders.max_by_key(|folder| folder.path.as_os_str().len()).map(|folder| folder.access)
    }

    /// Going by its words alone, for a file that may be gone or have become a link. It is not checked.
    pub fn named(&self, given: &str) -> PathBuf {
        self.cwd.join(given).components().fold(PathBuf::new(), |mut path, part| {
            if part == Component::ParentDir {
                path.pop();
            } else {
                path.push(part);
            }
            path
        })
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.access(path).is_some()
    }

    /// With every link followed. It need not exist.
    pub fn readable(&self, given: &str) -> Result<PathBuf> {
        let path = soft_canonicalize(
            given.strip_prefix("~/").map_or_else(|| self.cwd.join(given), |rest| self.home.join(rest)),
        );
        let path =
            path.map_err(|cause| ErrorCode::Invalid.because(format!("{given:?} is not a usable path: {cause}")))?;
        self.access(&path).map(|_| path).ok_or_else(|| outside(given))
    }

    pub(crate) fn writable(&self, given: &str) -> Result<PathBuf> {
        self.readable(given).and_then(|path| self.require_writable(given, path))
    }

    /// A name in a folder, to be made, moved or removed. If it is a link, the link is meant.
    pub fn entry(&self, given: &str) -> Result<PathBuf> {
        let path = self.cwd.join(given);
        let entry = path.parent().and_then(|folder| Some(soft_canonicalize(folder).ok()?.join(path.file_name()?)));
        let entry = entry.ok_or_else(|| outside(given))?;
        if self
            .folders
            .iter()
            .map(|it| &it.path)
            .chain(&self.credentials)
            .any(|it| it.starts_with(&entry) && it.exists())
        {
            return Err(ErrorCode::Forbidden
                .because(format!("{given} is a root of the workspace, or holds one or a credential")));
        }
        self.require_writable(given, entry)
    }

    fn require_writable(&self, given: &str, path: PathBuf) -> Result<PathBuf> {
        match self.access(&path).ok_or_else(|| outside(given))? {
            Access::Write => Ok(path),
            _ => Err(ErrorCode::Forbidden
                .because(format!("{given} is in a read-only folder"))
                .hint("The workspace's settings can change that.")),
        }
    }

    /// Through every shown root, as ripgrep with `--hidden` goes.
    pub fn walk(&self) -> WalkBuilder {
        let roots = self.clone();
        // A root inside another has a walk of its own, since the outer one may ignore it.
        let mut others: Vec<_> = self.shown().map(|folder| &folder.path).filter(|path| **path != self.cwd).collect();
        others.sort();
        others.dedup();
        let mut walk = crate::search::walk(&self.cwd, &others, move |entry| {
            let is_root = entry.file_type().is_some_and(|it| it.is_dir())
                && roots.folders.iter().any(|it| it.path == entry.path());
            !is_root && !roots.is_credential(entry.path())
        });
        walk.require_git(false);
        walk
    }
}
