//! A temporary home folder with Pi set up for the scripted model, and a git project in it.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use tempfile::TempDir;

pub struct Home {
    pub path: PathBuf,
    pub project: PathBuf,
    /// The whole environment for a program under test.
    pub env: BTreeMap<String, String>,
    _folder: TempDir,
}

impl Home {
    pub fn new(model_url: &str) -> Self {
        let folder = TempDir::with_prefix("piazza-").unwrap();
        let path = folder.path().canonicalize().unwrap();
        let home = Self { project: path.join("project"), env: environment(&path), path, _folder: folder };
        // Pi keeps what it has transpiled by its real path, and would spend a second on the bridge in each home.
        let (bridge, private) = (target().join("bridge"), home.path.join("data/private"));
        fs::create_dir_all(&bridge).and_then(|()| fs::create_dir_all(&private)).unwrap();
        std::os::unix::fs::symlink(bridge, private.join("bridge")).unwrap();
        home.write(".pi/agent/models.json", models(model_url).to_string());
        home.pi_settings(json!({}));
        home.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
        home.write("project/README.md", "# Greeter\n\nSays hello.\n");
        home.write("project/src/greet.js", "export function greet(name) {\n  return `Hello, ${name}`;\n}\n");
        for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
            assert!(home.command("git").args(arguments).output().expect("git is needed").status.success());
        }
        home
    }

    /// Writes a file, given relative to the home folder.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    /// Writes Pi's settings: the default model, and `more`.
    pub fn pi_settings(&self, mut more: Value) {
        more["defaultProvider"] = "scripted".into();
        more["defaultModel"] = "basic".into();
        self.write(".pi/agent/settings.json", format!("{more:#}"));
    }

    /// A command that runs in the project and sees only this home.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.project).env_clear().envs(&self.env);
        command
    }
}

impl Drop for Home {
    /// A Pi outlives its killed server for a moment, and would make the folder anew.
    fn drop(&mut self) {
        let own = format!("HOME={}", self.path.display());
        for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let environment = fs::read(process.path().join("environ")).unwrap_or_default();
            if environment.split(|byte| *byte == 0).any(|it| it == own.as_bytes()) {
                let _ = Command::new("sh").args(["-c", "kill -KILL $0"]).arg(process.file_name()).output();
            }
        }
    }
}

pub(crate) fn target() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("target")
}

fn environment(home: &Path) -> BTreeMap<String, String> {
    // Installing Pi needs the real user's way to the registry. Nothing else of theirs comes along.
    let reaches_registry = |name: &str| {
        let name = name.to_lowercase();
        name.starts_with("npm_config_") || name.ends_with("_proxy") || name.contains("_cert")
    };
    let real_home = env::home_dir().unwrap();
    let paths = [
        ("npm_config_userconfig", real_home.join(".npmrc")),
        ("npm_config_cache", real_home.join(".npm")),
        ("HOME", home.into()),
        ("PIAZZA_DATA_DIR", home.join("data")),
        // In each home anew, Bun would spend a third of a test on reading Pi's code.
        ("BUN_RUNTIME_TRANSPILER_CACHE_PATH", target().join("bun-cache")),
        // One installed Pi serves all tests.
        ("PIAZZA_RUNTIME_DIR", target().join("pi-runtime")),
    ];
    let paths = paths.map(|(name, path)| (name.into(), path.display().to_string()));
    // No keyring is found there, so tests leave the real one alone.
    let no_bus = ("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent");
    // Nor do they look at the model servers of the machine's user.
    let no_servers = ("PIAZZA_LOCAL_PORTS", "");
    let fixed = [("PI_OFFLINE", "1"), ("NO_PROXY", "127.0.0.1"), no_bus, no_servers]
        .map(|(name, value)| (name.into(), value.into()));
    let inherited = env::vars().filter(|(name, _)| name == "PATH" || reaches_registry(name));
    paths.into_iter().chain(inherited).chain(fixed).collect()
}

fn models(url: &str) -> Value {
    let model = |id: &str, name: &str, reasoning: bool| {
        let cost = json!({"input": 3, "output": 15, "cacheRead": 0.3, "cacheWrite": 3.75});
        let input = ["text", "image"];
        json!({"id": id, "name": name, "reasoning": reasoning, "input": input, "contextWindow": 100_000, "cost": cost})
    };
    let provider = |models: Vec<Value>| json!({"baseUrl": format!("{url}/v1"), "api": "openai-completions", "apiKey": "scripted-key", "models": models});
    let mut thinker = model("thinker", "Thinker", true);
    thinker["thinkingLevelMap"] = json!({"xhigh": "xhigh", "max": "max"});
    json!({"providers": {
        "scripted": provider(vec![model("basic", "Basic", false), thinker]),
        "other": provider(vec![model("small", "Small", true)]),
    }})
}
