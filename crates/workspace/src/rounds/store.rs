//! Where rounds are kept, and the git commands that read and write them there.
//!
//! Git runs in a repository of Piazza's own, which for a workspace in a repository only borrows that one's objects.
//! So no setting, hook or filter of the user's applies, and what a killed git leaves is not in their way.

use super::State;
use super::scan::is_ignored;
use crate::git::{self, Blob, Delta, Repository};
use piazza_protocol::{Context, Environment, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use sha2::Digest;
use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;

/// How much new content waits in memory before git gets it.
const WAITING_BYTES: usize = 8 << 20;
/// Commits are made on a branch that is never stored.
const RESET: &[u8] = b"reset refs/piazza/import\n";

/// A worktree or a folder, with the place of its rounds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Home {
    /// Paths in the rounds start here.
    pub top: PathBuf,
    /// The repository that has the objects and the ref, unless that is `private`.
    repository: Option<PathBuf>,
    reference: String,
    pub private: PathBuf,
}

impl Home {
    /// `is_too_wide` is for a repository that is no project's, such as one of all the home folder.
    pub fn of(root: &Path, is_private: bool, is_too_wide: impl Fn(&Path) -> bool, shelf: &Path) -> Self {
        let place = |paths: &[&Path]| {
            let bytes = paths.iter().map(|it| it.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().join(&0);
            shelf.join(format!("{:.16x}", sha2::Sha256::digest(bytes)))
        };
        // A `git init` must not hide the rounds that the folder has had before.
        let plain = place(&[root, "plain".as_ref()]);
        let has_rounds = plain.join("refs/piazza").exists();
        let repository = Repository::of(root).filter(|it| {
            !has_rounds && it.common.join("objects").is_dir() && !is_too_wide(&it.top) && !is_ignored(&it.top, root)
        });
        let named = |key: &str| format!("refs/piazza/rounds/{key}");
        match repository {
            None => Self { top: root.into(), repository: None, reference: named("main"), private: plain },
            Some(Repository { top, .. }) if is_private => {
                Self { private: place(&[&top]), top, repository: None, reference: named("main") }
            }
            Some(Repository { top, own, common }) => {
                let linked =
                    own.file_name().filter(|_| own != common).map(|name| format!("worktree-{}", name.display()));
                let (reference, private) = (named(linked.as_deref().unwrap_or("main")), place(&[&top, &common]));
                Self { top, repository: Some(common), reference, private }
            }
        }
    }

    /// A path as the rounds have it.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(&self.top).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

#[derive(Clone)]
pub struct Store {
    pub home: Home,
    pub(super) env: Arc<Environment>,
    is_sha256: bool,
}

impl Store {
    pub fn open(home: Home, env: Arc<Environment>) -> Result<Self> {
        let theirs = home.repository.as_ref().and_then(|it| git::setting(it, "objectformat"));
        let is_sha256 = theirs.as_deref() == Some("sha256");
        let format = if is_sha256 { "1\n[extensions]\nobjectformat = sha256" } else { "0" };
        let config = format!("[core]\nbare = true\nprotectNTFS = false\nrepositoryformatversion = {format}\n");
        let make = |private: &Path| {
            ["objects", "refs"].iter().try_for_each(|name| fs::create_dir_all(private.join(name)))?;
            fs::write(private.join("HEAD"), format!("ref: {}\n", home.reference))?;
            fs::write(private.join("config"), &config)
        };
        if fs::read_to_string(home.private.join("config")).ok().as_ref() != Some(&config) {
            make(&home.private).context(format_args!("Could not make {}", home.private.display()))?;
        }
        Ok(Self { home, env, is_sha256 })
    }

    pub(super) fn git(&self) -> Command {
        let mut git = git::command(&self.home.private, &self.env);
        git.env("GIT_DIR", &self.home.private).env("GIT_CONFIG_GLOBAL", git::NOWHERE).env("GIT_CONFIG_NOSYSTEM", "1");
        git.envs(self.home.repository.iter().map(|it| ("GIT_OBJECT_DIRECTORY", it.join("objects"))));
        git
    }

    fn holder(&self) -> &Path {
        self.home.repository.as_ref().unwrap_or(&self.home.private)
    }

    fn on_ref(&self, arguments: &[&str]) -> Result<String> {
        let mut git = git::command(self.holder(), &self.env);
        git.env("GIT_DIR", self.holder()).env("GIT_ALLOW_PROTOCOL", "").args(git::NO_HOOKS);
        Ok(git::text(git.args(["-c", "core.logAllRefUpdates=false"]).args(arguments))?.trim().into())
    }

    pub(super) fn tip(&self) -> Result<Option<String>> {
        let tip = self.on_ref(&["for-each-ref", "--format=%(objectname)", &self.home.reference])?;
        Ok(Some(tip).filter(|tip| !tip.is_empty()))
    }

    pub(super) fn move_tip(&self, old: Option<&str>, new: &str) -> Result<()> {
        self.on_ref(&["update-ref", &self.home.reference, new, old.unwrap_or_default()]).map(drop)
    }

    /// Only Piazza writes this ref, so a lock on it is one that a killed git has left.
    pub(super) fn unlock(&self) {
        drop(fs::remove_file(self.holder().join(format!("{}.lock", self.home.reference))));
    }

    /// In the user's repository that is left to their `git gc`.
    pub(super) fn free_space(&self) -> Result<()> {
        match self.home.repository {
            Some(_) => Ok(()),
            None => git::text(self.git().args(["repack", "-adq"])).and(git::text(self.git().arg("prune"))).map(drop),
        }
    }

    /// Forgets all rounds.
    pub fn remove(&self) -> Result<()> {
        self.on_ref(&["update-ref", "-d", &self.home.reference])?;
        fs::remove_dir_all(&self.home.private).context("Could not remove the rounds")
    }

    pub(super) fn tree(&self, commit: &str) -> Result<HashMap<String, Blob>> {
        let entry = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let (mode, id) = about.split_once(" blob ")?;
            Some((path.into(), Blob::of(mode, id)?))
        };
        Ok(git::text(self.git().args(["ls-tree", "-r", "-z", commit]))?.split('\0').filter_map(entry).collect())
    }

    pub(super) fn id_of(&self, bytes: &[u8]) -> String {
        git::id_of(bytes, self.is_sha256)
    }

    pub fn objects(&self) -> Objects<'_> {
        Objects { store: self, waiting: HashMap::new(), waiting_bytes: 0, reader: None, writer: None, commits: 0 }
    }
}

