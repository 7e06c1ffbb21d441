//! The one table of Pi's built-in tools: how a call is shown, and what it does.

use crate::json::{count, list, text};
use crate::{Folders, Gate, Operation};
use path_clean::PathClean;
use piazza_policy::{Destination, Effect, Escalation, Own, World, analyse};
use piazza_protocol::{BrowserAction, Call, Change, DiffLine, EffectKind, Timing, When};
use serde_json::Value;
use soft_canonicalize::soft_canonicalize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use url::Url;

pub fn call(name: &str, input: &Value, cwd: &Path) -> Call {
    let field = |name: &str| text(&input[name]).to_owned();
    let given = text(&input["path"]);
    let given = given.strip_prefix('@').unwrap_or(given);
    let path = match Path::new(given).strip_prefix(cwd).map_or(given.into(), Path::to_string_lossy) {
        // Only a search or a listing means the folder by naming nothing.
        _ if given.is_empty() && matches!(name, "read" | "write" | "edit") => String::new(),
        path if path.is_empty() => ".".into(),
        path => path.into_owned(),
    };
    match name {
        "read" => Call::Read { path, line: count(&input["offset"]).max(1) },
        "write" => Call::Write { path, content: field("content") },
        "edit" => Call::Edit { path, diff: proposed_diff(input) },
        "bash" | "powershell" => Call::Shell { command: field("command") },
        "grep" => Call::Grep { pattern: field("pattern"), path },
        "find" => Call::Find { pattern: field("pattern"), path },
        "search_workspace" => Call::Grep { pattern: field("query"), path },
        "show_artifact" => Call::Artifact { title: field("title"), source: field("source") },
        "mark_comment_addressed" => {
            // Models also send the id as a number.
            let id = input["id"].as_u64().map_or_else(|| field("id"), |id| id.to_string());
            Call::Comment { id, reply: field("reply") }
        }
        "ls" => Call::List { path },
        "codemode" => Call::Script { code: field("code") },
        "speak" => Call::Speak { text: field("text") },
        "propose_schedule" => {
            let when = match field("cron") {
                cron if cron.is_empty() => When::Once { at: field("at") },
                expression => When::Cron { expression },
            };
            let time_zone = Some(field("time_zone")).filter(|zone| !zone.is_empty());
            Call::Schedule { prompt: field("prompt"), timing: Timing { when, time_zone } }
        }
        _ if let Some(action) = browser_action(name) => {
            let subject = ["url", "text", "target", "key"].map(field).into_iter().find(|it| !it.is_empty());
            Call::Browse { action, subject: subject.unwrap_or_default(), view: None }
        }
        _ => other(input),
    }
}

fn browser_action(tool: &str) -> Option<BrowserAction> {
    serde_json::from_value(tool.strip_prefix("browser_")?.into()).ok()
}

/// Takes an address as people write it: also without `http://`, or as the path of a file.
pub fn page_address(given: &str, cwd: &Path) -> Option<Url> {
    let given = given.trim();
    let has_scheme = |url: &Url| !url.cannot_be_a_base() || !url.path().starts_with(|it: char| it.is_ascii_digit());
    match Url::parse(given).ok().filter(has_scheme) {
        Some(url) => Some(url),
        None if given.starts_with(['/', '.']) || cwd.join(given).is_file() => Url::from_file_path(cwd.join(given)).ok(),
        None if given.split('/').next().is_some_and(|start| start.ends_with(':')) => None,
        None => Url::parse(&format!("http://{given}")).ok(),
    }
}

/// The effect of going there, with a file's links followed.
pub fn browsing(destination: Destination) -> Effect {
    Effect::Browses(match destination {
        Destination::File(path) => {
            soft_canonicalize(path).map_or(Destination::Never("its path cannot be followed"), Destination::File)
        }
        destination => destination,
    })
}

pub fn other(input: &Value) -> Call {
    Call::Other { input: format!("{input:#}") }
}

pub struct Tool {
    pub name: String,
    /// It is Pi's own, and not an extension's of the same name.
    pub is_built_in: bool,
    hints: Value,
}

/// What effects depend on, besides the call.
pub struct Surroundings<'a> {
    pub cwd: &'a Path,
    pub folders: &'a Folders,
    pub world: &'a dyn World,
    pub secrets: &'a [String],
    pub own: &'a Own,
    /// The user's word on tools that are not built in.
    pub assigned: &'a BTreeMap<String, Vec<EffectKind>>,
}

impl Tool {
    pub(crate) fn read(tool: &Value) -> Self {
        Self { name: text(&tool["name"]).into(), is_built_in: tool["builtIn"] == true, hints: tool["hints"].clone() }
    }

    pub fn is_shell(&self) -> bool {
        self.name == "bash"
    }

    /// Whether its commands run in the hub, where the sandbox and the secrets are.
    pub fn has_hub_shell(&self) -> bool {
        self.is_shell() && self.is_built_in
    }

    pub fn needs_browser(&self) -> bool {
        self.is_built_in && browser_action(&self.name).is_some()
    }

    pub fn needs_voice(&self) -> bool {
        self.is_built_in && self.name == "speak"
    }

