//! Does the work of Pi's built-in tools, once the gate has let a call through.

use super::Session;
use super::browsing::Hosts;
use super::gate::Judged;
use crate::safety::mask::Masks;
use crate::{now, workspaces};
use piazza_exec::platform::{identity, open_without_links};
use piazza_exec::{Label, Output};
use piazza_pi::{Command, Gate, Grep, Operation, Reply};
use piazza_policy::{Confinement, Destination, Effect, Places, names_secret};
use piazza_protocol::{Call, Context, ErrorCode, Plan, Result};
use piazza_workspace::search::{Pattern, Search};
use serde_json::Value;
use std::path::Path;
use std::time::Duration;
use tokio::sync::mpsc::Receiver;
use tokio::time::timeout;

impl Session {
    pub(super) fn perform(&mut self, gate: Gate, Judged { effects, verdict, project, places }: Judged) {
        let (call, Gate { operation, reply, .. }) = (gate.call(&self.record.cwd), gate);
        match (operation, call, effects.into_iter().next()) {
            (None, ..) => reply.succeed(()),
            (Some(Operation::Browse { input, has_vision, hosts: asked }), Call::Browse { action, .. }, first) => {
                let named =
                    if let Some(Effect::Browses(Destination::Public(host))) = first { vec![host] } else { vec![] };
                self.browse(action, input, has_vision, Hosts { named, asked }, reply);
            }
            (Some(Operation::Speak), Call::Speak { text }, _) => match () {
                () if !project.voice.output => reply.fail("The workspace's settings have turned voice output off."),
                () if self.hub.audience.speak(&self.record.id, &text) => reply.succeed("It is being said."),
                () => reply.fail("Nothing was said, since no open page can speak."),
            },
            (Some(Operation::Schedule), Call::Schedule { prompt, timing }, _) => {
                let (workspace, preset) = (workspaces::id_of(&project.cwd), Some(self.record.limits.preset));
                let (model, worktree, setup, paused) = (self.model.clone(), None, None, None);
                let plan = Plan { workspace, prompt, timing, model, preset, worktree, setup, paused };
                match self.hub.save_schedule(None, plan) {
                    Ok(_) => reply.succeed("The user has agreed, and the schedule is set."),
                    Err(error) => reply.fail(&error.to_string()),
                }
            }
            (Some(Operation::Shell(mut command)), Call::Shell { command: text }, _) => {
                if let Some(may) = &verdict.confinement {
                    self.hub.confine(&mut command.shell, &project, places, self.folders().home(), may);
                }
                self.run(command, text, verdict.confinement, reply);
            }
            (Some(Operation::AddressComment { id, reply: words }), ..) => {
                match self.hub.address_comment(&project.cwd, &self.record.id, &id, &words) {
                    Ok(()) => reply.succeed("Marked as addressed. The user will look at it."),
                    Err(error) => reply.fail(&error.message),
                }
            }
            (Some(Operation::Search { query }), ..) => {
                let hub = self.hub.clone();
                tokio::spawn(async move {
                    match hub.search_for_agent(&project.cwd, &query).await {
                        Ok(text) => reply.succeed(text),
                        Err(error) => reply.fail(&error.message),
                    }
                });
            }
            (Some(operation), call, Some(Effect::Reads(path) | Effect::Writes(path))) => {
                tokio::task::spawn_blocking(move || match on_files(operation, call, &path, places, &reply) {
                    Ok(result) => reply.succeed(result),
                    Err(error) => reply.fail(&error.message),
                });
            }
            _ => reply.fail("The path could not be resolved"),
        }
    }

    pub(super) fn run_users_command(&mut self, command: Command, reply: Reply) {
        let text = command.shell.arguments.last().cloned().unwrap_or_default();
        self.run(command, text, None, reply);
    }

    fn run(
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

fn on_files(operation: Operation, call: Call, path: &Path, places: Places, reply: &Reply) -> Result<Value> {
    // A search that starts in a credential has been asked about.
    let (is_allowed, over) = (places.is_credential(path), reply.over.clone());
    let skip = move |path: &Path| over.is_cancelled() || (!is_allowed && places.is_credential(path));
    let search = Search { root: path.into(), skip };
    match operation {
        Operation::Open { create } => {
            let file = open_without_links(path, create).and_then(|file| identity(&file));
            Ok(file.context(format_args!("Could not open {}", path.display()))?.into())
        }
        Operation::Find { glob, limit } => Ok(search.paths(&glob)?.take(limit).collect()),
        Operation::Grep(Grep { pattern: text, glob, is_literal, ignores_case, context, mut matches }) => {
            // A single file goes by the name in the call, which may be a link's.
            let name = match &call {
                Call::Grep { path: given, .. } if !path.is_dir() => Path::new(given).file_name().map(Path::new),
                _ => None,
            };
            search.lines(&Pattern { text, glob, is_literal, ignores_case, context }, |line| {
                let shown = name.or(line.path.strip_prefix(path).ok()).unwrap_or(&line.path);
                matches.add(shown, line.number, &line.text, line.is_match)
            })?;
            Ok(matches.text().into())
        }
        _ => Err(ErrorCode::Invalid.because("The call has no command")),
    }
}