/// A git that takes one request after another. It ends with its input.
struct Batch {
    input: Option<BufWriter<ChildStdin>>,
    output: BufReader<ChildStdout>,
    child: Child,
}

impl Batch {
    fn start(git: &mut Command) -> io::Result<Self> {
        let mut child = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (input, output) = (child.stdin.take().map(BufWriter::new), child.stdout.take().expect("piped"));
        Ok(Self { input, output: BufReader::new(output), child })
    }

    fn send(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        let sent = self.input.iter_mut().try_for_each(|input| parts.iter().try_for_each(|part| input.write_all(part)));
        sent.map_err(|cause| self.end().err().unwrap_or(cause))
    }

    /// Returns what it has printed.
    fn end(&mut self) -> io::Result<String> {
        let (mut output, mut complaint) = (String::new(), String::new());
        self.input = None;
        self.output.read_to_string(&mut output)?;
        self.child.stderr.take().map(|mut it| it.read_to_string(&mut complaint));
        if self.child.wait()?.success() { Ok(output) } else { Err(io::Error::other(complaint.trim().to_owned())) }
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        drop(self.end());
    }
}

/// Reads and writes a store's objects. What is written is there once it has been saved.
pub struct Objects<'a> {
    store: &'a Store,
    waiting: HashMap<String, Vec<u8>>,
    waiting_bytes: usize,
    reader: Option<Batch>,
    writer: Option<Batch>,
    commits: usize,
}

