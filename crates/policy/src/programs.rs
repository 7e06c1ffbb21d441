//! What is known of particular programs, git aside.

use crate::syntax::Word;

/// What a program that starts other programs would start.
pub enum Inner {
    /// `plain` if the wrapper changes nothing that matters about it.
    Command {
        words: Vec<Word>,
        plain: bool,
    },
    Script(String),
    Unclear,
}

pub const SHELLS: [&str; 7] = ["bash", "sh", "zsh", "dash", "ksh", "ash", "fish"];
/// Programs that start nothing, write nothing and connect nowhere, whatever their words.
pub const INERT: [&str; 14] =
    [":", "cat", "echo", "exit", "false", "grep", "head", "ls", "pwd", "seq", "sleep", "tail", "true", "wc"];
/// More that write no file.
pub const QUIET: [&str; 5] = ["[", "date", "printf", "test", "wait"];

/// `None` if the program starts nothing, or nothing that its words name.
pub fn inner(program: &str, arguments: &[Word]) -> Option<Vec<Inner>> {
    // For each: the options without a value, those with one, and how many operands come before the command.
    let (flags, options, operands): (&[&str], &[&str], usize) = match program {
        "command" if arguments.first()?.is(&["-v", "-V"]) => return None,
        "command" | "builtin" | "nohup" | "time" | "coproc" | "busybox" => (&["-p"], &[], 0),
        "env" => (&["-i", "-", "-0", "--ignore-environment"], &["-u", "--unset"], 0),
        "exec" => (&["-c", "-l"], &["-a"], 0),
        "nice" => (&[], &["-n", "--adjustment"], 0),
        "setsid" => (&["-f", "-w", "--fork", "--wait"], &[], 0),
        "stdbuf" => (&[], &["-i", "-o", "-e"], 0),
        "timeout" => (&["--foreground", "--preserve-status", "-v"], &["-k", "-s", "--signal", "--kill-after"], 1),
        "sudo" | "doas" => (&["-n", "-E", "-H"], &["-u", "-g"], 0),
        "xargs" => (&["-0", "-r", "-t", "--null", "--no-run-if-empty"], &["-n", "-P", "-L", "-d", "-I"], 0),
        "find" => return found_actions(arguments),
        "eval" | "watch" => return Some(vec![script(arguments)]),
        "trap" => return Some(vec![script(arguments.get(..1)?)]),
        "su" | "parallel" | "alias" => return Some(vec![Inner::Unclear]),
        _ if SHELLS.contains(&program) => return shell_script(arguments).map(|inner| vec![inner]),
        _ => return None,
    };
    let (mut rest, mut placeholder) = (arguments, None);
    while let [first, after @ ..] = rest
        && (first.source.starts_with('-') || first.value.as_ref().is_some_and(|it| it.starts_with('-')))
    {
        let option = options.iter().find(|option| first.value.as_ref().unwrap_or(&first.source).starts_with(**option));
        rest = match (option, after) {
            _ if first.is(flags) || first.is(&["--"]) => after,
            (Some(option), [value, after @ ..]) if first.is(&[option]) && value.value.is_some() => {
                placeholder = value.value.clone().filter(|_| *option == "-I").or(placeholder);
                after
            }
            (Some(&"-I"), _) if first.source == "-I{}" || first.value.is_some() => {
                placeholder = first.value.as_ref().unwrap_or(&first.source).get(2..).map(String::from);
                after
            }
            (Some(_), _) if first.value.is_some() => after,
            _ => return Some(vec![Inner::Unclear]),
        };
    }
    let is_assignment = |word: &&Word| matches!(program, "env" | "sudo") && word.source.contains('=');
    let skipped = operands + rest.iter().take_while(is_assignment).count();
    let mut words = filled_in(rest.get(skipped..).filter(|words| !words.is_empty())?, placeholder.as_deref());
    if program == "xargs" && placeholder.is_none() {
        words.push(Word { source: "…".into(), value: None });
    }
    let plain =
        matches!(program, "command" | "time" | "nice" | "timeout" | "nohup" | "xargs" | "env") && skipped == operands;
    Some(vec![Inner::Command { words, plain }])
}

/// Forgets the value of each word into which a wrapper puts its input.
fn filled_in(words: &[Word], placeholder: Option<&str>) -> Vec<Word> {
    let is_fixed = |value: &String| placeholder.is_none_or(|placeholder| !value.contains(placeholder));
    words.iter().map(|word| Word { source: word.source.clone(), value: word.value.clone().filter(is_fixed) }).collect()
}

fn script(words: &[Word]) -> Inner {
    let values: Option<Vec<_>> = words.iter().map(|word| word.value.as_deref()).collect();
    values
        .filter(|it| !it.first().is_some_and(|it| it.starts_with('-')))
        .map_or(Inner::Unclear, |it| Inner::Script(it.join(" ")))
}

