//! What "Always allow" remembers.

use crate::programs::SHELLS;
use piazza_protocol::{Cause, EffectKind, Reason, Rule};

/// Programs whose second word says nothing of what the rest will do.
const OPEN_ENDED: [&str; 28] = [
    "rm", "mv", "cp", "ln", "dd", "chmod", "chown", "kill", "tee", "touch", "mkdir", "cat", "sed", "awk", "find",
    "env", "xargs", "sudo", "doas", "exec", "curl", "wget", "ssh", "scp", "node", "perl", "ruby", "export",
];
/// Subcommands whose next word is what really runs.
const RUNNERS: [&str; 11] =
    ["run", "exec", "x", "dlx", "compose", "pip", "remote", "stash", "worktree", "submodule", "reflog"];
/// Subcommands that create, overwrite or delete, as their flags say.
const OPEN_ENDED_GIT: [&str; 3] = ["branch", "config", "tag"];

pub(crate) fn covers(Rule { reason: allowed, prefix }: &Rule, reason: &Reason) -> bool {
    let rest = reason.subject.strip_prefix(&allowed.subject);
    (allowed.effect, allowed.cause) == (reason.effect, reason.cause)
        && rest.is_some_and(|rest| rest.is_empty() || (*prefix && rest.starts_with(' ')))
}

/// The narrow rule that answers a question from now on: a program with its subcommand, or else just this.
pub fn propose(reason: &Reason) -> Rule {
    let is_command =
        matches!(reason.cause, Cause::Permission | Cause::Unsandboxed) && reason.effect != EffectKind::WritesFs;
    let words: Vec<_> = reason.subject.split(' ').collect();
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphabetic) && word.chars().all(|it| it.is_alphanumeric() || "-_:".contains(it))
    };
    let program = words[0].rsplit('/').next().unwrap_or_default();
    let is_open_ended = OPEN_ENDED.contains(&program)
        || SHELLS.contains(&program)
        || program.starts_with("python")
        || (program == "git" && words.get(1).is_some_and(|word| OPEN_ENDED_GIT.contains(word)));
    let length = if words.get(1).is_some_and(|word| RUNNERS.contains(word)) { 3 } else { 2 };
    let is_plain =
        |start: &&[&str]| !start[0].contains(['=', '\'', '"', '$', '<', '>']) && start[1..].iter().all(is_name);
    match words.get(..length).filter(|_| is_command && !is_open_ended).filter(is_plain) {
        Some(start) => Rule { reason: Reason { subject: start.join(" "), ..reason.clone() }, prefix: true },
        None => Rule { reason: reason.clone(), prefix: false },
    }
}
