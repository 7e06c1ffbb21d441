//! A home, a model and a hub, and ways to ask them things.

pub use piazza_testkit::{Home, Model, Reply, Step};
pub use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub const PIAZZA: &str = env!("CARGO_BIN_EXE_piazza");
pub const PASSWORD: &str = "correct horse";
/// Only a failing test waits this long. The first one may have to install Pi.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub struct Rig {
    pub model: Model,
    pub home: Home,
}

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub async fn finish(child: Child) -> Finished {
    let output = tokio::time::timeout(PATIENCE, child.wait_with_output()).await.unwrap().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: output.status.code().unwrap_or(-1), stdout, stderr }
}

impl Rig {
    /// Its commands ask.
    pub async fn new() -> Self {
        let rig = Self::with_defaults().await;
        rig.permit(json!({"shell": "ask"}));
        rig
    }

    pub fn permit(&self, permissions: Value) {
        self.home.write("project/test.workspace.json", json!({"version": 1, "permissions": permissions}).to_string());
    }

    pub async fn with_defaults() -> Self {
        let model = Model::start().await;
        Self { home: Home::new(&model.url), model }
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        self.home.env.insert(name.into(), value.as_ref().display().to_string());
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::from(self.home.command(program));
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        command
    }

    pub async fn piazza(&self, arguments: &[&str]) -> Finished {
        finish(self.command(PIAZZA, arguments).spawn().unwrap()).await
    }

    /// The installed runtime's folder, its Bun and its Pi.
    pub async fn runtime(&self) -> (PathBuf, PathBuf, PathBuf) {
        let other = Rig::new().await;
        other.serve().await.call("runtime.install", json!({})).await;
        let folders = fs::read_dir(&other.home.env["PIAZZA_RUNTIME_DIR"]).unwrap().map(|it| it.unwrap().path());
        let folders = folders.filter(|it| it.extension().is_none());
        let folder = folders.max_by_key(|it| it.metadata().unwrap().modified().unwrap()).unwrap();
        let bun = fs::read_dir(folder.join("node_modules/@oven")).unwrap().next().unwrap().unwrap().path();
        let cli = folder.join("node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
        (folder, bun.join("bin/bun"), cli)
    }

    /// Runs plain `pi`, as in a terminal.
    pub async fn pi(&self, arguments: &[&str]) -> Finished {
        let (_, bun, cli) = self.runtime().await;
        finish(self.command(bun, &[&[cli.to_str().unwrap()], arguments].concat()).spawn().unwrap()).await
    }

    /// Runs a shell script in the project, as the user, and returns what it prints.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let output = self.home.command("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    }

    pub fn extension(&self, body: &str) {
        self.home.write(".pi/agent/extensions/test.ts", format!("export default function (pi) {{ {body} }}"));
    }

    /// The text of each message of a role in the last model request.
    pub fn sent(&self, role: &str) -> Vec<String> {
        let request = self.model.requests().pop().unwrap();
        let messages = request["messages"].as_array().unwrap().iter().filter(|message| message["role"] == role);
        let text = |content: &Value| content.as_str().or(content[0]["text"].as_str()).unwrap_or_default().to_owned();
        messages.map(|message| text(&message["content"])).collect()
    }

    /// Whether any file of Piazza's or Pi's holds this text.
    pub fn has_stored(&self, text: &str) -> bool {
        let search = self.home.command("grep").args(["-rqF", "-D", "skip", text, "../data", "../.pi"]).status();
        search.unwrap().success()
    }

    pub fn session_files(&self) -> Vec<PathBuf> {
        let list = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path());
        list(self.home.path.join(".pi/agent/sessions")).flat_map(list).collect()
    }

    /// Has the model make these calls one by one, denies whatever asks, and returns what the model was told of each.
    pub async fn attempt(&self, session: &Session<'_>, calls: impl IntoIterator<Item = Reply>) -> Vec<String> {
        let calls: Vec<_> = calls.into_iter().collect();
        let count = calls.len();
        self.model.script(calls);
        session.prompt("Go").await;
        while session.until(|view| view["state"] != "running").await["state"] == "waiting" {
            session.answer("deny").await;
        }
        let mut results = self.sent("tool");
        results.split_off(results.len() - count)
    }

    /// The names of the tools in the last model request.
    pub fn offered(&self) -> Value {
        list(&self.model.requests().pop().unwrap()["tools"]).iter().map(|it| it["function"]["name"].clone()).collect()
    }

    pub async fn serve(&self) -> Server {
        self.serve_with(&[]).await
    }

    pub async fn serve_with(&self, arguments: &[&str]) -> Server {
        self.serve_under(self.command(PIAZZA, arguments)).await
    }

    /// `command` ends in Piazza, or becomes it.
    pub async fn serve_under(&self, mut command: Command) -> Server {
        command.args(["-p", "0", "--no-open"]);
        let mut child = command.env("PIAZZA_PASSWORD", PASSWORD).stderr(Stdio::inherit()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
        let (url, rest) = line[line.find("http").unwrap()..].split_once("/?workspace=").unwrap();
        let (workspace, code) = rest.split_once("#code=").unwrap();
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but the other provider needs more build tools"
        )]
        drop(rustls::crypto::ring::default_provider().install_default());
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE).build().unwrap();
        Server { url: url.into(), workspace: workspace.into(), code: code.into(), http, child }
    }
}

pub struct Server {
    pub url: String,
    pub workspace: String,
    pub code: String,
    pub http: reqwest::Client,
    pub child: Child,
}

impl Server {
    pub fn get(&self, path: &str) -> reqwest::RequestBuilder {
        self.http.get(format!("{}{path}", self.url))
    }

