use path_clean::PathClean;
use piazza_policy::{Effect, Escalation, Places, Policy, Verdict, World, analyse, propose};
use piazza_protocol::{Permission, Permissions, Preset, Rule};
use std::path::{Path, PathBuf};

const PROJECT: &str = "/home/u/project";

struct Disk;

impl World for Disk {
    fn resolve(&self, cwd: &Path, path: &str) -> Option<PathBuf> {
        let path = cwd.join(path.strip_prefix('~').map_or(path.into(), |rest| format!("/home/u{rest}"))).clean();
        Some(
            path.strip_prefix("/home/u/project/link").map_or(path.clone(), |rest| Path::new("/home/u/.ssh").join(rest)),
        )
    }

    fn git_is_plain(&self, folder: &Path) -> bool {
        !folder.ends_with("hooked")
    }
}

fn judge(settings: &str, call: &str, rules: &[Rule]) -> Verdict {
    let places = Places {
        read_only: Vec::new(),
        roots: vec![PROJECT.into()],
        credentials: vec!["/home/u/.ssh".into(), "/home/u/.aws".into()],
        protected: Vec::new(),
    };
    let setting = |name: &str| settings.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
    let permission = |name, usual| match setting(name) {
        Some("allow") => Permission::Allow,
        Some("ask") => Permission::Ask,
        Some("deny") => Permission::Deny,
        _ => usual,
    };
    let usual = Permissions::default();
    let permissions = Permissions {
        files: permission("files", usual.files),
        shell: permission("shell", usual.shell),
        git: permission("git", usual.git),
        network: permission("network", usual.network),
    };
    let preset = match setting("preset") {
        Some("readOnly") => Preset::ReadOnly,
        Some("fullAccess") => Preset::FullAccess,
        _ => Preset::WorkspaceWrite,
    };
    let path = |path| Disk.resolve(PROJECT.as_ref(), path).unwrap();
    let shell = |script, escalation| analyse(script, PROJECT.as_ref(), escalation, &["TOKEN".into()], &Disk);
    let (effects, is_command) = match call.split_once(' ') {
        Some(("read", rest)) => (vec![Effect::Reads(path(rest))], false),
        Some(("write", rest)) => (vec![Effect::Writes(path(rest))], false),
        Some(("network:", rest)) => (shell(rest, Some(Escalation::Network)), true),
        Some(("outside:", rest)) => (shell(rest, Some(Escalation::Outside)), true),
        _ => (shell(call, None), true),
    };
    let has_sandbox = is_command && setting("sandbox").is_none();
    let guards_git = setting("mounts").is_none();
    Policy { permissions, preset, has_sandbox, guards_git, places: &places, rules }.judge(&effects)
}

fn word(verdict: &Verdict) -> String {
    match &verdict.confinement {
        _ if !verdict.denials.is_empty() => "deny".into(),
        _ if !verdict.questions.is_empty() => "ask".into(),
        Some(it) => format!("box{}{}", if it.network { "+net" } else { "" }, if it.git { "+git" } else { "" }),
        None => "run".into(),
    }
}

/// The settings, the decision and the call of each row.
fn table() -> Vec<(&'static str, &'static str, String)> {
    let mut settings = "";
    let row = |line: &'static str| {
        settings = line.strip_prefix('[').map_or(settings, |rest| rest.trim_end_matches(']'));
        line.split_once(" | ").map(|(decision, call)| (settings, decision, call.replace('⏎', "\n")))
    };
    include_str!("decisions.txt").lines().filter(|line| !line.starts_with('#')).filter_map(row).collect()
}

#[test]
fn the_table_holds() {
    let wrong = |(settings, expected, call): &(&str, &str, String)| {
        let verdict = judge(settings, call, &[]);
        (word(&verdict) != *expected).then(|| format!("[{settings}] {call:?} should be {expected}: {verdict:?}\n"))
    };
    assert!(table().len() >= 150);
    assert_eq!(table().iter().filter_map(wrong).collect::<String>(), "");
}

