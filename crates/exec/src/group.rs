//! Process groups, and the ledger by which their owner or its successor ends them.

use crate::platform;
use crate::shell::Running;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// A child and all that it starts. Dropping it kills them.
pub struct Group {
    pub leader: Child,
    pub(crate) id: u32,
    /// All of it is known to have ended, so no process has to be looked for.
    pub(crate) is_gone: bool,
    entry: Option<PathBuf>,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        platform::lead_group(command.as_std_mut());
        Self::of(command.spawn()?)
    }

    /// For a child that leads a session of its own before it starts anything.
    pub(crate) fn of(leader: Child) -> io::Result<Self> {
        let id = leader.id().ok_or_else(|| io::Error::other("the process has no id"))?;
        Ok(Self { leader, id, is_gone: false, entry: None })
    }

    pub fn kill(&self) {
        platform::kill_family(self.id);
    }

    /// Spares what has gone into a session of its own, such as a detached hub.
    pub fn kill_but_detached(&mut self) {
        if !std::mem::replace(&mut self.is_gone, true) {
            platform::kill_group(self.id);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.is_gone {
            self.kill();
        }
        self.entry.take().map(fs::remove_file);
    }
}

/// A group's file in the ledger, named by its leader's id. Supervisors read these to know each other.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Tells the leader from a later process with its id.
    pub birth: String,
    /// For a command, its workspace's folder.
    pub workspace: Option<PathBuf>,
    pub sandboxed: bool,
}

pub(crate) fn entries(ledger: &Path) -> impl Iterator<Item = (u32, Entry)> {
    let read = |file: fs::DirEntry| {
        Some((file.file_name().to_str()?.parse().ok()?, serde_json::from_slice(&fs::read(file.path()).ok()?).ok()?))
    };
    fs::read_dir(ledger).into_iter().flatten().flatten().filter_map(read)
}

/// Runs the tasks that hold children, so that all of them can be ended and waited for.
#[derive(Clone)]
pub struct Owner {
    tasks: TaskTracker,
    closing: CancellationToken,
    pub(crate) ledger: Arc<Path>,
    pub(crate) commands: Arc<Mutex<BTreeMap<u32, Running>>>,
}

impl Owner {
    /// Ends whatever an owner that was killed has left in `ledger`, a folder that is this one's alone.
    pub fn open(ledger: &Path) -> io::Result<Self> {
        entries(ledger).for_each(|(leader, entry)| platform::kill_leftovers(leader, &entry.birth));
        drop(fs::remove_dir_all(ledger));
        fs::create_dir_all(ledger)?;
        let (tasks, closing, commands) = Default::default();
        Ok(Self { tasks, closing, ledger: ledger.into(), commands })
    }

    pub fn start_group(&self, command: &mut Command) -> io::Result<Group> {
        self.enter(Group::spawn(command)?, Entry::default())
    }

    pub(crate) fn enter(&self, mut group: Group, entry: Entry) -> io::Result<Group> {
        let entry = Entry { birth: platform::birth(group.id).unwrap_or_default(), ..entry };
        // On a full disk the command should still run; it may be the one that makes room.
        drop(fs::write(group.entry.insert(self.ledger.join(group.id.to_string())), serde_json::to_vec(&entry)?));
        Ok(group)
    }

    /// The task must return soon after the token it is given is cancelled. The caller gets that token too.
    pub fn spawn<F>(&self, task: impl FnOnce(CancellationToken) -> F) -> CancellationToken
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let token = self.closing.child_token();
        self.tasks.spawn(task(token.clone()));
        token
    }

    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