    pub fn post(&self, method: &str) -> reqwest::RequestBuilder {
        self.http.post(format!("{}/api/{method}", self.url))
    }

    pub async fn attempt(&self, method: &str, params: Value) -> (u16, Value) {
        let response = self.post(method).basic_auth("pi", Some(PASSWORD)).json(&params).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    pub async fn call(&self, method: &str, params: Value) -> Value {
        let (status, result) = self.attempt(method, params).await;
        assert_eq!(status, 200, "{method}: {result}");
        result
    }

    /// For the methods of its workspace.
    pub async fn try_here(&self, method: &str, mut params: Value) -> (u16, Value) {
        params["workspace"] = self.workspace.as_str().into();
        self.attempt(method, params).await
    }

    pub async fn here(&self, method: &str, mut params: Value) -> Value {
        params["workspace"] = self.workspace.as_str().into();
        self.call(method, params).await
    }

    pub async fn create(&self) -> Session<'_> {
        self.session(&self.call("session.create", json!({"workspace": self.workspace})).await["id"])
    }

    pub fn session(&self, id: &Value) -> Session<'_> {
        Session { server: self, id: id.clone() }
    }

    /// The ids of the hub's Pi processes.
    pub fn pis(&self) -> Vec<u32> {
        self.children_with("environ", "PIAZZA_BRIDGE=")
    }

    /// Those whose file in `/proc` has the text.
    pub fn children_with(&self, file: &str, text: &str) -> Vec<u32> {
        let parent = format!("PPid:\t{}\n", self.child.id().unwrap());
        let is_meant = |id: &u32| {
            let is_child = fs::read_to_string(format!("/proc/{id}/status")).is_ok_and(|it| it.contains(&parent));
            is_child
                && fs::read(format!("/proc/{id}/{file}")).is_ok_and(|it| String::from_utf8_lossy(&it).contains(text))
        };
        let ids = fs::read_dir("/proc").unwrap().filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(is_meant).collect()
    }

    pub async fn end(mut self, name: &str) {
        signal(name, self.child.id().unwrap());
        self.child.wait().await.unwrap();
    }
}

pub struct Session<'a> {
    pub server: &'a Server,
    pub id: Value,
}

impl Session<'_> {
    pub async fn attempt(&self, method: &str, mut params: Value) -> (u16, Value) {
        params["session"] = self.id.clone();
        self.server.attempt(method, params).await
    }

    pub async fn call(&self, method: &str, mut params: Value) -> Value {
        params["session"] = self.id.clone();
        self.server.call(method, params).await
    }

    pub async fn read(&self) -> Value {
        self.call("session.read", json!({})).await
    }

    pub async fn prompt(&self, text: &str) {
        self.call("session.prompt", json!({"text": text})).await;
    }

    pub async fn until(&self, condition: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let view = self.read().await;
            if condition(&view) {
                return view;
            }
            assert!(began.elapsed() < PATIENCE, "still waiting, with {view:#}");
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Waits until the session is not running, and checks what it is instead.
    pub async fn settles(&self, state: &str) -> Value {
        let view = self.until(|view| view["state"] != "running").await;
        assert_eq!(view["state"], state, "{view:#}");
        view
    }

    pub async fn ask(&self, text: &str) -> Value {
        self.prompt(text).await;
        self.settles("idle").await
    }

    pub async fn shows(&self, text: &str) -> Value {
        self.until(|view| list(&view["items"]).iter().any(|it| it["text"].as_str().unwrap().contains(text))).await
    }

    /// Waits for an approval and answers it. Returns the approval.
    pub async fn answer(&self, answer: &str) -> Value {
        let approval = self.settles("waiting").await["approvals"][0].take();
        self.call("approval.answer", json!({"approval": approval["id"], "answer": answer})).await;
        approval
    }

    pub async fn stop(&self) -> Value {
        self.call("session.stop", json!({})).await["returned"].take()
    }
}

pub const ASKED: &str = "The user denied this call.";

pub fn write(path: &str) -> Reply {
    Reply::tool("write", json!({"path": path, "content": "text"}))
}

pub fn read(path: &str) -> Reply {
    Reply::tool("read", json!({"path": path}))
}

pub fn escalate(access: &str, command: &str) -> Reply {
    Reply::tool("bash", json!({"command": command, "access": access, "reason": "It is needed"}))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// One line an item: a tool by its name and status, anything else by its kind and text.
pub fn outline(view: &Value) -> Vec<String> {
    let line = |item: &Value| {
        let [kind, text, name, status] = ["kind", "text", "name", "status"].map(|it| item[it].as_str().unwrap_or(""));
        match kind {
            "tool" => format!("{name} {status}"),
            "notice" => format!("({name})"),
            _ => format!("{kind}: {}", text.trim_end()),
        }
    };
    list(&view["items"]).iter().map(line).collect()
}

pub async fn eventually(what: &str, condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < PATIENCE, "still waiting until {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

pub fn signal(name: &str, process: u32) {
    let kill = std::process::Command::new("sh").arg("-c").arg(format!("kill -{name} {process}")).status();
    assert!(kill.unwrap().success());
}

pub fn is_alive(process: u32) -> bool {
    fs::read_to_string(format!("/proc/{process}/status")).is_ok_and(|status| !status.contains("State:\tZ"))
}

/// A command that lasts, and leaves its id where `lasting_command` finds it.
pub const LASTING: &str = "sleep 600 & echo $! > pid.new; mv pid.new pid; echo started; wait";

pub async fn lasting_command(rig: &Rig) -> u32 {
    eventually("the command runs", || rig.home.project.join("pid").exists()).await;
    rig.home.read("project/pid").trim().parse().unwrap()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