#[test]
fn a_denied_command_joined_to_an_allowed_one_is_never_allowed() {
    let is_script = |call: &str| !["read ", "write ", "network: ", "outside: "].iter().any(|it| call.starts_with(it));
    let scripts: Vec<_> = table().into_iter().filter(|(.., call)| is_script(call)).collect();
    let denied: Vec<_> = scripts.iter().filter(|(_, decision, _)| *decision == "deny").collect();
    let quote = |script: &str| format!("'{}'", script.replace('\'', r"'\''"));
    let mut random = fastrand::Rng::with_seed(3141);
    let mut checked = 0;
    while checked < 2000 {
        let (settings, _, call) = denied[random.usize(..denied.len())];
        let mut script = call.clone();
        for _ in 0..random.usize(1..4) {
            let other = &scripts[random.usize(..scripts.len())].2;
            if matches!(&*word(&judge(settings, other, &[])), "ask" | "deny") {
                continue;
            }
            // A line break ends the other's comment or here-document.
            let (inner, other) = (script.clone(), format!("{{ {other}\n}}"));
            script = match random.usize(..14) {
                0 => format!("{other}; {inner}"),
                1 => format!("{inner}\n{other}"),
                2 => format!("{other} && {inner}"),
                3 => format!("{other} || {inner}"),
                4 => format!("{other} | {inner}"),
                5 => format!("{other} & {inner}"),
                6 => format!("({inner}\n) | {other}"),
                7 => format!("{other}; git log \"$({inner}\n)\""),
                8 => format!("{other} < <({inner}\n)"),
                9 => format!("if {other}; then {inner}\nfi"),
                10 => format!("{other}; bash -c {}", quote(&inner)),
                11 => format!("{other} | xargs sh -c {}", quote(&inner)),
                12 => format!("{other}; env A=1 sh -c {}", quote(&inner)),
                _ => format!("{other} <<END{checked}\n$({inner}\n)\nEND{checked}"),
            };
            // Not even after the user has said "always" to all that they could be asked.
            let asked = judge(settings, &other, &[]).questions;
            let verdict = judge(settings, &script, &asked.iter().map(propose).collect::<Vec<_>>());
            assert!(matches!(&*word(&verdict), "deny" | "ask"), "[{settings}] {script}");
            checked += 1;
        }
    }
}

#[test]
fn always_remembers_a_narrow_rule() {
    for (settings, allowed, covered, still_asks) in [
        ("shell=ask", "npm test -- a", "npm 'test' b", "npm testx"),
        ("shell=ask", "npm test", "npm test && ls", "npm test && rm file"),
        ("shell=ask", "npm test", "timeout 9 npm test", "NODE_OPTIONS=x npm test"),
        ("shell=ask", "npm run build", "npm run build --watch", "npm run deploy"),
        ("shell=ask", "rm build", "rm build", "rm build /"),
        ("shell=ask", "python3 check", "python3 check", "python3 check more"),
        ("", "git commit -m One", "git commit -m Two", "git push"),
        ("", "git branch new", "git branch new", "git branch -D main"),
        ("", "git config user.name Me", "git config user.name Me", "git config core.fsmonitor x"),
        ("", "git stash pop", "git stash pop -q", "git stash clear"),
        ("", "network: cargo build", "network: cargo build --release", "outside: cargo build"),
        ("", "network: cargo build", "network: cargo build | head", "network: cargo build; ./upload"),
        ("", "npm install", "npm install a 2>&1 | tail -5 > log", "npm install; curl https://example.invalid"),
        ("", "npm install", "cd src && npm install && echo done", "npm install && ./echo"),
        ("", "npm install", "npm install || exit 3", "npm install || printf -v PATH ."),
        ("", "npm install && make", "npm install a; make", "npm install && $X"),
        ("", "git add x", "git add y && git status", "git add x; sh s.sh"),
        ("", "git add x", "git add $(ls)", "git add x; echo text > $FILE"),
        ("", "git add x; npm install", "git add y; npm install", "git add x; npm ci"),
        ("", "echo a > .pi/notes", "echo b > .pi/notes", "echo a > .pi/notes; sh s.sh"),
        ("git=allow network=allow", "outside: make all", "outside: make all -j2", "outside: make all && $X"),
        ("", "outside: make all", "outside: make all | head", "outside: make all; tail ~/.ssh/key"),
        ("shell=ask", "cat a | bash", "cat a | bash", "cat b | bash"),
        ("shell=ask", "bash <<E\nls\nE", "bash <<E\nls\nE", "bash <<E\nrm file\nE"),
        ("", "echo $TOKEN", "echo $TOKEN", "echo $TOKEN | base64"),
        ("", "write /tmp/a", "write /tmp/a", "write /tmp/a b"),
    ] {
        let rules: Vec<_> = judge(settings, allowed, &[]).questions.iter().map(propose).collect();
        let verdict = judge(settings, covered, &rules);
        assert!(verdict.questions.is_empty() && verdict.by_rule, "{allowed} should cover {covered}");
        assert_eq!(word(&judge(settings, still_asks, &rules)), "ask", "{allowed} should not cover {still_asks}");
        assert_eq!(word(&judge("shell=deny files=deny", covered, &rules)), "deny");
    }
}

#[test]
fn scripts_past_the_limits_ask() {
    let nested = format!("{}ls{}", "( ".repeat(5000), " )".repeat(5000));
    for script in [nested, "env ".repeat(50) + "ls", "ls;".repeat(100_000), "ls|".repeat(8000) + "ls", "ls\r".into()] {
        assert_eq!(word(&judge("mounts=no", &script, &[])), "ask");
    }
}

#[test]
fn scripts_that_would_take_minutes_to_read_ask() {
    for piece in [")", "<<E\n"] {
        assert_eq!(word(&judge("mounts=no", &piece.repeat(250_000 / piece.len()), &[])), "ask");
    }
}

#[test]
fn fuzzed_scripts_are_judged() {
    piazza_testkit::fuzz("script", table().into_iter().map(|(.., call)| call).collect(), |file| {
        judge("", &format!(" {}", String::from_utf8_lossy(&std::fs::read(file).unwrap())), &[]);
    });
}
