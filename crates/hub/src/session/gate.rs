//! The gate: every tool call is judged by its effects, and runs, waits for the user, or is refused.

use super::Session;
use super::record::or_warn;
use crate::workspaces::project::Project;
use crate::{now, random_id, schedules, workspaces};
use piazza_pi::{Folders, Gate, Surroundings, real_path};
use piazza_policy::{Effect, Places, Policy, Verdict, World, apply_preset, propose, runs_programs};
use piazza_protocol::*;
use piazza_workspace::git;
use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A call with all that is known of it.
pub struct Judged {
    pub effects: Vec<Effect>,
    pub verdict: Verdict,
    pub project: Project,
    pub places: Places,
}

pub struct Pending {
    pub approval: Approval,
    pub gate: Gate,
    judged: Judged,
}

struct Disk<'a> {
    folders: &'a Folders,
    env: Arc<Environment>,
    /// Where git has been found to run no program of the repository's. Asking it costs a process.
    plain: RefCell<HashSet<PathBuf>>,
}

impl World for Disk<'_> {
    fn resolve(&self, cwd: &Path, path: &str) -> Option<PathBuf> {
        let path = cwd.join(self.folders.expand(path));
        // A word that is too long for a name is a pattern, and reads nothing.
        if path.iter().any(|name| name.len() > 255) { Some(cwd.into()) } else { real_path(path).ok() }
    }

    fn git_is_plain(&self, folder: &Path) -> bool {
        let mut plain = self.plain.borrow_mut();
        plain.contains(folder) || (git::is_plain(folder, &self.env, runs_programs) && plain.insert(folder.into()))
    }
}

fn exact(reasons: &[Reason]) -> impl Iterator<Item = Rule> {
    reasons.iter().map(|reason| Rule { reason: reason.clone(), prefix: false })
}

/// For the model and for a script's stderr.
fn explain(Reason { effect, cause, subject }: &Reason) -> String {
    let what = match (cause, effect) {
        (Cause::Credential, _) => "touches credentials",
        (Cause::Outside, _) => "writes outside the workspace",
        (Cause::Protected, _) => "writes to a protected file",
        (Cause::ReadOnly, _) => "writes to a read-only memory folder",
        (Cause::Unclear, _) => "cannot be understood",
        (Cause::Unsandboxed, _) => "runs outside the sandbox",
        (Cause::Secret, _) => "uses a secret",
        (Cause::Tool, _) => "has unknown effects",
        (Cause::Host, _) => "reaches a public host",
        (Cause::Barred, _) => "goes where the browser never may",
        (Cause::Schedule, _) => "sets up a schedule",
        (_, EffectKind::WritesFs) => "writes files",
        (_, EffectKind::WritesGit) => "writes to git",
        (_, EffectKind::Network) => "uses the network",
        _ => "runs a command",
    };
    format!("{what}: {}", start_of(subject))
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(300)]
}

impl Session {
    fn judge(&mut self, gate: &Gate) -> Result<Judged> {
        let (project, folders) = (self.project()?, self.folders());
        let (secrets, assigned) = (self.hub.secret_names()?, self.hub.settings().unwrap_or_default().tool_effects);
        let remembers = !self.work.plain_folders.is_empty();
        let plain = std::mem::take(&mut self.work.plain_folders).into();
        let world = Disk { folders: &folders, env: self.hub.env(), plain };
        let around = Surroundings {
            cwd: &project.cwd,
            folders: &folders,
            world: &world,
            secrets: &secrets,
            assigned: &assigned,
            own: &self.hub.own_addresses(),
        };
        let mut effects = gate.effects(&around);
        // An old answer about git will do only where a wrong one could not get a program any more rights.
        let plain = world.plain.take();
        let only_looks = !plain.is_empty() && effects.iter().all(Effect::leaves_files);
        let shell = apply_preset(project.permissions, self.record.limits.preset).shell;
        if only_looks && shell == Permission::Sandbox && self.has_sandbox(gate, &project, &folders) {
            self.work.plain_folders = plain;
        } else if remembers {
            effects = gate.effects(&around);
        }
        self.weigh(project, effects, Some(gate))
    }

    fn has_sandbox(&self, gate: &Gate, project: &Project, folders: &Folders) -> bool {
        gate.tool.has_hub_shell() && self.hub.lacks_sandbox(project, folders).is_none()
    }

    pub(super) fn weigh(&self, project: Project, effects: Vec<Effect>, gate: Option<&Gate>) -> Result<Judged> {
        let folders = self.folders();
        let stored = self.hub.rules(Some(&workspaces::id_of(&project.cwd)))?.into_iter().map(|stored| stored.rule);
        let once = gate.and_then(|gate| self.work.cleared.get(&gate.call_id)).into_iter().flatten();
        let rules: Vec<_> = stored.chain(self.record.limits.granted.iter().chain(once).cloned()).collect();
        let has_sandbox = gate.is_some_and(|gate| self.has_sandbox(gate, &project, &folders));
        let (places, preset) = (self.hub.places(&project, &folders), self.record.limits.preset);
        let (permissions, guards_git) = (project.permissions, self.hub.can_mount_read_only());
        let verdict =
            Policy { permissions, preset, has_sandbox, guards_git, places: &places, rules: &rules }.judge(&effects);
        Ok(Judged { effects, verdict, project, places })
    }

