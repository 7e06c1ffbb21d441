//! Finds the effects of a shell script: those of every command in it, however it is nested or wrapped.

use crate::programs::{self, Inner};
use crate::syntax::{self, Part, Word};
use crate::{Effect, git};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Wrappers and `bash -c` nested deeper than this are unclear.
const MAX_NESTING: usize = 8;
/// So is what takes longer than this. The grammar can take minutes over a broken script, and each git command costs a process.
const MAX_TIME: Duration = Duration::from_secs(2);

/// What the analysis needs to know of the disk.
pub trait World {
    /// Where a shell in `cwd` would find `path`, links followed. A leading `~` is the home folder.
    fn resolve(&self, cwd: &Path, path: &str) -> Option<PathBuf>;
    /// Whether git in this folder can read without its repository making it run something.
    fn git_is_plain(&self, folder: &Path) -> bool;
}

/// What the agent asks for beyond the sandbox.
#[derive(Clone, Copy, PartialEq)]
pub enum Escalation {
    Network,
    Outside,
}

/// `secrets` are the names in the keychain.
pub fn analyse(
    script: &str,
    cwd: &Path,
    escalation: Option<Escalation>,
    secrets: &[String],
    world: &dyn World,
) -> Vec<Effect> {
    let (folders, deadline) = (Some(vec![cwd.into()]), Instant::now() + MAX_TIME);
    let mut analysis = Analysis { world, deadline, folders, in_loop: false, is_unclear: false, effects: Vec::new() };
    analysis.script(script, 0);
    let mut effects = analysis.effects;
    // What `sh` or `$X` does depends on the rest, so only the whole script can be allowed.
    effects.extend(analysis.is_unclear.then(|| Effect::Unclear(script.into())));
    if let Some(escalation) = escalation {
        // Each command gets what is asked for, so a remembered prefix must cover each. Readers gain nothing by it.
        let command = |effect: &Effect| match effect {
            Effect::Inert(command) if escalation == Escalation::Outside => Some(command.clone()),
            _ => effect.command().cloned(),
        };
        let mut commands: Vec<_> = effects.iter().filter_map(command).collect();
        commands.extend(commands.is_empty().then(|| script.into()));
        effects.extend(commands.into_iter().map(|subject| match escalation {
            Escalation::Network => Effect::Network { subject, certain: true },
            Escalation::Outside => Effect::Unsandboxed(subject),
        }));
    }
    let named = secrets.iter().filter(|name| names_secret(script, name));
    effects.extend(named.map(|name| Effect::Secret { name: name.clone(), command: script.into() }));
    effects
}

/// Whether `$name` or `${name` is anywhere in the text, even in quotes for an inner shell.
pub fn names_secret(script: &str, name: &str) -> bool {
    let follows_sign =
        script.split('$').skip(1).filter_map(|rest| rest.strip_prefix('{').unwrap_or(rest).strip_prefix(name));
    follows_sign.into_iter().any(|after| !after.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '_'))
}

/// A command's words in one spelling, which rules are matched against.
fn spell(assignments: &[String], words: &[Word]) -> String {
    let is_bare =
        |value: &str| !value.is_empty() && value.chars().all(|it| it.is_alphanumeric() || "-_./=:@%+,~^".contains(it));
    let word = |word: &Word| match &word.value {
        Some(value) if is_bare(value) => value.clone(),
        Some(value) => format!("'{}'", value.replace('\'', r"'\''")),
        None => word.source.clone(),
    };
    assignments.iter().cloned().chain(words.iter().map(word)).collect::<Vec<_>>().join(" ")
}

struct Analysis<'a> {
    world: &'a dyn World,
    deadline: Instant,
    /// Every folder that the shell may be in by now, since a `cd` may have failed or been in a subshell.
    folders: Option<Vec<PathBuf>>,
    in_loop: bool,
    is_unclear: bool,
    effects: Vec<Effect>,
}

