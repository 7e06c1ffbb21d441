//! Runs the shell commands of the agent and the user.

use crate::{Group, Owner, platform};
use piazza_protocol::{Environment, Process};
use serde::{Deserialize, Serialize};
use std::io;
use std::path::PathBuf;
use std::time::Duration;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

/// How long to go on reading after the shell has exited, when something it left behind holds the pipe.
const LAST_WORDS: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub struct Shell {
    pub program: String,
    pub arguments: Vec<String>,
    /// Commands with the same one belong to one workspace, and may reach each other.
    pub cwd: PathBuf,
    pub env: Environment,
    pub sandbox: Option<Sandbox>,
}

/// A command's limits. All paths are resolved. Whatever is not hidden can be read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sandbox {
    pub writable: Vec<PathBuf>,
    /// Exceptions inside `writable`. Only where `probe_sandbox` says that they can be enforced.
    pub read_only: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    pub network: bool,
}

/// What the list of processes says of a command.
pub struct Label {
    pub command: String,
    pub session: String,
    pub started_at: u64,
}

pub(crate) struct Running {
    process: Process,
    end: CancellationToken,
    ended: CancellationToken,
}

pub enum Output {
    /// From stdout or stderr, in the order written.
    Bytes(Vec<u8>),
    /// The last of all. A signal counts as 128 plus its number.
    Exited(i32),
}

impl Owner {
    /// Dropping the receiver before `Exited` kills the command. What it leaves running lives as long as this owner.
    pub fn run(
        &self,
        shell: Shell,
        Label { command, session, started_at }: Label,
    ) -> io::Result<mpsc::Receiver<Output>> {
        let (group, reader) = platform::start(&shell, self)?;
        let reader = platform::read_pipe(reader)?;
        let (sender, receiver) = mpsc::channel(4);
        let (owner, id, ended) = (self.clone(), group.id, CancellationToken::new());
        let (cwd, sandboxed) = (shell.cwd.display().to_string(), shell.sandbox.is_some());
        let process = Process {
            id: format!("{id}-{started_at}"),
            command,
            cwd,
            session,
            started_at,
            ports: Vec::new(),
            sandboxed,
        };
        self.spawn(|end| {
            self.commands.lock().insert(id, Running { process, end: end.clone(), ended: ended.clone() });
            async move {
                end.run_until_cancelled(watch(group, &shell, &owner, reader, sender)).await;
                owner.commands.lock().remove(&id);
                ended.cancel();
            }
        });
        Ok(receiver)
    }

    /// The commands of which something still runs.
    pub fn processes(&self) -> Vec<Process> {
        let all: Vec<_> = self.commands.lock().iter().map(|(id, running)| (*id, running.process.clone())).collect();
        let mut all: Vec<_> = all.into_iter().map(|(id, it)| Process { ports: platform::ports(id), ..it }).collect();
        all.sort_by_key(|process| process.started_at);
        all
    }

    /// False if there is no such command.
    pub async fn end(&self, id: &str) -> bool {
        let end = |running: &Running| {
            running.end.cancel();
            running.ended.clone()
        };
        let ended = self.commands.lock().values().find(|running| running.process.id == id).map(end);
        let Some(ended) = ended else { return false };
        ended.cancelled().await;
        true
    }
}

async fn watch(
    mut group: Group,
    shell: &Shell,
    owner: &Owner,
    mut pipe: platform::Pipe,
    output: mpsc::Sender<Output>,
) -> Option<()> {
    let mut buffer = vec![0; 64 << 10];
    let forward = async {
        while let Ok(count @ 1..) = pipe.read(&mut buffer).await {
            // Room is waited for after sending, so that the shell's exit cannot take a read with it.
            drop(output.try_send(Output::Bytes(buffer[..count].into())));
            drop(output.reserve().await);
        }
        std::future::pending().await
    };
    let code = tokio::select! {
        () = forward => return None,
        code = platform::exited(&mut group, shell, owner) => code,
        () = output.closed() => return None,
    };
    let deadline = Instant::now() + LAST_WORDS;
    while let Ok(Ok(count @ 1..)) = timeout_at(deadline, pipe.read(&mut buffer)).await {
        output.send(Output::Bytes(buffer[..count].into())).await.ok()?;
        if Instant::now() > deadline {
            break;
        }
    }
    output.send(Output::Exited(code)).await.ok()?;
    drop((output, buffer));

    // A dev server in the background would die of a closed pipe, or stall on a full one.
    let drain = async {
        drop(tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await);
        std::future::pending().await
    };
    let ended = async {
        // Waiting would close the child's stdin, which tells a supervisor that its owner is gone.
        let _stdin = group.leader.stdin.take();
        // A supervisor exits with success only when it has nobody left.
        let is_last = group.leader.wait().await.is_ok_and(|status| status.success());
        while platform::group_is_alive(group.id) {
            sleep(Duration::from_secs(1)).await;
        }
        group.is_gone = is_last;
    };
    tokio::select! {
        () = drain => None,
        () = ended => None,
    }
}
