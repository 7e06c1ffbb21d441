//! Programs that the hub runs for the user, such as git or kubectl.

use crate::{Hub, private_folder};
use piazza_protocol::{Context, Error, ErrorCode, Result};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::Duration;
use tokio::process::Command;
use tokio::time::timeout;

const MAX_OUTPUT: u64 = 64 << 10;

pub fn end_of(file: &mut File, bytes: u64) -> io::Result<String> {
    let (start, mut end) = (file.metadata()?.len().saturating_sub(bytes), Vec::new());
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut end)?;
    Ok(String::from_utf8_lossy(&end).trim_end().into())
}

pub fn not_started(what: &str, cause: &io::Error) -> Error {
    let message = format!("Could not run {what}: {cause}");
    match cause.kind() {
        io::ErrorKind::NotFound => ErrorCode::Setup.because(message).hint("Install it, or put it on Piazza's PATH."),
        _ => ErrorCode::Failed.because(message),
    }
}

impl Hub {
    /// A command with the user's environment.
    pub(crate) fn users_command(&self, words: &[impl AsRef<OsStr>]) -> Command {
        let (mut command, env) = (Command::new(&words[0]), self.env());
        command.args(&words[1..]).env_clear().envs(piazza_exec::inherited(&env));
        command
    }

    /// Runs it to its end. Returns the last of what it has printed, which a failure has for its message.
    pub(crate) async fn errand(
        &self,
        what: &str,
        mut command: Command,
        input: &str,
        limit: Duration,
    ) -> Result<String> {
        // Files, since what a hook leaves running would hold a pipe open.
        let mut start = || {
            let [stdin, output] = [(); 2].map(|()| tempfile::tempfile_in(private_folder(&self.config.data)));
            let (mut stdin, output) = (stdin?, output?);
            stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind())?;
            command.stdin(stdin).stdout(output.try_clone()?).stderr(output.try_clone()?);
            self.owner.start_group(&mut command).map(|group| (group, output))
        };
        let (mut group, mut output) = start().map_err(|cause| not_started(what, &cause))?;
        let closing = self.closing.clone();
        // A git that is killed leaves its locks, so it goes on when its caller leaves.
        let task = tokio::spawn(async move { closing.run_until_cancelled(timeout(limit, group.leader.wait())).await });
        let status = task.await.ok().flatten().and_then(|ended| ended.ok()?.ok());
        let printed =
            self.masks().text(&end_of(&mut output, MAX_OUTPUT).context(format_args!("Could not run {what}"))?);
        match status {
            Some(status) if status.success() => Ok(printed),
            Some(_) => Err(ErrorCode::Conflict.because(format!("{what} failed.\n{printed}").trim_end())),
            None => Err(ErrorCode::Failed.because(format!("{what} was ended before it had finished.\n{printed}"))),
        }
    }
}
