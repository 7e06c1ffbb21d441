//! Commands on systems that have no supervisor and no sandbox: a process group is all there is.

use crate::{Group, Owner, Shell};
use std::io::{self, PipeReader};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::SystemTime;
use tokio::process::Command;

const NO_SANDBOX: &str = "The sandbox exists only on Linux";

pub(crate) fn start(shell: &Shell, owner: &Owner) -> io::Result<(Group, PipeReader)> {
    if shell.sandbox.is_some() {
        return Err(io::Error::other(NO_SANDBOX));
    }
    let (mut command, (reader, writer)) = (Command::new(&shell.program), io::pipe()?);
    command.args(&shell.arguments).current_dir(&shell.cwd).env_clear().envs(&shell.env);
    Ok((owner.start_group(command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer))?, reader))
}

pub(crate) async fn exited(group: &mut Group, _shell: &Shell, _owner: &Owner) -> i32 {
    group.leader.wait().await.ok().and_then(|status| status.code()).unwrap_or(128)
}

pub(crate) fn kill_family(leader: u32) {
    super::kill_group(leader);
}

pub(crate) fn birth(_process: u32) -> Option<String> {
    None
}

pub(crate) fn kill_leftovers(_leader: u32, _birth: &str) {}

pub(crate) fn ports(_leader: u32) -> Vec<u16> {
    Vec::new()
}

pub fn strangers(_time: SystemTime, _variable: &str) -> impl Iterator<Item = (PathBuf, Vec<PathBuf>)> {
    std::iter::empty()
}

pub fn probe_sandbox() -> Result<bool, String> {
    Err(NO_SANDBOX.into())
}

pub fn supervise() -> Option<ExitCode> {
    None
}
