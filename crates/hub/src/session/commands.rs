//! Runs a shell command for Pi: it gets the secrets that it names, and its output goes back with them masked.

use super::Session;
use crate::now;
use crate::safety::mask::Masks;
use piazza_exec::{Label, Output};
use piazza_pi::{Command, Reply};
use piazza_policy::{Confinement, names_secret};
use piazza_protocol::{Context, ErrorCode};
use std::time::Duration;
use tokio::sync::mpsc::Receiver;
use tokio::time::timeout;

impl Session {
    pub(super) fn run_users_command(&mut self, command: Command, reply: Reply) {
        let text = command.shell.arguments.last().cloned().unwrap_or_default();
        self.run_command(command, text, None, reply);
    }

    pub(super) fn run_command(
        &mut self,
        Command { mut shell, timeout: limit }: Command,
        text: String,
        may: Option<Confinement>,
        reply: Reply,
    ) {
        let start = || {
            for name in self.hub.secret_names()?.into_iter().filter(|name| names_secret(&text, name)) {
                let value = self.hub.secrets()?.values.get(&name).cloned();
                let damaged = || ErrorCode::Setup.because(format!("The secret {name} does not decrypt. Set it again."));
                shell.env.insert(name.clone(), value.ok_or_else(damaged)?);
            }
            let label = Label { command: text, session: self.record.id.clone(), started_at: now() };
            self.hub.owner.run(shell, label).context("Could not start the shell")
        };
        let output = match start() {
            Ok(output) => output,
            Err(error) => return reply.fail(&error.to_string()),
        };
        let masks = self.hub.masks();
        tokio::spawn(async move {
            let forward = reply.over.run_until_cancelled(forward(output, &masks, may, &reply));
            if timeout(limit.unwrap_or(Duration::MAX), forward).await.is_err() {
                reply.time_out(limit.unwrap_or_default());
            }
        });
    }
}

async fn forward(mut output: Receiver<Output>, masks: &Masks, may: Option<Confinement>, reply: &Reply) {
    let (mut pending, mut tail) = (Vec::new(), Vec::new());
    let code = loop {
        match output.recv().await {
            Some(Output::Bytes(bytes)) => pending.extend(bytes),
            Some(Output::Exited(code)) => break code,
            None => return reply.fail("The user ended the command."),
        }
        let bytes = masks.drain(&mut pending, false);
        reply.output(&bytes).await;
        tail.extend(bytes);
        tail.drain(..tail.len().saturating_sub(16 << 10));
    };
    let mut last = masks.drain(&mut pending, true);
    last.extend(may.and_then(|may| advice(&String::from_utf8_lossy(&tail), code, &may)).unwrap_or_default().bytes());
    if !last.is_empty() {
        reply.output(&last).await;
    }
    reply.succeed(code);
}

/// Says why, if the output looks as if the sandbox has blocked something. The kernel does not tell.
fn advice(output: &str, code: i32, may: &Confinement) -> Option<String> {
    let output = output.to_lowercase();
    let has = |any: &[&str]| any.iter().any(|words| output.contains(words));
    // A pipe or a later command hides a failure. But after a success such words may also be some file's text, so
    // they must stand as they do in a complaint.
    let complains = |before: &str| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        [": ", "] ", ") "].iter().any(|it| line.ends_with(it))
            || (line.ends_with([' ', '(']) && ["error", "fail"].iter().any(|it| line.contains(it)))
    };
    let says = |words: &&str| output.match_indices(words).any(|(at, _)| code != 0 || complains(&output[..at]));
    let offline = [
        "could not resolve",
        "couldn't resolve",
        "name resolution",
        "unable to resolve",
        "eai_again",
        "enotfound",
        "no such host",
    ];
    let refused = ["permission denied", "read-only file system", "operation not permitted", "eacces", "erofs", "eperm"];
    let is_refused = refused.iter().any(says);
    let text = if !may.network && (has(&["[sandbox] blocked a connection"]) || offline.iter().any(says)) {
        "This command has no network, but for ports that this workspace's commands have opened. If it needs more, run it \
         again with access \"network\" and a reason."
    } else if ["out of pty devices", "forkpty(3) failed"].iter().any(says)
        || (is_refused && has(&["openpty", "/dev/ptmx", "pseudo-terminal"]))
    {
        "Commands cannot open a pseudo-terminal. If one is needed, run it again with access \"outside\" and a reason."
    } else if !is_refused {
        return None;
    } else if !may.network && has(&["udp", "dgram", "socket.__init__"]) {
        "Without the network, commands cannot use UDP, even on loopback. If that is what failed and it is needed, run it \
         again with access \"network\" and a reason."
    } else if !may.scratch {
        "The session is read-only, so commands can write nothing."
    } else {
        "Commands can write only to the workspace (not .git or .pi) and $TMPDIR, and cannot read credentials, or reach \
         other processes and their sockets. If that is what failed and it is needed, run it again with access \
         \"outside\" and a reason."
    };
    Some(format!("\n[sandbox] {text}\n"))
}