    pub(super) fn on_gate(&mut self, gate: Gate) {
        if self.work.stopping {
            return gate.reply.fail("The user stopped the run.");
        }
        if !self.is_listed(&gate.tool) {
            return self.deny(&gate, Decider::Policy, "This call was denied: the tool is not on the session's list.");
        }
        // The user is not asked about what could not be done.
        if let Call::Schedule { timing, .. } = gate.call(&self.record.cwd)
            && let Err(error) = schedules::first_time(&timing)
        {
            return gate.reply.fail(&error.to_string());
        }
        let judged = match self.judge(&gate) {
            Ok(judged) => judged,
            Err(error) => return gate.reply.fail(&format!("The call could not be checked, and did not run. {error}")),
        };
        let Verdict { denials, questions, by_rule, confinement } = &judged.verdict;
        if let Some(reason) = denials.first() {
            let text = format!("This call was denied by the user's permissions. It {}", explain(reason));
            return self.deny(&gate, Decider::Policy, &text);
        }
        let Some(question) = questions.first() else {
            // The first pass has been logged.
            let by = gate.operation.is_none().then_some(if *by_rule { Decider::Rule } else { Decider::Policy });
            return self.allow(gate, judged, by);
        };
        match &self.unattended {
            Some(terms) if terms.approves => self.allow(gate, judged, Some(Decider::Script)),
            Some(_) => {
                let why = explain(question);
                self.notify(Level::Warning, format!("Refused {}, which needs approval. It {why}", gate.tool.name));
                self.deny(
                    &gate,
                    Decider::Script,
                    &format!("This call was denied, since nobody is there to approve it. It {why}"),
                );
            }
            None => {
                let mut effects: Vec<_> =
                    judged.effects.iter().map(Effect::kind).chain(questions.iter().map(|it| it.effect)).collect();
                effects.sort_by_key(|kind| *kind as u8);
                effects.dedup();
                let approval = Approval {
                    id: random_id(),
                    item: None,
                    name: gate.tool.name.clone(),
                    call: gate.call(&self.record.cwd),
                    effects,
                    reasons: questions.clone(),
                    rules: questions.iter().map(propose).fold(Vec::new(), |mut all, rule| {
                        all.extend((!all.contains(&rule)).then_some(rule));
                        all
                    }),
                    purpose: gate.purpose(),
                    sandboxed: confinement.is_some(),
                };
                self.approvals.push(Pending { approval, gate, judged });
            }
        }
    }

    /// The bridge can ask before Pi's own event has told of the call, so its item is looked up each time.
    pub(super) fn shown_approval(&self, Pending { approval, gate, .. }: &Pending) -> Approval {
        Approval { item: self.transcript.item_of(&gate.call_id), ..approval.clone() }
    }

    fn allow(&mut self, gate: Gate, judged: Judged, by: Option<Decider>) {
        self.work.cleared.entry(gate.call_id.clone()).or_default().extend(exact(&judged.verdict.questions));
        if gate.operation.is_none() {
            self.work.has_acted |= judged.effects.iter().any(|effect| effect.kind() != EffectKind::ReadsFs);
            self.begin_call(&gate.call_id, &gate.tool.name);
        }
        let outcome = if judged.verdict.confinement.is_some() { Outcome::Sandboxed } else { Outcome::Allowed };
        by.inspect(|by| self.log(&gate, outcome, *by));
        self.let_through(gate, judged);
    }

    fn deny(&mut self, gate: &Gate, by: Decider, reason: &str) {
        match gate.hosts() {
            [] => self.transcript.deny(&gate.call_id),
            hosts => self.tab().decline(hosts),
        }
        gate.reply.fail(if gate.hosts().is_empty() { reason } else { "The page's public hosts were not allowed." });
        self.log(gate, Outcome::Denied, by);
    }

    fn log(&self, gate: &Gate, outcome: Outcome, by: Decider) {
        let subject = match gate.call(&self.record.cwd) {
            _ if !gate.hosts().is_empty() => gate.hosts().join(", "),
            Call::Browse { subject: text, .. } | Call::Speak { text } | Call::Schedule { prompt: text, .. } => text,
            Call::Read { path, .. } | Call::Write { path, .. } | Call::Edit { path, .. } | Call::List { path } => path,
            Call::Grep { path, .. } | Call::Find { path, .. } => path,
            Call::Artifact { title: text, .. } | Call::Comment { id: text, .. } => text,
            Call::Shell { command: text } | Call::Script { code: text } | Call::Other { input: text } => text,
        };
        let (session, name, subject) = (self.record.id.clone(), gate.tool.name.clone(), start_of(&subject).into());
        let decision = Decision { time: now(), session, name, subject, outcome, by };
        or_warn(self.hub.log_decision(&workspaces::id_of(&self.record.cwd), &decision));
    }

    pub fn answer(&mut self, id: &str, answer: Answer, reason: Option<String>) -> Result<()> {
        let index = self.approvals.iter().position(|pending| pending.approval.id == id);
        let index = index.ok_or_else(|| ErrorCode::NotFound.because("That approval is no longer waiting"))?;
        let (approval, workspace) = (self.approvals[index].approval.clone(), workspaces::id_of(&self.record.cwd));
        match answer {
            Answer::Session => self.set_limits(|limits| limits.granted.extend(exact(&approval.reasons)))?,
            Answer::Always => approval.rules.iter().try_for_each(|rule| self.hub.add_rule(&workspace, rule))?,
            Answer::Once | Answer::Deny => {}
        }
        let Pending { gate, judged, .. } = self.approvals.remove(index);
        if answer == Answer::Deny {
            let reason = reason
                .filter(|it| !it.trim().is_empty())
                .map(|it| format!(" Their reason: {}", self.hub.masks().text(&it)));
            self.deny(&gate, Decider::User, &format!("The user denied this call.{}", reason.unwrap_or_default()));
        } else {
            self.allow(gate, judged, Some(Decider::User));
        }
        Ok(())
    }
}
