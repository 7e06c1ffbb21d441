//! One `pi --mode rpc` process, from its start to the end of its process group.

use crate::lines::{Calls, Outbox, lines};
use crate::{Event, Runtime, Setup, bridge, event};
use piazza_exec::Owner;
use piazza_protocol::{Context, Environment, Result};
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::future::pending;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncRead;
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::sync::mpsc;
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
        self.calls.have_failed()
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