    /// The kinds of effect that any call of it has.
    pub fn declared<'a>(&self, assigned: &'a BTreeMap<String, Vec<EffectKind>>) -> &'a [EffectKind] {
        match (self.is_built_in, self.name.as_str()) {
            (true, "read" | "grep" | "find" | "ls" | "search_workspace") => &[EffectKind::ReadsFs],
            (true, "write" | "edit") => &[EffectKind::WritesFs],
            (true, "generate_image") => &[EffectKind::WritesFs, EffectKind::Network],
            // The calls that a script makes come through the gate one by one.
            (true, "codemode" | "tool_search") => &[],
            (true, "mark_comment_addressed" | "show_artifact" | "speak") => &[],
            (true, "propose_schedule") => &[EffectKind::Unknown],
            _ if self.needs_browser() => &[EffectKind::Network],
            (_, "bash") => &[EffectKind::RunsShell],
            (_, name) => match assigned.get(name) {
                Some(kinds) => kinds,
                None if self.hints["readOnlyHint"] != true => &[EffectKind::Unknown],
                None if self.hints["openWorldHint"] == true => &[EffectKind::Network],
                None => &[EffectKind::ReadsFs],
            },
        }
    }
}

impl Gate {
    pub fn effects(&self, around: &Surroundings) -> Vec<Effect> {
        let (tool, input) = (&self.tool, &self.input);
        let path = || match &self.path {
            Some(path) => soft_canonicalize(path).ok(),
            None => resolve(input.get("path").filter(|it| !it.is_null()).map_or(Some("."), Value::as_str)?, around),
        };
        let commands = || {
            let escalation = match text(&input["access"]) {
                "network" => Some(Escalation::Network),
                "outside" => Some(Escalation::Outside),
                _ => None,
            };
            let (escalation, secrets) =
                if tool.has_hub_shell() { (escalation, around.secrets) } else { (None, &[][..]) };
            Some(analyse(input["command"].as_str()?, around.cwd, escalation, secrets, around.world))
        };
        let unknown = || Effect::Unknown(tool.name.clone());
        let effects = |kind: &EffectKind| match kind {
            _ if !input.is_object() => None,
            EffectKind::ReadsFs => Some(vec![Effect::Reads(path()?)]),
            // A tool that names no file might write any.
            EffectKind::WritesFs => Some(vec![Effect::Writes(input["path"].as_str().and(path())?)]),
            EffectKind::RunsShell => commands(),
            EffectKind::Network if tool.needs_browser() => Some(self.destinations(around).map(browsing).collect()),
            EffectKind::Unknown if let Call::Schedule { prompt, timing } = self.call(around.cwd) => {
                let (When::Once { at: when } | When::Cron { expression: when }) = timing.when;
                let zone = timing.time_zone.map(|zone| format!(" ({zone})")).unwrap_or_default();
                Some(vec![Effect::Schedules(format!("{when}{zone}: {prompt}"))])
            }
            EffectKind::Network => Some(vec![Effect::Network { subject: tool.name.clone(), certain: true }]),
            EffectKind::WritesGit => Some(vec![Effect::WritesGit(tool.name.clone())]),
            // If it looks like a shell, what the user has denied to shells is denied to it.
            EffectKind::Unknown => Some([unknown()].into_iter().chain(commands().into_iter().flatten()).collect()),
            EffectKind::UsesSecret => None,
        };
        tool.declared(around.assigned)
            .iter()
            .flat_map(|kind| effects(kind).unwrap_or_else(|| vec![unknown()]))
            .collect()
    }

    fn destinations(&self, around: &Surroundings) -> impl Iterator<Item = Destination> {
        let asked = match self.input["url"].as_str().map(|given| page_address(given, around.cwd)) {
            Some(Some(url)) => around.own.of_url(&url),
            Some(None) => Destination::Never("it is not an address"),
            None => Destination::Local,
        };
        [asked].into_iter().chain(self.hosts().iter().cloned().map(Destination::Public))
    }

    /// What a page wants to reach, if that is what this pass asks. The call itself has run by then.
    pub fn hosts(&self) -> &[String] {
        if let Some(Operation::Browse { hosts, .. }) = &self.operation { hosts } else { &[] }
    }
}

/// The file that Pi's tools would open for this spelling.
fn resolve(path: &str, around: &Surroundings) -> Option<PathBuf> {
    let odd_space = |it| matches!(it, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}');
    let mut path = path.strip_prefix('@').unwrap_or(path).replace(odd_space, " ");
    if let Some(url) = path.strip_prefix("file://") {
        let url = url.split(['?', '#']).next()?.replace('\\', "/");
        let escaped = url.strip_prefix("localhost").unwrap_or(&url).strip_prefix('/')?;
        path = format!("/{}", percent_encoding::percent_decode_str(escaped).decode_utf8().ok()?);
    }
    // Pi drops `..` from the text before any link is followed.
    soft_canonicalize(around.cwd.join(around.folders.expand(&path)).clean()).ok()
}

fn proposed_diff(input: &Value) -> Vec<DiffLine> {
    // Older versions of Pi had one edit a call, beside the path.
    let edits = list(&input["edits"]).iter().chain(input.get("oldText").map(|_| input));
    let mut diff = Vec::new();
    for edit in edits {
        if !diff.is_empty() {
            diff.push(GAP);
        }
        for (change, side) in [(Change::Removed, "oldText"), (Change::Added, "newText")] {
            diff.extend(text(&edit[side]).lines().map(|text| DiffLine { change, line: None, text: text.into() }));
        }
    }
    diff
}

const GAP: DiffLine = DiffLine { change: Change::Gap, line: None, text: String::new() };

/// Reads the diff in an edit's result, whose lines are a sign, a padded number, a space and the text.
pub fn made_diff(diff: &str) -> Vec<DiffLine> {
    let line = |row: &str| {
        let change = match row.chars().next()? {
            '+' => Change::Added,
            '-' => Change::Removed,
            _ => Change::Same,
        };
        let (number, text) = row.get(1..)?.trim_start().split_once(' ')?;
        Some(DiffLine { change, line: Some(number.parse().ok()?), text: text.into() })
    };
    diff.lines().map(|row| line(row).unwrap_or(GAP)).collect()
}
