//! The hub's end of the private channel to `bridge/`.

use crate::gate::{Briefing, Command, Gate, Turn};
use crate::json::{self, list, text};
use crate::lines::{Calls, Lines, Outbox};
use crate::{Asked, Event, Tool, ui};
use base64::prelude::*;
use serde_json::{Value, json};
use std::io;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// The way back to one question of the bridge's. Dropping it unanswered fails the question.
pub struct Reply {
    to: Value,
    outbox: Outbox,
    /// Fires when Pi no longer waits: it has its answer, was stopped, or is gone.
    pub over: CancellationToken,
}

impl Reply {
    fn send(&self, field: &str, value: Value) {
        self.outbox.send(&json!({"re": self.to, field: value}));
    }

    pub fn succeed(&self, result: impl Into<Value>) {
        self.send("result", result.into());
        self.over.cancel();
    }

    /// For a tool call, the model gets `reason` as its result.
    pub fn fail(&self, reason: &str) {
        self.send("error", reason.into());
        self.over.cancel();
    }

    /// Pi's bash tool knows a timeout by these words.
    pub fn time_out(&self, after: Duration) {
        self.fail(&format!("timeout:{}", after.as_secs_f64()));
    }

    pub(crate) fn data(&self, bytes: &[u8]) {
        self.send("data", BASE64_STANDARD.encode(bytes).into());
    }

    /// Sends some of a command's output, no faster than Pi reads it.
    pub async fn output(&self, bytes: &[u8]) {
        self.data(bytes);
        self.outbox.flushed().await;
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if !self.over.is_cancelled() {
            self.fail("aborted");
        }
    }
}

/// Waits for the connection that starts with `token`. Others can read the token from Pi's environment, but by
/// the time Pi runs anything for them the listener is gone.
pub(crate) async fn accept(listener: TcpListener, token: &str) -> io::Result<TcpStream> {
    let expected = format!("{token}\n");
    loop {
        let (mut stream, _) = listener.accept().await?;
        let mut given = vec![0; expected.len()];
        if timeout(Duration::from_secs(10), stream.read_exact(&mut given)).await.is_ok() && given == expected.as_bytes()
        {
            stream.set_nodelay(true)?;
            return Ok(stream);
        }
    }
}

/// Dropping this future tells all who hold a `Reply` that it is over.
pub(crate) async fn serve(
    mut lines: Lines<impl AsyncRead + Unpin>,
    outbox: Outbox,
    calls: Calls,
    events: mpsc::Sender<Event>,
) {
    let gone = CancellationToken::new();
    let _guard = gone.drop_guard_ref();
    let mut waiting: Vec<(Value, CancellationToken)> = Vec::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        let Some(request) = json::record(&line).and_then(|record| calls.answer(record)) else { continue };
        let reply = Reply { to: request["id"].clone(), outbox: outbox.clone(), over: gone.child_token() };
        waiting.retain(|(_, over)| !over.is_cancelled());
        waiting.push((reply.to.clone(), reply.over.clone()));
        let event = match text(&request["method"]) {
            "gate" => Event::Gate(Box::new(Gate::read(&request, reply))),
            "shell" => Event::UsersCommand(Command::read(&request["operation"]), reply),
            "imageModel" => Event::ImageModel(reply),
            "turn" => Event::Turn(Turn { unfinished: request["unfinished"] == true, reply }),
            "brief" => {
                let tools = list(&request["tools"]).iter().map(Tool::read).collect();
                Event::Briefing(Briefing { tools, starts_run: request["startsRun"] == true, reply })
            }
            "task" => match serde_json::from_value(request) {
                Ok(news) => Event::Task(Box::new((news, reply))),
                Err(_) => continue,
            },
            "dialog" => match Asked::read(&request, reply) {
                Some(asked) => Event::Dialog(Box::new(asked)),
                None => continue,
            },
            "show" => match ui::shown(&request["ui"]) {
                Some(ui) => Event::Shown(Box::new(ui)),
                None => continue,
            },
            "mask" => Event::Mask(json::parse(text(&request["value"])).unwrap_or_default(), reply),
            _ => {
                waiting.iter().filter(|(id, _)| *id == reply.to).for_each(|(_, over)| over.cancel());
                Event::Withdrawn
            }
        };
        drop(events.send(event).await);
    }
}