/// A shell that is given a file is a program like any other. One that reads its input could do anything.
fn shell_script(arguments: &[Word]) -> Option<Inner> {
    let (mut rest, mut has_script) = (arguments, false);
    loop {
        let Some((Some(value), after)) = rest.split_first().map(|(first, after)| (first.value.as_deref(), after))
        else {
            return Some(Inner::Unclear);
        };
        rest = match value.strip_prefix('-') {
            Some("-version") => return None,
            Some(letters) if letters.chars().all(|it| "celnuvxo".contains(it)) && !letters.is_empty() => {
                has_script |= letters.contains('c');
                after.get(letters.matches('o').count()..).unwrap_or_default()
            }
            None if has_script => return Some(Inner::Script(value.into())),
            None if !value.starts_with(['+']) && !value.starts_with("/dev/") => return None,
            _ => return Some(Inner::Unclear),
        };
    }
}

fn found_actions(arguments: &[Word]) -> Option<Vec<Inner>> {
    let actions = arguments.split(|word| word.is(&["-exec", "-execdir", "-ok", "-okdir"])).skip(1);
    let commands = actions.filter_map(|words| words.split(|word| word.is(&[";", "+"])).next());
    let inner: Vec<_> =
        commands.map(|words| Inner::Command { words: filled_in(words, Some("{}")), plain: false }).collect();
    Some(inner).filter(|inner| !inner.is_empty())
}

/// For a program that only reads when given these words: the paths, and whether it reads all below them.
pub fn reads<'a>(program: &str, arguments: &[&'a str]) -> Option<(Vec<&'a str>, bool)> {
    let has_long = |names: &[&str]| arguments.iter().any(|word| names.iter().any(|name| word.starts_with(name)));
    let has_short = |letters: &[char]| {
        arguments.iter().any(|word| word.starts_with('-') && !word.starts_with("--") && word.contains(letters))
    };
    let (does_more, deep) = match program {
        "cat" | "head" => (false, false),
        "wc" => (has_long(&["--f"]), false),
        "ls" => (has_short(&['L']) || has_long(&["--de"]), has_short(&['R']) || has_long(&["--rec"])),
        "rg" => {
            let runs_or_follows =
                has_long(&["--pre", "--hostname-bin", "--search-zip", "--follow", "--file=", "--ignore-file"]);
            (runs_or_follows || has_short(&['z', 'L', 'f']), true)
        }
        "find" => (has_long(&["-exec", "-ok", "-delete", "-fprint", "-fls", "-L", "-follow", "-files0-from"]), true),
        _ => return None,
    };
    // Any word might be a path; one that is not does no harm.
    let paths = arguments.iter().copied().chain((deep || program == "ls").then_some("."));
    (!does_more).then(|| (paths.collect(), deep))
}

/// Whether a program uses the network when given these words, and if so whether it is of no use without.
pub fn network(program: &str, arguments: &[Word]) -> Option<bool> {
    let is_flag = |word: &&Word| word.source.starts_with(['-', '+']);
    let verbs: Vec<_> = arguments.iter().filter(|word| !is_flag(word)).take(2).collect();
    let verb_is = |any: &[&str]| verbs.first().is_some_and(|verb| verb.is(any));
    let downloads = match program {
        "curl" | "wget" => {
            // A URL needs no scheme. Without one, a word after a flag may just as well be its value.
            let is_url = |(at, word): &(usize, &Word)| {
                let is_operand = !is_flag(word) && !arguments[..*at].last().is_some_and(|it| is_flag(&it));
                is_operand || word.source.contains("://") || is_loopback(word)
            };
            let urls: Vec<_> = arguments.iter().enumerate().filter(is_url).collect();
            let is_local = !urls.is_empty() && urls.iter().all(|(_, url)| is_loopback(url));
            return (!is_local).then_some(false);
        }
        "ssh" | "scp" | "sftp" | "nc" | "ncat" | "telnet" | "ftp" | "ping" | "dig" | "gh" => return Some(false),
        "npm" | "pnpm" | "yarn" | "bun" => verb_is(&["install", "i", "ci", "add", "update", "upgrade", "publish"]),
        "cargo" => verb_is(&["fetch", "add", "update", "install", "publish"]),
        "pip" | "pip3" | "gem" | "bundle" | "composer" => verb_is(&["install", "download", "update"]),
        "uv" | "poetry" => verb_is(&["sync", "add", "lock"]) || verbs.iter().any(|verb| verb.is(&["install"])),
        "go" => verb_is(&["get"]) || (verb_is(&["mod"]) && verbs.iter().any(|verb| verb.is(&["download", "tidy"]))),
        _ => false,
    };
    (downloads && !arguments.iter().any(|word| word.is(&["--offline", "--no-index"]))).then_some(true)
}

fn is_loopback(url: &Word) -> bool {
    let url = url.value.as_deref().unwrap_or_default();
    let rest = url.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).map_or(url, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(authority, |it| it.0);
    matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0" | "[::1]")
}