impl Objects<'_> {
    pub fn get(&mut self, id: &str) -> Result<Vec<u8>> {
        if let Some(bytes) = self.waiting.get(id) {
            return Ok(bytes.clone());
        }
        if self.writer.is_some() {
            self.save()?;
        }
        let mut read = || {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                none => none.insert(Batch::start(self.store.git().args(["cat-file", "--batch"]))?),
            };
            reader.send(&[id.as_bytes(), b"\n"])?;
            reader.input.iter_mut().try_for_each(Write::flush)?;
            let mut header = String::new();
            reader.output.read_line(&mut header)?;
            let Some(size) = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok()) else {
                return Ok(None);
            };
            let mut bytes = vec![0; size + 1];
            reader.output.read_exact(&mut bytes)?;
            io::Result::Ok(bytes.pop().map(|_| bytes))
        };
        let gone = || ErrorCode::NotFound.because("That version of the file is no longer stored");
        read().context("Could not read the rounds")?.ok_or_else(gone)
    }

    pub fn put(&mut self, bytes: Vec<u8>) -> Result<String> {
        let id = self.store.id_of(&bytes);
        self.put_as(id.clone(), bytes).map(|()| id)
    }

    pub(super) fn put_as(&mut self, id: String, bytes: Vec<u8>) -> Result<()> {
        self.waiting_bytes += bytes.len();
        self.waiting.insert(id, bytes);
        if self.waiting_bytes > WAITING_BYTES { self.write(&[]) } else { Ok(()) }
    }

    fn write(&mut self, parts: &[&[u8]]) -> Result<()> {
        let mut write = || {
            let arguments = ["-c", "pack.compression=1", "fast-import", "--quiet", "--done", "--depth=0"];
            let writer = match &mut self.writer {
                Some(writer) => writer,
                none => none.insert(Batch::start(self.store.git().args(arguments))?),
            };
            for (_, bytes) in self.waiting.drain() {
                writer.send(&[format!("blob\ndata {}\n", bytes.len()).as_bytes(), &bytes])?;
            }
            self.waiting_bytes = 0;
            writer.send(parts)
        };
        write().context("Could not store the round")
    }

    /// Adds a commit after the last one that is not saved yet, or else after `parent`. `edits` come from the function of that name.
    pub(super) fn commit(&mut self, parent: Option<&str>, seconds: u64, message: &str, edits: &str) -> Result<()> {
        let from = parent.filter(|_| self.commits == 0).map(|parent| format!("from {parent}\n")).unwrap_or_default();
        self.commits += 1;
        let (mark, length) = (self.commits, message.len());
        let who = format!("committer Piazza <piazza@localhost> {seconds} +0000");
        self.write(&[format!(
            "commit refs/piazza/import\nmark :{mark}\n{who}\ndata {length}\n{message}{from}{edits}\n"
        )
        .as_bytes()])
    }

    /// Returns the id of the last commit, which is empty if there was none.
    pub fn save(&mut self) -> Result<String> {
        if self.writer.is_none() && self.waiting.is_empty() {
            return Ok(String::new());
        }
        let last = Some(std::mem::take(&mut self.commits)).filter(|count| *count > 0);
        self.write(&[last.map(|mark| format!("get-mark :{mark}\n")).unwrap_or_default().as_bytes(), RESET, b"done\n"])?;
        let printed = self.writer.take().map(|mut writer| writer.end()).transpose();
        Ok(printed.context("Could not store the round")?.unwrap_or_default().trim().into())
    }

    /// Has git count the lines and find the renames.
    pub fn compare<'a>(
        &mut self,
        files: impl Iterator<Item = (&'a String, &'a State, &'a State)>,
    ) -> Result<Vec<Delta>> {
        let files: Vec<_> = files.filter(|(_, before, after)| before != after).collect();
        if files.is_empty() {
            return Ok(Vec::new());
        }
        self.commit(None, 0, "", &edits(files.iter().map(|(path, before, _)| (*path, *before))))?;
        self.commit(None, 0, "", &edits(files.iter().map(|(path, _, after)| (*path, *after))))?;
        let commit = self.save()?;
        let printed = git::text(self.store.git().args(["diff-tree", "-r"]).args(git::DELTAS).arg(commit))?;
        Ok(git::deltas(&printed).into_values().flatten().collect())
    }
}

/// Deletions come first, since a file may take a folder's place.
pub(super) fn edits<'a>(files: impl Iterator<Item = (&'a String, &'a State)>) -> String {
    let (mut deletions, mut others) = (String::new(), String::new());
    for (path, state) in files {
        let path = path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        match state {
            Some(blob) => others += &format!("M {} {} \"{path}\"\n", blob.git_mode(), blob.id),
            None => deletions += &format!("D \"{path}\"\n"),
        }
    }
    deletions + &others
}
