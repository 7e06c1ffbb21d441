//! One `pi --mode rpc` process, from its start to the end of its process group.

use crate::json::text;
use crate::{Event, Runtime, Setup, bridge, event};
use parking_lot::Mutex;
use piazza_exec::{Owner, platform};
use piazza_protocol::{Context, Environment, ErrorCode, Result};
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::future::pending;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Split};
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

/// How long Pi may take over its extensions' shutdown handlers.
const SHUTDOWN: Duration = Duration::from_secs(2);

/// Everything that is fixed when Pi starts. Processes with equal launches can stand in for each other.
#[derive(Clone, PartialEq)]
pub struct Launch {
    pub cwd: PathBuf,
    pub env: Arc<Environment>,
    /// Let the project's `.pi` folder take effect.
    pub trusted: bool,
    pub skill_paths: Vec<PathBuf>,
    pub setup: Setup,
    /// Of the user's own set-up of Pi, as far as Piazza has changed it.
    pub revision: u64,
}

pub type Events = mpsc::Receiver<Event>;

/// A Pi with no session yet; `open` gives it one. Dropping this ends the process in good order.
pub struct Pi {
    stdin: Outbox,
    bridge: Outbox,
    calls: Calls,
    killing: CancellationToken,
    _closing: DropGuard,
}

impl Pi {
    /// Returns at once. Commands wait in the pipe until Pi is up.
    pub fn start(runtime: &Runtime, launch: &Launch, owner: &Owner) -> Result<(Self, Events)> {
        let listener = std::net::TcpListener::bind("127.0.0.1:0")
            .and_then(|listener| listener.set_nonblocking(true).and_then(|()| TcpListener::from_std(listener)))
            .context("Could not open a channel for Pi")?;
        let port = listener.local_addr().context("Could not open a channel for Pi")?.port();
        let token = new_id();
        let mut group = owner.start_group(&mut command(runtime, launch, port, &token)).context(format_args!(
            "Could not start {} in {}",
            runtime.program.display(),
            launch.cwd.display()
        ))?;

        let (events, receiver) = mpsc::channel(256);
        let (stdin, to_stdin) = Outbox::new();
        let (outbox, to_bridge) = Outbox::new();
        let (calls, killing) = (Calls::new(), CancellationToken::new());
        let (replies, responses, questions) = (outbox.clone(), calls.clone(), events.clone());
        let channel = async move {
            if let Ok(stream) = bridge::accept(listener, &token).await {
                let (reader, writer) = stream.into_split();
                tokio::join!(bridge::serve(lines(reader), replies, responses, questions), to_bridge.write(writer));
            }
        };
        let child = &mut group.leader;
        let feed = to_stdin.write(child.stdin.take().expect("piped"));
        let stdout = tokio::spawn(read_records(child.stdout.take().expect("piped"), calls.clone(), events.clone()));
        let stderr = tokio::spawn(last_lines(child.stderr.take().expect("piped")));
        let (killed, unanswered) = (killing.clone(), calls.clone());
        let closing = owner.spawn(async move |closing| {
            let close = async {
                // Dropping the feed closes stdin, which is how Pi is asked to end.
                closing.run_until_cancelled(async { tokio::join!(feed, pending::<()>()) }).await;
                sleep(SHUTDOWN).await;
            };
            tokio::select! {
                _ = group.leader.wait() => {}
                _ = async { tokio::join!(channel, pending::<()>()) } => {}
                () = killed.cancelled() => {}
                () = close => {}
            }
            group.kill();
            let status = group.leader.wait().await.map_or_else(|it| it.to_string(), |it| it.to_string());
            // A process that left the group may hold the pipes open.
            let last_words = timeout(SHUTDOWN / 4, async { tokio::join!(stdout, stderr).1.unwrap_or_default() }).await;
            let reason = format!("Pi ended ({status}).\n{}", last_words.unwrap_or_default()).trim_end().to_owned();
            unanswered.fail(&reason);
            tokio::spawn(async move { events.send(Event::Exited(reason)).await });
        });
        Ok((Self { stdin, bridge: outbox, calls, killing, _closing: closing.drop_guard() }, receiver))
    }

    /// Ends the process at once, frozen or not. `Event::Exited` follows.
    pub fn kill(&self) {
        self.killing.cancel();
    }

    pub fn has_ended(&self) -> bool {
        self.calls.0.lock().is_err()
    }

    pub(crate) fn send(&self, command: Value) {
        self.stdin.send(&command);
    }

    pub(crate) fn tell_bridge(&self, method: &str) {
        self.bridge.send(&json!({"id": new_id(), "method": method}));
    }

    pub(crate) async fn call(&self, command: Value) -> Result<Value> {
        self.calls.make(&self.stdin, &new_id(), command).await
    }

    pub(crate) async fn call_bridge(&self, method: &str, params: Value) -> Result<Value> {
        let mut cancel = Cancel(Some(&self.bridge), new_id());
        let result = self.calls.make(&self.bridge, &cancel.1, json!({"method": method, "params": params})).await;
        cancel.0 = None;
        result
    }
}

/// Tells the bridge of a call that nobody waits for any more.
struct Cancel<'a>(Option<&'a Outbox>, String);

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        self.0.inspect(|bridge| bridge.send(&json!({"id": self.1, "method": "cancel"})));
    }
}

fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Whether a Pi that is not Piazza's is running, and could be the one that last wrote this session file.
pub fn is_written_elsewhere(file: &Path, cwd: &Path) -> bool {
    let Ok(written) = file.metadata().and_then(|it| it.modified()) else { return false };
    platform::strangers(written, "PIAZZA_BRIDGE").any(|(folder, arguments)| {
        let is_pi =
            arguments.iter().take(8).any(|it| it.ends_with("pi") || it.iter().any(|it| it == "pi-coding-agent"));
        is_pi && (folder == cwd || arguments.iter().any(|it| it.file_name() == file.file_name()))
    })
}

fn command(runtime: &Runtime, launch: &Launch, port: u16, token: &str) -> Command {
    let mut command = Command::new(&runtime.program);
    command.args(&runtime.arguments).args(["--mode", "rpc", "--no-session", "--extension"]).arg(&runtime.bridge);
    // Pi would go by its own record of trust, which is not tied to the content.
    command.arg(if launch.trusted { "--approve" } else { "--no-approve" });
    command.args(launch.skill_paths.iter().flat_map(|path| ["--skill".as_ref(), path.as_os_str()]));
    // The bridge has the others loaded with the session.
    command.args((launch.setup.is_bare || !launch.setup.extensions_off.is_empty()).then_some("--no-extensions"));
    command.env_clear().envs(piazza_exec::inherited(&launch.env));
    // The variable reaches a `pi` that is a script, and any Pi that an extension starts.
    let own_options = launch.env.get("BUN_OPTIONS");
    let ours = runtime.bun_options.iter().map(|option| format!("\"{}\"", option.replace('\\', "/")));
    command.env("BUN_OPTIONS", own_options.cloned().into_iter().chain(ours).collect::<Vec<_>>().join(" "));
    command.env("PIAZZA_BRIDGE", json!({"port": port, "token": token, "bunOptions": own_options}).to_string());
    command.current_dir(&launch.cwd).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Split on LF alone: U+2028 and U+2029 are ordinary characters in Pi's JSON.
pub(crate) type Lines<R> = Split<BufReader<R>>;

fn lines<R: AsyncRead + Unpin>(reader: R) -> Lines<R> {
    BufReader::new(reader).split(b'\n')
}

async fn read_records(stdout: impl AsyncRead + Unpin, calls: Calls, events: mpsc::Sender<Event>) {
    let mut lines = lines(stdout);
    while let Ok(Some(line)) = lines.next_segment().await {
        for event in event::read(&line, |record| calls.answer(record)) {
            drop(events.send(event).await);
        }
    }
}

async fn last_lines(stderr: impl AsyncRead + Unpin) -> String {
    let mut lines = lines(stderr);
    let mut last = VecDeque::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        let line: String = String::from_utf8_lossy(&line).chars().take(400).collect();
        tracing::debug!("pi: {line}");
        last.push_back(line);
        // A long error must not push out the name of the extension.
        let kept = usize::from(last[0].contains("Failed to load extension"));
        last.drain(kept..last.len().saturating_sub(8).max(kept));
    }
    Vec::from(last).join("\n")
}

enum Outgoing {
    Line(String),
    Flushed(oneshot::Sender<()>),
}

/// Lines on their way to Pi. Sending never waits, so a frozen Pi holds nobody up.
#[derive(Clone)]
pub(crate) struct Outbox(mpsc::UnboundedSender<Outgoing>);

struct Unsent(mpsc::UnboundedReceiver<Outgoing>);

impl Outbox {
    fn new() -> (Self, Unsent) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), Unsent(receiver))
    }

    pub fn send(&self, message: &Value) {
        drop(self.0.send(Outgoing::Line(format!("{message}\n"))));
    }

    /// Waits until all that was sent is written, for senders of much.
    pub async fn flushed(&self) {
        let (sender, receiver) = oneshot::channel();
        drop(self.0.send(Outgoing::Flushed(sender)));
        receiver.await.ok();
    }
}

impl Unsent {
    async fn write(mut self, mut writer: impl AsyncWrite + Unpin) -> Option<()> {
        loop {
            match self.0.recv().await? {
                Outgoing::Line(line) => writer.write_all(line.as_bytes()).await.ok()?,
                Outgoing::Flushed(waiter) => waiter.send(()).unwrap_or_default(),
            }
        }
    }
}

type Waiting = HashMap<String, oneshot::Sender<Value>>;

/// The calls that await a response, or why none will come.
#[derive(Clone)]
pub(crate) struct Calls(Arc<Mutex<Result<Waiting, String>>>);

impl Calls {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(Ok(Waiting::new()))))
    }

    async fn make(&self, outbox: &Outbox, id: &str, mut command: Value) -> Result<Value> {
        command["id"] = id.into();
        let (sender, receiver) = oneshot::channel();
        self.0.lock().as_mut().ok().map(move |waiting| waiting.insert(id.into(), sender));
        outbox.send(&command);
        match receiver.await {
            Ok(mut response) if response["success"] == true => Ok(response["data"].take()),
            Ok(response) => Err(ErrorCode::Invalid.because(text(&response["error"]))),
            Err(_) => Err(ErrorCode::Failed.because(self.0.lock().as_ref().err().cloned().unwrap_or_default())),
        }
    }

    /// Gives a record back unless a call was waiting for it.
    pub fn answer(&self, record: Value) -> Option<Value> {
        let id = record["id"].as_str().filter(|_| record["type"] == "response");
        match id.and_then(|id| self.0.lock().as_mut().ok()?.remove(id)) {
            Some(waiter) => waiter.send(record).ok().and(None),
            None => Some(record),
        }
    }

    fn fail(&self, reason: &str) {
        *self.0.lock() = Err(reason.into());
    }
}
