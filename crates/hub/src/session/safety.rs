//! What governs a session, as its user and its model are told.

use super::Session;
use super::record::Limits;
use crate::workspaces::project::Project;
use piazza_exec::platform::open_without_links;
use piazza_pi::{Briefing, Folders, Tool};
use piazza_policy::apply_preset;
use piazza_protocol::{EffectKind, Permission, Preset, Result, Safety};
use piazza_workspace::{Access, Folder};
use std::io::Read;

/// How much of a memory folder's AGENTS.md the model is given.
const MAX_GUIDE: u64 = 32 << 10;

impl Session {
    /// The home folder and Pi's folders, as this session's Pi has them.
    pub(super) fn folders(&self) -> Folders {
        self.unattended.as_ref().map_or_else(|| self.hub.folders(), |terms| Folders::new(&terms.env))
    }

    pub fn set_limits(&mut self, change: impl FnOnce(&mut Limits)) -> Result<()> {
        self.record.change(&self.hub.store, |record| change(&mut record.limits))?;
        self.review_safety();
        Ok(())
    }

    pub fn review_safety(&mut self) {
        super::record::or_warn(self.project());
    }

    /// Reads the workspace anew, and brings the status up to date with it.
    pub(super) fn project(&mut self) -> Result<Project> {
        let project = self.hub.project(&self.record.cwd)?;
        let Limits { preset, tools, .. } = self.record.limits.clone();
        let permissions = apply_preset(project.permissions, preset);
        let lacks_sandbox = || match self.has_own_shell {
            true => Some("One of your Pi extensions has replaced the bash tool".into()),
            false => self.hub.lacks_sandbox(&project, &self.folders()),
        };
        let no_sandbox = (permissions.shell == Permission::Sandbox).then(lacks_sandbox).flatten();
        self.safety = Safety { preset, tools, permissions, no_sandbox };
        Ok(project)
    }

    pub(super) fn see_tools(&mut self, tools: &[Tool]) -> Result<Project> {
        self.has_own_shell = tools.iter().any(|tool| tool.is_shell() && !tool.has_hub_shell());
        self.project()
    }

    pub(super) fn is_listed(&self, tool: &Tool) -> bool {
        self.record.limits.tools.as_ref().is_none_or(|tools| tools.contains(&tool.name))
    }

    pub(super) fn brief(&mut self, briefing: &Briefing) {
        let project = self.see_tools(&briefing.tools);
        let Safety { preset, permissions, no_sandbox, .. } = &self.safety;
        let assigned = self.hub.settings().unwrap_or_default().tool_effects;
        let is_forbidden = |kind: &EffectKind| {
            *preset == Preset::ReadOnly && matches!(kind, EffectKind::WritesFs | EffectKind::WritesGit)
        };
        let has_browser = *preset != Preset::ReadOnly && self.hub.find_browser().is_ok();
        let has_voice = project.as_ref().is_ok_and(|project| project.voice.output);
        let hidden = briefing.tools.iter().filter(|tool| {
            let is_lacking = (tool.needs_browser() && !has_browser) || (tool.needs_voice() && !has_voice);
            is_lacking || !self.is_listed(tool) || tool.declared(&assigned).iter().any(is_forbidden)
        });
        let hidden = hidden.map(|tool| &*tool.name).collect();

        let mut instructions = project.map(|it| about(&it)).unwrap_or_default();
        if *preset == Preset::ReadOnly {
            instructions.push("The user has made this session read-only: you cannot change any file.".into());
        } else if permissions.shell == Permission::Sandbox && no_sandbox.is_none() {
            let network = if permissions.network == Permission::Allow {
                ""
            } else {
                " They have no network, but for ports that your own commands open."
            };
            instructions.push(format!(
                "Shell commands run in a sandbox. They can write only to the workspace and to $TMPDIR (not /tmp), and \
                 cannot read credentials.{network} If the sandbox blocks a command that the task needs, run it again \
                 with `access` and a `reason`, and the user is asked."
            ));
        }
        let secrets = self.hub.secret_names().unwrap_or_default();
        if let Some(first) = secrets.first() {
            instructions.push(format!(
                "The user keeps these secrets for your commands: {}. A command gets one as an environment variable only \
                 if its text names it, and the user is asked. For a program that reads one silently, write \
                 `{first}=${first} tool …`. Their values are masked in all output.",
                secrets.join(", ")
            ));
        }
        let told = self.told.replace(instructions.clone()).filter(|_| !briefing.starts_run);
        let news = told.and_then(|told| news(&told, &instructions));
        briefing.answer(hidden, &instructions.join("\n"), news, !secrets.is_empty());
    }
}

/// What the workspace's settings tell the model.
fn about(project: &Project) -> Vec<String> {
    let folder = |Folder { path, access, memory }: &Folder| {
        let (shown, may) =
            (path.display(), if *access == Access::Write { "You may write to it" } else { "It is only to be read" });
        let Some(name) = memory else { return format!("{shown} is also a root of this workspace. {may}.") };
        let mut guide = Vec::new();
        drop(
            open_without_links(&path.join("AGENTS.md"), false)
                .and_then(|file| file.take(MAX_GUIDE).read_to_end(&mut guide)),
        );
        let guide = String::from_utf8_lossy(&guide);
        let guide = if guide.is_empty() {
            String::new()
        } else {
            format!(" Its AGENTS.md says:\n{}", guide.trim_start_matches('\u{feff}').trim())
        };
        format!("{shown} is the memory folder {name:?}, with long-lived notes. {may}.{guide}")
    };
    let others = project.folders.iter().filter(|it| it.memory.is_some() || it.path != project.cwd);
    project.instructions.iter().cloned().chain(others.map(folder)).collect()
}

fn news(old: &[String], new: &[String]) -> Option<String> {
    let only = |start: &str, these: &[String], others: &[String]| -> String {
        these.iter().filter(|it| !others.contains(it)).map(|it| format!("\n\n{start}: {it}")).collect()
    };
    let changes = only("No longer holds", old, new) + &only("New", new, old);
    (!changes.is_empty()).then(|| format!("The settings of this workspace have changed.{changes}"))
}
