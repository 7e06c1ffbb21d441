//! Does the work of Pi's built-in tools, once the gate has let a call through.

use super::Session;
use super::browsing::Hosts;
use super::gate::Judged;
use crate::workspaces;
use piazza_exec::platform::{identity, open_without_links};
use piazza_pi::{Gate, Grep, Operation, Reply};
use piazza_policy::{Destination, Effect, Places};
use piazza_protocol::{Call, Context, ErrorCode, Plan, Result};
use piazza_workspace::search::{Pattern, Search};
use serde_json::Value;
use std::path::Path;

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
                self.run_command(command, text, verdict.confinement, reply);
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
