//! Walks a home as git would, and says which files rounds cover. Submodules and nested clones are walked too.

use super::{Scope, Store};
use crate::git::{self, Repository};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use parking_lot::Mutex;
use piazza_exec::platform;
use piazza_protocol::{ErrorCode, FileMode, Result};
use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::{self, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::SystemTime;

const MAX_UNTRACKED_BYTES: u64 = 1 << 20;
pub const MAX_BYTES: u64 = 32 << 20;
const MAX_FILES: usize = 300_000;
/// How much of an ignored folder is looked at, to tell whether it has changed.
const GLANCE: usize = 200;

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub struct File {
    pub name: String,
    pub mode: FileMode,
    /// Differs after any change.
    pub stamp: u64,
    pub changed: SystemTime,
    /// Unlike `changed`, a move leaves it.
    pub written: SystemTime,
    pub bits: u32,
}

#[derive(Default)]
pub struct Found {
    /// Only those that are not known as they are.
    pub files: Vec<File>,
    known: usize,
    /// With their stamps. Folders end in `/`.
    pub left_out: Vec<(String, u64)>,
    /// What git does not have already.
    pub untracked_bytes: u64,
    folders: Vec<Folder>,
}

/// Asked of each file that rounds cover, by several threads: its name, its stamp and its permission bits.
pub type IsKnown<'a> = &'a (dyn Fn(&str, u64, u32) -> bool + Sync);

/// What a repository's index and settings say.
#[derive(Default)]
struct Index {
    stamp: Option<u64>,
    /// The hashes of the names of its files and their folders.
    tracked: HashSet<u64>,
    excludes: Vec<PathBuf>,
}

/// The ignore files of one folder, read when they are first needed.
struct Rules {
    above: Option<Arc<Rules>>,
    /// Where the folder's name ends in those below it.
    depth: usize,
    files: Vec<PathBuf>,
    matcher: OnceLock<Gitignore>,
}

impl Rules {
    fn of(above: Option<Arc<Self>>, depth: usize, files: Vec<PathBuf>) -> Option<Arc<Self>> {
        Some(Arc::new(Self { above, depth, files, matcher: OnceLock::new() }))
    }

    fn ignore(&self, name: &str, is_folder: bool) -> bool {
        let read = || {
            let mut builder = GitignoreBuilder::new(".");
            let is_fit =
                |file: &&PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_UNTRACKED_BYTES);
            for bytes in self.files.iter().filter(is_fit).flat_map(fs::read) {
                encoding_rs::UTF_8.decode(&bytes).0.lines().for_each(|line| drop(builder.add_line(None, line)));
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        };
        match self.matcher.get_or_init(read).matched(&name[self.depth..], is_folder) {
            ignore::Match::None => self.above.as_ref().is_some_and(|above| above.ignore(name, is_folder)),
            found => found.is_ignore(),
        }
    }
}

#[derive(Clone, Default)]
struct Folder {
    path: PathBuf,
    /// Empty, or with a `/` at its end.
    name: String,
    rules: Option<Arc<Rules>>,
    index: Arc<Index>,
    /// Where the repository's name ends in those below it.
    index_depth: usize,
    is_ignored: bool,
}

impl Folder {
    fn read_rules(&mut self, has_file: bool) {
        if has_file {
            self.rules = Rules::of(self.rules.take(), self.name.len(), vec![self.path.join(".gitignore")]);
        }
    }

    fn tracks(&self, name: &str) -> bool {
        self.index.tracked.contains(&hash(&name[self.index_depth..]))
    }

    fn ignores(&self, name: &str, is_folder: bool) -> bool {
        self.is_ignored || self.rules.as_ref().is_some_and(|rules| rules.ignore(name, is_folder))
    }

    fn child(&self, own: &str) -> Self {
        let name = format!("{}{own}", self.name);
        Self { path: self.path.join(own), is_ignored: self.ignores(&name, true), name: name + "/", ..self.clone() }
    }

    fn judge(&self, name: &str, about: &Metadata, is_known: IsKnown, found: &mut Found) {
        let (own, (stamp, changed)) = (&name[self.name.len()..], platform::stamp(about));
        let (stamp, is_tracked) = (hash(stamp), self.tracks(name));
        let is_fit = || about.len() <= MAX_UNTRACKED_BYTES && !own.starts_with(".env") && !self.ignores(name, false);
        let is_plain = about.is_file() || about.is_symlink();
        if !(is_plain && about.len() <= MAX_BYTES && (is_tracked || is_fit())) {
            return found.left_out.push((name.into(), stamp));
        }
        found.untracked_bytes += if is_tracked { 0 } else { about.len() };
        let bits = platform::permission_bits(about);
        if is_known(name, stamp, bits) {
            found.known += 1;
        } else {
            let written = about.modified().unwrap_or(changed);
            found.files.push(File { name: name.into(), mode: git::mode_of(about), stamp, changed, written, bits });
        }
    }
}

/// Whether a repository's ignore files leave a folder out.
pub fn is_ignored(top: &Path, folder: &Path) -> bool {
    let rules = Rules::of(None, 0, vec![top.join(".git/info/exclude")]);
    let below = folder.strip_prefix(top).into_iter().flatten().map(|name| name.to_string_lossy());
    let enter = |mut folder: Folder, name: std::borrow::Cow<str>| {
        folder.read_rules(true);
        folder.child(&name)
    };
    below.fold(Folder { path: top.into(), rules, ..Folder::default() }, enter).is_ignored
}

/// A stamp for the first few entries of a folder.
fn glance(folder: &Path) -> u64 {
    let (mut folders, mut stamps) = (VecDeque::from([folder.to_owned()]), Vec::new());
    while let Some(folder) = folders.pop_front().filter(|_| stamps.len() < GLANCE) {
        stamps.extend(folder.symlink_metadata().map(|it| platform::stamp(&it).0));
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(GLANCE - stamps.len()) {
            let Ok(about) = entry.metadata() else { continue };
            stamps.push(platform::stamp(&about).0);
            folders.extend(about.is_dir().then(|| entry.path()));
        }
    }
    hash(stamps)
}

#[derive(Default)]
pub struct Scanner(Mutex<HashMap<PathBuf, Arc<Index>>>);

impl Scanner {
    fn index(&self, store: &Store, top: &Path) -> Arc<Index> {
        let repository = Repository::of(top).filter(|it| it.top == top);
        let stamp = repository.as_ref().and_then(|it| it.own.join("index").metadata().ok());
        let stamp = stamp.map(|it| hash(platform::stamp(&it).0));
        if let Some(known) = self.0.lock().get(top).filter(|known| known.stamp == stamp) {
            return known.clone();
        }
        let ask = |arguments: &[&str]| git::text(git::command(top, &store.env).args(git::NO_HOOKS).args(arguments));
        let names = stamp.and_then(|_| ask(&["ls-files", "-z"]).ok()).unwrap_or_default();
        let tracked =
            names.split('\0').flat_map(|name| name.match_indices('/').map(|(at, _)| &name[..at]).chain([name]));
        let usual = |name: &str, below: &str| store.env.get(name).map(|folder| Path::new(folder).join(below));
        let users = ask(&["config", "--path", "core.excludesFile"]).ok().map(|it| top.join(it.trim_end()));
        let users =
            users.or_else(|| usual("XDG_CONFIG_HOME", "git/ignore")).or_else(|| usual("HOME", ".config/git/ignore"));
        let excludes = users.into_iter().chain(repository.map(|it| it.common.join("info/exclude"))).collect();
        let index = Arc::new(Index { stamp, tracked: tracked.map(hash).collect(), excludes });
        self.0.lock().insert(top.into(), index.clone());
        index
    }

    /// Takes in what a folder says of those below it.
    fn enter(&self, store: &Store, folder: &mut Folder, has: impl Fn(&str) -> bool) {
        if folder.name.is_empty() || has(".git") {
            (folder.index, folder.index_depth) = (self.index(store, &folder.path), folder.name.len());
            folder.rules = Rules::of(None, folder.name.len(), folder.index.excludes.clone());
            // A submodule may lie in an ignored folder.
            folder.is_ignored &= folder.index.tracked.is_empty();
        }
        folder.read_rules(has(".gitignore"));
    }

    /// A folder that has not been entered yet. None if it is not there, or is behind a link.
    fn reach(&self, store: &Store, path: &Path) -> Option<Folder> {
        let mut folder = Folder { path: store.home.top.clone(), ..Folder::default() };
        for name in path.strip_prefix(&store.home.top).ok()? {
            self.enter_unlisted(store, &mut folder);
            folder = folder.child(name.to_str().filter(|name| !name.eq_ignore_ascii_case(".git"))?);
            folder.path.symlink_metadata().ok().filter(Metadata::is_dir)?;
        }
        Some(folder)
    }

    fn enter_unlisted(&self, store: &Store, folder: &mut Folder) {
        let path = folder.path.clone();
        self.enter(store, folder, |name| path.join(name).symlink_metadata().is_ok());
    }

    pub fn one(&self, store: &Store, path: &Path) -> Found {
        let mut found = Found::default();
        if let Some(mut folder) = path.parent().and_then(|parent| self.reach(store, parent))
            && let Some(own) = path.file_name().and_then(|it| it.to_str()).filter(|it| !it.eq_ignore_ascii_case(".git"))
            && let Some(about) = path.symlink_metadata().ok().filter(|about| !about.is_dir())
        {
            self.enter_unlisted(store, &mut folder);
            folder.judge(&[&folder.name, own].concat(), &about, &|_, _, _| false, &mut found);
        }
        found
    }

    pub fn all(&self, store: &Store, scope: &Scope, is_known: IsKnown) -> Result<Found> {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, |it| it.get().min(8)));
        let mut all = Found::default();
        all.folders.extend(scope.roots.iter().filter_map(|root| self.reach(store, root)));
        let borders: Vec<_> = scope.roots.iter().chain(&scope.skip).filter_map(|it| store.home.name_of(it)).collect();
        while !all.folders.is_empty() {
            let helpers = (all.folders.len() / 8).min(*CORES - 1);
            let level = Mutex::new(std::mem::take(&mut all.folders));
            let work = || {
                let mut found = Found::default();
                std::iter::from_fn(|| level.lock().pop())
                    .for_each(|it| self.list(store, it, &borders, is_known, &mut found));
                found
            };
            let parts: Vec<_> = thread::scope(|threads| {
                let helpers: Vec<_> = (0..helpers).map(|_| threads.spawn(work)).collect();
                [work()].into_iter().chain(helpers.into_iter().map(|it| it.join().expect("listed"))).collect()
            });
            for Found { files, known, left_out, untracked_bytes, folders } in parts {
                all.files.extend(files);
                all.known += known;
                all.left_out.extend(left_out);
                all.folders.extend(folders);
                all.untracked_bytes += untracked_bytes;
            }
            if all.known + all.files.len() + all.folders.len() > MAX_FILES {
                let error = ErrorCode::TooLarge.because(format!("It has more than {MAX_FILES} files"));
                return Err(error.hint("Name those that need no history in a .gitignore."));
            }
        }
        Ok(all)
    }

    fn list(&self, store: &Store, mut folder: Folder, borders: &[String], is_known: IsKnown, found: &mut Found) {
        let entries: Vec<_> = match fs::read_dir(&folder.path) {
            Ok(entries) => entries.flatten().map(|entry| (entry.file_name(), entry)).collect(),
            Err(cause) if cause.kind() == ErrorKind::NotFound => return,
            Err(_) => return found.left_out.push((folder.name, 0)),
        };
        self.enter(store, &mut folder, |name| entries.iter().any(|(own, _)| own == name));
        let borders: Vec<_> = borders.iter().filter_map(|border| border.strip_prefix(&folder.name)).collect();
        let mut name = folder.name.clone();
        for (own, entry) in entries {
            let Some(own) = own.to_str() else {
                let stamp = entry.metadata().map(|it| hash(platform::stamp(&it).0)).unwrap_or_default();
                found.left_out.push((format!("{}{}", folder.name, own.display()), stamp));
                continue;
            };
            if own.eq_ignore_ascii_case(".git") || borders.contains(&own) {
                continue;
            }
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                match folder.child(own) {
                    child if !child.is_ignored || folder.tracks(child.name.trim_end_matches('/')) => {
                        found.folders.push(child)
                    }
                    child => found.left_out.push((child.name, glance(&child.path))),
                }
            } else if let Ok(about) = entry.metadata() {
                name.replace_range(folder.name.len().., own);
                folder.judge(&name, &about, is_known, found);
            }
        }
    }
}