impl Analysis<'_> {
    fn script(&mut self, script: &str, depth: usize) {
        for part in syntax::parse(script, self.deadline) {
            match part {
                _ if Instant::now() > self.deadline => return self.is_unclear = true,
                Part::Command { assignments, words } => self.command(&assignments, &words, depth),
                Part::Redirect { source, writes, target } => self.redirect(source, writes, &target),
                Part::State(source) => self.effects.push(Effect::Runs(source)),
                Part::Loop => self.in_loop = true,
                Part::Unclear => self.is_unclear = true,
            }
        }
    }

    /// All that a path may mean, or `None` if that is not known.
    fn resolve(&self, path: &str) -> Option<Vec<PathBuf>> {
        match &self.folders {
            _ if path.starts_with(['/', '~']) => Some(vec![self.world.resolve(Path::new("/"), path)?]),
            folders => folders.as_ref()?.iter().map(|folder| self.world.resolve(folder, path)).collect(),
        }
    }

    fn redirect(&mut self, source: String, writes: bool, target: &Word) {
        if target.is(&["/dev/null", "/dev/stdout", "/dev/stderr"]) {
            return;
        }
        let is_socket =
            ["/dev/tcp/", "/dev/udp/"].iter().any(|it| target.value.as_ref().unwrap_or(&target.source).contains(it));
        let paths = target.value.as_deref().filter(|_| !is_socket).and_then(|path| self.resolve(path));
        if is_socket {
            self.effects.push(Effect::Network { subject: source.clone(), certain: false });
        }
        if paths.is_none() {
            self.effects.push(Effect::Runs(source));
        } else if writes {
            self.effects.push(Effect::Inert(source));
        }
        let effect =
            |path| if writes { Effect::CommandWrites(path) } else { Effect::CommandReads { path, deep: false } };
        self.effects.extend(paths.into_iter().flatten().map(effect));
    }

    fn command(&mut self, assignments: &[String], words: &[Word], depth: usize) {
        let command = spell(assignments, words);
        let Some((Some(path), arguments)) = words.split_first().map(|(name, rest)| (name.value.as_deref(), rest))
        else {
            return self.is_unclear = true;
        };
        let program = path.rsplit('/').next().unwrap_or(path);
        // A program of a known name may be another, or be changed by its environment.
        let is_usual =
            assignments.is_empty() && ["", "/bin/", "/usr/bin/"].contains(&&path[..path.len() - program.len()]);
        let is_known = if let Some(inner) = programs::inner(program, arguments) {
            let inner = if depth < MAX_NESTING { inner } else { vec![Inner::Unclear] };
            inner.into_iter().map(|inner| self.inner(inner, depth)).filter(|is_all| !is_all).count() == 0
        } else if program == "git" || program.starts_with("git-") {
            self.git(&command, program, arguments)
        } else if matches!(program, "cd" | "pushd" | "popd") {
            self.change_folder(&command, program, arguments)
        } else {
            let network = programs::network(program, arguments);
            self.effects.extend(network.map(|certain| Effect::Network { subject: command.clone(), certain }));
            self.reader(&command, program, arguments)
        };
        if !is_known || !is_usual {
            let is_inert = is_usual && programs::INERT.contains(&program);
            self.effects.push(if is_inert { Effect::Inert(command) } else { Effect::Runs(command) });
        }
    }

    // Each of the following returns whether its effects tell all that the command does.

    fn inner(&mut self, inner: Inner, depth: usize) -> bool {
        match inner {
            Inner::Command { words, plain } => {
                self.command(&[], &words, depth + 1);
                return plain;
            }
            Inner::Script(script) => self.script(&script, depth + 1),
            Inner::Unclear => self.is_unclear = true,
        }
        true
    }

    fn git(&mut self, command: &str, program: &str, arguments: &[Word]) -> bool {
        let dashed = program.strip_prefix("git-").map(|name| Word { source: name.into(), value: Some(name.into()) });
        let arguments: Vec<_> = dashed.into_iter().chain(arguments.iter().cloned()).collect();
        let Some(git) = git::judge(&arguments) else {
            self.is_unclear = true;
            return true;
        };
        self.effects.extend(git.network.then(|| Effect::Network { subject: command.into(), certain: true }));
        self.effects.extend(git.writes.then(|| Effect::WritesGit(command.into())));
        let Some(folders) = self.resolve(git.folder.unwrap_or(".")).filter(|_| !git.runs) else { return false };
        if git.writes || git.network {
            return true;
        }
        self.effects.push(Effect::Looks { command: command.into(), always: true });
        // Git reads any file that it is pointed at, in a repository or not.
        let words = arguments.iter().filter_map(|word| word.value.as_deref()).flat_map(|word| word.rsplit('=').next());
        for word in words.chain(["."]) {
            let paths = folders.iter().filter_map(|folder| self.world.resolve(folder, word));
            self.effects.extend(paths.map(|path| Effect::CommandReads { path, deep: word != "." }));
        }
        folders.iter().all(|folder| self.world.git_is_plain(folder))
    }

    fn change_folder(&mut self, command: &str, program: &str, arguments: &[Word]) -> bool {
        let target = match arguments {
            [Word { value: Some(path), .. }] if program == "cd" && !path.starts_with('-') && !self.in_loop => {
                Some(path)
            }
            _ => None,
        };
        // The shell takes `..` off the text of its folder, which differs once it has gone through a link.
        let target =
            target.filter(|path| !path.contains("..") || self.folders.as_ref().is_some_and(|it| it.len() == 1));
        let target = target.filter(|path| !path.trim_start_matches("../").contains("/.."));
        let reached = target.and_then(|path| self.resolve(path));
        self.folders =
            self.folders.take().zip(reached).map(|(old, new)| [old, new].concat()).filter(|all| all.len() <= 16);
        self.effects.push(Effect::Looks { command: command.into(), always: true });
        self.folders.is_some()
    }

    fn reader(&mut self, command: &str, program: &str, arguments: &[Word]) -> bool {
        let values: Vec<_> = arguments.iter().filter_map(|word| word.value.as_deref()).collect();
        let Some((paths, deep)) = programs::reads(program, &values) else { return false };
        let paths: Vec<_> = paths.into_iter().map(|path| self.resolve(path)).collect();
        let is_whole = values.len() == arguments.len() && paths.iter().all(Option::is_some);
        self.effects.push(Effect::Looks { command: command.into(), always: false });
        self.effects.extend(paths.into_iter().flatten().flatten().map(|path| Effect::CommandReads { path, deep }));
        is_whole
    }
}
