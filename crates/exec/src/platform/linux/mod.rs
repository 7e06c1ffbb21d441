//! Commands on Linux. Each runs under a supervisor, which is this binary started again.
//!
//! The supervisor adopts whatever the command leaves behind, ends all of it when its owner is gone, and stands
//! outside the sandbox to make the calls that need a judgement. It gets its orders as a line on stdin, and
//! reports the shell's exit code on stderr.

mod confine;
mod filter;
mod mediator;
mod procfs;
mod rules;

pub use procfs::strangers;
pub(crate) use procfs::{birth, kill_family, kill_leftovers, ports};

use crate::group::Entry;
use crate::{Group, Owner, Sandbox, Shell};
use parking_lot::Mutex;
use rules::Rules;
use rustix::process::{WaitOptions, getpid, set_child_subreaper, setsid, wait};
use std::io::{self, PipeReader, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

const ROLE: &str = "piazza-supervisor";
/// What a shell exits with when it cannot run a command.
const CANNOT_RUN: i32 = 126;
/// How long a spare keeps its rules. They keep the files that they name on the disk, even if those are deleted.
const RULES_KEPT_MS: i32 = 60_000;

/// A supervisor's start takes as long as the sandbox's, so the next one starts while a command runs. It ends with its stdin.
static SPARE: Mutex<Option<(Group, PipeReader)>> = Mutex::new(None);

fn supervisor() -> Command {
    // This path holds even when the binary has been replaced on disk.
    let mut command = Command::new("/proc/self/exe");
    command.arg0(ROLE).env_clear().stdin(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Until its orders come, it makes the rules for a sandbox that hides what this one does.
fn start_supervisor(like: Option<&Sandbox>) -> io::Result<(Group, PipeReader)> {
    let ((reader, writer), hidden) = (io::pipe()?, like.iter().flat_map(|sandbox| &sandbox.hidden));
    // Not `Group::spawn`, whose hook has all of this process's memory copied.
    Ok((Group::of(tokio::process::Command::from(supervisor()).args(hidden).stdout(writer).spawn()?)?, reader))
}

pub(crate) fn start(shell: &Shell, owner: &Owner) -> io::Result<(Group, PipeReader)> {
    let spare = SPARE.lock().take_if(|(group, _)| matches!(group.leader.try_wait(), Ok(None)));
    let (group, output) = spare.map_or_else(|| start_supervisor(None), Ok)?;
    let entry = Entry { workspace: Some(shell.cwd.clone()), sandboxed: shell.sandbox.is_some(), ..Entry::default() };
    Ok((owner.enter(group, entry)?, output))
}

/// Gives the supervisor its orders, and waits for the shell's exit code.
pub(crate) async fn exited(group: &mut Group, shell: &Shell, owner: &Owner) -> i32 {
    let talk = async {
        let orders = serde_json::to_string(&(shell, &*owner.ledger)).ok()? + "\n";
        group.leader.stdin.as_mut()?.write_all(orders.as_bytes()).await.ok()?;
        let sandbox = shell.sandbox.clone();
        tokio::task::spawn_blocking(move || {
            let new = start_supervisor(sandbox.as_ref()).ok();
            let old = std::mem::replace(&mut *SPARE.lock(), new);
            // One that has ended has left nothing behind, and its id may be another's by now.
            old.into_iter().for_each(|(mut old, _)| old.is_gone = old.leader.id().is_none());
        });
        BufReader::new(group.leader.stderr.take()?).lines().next_line().await.ok()??.parse().ok()
    };
    talk.await.unwrap_or(128 + libc::SIGKILL)
}

/// Runs a command in the sandbox to see whether that works here. True if `read_only` can be enforced too,
/// which takes a mount namespace.
pub fn probe_sandbox() -> Result<bool, String> {
    let attempt = |read_only: Vec<PathBuf>| -> io::Result<()> {
        let sandbox = Some(Sandbox { read_only, ..Sandbox::default() });
        let arguments = vec!["-c".into(), ":".into()];
        let shell = Shell { program: "/bin/sh".into(), arguments, cwd: "/".into(), env: Default::default(), sandbox };
        let mut child = supervisor().stdout(Stdio::piped()).spawn()?;
        let mut stdin = child.stdin.take();
        stdin.iter_mut().try_for_each(|stdin| writeln!(stdin, "{}", serde_json::json!([shell, ""])))?;
        let output = child.wait_with_output()?;
        if output.stderr == b"0\n" {
            Ok(())
        } else {
            Err(io::Error::other(String::from_utf8_lossy(&output.stdout).trim()))
        }
    };
    attempt(vec!["/etc".into()])
        .map(|()| true)
        .or_else(|_| attempt(Vec::new()).map(|()| false))
        .map_err(|it| it.to_string())
}

/// Plays the supervisor if this process was started as one. Call it before any thread starts.
pub fn supervise() -> Option<ExitCode> {
    std::env::args_os().next().filter(|name| name == ROLE)?;
    let say = |mut stream: Box<dyn Write>, line: String| drop(stream.write_all(format!("{line}\n").as_bytes()));
    let shell = match launch() {
        Ok(shell) => shell,
        Err(cause) => {
            say(Box::new(io::stdout()), cause.to_string());
            say(Box::new(io::stderr()), CANNOT_RUN.to_string());
            return Some(ExitCode::FAILURE);
        }
    };
    std::thread::spawn(|| {
        drop(io::copy(&mut io::stdin(), &mut io::sink()));
        kill_family(std::process::id());
    });
    loop {
        match wait(WaitOptions::empty()) {
            Ok(Some((child, status))) if child.as_raw_pid() as u32 == shell => {
                let code = status.exit_status().unwrap_or(128 + status.terminating_signal().unwrap_or(0));
                say(Box::new(io::stderr()), code.to_string());
            }
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(_) => break,
        }
    }
    // SAFETY: nobody is left to write there. The owner waits for the output's end, and an exit would close it last.
    unsafe { libc::close(libc::STDOUT_FILENO) };
    Some(ExitCode::SUCCESS)
}

fn rules_ahead() -> Option<Rules> {
    let hidden = Some(Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))).filter(|it| !it.is_empty())?;
    let rules = Rules::to_read(hidden).ok()?;
    let mut orders = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
    // SAFETY: the pointer outlives the call.
    (unsafe { libc::poll(&mut orders, 1, RULES_KEPT_MS) } > 0).then_some(rules)
}

/// Returns the shell's id.
fn launch() -> io::Result<u32> {
    setsid()?;
    let early = rules_ahead();
    let orders = io::stdin().lines().next().unwrap_or_else(|| Ok(String::new()))?;
    let (shell, ledger): (Shell, PathBuf) = serde_json::from_str(&orders)?;
    set_child_subreaper(Some(getpid()))?;
    let mut command = Command::new(&shell.program);
    command.args(&shell.arguments).current_dir(&shell.cwd).envs(&shell.env);
    command.stdin(Stdio::null()).stderr(io::stdout()).process_group(0);
    let failed =
        |cause| io::Error::other(format!("Could not start {} in {}: {cause}", shell.program, shell.cwd.display()));
    let Some(sandbox) = shell.sandbox.clone() else { return Ok(command.spawn().map_err(failed)?.id()) };
    let receive_listener = confine::prepare(&mut command, &sandbox, early)?;
    let id = command.spawn().map_err(failed)?.id();
    let listener = receive_listener().inspect_err(|_| kill_family(std::process::id()))?;
    let mediator = mediator::Mediator::new(listener, sandbox, shell.cwd, ledger);
    std::thread::spawn(move || mediator.serve());
    Ok(id)
}
